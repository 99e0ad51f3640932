#include "config.h"

#include "runn-bindings.h"

#include "runn-book-private.h"
#include "runn-format.h"
#include "runn-pack.h"

/* One step of a target such as `a.b[k][]`: a fixed key, a computed one, or neither, to append. */
typedef struct
{
  RunnValue *key;
  RunnExpr *expr;
} Member;

typedef struct
{
  const RunnYamlNode *target;
  const RunnYamlNode *value;
  GArray *members; /* NULL if the target is malformed */
} Binding;

struct _RunnBindings
{
  RunnText *text;
  GHashTable *codes; /* each string node of the values, to its RunnCode */
  guint length;
  Binding entries[];
};

gboolean
runn_name_is_reserved (const char *name)
{
  static const char *const reserved[] = { "vars",     "steps", "parent",  "included", "current",
                                          "previous", "env",   "cookies", "nodes",    "params",
                                          "i",        "runn",  "needs",   NULL };
  return g_strv_contains (reserved, name);
}

static const char *
skip_name (const char *at)
{
  while (g_ascii_isalnum (*at) || *at == '_' || *at == '$' || (guchar) *at >= 0x80)
    at++;
  return at;
}

gboolean
runn_name_is_bindable (const char *name)
{
  return *name != '\0' && *skip_name (name) == '\0';
}

static const char *
find_closing_bracket (const char *at)
{
  guint depth = 0;
  for (char quote = '\0'; *at != '\0'; at++)
    {
      if (quote != '\0')
        quote = (char) (*at == quote ? '\0' : quote);
      else if (*at == '"' || *at == '\'')
        quote = *at;
      else if (*at == '[')
        depth++;
      else if (*at == ']' && --depth == 0)
        return at;
    }
  return NULL;
}

static GArray *
read_target (RunnParser *parser, const char *at)
{
  GArray *members = runn_book_keep (parser->book, g_array_new (FALSE, FALSE, sizeof (Member)),
                                    (GDestroyNotify) g_array_unref);
  do
    {
      Member member = { 0 };
      if (members->len == 0 || *at == '.')
        {
          const char *name = at + (members->len > 0);
          at = skip_name (name);
          if (at == name)
            return NULL;
          member.key = runn_book_keep_value (parser->book, runn_value_new_string (name, at - name));
        }
      else
        {
          const char *close = *at == '[' ? find_closing_bracket (at) : NULL;
          if (close == NULL)
            return NULL;
          if (close > at + 1)
            member.expr = runn_book_keep (parser->book,
                                          runn_expr_new (at + 1, close - at - 1, RUNN_EXPR_BARE),
                                          (GDestroyNotify) runn_expr_unref);
          at = close + 1;
        }
      g_array_append_val (members, member);
    }
  while (*at != '\0' && members->len < RUNN_MAX_DEPTH);
  return *at == '\0' ? members : NULL;
}

static void
read_codes (RunnParser *parser, GHashTable *codes, const RunnYamlNode *node)
{
  if (runn_value_is (node->value, RUNN_VALUE_STRING) && !g_hash_table_contains (codes, node))
    {
      RunnCode code = runn_parser_make_code (parser, node);
      g_hash_table_insert (codes, (gpointer) node, g_memdup2 (&code, sizeof code));
    }
  for (guint i = 0; i < node->length; i++)
    read_codes (parser, codes, node->children[i]);
}

RunnBindings *
runn_parser_read_bindings (RunnParser *parser, const RunnYamlNode *map)
{
  RunnBindings *self = runn_book_keep (
      parser->book, g_malloc (sizeof (RunnBindings) + map->length * sizeof (Binding)), g_free);
  self->text = parser->text;
  self->codes = runn_book_keep (parser->book, g_hash_table_new_full (NULL, NULL, NULL, g_free),
                                (GDestroyNotify) g_hash_table_unref);
  self->length = map->length;
  read_codes (parser, self->codes, map);

  g_autofree guint *order = runn_map_dup_sorted_order (map->value);
  for (guint i = 0; i < map->length; i++)
    {
      const RunnYamlNode *target = map->keys[order[i]];
      self->entries[i] = (Binding){ target, map->children[order[i]],
                                    read_target (parser, runn_value_get_string (target->value)) };
    }
  return self;
}

static RunnValue *
evaluate (const RunnBindings *self, const RunnYamlNode *node, RunnEval *eval, GError **error)
{
  if (node->kind == RUNN_YAML_SCALAR)
    {
      const RunnCode *code = g_hash_table_lookup (self->codes, node);
      return code != NULL ? runn_code_evaluate (code, eval, error) : runn_value_ref (node->value);
    }

  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (guint i = 0; i < node->length; i++)
    {
      RunnValue *value = evaluate (self, node->children[i], eval, error);
      if (value == NULL)
        return NULL;
      if (node->kind == RUNN_YAML_MAP)
        runn_builder_put_entry (&builder, node->keys[i]->value, value);
      else
        runn_builder_add (&builder, value);
    }
  return node->kind == RUNN_YAML_MAP ? runn_builder_end_map (&builder)
                                     : runn_builder_end_list (&builder);
}

static RunnValue *
evaluate_key (const Member *member, RunnEval *eval, GError **error)
{
  if (member->key != NULL)
    return runn_value_ref (member->key);
  g_autoptr (RunnValue) key = runn_expr_evaluate (member->expr, eval, NULL, error);
  if (key == NULL)
    return NULL;
  if (runn_value_is_nothing (key) || runn_value_is (key, RUNN_VALUE_LIST) ||
      runn_value_is (key, RUNN_VALUE_MAP))
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_EVAL, "`%s` is %s, which cannot be a key",
                   runn_expr_get_source (member->expr), runn_value_describe_kind (key));
      return NULL;
    }
  return runn_value_to_text (key);
}

/* @holder, which may be anything or NULL, with @value at the place that @members lead to. */
static RunnValue *
assign (RunnValue *holder,
        const Member *members,
        guint count,
        RunnValue *value,
        RunnEval *eval,
        GError **error)
{
  if (count == 0)
    return runn_value_ref (value);

  if (members->key == NULL && members->expr == NULL)
    {
      RunnValue *item = assign (NULL, members + 1, count - 1, value, eval, error);
      return item == NULL
                 ? NULL
                 : runn_list_with_appended (
                       runn_value_is (holder, RUNN_VALUE_LIST) ? holder : runn_value_empty_list (),
                       item);
    }

  g_autoptr (RunnValue) key = evaluate_key (members, eval, error);
  RunnValue *item = key == NULL ? NULL
                                : assign (runn_map_lookup (holder, key), members + 1, count - 1,
                                          value, eval, error);
  if (item == NULL)
    return NULL;
  RunnValue *map = runn_map_with_entry (
      runn_value_is (holder, RUNN_VALUE_MAP) ? holder : runn_value_empty_map (), key, item);
  return runn_value_with_role (map, RUNN_ROLE_NONE);
}

static RunnValue *
apply_entry (const RunnBindings *self,
             const Binding *entry,
             RunnValue *names,
             RunnEval *eval,
             GError **error)
{
  if (entry->members == NULL)
    {
      g_set_error (
          error, RUNN_ERROR, RUNN_ERROR_INVALID,
          "cannot bind to `%s`: write a name of letters, digits and _, then any .key, [key] or []",
          runn_value_get_string (entry->target->value));
      return NULL;
    }
  const Member *members = &g_array_index (entry->members, Member, 0);
  if (runn_name_is_reserved (runn_value_get_string (members->key)))
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "`%s` is reserved, and cannot be bound",
                   runn_value_get_string (members->key));
      return NULL;
    }

  g_autoptr (RunnValue) value = evaluate (self, entry->value, eval, error);
  /* An ID from each round of a loop must not keep each round's whole reply alive. */
  if (value != NULL && !runn_value_is (value, RUNN_VALUE_LIST) &&
      !runn_value_is (value, RUNN_VALUE_MAP))
    runn_value_replace (&value, runn_value_detach (value));
  return value == NULL ? NULL : assign (names, members, entry->members->len, value, eval, error);
}

RunnValue *
runn_bindings_apply (const RunnBindings *self, RunnValue *names, RunnEval *eval, GError **error)
{
  RunnValue *result = runn_value_ref (names);
  for (guint i = 0; i < self->length && result != NULL; i++)
    {
      runn_value_replace (&result, apply_entry (self, &self->entries[i], result, eval, error));
      if (result == NULL)
        runn_error_place (error, self->text, self->entries[i].target->span);
    }
  return result;
}

RunnValue *
runn_bindings_foresee (const RunnBindings *self, RunnValue *names, RunnEval *eval)
{
  RunnValue *result = runn_value_ref (names);
  for (guint i = 0; i < self->length; i++)
    {
      g_autoptr (GError) error = NULL;
      RunnValue *more = apply_entry (self, &self->entries[i], result, eval, &error);
      if (more != NULL)
        runn_value_replace (&result, more);
    }
  return result;
}
