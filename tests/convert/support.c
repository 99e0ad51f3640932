#include "config.h"

#include "support.h"

#include "runn-error.h"
#include "runn-runner-kinds.h"

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
log_headers (GString *log, SoupMessageHeaders *headers)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  SoupMessageHeadersIter iter;
  soup_message_headers_iter_init (&iter, headers);
  for (const char *name, *value; soup_message_headers_iter_next (&iter, &name, &value);)
    {
      g_autofree char *line = g_strdup_printf ("  %s: %s\n", name, value);
      if (!g_regex_match_simple ("^  (Host: 127|Content-Length|Connection|Accept-Encoding|Expect|"
                                 "Accept: \\*/\\*|User-Agent: (curl|runn)|Content-Type: multipart)",
                                 line, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        g_ptr_array_add (lines, g_steal_pointer (&line));
    }
  g_ptr_array_sort (lines, compare_lines);
  for (guint i = 0; i < lines->len; i++)
    g_string_append (log, lines->pdata[i]);
}

static void
log_body (GString *log, SoupMessageHeaders *headers, GBytes *body)
{
  log_headers (log, headers);
  gsize length;
  const char *data = g_bytes_get_data (body, &length);
  for (gsize i = 0; i < length; i++)
    g_string_append_printf (log, g_ascii_isprint (data[i]) ? "%c" : "\\x%02x", (guchar) data[i]);
  g_string_append (log, length > 0 ? "\n" : "");
}

static void
request_cb (SoupServer *server,
            SoupServerMessage *message,
            const char *path,
            GHashTable *query,
            gpointer user_data)
{
  Server *self = user_data;
  SoupMessageHeaders *headers = soup_server_message_get_request_headers (message);
  g_autoptr (GBytes) body =
      soup_message_body_flatten (soup_server_message_get_request_body (message));
  g_autoptr (GString) raw_query =
      g_string_new (g_uri_get_query (soup_server_message_get_uri (message)));
  g_string_replace (raw_query, "+", "%20", 0);
  g_string_append_printf (self->log, "%s %s%s%s\n", soup_server_message_get_method (message), path,
                          raw_query->len > 0 ? "?" : "", raw_query->str);

  g_autoptr (SoupMultipart) parts = soup_multipart_new_from_message (headers, body);
  if (parts == NULL)
    log_body (self->log, headers, body);
  for (int i = 0; parts != NULL && i < soup_multipart_get_length (parts); i++)
    {
      GBytes *content;
      soup_multipart_get_part (parts, i, &headers, &content);
      log_body (self->log, headers, content);
    }

  soup_server_message_set_status (message, self->answer != NULL ? 200 : 204, NULL);
  if (self->answer != NULL)
    self->answer (message, path);
}

void
server_start (Server *self)
{
  self->server = soup_server_new ("raw-paths", TRUE, NULL);
  self->log = g_string_new (NULL);
  soup_server_add_handler (self->server, NULL, request_cb, self, NULL);
  g_autoptr (GSocketAddress) address = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autofree char *authority = NULL;
  self->listening = runn_soup_listen (self->server, address, &authority, NULL);
  g_assert_nonnull (self->listening);
  self->url = g_strconcat ("http://", authority, NULL);
}

char *
server_take_log (Server *self)
{
  char *log = g_strdup (self->log->str);
  g_string_truncate (self->log, 0);
  return log;
}

void
server_clear (Server *self)
{
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  runn_soup_stop_listening (&self->listening);
  soup_server_disconnect (self->server);
  g_object_unref (self->server);
  g_string_free (self->log, TRUE);
  g_free (self->url);
}

RunnText *
text_new (const char *contents)
{
  g_autoptr (GBytes) bytes = g_bytes_new (contents, strlen (contents));
  return runn_text_new ("book.yml", bytes);
}

RunnLoaderOptions
loader_options_new (const char *book, const char *const *environment)
{
  const char *directory = g_test_get_filename (G_TEST_DIST, "convert", "data", NULL);
  g_autofree char *path = g_canonicalize_filename ("book.yml", directory);
  g_autoptr (GBytes) bytes = g_bytes_new (book, strlen (book));
  RunnSource *source = runn_file_source_new ();
  runn_file_source_replace (RUNN_FILE_SOURCE (source), path, bytes);
  return (RunnLoaderOptions){ .source = source,
                              .kinds = runn_runner_kinds_get (),
                              .directory = directory,
                              .environment = environment };
}

static void
finished_cb (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static void
wait_for (GAsyncResult **result)
{
  while (*result == NULL)
    g_main_context_iteration (NULL, TRUE);
}

static void
step_finished_cb (RunnSuite *suite, RunnEvent *event, GPtrArray *events)
{
  g_autoptr (RunnProblem) problem = runn_event_dup_problem (event, RUNN_MASK_AS_STARS);
  if (problem != NULL)
    g_error ("%s in:\n%s", problem->message,
             runn_text_get_data (runn_event_get_trail (event)->book->text));
  g_ptr_array_add (events, runn_event_ref (event));
}

GPtrArray *
run_book (const char *book, const char *const *environment)
{
  RunnLoaderOptions options = loader_options_new (book, environment);
  g_autoptr (RunnSource) source = options.source;
  g_autoptr (RunnLoader) loader = runn_loader_new (&options);
  g_autoptr (GPtrArray) paths = g_ptr_array_new ();
  g_autoptr (GError) error = NULL;
  g_ptr_array_add (paths, "book.yml");
  g_autoptr (RunnPlan) plan = runn_plan_new (loader, paths, NULL, &error);
  if (plan == NULL)
    g_error ("%s in:\n%s", runn_error_describe (error), book);
  g_autoptr (RunnSuite) suite =
      runn_suite_new (loader, plan, &(RunnSuiteOptions){ .wants_details = TRUE }, &error);
  g_assert_no_error (error);

  GPtrArray *events = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_event_unref);
  g_autoptr (GAsyncResult) result = NULL;
  g_signal_connect (suite, "event::step-finished", G_CALLBACK (step_finished_cb), events);
  runn_suite_run_async (suite, NULL, finished_cb, &result);
  wait_for (&result);
  g_assert_true (runn_suite_run_finish (suite, result));
  return events;
}

char *
run_shell (const char *script, const char *const *environment)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_subprocess_launcher_set_environ (launcher, (char **) environment);
  g_subprocess_launcher_setenv (launcher, "PATH", g_getenv ("PATH"), TRUE);
  g_subprocess_launcher_set_cwd (launcher,
                                 g_test_get_filename (G_TEST_DIST, "convert", "data", NULL));
  g_autofree char *quiet = g_strconcat ("curl () { command curl -q -sS \"$@\"; }\n", script, NULL);
  g_autoptr (GSubprocess) shell =
      g_subprocess_launcher_spawn (launcher, NULL, "bash", "-ec", quiet, NULL);

  g_autoptr (GAsyncResult) result = NULL;
  char *output = NULL;
  g_subprocess_communicate_utf8_async (shell, NULL, NULL, finished_cb, &result);
  wait_for (&result);
  g_assert_true (g_subprocess_communicate_utf8_finish (shell, result, &output, NULL, NULL));
  if (!g_subprocess_get_successful (shell))
    g_error ("this failed:\n%s", script);
  return output;
}
