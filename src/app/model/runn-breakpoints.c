#include "config.h"

#include "runn-breakpoints.h"

#include "runn-folder-settings.h"

#define KEY "folder-breakpoints"

typedef struct
{
  char *path; /* within the folder */
  char *key;  /* after those of the inline includes around it, a line each */
  char *condition;
  RunnItem *step; /* NULL until its file has loaded */
  gboolean was_found;
} Breakpoint;

struct _RunnBreakpoints
{
  GObject parent_instance;
  RunnItem *root;
  GSettings *settings;
  GArray *all;
};

G_DEFINE_FINAL_TYPE (RunnBreakpoints, runn_breakpoints, G_TYPE_OBJECT)

static guint changed_signal;

static void
breakpoint_clear (gpointer data)
{
  Breakpoint *breakpoint = data;
  g_free (breakpoint->path);
  g_free (breakpoint->key);
  g_free (breakpoint->condition);
  g_clear_object (&breakpoint->step);
}

static Breakpoint *
get_nth (RunnBreakpoints *self, guint index)
{
  return &g_array_index (self->all, Breakpoint, index);
}

static void
save (RunnBreakpoints *self)
{
  GVariantBuilder saved = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(ayays)"));
  for (guint i = 0; i < self->all->len; i++)
    {
      const Breakpoint *breakpoint = get_nth (self, i);
      g_variant_builder_add (&saved, "(^ay^ays)", breakpoint->path, breakpoint->key,
                             breakpoint->condition);
    }
  runn_folder_setting_set (self->settings, KEY, runn_item_get_path (self->root),
                           g_variant_builder_end (&saved));
}

static void
announce (RunnBreakpoints *self)
{
  save (self);
  g_signal_emit (self, changed_signal, 0);
}

static char *
dup_keys (RunnItem *step)
{
  RunnItem *outer = runn_item_get_ancestor (runn_item_get_parent (step), RUNN_ITEM_STEP);
  g_autofree char *keys = outer ? dup_keys (outer) : NULL;
  return keys ? g_strconcat (keys, "\n", runn_item_get_key (step), NULL)
              : g_strdup (runn_item_get_key (step));
}

static RunnItem *
find_step (RunnItem *holder, const char *keys)
{
  RunnItem *step;
  for (guint i = 0; (step = runn_item_get_written_step (holder, i)) != NULL; i++)
    {
      gsize length = strlen (runn_item_get_key (step));
      if (strncmp (keys, runn_item_get_key (step), length) != 0)
        continue;
      if (keys[length] == '\0')
        return step;
      if (keys[length] == '\n')
        return find_step (step, keys + length + 1);
    }
  return NULL;
}

/* FALSE if its step is gone. A file that has gone may be on its way to another name. */
static gboolean
follow_step (RunnBreakpoints *self, Breakpoint *breakpoint)
{
  g_autofree char *path =
      g_build_filename (runn_item_get_path (self->root), breakpoint->path, NULL);
  RunnItem *file = runn_item_find (self->root, path);
  if (file == NULL)
    {
      g_clear_object (&breakpoint->step);
      return breakpoint->was_found;
    }
  if (breakpoint->step == NULL &&
      !g_set_object (&breakpoint->step, find_step (file, breakpoint->key)))
    return runn_item_get_digest (file)->is_broken;
  breakpoint->was_found = TRUE;
  g_free (breakpoint->key);
  breakpoint->key = dup_keys (breakpoint->step);
  return runn_item_is_within (breakpoint->step, self->root);
}

void
runn_breakpoints_follow_move (RunnBreakpoints *self, const char *old_path, const char *path)
{
  const char *directory = runn_item_get_path (self->root);
  for (guint i = 0; i < self->all->len; i++)
    {
      Breakpoint *breakpoint = get_nth (self, i);
      g_autofree char *old = g_build_filename (directory, breakpoint->path, NULL);
      if (!runn_path_is_within (old, old_path))
        continue;
      g_autofree char *moved = g_strconcat (path, old + strlen (old_path), NULL);
      g_free (breakpoint->path);
      breakpoint->path = g_strdup (runn_path_skip_directory (moved, directory));
      g_clear_object (&breakpoint->step);
    }
  runn_breakpoints_follow_items (self);
}

void
runn_breakpoints_follow_items (RunnBreakpoints *self)
{
  if (self->all->len == 0)
    return;
  for (guint i = self->all->len; i > 0; i--)
    if (!follow_step (self, get_nth (self, i - 1)))
      g_array_remove_index (self->all, i - 1);
  save (self);
}

static int
find (RunnBreakpoints *self, RunnItem *step)
{
  step = runn_item_get_origin (step);
  for (guint i = 0; step != NULL && i < self->all->len; i++)
    if (get_nth (self, i)->step == step)
      return (int) i;
  return -1;
}

const char *
runn_breakpoints_get (RunnBreakpoints *self, RunnItem *step)
{
  int index = find (self, step);
  return index < 0 ? NULL : get_nth (self, index)->condition;
}

void
runn_breakpoints_set (RunnBreakpoints *self, RunnItem *step, const char *condition)
{
  int index = find (self, step);
  step = runn_item_get_origin (step);
  if (step != NULL && condition != NULL)
    {
      const char *path =
          runn_path_skip_directory (runn_item_get_path (step), runn_item_get_path (self->root));
      Breakpoint breakpoint = { g_strdup (path), dup_keys (step), g_strstrip (g_strdup (condition)),
                                g_object_ref (step), TRUE };
      g_array_append_val (self->all, breakpoint);
    }
  if (index >= 0)
    g_array_remove_index (self->all, index);
  announce (self);
}

void
runn_breakpoints_toggle (RunnBreakpoints *self, RunnItem *step)
{
  runn_breakpoints_set (self, step, find (self, step) < 0 ? "" : NULL);
}

gboolean
runn_breakpoints_is_empty (RunnBreakpoints *self)
{
  return self->all->len == 0;
}

void
runn_breakpoints_clear (RunnBreakpoints *self)
{
  g_array_set_size (self->all, 0);
  announce (self);
}

void
runn_breakpoints_apply (RunnBreakpoints *self, RunnDebugger *debugger)
{
  runn_debugger_clear_breakpoints (debugger);
  for (guint i = 0; i < self->all->len; i++)
    {
      const Breakpoint *breakpoint = get_nth (self, i);
      if (breakpoint->step != NULL)
        runn_debugger_add_breakpoint (debugger, runn_item_get_path (breakpoint->step),
                                      runn_item_get_line (breakpoint->step), breakpoint->condition);
    }
}

static void
runn_breakpoints_finalize (GObject *object)
{
  RunnBreakpoints *self = RUNN_BREAKPOINTS (object);
  g_array_unref (self->all);
  g_object_unref (self->settings);
  g_object_unref (self->root);
  G_OBJECT_CLASS (runn_breakpoints_parent_class)->finalize (object);
}

static void
runn_breakpoints_class_init (RunnBreakpointsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_breakpoints_finalize;
  changed_signal = g_signal_new ("changed", RUNN_TYPE_BREAKPOINTS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
runn_breakpoints_init (RunnBreakpoints *self)
{
  self->all = g_array_new (FALSE, FALSE, sizeof (Breakpoint));
  g_array_set_clear_func (self->all, breakpoint_clear);
}

RunnBreakpoints *
runn_breakpoints_new (RunnItem *root, GSettings *settings)
{
  RunnBreakpoints *self = g_object_new (RUNN_TYPE_BREAKPOINTS, NULL);
  self->root = g_object_ref (root);
  self->settings = g_object_ref (settings);
  g_autoptr (GVariant) saved = runn_folder_setting_dup (settings, KEY, runn_item_get_path (root));
  for (gsize i = 0; i < g_variant_n_children (saved); i++)
    {
      Breakpoint breakpoint = { 0 };
      g_variant_get_child (saved, i, "(^ay^ays)", &breakpoint.path, &breakpoint.key,
                           &breakpoint.condition);
      g_array_append_val (self->all, breakpoint);
    }
  return self;
}
