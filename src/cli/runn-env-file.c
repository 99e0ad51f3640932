#include "config.h"

#include "runn-env-file.h"

#include "runn-error.h"
#include "runn-json.h"

#define BLANKS " \t"
#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_./-"

const char *
runn_env_get (const char *name)
{
  const char *value = g_getenv (name);
  return value != NULL && *value != '\0' ? value : NULL;
}

/* Moves *@at past a quoted part. Gives what is wrong with it, or NULL. */
static const char *
read_quoted (const char **at, GString *value)
{
  const char *start = *at;
  const char *end = start + 1;

  for (; *end != *start; end += *start == '"' && end[0] == '\\' && end[1] != '\0' ? 2 : 1)
    if (*end == '\0')
      return "the quote is not closed on its line";
  *at = end + 1;
  if (*start == '\'')
    {
      g_string_append_len (value, start + 1, end - start - 1);
      return NULL;
    }

  g_autoptr (GString) json = g_string_new_len (start, *at - start);
  g_string_replace (json, "\t", "\\t", 0);
  g_autoptr (RunnValue) text = runn_json_read (json->str, json->len, NULL);
  if (text == NULL)
    return "double quotes take only JSON's escapes; use single quotes for raw text";
  g_string_append (value, runn_value_get_string (text));
  return NULL;
}

/* A comment starts only after a blank, and quotes count only if the value starts with one: both are
 * common in passwords. */
static const char *
read_value (const char *text, GString *value)
{
  const char *at = text + strspn (text, BLANKS);
  gboolean is_quoted = *at == '"' || *at == '\'';
  gsize kept = 0;

  while (*at != '\0' && !(*at == '#' && strchr (is_quoted ? BLANKS "\"'" : BLANKS, at[-1]) != NULL))
    {
      gboolean is_blank = strchr (BLANKS, *at) != NULL;
      const char *fault = NULL;

      if (is_quoted && (*at == '"' || *at == '\''))
        fault = read_quoted (&at, value);
      else
        g_string_append_c (value, *at++);
      if (fault != NULL)
        return fault;
      kept = is_blank ? kept : value->len;
    }
  g_string_truncate (value, kept);
  return NULL;
}

static const char *
apply_line (const char *line)
{
  const char *at = line + strspn (line, BLANKS);

  if (*at == '\0' || *at == '#')
    return NULL;
  if (g_str_has_prefix (at, "export ") || g_str_has_prefix (at, "export\t"))
    at += strlen ("export") + strspn (at + strlen ("export"), BLANKS);

  g_autofree char *name = g_strndup (at, strspn (at, NAME_CHARACTERS));
  at += strlen (name);
  at += strspn (at, BLANKS);
  if (*name == '\0' || *at != '=')
    return "expected NAME=value";

  g_autoptr (GString) value = g_string_new (NULL);
  const char *fault = read_value (at + 1, value);
  if (fault == NULL)
    g_setenv (name, value->str, TRUE);
  return fault;
}

gboolean
runn_env_file_apply (const char *path, GError **error)
{
  g_autofree char *contents = NULL;
  gsize length = 0;

  if (!g_file_get_contents (path, &contents, &length, error))
    return FALSE;
  if (strlen (contents) < length)
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_SYNTAX,
                   "%s holds NUL bytes, as UTF-16 does; save it as UTF-8", path);
      return FALSE;
    }

  g_autoptr (GString) text = g_string_new (runn_skip_byte_order_mark (contents, &length));
  g_string_replace (text, "\r\n", "\n", 0);
  g_auto (GStrv) lines = g_strsplit_set (text->str, "\r\n", -1);
  for (guint i = 0; lines[i] != NULL; i++)
    {
      const char *fault = apply_line (lines[i]);
      if (fault != NULL)
        {
          g_set_error (error, RUNN_ERROR, RUNN_ERROR_SYNTAX, "%s:%u: %s", path, i + 1, fault);
          return FALSE;
        }
    }
  return TRUE;
}
