#include "config.h"

#include "runn-edit.h"

static void
replacement_clear (gpointer data)
{
  g_free (((RunnReplacement *) data)->text);
}

RunnEdit *
runn_edit_new (void)
{
  RunnEdit *self = g_new (RunnEdit, 1);
  self->replacements = g_array_new (FALSE, FALSE, sizeof (RunnReplacement));
  g_array_set_clear_func (self->replacements, replacement_clear);
  return self;
}

void
runn_edit_free (RunnEdit *self)
{
  g_array_unref (self->replacements);
  g_free (self);
}

static const RunnReplacement *
get_replacement (const RunnEdit *self, guint index)
{
  return &g_array_index (self->replacements, RunnReplacement, index);
}

void
runn_edit_replace (RunnEdit *self, RunnSpan span, const char *text)
{
  g_return_if_fail (span.start <= span.end);
  if (span.start == span.end && *text == '\0')
    return;

  guint index = self->replacements->len;
  while (index > 0 && get_replacement (self, index - 1)->span.end > span.start)
    index--;
  g_return_if_fail (index == self->replacements->len ||
                    get_replacement (self, index)->span.start >= span.end);
  RunnReplacement replacement = { span, g_strdup (text) };
  g_array_insert_val (self->replacements, index, replacement);
}

RunnText *
runn_edit_apply (const RunnEdit *self, RunnText *text)
{
  const char *data = runn_text_get_data (text);
  GString *result = g_string_sized_new (runn_text_get_length (text));
  guint at = 0;
  for (guint i = 0; i < self->replacements->len; i++)
    {
      const RunnReplacement *replacement = get_replacement (self, i);
      g_string_append_len (result, data + at, replacement->span.start - at);
      g_string_append (result, replacement->text);
      at = replacement->span.end;
    }
  g_string_append_len (result, data + at, (gssize) (runn_text_get_length (text) - at));
  g_autoptr (GBytes) bytes = g_string_free_to_bytes (result);
  return runn_text_new (runn_text_get_path (text), bytes);
}

/* An editor cannot put its cursor inside a character or a CRLF. */
static gboolean
is_boundary (const char *data, guint offset)
{
  return (data[offset] & 0xc0) != 0x80 &&
         !(offset > 0 && data[offset] == '\n' && data[offset - 1] == '\r');
}

static void
replace_difference (RunnEdit *self, RunnText *before, RunnSpan old, RunnText *after, RunnSpan new)
{
  const char *a = runn_text_get_data (before);
  const char *b = runn_text_get_data (after);
  guint most = MIN (old.end - old.start, new.end - new.start);
  guint head = 0;
  guint tail = 0;
  while (head < most && a[old.start + head] == b[new.start + head])
    head++;
  while (head > 0 && !(is_boundary (a, old.start + head) && is_boundary (b, new.start + head)))
    head--;
  while (head + tail < most && a[old.end - tail - 1] == b[new.end - tail - 1])
    tail++;
  while (tail > 0 && !(is_boundary (a, old.end - tail) && is_boundary (b, new.end - tail)))
    tail--;
  g_autofree char *text = g_strndup (b + new.start + head, new.end - new.start - head - tail);
  runn_edit_replace (self, (RunnSpan){ old.start + head, old.end - tail }, text);
}

RunnEdit *
runn_edit_new_between (RunnText *before, RunnText *after)
{
  RunnEdit *self = runn_edit_new ();
  replace_difference (self, before, (RunnSpan){ 0, runn_text_get_length (before) }, after,
                      (RunnSpan){ 0, runn_text_get_length (after) });
  return self;
}

/* Goes through one of two consecutive edits, in the offsets of the text between them. */
typedef struct
{
  const RunnEdit *edit;
  gboolean is_first;
  guint index;
  gint64 growth; /* by the replacements before @index */
} Cursor;

static RunnSpan
peek (const Cursor *self)
{
  if (self->index == self->edit->replacements->len)
    return (RunnSpan){ G_MAXUINT, G_MAXUINT };
  const RunnReplacement *next = get_replacement (self->edit, self->index);
  guint start = next->span.start + self->growth;
  return self->is_first ? (RunnSpan){ start, start + strlen (next->text) } : next->span;
}

/* Passes the next replacement if it starts by *@end, which then covers it. */
static gboolean
absorb (Cursor *self, guint *end)
{
  RunnSpan span = peek (self);
  if (span.start > *end)
    return FALSE;
  const RunnReplacement *next = get_replacement (self->edit, self->index++);
  self->growth += (gint64) strlen (next->text) - (next->span.end - next->span.start);
  *end = MAX (*end, span.end);
  return TRUE;
}

static RunnEdit *
compose (const RunnEdit *first, const RunnEdit *second, RunnText *before, RunnText *after)
{
  RunnEdit *self = runn_edit_new ();
  Cursor a = { .edit = first, .is_first = TRUE };
  Cursor b = { .edit = second };
  for (guint at; (at = MIN (peek (&a).start, peek (&b).start)) != G_MAXUINT;)
    {
      RunnSpan old = { .start = at - a.growth };
      RunnSpan new = { .start = at + b.growth };
      while (absorb (&a, &at) || absorb (&b, &at))
        continue;
      old.end = at - a.growth;
      new.end = at + b.growth;
      replace_difference (self, before, old, after, new);
    }
  return self;
}

RunnEditChain
runn_edit_chain_begin (RunnYaml *yaml)
{
  return (RunnEditChain){ runn_yaml_ref (yaml), runn_text_ref (runn_yaml_get_text (yaml)),
                          runn_edit_new () };
}

gboolean
runn_edit_chain_add (RunnEditChain *self, RunnEdit *edit_take, GError **error)
{
  g_autoptr (RunnEdit) edit = edit_take;
  if (edit == NULL || edit->replacements->len == 0)
    return edit != NULL;

  g_autoptr (RunnText) text = runn_edit_apply (edit, runn_yaml_get_text (self->yaml));
  RunnYaml *yaml = runn_yaml_read (text, NULL, NULL, error);
  if (yaml == NULL)
    return FALSE;
  g_autoptr (RunnEdit) earlier = self->edit;
  self->edit = compose (earlier, edit, self->original, text);
  runn_yaml_unref (self->yaml);
  self->yaml = yaml;
  return TRUE;
}

RunnEdit *
runn_edit_chain_end (RunnEditChain *self)
{
  return g_steal_pointer (&self->edit);
}

void
runn_edit_chain_clear (RunnEditChain *self)
{
  g_clear_pointer (&self->yaml, runn_yaml_unref);
  g_clear_pointer (&self->original, runn_text_unref);
  g_clear_pointer (&self->edit, runn_edit_free);
}
