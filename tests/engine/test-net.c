#include "config.h"

#include "runn-cookie-jar.h"
#include "runn-gzip.h"
#include "runn-json.h"
#include "runn-route.h"

static RunnValue *
read_json (const char *text)
{
  RunnValue *value = runn_json_read (text, strlen (text), NULL);
  g_assert_nonnull (value);
  return value;
}

static void
assert_url (RunnHttpUrl *url_take, const char *expected)
{
  g_autoptr (RunnHttpUrl) url = url_take;
  g_autofree char *text = url == NULL ? NULL : runn_http_url_to_string (url);
  g_assert_cmpstr (text, ==, expected);
}

static void
test_parse (void)
{
  assert_url (runn_http_url_parse ("HTTP://u:p@Shop.Test", NULL), "http://shop.test/");
  assert_url (runn_http_url_parse ("https://[::1]:8443/a?b#c", NULL), "https://[::1]:8443/a?b");
  assert_url (runn_http_url_parse ("http://bücher.test", NULL), "http://xn--bcher-kva.test/");
  const char *bad[] = { "", "http://", "http://a:x", "http://a b", "ftp://a", "a:80", "//a" };
  for (gsize i = 0; i < G_N_ELEMENTS (bad); i++)
    assert_url (runn_http_url_parse (bad[i], NULL), NULL);
}

static void
test_join (void)
{
  static const char *const cases[][2] = {
    { "a", "/api/a?k=1" },
    { "", "/api?k=1" },
    { "/a//b/./c/", "/api/a/b/c/?k=1" },
    { "/../../x", "/x?k=1" },
    { "/..", "/?k=1" },
    { "/a b/é", "/api/a%20b/%C3%A9?k=1" },
    { "/a%2Fb%7e", "/api/a%2Fb%7e?k=1" },
    { "/50%", "/api/50%25?k=1" },
    { "a:b", "/api/a:b?k=1" },
    { "http://other/x#f", "/api/x?k=1" },
    { "/a?z=1;2&c&r=%zz", "/api/a?k=1&z=1;2&c&r=%25zz" },
    { "/a\r\nX: 1", "/api/a%0D%0AX:%201?k=1" },
  };
  g_autoptr (RunnHttpUrl) endpoint = runn_http_url_parse ("http://h/api?k=1", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *expected = g_strconcat ("http://h", cases[i][1], NULL);
      assert_url (runn_http_url_join (endpoint, cases[i][0], strlen (cases[i][0])), expected);
    }
}

static void
test_join_keeps_the_host (void)
{
  static const char alphabet[] = "/.%2fa?#:@ \r\n\\\xff";
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (RunnHttpUrl) endpoint = runn_http_url_parse ("http://h/api", NULL);
  for (int round = 0; round < 5000; round++)
    {
      char key[12] = { 0 };
      for (int i = g_rand_int_range (random, 0, sizeof key); i-- > 0;)
        key[i] = alphabet[g_rand_int_range (random, 0, sizeof alphabet - 1)];
      g_autoptr (RunnHttpUrl) url = runn_http_url_join (endpoint, key, strlen (key));
      g_autofree char *text = runn_http_url_to_string (url);
      g_assert_true (g_str_has_prefix (text, "http://h/"));
      g_assert_null (strpbrk (text, " \r\n#\\\xff"));
      assert_url (runn_http_url_parse (text, NULL), text);
    }
}

static void
test_resolve (void)
{
  static const char *const cases[][2] = {
    { "g", "http://a/b/c/g" },
    { "../g/", "http://a/b/g/" },
    { "..", "http://a/b/" },
    { "/x//y", "http://a/x//y" },
    { "?y", "http://a/b/c/d?y" },
    { "#s", "http://a/b/c/d?q" },
    { "//g:81", "http://g:81/" },
    { "https://g/%7E", "https://g/%7E" },
    { "myapp://callback?code=1", NULL },
  };
  g_autoptr (RunnHttpUrl) base = runn_http_url_parse ("http://a/b/c/d?q", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_url (runn_http_url_resolve (base, cases[i][0], NULL), cases[i][1]);
}

static void
test_cookies (void)
{
  static const struct
  {
    const char *lines;
    const char *next;
    const char *sent;
  } cases[] = {
    { "[\"a=1\", \"b=\\\"2\\\"; Path=/x\"]", "http://www.shop.co.uk:81/x/y", "b=\"2\"; a=1" },
    { "[\"a=1; Path=/x\"]", "http://www.shop.co.uk/xy", NULL },
    { "[\"a=1\"]", "http://eu.www.shop.co.uk/", NULL },
    { "[\"a=1; Domain=.Shop.co.uk\"]", "http://eu.shop.co.uk/", "a=1" },
    { "[\"a=1; Domain=shop.co.uk\"]", "http://workshop.co.uk/", NULL },
    { "[\"a=1; Domain=co.uk\"]", "http://other.co.uk/", NULL },
    { "[\"a=1; Secure\"]", "http://www.shop.co.uk/", NULL },
    { "[\"a=1; Secure\"]", "https://www.shop.co.uk/", "a=1" },
    { "[\"a=1\", \"a=2; Max-Age=0\"]", "http://www.shop.co.uk/", NULL },
    { "[\"a=1; Max-Age=99; Expires=Thu, 01-Jan-1970 00:00:01 GMT\"]", "http://www.shop.co.uk/",
      "a=1" },
    { "[\"\", \"=1\", \"bare\", \";\"]", "http://www.shop.co.uk/", NULL },
  };
  g_autoptr (RunnHttpUrl) url = runn_http_url_parse ("http://www.shop.co.uk/a/b", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (RunnValue) jar = runn_value_empty_list ();
      g_autoptr (RunnValue) lines = read_json (cases[i].lines);
      runn_value_unref (runn_cookie_jar_receive (&jar, url, lines));
      g_autoptr (RunnHttpUrl) next = runn_http_url_parse (cases[i].next, NULL);
      g_autoptr (RunnValue) header = runn_cookie_jar_dup_header (jar, next);
      g_assert_cmpstr (header == NULL ? NULL : runn_value_get_string (header), ==, cases[i].sent);
    }
}

static void
test_routes (void)
{
  static const char *const cases[][2] = {
    { "http://shop.test", "http://u:p@10.0.0.9:3128" },
    { "https://shop.test", "socks5://socks.test:1080" },
    { "http://localhost", NULL },
    { "http://127.0.0.2", NULL },
    { "http://a.inner.test", NULL },
    { "http://inner.test", "http://u:p@10.0.0.9:3128" },
    { "http://10.1.2.3", NULL },
    { "http://api.test:81", NULL },
    { "http://api.test", "http://u:p@10.0.0.9:3128" },
  };
  g_autoptr (RunnValue) environment =
      read_json ("{\"HTTP_PROXY\": \"u:p@proxy.test:3128\", \"http_proxy\": \"unused\","
                 " \"https_proxy\": \"socks5h://socks.test\","
                 " \"no_proxy\": \".inner.test, 10.0.0.0/8,api.test:81,\"}");
  g_autoptr (RunnValue) rules = read_json ("[[\"pr?o?xy.*\", \"10.0.0.9\"]]");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (RunnHttpUrl) url = runn_http_url_parse (cases[i][0], NULL);
      g_auto (RunnRoute) route = { 0 };
      g_assert_true (runn_route_find (&route, url, environment, rules, NULL));
      g_assert_cmpstr (route.proxy, ==, cases[i][1]);
    }
}

static void
append_gzip (GString *out, const char *text)
{
  g_autoptr (GZlibCompressor) packer = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  char buffer[256];
  gsize taken;
  gsize made;
  g_converter_convert (G_CONVERTER (packer), text, strlen (text), buffer, sizeof buffer,
                       G_CONVERTER_INPUT_AT_END, &taken, &made, NULL);
  g_string_append_len (out, buffer, (gssize) made);
}

static void
test_gzip (void)
{
  g_autoptr (GString) packed = g_string_new (NULL);
  append_gzip (packed, "one ");
  append_gzip (packed, "two");
  g_autoptr (GString) plain = runn_gzip_inflate (packed, 7, NULL);
  g_assert_cmpstr (plain->str, ==, "one two");

  g_autoptr (GError) error = NULL;
  g_assert_null (runn_gzip_inflate (packed, 6, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE);
  g_clear_error (&error);
  g_assert_null (runn_gzip_inflate (g_string_truncate (packed, packed->len - 3), 7, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/net/url/parse", test_parse);
  g_test_add_func ("/net/url/join", test_join);
  g_test_add_func ("/net/url/join-keeps-the-host", test_join_keeps_the_host);
  g_test_add_func ("/net/url/resolve", test_resolve);
  g_test_add_func ("/net/cookies", test_cookies);
  g_test_add_func ("/net/routes", test_routes);
  g_test_add_func ("/net/gzip", test_gzip);
  return g_test_run ();
}
