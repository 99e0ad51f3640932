#include "config.h"

#include "runn-layout.h"

typedef struct
{
  const char *data;
  guint at;
  const char *value;
  gsize length;
  gsize done;
  RunnSpan *map;
} Mapper;

/* The next @size bytes of the text stand for the next @count of the value. */
static void
pair (Mapper *self, gsize count, guint size)
{
  for (; count > 0 && self->done < self->length; count--)
    self->map[self->done++] = (RunnSpan){ self->at, self->at + size };
  self->at += size;
}

static void
map_escape (Mapper *self)
{
  char letter = self->data[self->at + 1];
  if (runn_layout_is_break (letter))
    {
      guint next = runn_layout_next_line (self->data, self->at);
      gsize blank_lines = 0;
      for (; runn_layout_is_blank_line (self->data, next); blank_lines++)
        next = runn_layout_next_line (self->data, next);
      pair (self, blank_lines, runn_layout_skip_spaces (self->data, next) - self->at);
      return;
    }
  guint digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  pair (self, g_utf8_skip[(guchar) self->value[self->done]], 2 + digits);
}

/* White space with one line break folds into a space, and with more into one break fewer. */
static void
map_white_space (Mapper *self)
{
  guint end = self->at + strspn (self->data + self->at, " \t\r\n");
  gsize breaks = 0;
  for (guint at = self->at; at < end; at++)
    breaks += self->data[at] == '\n' || (self->data[at] == '\r' && self->data[at + 1] != '\n');
  if (breaks > 0)
    pair (self, MAX (1, breaks - 1), end - self->at);
  while (self->at < end)
    pair (self, 1, 1);
}

static void
map_inline (Mapper *self, RunnYamlStyle style, guint end)
{
  while (self->done < self->length && self->at < end)
    {
      char c = self->data[self->at];
      if (c == '\\' && style == RUNN_YAML_DOUBLE_QUOTED)
        map_escape (self);
      else if (c == ' ' || c == '\t' || runn_layout_is_break (c))
        map_white_space (self);
      else
        pair (self, 1, c == '\'' && style == RUNN_YAML_SINGLE_QUOTED ? 2 : 1);
    }
}

/* A block has no escapes: all that its text has more than its value is white space. */
static void
map_block (Mapper *self)
{
  const char *data = self->data;
  while (self->done < self->length && data[self->at] != '\0')
    {
      const char *rest = self->value + self->done;
      guint spaces = runn_layout_skip_spaces (data, self->at) - self->at;
      gsize wanted = strspn (rest, " \t");
      if (spaces > 0 && (self->at == 0 || runn_layout_is_break (data[self->at - 1])))
        self->at += spaces - MIN (wanted, spaces);
      if (!runn_layout_is_break (data[self->at]))
        pair (self, 1, data[self->at] != '\0');
      else
        {
          gboolean is_after_break = self->done > 0 && rest[-1] == '\n';
          gboolean is_kept = *rest == '\n' || (*rest == ' ' && !is_after_break);
          pair (self, is_kept, runn_layout_next_line (data, self->at) - self->at);
        }
    }
}

RunnSpan *
runn_layout_map_scalar (const char *data, const RunnYamlNode *scalar)
{
  Mapper self = { .data = data,
                  .at = runn_layout_get_properties (data, scalar).content,
                  .value = runn_value_get_string (scalar->value),
                  .length = runn_value_get_length (scalar->value) };
  self.map = g_new (RunnSpan, self.length + 1);
  if (scalar->is_alias)
    pair (&self, self.length, scalar->span.end - self.at);
  else if (runn_layout_is_block_scalar (scalar))
    {
      self.at = runn_layout_next_line (data, self.at);
      map_block (&self);
    }
  else
    {
      self.at += scalar->style != RUNN_YAML_PLAIN;
      map_inline (&self, scalar->style, scalar->span.end);
    }
  pair (&self, self.length, 0);
  self.map[self.length] = (RunnSpan){ self.at, self.at };
  return self.map;
}

RunnSpan
runn_layout_locate_part (const RunnSpan *map, RunnSpan part)
{
  guint start = map[part.start].start;
  return (RunnSpan){ start, part.end > part.start ? map[part.end - 1].end : start };
}
