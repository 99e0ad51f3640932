#include "config.h"

#include "runn-mysql.h"

static gboolean
is_in_word (char c)
{
  return g_ascii_isalnum (c) || (guchar) c > 127 || (c != '\0' && strchr ("_@$.", c) != NULL);
}

static char *
skip_block_comment (char *at)
{
  char *end = strstr (at + 2, "*/");
  return end != NULL ? end + 2 : at + strlen (at);
}

/* The server runs what is in a comment that starts with `!` or `M!`, so that is no blank. */
static char *
skip_blanks (char *at)
{
  while (TRUE)
    if (g_ascii_isspace (*at))
      at++;
    else if (*at == '#' || (at[0] == '-' && at[1] == '-' && (guchar) at[2] <= ' '))
      at += strcspn (at, "\n");
    else if (at[0] == '/' && at[1] == '*' && at[2] != '!' && !g_str_has_prefix (at + 2, "M!"))
      at = skip_block_comment (at);
    else
      return at;
}

static char *
skip_token (char *at, gboolean has_escapes)
{
  char first = *at++;
  if (first != '\'' && first != '"' && first != '`')
    {
      while (is_in_word (first) && is_in_word (*at))
        at++;
      return at;
    }
  for (; *at != '\0' && *at != first; at++)
    at += has_escapes && first != '`' && *at == '\\' && at[1] != '\0';
  return at + (*at != '\0');
}

static gboolean
is_word (const char *start, const char *end, const char *word)
{
  return (gsize) (end - start) == strlen (word) &&
         g_ascii_strncasecmp (start, word, end - start) == 0;
}

static gboolean
is_followed_by (char *end, const char *const *words)
{
  char *next = skip_blanks (end);
  for (; *next != '\0' && *words != NULL; words++)
    if (is_word (next, skip_token (next, FALSE), *words))
      return TRUE;
  return FALSE;
}

static gboolean
opens_block (char *at, char *end)
{
  return is_word (at, end, "BEGIN") && !is_followed_by (end, (const char *[]){ ";", "WORK", NULL });
}

static gboolean
closes_block (char *at, char *end)
{
  static const char *const others[] = { "IF", "CASE", "LOOP", "WHILE", "REPEAT", "FOR", NULL };
  return is_word (at, end, "END") && !is_followed_by (end, others);
}

RunnMysqlOutline
runn_mysql_outline (char *sql, gboolean has_escapes)
{
  RunnMysqlOutline outline = { 0 };
  char *semicolon = NULL;
  /* BEGIN may also name a column, so a block's statements are uncounted only at its END. */
  guint depth = 0;
  guint block = 0;
  for (char *at = skip_blanks (sql), *end; *at != '\0'; at = skip_blanks (end))
    {
      end = skip_token (at, has_escapes);
      if (*at == ';')
        {
          semicolon = at;
          continue;
        }
      if (semicolon != NULL && depth > 0 && closes_block (at, end) && --depth == 0)
        outline = (RunnMysqlOutline){ block, TRUE, FALSE };
      else if (semicolon != NULL || outline.statements == 0)
        outline =
            (RunnMysqlOutline){ outline.statements + 1,
                                is_word (at, end, "CALL") || is_word (at, end, "EXECUTE"), FALSE };
      if (opens_block (at, end) && depth++ == 0)
        block = outline.statements;
      outline.has_returning |= is_word (at, end, "RETURNING");
      semicolon = NULL;
    }
  if (semicolon != NULL)
    *semicolon = ' ';
  return outline;
}
