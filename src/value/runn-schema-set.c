#include "config.h"

#include "runn-schema-private.h"

/* Stands for the URI of a document that has none, so that relative references have a base. */
#define NAMELESS_URI "schema:///"

typedef struct
{
  RunnSchema *schema;
  const char *reference;
  gboolean is_dynamic;
} Link;

struct _RunnSchemaSet
{
  RunnSchemaOptions options;
  RunnSchemaResource *first;
  GPtrArray *resources;
  GHashTable *resources_by_uri;
  GHashTable *schemas; /* by the address of the written value */
  GArray *links;       /* yet to be followed */
};

static void
resource_free (RunnSchemaResource *self)
{
  g_free (self->uri);
  runn_value_unref (self->root);
  g_hash_table_unref (self->anchors);
  g_hash_table_unref (self->dynamic_anchors);
  g_free (self);
}

static RunnSchemaDialect
read_dialect (RunnValue *root, RunnSchemaDialect fallback)
{
  const char *uri = runn_map_get_string (root, "$schema");
  if (uri == NULL)
    return fallback;
  if (strstr (uri, "/draft-04/") != NULL)
    return RUNN_SCHEMA_DRAFT_4;
  if (strstr (uri, "/draft-06/") != NULL || strstr (uri, "/draft-07/") != NULL)
    return RUNN_SCHEMA_DRAFT_7;
  return strstr (uri, "/draft/20") != NULL ? RUNN_SCHEMA_2020_12 : fallback;
}

static RunnSchemaResource *
add_resource (RunnSchemaSet *self, const char *uri, RunnValue *root, RunnSchemaDialect fallback)
{
  RunnSchemaResource *resource = g_new (RunnSchemaResource, 1);
  *resource = (RunnSchemaResource){
    .uri = g_strdup (uri),
    .root = runn_value_ref (root),
    .dialect = read_dialect (root, fallback),
    .anchors = g_hash_table_new (g_str_hash, g_str_equal),
    .dynamic_anchors = g_hash_table_new (g_str_hash, g_str_equal),
  };
  g_ptr_array_add (self->resources, resource);
  g_hash_table_replace (self->resources_by_uri, resource->uri, resource);
  return resource;
}

/* The absolute URI of @reference, without its fragment. */
static char *
resolve_uri (const char *base, const char *reference, GError **error)
{
  g_autofree char *address = g_strndup (reference, strcspn (reference, "#"));
  if (*address == '\0')
    return g_strdup (base);
  char *uri = g_uri_resolve_relative (base, address, G_URI_FLAGS_ENCODED, NULL);
  if (uri == NULL)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "\"%s\" is no valid URI", reference);
  return uri;
}

static const char *
get_id (RunnValue *written, RunnSchemaDialect dialect)
{
  if (dialect != RUNN_SCHEMA_2020_12 && runn_map_get (written, "$ref") != NULL)
    return NULL;
  return runn_map_get_string (written, dialect >= RUNN_SCHEMA_DRAFT_4 ? "id" : "$id");
}

static gboolean
register_names (RunnSchemaSet *self, RunnSchema *schema, GError **error)
{
  RunnSchemaDialect dialect = read_dialect (schema->written, schema->resource->dialect);
  const char *id = get_id (schema->written, dialect);
  if (id != NULL && *id != '#' && *id != '\0')
    {
      g_autofree char *uri = resolve_uri (schema->resource->uri, id, error);
      if (uri == NULL)
        return FALSE;
      schema->resource = add_resource (self, uri, schema->written, dialect);
    }

  const char *fragment = id != NULL ? strchr (id, '#') : NULL;
  const char *dynamic = runn_map_get_string (schema->written, "$dynamicAnchor");
  const char *names[] = { fragment != NULL ? fragment + 1 : NULL, dynamic,
                          runn_map_get_string (schema->written, "$anchor") };
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (names[i] != NULL)
      g_hash_table_insert (schema->resource->anchors, (char *) names[i], schema);
  if (dynamic != NULL)
    g_hash_table_insert (schema->resource->dynamic_anchors, (char *) dynamic, schema);
  return TRUE;
}

const RunnSchema *
runn_schema_set_add (RunnSchemaSet *self,
                     RunnValue *written,
                     RunnSchemaResource *resource,
                     GError **error)
{
  RunnSchema *schema = g_hash_table_lookup (self->schemas, written);
  if (schema != NULL)
    return schema;
  if (!runn_value_is (written, RUNN_VALUE_MAP) && !runn_value_is (written, RUNN_VALUE_BOOL))
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "a schema is a map or a boolean, not %s",
                   runn_value_describe_kind (written));
      return NULL;
    }

  schema = g_new0 (RunnSchema, 1);
  schema->written = written;
  schema->resource = resource;
  g_hash_table_insert (self->schemas, written, schema);
  return register_names (self, schema, error) && runn_schema_read_keywords (schema, self, error)
             ? schema
             : NULL;
}

void
runn_schema_set_link (RunnSchemaSet *self,
                      RunnSchema *schema,
                      const char *reference,
                      gboolean is_dynamic)
{
  g_array_append_vals (self->links, &(Link){ schema, reference, is_dynamic }, 1);
}

/* Follows the first token of *@pointer, and moves past it. */
static RunnValue *
follow_token (RunnValue *value, const char **pointer)
{
  g_autoptr (GString) token = g_string_new_len (*pointer + 1, (gssize) strcspn (*pointer + 1, "/"));
  *pointer += token->len + 1;
  g_string_replace (token, "~1", "/", 0);
  g_string_replace (token, "~0", "~", 0);
  if (!runn_value_is (value, RUNN_VALUE_LIST))
    return runn_map_get (value, token->str);

  guint64 index;
  return g_ascii_string_to_unsigned (token->str, 10, 0, G_MAXSIZE, &index, NULL) &&
                 index < runn_value_get_length (value)
             ? runn_list_get (value, index)
             : NULL;
}

RunnValue *
runn_json_pointer_get (RunnValue *document, const char *pointer)
{
  while (document != NULL && *pointer == '/')
    document = follow_token (document, &pointer);
  return *pointer == '\0' ? document : NULL;
}

static RunnSchemaResource *
find_resource (RunnSchemaSet *self, const char *uri, RunnSchemaDialect dialect, GError **error)
{
  RunnSchemaResource *resource = g_hash_table_lookup (self->resources_by_uri, uri);
  if (resource != NULL)
    return resource;
  if (self->options.resolve == NULL)
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "other documents are not read");
      return NULL;
    }
  g_autoptr (RunnValue) document = self->options.resolve (uri, self->options.user_data, error);
  return document != NULL ? add_resource (self, uri, document, dialect) : NULL;
}

/* Sets no error if there is nothing at @fragment. */
static const RunnSchema *
find_fragment (RunnSchemaSet *self,
               RunnSchemaResource *resource,
               const char *fragment,
               GError **error)
{
  /* A document that is only pointed into, such as an API description, need not be a schema. */
  if (*fragment != '/' || get_id (resource->root, resource->dialect) != NULL)
    {
      const RunnSchema *root = runn_schema_set_add (self, resource->root, resource, error);
      if (root == NULL || *fragment == '\0')
        return root;
      if (*fragment != '/')
        return g_hash_table_lookup (root->resource->anchors, fragment);
    }

  RunnValue *value = resource->root;
  while (value != NULL && *fragment != '\0')
    {
      const RunnSchema *outer = g_hash_table_lookup (self->schemas, value);
      resource = outer != NULL ? outer->resource : resource;
      value = follow_token (value, &fragment);
    }
  return value != NULL ? runn_schema_set_add (self, value, resource, error) : NULL;
}

static const RunnSchema *
find (RunnSchemaSet *self, RunnSchemaResource *from, const char *reference, GError **error)
{
  const char *hash = strchr (reference, '#');
  g_autofree char *fragment = g_uri_unescape_string (hash != NULL ? hash + 1 : "", NULL);
  g_autoptr (GError) cause = NULL;
  g_autofree char *uri = resolve_uri (from->uri, reference, &cause);
  RunnSchemaResource *resource =
      uri != NULL ? find_resource (self, uri, from->dialect, &cause) : NULL;
  const RunnSchema *schema = resource != NULL && fragment != NULL
                                 ? find_fragment (self, resource, fragment, &cause)
                                 : NULL;
  if (schema != NULL)
    return schema;

  if (cause == NULL)
    cause = g_error_new (RUNN_ERROR, RUNN_ERROR_INVALID, "there is no such schema");
  if (!g_str_equal (reference, "#"))
    g_prefix_error (&cause, "$ref \"%s\": ", reference);
  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

static gboolean
follow_link (RunnSchemaSet *self, Link link, GError **error)
{
  const RunnSchema *target = find (self, link.schema->resource, link.reference, error);
  if (target == NULL)
    return FALSE;
  *(link.is_dynamic ? &link.schema->dynamic_ref : &link.schema->ref) = target;
  const char *hash = strchr (link.reference, '#');
  if (link.is_dynamic && hash != NULL &&
      g_hash_table_lookup (target->resource->dynamic_anchors, hash + 1) == target)
    link.schema->dynamic_anchor = g_strdup (hash + 1);
  return TRUE;
}

static const RunnSchema *
follow_links (RunnSchemaSet *self, const RunnSchema *schema, GError **error)
{
  for (guint i = 0; schema != NULL && i < self->links->len; i++)
    if (!follow_link (self, g_array_index (self->links, Link, i), error))
      return NULL;
  g_array_set_size (self->links, 0);
  return schema;
}

const RunnSchema *
runn_schema_set_compile (RunnSchemaSet *self, const char *reference, GError **error)
{
  return follow_links (self, find (self, self->first, reference, error), error);
}

const RunnSchema *
runn_schema_set_compile_part (RunnSchemaSet *self, RunnValue *part, GError **error)
{
  return follow_links (self, runn_schema_set_add (self, part, self->first, error), error);
}

RunnSchemaSet *
runn_schema_set_new (RunnValue *document, const RunnSchemaOptions *options)
{
  RunnSchemaSet *self = g_new0 (RunnSchemaSet, 1);
  if (options != NULL)
    self->options = *options;
  self->resources = g_ptr_array_new_with_free_func ((GDestroyNotify) resource_free);
  self->resources_by_uri = g_hash_table_new (g_str_hash, g_str_equal);
  self->schemas = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) runn_schema_free);
  self->links = g_array_new (FALSE, FALSE, sizeof (Link));
  self->first = add_resource (self, self->options.uri != NULL ? self->options.uri : NAMELESS_URI,
                              document, self->options.dialect);
  return self;
}

void
runn_schema_set_free (RunnSchemaSet *self)
{
  g_array_unref (self->links);
  g_hash_table_unref (self->schemas);
  g_hash_table_unref (self->resources_by_uri);
  g_ptr_array_unref (self->resources);
  g_free (self);
}
