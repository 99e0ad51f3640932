#include "config.h"

#include "runn-diff.h"

#include "runn-format.h"
#include "runn-json.h"

typedef struct
{
  RunnDiffIgnores ignores;
  guint limit;
  GString *path;
  GArray *differences;
} Differ;

static void diff_values (Differ *self, RunnValue *left, RunnValue *right);

void
runn_diff_append_key (GString *path, const char *key, gsize length)
{
  gboolean is_plain = length > 0 && !g_ascii_isdigit (*key);
  for (gsize i = 0; is_plain && i < length; i++)
    is_plain = g_ascii_isalnum (key[i]) || key[i] == '_';
  g_string_append_c (path, '.');
  if (is_plain)
    g_string_append_len (path, key, (gssize) length);
  else
    runn_json_write_string (path, key, length, RUNN_JSON_COMPACT);
}

void
runn_diff_append_index (GString *path, gsize index)
{
  g_string_append (path, path->len == 0 ? ".[" : "[");
  runn_format_integer (path, index);
  g_string_append_c (path, ']');
}

static gboolean
is_among (GHashTable *set, const char *text)
{
  return set != NULL && g_hash_table_contains (set, text);
}

static void
diff_entry (Differ *self, RunnValue *key, RunnValue *left, RunnValue *right)
{
  if (is_among (self->ignores.keys, runn_value_get_string (key)))
    return;
  gsize mark = self->path->len;
  runn_diff_append_key (self->path, runn_value_get_string (key), runn_value_get_length (key));
  diff_values (self, left, right);
  g_string_truncate (self->path, mark);
}

static void
diff_maps (Differ *self, RunnValue *left, RunnValue *right)
{
  for (gsize i = 0; i < runn_value_get_length (left); i++)
    {
      RunnValue *key = runn_map_get_key (left, i);
      diff_entry (self, key, runn_map_get_value (left, i), runn_map_lookup (right, key));
    }
  for (gsize i = 0; i < runn_value_get_length (right); i++)
    {
      RunnValue *key = runn_map_get_key (right, i);
      if (runn_map_lookup (left, key) == NULL)
        diff_entry (self, key, NULL, runn_map_get_value (right, i));
    }
}

static void
diff_lists (Differ *self, RunnValue *left, RunnValue *right)
{
  gsize n_left = runn_value_get_length (left), n_right = runn_value_get_length (right);

  /* An inserted item is then one difference, not one for each item after it. */
  if (n_left != n_right && self->ignores.paths == NULL)
    while (n_left > 0 && n_right > 0 &&
           runn_value_equal (runn_list_get (left, n_left - 1), runn_list_get (right, n_right - 1)))
      {
        n_left--;
        n_right--;
      }

  gsize mark = self->path->len;
  for (gsize i = 0; i < MAX (n_left, n_right); i++)
    {
      runn_diff_append_index (self->path, i);
      diff_values (self, i < n_left ? runn_list_get (left, i) : NULL,
                   i < n_right ? runn_list_get (right, i) : NULL);
      g_string_truncate (self->path, mark);
    }
}

static void
diff_values (Differ *self, RunnValue *left, RunnValue *right)
{
  if (self->differences->len == self->limit || is_among (self->ignores.paths, self->path->str))
    return;
  if (runn_value_is (left, RUNN_VALUE_MAP) && runn_value_is (right, RUNN_VALUE_MAP))
    diff_maps (self, left, right);
  else if (runn_value_is (left, RUNN_VALUE_LIST) && runn_value_is (right, RUNN_VALUE_LIST))
    diff_lists (self, left, right);
  else if (left == NULL || right == NULL || !runn_value_equal (left, right))
    {
      RunnDifference difference = { g_strdup (self->path->str), left, right };
      g_array_append_val (self->differences, difference);
    }
}

static void
difference_clear (gpointer data)
{
  g_free (((RunnDifference *) data)->path);
}

GArray *
runn_diff (RunnValue *left, RunnValue *right, const RunnDiffIgnores *ignores, guint limit)
{
  g_autoptr (GString) path = g_string_new (NULL);
  Differ self = {
    .ignores = ignores != NULL ? *ignores : (RunnDiffIgnores){ 0 },
    .limit = limit,
    .path = path,
    .differences = g_array_new (FALSE, FALSE, sizeof (RunnDifference)),
  };
  g_array_set_clear_func (self.differences, difference_clear);
  diff_values (&self, left, right);
  return self.differences;
}

static void
append_side (GString *out, char sign, const char *path, RunnValue *value)
{
  if (value == NULL)
    return;
  g_string_append_printf (out, "%c %s%s", sign, path, *path != '\0' ? ": " : "");
  runn_json_write (out, value, RUNN_JSON_SORT_KEYS, NULL);
  g_string_append_c (out, '\n');
}

void
runn_diff_format (GString *out, GArray *differences)
{
  for (guint i = 0; i < differences->len; i++)
    {
      const RunnDifference *difference = &g_array_index (differences, RunnDifference, i);
      append_side (out, '-', difference->path, difference->left);
      append_side (out, '+', difference->path, difference->right);
    }
}
