/* The schema for other editors, which must say in JSON Schema what diagnostics do in code: tell a
 * runner's kind, and let a template stand for any value. */

#include "config.h"

#include "runn-book-schema-private.h"

#include "runn-json.h"

static RunnValue *
new_map (const char *key, RunnValue *value_take)
{
  return runn_map_new (RUNN_ROLE_NONE, key, value_take, NULL);
}

static RunnValue *
refer_to (const RunnKindSchema *kind, const char *part)
{
  return new_map ("$ref", runn_value_new_printf ("#/$defs/%s-%s", kind->name, part));
}

static RunnValue *
new_choice (RunnValue *condition_take, RunnValue *then_take, RunnValue *otherwise_take)
{
  return runn_map_new (RUNN_ROLE_NONE, "if", condition_take, "then", then_take, "else",
                       otherwise_take, NULL);
}

static RunnValue *
choose_definition (const RunnKindSchema *const *kind)
{
  if (*kind == NULL)
    return NULL;
  RunnValue *rest = choose_definition (kind + 1);
  return (*kind)->detect == NULL
             ? rest
             : new_choice (refer_to (*kind, "detect"), refer_to (*kind, "definition"), rest);
}

/* A name does not tell the kind here, and a custom runner takes anything: what resembles no kind is
 * only offered the keys of all. */
static RunnValue *
choose_step (const RunnKindSchema *const *kind)
{
  if (*kind != NULL)
    return (*kind)->resembles == NULL
               ? choose_step (kind + 1)
               : new_choice (refer_to (*kind, "resembles"), refer_to (*kind, "step"),
                             choose_step (kind + 1));
  g_auto (RunnBuilder) all = RUNN_BUILDER_INIT;
  for (kind = runn_book_schema_get_kinds (); *kind != NULL; kind++)
    if ((*kind)->step_key == NULL && (*kind)->step != NULL)
      runn_builder_add (&all, refer_to (*kind, "step"));
  return new_map ("anyOf", runn_builder_end_list (&all));
}

static void
set_within (RunnValue **definitions, const char *name, const char *key, RunnValue *value_take)
{
  RunnValue *changed = runn_map_with (runn_map_get (*definitions, name), key, value_take);
  runn_value_replace (definitions, runn_map_with (*definitions, name, changed));
}

static void
connect_kinds (RunnValue **definitions)
{
  const RunnKindSchema *const *kinds = runn_book_schema_get_kinds ();
  RunnValue *definition = choose_definition (kinds);
  RunnValue *step = choose_step (kinds);
  set_within (definitions, "runner", "allOf", runn_list_new (&definition, 1));
  set_within (definitions, "arguments", "allOf", runn_list_new (&step, 1));
  for (; *kinds != NULL; kinds++)
    if ((*kinds)->step_key != NULL)
      set_within (definitions, "step", "properties",
                  runn_map_with (runn_json_pointer_get (*definitions, "/step/properties"),
                                 (*kinds)->step_key, refer_to (*kinds, "step")));
}

static RunnValue *admit_placeholders (RunnValue *schema);

static RunnValue *
admit_placeholders_in_each (RunnValue *map)
{
  g_auto (RunnBuilder) result = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (map, i));
      RunnValue *schema = runn_map_get_value (map, i);
      gboolean is_condition =
          g_str_has_suffix (name, "-detect") || g_str_has_suffix (name, "-resembles");
      runn_builder_put (&result, name,
                        is_condition ? runn_value_ref (schema) : admit_placeholders (schema));
    }
  return runn_builder_end_map (&result);
}

static RunnValue *
admit_placeholders (RunnValue *schema)
{
  static const char *const notes[] = { "$schema", "$defs",    "title", "description",
                                       "default", "examples", NULL };
  if (!runn_value_is (schema, RUNN_VALUE_MAP))
    return runn_value_ref (schema);

  gboolean is_typed = runn_map_get (schema, "type") != NULL;
  g_auto (RunnBuilder) outer = RUNN_BUILDER_INIT;
  g_auto (RunnBuilder) rules = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (schema); i++)
    {
      const char *key = runn_value_get_string (runn_map_get_key (schema, i));
      RunnValue *value = runn_map_get_value (schema, i);
      RunnBuilder *home = is_typed && !g_strv_contains (notes, key) ? &rules : &outer;
      if (g_str_equal (key, "properties") || g_str_equal (key, "$defs"))
        runn_builder_put (home, key, admit_placeholders_in_each (value));
      else if (g_str_equal (key, "items") || g_str_equal (key, "additionalProperties"))
        runn_builder_put (home, key, admit_placeholders (value));
      else if (!g_str_equal (key, "format") && !g_str_equal (key, "x-scope"))
        runn_builder_put (home, key, runn_value_ref (value));
    }
  if (is_typed)
    {
      RunnValue *choices[] = { runn_builder_end_map (&rules),
                               new_map ("$ref", runn_value_new_string ("#/$defs/open", -1)) };
      runn_builder_put (&outer, "anyOf", runn_list_new (choices, G_N_ELEMENTS (choices)));
    }
  return runn_builder_end_map (&outer);
}

char *
runn_book_schema_export (void)
{
  static const char open_json[] =
      "{\"description\": \"Nothing, or a value that {{ }} or ${ } will give.\","
      " \"type\": [\"string\", \"null\"], \"pattern\": \"\\\\{\\\\{|\\\\$\\\\{\"}";
  RunnValue *document = runn_book_schema_get_document ();
  RunnValue *definitions = runn_value_ref (runn_map_get (document, "$defs"));
  connect_kinds (&definitions);
  g_autoptr (RunnValue) connected = runn_map_with (document, "$defs", definitions);
  g_autoptr (RunnValue) open = admit_placeholders (connected);
  g_autoptr (RunnValue) whole =
      runn_map_with (open, "$defs",
                     runn_map_with (runn_map_get (open, "$defs"), "open",
                                    runn_json_read (open_json, strlen (open_json), NULL)));
  g_autofree char *json = runn_json_to_string (whole, RUNN_JSON_INDENT);
  return g_strconcat (json, "\n", NULL);
}
