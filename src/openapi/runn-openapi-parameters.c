/* Reading a parameter's text back into the value that its schema describes. */

#include "config.h"

#include "runn-openapi-contract-private.h"

#include "runn-json.h"

#define MAX_NESTING 16

/* Text does not tell its type. It conforms if any of these readings does. */
typedef enum
{
  READ_BY_SCHEMA,
  READ_BY_LOOK,
  READ_AS_TEXT,
} Reading;

typedef struct
{
  RunnValue *document;
  const RunnOpenapiParameter *parameter;
  RunnValue *fields;
  const char *style;
  gboolean explodes;
  Reading reading;
} Reader;

static char *
decode (const char *text, gboolean is_query)
{
  g_autofree char *copy = g_strstrip (g_strdup (text));
  if (!is_query)
    return g_steal_pointer (&copy);
  return g_uri_unescape_string (g_strdelimit (copy, "+", ' '), NULL) ?: g_strdup (copy);
}

RunnValue *
runn_openapi_fields_parse (const char *text, gboolean is_query)
{
  g_auto (GStrv) pairs = g_strsplit (text ?: "", is_query ? "&" : ";", -1);
  RunnValue *fields = runn_value_empty_map ();
  for (GStrv pair = pairs; *pair != NULL; pair++)
    {
      g_auto (GStrv) sides = g_strsplit (*pair, "=", 2);
      if (sides[0] == NULL)
        continue;
      g_autofree char *name = decode (sides[0], is_query);
      RunnValue *texts =
          runn_list_with_appended (runn_map_get (fields, name) ?: runn_value_empty_list (),
                                   runn_value_new_string_take (decode (sides[1] ?: "", is_query)));
      runn_value_replace (&fields, runn_map_with (fields, name, texts));
    }
  return fields;
}

RunnValue *
runn_openapi_fields_get (RunnValue *fields, const char *location, const char *name)
{
  if (!g_str_equal (location, "header"))
    return runn_map_get (fields, name);
  for (gsize i = 0; i < runn_openapi_count (fields, RUNN_VALUE_MAP); i++)
    if (g_ascii_strcasecmp (runn_value_get_string (runn_map_get_key (fields, i)), name) == 0)
      return runn_map_get_value (fields, i);
  return NULL;
}

static gboolean
has_type (RunnValue *flat, const char *type)
{
  return g_strcmp0 (runn_openapi_get_type (flat), type) == 0;
}

static gboolean
has_style (const Reader *self, const char *style)
{
  return g_str_equal (self->style, style);
}

static RunnValue *
read_scalar (const Reader *self, RunnValue *schema, const char *text)
{
  g_autoptr (RunnValue) flat = runn_openapi_flatten (self->document, schema);
  if (self->reading == READ_AS_TEXT ||
      (self->reading == READ_BY_SCHEMA && has_type (flat, "string")))
    return runn_value_new_string (text, -1);
  gboolean is_flag = has_type (flat, "boolean");
  if (g_ascii_strcasecmp (text, "true") == 0 || (is_flag && g_str_equal (text, "1")))
    return runn_value_bool (TRUE);
  if (g_ascii_strcasecmp (text, "false") == 0 || (is_flag && g_str_equal (text, "0")))
    return runn_value_bool (FALSE);

  gint64 whole;
  if (g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &whole, NULL))
    return runn_value_new_integer (whole);
  RunnValue *number =
      g_ascii_isdigit (text[*text == '-']) ? runn_json_read (text, strlen (text), NULL) : NULL;
  return number ?: runn_value_new_string (text, -1);
}

/* Without the `.` or `;name=` that some styles put first. */
static const char *
skip_prefix (const Reader *self, const char *text)
{
  g_autofree char *named = g_strdup_printf (";%s=", self->parameter->name);
  if (has_style (self, "matrix"))
    return text + (g_str_has_prefix (text, named) ? strlen (named) : *text == ';');
  return text + (has_style (self, "label") && *text == '.');
}

static GStrv
split (const Reader *self, RunnValue *texts)
{
  gboolean is_repeated =
      self->explodes && (has_style (self, "form") || g_str_has_suffix (self->style, "Delimited") ||
                         has_style (self, "deepObject"));
  const char *separator = has_style (self, "spaceDelimited")             ? " "
                          : has_style (self, "pipeDelimited")            ? "|"
                          : has_style (self, "tabDelimited")             ? "\t"
                          : self->explodes && has_style (self, "label")  ? "."
                          : self->explodes && has_style (self, "matrix") ? ";"
                                                                         : ",";
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();
  for (gsize i = 0; i < runn_value_get_length (texts); i++)
    {
      const char *text = skip_prefix (self, runn_value_get_string (runn_list_get (texts, i)));
      g_auto (GStrv) pieces = g_strsplit (text, separator, is_repeated ? 1 : -1);
      for (GStrv piece = pieces; *piece != NULL; piece++)
        {
          g_autofree char *marked =
              g_strconcat (has_style (self, "matrix") ? ";" : "", *piece, NULL);
          g_strv_builder_add (all, has_style (self, "simple")   ? g_strstrip (*piece)
                                   : has_style (self, "matrix") ? skip_prefix (self, marked)
                                                                : *piece);
        }
    }
  return g_strv_builder_end (all);
}

static RunnValue *
get_property (RunnValue *flat, const char *name)
{
  return runn_map_get (runn_map_get (flat, "properties"), name)
             ?: runn_map_get (flat, "additionalProperties");
}

static RunnValue *
read_list (const Reader *self, RunnValue *flat, RunnValue *texts)
{
  g_auto (GStrv) pieces = split (self, texts);
  g_auto (RunnBuilder) list = RUNN_BUILDER_INIT;
  for (GStrv piece = pieces; *piece != NULL; piece++)
    runn_builder_add (&list, read_scalar (self, runn_map_get (flat, "items"), *piece));
  return runn_builder_end_list (&list);
}

/* From `a,1,b,2`, or `a=1,b=2` if it explodes. */
static RunnValue *
read_packed_map (const Reader *self, RunnValue *flat, RunnValue *texts)
{
  g_auto (GStrv) pieces = split (self, texts);
  g_auto (RunnBuilder) map = RUNN_BUILDER_INIT;
  for (GStrv piece = pieces; *piece != NULL; piece++)
    {
      g_autofree char *key = g_strndup (*piece, strcspn (*piece, self->explodes ? "=" : ""));
      const char *text = self->explodes ? strchr (*piece, '=') : piece[1];
      if (text == NULL)
        return runn_value_ref (runn_list_get (texts, 0));
      runn_builder_put (&map, key,
                        read_scalar (self, get_property (flat, key), text + self->explodes));
      piece += !self->explodes;
    }
  return runn_builder_end_map (&map);
}

static RunnValue *read_field (const Reader *self, const char *name, RunnValue *schema, guint depth);

/* From the fields `name[key]`, or, if @name is NULL, from those that are named as properties. */
static RunnValue *
read_spread_map (const Reader *self, const char *name, RunnValue *flat, guint depth)
{
  g_autofree char *prefix = name != NULL ? g_strconcat (name, "[", NULL) : g_strdup ("");
  g_autoptr (RunnValue) map = runn_value_empty_map ();
  for (gsize i = 0; i < runn_value_get_length (self->fields) && depth < MAX_NESTING; i++)
    {
      const char *field = runn_value_get_string (runn_map_get_key (self->fields, i));
      if (!g_str_has_prefix (field, prefix) ||
          (name == NULL && runn_map_get (runn_map_get (flat, "properties"), field) == NULL))
        continue;
      const char *rest = field + strlen (prefix);
      g_autofree char *key = g_strndup (rest, strcspn (rest, name != NULL ? "]" : ""));
      g_autofree char *inner = g_strconcat (prefix, key, name != NULL ? "]" : "", NULL);
      RunnValue *value = runn_map_get (map, key) == NULL
                             ? read_field (self, inner, get_property (flat, key), depth + 1)
                             : NULL;
      if (value != NULL)
        runn_value_replace (&map, runn_map_with (map, key, value));
    }
  return runn_value_get_length (map) > 0 ? g_steal_pointer (&map) : NULL;
}

/* From the fields `name[0]`, `name[1]`. Other keys make it a map. */
static RunnValue *
read_spread_list (const Reader *self, const char *name, RunnValue *flat, guint depth)
{
  g_autoptr (RunnValue) as_map =
      runn_map_new (RUNN_ROLE_NONE, "additionalProperties",
                    runn_value_ref_if_set (runn_map_get (flat, "items")), NULL);
  g_autoptr (RunnValue) map = read_spread_map (self, name, as_map, depth);
  if (map == NULL)
    return NULL;
  g_auto (RunnBuilder) list = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    {
      const char *key = runn_value_get_string (runn_map_get_key (map, i));
      if (key[strspn (key, G_CSET_DIGITS)] != '\0')
        return g_steal_pointer (&map);
      runn_builder_add (&list, runn_value_ref (runn_map_get_value (map, i)));
    }
  return runn_builder_end_list (&list);
}

/* NULL if it is absent. */
static RunnValue *
read_field (const Reader *self, const char *name, RunnValue *schema, guint depth)
{
  g_autoptr (RunnValue) flat = runn_openapi_flatten (self->document, schema);
  RunnValue *texts = runn_openapi_fields_get (self->fields, self->parameter->location, name);
  if (texts == NULL && has_style (self, "deepObject"))
    {
      g_autofree char *listed = g_strconcat (name, "[]", NULL);
      texts = runn_map_get (self->fields, listed);
      return texts != NULL              ? read_list (self, flat, texts)
             : has_type (flat, "array") ? read_spread_list (self, name, flat, depth)
                                        : read_spread_map (self, name, flat, depth);
    }
  if (texts == NULL)
    return depth == 0 && self->explodes && has_style (self, "form")
               ? read_spread_map (self, NULL, flat, depth)
               : NULL;
  if (has_type (flat, "array"))
    return read_list (self, flat, texts);
  if (has_type (flat, "object"))
    return read_packed_map (self, flat, texts);
  return read_scalar (self, schema,
                      skip_prefix (self, runn_value_get_string (runn_list_get (texts, 0))));
}

/* runn lets these bounds pass, and runbooks rely on that to test how a server refuses them. */
static gboolean
is_waived (const RunnOpenapiParameter *parameter, RunnValue *value, const char *rule)
{
  gboolean bounds_number = g_str_has_suffix (rule, "imum") || g_str_equal (rule, "multipleOf");
  if (g_str_equal (parameter->location, "query"))
    return runn_value_is (value, RUNN_VALUE_LIST) &&
           (bounds_number || g_str_has_suffix (rule, "Items") || g_str_has_suffix (rule, "Length"));
  gboolean is_of_response = parameter->written == NULL;
  return bounds_number && !is_of_response && !g_str_equal (parameter->location, "path");
}

/* What is wrong with @value, or NULL. */
static char *
find_fault (const RunnSchema *schema, const RunnOpenapiParameter *parameter, RunnValue *value)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) faults =
      runn_schema_validate (schema, value, &(RunnSchemaCheck){ .hides_values = TRUE }, &error);
  g_autofree char *name = g_strdup_printf ("%s.%s", parameter->location, parameter->name);
  if (faults == NULL)
    return g_strdup_printf ("%s cannot be checked: %s", name, error->message);
  for (guint i = 0; i < faults->len; i++)
    if (!is_waived (parameter, value, ((RunnSchemaFault *) faults->pdata[i])->rule))
      return runn_schema_fault_describe (faults->pdata[i], name);
  return NULL;
}

static char *
find_fault_in_every_reading (Reader reader, const RunnSchema *schema, RunnValue *value)
{
  const RunnOpenapiParameter *parameter = reader.parameter;
  g_autofree char *fault = find_fault (schema, parameter, value);
  while (fault != NULL && reader.reading++ != READ_AS_TEXT)
    {
      g_autoptr (RunnValue) other = read_field (&reader, parameter->name, parameter->schema, 0);
      g_autofree char *other_fault = find_fault (schema, parameter, other);
      if (other_fault == NULL)
        return NULL;
    }
  return g_steal_pointer (&fault);
}

/* Whether a parameter that no field is named for may be there all the same. */
static gboolean
is_implied (const Reader *self)
{
  static const char *const added_when_sent[] = { "host", "user-agent", "content-length", NULL };
  const RunnOpenapiParameter *parameter = self->parameter;
  if (g_str_equal (parameter->location, "header"))
    {
      g_autofree char *name = g_ascii_strdown (parameter->name, -1);
      return parameter->written != NULL && g_strv_contains (added_when_sent, name);
    }
  if (g_str_equal (parameter->location, "path"))
    return TRUE;

  /* Any field can be an entry of a map that names no properties. */
  g_autoptr (RunnValue) flat = runn_openapi_flatten (self->document, parameter->schema);
  return self->explodes && has_style (self, "form") && has_type (flat, "object") &&
         runn_map_get (flat, "properties") == NULL &&
         runn_map_get (parameter->written, "content") == NULL &&
         runn_value_get_length (self->fields) > 0;
}

void
runn_openapi_check_parameter (RunnOpenapiCheck *self,
                              const RunnOpenapiParameter *parameter,
                              RunnValue *fields)
{
  gboolean is_form =
      g_str_equal (parameter->location, "query") || g_str_equal (parameter->location, "cookie");
  const char *style =
      runn_map_get_string (parameter->written, "style") ?: (is_form ? "form" : "simple");
  RunnValue *explode = runn_map_get (parameter->written, "explode");
  Reader reader = {
    .document = self->contract->document,
    .parameter = parameter,
    .fields = fields,
    .style = style,
    .explodes = explode != NULL ? runn_value_is_true (explode) : g_str_equal (style, "form"),
  };
  g_autoptr (RunnValue) value = read_field (&reader, parameter->name, parameter->schema, 0);
  if (value == NULL && parameter->is_required && !is_implied (&reader))
    runn_openapi_check_fail (self, "%s.%s is missing (required)", parameter->location,
                             parameter->name);

  const RunnSchema *schema = g_hash_table_lookup (self->contract->schemas, parameter->schema);
  if (value == NULL || schema == NULL || runn_map_get (parameter->written, "content") != NULL)
    return;
  gboolean is_empty =
      runn_value_is (value, RUNN_VALUE_STRING) && runn_value_get_length (value) == 0;
  if (is_empty && runn_value_is_true (runn_map_get (parameter->written, "allowEmptyValue")))
    return;
  char *fault = find_fault_in_every_reading (reader, schema, value);
  if (fault != NULL)
    g_ptr_array_add (self->faults, fault);
}
