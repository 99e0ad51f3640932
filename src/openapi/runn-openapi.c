#include "config.h"

#include "runn-openapi.h"

#include "runn-error.h"
#include "runn-format.h"
#include "runn-openapi-bundle.h"
#include "runn-openapi-schema.h"
#include "runn-openapi-swagger.h"

struct _RunnOpenapi
{
  RunnValue *document;
  GPtrArray *warnings;
  GPtrArray *base_paths;
  GArray *operations;
};

static void
add_base_path (RunnOpenapi *self, RunnValue *server)
{
  g_autoptr (GString) url = g_string_new (runn_map_get_string (server, "url"));
  RunnValue *variables = runn_map_get (server, "variables");
  for (gsize i = 0; i < runn_openapi_count (variables, RUNN_VALUE_MAP); i++)
    {
      RunnValue *preset = runn_map_get (runn_map_get_value (variables, i), "default");
      g_autoptr (RunnValue) text = runn_value_to_text (preset ?: runn_value_null ());
      g_autofree char *hole =
          g_strdup_printf ("{%s}", runn_value_get_string (runn_map_get_key (variables, i)));
      g_string_replace (url, hole, runn_value_get_string (text), 0);
    }
  while (g_str_has_suffix (url->str, "/"))
    g_string_truncate (url, url->len - 1);
  const char *host = strstr (url->str, "//");
  const char *path = strchr (host != NULL ? host + 2 : url->str, '/') ?: "";
  if (!g_ptr_array_find_with_equal_func (self->base_paths, path, g_str_equal, NULL))
    g_ptr_array_add (self->base_paths, g_strdup (path));
}

static gboolean
has_parameter (GArray *parameters, const RunnOpenapiParameter *wanted)
{
  for (guint i = 0; i < parameters->len; i++)
    {
      const RunnOpenapiParameter *parameter = &g_array_index (parameters, RunnOpenapiParameter, i);
      if (g_str_equal (parameter->name, wanted->name) &&
          g_str_equal (parameter->location, wanted->location))
        return TRUE;
    }
  return FALSE;
}

static void
add_parameters (RunnOpenapi *self, GArray *parameters, RunnValue *owner)
{
  RunnValue *list = runn_map_get (owner, "parameters");
  for (gsize i = 0; i < runn_openapi_count (list, RUNN_VALUE_LIST); i++)
    {
      RunnValue *written = runn_openapi_resolve (self->document, runn_list_get (list, i));
      RunnOpenapiParameter parameter = {
        .name = runn_map_get_string (written, "name"),
        .location = runn_map_get_string (written, "in"),
        .description = runn_map_get_string (written, "description"),
        .is_required = runn_value_is_true (runn_map_get (written, "required")),
        .schema = runn_map_get (runn_openapi_find_content (written, NULL) ?: written, "schema"),
        .written = written,
      };
      if (parameter.name != NULL && parameter.location != NULL &&
          !has_parameter (parameters, &parameter))
        g_array_append_val (parameters, parameter);
    }
}

static void
add_operations (RunnOpenapi *self, const char *path, RunnValue *item)
{
  static const char *const methods[] = { "get",  "put",   "post",  "delete", "options",
                                         "head", "patch", "trace", NULL };
  for (gsize i = 0; path[0] == '/' && i < runn_openapi_count (item, RUNN_VALUE_MAP); i++)
    {
      const char *method = runn_value_get_string (runn_map_get_key (item, i));
      RunnValue *written = runn_map_get_value (item, i);
      if (!g_strv_contains (methods, method))
        continue;
      RunnOpenapiOperation operation = {
        .method = method,
        .path = path,
        .id = runn_map_get_string (written, "operationId"),
        .summary =
            runn_map_get_string (written, "summary") ?: runn_map_get_string (item, "summary"),
        .description = runn_map_get_string (written, "description"),
        .parameters = g_array_new (FALSE, FALSE, sizeof (RunnOpenapiParameter)),
        .request_body =
            runn_openapi_resolve (self->document, runn_map_get (written, "requestBody")),
        .responses = runn_map_get (written, "responses"),
        .security = runn_map_get (written, "security") ?: runn_map_get (self->document, "security"),
      };
      add_parameters (self, operation.parameters, written);
      add_parameters (self, operation.parameters, item);
      g_array_append_val (self->operations, operation);
    }
}

static void
operation_clear (gpointer data)
{
  g_array_unref (((RunnOpenapiOperation *) data)->parameters);
}

static gboolean
check_version (RunnValue *document, const char *path, GError **error)
{
  g_autoptr (RunnValue) version =
      runn_value_to_text (runn_map_get (document, "openapi") ?: runn_value_null ());
  const char *text = runn_value_get_string (version);
  if (g_str_equal (text, "3") || g_str_has_prefix (text, "3."))
    return TRUE;
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
               "%s is not an OpenAPI document: it has neither `openapi: 3.x` nor `swagger: 2.0`",
               path);
  return FALSE;
}

RunnOpenapi *
runn_openapi_read (const char *path, RunnOpenapiRead read, gpointer user_data, GError **error)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func ((GDestroyNotify) g_error_free);
  g_autoptr (RunnValue) document = runn_openapi_bundle (path, read, user_data, warnings, error);
  if (runn_map_get (document, "swagger") != NULL)
    runn_value_replace (&document, runn_openapi_from_swagger (document));
  if (document == NULL || !check_version (document, path, error))
    return NULL;

  RunnOpenapi *self = g_atomic_rc_box_new (RunnOpenapi);
  *self = (RunnOpenapi){ runn_value_ref (document), g_ptr_array_ref (warnings),
                         g_ptr_array_new_null_terminated (1, g_free, TRUE),
                         g_array_new (FALSE, FALSE, sizeof (RunnOpenapiOperation)) };
  g_array_set_clear_func (self->operations, operation_clear);

  RunnValue *servers = runn_map_get (document, "servers");
  for (gsize i = 0; i < runn_openapi_count (servers, RUNN_VALUE_LIST); i++)
    add_base_path (self, runn_list_get (servers, i));
  if (self->base_paths->len == 0)
    add_base_path (self, NULL);
  RunnValue *paths = runn_map_get (document, "paths");
  for (gsize i = 0; i < runn_openapi_count (paths, RUNN_VALUE_MAP); i++)
    add_operations (self, runn_value_get_string (runn_map_get_key (paths, i)),
                    runn_openapi_resolve (document, runn_map_get_value (paths, i)));
  return self;
}

RunnOpenapi *
runn_openapi_ref (RunnOpenapi *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
openapi_clear (gpointer data)
{
  RunnOpenapi *self = data;
  g_array_unref (self->operations);
  g_ptr_array_unref (self->base_paths);
  g_ptr_array_unref (self->warnings);
  runn_value_unref (self->document);
}

void
runn_openapi_unref (RunnOpenapi *self)
{
  g_atomic_rc_box_release_full (self, openapi_clear);
}

RunnValue *
runn_openapi_get_document (RunnOpenapi *self)
{
  return self->document;
}

GPtrArray *
runn_openapi_get_warnings (RunnOpenapi *self)
{
  return self->warnings;
}

const char *const *
runn_openapi_get_base_paths (RunnOpenapi *self)
{
  return (const char *const *) self->base_paths->pdata;
}

GArray *
runn_openapi_get_operations (RunnOpenapi *self)
{
  return self->operations;
}

const RunnOpenapiOperation *
runn_openapi_find_operation (RunnOpenapi *self, const char *template, const char *method)
{
  for (guint i = 0; template != NULL && method != NULL && i < self->operations->len; i++)
    {
      const RunnOpenapiOperation *operation =
          &g_array_index (self->operations, RunnOpenapiOperation, i);
      if (g_str_equal (operation->path, template) &&
          g_ascii_strcasecmp (operation->method, method) == 0)
        return operation;
    }
  return NULL;
}

RunnValue *
runn_openapi_find_response (RunnOpenapi *self, const RunnOpenapiOperation *operation, guint status)
{
  char keys[][16] = { "", "", "", "default" };
  g_snprintf (keys[0], sizeof keys[0], "%u", status);
  g_snprintf (keys[1], sizeof keys[1], "%uXX", status / 100);
  g_snprintf (keys[2], sizeof keys[2], "%uxx", status / 100);
  RunnValue *response = NULL;
  for (gsize i = 0; response == NULL && i < G_N_ELEMENTS (keys); i++)
    response = runn_map_get (operation->responses, keys[i]);
  return runn_openapi_resolve (self->document, response);
}

static char *
dup_essence (const char *type)
{
  return g_strstrip (g_ascii_strdown (type, (gssize) strcspn (type, ";")));
}

RunnValue *
runn_openapi_find_content (RunnValue *body, const char *type)
{
  RunnValue *content = runn_map_get (body, "content");
  g_autofree char *wanted = dup_essence (type ?: "application/json");
  RunnValue *best = NULL;
  gsize best_length = 0;
  for (gsize i = 0; i < runn_openapi_count (content, RUNN_VALUE_MAP); i++)
    {
      g_autofree char *range = dup_essence (runn_value_get_string (runn_map_get_key (content, i)));
      if (type != NULL ? g_str_equal (range, wanted) : strstr (range, "json") != NULL)
        return runn_map_get_value (content, i);
      if (strlen (range) > best_length && g_pattern_match_simple (range, wanted))
        {
          best = runn_map_get_value (content, i);
          best_length = strlen (range);
        }
    }
  return best;
}
