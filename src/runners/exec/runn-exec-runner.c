#include "config.h"

#include "runn-exec-runner.h"

#include "common/runn-option.h"
#include "runn-format.h"
#include "runn-process.h"

#define MAX_OUTPUT_SIZE ((gsize) 256 << 20)
#define PLACEHOLDER "{0}"

#define RUNN_TYPE_EXEC_RUNNER (runn_exec_runner_get_type ())
G_DECLARE_FINAL_TYPE (RunnExecRunner, runn_exec_runner, RUNN, EXEC_RUNNER, GObject)

struct _RunnExecRunner
{
  GObject parent_instance;
};

static void runner_iface_init (RunnRunnerInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnExecRunner,
                               runn_exec_runner,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (RUNN_TYPE_RUNNER, runner_iface_init))

/* One step; the data of its task. */
typedef struct
{
  RunnCall *call;
  GStrv argv;
  GStrv environment;
  RunnValue *input;
  gboolean is_live;
  gboolean is_background;

  RunnProcess *process;
  GSource *cancelled;
  GString *outputs[2]; /* by RunnStream */
  GError *error;
} Job;

static void
stop_watching (Job *job)
{
  if (job->cancelled != NULL)
    g_source_destroy (job->cancelled);
  g_clear_pointer (&job->cancelled, g_source_unref);
}

static void
job_free (gpointer data)
{
  Job *job = data;
  g_strfreev (job->argv);
  g_strfreev (job->environment);
  runn_value_replace (&job->input, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (job->outputs); i++)
    if (job->outputs[i] != NULL)
      g_string_free (job->outputs[i], TRUE);
  g_free (job);
}

static const char *
expand_shell (const char *shell)
{
  if (shell == NULL)
    return "bash -e -c " PLACEHOLDER;
  if (g_str_equal (shell, "bash"))
    return "bash --noprofile --norc -eo pipefail -c " PLACEHOLDER;
  return g_str_equal (shell, "sh") ? "sh -e -c " PLACEHOLDER : shell;
}

static gboolean
build_argv (Job *job, const char *shell, const char *command, GError **error)
{
  if (strstr (shell, PLACEHOLDER) == NULL)
    return runn_refuse (error, "`shell` must be bash, sh, or hold {0} for the command, as in "
                               "`zsh -c {0}`");
  g_autoptr (GError) cause = NULL;
  if (!g_shell_parse_argv (shell, NULL, &job->argv, &cause))
    return runn_refuse (error, "`shell`: %s", cause->message);

  for (char **word = job->argv; *word != NULL; word++)
    {
      GString *text = g_string_new (*word);
      g_string_replace (text, PLACEHOLDER, command, 1);
      g_free (*word);
      *word = g_string_free (text, FALSE);
    }
  return TRUE;
}

static gboolean
add_variables (GStrvBuilder *builder, RunnValue *variables, RunnValue *except, GError **error)
{
  for (gsize i = 0; i < runn_value_get_length (variables); i++)
    {
      RunnValue *key = runn_map_get_key (variables, i);
      if (runn_map_lookup (except, key) != NULL)
        continue;
      const char *name = runn_value_get_string (key);
      g_autoptr (GString) entry = g_string_new (name);
      runn_format_text (g_string_append_c (entry, '='), runn_map_get_value (variables, i));
      if (strchr (name, '=') != NULL || strlen (entry->str) != entry->len)
        return runn_refuse (error, "the variable %s has a = in its name or a NUL in its value",
                            name);
      g_strv_builder_add (builder, entry->str);
    }
  return TRUE;
}

static gboolean
build_environment (Job *job, RunnValue *own, GError **error)
{
  if (runn_value_is_nothing (own))
    own = runn_value_empty_map ();
  if (!runn_value_is (own, RUNN_VALUE_MAP))
    return runn_refuse (error, "`env` must be a map, not %s", runn_value_describe_kind (own));

  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  RunnValue *inherited = runn_loader_get_environment (runn_call_get_loader (job->call));
  if (!add_variables (builder, inherited, own, error) || !add_variables (builder, own, NULL, error))
    return FALSE;
  job->environment = g_strv_builder_end (builder);
  return TRUE;
}

static gboolean
read_input (Job *job, RunnValue *input, GError **error)
{
  if (runn_value_is_nothing (input))
    return TRUE;
  gboolean is_text = runn_value_is (input, RUNN_VALUE_STRING);
  if (!is_text && !runn_value_is (input, RUNN_VALUE_BYTES) &&
      !(runn_value_get_origin (input) & RUNN_ORIGIN_TEMPLATE))
    return runn_refuse (error, "`stdin` must be a string, not %s",
                        runn_value_describe_kind (input));

  g_autoptr (RunnValue) text =
      runn_value_is (input, RUNN_VALUE_BYTES) ? runn_value_ref (input) : runn_value_to_text (input);
  if (strspn (runn_value_get_string (text), " \n") < runn_value_get_length (text))
    job->input = g_steal_pointer (&text);
  return TRUE;
}

static gboolean
read_step (Job *job, GError **error)
{
  RunnValue *arguments = runn_call_get_arguments (job->call);
  const char *written = "";
  const char *shell = NULL;
  if (!runn_option_read_string (arguments, "command", &written, error) ||
      !runn_option_read_string (arguments, "shell", &shell, error) ||
      !runn_option_read_bool (arguments, "liveOutput", &job->is_live, error) ||
      !runn_option_read_bool (arguments, "background", &job->is_background, error) ||
      !read_input (job, runn_map_get (arguments, "stdin"), error))
    return FALSE;

  g_autofree char *command = g_strstrip (g_strdup (written));
  if (*command == '\0')
    return runn_refuse (error, "an exec step needs a `command`");
  shell = expand_shell (shell);
  runn_call_set_details (
      job->call, runn_map_new (RUNN_ROLE_RECORD, "command", runn_value_new_string (command, -1),
                               "shell", runn_value_new_string (shell, -1), "stdin",
                               job->input == NULL ? NULL : runn_value_ref (job->input),
                               "background", runn_value_bool (job->is_background), NULL));
  return build_argv (job, shell, command, error) &&
         build_environment (job, runn_map_get (arguments, "env"), error);
}

static void
return_record (GTask *task_take, int exit_code)
{
  g_autoptr (GTask) task = task_take;
  Job *job = g_task_get_task_data (task);
  RunnValue *out =
      runn_value_new_from_gstring (g_steal_pointer (&job->outputs[RUNN_STREAM_STDOUT]));
  RunnValue *err =
      runn_value_new_from_gstring (g_steal_pointer (&job->outputs[RUNN_STREAM_STDERR]));
  runn_task_return_value (task,
                          runn_map_new (RUNN_ROLE_RECORD, "stdout", out, "stderr", err, "exit_code",
                                        runn_value_new_integer (exit_code), NULL));
}

static void
finished_cb (int exit_code, gpointer task)
{
  Job *job = g_task_get_task_data (task);
  stop_watching (job);
  runn_process_free (job->process);
  return_record (task, exit_code);
}

static void
ended_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Job *job = g_task_get_task_data (task);
  g_task_return_error (task, g_steal_pointer (&job->error));
}

static void
abandon (GTask *task, GError *error_take)
{
  Job *job = g_task_get_task_data (task);
  stop_watching (job);
  job->error = error_take;
  runn_process_end (job->process, g_task_new (NULL, NULL, ended_cb, task));
}

static gboolean
cancelled_cb (GCancellable *cancellable, gpointer task)
{
  GError *error = NULL;
  g_cancellable_set_error_if_cancelled (cancellable, &error);
  abandon (task, error);
  return G_SOURCE_REMOVE;
}

static void
output_cb (int descriptor, const char *data, gsize length, gpointer task)
{
  Job *job = g_task_get_task_data (task);
  RunnStream stream = descriptor == STDOUT_FILENO ? RUNN_STREAM_STDOUT : RUNN_STREAM_STDERR;
  if (job->outputs[0]->len + job->outputs[1]->len + length > MAX_OUTPUT_SIZE)
    {
      abandon (task, g_error_new (RUNN_ERROR, RUNN_ERROR_LIMIT,
                                  "the command wrote more than %zu MiB", MAX_OUTPUT_SIZE >> 20));
      return;
    }
  g_string_append_len (job->outputs[stream], data, (gssize) length);
  if (job->is_live)
    runn_call_write (job->call, stream, data, length);
  else
    runn_call_write_quietly (job->call, stream, data, length);
}

static gboolean
start (Job *job, GTask *task, GError **error)
{
  g_autoptr (GBytes) input = job->input == NULL ? NULL : runn_value_dup_bytes (job->input);
  RunnProcessOptions options = {
    .argv = (const char *const *) job->argv,
    .environment = (const char *const *) job->environment,
    .directory = runn_loader_get_directory (runn_call_get_loader (job->call)),
    .input = input,
    .output = job->is_background ? NULL : output_cb,
    .finished = job->is_background ? NULL : finished_cb,
    .user_data = task,
  };
  job->process = runn_process_start (&options, error);
  return job->process != NULL;
}

static void
run (RunnRunner *runner, RunnCall *call, GTask *task_take)
{
  g_autoptr (GTask) task = task_take;
  g_autoptr (GError) error = NULL;
  Job *job = g_new (Job, 1);
  *job = (Job){ .call = call, .outputs = { g_string_new (NULL), g_string_new (NULL) } };
  g_task_set_task_data (task, job, job_free);

  if (runn_loader_require (runn_call_get_loader (call), RUNN_SCOPE_RUN_EXEC, "an exec step",
                           &error) &&
      read_step (job, &error))
    start (job, task, &error);

  if (g_error_matches (error, G_SPAWN_ERROR, G_SPAWN_ERROR_TOO_BIG))
    {
      runn_call_warn (call, "the command did not start: %s", error->message);
      return_record (g_steal_pointer (&task), -1);
    }
  else if (error != NULL)
    g_task_return_error (task, g_steal_pointer (&error));
  else if (job->is_background)
    {
      runn_call_add_cleanup (call, runn_process_end, job->process);
      runn_task_return_value (task, runn_map_new (RUNN_ROLE_RECORD, NULL));
    }
  else
    {
      job->cancelled = g_cancellable_source_new (g_task_get_cancellable (task));
      g_source_set_callback (job->cancelled, G_SOURCE_FUNC (cancelled_cb), task, NULL);
      g_source_attach (job->cancelled, g_task_get_context (g_steal_pointer (&task)));
    }
}

static void
runner_iface_init (RunnRunnerInterface *iface)
{
  iface->run = run;
}

static void
runn_exec_runner_class_init (RunnExecRunnerClass *klass)
{
}

static void
runn_exec_runner_init (RunnExecRunner *self)
{
}

static RunnRunner *
create (RunnValue *definition, const RunnRunnerSetup *setup, GError **error)
{
  return g_object_new (RUNN_TYPE_EXEC_RUNNER, NULL);
}

static void
check_step (const RunnYamlNode *arguments, RunnNotes *notes)
{
  static const char *const keys[] = { "command",    "shell",      "stdin", "env",
                                      "liveOutput", "background", NULL };
  if (arguments->kind == RUNN_YAML_MAP)
    runn_notes_check_keys (notes, arguments, keys, "an exec step");
}

static void
summarize (RunnValue *arguments, char **badge, char **line)
{
  *badge = g_strdup ("exec");
  *line = runn_option_dup_first_line (arguments, "command");
}

const RunnRunnerKind runn_exec_runner_kind = {
  .name = "exec",
  .activity = "exec command",
  .step_key = "exec",
  .is_local = TRUE,
  .create = create,
  .check_step = check_step,
  .summarize = summarize,
};
