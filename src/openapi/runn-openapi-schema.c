#include "config.h"

#include "runn-openapi-schema.h"

#include <math.h>

#include "runn-schema.h"

#define MAX_HOPS 64
#define MAX_MERGED 256
#define MAX_EXAMPLE_DEPTH 16
#define MAX_EXAMPLE_VALUES 2000
#define MAX_EXAMPLE_LENGTH 4096

gsize
runn_openapi_count (RunnValue *value, RunnValueKind kind)
{
  return runn_value_is (value, kind) ? runn_value_get_length (value) : 0;
}

static RunnValue *
follow (RunnValue *document, RunnValue *value)
{
  const char *reference = runn_map_get_string (value, "$ref");
  if (document == NULL || reference == NULL || reference[0] != '#')
    return NULL;
  g_autofree char *pointer = g_uri_unescape_string (reference + 1, NULL);
  RunnValue *target = runn_json_pointer_get (document, pointer ?: reference + 1);
  return runn_value_is_nothing (target) ? NULL : target;
}

RunnValue *
runn_openapi_resolve (RunnValue *document, RunnValue *value)
{
  for (guint hops = 0; runn_map_get_string (value, "$ref") != NULL; hops++)
    value = hops < MAX_HOPS ? follow (document, value) : NULL;
  return value;
}

typedef struct
{
  RunnValue *document;
  gsize max_alternatives;
  GPtrArray *seen;
  RunnValue *flat;
} Merger;

/* What is there already wins, as it is nearer. */
static RunnValue *
combine (const char *keyword, RunnValue *old, RunnValue *new)
{
  RunnValue *result = runn_value_ref (old ?: new);
  if (g_str_equal (keyword, "properties") && runn_value_is (old, RUNN_VALUE_MAP))
    for (gsize i = 0; i < runn_openapi_count (new, RUNN_VALUE_MAP); i++)
      {
        RunnValue *key = runn_map_get_key (new, i);
        if (runn_map_lookup (result, key) == NULL)
          runn_value_replace (
              &result,
              runn_map_with_entry (result, key, runn_value_ref (runn_map_get_value (new, i))));
      }
  if (g_str_equal (keyword, "required") && runn_value_is (old, RUNN_VALUE_LIST))
    for (gsize i = 0; i < runn_openapi_count (new, RUNN_VALUE_LIST); i++)
      runn_value_replace (
          &result, runn_list_with_appended (result, runn_value_ref (runn_list_get (new, i))));
  return result;
}

static void
merge (Merger *self, RunnValue *schema)
{
  static const char *const branching[] = { "allOf", "oneOf", "anyOf", "$ref", NULL };
  if (!runn_value_is (schema, RUNN_VALUE_MAP) || self->seen->len == MAX_MERGED ||
      g_ptr_array_find (self->seen, schema, NULL))
    return;
  g_ptr_array_add (self->seen, schema);

  for (gsize i = 0; i < runn_value_get_length (schema); i++)
    {
      const char *keyword = runn_value_get_string (runn_map_get_key (schema, i));
      if (!g_strv_contains (branching, keyword))
        runn_value_replace (&self->flat,
                            runn_map_with (self->flat, keyword,
                                           combine (keyword, runn_map_get (self->flat, keyword),
                                                    runn_map_get_value (schema, i))));
    }
  merge (self, follow (self->document, schema));
  for (gsize i = 0; branching[i] != NULL; i++)
    {
      RunnValue *branches = runn_map_get (schema, branching[i]);
      gsize limit = i == 0 ? G_MAXSIZE : self->max_alternatives;
      for (gsize j = 0; j < MIN (runn_openapi_count (branches, RUNN_VALUE_LIST), limit); j++)
        merge (self, runn_list_get (branches, j));
    }
}

static RunnValue *
flatten (RunnValue *document, RunnValue *schema, gsize max_alternatives)
{
  g_autoptr (GPtrArray) seen = g_ptr_array_new ();
  Merger merger = { document, max_alternatives, seen, runn_value_empty_map () };
  merge (&merger, schema);
  return merger.flat;
}

RunnValue *
runn_openapi_flatten (RunnValue *document, RunnValue *schema)
{
  return flatten (document, schema, G_MAXSIZE);
}

const char *
runn_openapi_get_type (RunnValue *schema)
{
  RunnValue *types = runn_map_get (schema, "type");
  for (gsize i = 0; i < runn_openapi_count (types, RUNN_VALUE_LIST); i++)
    {
      RunnValue *type = runn_list_get (types, i);
      if (runn_value_is (type, RUNN_VALUE_STRING) &&
          !g_str_equal (runn_value_get_string (type), "null"))
        return runn_value_get_string (type);
    }
  if (runn_value_is (types, RUNN_VALUE_STRING))
    return runn_value_get_string (types);
  if (runn_map_get (schema, "properties") != NULL)
    return "object";
  return runn_map_get (schema, "items") != NULL ? "array" : NULL;
}

typedef struct
{
  RunnValue *document;
  const char *omitted;  /* "readOnly" or "writeOnly" */
  GPtrArray *ancestors; /* the schemas being made, by which a circle is noticed */
  guint made;
} Maker;

static RunnValue *make (Maker *self, RunnValue *schema);

static double
get_number (RunnValue *schema, const char *keyword, double fallback)
{
  RunnValue *value = runn_map_get (schema, keyword);
  return value != NULL && runn_value_is_number (value) && isfinite (runn_value_get_double (value))
             ? runn_value_get_double (value)
             : fallback;
}

static gsize
fit_size (RunnValue *schema, const char *least, const char *most, gsize wanted)
{
  double size = MIN (MAX ((double) wanted, get_number (schema, least, 0)),
                     get_number (schema, most, MAX_EXAMPLE_LENGTH));
  return (gsize) CLAMP (size, 0, MAX_EXAMPLE_LENGTH);
}

static RunnValue *
make_string (RunnValue *schema)
{
  static const char *const formats[][2] = {
    { "date", "2024-01-31" },
    { "date-time", "2024-01-31T12:00:00Z" },
    { "time", "12:00:00Z" },
    { "duration", "PT1H" },
    { "email", "user@example.com" },
    { "hostname", "example.com" },
    { "uri", "https://example.com/" },
    { "url", "https://example.com/" },
    { "ipv4", "192.0.2.1" },
    { "ipv6", "2001:db8::1" },
    { "byte", "dGV4dA==" },
    { "uuid", "00000000-0000-4000-8000-000000000000" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_strcmp0 (runn_map_get_string (schema, "format"), formats[i][0]) == 0)
      return runn_value_new_string (formats[i][1], -1);
  gsize length = fit_size (schema, "minLength", "maxLength", strlen ("text"));
  g_autofree char *padding = g_strnfill (length, 'x');
  return runn_value_new_printf ("%.*s%s", (int) length, "text",
                                padding + MIN (length, strlen ("text")));
}

/* 3.0 makes a bound exclusive with a flag, and 3.1 with a number. */
static double
get_exclusive_bound (RunnValue *schema, const char *exclusive, double inclusive, double none)
{
  return runn_value_is_true (runn_map_get (schema, exclusive))
             ? inclusive
             : get_number (schema, exclusive, none);
}

static RunnValue *
make_number (RunnValue *schema, gboolean is_integer)
{
  double least = get_number (schema, "minimum", -INFINITY);
  double most = get_number (schema, "maximum", INFINITY);
  double above = get_exclusive_bound (schema, "exclusiveMinimum", least, -INFINITY);
  double below = get_exclusive_bound (schema, "exclusiveMaximum", most, INFINITY);
  double unit = get_number (schema, "multipleOf", 1);
  unit = unit > 0 ? unit : 1;

  double lowest = MAX (ceil (least / unit), floor (above / unit) + 1);
  double highest = MIN (floor (most / unit), ceil (below / unit) - 1);
  double number = lowest > highest && !is_integer ? MAX (least, above) / 2 + MIN (most, below) / 2
                                                  : CLAMP (1, lowest, highest) * unit;
  return number == floor (number) && fabs (number) < 1e18
             ? runn_value_new_integer ((RunnInteger) number)
             : runn_value_new_double (number);
}

static RunnValue *
make_list (Maker *self, RunnValue *schema)
{
  g_auto (RunnBuilder) list = RUNN_BUILDER_INIT;
  g_autoptr (RunnValue) item = make (self, runn_map_get (schema, "items"));
  gsize length = item != NULL ? fit_size (schema, "minItems", "maxItems", 1) : 0;
  for (gsize i = 0; i < length && self->made++ < MAX_EXAMPLE_VALUES; i++)
    runn_builder_add (&list, i == 0 ? runn_value_ref (item)
                                    : make (self, runn_map_get (schema, "items"))
                                          ?: runn_value_null ());
  return runn_builder_end_list (&list);
}

static RunnValue *
make_map (Maker *self, RunnValue *schema)
{
  g_auto (RunnBuilder) map = RUNN_BUILDER_INIT;
  RunnValue *properties = runn_map_get (schema, "properties");
  for (gsize i = 0; i < runn_openapi_count (properties, RUNN_VALUE_MAP); i++)
    {
      RunnValue *value = make (self, runn_map_get_value (properties, i));
      if (value != NULL)
        runn_builder_put_entry (&map, runn_map_get_key (properties, i), value);
    }
  return runn_builder_end_map (&map);
}

static RunnValue *
get_given_example (RunnValue *schema)
{
  static const char *const keywords[] = { "const", "example", "examples", "default", "enum" };
  for (gsize i = 0; i < G_N_ELEMENTS (keywords); i++)
    {
      RunnValue *value = runn_map_get (schema, keywords[i]);
      if (g_str_equal (keywords[i], "examples") || g_str_equal (keywords[i], "enum"))
        value = runn_openapi_count (value, RUNN_VALUE_LIST) > 0 ? runn_list_get (value, 0) : NULL;
      if (value != NULL)
        return value;
    }
  return NULL;
}

static RunnValue *
make_by_type (Maker *self, RunnValue *schema)
{
  const char *type = runn_openapi_get_type (schema) ?: "string";
  if (g_str_equal (type, "object"))
    return make_map (self, schema);
  if (g_str_equal (type, "array"))
    return make_list (self, schema);
  if (g_str_equal (type, "integer") || g_str_equal (type, "number"))
    return make_number (schema, g_str_equal (type, "integer"));
  if (g_str_equal (type, "boolean"))
    return runn_value_bool (TRUE);
  return g_str_equal (type, "null") ? runn_value_null () : make_string (schema);
}

/* NULL for what is to be left out. */
static RunnValue *
make (Maker *self, RunnValue *schema)
{
  RunnValue *target = runn_openapi_resolve (self->document, schema);
  if (target == NULL || self->made++ >= MAX_EXAMPLE_VALUES ||
      self->ancestors->len == MAX_EXAMPLE_DEPTH || g_ptr_array_find (self->ancestors, target, NULL))
    return NULL;
  g_autoptr (RunnValue) flat = flatten (self->document, schema, 1);
  if (runn_value_is_true (runn_map_get (flat, self->omitted)))
    return NULL;
  g_ptr_array_add (self->ancestors, target);
  RunnValue *example =
      runn_value_ref_if_set (get_given_example (flat)) ?: make_by_type (self, flat);
  g_ptr_array_remove_index (self->ancestors, self->ancestors->len - 1);
  return example;
}

RunnValue *
runn_openapi_make_example (RunnValue *document, RunnValue *schema, RunnOpenapiDirection direction)
{
  g_autoptr (GPtrArray) ancestors = g_ptr_array_new ();
  Maker maker = { document, direction == RUNN_OPENAPI_REQUEST ? "readOnly" : "writeOnly", ancestors,
                  0 };
  return make (&maker, schema) ?: runn_value_null ();
}
