#include "config.h"

#include "runn-book-private.h"

#include "runn-duration.h"
#include "runn-spelling.h"

const char *const runn_step_keys[] = { "if",      "desc", "loop", "defer", "force",
                                       "timeout", "dump", "bind", "test",  NULL };

static gboolean
read_dump (RunnParser *self, RunnStep *step, GError **error)
{
  static const char *const keys[] = { "expr", "out", "disableTrailingNewline",
                                      "disableMaskingSecrets", NULL };
  const RunnYamlNode *node = runn_yaml_node_get (step->node, "dump");
  if (node == NULL)
    return TRUE;
  const RunnYamlNode *source =
      node->kind == RUNN_YAML_MAP ? runn_yaml_node_get (node, "expr") : node;
  if (source == NULL || !runn_value_is (source->value, RUNN_VALUE_STRING))
    return runn_parser_refuse (self, source != NULL ? source : node, "dump",
                               "an expression in quotes, or a map with one as `expr`", error);

  gboolean lacks_newline = FALSE;
  gboolean shows_secrets = FALSE;
  runn_notes_check_keys (&self->notes, node, keys, "`dump`");
  if (!runn_parser_read_bool (self, node, "disableTrailingNewline", &lacks_newline, error) ||
      !runn_parser_read_bool (self, node, "disableMaskingSecrets", &shows_secrets, error))
    return FALSE;
  step->dump = runn_book_keep_new (self->book, RunnDump);
  *step->dump = (RunnDump){ .value = runn_parser_make_code (self, source),
                            .out = runn_parser_make_tree (self, runn_parser_find (node, "out"),
                                                          RUNN_TEMPLATE_TREE),
                            .ends_line = !lacks_newline,
                            .is_masked = !shows_secrets };
  return TRUE;
}

static gboolean
read_bind (RunnParser *self, RunnStep *step, GError **error)
{
  const RunnYamlNode *node = runn_yaml_node_get (step->node, "bind");
  if (node == NULL)
    return TRUE;
  if (node->kind != RUNN_YAML_MAP)
    return runn_parser_refuse (self, node, "bind", "a map of names to expressions", error);
  step->bind = runn_parser_read_bindings (self, node);
  return TRUE;
}

static gboolean
read_conditions (RunnParser *self, RunnStep *step, GError **error)
{
  const RunnYamlNode *condition = runn_yaml_node_get (step->node, "if");
  if (condition != NULL && !runn_value_is (condition->value, RUNN_VALUE_STRING))
    return runn_parser_refuse (self, condition, "if", "an expression in quotes", error);
  const RunnYamlNode *test = runn_yaml_node_get (step->node, "test");
  if (test != NULL && (runn_value_is_nothing (test->value) || runn_value_is_number (test->value)))
    return runn_parser_refuse (self, test, "test", "an expression", error);
  return runn_parser_read_code (self, step->node, "if", &step->condition, error) &&
         runn_parser_read_code (self, step->node, "test", &step->test, error);
}

static gboolean
read_timeout (RunnParser *self, RunnStep *step, GError **error)
{
  const RunnYamlNode *node = runn_parser_find (step->node, "timeout");
  if (node == NULL || node == step->arguments.node ||
      runn_duration_from_value (node->value, RUNN_DURATION_NEEDS_UNIT, &step->timeout, error))
    return TRUE;
  runn_error_place (error, self->text, node->span);
  return FALSE;
}

static gboolean
read_included_path (RunnParser *self,
                    RunnInclude *include,
                    const RunnYamlNode *path,
                    GError **error)
{
  if (!runn_value_is (path->value, RUNN_VALUE_STRING))
    return runn_parser_refuse (self, path, "include", "a path, or a map with `path` or `steps`",
                               error);
  include->path = (char *) runn_value_get_string (path->value);
  if (runn_loader_check_reference (self->loader, self->book, include->path, error))
    return TRUE;
  runn_error_place (error, self->text, path->span);
  return FALSE;
}

static gboolean
read_include (RunnParser *self, RunnStep *step, const RunnYamlNode *node, GError **error)
{
  static const char *const path_keys[] = { "path", "vars", "skipTest", "force", NULL };
  static const char *const inline_keys[] = { "steps",    "desc",  "runners", "vars",
                                             "skipTest", "force", NULL };
  RunnInclude *include = step->include = runn_book_keep_new (self->book, RunnInclude);
  if (node->kind != RUNN_YAML_MAP)
    return read_included_path (self, include, node, error);

  const RunnYamlNode *path = runn_parser_find (node, "path");
  if ((path == NULL) == (runn_parser_find (node, "steps") == NULL))
    return runn_set_error_at (error, RUNN_ERROR_INVALID, self->text, node->span,
                              "`include` takes either `path` or `steps`");
  runn_notes_check_keys (&self->notes, node, path != NULL ? path_keys : inline_keys, "`include`");
  if (path == NULL)
    return (include->book = runn_parser_read_inline_book (self, node, error)) != NULL;

  const RunnYamlNode *vars = runn_parser_find (node, "vars");
  if (vars != NULL && !runn_value_is (vars->value, RUNN_VALUE_MAP) &&
      !runn_value_is (vars->value, RUNN_VALUE_STRING))
    return runn_parser_refuse (self, vars, "vars", "a map", error);
  include->vars = runn_parser_make_tree (self, vars, RUNN_TEMPLATE_PARAMETERS);
  return read_included_path (self, include, path, error) &&
         runn_parser_read_bool (self, node, "skipTest", &include->skip_test, error) &&
         runn_parser_read_bool (self, node, "force", &include->force, error);
}

static gboolean
refuse_second_runner (RunnParser *self,
                      const RunnStep *step,
                      const RunnYamlNode *second,
                      GError **error)
{
  const RunnYamlNode *keys[] = { second, runn_yaml_node_get_key (step->node, step->runner_key) };
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      const char *key = runn_value_get_string (keys[i]->value);
      const char *meant = runn_spelling_suggest (key, runn_step_keys);
      if (meant != NULL)
        return runn_set_error_at (error, RUNN_ERROR_INVALID, self->text, keys[i]->span,
                                  "a step has no key `%s`; did you mean `%s`?", key, meant);
    }
  return runn_set_error_at (
      error, RUNN_ERROR_INVALID, self->text, second->span,
      "a step takes one runner, but this has both `%s` and `%s`; check the indentation",
      step->runner_key, runn_value_get_string (second->value));
}

static gboolean
read_main_runner (RunnParser *self, RunnStep *step, GError **error)
{
  const RunnYamlNode *arguments = NULL;
  for (guint i = 0; i < step->node->length; i++)
    {
      const char *key = runn_value_get_string (step->node->keys[i]->value);
      gboolean is_runner_named_timeout =
          g_str_equal (key, "timeout") && step->node->children[i]->kind == RUNN_YAML_MAP;
      if (g_strv_contains (runn_step_keys, key) && !is_runner_named_timeout)
        continue;
      if (arguments != NULL)
        return refuse_second_runner (self, step, step->node->keys[i], error);
      step->runner_key = key;
      arguments = step->node->children[i];
    }
  if (arguments == NULL)
    return TRUE;
  if (g_str_equal (step->runner_key, "include"))
    {
      step->kind = RUNN_STEP_INCLUDE;
      return read_include (self, step, arguments, error);
    }

  step->kind = g_str_equal (step->runner_key, "runner") ? RUNN_STEP_DEFINE : RUNN_STEP_RUNNER;
  step->arguments = runn_parser_make_tree (self, arguments, RUNN_TEMPLATE_TREE);
  const RunnRunnerDefinition *runner = runn_book_find_runner (self->book, step->runner_key);
  step->runner_kind =
      runner != NULL
          ? runner->kind
          : runn_runner_kind_for_step_key (runn_loader_get_kinds (self->loader), step->runner_key);
  step->likely_kind = step->runner_kind;
  if (step->likely_kind == NULL && step->kind == RUNN_STEP_RUNNER &&
      (runner == NULL || !runner->is_custom))
    step->likely_kind =
        runn_runner_kind_guess (runn_loader_get_kinds (self->loader), arguments->value);
  if (step->runner_kind != NULL && step->runner_kind->check_step != NULL)
    step->runner_kind->check_step (arguments, &self->notes);
  return TRUE;
}

static gboolean
read_step (RunnParser *self, RunnStep *step, GError **error)
{
  if (step->node->kind != RUNN_YAML_MAP || step->node->length == 0)
    return runn_set_error_at (error, RUNN_ERROR_INVALID, self->text, step->span,
                              "a step must be a map with a runner, `test`, `bind` or `dump`");
  if (!read_main_runner (self, step, error) || !read_conditions (self, step, error) ||
      !read_dump (self, step, error) || !read_bind (self, step, error) ||
      !read_timeout (self, step, error) ||
      !runn_parser_read_text (self, step->node, "desc", &step->desc, error) ||
      !runn_parser_read_loop (self, step->node, &step->loop, error) ||
      !runn_parser_read_bool (self, step->node, "defer", &step->defer, error) ||
      !runn_parser_read_bool (self, step->node, "force", &step->force, error))
    return FALSE;

  if (step->desc != NULL && *step->desc == '\0')
    step->desc = NULL;
  if (step->kind == RUNN_STEP_DEFINE &&
      (step->dump != NULL || step->bind != NULL || step->test.expr != NULL))
    return runn_set_error_at (error, RUNN_ERROR_INVALID, self->text, step->span,
                              "a `runner` step cannot also have `test`, `bind` or `dump`");
  return TRUE;
}

/* The dash of a block list's item: the first one, at a line's start, after the item before. */
static guint
find_dash (RunnParser *self, const RunnYamlNode *list, guint index)
{
  const char *data = runn_text_get_data (self->text);
  guint item = list->children[index]->span.start;
  if (list->style != RUNN_YAML_BLOCK || list->is_alias)
    return item;

  gboolean starts_line = index == 0;
  for (guint at = index == 0 ? list->span.start : list->children[index - 1]->span.end; at < item;
       at++)
    {
      if (starts_line && data[at] == '-')
        return at;
      starts_line = data[at] == '\n' || data[at] == '\r' || (starts_line && data[at] == ' ');
    }
  return item;
}

gboolean
runn_parser_read_steps (RunnParser *self, const RunnYamlNode *steps, GError **error)
{
  RunnBook *book = self->book;
  book->steps = runn_book_keep_array (book);
  if (steps == NULL)
    return TRUE;
  if (steps->kind == RUNN_YAML_SCALAR)
    return runn_parser_refuse (self, steps, "steps", "a list or a map", error);

  book->has_named_steps = steps->kind == RUNN_YAML_MAP;
  RunnStep *step = runn_book_keep (book, g_new0 (RunnStep, steps->length), g_free);
  for (guint i = 0; i < steps->length; i++, step++)
    {
      step->index = i;
      step->text = self->text;
      step->node = steps->children[i];
      step->key = book->has_named_steps
                      ? steps->keys[i]->value
                      : runn_book_keep_value (book, runn_value_new_printf ("%u", i));
      step->span.start =
          book->has_named_steps ? steps->keys[i]->span.start : find_dash (self, steps, i);
      step->span.end = step->node->span.end;
      g_ptr_array_add (book->steps, step);
      if (!read_step (self, step, error))
        return FALSE;
    }
  return TRUE;
}
