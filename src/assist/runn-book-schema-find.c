/* Which part of the schema applies where. */

#include "config.h"

#include "runn-book-schema-private.h"

static gboolean
holds (const RunnSchema *schema, RunnValue *value)
{
  if (schema == NULL || value == NULL)
    return FALSE;
  g_autoptr (GPtrArray) faults =
      runn_schema_validate (schema, value, &(RunnSchemaCheck){ .max_faults = 1 }, NULL);
  return faults != NULL && faults->len == 0;
}

/* `${URL:-http://localhost}` is of the kind of its default. */
static RunnValue *
see_through_default (RunnValue *definition)
{
  const char *text =
      runn_value_is (definition, RUNN_VALUE_STRING) ? runn_value_get_string (definition) : "";
  const char *dash = g_str_has_prefix (text, "${") ? text + strcspn (text, "-}") : "";
  return *dash == '-' ? runn_value_new_string (dash + 1, -1) : runn_value_ref (definition);
}

const RunnKindSchema *
runn_book_schema_detect (RunnValue *definition)
{
  if (definition == NULL)
    return NULL;
  g_autoptr (RunnValue) likely = see_through_default (definition);
  const RunnKindSchema *const *kind = runn_book_schema_get_kinds ();
  while (*kind != NULL && !holds ((*kind)->detect, likely))
    kind++;
  return *kind;
}

const RunnKindSchema *
runn_book_schema_get_step_kind (RunnValue *runners, const char *key, RunnValue *arguments)
{
  const RunnKindSchema *declared = runn_book_schema_detect (runn_map_get (runners, key));
  if (declared != NULL)
    return declared;
  const RunnKindSchema *const *kind = runn_book_schema_get_kinds ();
  while (*kind != NULL && g_strcmp0 ((*kind)->step_key, key) != 0)
    kind++;
  if (*kind != NULL)
    return *kind;
  for (kind = runn_book_schema_get_kinds (); *kind != NULL; kind++)
    if (holds ((*kind)->resembles, arguments))
      break;
  return *kind;
}

static gsize
count_parts (RunnValue *value)
{
  return runn_value_is (value, RUNN_VALUE_MAP) || runn_value_is (value, RUNN_VALUE_LIST)
             ? runn_value_get_length (value)
             : 0;
}

static void
put_runners (RunnBuilder *all, RunnValue *map)
{
  for (gsize i = 0; runn_value_is (map, RUNN_VALUE_MAP) && i < count_parts (map); i++)
    runn_builder_put_entry (all, runn_map_get_key (map, i),
                            runn_value_ref (runn_map_get_value (map, i)));
}

RunnValue *
runn_book_schema_collect_runners (RunnValue *book, RunnValue *outer)
{
  g_auto (RunnBuilder) all = RUNN_BUILDER_INIT;
  put_runners (&all, outer);
  put_runners (&all, runn_map_get (book, "runners"));
  RunnValue *steps = runn_map_get (book, "steps");
  for (gsize i = 0; i < count_parts (steps); i++)
    put_runners (&all, runn_map_get (runn_value_is (steps, RUNN_VALUE_LIST)
                                         ? runn_list_get (steps, i)
                                         : runn_map_get_value (steps, i),
                                     "runner"));
  return runn_builder_end_map (&all);
}

/* Where a path has led so far. */
typedef struct
{
  RunnValue *value;   /* NULL past what the runbook holds */
  RunnValue *runners; /* owned */
  RunnValue *schemas; /* owned */
} Cursor;

static gboolean
has_scope (RunnValue *schema, const char *scope)
{
  return g_strcmp0 (runn_map_get_string (schema, "x-scope"), scope) == 0;
}

static RunnValue *
add_runners_to_step (RunnValue *step, RunnValue *runners)
{
  g_auto (RunnBuilder) properties = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < count_parts (runners); i++)
    {
      const RunnKindSchema *kind = runn_book_schema_detect (runn_map_get_value (runners, i));
      if (kind != NULL && kind->step == NULL)
        continue;
      runn_builder_put_entry (
          &properties, runn_map_get_key (runners, i),
          runn_value_ref (kind != NULL ? kind->step : runn_map_get (step, "additionalProperties")));
    }
  for (const RunnKindSchema *const *kind = runn_book_schema_get_kinds (); *kind != NULL; kind++)
    if ((*kind)->step_key != NULL)
      runn_builder_put (&properties, (*kind)->step_key, runn_value_ref ((*kind)->step));
  put_runners (&properties, runn_map_get (step, "properties"));
  return runn_map_with (step, "properties", runn_builder_end_map (&properties));
}

/* Adds the definition or the step of @known, or of every kind that has a definition. */
static void
add_kinds (RunnBuilder *schemas, const RunnKindSchema *known, gboolean wants_step)
{
  for (const RunnKindSchema *const *kind = runn_book_schema_get_kinds (); *kind != NULL; kind++)
    if ((known != NULL ? *kind == known : (*kind)->definition != NULL) &&
        (!wants_step || (*kind)->step != NULL))
      runn_builder_add (schemas, runn_value_ref (wants_step ? (*kind)->step : (*kind)->definition));
}

/* @next has the value at @part. */
static void
add_inner_schemas (RunnBuilder *schemas, RunnValue *outer, RunnValue *part, const Cursor *next)
{
  gboolean is_key = runn_value_is (part, RUNN_VALUE_STRING);
  RunnValue *inner = is_key ? runn_map_lookup (runn_map_get (outer, "properties"), part)
                            : runn_map_get (outer, "items");
  RunnValue *other = is_key ? runn_map_get (outer, "additionalProperties") : NULL;
  inner = inner != NULL ? inner : other;

  if (is_key && has_scope (outer, "runners"))
    add_kinds (schemas, runn_book_schema_detect (next->value), FALSE);
  else if (is_key && has_scope (outer, "step") && inner == other)
    add_kinds (schemas,
               runn_book_schema_get_step_kind (NULL, runn_value_get_string (part), next->value),
               TRUE);
  else if (has_scope (inner, "step"))
    runn_builder_add (schemas, add_runners_to_step (inner, next->runners));
  else if (runn_map_get (inner, "$ref") != NULL)
    runn_builder_add (schemas, runn_book_schema_inline (inner));
  else if (runn_value_is (inner, RUNN_VALUE_MAP))
    runn_builder_add (schemas, runn_value_ref (inner));
}

static RunnValue *
get_part (RunnValue *value, RunnValue *part)
{
  if (runn_value_is (part, RUNN_VALUE_STRING))
    return runn_map_lookup (value, part);
  RunnInteger index = runn_value_get_integer (part);
  return runn_value_is (value, RUNN_VALUE_LIST) && index >= 0 &&
                 index < (RunnInteger) runn_value_get_length (value)
             ? runn_list_get (value, (gsize) index)
             : NULL;
}

static void
advance (Cursor *self, RunnValue *part)
{
  gsize count = runn_value_get_length (self->schemas);
  if (count > 0 && has_scope (runn_list_get (self->schemas, 0), "book"))
    runn_value_replace (&self->runners,
                        runn_book_schema_collect_runners (self->value, self->runners));
  self->value = get_part (self->value, part);

  g_auto (RunnBuilder) schemas = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < count; i++)
    add_inner_schemas (&schemas, runn_list_get (self->schemas, i), part, self);
  runn_value_replace (&self->schemas, runn_builder_end_list (&schemas));
}

RunnValue *
runn_book_schema_find (RunnValue *book, RunnValue *path)
{
  RunnValue *root = runn_value_ref (runn_book_schema_get_root ());
  Cursor cursor = { book, runn_value_empty_map (), runn_list_new (&root, 1) };
  for (gsize i = 0; i < runn_value_get_length (path); i++)
    advance (&cursor, runn_list_get (path, i));
  runn_value_unref (cursor.runners);
  return cursor.schemas;
}
