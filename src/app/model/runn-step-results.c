#include "config.h"

#include "runn-step-results.h"

typedef struct
{
  guint index;
  char *key;
  RunnEvent *event;
} Result;

struct _RunnStepResults
{
  GObject parent_instance;
  RunnProject *project;
  RunnDocument *document;
  GHashTable *events; /* by the name of the step's row, since the key may be only a position */
};

G_DEFINE_FINAL_TYPE (RunnStepResults, runn_step_results, G_TYPE_OBJECT)

static void
result_free (gpointer data)
{
  g_autofree Result *result = data;
  g_free (result->key);
  runn_event_unref (result->event);
}

GPtrArray *
runn_step_results_dup (RunnStepResults *self)
{
  GPtrArray *results = g_ptr_array_new_with_free_func (result_free);
  RunnItem *file = runn_item_find (runn_project_get_root (self->project),
                                   runn_document_get_path (self->document));
  GArray *steps = file ? runn_item_get_digest (file)->steps : NULL;
  for (guint i = 0; steps != NULL && i < steps->len; i++)
    {
      const RunnStepDigest *step = &g_array_index (steps, RunnStepDigest, i);
      RunnEvent *event = runn_item_get_event (runn_item_get_latest (runn_item_get_child (file, i)));
      if (event != NULL && runn_event_get_outcome (event) != RUNN_OUTCOME_SKIPPED)
        g_hash_table_insert (self->events, g_strdup (step->name), runn_event_ref (event));
      event = g_hash_table_lookup (self->events, step->name);
      if (event != NULL)
        g_ptr_array_add (results,
                         g_memdup2 (&(Result){ i, g_strdup (step->key), runn_event_ref (event) },
                                    sizeof (Result)));
    }
  return results;
}

static void
remember (RunnStepResults *self)
{
  g_ptr_array_unref (runn_step_results_dup (self));
}

static RunnValue *
dup_record (guint index, const char *name, gpointer user_data)
{
  GPtrArray *results = user_data;
  for (guint i = 0; i < results->len; i++)
    {
      const Result *result = results->pdata[i];
      if (name != NULL ? g_str_equal (result->key, name) : result->index == index)
        return runn_event_dup_record (result->event, RUNN_MASK_AS_DOTS);
    }
  return NULL;
}

RunnLastRun
runn_step_results_as_last_run (GPtrArray *results)
{
  return (RunnLastRun){ dup_record, results };
}

static void
runn_step_results_finalize (GObject *object)
{
  RunnStepResults *self = RUNN_STEP_RESULTS (object);
  g_hash_table_unref (self->events);
  g_clear_object (&self->document);
  g_clear_object (&self->project);
  G_OBJECT_CLASS (runn_step_results_parent_class)->finalize (object);
}

static void
runn_step_results_class_init (RunnStepResultsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_step_results_finalize;
}

static void
runn_step_results_init (RunnStepResults *self)
{
  self->events =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) runn_event_unref);
}

RunnStepResults *
runn_step_results_new (RunnProject *project, RunnDocument *document)
{
  RunnStepResults *self = g_object_new (RUNN_TYPE_STEP_RESULTS, NULL);
  self->project = g_object_ref (project);
  self->document = g_object_ref (document);
  g_signal_connect_object (runn_project_get_run (project), "state-changed", G_CALLBACK (remember),
                           self, G_CONNECT_SWAPPED);
  remember (self);
  return self;
}
