#include "config.h"

#include "runn-session.h"

typedef struct
{
  GStrv paths;
  RunnStart start;
  RunnItem *goal; /* nullable */
  gboolean sends_goal;
} Launch;

typedef struct
{
  RunnDebugAction kind;
  RunnItem *step; /* nullable, as are the next two */
  char *name;
  char *text;
  gboolean then_pauses;
} Command;

struct _RunnSession
{
  GObject parent_instance;
  RunnProject *project; /* unowned */
  RunnRunModel *run;
  GSettings *settings;
  RunnBreakpoints *breakpoints;
  RunnDebugger *debugger; /* of the last run */

  Launch launch;      /* the last one */
  gboolean is_queued; /* it waits for the run before it to clean up */
  RunnItem *goal;     /* the step that the run is on its way to; nullable */
  gboolean sends_goal;
  gboolean is_debugged;
  Command command; /* the last one */
  GError *refusal;
  gint64 command_time;
};

G_DEFINE_FINAL_TYPE (RunnSession, runn_session, G_TYPE_OBJECT)

static void
launch_clear (Launch *launch)
{
  g_clear_pointer (&launch->paths, g_strfreev);
  g_clear_object (&launch->goal);
}

static void
set_command (RunnSession *self, Command command)
{
  Command old = self->command;
  self->command =
      (Command){ command.kind, command.step ? g_object_ref (command.step) : NULL,
                 g_strdup (command.name), g_strdup (command.text), command.then_pauses };
  g_clear_object (&old.step);
  g_free (old.name);
  g_free (old.text);
  g_clear_error (&self->refusal);
  self->command_time = g_get_monotonic_time ();
}

static RunnItem *
get_selected (RunnSession *self)
{
  return runn_item_selection_get (runn_project_get_selection (self->project));
}

static void
select_item (RunnSession *self, RunnItem *item, RunnSelectedBy by)
{
  if (runn_item_is_within (item, runn_project_get_root (self->project)))
    runn_item_selection_set (runn_project_get_selection (self->project), item, by);
}

/* Never takes the cursor from someone who is typing. */
static void
go_to (RunnSession *self, RunnItem *item, RunnSelectedBy by)
{
  if (runn_project_get_typing_time (self->project) < self->command_time)
    select_item (self, item, by);
}

static void
select_what_outlives_a_run (RunnSession *self)
{
  RunnItem *item = get_selected (self);
  while (item != NULL && runn_item_is_from_run (item))
    item = runn_item_get_parent (item);
  runn_item_selection_set (runn_project_get_selection (self->project), item,
                           RUNN_SELECTED_BY_REMOVAL);
}

static void
update_debugger (RunnSession *self)
{
  runn_debugger_set_pauses_on_failure (self->debugger,
                                       g_settings_get_boolean (self->settings, "pause-on-failure"));
  runn_debugger_set_holds_at_end (self->debugger, self->is_debugged);
  runn_breakpoints_apply (self->breakpoints, self->debugger);
}

static RunnSnapshot *
prepare (RunnSession *self)
{
  runn_project_catch_up (self->project);
  update_debugger (self);
  runn_debugger_set_goal (self->debugger, self->goal ? runn_item_get_path (self->goal) : NULL,
                          self->goal ? runn_item_get_line (self->goal) : 0);
  return runn_project_take_snapshot (self->project);
}

static void
set_goal (RunnSession *self, RunnItem *step, gboolean sends_goal)
{
  g_set_object (&self->goal, step);
  self->sends_goal = sends_goal;
}

static void
start_run (RunnSession *self)
{
  self->is_queued = FALSE;
  self->is_debugged = self->launch.start != RUNN_START_PLAIN;
  set_command (self, (Command){ .kind = RUNN_DEBUG_CONTINUE });
  g_object_unref (self->debugger);
  self->debugger = runn_debugger_new ();
  set_goal (self, self->launch.goal, self->launch.sends_goal);
  RunnSnapshot *snapshot = prepare (self);
  if (self->launch.start == RUNN_START_PAUSED)
    runn_debugger_interrupt (self->debugger);
  select_what_outlives_a_run (self);
  runn_run_model_start (self->run, snapshot, (const char *const *) self->launch.paths,
                        self->debugger);
}

static void
start_when_free (RunnSession *self)
{
  runn_session_leave (self);
  self->is_queued = TRUE;
  if (runn_run_model_get_state (self->run) == RUNN_RUN_IDLE)
    start_run (self);
}

static gboolean
launch (RunnSession *self, Launch launch_take)
{
  if (launch_take.paths[0] == NULL)
    {
      launch_clear (&launch_take);
      return FALSE;
    }
  launch_clear (&self->launch);
  self->launch = launch_take;
  start_when_free (self);
  return TRUE;
}

static void
collect_runbooks (RunnDigest *digest, GStrvBuilder *paths)
{
  if (digest->is_runbook)
    g_strv_builder_add (paths, digest->path);
  for (guint i = 0; digest->children != NULL && i < digest->children->len; i++)
    collect_runbooks (digest->children->pdata[i], paths);
}

static GStrv
list_runbooks (RunnItem *item)
{
  RunnItem *file = runn_item_get_ancestor (item, RUNN_ITEM_FILE);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  if (file != NULL)
    g_strv_builder_add (paths, runn_item_get_path (file));
  else if (runn_item_get_kind (item) == RUNN_ITEM_FOLDER)
    collect_runbooks (runn_item_get_digest (item), paths);
  return g_strv_builder_end (paths);
}

gboolean
runn_session_run (RunnSession *self, RunnItem *item, RunnStart start)
{
  return launch (self, (Launch){ .paths = list_runbooks (item), .start = start });
}

void
runn_session_run_failed (RunnSession *self)
{
  GPtrArray *failed = runn_run_model_get_summary (self->run)->failed_paths;
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  for (guint i = 0; i < failed->len; i++)
    if (runn_item_find (runn_project_get_root (self->project), failed->pdata[i]) != NULL)
      g_strv_builder_add (paths, failed->pdata[i]);
  launch (self, (Launch){ .paths = g_strv_builder_end (paths) });
}

static void
give (RunnSession *self, Command command)
{
  set_command (self, command);
  RunnSnapshot *snapshot = prepare (self);
  RunnItem *step = self->command.step;
  runn_run_model_command (self->run, snapshot,
                          (RunnDebugCommand){ .kind = command.kind,
                                              .file = step ? runn_item_get_path (step) : NULL,
                                              .line = step ? runn_item_get_line (step) : 0,
                                              .name = self->command.name,
                                              .text = self->command.text,
                                              .then_pauses = command.then_pauses });
}

/* Mending a failure on the way to a goal does not send the run past it. */
void
runn_session_move (RunnSession *self, RunnDebugAction movement)
{
  if (movement != RUNN_DEBUG_RETRY && movement != RUNN_DEBUG_SKIP)
    set_goal (self, NULL, FALSE);
  give (self, (Command){ .kind = movement });
}

void
runn_session_run_from (RunnSession *self, RunnItem *step)
{
  set_goal (self, NULL, FALSE);
  give (self, (Command){ .kind = RUNN_DEBUG_RUN_FROM, .step = step });
}

void
runn_session_send_text (RunnSession *self, const char *yaml)
{
  give (self, (Command){ .kind = RUNN_DEBUG_SEND_TEXT, .text = (char *) yaml });
}

void
runn_session_set (RunnSession *self, const char *name, const char *expression)
{
  give (self,
        (Command){ .kind = RUNN_DEBUG_SET, .name = (char *) name, .text = (char *) expression });
}

void
runn_session_run_to (RunnSession *self, RunnItem *step)
{
  set_goal (self, step, FALSE);
  if (runn_run_model_takes_commands (self->run))
    give (self, (Command){ .kind = RUNN_DEBUG_CONTINUE });
  else
    launch (self,
            (Launch){ list_runbooks (step), RUNN_START_DEBUGGED, g_object_ref (step), FALSE });
}

static gboolean
is_paused_at (RunnSession *self, RunnItem *step)
{
  RunnItem *paused = runn_run_model_get_paused_item (self->run);
  return paused != NULL &&
         runn_item_is_written_as (paused, runn_item_get_ancestor (step, RUNN_ITEM_STEP));
}

static gboolean
is_paused_by (RunnSession *self, RunnPause reason)
{
  return runn_run_model_takes_commands (self->run) &&
         runn_event_get_pause (runn_run_model_get_pause (self->run)) == reason;
}

static gboolean
is_in_paused_run (RunnSession *self, RunnItem *step)
{
  RunnEvent *pause = runn_run_model_get_pause (self->run);
  RunnTrail *trail = pause ? runn_event_get_trail (pause) : NULL;
  while (trail != NULL && g_strcmp0 (trail->book->file, runn_item_get_path (step)) != 0)
    trail = trail->parent;
  return trail != NULL;
}

/* To send the step that has failed is to retry it, so that the new result counts. A step of a
 * shared file is sent in the held run or not at all, since it may not work by itself. */
void
runn_session_send (RunnSession *self, RunnItem *step)
{
  gboolean was_included = runn_item_is_from_run (runn_item_get_latest (step));
  if (is_paused_by (self, RUNN_PAUSE_FAILURE) && is_paused_at (self, step))
    give (self, (Command){ .kind = RUNN_DEBUG_RETRY, .then_pauses = TRUE });
  else if (runn_run_model_takes_commands (self->run) &&
           (was_included || is_in_paused_run (self, step)))
    give (self, (Command){ .kind = RUNN_DEBUG_SEND, .step = step });
  else
    launch (self, (Launch){ list_runbooks (step), RUNN_START_DEBUGGED, g_object_ref (step), TRUE });
}

void
runn_session_interrupt (RunnSession *self)
{
  self->is_debugged = TRUE;
  runn_debugger_set_holds_at_end (self->debugger, TRUE);
  if (runn_session_is_sending (self))
    runn_run_model_note_cancel (self->run);
  runn_debugger_interrupt (self->debugger);
}

void
runn_session_stop (RunnSession *self)
{
  self->is_queued = FALSE;
  runn_run_model_stop (self->run);
}

void
runn_session_leave (RunnSession *self)
{
  self->is_queued = FALSE;
  if (runn_run_model_get_state (self->run) != RUNN_RUN_STOPPING)
    runn_run_model_stop (self->run);
}

static gboolean
sends (const Command *command)
{
  return command->kind == RUNN_DEBUG_SEND || command->kind == RUNN_DEBUG_SEND_TEXT;
}

void
runn_session_allow (RunnSession *self)
{
  runn_project_set_scopes (self->project,
                           runn_project_get_scopes (self->project) |
                               runn_run_model_get_summary (self->run)->missing_scopes);
  if (runn_run_model_takes_commands (self->run) && (self->refusal || sends (&self->command)))
    give (self, self->command);
  else if (is_paused_by (self, RUNN_PAUSE_FAILURE))
    runn_session_move (self, RUNN_DEBUG_RETRY);
  else if (self->launch.paths != NULL)
    start_when_free (self);
}

/* A deferred step is still ahead when the run holds at its end. */
static gboolean
has_reached_goal (RunnSession *self)
{
  RunnItem *goal = self->goal;
  if (is_paused_by (self, RUNN_PAUSE_END))
    return !runn_item_is_from_run (goal) && runn_item_get_status (goal) == RUNN_STATUS_NONE;
  return !is_paused_by (self, RUNN_PAUSE_FAILURE) && is_paused_at (self, goal);
}

static void
paused_cb (RunnSession *self)
{
  g_autoptr (RunnItem) reached =
      self->goal && has_reached_goal (self) ? g_steal_pointer (&self->goal) : NULL;
  gboolean is_retry = self->command.kind == RUNN_DEBUG_RETRY;
  RunnItem *cause = runn_run_model_get_pause_cause (self->run);
  self->is_debugged = TRUE;
  if (reached != NULL && self->sends_goal)
    give (self, (Command){ .kind = RUNN_DEBUG_SEND, .step = reached });
  else if (is_paused_by (self, RUNN_PAUSE_FAILURE) && (!is_retry || cause != get_selected (self)))
    go_to (self, cause, RUNN_SELECTED_BY_FAILURE);
  else if (!is_paused_by (self, RUNN_PAUSE_FAILURE) && !self->command.then_pauses)
    go_to (self, cause, RUNN_SELECTED_BY_COMMAND);
}

/* Shows what a command has brought, and leaves the cursor where it is. */
static void
answered_cb (RunnSession *self, const GError *refusal)
{
  RunnItem *paused = runn_run_model_get_paused_item (self->run);
  RunnItem *selected = get_selected (self);
  if (refusal != NULL)
    self->refusal = g_error_copy (refusal);
  else if (sends (&self->command))
    select_item (self, runn_run_model_get_sent_item (self->run), RUNN_SELECTED_BY_CURSOR);
  else if (self->command.kind == RUNN_DEBUG_SET)
    select_item (self, paused ? paused : runn_item_get_ancestor (selected, RUNN_ITEM_FILE),
                 RUNN_SELECTED_BY_CURSOR);
}

static void
state_changed_cb (RunnSession *self)
{
  if (runn_run_model_get_state (self->run) != RUNN_RUN_IDLE)
    return;
  if (self->is_queued)
    start_run (self);
  else if (!self->is_debugged)
    go_to (self, runn_run_model_get_summary (self->run)->first_failure, RUNN_SELECTED_BY_FAILURE);
}

RunnBreakpoints *
runn_session_get_breakpoints (RunnSession *self)
{
  return self->breakpoints;
}

gboolean
runn_session_is_debugged (RunnSession *self)
{
  return self->is_debugged || runn_run_model_get_pause (self->run) != NULL;
}

gboolean
runn_session_is_sending (RunnSession *self)
{
  return runn_run_model_get_state (self->run) == RUNN_RUN_PAUSED &&
         !runn_run_model_takes_commands (self->run) && sends (&self->command);
}

gboolean
runn_session_has_gone_back (RunnSession *self)
{
  return self->command.kind == RUNN_DEBUG_RUN_FROM && self->refusal == NULL;
}

const GError *
runn_session_get_refusal (RunnSession *self)
{
  return self->refusal;
}

static void
runn_session_finalize (GObject *object)
{
  RunnSession *self = RUNN_SESSION (object);
  set_command (self, (Command){ 0 });
  set_goal (self, NULL, FALSE);
  launch_clear (&self->launch);
  g_object_unref (self->debugger);
  g_object_unref (self->breakpoints);
  g_object_unref (self->settings);
  g_object_unref (self->run);
  G_OBJECT_CLASS (runn_session_parent_class)->finalize (object);
}

static void
runn_session_class_init (RunnSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_session_finalize;
}

static void
runn_session_init (RunnSession *self)
{
  self->debugger = runn_debugger_new ();
}

RunnSession *
runn_session_new (RunnProject *project, GSettings *settings)
{
  RunnSession *self = g_object_new (RUNN_TYPE_SESSION, NULL);
  self->project = project;
  self->run = g_object_ref (runn_project_get_run (project));
  self->settings = g_object_ref (settings);
  self->breakpoints = runn_breakpoints_new (runn_project_get_root (project), settings);
  g_signal_connect_object (project, "listed", G_CALLBACK (runn_breakpoints_follow_items),
                           self->breakpoints, G_CONNECT_SWAPPED);
  g_signal_connect_object (project, "moved", G_CALLBACK (runn_breakpoints_follow_move),
                           self->breakpoints, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->breakpoints, "changed", G_CALLBACK (update_debugger), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (settings, "changed::pause-on-failure", G_CALLBACK (update_debugger),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->run, "paused", G_CALLBACK (paused_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->run, "answered", G_CALLBACK (answered_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->run, "state-changed", G_CALLBACK (state_changed_cb), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return self;
}
