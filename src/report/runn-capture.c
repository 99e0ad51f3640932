#include "config.h"

#include "runn-capture.h"

#include "runn-capture-steps.h"
#include "runn-error.h"
#include "runn-fields.h"
#include "runn-yaml-writer.h"

/* The calls of one root runbook. They are masked only at the end, when every secret is known. */
typedef struct
{
  RunnTrail *root;
  GPtrArray *exchanges;
  gboolean is_skipped;
} Recording;

struct _RunnCapture
{
  RunnSuite *suite;
  GPtrArray *recordings;
  GHashTable *by_root; /* the same, lent */
};

static void
recording_free (gpointer data)
{
  Recording *self = data;

  runn_trail_unref (self->root);
  g_ptr_array_unref (self->exchanges);
  g_free (self);
}

static Recording *
ensure_recording (RunnCapture *self, RunnEvent *event)
{
  RunnTrail *root = runn_event_get_trail (event);

  while (root->parent != NULL)
    root = root->parent;

  Recording *recording = g_hash_table_lookup (self->by_root, root);
  if (recording == NULL)
    {
      recording = g_new0 (Recording, 1);
      recording->root = runn_trail_ref (root);
      recording->exchanges = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_event_unref);
      g_ptr_array_add (self->recordings, recording);
      g_hash_table_insert (self->by_root, root, recording);
    }
  return recording;
}

static void
exchange_cb (RunnSuite *suite, RunnEvent *event, RunnCapture *self)
{
  if (runn_capture_knows (runn_event_get_runner_type (event)))
    g_ptr_array_add (ensure_recording (self, event)->exchanges, runn_event_ref (event));
}

static void
rewound_cb (RunnSuite *suite, RunnEvent *event, RunnCapture *self)
{
  GPtrArray *exchanges = ensure_recording (self, event)->exchanges;
  while (exchanges->len > 0 &&
         runn_event_get_trail (exchanges->pdata[exchanges->len - 1])->serial >=
             runn_event_get_trail (event)->serial)
    g_ptr_array_remove_index (exchanges, exchanges->len - 1);
}

static void
book_finished_cb (RunnSuite *suite, RunnEvent *event, RunnCapture *self)
{
  if (runn_event_get_trail (event)->parent == NULL)
    ensure_recording (self, event)->is_skipped =
        runn_event_get_outcome (event) == RUNN_OUTCOME_SKIPPED;
}

RunnCapture *
runn_capture_new (RunnSuite *suite)
{
  RunnCapture *self = g_new (RunnCapture, 1);

  self->suite = g_object_ref (suite);
  self->recordings = g_ptr_array_new_with_free_func (recording_free);
  self->by_root = g_hash_table_new (NULL, NULL);
  g_signal_connect (suite, "event::exchange", G_CALLBACK (exchange_cb), self);
  g_signal_connect (suite, "event::rewound", G_CALLBACK (rewound_cb), self);
  g_signal_connect (suite, "event::book-finished", G_CALLBACK (book_finished_cb), self);
  return self;
}

void
runn_capture_free (RunnCapture *self)
{
  g_signal_handlers_disconnect_by_data (self->suite, self);
  g_object_unref (self->suite);
  g_hash_table_unref (self->by_root);
  g_ptr_array_unref (self->recordings);
  g_free (self);
}

/* Gives the name under which @runners has the event's runner. Includes are flattened, so one name
 * may have stood for several. */
static char *
declare_runner (RunnValue **runners, RunnEvent *event, GHashTable *variables)
{
  const char *key = runn_event_get_trail (event)->step->runner_key;
  g_autoptr (RunnValue) definition = runn_capture_dup_definition (event, variables);
  g_autofree char *name = g_strdup (key);

  for (guint number = 2; definition != NULL; number++)
    {
      RunnValue *known = runn_map_get (*runners, name);
      if (known == NULL)
        runn_value_replace (runners, runn_map_with (*runners, name, runn_value_ref (definition)));
      if (known == NULL || runn_value_equal (known, definition))
        break;
      g_free (name);
      name = g_strdup_printf ("%s%u", key, number);
    }
  return g_steal_pointer (&name);
}

static RunnValue *
list_secrets (GHashTable *variables)
{
  g_autoptr (GList) names = g_list_sort (g_hash_table_get_keys (variables), (GCompareFunc) strcmp);
  g_auto (RunnBuilder) secrets = RUNN_BUILDER_INIT;

  for (GList *name = names; name != NULL; name = name->next)
    runn_builder_add (&secrets, runn_value_new_printf ("env.%s", (const char *) name->data));
  return runn_builder_end_list (&secrets);
}

static RunnValue *
unless_empty (RunnValue *collection)
{
  return runn_value_get_length (collection) > 0 ? runn_value_ref (collection) : NULL;
}

static RunnValue *
build_runbook (const Recording *recording, RunnMask *mask)
{
  g_autoptr (GHashTable) variables = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (RunnValue) runners = runn_value_empty_map ();
  g_auto (RunnBuilder) steps = RUNN_BUILDER_INIT;

  for (guint i = 0; i < recording->exchanges->len; i++)
    {
      RunnEvent *event = recording->exchanges->pdata[i];
      g_autofree char *name = declare_runner (&runners, event, variables);
      runn_capture_add_steps (&steps, event, name, variables);
    }

  g_autofree char *file = g_path_get_basename (recording->root->book->path);
  g_autoptr (RunnValue) secrets = list_secrets (variables);
  return runn_map_new (RUNN_ROLE_NONE, "desc", runn_value_new_printf ("Captured of %s run", file),
                       "labels", runn_field_new_labels (mask, recording->root->book->labels),
                       "runners", unless_empty (runners), "secrets", unless_empty (secrets),
                       "steps", runn_builder_end_list (&steps), NULL);
}

/* `a/b.yml` is `a-b.yml`, and `2-a-b.yml` if that is taken. */
static const char *
take_file_name (const char *path, GHashTable *taken)
{
  g_auto (GStrv) parts = g_strsplit (path, "/", -1);
  g_autoptr (GString) name = g_string_new (NULL);

  for (char **part = parts; *part != NULL; part++)
    if ((*part)[strspn (*part, ".")] != '\0')
      g_string_append_printf (name, "%s%s", name->len > 0 ? "-" : "", *part);

  char *unique = g_strdup (name->str);
  for (guint number = 2; g_hash_table_contains (taken, unique); number++)
    {
      g_free (unique);
      unique = g_strdup_printf ("%u-%s", number, name->str);
    }
  g_hash_table_add (taken, unique);
  return unique;
}

static GHashTable *
list_sources (RunnCapture *self)
{
  GHashTable *sources = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->recordings->len; i++)
    {
      char *file = realpath (((Recording *) self->recordings->pdata[i])->root->book->file, NULL);
      if (file != NULL)
        g_hash_table_add (sources, file);
    }
  return sources;
}

gboolean
runn_capture_save (RunnCapture *self, const char *directory, GError **error)
{
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) sources = list_sources (self);

  for (guint i = 0; i < self->recordings->len; i++)
    {
      const Recording *recording = self->recordings->pdata[i];
      if (recording->is_skipped)
        continue;

      g_autofree char *path =
          g_build_filename (directory, take_file_name (recording->root->book->path, taken), NULL);
      g_autofree char *file = realpath (path, NULL);
      if (file != NULL && g_hash_table_contains (sources, file))
        {
          g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                       "the capture would replace %s, which is being run; choose another folder",
                       path);
          return FALSE;
        }

      g_autoptr (RunnValue) runbook = build_runbook (recording, runn_suite_get_mask (self->suite));
      g_autoptr (GString) text = g_string_new (NULL);
      runn_yaml_write (text, runbook, 0);
      if (!g_file_set_contents (path, text->str, (gssize) text->len, error))
        return FALSE;
    }
  return TRUE;
}
