#include "config.h"

#include "runn-actions.h"

#include <glib/gi18n.h>

#include "runn-paste-dialog.h"
#include "runn-step-curl.h"
#include "runn-step-dialogs.h"

static void
paste_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  runn_paste_curl (window, TRUE);
}

static void
paste_if_curl_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  runn_paste_curl (window, FALSE);
}

typedef struct
{
  RunnSnapshot *snapshot;
  char *path;
  guint step;
  RunnEvent *event; /* nullable */
} Copying;

static void
copying_free (gpointer data)
{
  Copying *self = data;
  runn_snapshot_free (self->snapshot);
  g_free (self->path);
  g_clear_pointer (&self->event, runn_event_unref);
  g_free (self);
}

static void
write_command (GTask *task, gpointer window, gpointer data, GCancellable *cancellable)
{
  Copying *self = data;
  g_autoptr (RunnSource) source = runn_snapshot_create_source (self->snapshot);
  RunnLoaderOptions options = runn_snapshot_get_options (self->snapshot, source);
  GError *error = NULL;
  char *command = self->event != NULL ? runn_event_dup_curl (self->event, NULL) : NULL;
  if (command == NULL)
    command = runn_step_dup_curl (&options,
                                  runn_path_skip_directory (self->path, self->snapshot->directory),
                                  self->step, &error);
  if (command != NULL)
    g_task_return_pointer (task, command, g_free);
  else
    g_task_return_error (task, error);
}

static void
command_written_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (RunnWindow) window = user_data;
  g_autoptr (GError) error = NULL;
  g_autofree char *command = g_task_propagate_pointer (G_TASK (result), &error);
  if (!gtk_widget_get_mapped (GTK_WIDGET (window)))
    return;
  if (command != NULL)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (window)), command);
  g_autofree char *reason =
      error ? runn_dup_refusal (runn_window_get_project (window), error) : NULL;
  runn_window_show_toast (window, reason != NULL ? reason : _("Copied as curl"));
}

/* A run knows the values that come from earlier steps, unless the text has changed since. */
static RunnEvent *
dup_current_event (RunnProject *project, const RunnStepTarget *target)
{
  RunnItem *item = runn_item_selection_get (runn_project_get_selection (project));
  RunnEvent *event = item != NULL ? runn_item_get_event (item) : NULL;
  const RunnStep *step = event != NULL ? runn_event_get_trail (event)->step : NULL;
  gboolean is_current =
      step != NULL &&
      runn_document_has_text (runn_editor_page_get_document (target->page), step->text) &&
      runn_yaml_find_step (target->yaml, step->span.start) == target->step;
  return is_current ? runn_event_ref (event) : NULL;
}

static void
copy_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (RunnStepTarget) target = runn_step_target_new_for_step (window);
  if (target == NULL)
    return;
  RunnProject *project = runn_window_get_project (window);
  Copying *copying = g_new (Copying, 1);
  *copying = (Copying){
    .snapshot = runn_project_take_snapshot (project),
    .path = g_strdup (runn_document_get_path (runn_editor_page_get_document (target->page))),
    .step = target->step,
    .event = dup_current_event (project, target),
  };
  g_autoptr (GTask) task = g_task_new (NULL, NULL, command_written_cb, g_object_ref (window));
  g_task_set_task_data (task, copying, copying_free);
  g_task_run_in_thread (task, write_command);
}

static RunnRecordBar *
get_bar (RunnWindow *window)
{
  RunnWorkbench *workbench = runn_window_get_workbench (window);
  return workbench != NULL ? runn_workbench_get_record_bar (workbench) : NULL;
}

static gboolean
is_recording (RunnWindow *window)
{
  return get_bar (window) != NULL && gtk_widget_get_visible (GTK_WIDGET (get_bar (window)));
}

static void
update (RunnWindow *window)
{
  runn_actions_enable (window, "copy-as-curl", get_bar (window) != NULL);
  runn_actions_enable (window, "record", get_bar (window) != NULL);
  g_simple_action_set_state (runn_actions_get (window, "record"),
                             g_variant_new_boolean (is_recording (window)));
}

static void
bar_hidden_cb (GtkWidget *bar, RunnWindow *window)
{
  g_signal_handlers_disconnect_by_data (bar, window);
  GSimpleAction *action = runn_actions_get (window, "record");
  if (action != NULL)
    g_simple_action_set_state (action, g_variant_new_boolean (FALSE));
}

static gboolean
start_recording (RunnStepTarget *target, const char *base_url, int detail, GError **error)
{
  RunnWindow *window = target->window;
  g_autoptr (RunnValue) environment =
      runn_project_dup_environment (runn_window_get_project (window));
  g_autoptr (RunnRecorder) recorder =
      runn_recorder_new (base_url, &(RunnRecorderOptions){ .environment = environment }, error);
  if (recorder == NULL)
    return FALSE;
  RunnEditorPage *other = runn_actions_get_page (window);
  if (target->page == NULL)
    runn_step_target_apply (target, runn_edit_new (), -1, NULL, NULL);
  if (target->page == NULL && runn_actions_get_page (window) == other)
    return TRUE; /* no runbook could be made, and the user has been told */

  runn_record_bar_start (get_bar (window), recorder, runn_actions_get_page (window));
  g_signal_connect_object (get_bar (window), "hide", G_CALLBACK (bar_hidden_cb), window, 0);
  update (window);
  return TRUE;
}

/* The first that can be shown as it is. */
static const char *
find_base_url (RunnYaml *yaml)
{
  RunnValue *runners = runn_map_get (runn_yaml_get_root (yaml)->value, "runners");
  for (gsize i = 0; runn_value_is (runners, RUNN_VALUE_MAP) && i < runn_value_get_length (runners);
       i++)
    {
      RunnValue *runner = runn_map_get_value (runners, i);
      const char *url = runn_value_is (runner, RUNN_VALUE_STRING)
                            ? runn_value_get_string (runner)
                            : runn_map_get_string (runner, "endpoint");
      if (url != NULL && g_str_has_prefix (url, "http") && strpbrk (url, "@{") == NULL)
        return url;
    }
  return "http://localhost:8080";
}

static void
stop_agreed_cb (RunnWindow *window)
{
  if (is_recording (window))
    runn_record_bar_stop (get_bar (window));
}

static void
stop_recording (RunnWindow *window)
{
  guint count = runn_record_bar_count_waiting (get_bar (window));
  if (count == 0)
    {
      runn_record_bar_stop (get_bar (window));
      return;
    }
  g_autofree char *body = g_strdup_printf (
      ngettext ("%u request waits until the text is mended. It is lost if you stop now.",
                "%u requests wait until the text is mended. They are lost if you stop now.", count),
      count);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (window), _("Stop Recording?"), body));
  adw_message_dialog_add_response (dialog, "close", _("_Cancel"));
  adw_message_dialog_add_response (dialog, "discard", _("_Discard"));
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  g_signal_connect_object (dialog, "response::discard", G_CALLBACK (stop_agreed_cb), window,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
record_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  static const RunnStepQuestion question = {
    N_ ("Record Requests"),
    N_ ("Give the base URL of your API. You get a local address that leads to it, and each request that you send there becomes a step."),
    N_ ("Base URL"),
    N_ ("_Start"),
    start_recording,
  };
  if (is_recording (window))
    {
      stop_recording (window);
      return;
    }
  RunnStepTarget *target = runn_step_target_new (window);
  if (target != NULL)
    runn_step_question_ask (&question, target, find_base_url (target->yaml), 0);
}

static const GActionEntry entries[] = {
  { .name = "paste-curl", .activate = paste_cb },
  { .name = "paste-if-curl", .activate = paste_if_curl_cb },
  { .name = "copy-as-curl", .activate = copy_cb },
  { .name = "record", .activate = record_cb, .state = "false" },
};

static const char *const accelerators[][2] = {
  { "win.paste-curl", "<Control><Shift>v" },
  { "win.copy-as-curl", "<Control><Shift>c" },
  { "win.record", "<Control><Shift>r" },
  { NULL },
};

const RunnActionTopic runn_curl_actions = { entries, G_N_ELEMENTS (entries), accelerators, NULL,
                                            update };
