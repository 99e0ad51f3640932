#include "config.h"

#include "runn-excerpt.h"

#include "runn-console.h"
#include "runn-error.h"
#include "runn-plain.h"

#define MAX_LINES 16
#define MAX_LINE_BYTES 240

/* Credentials that are written out: a step can fail before its runner has told the mask of them. */
#define WRITTEN_CREDENTIAL                                                                         \
  "(?i)authorization[\"']?\\s*:\\s*\\[?[\"']?(?:[a-z]+ +)?+\\K[^\\s\"'{$*\\[][^\\s\"',}\\]]*"      \
  "|://[^\\s/:@]*:\\K[^\\s/@${]+(?=@)"
#define SECRET_WORDS                                                                               \
  "(?i)\\b(?:vars|params)[\"']?\\s*:|authorization|://[^\\s/]*:\\S*@|@(?:tcp|unix)\\("             \
  "|(?:pass(?:word|wd|phrase)|secret|token|key)[\"']?\\s*[:=]"

char *
runn_excerpt_dup_place (RunnText *text, RunnSpan span, RunnMask *mask)
{
  g_autofree char *path = runn_mask_text (mask, runn_text_get_path (text), RUNN_MASK_AS_STARS);
  guint line = 0;
  guint column = 0;

  runn_text_locate (text, span.start, &line, &column);
  return g_strdup_printf ("%s:%u:%u", path, line, column);
}

static char *
dup_lines (RunnText *text, guint first, guint last)
{
  guint start = runn_text_get_line (text, first).start;
  return g_strndup (runn_text_get_data (text) + start, runn_text_get_line (text, last).end - start);
}

static GStrv
dup_masked_lines (RunnText *text, guint first, guint last, RunnMask *mask)
{
  g_autoptr (GRegex) credential = g_regex_new (WRITTEN_CREDENTIAL, G_REGEX_RAW, 0, NULL);
  g_autofree char *source = dup_lines (text, first, last);
  g_autofree char *masked = runn_mask_text (mask, source, RUNN_MASK_AS_STARS);
  g_autofree char *safe =
      g_regex_replace_literal (credential, masked, -1, 0, RUNN_MASK_STARS, 0, NULL);
  g_autofree char *plain = runn_plain_dup (safe != NULL ? safe : "", RUNN_PLAIN_LINES);

  return g_strsplit (plain, "\n", -1);
}

static void
append_line (GString *out, guint number, int width, const char *line, gboolean has_colour)
{
  g_autofree char *gutter = g_strdup_printf ("%*u |", width, number);
  g_autofree char *shown = runn_plain_dup_start (line, strlen (line), MAX_LINE_BYTES, 1);

  runn_paint (out, has_colour, RUNN_COLOUR_YELLOW, gutter);
  g_string_append_printf (out, "%s%s\n", *shown != '\0' ? " " : "", shown);
}

static int
count_digits (guint number)
{
  return g_snprintf (NULL, 0, "%u", number);
}

void
runn_excerpt_append (GString *out,
                     const char *indent,
                     RunnText *text,
                     RunnSpan span,
                     guint focus,
                     RunnMask *mask,
                     gboolean has_colour)
{
  guint first = 0;
  guint last = 0;
  guint marked = 0;

  runn_text_locate (text, span.start, &first, NULL);
  runn_text_locate (text, MAX (span.end, span.start + 1) - 1, &last, NULL);
  runn_text_locate (text, CLAMP (focus, span.start, span.end), &marked, NULL);

  g_auto (GStrv) lines = dup_masked_lines (text, first, last, mask);
  guint count = g_strv_length (lines);
  guint end = MIN (count, MAX (marked - first + MAX_LINES / 2, MAX_LINES));

  for (guint i = end > MAX_LINES ? end - MAX_LINES : 0; i < end; i++)
    {
      g_string_append (out, indent);
      runn_paint (out, has_colour, RUNN_COLOUR_RED, first + i == marked ? "▶ " : "  ");
      append_line (out, first + i, count_digits (last), lines[i], has_colour);
    }
}

/* Whether @number, or a line that it is nested in, has a word that goes with secrets. */
static gboolean
may_hold_secret (RunnText *text, guint number)
{
  g_autoptr (GRegex) words = g_regex_new (SECRET_WORDS, G_REGEX_RAW, 0, NULL);
  gsize depth = G_MAXSIZE;

  /* A file without steps is one of data, such as external vars. */
  if (strstr (runn_text_get_data (text), "steps") == NULL)
    return TRUE;

  for (guint n = number; n > 0 && depth > 0; n--)
    {
      g_autofree char *line = dup_lines (text, n, n);
      gsize indent = strspn (line, " \t");
      if (n < number && (indent >= depth || line[indent] == '\0' || line[indent] == '#'))
        continue;
      if (g_regex_match (words, line, 0, NULL))
        return TRUE;
      depth = indent;
    }
  return FALSE;
}

void
runn_excerpt_append_for_error (GString *out, const GError *error, gboolean has_colour)
{
  RunnSpan span;
  RunnText *text = runn_error_get_place (error, &span);
  guint number = 0;

  if (text == NULL)
    return;
  runn_text_locate (text, span.start, &number, NULL);

  g_autofree char *line = dup_lines (text, number, number);
  gsize offset = MIN (span.start - runn_text_get_line (text, number).start, strlen (line));
  if (*line == '\0' || offset > MAX_LINE_BYTES || may_hold_secret (text, number))
    return;

  g_autofree char *plain = runn_plain_dup (line, RUNN_PLAIN_LINE);
  line[offset] = '\0';
  g_autofree char *before = runn_plain_dup (line, RUNN_PLAIN_LINE);

  g_string_append (out, "  ");
  append_line (out, number, 0, plain, has_colour);
  g_string_append_printf (out, "%*s", count_digits (number) + 5 + (int) runn_plain_measure (before),
                          "");
  runn_paint (out, has_colour, RUNN_COLOUR_RED, "^");
  g_string_append_c (out, '\n');
}
