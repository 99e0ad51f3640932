#include "config.h"

#include "runn-jq-path.h"

#include "runn-diff.h"
#include "runn-json.h"
#include "runn-module.h"
#include "runn-number.h"

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

/* A plain path is a list of steps: a key, an index, or null for every item. */

static RunnValue *
read_quoted_key (const char **at)
{
  gsize end;
  RunnValue *key = runn_json_read_first (*at, strlen (*at), &end, NULL);
  if (key != NULL)
    *at += end;
  return key;
}

static RunnValue *
read_subscript (const char **at)
{
  g_autoptr (RunnValue) step = *++*at == ']' ? runn_value_null () : NULL;
  if (step == NULL && (**at == '"' || **at == '-' || g_ascii_isdigit (**at)))
    step = read_quoted_key (at);
  return *(*at)++ == ']' ? g_steal_pointer (&step) : NULL;
}

/* NULL at anything that is not plain. */
static RunnValue *
read_step (const char **at)
{
  gboolean has_dot = **at == '.';
  *at += has_dot;
  if (**at == '[')
    return read_subscript (at);
  if (has_dot && **at == '"')
    return read_quoted_key (at);
  gsize length = strspn (*at, NAME_CHARACTERS);
  if (!has_dot || length == 0 || g_ascii_isdigit (**at))
    return NULL;
  *at += length;
  return runn_value_new_string (*at - length, (gssize) length);
}

/* A list of plain paths, or NULL. */
static RunnValue *
parse_plain (const char *at)
{
  g_auto (RunnBuilder) paths = RUNN_BUILDER_INIT;
  g_auto (RunnBuilder) steps = RUNN_BUILDER_INIT;
  for (gboolean has_pipe = FALSE;;)
    {
      RunnValue *step = read_step (&at);
      if (step == NULL)
        return NULL;
      runn_builder_add (&steps, step);
      at += strspn (at, "? ");
      if (*at == '\0' || *at == ',')
        runn_builder_add (&paths, runn_builder_end_list (&steps));
      if (*at == '\0')
        return has_pipe && paths.length > 1 ? NULL : runn_builder_end_list (&paths);
      if (*at != ',' && *at != '|')
        continue;
      has_pipe |= *at == '|';
      at += 1 + strspn (at + 1, " ");
      if (*at != '.')
        return NULL;
    }
}

typedef struct
{
  RunnValue *steps;
  GString *path;
  GHashTable *found;
} Search;

static void follow (Search *self, gsize depth, RunnValue *value);

static void
follow_key (Search *self, gsize depth, RunnValue *map, RunnValue *key)
{
  gsize mark = self->path->len;
  runn_diff_append_key (self->path, runn_value_get_string (key), runn_value_get_length (key));
  follow (self, depth + 1, runn_map_lookup (map, key));
  g_string_truncate (self->path, mark);
}

static void
follow_index (Search *self, gsize depth, RunnValue *list, gint64 index)
{
  gint64 length = (gint64) runn_value_get_length (list);
  index += index < 0 ? length : 0;
  if (index < 0 || index >= length)
    return;
  gsize mark = self->path->len;
  runn_diff_append_index (self->path, index);
  follow (self, depth + 1, runn_list_get (list, index));
  g_string_truncate (self->path, mark);
}

static void
follow (Search *self, gsize depth, RunnValue *value)
{
  if (value != NULL && depth == runn_value_get_length (self->steps))
    {
      g_hash_table_add (self->found, g_strdup (self->path->str));
      return;
    }
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  if (!is_map && !runn_value_is (value, RUNN_VALUE_LIST))
    return;

  RunnValue *step = runn_list_get (self->steps, depth);
  if (is_map && runn_value_is (step, RUNN_VALUE_STRING))
    follow_key (self, depth, value, step);
  else if (!is_map && runn_value_is_number (step))
    follow_index (self, depth, value, runn_number_truncate (step));
  for (gsize i = 0; runn_value_is_nothing (step) && i < runn_value_get_length (value); i++)
    if (is_map)
      follow_key (self, depth, value, runn_map_get_key (value, i));
    else
      follow_index (self, depth, value, (gint64) i);
}

static RunnValue *
ask_libjq (const char *expression, RunnValue *value, GError **error)
{
  __typeof__ (runn_jq_find_paths) *find =
      runn_module_get_symbol ("jq", "runn_jq_find_paths", error);
  return find != NULL ? find (expression, value, error) : NULL;
}

gboolean
runn_jq_path_resolve (const char *expression, RunnValue *value, GHashTable *paths, GError **error)
{
  g_autoptr (RunnValue) plain = parse_plain (expression);
  if (plain == NULL && (plain = ask_libjq (expression, value, error)) == NULL)
    return FALSE;

  g_autoptr (GString) path = g_string_new (NULL);
  for (gsize i = 0; i < runn_value_get_length (plain); i++)
    follow (&(Search){ runn_list_get (plain, i), path, paths }, 0, value);
  return TRUE;
}
