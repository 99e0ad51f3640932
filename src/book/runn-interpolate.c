#include "config.h"

#include "runn-interpolate.h"

#include "runn-error.h"
#include "runn-json.h"

#define MAX_NESTING 32

typedef struct
{
  const char *at;
  RunnValue *environment;
  guint depth;
  gboolean is_unused; /* inside a default that is not taken */
} Scanner;

static gboolean scan_text (Scanner *self, GString *out, GError **error);

static gboolean
refuse (GError **error, const char *fault)
{
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_SYNTAX,
               "%s; the forms are ${NAME}, ${NAME:-default}, ${NAME-default}, ${NAME?message} and "
               "${NAME:offset:length}, and \\${ is a literal ${",
               fault);
  return FALSE;
}

static gboolean
scan_number (Scanner *self, gint64 *number)
{
  char *end;
  *number = g_ascii_strtoll (self->at, &end, 10);
  gboolean has_digits = end > self->at;
  self->at = end;
  return has_digits;
}

static gboolean
scan_substring (Scanner *self, const char *value, GString *out)
{
  gint64 size = (gint64) strlen (value);
  gint64 start;
  gint64 length = size;
  self->at++;
  if (!scan_number (self, &start))
    return FALSE;
  if (*self->at == ':')
    {
      self->at++;
      if (!scan_number (self, &length))
        return FALSE;
    }

  start = start < 0 ? MAX (size + start, 0) : MIN (start, size);
  gint64 end = length < 0 ? size + length : start + MIN (length, size - start);
  g_string_append_len (out, value + start, MAX (end - start, 0));
  return TRUE;
}

static gboolean
scan_word (Scanner *self, gboolean is_used, GString *word, GError **error)
{
  if (self->depth == MAX_NESTING)
    return refuse (error, "defaults nest too deep");
  Scanner inner = { self->at, self->environment, self->depth + 1, self->is_unused || !is_used };
  gboolean is_valid = scan_text (&inner, word, error);
  self->at = inner.at;
  return is_valid;
}

static gboolean
scan_variable (Scanner *self, GString *out, GError **error)
{
  if (!g_ascii_isalpha (*self->at))
    return refuse (error, "a variable's name must start with a letter");
  g_autofree char *name =
      g_strndup (self->at, strspn (self->at, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"));
  const char *value = runn_map_get_string (self->environment, name);
  self->at += strlen (name);

  gboolean rejects_empty = g_str_has_prefix (self->at, ":-");
  char form = self->at[rejects_empty];
  if (form == '-' || form == '?')
    {
      gboolean is_missing = value == NULL || (rejects_empty && *value == '\0');
      g_autoptr (GString) word = g_string_new (NULL);
      self->at += rejects_empty + 1;
      if (!scan_word (self, is_missing, word, error))
        return FALSE;
      if (form == '?' && is_missing && !self->is_unused)
        {
          g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "$%s: %s", name,
                       word->len > 0 ? word->str : "not set");
          return FALSE;
        }
      g_string_append (out, is_missing ? word->str : value);
    }
  else if (form != ':')
    g_string_append (out, value != NULL ? value : "");
  else if (self->at[1] == '+' || !scan_substring (self, value != NULL ? value : "", out))
    return refuse (error, "this form of ${…} is not supported");

  if (*self->at != '}')
    return refuse (error,
                   *self->at == '\0' ? "a ${ is not closed" : "this form of ${…} is not supported");
  self->at++;
  return TRUE;
}

/* To the end or, within a variable, to the brace that closes it. */
static gboolean
scan_text (Scanner *self, GString *out, GError **error)
{
  while (*self->at != '\0' && (*self->at != '}' || self->depth == 0))
    {
      if (g_str_has_prefix (self->at, "\\${"))
        {
          g_string_append (out, "${");
          self->at += 3;
        }
      else if (g_str_has_prefix (self->at, "${"))
        {
          self->at += 2;
          if (!scan_variable (self, out, error))
            return FALSE;
        }
      else
        g_string_append_c (out, *self->at++);
    }
  return TRUE;
}

/* Stricter than YAML: a value from outside is more likely an ID than an octal number or a tilde. */
static RunnValue *
type_plain_scalar (const char *text)
{
  if (*text == '{' || *text == '[' || g_str_equal (text, "true") || g_str_equal (text, "false") ||
      g_str_equal (text, "null"))
    {
      RunnValue *parsed = runn_json_read (text, strlen (text), NULL);
      if (parsed != NULL)
        return parsed;
    }

  const char *digits = text + (*text == '-');
  g_autoptr (RunnValue) typed = runn_yaml_type_scalar (text, strlen (text));
  if (*text == '\0' || (runn_value_is_number (typed) && *text != '+' &&
                        !(digits[0] == '0' && g_ascii_isdigit (digits[1]))))
    return g_steal_pointer (&typed);
  return runn_value_new_string (text, -1);
}

RunnValue *
runn_interpolate (const char *text, RunnYamlStyle style, gpointer environment, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  if (!scan_text (&(Scanner){ .at = text, .environment = environment }, out, error))
    return NULL;
  if (style != RUNN_YAML_PLAIN)
    return runn_value_new_from_gstring (g_steal_pointer (&out));

  while (out->len > 0 && out->str[out->len - 1] == ' ')
    g_string_truncate (out, out->len - 1);
  return type_plain_scalar (out->str + strspn (out->str, " "));
}
