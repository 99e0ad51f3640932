#include "config.h"

#include "runn-sql-dsn.h"

#include "runn-option.h"

static gboolean
decode (const char *start, const char *end, char **out)
{
  if (start >= end)
    return TRUE;
  *out = g_uri_unescape_segment (start, end, NULL);
  return *out != NULL;
}

static const char *
find (const char *start, const char *end, char wanted)
{
  const char *found = memchr (start, wanted, end - start);
  return found != NULL ? found : end;
}

static gboolean
read_server (RunnSqlDsn *self, const char *start, const char *end)
{
  const char *slash = find (start, end, '/');
  gboolean is_bracketed = *start == '[';
  const char *host_end = find (start, slash, is_bracketed ? ']' : ':');
  return decode (start + is_bracketed, host_end, &self->host) &&
         decode (find (host_end, slash, ':') + 1, slash, &self->port) &&
         decode (slash + 1, end, &self->database);
}

/* `/path`, `/path/database` or `/path:port/database`. */
static gboolean
read_socket (RunnSqlDsn *self, const char *start, const char *end)
{
  g_autofree char *whole = g_uri_unescape_segment (start, end, NULL);
  const char *slash = memrchr (start, '/', end - start);
  if (whole == NULL)
    return FALSE;
  if (g_file_test (whole, G_FILE_TEST_EXISTS) || find (slash, end, ':') != end)
    slash = end;
  const char *colon = find (start, slash, ':');
  return decode (start, colon, &self->host) && decode (colon + 1, slash, &self->port) &&
         decode (slash + 1, end, &self->database);
}

static gboolean
read_parameters (RunnSqlDsn *self, const char *query)
{
  g_auto (RunnBuilder) parameters = RUNN_BUILDER_INIT;
  g_autoptr (GError) error = NULL;
  GUriParamsIter iter;
  char *key;
  char *value;
  g_uri_params_iter_init (&iter, query, -1, "&", G_URI_PARAMS_WWW_FORM);
  while (g_uri_params_iter_next (&iter, &key, &value, &error))
    {
      runn_builder_put (&parameters, key, runn_value_new_string_take (value));
      g_free (key);
    }
  self->parameters = runn_builder_end_map (&parameters);
  return error == NULL;
}

static gboolean
read_parts (RunnSqlDsn *self, const char *start)
{
  gboolean has_slashes = g_str_has_prefix (start, "//");
  start += has_slashes ? 2 : 0;
  const char *end = start + strcspn (start, "?");
  const char *at = memrchr (start, '@', strcspn (start, "/?"));
  if (at != NULL)
    {
      const char *colon = find (start, at, ':');
      if (!decode (start, colon, &self->user) || !decode (colon + 1, at, &self->password))
        return FALSE;
      start = at + 1;
    }
  /* A bare / or ? in a password would turn a piece of it into the host or the port. */
  if (find (start, end, '@') != end ||
      (at == NULL && *end == '?' && memchr (end, '@', strcspn (end, "=")) != NULL))
    return FALSE;

  gboolean is_socket =
      *start == '/' && (!has_slashes || memrchr (start, '/', end - start) > (void *) start);
  return (is_socket ? read_socket (self, start, end) : read_server (self, start, end)) &&
         read_parameters (self, end + (*end == '?'));
}

gboolean
runn_sql_dsn_parse (RunnSqlDsn *self, const char *text, GError **error)
{
  const char *colon = strchr (text, ':');
  *self = (RunnSqlDsn){ .scheme = g_ascii_strdown (text, (gssize) strcspn (text, "+:")) };
  if (colon != NULL && read_parts (self, colon + 1))
    return TRUE;
  return runn_refuse (error, "the DSN is not like scheme://user:password@host:port/database?a=b; "
                             "inside a part, write %% / ? @ as %%25 %%2F %%3F %%40");
}

void
runn_sql_dsn_clear (RunnSqlDsn *self)
{
  g_free (self->scheme);
  g_free (self->user);
  g_free (self->password);
  g_free (self->host);
  g_free (self->port);
  g_free (self->database);
  g_clear_pointer (&self->parameters, runn_value_unref);
  *self = (RunnSqlDsn){ 0 };
}
