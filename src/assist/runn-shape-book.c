/* The names that a runbook gives its expressions, and the records of its steps. */

#include "config.h"

#include "runn-shape.h"

#include "runn-file-cache.h"
#include "runn-openapi-schema.h"
#include "runn-place.h"

static RunnValue *
new_schema (const char *keyword, RunnValue *value_take)
{
  return runn_map_new (RUNN_ROLE_NONE, keyword, value_take, NULL);
}

static void
put_all (RunnBuilder *builder, RunnValue *map)
{
  for (gsize i = 0; i < runn_count_parts (map, RUNN_VALUE_MAP); i++)
    runn_builder_put_entry (builder, runn_map_get_key (map, i),
                            runn_value_ref (runn_map_get_value (map, i)));
}

static const RunnSkimNode *
get_first_step (RunnInquiry *inquiry, RunnPosition position)
{
  return runn_skim_get_first (runn_skim_get (inquiry->skim, position.book, "steps"));
}

static gboolean
is_in (RunnInquiry *inquiry, RunnPosition position, const char *key)
{
  return runn_skim_has_key (inquiry->skim, position.part, key);
}

/* The first step that has not run by then; a deferred step comes after all others. */
static const RunnSkimNode *
get_horizon (RunnInquiry *inquiry, RunnPosition position)
{
  if (position.step == NULL)
    return is_in (inquiry, position, "if") ? get_first_step (inquiry, position) : NULL;
  g_autoptr (RunnValue) defer = runn_skim_dup_value (
      inquiry->skim, runn_skim_get (inquiry->skim, position.step, "defer"), NULL);
  return runn_value_is_true (defer) ? NULL : position.step;
}

/* A key of `bind` may go on with a subscript. */
static void
put_bound_name (RunnBuilder *names, const char *target, RunnValue *description_take)
{
  g_autofree char *name = g_strndup (target, strcspn (target, "[."));
  runn_builder_put (names, name, new_schema ("description", description_take));
}

static void
put_names_bound_in_file (RunnInquiry *inquiry, RunnBuilder *names, RunnValue *file)
{
  const char *reference = runn_value_is (file, RUNN_VALUE_STRING)
                              ? runn_value_get_string (file)
                              : runn_map_get_string (file, "path");
  g_autofree char *path = runn_inquiry_resolve (inquiry, reference);
  g_autoptr (RunnValue) book =
      reference != NULL ? runn_file_cache_dup_value (path) : runn_value_ref (file);
  RunnValue *steps = runn_map_get (book, "steps");
  gsize listed = runn_count_parts (steps, RUNN_VALUE_LIST);
  for (gsize i = 0; i < listed + runn_count_parts (steps, RUNN_VALUE_MAP); i++)
    {
      RunnValue *bind = runn_map_get (
          listed > 0 ? runn_list_get (steps, i) : runn_map_get_value (steps, i), "bind");
      for (gsize j = 0; j < runn_count_parts (bind, RUNN_VALUE_MAP); j++)
        put_bound_name (names, runn_value_get_string (runn_map_get_key (bind, j)),
                        runn_value_new_printf ("Bound in %s.", reference ?: "the included steps"));
    }
}

static RunnValue *
find_response_schema (const RunnApiRoute *route)
{
  static const guint statuses[] = { 200, 201, 202, 203, 206 };
  RunnValue *response = NULL;
  for (gsize i = 0; response == NULL && i < G_N_ELEMENTS (statuses); i++)
    {
      char key[4];
      g_snprintf (key, sizeof key, "%u", statuses[i]);
      if (runn_map_get (route->operation->responses, key) != NULL)
        response = runn_openapi_find_response (route->api, route->operation, statuses[i]);
    }
  response = response ?: runn_openapi_find_response (route->api, route->operation, statuses[0]);
  return runn_map_get (runn_openapi_find_content (response, NULL), "schema");
}

/* Gives the document that the fields then refer to, or NULL. */
static RunnValue *
put_documented_response (RunnInquiry *inquiry, RunnBuilder *fields, const RunnSkimNode *call)
{
  const RunnSkimNode *path = runn_skim_get_first (call);
  RunnApiRoute route = runn_place_find_route (inquiry, call, path, runn_skim_get_first (path));
  RunnValue *body = route.operation != NULL ? find_response_schema (&route) : NULL;
  if (body == NULL)
    return NULL;
  RunnValue *res = runn_map_get (runn_map_get (runn_vocabulary_get ("records"), "http"), "res");
  RunnValue *properties =
      runn_map_with (runn_map_get (res, "properties"), "body", runn_value_ref (body));
  runn_builder_put (fields, "res", runn_map_with (res, "properties", properties));
  return runn_openapi_get_document (route.api);
}

static RunnValue *
put_fields_of_call (RunnInquiry *inquiry,
                    RunnBuilder *fields,
                    RunnPosition at,
                    const RunnSkimNode *call)
{
  g_autoptr (RunnValue) arguments = runn_skim_dup_value (inquiry->skim, call, NULL);
  const char *key = runn_value_get_string (runn_inquiry_get_text (inquiry, call->key));
  if (g_str_equal (key, "include"))
    {
      put_names_bound_in_file (inquiry, fields, arguments);
      return NULL;
    }
  RunnValue *runners = runn_inquiry_get_runners (inquiry, at.book);
  const RunnKindSchema *kind = runn_book_schema_get_step_kind (runners, key, arguments);
  if (kind != NULL && g_str_equal (kind->name, "custom"))
    put_names_bound_in_file (inquiry, fields, runn_map_get (runners, key));
  else if (kind != NULL)
    put_all (fields, runn_map_get (runn_vocabulary_get ("records"), kind->name));
  return put_documented_response (inquiry, fields, call);
}

static RunnValue *
describe_step (RunnInquiry *inquiry, const RunnSkimNode *step)
{
  const RunnSkimNode *desc = runn_skim_get (inquiry->skim, step, "desc");
  return desc != NULL ? runn_value_ref (runn_inquiry_get_text (inquiry, desc->scalar)) : NULL;
}

static RunnShape
get_record (RunnInquiry *inquiry, RunnPosition position, const RunnSkimNode *step)
{
  RunnShape self = { 0 };
  if (step == NULL)
    return self;
  g_auto (RunnBuilder) fields = RUNN_BUILDER_INIT;
  const RunnSkimNode *call = runn_inquiry_find_call (inquiry, step);
  if (call != NULL)
    self.document = put_fields_of_call (inquiry, &fields, position, call);
  put_all (&fields, runn_vocabulary_get ("record"));
  self.schema = runn_inquiry_keep (
      inquiry, runn_map_new (RUNN_ROLE_NONE, "description", describe_step (inquiry, step),
                             "properties", runn_builder_end_map (&fields), NULL));

  const RunnLastRun *run = inquiry->last_run;
  g_autofree char *name =
      step->has_key ? runn_skim_dup_text (inquiry->skim, step->key, NULL) : NULL;
  if (run != NULL && run->dup_record != NULL && position.book->parent == NULL)
    self.value = runn_inquiry_keep (inquiry, run->dup_record (step->index, name, run->user_data));
  return self;
}

static const RunnSkimNode *
find_step (RunnInquiry *inquiry, RunnPosition position, RunnInteger index)
{
  const RunnSkimNode *step = get_first_step (inquiry, position);
  while (step != NULL && step->index != index)
    step = step->next;
  return step;
}

static gboolean
has_run (RunnInquiry *inquiry, RunnPosition position)
{
  return position.step != NULL &&
         (is_in (inquiry, position, "test") || is_in (inquiry, position, "bind") ||
          is_in (inquiry, position, "dump") || is_in (inquiry, position, "loop"));
}

static RunnShape
get_step (RunnInquiry *inquiry, RunnPosition position, RunnValue *member)
{
  if (runn_value_is (member, RUNN_VALUE_STRING))
    return get_record (inquiry, position,
                       runn_skim_get (inquiry->skim,
                                      runn_skim_get (inquiry->skim, position.book, "steps"),
                                      runn_value_get_string (member)));
  if (member == NULL)
    return (RunnShape){ 0 };
  RunnInteger index = runn_value_get_integer (member);
  if (index < 0 && position.step != NULL)
    index += position.step->index + has_run (inquiry, position);
  return get_record (inquiry, position, find_step (inquiry, position, index));
}

static RunnValue *
get_vars (RunnInquiry *inquiry, RunnPosition position)
{
  g_autoptr (RunnValue) written = runn_skim_dup_value (
      inquiry->skim, runn_skim_get (inquiry->skim, position.book, "vars"), NULL);
  g_auto (RunnBuilder) vars = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_count_parts (written, RUNN_VALUE_MAP); i++)
    {
      RunnValue *value = runn_map_get_value (written, i);
      const char *text =
          runn_value_is (value, RUNN_VALUE_STRING) ? runn_value_get_string (value) : "";
      g_autofree char *path =
          g_str_has_prefix (text, "json://") || g_str_has_prefix (text, "yaml://")
              ? runn_inquiry_resolve (inquiry, text + strlen ("json://"))
              : NULL;
      runn_builder_put_entry (&vars, runn_map_get_key (written, i),
                              runn_file_cache_dup_value (path) ?: runn_value_ref (value));
    }
  return runn_inquiry_keep (inquiry, runn_builder_end_map (&vars));
}

/* Only the names: the values are never read. */
static RunnValue *
get_environment (RunnInquiry *inquiry)
{
  g_auto (GStrv) names = g_listenv ();
  g_auto (RunnBuilder) map = RUNN_BUILDER_INIT;
  for (gsize i = 0; names[i] != NULL; i++)
    if (g_utf8_validate (names[i], -1, NULL))
      runn_builder_put (&map, names[i], runn_value_null ());
  return runn_inquiry_keep (inquiry,
                            runn_value_with_role (runn_builder_end_map (&map), RUNN_ROLE_ENV));
}

static RunnValue *
get_mocks (RunnInquiry *inquiry, RunnPosition position)
{
  RunnValue *runners = runn_inquiry_get_runners (inquiry, position.book);
  g_auto (RunnBuilder) mocks = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (runners); i++)
    if (runn_map_get (runn_map_get_value (runners, i), "mock") != NULL)
      runn_builder_put_entry (&mocks, runn_map_get_key (runners, i), runn_value_null ());
  return runn_inquiry_keep (inquiry, runn_builder_end_map (&mocks));
}

/* Each entry of `bind` that has been carried out by then. */
static GPtrArray *
list_bindings (RunnInquiry *inquiry, RunnPosition position)
{
  GPtrArray *bindings = g_ptr_array_new ();
  const RunnSkimNode *horizon = get_horizon (inquiry, position);
  if (horizon != NULL && is_in (inquiry, position, "test"))
    horizon = horizon->next;
  for (const RunnSkimNode *step = get_first_step (inquiry, position);
       step != horizon && step != NULL; step = step->next)
    for (const RunnSkimNode *entry =
             runn_skim_get_first (runn_skim_get (inquiry->skim, step, "bind"));
         entry != NULL; entry = entry->next)
      if (entry->has_colon)
        g_ptr_array_add (bindings, (gpointer) entry);
  return bindings;
}

static RunnValue *
describe_binding (RunnInquiry *inquiry, const RunnSkimNode *binding)
{
  const RunnSkimNode *step = binding->parent->parent ?: binding;
  if (!step->has_key)
    return runn_value_new_printf ("Bound by `steps[%u]`.", step->index);
  g_autofree char *name = runn_skim_dup_text (inquiry->skim, step->key, NULL);
  return runn_value_new_printf ("Bound by the step `%s`.", name);
}

static RunnShape
get_bound (RunnInquiry *inquiry, RunnPosition position, const char *name)
{
  g_autoptr (GPtrArray) bindings = list_bindings (inquiry, position);
  for (guint i = bindings->len; i-- > 0;)
    {
      if (!runn_skim_has_key (inquiry->skim, bindings->pdata[i], name))
        continue;
      g_auto (RunnPhrase) phrase = runn_phrase_new (inquiry, bindings->pdata[i]);
      int first;
      RunnShape shape =
          runn_shape_of_operand (inquiry, &phrase, (int) phrase.tokens->len - 1, &first);
      shape = first == 0 ? shape : (RunnShape){ 0 };
      shape.schema = runn_inquiry_keep (
          inquiry, runn_map_with (shape.schema ?: runn_value_empty_map (), "description",
                                  describe_binding (inquiry, bindings->pdata[i])));
      return shape;
    }
  return (RunnShape){ 0 };
}

static RunnShape
get_name (RunnInquiry *inquiry, RunnPosition position, const char *name)
{
  RunnShape self = { .position = position,
                     .schema = runn_map_get (runn_vocabulary_get ("names"), name) };
  if (self.schema == NULL)
    return get_bound (inquiry, position, name);
  if (position.step != NULL && (g_str_equal (name, "current") || g_str_equal (name, "previous")))
    {
      RunnInteger index = (RunnInteger) position.step->index - g_str_equal (name, "previous");
      RunnShape record = get_record (inquiry, position, find_step (inquiry, position, index));
      record.schema = runn_inquiry_keep (
          inquiry, runn_map_with (record.schema ?: runn_value_empty_map (), "description",
                                  runn_value_ref (runn_map_get (self.schema, "description"))));
      return record;
    }
  if (g_str_equal (name, "vars"))
    self.value = get_vars (inquiry, position);
  else if (g_str_equal (name, "env"))
    self.value = get_environment (inquiry);
  else if (g_str_equal (name, "mocks"))
    self.value = self.whole = get_mocks (inquiry, position);
  else if (g_str_equal (name, "steps"))
    self.kind = RUNN_SHAPE_STEPS;
  else if (g_str_equal (name, "needs"))
    self.kind = RUNN_SHAPE_NEEDS;
  else if (g_str_equal (name, "parent") && position.book->parent != NULL)
    {
      self.kind = RUNN_SHAPE_NAMES;
      self.position = runn_inquiry_locate (inquiry, position.book);
    }
  return self;
}

static RunnValue *
get_needs (RunnInquiry *inquiry, RunnPosition position)
{
  const RunnSkimNode *needs = runn_skim_get (inquiry->skim, position.book, "needs");
  return runn_inquiry_keep (inquiry, runn_skim_dup_value (inquiry->skim, needs, NULL));
}

RunnShape
runn_shape_get_book_member (RunnInquiry *inquiry, RunnShape self, RunnValue *member)
{
  if (self.kind == RUNN_SHAPE_STEPS)
    return get_step (inquiry, self.position, member);
  if (!runn_value_is (member, RUNN_VALUE_STRING))
    return (RunnShape){ 0 };
  if (self.kind == RUNN_SHAPE_NAMES)
    return get_name (inquiry, self.position, runn_value_get_string (member));
  g_auto (RunnBuilder) names = RUNN_BUILDER_INIT;
  put_names_bound_in_file (inquiry, &names,
                           runn_map_lookup (get_needs (inquiry, self.position), member)
                               ?: runn_value_null ());
  return (RunnShape){ .schema = runn_inquiry_keep (
                          inquiry, new_schema ("properties", runn_builder_end_map (&names))) };
}

static gboolean
is_in_scope (RunnInquiry *inquiry, RunnPosition position, const char *name)
{
  if (position.step == NULL &&
      (is_in (inquiry, position, "vars") || is_in (inquiry, position, "runners")))
    return g_str_equal (name, "parent") || g_str_equal (name, "mocks") ||
           runn_receiver_find_namespace (name) != RUNN_RECEIVER_NONE;
  if (g_str_equal (name, "current"))
    return has_run (inquiry, position);
  gboolean loops = runn_skim_get (inquiry->skim, position.step, "loop") != NULL;
  if (g_str_equal (name, "previous"))
    return loops || (position.step != NULL && position.step->index > 0);
  if (g_str_equal (name, "needs"))
    return runn_skim_get (inquiry->skim, position.book, "needs") != NULL;
  return loops || !g_str_equal (name, "i");
}

static void
put_names (RunnInquiry *inquiry, RunnBuilder *members, RunnPosition position)
{
  RunnValue *names = runn_vocabulary_get ("names");
  for (gsize i = 0; i < runn_value_get_length (names); i++)
    if (is_in_scope (inquiry, position, runn_value_get_string (runn_map_get_key (names, i))))
      runn_builder_put_entry (members, runn_map_get_key (names, i),
                              runn_value_ref (runn_map_get_value (names, i)));
  if (!is_in_scope (inquiry, position, "vars"))
    return;
  g_autoptr (GPtrArray) bindings = list_bindings (inquiry, position);
  for (guint i = 0; i < bindings->len; i++)
    {
      const RunnSkimNode *binding = bindings->pdata[i];
      g_autofree char *target = runn_skim_dup_text (inquiry->skim, binding->key, NULL);
      put_bound_name (members, target, describe_binding (inquiry, binding));
    }
}

static void
put_steps (RunnInquiry *inquiry, RunnBuilder *members, RunnPosition position)
{
  const RunnSkimNode *horizon = get_horizon (inquiry, position);
  for (const RunnSkimNode *step = get_first_step (inquiry, position);
       step != horizon && step != NULL; step = step->next)
    {
      g_autofree char *name = step->has_key ? runn_skim_dup_text (inquiry->skim, step->key, NULL)
                                            : g_strdup_printf ("%u", step->index);
      if (step != position.step)
        runn_builder_put (members, name, new_schema ("title", describe_step (inquiry, step)));
    }
}

RunnValue *
runn_shape_list_book_members (RunnInquiry *inquiry, RunnShape self)
{
  if (self.kind == RUNN_SHAPE_NEEDS)
    return get_needs (inquiry, self.position);
  g_auto (RunnBuilder) members = RUNN_BUILDER_INIT;
  (self.kind == RUNN_SHAPE_NAMES ? put_names : put_steps) (inquiry, &members, self.position);
  return runn_inquiry_keep (inquiry, runn_builder_end_map (&members));
}

gboolean
runn_shape_is_list_of_steps (RunnInquiry *inquiry, RunnShape self)
{
  const RunnSkimNode *first =
      self.kind == RUNN_SHAPE_STEPS ? get_first_step (inquiry, self.position) : NULL;
  return first != NULL && !first->has_key;
}
