#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Columns of text, each as wide as its widest cell on a terminal. */
typedef struct _RunnTable RunnTable;

/* @alignments has an `l` or `r` for each column. */
RunnTable *runn_table_new (const char *alignments);
void runn_table_free (RunnTable *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnTable, runn_table_free)

void runn_table_add_row (RunnTable *self, const char *const *cells);
/* With @has_header, the first row is aligned left and has a rule under it. */
void runn_table_append (RunnTable *self, GString *out, gboolean has_header);
/* In a frame of `+`, `-` and `|`, with the first row centred as a header. */
void runn_table_append_grid (RunnTable *self, GString *out);

G_END_DECLS
