#include "config.h"

#include "runn-hole.h"

#include "runn-json.h"

/* A hole is the mark, a letter of KINDS, its source in hex, and a `z`. */
#define MARK_LENGTH 17
#define KINDS "vewx"
#define ESCAPED 2

static const char *
get_mark (void)
{
  static char *mark;
  if (g_once_init_enter (&mark))
    g_once_init_leave (&mark, g_strdup_printf ("h%08x%08x", g_random_int (), g_random_int ()));
  return mark;
}

void
runn_hole_clear (RunnHole *self)
{
  g_clear_pointer (&self->source, g_free);
}

void
runn_hole_append (GString *out, RunnHoleKind kind, const char *source)
{
  g_string_append_c (g_string_append (out, get_mark ()), KINDS[kind]);
  for (; *source != '\0'; source++)
    g_string_append_printf (out, "%02x", (guchar) *source);
  g_string_append_c (out, 'z');
}

char *
runn_hole_new (RunnHoleKind kind, const char *source)
{
  GString *out = g_string_new (NULL);
  runn_hole_append (out, kind, source);
  return g_string_free (out, FALSE);
}

gboolean
runn_hole_find (const char *text, RunnHole *hole)
{
  runn_hole_clear (hole);
  const char *start = strstr (text, get_mark ());
  const char *end = start == NULL ? NULL : strchr (start, 'z');
  if (end == NULL)
    return FALSE;

  GString *source = g_string_new (NULL);
  for (const char *at = start + MARK_LENGTH + 1; at < end; at += 2)
    g_string_append_c (source, g_ascii_xdigit_value (at[0]) * 16 + g_ascii_xdigit_value (at[1]));
  gsize kind = strchr (KINDS, start[MARK_LENGTH]) - KINDS;
  *hole =
      (RunnHole){ start, end + 1, kind % ESCAPED, kind >= ESCAPED, g_string_free (source, FALSE) };
  return TRUE;
}

gboolean
runn_holes_exist (const char *text)
{
  return strstr (text, get_mark ()) != NULL;
}

gboolean
runn_holes_lead (const char *text)
{
  return g_str_has_prefix (text, get_mark ());
}

static char *
mark_escaped (char *text, gboolean is_escaped)
{
  g_auto (RunnHole) hole = { 0 };
  for (const char *at = text; runn_hole_find (at, &hole); at = hole.end)
    text[hole.start - text + MARK_LENGTH] = KINDS[hole.kind + (is_escaped ? ESCAPED : 0)];
  return text;
}

char *
runn_holes_escape (const char *text, gsize length)
{
  return mark_escaped (g_uri_escape_bytes ((const guint8 *) text, length, NULL), TRUE);
}

char *
runn_holes_unescape (const char *text, gssize length)
{
  g_autofree char *spaced = length < 0 ? g_strdup (text) : g_strndup (text, length);
  g_autofree char *plain = g_uri_unescape_string (g_strdelimit (spaced, "+", ' '), NULL);
  if (plain == NULL || !g_utf8_validate (plain, -1, NULL))
    return NULL;
  return mark_escaped (g_steal_pointer (&plain), FALSE);
}

/* Braces are spelled as escapes, since two of them would end the template around it. */
static void
append_string_literal (GString *out, const char *text, gsize length)
{
  g_autoptr (GString) literal = g_string_new (NULL);
  runn_json_write_string (literal, text, length, RUNN_JSON_COMPACT);
  g_string_replace (literal, "}", "\\u007d", 0);
  g_string_append (out, literal->str);
}

static void
append_operand (GString *out, const RunnHole *hole)
{
  const char *fallback = strstr (hole->source, ":-");
  g_string_append (out, hole->is_escaped ? "urlencode(" : "");
  if (hole->kind == RUNN_HOLE_EXPRESSION)
    g_string_append_printf (out, "string(%s)", hole->source);
  else if (fallback == NULL)
    g_string_append_printf (out, "env.%s", hole->source);
  else
    {
      int length = (int) (fallback - hole->source);
      g_string_append_printf (out, "(env.%.*s != \"\" ? env.%.*s : ", length, hole->source, length,
                              hole->source);
      append_string_literal (out, fallback + 2, strlen (fallback + 2));
      g_string_append_c (out, ')');
    }
  g_string_append (out, hole->is_escaped ? ")" : "");
}

char *
runn_holes_to_expression (const char *text)
{
  GString *out = g_string_new (NULL);
  g_auto (RunnHole) hole = { 0 };
  while (*text != '\0')
    {
      gboolean has_hole = runn_hole_find (text, &hole);
      g_string_append (out, out->len > 0 ? " + " : "");
      if (has_hole && hole.start == text)
        {
          append_operand (out, &hole);
          text = hole.end;
          continue;
        }
      gsize length = has_hole ? (gsize) (hole.start - text) : strlen (text);
      append_string_literal (out, text, length);
      text += length;
    }
  return g_string_free (out, FALSE);
}

char *
runn_holes_describe (const char *text)
{
  GString *out = g_string_new (NULL);
  g_auto (RunnHole) hole = { 0 };
  for (; runn_hole_find (text, &hole); text = hole.end)
    g_string_append_printf (g_string_append_len (out, text, hole.start - text),
                            hole.kind == RUNN_HOLE_VARIABLE ? "${%s}" : "{{ %s }}", hole.source);
  g_autofree char *bytes = g_string_free (g_string_append (out, text), FALSE);
  return g_utf8_make_valid (bytes, -1);
}

/* Whether escapes cannot keep the literal parts of @text apart from the templates' own marks. */
static gboolean
needs_expression (const char *text, gboolean is_key)
{
  static const char *const awkward[] = { "{{{", "\\{{", "\\{\\{", "\\}\\}" };
  for (gsize i = 0; i < G_N_ELEMENTS (awkward); i++)
    if (strstr (text, awkward[i]) != NULL)
      return TRUE;

  g_auto (RunnHole) hole = { 0 };
  for (const char *at = text; runn_hole_find (at, &hole); at = hole.end)
    {
      char before = hole.start > text ? hole.start[-1] : '\0';
      gboolean is_template = is_key || hole.is_escaped || hole.kind == RUNN_HOLE_EXPRESSION;
      gboolean is_in_quotes = *text == '\'' || (before == '"' && hole.start == text + 1);
      if (is_template ? before == '{' || is_in_quotes : before == '\\')
        return TRUE;
    }
  return FALSE;
}

/* Leaves the holes that ${NAME} can fill, which a key has none of. */
static GString *
spell_templates (const char *text, gboolean is_key)
{
  GString *out = g_string_new (NULL);
  if (needs_expression (text, is_key))
    {
      g_autofree char *expression = runn_holes_to_expression (text);
      g_string_printf (out, "{{ %s }}", expression);
      return out;
    }

  g_autoptr (GString) escaped = g_string_new (text);
  g_string_replace (escaped, "{{", "\\{\\{", 0);
  g_auto (RunnHole) hole = { 0 };
  for (text = escaped->str; runn_hole_find (text, &hole); text = hole.end)
    {
      gboolean stays = hole.kind == RUNN_HOLE_VARIABLE && !hole.is_escaped && !is_key;
      g_string_append_len (out, text, (stays ? hole.end : hole.start) - text);
      if (stays)
        continue;
      g_string_append (out, "{{ ");
      if (hole.kind == RUNN_HOLE_EXPRESSION && !hole.is_escaped)
        g_string_append (out, hole.source);
      else
        append_operand (out, &hole);
      g_string_append (out, " }}");
    }
  return g_string_append (out, text);
}

static RunnValue *
spell_cb (RunnValue *string, gboolean is_key, gpointer user_data)
{
  const char *text = runn_value_get_string (string);
  if (strpbrk (text, "{}") == NULL && !runn_holes_exist (text))
    return runn_value_ref (string);
  g_autoptr (GString) spelled = spell_templates (text, is_key);
  if (!is_key)
    g_string_replace (spelled, "${", "\\${", 0);
  return runn_value_new_string_take (runn_holes_describe (spelled->str));
}

RunnValue *
runn_holes_spell (RunnValue *tree)
{
  return runn_tree_rewrite_strings (tree, spell_cb, NULL);
}
