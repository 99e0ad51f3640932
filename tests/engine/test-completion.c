/* Completion and hover, by the cases in data/assist/cases.yml. */

#include "config.h"

#include <gio/gio.h>

#include "runn-functions.h"
#include "runn-highlight.h"
#include "runn-hover.h"
#include "runn-json.h"
#include "runn-yaml.h"

#define CURSOR "‸"

static RunnText *
new_text (const char *data)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, strlen (data));
  return runn_text_new (
      g_test_get_filename (G_TEST_DIST, "engine", "data", "assist", "book.yml", NULL), bytes);
}

static RunnValue *
read_json (const char *json)
{
  return runn_json_read (json, strlen (json), NULL);
}

static RunnValue *
dup_record (guint index, const char *name, gpointer unused)
{
  return g_strcmp0 (name, "ran") == 0
             ? read_json ("{\"res\": {\"status\": 201, \"body\": "
                          "{\"account\": {\"id\": 7}, \"items\": [{\"sku\": \"a\"}]}}}")
             : NULL;
}

static RunnValue *
dup_value (const char *path, gpointer unused)
{
  g_autoptr (RunnValue) values = read_json (
      "{\"\": {\"token\": \"abc\"}, \"token\": \"abc\", \"steps[0].res\": {\"status\": 200},"
      "\"env\": {\"KEY\": \"private\"}, \"parent.env.KEY\": \"private\"}");
  return runn_value_ref_if_set (runn_map_get (values, path));
}

static const RunnLastRun last_run = { .dup_record = dup_record };
static const RunnNames names = { .dup_value = dup_value };

static const RunnProposal *
find_proposal (GPtrArray *proposals, RunnValue *label)
{
  for (guint i = 0; i < proposals->len; i++)
    if (g_str_equal (((RunnProposal *) proposals->pdata[i])->label, runn_value_get_string (label)))
      return proposals->pdata[i];
  return NULL;
}

static void
assert_same (RunnValue *actual, RunnValue *expected)
{
  g_autofree char *actual_json = runn_json_to_string (actual, RUNN_JSON_COMPACT);
  g_autofree char *expected_json = runn_json_to_string (expected, RUNN_JSON_COMPACT);
  g_assert_cmpstr (actual_json, ==, expected_json);
}

static void
check_accepted (const char *source, const RunnProposal *proposal, const char *ending)
{
  g_assert_nonnull (proposal);
  const char *line = g_strrstr_len (source, proposal->span.start, "\n");
  g_autofree char *indented = g_strndup (line ?: "\n", 1 + strspn (line ? line + 1 : source, " "));
  g_autoptr (GString) text = g_string_new (proposal->text);
  g_string_replace (text, "\n", indented, 0);
  g_string_append (g_string_prepend_len (text, source, proposal->span.start),
                   source + proposal->span.end);
  g_assert_cmpstr (text->str + text->len - MIN (text->len, strlen (ending)), ==, ending);
}

static gsize
count (RunnValue *value)
{
  return value != NULL ? runn_value_get_length (value) : 0;
}

static void
check_proposals (RunnValue *wanted, const char *source, GPtrArray *proposals)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (guint i = 0; i < proposals->len; i++)
    runn_builder_add (&builder,
                      runn_value_new_string (((RunnProposal *) proposals->pdata[i])->label, -1));
  g_autoptr (RunnValue) labels = runn_builder_end_list (&builder);
  if (runn_map_get (wanted, "offers") != NULL)
    assert_same (labels, runn_map_get (wanted, "offers"));
  for (gsize i = 0; i < count (runn_map_get (wanted, "has")); i++)
    g_assert_nonnull (find_proposal (proposals, runn_list_get (runn_map_get (wanted, "has"), i)));
  for (gsize i = 0; i < count (runn_map_get (wanted, "lacks")); i++)
    g_assert_null (find_proposal (proposals, runn_list_get (runn_map_get (wanted, "lacks"), i)));

  RunnValue *details = runn_map_get (wanted, "details");
  for (gsize i = 0; i < count (details); i++)
    {
      const RunnProposal *proposal = find_proposal (proposals, runn_map_get_key (details, i));
      g_assert_nonnull (proposal);
      g_assert_cmpstr (proposal->detail, ==,
                       runn_value_get_string (runn_map_get_value (details, i)));
    }
  if (runn_map_get (wanted, "accept") != NULL)
    check_accepted (source, find_proposal (proposals, runn_map_get (wanted, "accept")),
                    runn_map_get_string (wanted, "gives"));
}

static void
check_hover (RunnValue *wanted, const RunnHover *hover)
{
  g_auto (RunnBuilder) parts = RUNN_BUILDER_INIT;
  for (gsize i = 0; hover != NULL && i < 3; i++)
    {
      const char *part = (const char *[]){ hover->heading, hover->description, hover->value }[i];
      runn_builder_add (&parts,
                        part != NULL ? runn_value_new_string (part, -1) : runn_value_null ());
    }
  g_autoptr (RunnValue) actual =
      hover != NULL ? runn_builder_end_list (&parts) : runn_value_null ();
  assert_same (actual, wanted);
}

static GString *
read_source (RunnValue *wanted, guint *offset)
{
  GString *source = g_string_new (runn_map_get_string (wanted, "head"));
  g_string_append (source, runn_map_get_string (wanted, "text")
                               ?: runn_map_get_string (wanted, "expression"));
  *offset = strstr (source->str, CURSOR) - source->str;
  return g_string_erase (source, *offset, strlen (CURSOR));
}

static void
test_case (gconstpointer data)
{
  RunnValue *wanted = (RunnValue *) data;
  guint offset;
  g_autoptr (GString) source = read_source (wanted, &offset);
  g_autoptr (RunnText) text = new_text (source->str);
  gboolean is_lone = runn_map_get (wanted, "expression") != NULL;
  if (runn_map_get (wanted, "hover") != NULL)
    {
      g_autoptr (RunnHover) hover =
          is_lone ? runn_hover_find_in_expression (source->str, offset, &names)
                  : runn_hover_find (text, offset, &last_run);
      check_hover (runn_map_get (wanted, "hover"), hover);
      return;
    }
  g_autoptr (GPtrArray) proposals = is_lone ? runn_complete_expression (source->str, offset, &names)
                                            : runn_complete (text, offset, &last_run);
  check_proposals (wanted, source->str, proposals);
}

static void
test_function_hover (void)
{
  const RunnFunction *function = runn_function_find (RUNN_RECEIVER_TIME, "Year");
  g_autoptr (RunnHover) hover = runn_hover_find_in_expression ("now().Year()", 7, NULL);
  g_assert_cmpstr (hover->heading, ==, function->signature);
  g_assert_cmpstr (hover->description, ==, function->summary);
  g_assert_cmpuint (hover->span.start, ==, strlen ("now()."));
}

static void
test_highlights (void)
{
  static const char *const classes[] = { "delimiter", "keyword",  "constant", "number",
                                         "string",    "operator", "function", "builtin",
                                         "variable",  "property", "comment" };
  g_autoptr (RunnText) text = new_text ("desc: '{{ no }}'\r\nsteps:\r\n"
                                        "- req: {'/é/{{ a }}': {get: {b: \"{{ len(\\\"x\r\n"
                                        "  test: |\r\n    /* a\r\n    b */ vars.é in [1, nil]\r\n"
                                        "  if: a == 'x${B:-1}y\\${C}'\r\n");
  g_autoptr (GArray) highlights = runn_highlight (text, (RunnSpan){ 0, G_MAXUINT });
  g_autoptr (GString) actual = g_string_new (NULL);
  for (guint i = 0; i < highlights->len; i++)
    {
      RunnHighlight item = g_array_index (highlights, RunnHighlight, i);
      g_string_append_printf (actual, "%s<%.*s>", classes[item.class],
                              (int) (item.span.end - item.span.start),
                              runn_text_get_data (text) + item.span.start);
    }
  g_assert_cmpstr (actual->str, ==,
                   "delimiter<{{>variable<a>delimiter<}}>delimiter<{{>function<len>operator<(>"
                   "string<\\\"x>comment</* a>comment<b */>builtin<vars>operator<.>property<é>"
                   "keyword<in>operator<[>number<1>operator<,>constant<nil>operator<]>"
                   "variable<a>operator<==>string<'x>delimiter<${>variable<B:-1>delimiter<}>"
                   "string<y\\${C}'>");
}

static void
check_anywhere (const char *source, guint offset)
{
  g_autoptr (RunnText) text = new_text (source);
  g_autoptr (GPtrArray) proposals = runn_complete (text, offset, &last_run);
  for (guint i = 0; i < proposals->len; i++)
    {
      RunnSpan span = ((RunnProposal *) proposals->pdata[i])->span;
      g_assert_true (span.start <= offset && span.end == offset);
      g_assert_null (memchr (source + span.start, '\n', offset - span.start));
    }
  g_autoptr (RunnHover) hover = runn_hover_find (text, offset, &last_run);
  g_assert_true (hover == NULL || (hover->span.start <= offset && offset < hover->span.end));
  g_autoptr (GArray) highlights = runn_highlight (text, (RunnSpan){ 0, G_MAXUINT });
  for (guint i = 0, end = 0; i < highlights->len; i++)
    {
      RunnSpan span = g_array_index (highlights, RunnHighlight, i).span;
      g_assert_true (end <= span.start && span.start < span.end && span.end <= strlen (source));
      end = span.end;
    }
}

static void
test_damaged (gconstpointer data)
{
  static const char *const splinters[] = { "{",  "}",   "{{", "}}", "[", "]",  "(",  ")",
                                           "\"", "'",   "\\", ": ", ",", "- ", "\n", "\r",
                                           "  ", "&a ", "*a", "#",  ".", "|",  "?",  "<<: " };
  RunnValue *cases = (RunnValue *) data;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (guint round = 0; round < (g_test_thorough () ? 200000 : 3000); round++)
    {
      guint offset;
      g_autoptr (GString) source =
          read_source (runn_map_get_value (cases, round % runn_value_get_length (cases)), &offset);
      for (guint i = g_rand_int_range (random, 1, 5); i > 0; i--)
        {
          guint at =
              source->len - g_rand_int_range (random, 0, (int) MIN (source->len, i * i * 30) + 1);
          g_string_erase (source, at, MIN (source->len - at, i % 3));
          g_string_insert (source, at,
                           splinters[g_rand_int_range (random, 0, G_N_ELEMENTS (splinters))]);
        }
      check_anywhere (source->str, MIN (offset, source->len));
      check_anywhere (source->str, g_rand_int_range (random, 0, (int) source->len + 1));
    }
}

static void
test_deep (void)
{
  static const char *const shapes[][3] = {
    { "vars: ", "[", "" },
    { "", "- ", "" },
    { "if: a", ".b", "." },
    { "if: ", "all(a, ", "." },
    { "if: ", "first(", "." },
    { "vars: &a {", "b: *a, <<: *a, ", "}\nif: vars.b." },
    { "steps:\n", "- bind: {a: a}\n", "- test: a." },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autoptr (GString) source = g_string_new (shapes[i][0]);
      for (guint j = 0; j < 5000; j++)
        g_string_append (source, shapes[i][1]);
      g_string_append (source, shapes[i][2]);
      check_anywhere (source->str, source->len);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_setenv ("ASSIST_TOKEN", "private", TRUE);
  g_autofree char *path =
      g_test_build_filename (G_TEST_DIST, "engine", "data", "assist", "cases.yml", NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, NULL);
  g_autoptr (RunnText) text = runn_text_new (path, bytes);
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnYaml) yaml = runn_yaml_read (text, NULL, NULL, &error);
  g_assert_no_error (error);

  RunnValue *cases = runn_map_get (runn_yaml_get_root (yaml)->value, "cases");
  for (gsize i = 0; i < count (cases); i++)
    {
      g_autofree char *name = g_strconcat (
          "/completion/case/", runn_value_get_string (runn_map_get_key (cases, i)), NULL);
      g_test_add_data_func (name, runn_map_get_value (cases, i), test_case);
    }
  g_test_add_func ("/completion/function-hover", test_function_hover);
  g_test_add_func ("/completion/highlights", test_highlights);
  g_test_add_data_func ("/completion/damaged", cases, test_damaged);
  g_test_add_func ("/completion/deep", test_deep);
  return g_test_run ();
}
