#pragma once

#include "runn-text.h"
#include "runn-value.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_QUESTION_INPUT,
  RUNN_QUESTION_SECRET,
  RUNN_QUESTION_SELECT,
} RunnQuestionKind;

typedef struct
{
  RunnQuestionKind kind;
  char *message;
  char *fallback; /* the answer to an empty line; never NULL */
  GStrv choices;  /* of RUNN_QUESTION_SELECT */
} RunnQuestion;

/* Everything outside the expression. Only look_up is required. */
typedef struct
{
  /* A top-level name such as `vars`, or NULL. A name that it knows hides `url`, `time`, `faker`… */
  RunnValue *(*look_up) (RunnValue *name, gpointer user_data); /* lends */
  /* For file(): a string, null if the file is missing, or NULL and an error. */
  RunnValue *(*read_file) (const char *path, gpointer user_data, GError **error);
  /* A name, field or header is missing but has a near neighbour; @where is a part of @source. */
  void (*warn) (const char *message, const char *source, RunnSpan where, gpointer user_data);
  /* The map of bound names, among which an unknown name may have a near neighbour. */
  RunnValue *(*get_bound) (gpointer user_data); /* lends */
  /* The generator behind `faker`; without it, an unseeded one. */
  GRand *(*get_random) (gpointer user_data); /* lends */
} RunnEvalHost;

/* The context of one phase of evaluation: `g_auto (RunnEval) eval = { .host = …, .user_data = … }`.
 *
 * Evaluation never waits. Where @can_ask is set, a prompt fails with RUNN_ERROR_PENDING and leaves
 * its @question; the caller gets the answer, passes it to runn_eval_answer() and evaluates again.
 * Results of impure calls (`faker`, `now`, `file`, answers) go to @log and replay from it, so that
 * evaluating again, or explaining, sees the same values. Without @can_ask, input() and secret()
 * give their fallback and select() is an error. */
typedef struct
{
  const RunnEvalHost *host;
  gpointer user_data;
  gboolean can_ask;
  RunnQuestion *question;
  GPtrArray *log; /* RunnValues; NULL until needed */
  guint replayed; /* how much of the log this attempt has used */
} RunnEval;

/* Starts another attempt, which replays the log. */
void runn_eval_rewind (RunnEval *self);
/* Answers and drops the question, and rewinds. */
void runn_eval_answer (RunnEval *self, const char *answer);
/* Drops the log and the question; the context can then serve another phase. */
void runn_eval_clear (RunnEval *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnEval, runn_eval_clear)

G_END_DECLS
