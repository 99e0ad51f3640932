#pragma once

#include "runn-book.h"

G_BEGIN_DECLS

/* Makes runbooks again from the tables `texts` and `books`, with no disk and no environment. */
typedef struct _RunnStoredBooks RunnStoredBooks;

RunnStoredBooks *runn_stored_books_new (const RunnRunnerKind *const *kinds);
void runn_stored_books_free (RunnStoredBooks *self);

/* Each takes the next row of its table; FALSE if that makes no sense. */
gboolean runn_stored_books_take_text (RunnValue *row, gpointer self);
gboolean runn_stored_books_take_book (RunnValue *row, gpointer self);

/* NULL if there is none of that number. */
RunnText *runn_stored_books_get_text (RunnStoredBooks *self, gint64 number);
RunnBook *runn_stored_books_get_book (RunnStoredBooks *self, gint64 number);

G_END_DECLS
