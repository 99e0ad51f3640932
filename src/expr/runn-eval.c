#include "config.h"

#include "runn-evaluator-private.h"

static void
question_free (RunnQuestion *self)
{
  g_free (self->message);
  g_free (self->fallback);
  g_strfreev (self->choices);
  g_free (self);
}

void
runn_eval_log (RunnEval *self, RunnValue *value_take)
{
  if (self->log == NULL)
    self->log = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_value_unref);
  g_ptr_array_add (self->log, value_take);
  self->replayed = self->log->len;
}

void
runn_eval_rewind (RunnEval *self)
{
  g_clear_pointer (&self->question, question_free);
  self->replayed = 0;
}

void
runn_eval_answer (RunnEval *self, const char *answer)
{
  g_return_if_fail (self->question != NULL);

  /* An answer that is not among the choices is not logged, so the question comes again. */
  const char *const *choices = (const char *const *) self->question->choices;
  if (*answer == '\0')
    runn_eval_log (self, runn_value_new_string (self->question->fallback, -1));
  else if (choices == NULL || g_strv_contains (choices, answer))
    runn_eval_log (self, runn_value_new_string (answer, -1));
  runn_eval_rewind (self);
}

void
runn_eval_clear (RunnEval *self)
{
  runn_eval_rewind (self);
  g_clear_pointer (&self->log, g_ptr_array_unref);
}
