#include "config.h"

#include "runn-inspector.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-pages.h"

static const struct
{
  const char *name;
  const char *title;
  GtkWidget *(*create) (const RunnResult *result);
} pages[] = {
  { "request", N_("Request"), runn_request_page_new },
    { "response", N_("Response"), runn_response_page_new },
      { "test", N_("Test"), runn_test_page_new },
    };

struct _RunnInspector
{
  AdwBin parent_instance;
  RunnProject *project;
  RunnEvent *event; /* shown, or being read */
  GCancellable *reading;
  RunnResult *result;

  GtkWidget *header;
  GtkImage *icon;
  GtkLabel *title;
  GtkLabel *subtitle;
  GtkLabel *time;
  GtkStack *stack;
  AdwStatusPage *status_page;
  GtkStack *pages;
};

G_DEFINE_FINAL_TYPE (RunnInspector, runn_inspector, ADW_TYPE_BIN)

static AdwBin *
get_slot (RunnInspector *self, gsize index)
{
  return ADW_BIN (gtk_stack_get_child_by_name (self->pages, pages[index].name));
}

static void
fill_visible_page (RunnInspector *self)
{
  for (gsize i = 0; self->result != NULL && i < G_N_ELEMENTS (pages); i++)
    {
      AdwBin *slot = get_slot (self, i);
      if (GTK_WIDGET (slot) == gtk_stack_get_visible_child (self->pages) &&
          adw_bin_get_child (slot) == NULL)
        adw_bin_set_child (slot, pages[i].create (self->result));
    }
}

static void
set_result (RunnInspector *self, RunnResult *result_take)
{
  g_clear_pointer (&self->result, runn_result_free);
  self->result = result_take;
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    adw_bin_set_child (get_slot (self, i), NULL);
  fill_visible_page (self);
}

static void
read_cb (GObject *object, GAsyncResult *async_result, gpointer user_data)
{
  RunnResult *result = runn_result_read_finish (async_result);
  if (result == NULL)
    return;
  RunnInspector *self = user_data;
  set_result (self, result);
  gtk_stack_set_visible_child_name (self->stack, "result");
}

static void
forget_event (RunnInspector *self)
{
  g_cancellable_cancel (self->reading);
  g_clear_object (&self->reading);
  g_clear_pointer (&self->event, runn_event_unref);
}

static void
show_event (RunnInspector *self, RunnEvent *event)
{
  if (self->event == event)
    return;
  forget_event (self);
  self->event = runn_event_ref (event);
  self->reading = g_cancellable_new ();
  runn_result_read_async (event, self->reading, read_cb, self);
}

static void
show_message (RunnInspector *self, const char *title, const char *description)
{
  g_autofree char *markup = g_markup_escape_text (description, -1);
  forget_event (self);
  set_result (self, NULL);
  adw_status_page_set_title (self->status_page, title);
  adw_status_page_set_description (self->status_page, markup);
  gtk_stack_set_visible_child_name (self->stack, "message");
}

static void
show_ending (RunnInspector *self, RunnStatus status, RunnEvent *event)
{
  g_autoptr (RunnProblem) problem =
      event ? runn_event_dup_problem (event, RUNN_MASK_AS_DOTS) : NULL;
  const char *description = _("Select a step to see what it sent and received.");
  if (problem != NULL && !problem->is_summary)
    description = problem->cause;
  else if (event != NULL && runn_event_get_skip (event) == RUNN_SKIP_CONDITION)
    description = _("Its condition was false, or it had nothing to do.");
  else if (event != NULL && runn_event_get_skip (event) == RUNN_SKIP_NOT_REACHED)
    description = _("The run ended before it got here.");
  g_autofree char *shown = runn_dup_shortened (description, strlen (description), 1000);
  show_message (self, status == RUNN_STATUS_PASSED ? _("Passed")
                                                   : status == RUNN_STATUS_FAILED
                ? _("Failed")
                : status == RUNN_STATUS_STOPPED
                ? _("Stopped")
                : _("Skipped"), shown);
}

static void
update_header (RunnInspector *self, RunnItem *item)
{
  RunnItem *parent = runn_item_get_parent (item);
  gboolean is_round = runn_item_get_kind (item) == RUNN_ITEM_ROUND && parent != NULL;
  const char *detail = is_round ? runn_item_get_name (parent) : runn_item_get_detail (item);
  const char *badge = detail ? runn_item_get_badge (item) : NULL;
  RunnStatus status = runn_item_get_status (item);
  RunnEvent *event = status == RUNN_STATUS_SKIPPED ? NULL : runn_item_get_event (item);
  g_autofree char *line = badge ? g_strjoin (" ", badge, detail, NULL) : g_strdup (detail);
  g_autofree char *title = runn_project_dup_masked (self->project, runn_item_get_name (item));
  g_autofree char *subtitle = runn_project_dup_masked (self->project, line);
  g_autofree char *time = event ? runn_format_elapsed (runn_event_get_elapsed (event)) : NULL;
  runn_image_show_status (self->icon, status);
  gtk_label_set_text (self->title, title);
  runn_label_show_optional (self->subtitle, subtitle);
  runn_label_show_optional (self->time, time);
}

static void
update (RunnInspector *self)
{
  RunnItem *item = runn_item_selection_get (runn_project_get_selection (self->project));
  gtk_widget_set_visible (self->header, item != NULL);
  if (item == NULL)
    {
      show_message (self, _("No Step Selected"),
                             _("Select a step to see what it sent and received."));
      return;
    }

  item = runn_item_get_latest (item);
  update_header (self, item);
  RunnStatus status = runn_item_get_status (item);
  RunnEvent *event = runn_item_get_event (item);
  if (status == RUNN_STATUS_NONE)
    show_message (self, _("Not Run Yet"), _("Press F5 to run the runbook."));
  else if (status == RUNN_STATUS_RUNNING)
    show_message (self, _("Running…"), "");
  else if (event == NULL || status == RUNN_STATUS_SKIPPED || !runn_event_get_trail (event)->step)
    show_ending (self, status, event);
  else
    show_event (self, event);
}

static void
selection_changed_cb (RunnInspector *self, RunnSelectedBy by)
{
  update (self);
  if (by == RUNN_SELECTED_BY_FAILURE)
    runn_inspector_show_page (self, "test");
}

/* Later steps may have named secrets that this one shows. */
static void
mask_again (RunnInspector *self)
{
  forget_event (self);
  update (self);
}

void
runn_inspector_show_page (RunnInspector *self, const char *name)
{
  gtk_stack_set_visible_child_name (self->pages, name);
}

static void
runn_inspector_dispose (GObject *object)
{
  RunnInspector *self = RUNN_INSPECTOR (object);
  forget_event (self);
  g_clear_pointer (&self->result, runn_result_free);
  g_clear_object (&self->project);
  G_OBJECT_CLASS (runn_inspector_parent_class)->dispose (object);
}

static void
runn_inspector_class_init (RunnInspectorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = runn_inspector_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH "/ui/runn-inspector.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnInspector, header);
  gtk_widget_class_bind_template_child (widget_class, RunnInspector, icon);
  gtk_widget_class_bind_template_child (widget_class, RunnInspector, title);
  gtk_widget_class_bind_template_child (widget_class, RunnInspector, subtitle);
  gtk_widget_class_bind_template_child (widget_class, RunnInspector, time);
  gtk_widget_class_bind_template_child (widget_class, RunnInspector, stack);
  gtk_widget_class_bind_template_child (widget_class, RunnInspector, status_page);
  gtk_widget_class_bind_template_child (widget_class, RunnInspector, pages);
  gtk_widget_class_bind_template_callback (widget_class, fill_visible_page);
}

static void
runn_inspector_init (RunnInspector *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    gtk_stack_add_titled (self->pages, adw_bin_new (), pages[i].name, _(pages[i].title));
  runn_inspector_show_page (self, "response");
}

GtkWidget *
runn_inspector_new (RunnProject *project)
{
  RunnInspector *self = g_object_new (RUNN_TYPE_INSPECTOR, NULL);
  self->project = g_object_ref (project);
  g_signal_connect_object (project, "listed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_selection (project), "changed",
                           G_CALLBACK (selection_changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_run (project), "progress", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_run (project), "state-changed", G_CALLBACK (mask_again),
                           self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}
