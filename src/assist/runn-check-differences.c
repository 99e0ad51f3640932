/* Where a runbook may lean on something that runn does and we do not. */

#include "config.h"

#include "runn-checker.h"

#include "common/runn-sql.h"
#include "runn-error.h"

static const char *const CODE = "differs";

static void
check_double_escape (RunnChecker *self, const RunnYamlNode *path)
{
  const char *text = runn_node_get_text (path);
  const char *escape = strstr (text, "%25");
  if (escape == NULL || escape > strchrnul (text, '?') || !g_ascii_isxdigit (escape[3]) ||
      !g_ascii_isxdigit (escape[4]))
    return;
  g_autofree char *written = g_strndup (escape, strlen ("%252F"));
  g_autofree char *single = g_strconcat ("%", written + strlen ("%25"), NULL);
  RunnSpan span = runn_checker_search (self, path->span, written);
  if (span.end == 0)
    return;
  RunnDiagnostic *diagnostic =
      runn_checker_add (self, RUNN_SEVERITY_WARNING, CODE, span,
                        "%s is sent as it is written, whereas runn sends %s", written, single);
  runn_edit_replace (runn_diagnostic_offer (diagnostic, FALSE, "Change to `%s`", single), span,
                     single);
}

static void
check_form_lists (RunnChecker *self, const RunnYamlNode *request)
{
  const RunnYamlNode *form = runn_yaml_node_get (runn_yaml_node_get (request, "body"),
                                                 "application/x-www-form-urlencoded");
  for (guint i = 0; form != NULL && form->kind == RUNN_YAML_MAP && i < form->length; i++)
    {
      const RunnYamlNode *field = form->children[i];
      const char *name = runn_node_get_text (form->keys[i]);
      if (field->kind == RUNN_YAML_LIST && field->length > 0 &&
          field->children[0]->kind == RUNN_YAML_SCALAR)
        runn_checker_add (self, RUNN_SEVERITY_HINT, CODE, form->keys[i]->span,
                          "this sends `%s` once for each item, whereas runn sends `%s.0` and so on",
                          name, name);
    }
}

static void
check_query (RunnChecker *self, const RunnYamlNode *arguments)
{
  const char *data = runn_text_get_data (self->text);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func ((GDestroyNotify) g_error_free);
  runn_sql_check_quotes (arguments, &(RunnNotes){ self->text, warnings });
  for (guint i = 0; i < warnings->len; i++)
    {
      const GError *warning = warnings->pdata[i];
      RunnSpan span;
      runn_error_get_place (warning, &span);
      RunnDiagnostic *diagnostic =
          runn_checker_add (self, RUNN_SEVERITY_WARNING, CODE, span, "%s", warning->message);
      if (!g_str_has_prefix (data + span.start, "\"{{") ||
          !g_str_has_prefix (data + span.end - 3, "}}\""))
        continue;
      RunnEdit *fix = runn_diagnostic_offer (diagnostic, FALSE, "Remove the quotes");
      runn_edit_replace (fix, (RunnSpan){ span.start, span.start + 1 }, "");
      runn_edit_replace (fix, (RunnSpan){ span.end - 1, span.end }, "");
    }
}

void
runn_check_call_differences (RunnChecker *self,
                             const RunnKindSchema *kind,
                             const RunnYamlNode *arguments)
{
  if (kind == NULL || g_str_equal (kind->name, "db"))
    check_query (self, arguments);
  if (kind == NULL || !g_str_equal (kind->name, "http") || arguments->kind != RUNN_YAML_MAP ||
      arguments->length != 1)
    return;
  check_double_escape (self, arguments->keys[0]);
  if (arguments->children[0]->length == 1)
    check_form_lists (self, arguments->children[0]->children[0]);
}

static void
check_loop (RunnChecker *self, const RunnYamlNode *step)
{
  const RunnYamlNode *loop = runn_yaml_node_get (step, "loop");
  const RunnYamlNode *growing = runn_yaml_node_get_key (loop, "minInterval");
  if ((growing != NULL || runn_yaml_node_get (loop, "interval") != NULL) &&
      runn_yaml_node_get (loop, "until") == NULL && runn_yaml_node_get (step, "test") != NULL)
    runn_checker_add (
        self, growing != NULL ? RUNN_SEVERITY_WARNING : RUNN_SEVERITY_HINT, CODE,
        runn_yaml_node_get_key (step, "loop")->span,
        "every round must pass the test, whereas runn counts only the last; to retry, "
        "put the condition in `until`");
  else if (growing != NULL && runn_yaml_node_get (loop, "maxInterval") == NULL &&
           runn_yaml_node_get (loop, "interval") == NULL)
    runn_checker_add (self, RUNN_SEVERITY_HINT, CODE, growing->span,
                      "with no `maxInterval` the delays grow without end, whereas runn has none");
}

/* '[' or '{' if a bound value is plainly a list or a map; *@has_parts tells whether it is empty. */
static char
get_bracket (const RunnYamlNode *value, gboolean *has_parts)
{
  if (value->kind != RUNN_YAML_SCALAR)
    {
      *has_parts = value->length > 0;
      return value->kind == RUNN_YAML_LIST ? '[' : '{';
    }
  const char *text = runn_node_get_text (value);
  gsize length = strlen (text);
  *has_parts = length > 2;
  gboolean is_literal = (*text == '[' && strchr (text, ']') == text + length - 1) ||
                        (*text == '{' && strchr (text, '}') == text + length - 1);
  return is_literal ? *text : '\0';
}

static void
offer_appending (RunnChecker *self,
                 RunnDiagnostic *diagnostic,
                 const RunnYamlNode *bind,
                 guint index)
{
  const RunnYamlNode *key = bind->keys[index];
  const RunnYamlNode *list = bind->children[index];
  if (bind->style != RUNN_YAML_BLOCK || key->style != RUNN_YAML_PLAIN || list->is_alias)
    return;
  RunnSpan kept = { list->span.start + 2, list->span.end - 2 };
  const char *text = runn_node_get_text (list);
  if (list->style == RUNN_YAML_FLOW && list->length == 1)
    kept = list->children[0]->span;
  else if ((list->style != RUNN_YAML_DOUBLE_QUOTED && list->style != RUNN_YAML_SINGLE_QUOTED) ||
           strchr (text, ',') != NULL)
    return;

  guint quote = list->kind == RUNN_YAML_SCALAR;
  RunnEdit *fix =
      runn_diagnostic_offer (diagnostic, FALSE, "Append to `%s`", runn_node_get_text (key));
  runn_edit_replace (fix, (RunnSpan){ key->span.end, key->span.end }, "[]");
  runn_edit_replace (fix, (RunnSpan){ list->span.start + quote, kept.start }, "");
  runn_edit_replace (fix, (RunnSpan){ kept.end, list->span.end - quote }, "");
}

static void
check_binding (RunnChecker *self, const RunnYamlNode *step, guint index, GHashTable *lists)
{
  const RunnYamlNode *bind = runn_yaml_node_get (step, "bind");
  const char *target = runn_node_get_text (bind->keys[index]);
  g_autofree char *name = g_strndup (target, strcspn (target, ".["));
  gboolean has_parts = TRUE;
  char bracket = g_str_equal (name, target)        ? get_bracket (bind->children[index], &has_parts)
                 : g_str_has_suffix (target, "[]") ? '['
                                                   : '{';
  gboolean is_again = GPOINTER_TO_INT (g_hash_table_lookup (lists, name)) == bracket ||
                      (bracket == '[' && runn_yaml_node_get (step, "loop") != NULL);
  if (bracket != '\0' && has_parts && is_again && g_str_equal (name, target))
    {
      RunnDiagnostic *diagnostic =
          runn_checker_add (self, RUNN_SEVERITY_WARNING, CODE, bind->keys[index]->span,
                            "this replaces `%s`, whereas runn adds to it; to add, bind `%s%s`",
                            name, name, bracket == '[' ? "[]" : ".key");
      if (bracket == '[')
        offer_appending (self, diagnostic, bind, index);
    }
  g_hash_table_insert (lists, g_steal_pointer (&name), GINT_TO_POINTER (has_parts ? bracket : 0));
}

void
runn_check_differences (RunnChecker *self, const RunnYamlNode *step, GHashTable *lists)
{
  const RunnYamlNode *bind = runn_yaml_node_get (step, "bind");
  for (guint i = 0; bind != NULL && bind->kind == RUNN_YAML_MAP && i < bind->length; i++)
    check_binding (self, step, i, lists);
  check_loop (self, step);
}
