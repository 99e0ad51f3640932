#include "config.h"

#include "runn-go-template-private.h"

#include <math.h>

#define ANY G_MAXUINT

typedef enum
{
  LESS = 1 << 0,
  SAME = 1 << 1,
  GREATER = 1 << 2,
} Order;

static gboolean
has_length (RunnValue *value)
{
  RunnValueKind kind = runn_value_get_kind (value);
  return kind == RUNN_VALUE_STRING || kind == RUNN_VALUE_BYTES || kind == RUNN_VALUE_LIST ||
         kind == RUNN_VALUE_MAP;
}

gboolean
runn_go_is_true (RunnValue *value)
{
  if (has_length (value))
    return runn_value_get_length (value) > 0;
  if (runn_value_is_number (value))
    return runn_value_get_double (value) != 0;
  if (runn_value_is (value, RUNN_VALUE_DURATION))
    return runn_value_get_duration (value) != 0;
  return runn_value_is (value, RUNN_VALUE_BOOL) ? runn_value_is_true (value)
                                                : !runn_value_is_nothing (value);
}

static RunnValue *
refuse (RunnValue *value, const char *expected, GError **error)
{
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_EVAL, "expected %s, not %s", expected,
               runn_value_describe_kind (value));
  return NULL;
}

static RunnValue *
call_not (RunnValue **arguments, guint n, GError **error)
{
  return runn_value_bool (!runn_go_is_true (arguments[0]));
}

static RunnValue *
call_len (RunnValue **arguments, guint n, GError **error)
{
  if (!has_length (arguments[0]))
    return refuse (arguments[0], "a list, map or string", error);
  return runn_value_new_integer (runn_value_get_length (arguments[0]));
}

/* @limit is exclusive. */
static gboolean
get_position (RunnValue *value, gsize lowest, gsize limit, gsize *position, GError **error)
{
  RunnInteger whole;
  if (!runn_value_get_whole (value, &whole))
    {
      refuse (value, "a whole number", error);
      return FALSE;
    }
  if (whole < lowest || whole >= limit)
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_EVAL, "%.0f is out of range", (double) whole);
      return FALSE;
    }
  *position = (gsize) whole;
  return TRUE;
}

static RunnValue *
get_item (RunnValue *collection, RunnValue *key, GError **error)
{
  if (!has_length (collection))
    return refuse (collection, "a list, map or string", error);
  if (runn_value_is (collection, RUNN_VALUE_MAP))
    {
      if (!runn_value_is (key, RUNN_VALUE_STRING))
        return refuse (key, "a string as the key", error);
      RunnValue *item = runn_map_lookup (collection, key);
      if (item != NULL)
        return runn_value_ref (item);
      return runn_value_get_role (collection) == RUNN_ROLE_ENV ? runn_value_new_string ("", 0)
                                                               : runn_value_null ();
    }

  gsize position;
  if (!get_position (key, 0, runn_value_get_length (collection), &position, error))
    return NULL;
  if (runn_value_is (collection, RUNN_VALUE_LIST))
    return runn_value_ref (runn_list_get (collection, position));
  return runn_value_new_integer ((guchar) runn_value_get_string (collection)[position]);
}

static RunnValue *
call_index (RunnValue **arguments, guint n, GError **error)
{
  RunnValue *value = runn_value_ref (arguments[0]);
  for (guint i = 1; i < n && value != NULL; i++)
    runn_value_replace (&value, get_item (value, arguments[i], error));
  return value;
}

static RunnValue *
call_slice (RunnValue **arguments, guint n, GError **error)
{
  RunnValue *whole = arguments[0];
  if (!has_length (whole) || runn_value_is (whole, RUNN_VALUE_MAP))
    return refuse (whole, "a list or string", error);

  /* The third bound is Go's capacity, which is only checked. */
  gsize length = runn_value_get_length (whole);
  gsize bounds[3] = { 0, length, length };
  for (guint i = 1; i < n; i++)
    if (!get_position (arguments[i], i > 1 ? bounds[i - 2] : 0, length + 1, &bounds[i - 1], error))
      return NULL;

  if (!runn_value_is (whole, RUNN_VALUE_LIST))
    return runn_value_new_string (runn_value_get_string (whole) + bounds[0],
                                  (gssize) (bounds[1] - bounds[0]));
  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  for (gsize i = bounds[0]; i < bounds[1]; i++)
    runn_builder_add (&items, runn_value_ref (runn_list_get (whole, i)));
  return runn_builder_end_list (&items);
}

static RunnValue *
refuse_comparison (RunnValue *a, RunnValue *b, GError **error)
{
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_EVAL, "cannot compare %s with %s",
               runn_value_describe_kind (a), runn_value_describe_kind (b));
  return NULL;
}

static RunnValue *
call_eq (RunnValue **arguments, guint n, GError **error)
{
  RunnValue *a = arguments[0];
  for (guint i = 1; i < n; i++)
    {
      RunnValue *b = arguments[i];
      if (runn_value_equal (a, b))
        return runn_value_bool (TRUE);
      if (runn_value_get_kind (a) != runn_value_get_kind (b) &&
          !(runn_value_is_number (a) && runn_value_is_number (b)) && !runn_value_is_nothing (a) &&
          !runn_value_is_nothing (b))
        return refuse_comparison (a, b, error);
    }
  return runn_value_bool (FALSE);
}

static RunnValue *
call_ne (RunnValue **arguments, guint n, GError **error)
{
  RunnValue *equal = call_eq (arguments, n, error);
  return equal == NULL ? NULL : runn_value_bool (!runn_value_is_true (equal));
}

static RunnValue *
is_in_order (RunnValue *a, RunnValue *b, guint accepted, GError **error)
{
  int order;
  if (runn_value_is (a, RUNN_VALUE_STRING) && runn_value_is (b, RUNN_VALUE_STRING))
    order = runn_value_compare_strings (a, b);
  else if (!runn_value_is_number (a) || !runn_value_is_number (b))
    return refuse_comparison (a, b, error);
  else if (isnan (runn_value_get_double (a)) || isnan (runn_value_get_double (b)))
    return runn_value_bool (FALSE);
  else
    order = runn_value_compare_numbers (a, b);
  return runn_value_bool ((accepted & (order < 0 ? LESS : order > 0 ? GREATER : SAME)) != 0);
}

static RunnValue *
call_lt (RunnValue **arguments, guint n, GError **error)
{
  return is_in_order (arguments[0], arguments[1], LESS, error);
}

static RunnValue *
call_le (RunnValue **arguments, guint n, GError **error)
{
  return is_in_order (arguments[0], arguments[1], LESS | SAME, error);
}

static RunnValue *
call_gt (RunnValue **arguments, guint n, GError **error)
{
  return is_in_order (arguments[0], arguments[1], GREATER, error);
}

static RunnValue *
call_ge (RunnValue **arguments, guint n, GError **error)
{
  return is_in_order (arguments[0], arguments[1], GREATER | SAME, error);
}

/* A space goes between two values when neither is a string. */
static GString *
join (RunnValue **values, guint n, void (*print) (GString *, RunnValue *))
{
  GString *out = g_string_new (NULL);
  for (guint i = 0; i < n; i++)
    {
      if (i > 0 && !runn_value_is (values[i - 1], RUNN_VALUE_STRING) &&
          !runn_value_is (values[i], RUNN_VALUE_STRING))
        g_string_append_c (out, ' ');
      print (out, values[i]);
    }
  return out;
}

static RunnValue *
call_print (RunnValue **arguments, guint n, GError **error)
{
  return runn_value_new_from_gstring (join (arguments, n, runn_go_print));
}

static RunnValue *
call_println (RunnValue **arguments, guint n, GError **error)
{
  GString *out = g_string_new (NULL);
  for (guint i = 0; i < n; i++)
    runn_go_print (g_string_append (out, i > 0 ? " " : ""), arguments[i]);
  return runn_value_new_from_gstring (g_string_append_c (out, '\n'));
}

static RunnValue *
call_printf (RunnValue **arguments, guint n, GError **error)
{
  if (!runn_value_is (arguments[0], RUNN_VALUE_STRING))
    return refuse (arguments[0], "a string as the format", error);
  GString *out = g_string_new (NULL);
  runn_go_printf (out, runn_value_get_string (arguments[0]), arguments + 1, n - 1);
  return runn_value_new_from_gstring (out);
}

/* Writes what @text starts with, and gives the number of bytes that it used. */
typedef gsize (*Escape) (GString *out, const char *text);

static RunnValue *
escape_all (RunnValue **arguments, guint n, Escape escape)
{
  g_autoptr (GString) text = join (arguments, n, runn_go_print_result);
  GString *out = g_string_sized_new (text->len);
  for (gsize i = 0; i < text->len;)
    i += escape (out, text->str + i);
  return runn_value_new_from_gstring (out);
}

static gsize
escape_html (GString *out, const char *text)
{
  static const char specials[] = "\"'&<>";
  static const char *const entities[] = { "&#34;", "&#39;", "&amp;", "&lt;", "&gt;", "\uFFFD" };
  const char *special = strchr (specials, *text);
  if (special != NULL)
    g_string_append (out, entities[special - specials]);
  else
    g_string_append_c (out, *text);
  return 1;
}

static gsize
escape_js (GString *out, const char *text)
{
  gunichar c = *text == '\0' ? 0 : g_utf8_get_char_validated (text, -1);
  gsize length = g_unichar_validate (c) ? g_unichar_to_utf8 (c, NULL) : 1;
  if (c == '\\' || c == '\'' || c == '"')
    g_string_append_printf (out, "\\%c", *text);
  else if (g_unichar_validate (c) &&
           (c == '<' || c == '>' || c == '&' || c == '=' || !runn_go_is_printable (c)))
    g_string_append_printf (out, "\\u%04X", c);
  else
    g_string_append_len (out, text, (gssize) length);
  return length;
}

static gsize
escape_query (GString *out, const char *text)
{
  if (g_ascii_isalnum (*text) || (*text != '\0' && strchr ("-_.~ ", *text) != NULL))
    g_string_append_c (out, *text == ' ' ? '+' : *text);
  else
    g_string_append_printf (out, "%%%02X", (guchar) *text);
  return 1;
}

static RunnValue *
call_html (RunnValue **arguments, guint n, GError **error)
{
  return escape_all (arguments, n, escape_html);
}

static RunnValue *
call_js (RunnValue **arguments, guint n, GError **error)
{
  return escape_all (arguments, n, escape_js);
}

static RunnValue *
call_urlquery (RunnValue **arguments, guint n, GError **error)
{
  return escape_all (arguments, n, escape_query);
}

const RunnGoFunction *
runn_go_find_function (const char *name)
{
  static const RunnGoFunction functions[] = {
    { "and", 1, ANY, .stops_at = FALSE },
    { "or", 1, ANY, .stops_at = TRUE },
    { "not", 1, 1, .call = call_not },
    { "len", 1, 1, .call = call_len },
    { "index", 1, ANY, .call = call_index },
    { "slice", 1, 4, .call = call_slice },
    { "eq", 2, ANY, .call = call_eq },
    { "ne", 2, 2, .call = call_ne },
    { "lt", 2, 2, .call = call_lt },
    { "le", 2, 2, .call = call_le },
    { "gt", 2, 2, .call = call_gt },
    { "ge", 2, 2, .call = call_ge },
    { "print", 0, ANY, .call = call_print },
    { "printf", 1, ANY, .call = call_printf },
    { "println", 0, ANY, .call = call_println },
    { "html", 0, ANY, .call = call_html },
    { "js", 0, ANY, .call = call_js },
    { "urlquery", 0, ANY, .call = call_urlquery },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++)
    if (g_str_equal (functions[i].name, name))
      return &functions[i];
  return NULL;
}
