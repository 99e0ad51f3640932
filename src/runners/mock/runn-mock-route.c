#include "config.h"

#include "runn-mock-route.h"

#include "common/runn-option.h"
#include "runn-format.h"
#include "runn-http-headers.h"
#include "runn-json.h"

#define METHODS "get", "head", "post", "put", "patch", "delete", "options", "any"

struct _RunnMockRoute
{
  const char *method;
  GStrv segments;
  RunnExpr *condition; /* nullable */
  RunnTemplate *reply;
};

static RunnValue *
dup_entry (RunnValue *map, const char *key)
{
  RunnValue *value = runn_map_get (map, key);
  return value == NULL ? NULL : runn_value_ref (value);
}

static gboolean
read_target (RunnMockRoute *self, RunnValue *written, GError **error)
{
  static const char *const methods[] = { METHODS };
  guint count = 0;
  for (gsize i = 0; i < G_N_ELEMENTS (methods); i++)
    if (runn_map_get (written, methods[i]) != NULL)
      {
        self->method = methods[i];
        count++;
      }
  const char *path = count == 1 ? runn_map_get_string (written, self->method) : NULL;
  if (path == NULL || *path != '/')
    return runn_refuse (error, "it needs one method with its path, such as `get: /items`");
  if (strchr (path, '?') != NULL)
    return runn_refuse (error, "its path cannot have a query; test `request.query` in `when`");
  self->segments = g_strsplit (path, "/", -1);
  return TRUE;
}

RunnMockRoute *
runn_mock_route_new (RunnValue *written, GError **error)
{
  g_autoptr (RunnMockRoute) self = g_new0 (RunnMockRoute, 1);
  if (!read_target (self, written, error))
    return NULL;

  if (runn_option_is_set (written, "when"))
    {
      g_autoptr (RunnValue) source = runn_value_to_text (runn_map_get (written, "when"));
      self->condition = runn_expr_new (runn_value_get_string (source), -1, RUNN_EXPR_BARE);
      if (!runn_expr_check (self->condition, NULL, error))
        {
          g_prefix_error (error, "`when`: ");
          return NULL;
        }
    }

  g_autoptr (RunnValue) reply =
      runn_map_new (RUNN_ROLE_NONE, "status", dup_entry (written, "status"), "headers",
                    dup_entry (written, "headers"), "body", dup_entry (written, "body"), "delay",
                    dup_entry (written, "delay"), NULL);
  self->reply = runn_template_new (reply, RUNN_TEMPLATE_TREE);
  return g_steal_pointer (&self);
}

void
runn_mock_route_free (RunnMockRoute *self)
{
  g_strfreev (self->segments);
  g_clear_pointer (&self->condition, runn_expr_unref);
  g_clear_pointer (&self->reply, runn_template_free);
  g_free (self);
}

void
runn_mock_route_check (const RunnYamlNode *route, RunnNotes *notes)
{
  static const char *const keys[] = { METHODS, "when", "status", "headers", "body", "delay", NULL };
  if (route->kind == RUNN_YAML_MAP)
    runn_notes_check_keys (notes, route, keys, "a route");
}

RunnValue *
runn_mock_unescape (const char *text)
{
  g_autofree char *plain = g_uri_unescape_string (text, NULL);
  return runn_value_new_string (plain != NULL ? plain : text, -1);
}

/* The values of the `{name}` segments, or NULL if the path is another. */
static RunnValue *
match_path (RunnMockRoute *self, const char *raw_path)
{
  g_auto (GStrv) segments = g_strsplit (raw_path, "/", -1);
  if (g_strv_length (segments) != g_strv_length (self->segments))
    return NULL;

  g_auto (RunnBuilder) params = RUNN_BUILDER_INIT;
  for (gsize i = 0; segments[i] != NULL; i++)
    {
      const char *wanted = self->segments[i];
      g_autoptr (RunnValue) segment = runn_mock_unescape (segments[i]);
      if (*wanted == '{' && g_str_has_suffix (wanted, "}") && *segments[i] != '\0')
        {
          g_autofree char *name = g_strndup (wanted + 1, strlen (wanted) - 2);
          runn_builder_put (&params, name, g_steal_pointer (&segment));
        }
      else if (!g_str_equal (wanted, segments[i]) &&
               !g_str_equal (wanted, runn_value_get_string (segment)))
        return NULL;
    }
  return runn_builder_end_map (&params);
}

static gboolean
takes_method (RunnMockRoute *self, const char *method)
{
  return g_str_equal (self->method, "any") || g_ascii_strcasecmp (self->method, method) == 0 ||
         (g_str_equal (self->method, "get") && g_str_equal (method, "HEAD"));
}

static const char *
encode_body (RunnMockReply *reply, RunnValue *body)
{
  if (runn_value_is_nothing (body))
    {
      reply->body = runn_value_new_string ("", 0);
      return NULL;
    }
  if (runn_value_is (body, RUNN_VALUE_STRING) || runn_value_is (body, RUNN_VALUE_BYTES))
    {
      reply->body = runn_value_ref (body);
      return runn_value_is (body, RUNN_VALUE_STRING) ? "text/plain; charset=utf-8"
                                                     : "application/octet-stream";
    }
  reply->body = runn_value_new_string_take (runn_json_to_string (body, RUNN_JSON_COMPACT));
  return "application/json";
}

static gboolean
read_reply (RunnMockReply *reply, RunnValue *expanded, GError **error)
{
  RunnInteger status = 200;
  RunnValue *written = runn_map_get (expanded, "status");
  g_autoptr (RunnValue) number =
      written == NULL ? NULL : runn_template_result_as_structure (written);
  if (number != NULL && (!runn_value_get_whole (number, &status) || status < 200 || status > 599))
    return runn_refuse (error, "`status` must be a number from 200 to 599");

  g_auto (RunnBuilder) headers = RUNN_BUILDER_INIT;
  if (!runn_http_headers_add_written (&headers, runn_map_get (expanded, "headers"), error) ||
      !runn_option_read_duration (expanded, "delay", &reply->delay, error))
    return FALSE;
  const char *type = encode_body (reply, runn_map_get (expanded, "body"));
  if (type != NULL && runn_http_headers_peek (&headers, "Content-Type") == NULL)
    runn_http_headers_add (&headers, "Content-Type", runn_value_new_string (type, -1));
  reply->headers = runn_http_headers_end (&headers);
  reply->status = (guint) status;
  return TRUE;
}

static RunnValue *
look_up (RunnValue *name, gpointer names)
{
  return runn_map_lookup (names, name);
}

gboolean
runn_mock_route_answer (RunnMockRoute *self,
                        RunnValue *request,
                        const char *raw_path,
                        RunnValue *given_names,
                        RunnMockReply *reply,
                        GError **error)
{
  static const RunnEvalHost host = { .look_up = look_up };
  RunnValue *params = takes_method (self, runn_map_get_string (request, "method"))
                          ? match_path (self, raw_path)
                          : NULL;
  if (params == NULL)
    return TRUE;

  g_autoptr (RunnValue) names =
      runn_map_with (given_names, "request", runn_map_with (request, "params", params));
  g_auto (RunnEval) eval = { .host = &host, .user_data = names };
  if (self->condition != NULL)
    {
      g_autoptr (RunnValue) holds = runn_expr_evaluate (self->condition, &eval, NULL, error);
      if (holds != NULL && !runn_value_is (holds, RUNN_VALUE_BOOL))
        return runn_refuse (error, "`when` gave %s, not true or false",
                            runn_value_describe_kind (holds));
      if (!runn_value_is_true (holds))
        return holds != NULL;
    }
  g_autoptr (RunnValue) expanded = runn_template_expand (self->reply, &eval, NULL, error);
  return expanded != NULL && read_reply (reply, expanded, error);
}

void
runn_mock_reply_clear (RunnMockReply *self)
{
  runn_value_replace (&self->headers, NULL);
  runn_value_replace (&self->body, NULL);
}
