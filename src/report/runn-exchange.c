#include "config.h"

#include "runn-exchange.h"

#include "runn-fields.h"
#include "runn-format.h"
#include "runn-json.h"
#include "runn-plain.h"
#include "runn-table.h"

#define SENT_BYTES 300
#define GOT_BYTES 600
#define GOT_LINES 12

/* Masked; any may be NULL. */
typedef struct
{
  RunnValue *arguments;
  RunnValue *details;
  RunnValue *record;
} Exchange;

static void
part_free (gpointer data)
{
  RunnExchangePart *self = data;

  g_string_free (self->text, TRUE);
  g_free (self);
}

static GString *
add_part (GPtrArray *parts, const char *title)
{
  RunnExchangePart *part = g_new (RunnExchangePart, 1);

  *part = (RunnExchangePart){ title, g_string_new (NULL) };
  g_ptr_array_add (parts, part);
  return part->text;
}

static gboolean
has_text (RunnValue *map, const char *key)
{
  const char *text = runn_map_get_string (map, key);
  return text != NULL && *text != '\0';
}

static void
append_headers (GString *out, RunnValue *headers, const char *left_out)
{
  if (!runn_value_is (headers, RUNN_VALUE_MAP))
    return;

  g_autofree guint *order = runn_map_dup_sorted_order (headers);
  for (gsize i = 0; i < runn_value_get_length (headers); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (headers, order[i]));
      RunnValue *lines = runn_map_get_value (headers, order[i]);

      for (gsize j = 0; j < runn_value_get_length (lines) && g_strcmp0 (name, left_out) != 0; j++)
        {
          g_string_append_printf (out, "%s: ", name);
          runn_format_text (out, runn_list_get (lines, j));
          g_string_append (out, "\r\n");
        }
    }
}

/* The URL is masked, so it may no longer parse. */
static void
append_http_request (GString *out, RunnValue *details)
{
  RunnValue *headers = runn_map_get (details, "headers");
  RunnValue *host = runn_map_get (headers, "Host");
  const char *url = runn_map_get_string (details, "url");
  const char *scheme_end = strstr (url, "://");
  const char *authority = scheme_end != NULL ? scheme_end + 3 : url;
  const char *target = authority + strcspn (authority, "/?");

  runn_field_append (out, details, "method");
  g_string_append_printf (out, " %s%s HTTP/1.1\r\nHost: ", *target == '/' ? "" : "/", target);
  if (host != NULL && runn_value_get_length (host) > 0)
    runn_format_text (out, runn_list_get (host, 0));
  else
    g_string_append_len (out, authority, target - authority);
  g_string_append (out, "\r\n");
  append_headers (out, headers, "Host");
  g_string_append (out, "\r\n");
  runn_field_append (out, details, "body");
}

static void
append_http_status (GString *out, const Exchange *exchange)
{
  runn_field_append (out, runn_map_get (exchange->record, "res"), "status");
  if (has_text (exchange->details, "reason"))
    g_string_append_printf (out, " %s", runn_map_get_string (exchange->details, "reason"));
}

static void
add_http_parts (const Exchange *exchange, GPtrArray *parts)
{
  RunnValue *response = runn_map_get (exchange->record, "res");
  const char *version = runn_map_get_string (exchange->details, "version");

  if (has_text (exchange->details, "url"))
    append_http_request (add_part (parts, "HTTP REQUEST"), exchange->details);
  if (response == NULL)
    return;

  GString *out = add_part (parts, "HTTP RESPONSE");
  g_string_append_printf (out, "%s ", version != NULL ? version : "HTTP/1.1");
  append_http_status (out, exchange);
  g_string_append (out, "\r\n");
  append_headers (out, runn_map_get (response, "headers"), NULL);
  g_string_append (out, "\r\n");
  runn_field_append (out, response, "rawBody");
}

static void
summarize_http (const Exchange *exchange, GString *sent, GString *got)
{
  RunnValue *response = runn_map_get (exchange->record, "res");

  if (has_text (exchange->details, "url"))
    {
      runn_field_append (sent, exchange->details, "method");
      g_string_append_printf (sent, " %s", runn_map_get_string (exchange->details, "url"));
    }
  if (response == NULL)
    return;
  append_http_status (got, exchange);
  g_string_append_c (got, '\n');
  runn_field_append (got, response, "rawBody");
}

static void
add_table_row (RunnTable *table, RunnValue *columns, RunnValue *row)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);

  for (gsize i = 0; i < runn_value_get_length (columns); i++)
    {
      RunnValue *name = runn_list_get (columns, i);
      RunnValue *value = row != NULL ? runn_map_lookup (row, name) : name;
      GString *cell = g_string_new (runn_value_is_nothing (value) ? "<nil>" : "");

      if (value != NULL)
        runn_format_text (cell, value);
      g_ptr_array_add (cells, g_string_free (cell, FALSE));
    }
  runn_table_add_row (table, (const char *const *) cells->pdata);
}

static void
append_rows (GString *out, RunnValue *columns, RunnValue *rows)
{
  gsize count = runn_value_is (rows, RUNN_VALUE_LIST) ? runn_value_get_length (rows) : 0;
  g_autofree char *alignments = g_strnfill (runn_value_get_length (columns), 'l');

  alignments[0] = 'r';
  g_autoptr (RunnTable) table = runn_table_new (alignments);
  add_table_row (table, columns, NULL);
  for (gsize i = 0; i < count; i++)
    add_table_row (table, columns, runn_list_get (rows, i));
  runn_table_append_grid (table, out);
  g_string_append_printf (out, "(%" G_GSIZE_FORMAT " row%s)", count, count == 1 ? "" : "s");
}

static void
append_query_result (GString *out, RunnValue *statement)
{
  RunnValue *columns = runn_map_get (statement, "columns");
  RunnValue *last_id = runn_map_get (statement, "last_insert_id");

  if (columns != NULL && runn_value_get_length (columns) > 0)
    append_rows (out, columns, runn_map_get (statement, "rows"));
  else if (runn_map_get (statement, "rows_affected") != NULL)
    {
      g_string_append (out, "rows affected: ");
      runn_field_append (out, statement, "rows_affected");
      if (runn_value_is (last_id, RUNN_VALUE_INTEGER) && runn_value_get_integer (last_id) > 0)
        {
          g_string_append (out, "\nlast insert id: ");
          runn_format_text (out, last_id);
        }
    }
}

static RunnValue *
get_statements (const Exchange *exchange)
{
  RunnValue *statements = runn_map_get (exchange->details, "statements");
  return statements != NULL ? statements : runn_value_empty_list ();
}

static void
add_db_parts (const Exchange *exchange, GPtrArray *parts)
{
  RunnValue *statements = get_statements (exchange);

  for (gsize i = 0; i < runn_value_get_length (statements); i++)
    {
      RunnValue *statement = runn_list_get (statements, i);
      runn_field_append (add_part (parts, "QUERY"), statement, "query");
      if (runn_map_get (statement, "params") != NULL)
        runn_field_append (add_part (parts, "QUERY PARAMS"), statement, "params");

      GString *result = add_part (parts, "QUERY RESULT");
      append_query_result (result, statement);
      if (result->len == 0)
        g_ptr_array_remove_index (parts, parts->len - 1);
    }
}

static void
summarize_db (const Exchange *exchange, GString *sent, GString *got)
{
  RunnValue *statements = get_statements (exchange);
  gsize count = runn_value_get_length (statements);

  if (count == 0)
    return;
  runn_field_append (sent, runn_list_get (statements, count - 1), "query");
  append_query_result (got, runn_list_get (statements, count - 1));
}

static void
add_command_parts (const Exchange *exchange, GPtrArray *parts)
{
  if (exchange->details == NULL)
    return;
  runn_field_append (add_part (parts, "COMMAND"), exchange->details, "command");
  if (has_text (exchange->details, "stdin"))
    runn_field_append (add_part (parts, "STDIN"), exchange->details, "stdin");
  if (exchange->record == NULL ||
      runn_value_is_true (runn_map_get (exchange->details, "background")))
    return;
  runn_field_append (add_part (parts, "STDOUT"), exchange->record, "stdout");
  runn_field_append (add_part (parts, "STDERR"), exchange->record, "stderr");
}

static void
summarize_command (const Exchange *exchange, GString *sent, GString *got)
{
  runn_field_append (sent, exchange->details, "command");
  if (runn_map_get (exchange->record, "exit_code") == NULL)
    return;

  g_string_append (got, "exit code ");
  runn_field_append (got, exchange->record, "exit_code");
  g_string_append_c (got, '\n');
  runn_field_append (got, exchange->record, "stderr");
  if (got->str[got->len - 1] != '\n')
    g_string_append_c (got, '\n');
  runn_field_append (got, exchange->record, "stdout");
}

static void
add_other_parts (const Exchange *exchange, GPtrArray *parts)
{
  if (exchange->arguments != NULL)
    runn_json_write (add_part (parts, "REQUEST"), exchange->arguments, RUNN_JSON_INDENT, NULL);
  if (exchange->record != NULL)
    runn_json_write (add_part (parts, "RESPONSE"), exchange->record, RUNN_JSON_INDENT, NULL);
}

static void
summarize_other (const Exchange *exchange, GString *sent, GString *got)
{
  if (exchange->arguments != NULL)
    runn_json_write (sent, exchange->arguments, RUNN_JSON_COMPACT, NULL);
  if (exchange->record != NULL)
    runn_json_write (got, exchange->record, RUNN_JSON_COMPACT, NULL);
}

typedef struct
{
  const char *runner_type;
  void (*add_parts) (const Exchange *exchange, GPtrArray *parts);
  void (*summarize) (const Exchange *exchange, GString *sent, GString *got);
} Describer;

static const Describer describers[] = {
  { "http", add_http_parts, summarize_http },
  { "db", add_db_parts, summarize_db },
  { "exec", add_command_parts, summarize_command },
  { NULL, add_other_parts, summarize_other },
};

static void
exchange_clear (Exchange *self)
{
  runn_value_replace (&self->arguments, NULL);
  runn_value_replace (&self->details, NULL);
  runn_value_replace (&self->record, NULL);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Exchange, exchange_clear)

/* NULL if the event is not about a runner's work. */
static const Describer *
read_exchange (RunnEvent *event, Exchange *exchange)
{
  const RunnStep *step = runn_event_get_trail (event)->step;
  const Describer *describer = describers;

  if (step == NULL || step->kind != RUNN_STEP_RUNNER)
    return NULL;

  const char *type = runn_event_get_runner_type (event);
  if (type == NULL || g_str_equal (type, "include"))
    return NULL;

  while (describer->runner_type != NULL && !g_str_equal (describer->runner_type, type))
    describer++;
  if (describer->runner_type == NULL)
    exchange->arguments = runn_event_dup_arguments (event, RUNN_MASK_AS_STARS);
  exchange->details = runn_event_dup_details (event, RUNN_MASK_AS_STARS);
  exchange->record = runn_event_dup_record (event, RUNN_MASK_AS_STARS);
  return describer;
}

GPtrArray *
runn_exchange_dup_parts (RunnEvent *event)
{
  g_auto (Exchange) exchange = { 0 };
  const Describer *describer = read_exchange (event, &exchange);
  GPtrArray *parts = g_ptr_array_new_with_free_func (part_free);

  if (describer != NULL)
    describer->add_parts (&exchange, parts);
  return parts;
}

void
runn_exchange_summarize (RunnEvent *event, char **sent, char **got)
{
  g_auto (Exchange) exchange = { 0 };
  const Describer *describer = read_exchange (event, &exchange);
  g_autoptr (GString) request = g_string_new (NULL);
  g_autoptr (GString) reply = g_string_new (NULL);
  g_autoptr (GString) line = g_string_new (NULL);

  if (describer != NULL)
    describer->summarize (&exchange, request, reply);
  runn_plain_append (line, request->str, (gssize) request->len, RUNN_PLAIN_LINE);
  *sent = line->len > 0 ? runn_plain_dup_start (line->str, line->len, SENT_BYTES, 1) : NULL;
  *got =
      reply->len > 0 ? runn_plain_dup_start (reply->str, reply->len, GOT_BYTES, GOT_LINES) : NULL;
}
