#include "config.h"

#include "runn-pages.h"

#include <glib/gi18n.h>

#include "runn-field-view.h"
#include "runn-sections.h"

static void
add_http (GtkBox *page, const RunnResult *result, const char *method)
{
  g_autoptr (RunnField) url = runn_field_dup_member (result->details, "url");
  GtkBox *summary = runn_page_add_summary (page, method, NULL, NULL, NULL);
  if (url != NULL)
    {
      GtkWidget *view = runn_field_view_new_wrapped (url);
      gtk_widget_set_valign (view, GTK_ALIGN_CENTER);
      gtk_box_append (summary, view);
    }
  runn_page_add_headers (page, result->details, TRUE);
  runn_page_add_body (page, &result->request_body);
}

static void
add_statements (GtkBox *page, RunnField *statements, guint count)
{
  for (guint i = 0; i < MIN (count, RUNN_MAX_SHOWN_STATEMENTS); i++)
    {
      g_autofree char *heading = runn_dup_statement_heading (i, count);
      g_autoptr (RunnField) statement = runn_field_dup_child (statements, i);
      runn_page_add_code (page, heading, statement, "query");
      runn_page_add_code (page, _("Parameters"), statement, "params");
    }
}

static void
add_command (GtkBox *page, RunnField *details)
{
  g_autoptr (RunnField) input = runn_field_dup_member (details, "stdin");
  runn_page_add_code (page, _("Command"), details, "command");
  runn_page_add_code (page, _("Shell"), details, "shell");
  runn_page_add_text (page, _("Standard Input"), input);
}

GtkWidget *
runn_request_page_new (const RunnResult *result)
{
  RunnValue *details = runn_field_get_value (result->details);
  if (details == NULL && runn_value_is_nothing (runn_field_get_value (result->arguments)))
    return runn_page_new_empty (_("No Request"), _("This step sent nothing itself."));

  GtkBox *page = runn_page_new ();
  g_autoptr (RunnField) statements = runn_field_dup_member (result->details, "statements");
  guint count = runn_value_count_fields (runn_field_get_value (statements));
  if (runn_map_get_string (details, "method") != NULL && runn_map_get (details, "url") != NULL)
    add_http (page, result, runn_map_get_string (details, "method"));
  else if (count > 0)
    add_statements (page, statements, count);
  else if (runn_map_get (details, "command") != NULL)
    add_command (page, result->details);
  else
    runn_page_add_tree (page, _("Arguments"), result->arguments, NULL);
  return runn_page_scroll (page);
}
