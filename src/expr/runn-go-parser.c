#include "config.h"

#include "runn-go-template-private.h"

typedef struct
{
  RunnText *text;
  const char *start;
  const char *at;
  const char *end;
  const char *action; /* the last `{{` */
  RunnGoProgram *program;
  GPtrArray *variables; /* the names in scope, by slot */
  guint depth;
  gboolean in_range;
  GError **error;
} Parser;

static RunnGoNode *parse_pipeline (Parser *self, guint most_variables);
static RunnGoNode *parse_sequence (Parser *self);

static void
node_free (gpointer data)
{
  RunnGoNode *node = data;
  runn_value_replace (&node->value, NULL);
  g_ptr_array_unref (node->children);
  g_free (node);
}

void
runn_go_program_free (RunnGoProgram *self)
{
  g_ptr_array_unref (self->nodes);
  g_hash_table_unref (self->templates);
  g_free (self);
}

static RunnSpan
span_from (Parser *self, const char *from)
{
  return (RunnSpan){ from - self->start, self->at - self->start };
}

static RunnGoNode *
new_node (Parser *self, RunnGoKind kind, const char *from)
{
  RunnGoNode *node = g_new (RunnGoNode, 1);
  *node = (RunnGoNode){ kind, span_from (self, from), .children = g_ptr_array_new () };
  g_ptr_array_add (self->program->nodes, node);
  return node;
}

G_GNUC_PRINTF (3, 4)
static gpointer
fail (Parser *self, const char *from, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  runn_set_error_at (self->error, RUNN_ERROR_SYNTAX, self->text, span_from (self, from), "%s",
                     message);
  return NULL;
}

static gpointer
fail_expecting (Parser *self, const char *what)
{
  if (self->at == self->end)
    return fail (self, self->action, "this {{ is never closed");
  return fail (self, self->at, "expected %s", what);
}

static gboolean
descend (Parser *self)
{
  return ++self->depth <= RUNN_GO_MAX_DEPTH ||
         runn_set_error_at (self->error, RUNN_ERROR_LIMIT, self->text, span_from (self, self->at),
                            "the template nests deeper than %d levels", RUNN_GO_MAX_DEPTH);
}

static gboolean
is_space (char c)
{
  return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static void
skip_space (Parser *self)
{
  while (is_space (*self->at))
    self->at++;
}

static gboolean
take (Parser *self, const char *symbol)
{
  skip_space (self);
  if (strncmp (self->at, symbol, strlen (symbol)) != 0)
    return FALSE;
  self->at += strlen (symbol);
  return TRUE;
}

static gsize
measure_name (const char *name)
{
  const char *at = name;
  while (g_ascii_isalnum (*at) || *at == '_' || (guchar) *at >= 0x80)
    at++;
  return at - name;
}

static gboolean
take_word (Parser *self, const char *word)
{
  skip_space (self);
  return measure_name (self->at) == strlen (word) && take (self, word);
}

/* With its `$`, if it has one. */
static char *
take_name (Parser *self)
{
  const char *name = self->at;
  self->at += *name == '$';
  self->at += measure_name (self->at);
  return g_strndup (name, self->at - name);
}

static gboolean
at_trimming_close (Parser *self)
{
  return strncmp (self->at, "-}}", 3) == 0 && is_space (self->at[-1]);
}

static gboolean
at_close (Parser *self)
{
  skip_space (self);
  return strncmp (self->at, "}}", 2) == 0 || at_trimming_close (self);
}

static gboolean
close_action (Parser *self)
{
  if (!at_close (self))
    {
      fail_expecting (self, "}}");
      return FALSE;
    }
  if (take (self, "-}}"))
    skip_space (self);
  else
    take (self, "}}");
  return TRUE;
}

static gboolean
at_stage_end (Parser *self)
{
  return at_close (self) || *self->at == '|' || *self->at == ')';
}

static gboolean
at_field (Parser *self)
{
  return *self->at == '.' && measure_name (self->at + 1) > 0 && !g_ascii_isdigit (self->at[1]);
}

static gboolean
find_variable (Parser *self, const char *name, const char *from, guint *slot)
{
  for (*slot = self->variables->len; (*slot)-- > 0;)
    if (g_str_equal (self->variables->pdata[*slot], name))
      return TRUE;
  fail (self, from, "the variable %s is not defined", name);
  return FALSE;
}

static RunnGoNode *
new_literal (Parser *self, const char *from, RunnValue *value_take)
{
  RunnGoNode *node = new_node (self, RUNN_GO_LITERAL, from);
  node->value = value_take;
  return node;
}

static RunnGoNode *
parse_name (Parser *self)
{
  const char *from = self->at;
  g_autofree char *name = take_name (self);
  if (g_str_equal (name, "nil"))
    return new_literal (self, from, runn_value_null ());
  if (g_str_equal (name, "true") || g_str_equal (name, "false"))
    return new_literal (self, from, runn_value_bool (name[0] == 't'));

  RunnGoNode *node = new_node (self, name[0] == '$' ? RUNN_GO_VARIABLE : RUNN_GO_FUNCTION, from);
  if (node->kind == RUNN_GO_VARIABLE)
    return find_variable (self, name, from, &node->slots[0]) ? node : NULL;
  node->function = runn_go_find_function (name);
  if (node->function == NULL)
    return fail (self, from, "there is no function %s; in a .template file, data is read as .%s",
                 name, name);
  return node;
}

static RunnGoNode *
parse_parentheses (Parser *self)
{
  RunnGoNode *pipeline = descend (self) ? parse_pipeline (self, 1) : NULL;
  self->depth--;
  return pipeline == NULL || take (self, ")") ? pipeline : fail_expecting (self, ")");
}

static RunnGoNode *
parse_term (Parser *self)
{
  skip_space (self);
  const char *from = self->at;
  char c = *from;
  if (take (self, "("))
    return parse_parentheses (self);
  if (c == '.' && !g_ascii_isdigit (from[1]))
    {
      self->at += !at_field (self);
      return new_node (self, RUNN_GO_DOT, from);
    }

  gboolean is_quoted = c == '"' || c == '`' || c == '\'';
  if (is_quoted || g_ascii_isdigit (c) || c == '.' || c == '+' || (c == '-' && !at_close (self)))
    {
      RunnValue *value = runn_go_read_literal (&self->at);
      if (value == NULL)
        return fail (self, from, is_quoted ? "malformed quoted text" : "malformed number");
      return new_literal (self, from, value);
    }
  return c == '$' || measure_name (from) > 0 ? parse_name (self) : fail_expecting (self, "a value");
}

static RunnGoNode *
parse_operand (Parser *self)
{
  RunnGoNode *node = parse_term (self);
  if (node == NULL)
    return NULL;

  if (at_field (self))
    {
      g_auto (RunnBuilder) names = RUNN_BUILDER_INIT;
      while (at_field (self))
        {
          self->at++;
          runn_builder_add (&names, runn_value_new_string_take (take_name (self)));
        }
      RunnGoNode *fields = new_node (self, RUNN_GO_FIELDS, self->start + node->span.start);
      fields->subject = node;
      fields->value = runn_builder_end_list (&names);
      node = fields;
    }
  if (node->kind == RUNN_GO_FIELDS && *self->at == '-')
    return fail (self, self->at, "a key with a - is read as: index .map \"the-key\"");
  if (!is_space (*self->at) && !at_stage_end (self))
    return fail_expecting (self, "a space or }}");
  return node;
}

static RunnGoNode *
parse_stage (Parser *self, gboolean is_piped_into)
{
  RunnGoNode *stage = parse_operand (self);
  if (stage == NULL)
    return NULL;
  if (stage->kind != RUNN_GO_FUNCTION)
    {
      if (!at_stage_end (self) && self->at == self->end)
        return fail_expecting (self, "}}");
      if (is_piped_into || !at_stage_end (self))
        return fail (self, self->start + stage->span.start, "only a function takes arguments");
    }

  while (!at_stage_end (self))
    {
      RunnGoNode *argument = parse_operand (self);
      if (argument == NULL)
        return NULL;
      g_ptr_array_add (stage->children, argument);
      stage->span.end = argument->span.end;
    }
  return stage;
}

/* Takes `$a :=`, `$a =` or `$a, $b :=` if that is what follows, and gives the names. */
static GPtrArray *
take_targets (Parser *self, gboolean *declares)
{
  const char *from = self->at;
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  do
    {
      skip_space (self);
      g_ptr_array_add (names, take_name (self));
    }
  while (take (self, ","));

  *declares = take (self, ":=");
  gboolean are_targets = *declares || take (self, "=");
  for (guint i = 0; i < names->len; i++)
    are_targets &= *(char *) names->pdata[i] == '$';
  if (!are_targets)
    {
      self->at = from;
      g_ptr_array_set_size (names, 0);
    }
  return names;
}

static RunnGoNode *
parse_pipeline (Parser *self, guint most_variables)
{
  skip_space (self);
  const char *from = self->at;
  RunnGoNode *pipeline = new_node (self, RUNN_GO_PIPELINE, from);
  gboolean declares;
  g_autoptr (GPtrArray) targets = take_targets (self, &declares);
  if (targets->len > most_variables)
    return fail (self, from, "too many variables");

  do
    {
      RunnGoNode *stage = parse_stage (self, pipeline->children->len > 0);
      if (stage == NULL)
        return NULL;
      g_ptr_array_add (pipeline->children, stage);
      pipeline->span.end = stage->span.end;
    }
  while (take (self, "|"));

  for (guint i = 0; i < targets->len; i++)
    {
      guint *slot = &pipeline->slots[pipeline->n_slots++];
      if (declares)
        g_ptr_array_add (self->variables, g_strdup (targets->pdata[i]));
      if (!find_variable (self, targets->pdata[i], from, slot))
        return NULL;
    }
  return pipeline;
}

static gboolean
parse_subject (Parser *self, RunnGoNode *statement)
{
  statement->subject = parse_pipeline (self, statement->kind == RUNN_GO_RANGE ? 2 : 1);
  return statement->subject != NULL && close_action (self);
}

static RunnGoNode *
parse_body (Parser *self, gboolean in_range)
{
  gboolean was_in_range = self->in_range;
  guint n_variables = self->variables->len;
  self->in_range = in_range;
  RunnGoNode *body = descend (self) ? parse_sequence (self) : NULL;
  self->depth--;
  self->in_range = was_in_range;
  g_ptr_array_set_size (self->variables, (int) n_variables);
  return body;
}

static RunnGoNode *
parse_end (Parser *self, RunnGoNode *block)
{
  if (self->at == self->end)
    return fail (self, self->start + block->span.start, "this block has no {{ end }}");
  if (!take_word (self, "end"))
    return fail_expecting (self, "end");
  return close_action (self) ? block : NULL;
}

/* An `else if` or `else with` is a block of its own, which shares the one `end`. */
static RunnGoNode *
parse_branches (Parser *self, RunnGoKind kind)
{
  RunnGoNode *block = new_node (self, kind, self->action);
  if (!parse_subject (self, block))
    return NULL;
  block->body = parse_body (self, self->in_range || kind == RUNN_GO_RANGE);
  if (block->body == NULL)
    return NULL;
  if (!take_word (self, "else"))
    return parse_end (self, block);

  if (kind != RUNN_GO_RANGE && take_word (self, kind == RUNN_GO_IF ? "if" : "with"))
    {
      block->otherwise = descend (self) ? parse_branches (self, kind) : NULL;
      self->depth--;
      return block->otherwise == NULL ? NULL : block;
    }
  block->otherwise = close_action (self) ? parse_body (self, self->in_range) : NULL;
  return block->otherwise == NULL ? NULL : parse_end (self, block);
}

static RunnGoNode *
parse_block (Parser *self, RunnGoKind kind)
{
  guint n_variables = self->variables->len;
  RunnGoNode *block = parse_branches (self, kind);
  g_ptr_array_set_size (self->variables, (int) n_variables);
  return block;
}

static RunnGoNode *
parse_template_name (Parser *self)
{
  RunnGoNode *call = new_node (self, RUNN_GO_TEMPLATE, self->action);
  skip_space (self);
  if (*self->at != '"' && *self->at != '`')
    return fail_expecting (self, "a template's name in quotes");
  RunnGoNode *name = parse_term (self);
  if (name == NULL)
    return NULL;
  call->value = runn_value_ref (name->value);
  call->span = name->span;
  return call;
}

static RunnGoNode *
parse_template_call (Parser *self)
{
  RunnGoNode *call = parse_template_name (self);
  if (call == NULL)
    return NULL;
  return (at_close (self) ? close_action (self) : parse_subject (self, call)) ? call : NULL;
}

static GPtrArray *
new_scope (void)
{
  GPtrArray *variables = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (variables, g_strdup ("$"));
  return variables;
}

/* Parses the body of the template that @call names, and gives @call back. */
static RunnGoNode *
parse_definition (Parser *self, RunnGoNode *call)
{
  GPtrArray *outer = self->variables;
  g_autoptr (GPtrArray) variables = new_scope ();
  self->variables = variables;
  RunnGoNode *body = parse_body (self, FALSE);
  self->variables = outer;
  if (body == NULL)
    return NULL;

  const char *name = runn_value_get_string (call->value);
  if (!g_hash_table_insert (self->program->templates, (gpointer) name, body))
    return fail (self, self->start + call->span.start, "the template %s is defined twice", name);
  return parse_end (self, call);
}

static RunnGoNode *
parse_define (Parser *self)
{
  if (self->depth > 0)
    return fail (self, self->action, "define cannot stand inside a block");
  RunnGoNode *call = parse_template_name (self);
  if (call == NULL || !close_action (self) || parse_definition (self, call) == NULL)
    return NULL;
  return new_node (self, RUNN_GO_SEQUENCE, self->at);
}

static RunnGoNode *
parse_jump (Parser *self, RunnGoKind kind)
{
  if (!self->in_range)
    return fail (self, self->action, "break and continue belong inside a range");
  return close_action (self) ? new_node (self, kind, self->action) : NULL;
}

static RunnGoNode *
parse_comment (Parser *self)
{
  const char *close = memmem (self->at, self->end - self->at, "*/", 2);
  if (close == NULL)
    return fail (self, self->action, "this comment is never closed");
  self->at = close + 2;
  return close_action (self) ? new_node (self, RUNN_GO_SEQUENCE, self->at) : NULL;
}

static RunnGoNode *
parse_statement (Parser *self)
{
  if (take (self, "/*"))
    return parse_comment (self);
  if (take_word (self, "if"))
    return parse_block (self, RUNN_GO_IF);
  if (take_word (self, "with"))
    return parse_block (self, RUNN_GO_WITH);
  if (take_word (self, "range"))
    return parse_block (self, RUNN_GO_RANGE);
  if (take_word (self, "break"))
    return parse_jump (self, RUNN_GO_BREAK);
  if (take_word (self, "continue"))
    return parse_jump (self, RUNN_GO_CONTINUE);
  if (take_word (self, "define"))
    return parse_define (self);
  if (take_word (self, "template"))
    return parse_template_call (self);
  if (take_word (self, "block"))
    {
      RunnGoNode *call = parse_template_call (self);
      return call == NULL ? NULL : parse_definition (self, call);
    }

  RunnGoNode *action = new_node (self, RUNN_GO_ACTION, self->action);
  return parse_subject (self, action) ? action : NULL;
}

/* Adds the text before the next action to @sequence, and opens that action if there is one. */
static gboolean
open_action (Parser *self, RunnGoNode *sequence)
{
  const char *from = self->at;
  const char *open = memmem (from, self->end - from, "{{", 2);
  gboolean trims = open != NULL && open[2] == '-' && is_space (open[3]);
  self->at = open == NULL ? self->end : open;
  while (trims && self->at > from && is_space (self->at[-1]))
    self->at--;
  g_ptr_array_add (sequence->children, new_node (self, RUNN_GO_TEXT, from));
  if (open == NULL)
    return FALSE;
  self->action = open;
  self->at = open + 2 + trims;
  return TRUE;
}

/* Stops at the end of the text, or before the word `end` or `else`. */
static RunnGoNode *
parse_sequence (Parser *self)
{
  RunnGoNode *sequence = new_node (self, RUNN_GO_SEQUENCE, self->at);
  while (open_action (self, sequence))
    {
      const char *from = self->at;
      if (take_word (self, "end") || take_word (self, "else"))
        {
          self->at = from;
          break;
        }
      RunnGoNode *statement = parse_statement (self);
      if (statement == NULL)
        return NULL;
      g_ptr_array_add (sequence->children, statement);
    }
  return sequence;
}

RunnGoProgram *
runn_go_parse (RunnText *text, GError **error)
{
  g_autoptr (RunnGoProgram) program = g_new0 (RunnGoProgram, 1);
  program->nodes = g_ptr_array_new_with_free_func (node_free);
  program->templates = g_hash_table_new (g_str_hash, g_str_equal);

  g_autoptr (GPtrArray) variables = new_scope ();
  const char *data = runn_text_get_data (text);
  Parser parser = { .text = text,
                    .start = data,
                    .at = data,
                    .end = data + runn_text_get_length (text),
                    .program = program,
                    .variables = variables,
                    .error = error };
  program->root = parse_sequence (&parser);
  if (program->root == NULL)
    return NULL;
  if (parser.at != parser.end)
    return fail (&parser, parser.action, "there is no block to end here");
  return g_steal_pointer (&program);
}
