#include "config.h"

#include "runn-error.h"
#include "runn-json.h"
#include "runn-schema.h"
#include "runn-yaml.h"

static RunnValue *
read_yaml (const char *source)
{
  g_autoptr (GBytes) contents = g_bytes_new (source, strlen (source));
  g_autoptr (RunnText) text = runn_text_new ("t", contents);
  g_autoptr (RunnYaml) yaml = runn_yaml_read (text, NULL, NULL, NULL);
  if (yaml == NULL)
    g_error ("cannot read %s", source);
  return runn_value_ref (runn_yaml_get_root (yaml)->value);
}

/* "ok", the faults, or the error. */
static char *
judge (RunnSchemaSet *set, const char *reference, RunnValue *value)
{
  g_autoptr (GError) error = NULL;
  const RunnSchema *schema = runn_schema_set_compile (set, reference, &error);
  g_autoptr (GPtrArray) faults = schema ? runn_schema_validate (schema, value, NULL, &error) : NULL;
  if (faults == NULL)
    return g_strconcat ("error: ", error->message, NULL);
  GString *out = g_string_new (faults->len == 0 ? "ok" : "");
  for (guint i = 0; i < faults->len; i++)
    {
      g_autofree char *fault = runn_schema_fault_describe (faults->pdata[i], "");
      g_string_append_printf (out, "%s%s", i > 0 ? "; " : "", fault);
    }
  return g_string_free (out, FALSE);
}

static void
assert_verdict (RunnSchemaSet *set, const char *reference, const char *json, const char *expected)
{
  g_autoptr (RunnValue) value = runn_json_read (json, strlen (json), NULL);
  g_assert_nonnull (value);
  g_autofree char *actual = judge (set, reference, value);
  g_assert_cmpstr (actual, ==, expected);
}

static void
test_cases (void)
{
  g_autofree char *contents = NULL;
  g_assert_true (
      g_file_get_contents (g_test_get_filename (G_TEST_DIST, "engine", "data", "schemas.txt", NULL),
                           &contents, NULL, NULL));
  g_auto (GStrv) lines = g_strsplit (contents, "\n", -1);
  g_autoptr (RunnValue) document = NULL;
  g_test_set_nonfatal_assertions ();
  for (GStrv line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) parts = g_strsplit (*line, " ⟹ ", 2);
      if (g_strv_length (parts) == 2)
        {
          g_autoptr (RunnSchemaSet) set = runn_schema_set_new (document, NULL);
          assert_verdict (set, "#", parts[0], parts[1]);
        }
      else if (**line != '\0' && **line != '#')
        runn_value_replace (&document, read_yaml (*line));
    }
}

static RunnValue *
resolve (const char *uri, gpointer calls, GError **error)
{
  ++*(guint *) calls;
  g_assert_cmpstr (uri, ==, "file:///api/parts/common.yml");
  return read_yaml ("{type: no schema, Id: {type: integer}, Ids: {items: {$ref: '#/Id'}}}");
}

static void
test_api_description (void)
{
  guint calls = 0;
  g_autoptr (RunnValue) document = read_yaml (
      "components:\n"
      "  Name: {type: string, nullable: true, enum: [a]}\n"
      "  Pet: {properties: {name: {$ref: '#/components/Name'}, id: {$ref: 'parts/common.yml#/Id'},\n"
      "                     toys: {$ref: 'parts/common.yml#/Ids'}}}\n");
  g_autoptr (RunnSchemaSet) set = runn_schema_set_new (
      document,
      &(RunnSchemaOptions){ RUNN_SCHEMA_OPENAPI_3_0, "file:///api/shop.yml", resolve, &calls });
  assert_verdict (set, "#/components/Name", "null", "ok");
  assert_verdict (set, "#/components/Pet", "{\"name\": null, \"id\": 1, \"toys\": [1, null]}",
                  "toys[1] must be a whole number, not null (type)");
  g_assert_cmpuint (calls, ==, 1);
}

static void
test_deepest_value (void)
{
  g_autofree char *open = g_strnfill (RUNN_MAX_DEPTH - 1, '[');
  g_autofree char *close = g_strnfill (RUNN_MAX_DEPTH - 1, ']');
  g_autofree char *json = g_strconcat (open, close, NULL);
  g_autoptr (RunnValue) document = read_yaml ("anyOf: [{type: array, items: {$ref: '#'}}]");
  g_autoptr (RunnSchemaSet) set = runn_schema_set_new (document, NULL);
  assert_verdict (set, "#", json, "ok");
}

static void
test_decimal_multiples (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  for (int round = 0; round < 500; round++)
    {
      int divisor = g_rand_int_range (random, 1, 40);
      int number = g_rand_int_range (random, 0, 100000);
      g_autofree char *source = g_strdup_printf ("multipleOf: 0.%03d", divisor);
      g_autofree char *json = g_strdup_printf ("%d.%03d", number / 1000, number % 1000);
      g_autoptr (RunnValue) document = read_yaml (source);
      g_autoptr (RunnValue) value = runn_json_read (json, strlen (json), NULL);
      g_autoptr (RunnSchemaSet) set = runn_schema_set_new (document, NULL);
      g_autofree char *verdict = judge (set, "#", value);
      g_assert_cmpint (g_str_equal (verdict, "ok"), ==, number % divisor == 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/schema/api-description", test_api_description);
  g_test_add_func ("/schema/deepest-value", test_deepest_value);
  g_test_add_func ("/schema/decimal-multiples", test_decimal_multiples);
  g_test_add_func ("/schema/cases", test_cases);
  return g_test_run ();
}
