/* Making sure that a document is fit to judge by, and compiling its schemas. */

#include "config.h"

#include "runn-openapi-contract-private.h"

#include "runn-format.h"

typedef struct
{
  RunnOpenapiContract *contract;
  GHashTable *open;    /* the schemas on the way to the present one */
  GHashTable *cleared; /* those that are in no circle */
} CircleSearch;

static gboolean
follow (RunnOpenapiContract *self, RunnValue **value, GError **error)
{
  const char *reference = runn_map_get_string (*value, "$ref");
  *value = runn_openapi_resolve (self->document, *value);
  if (reference == NULL || *value != NULL)
    return TRUE;
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "$ref \"%s\" leads nowhere", reference);
  return FALSE;
}

static gboolean
compile_schema_of (RunnOpenapiContract *self, RunnValue *owner, GError **error)
{
  RunnValue *written = runn_map_get (owner, "schema");
  if (runn_value_is_nothing (written))
    return TRUE;
  const RunnSchema *schema = runn_schema_set_compile_part (self->set, written, error);
  g_hash_table_insert (self->schemas, written, (gpointer) schema);
  return schema != NULL;
}

static gboolean
compile_each (RunnOpenapiContract *self, RunnValue *parts, guint depth, GError **error);

/* A parameter, body, response, header or media type. */
static gboolean
compile_part (RunnOpenapiContract *self, RunnValue *part, guint depth, GError **error)
{
  return follow (self, &part, error) && compile_schema_of (self, part, error) &&
         (depth > 0 || (compile_each (self, runn_map_get (part, "content"), 1, error) &&
                        compile_each (self, runn_map_get (part, "headers"), 1, error)));
}

static gboolean
compile_each (RunnOpenapiContract *self, RunnValue *parts, guint depth, GError **error)
{
  for (gsize i = 0; i < runn_openapi_count (parts, RUNN_VALUE_MAP); i++)
    if (!compile_part (self, runn_map_get_value (parts, i), depth, error))
      return FALSE;
  for (gsize i = 0; i < runn_openapi_count (parts, RUNN_VALUE_LIST); i++)
    if (!compile_part (self, runn_list_get (parts, i), depth, error))
      return FALSE;
  return TRUE;
}

static gboolean
compile_path (RunnOpenapiContract *self, RunnValue *item, GError **error)
{
  if (!follow (self, &item, error) ||
      !compile_each (self, runn_map_get (item, "parameters"), 0, error))
    return FALSE;
  for (gsize i = 0; i < runn_openapi_count (item, RUNN_VALUE_MAP); i++)
    {
      const char *method = runn_value_get_string (runn_map_get_key (item, i));
      RunnValue *operation = runn_map_get_value (item, i);
      if (!g_str_has_prefix (method, "x-") &&
          !(compile_each (self, runn_map_get (operation, "parameters"), 0, error) &&
            compile_part (self, runn_map_get (operation, "requestBody"), 0, error) &&
            compile_each (self, runn_map_get (operation, "responses"), 0, error)))
        return FALSE;
    }
  return TRUE;
}

static gboolean
compile_paths (RunnOpenapiContract *self, GError **error)
{
  RunnValue *paths = runn_map_get (self->document, "paths");
  GPtrArray *warnings = runn_openapi_get_warnings (self->api);
  for (gsize i = 0; i < runn_openapi_count (paths, RUNN_VALUE_MAP); i++)
    {
      const char *path = runn_value_get_string (runn_map_get_key (paths, i));
      g_autoptr (GError) cause = NULL;
      if (*path != '/' || compile_path (self, runn_map_get_value (paths, i), &cause))
        continue;
      /* A file that could not be read says more than the reference to it. */
      g_propagate_prefixed_error (
          error, g_error_copy (warnings->len > 0 ? warnings->pdata[0] : cause), "in %s: ", path);
      return FALSE;
    }
  return TRUE;
}

static gboolean
admits_null (RunnValue *schema)
{
  RunnValue *types = runn_map_get (schema, "type");
  return runn_value_is_true (runn_map_get (schema, "nullable")) ||
         runn_openapi_count (types, RUNN_VALUE_LIST) > 1;
}

/* The name of a required property that closes a circle, or NULL. @name led to @schema. */
static RunnValue *
find_circle (CircleSearch *self, RunnValue *schema, RunnValue *name)
{
  if (admits_null (schema))
    return NULL;
  schema = runn_openapi_resolve (self->contract->document, schema);
  if (schema == NULL || admits_null (schema) || g_hash_table_contains (self->cleared, schema) ||
      g_hash_table_size (self->open) == RUNN_MAX_DEPTH)
    return NULL;
  if (!g_hash_table_add (self->open, schema))
    return name;

  RunnValue *required = runn_map_get (schema, "required");
  RunnValue *branches = runn_map_get (schema, "allOf");
  RunnValue *found = NULL;
  for (gsize i = 0; found == NULL && i < runn_openapi_count (required, RUNN_VALUE_LIST); i++)
    {
      RunnValue *key = runn_list_get (required, i);
      if (runn_value_is (key, RUNN_VALUE_STRING))
        found = find_circle (self, runn_map_lookup (runn_map_get (schema, "properties"), key), key);
    }
  for (gsize i = 0; found == NULL && i < runn_openapi_count (branches, RUNN_VALUE_LIST); i++)
    found = find_circle (self, runn_list_get (branches, i), name);
  g_hash_table_remove (self->open, schema);
  g_hash_table_add (self->cleared, schema);
  return found;
}

static gboolean
check_circles (RunnOpenapiContract *self, GError **error)
{
  g_autoptr (GHashTable) open = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) cleared = g_hash_table_new (NULL, NULL);
  CircleSearch search = { self, open, cleared };
  RunnValue *named = runn_json_pointer_get (self->document, "/components/schemas")
                         ?: runn_map_get (self->document, "definitions");
  for (gsize i = 0; i < runn_openapi_count (named, RUNN_VALUE_MAP); i++)
    {
      RunnValue *name = find_circle (&search, runn_map_get_value (named, i), NULL);
      if (name == NULL)
        continue;
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                   "no value can fit the schema %s, as the required `%s` leads round in a circle; "
                   "`skipCircularReferenceCheck: true` accepts that",
                   runn_value_get_string (runn_map_get_key (named, i)),
                   runn_value_get_string (name));
      return FALSE;
    }
  return TRUE;
}

RunnOpenapiContract *
runn_openapi_contract_new (RunnOpenapi *api, gboolean allows_circles, GError **error)
{
  RunnValue *document = runn_openapi_get_document (api);
  g_autoptr (RunnValue) version = runn_value_to_text (runn_map_get (document, "openapi"));
  const char *text = runn_value_get_string (version);
  RunnSchemaOptions options = {
    .dialect = g_str_equal (text, "3") || g_str_has_prefix (text, "3.0") ? RUNN_SCHEMA_OPENAPI_3_0
                                                                         : RUNN_SCHEMA_2020_12,
  };
  g_autoptr (RunnOpenapiContract) self = g_new (RunnOpenapiContract, 1);
  *self = (RunnOpenapiContract){ runn_openapi_ref (api), document,
                                 runn_schema_set_new (document, &options),
                                 g_hash_table_new (NULL, NULL) };
  if (!compile_paths (self, error) || (!allows_circles && !check_circles (self, error)))
    return NULL;
  return g_steal_pointer (&self);
}

void
runn_openapi_contract_free (RunnOpenapiContract *self)
{
  g_hash_table_unref (self->schemas);
  runn_schema_set_free (self->set);
  runn_openapi_unref (self->api);
  g_free (self);
}

RunnOpenapi *
runn_openapi_contract_get_api (RunnOpenapiContract *self)
{
  return self->api;
}
