/* Runbooks that load, and would pass or leak without a word where they hardly should. */

#include "config.h"

#include "runn-book-private.h"

#include "runn-spelling.h"
#include "runn-syntax.h"
#include "runn-token.h"

static guint
count_code_tokens (const char *source)
{
  g_autoptr (GArray) tokens = runn_tokenize (source, strlen (source), RUNN_EXPR_BARE);
  guint count = 0;
  for (guint i = 0; i < tokens->len; i++)
    count += g_array_index (tokens, RunnToken, i).kind != RUNN_TOKEN_COMMENT;
  return count;
}

/* NULL unless YAML joins lines of @scalar, and changes nothing else. */
static char *
dup_written_lines (RunnText *text, const RunnYamlNode *scalar)
{
  const char *start = runn_text_get_data (text) + scalar->span.start;
  gsize length = scalar->span.end - scalar->span.start;
  const char *line_end = memchr (start, '\n', length);
  if (line_end == NULL || memmem (start, length, "${", 2) != NULL)
    return NULL;
  if (scalar->style == RUNN_YAML_FOLDED)
    return g_strndup (line_end, start + length - line_end);
  return scalar->style == RUNN_YAML_PLAIN ? g_strndup (start, length) : NULL;
}

void
runn_parser_check_comments (RunnParser *self, const RunnCode *code)
{
  const char *source = runn_expr_get_source (code->expr);
  if (strchr (source, '#') == NULL && strstr (source, "//") == NULL)
    return;
  g_autofree char *written = dup_written_lines (self->text, code->node);
  if (written != NULL && count_code_tokens (written) > count_code_tokens (source))
    runn_notes_add (&self->notes, code->node->span,
                    "YAML joins these lines, so a comment hides the code below it; start the "
                    "expression with `|`");
}

static gboolean
binds (const RunnYamlNode *steps, const char *name)
{
  for (guint i = 0; steps != NULL && i < steps->length; i++)
    {
      const RunnYamlNode *bind = runn_yaml_node_get (steps->children[i], "bind");
      for (guint j = 0; bind != NULL && bind->kind == RUNN_YAML_MAP && j < bind->length; j++)
        if (g_str_has_prefix (runn_value_get_string (bind->keys[j]->value), name))
          return TRUE;
    }
  return FALSE;
}

/* The var that @source fails to name, or NULL. */
static const char *
find_meant_var (RunnValue *vars, const RunnYamlNode *steps, const char *source)
{
  if (!g_str_has_prefix (source, "vars."))
    return runn_map_get (vars, source) != NULL && !binds (steps, source) ? source : NULL;

  const char *path = source + strlen ("vars.");
  g_autofree char *name = g_strndup (path, strcspn (path, ".[? "));
  if (runn_map_get (vars, name) != NULL)
    return NULL;
  for (gsize i = 0; i < runn_value_get_length (vars); i++)
    {
      const char *candidate = runn_value_get_string (runn_map_get_key (vars, i));
      if (runn_spelling_distance (name, candidate) != G_MAXUINT)
        return candidate;
    }
  return NULL;
}

void
runn_parser_check_secrets (RunnParser *self, const RunnYamlNode *map)
{
  const RunnYamlNode *list = runn_yaml_node_get (map, "secrets");
  GPtrArray *secrets = self->book->secrets;
  for (guint i = 0; i < secrets->len; i++)
    {
      RunnSpan span = list->length == secrets->len ? list->children[i]->span : list->span;
      const char *meant = find_meant_var (self->book->vars, runn_yaml_node_get (map, "steps"),
                                          runn_expr_get_source (secrets->pdata[i]));
      if (meant != NULL)
        runn_notes_add (&self->notes, span, "this masks nothing; did you mean `vars.%s`?", meant);
      else if (runn_expr_get_root (secrets->pdata[i]) == NULL)
        runn_notes_add (&self->notes, span, "this masks nothing, since it is no expression");
    }
}
