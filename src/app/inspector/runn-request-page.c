#include "config.h"

#include "runn-pages.h"

#include <glib/gi18n.h>

#include "runn-sections.h"

static void
add_http (GtkBox *page, const RunnResult *result)
{
  RunnValue *details = result->details;
  runn_page_add_summary (page, runn_map_get_string (details, "method"), NULL,
                         runn_map_get_string (details, "url"));
  runn_page_add_headers (page, runn_map_get (details, "headers"), TRUE);
  runn_page_add_body (page, result->request_body, runn_map_get (details, "body"));
}

static void
add_statements (GtkBox *page, RunnValue *statements)
{
  gsize count = runn_value_get_length (statements);
  for (gsize i = 0; i < MIN (count, RUNN_MAX_SHOWN_STATEMENTS); i++)
    {
      g_autofree char *heading = runn_dup_statement_heading (i, count);
      runn_page_add_code (page, heading, runn_map_get (runn_list_get (statements, i), "query"));
    }
}

static void
add_command (GtkBox *page, RunnValue *details)
{
  runn_page_add_code (page, _("Command"), runn_map_get (details, "command"));
  runn_page_add_code (page, _("Shell"), runn_map_get (details, "shell"));
  runn_page_add_code (page, _("Standard Input"), runn_map_get (details, "stdin"));
}

GtkWidget *
runn_request_page_new (const RunnResult *result)
{
  if (result->details == NULL && runn_value_is_nothing (result->arguments))
    return runn_page_new_empty (_("No Request"), _("This step sent nothing itself."));

  GtkBox *page = runn_page_new ();
  RunnValue *statements = runn_map_get (result->details, "statements");
  if (runn_map_get_string (result->details, "method") != NULL)
    add_http (page, result);
  else if (runn_value_has_fields (statements))
    add_statements (page, statements);
  else if (runn_map_get (result->details, "command") != NULL)
    add_command (page, result->details);
  else
    runn_page_add_value (page, _("Arguments"), result->arguments);
  return runn_page_scroll (page);
}
