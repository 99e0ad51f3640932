#include "config.h"

#include "runn-value-views.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-field.h"
#include "runn-sections.h"

#define MAX_TEXT_BYTES 32768
#define MAX_AUTO_EXPANDED_ROWS 40
#define MAX_COLUMNS 100

static GtkWidget *
create_scroller (GtkWidget *child, GtkPolicyType horizontal)
{
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", child, "vexpand", TRUE,
                       "min-content-height", 110, "hscrollbar-policy", horizontal, "css-classes",
                       (const char *[]){ "panel", NULL }, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
}

static GtkWidget *
create_cell (void)
{
  return g_object_new (GTK_TYPE_LABEL, "xalign", 0.0F, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
}

static GListModel *
create_children (gpointer field, gpointer user_data)
{
  return g_list_model_get_n_items (field) > 0 ? g_object_ref (field) : NULL;
}

static void
setup_field_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);
  GtkWidget *name = create_cell ();
  gtk_widget_add_css_class (name, "code");
  gtk_box_append (GTK_BOX (box), name);
  gtk_box_append (GTK_BOX (box), create_cell ());
  gtk_list_item_set_child (item, g_object_new (GTK_TYPE_TREE_EXPANDER, "child", box, NULL));
}

static void
bind_field_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkTreeListRow *row = gtk_list_item_get_item (item);
  g_autoptr (RunnField) field = gtk_tree_list_row_get_item (row);
  GtkTreeExpander *expander = GTK_TREE_EXPANDER (gtk_list_item_get_child (item));
  GtkWidget *box = gtk_tree_expander_get_child (expander);
  GtkLabel *value = GTK_LABEL (gtk_widget_get_last_child (box));
  gtk_tree_expander_set_list_row (expander, row);
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (box)), runn_field_get_name (field));
  runn_label_show_value (value, runn_field_get_value (field));
  gtk_widget_set_tooltip_text (GTK_WIDGET (value), gtk_label_get_text (value));

  g_autofree char *spoken =
      g_strjoin (" ", runn_field_get_name (field), gtk_label_get_text (value), NULL);
  runn_row_set_accessible_label (GTK_WIDGET (expander), spoken);
}

static void
field_activated_cb (GtkListView *list, guint position)
{
  g_autoptr (GtkTreeListRow) row =
      g_list_model_get_item (G_LIST_MODEL (gtk_list_view_get_model (list)), position);
  gtk_tree_list_row_set_expanded (row, !gtk_tree_list_row_get_expanded (row));
}

static void
expand_what_fits (GtkTreeListModel *model)
{
  guint count;
  for (guint i = 0; i < (count = g_list_model_get_n_items (G_LIST_MODEL (model))) &&
                    count < MAX_AUTO_EXPANDED_ROWS;
       i++)
    {
      g_autoptr (GtkTreeListRow) row = gtk_tree_list_model_get_row (model, i);
      g_autoptr (GListModel) field = gtk_tree_list_row_get_item (row);
      if (count + g_list_model_get_n_items (field) <= MAX_AUTO_EXPANDED_ROWS)
        gtk_tree_list_row_set_expanded (row, TRUE);
    }
}

GtkWidget *
runn_value_tree_new (RunnValue *value)
{
  GtkTreeListModel *model = gtk_tree_list_model_new (G_LIST_MODEL (runn_field_new (value)), FALSE,
                                                     FALSE, create_children, NULL, NULL);
  expand_what_fits (model);
  GtkWidget *list = gtk_list_view_new (
      GTK_SELECTION_MODEL (gtk_no_selection_new (G_LIST_MODEL (model))),
      runn_list_factory_new (G_CALLBACK (setup_field_cb), G_CALLBACK (bind_field_cb), NULL));
  gtk_widget_add_css_class (list, "fields");
  runn_widget_set_accessible_label (list, _("Fields"));
  g_signal_connect (list, "activate", G_CALLBACK (field_activated_cb), NULL);
  return create_scroller (list, GTK_POLICY_NEVER);
}

static void
setup_cell_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *cell = create_cell ();
  gtk_label_set_max_width_chars (GTK_LABEL (cell), 40);
  gtk_list_item_set_child (item, cell);
}

static void
bind_cell_cb (GtkListItemFactory *factory, GtkListItem *item, gpointer column)
{
  g_autoptr (RunnField) cell =
      g_list_model_get_item (gtk_list_item_get_item (item), GPOINTER_TO_UINT (column));
  runn_label_show_value (GTK_LABEL (gtk_list_item_get_child (item)),
                         cell ? runn_field_get_value (cell) : runn_value_null ());
}

GtkWidget *
runn_value_table_new (RunnValue *rows)
{
  GListModel *model = G_LIST_MODEL (runn_field_new (rows));
  g_autoptr (GListModel) first = g_list_model_get_item (model, 0);
  GtkWidget *table = gtk_column_view_new (GTK_SELECTION_MODEL (gtk_no_selection_new (model)));
  for (guint i = 0; first != NULL && i < MIN (g_list_model_get_n_items (first), MAX_COLUMNS); i++)
    {
      g_autoptr (RunnField) cell = g_list_model_get_item (first, i);
      g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (
          runn_field_get_name (cell),
          runn_list_factory_new (G_CALLBACK (setup_cell_cb), G_CALLBACK (bind_cell_cb),
                                 GUINT_TO_POINTER (i)));
      gtk_column_view_column_set_resizable (column, TRUE);
      gtk_column_view_column_set_expand (column, TRUE);
      gtk_column_view_append_column (GTK_COLUMN_VIEW (table), column);
    }
  gtk_column_view_set_show_row_separators (GTK_COLUMN_VIEW (table), TRUE);
  gtk_scrollable_set_hscroll_policy (GTK_SCROLLABLE (table), GTK_SCROLL_NATURAL);
  gtk_widget_add_css_class (table, "data-table");
  runn_widget_set_accessible_label (table, _("Rows"));
  return create_scroller (table, GTK_POLICY_AUTOMATIC);
}

GtkWidget *
runn_value_text_new (RunnValue *text, const char *label)
{
  gsize length = runn_value_get_length (text);
  g_autofree char *shown =
      runn_dup_shortened (runn_value_get_string (text), length, MAX_TEXT_BYTES);
  GtkWidget *view =
      g_object_new (GTK_TYPE_TEXT_VIEW, "editable", FALSE, "monospace", TRUE, "cursor-visible",
                    FALSE, "wrap-mode", GTK_WRAP_CHAR, "left-margin", 10, "right-margin", 10,
                    "top-margin", 8, "bottom-margin", 8, NULL);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (view));
  GtkTextIter start;
  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_insert_with_tags (
      buffer, &start, shown, -1,
      gtk_text_buffer_create_tag (buffer, NULL, "insert-hyphens", FALSE, NULL), NULL);
  runn_widget_set_accessible_label (view, label);

  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  gtk_box_append (GTK_BOX (box), create_scroller (view, GTK_POLICY_AUTOMATIC));
  if (length > MAX_TEXT_BYTES)
    {
      g_autofree char *part = g_format_size (MAX_TEXT_BYTES);
      g_autofree char *whole = g_format_size (length);
      g_autofree char *note = g_strdup_printf (_("Showing the first %s of %s"), part, whole);
      gtk_box_append (GTK_BOX (box), runn_text_label_new (note, "dim-label"));
    }
  return box;
}
