#include "config.h"

#include "runn-query.h"

typedef struct
{
  RunnQuery *query;
  RunnAnswerFunc answer;
  GDestroyNotify free_answer;
  RunnAnsweredFunc answered;
  GObject *asker;
} Asking;

RunnQuery *
runn_query_new (RunnDocument *document)
{
  RunnQuery *self = g_new0 (RunnQuery, 1);
  self->text = runn_text_ref (runn_document_get_text (document));
  self->span = runn_document_get_selection (document);
  return self;
}

static void
query_free (RunnQuery *self, GDestroyNotify free_answer)
{
  g_clear_pointer (&self->answer, free_answer);
  g_clear_pointer (&self->snapshot, runn_snapshot_free);
  g_clear_pointer (&self->results, g_ptr_array_unref);
  g_clear_error (&self->error);
  runn_text_unref (self->text);
  g_free (self->name);
  g_free (self);
}

static void
answer_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  Asking *asking = data;
  asking->query->answer = asking->answer (asking->query);
  g_task_return_boolean (task, TRUE);
}

static void
answered_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autofree Asking *asking = user_data;
  asking->answered (asking->asker, asking->query);
  query_free (asking->query, asking->free_answer);
  g_object_unref (asking->asker);
}

void
runn_query_ask (RunnQuery *self_take,
                RunnAnswerFunc answer,
                GDestroyNotify free_answer,
                RunnAnsweredFunc answered,
                gpointer asker)
{
  Asking *asking = g_new (Asking, 1);
  *asking = (Asking){ self_take, answer, free_answer, answered, g_object_ref (asker) };
  g_autoptr (GTask) task = g_task_new (NULL, NULL, answered_cb, asking);
  g_task_set_task_data (task, asking, NULL);
  g_task_run_in_thread (task, answer_in_thread);
}

RunnLoader *
runn_query_create_loader (const RunnQuery *self)
{
  g_autoptr (RunnSource) source = runn_snapshot_create_source (self->snapshot);
  return runn_snapshot_create_loader (self->snapshot, source);
}
