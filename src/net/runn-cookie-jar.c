#include "config.h"

#include "runn-cookie-jar.h"

#include <libsoup/soup.h>

#include "runn-cookie.h"

/* A jar lists entries {cookie, domain, path, is_host_only, expiry}, oldest first. An expired one
 * stays until it is pushed out, so that `cookies[domain]` is still a map after a logout. */

#define MAX_COOKIES 3000

static gint64
get_now (void)
{
  return g_get_real_time () / G_USEC_PER_SEC;
}

static gboolean
is_expired (RunnValue *entry, gint64 now)
{
  return runn_value_get_integer (runn_map_get (entry, "expiry")) <= now;
}

static RunnValue *
get_field (RunnValue *entry, const char *name)
{
  return runn_map_get (runn_map_get (entry, "cookie"), name);
}

RunnValue *
runn_cookie_jar_describe (RunnValue *jar)
{
  if (runn_value_get_length (jar) == 0)
    return runn_value_null ();

  gint64 now = get_now ();
  RunnValue *domains = runn_value_empty_map ();
  for (gsize i = 0; i < runn_value_get_length (jar); i++)
    {
      RunnValue *entry = runn_list_get (jar, i);
      RunnValue *domain = get_field (entry, "Domain");
      RunnValue *names = runn_map_lookup (domains, domain);
      names = names != NULL ? runn_value_ref (names) : runn_value_empty_map ();
      if (!is_expired (entry, now))
        runn_value_replace (&names,
                            runn_map_with_entry (names, get_field (entry, "Name"),
                                                 runn_value_ref (runn_map_get (entry, "cookie"))));
      runn_value_replace (&domains, runn_map_with_entry (domains, domain, names));
    }
  return domains;
}

/* NULL if @host may not set this cookie. */
static RunnValue *
new_entry (RunnValue *cookie, gboolean has_domain, const char *host)
{
  const char *written = has_domain ? runn_map_get_string (cookie, "Domain") : host;
  g_autofree char *domain = g_ascii_strdown (written + (*written == '.'), -1);
  if (*domain == '\0' || !runn_host_is_within (host, domain))
    return NULL;
  gboolean is_host_only = !has_domain || soup_tld_domain_is_public_suffix (domain);
  if (is_host_only && !g_str_equal (host, domain))
    return NULL;

  const char *path = runn_map_get_string (cookie, "Path");
  g_auto (RunnBuilder) entry = RUNN_BUILDER_INIT;
  runn_builder_put (&entry, "cookie", runn_value_ref (cookie));
  runn_builder_put (&entry, "domain", runn_value_new_string (domain, -1));
  runn_builder_put (&entry, "path", runn_value_new_string (*path == '/' ? path : "/", -1));
  runn_builder_put (&entry, "is_host_only", runn_value_bool (is_host_only));
  runn_builder_put (&entry, "expiry",
                    runn_value_new_integer (runn_cookie_get_expiry (cookie, get_now ())));
  return runn_builder_end_map (&entry);
}

static gboolean
is_same_cookie (RunnValue *a, RunnValue *b)
{
  return runn_value_equal (get_field (a, "Name"), get_field (b, "Name")) &&
         runn_value_equal (runn_map_get (a, "domain"), runn_map_get (b, "domain")) &&
         runn_value_equal (runn_map_get (a, "path"), runn_map_get (b, "path"));
}

/* The same cookie under another key of `cookies`, such as from another port, stays there to be
 * read, but is no longer sent. */
static RunnValue *
with_entry (RunnValue *old_jar, RunnValue *entry_take)
{
  g_autoptr (RunnValue) jar = runn_value_ref (old_jar);
  gsize length = runn_value_get_length (jar);
  gsize place = length;
  for (gsize i = 0; i < length; i++)
    {
      RunnValue *old = runn_list_get (old_jar, i);
      if (!is_same_cookie (old, entry_take))
        continue;
      if (runn_value_equal (get_field (old, "Domain"), get_field (entry_take, "Domain")))
        place = i;
      else
        runn_value_replace (
            &jar, runn_list_with_item (jar, i,
                                       runn_map_with (old, "is_replaced", runn_value_bool (TRUE))));
    }
  if (place < length)
    return runn_list_with_item (jar, place, entry_take);
  if (length < MAX_COOKIES)
    return runn_list_with_appended (jar, entry_take);

  g_auto (RunnBuilder) newest = RUNN_BUILDER_INIT;
  for (gsize i = 1; i < length; i++)
    runn_builder_add (&newest, runn_value_ref (runn_list_get (jar, i)));
  runn_builder_add (&newest, entry_take);
  return runn_builder_end_list (&newest);
}

RunnValue *
runn_cookie_jar_receive (RunnValue **jar, const RunnHttpUrl *url, RunnValue *lines)
{
  g_auto (RunnBuilder) cookies = RUNN_BUILDER_INIT;
  for (gsize i = 0; lines != NULL && i < runn_value_get_length (lines); i++)
    {
      gboolean has_domain;
      RunnValue *cookie = runn_cookie_parse (runn_value_get_string (runn_list_get (lines, i)),
                                             url->authority, &has_domain);
      if (cookie == NULL)
        continue;
      runn_builder_put_entry (&cookies, runn_map_get (cookie, "Name"), cookie);
      RunnValue *entry = new_entry (cookie, has_domain, url->host);
      if (entry != NULL)
        runn_value_replace (jar, with_entry (*jar, entry));
    }
  return runn_value_with_role (runn_builder_end_map (&cookies), RUNN_ROLE_COOKIES);
}

static gboolean
is_path_within (const char *path, const char *prefix)
{
  gsize length = strlen (prefix);
  return g_str_has_prefix (path, prefix) &&
         (prefix[length - 1] == '/' || path[length] == '/' || path[length] == '\0');
}

static gboolean
goes_to (RunnValue *entry, const RunnHttpUrl *url)
{
  if (runn_map_get (entry, "is_replaced") != NULL)
    return FALSE;
  const char *domain = runn_map_get_string (entry, "domain");
  if (runn_value_is_true (runn_map_get (entry, "is_host_only"))
          ? !g_str_equal (url->host, domain)
          : !runn_host_is_within (url->host, domain))
    return FALSE;
  return is_path_within (url->path, runn_map_get_string (entry, "path")) &&
         (url->is_secure || !runn_value_is_true (get_field (entry, "Secure")) ||
          runn_host_is_loopback (url->host));
}

static int
compare_longest_path_first (gconstpointer a, gconstpointer b)
{
  return (int) runn_value_get_length (runn_map_get (*(RunnValue *const *) b, "path")) -
         (int) runn_value_get_length (runn_map_get (*(RunnValue *const *) a, "path"));
}

RunnValue *
runn_cookie_jar_dup_header (RunnValue *jar, const RunnHttpUrl *url)
{
  gint64 now = get_now ();
  g_autoptr (GPtrArray) entries = g_ptr_array_new ();
  for (gsize i = 0; i < runn_value_get_length (jar); i++)
    if (!is_expired (runn_list_get (jar, i), now) && goes_to (runn_list_get (jar, i), url))
      g_ptr_array_add (entries, runn_list_get (jar, i));
  if (entries->len == 0)
    return NULL;

  g_ptr_array_sort (entries, compare_longest_path_first);
  GString *header = g_string_new (NULL);
  for (guint i = 0; i < entries->len; i++)
    {
      RunnValue *cookie = runn_map_get (entries->pdata[i], "cookie");
      const char *quote = runn_value_is_true (runn_map_get (cookie, "Quoted")) ? "\"" : "";
      g_string_append_printf (header, "%s%s=%s%s%s", i > 0 ? "; " : "",
                              runn_map_get_string (cookie, "Name"), quote,
                              runn_map_get_string (cookie, "Value"), quote);
    }
  return runn_value_new_from_gstring (header);
}
