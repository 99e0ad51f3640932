#include "config.h"

#include "runn-call-private.h"

#include "runn-format.h"

static RunnValue *
read_file (RunnCall *call)
{
  RunnEval *eval = call->evaluator->eval;
  const char *path = runn_call_get_string (call, 0);
  if (eval->host->read_file == NULL)
    return runn_call_fail (call, "files cannot be read here");
  if (strlen (path) != runn_call_get_length (call, 0))
    return runn_call_fail (call, "the path holds a NUL character");
  return eval->host->read_file (path, eval->user_data, &call->evaluator->error);
}

static GStrv
dup_choices (RunnValue *list)
{
  g_autoptr (GStrvBuilder) choices = g_strv_builder_new ();
  for (gsize i = 0; i < runn_value_get_length (list); i++)
    {
      g_autoptr (RunnValue) text = runn_value_to_text (runn_list_get (list, i));
      g_strv_builder_add (choices, runn_value_get_string (text));
    }
  return g_strv_builder_end (choices);
}

/* The variant is the RunnQuestionKind. The answer comes back through the log. */
static RunnValue *
ask (RunnCall *call)
{
  RunnEval *eval = call->evaluator->eval;
  gboolean has_choices = call->variant == RUNN_QUESTION_SELECT;
  const char *fallback = runn_call_get_string (call, has_choices ? 2 : 1);
  if (!eval->can_ask || call->evaluator->trace != NULL)
    return has_choices ? runn_call_fail (call, "there is no terminal to ask at")
                       : runn_value_new_string (fallback, -1);

  runn_eval_rewind (eval);
  eval->question = g_new (RunnQuestion, 1);
  *eval->question = (RunnQuestion){
    .kind = call->variant,
    .message = g_strdup (runn_call_get_string (call, 0)),
    .fallback = g_strdup (fallback),
    .choices = has_choices ? dup_choices (call->arguments[1]) : NULL,
  };
  g_set_error (&call->evaluator->error, RUNN_ERROR, RUNN_ERROR_PENDING, "%s() needs an answer",
               call->function->name);
  return NULL;
}

static const RunnFunctionRow rows[] = {
  { "file(path: string): string", read_file, 0,
    "A file's text, or null if it is missing. The path is relative to the runbook, and scopes apply." },
  { "input(message: string, default: string): string", ask, RUNN_QUESTION_INPUT,
    "Asks for a line. An empty answer, or nobody to ask, gives the default." },
  { "secret(message: string): string", ask, RUNN_QUESTION_SECRET,
    "Asks for a line without showing it; the answer is masked. With nobody to ask, `\"\"`." },
  { "select(message: string, choices: list, default: string): string", ask, RUNN_QUESTION_SELECT,
    "Asks for one of the choices. With nobody to ask, an error." },
};

RUNN_DEFINE_FUNCTIONS (host, "Files and prompts", RUNN_TRAIT_IMPURE, rows);
