#include "config.h"

#include "runn-step-frame.h"

#include "runn-error.h"
#include "runn-json.h"

static RunnSuite *
get_suite (RunnCall *self)
{
  return self->step->pass->suite;
}

RunnValue *
runn_call_get_arguments (RunnCall *self)
{
  return self->step->exchange.arguments;
}

RunnLoader *
runn_call_get_loader (RunnCall *self)
{
  return get_suite (self)->loader;
}

RunnBook *
runn_call_get_book (RunnCall *self)
{
  return self->step->pass->book;
}

RunnValue *
runn_call_get_host_rules (RunnCall *self)
{
  if (self->host_rules != NULL)
    return self->host_rules;

  RunnValue *own = self->step->pass->book->host_rules;
  RunnValue *lists[] = { get_suite (self)->options.host_rules, own,
                         self->slot->host_rules != own ? self->slot->host_rules
                                                       : runn_value_empty_list () };
  g_auto (RunnBuilder) rules = RUNN_BUILDER_INIT;
  for (gsize list = 0; list < G_N_ELEMENTS (lists); list++)
    for (gsize i = 0; i < runn_value_get_length (lists[list]); i++)
      runn_builder_add (&rules, runn_value_ref (runn_list_get (lists[list], i)));
  return self->host_rules = runn_builder_end_list (&rules);
}

RunnValue *
runn_call_get_cookies (RunnCall *self)
{
  return self->step->pass->store.cookies;
}

void
runn_call_set_cookies (RunnCall *self, RunnValue *jar)
{
  runn_value_replace (&self->step->pass->store.cookies, runn_value_ref (jar));
}

gboolean
runn_call_get_trace (RunnCall *self)
{
  return self->step->pass->switches.trace;
}

char *
runn_call_dup_trace_token (RunnCall *self)
{
  g_autoptr (RunnValue) token =
      runn_map_new (RUNN_ROLE_NONE, "id",
                    runn_value_new_string_take (runn_trail_dup_id (self->step->round)), NULL);
  return runn_json_to_string (token, RUNN_JSON_CANONICAL);
}

gboolean
runn_call_wants_details (RunnCall *self)
{
  return get_suite (self)->options.wants_details || self->step->pass->switches.debug;
}

void
runn_call_set_details (RunnCall *self, RunnValue *details_take)
{
  runn_value_replace (&self->step->exchange.details, details_take);
}

void
runn_call_keep_record (RunnCall *self, RunnValue *record_take)
{
  runn_step_frame_set_record (self->step, record_take);
}

void
runn_call_add_credential (RunnCall *self, const char *before, const char *secret)
{
  runn_mask_add_credential (get_suite (self)->mask, before, secret, "", "AUTHORIZATION");
}

void
runn_step_frame_write (RunnStepFrame *self, RunnStream stream, GBytes *masked)
{
  RunnEventKind kind = self->call.is_quiet ? RUNN_EVENT_QUIET_OUTPUT : RUNN_EVENT_OUTPUT;
  if (g_bytes_get_size (masked) > 0)
    runn_frame_emit (
        &self->frame,
        (RunnEvent){ .kind = kind, .trail = self->round, .stream = stream, .output = masked });
}

static void
drain (RunnCall *self, RunnStream stream, gboolean is_last)
{
  GString *out = g_string_new (NULL);
  runn_mask_drain (get_suite (self)->mask, self->held_output[stream], out,
                   get_suite (self)->options.mask_style, is_last);
  g_autoptr (GBytes) masked = g_string_free_to_bytes (out);
  runn_step_frame_write (self->step, stream, masked);
}

void
runn_call_write (RunnCall *self, RunnStream stream, const char *data, gsize length)
{
  if (self->held_output[stream] == NULL)
    self->held_output[stream] = g_string_new (NULL);
  g_string_append_len (self->held_output[stream], data, (gssize) length);
  drain (self, stream, FALSE);
}

static gboolean
may_name_output (const char *secret, const RunnStep *step)
{
  if (g_str_has_prefix (secret, "env.") || g_str_has_prefix (secret, "vars."))
    return FALSE;
  if (strstr (secret, "steps") || strstr (secret, "current") || strstr (secret, "previous"))
    return strstr (secret, ".res.") == NULL;
  return step->bind != NULL;
}

/* Output that becomes a secret when its step ends cannot be masked before then. */
static gboolean
may_print_secret (RunnCall *self)
{
  for (RunnTrail *trail = self->step->round; trail != NULL; trail = trail->parent)
    for (guint i = 0; trail->step != NULL && i < trail->book->secrets->len; i++)
      if (may_name_output (runn_expr_get_source (trail->book->secrets->pdata[i]), trail->step))
        return TRUE;
  return FALSE;
}

void
runn_call_write_quietly (RunnCall *self, RunnStream stream, const char *data, gsize length)
{
  if (!get_suite (self)->options.streams_commands || may_print_secret (self))
    return;
  self->is_quiet = TRUE;
  runn_call_write (self, stream, data, length);
}

void
runn_call_warn (RunnCall *self, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  const RunnStep *step = self->step->step;
  runn_frame_warn (&self->step->frame, runn_finding_new (NULL, message, step->text, step->span));
}

void
runn_call_add_cleanup (RunnCall *self, RunnCleanup cleanup, gpointer user_data)
{
  RunnPass *pass = self->step->pass;
  RunnCleanupEntry entry = { cleanup, user_data };
  g_array_append_val ((pass->has_ended ? pass->root : pass)->cleanups, entry);
}

static void
end_call (RunnCall *self)
{
  for (RunnStream stream = RUNN_STREAM_STDOUT; stream <= RUNN_STREAM_STDERR; stream++)
    if (self->held_output[stream] != NULL)
      {
        drain (self, stream, TRUE);
        g_string_free (self->held_output[stream], TRUE);
      }
  g_clear_pointer (&self->host_rules, runn_value_unref);
  *self = (RunnCall){ 0 };
}

static RunnSpan
get_runner_span (const RunnStep *step)
{
  return (RunnSpan){ runn_yaml_node_get_key (step->node, step->runner_key)->span.start,
                     step->arguments.node->span.end };
}

static void
returned_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  RunnStepFrame *self = user_data;
  const char *activity = self->call.slot->kind->activity;
  g_autoptr (GError) error = NULL;
  RunnValue *record = runn_runner_run_finish (RUNN_RUNNER (source), result, &error);
  end_call (&self->call);
  if (record != NULL)
    runn_step_frame_set_record (self, record);
  else
    {
      runn_error_place (&error, self->step->text, get_runner_span (self->step));
      runn_step_frame_fail (self, activity, error, runn_step_frame_main_done);
    }
  runn_run_resume (self->frame.run);
}

/* Loading could not check a step whose runner comes from a caller, an option or another step. */
static void
check_step_late (RunnStepFrame *self, const RunnRunnerKind *kind)
{
  if (self->step->runner_kind != NULL || kind->check_step == NULL || self->frame.rounds.index > 0)
    return;
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func ((GDestroyNotify) g_error_free);
  kind->check_step (self->step->arguments.node, &(RunnNotes){ self->step->text, warnings });
  runn_frame_warn_of_all (&self->frame, warnings);
}

RunnProgress
runn_step_frame_call (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  g_autoptr (GError) error = NULL;
  RunnSlot *slot = runn_pass_find_runner (self->pass, self->step->runner_key, &error);
  if (slot == NULL)
    return runn_step_frame_fail (self, "run", error, runn_step_frame_main_done);

  check_step_late (self, slot->kind);
  self->exchange.arguments = runn_tree_expand (&self->step->arguments, &frame->eval, &error);
  if (self->exchange.arguments == NULL)
    return runn_step_frame_fail (self, slot->kind->activity, error, runn_step_frame_main_done);

  self->exchange.definition = runn_value_ref (slot->definition);
  self->call = (RunnCall){ .step = self, .slot = slot };
  runn_frame_go_to (frame, runn_step_frame_main_done);
  runn_runner_run_async (slot->runner, &self->call, frame->cancellable, returned_cb, self);
  return RUNN_WAIT;
}

static void
opened_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  RunnStepFrame *self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnValue) description =
      runn_runner_open_finish (RUNN_RUNNER (source), result, &error);
  if (description == NULL)
    runn_step_frame_fail (self, "runner definition", error, runn_step_frame_main_done);
  else
    runn_pass_describe_runner (self->pass, runn_map_get_key (self->exchange.arguments, 0),
                               description);
  runn_run_resume (self->frame.run);
}

static RunnSlot *
define_runner (RunnStepFrame *self, GError **error)
{
  const RunnTree *written = &self->step->arguments;
  if (!runn_value_is (written->node->value, RUNN_VALUE_MAP) ||
      runn_value_get_length (written->node->value) != 1)
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                   "`runner` takes exactly one name with its definition");
      return NULL;
    }

  const RunnRunnerKind *kind =
      runn_runner_kind_detect (runn_loader_get_kinds (self->pass->suite->loader),
                               runn_map_get_value (written->node->value, 0));
  RunnValue *arguments = kind != NULL && kind->group != NULL
                             ? runn_value_ref (written->node->value)
                             : runn_tree_expand (written, &self->frame.eval, error);
  self->exchange.arguments = arguments;
  if (arguments == NULL)
    return NULL;
  const char *name = runn_value_get_string (runn_map_get_key (arguments, 0));
  if (g_hash_table_contains (self->pass->slots, name) ||
      runn_book_find_runner (self->pass->book, name) != NULL)
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "there is already a runner `%s`", name);
      return NULL;
    }
  gboolean is_new;
  return runn_pass_add_runner (self->pass, name, runn_map_get_value (arguments, 0), &is_new, error);
}

RunnProgress
runn_step_frame_define (RunnFrame *frame)
{
  RunnStepFrame *self = (RunnStepFrame *) frame;
  g_autoptr (GError) error = NULL;
  RunnSlot *slot = define_runner (self, &error);
  if (slot == NULL)
    return runn_step_frame_fail (self, "runner definition", error, runn_step_frame_main_done);
  runn_frame_go_to (frame, runn_step_frame_main_done);
  runn_runner_open_async (slot->runner, frame->cancellable, opened_cb, self);
  return RUNN_WAIT;
}
