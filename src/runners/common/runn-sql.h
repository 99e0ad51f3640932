#pragma once

#include "runn-runner.h"

G_BEGIN_DECLS

/* What every database's runner has in common: the definition, the step and the record. */

/* Of the rows of one step. */
#define RUNN_SQL_MAX_RESULT_SIZE ((gsize) 512 << 20)

const char *runn_sql_get_dsn (RunnValue *definition); /* NULL if it has none */
/* Whether the DSN of @definition has one of the NULL-terminated @schemes, as in `mysql:` or
 * `mysql+unix:`. */
gboolean runn_sql_has_scheme (RunnValue *definition, const char *const *schemes);

void runn_sql_check_definition (const RunnYamlNode *definition, RunnNotes *notes);
/* Warns of each `"{{ }}"` in the `query` of a step. */
void runn_sql_check_quotes (const RunnYamlNode *arguments, RunnNotes *notes);
void runn_sql_check_step (const RunnYamlNode *arguments, RunnNotes *notes);
gboolean runn_sql_recognizes (RunnValue *arguments);
void runn_sql_summarize (RunnValue *arguments, char **badge, char **line);

typedef struct
{
  const char *query;      /* lent by the call */
  RunnValue *params;      /* a list, lent too; NULL if there are none */
  char *trace_comment;    /* follows each statement; NULL unless the step is traced */
  RunnBuilder statements; /* so far, in the shape of the details */
} RunnSqlStep;

/* What one statement gave. Each value is taken, and nullable. */
typedef struct
{
  RunnValue *columns;
  RunnValue *rows;
  RunnValue *rows_affected;
  RunnValue *last_insert_id;
} RunnSqlResult;

void runn_sql_result_clear (RunnSqlResult *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnSqlResult, runn_sql_result_clear)

/* @runner_trace is the runner's `trace`, or RUNN_OPTION_UNSET. */
gboolean
runn_sql_step_init (RunnSqlStep *self, RunnCall *call, gboolean runner_trace, GError **error);
/* Notes a statement that ran, or failed and so has an empty result. Fit for any thread. */
void
runn_sql_step_add (RunnSqlStep *self, const char *statement, gsize length, RunnSqlResult result);
/* Sets the call's details, and returns @task with the last statement's record or the error. */
void runn_sql_step_return (RunnSqlStep *self, RunnCall *call, GTask *task, GError *error_take);
void runn_sql_step_clear (RunnSqlStep *self);

void runn_sql_append_hex (GString *out, RunnValue *bytes);

/* A date, with an optional time and offset, as databases write them; NULL for other text. */
RunnValue *runn_sql_parse_time (const char *text);

G_END_DECLS
