/* Runners, and the steps that call them. */

#include "config.h"

#include "runn-checker.h"

#include "runn-outline.h"
#include "runn-spelling.h"

/* A runbook, or the steps written within an `include`. */
typedef struct
{
  RunnChecker *checker;
  const RunnYamlNode *node;
  RunnValue *runners; /* all that its steps can name */
  GHashTable *kinds;  /* the name of each of those, to its RunnKindSchema or NULL */
  GHashTable *called; /* the keys of its steps */
  GHashTable *lists;
} Book;

static const char *const step_words[] = { "test",  "bind",    "dump", "loop",    "desc",
                                          "defer", "force",   "if",   "timeout", "runner",
                                          "exec",  "include", NULL };

static void
report_kindless (RunnChecker *self, const RunnYamlNode *key, const RunnYamlNode *node)
{
  static const char *const telling_keys[] = { "endpoint", "addr", "dsn", "host",
                                              "hostname", "path", NULL };
  if (node->kind == RUNN_YAML_SCALAR)
    {
      runn_checker_add (self, RUNN_SEVERITY_ERROR, "runner-kind", node->span,
                        "this is no known kind of address; one starts with https://, sqlite://, "
                        "postgres://, grpc:// or the like");
      return;
    }
  for (guint i = 0; i < node->length; i++)
    {
      const char *word = runn_node_get_text (node->keys[i]);
      const char *meant = runn_spelling_suggest (word, telling_keys);
      if (meant == NULL)
        continue;
      runn_checker_suggest (self,
                            runn_checker_add (self, RUNN_SEVERITY_ERROR, "unknown-key",
                                              node->keys[i]->span, "`%s` is unknown in `%s`", word,
                                              runn_node_get_text (key)),
                            word, meant, TRUE);
      return;
    }
  runn_checker_add (self, RUNN_SEVERITY_ERROR, "runner-kind", key->span,
                    "`%s` is no known kind of runner; it needs endpoint, dsn, addr, host or path",
                    runn_node_get_text (key));
}

static void
check_definition (RunnChecker *self, const RunnYamlNode *key, const RunnYamlNode *node)
{
  const RunnKindSchema *kind = runn_book_schema_detect (node->value);
  if (kind != NULL)
    {
      runn_check_schema (self, kind->compiled_definition, key, node, NULL);
      return;
    }
  const RunnRunnerKind *taker =
      runn_runner_kind_detect (runn_loader_get_kinds (self->loader), node->value);
  const char *text = runn_node_get_text (node);
  if (taker != NULL && g_str_equal (taker->name, "agent"))
    runn_checker_add (self, RUNN_SEVERITY_ERROR, "runner-kind", key->span,
                      "runn's agent runner is not part of Runn Desk");
  else if ((taker == NULL || runn_book_schema_get_kind (taker) != NULL) &&
           (node->kind == RUNN_YAML_MAP || (*text != '\0' && !runn_text_has_placeholder (text))))
    report_kindless (self, key, node);
}

static void
check_definitions (RunnChecker *self, const RunnYamlNode *map)
{
  for (guint i = 0; map != NULL && map->kind == RUNN_YAML_MAP && i < map->length; i++)
    check_definition (self, map->keys[i], map->children[i]);
}

static gboolean
has_idle_runner (const Book *self)
{
  const RunnYamlNode *own = runn_yaml_node_get (self->node, "runners");
  for (guint i = 0; own != NULL && own->kind == RUNN_YAML_MAP && i < own->length; i++)
    if (!g_hash_table_contains (self->called, runn_node_get_text (own->keys[i])))
      return TRUE;
  return FALSE;
}

static guint
count_calls (const RunnYamlNode *step)
{
  guint count = 0;
  for (guint i = 0; i < step->length; i++)
    count += !runn_is_step_key (runn_node_get_text (step->keys[i]));
  return count;
}

/* A parent or --runner may supply any name, so only the signs of a slip make this a warning. */
static void
report_unknown_key (const Book *self, const RunnYamlNode *step, guint index)
{
  RunnChecker *checker = self->checker;
  const RunnYamlNode *key = step->keys[index];
  const char *name = runn_node_get_text (key);
  const char *word = runn_spelling_suggest (name, step_words);
  gboolean is_no_call =
      count_calls (step) > 1 || (step->children[index]->kind != RUNN_YAML_MAP &&
                                 strstr (runn_node_get_text (step->children[index]), "{{") == NULL);
  if (is_no_call && (word != NULL || runn_value_get_length (self->runners) > 0 ||
                     step->children[index]->kind != RUNN_YAML_MAP))
    {
      g_array_append_val (checker->broken, step->span);
      RunnDiagnostic *diagnostic = runn_checker_add (
          checker, RUNN_SEVERITY_ERROR, "unknown-key", key->span,
          word != NULL ? "a step has no key `%s`" : "a step has no key `%s`; check the indentation",
          name);
      if (word != NULL && runn_yaml_node_get (step, word) == NULL)
        runn_checker_suggest (checker, diagnostic, name, word, TRUE);
      return;
    }

  const char *meant = word != NULL ? word : runn_checker_guess (checker, name, self->runners);
  gboolean is_suspect = meant != NULL || has_idle_runner (self);
  RunnDiagnostic *diagnostic = runn_checker_add (
      checker, is_suspect ? RUNN_SEVERITY_WARNING : RUNN_SEVERITY_HINT, "unknown-runner", key->span,
      meant != NULL ? "there is no runner `%s` here"
                    : "there is no runner `%s` here; a parent or --runner must supply it",
      name);
  runn_checker_suggest (checker, diagnostic, name, meant, FALSE);
}

/* Whether anything looks at the answer to a request. */
static gboolean
is_judged (const Book *self, const RunnYamlNode *step, const char *runner)
{
  static const char *const uses[] = { "test", "bind", "dump", "defer" };
  for (gsize i = 0; i < G_N_ELEMENTS (uses); i++)
    if (runn_yaml_node_get (step, uses[i]) != NULL)
      return TRUE;
  return runn_yaml_node_get (runn_yaml_node_get (step, "loop"), "until") != NULL ||
         runn_map_get (runn_map_get (self->runners, runner), "openapi3") != NULL ||
         g_hash_table_contains (self->checker->examined, step) ||
         g_hash_table_contains (self->checker->examined, runn_yaml_node_get (self->node, "steps"));
}

static void
report_untested (RunnChecker *self, const RunnYamlNode *step, const RunnYamlNode *key)
{
  RunnDiagnostic *diagnostic =
      runn_checker_add (self, RUNN_SEVERITY_WARNING, "no-test", key->span,
                        "this request has no test, so it passes whatever the status");
  if (step->style != RUNN_YAML_BLOCK || step->is_alias || key->span.start < step->span.start)
    return;
  guint number;
  guint column;
  runn_text_locate (self->text, key->span.start, &number, &column);
  const char *line_end =
      runn_text_get_data (self->text) + runn_text_get_line (self->text, number - 1).end;
  g_autofree char *test = g_strdup_printf ("%s%*stest: current.res.status < 400",
                                           *line_end == '\r' ? "\r\n" : "\n", (int) column - 1, "");
  runn_text_locate (self->text, step->span.end - 1, &number, NULL);
  guint end = runn_text_get_line (self->text, number).end;
  runn_edit_replace (runn_diagnostic_offer (diagnostic, FALSE, "Test the status"),
                     (RunnSpan){ end, end }, test);
}

static void
check_call (const Book *self, const RunnYamlNode *step, guint index)
{
  RunnChecker *checker = self->checker;
  const RunnYamlNode *key = step->keys[index];
  const RunnYamlNode *arguments = step->children[index];
  const char *name = runn_node_get_text (key);
  const RunnKindSchema *kind = NULL;
  gboolean is_known = g_hash_table_lookup_extended (self->kinds, name, NULL, (gpointer *) &kind) ||
                      runn_runner_kind_for_step_key (runn_loader_get_kinds (checker->loader), name);
  if (is_known && kind == NULL)
    g_array_append_val (checker->unsure, arguments->span);
  if (kind == NULL)
    kind = runn_book_schema_get_step_kind (NULL, name, arguments->value);
  if (!is_known && (kind == NULL || kind->step_key == NULL))
    report_unknown_key (self, step, index);
  if (kind != NULL && kind->step == NULL)
    runn_checker_add (checker, RUNN_SEVERITY_ERROR, "no-steps", key->span,
                      "`%s` is a %s, which takes no steps", name, kind->name);
  runn_check_call_differences (checker, kind, arguments);
  if (kind == NULL || kind->step == NULL)
    return;

  guint told = checker->diagnostics->len;
  runn_check_schema (checker, kind->compiled_step, key, arguments, step);
  if (runn_yaml_node_get (step, "test") == NULL && !g_str_equal (kind->name, "custom"))
    runn_check_buried_test (checker, step, arguments);
  if (!g_str_equal (kind->name, "http"))
    return;
  if (checker->diagnostics->len == told && count_calls (step) == 1 && !is_judged (self, step, name))
    report_untested (checker, step, key);
  runn_check_request (checker, arguments);
}

static void
check_inline_include (const Book *self, const RunnYamlNode *step, const RunnYamlNode *include)
{
  if (is_judged (self, step, "include"))
    g_hash_table_add (self->checker->examined, (gpointer) runn_yaml_node_get (include, "steps"));
  runn_check_steps (self->checker, include, self->runners);
}

static gboolean
does_nothing (const RunnYamlNode *step)
{
  RunnValue *test = runn_map_get (step->value, "test");
  gboolean has_test =
      test != NULL && !runn_value_is_nothing (test) &&
      !(runn_value_is (test, RUNN_VALUE_STRING) && runn_value_get_length (test) == 0);
  return step->length > 0 && !has_test && runn_outline_find_runner_key (step) == NULL &&
         runn_yaml_node_get (step, "bind") == NULL && runn_yaml_node_get (step, "dump") == NULL;
}

static void
check_step (const Book *self, const RunnYamlNode *step)
{
  if (does_nothing (step))
    runn_checker_add (self->checker, RUNN_SEVERITY_ERROR, "idle-step", step->keys[0]->span,
                      "this step has no runner, and nothing to test, bind or dump");
  for (guint i = 0; i < step->length; i++)
    {
      const char *key = runn_node_get_text (step->keys[i]);
      const RunnYamlNode *node = step->children[i];
      if (g_str_equal (key, "runner"))
        check_definitions (self->checker, node);
      else if (g_str_equal (key, "include") && runn_yaml_node_get (node, "steps") != NULL)
        check_inline_include (self, step, node);
      else if (g_str_equal (key, "include"))
        runn_check_included_files (self->checker, node);
      else if (!runn_is_step_key (key))
        check_call (self, step, i);
    }
  runn_check_differences (self->checker, step, self->lists);
}

/* Other top-level keys are the usual home of anchors, so only a likely slip is worth a word. */
static void
check_top_level_keys (RunnChecker *self, const RunnYamlNode *book)
{
  g_autoptr (RunnValue) schemas = runn_book_schema_find (book->value, runn_value_empty_list ());
  RunnValue *known = runn_map_get (runn_list_get (schemas, 0), "properties");
  for (guint i = 0; i < book->length; i++)
    {
      const char *key = runn_node_get_text (book->keys[i]);
      const char *meant = runn_map_get (known, key) == NULL ? runn_suggest_key (key, known) : NULL;
      if (meant != NULL && runn_yaml_node_get (book, meant) == NULL &&
          runn_text_get_data (self->text)[book->children[i]->span.start] != '&')
        runn_checker_suggest (self,
                              runn_checker_add (self, RUNN_SEVERITY_WARNING, "unknown-key",
                                                book->keys[i]->span, "`%s` is ignored", key),
                              key, meant, TRUE);
    }
}

void
runn_check_steps (RunnChecker *self, const RunnYamlNode *node, RunnValue *outer_runners)
{
  g_autoptr (RunnValue) runners = runn_book_schema_collect_runners (node->value, outer_runners);
  g_autoptr (GHashTable) kinds = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) called = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) lists = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Book book = { self, node, runners, kinds, called, lists };
  for (gsize i = 0; i < runn_value_get_length (runners); i++)
    g_hash_table_insert (kinds, (char *) runn_value_get_string (runn_map_get_key (runners, i)),
                         (gpointer) runn_book_schema_detect (runn_map_get_value (runners, i)));

  if (outer_runners == NULL)
    check_top_level_keys (self, node);
  check_definitions (self, runn_yaml_node_get (node, "runners"));
  runn_check_book_files (self, node);

  const RunnYamlNode *steps = runn_yaml_node_get (node, "steps");
  guint count = steps != NULL ? steps->length : 0;
  for (guint i = 0; i < count; i++)
    for (guint j = 0; steps->children[i]->kind == RUNN_YAML_MAP && j < steps->children[i]->length;
         j++)
      g_hash_table_add (called, (char *) runn_node_get_text (steps->children[i]->keys[j]));
  for (guint i = 0; i < count; i++)
    if (steps->children[i]->kind == RUNN_YAML_MAP)
      check_step (&book, steps->children[i]);
}
