/* The keywords that test a value or its parts. */

#include "config.h"

#include "runn-schema-walk.h"

#include "runn-json.h"

#include <math.h>

/* A schema applied to a value. */
typedef struct
{
  RunnSchemaWalk *walk;
  const RunnSchema *schema;
  const RunnSchemaPlace *place;
  guint8 *seen;
} Test;

#define fail(self, ...)                                                                            \
  runn_schema_walk_fail ((self)->walk, (self)->schema, (self)->place, __VA_ARGS__)

/* Says "must @demand @wanted, not" the value. */
static gboolean
fail_against (const Test *self, const char *rule, const char *demand, RunnValue *wanted)
{
  if (self->walk->faults == NULL)
    return FALSE;
  g_autofree char *expected = runn_json_to_string (wanted, RUNN_JSON_COMPACT);
  if (self->walk->check.hides_values)
    return fail (self, rule, "must %s %s", demand, expected);
  g_autofree char *actual = runn_schema_quote (self->place->value);
  return fail (self, rule, "must %s %s, not %s", demand, expected, actual);
}

static gboolean
check_type (const Test *self)
{
  RunnValue *value = self->place->value;
  if (self->schema->types == 0 || runn_schema_types_admit (self->schema->types, value))
    return TRUE;
  if (self->walk->faults == NULL)
    return FALSE;
  g_autofree char *expected = runn_schema_types_describe (self->schema->types);
  if (self->walk->check.hides_values)
    return fail (self, "type", "must be %s", expected);
  g_autofree char *actual = runn_schema_quote (value);
  return fail (self, "type", "must be %s, not %s", expected, actual);
}

static gboolean
check_choices (const Test *self)
{
  RunnValue *constant = self->schema->constant;
  RunnValue *choices = self->schema->choices;
  if (constant != NULL && !runn_value_equal (constant, self->place->value))
    return fail_against (self, "const", "be", constant);
  for (gsize i = 0; choices != NULL && i < runn_value_get_length (choices); i++)
    if (runn_value_equal (runn_list_get (choices, i), self->place->value))
      return TRUE;
  return choices == NULL || fail_against (self, "enum", "be one of", choices);
}

static gboolean
check_number (const Test *self)
{
  const RunnSchema *schema = self->schema;
  RunnValue *value = self->place->value;
  const struct
  {
    RunnValue *limit;
    int side;
    gboolean may_equal;
    const char *rule;
    const char *demand;
  } bounds[] = {
    { schema->minimum.limit, 1, TRUE, "minimum", "be at least" },
    { schema->minimum.exclusive_limit, 1, FALSE, "exclusiveMinimum", "be above" },
    { schema->maximum.limit, -1, TRUE, "maximum", "be at most" },
    { schema->maximum.exclusive_limit, -1, FALSE, "exclusiveMaximum", "be below" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (bounds); i++)
    if (bounds[i].limit != NULL &&
        (isnan (runn_value_get_double (value)) ||
         runn_value_compare_numbers (value, bounds[i].limit) * bounds[i].side <
             !bounds[i].may_equal))
      return fail_against (self, bounds[i].rule, bounds[i].demand, bounds[i].limit);
  return schema->multiple_of == NULL || runn_schema_is_multiple (value, schema->multiple_of) ||
         fail_against (self, "multipleOf", "be a multiple of", schema->multiple_of);
}

typedef struct
{
  const char *min_rule;
  const char *max_rule;
  const char *one;
  const char *many;
} Counted;

static gboolean
check_count (const Test *self, gsize count, RunnSchemaRange range, Counted words)
{
  if (count >= range.min && count <= range.max)
    return TRUE;
  gboolean is_short = count < range.min;
  gsize limit = is_short ? range.min : range.max;
  return fail (self, is_short ? words.min_rule : words.max_rule, "must have at %s %zu %s, not %zu",
               is_short ? "least" : "most", limit, limit == 1 ? words.one : words.many, count);
}

static gboolean
matches (RunnSchemaWalk *walk, GRegex *regex, RunnValue *string)
{
  const char *text = runn_value_get_string (string);
  gssize length = (gssize) runn_value_get_length (string);
  g_autofree char *mended =
      g_utf8_validate (text, length, NULL) ? NULL : g_utf8_make_valid (text, length);
  g_autoptr (GError) error = NULL;
  gboolean is_match = g_regex_match_full (regex, mended != NULL ? mended : text,
                                          mended != NULL ? -1 : length, 0, 0, NULL, &error);
  if (error != NULL && walk->error == NULL)
    walk->error = g_error_new (RUNN_ERROR, RUNN_ERROR_LIMIT,
                               "a pattern of the schema takes too long to match");
  return is_match;
}

static gboolean
check_format (const Test *self)
{
  const RunnSchemaCheck *check = &self->walk->check;
  if (check->check_format == NULL || !runn_value_is (self->schema->format, RUNN_VALUE_STRING))
    return TRUE;
  g_autofree char *fault = check->check_format (runn_value_get_string (self->schema->format),
                                                self->place->value, check->user_data);
  return fault == NULL || fail (self, "format", "%s", fault);
}

static gboolean
check_string (const Test *self)
{
  const RunnSchema *schema = self->schema;
  RunnValue *value = self->place->value;
  if (schema->length.min > 0 || schema->length.max < G_MAXSIZE)
    {
      const char *text = runn_value_get_string (value);
      gsize characters = 0;
      for (gsize i = runn_value_get_length (value); i > 0; i--)
        characters += (text[i - 1] & 0xc0) != 0x80;
      if (!check_count (self, characters, schema->length,
                        (Counted){ "minLength", "maxLength", "character", "characters" }))
        return FALSE;
    }
  if (schema->pattern != NULL && !matches (self->walk, schema->pattern, value))
    return fail_against (self, "pattern", "match", runn_map_get (schema->written, "pattern"));
  return check_format (self);
}

static RunnSchemaPlace
get_part (const Test *self, gsize index)
{
  RunnValue *whole = self->place->value;
  return (RunnSchemaPlace){ .value = runn_value_is (whole, RUNN_VALUE_LIST)
                                         ? runn_list_get (whole, index)
                                         : runn_map_get_value (whole, index),
                            .outer = self->place,
                            .index = index };
}

/* Applies @schema, which the tested one holds under @rule, to an item or entry. */
static gboolean
check_part (const Test *self, gsize index, const RunnSchema *schema, const char *rule)
{
  RunnSchemaPlace part = get_part (self, index);
  if (self->seen != NULL)
    self->seen[index] = TRUE;
  if (!schema->is_false)
    return runn_schema_walk (self->walk, schema, &part, NULL);
  part.is_key = runn_value_is (self->place->value, RUNN_VALUE_MAP);
  return runn_schema_walk_fail (self->walk, self->schema, &part, rule, "is not allowed");
}

static gboolean
check_unique (const Test *self)
{
  RunnValue *list = self->place->value;
  g_autoptr (GHashTable) earlier =
      g_hash_table_new (runn_schema_hash_value, (GEqualFunc) runn_value_equal);
  for (gsize i = 0; i < runn_value_get_length (list); i++)
    if (!g_hash_table_add (earlier, runn_list_get (list, i)))
      {
        RunnSchemaPlace item = get_part (self, i);
        return runn_schema_walk_fail (self->walk, self->schema, &item, "uniqueItems",
                                      "repeats an earlier item");
      }
  return TRUE;
}

static gboolean
check_contains (const Test *self)
{
  gsize count = 0;
  for (gsize i = 0; i < runn_value_get_length (self->place->value); i++)
    {
      RunnSchemaPlace item = get_part (self, i);
      if (!runn_schema_walk_try (self->walk, self->schema->contains, &item, NULL))
        continue;
      count++;
      if (self->seen != NULL)
        self->seen[i] = TRUE;
    }
  RunnSchemaRange range = self->schema->contains_count;
  return check_count (self, count, range,
                      (Counted){ range.min == 1 ? "contains" : "minContains", "maxContains",
                                 "item that fits", "items that fit" });
}

static gboolean
check_list (const Test *self)
{
  const RunnSchema *schema = self->schema;
  gsize length = runn_value_get_length (self->place->value);
  gsize prefix = schema->prefix_items != NULL ? schema->prefix_items->len : 0;
  gboolean is_valid = check_count (self, length, schema->item_count,
                                   (Counted){ "minItems", "maxItems", "item", "items" });
  for (gsize i = 0; i < length && runn_schema_walk_goes_on (self->walk, is_valid); i++)
    if (i < prefix)
      is_valid &= check_part (
          self, i, g_array_index (schema->prefix_items, RunnSchemaEntry, i).schema, "prefixItems");
    else if (schema->items != NULL)
      is_valid &= check_part (self, i, schema->items, "items");
  return is_valid && (!schema->has_unique_items || check_unique (self)) &&
         (schema->contains == NULL || check_contains (self));
}

/* Whether @schema, or one that it takes in, has @keyword set: on the property @name, or else on
 * itself. *@budget ends circles. */
static gboolean
has_flag (const RunnSchema *schema, RunnValue *name, const char *keyword, guint *budget)
{
  if (schema == NULL || *budget == 0)
    return FALSE;
  --*budget;
  if (name == NULL
          ? runn_value_is_true (runn_map_get (schema->written, keyword))
          : schema->properties != NULL &&
                has_flag (g_hash_table_lookup (schema->properties, name), NULL, keyword, budget))
    return TRUE;
  for (guint i = 0; schema->all_of != NULL && i < schema->all_of->len; i++)
    if (has_flag (g_array_index (schema->all_of, RunnSchemaEntry, i).schema, name, keyword, budget))
      return TRUE;
  return has_flag (schema->ref, name, keyword, budget);
}

/* Any of the schemas that describe this value together may hold the excuse. */
static gboolean
is_excused (const Test *self, RunnValue *name)
{
  const char *keyword = self->walk->check.excuse;
  for (RunnSchemaVisit *visit = self->walk->visit;
       keyword != NULL && visit != NULL && visit->place == self->place; visit = visit->outer)
    {
      guint budget = 256;
      if (!has_flag (visit->schema, name, keyword, &budget))
        continue;
      visit->excuses++;
      return TRUE;
    }
  return FALSE;
}

/* @cause is the key that asks for the @names, or NULL. */
static gboolean
check_required (const Test *self, RunnValue *names, RunnValue *cause)
{
  gboolean is_valid = TRUE;
  for (gsize i = 0; runn_value_is (names, RUNN_VALUE_LIST) && i < runn_value_get_length (names);
       i++)
    {
      RunnValue *name = runn_list_get (names, i);
      if (runn_map_lookup (self->place->value, name) != NULL || is_excused (self, name))
        continue;
      if (cause == NULL)
        is_valid = fail (self, "required", "must have `%s`", runn_value_get_string (name));
      else
        is_valid = fail (self, "dependentRequired", "must have `%s`, as it has `%s`",
                         runn_value_get_string (name), runn_value_get_string (cause));
    }
  return is_valid;
}

static gboolean
check_entry (const Test *self, gsize index)
{
  const RunnSchema *schema = self->schema;
  RunnValue *key = runn_map_get_key (self->place->value, index);
  if (schema->property_names != NULL &&
      !runn_schema_walk (self->walk, schema->property_names,
                         &(RunnSchemaPlace){ key, self->place, index, TRUE }, NULL))
    return FALSE;

  const RunnSchema *named =
      schema->properties != NULL ? g_hash_table_lookup (schema->properties, key) : NULL;
  gboolean is_known = named != NULL;
  gboolean is_valid = named == NULL || check_part (self, index, named, "properties");
  is_valid &= (schema->dependent_required == NULL ||
               check_required (self, runn_map_lookup (schema->dependent_required, key), key));
  for (guint i = 0; schema->pattern_properties != NULL && i < schema->pattern_properties->len; i++)
    {
      const RunnSchemaEntry *entry =
          &g_array_index (schema->pattern_properties, RunnSchemaEntry, i);
      if (!matches (self->walk, entry->regex, key))
        continue;
      is_known = TRUE;
      is_valid &= check_part (self, index, entry->schema, "patternProperties");
    }
  if (!is_known && schema->additional_properties != NULL)
    is_valid &= check_part (self, index, schema->additional_properties, "additionalProperties");
  return is_valid;
}

static gboolean
check_map (const Test *self)
{
  gsize length = runn_value_get_length (self->place->value);
  gboolean is_valid = check_count (self, length, self->schema->property_count,
                                   (Counted){ "minProperties", "maxProperties", "key", "keys" });
  is_valid &= check_required (self, self->schema->required, NULL);
  for (gsize i = 0; i < length && runn_schema_walk_goes_on (self->walk, is_valid); i++)
    is_valid &= check_entry (self, i);
  return is_valid;
}

gboolean
runn_schema_check_value (RunnSchemaWalk *walk,
                         const RunnSchema *schema,
                         const RunnSchemaPlace *place,
                         guint8 *seen)
{
  Test test = { walk, schema, place, seen };
  if (!check_type (&test) || !check_choices (&test))
    return FALSE;
  switch (runn_value_get_kind (place->value))
    {
    case RUNN_VALUE_STRING:
      return check_string (&test);
    case RUNN_VALUE_LIST:
      return check_list (&test);
    case RUNN_VALUE_MAP:
      return check_map (&test);
    default:
      return !runn_value_is_number (place->value) || check_number (&test);
    }
}

gboolean
runn_schema_check_rest (RunnSchemaWalk *walk,
                        const RunnSchema *schema,
                        const RunnSchemaPlace *place,
                        guint8 *seen)
{
  Test test = { walk, schema, place, seen };
  gboolean is_list = runn_value_is (place->value, RUNN_VALUE_LIST);
  gboolean is_valid = TRUE;
  for (gsize i = 0;
       i < runn_value_get_length (place->value) && runn_schema_walk_goes_on (walk, is_valid); i++)
    if (!seen[i])
      is_valid &= check_part (&test, i,
                              is_list ? schema->unevaluated_items : schema->unevaluated_properties,
                              is_list ? "unevaluatedItems" : "unevaluatedProperties");
  return is_valid;
}
