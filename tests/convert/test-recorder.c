#include "config.h"

#include "runn-json.h"
#include "runn-recorder.h"
#include "runn-vars.h"
#include "support.h"

typedef struct
{
  Server server;
  RunnRecorder *recorder;
  RunnText *text;
  RunnValue *lifted;
  GString *told; /* the signals */
} Fixture;

/* Changes with each login, so that only a runbook which links its values can replay. */
static guint login;

static void
reply (SoupServerMessage *message, const char *type, char *body_take)
{
  soup_server_message_set_response (message, type, SOUP_MEMORY_TAKE, body_take, strlen (body_take));
}

static void
answer_packed (SoupServerMessage *message)
{
  static const char packed[] =
      "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\xcb\xc8\x04\x00\xac\x2a\x93\xd8\x02\x00\x00\x00";
  soup_message_headers_append (soup_server_message_get_response_headers (message),
                               "Content-Encoding", "gzip");
  soup_server_message_set_response (message, "text/plain", SOUP_MEMORY_STATIC, packed,
                                    sizeof packed - 1);
}

static void
answer (SoupServerMessage *message, const char *path)
{
  SoupMessageHeaders *headers = soup_server_message_get_response_headers (message);
  SoupMessageBody *body = soup_server_message_get_request_body (message);
  g_autofree char *cookie =
      g_strdup_printf ("sid=s%u; Domain=127.0.0.1; Path=/v1; Secure; HttpOnly", login);
  g_autofree char *location = g_strdup_printf (
      "http://%s/v1/orders/%u?code=code-%u#top",
      soup_message_headers_get_one (soup_server_message_get_request_headers (message), "Host"),
      login + 1, login);
  if (g_str_equal (path, "/v1/page"))
    reply (message, "text/html",
           g_strdup_printf ("<input name=\"csrf\" type=\"hidden\" value=\"form-%u\">", login));
  else if (g_str_equal (path, "/v1/login"))
    {
      soup_message_headers_append (headers, "Set-Cookie", cookie);
      reply (message, "application/json",
             g_strdup_printf ("{\"token\": \"token-%u\", \"user\": {\"id\": %u}}", login, login));
    }
  else if (g_str_equal (path, "/v1/orders"))
    {
      soup_message_headers_append (headers, "Location", location);
      soup_server_message_set_status (message, SOUP_STATUS_SEE_OTHER, NULL);
    }
  else if (g_str_equal (path, "/v1/packed"))
    answer_packed (message);
  else if (g_str_equal (path, "/v1/echo"))
    soup_server_message_set_response (message, "image/png", SOUP_MEMORY_COPY, body->data,
                                      body->length);
}

static void
recorded_cb (RunnRecorder *recorder, RunnImport *step, const char *summary, Fixture *self)
{
  g_autoptr (RunnInsertion) insertion = runn_recorder_append (recorder, step, self->text, NULL);
  g_autoptr (RunnText) before = self->text;
  self->text = runn_edit_apply (insertion->edit, before);
  runn_value_replace (&self->lifted, runn_vars_with_all (self->lifted, insertion->lifted));
  g_string_append_printf (self->told, "%s\n", summary);
}

static void
failed_cb (RunnRecorder *recorder, const char *message, Fixture *self)
{
  g_string_append (self->told, "failed\n");
}

static void
set_up (Fixture *self, gconstpointer data)
{
  login = 1001;
  self->server.answer = answer;
  server_start (&self->server);
  g_autofree char *base = g_strconcat (self->server.url, "/v1", NULL);
  self->recorder = runn_recorder_new (base, &(RunnRecorderOptions){ 0 }, NULL);
  self->text = text_new ("");
  self->lifted = runn_value_empty_map ();
  self->told = g_string_new (NULL);
  g_signal_connect (self->recorder, "recorded", G_CALLBACK (recorded_cb), self);
  g_signal_connect (self->recorder, "failed", G_CALLBACK (failed_cb), self);
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  g_clear_object (&self->recorder);
  server_clear (&self->server);
  runn_text_unref (self->text);
  runn_value_unref (self->lifted);
  g_string_free (self->told, TRUE);
}

/* What @script prints, with the recorder's address as $R both ways. */
static void
check_shell (Fixture *self, const char *script, const char *expected)
{
  const char *url = runn_recorder_get_url (self->recorder);
  g_autofree char *variable = g_strconcat ("R=", url, NULL);
  g_autofree char *printed = run_shell (script, (const char *[]){ variable, NULL });
  g_autoptr (GString) output = g_string_new (printed);
  g_string_replace (output, url, "$R", 0);
  g_assert_cmpstr (output->str, ==, expected);
}

static void
test_login_replays (Fixture *self, gconstpointer data)
{
  check_shell (
      self,
      "exec >/dev/null\n"
      "curl $R/page $R/app.js\n"
      "curl $R/login -d 'csrf=form-1001&user=kim&password=tea+%26+cake' -e $R/page?cake\n"
      "curl $R/users/1001 -H 'Authorization: Bearer token-1001' -b 'sid=s1001; theme=dark'\n"
      "curl -L $R/orders --json '{\"userId\": 1001, \"count\": 2}'",
      "");
  g_assert_cmpstr (self->told->str, ==,
                   "GET /v1/page 200\nPOST /v1/login 200\nGET /v1/users/1001 200\n"
                   "POST /v1/orders 303\nGET /v1/orders/1002 200\n");
  g_autofree char *lifted = runn_json_to_string (self->lifted, RUNN_JSON_COMPACT);
  const char *book = runn_text_get_data (self->text);
  g_test_message ("%s", book);
  g_assert_cmpstr (lifted, ==, "{\"PASSWORD\":\"tea & cake\"}");
  g_assert_null (strstr (book, "cake"));
  g_assert_nonnull (strstr (book, "  - steps.post_login.res.body.token\n"));
  g_assert_nonnull (strstr (book, "&& \"token\" in current.res.body\n"));

  login = 2001;
  g_free (server_take_log (&self->server));
  g_ptr_array_unref (run_book (book, (const char *[]){ "PASSWORD=new", NULL }));
  g_string_replace (self->server.log, self->server.url, "API", 0);
  g_assert_cmpstr (self->server.log->str, ==,
                   "GET /v1/page\n"
                   "POST /v1/login\n"
                   "  Content-Type: application/x-www-form-urlencoded\n"
                   "  Referer: API/v1/page\n"
                   "csrf=form-2001&password=new&user=kim\n"
                   "GET /v1/users/2001\n"
                   "  Authorization: Bearer token-2001\n"
                   "  Cookie: sid=s2001; theme=dark\n"
                   "POST /v1/orders\n"
                   "  Accept: application/json\n"
                   "  Content-Type: application/json\n"
                   "{\"count\":2,\"userId\":2001}\n"
                   "GET /v1/orders/2002?code=code-2001\n"
                   "  Accept: application/json\n"
                   "  Content-Type: application/json\n");
}

static void
test_suits_a_browser (Fixture *self, gconstpointer data)
{
  check_shell (
      self, "curl -i $R/login $R/orders | grep -oE '(Set-Cookie|Location):[ -~]*'",
      "Set-Cookie: sid=s1001; Path=/; HttpOnly\nLocation: $R/orders/1002?code=code-1001#top\n");
  check_shell (self,
               "curl $R/packed; curl --compressed $R/packed; curl -H 'Range: bytes=0-' $R/packed",
               "hihihi");
  check_shell (self, "curl -I $R/page | grep -o 'Content-Length: [0-9]*'", "Content-Length: 51\n");
}

static void
test_keeps_bytes (Fixture *self, gconstpointer data)
{
  check_shell (self,
               "curl $R/echo -H 'Content-Type: image/png' --data-binary @dot.png | cmp - dot.png\n"
               "curl $R/parts -F a=@dot.png -F b=note.txt -F 'c={{ 1 }} ${HOME};type=text/x-own'\n"
               "curl -g \"$R\"'/a%2Fb/50%25?q=a%20b&r&s=%7B%7B' -H 'X-Text: {{ 1 }} ${HOME}'",
               "");
  g_autofree char *recorded = server_take_log (&self->server);
  g_assert_nonnull (strstr (recorded, "GET /v1/a%2Fb/50%25?q=a%20b&r&s=%7B%7B\n"));
  g_ptr_array_unref (run_book (runn_text_get_data (self->text), (const char *[]){ NULL }));
  g_assert_cmpstr (self->server.log->str, ==, recorded);
}

static void
test_tells_of_failures (Fixture *self, gconstpointer data)
{
  check_shell (self, "curl -o /dev/null -w '%{http_code}' -H 'Host: shop.test' $R/page", "421");
  g_assert_cmpstr (self->server.log->str, ==, "");
  runn_soup_stop_listening (&self->server.listening);
  check_shell (self, "curl -o /dev/null -w '%{http_code}' $R/page", "502");
  g_assert_cmpstr (self->told->str, ==, "failed\n");
}

static void
answer_never (SoupServerMessage *message, const char *path)
{
  soup_server_message_pause (message);
}

static void
test_ends_while_waiting (Fixture *self, gconstpointer data)
{
  self->server.answer = answer_never;
  g_autoptr (GSocketClient) client = g_socket_client_new ();
  g_socket_client_set_enable_proxy (client, FALSE);
  g_autoptr (GSocketConnection) connection = g_socket_client_connect_to_uri (
      client, runn_recorder_get_url (self->recorder), 0, NULL, NULL);
  g_output_stream_printf (g_io_stream_get_output_stream (G_IO_STREAM (connection)), NULL, NULL,
                          NULL, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n");
  while (self->server.log->len == 0)
    g_main_context_iteration (NULL, TRUE);
  g_clear_object (&self->recorder);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_assert_cmpstr (self->told->str, ==, "");
}

static void
test_refuses (Fixture *self, gconstpointer data)
{
  const char *cases[][3] = {
    { self->server.url, "0.0.0.0:0",
      "the recorder listens only on loopback, such as 127.0.0.1:8080" },
    { self->server.url, "a b", "\"a b\" is not an address like 127.0.0.1:8080" },
    { "shop", NULL, "the base URL is not a URL like http://host:port/path or https://host/path" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_assert_null (
          runn_recorder_new (cases[i][0], &(RunnRecorderOptions){ .listen = cases[i][1] }, &error));
      g_assert_cmpstr (error->message, ==, cases[i][2]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/recorder/login-replays", Fixture, NULL, set_up, test_login_replays, tear_down);
  g_test_add ("/recorder/suits-a-browser", Fixture, NULL, set_up, test_suits_a_browser, tear_down);
  g_test_add ("/recorder/keeps-bytes", Fixture, NULL, set_up, test_keeps_bytes, tear_down);
  g_test_add ("/recorder/tells-of-failures", Fixture, NULL, set_up, test_tells_of_failures,
              tear_down);
  g_test_add ("/recorder/ends-while-waiting", Fixture, NULL, set_up, test_ends_while_waiting,
              tear_down);
  g_test_add ("/recorder/refuses", Fixture, NULL, set_up, test_refuses, tear_down);
  return g_test_run ();
}
