#include "config.h"

#include "runn-book-private.h"

#include "runn-duration.h"
#include "runn-format.h"

const RunnYamlNode *
runn_parser_find (const RunnYamlNode *map, const char *key)
{
  const RunnYamlNode *node = runn_yaml_node_get (map, key);
  return node == NULL || runn_value_is_nothing (node->value) ? NULL : node;
}

gboolean
runn_parser_refuse (RunnParser *self,
                    const RunnYamlNode *node,
                    const char *name,
                    const char *expected,
                    GError **error)
{
  return runn_set_error_at (error, RUNN_ERROR_INVALID, self->text, node->span,
                            "`%s` must be %s, not %s", name, expected,
                            runn_value_describe_kind (node->value));
}

static gboolean
is_collection (const RunnYamlNode *node)
{
  return runn_value_is (node->value, RUNN_VALUE_LIST) ||
         runn_value_is (node->value, RUNN_VALUE_MAP);
}

gboolean
runn_parser_read_bool (RunnParser *self,
                       const RunnYamlNode *map,
                       const char *key,
                       gboolean *result,
                       GError **error)
{
  const RunnYamlNode *node = runn_parser_find (map, key);
  if (node == NULL)
    return TRUE;
  if (!runn_value_is (node->value, RUNN_VALUE_BOOL))
    return runn_parser_refuse (self, node, key, "true or false", error);
  *result = runn_value_is_true (node->value);
  return TRUE;
}

gboolean
runn_parser_read_text (RunnParser *self,
                       const RunnYamlNode *map,
                       const char *key,
                       char **result,
                       GError **error)
{
  const RunnYamlNode *node = runn_parser_find (map, key);
  if (node == NULL)
    return TRUE;
  if (is_collection (node))
    return runn_parser_refuse (self, node, key, "text", error);
  *result = (char *) runn_value_get_string (
      runn_book_keep_value (self->book, runn_value_to_text (node->value)));
  return TRUE;
}

RunnCode
runn_parser_make_code (RunnParser *self, const RunnYamlNode *scalar)
{
  g_autoptr (RunnValue) source = runn_value_to_text (scalar->value);
  RunnExpr *expr =
      runn_expr_ref (runn_loader_intern (self->loader, runn_value_get_string (source)));
  return (RunnCode){ runn_book_keep (self->book, expr, (GDestroyNotify) runn_expr_unref),
                     self->text, scalar };
}

gboolean
runn_parser_read_code (RunnParser *self,
                       const RunnYamlNode *map,
                       const char *key,
                       RunnCode *result,
                       GError **error)
{
  const RunnYamlNode *node = runn_parser_find (map, key);
  if (node == NULL ||
      (runn_value_is (node->value, RUNN_VALUE_STRING) && runn_value_get_length (node->value) == 0))
    return TRUE;
  if (is_collection (node))
    return runn_parser_refuse (
        self, node, key, "an expression (in quotes, if it starts with a bracket or holds \": \")",
        error);
  *result = runn_parser_make_code (self, node);
  runn_parser_check_comments (self, result);
  return TRUE;
}

RunnTree
runn_parser_make_tree (RunnParser *self, const RunnYamlNode *node, RunnTemplateStyle style)
{
  if (node == NULL)
    return (RunnTree){ 0 };
  RunnTemplate *template = runn_template_new (node->value, style);
  return (RunnTree){ runn_book_keep (self->book, template, (GDestroyNotify) runn_template_free),
                     self->text, node };
}

gboolean
runn_parser_read_seconds (RunnParser *self,
                          const RunnYamlNode *map,
                          const char *key,
                          gint64 *result,
                          GError **error)
{
  const RunnYamlNode *node = runn_parser_find (map, key);
  if (node == NULL ||
      runn_duration_from_value (node->value, RUNN_DURATION_BARE_SECONDS, result, error))
    return TRUE;
  runn_error_place (error, self->text, node->span);
  return FALSE;
}

static gboolean
read_number (RunnParser *self,
             const RunnYamlNode *map,
             const char *key,
             double *result,
             GError **error)
{
  const RunnYamlNode *node = runn_parser_find (map, key);
  if (node == NULL)
    return TRUE;
  if (!runn_value_is_number (node->value))
    return runn_parser_refuse (self, node, key, "a number", error);
  *result = runn_value_get_double (node->value);
  return TRUE;
}

gboolean
runn_parser_read_loop (RunnParser *self, const RunnYamlNode *map, RunnLoop **result, GError **error)
{
  static const char *const keys[] = { "count",       "until",      "interval", "minInterval",
                                      "maxInterval", "multiplier", "jitter",   NULL };
  const RunnYamlNode *node = runn_parser_find (map, "loop");
  if (node == NULL)
    return TRUE;

  RunnLoop *loop = *result = runn_book_keep_new (self->book, RunnLoop);
  *loop = (RunnLoop){ .interval = -1,
                      .text = self->text,
                      .span = runn_yaml_node_get_key (map, "loop")->span };
  if (node->kind != RUNN_YAML_MAP)
    return runn_parser_read_code (self, map, "loop", &loop->count, error);

  runn_notes_check_keys (&self->notes, node, keys, "a loop");
  return runn_parser_read_code (self, node, "count", &loop->count, error) &&
         runn_parser_read_code (self, node, "until", &loop->until, error) &&
         runn_parser_read_seconds (self, node, "interval", &loop->interval, error) &&
         runn_parser_read_seconds (self, node, "minInterval", &loop->min_interval, error) &&
         runn_parser_read_seconds (self, node, "maxInterval", &loop->max_interval, error) &&
         read_number (self, node, "multiplier", &loop->multiplier, error) &&
         read_number (self, node, "jitter", &loop->jitter, error);
}
