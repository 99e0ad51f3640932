#include "config.h"

#include "runn-postgres.h"

#include "common/runn-option.h"

/* libpq finds the system's authorities by itself from version 16. */
#define SYSTEM_AUTHORITIES                                                                         \
  (PQlibVersion () >= 160000 ? "system" : "/etc/ssl/certs/ca-certificates.crt")

/* The first value that a keyword is offered stays. */
static void
offer (GHashTable *settings, const char *keyword, const char *value)
{
  if (value != NULL && *value != '\0' && !g_hash_table_contains (settings, keyword))
    g_hash_table_insert (settings, g_strdup (keyword), g_strdup (value));
}

static const char *
get_variable (RunnSqlLink *link, const char *name)
{
  const char *value = name == NULL ? NULL : runn_map_get_string (link->environment, name);
  return value == NULL || *value == '\0' ? NULL : value;
}

static void
append_escaped (GString *options, const char *text)
{
  for (; *text != '\0'; text++)
    {
      if (*text == '\\' || g_ascii_isspace (*text))
        g_string_append_c (options, '\\');
      g_string_append_c (options, *text);
    }
}

static void
add_server_setting (GHashTable *settings, const char *name, const char *value)
{
  if (value == NULL)
    return;
  GString *options = g_string_new (g_hash_table_lookup (settings, "options"));
  g_string_append (options, " -c ");
  append_escaped (options, name);
  g_string_append_c (options, '=');
  append_escaped (options, value);
  g_hash_table_insert (settings, g_strdup ("options"), g_string_free (options, FALSE));
}

static void
offer_tls_variables (GHashTable *settings, RunnSqlLink *link)
{
  const char *enabled = get_variable (link, "PGSSL_ENABLED");
  if (g_strcmp0 (enabled, "false") == 0)
    offer (settings, "sslmode", "disable");
  else if (g_strcmp0 (get_variable (link, "PGSSL_REJECT_UNAUTHORIZED"), "false") == 0)
    offer (settings, "sslmode", "require");
  else if (enabled != NULL || get_variable (link, "PGSSL_REJECT_UNAUTHORIZED") != NULL ||
           get_variable (link, "PGSSL_CA") != NULL)
    {
      offer (settings, "sslmode", "verify-full");
      offer (settings, "sslrootcert", get_variable (link, "PGSSL_CA"));
    }
  offer (settings, "sslcert", get_variable (link, "PGSSL_CERT"));
  offer (settings, "sslkey", get_variable (link, "PGSSL_KEY"));
}

/* A parameter that is no keyword of libpq's is a setting of the server's. */
static gboolean
offer_keywords (GHashTable *settings, RunnSqlLink *link, RunnValue *parameters, GError **error)
{
  PQconninfoOption *known = PQconninfoParse ("", NULL);
  if (known == NULL)
    return runn_refuse (error, "libpq is out of memory");
  for (PQconninfoOption *option = known; option->keyword != NULL; option++)
    offer (settings, option->keyword, get_variable (link, option->envvar));

  add_server_setting (settings, "TimeZone", get_variable (link, "PGTZ"));
  for (gsize i = 0; i < runn_value_get_length (parameters); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (parameters, i));
      PQconninfoOption *option = known;
      while (option->keyword != NULL && !g_str_equal (option->keyword, name))
        option++;
      if (option->keyword == NULL)
        {
          g_hash_table_remove (settings, name);
          add_server_setting (settings, name, runn_map_get_string (parameters, name));
        }
    }
  PQconninfoFree (known);
  return TRUE;
}

static void
offer_dsn (GHashTable *settings, const RunnSqlDsn *dsn)
{
  for (gsize i = 0; i < runn_value_get_length (dsn->parameters); i++)
    offer (settings, runn_value_get_string (runn_map_get_key (dsn->parameters, i)),
           runn_value_get_string (runn_map_get_value (dsn->parameters, i)));
  offer (settings, "user", dsn->user);
  offer (settings, "password", dsn->password);
  offer (settings, "host", dsn->host);
  offer (settings, "port", dsn->port);
  offer (settings, "dbname", dsn->database);

  gboolean is_cockroach = dsn->scheme[0] == 'c';
  gboolean is_redshift = dsn->scheme[0] == 'r';
  offer (settings, "port", is_cockroach ? "26257" : is_redshift ? "5439" : NULL);
  offer (settings, "sslmode", is_cockroach ? "disable" : NULL);
}

static void
offer_defaults (GHashTable *settings, RunnSqlLink *link)
{
  static const char *const files[] = { "sslrootcert", "sslcert", "sslkey", "sslcrl", "passfile" };
  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      const char *path = g_hash_table_lookup (settings, files[i]);
      if (path != NULL && !g_str_equal (path, "system"))
        g_hash_table_insert (settings, g_strdup (files[i]),
                             g_canonicalize_filename (path, link->directory));
    }
  offer (settings, "host", g_hash_table_lookup (settings, "hostaddr"));
  offer (settings, "host", "localhost");
  offer (settings, "sslmode", "require");
  offer (settings, "client_encoding", "UTF8");

  g_autofree char *own = g_build_filename (g_get_home_dir (), ".postgresql", "root.crt", NULL);
  if (g_str_equal (g_hash_table_lookup (settings, "sslmode"), "verify-full") &&
      !g_file_test (own, G_FILE_TEST_EXISTS))
    offer (settings, "sslrootcert", SYSTEM_AUTHORITIES);
}

/* libpq's own look-up could not be cancelled. It gets each address, beside the name for TLS. */
static gboolean
locate (GHashTable *settings, RunnSqlLink *link, GError **error)
{
  g_autofree char *host = g_strdup (g_hash_table_lookup (settings, "host"));
  int port = 5432;
  if (!runn_sql_parse_port (g_hash_table_lookup (settings, "port"), &port, error) ||
      !runn_sql_link_route (link, &host, &port, error))
    return FALSE;
  g_hash_table_insert (settings, g_strdup ("port"), g_strdup_printf ("%d", port));
  if (*host == '/' || g_hash_table_contains (settings, "hostaddr"))
    return TRUE;

  g_auto (GStrv) addresses = runn_sql_link_resolve (link, host, error);
  if (addresses == NULL)
    return FALSE;
  GString *names = g_string_new (host);
  for (char **address = addresses + 1; *address != NULL; address++)
    g_string_append_printf (names, ",%s", host);
  g_hash_table_insert (settings, g_strdup ("host"), g_string_free (names, FALSE));
  g_hash_table_insert (settings, g_strdup ("hostaddr"), g_strjoinv (",", addresses));
  return TRUE;
}

static gboolean
set_deadline (RunnSqlLink *link, const char *timeout, GError **error)
{
  guint64 seconds = RUNN_SQL_CONNECT_TIMEOUT / G_TIME_SPAN_SECOND;
  if (timeout != NULL && !g_ascii_string_to_unsigned (timeout, 10, 0, G_MAXINT, &seconds, NULL))
    return runn_refuse (error, "`connect_timeout` must be a number of seconds");
  link->deadline =
      seconds == 0 ? 0 : g_get_monotonic_time () + (gint64) seconds * G_TIME_SPAN_SECOND;
  return TRUE;
}

GHashTable *
runn_postgres_find_settings (RunnSqlLink *link, GError **error)
{
  gboolean is_bare = g_str_equal (strchr (link->dsn, ':'), "://");
  const char *text = is_bare ? get_variable (link, "DATABASE_CONNECTION_STRING") : NULL;
  g_auto (RunnSqlDsn) dsn = { 0 };
  if (!runn_sql_dsn_parse (&dsn, text != NULL ? text : link->dsn, error))
    return NULL;

  g_autoptr (GHashTable) settings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  offer_dsn (settings, &dsn);
  if (is_bare)
    {
      offer_tls_variables (settings, link);
      offer (settings, "client_encoding", get_variable (link, "PGCLIENT_ENCODING"));
    }
  if (!offer_keywords (settings, link, dsn.parameters, error))
    return NULL;
  if (is_bare)
    {
      add_server_setting (settings, "statement_timeout", get_variable (link, "PGQUERY_TIMEOUT"));
      add_server_setting (settings, "lock_timeout", get_variable (link, "PGLOCK_TIMEOUT"));
    }
  if (g_hash_table_contains (settings, "service") && !g_hash_table_contains (settings, "host"))
    {
      runn_refuse (error, "a `service` needs its host in the DSN or in PGHOST");
      return NULL;
    }
  offer_defaults (settings, link);
  if (!set_deadline (link, g_hash_table_lookup (settings, "connect_timeout"), error) ||
      !locate (settings, link, error))
    return NULL;
  return g_steal_pointer (&settings);
}
