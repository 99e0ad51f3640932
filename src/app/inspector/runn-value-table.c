#include "config.h"

#include "runn-value-views.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-field-view.h"

#define MAX_COLUMNS 100

static void
setup_cell_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *cell = runn_field_view_new ();
  gtk_label_set_max_width_chars (GTK_LABEL (gtk_widget_get_first_child (cell)), 40);
  gtk_widget_set_focusable (cell, TRUE);
  gtk_widget_add_css_class (cell, "field");
  gtk_list_item_set_child (item, cell);
}

static void
bind_cell_cb (GtkListItemFactory *factory, GtkListItem *item, gpointer column)
{
  RunnFieldView *view = RUNN_FIELD_VIEW (gtk_list_item_get_child (item));
  g_autoptr (RunnField) cell =
      g_list_model_get_item (gtk_list_item_get_item (item), GPOINTER_TO_UINT (column));
  if (cell == NULL)
    cell = runn_field_new_computed (NULL, runn_value_null ());
  runn_field_view_set (view, cell);
  runn_widget_set_accessible_label (view, runn_field_view_get_text (view));
}

GtkWidget *
runn_value_table_new (RunnField *rows)
{
  GListModel *model = G_LIST_MODEL (g_object_ref (rows));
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
  runn_widget_set_field (table, rows);
  return table;
}
