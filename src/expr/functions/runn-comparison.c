#include "config.h"

#include "runn-call-private.h"

#include "runn-diff.h"
#include "runn-jq-path.h"
#include "runn-json.h"
#include "runn-number.h"
#include "runn-trace-private.h"

#define MOST_EXPLAINED 50

/* Whether JSON would give the same value back. */
static gboolean
is_json (RunnValue *value)
{
  RunnValueKind kind = runn_value_get_kind (value);
  if (kind != RUNN_VALUE_LIST && kind != RUNN_VALUE_MAP)
    return kind <= RUNN_VALUE_STRING && !runn_number_is_nan (value);
  gsize length = runn_value_get_length (value);
  for (gsize i = 0; i < length; i++)
    {
      RunnValue *child =
          kind == RUNN_VALUE_MAP ? runn_map_get_value (value, i) : runn_list_get (value, i);
      if (!is_json (child) || runn_map_hides (value, child))
        return FALSE;
    }
  return TRUE;
}

static RunnValue *
through_json (RunnCall *call, RunnValue *value)
{
  if (is_json (value))
    return value;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  RunnValue *copy = runn_json_write (text, value, RUNN_JSON_COMPACT, &error)
                        ? runn_json_read (text->str, text->len, &error)
                        : NULL;
  return copy != NULL ? runn_evaluator_keep (call->evaluator, copy)
                      : runn_call_fail (call, "%s", error->message);
}

static void
ignores_clear (RunnDiffIgnores *self)
{
  g_clear_pointer (&self->keys, g_hash_table_unref);
  g_clear_pointer (&self->paths, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnDiffIgnores, ignores_clear)

static gboolean
add_ignore (RunnCall *call, RunnDiffIgnores *ignores, RunnValue *ignore, RunnValue *sides[static 2])
{
  if (runn_value_is (ignore, RUNN_VALUE_LIST))
    {
      for (gsize i = 0; i < runn_value_get_length (ignore); i++)
        if (!add_ignore (call, ignores, runn_list_get (ignore, i), sides))
          return FALSE;
      return TRUE;
    }
  if (!runn_value_is (ignore, RUNN_VALUE_STRING))
    return runn_call_fail_on_kind (call, "keys and paths to ignore", ignore) != NULL;

  const char *text = runn_value_get_string (ignore);
  GHashTable **set = *text == '.' ? &ignores->paths : &ignores->keys;
  if (*set == NULL)
    *set = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GError) error = NULL;
  if (*text != '.')
    g_hash_table_add (*set, g_strdup (text));
  else if (!runn_jq_path_resolve (text, sides[0], *set, &error) ||
           !runn_jq_path_resolve (text, sides[1], *set, &error))
    return runn_call_fail (call, "cannot ignore `%s`: %s", text, error->message) != NULL;
  return TRUE;
}

static GArray *
find_differences (RunnCall *call, guint limit)
{
  RunnValue *sides[2];
  for (guint i = 0; i < 2; i++)
    if ((sides[i] = through_json (call, call->arguments[i])) == NULL)
      return NULL;
  if (runn_stands_for_null (sides[0]) && runn_stands_for_null (sides[1]))
    sides[1] = sides[0];

  g_auto (RunnDiffIgnores) ignores = { 0 };
  for (guint i = 2; i < call->n_arguments; i++)
    if (!runn_value_is_nothing (call->arguments[i]) &&
        !add_ignore (call, &ignores, call->arguments[i], sides))
      return NULL;
  return runn_diff (sides[0], sides[1], &ignores, limit);
}

static RunnValue *
describe (GArray *differences)
{
  GString *text = g_string_new (NULL);
  runn_diff_format (text, differences);
  return runn_value_new_from_gstring (text);
}

static RunnValue *
compare (RunnCall *call)
{
  RunnTrace *trace = call->evaluator->trace;
  g_autoptr (GArray) differences = find_differences (call, trace != NULL ? MOST_EXPLAINED : 1);
  if (differences == NULL)
    return NULL;
  if (trace != NULL && differences->len > 0)
    runn_trace_set_diff (trace, describe (differences));
  return runn_value_bool (differences->len == 0);
}

static RunnValue *
diff (RunnCall *call)
{
  g_autoptr (GArray) differences = find_differences (call, G_MAXUINT);
  return differences != NULL ? describe (differences) : NULL;
}

static const RunnFunctionRow rows[] = {
  { "compare(a: any, b: any, ignores...: any): bool", compare, 0,
    "Whether both are the same as JSON. `ignores` lists key names, left out at any depth, and jq paths such as `.items[].id`." },
  { "diff(a: any, b: any, ignores...: any): string", diff, 0,
    "What `compare()` finds, as `-` lines for `a` and `+` lines for `b`; `\"\"` if nothing." },
};

RUNN_DEFINE_FUNCTIONS (comparison, "Comparison", RUNN_TRAIT_NONE, rows);
