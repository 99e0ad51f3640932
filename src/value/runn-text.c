#include "config.h"

#include "runn-text.h"

struct _RunnText
{
  char *path;
  char *data;
  gsize length;
  GArray *line_starts; /* made on first use */
};

const char *
runn_skip_byte_order_mark (const char *data, gsize *length)
{
  if (*length < 3 || memcmp (data, "\xef\xbb\xbf", 3) != 0)
    return data;
  *length -= 3;
  return data + 3;
}

RunnText *
runn_text_new (const char *path, GBytes *contents)
{
  RunnText *self = g_atomic_rc_box_new0 (RunnText);
  const char *data = g_bytes_get_data (contents, &self->length);
  data = runn_skip_byte_order_mark (data, &self->length);
  self->path = g_strdup (path);
  self->data = g_malloc (self->length + 1);
  if (self->length > 0)
    memcpy (self->data, data, self->length);
  self->data[self->length] = '\0';
  return self;
}

RunnText *
runn_text_ref (RunnText *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
runn_text_clear (gpointer data)
{
  RunnText *self = data;
  g_free (self->path);
  g_free (self->data);
  g_clear_pointer (&self->line_starts, g_array_unref);
}

void
runn_text_unref (RunnText *self)
{
  g_atomic_rc_box_release_full (self, runn_text_clear);
}

const char *
runn_text_get_path (RunnText *self)
{
  return self->path;
}

const char *
runn_text_get_data (RunnText *self)
{
  return self->data;
}

gsize
runn_text_get_length (RunnText *self)
{
  return self->length;
}

static GArray *
get_line_starts (RunnText *self)
{
  if (g_once_init_enter (&self->line_starts))
    {
      GArray *starts = g_array_new (FALSE, FALSE, sizeof (guint));
      for (guint at = 0; at <= self->length; at++)
        if (at == 0 || self->data[at - 1] == '\n' ||
            (self->data[at - 1] == '\r' && self->data[at] != '\n'))
          g_array_append_val (starts, at);
      g_once_init_leave (&self->line_starts, starts);
    }
  return self->line_starts;
}

void
runn_text_locate (RunnText *self, guint offset, guint *line, guint *column)
{
  GArray *starts = get_line_starts (self);
  guint low = 0;
  guint high = starts->len;
  offset = MIN (offset, self->length);
  while (high - low > 1)
    {
      guint middle = low + (high - low) / 2;
      if (g_array_index (starts, guint, middle) <= offset)
        low = middle;
      else
        high = middle;
    }

  if (line != NULL)
    *line = low + 1;
  if (column == NULL)
    return;
  *column = 1;
  for (guint at = g_array_index (starts, guint, low); at < offset; at++)
    *column += (self->data[at] & 0xc0) != 0x80;
}

guint
runn_text_get_line_count (RunnText *self)
{
  return get_line_starts (self)->len;
}

RunnSpan
runn_text_get_line (RunnText *self, guint line)
{
  GArray *starts = get_line_starts (self);
  g_return_val_if_fail (line >= 1 && line <= starts->len, (RunnSpan){ 0 });

  RunnSpan span = { g_array_index (starts, guint, line - 1),
                    line < starts->len ? g_array_index (starts, guint, line) : self->length };
  while (span.end > span.start &&
         (self->data[span.end - 1] == '\n' || self->data[span.end - 1] == '\r'))
    span.end--;
  return span;
}
