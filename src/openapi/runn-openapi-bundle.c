#include "config.h"

#include "runn-openapi-bundle.h"

#include "runn-error.h"
#include "runn-json.h"
#include "runn-yaml.h"

#define FILES_KEY "x-runn-files"
#define MAX_FILES 10000

typedef struct
{
  RunnOpenapiRead read;
  gpointer user_data;
  GPtrArray *warnings;
  GPtrArray *paths;     /* the document's own, then the others as they turn up */
  GHashTable *prefixes; /* from a path to the pointer of its contents */
} Bundler;

/* The value of @node, with the numbers at the end of @route as they are spelled: `1.10` is not
 * `1.1`. A `*` in the route is every item or entry. */
static RunnValue *
keep_spelling (RunnText *text, const RunnYamlNode *node, RunnValue *value, const char *const *route)
{
  if (*route == NULL && runn_value_is_number (value) && !node->is_alias)
    {
      const char *data = runn_text_get_data (text);
      guint start = node->span.end;
      /* An anchor or a tag may stand before it. */
      while (start > node->span.start && !g_ascii_isspace (data[start - 1]))
        start--;
      return runn_value_new_string (data + start, node->span.end - start);
    }
  RunnValue *result = runn_value_ref (value);
  for (guint i = 0;
       *route != NULL && node->kind != RUNN_YAML_SCALAR && i < runn_value_get_length (value); i++)
    {
      RunnValue *key = node->kind == RUNN_YAML_MAP ? runn_map_get_key (value, i) : NULL;
      if (**route != '*' && (key == NULL || !g_str_equal (runn_value_get_string (key), *route)))
        continue;
      RunnValue *old = key != NULL ? runn_map_get_value (value, i) : runn_list_get (value, i);
      const RunnYamlNode *child =
          key != NULL ? runn_yaml_node_get (node, runn_value_get_string (key)) : node->children[i];
      if (child == NULL)
        continue;
      RunnValue *new = keep_spelling (text, child, old, route + 1);
      runn_value_replace (&result, key != NULL ? runn_map_with_entry (result, key, new)
                                               : runn_list_with_item (result, i, new));
    }
  return result;
}

static RunnValue *
read_file (Bundler *self, const char *path, GError **error)
{
  g_autoptr (GBytes) bytes = self->read (path, self->user_data, error);
  if (bytes == NULL)
    return NULL;
  g_autoptr (RunnText) text = runn_text_new (path, bytes);
  /* JSON is YAML too, but reads several times faster as itself. */
  RunnValue *json = runn_json_read (runn_text_get_data (text), runn_text_get_length (text), NULL);
  if (json != NULL)
    return json;
  g_autoptr (RunnYaml) yaml = runn_yaml_read (text, NULL, NULL, error);
  if (yaml == NULL)
    return NULL;

  static const char *const texts[][6] = {
    { "info", "*" },
    { "servers", "*", "variables", "*", "default" },
  };
  const RunnYamlNode *root = runn_yaml_get_root (yaml);
  RunnValue *value = runn_value_ref (root->value);
  for (gsize i = 0; i < G_N_ELEMENTS (texts) && runn_map_get (value, "paths") != NULL; i++)
    runn_value_replace (&value, keep_spelling (text, root, value, texts[i]));
  return value;
}

static const char *
enlist (Bundler *self, const char *path)
{
  if (!g_hash_table_contains (self->prefixes, path) && self->paths->len <= MAX_FILES)
    {
      guint index = self->paths->len;
      g_ptr_array_add (self->paths, g_strdup (path));
      g_hash_table_insert (self->prefixes, self->paths->pdata[index],
                           index == 0 ? g_strdup ("#")
                                      : g_strdup_printf ("#/" FILES_KEY "/%u", index - 1));
    }
  return g_hash_table_lookup (self->prefixes, path);
}

gboolean
runn_openapi_is_url (const char *path)
{
  return g_str_has_prefix (path, "https://") || g_str_has_prefix (path, "http://");
}

/* A document on the web can name only others on the web. */
static char *
locate (const char *from, const char *address)
{
  if (*address == '\0' || runn_openapi_is_url (address))
    return g_strdup (*address == '\0' ? from : address);
  if (g_uri_peek_scheme (address) != NULL)
    return NULL;
  if (runn_openapi_is_url (from))
    return g_uri_resolve_relative (from, address, G_URI_FLAGS_ENCODED, NULL);
  g_autofree char *name = g_uri_unescape_string (address, NULL);
  g_autofree char *directory = g_path_get_dirname (from);
  return name != NULL ? g_canonicalize_filename (name, directory) : NULL;
}

static RunnValue *
localize_reference (Bundler *self, const char *from, RunnValue *reference)
{
  const char *text = runn_value_get_string (reference);
  const char *hash = text + strcspn (text, "#");
  if (hash == text && from == self->paths->pdata[0])
    return runn_value_ref (reference);

  g_autofree char *address = g_strndup (text, hash - text);
  g_autofree char *path = locate (from, address);
  const char *prefix = path != NULL ? enlist (self, path) : NULL;
  if (prefix != NULL)
    return runn_value_new_printf ("%s%s", prefix, *hash == '#' ? hash + 1 : "");
  g_ptr_array_add (self->warnings, g_error_new (RUNN_ERROR, RUNN_ERROR_INVALID,
                                                "%s: cannot follow the reference %s", from, text));
  return runn_value_ref (reference);
}

/* Shares with @value all that does not change. */
static RunnValue *
localize (Bundler *self, const char *from, RunnValue *value)
{
  RunnValue *result = runn_value_ref (value);
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  if (!is_map && !runn_value_is (value, RUNN_VALUE_LIST))
    return result;
  for (gsize i = 0; i < runn_value_get_length (value); i++)
    {
      RunnValue *key = is_map ? runn_map_get_key (value, i) : NULL;
      RunnValue *old = is_map ? runn_map_get_value (value, i) : runn_list_get (value, i);
      gboolean is_reference = is_map && runn_value_is (old, RUNN_VALUE_STRING) &&
                              g_str_equal (runn_value_get_string (key), "$ref");
      RunnValue *new =
          is_reference ? localize_reference (self, from, old) : localize (self, from, old);
      if (new == old)
        runn_value_unref (new);
      else
        runn_value_replace (&result, is_map ? runn_map_with_entry (result, key, new)
                                            : runn_list_with_item (result, i, new));
    }
  return result;
}

static RunnValue *
read_others (Bundler *self)
{
  g_auto (RunnBuilder) files = RUNN_BUILDER_INIT;
  for (guint i = 1; i < self->paths->len; i++)
    {
      GError *error = NULL;
      g_autoptr (RunnValue) file = read_file (self, self->paths->pdata[i], &error);
      if (file == NULL)
        g_ptr_array_add (self->warnings, error);
      runn_builder_add (&files, file != NULL ? localize (self, self->paths->pdata[i], file)
                                             : runn_value_null ());
    }
  return runn_builder_end_list (&files);
}

RunnValue *
runn_openapi_bundle (const char *path,
                     RunnOpenapiRead read,
                     gpointer user_data,
                     GPtrArray *warnings,
                     GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) prefixes = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  Bundler self = { read, user_data, warnings, paths, prefixes };
  g_autofree char *canonical =
      runn_openapi_is_url (path) ? g_strdup (path) : g_canonicalize_filename (path, NULL);
  enlist (&self, canonical);

  g_autoptr (RunnValue) written = read_file (&self, canonical, error);
  if (!runn_value_is (written, RUNN_VALUE_MAP))
    return g_steal_pointer (&written);
  g_autoptr (RunnValue) document = localize (&self, paths->pdata[0], written);
  return paths->len == 1 ? g_steal_pointer (&document)
                         : runn_map_with (document, FILES_KEY, read_others (&self));
}
