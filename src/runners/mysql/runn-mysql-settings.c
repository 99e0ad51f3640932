#include "config.h"

#include "runn-mysql.h"

#include "common/runn-option.h"
#include "runn-calendar.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_."

/* Those that runbooks written for Go's driver may carry, and that are no session variables. */
static const char *const client_parameters[] = {
  "allowAllFiles",
  "allowCleartextPasswords",
  "allowFallbackToPlaintext",
  "allowNativePasswords",
  "allowOldPasswords",
  "charset",
  "checkConnLiveness",
  "clientFoundRows",
  "collation",
  "columnsWithAlias",
  "compress",
  "connectionAttributes",
  "interpolateParams",
  "loc",
  "maxAllowedPacket",
  "multiStatements",
  "parseTime",
  "readTimeout",
  "rejectReadOnly",
  "serverPubKey",
  "ssl-ca",
  "timeTruncate",
  "timeout",
  "tls",
  "writeTimeout",
  NULL,
};

static gboolean
is_among (const char *value, const char *const *words)
{
  return value != NULL && g_strv_contains (words, value);
}

static gboolean
is_true (const char *value)
{
  return is_among (value, (const char *[]){ "true", "True", "TRUE", "1", NULL });
}

static gboolean
read_tls (RunnMysqlSettings *self, const char *directory, GError **error)
{
  const char *tls = runn_map_get_string (self->dsn.parameters, "tls");
  const char *authority = runn_map_get_string (self->dsn.parameters, "ssl-ca");
  if (authority != NULL)
    self->authority = g_canonicalize_filename (authority, directory);

  if (is_true (tls) || (tls == NULL && authority != NULL))
    self->tls = RUNN_MYSQL_TLS_CHECKED;
  else if (g_strcmp0 (tls, "skip-verify") == 0)
    self->tls = RUNN_MYSQL_TLS_UNCHECKED;
  else if (g_strcmp0 (tls, "preferred") == 0)
    self->tls = RUNN_MYSQL_TLS_PREFERRED;
  else if (tls != NULL && !is_among (tls, (const char *[]){ "false", "False", "FALSE", "0", NULL }))
    return runn_refuse (error, "`tls` must be true, false, skip-verify or preferred");
  return TRUE;
}

static gboolean
add_variable (RunnMysqlSettings *self, const char *name, const char *value, GError **error)
{
  if (*name == '\0' || name[strspn (name, NAME_CHARACTERS)] != '\0')
    return runn_refuse (error, "a parameter of the DSN is not named like a session variable");
  self->setup = self->setup == NULL ? g_string_new ("SET ") : g_string_append (self->setup, ", ");
  g_string_append_printf (self->setup, "%s = %s", name, value);
  return TRUE;
}

static gboolean
read_variables (RunnMysqlSettings *self, GError **error)
{
  RunnValue *parameters = self->dsn.parameters;
  for (gsize i = 0; i < runn_value_get_length (parameters); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (parameters, i));
      if (!is_among (name, client_parameters) &&
          !add_variable (self, name, runn_map_get_string (parameters, name), error))
        return FALSE;
    }
  const char *collation = runn_map_get_string (parameters, "collation");
  return collation == NULL || add_variable (self, "collation_connection", collation, error);
}

static gboolean
read_parameters (RunnMysqlSettings *self, GError **error)
{
  RunnValue *parameters = self->dsn.parameters;
  const char *charset = runn_map_get_string (parameters, "charset");
  self->charset =
      charset == NULL ? g_strdup ("utf8mb4") : g_strndup (charset, strcspn (charset, ","));
  self->counts_found_rows = is_true (runn_map_get_string (parameters, "clientFoundRows"));
  self->allows_cleartext = is_true (runn_map_get_string (parameters, "allowCleartextPasswords"));

  const char *zone = runn_map_get_string (parameters, "loc");
  if (zone != NULL && is_true (runn_map_get_string (parameters, "parseTime")))
    {
      self->zone = runn_zone_find (zone);
      if (self->zone == NULL)
        return runn_refuse (error, "`loc` names no time zone");
    }

  gint64 nanoseconds = RUNN_SQL_CONNECT_TIMEOUT * 1000;
  if (!runn_option_read_duration (parameters, "timeout", &nanoseconds, error))
    return FALSE;
  self->connect_timeout = nanoseconds / 1000;
  return TRUE;
}

gboolean
runn_mysql_settings_init (RunnMysqlSettings *self, RunnSqlLink *link, GError **error)
{
  *self = (RunnMysqlSettings){ .port = 3306 };
  if (!runn_sql_dsn_parse (&self->dsn, link->dsn, error))
    return FALSE;
  if (self->dsn.host == NULL)
    self->dsn.host = g_strdup ("localhost");
  return runn_sql_parse_port (self->dsn.port, &self->port, error) &&
         read_tls (self, link->directory, error) && read_parameters (self, error) &&
         read_variables (self, error) &&
         runn_sql_link_route (link, &self->dsn.host, &self->port, error);
}

void
runn_mysql_settings_clear (RunnMysqlSettings *self)
{
  runn_sql_dsn_clear (&self->dsn);
  g_free (self->authority);
  g_free (self->charset);
  if (self->setup != NULL)
    g_string_free (self->setup, TRUE);
}
