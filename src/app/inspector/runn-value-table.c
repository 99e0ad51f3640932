#include "config.h"

#include "runn-value-views.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-field-view.h"
#include "runn-sections.h"

#define MAX_COLUMNS 100
#define MAX_COLUMN_CHARS 40
#define MIN_COLUMN_CHARS 2
#define EYE_CHARS 4
#define SAMPLED_ROWS 20

#define RUNN_TYPE_VALUE_TABLE (runn_value_table_get_type ())
G_DECLARE_FINAL_TYPE (RunnValueTable, runn_value_table, RUNN, VALUE_TABLE, RunnRows)

struct _RunnValueTable
{
  RunnRows parent_instance;
  GtkWidget *header;
};

G_DEFINE_FINAL_TYPE (RunnValueTable, runn_value_table, RUNN_TYPE_ROWS)

/* Each cell asks for exactly the width of its title, so that all rows share out the rest alike. */
static void
set_up (RunnRows *rows, GtkBox *row)
{
  for (GtkWidget *title = gtk_widget_get_first_child (RUNN_VALUE_TABLE (rows)->header);
       title != NULL; title = gtk_widget_get_next_sibling (title))
    {
      GtkWidget *cell = runn_field_view_new ();
      int width;
      gtk_widget_measure (title, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
      g_object_set (gtk_widget_get_first_child (cell), "max-width-chars", 1, "hexpand", TRUE, NULL);
      g_object_set (cell, "width-request", width, "focusable", TRUE, NULL);
      gtk_widget_add_css_class (cell, "field");
      gtk_box_append (row, cell);
    }
}

static RunnField *
dup_cell (RunnField *record, guint column)
{
  RunnField *cell = g_list_model_get_item (G_LIST_MODEL (record), column);
  return cell ? cell : runn_field_new_computed (NULL, runn_value_null ());
}

static void
bind_row (RunnRows *rows, GtkWidget *row, guint index)
{
  g_autoptr (RunnField) record = runn_field_dup_child (runn_widget_get_field (rows), index);
  g_autoptr (GString) spoken = g_string_new (NULL);
  guint column = 0;
  for (GtkWidget *view = gtk_widget_get_first_child (row); view != NULL;
       view = gtk_widget_get_next_sibling (view))
    {
      g_autoptr (RunnField) cell = dup_cell (record, column++);
      runn_field_view_set (RUNN_FIELD_VIEW (view), cell);
      const char *text = runn_field_view_get_text (RUNN_FIELD_VIEW (view));
      runn_widget_set_accessible_label (view, text);
      g_string_append_printf (spoken, "%s%s", column > 1 ? ", " : "", text);
    }
  runn_widget_set_field (row, record);
  runn_widget_set_accessible_label (row, spoken->str);
}

static void
move_across (RunnRows *rows, guint index, gboolean is_right)
{
  GtkWidget *row = gtk_widget_get_focus_child (GTK_WIDGET (rows));
  GtkWidget *cell = gtk_widget_get_focus_child (row);
  gboolean is_forward = is_right != (gtk_widget_get_direction (row) == GTK_TEXT_DIR_RTL);
  cell = cell == NULL ? gtk_widget_get_first_child (row)
         : is_forward ? gtk_widget_get_next_sibling (cell)
                      : gtk_widget_get_prev_sibling (cell);
  double left, top;
  if (cell == NULL || !gtk_widget_translate_coordinates (cell, row, 0, 0, &left, &top))
    return;
  gtk_widget_grab_focus (cell);
  gtk_adjustment_clamp_page (gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (rows)), left,
                             left + gtk_widget_get_allocated_width (cell));
}

static void
runn_value_table_class_init (RunnValueTableClass *klass)
{
  RUNN_ROWS_CLASS (klass)->set_up = set_up;
  RUNN_ROWS_CLASS (klass)->bind = bind_row;
  RUNN_ROWS_CLASS (klass)->expand = move_across;
}

static void
runn_value_table_init (RunnValueTable *self)
{
  self->header = g_object_new (GTK_TYPE_BOX, "css-name", "header", NULL);
  runn_rows_set_header (RUNN_ROWS (self), self->header);
  gtk_widget_add_css_class (GTK_WIDGET (self), "table");
  runn_widget_set_accessible_label (self, _("Rows"));
}

/* Judges by rows from the first to the last. */
static int
count_column_chars (RunnField *rows, guint column)
{
  g_autoptr (GtkLabel) label = GTK_LABEL (g_object_ref_sink (gtk_label_new (NULL)));
  guint64 count = runn_value_count_fields (runn_field_get_value (rows));
  guint64 samples = MIN (count, SAMPLED_ROWS);
  int most = 0;
  for (guint64 i = 0; i < samples; i++)
    {
      g_autoptr (RunnField) record =
          runn_field_dup_child (rows, (guint) (i * (count - 1) / MAX (samples - 1, 1)));
      g_autoptr (RunnField) cell = dup_cell (record, column);
      runn_label_show_value (label, runn_field_get_value (cell));
      int chars = runn_field_can_reveal (cell) ? EYE_CHARS : 0;
      for (const char *at = gtk_label_get_text (label); *at != '\0'; at = g_utf8_next_char (at))
        chars += g_unichar_iswide (g_utf8_get_char (at)) ? 2 : 1;
      most = MAX (most, chars);
    }
  return most;
}

GtkWidget *
runn_value_table_new (RunnField *rows)
{
  RunnValueTable *self = g_object_new (RUNN_TYPE_VALUE_TABLE, NULL);
  g_autoptr (GListModel) first = g_list_model_get_item (G_LIST_MODEL (rows), 0);
  for (guint i = 0; first != NULL && i < MIN (g_list_model_get_n_items (first), MAX_COLUMNS); i++)
    {
      g_autoptr (RunnField) cell = g_list_model_get_item (first, i);
      const char *name = runn_field_get_name (cell);
      int chars = MAX (count_column_chars (rows, i), (int) g_utf8_strlen (name, -1));
      chars = CLAMP (chars, MIN_COLUMN_CHARS, MAX_COLUMN_CHARS) + 1;
      GtkWidget *title = runn_line_label_new ("code");
      g_object_set (title, "label", name, "width-chars", chars, "max-width-chars", chars, "hexpand",
                    TRUE, NULL);
      gtk_box_append (GTK_BOX (self->header), title);
    }
  runn_widget_set_field (self, rows);
  runn_rows_set_count (RUNN_ROWS (self), runn_value_count_fields (runn_field_get_value (rows)));
  return GTK_WIDGET (self);
}
