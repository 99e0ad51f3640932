#include "config.h"

#include "runn-commands.h"

#include "runn-json.h"
#include "runn-listing.h"
#include "runn-setup.h"
#include "runn-table.h"

#define SHORT_ID_LENGTH 7

char *
runn_shorten_path (const char *path)
{
  g_autofree char *valid = g_utf8_make_valid (path, -1);
  GString *shortened = g_string_new (NULL);
  const char *at = valid;

  for (const char *slash; (slash = strchr (at, '/')) != NULL; at = slash + 1)
    {
      if (slash > at)
        g_string_append_unichar (shortened, g_utf8_get_char (at));
      g_string_append_c (shortened, '/');
    }
  return g_string_free (g_string_append (shortened, at), FALSE);
}

static const char *
get_text (RunnValue *item, const char *key)
{
  const char *text = runn_map_get_string (item, key);
  return text != NULL ? text : "";
}

static void
append_table (GString *out, RunnValue *items, gboolean is_long)
{
  g_autoptr (RunnTable) table = runn_table_new ("lllrl");

  runn_table_add_row (table, (const char *[]){ "id:", "desc:", "if:", "steps:", "path" });
  for (gsize i = 0; i < runn_value_get_length (items); i++)
    {
      RunnValue *item = runn_list_get (items, i);
      const char *path = get_text (item, "path");
      g_autofree char *id = g_strdup (get_text (item, "id"));
      g_autofree char *short_path = is_long ? NULL : runn_shorten_path (path);
      g_autofree char *steps =
          runn_json_to_string (runn_map_get (item, "steps_count"), RUNN_JSON_COMPACT);

      if (!is_long)
        id[SHORT_ID_LENGTH] = '\0';
      runn_table_add_row (table,
                          (const char *[]){ id, get_text (item, "desc"), get_text (item, "if"),
                                            steps, is_long ? path : short_path });
    }
  runn_table_append (table, out, TRUE);
}

int
runn_command_list (RunnOptions *options, RunnConsole *console, GError **error)
{
  g_auto (RunnSetup) setup = { 0 };
  g_autoptr (GString) out = g_string_new (NULL);

  if (!runn_setup_init (&setup, options, console, error))
    return EXIT_FAILURE;

  g_autoptr (RunnValue) items =
      runn_listing_new (setup.plan, runn_loader_get_environment (setup.loader));
  if (g_strcmp0 (options->format, "json") == 0)
    {
      runn_json_write (out, items, RUNN_JSON_INDENT | RUNN_JSON_ESCAPE_HTML, NULL);
      g_string_append_c (out, '\n');
    }
  else
    append_table (out, items, options->is_long);
  runn_console_print (console, RUNN_STREAM_STDOUT, out);
  return EXIT_SUCCESS;
}
