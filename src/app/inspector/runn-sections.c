#include "config.h"

#include "runn-sections.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-field-view.h"
#include "runn-format.h"

#define MAX_PAIRS 200

GtkWidget *
runn_text_label_new (const char *text, const char *style)
{
  g_autofree char *shown = runn_dup_shortened (text, strlen (text), RUNN_MAX_LABEL_BYTES);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  return g_object_new (GTK_TYPE_LABEL, "label", shown, "xalign", 0.0F, "yalign", 0.0F, "wrap", TRUE,
                       "wrap-mode", PANGO_WRAP_WORD_CHAR, "selectable", TRUE, "attributes",
                       attributes, "css-classes", (const char *[]){ style, NULL }, NULL);
}

GtkWidget *
runn_line_label_new (const char *style)
{
  return g_object_new (GTK_TYPE_LABEL, "xalign", 0.0F, "ellipsize", PANGO_ELLIPSIZE_END,
                       "single-line-mode", TRUE, "css-classes", (const char *[]){ style, NULL },
                       NULL);
}

GtkWidget *
runn_icon_button_new (const char *icon_name, const char *label)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon_name, "tooltip-text", label,
                                    "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  runn_widget_set_accessible_label (button, label);
  return button;
}

void
runn_label_show_text (GtkLabel *label, RunnValue *value)
{
  g_autoptr (RunnValue) text = runn_value_to_text (value);
  g_autofree char *shown = runn_dup_shortened (runn_value_get_string (text),
                                               runn_value_get_length (text), RUNN_MAX_LABEL_BYTES);
  gtk_label_set_text (label, g_strchomp (shown));
}

GtkWidget *
runn_heading_new (const char *text)
{
  GtkWidget *label = runn_line_label_new ("section");
  gtk_label_set_text (GTK_LABEL (label), text);
  gtk_widget_set_hexpand (label, TRUE);
  return label;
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
  gtk_box_append (page, runn_heading_new (heading));
}

GtkBox *
runn_page_add_summary (GtkBox *page,
                       const char *chip,
                       const char *style,
                       const char *line,
                       RunnField *field)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8));
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_START, "focusable", field != NULL, NULL);
  g_autofree char *text = runn_dup_shortened (chip, strlen (chip), 24);
  runn_label_show_badge (GTK_LABEL (label), text);
  gtk_widget_add_css_class (label, "large");
  gtk_widget_add_css_class (label, "field");
  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  gtk_box_append (box, label);
  if (line != NULL)
    {
      GtkWidget *rest = runn_text_label_new (line, "code");
      g_object_set (rest, "valign", GTK_ALIGN_CENTER, "selectable", field == NULL, NULL);
      gtk_box_append (box, rest);
    }
  runn_widget_set_field (box, field);
  gtk_box_append (page, GTK_WIDGET (box));
  return box;
}

void
runn_page_add_code (GtkBox *page, const char *heading, RunnField *parent, const char *key)
{
  g_autoptr (RunnField) field = runn_field_dup_member (parent, key);
  if (field == NULL)
    return;
  runn_page_add_heading (page, heading);
  GtkWidget *view = runn_field_view_new_wrapped (field);
  gtk_widget_add_css_class (view, "panel");
  gtk_box_append (page, view);
}

GtkGrid *
runn_page_add_pairs (GtkBox *page, const char *title, gboolean is_expanded)
{
  GtkGrid *grid =
      g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 3, "margin-top", 6, NULL);
  GtkWidget *expander = g_object_new (GTK_TYPE_EXPANDER, "label-widget", runn_heading_new (title),
                                      "child", grid, "expanded", is_expanded, NULL);
  runn_widget_set_accessible_label (expander, title);
  gtk_box_append (page, expander);
  return grid;
}

void
runn_pairs_add (GtkGrid *pairs, const char *name, RunnField *field)
{
  GtkWidget *last = gtk_widget_get_last_child (GTK_WIDGET (pairs));
  int row = -1;
  if (last != NULL)
    gtk_grid_query_child (pairs, last, NULL, &row, NULL, NULL);
  if (field == NULL || ++row >= MAX_PAIRS)
    return;
  GtkWidget *label = runn_text_label_new (name, "code");
  GtkWidget *view = runn_field_view_new_wrapped (field);
  g_object_set (label, "selectable", FALSE, "width-chars", 14, NULL);
  gtk_widget_add_css_class (label, "dim-label");
  gtk_widget_set_hexpand (view, TRUE);
  runn_widget_set_field (label, field);
  gtk_grid_attach (pairs, label, 0, row, 1, 1);
  gtk_grid_attach (pairs, view, 1, row, 1, 1);
}

void
runn_page_add_headers (GtkBox *page, RunnField *parent, gboolean is_expanded)
{
  g_autoptr (RunnField) headers = runn_field_dup_member (parent, "headers");
  guint count = runn_value_count_fields (runn_field_get_value (headers));
  if (count == 0)
    return;
  g_autofree char *title = g_strdup_printf (_("Headers (%u)"), count);
  GtkGrid *pairs = runn_page_add_pairs (page, title, is_expanded);
  for (guint i = 0; i < count; i++)
    {
      g_autoptr (RunnField) header = runn_field_dup_child (headers, i);
      guint lines = runn_value_count_fields (runn_field_get_value (header));
      for (guint j = 0; j < MAX (lines, 1); j++)
        {
          g_autoptr (RunnField) line =
              lines > 0 ? runn_field_dup_child (header, j) : g_object_ref (header);
          runn_pairs_add (pairs, runn_field_get_name (header), line);
        }
    }
}

char *
runn_dup_statement_heading (gsize index, gsize count)
{
  if (count == 1)
    return g_strdup (_("Statement"));
  return g_strdup_printf (_("Statement %u of %u"), (guint) index + 1, (guint) count);
}
