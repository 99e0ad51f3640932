#include "config.h"

#include "runn-commands.h"

#include "http/runn-http-coverage.h"
#include "runn-error.h"
#include "runn-json.h"
#include "runn-table.h"

typedef struct
{
  gsize covered;
  gsize all;
} Share;

static RunnValue *
sort_by_name (RunnValue *map)
{
  g_autofree guint *order = runn_map_dup_sorted_order (map);
  g_auto (RunnBuilder) sorted = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    runn_builder_put_entry (&sorted, runn_map_get_key (map, order[i]),
                            runn_value_ref (runn_map_get_value (map, order[i])));
  return runn_builder_end_map (&sorted);
}

static void
append_json (GString *out, RunnValue *specs)
{
  g_auto (RunnBuilder) list = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (specs); i++)
    {
      RunnValue *spec = runn_list_get (specs, i);
      runn_builder_add (&list, runn_map_with (spec, "coverages",
                                              sort_by_name (runn_map_get (spec, "coverages"))));
    }
  g_autoptr (RunnValue) whole =
      runn_map_new (RUNN_ROLE_NONE, "specs",
                    list.length > 0 ? runn_builder_end_list (&list) : runn_value_null (), NULL);
  runn_json_write (out, whole, RUNN_JSON_INDENT | RUNN_JSON_ESCAPE_HTML, NULL);
  g_string_append_c (out, '\n');
}

static Share
add_share (Share share, RunnValue *spec)
{
  RunnValue *counts = runn_map_get (spec, "coverages");
  for (gsize i = 0; i < runn_value_get_length (counts); i++, share.all++)
    share.covered += runn_value_get_integer (runn_map_get_value (counts, i)) > 0;
  return share;
}

static void
add_share_row (RunnTable *table, const char *indent, const char *name, Share share)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd (number, sizeof number, "%.1f",
                   100.0 * (double) share.covered / (double) MAX (share.all, 1));
  g_autofree char *label = g_strconcat (indent, name, NULL);
  g_autofree char *percent = g_strconcat (number, "%", NULL);
  runn_table_add_row (table, (const char *[]){ label, percent });
}

static void
add_operation_rows (RunnTable *table, RunnValue *counts)
{
  for (gsize i = 0; i < runn_value_get_length (counts); i++)
    {
      g_autofree char *label =
          g_strconcat ("    ", runn_value_get_string (runn_map_get_key (counts, i)), NULL);
      g_autofree char *count =
          runn_json_to_string (runn_map_get_value (counts, i), RUNN_JSON_COMPACT);
      runn_table_add_row (table, (const char *[]){ label, g_str_equal (count, "0") ? "" : count });
    }
}

static void
append_table (GString *out, RunnValue *specs, gboolean is_long)
{
  g_autoptr (RunnTable) table = runn_table_new ("lr");
  Share total = { 0 };
  for (gsize i = 0; i < runn_value_get_length (specs); i++)
    total = add_share (total, runn_list_get (specs, i));

  runn_table_add_row (table, (const char *[]){ "Spec", is_long ? "Coverage/Count" : "Coverage" });
  add_share_row (table, "", "Total", total);
  for (gsize i = 0; i < runn_value_get_length (specs); i++)
    {
      RunnValue *spec = runn_list_get (specs, i);
      add_share_row (table, "  ", runn_map_get_string (spec, "key"),
                     add_share ((Share){ 0 }, spec));
      if (is_long)
        add_operation_rows (table, runn_map_get (spec, "coverages"));
    }
  runn_table_append (table, out, TRUE);
}

static RunnValue *
measure (RunnSetup *setup, GError **error)
{
  return runn_http_coverage_measure (setup->loader, setup->plan, setup->suite.vars, error);
}

gboolean
runn_coverage_save (RunnSetup *setup, const char *path, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (RunnValue) specs = measure (setup, error);
  if (specs == NULL)
    return FALSE;
  append_json (out, specs);
  return runn_file_save (path, out->str, out->len, error);
}

int
runn_command_coverage (RunnOptions *options, RunnConsole *console, GError **error)
{
  g_auto (RunnSetup) setup = { 0 };
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (RunnValue) specs =
      runn_setup_init (&setup, options, console, error) ? measure (&setup, error) : NULL;
  if (specs == NULL)
    return EXIT_FAILURE;

  if (g_strcmp0 (options->format, "json") == 0)
    append_json (out, specs);
  else if (runn_value_get_length (specs) > 0)
    append_table (out, specs, options->is_long);
  else
    {
      g_set_error_literal (
          error, RUNN_ERROR, RUNN_ERROR_INVALID,
          "could not find any specs: give an HTTP runner `openapi3`, or use --http-openapi3");
      return EXIT_FAILURE;
    }
  runn_console_print (console, RUNN_STREAM_STDOUT, out);
  return EXIT_SUCCESS;
}
