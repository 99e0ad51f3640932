#include "config.h"

#include "runn-error.h"
#include "runn-json.h"
#include "runn-openapi-schema.h"
#include "runn-openapi.h"
#include "runn-schema.h"
#include "runn-yaml.h"

/* @text stands in for the file, unless it is NULL. */
static GBytes *
read_file (const char *path, gpointer text, GError **error)
{
  char *data = g_strdup (text);
  return data != NULL || g_file_get_contents (path, &data, NULL, error)
             ? g_bytes_new_take (data, strlen (data))
             : NULL;
}

static RunnOpenapi *
read_pets (void)
{
  g_autoptr (GError) error = NULL;
  RunnOpenapi *api = runn_openapi_read (
      g_test_get_filename (G_TEST_DIST, "engine", "data", "assist", "pets.openapi.yml", NULL),
      read_file, NULL, &error);
  g_assert_no_error (error);
  return api;
}

static void
assert_json (RunnValue *value, const char *expected)
{
  g_autofree char *actual = runn_json_to_string (value, RUNN_JSON_COMPACT);
  g_assert_cmpstr (g_strdelimit (actual, "\"", '\''), ==, expected);
}

static void
test_operations (void)
{
  g_autoptr (RunnOpenapi) api = read_pets ();
  g_assert_cmpstrv (runn_openapi_get_base_paths (api), ((const char *[]){ "/v1", NULL }));
  g_assert_cmpuint (runn_openapi_get_warnings (api)->len, ==, 1);
  g_assert_error ((GError *) runn_openapi_get_warnings (api)->pdata[0], G_FILE_ERROR,
                  G_FILE_ERROR_NOENT);
  g_assert_cmpstr (runn_openapi_find_operation (api, "/pets/mine", "get")->summary, ==,
                   "Lists my pets");
  g_assert_null (runn_openapi_find_operation (api, "/pets/mine", "put"));

  const RunnOpenapiOperation *get = runn_openapi_find_operation (api, "/pets/{id}", "GET");
  g_assert_cmpuint (get->parameters->len, ==, 2);
  assert_json (g_array_index (get->parameters, RunnOpenapiParameter, 0).schema,
               "{'type':'integer'}");
  assert_json (runn_openapi_find_response (api, get, 404), "{'description':'Refused'}");
  assert_json (runn_openapi_find_response (api, get, 500), "{'description':'Broken'}");
  RunnValue *response = runn_openapi_find_response (api, get, 200);
  g_assert_null (runn_openapi_find_content (response, "text/plain"));
  RunnValue *schema =
      runn_map_get (runn_openapi_find_content (response, "Application/JSON"), "schema");
  g_autoptr (RunnValue) example =
      runn_openapi_make_example (runn_openapi_get_document (api), schema, RUNN_OPENAPI_RESPONSE);
  assert_json (example, "{'id':1,'name':'Rex','state':'new','owner':{'email':'user@example.com'}}");
}

static void
test_paths (void)
{
  static const char *const cases[][3] = {
    { "/v1/pets?a=/b", "/pets", "{}" },
    { "/pets/mine", "/pets/mine", "{}" },
    { "/v1/pets/miner", "/pets/{id}", "{'id':'miner'}" },
    { "/pets/a%2Fb", "/pets/{id}", "{'id':'a/b'}" },
    { "/files/a", "/files/{name}", "{'name':'a'}" },
    { "/files/a.txt", "/files/{name}.{type}", "{'name':'a','type':'txt'}" },
    { "/pets/" },
    { "/pets/1/toys" },
    { "/v1pets" },
    { "/lost" },
    { "" },
  };
  g_autoptr (RunnOpenapi) api = read_pets ();
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (RunnValue) arguments = NULL;
      g_assert_cmpstr (runn_openapi_match_path (api, cases[i][0], &arguments), ==, cases[i][1]);
      if (cases[i][1] != NULL)
        assert_json (arguments, cases[i][2]);
    }
}

static void
test_examples_conform (void)
{
  static const char *const schemas[] = {
    "{type: integer, minimum: 10, multipleOf: 7}",
    "{type: integer, exclusiveMaximum: 0}",
    "{type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}",
    "{type: ['null', string], minLength: 9}",
    "{type: string, maxLength: 2}",
    "{type: array, minItems: 3, items: {type: boolean}}",
    "{oneOf: [{type: object, properties: {a: {const: 1}}, additionalProperties: false}, {type: integer}]}",
    "{type: object, properties: {kids: {type: array, items: {$ref: '#'}}}, required: [kids]}",
    "{allOf: [{properties: {a: {enum: [x]}}, required: [a]}, {properties: {b: {}}, required: [b]}]}",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (schemas); i++)
    {
      g_autoptr (GBytes) bytes = g_bytes_new_static (schemas[i], strlen (schemas[i]));
      g_autoptr (RunnText) text = runn_text_new ("schema.yml", bytes);
      g_autoptr (RunnYaml) yaml = runn_yaml_read (text, NULL, NULL, NULL);
      RunnValue *schema = runn_yaml_get_root (yaml)->value;
      g_autoptr (RunnValue) example =
          runn_openapi_make_example (schema, schema, RUNN_OPENAPI_REQUEST);
      g_autoptr (RunnSchemaSet) set = runn_schema_set_new (schema, NULL);
      g_autoptr (GPtrArray) faults =
          runn_schema_validate (runn_schema_set_compile (set, "#", NULL), example, NULL, NULL);
      g_assert_false (runn_value_is_nothing (example));
      g_assert_cmpuint (faults->len, ==, 0);
    }
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "[1]",
      "/api.yml is not an OpenAPI document: it has neither `openapi: 3.x` nor `swagger: 2.0`" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_assert_null (runn_openapi_read ("/api.yml", read_file, (gpointer) cases[i][0], &error));
      g_assert_cmpstr (error->message, ==, cases[i][1]);
    }
}

static void
test_malformed_parts (void)
{
  const char *text = "\xef\xbb\xbfopenapi: 3.1.0\r\nservers: [1, {url: /}]\r\npaths:\r\n"
                     "  /circle: {$ref: '#/paths/~1circle'}\r\n"
                     "  /remote: {$ref: 'ftp://example.com/a.yml'}\r\n"
                     "  '/{': {get: 1, put: {parameters: [1, {name: a}], requestBody: []}}";
  g_autoptr (RunnOpenapi) api = runn_openapi_read ("/api.yml", read_file, (gpointer) text, NULL);
  g_assert_cmpuint (runn_openapi_get_operations (api)->len, ==, 2);
  g_assert_cmpuint (runn_openapi_get_warnings (api)->len, ==, 1);
  g_assert_cmpstr (runn_openapi_match_path (api, "/{", NULL), ==, "/{");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/openapi/operations", test_operations);
  g_test_add_func ("/openapi/paths", test_paths);
  g_test_add_func ("/openapi/examples-conform", test_examples_conform);
  g_test_add_func ("/openapi/refusals", test_refusals);
  g_test_add_func ("/openapi/malformed-parts", test_malformed_parts);
  return g_test_run ();
}
