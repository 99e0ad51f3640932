#pragma once

#include "runn-book-schema.h"

G_BEGIN_DECLS

/* The whole schema with its references: a kind's parts are `$defs/<name>-step` and so on. */
RunnValue *runn_book_schema_get_document (void);
/* @schema, a part of that document, with its references replaced. */
RunnValue *runn_book_schema_inline (RunnValue *schema);
/* The whole schema, likewise. Lends. */
RunnValue *runn_book_schema_get_root (void);

G_END_DECLS
