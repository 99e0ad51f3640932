#include "config.h"

#include "runn-curl.h"

#include <libsoup/soup.h>

#include "runn-hole.h"
#include "runn-http-headers.h"
#include "runn-http-url.h"

typedef struct
{
  const RunnCurlTransfer *transfer;
  RunnSketch *sketch;
  GPtrArray *notes;
  GHashTable *named; /* in lower case: each header that a -H sets or removes */
} Headers;

static gboolean
is_named (Headers *self, const char *name)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);
  return g_hash_table_contains (self->named, lower);
}

/* The runner frames the body and keeps the connection by itself, and it can only unpack gzip. */
static gboolean
is_left_to_runner (Headers *self, const char *lower, const char *value)
{
  gboolean asks_for_more = g_str_equal (lower, "accept-encoding") && !g_str_equal (value, "gzip") &&
                           !g_str_equal (value, "identity");
  if (asks_for_more)
    runn_note (self->notes, "the header Accept-Encoding was left out: a step asks for gzip");
  else if (g_str_equal (lower, "transfer-encoding"))
    runn_note (self->notes, "the header Transfer-Encoding was left out: a step sends the length");
  else
    return g_str_equal (lower, "content-length") ||
           (g_str_equal (lower, "connection") && g_ascii_strcasecmp (value, "keep-alive") == 0);
  return TRUE;
}

/* `Name: value` sets, `Name:` removes, and `Name;` sends an empty value. */
static void
read_line (Headers *self, const char *line)
{
  gsize length = strcspn (line, ":;");
  g_autofree char *name = g_strstrip (g_strndup (line, length));
  if (line[length] == '\0' || !runn_http_is_token (name, strlen (name)))
    {
      runn_note (self->notes, "a -H that is not `Name: value` was left out");
      return;
    }
  g_autofree char *value = g_strstrip (g_strdup (line + length + 1));
  char *lower = g_ascii_strdown (name, -1);
  g_hash_table_add (self->named, lower);

  gboolean removes = line[length] == ':' && *value == '\0';
  if (removes && g_str_equal (lower, "content-type"))
    runn_note (self->notes, "a step sends a Content-Type with every body");
  if (removes ? g_str_equal (lower, "user-agent") : !is_left_to_runner (self, lower, value))
    runn_sketch_add_header (self->sketch, name, value);
}

static GStrv
load_lines (Headers *self, const char *name, GError **error)
{
  g_autoptr (GString) text = runn_reading_load (self->transfer->reading, name, error);
  if (text == NULL)
    return NULL;
  return g_strsplit_set (runn_skip_byte_order_mark (text->str, &(gsize){ text->len }), "\r\n", -1);
}

static gboolean
read_option (Headers *self, const char *value, GError **error)
{
  if (*value != '@')
    {
      read_line (self, value);
      return TRUE;
    }
  g_auto (GStrv) lines = load_lines (self, value + 1, error);
  for (GStrv line = lines; line != NULL && *line != NULL; line++)
    if (**line != '\0')
      read_line (self, *line);
  return lines != NULL;
}

/* A -H beats every other option. */
static void
add_default (Headers *self, const char *name, const char *prefix, const char *value)
{
  if (value == NULL || is_named (self, name))
    return;
  g_autofree char *line = g_strconcat (prefix, value, NULL);
  runn_sketch_add_header (self->sketch, name, line);
}

static void
add_authorization (Headers *self, const char *url_user)
{
  const char *token = runn_curl_get_last (self->transfer, RUNN_CURL_BEARER);
  const char *user = runn_curl_get_last (self->transfer, RUNN_CURL_USER);
  user = user != NULL ? user : url_user;
  add_default (self, "Authorization", "Bearer ", token);
  if (token != NULL || user == NULL ||
      runn_curl_get_last (self->transfer, RUNN_CURL_OTHER_AUTH) != NULL)
    return;

  g_autoptr (GString) pair = g_string_new (user);
  if (strchr (user, ':') == NULL && !runn_holes_exist (user))
    {
      runn_note (self->notes, "curl would ask for the password; the step reads it from $PASSWORD");
      runn_hole_append (g_string_append_c (pair, ':'), RUNN_HOLE_VARIABLE, "PASSWORD");
    }
  g_autofree char *credentials = runn_sketch_new_basic_credentials (pair->str);
  add_default (self, "Authorization", "", credentials);
}

static void
join_cookies (GString *cookies, const char *more)
{
  g_string_append (g_string_append (cookies, cookies->len > 0 ? "; " : ""), more);
}

/* A line of a cookie file holds the domain, whether it covers subdomains, the path, whether it is
 * secure, the expiry, the name and the value. */
static void
read_jar_line (const char *line, const RunnHttpUrl *url, const char *target, GString *cookies)
{
  line += g_str_has_prefix (line, "#HttpOnly_") ? strlen ("#HttpOnly_") : 0;
  g_auto (GStrv) fields = g_strsplit (line, "\t", 7);
  if (*line == '#' || g_strv_length (fields) < 7)
    return;
  const char *domain = fields[0] + (*fields[0] == '.');
  gint64 expiry = g_ascii_strtoll (fields[4], NULL, 10);
  if ((g_str_equal (fields[1], "TRUE") ? !runn_host_is_within (url->host, domain)
                                       : !g_str_equal (url->host, domain)) ||
      !g_str_has_prefix (target, fields[2]) ||
      (g_str_equal (fields[3], "TRUE") && !url->is_secure && !runn_host_is_loopback (url->host)) ||
      (expiry != 0 && expiry < g_get_real_time () / G_USEC_PER_SEC))
    return;
  g_autofree char *pair = g_strconcat (fields[5], "=", fields[6], NULL);
  join_cookies (cookies, pair);
}

/* A file that is not there yet is one that an earlier command would have written. */
static void
read_jar (Headers *self, const char *name, GString *cookies)
{
  g_autoptr (RunnHttpUrl) url = runn_http_url_parse (self->sketch->origin, NULL);
  g_auto (GStrv) lines = url == NULL || *name == '\0' ? NULL : load_lines (self, name, NULL);
  gsize length = cookies->len;
  for (GStrv line = lines; line != NULL && *line != NULL; line++)
    read_jar_line (*line, url, self->sketch->target, cookies);
  if (cookies->len == length)
    runn_map_set (&self->sketch->request, "useCookie", runn_value_bool (TRUE));
}

static void
add_cookies (Headers *self)
{
  g_autoptr (GString) cookies = g_string_new (NULL);
  for (const RunnCurlSetting *setting = self->transfer->first; setting < self->transfer->end;
       setting++)
    {
      if (setting->meaning != RUNN_CURL_COOKIE)
        continue;
      if (strchr (setting->value, '=') != NULL || runn_holes_exist (setting->value))
        join_cookies (cookies, setting->value);
      else
        read_jar (self, setting->value, cookies);
    }
  add_default (self, "Cookie", "", cookies->len > 0 ? cookies->str : NULL);
  if (runn_curl_get_last (self->transfer, RUNN_CURL_COOKIE_JAR) == NULL)
    return;
  runn_note (self->notes, "--cookie-jar writes no file: a runbook keeps its cookies for the run");
  if (runn_curl_get_last (self->transfer, RUNN_CURL_LOCATION) != NULL)
    runn_map_set (&self->sketch->request, "useCookie", runn_value_bool (TRUE));
}

static void
add_conditions (Headers *self)
{
  const char *etag_file = runn_curl_get_last (self->transfer, RUNN_CURL_ETAG);
  g_auto (GStrv) etag = etag_file == NULL ? NULL : load_lines (self, etag_file, NULL);
  if (etag_file != NULL)
    add_default (self, "If-None-Match", "", etag != NULL && *etag != NULL ? *etag : "\"\"");

  const char *when = runn_curl_get_last (self->transfer, RUNN_CURL_TIME_CONDITION);
  if (when == NULL)
    return;
  g_autoptr (GDateTime) time = soup_date_time_new_from_http_string (when + strspn (when, "+-="));
  g_autofree char *date = time == NULL ? NULL : soup_date_time_to_string (time, SOUP_DATE_HTTP);
  add_default (self, *when == '-' ? "If-Unmodified-Since" : "If-Modified-Since", "", date);
  if (date == NULL)
    runn_note (self->notes, "--time-cond is not an HTTP date, and was left out");
}

static void
add_defaults (Headers *self)
{
  const RunnCurlTransfer *transfer = self->transfer;
  add_default (self, "User-Agent", "", runn_curl_get_last (transfer, RUNN_CURL_AGENT));

  const char *range = runn_curl_get_last (transfer, RUNN_CURL_RANGE);
  g_autofree char *closed =
      range == NULL ? NULL : g_strconcat (range, strchr (range, '-') == NULL ? "-" : "", NULL);
  add_default (self, "Range", "bytes=", closed);

  g_autofree char *referer = g_strdup (runn_curl_get_last (transfer, RUNN_CURL_REFERER));
  if (referer != NULL && g_str_has_suffix (referer, ";auto"))
    *strrchr (referer, ';') = '\0';
  add_default (self, "Referer", "", referer != NULL && *referer != '\0' ? referer : NULL);

  if (runn_curl_get_last (transfer, RUNN_CURL_JSON) != NULL)
    {
      add_default (self, "Content-Type", "", "application/json");
      add_default (self, "Accept", "", "application/json");
    }
}

gboolean
runn_curl_apply_headers (const RunnCurlTransfer *transfer,
                         const char *url_user,
                         RunnSketch *sketch,
                         GError **error)
{
  g_autoptr (GHashTable) named = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Headers self = { transfer, sketch, transfer->reading->notes, named };
  for (const RunnCurlSetting *setting = transfer->first; setting < transfer->end; setting++)
    if (setting->meaning == RUNN_CURL_HEADER && !read_option (&self, setting->value, error))
      return FALSE;
  add_defaults (&self);
  add_authorization (&self, url_user);
  add_conditions (&self);
  add_cookies (&self);
  return TRUE;
}
