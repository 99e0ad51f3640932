#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Byte offsets into a RunnText; @end is exclusive. */
typedef struct
{
  guint start;
  guint end;
} RunnSpan;

/* One immutable revision of a file: UTF-8, with no byte order mark, and its own line ends. */
typedef struct _RunnText RunnText;

RunnText *runn_text_new (const char *path, GBytes *contents);
RunnText *runn_text_ref (RunnText *self);
void runn_text_unref (RunnText *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnText, runn_text_unref)

const char *runn_text_get_path (RunnText *self);
const char *runn_text_get_data (RunnText *self); /* ends in a NUL */
gsize runn_text_get_length (RunnText *self);

/* Lines and columns count from 1, and columns count characters. Either may be NULL. */
void runn_text_locate (RunnText *self, guint offset, guint *line, guint *column);
guint runn_text_get_line_count (RunnText *self);
RunnSpan runn_text_get_line (RunnText *self, guint line); /* without its line end */

/* @data without a leading UTF-8 byte order mark; *@length shrinks to match. */
const char *runn_skip_byte_order_mark (const char *data, gsize *length);

G_END_DECLS
