#include "config.h"

#include "runn-vars.h"

#include <math.h>

#include "runn-book-private.h"
#include "runn-format.h"
#include "runn-glob.h"
#include "runn-go-template.h"
#include "runn-json.h"

#define SCHEME_LENGTH (sizeof "json://" - 1)

RunnValue *
runn_vars_normalize (RunnValue *value, GError **error)
{
  switch (runn_value_get_kind (value))
    {
    case RUNN_VALUE_INTEGER:
      return runn_value_with_role (runn_value_ref (value), RUNN_ROLE_FLOAT);
    case RUNN_VALUE_DOUBLE:
      if (isfinite (runn_value_get_double (value)))
        return runn_value_ref (value);
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "`vars` cannot hold .inf or .nan");
      return NULL;
    case RUNN_VALUE_TIME:
      return runn_value_to_text (value);
    case RUNN_VALUE_BYTES:
      return runn_value_new_string_take (g_base64_encode (
          (const guchar *) runn_value_get_string (value), runn_value_get_length (value)));
    case RUNN_VALUE_LIST:
    case RUNN_VALUE_MAP:
      break;
    default:
      return runn_value_ref (value);
    }

  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (value); i++)
    {
      RunnValue *item = runn_vars_normalize (
          is_map ? runn_map_get_value (value, i) : runn_list_get (value, i), error);
      if (item == NULL)
        return NULL;
      if (is_map)
        runn_builder_put_entry (&builder, runn_map_get_key (value, i), item);
      else
        runn_builder_add (&builder, item);
    }
  return is_map ? runn_builder_end_map (&builder) : runn_builder_end_list (&builder);
}

typedef enum
{
  FORMAT_NONE,
  FORMAT_JSON,
  FORMAT_YAML,
  FORMAT_TEXT,
} Format;

static gboolean
is_from_a_result (RunnValue *value)
{
  return (runn_value_get_origin (value) & (RUNN_ORIGIN_RESULT | RUNN_ORIGIN_FILE)) ==
         RUNN_ORIGIN_RESULT;
}

static Format
detect_format (RunnValue *value)
{
  /* What a server said is text, even if it looks like the name of a file. */
  if (!runn_value_is (value, RUNN_VALUE_STRING) || is_from_a_result (value))
    return FORMAT_NONE;
  const char *text = runn_value_get_string (value);
  return g_str_has_prefix (text, "json://")   ? FORMAT_JSON
         : g_str_has_prefix (text, "yaml://") ? FORMAT_YAML
         : g_str_has_prefix (text, "file://") ? FORMAT_TEXT
                                              : FORMAT_NONE;
}

static gboolean
check_name (Format format, const char *path, GError **error)
{
  g_autofree char *name = g_strndup (
      path, strlen (path) - (g_str_has_suffix (path, ".template") ? strlen (".template") : 0));
  const char *fault = NULL;
  if (strstr (path, "://") != NULL)
    fault = "only a local file can be a var";
  else if (format == FORMAT_JSON && !g_str_has_suffix (name, ".json"))
    fault = "json:// needs a name that ends in .json or .json.template";
  else if (format == FORMAT_YAML && !runn_is_yaml_name (name))
    fault = "yaml:// needs a name that ends in .yml or .yaml, and then maybe .template";
  if (fault != NULL)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "%s: %s", path, fault);
  return fault == NULL;
}

static RunnValue *
parse (Format format, const char *path, GBytes *contents, GError **error)
{
  if (format == FORMAT_YAML)
    {
      g_autoptr (RunnText) text = runn_text_new (path, contents);
      g_autoptr (RunnYaml) yaml = runn_yaml_read (text, NULL, NULL, error);
      return yaml == NULL ? NULL : runn_value_ref (runn_yaml_get_root (yaml)->value);
    }

  gsize length;
  const char *data = g_bytes_get_data (contents, &length);
  if (format == FORMAT_TEXT)
    return runn_value_new_string (data, (gssize) length);
  data = length == 0 ? "" : runn_skip_byte_order_mark (data, &length);
  RunnValue *value = runn_json_read (data, length, error);
  if (value == NULL)
    g_prefix_error (error, "%s: ", path);
  return value;
}

static RunnValue *
read_file (Format format,
           RunnLoader *loader,
           const char *directory,
           const char *name,
           RunnValue *template_data,
           GError **error)
{
  g_autofree char *file = g_canonicalize_filename (name, directory);
  const char *path = runn_loader_shorten (loader, file);
  g_autoptr (GBytes) contents = runn_loader_read_path (loader, path, error);
  if (contents == NULL || template_data == NULL || !g_str_has_suffix (path, ".template"))
    return contents == NULL ? NULL : parse (format, path, contents, error);

  g_autoptr (RunnText) text = runn_text_new (path, contents);
  g_autoptr (GBytes) rendered = runn_go_template_render (text, template_data, error);
  g_autofree char *rendered_path = g_strconcat (path, " (rendered)", NULL);
  return rendered == NULL ? NULL : parse (format, rendered_path, rendered, error);
}

static RunnValue *
read_reference (RunnValue *reference,
                RunnLoader *loader,
                const char *directory,
                RunnValue *template_data,
                GError **error)
{
  Format format = detect_format (reference);
  const char *pattern = runn_value_get_string (reference) + SCHEME_LENGTH;
  if (!check_name (format, pattern, error))
    return NULL;
  if (strchr (pattern, '*') == NULL)
    return read_file (format, loader, directory, pattern, template_data, error);

  g_autoptr (GPtrArray) names = runn_glob_expand (pattern, directory);
  g_auto (RunnBuilder) list = RUNN_BUILDER_INIT;
  for (guint i = 0; i < names->len; i++)
    {
      RunnValue *value =
          read_file (format, loader, directory, names->pdata[i], template_data, error);
      if (value == NULL)
        return NULL;
      runn_builder_add (&list, value);
    }
  return names->len == 0 ? runn_value_null () : runn_builder_end_list (&list);
}

RunnValue *
runn_vars_read_files (RunnValue *vars,
                      RunnLoader *loader,
                      const char *directory,
                      RunnValue *template_data,
                      const RunnTree *written,
                      GError **error)
{
  if (is_from_a_result (vars))
    return runn_value_ref (vars);

  g_autoptr (RunnValue) result = runn_value_ref (vars);
  for (gsize i = 0; i < runn_value_get_length (vars); i++)
    {
      RunnValue *key = runn_map_get_key (vars, i);
      if (detect_format (runn_map_get_value (vars, i)) == FORMAT_NONE)
        continue;
      RunnValue *value =
          read_reference (runn_map_get_value (vars, i), loader, directory, template_data, error);
      if (value == NULL)
        {
          const RunnYamlNode *node =
              written == NULL ? NULL
                              : runn_yaml_node_get (written->node, runn_value_get_string (key));
          if (node != NULL)
            runn_error_place (error, written->text, node->span);
          return NULL;
        }
      runn_value_replace (&result, runn_map_with_entry (result, key, value));
    }
  return g_steal_pointer (&result);
}

RunnValue *
runn_vars_with_path (RunnValue *vars, const char *path, RunnValue *value)
{
  g_autofree char *key = g_strndup (path, strcspn (path, "."));
  const char *rest = path + strlen (key);
  return runn_map_with (runn_value_is (vars, RUNN_VALUE_MAP) ? vars : runn_value_empty_map (), key,
                        *rest == '\0'
                            ? runn_value_ref (value)
                            : runn_vars_with_path (runn_map_get (vars, key), rest + 1, value));
}

RunnValue *
runn_vars_with_all (RunnValue *vars, RunnValue *overrides)
{
  RunnValue *result = runn_value_ref (vars);
  for (gsize i = 0; i < runn_value_get_length (overrides); i++)
    runn_value_replace (&result,
                        runn_map_with_entry (result, runn_map_get_key (overrides, i),
                                             runn_value_ref (runn_map_get_value (overrides, i))));
  return result;
}
