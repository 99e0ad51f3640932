#include "config.h"

#include "runn-bottom-pages.h"

#include <glib/gi18n.h>

#include "runn-item-rows.h"
#include "runn-sections.h"

#define REFRESH_MS 250
#define NAME_WIDTH 24

typedef struct
{
  RunnProject *project;
  GtkStack *stack;
  RunnItemRows *rows;
  guint refresh_source;
} Timeline;

static void
collect_files (RunnItem *item, GPtrArray *files)
{
  if (runn_item_get_status (item) == RUNN_STATUS_NONE)
    return;
  if (runn_item_get_kind (item) == RUNN_ITEM_FILE)
    g_ptr_array_add (files, item);
  else
    for (guint i = 0; i < runn_item_get_child_count (item); i++)
      collect_files (runn_item_get_child (item, i), files);
}

static void
collect_steps (RunnItem *item, GPtrArray *items)
{
  if (runn_item_get_status (item) <= RUNN_STATUS_SKIPPED)
    return;
  g_ptr_array_add (items, g_object_ref (item));
  for (guint i = 0; i < runn_item_get_child_count (item); i++)
    collect_steps (runn_item_get_child (item, i), items);
}

static gint64
get_end (RunnItem *file)
{
  RunnEvent *event = runn_item_get_event (file);
  return event                                                ? runn_event_get_time (event)
         : runn_item_get_status (file) == RUNN_STATUS_RUNNING ? G_MAXINT64
                                                              : 0;
}

static int
compare_ends (gconstpointer a, gconstpointer b)
{
  gint64 first = get_end (*(RunnItem *const *) a);
  gint64 second = get_end (*(RunnItem *const *) b);
  return (first > second) - (first < second);
}

/* Other files keep the results of earlier runs, so only those that ended last are taken. */
static GPtrArray *
list_last_run (RunnProject *project)
{
  const RunnRunSummary *summary = runn_run_model_get_summary (runn_project_get_run (project));
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  collect_files (runn_project_get_root (project), files);
  g_ptr_array_sort (files, compare_ends);

  guint first = files->len;
  while (first > 0 && get_end (files->pdata[first - 1]) == G_MAXINT64)
    first--;
  RunnEvent *last = first > 0 && summary->passed + summary->failed + summary->skipped > 0
                        ? runn_item_get_event (files->pdata[first - 1])
                        : NULL;
  for (RunnEvent *event; last != NULL && first > 0 &&
                         (event = runn_item_get_event (files->pdata[first - 1])) != NULL &&
                         runn_event_get_mask (event) == runn_event_get_mask (last);)
    first--;

  GPtrArray *items = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = first; i < files->len; i++)
    collect_steps (files->pdata[i], items);
  return items;
}

static void
mark_selected (GtkWidget *page)
{
  Timeline *self = g_object_get_data (G_OBJECT (page), "timeline");
  runn_item_rows_mark (self->rows,
                       runn_item_selection_get (runn_project_get_selection (self->project)));
}

static void
refresh (gpointer page)
{
  Timeline *self = g_object_get_data (page, "timeline");
  g_clear_handle_id (&self->refresh_source, g_source_remove);
  GPtrArray *items =
      gtk_widget_get_mapped (page) ? list_last_run (self->project) : g_ptr_array_new ();
  gtk_stack_set_visible_child_name (self->stack, items->len > 0 ? "rows" : "empty");
  runn_item_rows_set (self->rows, items);
  if (gtk_widget_get_mapped (page))
    mark_selected (page);
}

static void
queue_refresh (GtkWidget *page)
{
  Timeline *self = g_object_get_data (G_OBJECT (page), "timeline");
  if (self->refresh_source == 0 && gtk_widget_get_mapped (page))
    self->refresh_source = g_timeout_add_once (REFRESH_MS, refresh, page);
}

GtkWidget *
runn_timeline_page_new (RunnProject *project)
{
  Timeline *self = g_new0 (Timeline, 1);
  GtkWidget *page = gtk_stack_new ();
  self->project = project;
  self->stack = GTK_STACK (page);
  self->rows = runn_item_rows_new (project, _("Timeline"), NAME_WIDTH);
  g_object_set_data_full (G_OBJECT (page), "timeline", self, g_free);
  gtk_stack_add_named (
      self->stack, runn_page_new_empty (
                       _("No Run Yet"), _("Run a runbook to see where its time goes.")), "empty");
  gtk_stack_add_named (self->stack,
                       g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->rows, NULL), "rows");

  g_signal_connect_after (page, "map", G_CALLBACK (refresh), NULL);
  g_signal_connect_after (page, "unmap", G_CALLBACK (refresh), NULL);
  g_signal_connect_object (project, "listed", G_CALLBACK (queue_refresh), page, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_run (project), "progress", G_CALLBACK (queue_refresh),
                           page, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_selection (project), "changed",
                           G_CALLBACK (mark_selected), page, G_CONNECT_SWAPPED);
  return page;
}
