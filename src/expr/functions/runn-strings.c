#include "config.h"

#include "runn-call-private.h"

#include "runn-stringify.h"

enum
{
  AT_START,
  AT_END,
};

typedef struct
{
  const char *start;
  const char *end;
} Text;

static Text
text_of (RunnCall *call, guint index)
{
  const char *start = runn_call_get_string (call, index);
  return (Text){ start, start + runn_call_get_length (call, index) };
}

static gssize
length_of (Text text)
{
  return text.end - text.start;
}

static RunnValue *
new_text (const char *start, const char *end)
{
  return runn_value_new_string (start, end - start);
}

static const char *
find (const char *from, const char *end, Text part)
{
  return memmem (from, end - from, part.start, length_of (part));
}

static const char *
skip_character (const char *at, const char *end)
{
  gunichar character;
  return runn_read_character (at, end, &character);
}

static RunnValue *
trim (RunnCall *call)
{
  Text text = text_of (call, 0), set = text_of (call, 1), kept = { NULL, NULL };
  for (const char *at = text.start, *next; at < text.end; at = next)
    {
      gunichar c;
      next = runn_read_character (at, text.end, &c);
      gboolean goes = call->n_arguments > 1 ? find (set.start, set.end, (Text){ at, next }) != NULL
                                            : g_unichar_isspace (c) || c == '\v' || c == 0x85;
      if (!goes)
        kept = (Text){ kept.start != NULL ? kept.start : at, next };
    }
  return kept.start != NULL ? new_text (kept.start, kept.end) : runn_value_new_string ("", 0);
}

static gboolean
has_affix (Text text, Text affix, int side)
{
  return length_of (affix) <= length_of (text) &&
         memcmp (side == AT_END ? text.end - length_of (affix) : text.start, affix.start,
                 length_of (affix)) == 0;
}

static RunnValue *
test_affix (RunnCall *call)
{
  return runn_value_bool (has_affix (text_of (call, 0), text_of (call, 1), call->variant));
}

static RunnValue *
trim_affix (RunnCall *call)
{
  static const char space[] = " ";
  Text text = text_of (call, 0);
  Text affix = call->n_arguments > 1 ? text_of (call, 1) : (Text){ space, space + 1 };
  gssize cut = has_affix (text, affix, call->variant) ? length_of (affix) : 0;
  return call->variant == AT_END ? new_text (text.start, text.end - cut)
                                 : new_text (text.start + cut, text.end);
}

/* The variant is whether to go to upper case. */
static RunnValue *
change_case (RunnCall *call)
{
  Text text = text_of (call, 0);
  GString *out = g_string_sized_new (length_of (text));
  for (const char *at = text.start; at < text.end;)
    {
      gunichar c;
      at = runn_read_character (at, text.end, &c);
      g_string_append_unichar (out, call->variant ? g_unichar_toupper (c) : g_unichar_tolower (c));
    }
  return runn_value_new_from_gstring (out);
}

static guint64
get_limit (RunnCall *call, guint index)
{
  gint64 limit = index < call->n_arguments ? runn_call_get_int (call, index) : -1;
  return limit < 0 ? G_MAXUINT64 : (guint64) limit;
}

/* The variant is whether a part keeps its separator. */
static RunnValue *
split (RunnCall *call)
{
  Text text = text_of (call, 0), separator = text_of (call, 1);
  guint64 limit = get_limit (call, 2);
  gssize width = length_of (separator);
  if (limit == 0 || (width == 0 && length_of (text) == 0))
    return runn_value_empty_list ();

  g_auto (RunnBuilder) parts = RUNN_BUILDER_INIT;
  const char *at = text.start;
  while (parts.length + 1 < limit)
    {
      const char *cut = width > 0 ? find (at, text.end, separator) : skip_character (at, text.end);
      if (cut == NULL || cut == text.end)
        break;
      runn_builder_add (&parts, new_text (at, call->variant ? cut + width : cut));
      at = cut + width;
    }
  runn_builder_add (&parts, new_text (at, text.end));
  return runn_builder_end_list (&parts);
}

static gboolean
append (RunnCall *call, GString *out, Text text)
{
  return runn_evaluator_check_string (call->evaluator, out->len + length_of (text)) &&
         g_string_append_len (out, text.start, length_of (text)) != NULL;
}

static RunnValue *
join (RunnCall *call)
{
  g_autoptr (GString) out = g_string_new (NULL);
  for (gsize i = 0; i < runn_call_get_length (call, 0); i++)
    {
      RunnValue *item = runn_list_get (call->arguments[0], i);
      if (!runn_value_is (item, RUNN_VALUE_STRING))
        return runn_call_fail (call, "item %zu is %s, not a string", i,
                               runn_value_describe_kind (item));
      const char *start = runn_value_get_string (item);
      if ((i > 0 && !append (call, out, text_of (call, 1))) ||
          !append (call, out, (Text){ start, start + runn_value_get_length (item) }))
        return NULL;
    }
  return runn_value_new_from_gstring (g_steal_pointer (&out));
}

static RunnValue *
replace (RunnCall *call)
{
  Text text = text_of (call, 0), old = text_of (call, 1);
  g_autoptr (GString) out = g_string_sized_new (length_of (text));
  const char *at = text.start;
  for (guint64 done = 0, limit = get_limit (call, 3); done < limit; done++)
    {
      const char *found = length_of (old) > 0 || done == 0 ? find (at, text.end, old)
                          : at < text.end                  ? skip_character (at, text.end)
                                                           : NULL;
      if (found == NULL)
        break;
      if (!append (call, out, (Text){ at, found }) || !append (call, out, text_of (call, 2)))
        return NULL;
      at = found + length_of (old);
    }
  g_string_append_len (out, at, text.end - at);
  return runn_value_new_from_gstring (g_steal_pointer (&out));
}

static RunnValue *
repeat (RunnCall *call)
{
  Text text = text_of (call, 0);
  RunnInteger total = (RunnInteger) length_of (text) * runn_call_get_int (call, 1);
  if (runn_call_get_int (call, 1) < 0)
    return runn_call_fail (call, "the count cannot be negative");
  if (!runn_evaluator_spend (call->evaluator, total))
    return NULL;
  GString *out = g_string_sized_new (total);
  while (out->len < total)
    g_string_append_len (out, text.start, length_of (text));
  return runn_value_new_from_gstring (out);
}

static RunnValue *
index_of (RunnCall *call)
{
  Text text = text_of (call, 0), part = text_of (call, 1);
  const char *found = find (text.start, text.end, part);
  if (found == NULL || call->variant == AT_START)
    return runn_value_new_integer (found != NULL ? found - text.start : -1);
  while (!has_affix (text, part, AT_END))
    text.end--;
  return runn_value_new_integer (length_of (text) - length_of (part));
}

static const RunnFunctionRow rows[] = {
  { "trim(text: string, characters?: string): string", trim, 0,
    "Removes white space, or any of these characters, from both ends." },
  { "trimPrefix(text: string, prefix?: string): string", trim_affix, AT_START,
    "Removes the prefix once, if it is there." },
  { "trimSuffix(text: string, suffix?: string): string", trim_affix, AT_END,
    "Removes the suffix once, if it is there." },
  { "upper(text: string): string", change_case, TRUE, "Upper case, one character for one." },
  { "lower(text: string): string", change_case, FALSE, "Lower case, one character for one." },
  { "split(text: string, separator: string, limit?: number): list", split, FALSE,
    "The parts between separators, at most `limit` of them. `\"\"` splits into characters." },
  { "splitAfter(text: string, separator: string, limit?: number): list", split, TRUE,
    "Like `split()`, but each part keeps its separator." },
  { "join(parts: list, separator?: string): string", join, 0,
    "Strings as one, with the separator between them." },
  { "replace(text: string, old: string, new: string, limit?: number): string", replace, 0,
    "Replaces plain text, everywhere or the first `limit` times." },
  { "repeat(text: string, count: number): string", repeat, 0, "The text, `count` times over." },
  { "indexOf(text: string, part: string): int", index_of, AT_START,
    "The byte offset where the part first occurs, or -1." },
  { "lastIndexOf(text: string, part: string): int", index_of, AT_END,
    "The byte offset where the part last occurs, or -1." },
  { "hasPrefix(text: string, prefix: string): bool", test_affix, AT_START,
    "Whether the text starts with the prefix." },
  { "hasSuffix(text: string, suffix: string): bool", test_affix, AT_END,
    "Whether the text ends with the suffix." },
};

RUNN_DEFINE_FUNCTIONS (string, "Strings", RUNN_TRAIT_CORE, rows);
