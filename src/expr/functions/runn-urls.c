#include "config.h"

#include "runn-call-private.h"

#include "runn-encoding.h"
#include "runn-url-value.h"

static const char *
field (RunnValue *url, const char *name)
{
  return runn_map_get_string (url, name);
}

static RunnValue *
parse (RunnCall *call)
{
  const char *problem;
  RunnValue *url = runn_url_value_parse (runn_call_get_string (call, 0), &problem);
  return url != NULL ? url : runn_call_fail (call, "this is not a URL: %s", problem);
}

/* The variant is whether to give the port or the name. */
static RunnValue *
split_host (RunnCall *call)
{
  const char *host = field (call->receiver, "Host"), *colon = strrchr (host, ':');
  gboolean has_port = colon != NULL && strchr (colon, ']') == NULL;
  if (call->variant)
    return runn_value_new_string (has_port ? colon + 1 : "", -1);
  gssize length = has_port ? colon - host : (gssize) strlen (host);
  return length >= 2 && *host == '[' ? runn_value_new_string (host + 1, length - 2)
                                     : runn_value_new_string (host, length);
}

/* The variant is whether to hide the password. */
static RunnValue *
to_string (RunnCall *call)
{
  GString *text = g_string_new (NULL);
  runn_url_value_append (text, call->receiver, call->variant);
  return runn_value_new_from_gstring (text);
}

static GString *
dup_path (RunnValue *url)
{
  GString *path = g_string_new (NULL);
  runn_url_value_append_path (path, url);
  return path;
}

static RunnValue *
escaped_path (RunnCall *call)
{
  return runn_value_new_from_gstring (dup_path (call->receiver));
}

static RunnValue *
request_uri (RunnCall *call)
{
  GString *text = g_string_append (dup_path (call->receiver), field (call->receiver, "Opaque"));
  if (text->len == 0)
    g_string_append_c (text, '/');
  runn_url_value_append_query (text, call->receiver);
  return runn_value_new_from_gstring (text);
}

static RunnValue *
is_absolute (RunnCall *call)
{
  return runn_value_bool (*field (call->receiver, "Scheme") != '\0');
}

/* The result starts with a slash. */
static GString *
remove_dot_segments (const char *path, gboolean keeps_empty_ones)
{
  GString *out = g_string_new (NULL);
  g_auto (GStrv) segments = g_strsplit (path + (*path == '/'), "/", -1);
  for (char **segment = segments; *segment != NULL; segment++)
    {
      gboolean is_parent = strcmp (*segment, "..") == 0;
      gboolean is_dots = is_parent || strcmp (*segment, ".") == 0;
      if (is_parent && out->len > 0)
        g_string_truncate (out, strrchr (out->str, '/') - out->str);
      if (!is_dots && (**segment != '\0' || keeps_empty_ones || segment[1] == NULL))
        g_string_append_printf (out, "/%s", *segment);
      else if (is_dots && keeps_empty_ones && segment[1] == NULL)
        g_string_append_c (out, '/');
    }
  return out->len == 0 && *path != '\0' ? g_string_append_c (out, '/') : out;
}

static RunnValue *
join_path (RunnCall *call)
{
  g_autoptr (GString) path = dup_path (call->receiver);
  gboolean is_relative = *path->str != '/';
  for (guint i = 0; i < call->n_arguments; i++)
    if (runn_call_get_length (call, i) > 0)
      g_string_append_printf (path, "/%s", runn_call_get_string (call, i));
  g_autoptr (GString) clean = remove_dot_segments (path->str, FALSE);
  RunnValue *url =
      runn_url_value_with_path (call->receiver, clean->str + (is_relative && clean->len > 0));
  return url != NULL ? url : runn_call_fail (call, "a part has a broken percent-escape");
}

static void
inherit (RunnValue **url, RunnValue *base, const char *name)
{
  runn_value_replace (url, runn_map_with (*url, name, runn_value_ref (runn_map_get (base, name))));
}

/* RFC 3986, section 5.2 */
static RunnValue *
resolve (RunnCall *call)
{
  RunnValue *base = call->receiver;
  g_autoptr (RunnValue) url = parse (call);
  if (url == NULL)
    return NULL;
  g_autoptr (GString) path = dup_path (url);
  gboolean has_scheme = *field (url, "Scheme") != '\0';
  if (!has_scheme)
    inherit (&url, base, "Scheme");
  if (!has_scheme && *field (url, "Host") == '\0')
    {
      g_autoptr (GString) base_path = dup_path (base);
      const char *slash = strrchr (base_path->str, '/');
      inherit (&url, base, "Host");
      inherit (&url, base, "User");
      if (path->len == 0 && *field (url, "RawQuery") == '\0' &&
          !runn_value_is_true (runn_map_get (url, "ForceQuery")))
        inherit (&url, base, "RawQuery");
      if (path->len == 0)
        g_string_assign (path, base_path->str);
      else if (*path->str != '/' && slash != NULL)
        g_string_prepend_len (path, base_path->str, slash + 1 - base_path->str);
    }
  g_autoptr (GString) clean = remove_dot_segments (path->str, TRUE);
  return runn_url_value_with_path (url, clean->str);
}

/* A pair with a broken escape or a semicolon is left out. */
static RunnValue *
parse_query (RunnCall *call)
{
  g_autoptr (RunnValue) query = runn_value_empty_map ();
  g_auto (GStrv) pairs = g_strsplit (field (call->receiver, "RawQuery"), "&", -1);
  for (char **pair = pairs; *pair != NULL; pair++)
    {
      gsize length = strcspn (g_strdelimit (*pair, "+", ' '), "=");
      g_autoptr (RunnValue) name = runn_percent_decode (*pair, (gssize) length);
      g_autoptr (RunnValue) value =
          runn_percent_decode (*pair + length + ((*pair)[length] == '='), -1);
      if (**pair == '\0' || name == NULL || value == NULL || strchr (*pair, ';') != NULL)
        continue;
      RunnValue *values = runn_map_lookup (query, name);
      values = runn_list_with_appended (values != NULL ? values : runn_value_empty_list (),
                                        g_steal_pointer (&value));
      runn_value_replace (&query, runn_map_with_entry (query, name, values));
    }
  return runn_value_with_role (g_steal_pointer (&query), RUNN_ROLE_QUERY);
}

static RunnValue *
get_username (RunnCall *call)
{
  return runn_value_ref (runn_map_get (call->receiver, "username"));
}

static RunnValue *
query_get (RunnCall *call)
{
  RunnValue *values = runn_map_lookup (call->receiver, call->arguments[0]);
  return values != NULL ? runn_value_ref (runn_list_get (values, 0))
                        : runn_value_new_string ("", 0);
}

static RunnValue *
query_has (RunnCall *call)
{
  return runn_value_bool (runn_map_lookup (call->receiver, call->arguments[0]) != NULL);
}

static void
append_encoded (GString *out, const char *before, RunnValue *text)
{
  runn_query_encode (g_string_append (out, before), runn_value_get_string (text),
                     runn_value_get_length (text));
}

static RunnValue *
query_encode (RunnCall *call)
{
  g_autofree guint *order = runn_map_dup_sorted_order (call->receiver);
  GString *text = g_string_new (NULL);
  for (gsize i = 0; i < runn_value_get_length (call->receiver); i++)
    {
      RunnValue *values = runn_map_get_value (call->receiver, order[i]);
      for (gsize j = 0; j < runn_value_get_length (values); j++)
        {
          append_encoded (text, text->len > 0 ? "&" : "",
                          runn_map_get_key (call->receiver, order[i]));
          append_encoded (text, "=", runn_list_get (values, j));
        }
    }
  return runn_value_new_from_gstring (text);
}

static const RunnFunctionRow rows[] = {
  { "url(text: string): url", parse, 0,
    "Reads a URL or a reference. Its fields are `Scheme`, `Opaque`, `User`, `Host`, `Path`, `RawPath`, `RawQuery` and `Fragment`." },
  { "url.Hostname(): string", split_host, FALSE, "The host without its port and brackets." },
  { "url.Port(): string", split_host, TRUE, "The port as written, or `\"\"`." },
  { "url.Query(): query", parse_query, 0, "A map from each parameter to the list of its values." },
  { "url.String(): string", to_string, FALSE, "The URL as text." },
  { "url.Redacted(): string", to_string, TRUE, "The URL as text, with `xxxxx` for its password." },
  { "url.RequestURI(): string", request_uri, 0, "The escaped path and the query." },
  { "url.EscapedPath(): string", escaped_path, 0, "The path with its percent-escapes." },
  { "url.IsAbs(): bool", is_absolute, 0, "Whether it has a scheme." },
  { "url.JoinPath(parts...: string): url", join_path, 0,
    "The URL with these parts added to its path, and `.` and `..` resolved." },
  { "url.Parse(reference: string): url", resolve, 0, "Where a link on this URL leads." },
  { "user.Username(): string", get_username, 0, "The name in a URL's `User`." },
  { "query.Get(name: string): string", query_get, 0, "The parameter's first value, or `\"\"`." },
  { "query.Has(name: string): bool", query_has, 0, "Whether the parameter is there." },
  { "query.Encode(): string", query_encode, 0, "The query as text, sorted by name." },
};

RUNN_DEFINE_FUNCTIONS (url, "URLs, headers and cookies", RUNN_TRAIT_NONE, rows);
