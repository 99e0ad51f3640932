#include "config.h"

#include "runn-sql.h"

#include "runn-book.h"
#include "runn-option.h"

const char *
runn_sql_get_dsn (RunnValue *definition)
{
  const char *dsn = runn_value_is (definition, RUNN_VALUE_STRING)
                        ? runn_value_get_string (definition)
                        : runn_map_get_string (definition, "dsn");
  return dsn == NULL || *dsn == '\0' ? NULL : dsn;
}

gboolean
runn_sql_has_scheme (RunnValue *definition, const char *const *schemes)
{
  const char *dsn = runn_sql_get_dsn (definition);
  if (dsn == NULL || strchr (dsn, ':') == NULL)
    return FALSE;
  g_autofree char *scheme = g_ascii_strdown (dsn, (gssize) strcspn (dsn, "+:"));
  return g_strv_contains (schemes, scheme);
}

void
runn_sql_check_definition (const RunnYamlNode *definition, RunnNotes *notes)
{
  if (definition->kind == RUNN_YAML_MAP)
    runn_notes_check_keys (notes, definition, (const char *[]){ "dsn", "trace", NULL },
                           "a database runner");
}

void
runn_sql_check_quotes (const RunnYamlNode *arguments, RunnNotes *notes)
{
  const char *text = runn_map_get_string (arguments->value, "query");
  gboolean is_in_string = FALSE;
  for (const char *at = text; at != NULL && *at != '\0'; at++)
    {
      is_in_string ^= *at == '\'';
      if (is_in_string || at == text || !g_str_has_prefix (at, "\"{{"))
        continue;
      const char *end = strstr (at, "}}");
      if (end == NULL)
        return;
      if (end[2] == '"')
        runn_notes_add (notes,
                        runn_node_locate (runn_yaml_node_get (arguments, "query"), notes->text,
                                          (RunnSpan){ at - text, end + 3 - text }),
                        "the double quotes around {{ }} stay in the query, where they make a name; "
                        "write '{{ }}' for text, or no quotes for a number");
      at = end + 1;
    }
}

void
runn_sql_check_step (const RunnYamlNode *arguments, RunnNotes *notes)
{
  if (arguments->kind == RUNN_YAML_MAP)
    runn_notes_check_keys (notes, arguments, (const char *[]){ "query", "params", "trace", NULL },
                           "a query");

  runn_sql_check_quotes (arguments, notes);
}

gboolean
runn_sql_recognizes (RunnValue *arguments)
{
  return runn_map_get (arguments, "query") != NULL;
}

void
runn_sql_summarize (RunnValue *arguments, char **badge, char **line)
{
  *badge = g_strdup ("SQL");
  *line = runn_option_dup_first_line (arguments, "query");
}

gboolean
runn_sql_step_init (RunnSqlStep *self, RunnCall *call, gboolean runner_trace, GError **error)
{
  RunnValue *arguments = runn_call_get_arguments (call);
  gboolean traces;
  *self = (RunnSqlStep){ 0 };
  if (!runn_option_read_string (arguments, "query", &self->query, error) ||
      !runn_option_decide_trace (call, arguments, runner_trace, &traces, error))
    return FALSE;
  if (self->query == NULL || self->query[strspn (self->query, " \t\r\n")] == '\0')
    return runn_refuse (error, "a database step needs a `query`");
  if (strlen (self->query) != runn_value_get_length (runn_map_get (arguments, "query")))
    return runn_refuse (error, "the `query` holds a NUL; pass such a value in `params`");

  RunnValue *params = runn_map_get (arguments, "params");
  if (!runn_value_is_nothing (params) && !runn_value_is (params, RUNN_VALUE_LIST))
    return runn_refuse (error, "`params` must be a list, not %s",
                        runn_value_describe_kind (params));
  if (!runn_value_is_nothing (params) && runn_value_get_length (params) > 0)
    self->params = params;

  if (traces)
    {
      g_autofree char *token = runn_call_dup_trace_token (call);
      self->trace_comment = g_strconcat (" /* ", token, " */", NULL);
    }
  return TRUE;
}

void
runn_sql_step_add (RunnSqlStep *self, const char *statement, gsize length, RunnSqlResult result)
{
  for (; length > 0 && g_ascii_isspace (*statement); length--)
    statement++;
  while (length > 0 && g_ascii_isspace (statement[length - 1]))
    length--;
  RunnValue *query =
      self->trace_comment == NULL
          ? runn_value_new_string (statement, (gssize) length)
          : runn_value_new_printf ("%.*s%s", (int) length, statement, self->trace_comment);
  runn_builder_add (&self->statements,
                    runn_map_new (RUNN_ROLE_RECORD, "query", query, "params",
                                  runn_value_ref_if_set (self->params), "columns", result.columns,
                                  "rows", result.rows, "rows_affected", result.rows_affected,
                                  "last_insert_id", result.last_insert_id, NULL));
}

static RunnValue *
new_record (RunnValue *statements)
{
  static const char *const keys[] = { "rows", "last_insert_id", "rows_affected" };
  gsize count = runn_value_get_length (statements);
  RunnValue *last = count == 0 ? NULL : runn_list_get (statements, count - 1);
  g_auto (RunnBuilder) record = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      RunnValue *value = runn_map_get (last, keys[i]);
      if (value != NULL)
        runn_builder_put (&record, keys[i], runn_value_ref (value));
    }
  return runn_value_with_role (runn_builder_end_map (&record), RUNN_ROLE_RECORD);
}

void
runn_sql_step_return (RunnSqlStep *self, RunnCall *call, GTask *task, GError *error_take)
{
  g_autoptr (RunnValue) statements = runn_builder_end_list (&self->statements);
  runn_call_set_details (
      call, runn_map_new (RUNN_ROLE_RECORD, "statements", runn_value_ref (statements), NULL));
  if (error_take != NULL)
    g_task_return_error (task, error_take);
  else
    runn_task_return_value (task, new_record (statements));
}

void
runn_sql_append_hex (GString *out, RunnValue *bytes)
{
  static const char digits[] = "0123456789abcdef";
  const guchar *data = (const guchar *) runn_value_get_string (bytes);
  for (gsize i = 0; i < runn_value_get_length (bytes); i++)
    g_string_append_len (out, (char[]){ digits[data[i] >> 4], digits[data[i] & 15] }, 2);
}

void
runn_sql_result_clear (RunnSqlResult *self)
{
  g_clear_pointer (&self->columns, runn_value_unref);
  g_clear_pointer (&self->rows, runn_value_unref);
  g_clear_pointer (&self->rows_affected, runn_value_unref);
  g_clear_pointer (&self->last_insert_id, runn_value_unref);
}

void
runn_sql_step_clear (RunnSqlStep *self)
{
  g_clear_pointer (&self->trace_comment, g_free);
  runn_builder_clear (&self->statements);
}
