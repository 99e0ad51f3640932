#include "config.h"

#include "runn-mask-private.h"

#include "runn-format.h"

typedef struct
{
  RunnMask *mask;
  RunnMaskStyle style;
  gboolean is_request;
} Walk;

static RunnValue *
mask_value (const Walk *self, RunnValue *value, gboolean is_credential, guint depth);

static gboolean
names_credential (RunnValue *key)
{
  const char *name = runn_value_get_string (key);
  return g_ascii_strcasecmp (name, "Authorization") == 0 ||
         g_ascii_strcasecmp (name, "Proxy-Authorization") == 0;
}

/* The length of `Bearer ` in `Bearer abc`; 0 if there is no scheme. */
static gsize
measure_scheme (const char *header)
{
  gsize word = strcspn (header, " ");
  return header[word] == '\0' ? 0 : word + strspn (header + word, " ");
}

static RunnValue *
mask_scalar (const Walk *self, RunnValue *value, gboolean is_key, gboolean is_credential)
{
  g_autoptr (RunnValue) text = runn_value_to_text (value);
  const char *data = runn_value_get_string (text);
  g_autoptr (GString) masked =
      runn_mask_replace (self->mask, data, runn_value_get_length (text), self->style, is_key);
  if (masked == NULL && is_credential && *data != '\0')
    return runn_value_new_printf ("%.*s%s", (int) measure_scheme (data), data,
                                  self->style == RUNN_MASK_AS_VARIABLES
                                      ? "${AUTHORIZATION}"
                                      : runn_mask_get_stand_in (self->style));
  if (masked == NULL)
    return runn_value_ref (value);
  if (runn_value_is (value, RUNN_VALUE_BYTES))
    return runn_value_new_bytes (masked->str, masked->len);
  return runn_value_new_from_gstring (g_steal_pointer (&masked));
}

static RunnValue *
mask_list (const Walk *self, RunnValue *list, gboolean is_credential, guint depth)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  gboolean has_changed = FALSE;
  for (gsize i = 0; i < runn_value_get_length (list); i++)
    {
      runn_builder_add (&builder,
                        mask_value (self, runn_list_get (list, i), is_credential, depth + 1));
      has_changed |= builder.items[i] != runn_list_get (list, i);
    }
  return has_changed ? runn_builder_end_list (&builder) : runn_value_ref (list);
}

static RunnValue *
mask_map (const Walk *self, RunnValue *map, guint depth)
{
  gboolean is_record = runn_value_get_role (map) == RUNN_ROLE_RECORD;
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  gboolean has_changed = FALSE;
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    {
      RunnValue *key = runn_map_get_key (map, i);
      RunnValue *value = runn_map_get_value (map, i);
      if (runn_map_hides (map, value))
        {
          has_changed = TRUE;
          continue;
        }
      gboolean is_ours =
          is_record && (runn_value_is_number (value) || runn_value_is (value, RUNN_VALUE_BOOL) ||
                        runn_value_is (value, RUNN_VALUE_DURATION));
      g_autoptr (RunnValue) masked_key =
          is_record ? runn_value_ref (key) : mask_scalar (self, key, TRUE, FALSE);
      RunnValue *masked =
          is_ours ? runn_value_ref (value)
                  : mask_value (self, value, self->is_request && names_credential (key), depth + 1);
      has_changed |= masked_key != key || masked != value;
      runn_builder_put_entry (&builder, masked_key, masked);
    }
  return has_changed
             ? runn_value_with_role (runn_builder_end_map (&builder), runn_value_get_role (map))
             : runn_value_ref (map);
}

static RunnValue *
mask_value (const Walk *self, RunnValue *value, gboolean is_credential, guint depth)
{
  if (depth > 2 * RUNN_MAX_DEPTH)
    return runn_value_new_string (runn_mask_get_stand_in (self->style), -1);
  if (runn_value_get_role (value) == RUNN_ROLE_TICKET)
    return runn_value_ref (value);
  if (runn_value_is (value, RUNN_VALUE_LIST))
    return mask_list (self, value, is_credential, depth);
  if (runn_value_is (value, RUNN_VALUE_MAP))
    return mask_map (self, value, depth);
  /* A bool has too few values to keep a secret, and "e" would hide them all. */
  if (runn_value_is_nothing (value) || runn_value_is (value, RUNN_VALUE_BOOL))
    return value;
  return mask_scalar (self, value, FALSE, is_credential);
}

RunnValue *
runn_mask_value (RunnMask *self, RunnValue *value, RunnMaskStyle style)
{
  if (value == NULL)
    return NULL;
  return runn_mask_is_empty (self) ? runn_value_ref (value)
                                   : mask_value (&(Walk){ self, style, FALSE }, value, FALSE, 0);
}

RunnValue *
runn_mask_request (RunnMask *self, RunnValue *value, RunnMaskStyle style)
{
  return value == NULL ? NULL : mask_value (&(Walk){ self, style, TRUE }, value, FALSE, 0);
}

/* `scheme://user:password@host`, and the short `scheme:user:password@host` of a DSN. A password
 * that was pasted in may hold anything, so it reaches to the last @. */
static void
add_url_password (RunnMask *self, const char *url)
{
  const char *user = url + strspn (url, G_CSET_a_2_z G_CSET_DIGITS "+");
  const char *at = strrchr (url, '@');
  if (user == url || *user != ':' || at == NULL)
    return;
  user += g_str_has_prefix (user, "://") ? 3 : 1;
  const char *colon = user + strcspn (user, ":/");
  gboolean is_port = *colon == ':' && colon[1 + strspn (colon + 1, G_CSET_DIGITS)] == '/';
  if (colon > at || *colon != ':' || is_port)
    return;

  g_autofree char *password = g_strndup (colon + 1, at - colon - 1);
  g_autofree char *decoded = g_uri_unescape_string (password, NULL);
  runn_mask_add_credential (self, ":", password, "@", "PASSWORD");
  if (decoded != NULL)
    runn_mask_add_credential (self, ":", decoded, "@", "PASSWORD");
}

/* `user:password@tcp(host)/database`, as Go programs write it. */
static void
add_go_password (RunnMask *self, const char *dsn)
{
  const char *colon = strchr (dsn, ':');
  const char *at = strrchr (dsn, '@');
  if (colon == NULL || at == NULL || colon > at || g_str_has_prefix (colon, "://") ||
      !(g_str_has_prefix (at, "@tcp(") || g_str_has_prefix (at, "@unix(")))
    return;
  g_autofree char *password = g_strndup (colon + 1, at - colon - 1);
  runn_mask_add_credential (self, ":", password, "@", "PASSWORD");
}

static void
add_query_password (RunnMask *self, const char *url)
{
  const char *query = strchr (url, '?');
  const char *name = query == NULL ? NULL : strstr (query, "password=");
  if (name == NULL)
    return;
  const char *start = name + strlen ("password=");
  g_autofree char *password = g_strndup (start, strcspn (start, "&"));
  runn_mask_add_credential (self, "password=", password, "", "PASSWORD");
}

static void
add_credentials (RunnMask *self, RunnValue *value, gboolean is_credential)
{
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  if (is_map || runn_value_is (value, RUNN_VALUE_LIST))
    {
      for (gsize i = 0; i < runn_value_get_length (value); i++)
        add_credentials (self, is_map ? runn_map_get_value (value, i) : runn_list_get (value, i),
                         is_map ? names_credential (runn_map_get_key (value, i)) : is_credential);
      return;
    }
  const char *text = runn_value_is (value, RUNN_VALUE_STRING) ? runn_value_get_string (value) : "";
  if (*text == '\0' || strstr (text, "{{") != NULL)
    return;
  if (is_credential)
    {
      g_autofree char *scheme = g_strndup (text, measure_scheme (text));
      runn_mask_add_credential (self,
                                *scheme != '\0' ? scheme : "uthorization: ", text + strlen (scheme),
                                "", "AUTHORIZATION");
      return;
    }
  add_url_password (self, text);
  add_go_password (self, text);
  add_query_password (self, text);
}

void
runn_mask_add_credentials_in (RunnMask *self, RunnValue *value)
{
  add_credentials (self, value, FALSE);
}
