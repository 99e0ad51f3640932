#include "config.h"

#include "shop.h"

#include <libsoup/soup.h>

struct _Shop
{
  SoupServer *server;
  GString *log;
};

static void
serve_cb (SoupServer *server,
          SoupServerMessage *message,
          const char *path,
          GHashTable *query,
          gpointer user_data)
{
  Shop *self = user_data;
  g_autofree char *word = g_strconcat (path, " ", NULL);
  g_auto (GStrv) between = g_strsplit (g_string_append (self->log, word)->str, word, -1);
  char *body =
      g_strdup_printf ("{\"path\": \"%s\", \"count\": %u}", path, g_strv_length (between) - 1);
  soup_server_message_set_status (message, g_str_equal (path, "/refuse") ? 402 : 200, NULL);
  soup_server_message_set_response (message, "application/json", SOUP_MEMORY_TAKE, body,
                                    strlen (body));
  if (g_str_equal (path, "/hang"))
    soup_server_message_pause (message);
}

Shop *
shop_new (void)
{
  Shop *self = g_new (Shop, 1);
  *self = (Shop){ soup_server_new (NULL, NULL), g_string_new (NULL) };
  soup_server_add_handler (self->server, NULL, serve_cb, self, NULL);
  g_assert_true (soup_server_listen_local (self->server, 0, SOUP_SERVER_LISTEN_IPV4_ONLY, NULL));
  return self;
}

void
shop_free (Shop *self)
{
  soup_server_disconnect (self->server);
  g_object_unref (self->server);
  g_string_free (self->log, TRUE);
  g_free (self);
}

void
shop_write (Shop *self, Desk *desk, const char *name, const char *rest)
{
  g_autoslist (GUri) uris = soup_server_get_uris (self->server);
  g_autofree char *runbook =
      g_strdup_printf ("runners: {req: {endpoint: 'http://127.0.0.1:%d', timeout: 0s}}\n%s",
                       g_uri_get_port (uris->data), rest);
  desk_write (desk, name, runbook);
}

const char *
shop_get_log (Shop *self)
{
  return self->log->str;
}

void
desk_await_pause (Desk *desk, const char *place)
{
  RunnRunModel *run = runn_project_get_run (desk_project (desk));
  WAIT_UNTIL (runn_run_model_takes_commands (run) || !desk_is_running (desk));
  g_assert_true (desk_is_running (desk));
  RunnItem *paused = runn_run_model_get_paused_item (run);
  g_assert_cmpstr (paused ? runn_item_get_name (paused) : "", ==,
                   strrchr (place, ':') ? strrchr (place, ':') + 1 : place);
  g_assert_true (paused == NULL || paused == desk_find (desk, place));
}

void
desk_await_end (Desk *desk)
{
  RunnRunModel *run = runn_project_get_run (desk_project (desk));
  WAIT_UNTIL (runn_run_model_takes_commands (run) || !desk_is_running (desk));
  g_assert_false (desk_is_running (desk));
}

void
desk_pause_on_failure (Desk *desk)
{
  g_settings_reset (runn_window_get_settings (desk->window), "pause-on-failure");
}

void
desk_replace (Desk *desk, const char *old, const char *text)
{
  GtkTextBuffer *buffer = runn_document_get_buffer (desk_document (desk));
  GtkTextIter first, start, end;
  gtk_text_buffer_get_start_iter (buffer, &first);
  g_assert_true (gtk_text_iter_forward_search (&first, old, 0, &start, &end, NULL));
  gtk_text_buffer_delete_interactive (buffer, &start, &end, TRUE);
  gtk_text_buffer_insert_interactive (buffer, &start, text, -1, TRUE);
}
