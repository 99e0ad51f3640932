#include "config.h"

#include "runn-checker.h"

#include "runn-spelling.h"

RunnDiagnostic *
runn_checker_add (RunnChecker *self,
                  RunnSeverity severity,
                  const char *code,
                  RunnSpan span,
                  const char *format,
                  ...)
{
  RunnDiagnostic *diagnostic = g_new (RunnDiagnostic, 1);
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  *diagnostic = (RunnDiagnostic){
    .severity = severity, .span = span, .code = code, .message = g_utf8_make_valid (message, -1)
  };
  g_ptr_array_add (self->diagnostics, diagnostic);
  return diagnostic;
}

RunnEdit *
runn_diagnostic_offer (RunnDiagnostic *self, gboolean is_safe, const char *title, ...)
{
  va_list arguments;
  va_start (arguments, title);
  self->fix_title = g_strdup_vprintf (title, arguments);
  va_end (arguments);
  self->is_fix_safe = is_safe;
  self->fix = runn_edit_new ();
  return self->fix;
}

RunnSpan
runn_checker_search (RunnChecker *self, RunnSpan span, const char *needle)
{
  const char *data = runn_text_get_data (self->text);
  const char *found = memmem (data + span.start, span.end - span.start, needle, strlen (needle));
  if (found == NULL)
    return (RunnSpan){ 0 };
  return (RunnSpan){ found - data, found - data + strlen (needle) };
}

void
runn_checker_suggest (RunnChecker *self,
                      RunnDiagnostic *diagnostic,
                      const char *written,
                      const char *meant,
                      gboolean is_safe)
{
  if (meant == NULL)
    return;
  g_autofree char *fault = diagnostic->message;
  diagnostic->message = g_strdup_printf ("%s; did you mean `%s`?", fault, meant);
  RunnSpan word = runn_checker_search (self, diagnostic->span, written);
  if (word.end > word.start)
    runn_edit_replace (runn_diagnostic_offer (diagnostic, is_safe, "Change to `%s`", meant), word,
                       meant);
}

const char *
runn_suggest_key (const char *word, RunnValue *map)
{
  gsize length = runn_value_is (map, RUNN_VALUE_MAP) ? runn_value_get_length (map) : 0;
  g_autofree const char **keys = g_new0 (const char *, length + 1);
  for (gsize i = 0; i < length; i++)
    keys[i] = runn_value_get_string (runn_map_get_key (map, i));
  return runn_spelling_suggest (word, keys);
}

const char *
runn_checker_guess (RunnChecker *self, const char *word, RunnValue *map)
{
  static const gsize most_comparisons = 30000;
  if (self->comparisons > most_comparisons || !runn_value_is (map, RUNN_VALUE_MAP))
    return NULL;
  self->comparisons += runn_value_get_length (map);
  return runn_suggest_key (word, map);
}

const char *
runn_node_get_text (const RunnYamlNode *node)
{
  return node != NULL && runn_value_is (node->value, RUNN_VALUE_STRING)
             ? runn_value_get_string (node->value)
             : "";
}

gboolean
runn_text_has_placeholder (const char *text)
{
  return strstr (text, "{{") != NULL || strstr (text, "${") != NULL;
}
