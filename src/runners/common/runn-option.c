#include "config.h"

#include "runn-option.h"

#include "runn-duration.h"

gboolean
runn_refuse (GError **error, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (RUNN_ERROR, RUNN_ERROR_INVALID, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
runn_option_read_bool (RunnValue *map, const char *key, gboolean *out, GError **error)
{
  RunnValue *value = runn_map_get (map, key);
  if (runn_value_is_nothing (value))
    return TRUE;
  if (!runn_value_is (value, RUNN_VALUE_BOOL))
    return runn_refuse (error, "`%s` must be true or false, not %s", key,
                        runn_value_describe_kind (value));
  *out = runn_value_is_true (value);
  return TRUE;
}

gboolean
runn_option_read_duration (RunnValue *map, const char *key, gint64 *out, GError **error)
{
  g_autoptr (GError) cause = NULL;
  return !runn_option_is_set (map, key) ||
         runn_duration_from_value (runn_map_get (map, key), RUNN_DURATION_NEEDS_UNIT, out,
                                   &cause) ||
         runn_refuse (error, "`%s`: %s", key, cause->message);
}

gboolean
runn_option_read_string (RunnValue *map, const char *key, const char **out, GError **error)
{
  if (!runn_option_is_set (map, key))
    return TRUE;
  RunnValue *value = runn_map_get (map, key);
  if (!runn_value_is (value, RUNN_VALUE_STRING))
    return runn_refuse (error, "`%s` must be a string, not %s", key,
                        runn_value_describe_kind (value));
  if (strlen (runn_value_get_string (value)) != runn_value_get_length (value))
    return runn_refuse (error, "`%s` holds a NUL character", key);
  *out = runn_value_get_string (value);
  return TRUE;
}

gboolean
runn_option_is_set (RunnValue *map, const char *key)
{
  RunnValue *value = runn_map_get (map, key);
  return runn_value_is (value, RUNN_VALUE_STRING) ? runn_value_get_length (value) > 0
                                                  : !runn_value_is_nothing (value);
}

gboolean
runn_definition_has_prefix (RunnValue *definition, const char *prefix)
{
  return runn_value_is (definition, RUNN_VALUE_STRING) &&
         g_str_has_prefix (runn_value_get_string (definition), prefix);
}

gboolean
runn_option_decide_trace (RunnCall *call,
                          RunnValue *step,
                          gboolean runner_trace,
                          gboolean *traces,
                          GError **error)
{
  *traces = runner_trace == RUNN_OPTION_UNSET ? runn_call_get_trace (call) : runner_trace;
  return runn_option_read_bool (step, "trace", traces, error);
}

char *
runn_option_dup_first_line (RunnValue *map, const char *key)
{
  const char *text = runn_map_get_string (map, key);
  if (text == NULL)
    return NULL;
  text += strspn (text, " \t\r\n");
  return g_strndup (text, strcspn (text, "\r\n"));
}
