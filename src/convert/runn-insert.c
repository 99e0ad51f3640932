#include "config.h"

#include "runn-import-private.h"

#include "runn-credentials.h"
#include "runn-error.h"
#include "runn-hole.h"
#include "runn-reading.h"
#include "runn-refactor.h"
#include "runn-yaml-writer.h"

/* Each edit reads the whole text again, so more steps than this go in as one block. */
#define MAX_SINGLE_EDITS 8
#define MAX_KEY_WORD 32

/* What a runbook has, and beside it what is to be added, as it will be written. */
typedef struct
{
  const RunnInsertOptions *options;
  RunnValue *root;
  gboolean names_steps;
  RunnValue *all_runners; /* with null for a name that is only used */
  RunnValue *all_keys;
  guint step_count;

  RunnValue *runners;
  RunnValue *host_rules;
  GPtrArray *secrets;
  RunnValue *steps;
  GPtrArray *notes;
} Plan;

static RunnValue *
get_map (RunnValue *root, const char *key)
{
  RunnValue *value = runn_map_get (root, key);
  return runn_value_is (value, RUNN_VALUE_MAP) ? value : runn_value_empty_map ();
}

static RunnValue *
get_entry (RunnValue *collection, gsize index)
{
  return runn_value_is (collection, RUNN_VALUE_MAP) ? runn_map_get_value (collection, index)
                                                    : runn_list_get (collection, index);
}

static guint
count_entries (RunnValue *value)
{
  return runn_value_is (value, RUNN_VALUE_MAP) || runn_value_is (value, RUNN_VALUE_LIST)
             ? runn_value_get_length (value)
             : 0;
}

/* A step may use a runner that a parent or an option supplies; a new one must not take its name. */
static void
reserve_used_names (Plan *self, RunnValue *steps)
{
  for (guint i = 0; i < self->step_count; i++)
    {
      RunnValue *step = get_entry (steps, i);
      for (guint j = 0; runn_value_is (step, RUNN_VALUE_MAP) && j < count_entries (step); j++)
        {
          const char *name = runn_value_get_string (runn_map_get_key (step, j));
          if (runn_map_get (self->all_runners, name) == NULL)
            runn_map_set (&self->all_runners, name, runn_value_null ());
        }
    }
}

static Plan
plan_begin (RunnImport *import, RunnValue *root, const RunnInsertOptions *options)
{
  RunnValue *steps = runn_map_get (root, "steps");
  gboolean names_steps =
      runn_value_is_nothing (steps) ? options->names_steps : runn_value_is (steps, RUNN_VALUE_MAP);
  Plan self = {
    .options = options,
    .root = root,
    .names_steps = names_steps,
    .all_runners = runn_value_ref (get_map (root, "runners")),
    .all_keys = runn_value_ref (get_map (root, "steps")),
    .step_count = count_entries (steps),
    .runners = runn_value_empty_map (),
    .host_rules = runn_value_empty_map (),
    .secrets = g_ptr_array_new_with_free_func (g_free),
    .steps = names_steps ? runn_value_empty_map () : runn_value_empty_list (),
    .notes = g_ptr_array_new_null_terminated (1, g_free, TRUE),
  };
  reserve_used_names (&self, steps);
  for (guint i = 0; i < import->notes->len; i++)
    g_ptr_array_add (self.notes, g_strdup (import->notes->pdata[i]));
  return self;
}

static void
plan_clear (Plan *self)
{
  runn_value_unref (self->all_runners);
  runn_value_unref (self->all_keys);
  runn_value_unref (self->runners);
  runn_value_unref (self->host_rules);
  g_ptr_array_unref (self->secrets);
  runn_value_unref (self->steps);
  g_ptr_array_unref (self->notes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Plan, plan_clear)

/* `post_orders`, from the last part of the path that is a word and no ID. */
static char *
suggest_key (const RunnSketch *sketch)
{
  if (sketch->kind == RUNN_SKETCH_EXEC)
    return runn_make_identifier (sketch->program);
  g_autofree char *path = g_strndup (sketch->target, strcspn (sketch->target, "?"));
  g_auto (GStrv) segments = g_strsplit (path, "/", -1);
  const char *word = "";
  for (GStrv segment = segments; *segment != NULL; segment++)
    if (**segment != '\0' && strlen (*segment) <= MAX_KEY_WORD &&
        strpbrk (*segment, G_CSET_DIGITS) == NULL)
      word = *segment;
  const char *method =
      sketch->method != NULL && !runn_holes_exist (sketch->method) ? sketch->method : "";
  g_autofree char *words = g_strjoin (" ", method, word, NULL);
  return runn_make_identifier (words);
}

static char *
choose_key (Plan *self, const RunnSketch *sketch)
{
  gboolean is_counted = self->options->keys_by_program;
  g_autofree char *words =
      is_counted ? runn_make_identifier (sketch->program) : suggest_key (sketch);
  const char *word = *words != '\0' && !runn_holes_exist (sketch->program) ? words : "step";
  g_autofree char *stem =
      is_counted ? g_strdup_printf ("%s%u", word, self->step_count + count_entries (self->steps))
                 : g_strdup (word);
  char *key = runn_choose_key (self->all_keys, stem, "_");
  runn_map_set (&self->all_keys, key, runn_value_null ());
  return key;
}

static RunnValue *
new_single (const char *key, RunnValue *value_take)
{
  return runn_map_new (RUNN_ROLE_NONE, key, value_take, NULL);
}

/* The step's runner and what it is given. */
static RunnValue *
new_call (Plan *self, const RunnSketch *sketch)
{
  if (sketch->kind == RUNN_SKETCH_EXEC)
    return new_single ("exec", new_single ("command", runn_value_new_string (sketch->target, -1)));

  g_auto (RunnRunnerChoice) runner =
      runn_choose_runner (sketch, self->all_runners, self->options->environment);
  if (runner.definition != NULL)
    {
      runn_map_set (&self->runners, runner.name, runn_value_ref (runner.definition));
      runn_map_set (&self->all_runners, runner.name, runn_value_ref (runner.definition));
    }
  RunnValue *request = runn_value_ref (sketch->request);
  if (sketch->kind == RUNN_SKETCH_HTTP)
    {
      if (runner.stops_at_redirects != sketch->stops_at_redirects)
        runn_map_set (&request, "notFollowRedirect", runn_value_bool (sketch->stops_at_redirects));
      g_autofree char *method = g_ascii_strdown (sketch->method, -1);
      request = new_single (method, request);
    }
  return new_single (runner.name, new_single (sketch->target + runner.base_length, request));
}

static const char *
choose_test (Plan *self, const RunnSketch *sketch)
{
  static const char *const starters[] = {
    [RUNN_SKETCH_HTTP] = "current.res.status >= 200 && current.res.status < 300",
    [RUNN_SKETCH_GRPC] = "current.res.status == 0",
    [RUNN_SKETCH_EXEC] = "current.exit_code == 0",
  };
  return sketch->test == NULL && self->options->adds_test ? starters[sketch->kind] : sketch->test;
}

static void
add_host_rules (Plan *self, RunnValue *rules)
{
  for (guint i = 0; i < count_entries (rules); i++)
    {
      const char *host = runn_value_get_string (runn_map_get_key (rules, i));
      g_autoptr (RunnValue) target = runn_holes_spell (runn_map_get_value (rules, i));
      RunnValue *present = runn_map_get (get_map (self->root, "hostRules"), host);
      present = present != NULL ? present : runn_map_get (self->host_rules, host);
      if (present == NULL)
        runn_map_set (&self->host_rules, host, g_steal_pointer (&target));
      else if (!runn_value_equal (present, target))
        runn_note (self->notes, "hostRules already sends %s elsewhere, and stays as it is", host);
    }
}

static void
add_step (Plan *self, const RunnSketch *sketch)
{
  g_autoptr (RunnValue) call = new_call (self, sketch);
  if (sketch->timeout != NULL)
    runn_map_set (&call, "timeout", runn_value_new_string (sketch->timeout, -1));
  RunnValue *step = runn_holes_spell (call);
  const char *test = choose_test (self, sketch);
  if (test != NULL)
    runn_map_set (&step, "test", runn_value_new_string (test, -1));
  add_host_rules (self, sketch->host_rules);

  g_autofree char *key = self->names_steps ? choose_key (self, sketch) : NULL;
  runn_value_replace (&self->steps, key != NULL ? runn_map_with (self->steps, key, step)
                                                : runn_list_with_appended (self->steps, step));
}

static RunnValue *
list_new_secrets (Plan *self)
{
  RunnValue *listed = runn_map_get (self->root, "secrets");
  g_auto (RunnBuilder) fresh = RUNN_BUILDER_INIT;
  for (guint i = 0; i < self->secrets->len; i++)
    {
      g_autoptr (RunnValue) secret = runn_value_new_string (self->secrets->pdata[i], -1);
      gboolean is_listed = FALSE;
      for (guint j = 0; j < count_entries (listed); j++)
        is_listed |= runn_value_equal (get_entry (listed, j), secret);
      if (!is_listed)
        runn_builder_add (&fresh, g_steal_pointer (&secret));
    }
  return runn_builder_end_list (&fresh);
}

static void
put_unless_empty (RunnBuilder *builder, const char *key, RunnValue *collection)
{
  if (count_entries (collection) > 0)
    runn_builder_put (builder, key, runn_value_ref (collection));
}

/* The additions, in the shape of a runbook. */
static RunnValue *
plan_end (Plan *self)
{
  g_auto (RunnBuilder) additions = RUNN_BUILDER_INIT;
  g_autoptr (RunnValue) secrets = list_new_secrets (self);
  if (self->options->desc != NULL &&
      (self->options->replaces_desc || runn_value_is_nothing (self->root)))
    {
      g_autoptr (GString) desc = g_string_new (self->options->desc);
      g_string_replace (desc, "${", "\\${", 0);
      runn_builder_put (&additions, "desc", runn_value_new_string (desc->str, -1));
    }
  put_unless_empty (&additions, "runners", self->runners);
  put_unless_empty (&additions, "hostRules", self->host_rules);
  put_unless_empty (&additions, "secrets", secrets);
  put_unless_empty (&additions, "steps", self->steps);
  return runn_builder_end_map (&additions);
}

static gboolean
insert_entry (RunnEditChain *chain,
              RunnValue *path,
              guint position,
              RunnValue *entries,
              guint index,
              GError **error)
{
  const char *key = runn_value_is (entries, RUNN_VALUE_MAP)
                        ? runn_value_get_string (runn_map_get_key (entries, index))
                        : NULL;
  RunnValue *entry = get_entry (entries, index);
  /* Steps that come later may refer to others by their place. */
  gboolean shifts_steps = position < runn_edit_path_find (chain->yaml, path)->length;
  return runn_edit_chain_add (
      chain,
      shifts_steps ? runn_refactor_add_step (chain->yaml, NULL, (int) position, key, entry, error)
                   : runn_edit_insert (chain->yaml, path, (int) position, key, entry, error),
      error);
}

/* Writes all but the last of @entries above it, where it has just gone in at @position. */
static RunnEdit *
insert_block (RunnYaml *yaml, const RunnYamlNode *collection, guint position, RunnValue *entries)
{
  RunnText *text = runn_yaml_get_text (yaml);
  const RunnYamlNode *last = collection->kind == RUNN_YAML_MAP ? collection->keys[position]
                                                               : collection->children[position];
  guint number;
  runn_text_locate (text, last->span.start, &number, NULL);
  RunnSpan line = runn_text_get_line (text, number);
  guint indent = strspn (runn_text_get_data (text) + line.start, " ");

  g_autoptr (GString) block = g_string_new (NULL);
  for (guint i = 0; i + 1 < count_entries (entries); i++)
    {
      RunnValue *entry = runn_value_ref (get_entry (entries, i));
      g_autoptr (RunnValue) one =
          collection->kind == RUNN_YAML_MAP
              ? new_single (runn_value_get_string (runn_map_get_key (entries, i)), entry)
              : runn_list_new (&entry, 1);
      runn_yaml_write (block, one, indent);
    }
  g_auto (GStrv) lines = g_strsplit (block->str, "\n", -1);
  g_autofree char *ended =
      g_strjoinv (runn_text_get_data (text)[line.end] == '\r' ? "\r\n" : "\n", lines);
  RunnEdit *edit = runn_edit_new ();
  runn_edit_replace (edit, (RunnSpan){ line.start, line.start }, ended);
  return edit;
}

static gboolean
insert_entries (RunnEditChain *chain,
                const char *key,
                RunnValue *entries,
                guint position,
                GError **error)
{
  g_autoptr (RunnValue) path = runn_edit_path_new (key, NULL);
  const RunnYamlNode *node = runn_edit_path_find (chain->yaml, path);
  if (node == NULL || runn_value_is_nothing (node->value) ||
      runn_value_is (entries, RUNN_VALUE_STRING) ||
      (node->kind != RUNN_YAML_SCALAR && node->length == 0))
    return runn_edit_chain_add (chain, runn_edit_set (chain->yaml, path, entries, error), error);
  if (runn_value_get_kind (node->value) != runn_value_get_kind (entries))
    return runn_set_error_at (error, RUNN_ERROR_INVALID, runn_yaml_get_text (chain->yaml),
                              node->span, "`%s` must be %s", key,
                              runn_value_describe_kind (entries));

  guint count = count_entries (entries);
  position = MIN (position, node->length);
  if (count > MAX_SINGLE_EDITS && position == node->length && node->style == RUNN_YAML_BLOCK)
    return insert_entry (chain, path, position, entries, count - 1, error) &&
           runn_edit_chain_add (chain,
                                insert_block (chain->yaml, runn_edit_path_find (chain->yaml, path),
                                              position, entries),
                                error);
  for (guint i = 0; i < count; i++)
    if (!insert_entry (chain, path, position + i, entries, i, error))
      return FALSE;
  return TRUE;
}

static RunnEdit *
make_edit (RunnYaml *yaml, RunnValue *additions, guint position, GError **error)
{
  g_auto (RunnEditChain) chain = runn_edit_chain_begin (yaml);
  for (guint i = 0; i < count_entries (additions); i++)
    {
      const char *key = runn_value_get_string (runn_map_get_key (additions, i));
      if (!insert_entries (&chain, key, runn_map_get_value (additions, i),
                           g_str_equal (key, "steps") ? position : G_MAXINT, error))
        return NULL;
    }
  return runn_edit_chain_end (&chain);
}

static GStrv
list_keys (RunnValue *map)
{
  GStrv keys = g_new0 (char *, count_entries (map) + 1);
  for (guint i = 0; i < count_entries (map); i++)
    keys[i] = g_strdup (runn_value_get_string (runn_map_get_key (map, i)));
  return keys;
}

/* Gives what it lifted. */
static RunnValue *
add_steps (Plan *plan, RunnImport *import, RunnText *text)
{
  RunnLifter lifter = { runn_text_get_data (text), plan->options->environment,
                        runn_value_empty_map (), plan->secrets };
  for (guint i = 0; i < import->sketches->len; i++)
    {
      g_autoptr (RunnSketch) sketch = runn_sketch_copy (import->sketches->pdata[i]);
      runn_import_apply_references (import, sketch, plan->secrets);
      if (plan->options->lifts_credentials)
        runn_lifter_lift (&lifter, sketch);
      add_step (plan, sketch);
    }
  return lifter.lifted;
}

RunnInsertion *
runn_import_insert (RunnImport *import,
                    RunnText *text,
                    const RunnInsertOptions *options,
                    GError **error)
{
  g_autoptr (RunnYaml) yaml = runn_yaml_read (text, NULL, NULL, error);
  if (yaml == NULL)
    return NULL;
  const RunnYamlNode *root = runn_yaml_get_root (yaml);
  if (root->kind != RUNN_YAML_MAP && !runn_value_is_nothing (root->value))
    {
      runn_set_error_at (error, RUNN_ERROR_INVALID, text, root->span,
                         "a runbook is a map with `steps`, not %s",
                         runn_value_describe_kind (root->value));
      return NULL;
    }

  g_auto (Plan) plan = plan_begin (import, root->value, options);
  g_autoptr (RunnInsertion) self = g_new0 (RunnInsertion, 1);
  self->lifted = add_steps (&plan, import, text);
  self->position = MIN (options->has_position ? options->position : G_MAXUINT, plan.step_count);
  g_autoptr (RunnValue) additions = plan_end (&plan);
  self->edit = make_edit (yaml, additions, self->position, error);
  if (self->edit == NULL)
    return NULL;

  GString *preview = g_string_new (NULL);
  runn_yaml_write (preview, additions, 0);
  self->preview = g_string_free (preview, FALSE);
  self->notes = g_strdupv ((GStrv) plan.notes->pdata);
  self->keys = plan.names_steps ? list_keys (plan.steps) : NULL;
  return g_steal_pointer (&self);
}

void
runn_insertion_free (RunnInsertion *self)
{
  g_clear_pointer (&self->edit, runn_edit_free);
  g_free (self->preview);
  g_strfreev (self->notes);
  runn_value_unref (self->lifted);
  g_strfreev (self->keys);
  g_free (self);
}
