/* HTTP requests that fit the schema, and are sent, but hardly as meant. */

#include "config.h"

#include "runn-checker.h"

#include "runn-spelling.h"

/* Any word is sent as a method. */
static void
check_method (RunnChecker *self, const RunnYamlNode *key)
{
  static const char *const methods[] = { "get",    "post", "put",     "patch",
                                         "delete", "head", "options", NULL };
  const char *written = runn_node_get_text (key);
  const char *meant = runn_spelling_suggest (written, methods);
  if (meant != NULL && g_ascii_strcasecmp (written, meant) != 0)
    runn_checker_suggest (self,
                          runn_checker_add (self, RUNN_SEVERITY_WARNING, "unknown-key", key->span,
                                            "`%s` is no usual method", written),
                          written, meant, FALSE);
}

static gboolean
may_set_content_type (const RunnYamlNode *headers)
{
  for (guint i = 0; headers != NULL && headers->kind == RUNN_YAML_MAP && i < headers->length; i++)
    if (g_ascii_strcasecmp (runn_node_get_text (headers->keys[i]), "Content-Type") == 0)
      return TRUE;
  return runn_text_has_placeholder (runn_node_get_text (headers));
}

static void
check_media_type (RunnChecker *self, const RunnYamlNode *request)
{
  const RunnYamlNode *body = runn_yaml_node_get (request, "body");
  if (body == NULL || body->kind != RUNN_YAML_MAP || body->length != 1 ||
      may_set_content_type (runn_yaml_node_get (request, "headers")))
    return;
  const char *type = runn_node_get_text (body->keys[0]);
  if (strchr (type, '/') == NULL && !runn_text_has_placeholder (type))
    runn_checker_add (self, RUNN_SEVERITY_WARNING, "media-type", body->keys[0]->span,
                      "`%s` is sent as the Content-Type; put the content under a media type, such "
                      "as `application/json`",
                      type);
}

void
runn_check_request (RunnChecker *self, const RunnYamlNode *arguments)
{
  const RunnYamlNode *path = arguments->length == 1 ? arguments->children[0] : NULL;
  if (path == NULL || path->kind != RUNN_YAML_MAP || path->length != 1)
    return;
  check_method (self, path->keys[0]);
  check_media_type (self, path->children[0]);
}
