#include "config.h"

#include "runn-schema-private.h"

#include <math.h>

/* One keyword on its way into a field of the schema. */
typedef struct
{
  RunnSchemaSet *set;
  RunnSchema *schema;
  const char *name;
  RunnValue *value;
  gpointer field;
  GError **error;
} Keyword;

static gboolean
expect (const Keyword *self, gboolean is_met, const char *expected)
{
  if (is_met)
    return TRUE;
  g_autofree char *actual = runn_schema_quote (self->value);
  g_set_error (self->error, RUNN_ERROR, RUNN_ERROR_INVALID, "`%s` must be %s, not %s", self->name,
               expected, actual);
  return FALSE;
}

static gboolean
keep_if (const Keyword *self, gboolean is_met, const char *expected)
{
  *(RunnValue **) self->field = self->value;
  return expect (self, is_met, expected);
}

static gboolean
read_anything (const Keyword *self)
{
  return keep_if (self, TRUE, NULL);
}

static gboolean
read_list (const Keyword *self)
{
  return keep_if (self, runn_value_is (self->value, RUNN_VALUE_LIST), "a list");
}

static gboolean
is_list_of_names (RunnValue *value)
{
  if (!runn_value_is (value, RUNN_VALUE_LIST))
    return FALSE;
  for (gsize i = 0; i < runn_value_get_length (value); i++)
    if (!runn_value_is (runn_list_get (value, i), RUNN_VALUE_STRING))
      return FALSE;
  return TRUE;
}

static gboolean
read_names (const Keyword *self)
{
  return keep_if (self, is_list_of_names (self->value), "a list of keys");
}

static gboolean
read_flag (const Keyword *self)
{
  *(gboolean *) self->field = runn_value_is_true (self->value);
  return expect (self, runn_value_is (self->value, RUNN_VALUE_BOOL), "true or false");
}

static gboolean
is_ordered_number (RunnValue *value)
{
  return runn_value_is_number (value) && !isnan (runn_value_get_double (value));
}

static gboolean
read_divisor (const Keyword *self)
{
  return keep_if (self, is_ordered_number (self->value) && runn_value_get_double (self->value) > 0,
                  "a number above 0");
}

static gboolean
read_limit (const Keyword *self)
{
  return keep_if (self, is_ordered_number (self->value), "a number");
}

/* Draft 4 writes a flag, which applies to the plain limit. */
static gboolean
read_exclusive_limit (const Keyword *self)
{
  RunnSchemaBound *bound = self->field;
  if (runn_value_is_true (self->value))
    bound->exclusive_limit = g_steal_pointer (&bound->limit);
  if (runn_value_is (self->value, RUNN_VALUE_BOOL))
    return TRUE;
  bound->exclusive_limit = self->value;
  return expect (self, is_ordered_number (self->value), "a number");
}

static gboolean
read_count (const Keyword *self)
{
  RunnInteger count = -1;
  if (!expect (self, runn_value_get_whole (self->value, &count) && count >= 0, "a count"))
    return FALSE;
  *(gsize *) self->field = (gsize) count;
  return TRUE;
}

static RunnSchemaTypes
find_type (RunnValue *name)
{
  /* YAML reads a bare `null` as the value. */
  if (runn_value_is (name, RUNN_VALUE_NULL))
    return RUNN_SCHEMA_TYPE_NULL;
  for (guint i = 0; runn_value_is (name, RUNN_VALUE_STRING) && runn_schema_type_names[i]; i++)
    if (g_str_equal (runn_value_get_string (name), runn_schema_type_names[i]))
      return 1 << i;
  return 0;
}

static gboolean
read_types (const Keyword *self)
{
  gboolean is_list = runn_value_is (self->value, RUNN_VALUE_LIST);
  for (gsize i = 0; i < (is_list ? runn_value_get_length (self->value) : 1); i++)
    {
      RunnSchemaTypes type = find_type (is_list ? runn_list_get (self->value, i) : self->value);
      if (!expect (self, type != 0, "string, number, integer, boolean, array, object or null"))
        return FALSE;
      self->schema->types |= type;
    }
  return TRUE;
}

static gboolean
read_pattern (const Keyword *self)
{
  return expect (self, runn_value_is (self->value, RUNN_VALUE_STRING), "a string") &&
         (self->schema->pattern = runn_schema_pattern_new (self->value, self->error)) != NULL;
}

static gboolean
read_reference (const Keyword *self)
{
  if (!expect (self, runn_value_is (self->value, RUNN_VALUE_STRING), "a string"))
    return FALSE;
  runn_schema_set_link (self->set, self->schema, runn_value_get_string (self->value),
                        self->field == &self->schema->dynamic_ref);
  return TRUE;
}

static gboolean
refuse_recursive_reference (const Keyword *self)
{
  g_set_error (self->error, RUNN_ERROR, RUNN_ERROR_INVALID,
               "`$recursiveRef` of draft 2019-09 is not supported; use `$dynamicRef`");
  return FALSE;
}

static const RunnSchema *
compile (const Keyword *self, RunnValue *written, RunnValue *key)
{
  const RunnSchema *schema =
      runn_schema_set_add (self->set, written, self->schema->resource, self->error);
  if (schema == NULL)
    g_prefix_error (self->error, "%s%s%s: ", self->name, key != NULL ? "." : "",
                    key != NULL ? runn_value_get_string (key) : "");
  return schema;
}

static gboolean
read_schema (const Keyword *self)
{
  return (*(const RunnSchema **) self->field = compile (self, self->value, NULL)) != NULL;
}

static void
entry_clear (gpointer data)
{
  g_clear_pointer (&((RunnSchemaEntry *) data)->regex, g_regex_unref);
}

static gboolean
add_entry (const Keyword *self, GArray **entries, RunnValue *key, RunnValue *written)
{
  if (*entries == NULL)
    {
      *entries = g_array_new (FALSE, FALSE, sizeof (RunnSchemaEntry));
      g_array_set_clear_func (*entries, entry_clear);
    }
  RunnSchemaEntry entry = { .key = key, .schema = compile (self, written, key) };
  if (entry.schema != NULL && entries == &self->schema->pattern_properties &&
      (entry.regex = runn_schema_pattern_new (key, self->error)) == NULL)
    return FALSE;
  g_array_append_val (*entries, entry);
  return entry.schema != NULL;
}

static gboolean
read_schema_list (const Keyword *self)
{
  gboolean is_valid = expect (
      self, runn_value_is (self->value, RUNN_VALUE_LIST) && runn_value_get_length (self->value) > 0,
      "a list of schemas");
  for (gsize i = 0; is_valid && i < runn_value_get_length (self->value); i++)
    is_valid = add_entry (self, self->field, NULL, runn_list_get (self->value, i));
  return is_valid;
}

static gboolean
read_schema_map (const Keyword *self)
{
  gboolean is_valid = expect (self, runn_value_is (self->value, RUNN_VALUE_MAP), "a map");
  for (gsize i = 0; is_valid && i < runn_value_get_length (self->value); i++)
    is_valid = add_entry (self, self->field, runn_map_get_key (self->value, i),
                          runn_map_get_value (self->value, i));
  return is_valid;
}

/* They are compiled for the names that they declare. */
static gboolean
read_definitions (const Keyword *self)
{
  g_autoptr (GArray) unused = NULL;
  Keyword definitions = *self;
  definitions.field = &unused;
  return read_schema_map (&definitions);
}

static gboolean
read_properties (const Keyword *self)
{
  if (!expect (self, runn_value_is (self->value, RUNN_VALUE_MAP), "a map"))
    return FALSE;
  self->schema->properties =
      g_hash_table_new (runn_schema_hash_value, (GEqualFunc) runn_value_equal);
  for (gsize i = 0; i < runn_value_get_length (self->value); i++)
    {
      RunnValue *key = runn_map_get_key (self->value, i);
      const RunnSchema *schema = compile (self, runn_map_get_value (self->value, i), key);
      if (schema == NULL)
        return FALSE;
      g_hash_table_insert (self->schema->properties, key, (gpointer) schema);
    }
  return TRUE;
}

static gboolean
read_dependencies (const Keyword *self)
{
  gboolean is_valid = keep_if (self, runn_value_is (self->value, RUNN_VALUE_MAP), "a map");
  for (gsize i = 0; is_valid && i < runn_value_get_length (self->value); i++)
    if (!is_list_of_names (runn_map_get_value (self->value, i)))
      is_valid = add_entry (self, &self->schema->dependent_schemas,
                            runn_map_get_key (self->value, i), runn_map_get_value (self->value, i));
  return is_valid;
}

/* Before 2020-12, a list here is the prefix and `additionalItems` is for the rest. */
static gboolean
read_items (const Keyword *self)
{
  if (!runn_value_is (self->value, RUNN_VALUE_LIST))
    return read_schema (self);
  Keyword prefix = *self;
  prefix.field = &self->schema->prefix_items;
  Keyword rest = *self;
  rest.name = "additionalItems";
  rest.value = runn_map_get (self->schema->written, rest.name);
  return (runn_value_get_length (self->value) == 0 || read_schema_list (&prefix)) &&
         (rest.value == NULL || read_schema (&rest));
}

enum
{
  ONLY_2020 = 1 << RUNN_SCHEMA_2020_12,
  SINCE_7 = ONLY_2020 | 1 << RUNN_SCHEMA_DRAFT_7,
  ONLY_OPENAPI = 1 << RUNN_SCHEMA_OPENAPI_3_0,
  ALL = SINCE_7 | 1 << RUNN_SCHEMA_DRAFT_4 | ONLY_OPENAPI,
};

#define FIELD(name) G_STRUCT_OFFSET (RunnSchema, name)

/* Before 2020-12, a `$ref` hides every keyword that follows it here. */
static const struct
{
  const char *name;
  guint dialects;
  gboolean (*read) (const Keyword *self);
  gsize field;
} keywords[] = {
  { "$defs", ALL, read_definitions, 0 },
  { "definitions", ALL, read_definitions, 0 },
  { "$ref", ALL, read_reference, FIELD (ref) },
  { "$dynamicRef", ONLY_2020, read_reference, FIELD (dynamic_ref) },
  { "$recursiveRef", ONLY_2020, refuse_recursive_reference, 0 },
  { "type", ALL, read_types, 0 },
  { "nullable", ONLY_OPENAPI, read_flag, FIELD (is_nullable) },
  { "enum", ALL, read_list, FIELD (choices) },
  { "const", SINCE_7, read_anything, FIELD (constant) },
  { "minimum", ALL, read_limit, FIELD (minimum.limit) },
  { "maximum", ALL, read_limit, FIELD (maximum.limit) },
  { "exclusiveMinimum", ALL, read_exclusive_limit, FIELD (minimum) },
  { "exclusiveMaximum", ALL, read_exclusive_limit, FIELD (maximum) },
  { "multipleOf", ALL, read_divisor, FIELD (multiple_of) },
  { "minLength", ALL, read_count, FIELD (length.min) },
  { "maxLength", ALL, read_count, FIELD (length.max) },
  { "pattern", ALL, read_pattern, 0 },
  { "format", ALL, read_anything, FIELD (format) },
  { "minItems", ALL, read_count, FIELD (item_count.min) },
  { "maxItems", ALL, read_count, FIELD (item_count.max) },
  { "uniqueItems", ALL, read_flag, FIELD (has_unique_items) },
  { "prefixItems", ONLY_2020, read_schema_list, FIELD (prefix_items) },
  { "items", ALL, read_items, FIELD (items) },
  { "contains", SINCE_7, read_schema, FIELD (contains) },
  { "minContains", ONLY_2020, read_count, FIELD (contains_count.min) },
  { "maxContains", ONLY_2020, read_count, FIELD (contains_count.max) },
  { "unevaluatedItems", ONLY_2020, read_schema, FIELD (unevaluated_items) },
  { "minProperties", ALL, read_count, FIELD (property_count.min) },
  { "maxProperties", ALL, read_count, FIELD (property_count.max) },
  { "required", ALL, read_names, FIELD (required) },
  { "dependencies", ALL, read_dependencies, FIELD (dependent_required) },
  { "dependentRequired", ONLY_2020, read_dependencies, FIELD (dependent_required) },
  { "dependentSchemas", ONLY_2020, read_schema_map, FIELD (dependent_schemas) },
  { "properties", ALL, read_properties, 0 },
  { "patternProperties", ALL, read_schema_map, FIELD (pattern_properties) },
  { "additionalProperties", ALL, read_schema, FIELD (additional_properties) },
  { "propertyNames", SINCE_7, read_schema, FIELD (property_names) },
  { "unevaluatedProperties", ONLY_2020, read_schema, FIELD (unevaluated_properties) },
  { "allOf", ALL, read_schema_list, FIELD (all_of) },
  { "anyOf", ALL, read_schema_list, FIELD (any_of) },
  { "oneOf", ALL, read_schema_list, FIELD (one_of) },
  { "not", ALL, read_schema, FIELD (negated) },
  { "if", SINCE_7, read_schema, FIELD (condition) },
  { "then", SINCE_7, read_schema, FIELD (then) },
  { "else", SINCE_7, read_schema, FIELD (otherwise) },
};

gboolean
runn_schema_read_keywords (RunnSchema *self, RunnSchemaSet *set, GError **error)
{
  self->is_false = runn_value_equal (self->written, runn_value_bool (FALSE));
  self->length = self->item_count = self->property_count = (RunnSchemaRange){ 0, G_MAXSIZE };
  self->contains_count = (RunnSchemaRange){ 1, G_MAXSIZE };

  RunnSchemaDialect dialect = self->resource->dialect;
  for (gsize i = 0; i < G_N_ELEMENTS (keywords); i++)
    {
      Keyword keyword = { .set = set,
                          .schema = self,
                          .name = keywords[i].name,
                          .value = runn_map_get (self->written, keywords[i].name),
                          .field = G_STRUCT_MEMBER_P (self, keywords[i].field),
                          .error = error };
      if (keyword.value == NULL || (keywords[i].dialects & 1U << dialect) == 0)
        continue;
      if (!keywords[i].read (&keyword))
        return FALSE;
      if (keyword.field == &self->ref && dialect != RUNN_SCHEMA_2020_12)
        break;
    }
  return TRUE;
}

void
runn_schema_free (RunnSchema *self)
{
  GArray *arrays[] = { self->prefix_items,
                       self->pattern_properties,
                       self->dependent_schemas,
                       self->all_of,
                       self->any_of,
                       self->one_of };
  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_clear_pointer (&arrays[i], g_array_unref);
  g_clear_pointer (&self->pattern, g_regex_unref);
  g_clear_pointer (&self->properties, g_hash_table_unref);
  g_free (self->dynamic_anchor);
  g_free (self);
}
