#include "config.h"

#include "runn-lsp.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static RunnLspDocument *
document_new (const char *uri, RunnValue *version, GBytes *contents)
{
  g_autofree char *path = g_filename_from_uri (uri, NULL, NULL);
  RunnLspDocument *self = g_atomic_rc_box_new0 (RunnLspDocument);
  self->uri = g_strdup (uri);
  self->version = runn_value_ref_if_set (version);
  self->text = runn_text_new (path ?: "untitled.yml", contents);
  self->has_mark = runn_text_get_length (self->text) < g_bytes_get_size (contents);
  return self;
}

RunnLspDocument *
runn_lsp_document_new (RunnValue *item)
{
  if (runn_map_get_string (item, "uri") == NULL || runn_map_get_string (item, "text") == NULL)
    return NULL;
  g_autoptr (GBytes) contents = runn_value_dup_bytes (runn_map_get (item, "text"));
  return document_new (runn_map_get_string (item, "uri"), runn_map_get (item, "version"), contents);
}

RunnLspDocument *
runn_lsp_document_ref (RunnLspDocument *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
document_clear (gpointer data)
{
  RunnLspDocument *self = data;
  g_free (self->uri);
  g_clear_pointer (&self->version, runn_value_unref);
  g_clear_pointer (&self->diagnostics, g_ptr_array_unref);
  runn_text_unref (self->text);
}

void
runn_lsp_document_unref (RunnLspDocument *self)
{
  g_atomic_rc_box_release_full (self, document_clear);
}

static guint
read_count (RunnValue *position, const char *key)
{
  RunnValue *value = runn_map_get (position, key);
  RunnInteger count =
      runn_value_is (value, RUNN_VALUE_INTEGER) ? runn_value_get_integer (value) : 0;
  return (guint) CLAMP (count, 0, G_MAXINT);
}

static guint
count_units_of_byte (char byte)
{
  return ((guchar) byte & 0xc0) == 0x80 ? 0 : 1 + ((guchar) byte >= 0xf0);
}

guint
runn_lsp_read_position (RunnLspDocument *self, RunnValue *position)
{
  guint line = read_count (position, "line");
  if (line >= runn_text_get_line_count (self->text))
    return runn_text_get_length (self->text);
  const char *data = runn_text_get_data (self->text);
  RunnSpan rest = runn_text_get_line (self->text, line + 1);
  guint wanted = read_count (position, "character");
  for (guint units = line == 0 && self->has_mark; rest.start < rest.end; rest.start++)
    if ((units += count_units_of_byte (data[rest.start])) > wanted)
      break;
  return rest.start;
}

RunnSpan
runn_lsp_read_range (RunnLspDocument *self, RunnValue *range)
{
  guint start = runn_lsp_read_position (self, runn_map_get (range, "start"));
  guint end = runn_lsp_read_position (self, runn_map_get (range, "end"));
  return (RunnSpan){ start, MAX (start, end) };
}

/* Of the client's text, with its byte order mark. */
static guint
read_client_offset (RunnLspDocument *self, RunnValue *position)
{
  gboolean is_past_mark = self->has_mark && (read_count (position, "line") > 0 ||
                                             read_count (position, "character") > 0);
  return runn_lsp_read_position (self, position) + (is_past_mark ? strlen (BYTE_ORDER_MARK) : 0);
}

static GBytes *
apply_change (RunnLspDocument *self, RunnValue *change)
{
  GString *text = g_string_new (self->has_mark ? BYTE_ORDER_MARK : "");
  g_string_append_len (text, runn_text_get_data (self->text),
                       (gssize) runn_text_get_length (self->text));
  RunnValue *range = runn_map_get (change, "range");
  RunnValue *inserted = runn_map_get (change, "text");
  if (runn_value_is (inserted, RUNN_VALUE_STRING))
    {
      guint start = read_client_offset (self, runn_map_get (range, "start"));
      guint end = runn_value_is_nothing (range)
                      ? text->len
                      : read_client_offset (self, runn_map_get (range, "end"));
      g_string_erase (text, start, MAX (start, end) - start);
      g_string_insert_len (text, start, runn_value_get_string (inserted),
                           (gssize) runn_value_get_length (inserted));
    }
  return g_string_free_to_bytes (text);
}

RunnLspDocument *
runn_lsp_document_change (RunnLspDocument *self, RunnValue *parameters)
{
  RunnValue *version = runn_map_get (runn_map_get (parameters, "textDocument"), "version");
  RunnValue *changes = runn_map_get (parameters, "contentChanges");
  gsize count = runn_value_is (changes, RUNN_VALUE_LIST) ? runn_value_get_length (changes) : 0;
  RunnLspDocument *changed = runn_lsp_document_ref (self);
  /* With no changes it is still a new revision, whose diagnostics are made afresh. */
  for (gsize i = 0; i < MAX (count, 1); i++)
    {
      g_autoptr (RunnLspDocument) before = changed;
      g_autoptr (GBytes) contents =
          apply_change (before, i < count ? runn_list_get (changes, i) : NULL);
      changed = document_new (self->uri, version ?: self->version, contents);
    }
  return changed;
}

guint
runn_lsp_count_units (RunnLspDocument *self, RunnSpan span)
{
  const char *data = runn_text_get_data (self->text);
  guint units = 0;
  for (gsize at = span.start; at < MIN (span.end, runn_text_get_length (self->text)); at++)
    units += count_units_of_byte (data[at]);
  return units;
}

void
runn_lsp_locate (RunnLspDocument *self, guint offset, guint *line, guint *character)
{
  runn_text_locate (self->text, offset, line, NULL);
  RunnSpan before = { runn_text_get_line (self->text, *line).start, offset };
  --*line;
  *character = runn_lsp_count_units (self, before) + (*line == 0 && self->has_mark);
}

static RunnValue *
write_position (RunnLspDocument *self, guint offset)
{
  guint line;
  guint character;
  runn_lsp_locate (self, offset, &line, &character);
  return runn_lsp_object ("line", runn_value_new_integer (line), "character",
                          runn_value_new_integer (character));
}

RunnValue *
runn_lsp_write_range (RunnLspDocument *self, RunnSpan span)
{
  return runn_lsp_object ("start", write_position (self, span.start), "end",
                          write_position (self, span.end));
}

RunnValue *
runn_lsp_write_edit (RunnLspDocument *self, const RunnEdit *edit)
{
  g_auto (RunnBuilder) edits = RUNN_BUILDER_INIT;
  for (guint i = 0; i < edit->replacements->len; i++)
    {
      const RunnReplacement *part = &g_array_index (edit->replacements, RunnReplacement, i);
      runn_builder_add (&edits, runn_lsp_object ("range", runn_lsp_write_range (self, part->span),
                                                 "newText", runn_lsp_string (part->text)));
    }
  return runn_lsp_object ("changes", runn_lsp_object (self->uri, runn_builder_end_list (&edits)));
}
