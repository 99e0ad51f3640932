#include "config.h"

#include "runn-sections.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-format.h"
#include "runn-value-views.h"

#define MAX_LABEL_BYTES 4000
#define MAX_HEADER_LINES 200

GtkWidget *
runn_text_label_new (const char *text, const char *style)
{
  g_autofree char *shown = runn_dup_shortened (text, strlen (text), MAX_LABEL_BYTES);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  return g_object_new (GTK_TYPE_LABEL, "label", shown, "xalign", 0.0F, "yalign", 0.0F, "wrap", TRUE,
                       "wrap-mode", PANGO_WRAP_WORD_CHAR, "selectable", TRUE, "attributes",
                       attributes, "css-classes", (const char *[]){ style, NULL }, NULL);
}

static GtkWidget *
create_value_label (RunnValue *value, const char *style)
{
  g_autoptr (RunnValue) text = runn_value_to_text (value);
  g_autofree char *shown = runn_dup_shortened (runn_value_get_string (text),
                                               runn_value_get_length (text), MAX_LABEL_BYTES);
  return runn_text_label_new (g_strchomp (shown), style);
}

static GtkWidget *
create_heading (const char *text)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0F, "hexpand", TRUE, "ellipsize",
                       PANGO_ELLIPSIZE_END, "css-classes", (const char *[]){ "section", NULL },
                       NULL);
}

gboolean
runn_value_has_fields (RunnValue *value)
{
  return (runn_value_is (value, RUNN_VALUE_LIST) || runn_value_is (value, RUNN_VALUE_MAP)) &&
         runn_value_get_length (value) > 0;
}

GtkBox *
runn_page_new (void)
{
  GtkWidget *page = gtk_box_new (GTK_ORIENTATION_VERTICAL, 8);
  gtk_widget_add_css_class (page, "inspector-page");
  return GTK_BOX (page);
}

GtkWidget *
runn_page_new_empty (const char *title, const char *description)
{
  g_autofree char *markup = g_markup_escape_text (description, -1);
  return g_object_new (ADW_TYPE_STATUS_PAGE, "title", title, "description", markup, "css-classes",
                       (const char *[]){ "compact", NULL }, NULL);
}

GtkWidget *
runn_page_scroll (GtkBox *page)
{
  GtkWidget *scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, NULL);
  gtk_scrolled_window_set_child (GTK_SCROLLED_WINDOW (scroller), GTK_WIDGET (page));
  return scroller;
}

void
runn_page_add_heading (GtkBox *page, const char *heading)
{
  gtk_box_append (page, create_heading (heading));
}

void
runn_page_add_summary (GtkBox *page, const char *chip, const char *style, const char *line)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_START, NULL);
  g_autofree char *text = runn_dup_shortened (chip, strlen (chip), 24);
  runn_label_show_badge (GTK_LABEL (label), text);
  gtk_widget_add_css_class (label, "large");
  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  GtkWidget *rest = runn_text_label_new (line ? line : "", "code");
  gtk_widget_set_valign (rest, GTK_ALIGN_CENTER);
  gtk_box_append (GTK_BOX (box), label);
  gtk_box_append (GTK_BOX (box), rest);
  gtk_box_append (page, box);
}

void
runn_page_add_code (GtkBox *page, const char *heading, RunnValue *text)
{
  if (text == NULL)
    return;
  runn_page_add_heading (page, heading);
  GtkWidget *label = create_value_label (text, "code");
  gtk_widget_add_css_class (label, "panel");
  gtk_box_append (page, label);
}

void
runn_page_add_headers (GtkBox *page, RunnValue *headers, gboolean is_expanded)
{
  if (!runn_value_is (headers, RUNN_VALUE_MAP))
    return;
  GtkGrid *grid =
      g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 3, "margin-top", 6, NULL);
  int row = 0;
  for (gsize i = 0; i < runn_value_get_length (headers); i++)
    {
      RunnValue *lines = runn_map_get_value (headers, i);
      gboolean is_list = runn_value_is (lines, RUNN_VALUE_LIST);
      gsize count = is_list ? runn_value_get_length (lines) : 1;
      for (gsize j = 0; j < count && row < MAX_HEADER_LINES; j++, row++)
        {
          GtkWidget *name = create_value_label (runn_map_get_key (headers, i), "code");
          GtkWidget *value =
              create_value_label (is_list ? runn_list_get (lines, j) : lines, "code");
          gtk_widget_add_css_class (name, "dim-label");
          gtk_label_set_width_chars (GTK_LABEL (name), 15);
          gtk_widget_set_hexpand (value, TRUE);
          gtk_grid_attach (grid, name, 0, row, 1, 1);
          gtk_grid_attach (grid, value, 1, row, 1, 1);
        }
    }

  g_autofree char *title = g_strdup_printf (_("Headers (%d)"), row);
  GtkWidget *expander = g_object_new (GTK_TYPE_EXPANDER, "label-widget", create_heading (title),
                                      "child", grid, "expanded", is_expanded, NULL);
  runn_widget_set_accessible_label (expander, title);
  gtk_box_append (page, expander);
}

void
runn_page_add_body (GtkBox *page, RunnValue *parsed, RunnValue *text)
{
  gboolean has_text =
      runn_value_is (text, RUNN_VALUE_STRING) || runn_value_is (text, RUNN_VALUE_BYTES);
  if (!has_text || runn_value_get_length (text) == 0)
    return;
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkStack *stack = g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, NULL);
  gtk_box_append (GTK_BOX (bar), create_heading (_("Body")));
  if (runn_value_has_fields (parsed))
    {
      gtk_stack_add_titled (stack, runn_value_tree_new (parsed), "tree", _("Tree"));
      GtkWidget *switcher =
          g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", stack, "hexpand", FALSE, NULL);
      gtk_widget_add_css_class (switcher, "quiet");
      gtk_box_append (GTK_BOX (bar), switcher);
    }
  gtk_stack_add_titled (stack, runn_value_text_new (text, _("Body")), "text", _("Text"));
  gtk_box_append (page, bar);
  gtk_box_append (page, GTK_WIDGET (stack));
}

void
runn_page_add_value (GtkBox *page, const char *heading, RunnValue *value)
{
  if (!runn_value_has_fields (value))
    {
      runn_page_add_code (page, heading, value);
      return;
    }
  runn_page_add_heading (page, heading);
  gtk_box_append (page, runn_value_tree_new (value));
}

char *
runn_dup_statement_heading (gsize index, gsize count)
{
  if (count == 1)
    return g_strdup (_("Statement"));
  return g_strdup_printf (_("Statement %u of %u"), (guint) index + 1, (guint) count);
}
