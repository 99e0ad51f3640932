#include "config.h"

#include "runn-fake.h"

#define OPEN_BOUND 10

typedef struct
{
  gunichar first;
  gunichar last;
} Range;

static void
add_range (GArray *set, gunichar first, gunichar last)
{
  g_array_append_vals (set, &(Range){ first, last }, 1);
}

static gboolean
is_in_class (char letter, char c)
{
  char lower = g_ascii_tolower (letter);
  gboolean is_member = lower == 'd'   ? g_ascii_isdigit (c)
                       : lower == 'w' ? g_ascii_isalnum (c) || c == '_'
                                      : c == ' ';
  return is_member == (letter == lower);
}

static gunichar
read_character (const char **at)
{
  static const char letters[] = "tnrfae", meanings[] = "\t\n\r\f\a\033";
  const char *start = *at + (**at == '\\' && (*at)[1] != '\0');
  gboolean is_escaped = start > *at;
  *at = g_utf8_next_char (start);
  if (is_escaped && *start == 'x' && g_ascii_isxdigit (start[1]) && g_ascii_isxdigit (start[2]))
    {
      *at += 2;
      return g_ascii_xdigit_value (start[1]) * 16 + g_ascii_xdigit_value (start[2]);
    }
  const char *letter = is_escaped ? strchr (letters, *start) : NULL;
  return letter != NULL ? (gunichar) meanings[letter - letters] : g_utf8_get_char (start);
}

static gboolean
read_member (const char **at, GArray *set, gboolean is_in_brackets)
{
  char letter = **at == '\\' ? (*at)[1] : '\0';
  if (letter != '\0' && strchr ("dDwWsS", letter) != NULL)
    {
      for (gunichar c = ' '; c <= '~'; c++)
        if (is_in_class (letter, (char) c))
          add_range (set, c, c);
      *at += 2;
      return TRUE;
    }
  gunichar first = read_character (at), last = first;
  if (is_in_brackets && **at == '-' && (*at)[1] != ']' && (*at)[1] != '\0')
    {
      ++*at;
      last = read_character (at);
    }
  add_range (set, first, last);
  return first <= last;
}

/* Leaves the printable ASCII characters that are not in @set. */
static void
invert (GArray *set)
{
  guint count = set->len;
  for (gunichar c = ' '; c <= '~'; c++)
    {
      gboolean is_member = FALSE;
      for (guint i = 0; i < count; i++)
        is_member |=
            c >= g_array_index (set, Range, i).first && c <= g_array_index (set, Range, i).last;
      if (!is_member)
        add_range (set, c, c);
    }
  g_array_remove_range (set, 0, count);
}

static gboolean
read_set (const char **at, GArray *set)
{
  if (**at != '.' && **at != '[')
    return read_member (at, set, FALSE);
  if (*(*at)++ == '.')
    {
      add_range (set, ' ', '~');
      return TRUE;
    }
  gboolean is_inverted = **at == '^';
  for (*at += is_inverted; **at != ']';)
    if (**at == '\0' || !read_member (at, set, TRUE))
      return FALSE;
  ++*at;
  if (is_inverted)
    invert (set);
  return set->len > 0;
}

/* How often to repeat, or -1 for broken bounds. */
static int
read_count (const char **at, GRand *random)
{
  char mark = **at;
  if (mark == '\0' || strchr ("?*+{", mark) == NULL)
    return 1;
  char *end = (char *) ++*at;
  guint64 least = mark == '+', most = mark == '?' ? 1 : OPEN_BOUND;
  if (mark == '{')
    {
      most = least = g_ascii_strtoull (end, &end, 10);
      if (*end == ',')
        most = *++end == '}' ? MAX (least, OPEN_BOUND) : g_ascii_strtoull (end, &end, 10);
      if (*end != '}' || least > most || most >= G_MAXINT32)
        return -1;
      *at = end + 1;
    }
  return g_rand_int_range (random, (gint32) least, (gint32) most + 1);
}

static gunichar
pick (GArray *set, GRand *random)
{
  double total = 0;
  const Range *range = (const Range *) set->data;
  for (guint i = 0; i < set->len; i++)
    total += range[i].last - range[i].first + 1;
  guint64 index = (guint64) (g_rand_double (random) * total);
  for (; index > range->last - range->first; range++)
    index -= range->last - range->first + 1;
  return range->first + (gunichar) index;
}

gboolean
runn_fake_append_matching (GString *out, GRand *random, const char *pattern, gsize limit)
{
  if (!g_utf8_validate (pattern, -1, NULL))
    return FALSE;
  while (*pattern != '\0')
    {
      g_autoptr (GArray) set = g_array_new (FALSE, FALSE, sizeof (Range));
      int count = read_set (&pattern, set) ? read_count (&pattern, random) : -1;
      if (count < 0 || out->len + count >= limit)
        return FALSE;
      while (count-- > 0)
        g_string_append_unichar (out, pick (set, random));
    }
  return TRUE;
}
