#include "config.h"

#include "runn-commands.h"

#include <glib-unix.h>

#include "runn-book-file.h"
#include "runn-error.h"
#include "runn-recorder.h"

typedef struct
{
  RunnConsole *console;
  RunnBookFile file;
  GHashTable *variables; /* that took a credential's place */
  gboolean is_done;
  GError *error;
} Session;

static void
note_variables (Session *self, RunnValue *lifted)
{
  for (gsize i = 0; i < runn_value_get_length (lifted); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (lifted, i));
      g_autofree char *note =
          g_strdup_printf ("a credential was kept out of the runbook; set %s to replay it", name);
      if (g_getenv (name) == NULL && g_hash_table_add (self->variables, g_strdup (name)))
        runn_console_note (self->console, NULL, "note", note);
    }
}

/* The file is read anew each time, so that edits made meanwhile stay. */
static gboolean
add_step (Session *self, RunnRecorder *recorder, RunnImport *step, GError **error)
{
  if (self->file.path != NULL && !runn_book_file_load (&self->file, error))
    return FALSE;
  g_autoptr (RunnInsertion) insertion =
      runn_recorder_append (recorder, step, self->file.text, error);
  if (insertion == NULL)
    return FALSE;
  RunnText *text = runn_edit_apply (insertion->edit, self->file.text);
  runn_text_unref (self->file.text);
  self->file.text = text;
  runn_insertion_print_notes (insertion, self->console);
  note_variables (self, insertion->lifted);
  return self->file.path == NULL || runn_book_file_save (&self->file, text, self->console, error);
}

static void
recorded_cb (RunnRecorder *recorder, RunnImport *step, const char *summary, Session *self)
{
  if (self->error != NULL)
    return;
  runn_console_note (self->console, NULL, "recorded", summary);
  self->is_done |= !add_step (self, recorder, step, &self->error);
}

static void
failed_cb (RunnRecorder *recorder, const char *message, Session *self)
{
  runn_console_note (self->console, NULL, "warning", message);
}

static gboolean
signal_cb (gpointer user_data)
{
  ((Session *) user_data)->is_done = TRUE;
  return G_SOURCE_CONTINUE;
}

static void
record_until_signalled (Session *self, RunnRecorder *recorder)
{
  guint sources[] = { g_unix_signal_add (SIGINT, signal_cb, self),
                      g_unix_signal_add (SIGTERM, signal_cb, self),
                      g_unix_signal_add (SIGHUP, signal_cb, self) };
  g_autofree char *address = g_strdup_printf ("send requests to %s, and press Ctrl+C to stop",
                                              runn_recorder_get_url (recorder));
  g_signal_connect (recorder, "recorded", G_CALLBACK (recorded_cb), self);
  g_signal_connect (recorder, "failed", G_CALLBACK (failed_cb), self);
  runn_console_note (self->console, NULL, "recording", address);
  while (!self->is_done)
    g_main_context_iteration (NULL, TRUE);

  runn_recorder_stop (recorder);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    g_source_remove (sources[i]);
}

static gboolean
record (Session *self, RunnOptions *options, GError **error)
{
  if (!runn_book_file_load (&self->file, error))
    return FALSE;
  g_autoptr (RunnYaml) yaml = runn_yaml_read (self->file.text, NULL, NULL, error);
  if (yaml == NULL)
    return FALSE;
  g_autoptr (RunnValue) environment = runn_environment_new ();
  RunnRecorderOptions recording = { options->listen, environment, options->assets,
                                    options->insecure };
  g_autoptr (RunnRecorder) recorder =
      runn_recorder_new (options->arguments->pdata[0], &recording, error);
  if (recorder == NULL)
    return FALSE;

  record_until_signalled (self, recorder);
  if (self->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&self->error));
      return FALSE;
    }
  return self->file.path != NULL ||
         runn_book_file_save (&self->file, self->file.text, self->console, error);
}

int
runn_command_record (RunnOptions *options, RunnConsole *console, GError **error)
{
  g_autoptr (GHashTable) variables = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Session session = { .console = console, .file.path = options->out, .variables = variables };
  gboolean is_recorded = record (&session, options, error);
  runn_book_file_clear (&session.file);
  return is_recorded ? EXIT_SUCCESS : EXIT_FAILURE;
}
