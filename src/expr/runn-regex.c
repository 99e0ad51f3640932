#include "config.h"

#include "runn-regex.h"

#include "runn-error.h"

/* Backtracking is quickest, but only safe on short texts and within a number of steps. Past either,
 * PCRE's breadth-first matcher makes one pass instead. */
#define LONGEST_TO_BACKTRACK 2048
#define BACKTRACKING "(*LIMIT_MATCH=20000)%s"
#define ONE_PASS "(*LIMIT_MATCH=4000000000)\\A(?s:.)*(?:%s)(?s:.)*\\z"
#define FLAGS (G_REGEX_DOLLAR_ENDONLY | G_REGEX_DUPNAMES | G_REGEX_NEWLINE_LF)
#define MOST_CACHED 512

#define WORD "0-9A-Za-z_"
#define TO_THE_LAST "-\\x{10FFFF}"

/* PCRE's classes follow Unicode under GLib; RE2's are ASCII. Ranges are pairs of ends. */
static const struct
{
  const char *name;
  const char *ranges;
} classes[] = {
  { "d", "09" },           { "s", "\t\n\f\r  " },
  { "w", "09AZ__az" },     { "alnum", "09AZaz" },
  { "alpha", "AZaz" },     { "ascii", "\001\177" },
  { "blank", "\t\t  " },   { "cntrl", "\001\037\177\177" },
  { "digit", "09" },       { "graph", "!~" },
  { "lower", "az" },       { "print", " ~" },
  { "punct", "!/:@[`{~" }, { "space", "\t\r  " },
  { "upper", "AZ" },       { "word", "09AZ__az" },
  { "xdigit", "09AFaf" },
};

typedef struct
{
  const char *at;
  const char *end;
  GString *out;
  const char *problem;
  gboolean is_unbounded; /* it repeats something */
} Translator;

typedef struct
{
  GRegex *backtracking;
  GRegex *one_pass; /* NULL if backtracking is linear anyway */
} Regex;

static gboolean
append_class (GString *out, const char *name, gsize length, gboolean is_negated)
{
  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++)
    {
      if (strlen (classes[i].name) != length || strncmp (classes[i].name, name, length) != 0)
        continue;
      int next = 0;
      for (const char *range = classes[i].ranges; *range != '\0'; range += 2)
        {
          int first = range[0] == '\001' ? 0 : range[0];
          if (!is_negated)
            g_string_append_printf (out, "\\x%02x-\\x%02x", first, range[1]);
          else if (first > next)
            g_string_append_printf (out, "\\x%02x-\\x%02x", next, first - 1);
          next = range[1] + 1;
        }
      if (is_negated)
        g_string_append_printf (out, "\\x%02x" TO_THE_LAST, next);
      return TRUE;
    }
  return FALSE;
}

static void
copy_until (Translator *self, const char *stop)
{
  g_string_append_len (self->out, self->at, stop - self->at);
  self->at = stop;
}

static void
copy_through (Translator *self, const char *closer)
{
  const char *found = strstr (self->at, closer);
  copy_until (self, found != NULL ? found + strlen (closer) : self->end);
}

static void
copy_character (Translator *self)
{
  if (*self->at != '\0')
    copy_until (self, g_utf8_next_char (self->at));
  else
    {
      g_string_append (self->out, "\\x00");
      self->at++;
    }
}

static void
translate_escape (Translator *self, gboolean is_in_set)
{
  char letter = self->at[1], lower = g_ascii_tolower (letter);
  if (letter == '\0')
    self->problem = "it ends in a backslash";
  else if (strchr ("dsw", lower) != NULL)
    {
      g_string_append (self->out, is_in_set ? "" : "[");
      append_class (self->out, &lower, 1, letter != lower);
      g_string_append (self->out, is_in_set ? (self->at[2] == '-' ? "\\" : "") : "]");
      self->at += 2;
    }
  else if (letter == 'v' || (lower == 'b' && !is_in_set))
    {
      g_string_append (self->out, letter == 'v'   ? "\\x0b"
                                  : letter == 'b' ? "(?-i:(?<=[" WORD "])(?![" WORD "])|(?<![" WORD
                                                    "])(?=[" WORD "]))"
                                                  : "(?-i:(?<=[" WORD "])(?=[" WORD "])|(?<![" WORD
                                                    "])(?![" WORD "]))");
      self->at += 2;
    }
  else if (letter == 'Q')
    {
      copy_through (self, "\\E");
      g_string_append (self->out, "\\E");
    }
  else if ((lower == 'p' || letter == 'x') && self->at[2] == '{')
    copy_through (self, "}");
  else if (lower == 'p' || letter == 'x')
    copy_until (self, self->at + strnlen (self->at, letter == 'x' ? 4 : 3));
  else if (g_ascii_isdigit (letter))
    {
      gsize digits = MIN (strspn (self->at + 1, "01234567"), 3);
      if (letter != '0' && digits < 2)
        self->problem = "back-references are not supported";
      g_string_append_printf (self->out, "\\o{%.*s}", (int) digits, self->at + 1);
      self->at += 1 + digits;
    }
  else if (g_ascii_isalpha (letter) && strchr ("aftnrAz", letter) == NULL)
    self->problem = "it has an unknown escape";
  else
    copy_until (self, g_utf8_next_char (self->at + 1));
}

static void
translate_set (Translator *self)
{
  copy_until (self, self->at + (self->at[1] == '^' ? 2 : 1));
  for (const char *first = self->at; self->at < self->end && self->problem == NULL;)
    {
      const char *close = g_str_has_prefix (self->at, "[:") ? strstr (self->at + 2, ":]") : NULL;
      if (*self->at == ']' && self->at > first)
        {
          copy_character (self);
          return;
        }
      if (close != NULL)
        {
          const char *name = self->at + (self->at[2] == '^' ? 3 : 2);
          if (!append_class (self->out, name, close - name, self->at[2] == '^'))
            self->problem = "it has an unknown character class";
          self->at = close + 2;
        }
      else if (*self->at == '\\')
        translate_escape (self, TRUE);
      else
        {
          if (strchr ("[]:.=", *self->at) != NULL && *self->at != '\0')
            g_string_append_c (self->out, '\\');
          copy_character (self);
        }
    }
}

static void
translate_group_start (Translator *self)
{
  const char *at = self->at + 1;
  if (*at == '*')
    self->problem = "`*` has nothing to repeat";
  else if (*at != '?')
    copy_character (self);
  else if ((at[1] == '<' && at[2] != '=' && at[2] != '!') || (at[1] == 'P' && at[2] == '<'))
    {
      const char *close = strchr (at, '>');
      g_string_append_c (self->out, '(');
      self->at = close != NULL ? close + 1 : self->end;
    }
  else
    {
      at += 1 + strspn (at + 1, "imsU-");
      if (*at == ':' || *at == ')')
        copy_until (self, at + 1);
      else
        self->problem = "look-around and other `(?` forms are not supported";
    }
}

/* The breadth-first matcher keeps a state for each count of `a+`, but only one for `(?:a)+`. */
static void
group_if_repeated (Translator *self, gsize atom_start)
{
  if ((*self->at != '+' && *self->at != '{') || g_str_has_suffix (self->out->str, "\\E"))
    return;
  g_string_insert (self->out, (gssize) atom_start, "(?:");
  g_string_append_c (self->out, ')');
}

static void
translate (Translator *self)
{
  while (self->at < self->end && self->problem == NULL)
    {
      gsize start = self->out->len;
      char c = *self->at;
      if (c == '\\')
        translate_escape (self, FALSE);
      else if (c == '[')
        translate_set (self);
      else if (c == '(')
        translate_group_start (self);
      else if (c == '{' && g_ascii_isdigit (self->at[1]))
        copy_until (self, self->at + 1 + strspn (self->at + 1, "0123456789,"));
      else
        copy_character (self);

      self->is_unbounded |= c == '*' || c == '+' || c == '{' || c == '?' || c == '|';
      if (strchr ("()|*+?{}", c) == NULL)
        group_if_repeated (self, start);
      else if (strchr ("*+?", c) != NULL && *self->at == '+')
        self->problem = "a repetition is repeated";
    }
}

static void
regex_clear (gpointer data)
{
  Regex *self = data;
  g_clear_pointer (&self->backtracking, g_regex_unref);
  g_clear_pointer (&self->one_pass, g_regex_unref);
}

static void
regex_unref (Regex *self)
{
  g_atomic_rc_box_release_full (self, regex_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Regex, regex_unref)

static Regex *
regex_new (const char *pattern, gsize length, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  Translator translator = { .at = pattern, .end = pattern + length, .out = out };
  if (g_utf8_validate (pattern, -1, NULL) && strlen (pattern) == length)
    translate (&translator);
  else
    translator.problem = "it is not valid text; write other bytes as \\xHH";

  g_autoptr (Regex) self = g_atomic_rc_box_new0 (Regex);
  g_autoptr (GError) cause = NULL;
  g_autofree char *backtracking = g_strdup_printf (BACKTRACKING, out->str);
  g_autofree char *one_pass = g_strdup_printf (ONE_PASS, out->str);
  if (translator.problem == NULL)
    self->backtracking = g_regex_new (backtracking, FLAGS, 0, &cause);
  if (self->backtracking != NULL && translator.is_unbounded)
    self->one_pass = g_regex_new (one_pass, FLAGS, 0, &cause);
  if (translator.problem == NULL && cause == NULL)
    return g_steal_pointer (&self);

  /* GLib's message quotes the translated pattern before the reason. */
  const char *reason = cause != NULL ? g_strrstr (cause->message, ": ") : NULL;
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_EVAL, "invalid regular expression: %s",
               reason != NULL  ? reason + 2
               : cause != NULL ? cause->message
                               : translator.problem);
  return NULL;
}

static Regex *
dup_regex (RunnValue *pattern, GError **error)
{
  static GMutex mutex;
  static GHashTable *cache;
  const char *text = runn_value_get_string (pattern);
  gsize length = runn_value_get_length (pattern);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  if (cache == NULL)
    cache = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) regex_unref);
  Regex *regex = strlen (text) == length ? g_hash_table_lookup (cache, text) : NULL;
  if (regex == NULL && (regex = regex_new (text, length, error)) != NULL)
    {
      if (g_hash_table_size (cache) == MOST_CACHED)
        g_hash_table_remove_all (cache);
      g_hash_table_insert (cache, g_strdup (text), regex);
    }
  return regex != NULL ? g_atomic_rc_box_acquire (regex) : NULL;
}

gboolean
runn_regex_check (RunnValue *pattern, GError **error)
{
  g_autoptr (Regex) regex = dup_regex (pattern, error);
  return regex != NULL;
}

/* PCRE takes NUL but no broken UTF-8, which RE2 reads as U+FFFD. NULL if @text will do. */
static GString *
repair (const char *text, gsize length)
{
  GString *repaired = NULL;
  const char *end = text + length, *copied = text;
  for (const char *at = text; !g_utf8_validate_len (at, end - at, &at); at++)
    if (*at != '\0')
      {
        repaired = repaired != NULL ? repaired : g_string_sized_new (length);
        g_string_append (g_string_append_len (repaired, copied, at - copied), "\uFFFD");
        copied = at + 1;
      }
  return repaired != NULL ? g_string_append_len (repaired, copied, end - copied) : NULL;
}

gboolean
runn_regex_search (RunnValue *pattern, const char *text, gsize length, GError **error)
{
  g_autoptr (Regex) regex = dup_regex (pattern, error);
  if (regex == NULL)
    return FALSE;
  g_autoptr (GString) repaired = repair (text, length);
  if (repaired != NULL)
    {
      text = repaired->str;
      length = repaired->len;
    }

  g_autoptr (GError) cause = NULL;
  gboolean matches = FALSE;
  gboolean may_backtrack = regex->one_pass == NULL || length <= LONGEST_TO_BACKTRACK;
  if (may_backtrack)
    matches = g_regex_match_full (regex->backtracking, text, (gssize) length, 0, 0, NULL, &cause);
  if (regex->one_pass != NULL && (!may_backtrack || cause != NULL))
    {
      g_clear_error (&cause);
      matches = g_regex_match_all_full (regex->one_pass, text, (gssize) length, 0, 0, NULL, &cause);
    }
  if (cause != NULL)
    g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_LIMIT,
                         "the regular expression is too complex for this text");
  return matches;
}
