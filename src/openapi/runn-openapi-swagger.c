#include "config.h"

#include "runn-openapi-swagger.h"

#include "runn-openapi-schema.h"

#define new_map(...) runn_map_new (RUNN_ROLE_NONE, __VA_ARGS__, NULL)

static RunnValue *
new_text (const char *text)
{
  return runn_value_new_string (text, -1);
}

static gboolean
says (RunnValue *map, const char *key, const char *text)
{
  return g_strcmp0 (runn_map_get_string (map, key), text) == 0;
}

static void
put (RunnValue **map, const char *key, RunnValue *value_take)
{
  runn_value_replace (map, runn_map_with (*map, key, value_take));
}

/* `x-nullable` becomes `nullable`. */
static RunnValue *
respell_schemas (RunnValue *value)
{
  RunnValue *result = runn_value_ref (value);
  for (gsize i = 0; i < runn_openapi_count (value, RUNN_VALUE_LIST); i++)
    runn_value_replace (
        &result, runn_list_with_item (result, i, respell_schemas (runn_list_get (value, i))));
  for (gsize i = 0; i < runn_openapi_count (value, RUNN_VALUE_MAP); i++)
    {
      const char *key = runn_value_get_string (runn_map_get_key (value, i));
      RunnValue *old = runn_map_get_value (value, i);
      gboolean is_data = g_str_equal (key, "enum") && runn_value_is (old, RUNN_VALUE_LIST);
      g_autoptr (RunnValue) new = is_data ? runn_value_ref (old) : respell_schemas (old);
      if (new != old)
        put (&result, key, g_steal_pointer (&new));
    }
  if (runn_value_is_true (runn_map_get (value, "x-nullable")))
    put (&result, "nullable", runn_value_bool (TRUE));
  return result;
}

/* A parameter holds the keywords of its schema itself. */
static RunnValue *
extract_schema (RunnValue *parameter)
{
  static const char *const others[] = { "name", "in", "required", "collectionFormat", NULL };
  g_auto (RunnBuilder) schema = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_openapi_count (parameter, RUNN_VALUE_MAP); i++)
    if (!g_strv_contains (others, runn_value_get_string (runn_map_get_key (parameter, i))))
      runn_builder_put_entry (&schema, runn_map_get_key (parameter, i),
                              runn_value_ref (runn_map_get_value (parameter, i)));
  return runn_builder_end_map (&schema);
}

static RunnValue *
convert_parameter (RunnValue *parameter)
{
  static const char *const styles[][2] = {
    { "ssv", "spaceDelimited" },
    { "tsv", "tabDelimited" },
    { "pipes", "pipeDelimited" },
  };
  RunnValue *result = runn_map_with (parameter, "schema", extract_schema (parameter));
  put (&result, "explode", runn_value_bool (says (parameter, "collectionFormat", "multi")));
  for (gsize i = 0; i < G_N_ELEMENTS (styles); i++)
    if (says (parameter, "collectionFormat", styles[i][0]))
      put (&result, "style", new_text (styles[i][1]));
  return result;
}

/* @schema is nullable. Where no types are listed, any will do. */
static RunnValue *
new_content (RunnValue *types, RunnValue *schema)
{
  g_auto (RunnBuilder) content = RUNN_BUILDER_INIT;
  g_autoptr (RunnValue) media =
      new_map ("schema", says (schema, "type", "file") ? NULL : runn_value_ref_if_set (schema));
  for (gsize i = 0; i < runn_openapi_count (types, RUNN_VALUE_LIST); i++)
    if (runn_value_is (runn_list_get (types, i), RUNN_VALUE_STRING))
      runn_builder_put_entry (&content, runn_list_get (types, i), runn_value_ref (media));
  if (content.length == 0)
    runn_builder_put (&content, "*/*", runn_value_ref (media));
  return runn_builder_end_map (&content);
}

static RunnValue *
convert_responses (RunnValue *document, RunnValue *operation)
{
  RunnValue *responses = runn_map_get (operation, "responses");
  RunnValue *types = runn_map_get (operation, "produces") ?: runn_map_get (document, "produces");
  g_auto (RunnBuilder) result = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_openapi_count (responses, RUNN_VALUE_MAP); i++)
    {
      RunnValue *written = runn_map_get_value (responses, i);
      RunnValue *response = runn_openapi_resolve (document, written);
      RunnValue *schema = runn_map_get (response, "schema");
      runn_builder_put_entry (&result, runn_map_get_key (responses, i),
                              schema != NULL
                                  ? runn_map_with (response, "content", new_content (types, schema))
                                  : runn_value_ref (written));
    }
  return runn_builder_end_map (&result);
}

/* Gives @owner's parameters; those that make up the body go to *@body instead. */
static RunnValue *
convert_parameters (RunnValue *document, RunnValue *owner, RunnValue **body)
{
  RunnValue *list = runn_map_get (owner, "parameters");
  g_auto (RunnBuilder) result = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_openapi_count (list, RUNN_VALUE_LIST); i++)
    {
      RunnValue *parameter = runn_openapi_resolve (document, runn_list_get (list, i));
      if (!runn_value_is (parameter, RUNN_VALUE_MAP))
        runn_builder_add (&result, runn_value_ref (runn_list_get (list, i)));
      else if (!says (parameter, "in", "body") && !says (parameter, "in", "formData"))
        runn_builder_add (&result, convert_parameter (parameter));
      else if (says (parameter, "in", "body") ||
               !runn_value_is_true (runn_map_get (*body, "required")))
        *body = parameter;
    }
  return runn_builder_end_list (&result);
}

/* @body is the path's parameter for it, if any. */
static RunnValue *
convert_operation (RunnValue *document, RunnValue *operation, RunnValue *body)
{
  RunnValue *types = runn_map_get (operation, "consumes") ?: runn_map_get (document, "consumes");
  RunnValue *result =
      runn_map_with (operation, "responses", convert_responses (document, operation));
  put (&result, "parameters", convert_parameters (document, operation, &body));
  if (body != NULL)
    put (&result, "requestBody",
         new_map ("required", runn_value_ref_if_set (runn_map_get (body, "required")), "content",
                  new_content (types, runn_map_get (body, "schema"))));
  return result;
}

static RunnValue *
convert_path (RunnValue *document, RunnValue *written)
{
  RunnValue *item = runn_openapi_resolve (document, written);
  if (!runn_value_is (item, RUNN_VALUE_MAP))
    return runn_value_ref (written);
  RunnValue *body = NULL;
  RunnValue *result =
      runn_map_with (item, "parameters", convert_parameters (document, item, &body));
  for (gsize i = 0; i < runn_value_get_length (item); i++)
    if (runn_value_is (runn_map_get_value (item, i), RUNN_VALUE_MAP))
      put (&result, runn_value_get_string (runn_map_get_key (item, i)),
           convert_operation (document, runn_map_get_value (item, i), body));
  return result;
}

static RunnValue *
convert_scheme (RunnValue *document, RunnValue *scheme)
{
  return says (scheme, "type", "basic")
             ? new_map ("type", new_text ("http"), "scheme", new_text ("basic"))
             : runn_value_ref (scheme);
}

static RunnValue *
convert_each (RunnValue *document,
              const char *key,
              RunnValue *(*convert) (RunnValue *, RunnValue *) )
{
  RunnValue *map = runn_map_get (document, key);
  g_auto (RunnBuilder) result = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_openapi_count (map, RUNN_VALUE_MAP); i++)
    runn_builder_put_entry (&result, runn_map_get_key (map, i),
                            convert (document, runn_map_get_value (map, i)));
  return runn_builder_end_map (&result);
}

RunnValue *
runn_openapi_from_swagger (RunnValue *document)
{
  g_autoptr (RunnValue) source = respell_schemas (document);
  RunnValue *server = new_map ("url", new_text (runn_map_get_string (source, "basePath") ?: "/"));
  RunnValue *result = runn_map_with (source, "openapi", new_text ("3.0.3"));
  put (&result, "servers", runn_list_new (&server, 1));
  put (&result, "paths", convert_each (source, "paths", convert_path));
  put (&result, "components",
       new_map ("securitySchemes", convert_each (source, "securityDefinitions", convert_scheme)));
  return result;
}
