#include "config.h"

#include "runn-diff.h"
#include "runn-error.h"
#include "runn-json.h"
#include "runn-regex.h"
#include "runn-syntax.h"
#include "runn-time-text.h"

static RunnValue *names;

typedef struct
{
  GString *warnings;
  GRand *random;
} Context;

static RunnValue *
look_up (RunnValue *name, gpointer user_data)
{
  return runn_map_lookup (names, name);
}

static void
warn (const char *message, const char *source, RunnSpan where, gpointer user_data)
{
  g_string_append_printf (((Context *) user_data)->warnings, " ⚠ %s", message);
}

static GRand *
get_random (gpointer user_data)
{
  return ((Context *) user_data)->random;
}

static const RunnEvalHost plain_host = { .look_up = look_up };
static const RunnEvalHost full_host = { .look_up = look_up,
                                        .warn = warn,
                                        .get_random = get_random };

static GStrv
read_parts (const char *name, const char *separator)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "engine", "data", name, NULL);
  g_autofree char *text = NULL;
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return g_strsplit (g_strchomp (text), separator, -1);
}

static RunnValue *
read_json (const char *json, RunnRole role)
{
  return runn_value_with_role (runn_json_read (json, strlen (json), NULL), role);
}

static void
add_name (const char *name, RunnValue *value_take)
{
  runn_value_replace (&names, runn_map_with (names, name, value_take));
}

static void
set_up_names (const char *json)
{
  names = read_json (json, RUNN_ROLE_NONE);
  add_name ("env", read_json ("{\"TOKEN\": \"t\"}", RUNN_ROLE_ENV));
  add_name ("steps", read_json ("{}", RUNN_ROLE_STEPS));
  add_name ("headers", read_json ("{\"Content-Type\": [\"text/plain\"]}", RUNN_ROLE_HEADERS));
  RunnValue *cookie = read_json ("{\"Name\": \"sid\", \"Value\": \"a b\", \"Path\": \"/\","
                                 " \"MaxAge\": -1, \"HttpOnly\": true, \"SameSite\": 2}",
                                 RUNN_ROLE_COOKIE);
  add_name ("jar", runn_map_new (RUNN_ROLE_COOKIES, "sid", cookie, NULL));
}

/* The result or the error, then the warnings. */
static char *
describe (const char *source, guint32 seed)
{
  g_autoptr (GString) warnings = g_string_new (NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Context context = { warnings, random };
  g_auto (RunnEval) eval = { .host = &full_host, .user_data = &context };
  g_autoptr (RunnExpr) expr = runn_expr_new (source, -1, RUNN_EXPR_BARE);
  g_autoptr (GError) error = NULL;
  RunnSpan span;
  g_autoptr (RunnValue) value = runn_expr_evaluate (expr, &eval, &span, &error);
  g_autoptr (RunnExplanation) explanation = runn_expr_explain (expr, &eval);
  if (value == NULL)
    {
      g_assert_true (span.start <= span.end && span.end <= strlen (source));
      return g_strdup_printf ("«%.*s» %s%s", (int) (span.end - span.start), source + span.start,
                              error->message, warnings->str);
    }

  g_autofree char *json = runn_json_to_string (value, RUNN_JSON_SORT_KEYS);
  g_autofree char *explained = runn_json_to_string (
      explanation->value != NULL ? explanation->value : value, RUNN_JSON_SORT_KEYS);
  g_assert_cmpstr (explained, ==, json);
  return g_strconcat (json, warnings->str, NULL);
}

static void
test_cases (gconstpointer data)
{
  for (char *const *line = (char *const *) data + 3; *line != NULL; line++)
    {
      g_autoptr (GString) text = g_string_new (*line);
      g_string_replace (text, "⏎", "\n", 0);
      g_auto (GStrv) parts = g_strsplit (text->str, " ⟹ ", 2);
      if (g_strv_length (parts) < 2)
        continue;
      g_autofree char *actual = describe (parts[0], 1);
      if (!g_str_equal (actual, parts[1]))
        {
          g_test_message ("%s gives: %s", parts[0], actual);
          g_test_fail ();
        }
    }
}

/* Each paragraph is an expression, then its explanation. */
static void
test_explanations (void)
{
  g_auto (GStrv) cases = read_parts ("explanations.txt", "\n\n");
  for (char **paragraph = cases; *paragraph != NULL; paragraph++)
    {
      g_auto (GStrv) parts = g_strsplit (*paragraph, "\n", 2);
      g_autoptr (RunnExpr) expr = runn_expr_new (parts[0], -1, RUNN_EXPR_BARE);
      g_auto (RunnEval) eval = { .host = &plain_host };
      g_autoptr (RunnExplanation) explanation = runn_expr_explain (expr, &eval);
      g_autoptr (GString) text = g_string_new (NULL);
      runn_explanation_format (explanation, text, 20);
      g_assert_cmpstr (g_strchomp (text->str), ==, parts[1]);
    }
}

static void
answer (RunnExpr *expr, RunnEval *eval, RunnQuestionKind kind, const char *text)
{
  g_autoptr (GError) error = NULL;
  g_assert_null (runn_expr_evaluate (expr, eval, NULL, &error));
  g_assert_error (error, RUNN_ERROR, RUNN_ERROR_PENDING);
  g_assert_cmpint (eval->question->kind, ==, kind);
  runn_eval_answer (eval, text);
}

static void
test_prompts (void)
{
  g_autoptr (RunnExpr) expr = runn_expr_new (
      "[faker.UUID(), input('Who?', 'guest'), secret('Key'), select('Size', ['s', 'm'], 's')]", -1,
      RUNN_EXPR_BARE);
  g_auto (RunnEval) eval = { .host = &plain_host, .can_ask = TRUE };
  answer (expr, &eval, RUNN_QUESTION_INPUT, "");
  g_autofree char *expected = g_strdup_printf ("[\"%s\",\"guest\",\"k\",\"m\"]",
                                               runn_value_get_string (eval.log->pdata[0]));
  answer (expr, &eval, RUNN_QUESTION_SECRET, "k");
  answer (expr, &eval, RUNN_QUESTION_SELECT, "xl");
  answer (expr, &eval, RUNN_QUESTION_SELECT, "m");

  g_autoptr (RunnValue) value = runn_expr_evaluate (expr, &eval, NULL, NULL);
  g_autofree char *actual = runn_json_to_string (value, RUNN_JSON_COMPACT);
  g_assert_cmpstr (actual, ==, expected);
}

static void
test_seed (void)
{
  const char *source = "[faker.Email(), faker.UUID(), faker.Date(), faker.Regex('[^a-z]{9}')]";
  g_autofree char *first = describe (source, 7), *again = describe (source, 7),
                  *other = describe (source, 8);
  g_assert_cmpstr (first, ==, again);
  g_assert_cmpstr (first, !=, other);
}

static void
test_nesting (void)
{
  static const char *const pieces[] = {
    "(",      "[", "-", "1+", "2**", "a.", "{a:", "f(", "true?1:", "let a=1;", "if true {1} else ",
    "map(a,{"
  };
  for (gsize i = 0; i < G_N_ELEMENTS (pieces); i++)
    {
      g_autoptr (GString) source = g_string_new (NULL);
      for (int n = 0; n < 20000; n++)
        g_string_append (source, pieces[i]);
      g_autofree char *result = describe (source->str, 1);
      g_assert_true (g_str_has_suffix (result, "the expression nests deeper than 1000 levels"));
    }
}

static gboolean
collect_name (const RunnNode *node, gpointer out)
{
  if (node->kind == RUNN_NODE_NAME || node->kind == RUNN_NODE_LOCAL || node->kind == RUNN_NODE_CALL)
    g_string_append_printf (out, "%s@%u%s ", runn_value_get_string (node->name),
                            node->name_span.start, node->declaration != NULL ? "*" : "");
  return TRUE;
}

static void
test_tree (void)
{
  g_autoptr (RunnExpr) expr =
      runn_expr_new ("let a = b; a[:c] | map(hash.Sha256(.d))", -1, RUNN_EXPR_IN_TEMPLATE);
  g_autoptr (GString) found = g_string_new (NULL);
  runn_node_walk (runn_expr_get_root (expr), collect_name, found);
  g_assert_cmpstr (found->str, ==, "b@8 map@19 a@11* c@14 hash.Sha256@23 ");
}

static gpointer
evaluate_often (gpointer expr)
{
  for (int i = 0; i < 200; i++)
    {
      g_auto (RunnEval) eval = { .host = &plain_host };
      g_assert_true (runn_value_is_true (runn_expr_evaluate (expr, &eval, NULL, NULL)));
    }
  return NULL;
}

static void
test_threads (void)
{
  g_autoptr (RunnExpr) expr = runn_expr_new (
      "all(vars.items, faker.UUIDv7() + string(.id) matches `-.*\\d$`)", -1, RUNN_EXPR_BARE);
  GThread *threads[4];
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new ("evaluate", evaluate_often, expr);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
}

#define PICK(random, array) ((array)[g_rand_int_range ((random), 0, G_N_ELEMENTS (array))])

static GString *
join_random (GRand *random, const char *pieces, int most)
{
  g_auto (GStrv) all = g_strsplit (pieces, " ", -1);
  GString *text = g_string_new (NULL);
  for (int n = g_rand_int_range (random, 1, most + 1); n > 0; n--)
    g_string_append (text, all[g_rand_int_range (random, 0, (int) g_strv_length (all))]);
  return text;
}

/* describe() checks the span of each error, and that explaining gives the same value. */
static void
test_any_text (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (int i = 0; i < 10000; i++)
    {
      g_autoptr (GString) source = join_random (
          random,
          "vars .n .items 1 2.5 \"a\" ' ` \\ ( ) [ ] { } , : ; ? ?. ?? . .. + - * % < == ! && | # "
          "#acc map( reduce( len( \tin\t \tnot\t let\ta= if\t \telse \n /* // é \xff $env nil true",
          9);
      g_free (describe (source->str, 1));
    }
}

static void
test_any_arguments (void)
{
  static const char *const values[] = {
    "nil",
    "true",
    "0",
    "-1",
    "2.5",
    "vars.big",
    "-9223372036854775808",
    "1e300",
    "0/0",
    "''",
    "'a'",
    "'\\x00é'",
    "'%zz[{'",
    "'.[]'",
    "'UTC'",
    "fromBase64('/w==')",
    "b'a'",
    "[]",
    "[1, 'a']",
    "vars.items",
    "{}",
    "{secret: 'k', audience: 1}",
    "date('0001-01-01')",
    "duration('-2562047h')",
    "faker",
    "url('//u@h')",
  };
  static const char *const receivers[RUNN_N_RECEIVERS] = {
    "",
    "faker.",
    "hash.",
    "jwt.",
    "date('2024-03-09').",
    "duration('-90m').",
    "now().Month().",
    "now().Weekday().",
    "timezone('Local').",
    "url('http://h/a/?b=c').",
    "url('//u@h').User.",
    "url('?a=b').Query().",
    "jar.x.",
    "headers.",
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  gsize count;
  const RunnFunction *all = runn_functions_get_all (&count);
  for (const RunnFunction *function = all; function < all + count; function++)
    for (guint round = 0; round <= 150 * function->n_parameters; round++)
      {
        g_autoptr (GString) source = g_string_new (receivers[function->receiver]);
        g_string_append_printf (source, "%s(", function->name);
        int n =
            g_rand_int_range (random, (int) function->n_required, (int) function->n_parameters + 1);
        for (int i = 0; i < n; i++)
          g_string_append_printf (source, "(%s),", PICK (random, values));
        g_autofree char *result = describe (g_string_append_c (source, ')')->str, 1);
        g_assert_null (strstr (result, "there is no function"));
        g_assert_null (strstr (result, "there is no method"));
      }
}

/* A long text takes the other matcher. */
static void
test_matchers_agree (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  g_autofree char *padding = g_strnfill (2100, '~');
  for (int i = 0; i < 400; i++)
    {
      g_autoptr (RunnValue) pattern = runn_value_new_from_gstring (
          join_random (random, "a b é \\d \\w \\b [ab] (a|b1) (?i) * + ? {1,2} +? | $ \\s", 5));
      g_autoptr (GString) text = g_string_prepend_c (join_random (random, "a b A é 1 \n", 6), '~');
      g_autoptr (GError) error = NULL;
      gboolean matches = runn_regex_search (pattern, text->str, text->len, &error);
      if (error != NULL)
        continue;
      g_string_prepend (text, padding);
      g_assert_cmpint (runn_regex_search (pattern, text->str, text->len, &error), ==, matches);
      g_assert_no_error (error);
    }
}

static void
test_times_read_back (void)
{
  static const char *const layouts[] = { "2006-01-02T15:04:05.999999999Z07:00",
                                         "Monday, January _2 2006 3:04:05.000000000 PM -0700",
                                         RUNN_LAYOUT_FULL };
  static const char *const zones[] = { "Asia/Kolkata", "America/St_Johns", "Europe/London",
                                       "-08:00" };
  g_autoptr (GRand) random = g_rand_new_with_seed (4);
  for (int i = 0; i < 1000; i++)
    {
      RunnTime time = { g_rand_int (random), g_rand_int_range (random, 0, 1000000000),
                        runn_zone_find (PICK (random, zones)) };
      const char *layout = PICK (random, layouts);
      g_autoptr (GString) text = g_string_new (NULL);
      runn_time_format (text, time, layout);
      g_autoptr (RunnValue) expected = runn_value_new_time (time);
      g_autoptr (RunnValue) parsed = runn_time_parse (text->str, layout, NULL);
      g_autoptr (RunnValue) guessed = runn_time_guess (text->str);
      g_assert_true (parsed != NULL && runn_value_equal (parsed, expected));
      g_assert_true (guessed != NULL && runn_value_equal (guessed, expected));
    }
}

static RunnValue *
new_random_value (GRand *random, int depth)
{
  static const char *const keys[] = { "a", "b.c" };
  int kind = g_rand_int_range (random, 0, depth > 0 ? 4 : 2);
  if (kind < 2)
    return kind == 0 ? runn_value_null () : runn_value_new_integer (1);
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (int n = g_rand_int_range (random, 0, 3); n > 0; n--)
    if (kind == 2)
      runn_builder_add (&builder, new_random_value (random, depth - 1));
    else
      runn_builder_put (&builder, PICK (random, keys), new_random_value (random, depth - 1));
  return kind == 2 ? runn_builder_end_list (&builder) : runn_builder_end_map (&builder);
}

static void
test_diff_is_inequality (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  for (int i = 0; i < 5000; i++)
    {
      g_autoptr (RunnValue) a = new_random_value (random, 2), b = new_random_value (random, 2);
      g_autoptr (GArray) differences = runn_diff (a, b, NULL, G_MAXUINT);
      g_assert_cmpint (differences->len == 0, ==, runn_value_equal (a, b));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_auto (GStrv) lines = read_parts ("expressions.txt", "\n");
  set_up_names (lines[0]);

  g_test_add_data_func ("/expr/cases", lines, test_cases);
  g_test_add_func ("/expr/explanations", test_explanations);
  g_test_add_func ("/expr/prompts", test_prompts);
  g_test_add_func ("/expr/seed", test_seed);
  g_test_add_func ("/expr/nesting", test_nesting);
  g_test_add_func ("/expr/tree", test_tree);
  g_test_add_func ("/expr/threads", test_threads);
  g_test_add_func ("/expr/any-text", test_any_text);
  g_test_add_func ("/expr/any-arguments", test_any_arguments);
  g_test_add_func ("/expr/matchers-agree", test_matchers_agree);
  g_test_add_func ("/expr/times-read-back", test_times_read_back);
  g_test_add_func ("/expr/diff-is-inequality", test_diff_is_inequality);
  return g_test_run ();
}
