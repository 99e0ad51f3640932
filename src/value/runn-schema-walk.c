/* Validation: references, and the keywords that combine schemas. */

#include "config.h"

#include "runn-schema-walk.h"

#include "runn-json.h"

/* Room for the deepest value under a schema that refers to itself. */
#define MAX_WALK_DEPTH (4 * RUNN_MAX_DEPTH)

static void
fault_free (RunnSchemaFault *self)
{
  runn_value_unref (self->path);
  runn_value_unref (self->schema);
  g_free (self->message);
  g_free (self);
}

static void
add_path (RunnBuilder *path, const RunnSchemaPlace *place)
{
  if (place->outer == NULL)
    return;
  add_path (path, place->outer);
  runn_builder_add (path,
                    runn_value_is (place->outer->value, RUNN_VALUE_LIST)
                        ? runn_value_new_integer (place->index)
                        : runn_value_ref (runn_map_get_key (place->outer->value, place->index)));
}

gboolean
runn_schema_walk_goes_on (const RunnSchemaWalk *self, gboolean is_valid)
{
  return self->error == NULL &&
         (is_valid || (self->faults != NULL && self->faults->len < self->check.max_faults));
}

gboolean
runn_schema_walk_fail (RunnSchemaWalk *self,
                       const RunnSchema *schema,
                       const RunnSchemaPlace *place,
                       const char *rule,
                       const char *format,
                       ...)
{
  if (!runn_schema_walk_goes_on (self, FALSE))
    return FALSE;
  g_auto (RunnBuilder) path = RUNN_BUILDER_INIT;
  add_path (&path, place);

  va_list arguments;
  va_start (arguments, format);
  RunnSchemaFault fault = { runn_builder_end_list (&path), rule,
                            g_strdup_vprintf (format, arguments), runn_value_ref (schema->written),
                            place->is_key };
  va_end (arguments);
  g_ptr_array_add (self->faults, g_memdup2 (&fault, sizeof fault));
  return FALSE;
}

static void
merge_seen (guint8 *seen, const guint8 *more, RunnValue *value)
{
  for (gsize i = 0; seen != NULL && more != NULL && i < runn_value_get_length (value); i++)
    seen[i] |= more[i];
}

gboolean
runn_schema_walk_try (RunnSchemaWalk *self,
                      const RunnSchema *schema,
                      const RunnSchemaPlace *place,
                      guint8 *seen)
{
  g_autofree guint8 *own = seen != NULL ? g_malloc0 (runn_value_get_length (place->value)) : NULL;
  GPtrArray *faults = g_steal_pointer (&self->faults);
  gboolean is_valid = runn_schema_walk (self, schema, place, own);
  self->faults = faults;
  if (is_valid)
    merge_seen (seen, own, place->value);
  return is_valid;
}

/* For `if` and `not`, where `required` asks what is there, so that nothing excuses an absence. */
static gboolean
try_literally (RunnSchemaWalk *self,
               const RunnSchema *schema,
               const RunnSchemaPlace *place,
               guint8 *seen)
{
  const char *excuse = g_steal_pointer (&self->check.excuse);
  gboolean is_valid = runn_schema_walk_try (self, schema, place, seen);
  self->check.excuse = excuse;
  return is_valid;
}

static guint
count_excuses (const RunnSchemaVisit *visit, const RunnSchemaPlace *place)
{
  guint count = 0;
  for (; visit != NULL && visit->place == place; visit = visit->outer)
    count += visit->excuses;
  return count;
}

static const RunnSchema *
get_entry (GArray *entries, guint index)
{
  return g_array_index (entries, RunnSchemaEntry, index).schema;
}

/* The types that a branch asks for; 0 is any. */
static RunnSchemaTypes
get_types (const RunnSchema *branch)
{
  return branch->types == 0 && branch->ref != NULL ? branch->ref->types : branch->types;
}

/* Where only one branch is for this type of value, its faults say the most. */
static gboolean
explain_no_branch (RunnSchemaWalk *self,
                   const RunnSchema *schema,
                   const RunnSchemaPlace *place,
                   GArray *branches)
{
  if (!runn_schema_walk_goes_on (self, FALSE))
    return FALSE;
  const RunnSchema *likely = NULL;
  guint likely_count = 0;
  RunnSchemaTypes all_types = 0;
  for (guint i = 0; i < branches->len; i++)
    {
      RunnSchemaTypes types = get_types (get_entry (branches, i));
      all_types |= types;
      if (types == 0 || runn_schema_types_admit (types, place->value))
        {
          likely = get_entry (branches, i);
          likely_count++;
        }
    }
  if (likely_count == 1)
    return runn_schema_walk (self, likely, place, NULL);

  const char *rule = branches == schema->any_of ? "anyOf" : "oneOf";
  if (likely_count > 1)
    return runn_schema_walk_fail (self, schema, place, rule, "fits none of the %u choices",
                                  branches->len);
  g_autofree char *expected = runn_schema_types_describe (all_types);
  if (self->check.hides_values)
    return runn_schema_walk_fail (self, schema, place, rule, "must be %s", expected);
  g_autofree char *actual = runn_schema_quote (place->value);
  return runn_schema_walk_fail (self, schema, place, rule, "must be %s, not %s", expected, actual);
}

static gboolean
walk_branches (RunnSchemaWalk *self,
               const RunnSchema *schema,
               const RunnSchemaPlace *place,
               guint8 *seen,
               GArray *branches)
{
  gboolean wants_one = branches == schema->one_of;
  guint count = 0;
  gboolean has_excused_fit = FALSE; /* it suffices, but is no rival to another branch */
  for (guint i = 0; i < branches->len && (count == 0 || wants_one || seen != NULL); i++)
    {
      guint excuses = count_excuses (self->visit, place);
      if (!runn_schema_walk_try (self, get_entry (branches, i), place, seen))
        continue;
      if (count_excuses (self->visit, place) == excuses)
        count++;
      else
        has_excused_fit = TRUE;
    }
  if (count == 0)
    return has_excused_fit || explain_no_branch (self, schema, place, branches);
  return count == 1 || !wants_one ||
         runn_schema_walk_fail (self, schema, place, "oneOf",
                                "must fit exactly one of the choices, not %u", count);
}

static const RunnSchema *
find_dynamic_target (RunnSchemaWalk *self, const RunnSchema *schema)
{
  for (guint i = 0; schema->dynamic_anchor != NULL && i < self->scope->len; i++)
    {
      const RunnSchemaResource *resource = self->scope->pdata[i];
      const RunnSchema *target =
          g_hash_table_lookup (resource->dynamic_anchors, schema->dynamic_anchor);
      if (target != NULL)
        return target;
    }
  return schema->dynamic_ref;
}

/* Applies @next, if there is one and it can still matter. */
static void
walk_also (RunnSchemaWalk *self,
           const RunnSchema *next,
           const RunnSchemaPlace *place,
           guint8 *seen,
           gboolean *is_valid)
{
  if (next != NULL && runn_schema_walk_goes_on (self, *is_valid))
    *is_valid &= runn_schema_walk (self, next, place, seen);
}

static gboolean
walk_keywords (RunnSchemaWalk *self,
               const RunnSchema *schema,
               const RunnSchemaPlace *place,
               guint8 *seen)
{
  gboolean is_valid = runn_schema_check_value (self, schema, place, seen);
  walk_also (self, schema->ref, place, seen, &is_valid);
  walk_also (self, find_dynamic_target (self, schema), place, seen, &is_valid);
  for (guint i = 0; schema->all_of != NULL && i < schema->all_of->len; i++)
    walk_also (self, get_entry (schema->all_of, i), place, seen, &is_valid);
  for (guint i = 0; schema->dependent_schemas != NULL && i < schema->dependent_schemas->len; i++)
    if (runn_map_lookup (place->value,
                         g_array_index (schema->dependent_schemas, RunnSchemaEntry, i).key) != NULL)
      walk_also (self, get_entry (schema->dependent_schemas, i), place, seen, &is_valid);
  if (schema->condition != NULL && runn_schema_walk_goes_on (self, is_valid))
    walk_also (self,
               try_literally (self, schema->condition, place, seen) ? schema->then
                                                                    : schema->otherwise,
               place, seen, &is_valid);

  return is_valid &&
         (schema->any_of == NULL || walk_branches (self, schema, place, seen, schema->any_of)) &&
         (schema->one_of == NULL || walk_branches (self, schema, place, seen, schema->one_of)) &&
         (schema->negated == NULL || !try_literally (self, schema->negated, place, NULL) ||
          runn_schema_walk_fail (self, schema, place, "not", "fits a schema that is ruled out"));
}

static gboolean
walk_with_rest (RunnSchemaWalk *self,
                const RunnSchema *schema,
                const RunnSchemaPlace *place,
                guint8 *seen)
{
  if (!(schema->unevaluated_items != NULL && runn_value_is (place->value, RUNN_VALUE_LIST)) &&
      !(schema->unevaluated_properties != NULL && runn_value_is (place->value, RUNN_VALUE_MAP)))
    return walk_keywords (self, schema, place, seen);

  g_autofree guint8 *own = g_malloc0 (runn_value_get_length (place->value));
  gboolean is_valid =
      walk_keywords (self, schema, place, own) && runn_schema_check_rest (self, schema, place, own);
  merge_seen (seen, own, place->value);
  return is_valid;
}

/* Times, durations and bytes count as what JSON makes of them. */
static gboolean
walk_as_json (RunnSchemaWalk *self, const RunnSchema *schema, RunnSchemaPlace place)
{
  g_autofree char *json = runn_json_to_string (place.value, RUNN_JSON_COMPACT);
  g_autoptr (RunnValue) plain = runn_json_read (json, strlen (json), NULL);
  place.value = plain;
  return runn_schema_walk (self, schema, &place, NULL);
}

/* In OpenAPI, a parent with a `discriminator` may list heirs that each take the parent in again. */
static gboolean
returns_through_parent (const RunnSchemaVisit *visit,
                        const RunnSchema *schema,
                        const RunnSchemaPlace *place)
{
  const RunnSchemaVisit *first = visit;
  while (first != NULL && first->place == place && first->schema != schema)
    first = first->outer;
  if (first == NULL || first->place != place)
    return FALSE;
  for (; visit != NULL && visit != first->outer; visit = visit->outer)
    if (runn_map_get (visit->schema->written, "discriminator") != NULL)
      return TRUE;
  return FALSE;
}

gboolean
runn_schema_walk (RunnSchemaWalk *self,
                  const RunnSchema *schema,
                  const RunnSchemaPlace *place,
                  guint8 *seen)
{
  if (self->depth == MAX_WALK_DEPTH && self->error == NULL)
    self->error = g_error_new (RUNN_ERROR, RUNN_ERROR_LIMIT,
                               "the references of the schema go round in a circle");
  if (self->error != NULL)
    return FALSE;
  if (schema->is_false)
    return runn_schema_walk_fail (self, schema, place, "false", "is not allowed");

  RunnValueKind kind = runn_value_get_kind (place->value);
  if ((schema->is_nullable && kind == RUNN_VALUE_NULL) ||
      (self->check.is_exempt != NULL &&
       self->check.is_exempt (place->value, self->check.user_data)))
    return TRUE;
  if (kind == RUNN_VALUE_BYTES || kind > RUNN_VALUE_MAP)
    return walk_as_json (self, schema, *place);
  if (returns_through_parent (self->visit, schema, place))
    return TRUE;

  guint outer_length = self->scope->len;
  if (outer_length == 0 || self->scope->pdata[outer_length - 1] != schema->resource)
    g_ptr_array_add (self->scope, schema->resource);
  RunnSchemaVisit visit = { schema, place, self->visit, 0 };
  self->visit = &visit;
  self->depth++;
  gboolean is_valid = walk_with_rest (self, schema, place, seen);
  self->depth--;
  self->visit = visit.outer;
  if (self->scope->len > outer_length)
    g_ptr_array_remove_index (self->scope, outer_length);
  return is_valid;
}

GPtrArray *
runn_schema_validate (const RunnSchema *self,
                      RunnValue *value,
                      const RunnSchemaCheck *check,
                      GError **error)
{
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func ((GDestroyNotify) fault_free);
  g_autoptr (GPtrArray) scope = g_ptr_array_new ();
  RunnSchemaWalk walk = { .faults = faults, .scope = scope };
  if (check != NULL)
    walk.check = *check;
  if (walk.check.max_faults == 0)
    walk.check.max_faults = G_MAXUINT;

  runn_schema_walk (&walk, self, &(RunnSchemaPlace){ .value = value }, NULL);
  if (walk.error == NULL)
    return g_steal_pointer (&faults);
  g_propagate_error (error, walk.error);
  return NULL;
}
