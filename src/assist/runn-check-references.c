/* The names, vars and steps that expressions read. None of this is an error: a parent, an option or
 * an overlay may supply what the text lacks. */

#include "config.h"

#include "runn-check-expressions.h"

#include "runn-spelling.h"

static const char *const store_names[] = { "current", "previous", "steps",   "vars",     "env",
                                           "parent",  "needs",    "cookies", "included", "outcome",
                                           "runn",    "mocks",    "null",    "i",        NULL };

static gboolean
is_name (const RunnNode *node, const char *name)
{
  return node->kind == RUNN_NODE_NAME && g_str_equal (runn_value_get_string (node->name), name);
}

static const RunnYamlNode *
get_step (const RunnSiteCheck *self, RunnInteger index)
{
  const RunnYamlNode *steps = self->site->book->steps;
  return steps != NULL && index >= 0 && index < steps->length ? steps->children[index] : NULL;
}

static void
note_examined (const RunnSiteCheck *self, const RunnYamlNode *node)
{
  if (node != NULL)
    g_hash_table_add (self->checker->examined, (gpointer) node);
}

static gboolean
comes_before_the_call (const RunnSite *site)
{
  return site->role == RUNN_SITE_IF || site->role == RUNN_SITE_COUNT ||
         site->role == RUNN_SITE_ARGUMENT;
}

static void
check_current (const RunnSiteCheck *self, const RunnNode *node)
{
  const RunnYamlNode *step = get_step (self, self->site->step);
  gboolean is_early = comes_before_the_call (self->site);
  gboolean is_dump_file =
      self->site->node == runn_yaml_node_get (runn_yaml_node_get (step, "dump"), "out");
  if (step == NULL || node == self->probed || self->site->role == RUNN_SITE_UNTIL ||
      ((!is_early || is_dump_file) && runn_outline_find_runner_key (step) != NULL))
    return;
  note_examined (self, get_step (self, self->site->step - 1));
  RunnDiagnostic *diagnostic =
      runn_site_check_add (self, RUNN_SEVERITY_WARNING, "not-yet-run", node->span,
                           is_early ? "`current` is empty until the step has run"
                                    : "`current` is empty in a step that calls no runner");
  runn_checker_suggest (self->checker, diagnostic, "current",
                        self->site->step > 0 ? "previous" : NULL, FALSE);
}

static void
check_name (const RunnSiteCheck *self, const RunnNode *node)
{
  const char *name = runn_value_get_string (node->name);
  if (g_str_equal (name, "current"))
    check_current (self, node);
  else if (g_str_equal (name, "previous"))
    note_examined (self, get_step (self, self->site->step - 1));
  else if (g_str_equal (name, "steps"))
    note_examined (self, self->site->book->steps);
  if (g_strv_contains (store_names, name) || runn_site_check_binds (self, node->name) ||
      runn_function_find (RUNN_RECEIVER_NONE, name) != NULL ||
      runn_receiver_find_namespace (name) != RUNN_RECEIVER_NONE)
    return;

  const char *meant = runn_checker_guess (self->checker, name, self->bound);
  meant = meant != NULL ? meant : runn_spelling_suggest (name, store_names);
  g_autofree char *var = NULL;
  if (runn_map_get (runn_map_get (self->site->book->node->value, "vars"), name) != NULL)
    meant = var = g_strconcat ("vars.", name, NULL);
  RunnDiagnostic *diagnostic = runn_site_check_add (
      self, meant == NULL && node == self->probed ? RUNN_SEVERITY_HINT : RUNN_SEVERITY_WARNING,
      "unknown-name", node->span, "no step binds `%s`, so it is null", name);
  runn_checker_suggest (self->checker, diagnostic, name, meant, FALSE);
}

/* A runbook with no `vars` of its own plainly takes them from outside. */
static void
check_var (const RunnSiteCheck *self, const RunnNode *member, const char *name)
{
  RunnValue *vars = runn_map_get (self->site->book->node->value, "vars");
  if (runn_map_get (vars, name) != NULL || runn_value_is (vars, RUNN_VALUE_STRING))
    return;
  const char *meant = runn_checker_guess (self->checker, name, vars);
  gboolean is_provided_for = member->is_probe || member == self->probed;
  if (meant == NULL && is_provided_for)
    return;
  RunnDiagnostic *diagnostic = runn_site_check_add (
      self,
      meant != NULL || runn_value_is (vars, RUNN_VALUE_MAP) ? RUNN_SEVERITY_WARNING
                                                            : RUNN_SEVERITY_HINT,
      "unknown-var", member->children[1]->span,
      meant != NULL ? "there is no var `%s` here"
                    : "there is no var `%s` here; a parent or --var must supply it",
      name);
  runn_checker_suggest (self->checker, diagnostic, name, meant, FALSE);
}

static void
check_order (const RunnSiteCheck *self, const RunnNode *member, RunnInteger index)
{
  const RunnYamlNode *own = get_step (self, self->site->step);
  gboolean is_own_too_early = index == self->site->step && comes_before_the_call (self->site) &&
                              runn_yaml_node_get (own, "loop") == NULL;
  if (own == NULL || runn_value_is_true (runn_map_get (own->value, "defer")) ||
      (index <= self->site->step && !is_own_too_early))
    return;
  runn_site_check_add (self, RUNN_SEVERITY_WARNING, "not-yet-run", member->span,
                       is_own_too_early ? "this is the step itself, which has no result yet"
                                        : "this step comes later, so it has no result yet");
}

static void
report_unknown_step (const RunnSiteCheck *self, const RunnNode *key)
{
  const RunnYamlNode *steps = self->site->book->steps;
  gboolean is_named = runn_value_is (key->constant, RUNN_VALUE_STRING);
  if (is_named != (steps->kind == RUNN_YAML_MAP))
    runn_site_check_add (self, RUNN_SEVERITY_WARNING, "unknown-step", key->span,
                         is_named ? "these steps have no names; count them from steps[0]"
                                  : "these steps have names, not numbers");
  else if (!is_named)
    runn_site_check_add (self, RUNN_SEVERITY_WARNING, "unknown-step", key->span,
                         "there is no such step; the last is steps[%u]", steps->length - 1);
  else
    {
      const char *name = runn_value_get_string (key->constant);
      runn_checker_suggest (self->checker,
                            runn_site_check_add (self, RUNN_SEVERITY_WARNING, "unknown-step",
                                                 key->span, "there is no step `%s`", name),
                            name, runn_checker_guess (self->checker, name, self->step_indexes),
                            FALSE);
    }
}

static void
check_step (const RunnSiteCheck *self, const RunnNode *member)
{
  const RunnYamlNode *steps = self->site->book->steps;
  RunnValue *key = member->children[1]->constant;
  RunnValue *found = steps->kind == RUNN_YAML_LIST ? key
                     : runn_value_is (key, RUNN_VALUE_STRING)
                         ? runn_map_lookup (self->step_indexes, key)
                         : NULL;
  RunnInteger index =
      runn_value_is (found, RUNN_VALUE_INTEGER) ? runn_value_get_integer (found) : steps->length;
  if (index < 0)
    note_examined (self, steps);
  else if (get_step (self, index) == NULL)
    report_unknown_step (self, member->children[1]);
  else
    {
      note_examined (self, get_step (self, index));
      check_order (self, member, index);
    }
}

static gboolean
is_request (const RunnYamlNode *step)
{
  const RunnYamlNode *key = step != NULL ? runn_outline_find_runner_key (step) : NULL;
  const char *name = runn_node_get_text (key);
  const RunnKindSchema *kind =
      key != NULL ? runn_book_schema_get_step_kind (NULL, name, runn_map_get (step->value, name))
                  : NULL;
  return kind != NULL && g_str_equal (kind->name, "http");
}

/* A missing field is null, so `current.status != 500` would always pass. */
static void
check_reply_field (const RunnSiteCheck *self, const RunnNode *member, const char *name)
{
  static const char *const fields[] = { "status", "headers", "body", "rawBody", "cookies", NULL };
  const RunnNode *object = member->children[0];
  g_autofree char *meant = NULL;
  if (is_name (object, "current") && g_strv_contains (fields, name))
    meant = g_strconcat ("res.", name, NULL);
  else if (object->kind == RUNN_NODE_MEMBER && is_name (object->children[0], "current") &&
           runn_value_is (object->children[1]->constant, RUNN_VALUE_STRING) &&
           g_str_equal (runn_value_get_string (object->children[1]->constant), "res") &&
           !g_strv_contains (fields, name))
    meant = g_strdup (g_str_has_prefix (name, "status") ? "status"
                                                        : runn_spelling_suggest (name, fields));
  if (meant == NULL || !is_request (get_step (self, self->site->step)))
    return;
  RunnDiagnostic *diagnostic =
      runn_site_check_add (self, RUNN_SEVERITY_WARNING, "unknown-field", member->children[1]->span,
                           "a request's result has no `%s` here", name);
  runn_checker_suggest (self->checker, diagnostic, name, meant, FALSE);
}

static gboolean
is_null (const RunnNode *node)
{
  return is_name (node, "null") || runn_value_is (node->constant, RUNN_VALUE_NULL);
}

gboolean
runn_check_references (RunnSiteCheck *self, const RunnNode *node)
{
  if (node->kind == RUNN_NODE_BINARY && is_null (node->children[1]))
    self->probed = node->children[0];
  else if (node->kind == RUNN_NODE_NAME)
    check_name (self, node);
  if (node->kind != RUNN_NODE_MEMBER || node->children[1]->constant == NULL)
    return TRUE;

  RunnValue *key = node->children[1]->constant;
  const char *name = runn_value_is (key, RUNN_VALUE_STRING) ? runn_value_get_string (key) : NULL;
  if (name != NULL && self->site->has_variables && strstr (name, RUNN_BLANKED_VARIABLE) != NULL)
    return TRUE;
  if (node->is_optional)
    self->probed = node->children[0];
  if (name != NULL && is_name (node->children[0], "vars"))
    check_var (self, node, name);
  else if (name != NULL)
    check_reply_field (self, node, name);
  if (!is_name (node->children[0], "steps") || self->site->book->steps == NULL ||
      self->site->book->steps->length == 0)
    return TRUE;
  check_step (self, node);
  return FALSE;
}
