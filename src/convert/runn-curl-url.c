#include "config.h"

#include "runn-curl.h"

#include "runn-error.h"
#include "runn-hole.h"
#include "runn-http-url.h"

#define MAX_GLOBBED_URLS 1000

static void
add_range (GPtrArray *choices, GStrv bounds)
{
  gboolean is_letters = g_ascii_isalpha (*bounds[1]);
  guint64 first = is_letters ? (guchar) *bounds[1] : g_ascii_strtoull (bounds[1], NULL, 10);
  guint64 last = is_letters ? (guchar) *bounds[2] : g_ascii_strtoull (bounds[2], NULL, 10);
  guint64 stride = bounds[3] == NULL ? 1 : g_ascii_strtoull (bounds[3], NULL, 10);
  for (guint64 n = first; n <= last && choices->len <= MAX_GLOBBED_URLS; n += MAX (stride, 1))
    g_ptr_array_add (choices, is_letters ? g_strdup_printf ("%c", (char) n)
                                         : g_strdup_printf ("%0*" G_GUINT64_FORMAT,
                                                            (int) strlen (bounds[1]), n));
}

/* Adds what the glob or text at *@at stands for, and moves past it. Brackets that curl would refuse
 * are text. */
static void
read_choices (const char **at, GPtrArray *choices)
{
  const char *start = *at;
  gsize inside = strcspn (start + 1, "{}[]");
  g_autofree char *text = g_strndup (start + 1, inside);
  if (*start == '{' && start[inside + 1] == '}' && inside > 0)
    {
      g_auto (GStrv) words = g_strsplit (text, ",", -1);
      for (GStrv word = words; *word != NULL; word++)
        g_ptr_array_add (choices, g_strdup (*word));
    }
  else if (*start == '[' && start[inside + 1] == ']')
    {
      g_autoptr (GRegex) range = g_regex_new (
          "^(?|(\\d{1,18})-(\\d{1,18})|([a-z])-([a-z])|([A-Z])-([A-Z]))(?::(\\d{1,9}))?$",
          G_REGEX_RAW, 0, NULL);
      g_autoptr (GMatchInfo) match = NULL;
      g_auto (GStrv) bounds =
          g_regex_match (range, text, 0, &match) ? g_match_info_fetch_all (match) : NULL;
      if (bounds != NULL)
        add_range (choices, bounds);
    }

  if (choices->len > 0)
    {
      *at += inside + 2;
      return;
    }
  start += *start == '\\' && start[1] != '\0' && strchr ("{}[]", start[1]) != NULL;
  *at = start + 1 + strcspn (start + 1, "{[\\");
  g_ptr_array_add (choices, g_strndup (start, *at - start));
}

GPtrArray *
runn_curl_expand_globs (const char *url, GError **error)
{
  g_autoptr (GPtrArray) urls = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (urls, g_strdup (""));
  while (*url != '\0')
    {
      g_autoptr (GPtrArray) choices = g_ptr_array_new_with_free_func (g_free);
      read_choices (&url, choices);
      if ((guint64) urls->len * choices->len > MAX_GLOBBED_URLS)
        {
          g_set_error (error, RUNN_ERROR, RUNN_ERROR_LIMIT,
                       "the URL's ranges stand for more than %d requests; use a step with `loop`",
                       MAX_GLOBBED_URLS);
          return NULL;
        }
      g_autoptr (GPtrArray) starts = urls;
      urls = g_ptr_array_new_with_free_func (g_free);
      for (guint i = 0; i < starts->len; i++)
        for (guint j = 0; j < choices->len; j++)
          g_ptr_array_add (urls, g_strconcat (starts->pdata[i], choices->pdata[j], NULL));
    }
  return g_steal_pointer (&urls);
}

/* "" if a variable must hold the scheme. */
static char *
read_scheme (const RunnCurlTransfer *self, const char **url)
{
  gsize length = strspn (*url, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+");
  if (g_str_has_prefix (*url + length, "://"))
    {
      *url += length + 3;
      return g_ascii_strdown (*url - length - 3, (gssize) length + 3);
    }
  const char *scheme = runn_curl_get_last (self, RUNN_CURL_SCHEME);
  g_auto (RunnHole) hole = { 0 };
  if (scheme == NULL && runn_holes_lead (*url) && runn_hole_find (*url, &hole) &&
      !g_str_has_suffix (hole.source, "HOST"))
    return g_strdup ("");
  return g_strconcat (scheme != NULL ? scheme : "http", "://", NULL);
}

static char *
new_target (const RunnCurlTransfer *self, const char *rest, gboolean is_whole_url_unknown)
{
  const char *given = runn_curl_get_last (self, RUNN_CURL_TARGET);
  if (given != NULL && *given != '/')
    runn_note (self->reading->notes, "--request-target is not a path, and was left out");
  else if (given != NULL)
    rest = given;

  g_autofree char *target = g_strndup (rest, strcspn (rest, "#"));
  const char *slashes = strstr (target, "//");
  if (slashes != NULL && slashes < target + strcspn (target, "?"))
    runn_note (self->reading->notes, "a step sends // in a path as one slash");
  if (is_whole_url_unknown && *target != '/')
    return g_steal_pointer (&target);
  g_autofree char *text =
      g_utf8_validate (target, -1, NULL)
          ? g_strdup (target)
          : g_uri_escape_string (target, "%" G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "?", TRUE);
  return g_strconcat ("/", text + strspn (text, "/"), NULL);
}

gboolean
runn_curl_apply_url (const RunnCurlTransfer *self,
                     const char *url,
                     RunnSketch *sketch,
                     char **user,
                     GError **error)
{
  g_autofree char *scheme = read_scheme (self, &url);
  g_autofree char *authority = g_strndup (url, strcspn (url, "/?#"));
  const char *at_sign = strrchr (authority, '@');
  if (at_sign != NULL)
    {
      g_autofree char *written = g_strndup (authority, at_sign - authority);
      g_autofree char *decoded = g_uri_unescape_string (written, NULL);
      *user = g_strconcat (decoded != NULL ? decoded : written,
                           strchr (written, ':') == NULL ? ":" : "", NULL);
    }
  sketch->origin = g_strconcat (scheme, at_sign != NULL ? at_sign + 1 : authority, NULL);
  sketch->target = new_target (self, url + strlen (authority), *scheme == '\0');
  if (runn_holes_exist (sketch->origin))
    return TRUE;

  g_autoptr (RunnHttpUrl) parsed = runn_http_url_parse (sketch->origin, NULL);
  return parsed != NULL ||
         runn_refuse (error, "\"%s\" is not the start of an http or https URL", sketch->origin);
}

/* Takes `host:port:` off *@rule if it is that of @url. An empty host or port fits any. */
static gboolean
skip_fitting_source (const char **rule, const RunnHttpUrl *url)
{
  g_auto (GStrv) parts = g_strsplit (*rule + (**rule == '+'), ":", 3);
  if (g_strv_length (parts) < 3)
    return FALSE;
  *rule += strlen (*rule) - strlen (parts[2]);
  return (*parts[0] == '\0' || g_str_equal (parts[0], "*") ||
          g_ascii_strcasecmp (parts[0], url->host) == 0) &&
         (*parts[1] == '\0' || g_ascii_strtoll (parts[1], NULL, 10) == url->port);
}

/* Where the first fitting --connect-to, or else --resolve, sends @url. */
static char *
find_route (const RunnCurlTransfer *self, RunnCurlMeaning meaning, const RunnHttpUrl *url)
{
  for (const RunnCurlSetting *setting = self->first; setting < self->end; setting++)
    {
      const char *target = setting->value;
      if (setting->meaning != meaning || !skip_fitting_source (&target, url))
        continue;
      int length = (int) strcspn (target, ",");
      if (meaning == RUNN_CURL_RESOLVE && *target != '[' && strchr (target, ':') != NULL)
        return g_strdup_printf ("[%.*s]:%d", length, target, url->port);
      if (meaning == RUNN_CURL_RESOLVE && *target == '[')
        return g_strdup_printf ("%.*s:%d", length, target, url->port);
      length -= g_str_has_suffix (target, ":");
      return g_strdup_printf ("%s%.*s", *target == ':' ? url->host : "", length, target);
    }
  return NULL;
}

void
runn_curl_apply_routes (const RunnCurlTransfer *self, RunnSketch *sketch)
{
  if (runn_curl_get_last (self, RUNN_CURL_RESOLVE) == NULL &&
      runn_curl_get_last (self, RUNN_CURL_CONNECT_TO) == NULL)
    return;
  g_autoptr (RunnHttpUrl) url =
      runn_holes_exist (sketch->origin) ? NULL : runn_http_url_parse (sketch->origin, NULL);
  char *route = url == NULL ? NULL : find_route (self, RUNN_CURL_CONNECT_TO, url);
  if (url != NULL && route == NULL)
    route = find_route (self, RUNN_CURL_RESOLVE, url);
  if (route != NULL)
    runn_map_set (&sketch->host_rules, url->host, runn_value_new_string_take (route));
  else
    runn_note (self->reading->notes, "no --resolve or --connect-to fits %s, so they were left out",
               sketch->origin);
}
