#include "config.h"

#include "runn-pass.h"

#include "runn-duration.h"
#include "runn-error.h"
#include "runn-mask-private.h"
#include "runn-spelling.h"
#include "runn-vars.h"

#define DEFAULT_CLEANUP_LIMIT (10 * RUNN_SECOND)

static void
slot_clear (gpointer data)
{
  RunnSlot *slot = data;
  runn_value_unref (slot->definition);
  runn_value_unref (slot->host_rules);
  g_object_unref (slot->runner);
}

static void
slot_unref (gpointer slot)
{
  g_rc_box_release_full (slot, slot_clear);
}

static void
deferred_clear (gpointer data)
{
  runn_pass_unref (((RunnDeferred *) data)->pass);
}

void
runn_pass_inherit (RunnPass *self, RunnPass *caller)
{
  self->root = caller->root;
  for (gsize i = 0; i < runn_value_get_length (caller->groups); i++)
    {
      RunnValue *name = runn_map_get_key (caller->groups, i);
      RunnValue *own = runn_map_lookup (self->groups, name);
      RunnValue *group = runn_vars_with_all (runn_map_get_value (caller->groups, i),
                                             own != NULL ? own : runn_value_empty_map ());
      runn_value_replace (&self->groups, runn_map_with_entry (self->groups, name, group));
    }

  GHashTableIter iter;
  g_hash_table_iter_init (&iter, caller->slots);
  for (gpointer name, slot; g_hash_table_iter_next (&iter, &name, &slot);)
    {
      const RunnSlot *own = g_hash_table_lookup (self->slots, name);
      if (!((RunnSlot *) slot)->kind->is_local && (own == NULL || own->owner != self))
        g_hash_table_insert (self->slots, g_strdup (name), g_rc_box_acquire (slot));
    }
}

RunnPass *
runn_pass_new (RunnSuite *suite,
               RunnTrail *trail,
               RunnBook *book,
               const RunnStore *store,
               RunnPass *caller)
{
  RunnPass *self = g_rc_box_new0 (RunnPass);
  self->suite = suite;
  self->trail = runn_trail_ref (trail);
  self->book = runn_book_ref (book);
  self->root = self;
  self->groups = runn_value_empty_map ();
  self->slots = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, slot_unref);
  self->opened = g_ptr_array_new_with_free_func (g_object_unref);
  self->cleanups = g_array_new (FALSE, FALSE, sizeof (RunnCleanupEntry));
  self->deferred = g_array_new (FALSE, FALSE, sizeof (RunnDeferred));
  g_array_set_clear_func (self->deferred, deferred_clear);
  runn_store_assign (&self->store, store);
  self->kept_steps = runn_value_ref (store->steps);
  if (caller != NULL)
    runn_pass_inherit (self, caller);
  return self;
}

RunnPass *
runn_pass_ref (RunnPass *self)
{
  return g_rc_box_acquire (self);
}

static void
runn_pass_clear (gpointer data)
{
  RunnPass *self = data;
  g_array_unref (self->deferred);
  g_array_unref (self->cleanups);
  g_ptr_array_unref (self->opened);
  g_hash_table_unref (self->slots);
  runn_store_clear (&self->store);
  runn_value_unref (self->groups);
  g_clear_pointer (&self->parent, runn_value_unref);
  g_clear_pointer (&self->needs, runn_value_unref);
  g_clear_pointer (&self->described_jar, runn_value_unref);
  g_clear_pointer (&self->cookies, runn_value_unref);
  runn_value_unref (self->kept_steps);
  runn_book_unref (self->book);
  runn_trail_unref (self->trail);
}

void
runn_pass_unref (RunnPass *self)
{
  g_rc_box_release_full (self, runn_pass_clear);
}

static void
set_record (RunnPass *self, const RunnStep *step, RunnValue *record)
{
  runn_records_set (&self->store.steps, step->index, step->key, record);
  if (self->suite->vault == NULL)
    return;
  g_autoptr (RunnValue) kept = runn_vault_put_entries (self->suite->vault, record);
  runn_records_set (&self->kept_steps, step->index, step->key, kept);
}

void
runn_pass_record (RunnPass *self, const RunnStep *step, RunnValue *record)
{
  for (gsize missing = runn_value_get_length (self->store.steps); missing < step->index; missing++)
    set_record (self, self->book->steps->pdata[missing],
                self->suite->outcome_records[RUNN_OUTCOME_SKIPPED]);
  set_record (self, step, record);
}

void
runn_pass_forget_records (RunnPass *self, guint from)
{
  RunnValue **all[] = { &self->store.steps, &self->kept_steps };
  for (gsize list = 0; list < G_N_ELEMENTS (all); list++)
    {
      g_autoptr (RunnValue) old = *all[list];
      *all[list] = runn_records_new (self->book->has_named_steps);
      for (guint i = 0; i < from && runn_records_get (old, i) != NULL; i++)
        runn_records_set (all[list], i, ((RunnStep *) self->book->steps->pdata[i])->key,
                          runn_records_get (old, i));
    }
}

RunnValue *
runn_pass_get_previous (RunnPass *self, gssize index)
{
  RunnValue *record = runn_records_get (self->store.steps, index);
  return record != NULL ? record : runn_value_null ();
}

static RunnSlot *
add_slot (RunnPass *self,
          const char *name,
          const RunnRunnerKind *kind,
          RunnValue *definition,
          GError **error)
{
  RunnRunnerSetup setup = { name, self->suite->loader, self->book, self->store.vars,
                            self->suite->pool };
  RunnRunner *runner = kind->create (definition, &setup, error);
  if (runner == NULL)
    {
      g_prefix_error (error, "runner `%s`: ", name);
      return NULL;
    }

  RunnSlot *slot = g_rc_box_new (RunnSlot);
  *slot = (RunnSlot){ kind, runn_value_ref (definition), runn_value_ref (self->book->host_rules),
                      runner, self };
  g_hash_table_insert (self->slots, g_strdup (name), slot);
  g_ptr_array_add ((self->has_ended ? self->root : self)->opened, g_object_ref (runner));
  return slot;
}

RunnSlot *
runn_pass_add_runner (RunnPass *self,
                      const char *name,
                      RunnValue *definition,
                      gboolean *is_new,
                      GError **error)
{
  runn_mask_add_credentials_in (self->suite->mask, definition);
  const RunnRunnerKind *kind =
      runn_runner_kind_detect (runn_loader_get_kinds (self->suite->loader), definition);
  RunnSlot *inherited = g_hash_table_lookup (self->slots, name);
  *is_new = inherited == NULL || inherited->owner != self ||
            !runn_value_equal (inherited->definition, definition);
  if (!*is_new)
    return inherited;

  if (kind == NULL)
    g_set_error (
        error, RUNN_ERROR, RUNN_ERROR_INVALID,
        "cannot tell what kind of runner `%s` is: write a URL or DSN, or a map with `endpoint`, `dsn`, `addr`, `host`, `mock` or `path`",
        name);
  else if (inherited != NULL && inherited->owner != self &&
           !g_str_equal (inherited->kind->name, kind->name))
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                 "`%s` cannot be a runner of the kind %s: it is already one of the kind %s", name,
                 kind->name, inherited->kind->name);
  else
    return add_slot (self, name, kind, definition, error);
  return NULL;
}

void
runn_pass_describe_runner (RunnPass *self, RunnValue *name, RunnValue *description)
{
  const RunnSlot *slot = g_hash_table_lookup (self->slots, runn_value_get_string (name));
  if (slot->kind->group == NULL)
    return;
  RunnValue *group = runn_map_get (self->groups, slot->kind->group);
  group = runn_map_with_entry (group != NULL ? group : runn_value_empty_map (), name,
                               runn_value_ref (description));
  runn_value_replace (&self->groups, runn_map_with (self->groups, slot->kind->group, group));
}

static gboolean
refuse_name (RunnPass *self, const char *name, GError **error)
{
  static const char *const built_in[] = { "test", "bind", "dump", "include", "exec", NULL };
  g_autofree const char **declared =
      (const char **) g_hash_table_get_keys_as_array (self->slots, NULL);
  const char *meant = runn_spelling_suggest (name, declared);
  if (meant == NULL)
    meant = runn_spelling_suggest (name, built_in);

  g_autofree char *advice =
      meant != NULL ? g_strdup_printf ("did you mean `%s`?", meant)
      : runn_yaml_node_get (runn_yaml_node_get (self->book->node, "runners"), name) != NULL
          ? g_strdup ("its definition is empty, so a ${VARIABLE} may be unset")
          : g_strdup ("declare it under `runners`");
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "there is no runner `%s`; %s", name, advice);
  return FALSE;
}

RunnSlot *
runn_pass_find_runner (RunnPass *self, const char *name, GError **error)
{
  RunnSlot *slot = g_hash_table_lookup (self->slots, name);
  if (slot != NULL)
    return slot;
  const RunnRunnerKind *kind =
      runn_runner_kind_for_step_key (runn_loader_get_kinds (self->suite->loader), name);
  if (kind != NULL)
    return add_slot (self, name, kind, runn_value_null (), error);
  refuse_name (self, name, error);
  return NULL;
}

gboolean
runn_pass_check_runner_names (RunnPass *self, GError **error)
{
  for (guint i = 0; i < self->book->steps->len; i++)
    {
      const RunnStep *step = self->book->steps->pdata[i];
      if (step->kind == RUNN_STEP_DEFINE)
        break;
      if (step->kind != RUNN_STEP_RUNNER || step->runner_kind != NULL ||
          g_hash_table_contains (self->slots, step->runner_key) ||
          runn_book_find_runner (self->book, step->runner_key) != NULL)
        continue;
      refuse_name (self, step->runner_key, error);
      runn_error_place (error, step->text,
                        runn_yaml_node_get_key (step->node, step->runner_key)->span);
      return FALSE;
    }
  return TRUE;
}

typedef struct
{
  guint waiting;
  GSource *limit; /* NULL once the task has returned */
} Closing;

static gboolean
finish_closing (gpointer task)
{
  Closing *closing = g_task_get_task_data (task);
  if (closing->limit != NULL)
    {
      g_autoptr (GSource) limit = g_steal_pointer (&closing->limit);
      g_source_destroy (limit);
      g_task_return_boolean (task, TRUE);
    }
  return G_SOURCE_REMOVE;
}

static void
closed_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Closing *closing = g_task_get_task_data (task);
  if (--closing->waiting == 0)
    finish_closing (task);
}

void
runn_pass_close_async (RunnPass *self, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, user_data);
  gint64 limit = self->suite->options.cleanup_limit > 0 ? self->suite->options.cleanup_limit
                                                        : DEFAULT_CLEANUP_LIMIT;
  Closing *closing = g_new (Closing, 1);
  *closing = (Closing){ self->cleanups->len + self->opened->len + 1,
                        g_timeout_source_new (MIN (limit / 1000000, G_MAXUINT)) };
  g_task_set_task_data (task, closing, g_free);
  g_task_attach_source (task, closing->limit, finish_closing);

  for (guint i = 0; i < self->cleanups->len; i++)
    {
      const RunnCleanupEntry *cleanup = &g_array_index (self->cleanups, RunnCleanupEntry, i);
      cleanup->function (cleanup->user_data,
                         g_task_new (NULL, NULL, closed_cb, g_object_ref (task)));
    }
  for (guint i = 0; i < self->opened->len; i++)
    runn_runner_close_async (self->opened->pdata[i], closed_cb, g_object_ref (task));
  g_array_set_size (self->cleanups, 0);
  g_ptr_array_set_size (self->opened, 0);
  closed_cb (NULL, NULL, g_object_ref (task));
}
