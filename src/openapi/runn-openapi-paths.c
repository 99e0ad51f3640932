/* Matching the path of a URL to a template. */

#include "config.h"

#include "runn-openapi.h"

#include "runn-error.h"

static RunnValue *
decode (const char *start, const char *end)
{
  return runn_value_new_string_take (g_uri_unescape_segment (start, end, NULL)
                                         ?: g_strndup (start, end - start));
}

/* One spelling for a path: only what would change its structure stays escaped. */
static char *
normalize (const char *path, gsize length)
{
  GString *out = g_string_sized_new (length);
  for (gsize i = 0; i < length; i++)
    {
      gboolean is_escape = path[i] == '%' && i + 2 < length && g_ascii_isxdigit (path[i + 1]) &&
                           g_ascii_isxdigit (path[i + 2]);
      int byte = is_escape
                     ? g_ascii_xdigit_value (path[i + 1]) * 16 + g_ascii_xdigit_value (path[i + 2])
                     : 0;
      gboolean stays = byte == 0 || strchr ("/%{}", byte) != NULL;
      g_string_append_c (out, stays ? path[i] : (char) byte);
      i += stays ? 0 : 2;
    }
  return g_string_free (out, FALSE);
}

/* Where a parameter's text ends: before the fixed text that follows it in its segment. */
static const char *
find_argument_end (const char *path, const char *fixed)
{
  gsize rest = strcspn (path, "/");
  gsize length = strcspn (fixed, "/{");
  if (rest <= length)
    return NULL;
  return fixed[length] == '{' ? memmem (path + 1, rest - 1, fixed, length) : path + rest - length;
}

static gboolean
matches (const char *template, const char *path, RunnBuilder *arguments)
{
  g_autofree char *plain =
      strchr (template, '%') != NULL ? normalize (template, strlen (template)) : NULL;
  template = plain ?: template;
  while (*template != '\0')
    {
      const char *close = *template == '{' ? strchr (template, '}') : NULL;
      if (close == NULL)
        {
          if (*template ++ != *path++)
            return FALSE;
          continue;
        }
      const char *end = find_argument_end (path, close + 1);
      if (end == NULL)
        return FALSE;
      if (arguments != NULL)
        {
          g_autofree char *name = g_strndup (template + 1, close - template - 1);
          runn_builder_put (arguments, name, decode (path, end));
        }
      template = close + 1;
      path = end;
    }
  return *path == '\0';
}

/* Of two templates that match one path, the first to have fixed text where the other has none. */
static gboolean
is_more_specific (const char *a, const char *b)
{
  while (*a != '\0' && (*a == *b || (*a != '{' && *b != '{' && *b != '\0')))
    {
      gboolean is_parameter = *a == '{' && strchr (a, '}') != NULL && strchr (b, '}') != NULL;
      a = (is_parameter ? strchr (a, '}') : a) + 1;
      b = (is_parameter ? strchr (b, '}') : b) + 1;
      if (*a != *b && (*a == '/' || *b == '/'))
        return *b == '/';
    }
  return *a != '\0' && *a != '{';
}

static const char *
match_within_base (RunnOpenapi *self, const char *path, RunnValue **arguments)
{
  GArray *operations = runn_openapi_get_operations (self);
  const char *best = NULL;
  path = *path == '\0' ? "/" : path;
  for (guint i = 0; i < operations->len; i++)
    {
      const char *template = g_array_index (operations, RunnOpenapiOperation, i).path;
      if (matches (template, path, NULL) && (best == NULL || is_more_specific (template, best)))
        best = template;
    }
  if (best != NULL && arguments != NULL)
    {
      g_auto (RunnBuilder) found = RUNN_BUILDER_INIT;
      matches (best, path, &found);
      *arguments = runn_builder_end_map (&found);
    }
  return best;
}

const char *
runn_openapi_match_path (RunnOpenapi *self, const char *path, RunnValue **arguments)
{
  g_autofree char *bare = normalize (path, strcspn (path, "?#"));
  for (const char *const *base = runn_openapi_get_base_paths (self); *base != NULL; base++)
    {
      g_autofree char *prefix = normalize (*base, strlen (*base));
      const char *template = *prefix != '\0' && g_str_has_prefix (bare, prefix)
                                 ? match_within_base (self, bare + strlen (prefix), arguments)
                                 : NULL;
      if (template != NULL)
        return template;
    }
  return match_within_base (self, bare, arguments);
}

const RunnOpenapiOperation *
runn_openapi_route (RunnOpenapi *self,
                    const char *method,
                    const char *path,
                    RunnValue **arguments,
                    GError **error)
{
  g_autofree char *other = g_str_has_suffix (path, "/") ? g_strndup (path, strlen (path) - 1)
                                                        : g_strconcat (path, "/", NULL);
  const char *template = runn_openapi_match_path (self, path, arguments)
                             ?: runn_openapi_match_path (self, other, arguments);
  const RunnOpenapiOperation *operation = runn_openapi_find_operation (self, template, method);
  if (operation == NULL && g_ascii_strcasecmp (method, "head") == 0)
    operation = runn_openapi_find_operation (self, template, "get");

  if (template == NULL)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "the OpenAPI document has no such path");
  else if (operation == NULL)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "the OpenAPI document has no %s for %s",
                 method, template);
  return operation;
}
