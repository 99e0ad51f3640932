#include "config.h"

#include "runn-book-private.h"

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} Owned;

RunnBook *
runn_book_new (void)
{
  RunnBook *self = g_atomic_rc_box_new0 (RunnBook);
  self->owned = g_array_sized_new (FALSE, FALSE, sizeof (Owned), 32);
  return self;
}

gpointer
runn_book_keep (RunnBook *self, gpointer data, GDestroyNotify destroy)
{
  Owned owned = { data, destroy };
  if (data != NULL)
    g_array_append_val (self->owned, owned);
  return data;
}

RunnValue *
runn_book_keep_value (RunnBook *self, RunnValue *value_take)
{
  return runn_book_keep (self, value_take, (GDestroyNotify) runn_value_unref);
}

GPtrArray *
runn_book_keep_array (RunnBook *self)
{
  return runn_book_keep (self, g_ptr_array_new (), (GDestroyNotify) g_ptr_array_unref);
}

RunnBook *
runn_book_ref (RunnBook *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
runn_book_clear (gpointer data)
{
  RunnBook *self = data;
  for (guint i = 0; i < self->owned->len; i++)
    {
      const Owned *owned = &g_array_index (self->owned, Owned, i);
      owned->destroy (owned->data);
    }
  g_array_unref (self->owned);
}

void
runn_book_unref (RunnBook *self)
{
  g_atomic_rc_box_release_full (self, runn_book_clear);
}

const RunnRunnerDefinition *
runn_book_find_runner (const RunnBook *self, const char *name)
{
  for (guint i = 0; i < self->runners->len; i++)
    {
      const RunnRunnerDefinition *runner = self->runners->pdata[i];
      if (g_str_equal (runn_value_get_string (runner->name), name))
        return runner;
    }
  return NULL;
}

/* Quoting and indentation shift a scalar's text, so this looks for the part's line in the file. */
RunnSpan
runn_node_locate (const RunnYamlNode *scalar, RunnText *text, RunnSpan part)
{
  if (!runn_value_is (scalar->value, RUNN_VALUE_STRING) ||
      part.start > runn_value_get_length (scalar->value))
    return scalar->span;

  const char *data = runn_text_get_data (text);
  const char *written = data + scalar->span.start;
  const char *written_end = data + scalar->span.end;
  const char *value = runn_value_get_string (scalar->value);
  for (const char *line = value;; line++)
    {
      gsize length = strcspn (line, "\n");
      const char *found = memmem (written, written_end - written, line, length);
      if (found == NULL)
        return scalar->span;
      if (value + part.start <= line + length)
        {
          guint start = found - data + (value + part.start - line);
          return (RunnSpan){ start, MIN (start + (part.end - part.start), scalar->span.end) };
        }
      written = found + length;
      line += length;
      if (*line == '\0')
        return scalar->span;
    }
}

RunnValue *
runn_code_evaluate (const RunnCode *self, RunnEval *eval, GError **error)
{
  RunnSpan where = { 0 };
  RunnValue *value = runn_expr_evaluate (self->expr, eval, &where, error);
  if (value == NULL)
    runn_error_place (error, self->text, runn_node_locate (self->node, self->text, where));
  return value;
}

RunnValue *
runn_tree_expand (const RunnTree *self, RunnEval *eval, GError **error)
{
  if (self->template == NULL)
    return runn_value_empty_map ();

  RunnTemplateFault fault = { 0 };
  RunnValue *value = runn_template_expand (self->template, eval, &fault, error);
  if (value != NULL || self->node == NULL)
    return value;
  const RunnYamlNode *scalar = runn_yaml_node_find (self->node, fault.string);
  runn_error_place (error, self->text,
                    scalar != NULL ? runn_node_locate (scalar, self->text, fault.span)
                                   : self->node->span);
  return NULL;
}

static char *
dup_first_line (const RunnCode *code)
{
  const char *source = runn_expr_get_source (code->expr);
  source += strspn (source, " \n");
  return g_strndup (source, strcspn (source, "\n"));
}

void
runn_step_summarize (const RunnStep *self, char **badge, char **line)
{
  *badge = NULL;
  *line = NULL;
  if (self->likely_kind != NULL && self->likely_kind->summarize != NULL)
    self->likely_kind->summarize (self->arguments.node->value, badge, line);
  else if (self->include != NULL)
    *line = g_strdup (self->include->path);
  else if (self->kind == RUNN_STEP_PLAIN && (self->test.expr != NULL || self->dump != NULL))
    *line = dup_first_line (self->test.expr != NULL ? &self->test : &self->dump->value);

  if (*badge == NULL)
    *badge = g_strdup (self->runner_key != NULL  ? self->runner_key
                       : self->test.expr != NULL ? "test"
                       : self->dump != NULL      ? "dump"
                                                 : "bind");
  if (*line == NULL)
    *line = g_strdup ("");
}
