#include "config.h"

#include "runn-cookie.h"

#include <libsoup/soup.h>

#define YEAR_ONE G_GINT64_CONSTANT (-62135596800)

typedef enum
{
  SAME_SITE_ABSENT,
  SAME_SITE_UNKNOWN,
  SAME_SITE_LAX,
  SAME_SITE_STRICT,
  SAME_SITE_NONE,
} SameSite;

typedef struct
{
  const char *path;
  const char *domain;
  const char *raw_expires;
  gint64 expires;
  gint64 max_age;
  SameSite same_site;
  gboolean is_secure;
  gboolean is_http_only;
  gboolean is_partitioned;
} Attributes;

/* Cuts `name=value` in two, trims both and gives the value. */
static char *
cut_pair (char *pair)
{
  char *equals = strchr (pair, '=');
  if (equals != NULL)
    *equals = '\0';
  g_strstrip (pair);
  return equals == NULL ? NULL : g_strstrip (equals + 1);
}

static gboolean
is_named (const char *name, const char *wanted)
{
  return g_ascii_strcasecmp (name, wanted) == 0;
}

static SameSite
read_same_site (const char *value)
{
  if (is_named (value, "lax"))
    return SAME_SITE_LAX;
  if (is_named (value, "strict"))
    return SAME_SITE_STRICT;
  return is_named (value, "none") ? SAME_SITE_NONE : SAME_SITE_UNKNOWN;
}

static gboolean
read_expires (Attributes *self, const char *value)
{
  self->raw_expires = value;
  g_autoptr (GDateTime) time = soup_date_time_new_from_http_string (value);
  if (time != NULL)
    self->expires = g_date_time_to_unix (time);
  return time != NULL;
}

static gboolean
read_max_age (Attributes *self, const char *value)
{
  gint64 seconds;
  if (!g_ascii_string_to_signed (value, 10, G_MININT64, G_MAXINT64, &seconds, NULL))
    return FALSE;
  self->max_age = seconds > 0 ? seconds : -1;
  return TRUE;
}

static gboolean
read_attribute (Attributes *self, const char *name, const char *value)
{
  if (is_named (name, "expires"))
    return read_expires (self, value);
  if (is_named (name, "max-age"))
    return read_max_age (self, value);

  if (is_named (name, "path"))
    self->path = value;
  else if (is_named (name, "domain"))
    self->domain = value;
  else if (is_named (name, "samesite"))
    self->same_site = read_same_site (value);
  else if (is_named (name, "secure"))
    self->is_secure = TRUE;
  else if (is_named (name, "httponly"))
    self->is_http_only = TRUE;
  else if (is_named (name, "partitioned"))
    self->is_partitioned = TRUE;
  else
    return FALSE;
  return TRUE;
}

/* Gives the parts that it does not understand, or null. */
static RunnValue *
read_attributes (Attributes *self, char **parts)
{
  g_auto (RunnBuilder) unparsed = RUNN_BUILDER_INIT;
  for (; *parts != NULL; parts++)
    {
      g_autofree char *whole = g_strdup (g_strstrip (*parts));
      const char *value = cut_pair (*parts);
      if (*whole != '\0' && !read_attribute (self, *parts, value != NULL ? value : ""))
        runn_builder_add (&unparsed, runn_value_new_string (whole, -1));
    }
  return unparsed.length == 0 ? runn_value_null () : runn_builder_end_list (&unparsed);
}

RunnValue *
runn_cookie_parse (const char *line, const char *authority, gboolean *has_domain)
{
  g_auto (GStrv) parts = g_strsplit (line, ";", -1);
  const char *value = parts[0] == NULL ? NULL : cut_pair (parts[0]);
  if (value == NULL || *parts[0] == '\0')
    return NULL;

  gssize length = (gssize) strlen (value);
  gboolean is_quoted = length >= 2 && value[0] == '"' && value[length - 1] == '"';
  Attributes attributes = { .path = "", .domain = "", .raw_expires = "", .expires = YEAR_ONE };
  RunnValue *unparsed = read_attributes (&attributes, parts + 1);
  *has_domain = *attributes.domain != '\0';

  g_auto (RunnBuilder) cookie = RUNN_BUILDER_INIT;
  runn_builder_put (&cookie, "Name", runn_value_new_string (parts[0], -1));
  runn_builder_put (&cookie, "Value",
                    runn_value_new_string (value + is_quoted, is_quoted ? length - 2 : length));
  runn_builder_put (&cookie, "Quoted", runn_value_bool (is_quoted));
  runn_builder_put (&cookie, "Path", runn_value_new_string (attributes.path, -1));
  runn_builder_put (&cookie, "Domain",
                    runn_value_new_string (*has_domain ? attributes.domain : authority, -1));
  runn_builder_put (&cookie, "Expires",
                    runn_value_new_time ((RunnTime){ .seconds = attributes.expires }));
  runn_builder_put (&cookie, "RawExpires", runn_value_new_string (attributes.raw_expires, -1));
  runn_builder_put (&cookie, "MaxAge", runn_value_new_integer (attributes.max_age));
  runn_builder_put (&cookie, "Secure", runn_value_bool (attributes.is_secure));
  runn_builder_put (&cookie, "HttpOnly", runn_value_bool (attributes.is_http_only));
  runn_builder_put (&cookie, "SameSite", runn_value_new_integer (attributes.same_site));
  runn_builder_put (&cookie, "Partitioned", runn_value_bool (attributes.is_partitioned));
  runn_builder_put (&cookie, "Raw", runn_value_new_string (line, -1));
  runn_builder_put (&cookie, "Unparsed", unparsed);
  return runn_value_with_role (runn_builder_end_map (&cookie), RUNN_ROLE_COOKIE);
}

gint64
runn_cookie_get_expiry (RunnValue *cookie, gint64 now)
{
  RunnInteger max_age = runn_value_get_integer (runn_map_get (cookie, "MaxAge"));
  if (max_age != 0)
    return (gint64) MIN (now + max_age, G_MAXINT64);
  gint64 expires = runn_value_get_time (runn_map_get (cookie, "Expires")).seconds;
  return expires == YEAR_ONE ? G_MAXINT64 : expires;
}
