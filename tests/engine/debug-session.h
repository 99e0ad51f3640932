#pragma once

#include "runn-debugger.h"
#include "workbench.h"

/* A workbench whose run is under a debugger. */
typedef struct
{
  Workbench *bench;
  RunnDebugger *debugger;
  gboolean has_answer;
  GError *error;
} Session;

static inline void
session_clear (Session *self)
{
  g_cancellable_cancel (self->bench->cancellable);
  workbench_wait (self->bench);
  workbench_free (self->bench);
  g_object_unref (self->debugger);
  g_clear_error (&self->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Session, session_clear)

static inline Session
session_new (const char *book)
{
  Session self = { .bench = workbench_new (book), .debugger = runn_debugger_new () };
  self.bench->options.debugger = self.debugger;
  runn_debugger_set_pauses_on_failure (self.debugger, TRUE);
  return self;
}

static inline RunnEvent *
get_last_event (Session *self)
{
  GPtrArray *events = self->bench->events;
  return events->len == 0 ? NULL : events->pdata[events->len - 1];
}

/* Waits, and names the place of the pause, such as `outer/#1/inner`; "end" or "finished". */
static inline char *
wait_for_pause (Session *self)
{
  while (!self->bench->has_finished &&
         (get_last_event (self) == NULL ||
          runn_event_get_kind (get_last_event (self)) != RUNN_EVENT_PAUSED))
    g_main_context_iteration (NULL, TRUE);
  if (self->bench->has_finished || runn_event_get_pause (get_last_event (self)) == RUNN_PAUSE_END)
    return g_strdup (self->bench->has_finished ? "finished" : "end");

  GString *place = g_string_new (
      runn_event_get_pause (get_last_event (self)) == RUNN_PAUSE_FAILURE ? " failed" : "");
  const char *separator = "";
  for (const RunnTrail *trail = runn_event_get_trail (get_last_event (self)); trail != NULL;
       trail = trail->parent)
    if (trail->step != NULL)
      {
        g_autofree char *name = workbench_name_trail (trail);
        g_string_prepend (g_string_prepend (place, separator), name);
        separator = "/";
      }
  return g_string_free (place, FALSE);
}

#define assert_at(session, expected)                                                               \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *place = wait_for_pause (session);                                             \
    g_assert_cmpstr (place, ==, expected);                                                         \
  }                                                                                                \
  G_STMT_END
#define assert_output(session, expected)                                                           \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *output = workbench_dup_output ((session)->bench);                             \
    g_assert_cmpstr (g_strdelimit (output, "\n", ' '), ==, expected);                              \
  }                                                                                                \
  G_STMT_END

static inline void
answered_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Session *self = user_data;
  runn_debugger_command_finish (RUNN_DEBUGGER (source), result, &self->error);
  self->has_answer = TRUE;
}

/* With the files as they are now. @command.file is a name in the workbench. */
static inline void
begin_command (Session *self, RunnDebugCommand command)
{
  g_autoptr (RunnLoader) loader = workbench_new_loader (self->bench);
  g_autofree char *file = workbench_dup_file (command.file != NULL ? command.file : "book.yml");
  command.loader = loader;
  command.file = file;
  self->has_answer = FALSE;
  g_clear_error (&self->error);
  runn_debugger_command_async (self->debugger, &command, answered_cb, self);
}

static inline gboolean
try_command (Session *self, RunnDebugCommand command)
{
  begin_command (self, command);
  while (!self->has_answer)
    g_main_context_iteration (NULL, TRUE);
  return self->error == NULL;
}

#define COMMAND(session, name, ...)                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    try_command (session, (RunnDebugCommand){ .kind = RUNN_DEBUG_##name, __VA_ARGS__ });           \
    g_assert_no_error ((session)->error);                                                          \
  }                                                                                                \
  G_STMT_END

static inline void
add_breakpoint (Session *self, const char *name, guint line, const char *condition)
{
  g_autofree char *file = workbench_dup_file (name);
  runn_debugger_add_breakpoint (self->debugger, file, line, condition);
}
