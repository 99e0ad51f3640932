#include "config.h"

#include "runn-url-value.h"

#include "runn-encoding.h"

/* What stays unescaped in each part, beyond letters, digits and `-_.~` */
#define IN_USER "$&+,;="
#define IN_HOST "!$&'()*+,;=:[]<>\""
#define IN_PATH "$&+,/:;=@"
#define IN_FRAGMENT IN_PATH "?!()*"
#define UNRESERVED G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_.~"

#define BAD_ESCAPE "it has a broken percent-escape"

RunnValue *
runn_percent_decode (const char *text, gssize length)
{
  g_autoptr (GBytes) bytes = g_uri_unescape_bytes (text, length, NULL, NULL);
  return bytes == NULL ? NULL
                       : runn_value_new_string (g_bytes_get_data (bytes, NULL),
                                                (gssize) g_bytes_get_size (bytes));
}

static void
append_escaped (GString *out, RunnValue *text, const char *allowed)
{
  runn_percent_encode (out, runn_value_get_string (text), runn_value_get_length (text), allowed);
}

static void
set (RunnValue **url, const char *field, RunnValue *value_take)
{
  runn_value_replace (url, runn_map_with (*url, field, value_take));
}

static void
set_text (RunnValue **url, const char *field, const char *text)
{
  set (url, field, runn_value_new_string (text, -1));
}

/* The raw field keeps the written form only where escaping the decoded one would not give it. */
static gboolean
set_escaped (RunnValue **url,
             const char *field,
             const char *raw_field,
             const char *text,
             const char *allowed)
{
  RunnValue *decoded = runn_percent_decode (text, -1);
  if (decoded == NULL)
    return FALSE;
  g_autoptr (GString) usual = g_string_new (NULL);
  append_escaped (usual, decoded, allowed);
  set (url, field, decoded);
  set_text (url, raw_field, strcmp (usual->str, text) == 0 ? "" : text);
  return TRUE;
}

RunnValue *
runn_url_value_with_path (RunnValue *url, const char *escaped_path)
{
  g_autoptr (RunnValue) copy = runn_value_ref (url);
  return set_escaped (&copy, "Path", "RawPath", escaped_path, IN_PATH) ? g_steal_pointer (&copy)
                                                                       : NULL;
}

/* Ends @text at the first @separator, and gives what follows, or NULL. */
static char *
cut_off (char *text, char separator)
{
  char *found = strchr (text, separator);
  if (found != NULL)
    *found++ = '\0';
  return found;
}

/* Each of these gives a problem, or NULL. */
static const char *
read_user (RunnValue **url, char *text)
{
  const char *written_password = cut_off (text, ':');
  g_autoptr (RunnValue) name = runn_percent_decode (text, -1);
  g_autoptr (RunnValue) password =
      written_password != NULL ? runn_percent_decode (written_password, -1) : runn_value_null ();
  if (name == NULL || password == NULL)
    return BAD_ESCAPE;
  set (url, "User",
       runn_map_new (RUNN_ROLE_URL_USER, "username", g_steal_pointer (&name), "password",
                     g_steal_pointer (&password), NULL));
  return NULL;
}

static const char *
read_authority (RunnValue **url, char *text)
{
  char *at_sign = strrchr (text, '@');
  const char *host = at_sign != NULL ? at_sign + 1 : text;
  const char *after_address = *host == '[' ? strrchr (host, ']') : host;
  if (after_address == NULL)
    return "its address lacks a `]`";
  const char *port = strrchr (after_address, ':');
  if (port != NULL && port[1 + strspn (port + 1, G_CSET_DIGITS)] != '\0')
    return "its port is not a number";
  if (strpbrk (host, " \\^`{|}") != NULL)
    return "its host has a character that no host can have";

  RunnValue *decoded = runn_percent_decode (host, -1);
  if (decoded == NULL)
    return BAD_ESCAPE;
  set (url, "Host", decoded);
  if (at_sign == NULL)
    return NULL;
  *at_sign = '\0';
  return read_user (url, text);
}

static const char *
read_hierarchy (RunnValue **url, const char *rest, gboolean has_scheme)
{
  if (*rest != '/' && has_scheme)
    {
      set_text (url, "Opaque", rest);
      return NULL;
    }
  if (rest[strcspn (rest, ":/")] == ':')
    return "it has a colon but no scheme";

  if (g_str_has_prefix (rest, "//") && (has_scheme || rest[2] != '/'))
    {
      g_autofree char *authority = g_strndup (rest + 2, strcspn (rest + 2, "/"));
      rest += 2 + strlen (authority);
      const char *problem = read_authority (url, authority);
      if (problem != NULL)
        return problem;
    }
  else
    set (url, "OmitHost", runn_value_bool (has_scheme));
  return set_escaped (url, "Path", "RawPath", rest, IN_PATH) ? NULL : BAD_ESCAPE;
}

static const char *
read_url (RunnValue **url, char *text)
{
  const char *fragment = cut_off (text, '#');
  for (const char *at = text; *at != '\0'; at++)
    if (g_ascii_iscntrl (*at))
      return "it has a control character";
  if (!set_escaped (url, "Fragment", "RawFragment", fragment != NULL ? fragment : "", IN_FRAGMENT))
    return BAD_ESCAPE;

  const char *query = cut_off (text, '?');
  set_text (url, "RawQuery", query != NULL ? query : "");
  set (url, "ForceQuery", runn_value_bool (query != NULL && *query == '\0'));

  g_autofree char *scheme = g_uri_parse_scheme (text);
  if (scheme != NULL)
    set (url, "Scheme", runn_value_new_string_take (g_ascii_strdown (scheme, -1)));
  return read_hierarchy (url, scheme != NULL ? text + strlen (scheme) + 1 : text, scheme != NULL);
}

RunnValue *
runn_url_value_parse (const char *text, const char **problem)
{
  static const char *const texts[] = { "Scheme", "Opaque", "Host", "Path", "RawPath" };
  g_autoptr (RunnValue) url = runn_map_new (RUNN_ROLE_URL, "User", runn_value_null (), "OmitHost",
                                            runn_value_bool (FALSE), NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    set_text (&url, texts[i], "");

  g_autofree char *copy = g_strdup (text);
  *problem = read_url (&url, copy);
  return *problem == NULL ? g_steal_pointer (&url) : NULL;
}

static void
append_field (GString *out,
              RunnValue *url,
              const char *field,
              const char *raw_field,
              const char *allowed)
{
  const char *raw = runn_map_get_string (url, raw_field);
  if (*raw != '\0' && raw[strspn (raw, UNRESERVED IN_FRAGMENT "'[]%")] == '\0')
    g_string_append (out, raw);
  else
    append_escaped (out, runn_map_get (url, field), allowed);
}

void
runn_url_value_append_path (GString *out, RunnValue *url)
{
  append_field (out, url, "Path", "RawPath", IN_PATH);
}

void
runn_url_value_append_query (GString *out, RunnValue *url)
{
  const char *query = runn_map_get_string (url, "RawQuery");
  if (*query != '\0' || runn_value_is_true (runn_map_get (url, "ForceQuery")))
    g_string_append_printf (out, "?%s", query);
}

static gboolean
has (RunnValue *url, const char *field)
{
  return runn_value_get_length (runn_map_get (url, field)) > 0;
}

static void
append_authority (GString *out, RunnValue *url, gboolean hides_password)
{
  RunnValue *user = runn_map_get (url, "User"), *password = runn_map_get (user, "password");
  if (has (url, "Host") || !runn_value_is_nothing (user) ||
      (has (url, "Scheme") && has (url, "Path") &&
       !runn_value_is_true (runn_map_get (url, "OmitHost"))))
    g_string_append (out, "//");
  if (!runn_value_is_nothing (user))
    {
      append_escaped (out, runn_map_get (user, "username"), IN_USER);
      if (!runn_value_is_nothing (password) && hides_password)
        g_string_append (out, ":xxxxx");
      else if (!runn_value_is_nothing (password))
        append_escaped (g_string_append_c (out, ':'), password, IN_USER);
      g_string_append_c (out, '@');
    }
  append_escaped (out, runn_map_get (url, "Host"), IN_HOST);
}

void
runn_url_value_append (GString *out, RunnValue *url, gboolean hides_password)
{
  if (has (url, "Scheme"))
    g_string_append_printf (out, "%s:%s", runn_map_get_string (url, "Scheme"),
                            runn_map_get_string (url, "Opaque"));
  if (!has (url, "Opaque"))
    {
      append_authority (out, url, hides_password);
      if (has (url, "Host") && has (url, "Path") && *runn_map_get_string (url, "Path") != '/')
        g_string_append_c (out, '/');
      runn_url_value_append_path (out, url);
    }
  runn_url_value_append_query (out, url);
  if (has (url, "Fragment"))
    append_field (g_string_append_c (out, '#'), url, "Fragment", "RawFragment", IN_FRAGMENT);
}
