#include "config.h"

#include "runn-pages.h"

#include <glib/gi18n.h>

#include "runn-field.h"
#include "runn-sections.h"
#include "runn-value-views.h"

#define INDENT 12
#define MAX_DEPTH_SHOWN 6
#define MAX_OPERANDS 200

static GtkWidget *
create_value (const RunnExplanation *operand)
{
  if (operand->value == NULL)
    return runn_text_label_new (operand->note, "dim-label");
  GtkWidget *label = runn_text_label_new ("", NULL);
  runn_label_show_value (GTK_LABEL (label), operand->value);
  if (runn_value_is (operand->value, RUNN_VALUE_BOOL))
    gtk_widget_set_css_classes (
        label, (const char *[]){ "code", runn_value_is_true (operand->value) ? "success" : "error",
                                 NULL });
  return label;
}

static void
expand_cb (GtkExpander *expander, GParamSpec *pspec, RunnField *field)
{
  if (gtk_expander_get_child (expander) != NULL)
    return;
  GtkWidget *tree = runn_panel_new (runn_value_tree_new (field, NULL));
  gtk_widget_set_vexpand (tree, FALSE);
  gtk_widget_set_size_request (tree, -1, 180);
  gtk_expander_set_child (expander, tree);
}

/* One that means the same anywhere in the test, unlike `#.id` or a name from `let`. */
static gboolean
is_path (const RunnExplanation *operand)
{
  return g_regex_match_simple ("^(current|previous|steps|vars)(\\.\\w+|\\[(\\d+|\"[^\"]*\")\\])*$",
                               operand->label, 0, 0);
}

static GtkWidget *
create_row (const RunnExplanation *operand)
{
  if (operand->is_diff && runn_value_is (operand->value, RUNN_VALUE_STRING))
    return runn_diff_view_new (runn_value_get_string (operand->value));

  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *label = runn_text_label_new (operand->label, "code");
  GtkWidget *value = create_value (operand);
  gtk_widget_set_hexpand (label, TRUE);
  gtk_label_set_xalign (GTK_LABEL (value), 1);
  gtk_label_set_width_chars (GTK_LABEL (value),
                             MIN (strlen (gtk_label_get_text (GTK_LABEL (value))), 16));
  gtk_box_append (GTK_BOX (row), label);
  gtk_box_append (GTK_BOX (row), value);
  if (operand->value == NULL)
    return row;

  g_autoptr (RunnField) field =
      runn_field_new_computed (is_path (operand) ? operand->label : NULL, operand->value);
  runn_widget_set_field (row, field);
  if (runn_value_count_fields (operand->value) == 0)
    return row;

  GtkWidget *expander = g_object_new (GTK_TYPE_EXPANDER, "label-widget", row, NULL);
  gtk_label_set_selectable (GTK_LABEL (label), FALSE);
  gtk_label_set_selectable (GTK_LABEL (value), FALSE);
  runn_widget_set_field (expander, field);
  g_signal_connect (expander, "notify::expanded", G_CALLBACK (expand_cb), field);
  return expander;
}

/* Literals are left out: each can be read in the line above it. */
static void
add_operands (GtkBox *list, const RunnExplanation *operand, int depth, guint *count)
{
  if ((operand->value != NULL || operand->note != NULL) && (*count)++ < MAX_OPERANDS)
    {
      GtkWidget *row = create_row (operand);
      gtk_widget_set_margin_start (row, MIN (depth, MAX_DEPTH_SHOWN) * INDENT);
      gtk_box_append (list, g_object_new (ADW_TYPE_BIN, "child", row, NULL));
      depth++;
    }
  for (guint i = 0; i < operand->children->len; i++)
    add_operands (list, operand->children->pdata[i], depth, count);
}

static void
add_explanation (GtkBox *page, const RunnExplanation *explanation)
{
  if (explanation == NULL)
    return;
  GtkWidget *list = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  guint count = 0;
  gtk_widget_set_css_classes (list, (const char *[]){ "panel", "operands", NULL });
  add_operands (GTK_BOX (list), explanation, 0, &count);
  gtk_widget_set_visible (list, count > 0);
  gtk_box_append (page, list);
}

GtkWidget *
runn_test_page_new (const RunnResult *result)
{
  if (result->problem == NULL && result->explanation == NULL)
    return runn_page_new_empty (_("No Test"), _("This step passed without checking anything."));

  GtkBox *page = runn_page_new ();
  if (result->problem == NULL)
    runn_page_add_summary (page, _("Passed"), "creates", NULL, NULL);
  else if (result->problem->condition != NULL)
    runn_page_add_summary (page, _("Failed"), "removes", result->problem->cause, NULL);
  else
    {
      runn_page_add_summary (page, _("Failed"), "removes", NULL, NULL);
      gtk_box_append (page, runn_text_label_new (result->problem->cause, "code"));
    }
  add_explanation (page, result->explanation);
  return runn_page_scroll (page);
}

GtkWidget *
runn_preview_page_new (const RunnEvaluation *preview)
{
  GtkBox *page = runn_page_new ();
  if (preview->is_unknown)
    runn_page_add_summary (page, _("Unknown"), "changes",
                                    _("It reads a value that was saved masked."), NULL);
  else if (preview->value != NULL && runn_value_is_true (preview->value))
    runn_page_add_summary (page, _("Would Pass"), "creates", NULL, NULL);
  else
    runn_page_add_summary (page, _("Would Fail"), "removes", preview->error, NULL);
  gtk_box_append (page,
                  runn_text_label_new (_("Preview of the edited test against the recorded result. Nothing was sent."),
                      "dim-label"));
  add_explanation (page, preview->explanation);
  return runn_page_scroll (page);
}
