#include "config.h"

#include "runn-item-rows.h"

#include <glib/gi18n.h>

#include "runn-bar.h"
#include "runn-display.h"
#include "runn-job.h"
#include "runn-sections.h"

#define INDENT 14
#define MAX_INDENTED_DEPTH 6

struct _RunnItemRows
{
  RunnRows parent_instance;
  RunnProject *project;
  int name_width;
  GPtrArray *items;
  int depth; /* the greatest */
  gint64 start;
  gint64 end;
};

G_DEFINE_FINAL_TYPE (RunnItemRows, runn_item_rows, RUNN_TYPE_ROWS)

static guint chosen_signal;

static gint64
get_start (RunnEvent *event)
{
  return runn_event_get_run_time (event) - runn_event_get_elapsed (event);
}

static int
count_callers (RunnItem *item)
{
  int count = 0;
  while ((item = runn_item_get_parent (item)) && runn_item_get_kind (item) != RUNN_ITEM_FOLDER)
    count++;
  return count;
}

static int
get_depth (RunnItemRows *self, RunnItem *item)
{
  int depth = count_callers (item) - count_callers (self->items->pdata[0]);
  return CLAMP (depth, 0, MAX_INDENTED_DEPTH);
}

typedef struct
{
  RunnEvent *event;
  char *text;
} Gist;

static void
read_gist (gpointer data, GCancellable *cancellable)
{
  Gist *gist = data;
  g_autoptr (RunnValue) record = runn_event_dup_record (gist->event, RUNN_MASK_AS_DOTS);
  RunnValue *status = runn_map_get (runn_map_get (record, "res"), "status");
  RunnValue *code = status ? status : runn_map_get (record, "exit_code");
  guint count = runn_value_count_fields (runn_map_get (record, "rows"));
  if (runn_value_is (code, RUNN_VALUE_INTEGER))
    gist->text =
        g_strdup_printf (status ? "%d" : _("exit %d"), (int) runn_value_get_integer (code));
  else if (runn_map_get (record, "rows") != NULL)
    gist->text = g_strdup_printf (ngettext ("%u row", "%u rows", count), count);
}

static void
show_gist (gpointer label, gpointer data)
{
  gtk_label_set_text (label, ((Gist *) data)->text);
}

static void
gist_free (gpointer data)
{
  Gist *gist = data;
  runn_event_unref (gist->event);
  g_free (gist->text);
  g_free (gist);
}

/* A status, an exit code or a number of rows. The record may have to come from the disk. */
static void
set_gist (GtkWidget *label, RunnEvent *event)
{
  static const RunnJobKind kind = { read_gist, show_gist, gist_free };
  if (g_object_get_data (G_OBJECT (label), "event") == event)
    return;
  g_object_set_data_full (G_OBJECT (label), "event", event ? runn_event_ref (event) : NULL,
                          event ? (GDestroyNotify) runn_event_unref : NULL);
  gtk_label_set_text (GTK_LABEL (label), "");
  runn_job_cancel (label, &kind);
  if (event != NULL)
    runn_job_start (label, &kind,
                    g_memdup2 (&(Gist){ .event = runn_event_ref (event) }, sizeof (Gist)));
}

static void
set_up (RunnRows *rows, GtkBox *row)
{
  int width = RUNN_ITEM_ROWS (rows)->name_width;
  GtkWidget *name = runn_line_label_new (NULL);
  GtkWidget *gist = runn_line_label_new ("dim-label");
  GtkWidget *time = runn_line_label_new ("dim-label");
  g_object_set (name, "width-chars", width, "max-width-chars", width, NULL);
  g_object_set (gist, "width-chars", 7, "max-width-chars", 7, NULL);
  g_object_set (time, "width-chars", 7, "xalign", 1.0F, NULL);
  gtk_box_set_spacing (row, 8);
  gtk_box_append (row, gtk_image_new ());
  gtk_box_append (row, name);
  gtk_box_append (row, gist);
  gtk_box_append (row, runn_bar_new ());
  gtk_box_append (row, time);
}

static void
bind_row (RunnRows *rows, GtkWidget *row, guint index)
{
  RunnItemRows *self = RUNN_ITEM_ROWS (rows);
  RunnItem *item = self->items->pdata[index];
  RunnEvent *event = runn_item_get_event (item);
  RunnStatus status = runn_item_get_status (item);
  GtkWidget *icon = gtk_widget_get_first_child (row);
  GtkWidget *label = gtk_widget_get_next_sibling (icon);
  GtkWidget *gist = gtk_widget_get_next_sibling (label);
  GtkWidget *bar = gtk_widget_get_next_sibling (gist);
  int depth = get_depth (self, item);
  g_autofree char *name = runn_project_dup_masked (self->project, runn_item_get_name (item));
  g_autofree char *time = event ? runn_format_elapsed (runn_event_get_elapsed (event)) : NULL;
  g_autofree char *spoken = g_strjoin (", ", name, runn_status_get_word (status), time, NULL);
  gtk_widget_set_margin_start (icon, depth * INDENT);
  gtk_widget_set_margin_end (label, MAX (self->depth - depth, 0) * INDENT);
  runn_image_show_status (GTK_IMAGE (icon), status);
  gtk_label_set_text (GTK_LABEL (label), name);
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (row)), time ? time : "");
  set_gist (gist, event);
  gtk_widget_set_opacity (bar, event != NULL);
  if (event != NULL)
    runn_bar_set (RUNN_BAR (bar), get_start (event) - self->start, runn_event_get_elapsed (event),
                  self->end - self->start,
                  status == RUNN_STATUS_FAILED           ? "error"
                  : runn_item_get_child_count (item) > 0 ? "faint"
                                                         : "accent");
  runn_widget_set_accessible_label (row, spoken);
}

static void
activate (RunnRows *rows, guint index)
{
  RunnItemRows *self = RUNN_ITEM_ROWS (rows);
  g_autoptr (RunnItem) item = g_object_ref (self->items->pdata[index]);
  runn_item_selection_set (runn_project_get_selection (self->project), item,
                           RUNN_SELECTED_BY_COMMAND);
  g_signal_emit (self, chosen_signal, 0, item);
}

void
runn_item_rows_set (RunnItemRows *self, GPtrArray *items_take)
{
  g_ptr_array_unref (self->items);
  self->items = items_take;
  self->start = G_MAXINT64;
  self->end = 0;
  self->depth = 0;
  for (guint i = 0; i < self->items->len; i++)
    {
      RunnEvent *event = runn_item_get_event (self->items->pdata[i]);
      self->depth = MAX (self->depth, get_depth (self, self->items->pdata[i]));
      if (event == NULL)
        continue;
      self->start = MIN (self->start, get_start (event));
      self->end = MAX (self->end, runn_event_get_run_time (event));
    }
  runn_rows_set_count (RUNN_ROWS (self), self->items->len);
}

void
runn_item_rows_mark (RunnItemRows *self, RunnItem *item)
{
  guint index;
  runn_rows_mark (RUNN_ROWS (self),
                  g_ptr_array_find (self->items, item, &index) ? index : G_MAXUINT);
}

static void
runn_item_rows_finalize (GObject *object)
{
  g_ptr_array_unref (RUNN_ITEM_ROWS (object)->items);
  G_OBJECT_CLASS (runn_item_rows_parent_class)->finalize (object);
}

static void
runn_item_rows_class_init (RunnItemRowsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_item_rows_finalize;
  RUNN_ROWS_CLASS (klass)->set_up = set_up;
  RUNN_ROWS_CLASS (klass)->bind = bind_row;
  RUNN_ROWS_CLASS (klass)->activate = activate;
  chosen_signal = g_signal_new ("chosen", RUNN_TYPE_ITEM_ROWS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, RUNN_TYPE_ITEM);
}

static void
runn_item_rows_init (RunnItemRows *self)
{
  self->items = g_ptr_array_new ();
  gtk_widget_add_css_class (GTK_WIDGET (self), "items");
}

RunnItemRows *
runn_item_rows_new (RunnProject *project, const char *label, int name_width)
{
  RunnItemRows *self = g_object_new (RUNN_TYPE_ITEM_ROWS, NULL);
  self->project = project;
  self->name_width = name_width;
  runn_widget_set_accessible_label (self, label);
  return self;
}
