/* Which rows a step and a runbook have, and in what order. */

#include "config.h"

#include "runn-form-private.h"

#include <glib/gi18n.h>

#include "runn-book-schema.h"
#include "runn-outline.h"
#include "runn-refactor.h"

static void
place_free (gpointer data)
{
  RunnFormPlace *self = data;
  g_free (self->id);
  runn_value_unref (self->path);
  g_free (self);
}

static void
row_free (gpointer data)
{
  RunnFormRow *self = data;
  g_free (self->id);
  g_free (self->name);
  g_free (self->text);
  g_free (self->name_example);
  g_free (self->example);
  g_strfreev (self->choices);
  g_free (self);
}

static RunnFormPlace *
add_place (RunnForm *self, RunnFormPlace place)
{
  RunnFormPlace *copy = g_memdup2 (&place, sizeof place);
  g_ptr_array_add (self->places, copy);
  return copy;
}

static gboolean
is_required (RunnValue *schema, const char *key)
{
  RunnValue *keys = runn_map_get (schema, "required");
  for (gsize i = 0; keys != NULL && i < runn_value_get_length (keys); i++)
    if (g_str_equal (runn_value_get_string (runn_list_get (keys, i)), key))
      return TRUE;
  return FALSE;
}

RunnFormPlace *
runn_form_enter (RunnForm *self, const RunnFormPlace *parent, const char *key)
{
  RunnValue *schema = runn_map_get (runn_map_get (parent->schema, "properties"), key);
  return add_place (
      self, (RunnFormPlace){
                .parent = parent,
                .id = g_strconcat (parent->id, "/", key, NULL),
                .path = runn_edit_path_with_key (parent->path, key),
                .node = runn_yaml_node_get (parent->node, key),
                .schema = schema ? schema : runn_map_get (parent->schema, "additionalProperties"),
                .is_kept = parent->is_kept && is_required (parent->schema, key),
            });
}

static RunnFormPlace *
enter_as (RunnForm *self, const RunnFormPlace *parent, const char *key, const char *alias)
{
  RunnFormPlace *place = runn_form_enter (self, parent, key);
  g_free (place->id);
  place->id = g_strconcat (parent->id, "/", alias, NULL);
  place->is_kept = TRUE;
  return place;
}

RunnFormPlace *
runn_form_enter_only (RunnForm *self, const RunnFormPlace *parent)
{
  return runn_form_is (parent->node, RUNN_YAML_MAP) && parent->node->length == 1
             ? enter_as (self, parent, runn_form_get_key (parent->node, 0), "*")
             : NULL;
}

RunnFormRow *
runn_form_add_row (RunnForm *self,
                   RunnFormKind kind,
                   const RunnFormPlace *place,
                   const char *suffix)
{
  const char *title = runn_book_schema_translate (place->schema, "title");
  RunnFormRow *row = g_new (RunnFormRow, 1);
  *row = (RunnFormRow){
    .kind = kind,
    .id = g_strconcat (place->id, suffix, NULL),
    .fold = self->fold,
    .title = title != NULL ? title
                           : _("Value"),
                                .help = runn_book_schema_translate (place->schema, "description"),
                                .name = g_strdup (""), .text = g_strdup (""),
                                .is_set = place->node != NULL, .place = place,
    };
  g_ptr_array_add (self->rows, row);
  return row;
}

void
runn_form_row_fill (RunnFormRow *row, char *name_take, char *text_take)
{
  g_free (row->name);
  g_free (row->text);
  row->name = name_take != NULL ? name_take : g_strdup ("");
  row->text = text_take != NULL ? text_take : g_strdup ("");
}

void
runn_form_row_offer (RunnFormRow *row, const char *first, RunnValue *known, const char *current)
{
  g_autoptr (GStrvBuilder) choices = g_strv_builder_new ();
  if (first != NULL)
    g_strv_builder_add (choices, first);
  for (gsize i = 0; i < runn_value_get_length (known); i++)
    g_strv_builder_add (choices, runn_value_get_string (runn_map_get_key (known, i)));
  if (runn_map_get (known, current) == NULL && g_strcmp0 (first, current) != 0)
    g_strv_builder_add (choices, current);
  row->choices = g_strv_builder_end (choices);
}

static void
begin_fold (RunnForm *self, const RunnFormPlace *place, const char *title)
{
  self->fold = NULL;
  RunnFormRow *row = runn_form_add_row (self, RUNN_FORM_FOLD, place, "#more");
  row->title = title;
  row->help = NULL;
  self->fold = row->id;
}

/* The first key of a map with a short form is what the short form stands for. */
static const RunnFormPlace *
enter_property (RunnForm *self, const RunnFormPlace *parent, gsize index)
{
  RunnValue *key = runn_map_get_key (runn_map_get (parent->schema, "properties"), index);
  RunnFormPlace *place = runn_form_enter (self, parent, runn_value_get_string (key));
  gboolean is_short = runn_form_is (parent->node, RUNN_YAML_SCALAR) ||
                      (parent->node == NULL && !runn_form_prefers (parent->schema, "object"));
  if (index == 0 && is_short)
    {
      runn_value_replace (&place->path, runn_value_ref (parent->path));
      place->parent = parent->parent;
      place->node = parent->node;
      place->is_kept = parent->is_kept;
    }
  return place;
}

void
runn_form_add_properties (RunnForm *self, const RunnFormPlace *place, gboolean are_usual)
{
  static const char *const usual[] = { "vars", "message", "routes", NULL };
  RunnValue *properties = runn_map_get (place->schema, "properties");
  for (gsize i = 0; properties != NULL && i < runn_value_get_length (properties); i++)
    {
      const char *key = runn_value_get_string (runn_map_get_key (properties, i));
      if (are_usual == (i == 0 || g_strv_contains (usual, key)))
        runn_form_add_value (self, enter_property (self, place, i));
    }
}

static void
add_keys (RunnForm *self, const RunnFormPlace *place, const char *const *keys)
{
  for (; *keys != NULL; keys++)
    runn_form_add_value (self, runn_form_enter (self, place, *keys));
}

static gboolean
change_key (const RunnFormRow *row,
            RunnEditChain *chain,
            const char *name,
            const char *text,
            GError **error)
{
  return runn_form_rename (chain, row->place, row->kind == RUNN_FORM_CHOICE ? name : text, error);
}

static gboolean
change_step_name (const RunnFormRow *row,
                  RunnEditChain *chain,
                  const char *name,
                  const char *text,
                  GError **error)
{
  guint offset = row->place->parent->node->keys[row->index]->span.start;
  return runn_form_require_name (text, error) &&
         runn_edit_chain_add (chain, runn_refactor_rename (chain->yaml, offset, text, error),
                              error);
}

static void
add_runner_choice (RunnForm *self,
                   const RunnFormPlace *call,
                   const char *key,
                   RunnValue *runners,
                   const RunnKindSchema *kind)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (runners); i++)
    if (runn_book_schema_detect (runn_map_get_value (runners, i)) == kind)
      runn_builder_put_entry (&builder, runn_map_get_key (runners, i), runn_value_null ());
  g_autoptr (RunnValue) others = runn_builder_end_map (&builder);
  if (runn_value_get_length (others) == (runn_map_get (others, key) != NULL ? 1 : 0))
    return;

  RunnFormRow *row = runn_form_add_row (self, RUNN_FORM_CHOICE, call, "#runner");
  row->title = _("Runner");
  row->help = _("The service that this step talks to.");
  row->change = change_key;
  runn_form_row_fill (row, g_strdup (key), NULL);
  runn_form_row_offer (row, NULL, others, key);
}

/* Adds what most calls need. Gives the place whose other keys belong in the fold, or NULL. */
static const RunnFormPlace *
add_call (RunnForm *self, const RunnFormPlace *step, const char *key)
{
  RunnFormPlace *call = enter_as (self, step, key, "call");
  g_autoptr (RunnValue) runners =
      runn_book_schema_collect_runners (runn_yaml_get_root (self->yaml)->value, NULL);
  const RunnKindSchema *kind = runn_book_schema_get_step_kind (runners, key, call->node->value);
  if (kind != NULL && kind->step != NULL)
    {
      call->schema = kind->step;
      add_runner_choice (self, call, key, runners, kind);
    }

  gboolean is_http = kind != NULL && g_str_equal (kind->name, "http");
  const RunnFormPlace *options = is_http ? runn_form_add_request (self, call) : NULL;
  if (options != NULL)
    return options;

  options = runn_map_get (call->schema, "properties") != NULL ? call : NULL;
  if (options == NULL && kind != NULL && runn_map_get (call->schema, "maxProperties") != NULL &&
      !is_http && (options = runn_form_enter_only (self, call)) != NULL)
    {
      RunnFormRow *row = runn_form_add_row (self, RUNN_FORM_LINE, options, "#key");
      row->help = runn_book_schema_translate (call->schema, "description");
      row->change = change_key;
      runn_form_row_fill (row, NULL, g_strdup (runn_form_get_key (call->node, 0)));
    }
  if (options == NULL)
    runn_form_add_value (self, call);
  else
    runn_form_add_properties (self, options, TRUE);
  return options;
}

static void
add_other_keys (RunnForm *self, const RunnFormPlace *place, const char *const *shown)
{
  RunnValue *properties = runn_map_get (place->schema, "properties");
  for (gsize i = 0; i < runn_value_get_length (properties); i++)
    {
      const char *key = runn_value_get_string (runn_map_get_key (properties, i));
      if (!g_strv_contains (shown, key))
        runn_form_add_value (self, runn_form_enter (self, place, key));
    }
}

static void
add_step (RunnForm *self, const RunnFormPlace *steps, guint index)
{
  gboolean is_named = steps->node->kind == RUNN_YAML_MAP;
  RunnValue *path =
      is_named ? runn_edit_path_with_key (steps->path, runn_form_get_key (steps->node, index))
               : runn_edit_path_with_index (steps->path, index);
  const RunnFormPlace *step = add_place (
      self, (RunnFormPlace){ steps, g_strdup ("step"), path, steps->node->children[index],
                             runn_map_get (steps->schema, "items"), TRUE });
  if (is_named)
    {
      RunnFormRow *row = runn_form_add_row (self, RUNN_FORM_LINE, step, "#name");
      row->title = _("Name");
      row->help = _("Later steps read this one's result as steps.name.");
      row->index = index;
      row->change = change_step_name;
      runn_form_row_fill (row, NULL, g_strdup (runn_form_get_key (steps->node, index)));
    }
  add_keys (self, step, (const char *[]){ "desc", NULL });

  const RunnYamlNode *key =
      runn_form_is (step->node, RUNN_YAML_MAP) ? runn_outline_find_runner_key (step->node) : NULL;
  const RunnFormPlace *options =
      key != NULL ? add_call (self, step, runn_value_get_string (key->value)) : NULL;
  gboolean is_request = options != NULL &&
                        runn_map_get (runn_map_get (options->schema, "properties"), "body") != NULL;
  RunnFormRow *test =
      runn_form_add_scalar (self, RUNN_FORM_TEXT, runn_form_enter (self, step, "test"));
  if (!is_request)
    g_clear_pointer (&test->example, g_free);
  add_keys (self, step, (const char *[]){ "bind", NULL });

  begin_fold (self, step, _("More Options"));
  add_keys (self, step, (const char *[]){ "if", "timeout", "defer", "force", NULL });
  if (is_request)
    add_other_keys (self, options, (const char *[]){ "headers", "body", NULL });
  else if (options != NULL)
    runn_form_add_properties (self, options, FALSE);
  add_keys (self, step, (const char *[]){ "loop", "dump", NULL });
}

static void
add_runner (RunnForm *self, const RunnFormPlace *runners, guint index)
{
  RunnFormRow *row = runn_form_add_table_row (self, runners, index);
  if (!row->is_set || row->kind != RUNN_FORM_PAIR)
    return;
  RunnFormPlace *runner = enter_as (self, runners, row->name, strrchr (row->id, '#'));
  const RunnKindSchema *kind = runn_book_schema_detect (runner->node->value);
  if (kind == NULL || runn_map_get (kind->definition, "properties") == NULL)
    return;
  runner->schema = kind->definition;
  /* An ssh:// address is several keys in one. */
  if (runner->node->kind == RUNN_YAML_SCALAR && g_str_equal (kind->name, "ssh"))
    return;

  row->place = enter_property (self, runner, 0);
  ((RunnFormPlace *) row->place)->is_kept = TRUE;
  runn_form_row_fill (
      row, g_strdup (row->name),
      runn_form_write_text (row->place->node ? row->place->node->value : NULL, row->place->schema));
  begin_fold (self, runner, _("Options"));
  RunnValue *properties = runn_map_get (runner->schema, "properties");
  for (gsize i = 1; i < runn_value_get_length (properties); i++)
    runn_form_add_value (self, enter_property (self, runner, i));
  self->fold = NULL;
}

static void
add_book (RunnForm *self, const RunnFormPlace *book)
{
  add_keys (self, book, (const char *[]){ "desc", NULL });
  const RunnFormPlace *runners = runn_form_enter (self, book, "runners");
  runn_form_add_row (self, RUNN_FORM_HEADING, runners, "#heading");
  guint count = runn_form_is (runners->node, RUNN_YAML_MAP) ? runners->node->length : 0;
  for (guint i = 0; i <= count; i++)
    add_runner (self, runners, i);
  add_keys (self, book, (const char *[]){ "vars", "secrets", NULL });

  begin_fold (self, book, _("More Options"));
  add_other_keys (self, book,
                  (const char *[]){ "desc", "runners", "vars", "secrets", "steps", "labels",
                                    "needs", "loop", "hostRules", NULL });
  add_keys (self, book, (const char *[]){ "labels", "needs", "hostRules", "loop", NULL });
}

RunnForm *
runn_form_new (RunnYaml *yaml, int step)
{
  const RunnYamlNode *root = runn_yaml_get_root (yaml);
  RunnForm *self = g_rc_box_new0 (RunnForm);
  self->yaml = runn_yaml_ref (yaml);
  self->schemas = runn_book_schema_find (root->value, runn_value_empty_list ());
  self->places = g_ptr_array_new_with_free_func (place_free);
  self->rows = g_ptr_array_new_with_free_func (row_free);

  const RunnFormPlace *book =
      add_place (self, (RunnFormPlace){ NULL, g_strdup ("book"), runn_value_empty_list (), root,
                                        runn_list_get (self->schemas, 0), TRUE });
  const RunnFormPlace *steps = runn_form_enter (self, book, "steps");
  if (steps->node != NULL && step >= 0 && (guint) step < steps->node->length)
    add_step (self, steps, step);
  else
    add_book (self, book);
  return self;
}

RunnForm *
runn_form_ref (RunnForm *self)
{
  return g_rc_box_acquire (self);
}

static void
form_clear (gpointer data)
{
  RunnForm *self = data;
  g_ptr_array_unref (self->rows);
  g_ptr_array_unref (self->places);
  runn_value_unref (self->schemas);
  runn_yaml_unref (self->yaml);
}

void
runn_form_unref (RunnForm *self)
{
  g_rc_box_release_full (self, form_clear);
}

RunnYaml *
runn_form_get_yaml (RunnForm *self)
{
  return self->yaml;
}

GPtrArray *
runn_form_get_rows (RunnForm *self)
{
  return self->rows;
}

const RunnFormRow *
runn_form_find_row (RunnForm *self, const char *id)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (g_str_equal (((RunnFormRow *) self->rows->pdata[i])->id, id))
      return self->rows->pdata[i];
  return NULL;
}

RunnEdit *
runn_form_change (RunnForm *self,
                  const RunnFormRow *row,
                  const char *name,
                  const char *text,
                  GError **error)
{
  g_return_val_if_fail (row->change != NULL, NULL);
  if (g_strcmp0 (name, row->name) == 0 && g_strcmp0 (text, row->text) == 0)
    return runn_edit_new ();
  g_auto (RunnEditChain) chain = runn_edit_chain_begin (self->yaml);
  return row->change (row, &chain, name, text, error) ? runn_edit_chain_end (&chain) : NULL;
}
