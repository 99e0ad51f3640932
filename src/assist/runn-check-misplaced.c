/* A step's own key that is indented too far. A misplaced `test` is never run, so the step passes.
 */

#include "config.h"

#include "runn-checker.h"

#include "runn-book-private.h"

gboolean
runn_is_step_key (const char *key)
{
  return g_strv_contains (runn_step_keys, key);
}

static RunnSpan
get_line_at (RunnText *text, guint offset)
{
  guint line;
  runn_text_locate (text, offset, &line, NULL);
  return runn_text_get_line (text, line);
}

/* The end of the line on which @node ends. */
static guint
get_last_line_end (RunnText *text, const RunnYamlNode *node)
{
  return get_line_at (text, node->span.end - 1).end;
}

/* The lines of @span, which starts with a line break, each less up to @width spaces. */
static char *
dedent (const char *data, RunnSpan span, guint width)
{
  GString *out = g_string_new (NULL);
  for (guint at = span.start; at < span.end; at++)
    {
      g_string_append_c (out, data[at]);
      if (data[at] == '\n')
        at += MIN (width, strspn (data + at + 1, " "));
    }
  return g_string_free (out, FALSE);
}

static gboolean
can_move (RunnChecker *self, const RunnYamlNode *step, const RunnYamlNode *map, guint index)
{
  const RunnYamlNode *key = map->keys[index];
  RunnSpan before = { step->span.start, key->span.start };
  guint line_start = get_line_at (self->text, key->span.start).start;
  return step->style == RUNN_YAML_BLOCK && map->style == RUNN_YAML_BLOCK && !step->is_alias &&
         line_start > step->span.start && key->span.end < step->span.end &&
         strspn (runn_text_get_data (self->text) + line_start, " ") ==
             key->span.start - line_start &&
         runn_yaml_node_get (step, runn_node_get_text (key)) == NULL &&
         runn_checker_search (self, before, " &").end == 0; /* an alias may share it */
}

static guint
get_indentation (RunnText *text, const RunnYamlNode *node)
{
  return node->span.start - get_line_at (text, node->span.start).start;
}

static void
offer_move (RunnChecker *self,
            RunnDiagnostic *diagnostic,
            const RunnYamlNode *step,
            const RunnYamlNode *map,
            guint index)
{
  const char *data = runn_text_get_data (self->text);
  const RunnYamlNode *key = map->keys[index];
  guint line_start = get_line_at (self->text, key->span.start).start;
  RunnSpan entry = { get_line_at (self->text, line_start - 1).end,
                     get_last_line_end (self->text, map->children[index]) };
  guint step_end = get_last_line_end (self->text, step);
  g_autofree char *moved =
      dedent (data, entry, get_indentation (self->text, key) - get_indentation (self->text, step));

  RunnEdit *fix =
      runn_diagnostic_offer (diagnostic, TRUE, "Move `%s` to the step", runn_node_get_text (key));
  /* The key above must not be left with nothing. */
  if (map->length == 1 && data[entry.start - 1] == ':')
    runn_edit_replace (fix, (RunnSpan){ entry.start, entry.start }, " {}");
  if (entry.end == step_end)
    runn_edit_replace (fix, entry, moved);
  else
    {
      runn_edit_replace (fix, entry, "");
      runn_edit_replace (fix, (RunnSpan){ step_end, step_end }, moved);
    }
}

void
runn_check_report_misplaced (RunnChecker *self,
                             RunnSeverity severity,
                             const RunnYamlNode *step,
                             const RunnYamlNode *map,
                             guint index)
{
  const char *key = runn_node_get_text (map->keys[index]);
  RunnDiagnostic *diagnostic =
      runn_checker_add (self, severity, "misplaced-key", map->keys[index]->span,
                        "`%s` %s here; it belongs to the step, so indent it less", key,
                        g_str_equal (key, "test") ? "is never run" : "has no effect");
  if (can_move (self, step, map, index))
    offer_move (self, diagnostic, step, map, index);
}

void
runn_check_buried_test (RunnChecker *self, const RunnYamlNode *step, const RunnYamlNode *node)
{
  for (guint i = 0; i < node->length && !node->is_alias; i++)
    {
      const char *text = runn_node_get_text (node->children[i]);
      if (node->kind == RUNN_YAML_MAP && g_str_equal (runn_node_get_text (node->keys[i]), "test") &&
          strstr (text, "current.") != NULL && strstr (text, "{{") == NULL)
        runn_check_report_misplaced (self, RUNN_SEVERITY_WARNING, step, node, i);
      runn_check_buried_test (self, step, node->children[i]);
    }
}
