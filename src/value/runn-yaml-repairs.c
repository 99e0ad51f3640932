#include "config.h"

#include "runn-yaml-repairs.h"

#include "runn-json.h"

#define MAX_REPARSED_BYTES (64 << 20)

typedef struct
{
  RunnSpan span;
  char replacement[20]; /* ASCII */
  gsize index;          /* of the replacement's first character in the copy */
} Repair;

struct _RunnYamlRepairs
{
  const char *data;
  gsize length;
  gboolean is_ascii;
  GArray *repairs; /* in the text's order */
  GString *copy;
  /* A cursor, since marks count characters and mostly move forward. */
  gsize index;
  gsize offset;
  guint next_repair;
};

RunnYamlRepairs *
runn_yaml_repairs_new (RunnText *text)
{
  RunnYamlRepairs self = { .data = runn_text_get_data (text),
                           .length = runn_text_get_length (text),
                           .is_ascii = g_str_is_ascii (runn_text_get_data (text)),
                           .repairs = g_array_new (FALSE, FALSE, sizeof (Repair)),
                           .copy = g_string_new (NULL) };
  return g_memdup2 (&self, sizeof self);
}

void
runn_yaml_repairs_free (RunnYamlRepairs *self)
{
  g_array_unref (self->repairs);
  g_string_free (self->copy, TRUE);
  g_free (self);
}

void
runn_yaml_repairs_feed (RunnYamlRepairs *self, yaml_parser_t *parser)
{
  self->index = self->offset = self->next_repair = 0;
  if (self->repairs->len == 0)
    {
      yaml_parser_set_input_string (parser, (const guchar *) self->data, self->length);
      return;
    }

  gsize copied = 0;
  gsize index = 0;
  g_string_truncate (self->copy, 0);
  for (guint i = 0; i < self->repairs->len; i++)
    {
      Repair *repair = &g_array_index (self->repairs, Repair, i);
      gssize size = repair->span.start - copied;
      g_string_append_len (self->copy, self->data + copied, size);
      g_string_append (self->copy, repair->replacement);
      repair->index = index + g_utf8_strlen (self->data + copied, size);
      index = repair->index + strlen (repair->replacement);
      copied = repair->span.end;
    }
  g_string_append_len (self->copy, self->data + copied, self->length - copied);
  yaml_parser_set_input_string (parser, (const guchar *) self->copy->str, self->copy->len);
}

guint
runn_yaml_repairs_find_offset (RunnYamlRepairs *self, yaml_mark_t mark)
{
  if (self->is_ascii && self->repairs->len == 0)
    return MIN (mark.index, self->length);

  const Repair *repairs = (const Repair *) self->repairs->data;
  while (self->next_repair > 0 && mark.index <= repairs[self->next_repair - 1].index)
    {
      const Repair *repair = &repairs[--self->next_repair];
      self->index = repair->index;
      self->offset = repair->span.start;
    }
  while (self->next_repair < self->repairs->len && mark.index > repairs[self->next_repair].index)
    {
      const Repair *repair = &repairs[self->next_repair++];
      self->index = repair->index + strlen (repair->replacement);
      self->offset = repair->span.end;
    }

  for (; self->index < mark.index && self->offset < self->length; self->index++)
    self->offset =
        MIN (self->length, self->offset + g_utf8_skip[(guchar) self->data[self->offset]]);
  for (; self->index > mark.index && self->offset > 0; self->index--)
    self->offset = g_utf8_prev_char (self->data + self->offset) - self->data;
  return self->offset;
}

static gboolean
add_repair (RunnYamlRepairs *self, guint start, gsize length, const char *replacement)
{
  const Repair *repairs = (const Repair *) self->repairs->data;
  guint position = self->repairs->len;
  while (position > 0 && repairs[position - 1].span.start > start)
    position--;
  gboolean overlaps =
      (position > 0 &&
       (repairs[position - 1].span.end > start || repairs[position - 1].span.start == start)) ||
      (position < self->repairs->len && repairs[position].span.start < start + length);
  if (overlaps || self->repairs->len * self->length > MAX_REPARSED_BYTES)
    return FALSE;

  Repair repair = { .span = { start, start + length } };
  g_strlcpy (repair.replacement, replacement, sizeof repair.replacement);
  g_array_insert_val (self->repairs, position, repair);
  return TRUE;
}

gboolean
runn_yaml_repairs_insert_space (RunnYamlRepairs *self, guint offset)
{
  return add_repair (self, offset, 0, " ");
}

static gboolean
join_surrogates (RunnYamlRepairs *self, guint start)
{
  g_autofree char *json = g_strdup_printf ("\"%.12s\"", self->data + start);
  g_autoptr (RunnValue) text = runn_json_read (json, strlen (json), NULL);
  if (text == NULL || runn_value_get_length (text) != 4)
    return FALSE;
  gunichar c = g_utf8_get_char (runn_value_get_string (text));
  g_autofree char *escape = g_strdup_printf ("\\U%08X", c);
  return c > 0xffff && add_repair (self, start, 12, escape);
}

/* `&& ok` and `*.yml` are text that lacks its quotes, not names. */
static gboolean
rename_anchor (RunnYamlRepairs *self, guint start)
{
  const char *name = self->data + start;
  gsize length = strcspn (name, " \t\r\n,[]{}");
  if (!g_ascii_isalnum (*name) && *name != '_' && (guchar) *name < 0x80)
    return FALSE;
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA1, name, length);
  return g_utf8_validate_len (name, length, NULL) && add_repair (self, start, length, digest);
}

/* A tab is harmless after a list's dash, and where nothing but a comment follows. */
static gboolean
replace_tabs (RunnYamlRepairs *self, guint start)
{
  const char *tab = self->data + start;
  const char *before = tab;
  while (before > self->data && before[-1] == ' ')
    before--;
  gsize length = strspn (tab, " \t");
  gboolean is_harmless =
      (before > self->data && before[-1] == '-') || strchr ("#\r\n", tab[length]) != NULL;
  return *tab == '\t' && is_harmless && add_repair (self, start, length, " ");
}

gboolean
runn_yaml_repairs_mend_error (RunnYamlRepairs *self, const yaml_parser_t *parser)
{
  if (parser->error != YAML_SCANNER_ERROR)
    return FALSE;

  guint offset = runn_yaml_repairs_find_offset (self, parser->problem_mark);
  if (strstr (parser->problem, "invalid Unicode character escape") != NULL)
    return join_surrogates (self, offset - strlen ("\\u"));
  if (strstr (parser->problem, "unexpected ':'") != NULL)
    return runn_yaml_repairs_insert_space (self, offset + 1);
  if (strstr (parser->problem, "alphabetic or numeric") != NULL &&
      strstr (parser->context, "scanning an a") != NULL)
    return rename_anchor (self, runn_yaml_repairs_find_offset (self, parser->context_mark) + 1);
  return replace_tabs (self, offset);
}
