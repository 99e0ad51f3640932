#include "config.h"

#include "runn-suite-private.h"

#include "runn-error.h"
#include "runn-mask-private.h"
#include "runn-scheduler.h"
#include "runn-vars.h"

G_DEFINE_FINAL_TYPE (RunnSuite, runn_suite, G_TYPE_OBJECT)

static guint event_signal;
static GQuark event_details[RUNN_N_EVENT_KINDS];

static void
runn_suite_finalize (GObject *object)
{
  RunnSuite *self = RUNN_SUITE (object);
  g_clear_pointer (&self->scheduler, runn_scheduler_free);
  for (gsize i = 0; i < G_N_ELEMENTS (self->outcome_records); i++)
    runn_value_unref (self->outcome_records[i]);
  g_clear_pointer (&self->functions, runn_value_unref);
  runn_value_unref (self->runn);
  runn_value_unref (self->options.vars);
  runn_value_unref (self->options.runners);
  runn_value_unref (self->options.host_rules);
  g_hash_table_unref (self->warnings);
  g_hash_table_unref (self->finished);
  g_hash_table_unref (self->pool);
  g_object_unref (self->stop);
  g_object_unref (self->abandon);
  runn_mask_unref (self->mask);
  runn_vault_unref (self->vault);
  g_clear_object (&self->options.debugger);
  g_main_context_unref (self->context);
  runn_plan_unref (self->plan);
  runn_loader_unref (self->loader);
  G_OBJECT_CLASS (runn_suite_parent_class)->finalize (object);
}

static void
runn_suite_class_init (RunnSuiteClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_suite_finalize;
  event_signal =
      g_signal_new ("event", RUNN_TYPE_SUITE, G_SIGNAL_RUN_LAST | G_SIGNAL_DETAILED, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 1, RUNN_TYPE_EVENT | G_SIGNAL_TYPE_STATIC_SCOPE);
  for (guint kind = 0; kind < RUNN_N_EVENT_KINDS; kind++)
    event_details[kind] = g_quark_from_static_string (runn_event_kind_get_name (kind));
}

static void
runn_suite_init (RunnSuite *self)
{
  self->context = g_main_context_ref_thread_default ();
  self->mask = runn_mask_new ();
  self->stop = g_cancellable_new ();
  self->abandon = g_cancellable_new ();
  self->pool = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
  self->finished =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) runn_value_unref);
  self->warnings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->runn = runn_map_new (RUNN_ROLE_NONE, "i", runn_value_new_integer (0), "kv",
                             runn_value_empty_map (), NULL);
  for (guint outcome = 0; outcome < G_N_ELEMENTS (self->outcome_records); outcome++)
    self->outcome_records[outcome] =
        runn_map_new (RUNN_ROLE_RECORD, "outcome",
                      runn_value_new_string (runn_outcome_get_name (outcome), -1), NULL);
}

RunnSuite *
runn_suite_new (RunnLoader *loader, RunnPlan *plan, const RunnSuiteOptions *options, GError **error)
{
  g_autoptr (RunnSuite) self = g_object_new (RUNN_TYPE_SUITE, NULL);
  self->loader = runn_loader_ref (loader);
  self->plan = runn_plan_ref (plan);
  self->options = *options;
  self->options.vars =
      options->vars != NULL ? runn_value_ref (options->vars) : runn_value_empty_list ();
  self->options.runners =
      options->runners != NULL ? runn_value_ref (options->runners) : runn_value_empty_map ();
  self->options.host_rules =
      options->host_rules != NULL ? runn_value_ref (options->host_rules) : runn_value_empty_list ();
  if (options->debugger != NULL)
    {
      g_object_ref (options->debugger);
      self->options.concurrency = 1;
      self->options.keeps_stores = TRUE;
    }
  if (options->memory_budget > 0)
    self->vault = runn_vault_new (options->memory_budget);
  runn_mask_set_environment (self->mask, runn_loader_get_environment (loader));

  g_autoptr (GError) failure = NULL;
  self->scheduler = runn_scheduler_new (self, &failure);
  if (self->scheduler != NULL)
    return g_steal_pointer (&self);

  g_propagate_error (error, runn_suite_mask_error (self, g_steal_pointer (&failure)));
  return NULL;
}

GError *
runn_suite_mask_error (RunnSuite *self, GError *error_take)
{
  g_autofree char *unmasked = error_take->message;
  error_take->message = runn_mask_text (self->mask, unmasked, self->options.mask_style);
  return error_take;
}

RunnPlan *
runn_suite_get_plan (RunnSuite *self)
{
  return self->plan;
}

RunnMask *
runn_suite_get_mask (RunnSuite *self)
{
  return self->mask;
}

void
runn_suite_run_async (RunnSuite *self,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_source_tag (task, runn_suite_run_async);
  runn_scheduler_run (self->scheduler, task);
}

gboolean
runn_suite_run_finish (RunnSuite *self, GAsyncResult *result)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);
  return g_task_propagate_boolean (G_TASK (result), NULL);
}

void
runn_suite_abandon (RunnSuite *self)
{
  runn_cancellable_cancel_soon (self->stop, self->context);
  runn_cancellable_cancel_soon (self->abandon, self->context);
}

void
runn_suite_emit (RunnSuite *self, RunnEvent *draft)
{
  GQuark detail = event_details[draft->kind];
  if (!g_signal_has_handler_pending (self, event_signal, detail, FALSE) &&
      !g_signal_has_handler_pending (self, event_signal, 0, FALSE))
    return;
  draft->mask = self->mask;
  draft->vault = self->vault;
  draft->time = g_get_real_time () * 1000;
  draft->time_paused = self->time_paused;
  g_autoptr (RunnEvent) event = runn_event_new (draft);
  g_signal_emit (self, event_signal, detail, event);
}

void
runn_suite_warn (RunnSuite *self, RunnTrail *trail, RunnFinding *warning)
{
  const RunnProblem *problem = &warning->problem;
  char *identity =
      g_strdup_printf ("%p:%u:%s", (void *) problem->text, problem->span.start, problem->message);
  if (g_hash_table_add (self->warnings, identity))
    runn_suite_emit (
        self, &(RunnEvent){ .kind = RUNN_EVENT_WARNING, .trail = trail, .finding = warning });
}

gint64
runn_suite_get_time_paused (RunnSuite *self)
{
  return self->time_paused;
}

RunnSwitches
runn_suite_get_switches (RunnSuite *self)
{
  return (RunnSwitches){ .debug = self->options.debug, .skip_test = self->options.skip_test };
}

/* A file that an option names is relative to the working directory, where the user typed it. */
static RunnValue *
read_option_var (RunnSuite *self, RunnValue *pair, GError **error)
{
  g_autoptr (RunnValue) written = runn_map_with_entry (
      runn_value_empty_map (), runn_list_get (pair, 0), runn_value_ref (runn_list_get (pair, 1)));
  g_autoptr (RunnValue) read = runn_vars_read_files (
      written, self->loader, runn_loader_get_directory (self->loader), NULL, NULL, error);
  return read == NULL ? NULL : runn_value_ref (runn_map_get_value (read, 0));
}

RunnValue *
runn_suite_read_vars (RunnSuite *self, RunnBook *book, GError **error)
{
  g_autoptr (RunnValue) vars = runn_vars_read_files (book->vars, self->loader, book->directory,
                                                     NULL, &book->vars_tree, error);
  for (gsize i = 0; vars != NULL && i < runn_value_get_length (self->options.vars); i++)
    {
      RunnValue *pair = runn_list_get (self->options.vars, i);
      g_autoptr (RunnValue) value = read_option_var (self, pair, error);
      runn_value_replace (
          &vars, value == NULL ? NULL
                               : runn_vars_with_path (
                                     vars, runn_value_get_string (runn_list_get (pair, 0)), value));
    }
  return g_steal_pointer (&vars);
}

RunnValue *
runn_suite_get_runn (RunnSuite *self, const RunnBook *book)
{
  /* Reading waits for the end of input, so `runn.i` or an include must not set it off. */
  if (self->options.read_stdin == NULL || !book->reads_stdin)
    return self->runn;

  RunnValue *input = self->options.read_stdin (self->options.user_data);
  self->options.read_stdin = NULL;
  runn_value_replace (
      &self->runn, runn_map_with (self->runn, "stdin", input != NULL ? input : runn_value_null ()));
  return self->runn;
}

static RunnValue *
look_up_nothing (RunnValue *name, gpointer user_data)
{
  return NULL;
}

RunnValue *
runn_suite_get_functions (RunnSuite *self)
{
  static const RunnEvalHost host = { .look_up = look_up_nothing };
  if (self->functions == NULL)
    {
      g_autoptr (RunnExpr) expr =
          runn_expr_new ("{faker: faker, hash: hash, jwt: jwt}", -1, RUNN_EXPR_BARE);
      g_auto (RunnEval) eval = { .host = &host };
      self->functions = runn_expr_evaluate (expr, &eval, NULL, NULL);
    }
  return self->functions;
}

static void ask_first_question (RunnSuite *self);

static void
asked_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  RunnSuite *self = RUNN_SUITE (source);
  g_autoptr (GTask) task = g_queue_pop_head (&self->questions);
  if (!g_queue_is_empty (&self->questions))
    ask_first_question (self);

  GError *error = NULL;
  char *answer = g_task_propagate_pointer (G_TASK (result), &error);
  if (answer == NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, answer, g_free);
}

static void
ask_first_question (RunnSuite *self)
{
  GTask *waiting = g_queue_peek_head (&self->questions);
  self->options.ask (g_task_get_task_data (waiting),
                     g_task_new (self, g_task_get_cancellable (waiting), asked_cb, NULL),
                     self->options.user_data);
}

void
runn_suite_ask_async (RunnSuite *self,
                      const RunnQuestion *question,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  GTask *task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_task_data (task, (gpointer) question, NULL);
  g_queue_push_tail (&self->questions, task);
  if (self->questions.length == 1)
    ask_first_question (self);
}

char *
runn_suite_ask_finish (RunnSuite *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
