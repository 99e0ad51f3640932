#include "config.h"

#include <glib/gstdio.h>

#include "runn-cache.h"
#include "runn-remote-source.h"

static char *top;  /* the server's folder, and the working directory */
static char *host; /* localhost:PORT */

static RunnSource *
new_source (const char *cache_directory, gboolean retains_cache)
{
  g_autoptr (RunnSource) local = runn_file_source_new ();
  g_assert_true (g_file_set_contents ("log", "", 0, NULL));
  return runn_remote_source_new (local, cache_directory, retains_cache);
}

static char *
replace (const char *text, const char *old, const char *new)
{
  GString *result = g_string_new (text);
  g_string_replace (result, old, new, 0);
  return g_string_free (result, FALSE);
}

static GStrv
fetch (RunnSource *source, const char *location, GError **error)
{
  g_autofree char *real = replace (location, "HOST", host);
  return runn_source_fetch (source, real, error);
}

static char *
read_text (RunnSource *source, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) contents = runn_source_read (source, path, &error);
  if (contents == NULL)
    return g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_NOENT)
               ? g_strdup ("missing")
               : replace (error->message, host, "HOST");
  return g_strndup (g_bytes_get_data (contents, NULL), g_bytes_get_size (contents));
}

/* @expected is the files' contents, or the error. */
static void
assert_fetches (RunnSource *source, const char *location, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) paths = fetch (source, location, &error);
  for (GStrv path = paths; paths != NULL && *path != NULL; path++)
    {
      g_autofree char *copy = *path;
      g_assert_true (runn_source_is_remote (source, copy));
      *path = read_text (source, copy);
    }
  g_autofree char *actual =
      paths == NULL ? replace (error->message, host, "HOST") : g_strjoinv (", ", paths);
  g_assert_cmpstr (actual, ==, expected);
}

static void
assert_neighbour (RunnSource *source, const char *location, const char *name, const char *expected)
{
  g_auto (GStrv) paths = fetch (source, location, NULL);
  g_assert_nonnull (paths);
  g_autofree char *directory = g_path_get_dirname (paths[0]);
  g_autofree char *path = g_build_filename (directory, name, NULL);
  g_autofree char *actual = read_text (source, path);
  g_assert_cmpstr (actual, ==, expected);
}

static char *
read_log (void)
{
  char *log = NULL;
  g_assert_true (g_file_get_contents ("log", &log, NULL, NULL));
  return log;
}

static void
test_https (void)
{
  g_autoptr (RunnSource) source = new_source (NULL, FALSE);
  assert_fetches (source, "https://HOST/files/a.yml", "/files/a.yml");
  assert_fetches (source, "https://HOST/files/a.yml?v=1", "/files/a.yml?v=1");
  assert_fetches (source, "https://HOST/files/a.yml?v=2", "/files/a.yml?v=2");
  assert_fetches (source, "https://HOST/files/x%2Fy%20z.yml", "/files/x%2Fy%20z.yml");
  assert_fetches (source, "https://a:b@HOST/files/a.yml", "/files/a.yml Basic YTpi");
  assert_fetches (source, "https://HOST/moved/b.yml", "/files/b.yml");
}

static void
test_https_refusals (void)
{
  g_autoptr (RunnSource) source = new_source (NULL, FALSE);
  assert_fetches (source, "https://HOST/status/404",
                  "cannot fetch https://HOST/status/404: the server answered 404");
  assert_fetches (source, "https://a:secret@HOST/status/500?token=secret",
                  "cannot fetch https://HOST/status/500: the server answered 500");
  assert_fetches (source, "https://HOST/insecure/a.yml",
                  "cannot fetch https://HOST/insecure/a.yml: the server redirects to an address "
                  "that is not https://");
  assert_fetches (source, "https://HOST/files/",
                  "cannot fetch https://HOST/files/: expected https://host/path/to/file");
}

static void
test_certificate_must_name_the_host (void)
{
  g_autoptr (RunnSource) source = new_source (NULL, FALSE);
  g_autofree char *address = replace (host, "localhost", "127.0.0.1");
  g_autofree char *url = g_strdup_printf ("https://%s/files/a.yml", address);
  g_assert_null (fetch (source, url, NULL));
  g_setenv ("GH_HOST", address, TRUE);
  g_assert_null (fetch (source, "github://acme/books/a.yml", NULL));
  g_setenv ("GH_HOST", host, TRUE);
  g_autofree char *log = read_log ();
  g_assert_cmpstr (log, ==, "");
}

static void
test_neighbours_come_on_demand_and_once (void)
{
  g_autoptr (RunnSource) source = new_source (NULL, FALSE);
  const char *book = "https://HOST/files/books/a.yml?v=1";
  assert_neighbour (source, book, "../é #1.json", "/files/%C3%A9%20%231.json");
  assert_neighbour (source, book, "../é #1.json", "/files/%C3%A9%20%231.json");
  assert_neighbour (source, book, "../../status/404", "missing");
  assert_neighbour (source, book, "../../../other-host/a.yml", "missing");
  g_autofree char *log = read_log ();
  g_assert_cmpstr (log, ==, "/files/books/a.yml?v=1\n/files/%C3%A9%20%231.json\n/status/404\n");
}

static void
test_copies_stay_in_the_cache (void)
{
  g_autoptr (RunnSource) source = new_source ("cache", FALSE);
  g_auto (GStrv) paths = fetch (source, "https://HOST/files/..%2F..%2F..%2F..%2F..%2Fout", NULL);
  g_assert_true (runn_source_is_remote (source, paths[0]));
  g_autofree char *beyond = g_strconcat (paths[0], "/../../../../file", NULL);
  g_assert_false (runn_source_is_remote (source, beyond));
  assert_fetches (source, "github://acme/books/../../../../../log",
                  "cannot fetch github://acme/books/../../../../../log: there is no such file");
  assert_fetches (source, "github://../books/a.yml",
                  "cannot fetch github://../books/a.yml: expected github://owner/repository/path");
  assert_neighbour (source, "github://acme/books/a.yml", "link.yml", "missing");
}

static void
test_github (void)
{
  g_autoptr (RunnSource) source = new_source (NULL, FALSE);
  assert_fetches (source, "github://acme/books/sub/b.yml", "acme/books: sub/b.yml");
  assert_fetches (source, "github://acme/books/*.yml", "acme/books: a.yml");
  assert_fetches (source, "github://acme/books/sub/**/*.yml",
                  "acme/books: sub/b.yml, acme/books: sub/deep/c.yml");
  assert_fetches (source, "github://acme/books/*.txt", "");
  assert_neighbour (source, "github://acme/books/a.yml", "sub/données.json",
                    "acme/books: sub/données.json");
  g_autofree char *log = read_log ();
  g_assert_cmpstr (log, ==,
                   "/acme/books.git/info/refs?service=git-upload-pack\n"
                   "/acme/books.git/git-upload-pack\n");
  assert_fetches (source, "github://acme/none/a.yml",
                  "cannot fetch github://acme/none/a.yml: unexpected http status code: 404");
}

static void
test_gists (void)
{
  g_autoptr (RunnSource) source = new_source (NULL, FALSE);
  assert_fetches (source, "gist://one", "gist/one: only.yml");
  assert_fetches (source, "gist://two/b.yml", "gist/two: b.yml");
  assert_fetches (source, "gist://two",
                  "cannot fetch gist://two: name one of its files: a.yml, b.yml");
  assert_fetches (source, "gist://", "cannot fetch gist://: expected gist://id or gist://id/file");
}

static void
test_tokens (void)
{
  g_autoptr (RunnSource) source = new_source (NULL, FALSE);
  const char *location = "github://acme/private/a.yml";
  assert_fetches (source, location,
                  "cannot fetch github://acme/private/a.yml: it does not exist, or it is private "
                  "and GH_TOKEN is not set");
  g_setenv ("GITHUB_TOKEN", "right", TRUE);
  g_setenv ("GH_TOKEN", "wrong", TRUE);
  assert_fetches (source, location,
                  "cannot fetch github://acme/private/a.yml: the server refused the token");
  g_unsetenv ("GH_TOKEN");
  assert_fetches (source, location, "acme/private: a.yml");

  assert_fetches (source, "https://HOST/files/a.yml", "/files/a.yml");
  assert_fetches (source, "github://acme/elsewhere/a.yml",
                  "cannot fetch github://acme/elsewhere/a.yml: cannot redirect from 'localhost' "
                  "to '127.0.0.1'");
  g_unsetenv ("GITHUB_TOKEN");
}

static void
test_only_what_was_made_is_removed (void)
{
  g_mkdir ("used", 0700);
  g_assert_true (g_file_set_contents ("used/mine", "", 0, NULL));
  const char *const directories[] = { "used", "used/new/deeper" };
  for (gsize i = 0; i < G_N_ELEMENTS (directories); i++)
    {
      g_autoptr (RunnSource) source = new_source (directories[i], FALSE);
      g_assert_false (g_file_test ("used/new", G_FILE_TEST_EXISTS));
      assert_fetches (source, "gist://one", "gist/one: only.yml");
      g_autofree char *mine = g_build_filename (top, "used", "mine", NULL);
      g_assert_false (runn_source_is_remote (source, mine));
    }
  g_assert_cmpint (g_remove ("used/mine"), ==, 0);
  g_assert_cmpint (g_rmdir ("used"), ==, 0);
}

static void
test_cache_can_be_retained (void)
{
  RunnSource *source = new_source ("kept", TRUE);
  g_auto (GStrv) paths = fetch (source, "https://HOST/files/a.yml", NULL);
  g_object_unref (source);
  g_assert_nonnull (strstr (paths[0], "/kept/"));
  g_assert_true (g_file_test (paths[0], G_FILE_TEST_IS_REGULAR));
}

static GSubprocess *
start_server (void)
{
  g_autofree char *script =
      g_test_build_filename (G_TEST_DIST, "engine", "data", "remote-server.py", NULL);
  GSubprocess *server =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL,
                        "python3", script, top, NULL);
  g_autoptr (GDataInputStream) output =
      g_data_input_stream_new (g_subprocess_get_stdout_pipe (server));
  g_autofree char *port = g_data_input_stream_read_line (output, NULL, NULL, NULL);
  g_assert_nonnull (port);
  host = g_strconcat ("localhost:", port, NULL);
  return server;
}

/* Nothing of the user's may lead a request away from loopback. */
static void
isolate (void)
{
  const char *const names[] = { "GH_TOKEN",   "GITHUB_TOKEN", "https_proxy", "HTTPS_PROXY",
                                "http_proxy", "HTTP_PROXY",   "all_proxy",   "ALL_PROXY" };
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    g_unsetenv (names[i]);
  g_setenv ("SSL_CERT_FILE", "cert.pem", TRUE);
  g_setenv ("GH_HOST", host, TRUE);
  g_setenv ("HOME", top, TRUE);
  g_setenv ("XDG_CONFIG_HOME", top, TRUE);
  g_assert_cmpint (g_chdir (top), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  top = g_dir_make_tmp ("runn-remote-XXXXXX", NULL);
  g_autoptr (GSubprocess) server = start_server ();
  isolate ();

  g_test_add_func ("/remote/https", test_https);
  g_test_add_func ("/remote/https-refusals", test_https_refusals);
  g_test_add_func ("/remote/certificate", test_certificate_must_name_the_host);
  g_test_add_func ("/remote/neighbours", test_neighbours_come_on_demand_and_once);
  g_test_add_func ("/remote/no-escape", test_copies_stay_in_the_cache);
  g_test_add_func ("/remote/github", test_github);
  g_test_add_func ("/remote/gists", test_gists);
  g_test_add_func ("/remote/tokens", test_tokens);
  g_test_add_func ("/remote/cache-removed", test_only_what_was_made_is_removed);
  g_test_add_func ("/remote/cache-retained", test_cache_can_be_retained);
  int status = g_test_run ();

  g_output_stream_close (g_subprocess_get_stdin_pipe (server), NULL, NULL);
  g_subprocess_wait (server, NULL, NULL);
  runn_cache_remove_tree (top);
  return status;
}
