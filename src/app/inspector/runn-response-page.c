#include "config.h"

#include "runn-pages.h"

#include <glib/gi18n.h>

#include "runn-bar.h"
#include "runn-display.h"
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
add_cookies (GtkBox *page, RunnField *response)
{
  g_autoptr (RunnField) cookies = runn_field_dup_member (response, "cookies");
  guint count = runn_value_count_fields (runn_field_get_value (cookies));
  g_autofree char *title = g_strdup_printf (_("Cookies (%u)"), count);
  GtkGrid *pairs = count > 0 ? runn_page_add_pairs (page, title, FALSE) : NULL;
  for (guint i = 0; i < count; i++)
    {
      g_autoptr (RunnField) cookie = runn_field_dup_child (cookies, i);
      g_autoptr (RunnField) value = runn_field_dup_member (cookie, "Value");
      runn_pairs_add (pairs, runn_field_get_name (cookie), value);
    }
}

static void
add_redirects (GtkBox *page, RunnField *details)
{
  g_autoptr (RunnField) redirects = runn_field_dup_member (details, "redirects");
  guint count = runn_value_count_fields (runn_field_get_value (redirects));
  g_autofree char *title = g_strdup_printf (_("Redirects (%u)"), count);
  GtkGrid *pairs = count > 0 ? runn_page_add_pairs (page, title, FALSE) : NULL;
  for (guint i = 0; i < count; i++)
    {
      g_autoptr (RunnField) redirect = runn_field_dup_child (redirects, i);
      g_autoptr (RunnField) url = runn_field_dup_member (redirect, "url");
      g_autofree char *status = g_strdup_printf (
          "%d", (int) get_number (runn_map_get (runn_field_get_value (redirect), "status")));
      runn_pairs_add (pairs, status, url);
    }
}

static gint64
get_duration (RunnValue *timings, const char *key)
{
  RunnValue *value = runn_map_get (timings, key);
  return runn_value_is (value, RUNN_VALUE_DURATION) ? runn_value_get_duration (value) : 0;
}

static void
add_timings (GtkBox *page, RunnValue *timings)
{
  static const char *const phases[][2] = {
    { "dns", N_ ("Look-up") },  { "connect", N_ ("Connecting") }, { "tls", N_ ("TLS") },
    { "wait", N_ ("Waiting") }, { "receive", N_ ("Receiving") },
  };
  gint64 whole = 0;
  for (gsize i = 0; i < G_N_ELEMENTS (phases); i++)
    whole += get_duration (timings, phases[i][0]);
  if (whole == 0)
    return;

  g_autofree char *total = runn_format_elapsed (whole);
  g_autofree char *title = g_strdup_printf (_("Timings (%s)"), total);
  GtkGrid *grid = runn_page_add_pairs (page, title, FALSE);
  gint64 start = 0;
  for (int i = 0; i < (int) G_N_ELEMENTS (phases); i++)
    {
      gint64 length = get_duration (timings, phases[i][0]);
      if (length == 0)
        continue;
      g_autofree char *time = runn_format_elapsed (length);
      GtkWidget *bar = runn_bar_new ();
      runn_bar_set (RUNN_BAR (bar), start, length, whole, "accent");
      gtk_grid_attach (grid, g_object_new (GTK_TYPE_LABEL, "label",
                                           _(phases[i][1]), "xalign", 0.0F, NULL), 0, i, 1, 1);
      gtk_grid_attach (grid, bar, 1, i, 1, 1);
      gtk_grid_attach (grid, g_object_new (GTK_TYPE_LABEL, "label", time, "xalign", 1.0F, NULL), 2,
                       i, 1, 1);
      start += length;
    }
  gtk_widget_add_css_class (GTK_WIDGET (grid), "caption");
}

static void
add_http (GtkBox *page, const RunnResult *result, RunnField *response, RunnField *status)
{
  RunnValue *details = runn_field_get_value (result->details);
  const char *reason = runn_map_get_string (details, "reason");
  const char *version = runn_map_get_string (details, "version");
  gint64 code = get_number (runn_field_get_value (status));
  g_autoptr (RunnValue) chip = runn_value_to_text (runn_field_get_value (status));
  g_autofree char *line =
      reason && *reason ? g_strjoin (" · ", reason, version, NULL) : g_strdup (version);
  runn_page_add_summary (page, runn_value_get_string (chip),
                         code >= 400   ? "removes"
                         : code >= 300 ? "changes"
                                       : "creates",
                         line, status);
  add_redirects (page, result->details);
  runn_page_add_headers (page, response, FALSE);
  add_cookies (page, response);
  add_timings (page, runn_map_get (details, "timings"));
  runn_page_add_body (page, &result->response_body);
}

static void
add_statement (GtkBox *page, RunnField *statement)
{
  g_autoptr (RunnField) rows = runn_field_dup_member (statement, "rows");
  g_autoptr (RunnField) affected = runn_field_dup_member (statement, "rows_affected");
  gint64 changed = get_number (runn_field_get_value (affected));
  guint count = runn_value_count_fields (runn_field_get_value (rows));
  g_autofree char *line =
      rows == NULL && changed >= 0
          ? g_strdup_printf (ngettext ("%u row changed", "%u rows changed", changed),
                             (guint) changed)
          : g_strdup_printf (ngettext ("%u row", "%u rows", count), count);
  runn_page_add_summary (page, "SQL", NULL, line, rows ? rows : affected);
  if (count > 0)
    gtk_box_append (page, runn_panel_new (runn_value_table_new (rows)));
}

/* Only the last statement's result is in the record, where a test can reach it. */
static void
add_statements (GtkBox *page, RunnField *statements, guint count, RunnField *record)
{
  for (guint i = 0; i < MIN (count, RUNN_MAX_SHOWN_STATEMENTS); i++)
    {
      g_autofree char *heading = runn_dup_statement_heading (i, count);
      g_autoptr (RunnField) statement = runn_field_dup_child (statements, i);
      if (count > 1)
        runn_page_add_heading (page, heading);
      add_statement (page, i + 1 == count ? record : statement);
    }
}

static void
add_command (GtkBox *page, RunnField *record, RunnField *code)
{
  g_autoptr (RunnValue) chip = runn_value_to_text (runn_field_get_value (code));
  g_autoptr (RunnField) output = runn_field_dup_member (record, "stdout");
  g_autoptr (RunnField) errors = runn_field_dup_member (record, "stderr");
  runn_page_add_summary (page, runn_value_get_string (chip),
                         get_number (runn_field_get_value (code)) == 0 ? "creates" : "removes",
                         _("Exit code"), code);
  runn_page_add_text (page, _("Standard Output"), output);
  runn_page_add_text (page, _("Standard Error"), errors);
}

GtkWidget *
runn_response_page_new (const RunnResult *result)
{
  if (runn_value_count_fields (runn_field_get_value (result->record)) == 0 ||
      result->arguments == NULL)
    return runn_page_new_empty (_("No Response"), _("This step received nothing itself."));

  GtkBox *page = runn_page_new ();
  g_autoptr (RunnField) response = runn_field_dup_member (result->record, "res");
  g_autoptr (RunnField) status = runn_field_dup_member (response, "status");
  g_autoptr (RunnField) statements = runn_field_dup_member (result->details, "statements");
  g_autoptr (RunnField) code = runn_field_dup_member (result->record, "exit_code");
  guint count = runn_value_count_fields (runn_field_get_value (statements));
  if (g_strcmp0 (runn_event_get_runner_type (result->event), "http") == 0 && status != NULL)
    add_http (page, result, response, status);
  else if (count > 0)
    add_statements (page, statements, count, result->record);
  else if (code != NULL)
    add_command (page, result->record, code);
  else
    {
      runn_page_add_tree (page, _("Result"), result->record, NULL);
      runn_page_add_body (page, &result->response_body);
    }
  return runn_page_scroll (page);
}
