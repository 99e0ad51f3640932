#include "config.h"

#include "runn-quick-open.h"

#include "runn-hit-list.h"

struct _RunnQuickOpen
{
  AdwWindow parent_instance;
  RunnProject *project;
  GCancellable *searching; /* of the search under way */
  gboolean wants_to_go;    /* Enter came before its hits */

  GtkEditable *entry;
  GtkWidget *no_match;
  GtkListView *list;
};

G_DEFINE_FINAL_TYPE (RunnQuickOpen, runn_quick_open, ADW_TYPE_WINDOW)

static void
go (RunnQuickOpen *self)
{
  self->wants_to_go = self->searching != NULL;
  if (self->searching == NULL)
    runn_hit_list_activate (self->list);
}

static void
found_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GPtrArray) hits = runn_search_finish (result);
  if (hits == NULL)
    return;
  RunnQuickOpen *self = user_data;
  g_clear_object (&self->searching);
  runn_hit_list_show (self->list, hits);
  gtk_widget_set_visible (self->no_match, hits->len == 0);
  if (self->wants_to_go)
    go (self);
}

static void
stop_searching (RunnQuickOpen *self)
{
  g_cancellable_cancel (self->searching);
  g_clear_object (&self->searching);
}

static void
search (RunnQuickOpen *self)
{
  stop_searching (self);
  self->searching = g_cancellable_new ();
  runn_search_names_async (runn_item_get_digest (runn_project_get_root (self->project)),
                           gtk_editable_get_text (self->entry), self->searching, found_cb, self);
}

static gboolean
key_pressed_cb (RunnQuickOpen *self, guint key)
{
  return runn_hit_list_handle_key (self->list, key);
}

static void
runn_quick_open_dispose (GObject *object)
{
  RunnQuickOpen *self = RUNN_QUICK_OPEN (object);
  stop_searching (self);
  g_clear_object (&self->project);
  G_OBJECT_CLASS (runn_quick_open_parent_class)->dispose (object);
}

static void
runn_quick_open_class_init (RunnQuickOpenClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = runn_quick_open_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/ui/runn-quick-open.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnQuickOpen, entry);
  gtk_widget_class_bind_template_child (widget_class, RunnQuickOpen, no_match);
  gtk_widget_class_bind_template_child (widget_class, RunnQuickOpen, list);
  gtk_widget_class_bind_template_callback (widget_class, go);
  gtk_widget_class_bind_template_callback (widget_class, gtk_window_close);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, search);
}

static void
runn_quick_open_init (RunnQuickOpen *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
runn_quick_open_present (GtkWindow *parent, RunnProject *project)
{
  RunnQuickOpen *self = g_object_new (RUNN_TYPE_QUICK_OPEN, "transient-for", parent, NULL);
  self->project = g_object_ref (project);
  runn_hit_list_set_up (self->list, project);
  g_signal_connect_swapped (self->list, "activate", G_CALLBACK (gtk_window_close), self);
  if (!runn_project_is_listed (project))
    g_signal_connect_object (project, "listed", G_CALLBACK (search), self, G_CONNECT_SWAPPED);
  search (self);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}
