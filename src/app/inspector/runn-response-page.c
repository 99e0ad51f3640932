#include "config.h"

#include "runn-pages.h"

#include <glib/gi18n.h>

#include "runn-format.h"
#include "runn-sections.h"
#include "runn-value-views.h"

/* A number that holds a secret arrives as a string. */
static gint64
get_number (RunnValue *value)
{
  return runn_value_is (value, RUNN_VALUE_INTEGER) ? (gint64) runn_value_get_integer (value) : -1;
}

static void
add_http (GtkBox *page, const RunnResult *result, RunnValue *response)
{
  RunnValue *status = runn_map_get (response, "status");
  RunnValue *raw = runn_map_get (response, "rawBody");
  const char *reason = runn_map_get_string (result->details, "reason");
  gint64 code = get_number (status);
  g_autoptr (RunnValue) chip = runn_value_to_text (status);
  g_autofree char *size =
      g_format_size (runn_value_is (raw, RUNN_VALUE_STRING) ? runn_value_get_length (raw) : 0);
  g_autofree char *line =
      reason && *reason ? g_strjoin (" · ", reason, size, NULL) : g_strdup (size);
  runn_page_add_summary (page, runn_value_get_string (chip),
                         code >= 400   ? "removes"
                         : code >= 300 ? "changes"
                                       : "creates",
                         line);
  runn_page_add_headers (page, runn_map_get (response, "headers"), FALSE);
  runn_page_add_body (page, runn_map_get (response, "body"), raw);
}

static void
add_statement (GtkBox *page, RunnValue *statement)
{
  RunnValue *rows = runn_map_get (statement, "rows");
  gint64 changed = get_number (runn_map_get (statement, "rows_affected"));
  guint count = runn_value_has_fields (rows) ? runn_value_get_length (rows) : 0;
  g_autofree char *line =
      rows == NULL && changed >= 0
          ? g_strdup_printf (ngettext ("%u row changed", "%u rows changed", changed),
                             (guint) changed)
          : g_strdup_printf (ngettext ("%u row", "%u rows", count), count);
  runn_page_add_summary (page, "SQL", NULL, line);
  if (count > 0)
    gtk_box_append (page, runn_value_table_new (rows));
}

static void
add_statements (GtkBox *page, RunnValue *statements)
{
  gsize count = runn_value_get_length (statements);
  for (gsize i = 0; i < MIN (count, RUNN_MAX_SHOWN_STATEMENTS); i++)
    {
      g_autofree char *heading = runn_dup_statement_heading (i, count);
      if (count > 1)
        runn_page_add_heading (page, heading);
      add_statement (page, runn_list_get (statements, i));
    }
}

static void
add_stream (GtkBox *page, const char *heading, RunnValue *text)
{
  if (!runn_value_is (text, RUNN_VALUE_STRING) || runn_value_get_length (text) == 0)
    return;
  runn_page_add_heading (page, heading);
  gtk_box_append (page, runn_value_text_new (text, heading));
}

static void
add_command (GtkBox *page, RunnValue *record, RunnValue *code)
{
  g_autoptr (RunnValue) chip = runn_value_to_text (code);
  runn_page_add_summary (page, runn_value_get_string (chip),
                         get_number (code) == 0 ? "creates" : "removes", _("Exit code"));
  add_stream (page, _("Standard Output"), runn_map_get (record, "stdout"));
  add_stream (page, _("Standard Error"), runn_map_get (record, "stderr"));
}

GtkWidget *
runn_response_page_new (const RunnResult *result)
{
  if (!runn_value_has_fields (result->record) || result->arguments == NULL)
    return runn_page_new_empty (_("No Response"), _("This step received nothing itself."));

  GtkBox *page = runn_page_new ();
  RunnValue *response = runn_map_get (result->record, "res");
  RunnValue *statements = runn_map_get (result->details, "statements");
  RunnValue *code = runn_map_get (result->record, "exit_code");
  if (g_strcmp0 (result->runner_type, "http") == 0 && runn_map_get (response, "status") != NULL)
    add_http (page, result, response);
  else if (runn_value_has_fields (statements))
    add_statements (page, statements);
  else if (code != NULL)
    add_command (page, result->record, code);
  else
    runn_page_add_value (page, _("Result"), result->record);
  return runn_page_scroll (page);
}
