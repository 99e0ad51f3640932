#include "config.h"

#include "runn-stringify.h"

#include "runn-format.h"
#include "runn-time-text.h"
#include "runn-url-value.h"

static void append (GString *out, RunnValue *value);

const char *
runn_read_character (const char *at, const char *end, gunichar *character)
{
  *character = (guchar) *at < 0x80 ? (guchar) *at : g_utf8_get_char_validated (at, end - at);
  if ((gint32) *character >= 0)
    return g_utf8_next_char (at);
  *character = 0xFFFD;
  return at + 1;
}

static void
append_items (GString *out, RunnValue *value)
{
  g_string_append_c (out, '[');
  for (gsize i = 0; i < runn_value_get_length (value); i++)
    {
      if (i > 0)
        g_string_append_c (out, ' ');
      if (runn_value_is (value, RUNN_VALUE_BYTES))
        runn_format_integer (out, (guchar) runn_value_get_string (value)[i]);
      else
        append (out, runn_list_get (value, i));
    }
  g_string_append_c (out, ']');
}

static void
append_entries (GString *out, RunnValue *map)
{
  g_autofree guint *order = runn_map_dup_sorted_order (map);
  gsize start = g_string_append (out, "map[")->len;
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    {
      RunnValue *value = runn_map_get_value (map, order[i]);
      if (runn_map_hides (map, value))
        continue;
      if (out->len > start)
        g_string_append_c (out, ' ');
      append (out, runn_map_get_key (map, order[i]));
      append (g_string_append_c (out, ':'), value);
    }
  g_string_append_c (out, ']');
}

static void
append (GString *out, RunnValue *value)
{
  RunnRole role = runn_value_get_role (value);
  RunnInteger whole;
  if (role == RUNN_ROLE_MONTH)
    g_string_append (out, runn_month_names[runn_value_get_integer (value) - 1]);
  else if (role == RUNN_ROLE_WEEKDAY)
    g_string_append (out, runn_weekday_names[runn_value_get_integer (value)]);
  else if (role == RUNN_ROLE_URL)
    runn_url_value_append (out, value, FALSE);
  else if (runn_value_is (value, RUNN_VALUE_TIME))
    runn_time_format (out, runn_value_get_time (value), RUNN_LAYOUT_FULL);
  else if (runn_value_is_nothing (value))
    g_string_append (out, "<nil>");
  else if (runn_value_is (value, RUNN_VALUE_DOUBLE) && !runn_value_get_whole (value, &whole))
    runn_format_double (out, runn_value_get_double (value), -4, 6);
  else if (runn_value_is (value, RUNN_VALUE_LIST) || runn_value_is (value, RUNN_VALUE_BYTES))
    append_items (out, value);
  else if (runn_value_is (value, RUNN_VALUE_MAP))
    append_entries (out, value);
  else
    runn_format_text (out, value);
}

RunnValue *
runn_stringify (RunnValue *value)
{
  if (runn_value_is (value, RUNN_VALUE_STRING))
    return runn_value_with_role (runn_value_ref (value), RUNN_ROLE_NONE);
  GString *text = g_string_new (NULL);
  append (text, value);
  return runn_value_new_from_gstring (text);
}
