#include "config.h"

#include "runn-step-curl.h"
#include "support.h"

#define SECRET "p&w d+hush"

static const char *const requests[] = {
  "/plain: {get: {}}",
  "/a%2Fb/é c?x=1&y[]=it's&z: {head: {}}",
  "/empty: {post: {}}",
  "/h: {purge: {headers: {X-Two: [a, b], X-None: '', Host: shop.test, User-Agent: it's me}}}",
  "/json: {put: {body: {application/json: {n: '{{ vars.n }}', s: \"it's \\\\${HOME} `x` é\"}}}}",
  "/get: {get: {body: {text/plain: \"@note.txt\\r\\n\\ttwo\\n\"}}}",
  "/form: {post: {body: {application/x-www-form-urlencoded: {a: [1, x y], b: {c: '&'}}}}}",
  "/bytes: {post: {body: {image/png: !!binary AAH/}}}",
  "/file: {post: {body: {image/png: {filename: dot.png}}}}",
  "/parts: {post: {body: {multipart/form-data: [{a: '@x;type=y'}, {b: note.txt}, {n: 7}]}}}",
  "/parts: {post: {body: {multipart/form-data: {a: {file: dot.png, filename: 'x;y.png'}}}}}",
  "/parts: {post: {body: {multipart/form-data: {b: {text: 'a \"b\"; c', type: text/x-own}}}}}",
  "/parts: {post: {body: {multipart/form-data: {c: ['file://dot.png', {text: note.txt}]}}}}",
  "/secret?a=1&key={{ urlencode(env.PASSWORD) }}&b: {get: {headers: {X-Key: '<${PASSWORD}>'}}}",
  "/secret: {post: {body: {application/x-www-form-urlencoded: {a: 1, p: '${PASSWORD}', z: 2}}}}",
  "/secret: {post: {headers: {Authorization: 'Bearer ${TOKEN}'}, body: {application/json: {t: '${TOKEN}'}}}}",
};

static char *
dup_from_text (const char *book, guint step, const char *const *environment, GError **error)
{
  RunnLoaderOptions options = loader_options_new (book, environment);
  g_autoptr (RunnSource) source = options.source;
  return runn_step_dup_curl (&options, "book.yml", step, error);
}

static void
check_command (Server *server,
               char *command_take,
               const char *const *environment,
               const char *expected)
{
  g_autofree char *command = command_take;
  g_assert_nonnull (command);
  g_test_message ("%s", command);
  g_assert_null (strstr (command, "hush"));
  g_free (run_shell (command, environment));
  g_autofree char *sent = server_take_log (server);
  g_assert_cmpstr (sent, ==, expected);
}

static void
test_sends_the_same (gconstpointer request)
{
  static const char *const environment[] = { "PASSWORD=" SECRET, "TOKEN=hush-4711-4711", NULL };
  g_auto (Server) server = { 0 };
  server_start (&server);
  g_autofree char *book = g_strdup_printf ("runners: {req: '%s/v1?k=1'}\nvars: {n: 7}\n"
                                           "secrets: [env.PASSWORD]\nsteps:\n- req:\n    %s\n",
                                           server.url, (const char *) request);
  g_autoptr (GPtrArray) events = run_book (book, environment);
  g_autofree char *expected = server_take_log (&server);
  check_command (&server, runn_event_dup_curl (events->pdata[0], NULL), environment, expected);
  check_command (&server, dup_from_text (book, 0, environment, NULL), environment, expected);
}

static void
test_leaves_the_unknown_visible (void)
{
  static const char book[] =
      "runners: {req: {endpoint: '${BASE}', notFollowRedirect: true, skipVerify: true}}\n"
      "vars: {page: 2}\n"
      "steps:\n"
      "- req:\n"
      "    /users/{{ steps[0].res.body.id }}?page={{ vars.page }}:\n"
      "      put:\n"
      "        headers: {Authorization: 'Bearer {{ token }}', X-Key: '${KEY}',\n"
      "                  X-Sum: '{{ toBase64(env.KEY) }}'}\n"
      "        body: {application/json: '{{ previous.res.body }}'}\n"
      "- test: true\n"
      "- exec: {command: ls}\n";
  static const char *const environment[] = { NULL };
  g_autofree char *command = dup_from_text (book, 0, environment, NULL);
  g_assert_cmpstr (command, ==,
                   "curl -X PUT \"$BASE\"'/users/{{ steps[0].res.body.id }}?page=2' --globoff \\\n"
                   "  -H 'Authorization: Bearer {{ token }}' \\\n"
                   "  -H 'X-Key: '\"$KEY\" \\\n"
                   "  -H 'X-Sum: {{ toBase64(env.KEY) }}' \\\n"
                   "  -H 'Content-Type: application/json' \\\n"
                   "  --data-raw '{{ previous.res.body }}' \\\n"
                   "  --insecure");
  for (guint step = 1; step <= 3; step++)
    {
      g_autoptr (GError) error = NULL;
      g_assert_null (dup_from_text (book, step, environment, &error));
      g_assert_cmpstr (error->message, ==, "only an HTTP step can be copied as a curl command");
    }
}

static void
test_hides_written_credentials (void)
{
  static const char book[] = "runners: {req: 'https://kim:pw@shop.test'}\n"
                             "steps:\n"
                             "- req: {/: {get: {}}}\n"
                             "- req: {/: {get: {headers: {authorization: Bearer abc}}}}\n";
  static const char *const environment[] = { NULL };
  g_autofree char *basic = dup_from_text (book, 0, environment, NULL);
  g_autofree char *bearer = dup_from_text (book, 1, environment, NULL);
  g_assert_cmpstr (
      basic, ==,
      "curl https://shop.test/ \\\n  -H 'Authorization: Basic '\"$AUTHORIZATION\" \\\n  --location");
  g_assert_cmpstr (
      bearer, ==,
      "curl https://shop.test/ \\\n  -H 'Authorization: Bearer '\"$AUTHORIZATION\" \\\n  --location");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (requests); i++)
    {
      g_autofree char *name = g_strdup_printf ("/step-curl/sends-the-same/%" G_GSIZE_FORMAT, i);
      g_test_add_data_func (name, requests[i], test_sends_the_same);
    }
  g_test_add_func ("/step-curl/leaves-the-unknown-visible", test_leaves_the_unknown_visible);
  g_test_add_func ("/step-curl/hides-written-credentials", test_hides_written_credentials);
  return g_test_run ();
}
