#include "config.h"

#include "runn-json.h"

#include <math.h>

#include "runn-error.h"
#include "runn-value-private.h"

/* Objects in one document repeat their keys, so recent keys and key lists are shared. */
#define RECENT 128

typedef struct
{
  const char *at;
  const char *end;
  RunnArena *arena;
  RunnBuilder open; /* the items of every unfinished list and map; the arena owns them */
  GString *unescaped;
  const char *fault;
  RunnValue *recent_keys[RECENT];
  RunnValue *recent_maps[RECENT];
} Reader;

static const char too_deep[] =
    "lists and maps nest more than " G_STRINGIFY (RUNN_MAX_DEPTH) " deep";

static RunnValue *read_value (Reader *self, guint depth);

static RunnValue *
fail (Reader *self, const char *fault)
{
  self->fault = self->at < self->end || fault == too_deep ? fault : "the text ends too early";
  return NULL;
}

static inline char
peek (Reader *self)
{
  return self->at < self->end ? *self->at : '\0';
}

static inline gboolean
accept (Reader *self, char c)
{
  if (peek (self) != c)
    return FALSE;
  self->at++;
  return TRUE;
}

static inline void
skip_space (Reader *self)
{
  for (char c; (c = peek (self)) == ' ' || c == '\n' || c == '\r' || c == '\t';)
    self->at++;
}

static RunnValue *
new_text (Reader *self, RunnValueKind kind, const char *data, gsize length)
{
  RunnValue *value = runn_arena_allocate (self->arena, kind, RUNN_STRING_SIZE (length));
  runn_value_fill_string (value, data, length);
  return value;
}

/* The code unit of a \uXXXX at @at, or -1. */
static int
read_code_unit (const char *at, const char *end)
{
  if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
    return -1;
  int unit = 0;
  for (int i = 2; i < 6; i++)
    {
      if (!g_ascii_isxdigit (at[i]))
        return -1;
      unit = unit * 16 + g_ascii_xdigit_value (at[i]);
    }
  return unit;
}

static gboolean
read_escape (Reader *self)
{
  static const char names[] = "\"\\/bfnrt";
  const char *name =
      self->end - self->at < 2 ? NULL : memchr (names, self->at[1], sizeof names - 1);
  if (name != NULL)
    {
      g_string_append_c (self->unescaped, "\"\\/\b\f\n\r\t"[name - names]);
      self->at += 2;
      return TRUE;
    }

  int unit = read_code_unit (self->at, self->end);
  if (unit < 0)
    return FALSE;
  self->at += 6;
  int low = unit >= 0xd800 && unit < 0xdc00 ? read_code_unit (self->at, self->end) : -1;
  if (low >= 0xdc00 && low < 0xe000)
    {
      unit = 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00);
      self->at += 6;
    }
  g_string_append_unichar (self->unescaped, unit >= 0xd800 && unit < 0xe000 ? 0xfffd : unit);
  return TRUE;
}

static inline void
skip_plain_characters (Reader *self)
{
  const char *at = self->at;
  while (at < self->end && *at != '"' && *at != '\\' && (guchar) *at >= 0x20)
    at++;
  self->at = at;
}

/* Lends the string's bytes until the next call. */
static const char *
read_characters (Reader *self, gsize *length)
{
  const char *start = ++self->at;
  skip_plain_characters (self);
  if (accept (self, '"'))
    {
      *length = self->at - 1 - start;
      return start;
    }

  if (self->unescaped == NULL)
    self->unescaped = g_string_new (NULL);
  g_string_truncate (self->unescaped, 0);
  for (;;)
    {
      g_string_append_len (self->unescaped, start, self->at - start);
      if (accept (self, '"'))
        break;
      if (peek (self) != '\\')
        return (const char *) fail (self, "a string holds a raw line break or control character");
      if (!read_escape (self))
        return (const char *) fail (self, "a string holds an invalid escape");
      start = self->at;
      skip_plain_characters (self);
    }
  *length = self->unescaped->len;
  return self->unescaped->str;
}

static RunnValue *
read_key (Reader *self)
{
  if (peek (self) != '"')
    return fail (self, "expected a key in double quotes");
  gsize length;
  const char *data = read_characters (self, &length);
  if (data == NULL)
    return NULL;

  RunnValue **recent = &self->recent_keys[runn_hash_bytes (data, length) % RECENT];
  if (*recent == NULL || !runn_string_equals (*recent, data, length))
    *recent = new_text (self, RUNN_VALUE_STRING, data, length);
  return *recent;
}

static inline gboolean
skip_digits (Reader *self)
{
  const char *start = self->at;
  while (peek (self) >= '0' && peek (self) <= '9')
    self->at++;
  return self->at > start;
}

static RunnValue *
new_integer (Reader *self, const char *start)
{
  const char *digits = start + (*start == '-');
  RunnInteger number = 0;
  for (const char *at = digits; at < self->at && number <= RUNN_INTEGER_MAX; at++)
    number = number * 10 + (*at - '0');
  if (digits > start)
    number = -number;
  if (number < RUNN_INTEGER_MIN || number > RUNN_INTEGER_MAX)
    return new_text (self, RUNN_VALUE_DECIMAL, start, self->at - start);

  RunnValue *value =
      runn_arena_allocate (self->arena, RUNN_VALUE_INTEGER, RUNN_SIZE_THROUGH (integer));
  runn_value_fill_integer (value, number);
  value->role = RUNN_ROLE_FLOAT;
  return value;
}

static RunnValue *
new_real (Reader *self, const char *start)
{
  gsize length = self->at - start;
  char room[64];
  g_autofree char *long_text = length < sizeof room ? NULL : g_strndup (start, length);
  if (length < sizeof room)
    *(char *) mempcpy (room, start, length) = '\0';

  double real = g_ascii_strtod (long_text != NULL ? long_text : room, NULL);
  if (isinf (real))
    return new_text (self, RUNN_VALUE_DECIMAL, start, length);
  RunnValue *value = runn_arena_allocate (self->arena, RUNN_VALUE_DOUBLE, RUNN_SIZE_THROUGH (real));
  value->real = real;
  return value;
}

static RunnValue *
read_number (Reader *self)
{
  const char *start = self->at;
  gboolean is_negative = accept (self, '-');
  if (accept (self, '0'))
    {
      if (g_ascii_isdigit (peek (self)))
        return fail (self, "a number starts with a zero");
    }
  else if (!skip_digits (self))
    return fail (self, is_negative ? "expected a digit" : "expected a value");

  const char *integer_end = self->at;
  if (accept (self, '.') && !skip_digits (self))
    return fail (self, "expected a digit");
  if (accept (self, 'e') || accept (self, 'E'))
    {
      if (!accept (self, '+'))
        accept (self, '-');
      if (!skip_digits (self))
        return fail (self, "expected a digit");
    }
  return self->at == integer_end ? new_integer (self, start) : new_real (self, start);
}

static RunnValue *
read_word (Reader *self, const char *word, RunnValue *value)
{
  gsize length = strlen (word);
  if ((gsize) (self->end - self->at) < length || memcmp (self->at, word, length) != 0)
    return fail (self, "expected a value");
  self->at += length;
  return value;
}

static RunnValue *
new_list (Reader *self, RunnValue *const *items, gsize length, gsize stride)
{
  RunnValue *list = runn_arena_allocate (self->arena, RUNN_VALUE_LIST, RUNN_LIST_SIZE (length));
  list->list.length = length;
  list->list.shift = 0;
  for (gsize i = 0; i < length; i++)
    runn_list_slots (list)[i] = items[i * stride];
  return list;
}

static RunnValue *
read_list (Reader *self, guint depth)
{
  skip_space (self);
  if (accept (self, ']'))
    return runn_value_empty_list ();

  gsize first = self->open.length;
  do
    {
      RunnValue *item = read_value (self, depth);
      if (item == NULL)
        return NULL;
      runn_builder_add (&self->open, item);
      skip_space (self);
    }
  while (accept (self, ','));
  if (!accept (self, ']'))
    return fail (self, "expected , or ]");

  RunnValue *list = new_list (self, self->open.items + first, self->open.length - first, 1);
  self->open.length = first;
  return list;
}

static gboolean
has_keys (RunnValue *map, RunnValue *const *pairs, gsize n)
{
  if (map == NULL || map->map.keys->list.length != n)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    {
      RunnValue *key = runn_list_slots (map->map.keys)[i];
      if (key != pairs[2 * i] &&
          !runn_string_equals (pairs[2 * i], key->string.data, key->string.length))
        return FALSE;
    }
  return TRUE;
}

static RunnValue *
new_map (Reader *self, RunnValue **pairs, gsize n)
{
  RunnValue *map = runn_arena_allocate (self->arena, RUNN_VALUE_MAP, RUNN_SIZE_THROUGH (map));
  RunnValue *last_key = pairs[2 * (n - 1)];
  RunnValue **recent =
      &self->recent_maps[(runn_hash_bytes (last_key->string.data, last_key->string.length) + n) %
                         RECENT];
  if (has_keys (*recent, pairs, n))
    map->map = (*recent)->map;
  else
    {
      n = runn_pairs_merge_duplicates (pairs, n, NULL);
      map->map.keys = new_list (self, pairs, n, 2);
      map->map.index = n > RUNN_SMALL_MAP ? runn_map_build_index (map->map.keys) : NULL;
      if (map->map.index != NULL)
        runn_arena_adopt (self->arena, map->map.index);
      *recent = map;
    }
  map->map.values = new_list (self, pairs + 1, n, 2);
  return map;
}

static RunnValue *
read_map (Reader *self, guint depth)
{
  skip_space (self);
  if (accept (self, '}'))
    return runn_value_empty_map ();

  gsize first = self->open.length;
  do
    {
      skip_space (self);
      RunnValue *key = read_key (self);
      if (key == NULL)
        return NULL;
      skip_space (self);
      if (!accept (self, ':'))
        return fail (self, "expected : after the key");
      RunnValue *value = read_value (self, depth);
      if (value == NULL)
        return NULL;
      runn_builder_add (&self->open, key);
      runn_builder_add (&self->open, value);
      skip_space (self);
    }
  while (accept (self, ','));
  if (!accept (self, '}'))
    return fail (self, "expected , or }");

  RunnValue *map = new_map (self, self->open.items + first, (self->open.length - first) / 2);
  self->open.length = first;
  return map;
}

static RunnValue *
read_value (Reader *self, guint depth)
{
  skip_space (self);
  switch (peek (self))
    {
    case '"':
      {
        gsize length;
        const char *data = read_characters (self, &length);
        return data == NULL ? NULL : new_text (self, RUNN_VALUE_STRING, data, length);
      }
    case '[':
    case '{':
      if (depth == RUNN_MAX_DEPTH)
        return fail (self, too_deep);
      return *self->at++ == '[' ? read_list (self, depth + 1) : read_map (self, depth + 1);
    case 't':
      return read_word (self, "true", runn_value_bool (TRUE));
    case 'f':
      return read_word (self, "false", runn_value_bool (FALSE));
    case 'n':
      return read_word (self, "null", runn_value_null ());
    default:
      return read_number (self);
    }
}

static void
set_error (GError **error, const char *text, const char *at, const char *fault)
{
  guint line = 1;
  guint column = 1;
  for (; text < at; text++)
    {
      line += *text == '\n';
      column = *text == '\n' ? 1 : column + ((*text & 0xc0) != 0x80);
    }
  g_set_error (error, RUNN_ERROR, fault == too_deep ? RUNN_ERROR_LIMIT : RUNN_ERROR_SYNTAX,
               "invalid JSON at line %u, column %u: %s", line, column, fault);
}

RunnValue *
runn_json_read_first (const char *text, gsize length, gsize *end, GError **error)
{
  g_autoptr (RunnArena) arena = runn_arena_new (length * 6);
  Reader reader = { .at = text, .end = text + length, .arena = arena };
  RunnValue *value = read_value (&reader, 0);

  g_free (reader.open.items);
  if (reader.unescaped != NULL)
    g_string_free (reader.unescaped, TRUE);
  if (value == NULL)
    {
      set_error (error, text, reader.at, reader.fault);
      return NULL;
    }
  skip_space (&reader);
  *end = reader.at - text;
  return runn_value_ref (value);
}

RunnValue *
runn_json_read (const char *text, gsize length, GError **error)
{
  gsize end;
  g_autoptr (RunnValue) value = runn_json_read_first (text, length, &end, error);
  if (value != NULL && end < length)
    {
      set_error (error, text, text + end, "more text follows the value");
      return NULL;
    }
  return g_steal_pointer (&value);
}
