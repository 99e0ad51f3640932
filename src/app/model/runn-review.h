#pragma once

#include "runn-query.h"

G_BEGIN_DECLS

/* The problems of an open document, found on a worker whenever typing pauses. Those that the typing
 * has just brought about wait for a longer pause, or until the cursor leaves the line. Its one
 * signal is "changed". */
#define RUNN_TYPE_REVIEW (runn_review_get_type ())
G_DECLARE_FINAL_TYPE (RunnReview, runn_review, RUNN, REVIEW, GObject)

RunnReview *runn_review_new (RunnProject *project, RunnDocument *document);
void runn_review_queue (RunnReview *self); /* when the files that it names may have changed */
GPtrArray *runn_review_get_notices (RunnReview *self); /* NULL until the first are known */

/* A RunnAnswerFunc that needs the snapshot, and gives RunnNotices. */
gpointer runn_review_find_notices (RunnQuery *query);

G_END_DECLS
