#include "config.h"

#include "runn-inspector.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-field-menu.h"
#include "runn-item-rows.h"
#include "runn-job.h"
#include "runn-pages.h"
#include "runn-rejudge.h"
#include "runn-sections.h"
#include "runn-value-views.h"
#include "runn-viewer.h"

#define MAX_SUBTITLE_BYTES 500
#define ROUND_NAME_WIDTH 10

static const struct
{
  const char *name;
  const char *title;
  GtkWidget *(*create) (const RunnResult *result);
} pages[] = {
  { "request", N_ ("Request"), runn_request_page_new },
  { "response", N_ ("Response"), runn_response_page_new },
  { "test", N_ ("Test"), runn_test_page_new },
  { "variables", N_ ("Variables"), runn_variables_page_new },
};

struct _RunnInspector
{
  AdwBin parent_instance;
  RunnProject *project;
  RunnItem *item;     /* the selected or the pinned one */
  RunnEvent *event;   /* shown, or being read */
  guint secret_count; /* of its mask, when the reading began */
  RunnResult *result;
  const char *wanted_page; /* interned; a pause or a step with no loop may not have it */

  RunnEvaluation *preview;
  char *preview_source;
  gboolean is_judged;   /* the result has been compared with the text */
  gboolean is_own_edit; /* the next change of the test comes from the menu, not from typing */

  RunnFieldMenu *menu;
  RunnItemRows *rounds;
  RunnValueText *live_output;

  GtkWidget *header;
  GtkImage *icon;
  GtkLabel *title;
  GtkLabel *subtitle;
  GtkLabel *time;
  GtkStack *stack;
  AdwStatusPage *status_page;
  GtkStack *pages;
  gboolean is_pinned;
  gboolean is_arranging;
};

G_DEFINE_FINAL_TYPE (RunnInspector, runn_inspector, ADW_TYPE_BIN)

static void update (RunnInspector *self);

static AdwBin *
get_slot (RunnInspector *self, const char *name)
{
  return ADW_BIN (gtk_stack_get_child_by_name (self->pages, name));
}

static void
fill_visible_page (RunnInspector *self)
{
  const char *name = gtk_stack_get_visible_child_name (self->pages);
  for (gsize i = 0; self->result != NULL && i < G_N_ELEMENTS (pages); i++)
    if (g_strcmp0 (name, pages[i].name) == 0 && !adw_bin_get_child (get_slot (self, name)))
      adw_bin_set_child (get_slot (self, name), self->preview && g_str_equal (name, "test")
                                                    ? runn_preview_page_new (self->preview)
                                                    : pages[i].create (self->result));
}

static void
page_changed_cb (RunnInspector *self)
{
  if (self->is_arranging || self->project == NULL)
    return;
  self->wanted_page = g_intern_string (gtk_stack_get_visible_child_name (self->pages));
  fill_visible_page (self);
}

static void
offer_page (RunnInspector *self, const char *name, gboolean is_offered)
{
  GtkWidget *child = gtk_stack_get_child_by_name (self->pages, name);
  gtk_stack_page_set_visible (gtk_stack_get_page (self->pages, child), is_offered);
  gtk_widget_set_visible (child, is_offered);
  if (is_offered && g_strcmp0 (name, self->wanted_page) == 0)
    gtk_stack_set_visible_child (self->pages, child);
}

static GPtrArray *
list_rounds (RunnItem *item)
{
  GPtrArray *rounds = g_ptr_array_new_with_free_func (g_object_unref);
  if (item != NULL && runn_item_get_kind (item) == RUNN_ITEM_ROUND)
    item = runn_item_get_parent (item);
  for (guint i = 0; item != NULL && i < runn_item_get_child_count (item); i++)
    if (runn_item_get_kind (runn_item_get_child (item, i)) == RUNN_ITEM_ROUND)
      g_ptr_array_add (rounds, g_object_ref (runn_item_get_child (item, i)));
  return rounds;
}

static void
arrange_pages (RunnInspector *self)
{
  RunnItem *item = self->item ? runn_item_get_latest (self->item) : NULL;
  RunnEvent *event = self->result->event;
  gboolean is_pause = runn_event_get_kind (event) == RUNN_EVENT_PAUSED;
  gboolean is_step = !is_pause && runn_event_get_trail (event)->step != NULL;
  GPtrArray *rounds = list_rounds (item);
  self->is_arranging = TRUE;
  offer_page (self, "response", is_step);
  offer_page (self, "request", is_step);
  offer_page (self, "test", is_step);
  offer_page (self, "variables", is_step || is_pause);
  offer_page (self, "rounds", rounds->len > 0);
  if (is_step && self->result->problem == NULL && self->result->explanation == NULL &&
      g_strcmp0 (self->wanted_page, "test") == 0)
    gtk_stack_set_visible_child_name (self->pages, "response"); /* rather than an empty page */
  self->is_arranging = FALSE;
  runn_item_rows_set (self->rounds, rounds);
  runn_item_rows_mark (self->rounds, item);
  fill_visible_page (self);
}

static void
judged (gpointer owner, gpointer data)
{
  RunnInspector *self = owner;
  RunnRejudgement *judgement = data;
  gboolean is_typed = self->is_judged && !self->is_own_edit;
  self->is_judged = TRUE;
  if (!judgement->is_readable || g_strcmp0 (judgement->source, self->preview_source) == 0)
    return;
  self->is_own_edit = FALSE;
  g_free (self->preview_source);
  g_clear_pointer (&self->preview, runn_evaluation_free);
  self->preview_source = g_steal_pointer (&judgement->source);
  self->preview = g_steal_pointer (&judgement->evaluation);
  adw_bin_set_child (get_slot (self, "test"), NULL);
  if (is_typed)
    runn_inspector_show_page (self, "test");
  fill_visible_page (self);
}

static const RunnJobKind judging = { runn_rejudgement_make, judged, runn_rejudgement_free };

static void
judge_again (RunnInspector *self)
{
  RunnEvent *event = self->result ? self->result->event : NULL;
  if (event != NULL && runn_event_has_store (event) && !runn_event_is_recorded (event) &&
      runn_event_get_kind (event) != RUNN_EVENT_PAUSED)
    runn_job_start (self, &judging,
                    runn_rejudgement_new (event, runn_project_take_snapshot (self->project)));
}

static void
forget_result (RunnInspector *self)
{
  runn_job_cancel (self, &judging);
  g_clear_pointer (&self->result, runn_result_free);
  g_clear_pointer (&self->preview, runn_evaluation_free);
  g_clear_pointer (&self->preview_source, g_free);
  self->is_judged = FALSE;
  self->is_own_edit = FALSE;
}

static void
set_result (RunnInspector *self, RunnResult *result_take)
{
  forget_result (self);
  self->result = result_take;
  runn_field_menu_set_event (self->menu, result_take ? result_take->event : NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    adw_bin_set_child (get_slot (self, pages[i].name), NULL);
}

typedef struct
{
  RunnEvent *event;
  RunnResult *result;
} Reading;

static void
read_work (gpointer data, GCancellable *cancellable)
{
  Reading *reading = data;
  reading->result = runn_result_read (reading->event);
}

static void
read_done (gpointer owner, gpointer data)
{
  RunnInspector *self = owner;
  set_result (self, g_steal_pointer (&((Reading *) data)->result));
  arrange_pages (self);
  gtk_stack_set_visible_child_name (self->stack, "result");
  judge_again (self);
  update (self);
}

static void
reading_free (gpointer data)
{
  Reading *reading = data;
  runn_event_unref (reading->event);
  g_clear_pointer (&reading->result, runn_result_free);
  g_free (reading);
}

static const RunnJobKind reading = { read_work, read_done, reading_free };

static void
forget_event (RunnInspector *self)
{
  runn_job_cancel (self, &reading);
  g_clear_pointer (&self->event, runn_event_unref);
}

/* Later steps may have named secrets that this one shows, and then it is read again. */
static void
show_event (RunnInspector *self, RunnEvent *event)
{
  guint secret_count = runn_mask_get_count (runn_event_get_mask (event));
  gboolean is_read = self->result != NULL && self->result->event == event;
  if (self->event == event && (self->secret_count == secret_count || !is_read))
    return;
  forget_event (self);
  self->event = runn_event_ref (event);
  self->secret_count = secret_count;
  runn_job_start (self, &reading,
                  g_memdup2 (&(Reading){ .event = runn_event_ref (event) }, sizeof (Reading)));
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

/* The view lives only as long as the command, since its text is not masked again. */
static void
show_live_output (RunnInspector *self, const GString *output)
{
  if (output == NULL)
    {
      if (self->live_output != NULL)
        gtk_stack_remove (self->stack, gtk_stack_get_child_by_name (self->stack, "live"));
      self->live_output = NULL;
      return;
    }
  g_autoptr (RunnValue) text = runn_value_new_string (output->str, (gssize) output->len);
  if (self->live_output == NULL)
    {
      GtkBox *page = runn_page_new ();
      self->live_output = RUNN_VALUE_TEXT (runn_value_text_new (text, _("Output So Far")));
      runn_page_add_heading (page, _("Output So Far"));
      gtk_box_append (page, runn_panel_new (GTK_WIDGET (self->live_output)));
      gtk_stack_add_named (self->stack, GTK_WIDGET (page), "live");
      show_message (self, _("Running…"), "");
    }
  runn_value_text_follow (self->live_output, text);
  gtk_stack_set_visible_child_name (self->stack, "live");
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
    description = _("Its condition was false, it had nothing to do, or you skipped it.");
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
  RunnValue *details = self->result && self->result->event == event
                           ? runn_field_get_value (self->result->details)
                           : NULL;
  if (runn_map_get_string (details, "url") != NULL)
    {
      badge = runn_map_get_string (details, "method");
      detail = runn_map_get_string (details, "url");
    }
  g_autofree char *whole = badge ? g_strjoin (" ", badge, detail, NULL) : g_strdup (detail);
  g_autofree char *title = runn_project_dup_masked (self->project, runn_item_get_name (item));
  g_autofree char *line = runn_project_dup_masked (self->project, whole);
  g_autofree char *subtitle = runn_dup_shortened (line, strlen (line), MAX_SUBTITLE_BYTES);
  g_autofree char *time = event ? runn_format_elapsed (runn_event_get_elapsed (event)) : NULL;
  runn_image_show_status (self->icon, status);
  gtk_label_set_text (self->title, title);
  runn_label_show_optional (self->subtitle, subtitle);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->subtitle), subtitle);
  runn_label_show_optional (self->time, time);
}

static gboolean
has_rounds (RunnItem *file)
{
  guint count = runn_item_get_kind (file) == RUNN_ITEM_FILE ? runn_item_get_child_count (file) : 0;
  return count > 0 && runn_item_get_kind (runn_item_get_child (file, count - 1)) == RUNN_ITEM_ROUND;
}

static void
update (RunnInspector *self)
{
  RunnItem *item = self->item ? runn_item_get_latest (self->item) : NULL;
  RunnEvent *pause = runn_run_model_get_pause (runn_project_get_run (self->project));
  RunnStatus status = item ? runn_item_get_status (item) : RUNN_STATUS_NONE;
  RunnEvent *event = item ? runn_item_get_event (item) : NULL;
  const GString *output = item ? runn_item_get_output (item) : NULL;
  gtk_widget_set_visible (self->header, item != NULL);
  if (item != NULL)
    update_header (self, item);
  show_live_output (self, output);
  if (output != NULL)
    return;

  if (event == NULL && pause != NULL && runn_event_has_store (pause))
    show_event (self, pause);
  else if (item == NULL)
    show_message (self, _("No Step Selected"),
                           _("Select a step to see what it sent and received."));
  else if (status == RUNN_STATUS_NONE)
    show_message (self, _("Not Run Yet"), _("Press F5 to run the runbook."));
  else if (status == RUNN_STATUS_RUNNING)
    show_message (self, _("Running…"), "");
  else if (event == NULL || status == RUNN_STATUS_SKIPPED ||
           (!runn_event_get_trail (event)->step && !has_rounds (item)))
    show_ending (self, status, event);
  else
    show_event (self, event);
}

static void
selection_changed_cb (RunnInspector *self, RunnSelectedBy by)
{
  if (self->is_pinned)
    return;
  g_set_object (&self->item, runn_item_selection_get (runn_project_get_selection (self->project)));
  update (self);
  if (by == RUNN_SELECTED_BY_FAILURE)
    runn_inspector_show_page (self, "test");
}

static void
round_chosen_cb (RunnInspector *self, RunnItem *round)
{
  g_set_object (&self->item, round);
  runn_inspector_show_page (self, "response");
  update (self);
}

static void
listed_cb (RunnInspector *self)
{
  update (self);
  judge_again (self);
}

static void
edited_cb (RunnInspector *self)
{
  runn_job_cancel (self, &judging); /* that of an earlier text would be taken for this edit's */
  self->is_own_edit = TRUE;
}

void
runn_inspector_show_page (RunnInspector *self, const char *name)
{
  GtkWidget *page = gtk_stack_get_child_by_name (self->pages, name);
  self->wanted_page = g_intern_string (name);
  if (page != NULL && gtk_widget_get_visible (page))
    gtk_stack_set_visible_child (self->pages, page);
}

void
runn_inspector_set_pinned (RunnInspector *self, gboolean is_pinned)
{
  if (self->is_pinned == is_pinned)
    return;
  self->is_pinned = is_pinned;
  selection_changed_cb (self, RUNN_SELECTED_BY_COMMAND);
}

gboolean
runn_inspector_is_pinned (RunnInspector *self)
{
  return self->is_pinned;
}

static RunnViewer *
find_viewer (GtkWidget *widget)
{
  RunnViewer *viewer = RUNN_IS_VIEWER (widget) ? RUNN_VIEWER (widget) : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && viewer == NULL;
       child = gtk_widget_get_next_sibling (child))
    viewer = find_viewer (child);
  return viewer;
}

void
runn_inspector_start_search (RunnInspector *self)
{
  GtkWidget *page = gtk_stack_get_visible_child (self->pages);
  RunnViewer *viewer = page ? find_viewer (page) : NULL;
  if (viewer != NULL)
    runn_viewer_start_search (viewer);
}

static void
runn_inspector_dispose (GObject *object)
{
  RunnInspector *self = RUNN_INSPECTOR (object);
  forget_event (self);
  forget_result (self);
  g_clear_object (&self->item);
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
  gtk_widget_class_bind_template_callback (widget_class, page_changed_cb);
}

static void
runn_inspector_init (RunnInspector *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    gtk_stack_add_titled (self->pages, adw_bin_new (), pages[i].name, _(pages[i].title));
  runn_inspector_show_page (self, "response");
}

static void
listen_to (RunnInspector *self, gpointer source, const char *signal, GCallback callback)
{
  g_signal_connect_object (source, signal, callback, self, G_CONNECT_SWAPPED);
}

GtkWidget *
runn_inspector_new (RunnProject *project)
{
  RunnInspector *self = g_object_new (RUNN_TYPE_INSPECTOR, NULL);
  self->project = g_object_ref (project);
  self->menu = runn_field_menu_attach (GTK_WIDGET (self), project);
  self->rounds = runn_item_rows_new (project, _("Rounds"), ROUND_NAME_WIDTH);
  gtk_stack_add_titled (self->pages,
                        g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->rounds, NULL),
                        "rounds", _("Rounds"));

  listen_to (self, self->menu, "edited", G_CALLBACK (edited_cb));
  listen_to (self, self->rounds, "chosen", G_CALLBACK (round_chosen_cb));
  listen_to (self, project, "listed", G_CALLBACK (listed_cb));
  listen_to (self, runn_project_get_selection (project), "changed",
             G_CALLBACK (selection_changed_cb));
  listen_to (self, runn_project_get_run (project), "progress", G_CALLBACK (update));
  listen_to (self, runn_project_get_run (project), "state-changed", G_CALLBACK (update));
  selection_changed_cb (self, RUNN_SELECTED_BY_COMMAND);
  return GTK_WIDGET (self);
}
