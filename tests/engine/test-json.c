#include "config.h"

#include <math.h>

#include "runn-error.h"
#include "runn-json.h"

/* From a copy with no NUL after it, so that a sanitizer sees any read past the end. */
static RunnValue *
read_exactly (const char *text, gsize length, GError **error)
{
  g_autofree char *copy = memcpy (g_malloc (MAX (length, 1)), text, length);
  return runn_json_read (copy, length, error);
}

static void
assert_rewrites (const char *text, RunnJsonStyle style, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnValue) value = read_exactly (text, strlen (text), &error);
  g_assert_no_error (error);
  g_autofree char *actual = runn_json_to_string (value, style);
  g_assert_cmpstr (actual, ==, expected);
}

static void
test_rewriting (void)
{
  static const char *const cases[][2] = {
    { " [ 1 ,\r\n\t{ } , [ ] , true , null ] ", "[1,{},[],true,null]" },
    { "[18446744073709551615,-9223372036854775808]", NULL },
    { "[18446744073709551616,-9223372036854775809,1e999]", NULL },
    { "[1.0,1E2,0.10,1e21,1e20,0.000001]", "[1,100,0.1,1e+21,100000000000000000000,0.000001]" },
    { "[1e-7,1.5e-10,-2e-9]", NULL },
    { "\"a\\u0000b\"", NULL },
    { "\"\\u00e9\\/\\b\\f\\n\\r\\t\\\"\\\\\"", "\"é/\\b\\f\\n\\r\\t\\\"\\\\\"" },
    { "\"\\ud83d\\ude00 \\ud83d \\ude00\"", "\"😀 \uFFFD \uFFFD\"" },
    { "\"\xff \xe2\x82\"", "\"\\ufffd \\ufffd\\ufffd\"" },
    { "\"\u2028<\"", "\"\\u2028<\"" },
    { "{\"b\":1,\"a\":2,\"b\":3}", "{\"b\":3,\"a\":2}" },
    { "[{\"a\":1,\"a\":2},{\"a\":3,\"a\":4},{\"a\":5}]", "[{\"a\":2},{\"a\":4},{\"a\":5}]" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_rewrites (cases[i][0], RUNN_JSON_COMPACT, cases[i][cases[i][1] != NULL]);
  assert_rewrites ("{\"b\":[\"<&>\",[]],\"a\":{}}", RUNN_JSON_CANONICAL | RUNN_JSON_INDENT,
                   "{\n  \"a\": {},\n  \"b\": [\n    \"\\u003c\\u0026\\u003e\",\n    []\n  ]\n}");
}

static void
test_rejections (void)
{
  static const char *const cases[][2] = {
    { "", "line 1, column 1: the text ends too early" },
    { "[1,", "line 1, column 4: the text ends too early" },
    { "\"abc", "line 1, column 5: the text ends too early" },
    { "[1,]", "line 1, column 4: expected a value" },
    { "[1 2]", "line 1, column 4: expected , or ]" },
    { "[010]", "line 1, column 3: a number starts with a zero" },
    { "[+1]", "line 1, column 2: expected a value" },
    { "[-]", "line 1, column 3: expected a digit" },
    { "[1.]", "line 1, column 4: expected a digit" },
    { "[1e]", "line 1, column 4: expected a digit" },
    { "[NaN]", "line 1, column 2: expected a value" },
    { "[tru]", "line 1, column 2: expected a value" },
    { "{'a':1}", "line 1, column 2: expected a key in double quotes" },
    { "{\"a\":1,}", "line 1, column 8: expected a key in double quotes" },
    { "{\"a\" 1}", "line 1, column 6: expected : after the key" },
    { "{\r\n\"é\":1 2}", "line 2, column 7: expected , or }" },
    { "\"a\nb\"", "line 1, column 3: a string holds a raw line break or control character" },
    { "\"\\x\"", "line 1, column 2: a string holds an invalid escape" },
    { "\"\\u12g4\"", "line 1, column 2: a string holds an invalid escape" },
    { "{} {}", "line 1, column 4: more text follows the value" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *expected = g_strconcat ("invalid JSON at ", cases[i][1], NULL);
      g_assert_null (read_exactly (cases[i][0], strlen (cases[i][0]), &error));
      g_assert_error (error, RUNN_ERROR, RUNN_ERROR_SYNTAX);
      g_assert_cmpstr (error->message, ==, expected);
    }
}

static void
test_depth_limit (void)
{
  g_autofree char *opening = g_strnfill (RUNN_MAX_DEPTH, '[');
  g_autofree char *closing = g_strnfill (RUNN_MAX_DEPTH, ']');
  g_autofree char *deepest = g_strconcat (opening, closing, NULL);
  assert_rewrites (deepest, RUNN_JSON_COMPACT, deepest);

  g_autoptr (GError) error = NULL;
  g_autofree char *too_deep = g_strconcat ("[", deepest, "]", NULL);
  g_assert_null (runn_json_read (too_deep, strlen (too_deep), &error));
  g_assert_error (error, RUNN_ERROR, RUNN_ERROR_LIMIT);
  g_assert_cmpstr (error->message, ==,
                   "invalid JSON at line 1, column 1001: lists and maps nest more than 1000 deep");
}

static void
test_first_value (void)
{
  gsize end;
  g_autoptr (RunnValue) value = runn_json_read_first ("[1] \n rest", 10, &end, NULL);
  g_assert_cmpuint (runn_value_get_length (value), ==, 1);
  g_assert_cmpuint (end, ==, 6);
}

static void
test_kinds_that_json_lacks (void)
{
  RunnValue *items[] = { runn_value_new_bytes ("\0\xff", 2), runn_value_new_duration (1500),
                         runn_value_new_time ((RunnTime){ 0 }), runn_value_new_function ("len"),
                         runn_value_new_double (NAN) };
  g_autoptr (RunnValue) list = runn_list_new (items, G_N_ELEMENTS (items));
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  g_assert_false (runn_json_write (out, list, RUNN_JSON_COMPACT, &error));
  g_assert_cmpstr (out->str, ==, "[\"AP8=\",1500,\"1970-01-01T00:00:00Z\",\"[func]\",null]");
  g_assert_cmpstr (error->message, ==, "JSON cannot hold infinity or NaN");
}

static RunnValue *
new_random_string (GRand *random)
{
  static const gunichar alphabet[] = { 'a', 'b', 0, '"', '\\', '\n', '<', 0xe9, 0x2028, 0x1f600 };
  GString *text = g_string_new (NULL);
  for (int n = g_rand_int_range (random, 0, 4); n > 0; n--)
    g_string_append_unichar (text, alphabet[g_rand_int (random) % G_N_ELEMENTS (alphabet)]);
  return runn_value_new_from_gstring (text);
}

static RunnValue *
new_random_value (GRand *random, int depth)
{
  int kind = g_rand_int_range (random, 0, depth > 0 ? 7 : 5);
  if (kind == 0)
    return g_rand_boolean (random) ? runn_value_null () : runn_value_bool (g_rand_boolean (random));
  if (kind == 1)
    return runn_value_new_integer ((RunnInteger) g_rand_int (random) * g_rand_int (random) -
                                   G_MAXINT64);
  if (kind == 2)
    return runn_value_new_double (
        ldexp (g_rand_double (random), g_rand_int_range (random, -80, 50)));
  if (kind < 5)
    return new_random_string (random);

  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (int n = g_rand_int_range (random, 0, 24); n > 0; n--)
    {
      if (kind == 6)
        runn_builder_add (&builder, new_random_string (random));
      runn_builder_add (&builder, new_random_value (random, depth - 1));
    }
  return kind == 6 ? runn_builder_end_map (&builder) : runn_builder_end_list (&builder);
}

static void
test_round_trips (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  for (int i = 0; i < 600; i++)
    {
      g_autoptr (RunnValue) value = new_random_value (random, 3);
      g_autofree char *text = runn_json_to_string (value, i % 8);
      g_autoptr (RunnValue) back = read_exactly (text, strlen (text), NULL);
      g_assert_true (back != NULL && runn_value_equal (value, back));
      assert_rewrites (text, i % 8, text);
    }
}

static void
test_cut_text_is_refused (void)
{
  static const char text[] = "{\"a\":[-1.5e+3,true,null,\"\\ud83d\\ude00\\né\"],\"b\":{}}";
  for (gsize length = 0; length < strlen (text); length++)
    g_assert_null (read_exactly (text, length, NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json/rewriting", test_rewriting);
  g_test_add_func ("/json/rejections", test_rejections);
  g_test_add_func ("/json/depth-limit", test_depth_limit);
  g_test_add_func ("/json/first-value", test_first_value);
  g_test_add_func ("/json/other-kinds", test_kinds_that_json_lacks);
  g_test_add_func ("/json/round-trips", test_round_trips);
  g_test_add_func ("/json/cut-text", test_cut_text_is_refused);
  return g_test_run ();
}
