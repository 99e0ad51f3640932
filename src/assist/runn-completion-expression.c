#include "config.h"

#include "runn-proposals.h"

#include "runn-refactor-private.h"
#include "runn-shape.h"

static void
add_functions (RunnProposals *self, RunnReceiver receiver, gboolean has_parenthesis)
{
  gsize count;
  const RunnFunction *all = runn_functions_get_all (&count);
  for (const RunnFunction *function = all; function < all + count; function++)
    {
      RunnProposal *proposal =
          function->receiver == receiver
              ? runn_proposals_add (self, RUNN_PROPOSAL_FUNCTION, function->name, NULL)
              : NULL;
      if (proposal == NULL)
        continue;
      proposal->detail = g_strdup (function->signature);
      proposal->description = g_strdup (function->summary);
      g_autofree char *call =
          g_strconcat (function->name, function->n_parameters > 0 ? "($0)" : "()", NULL);
      if (!has_parenthesis)
        runn_proposal_set_snippet (proposal, call);
    }
}

static RunnProposal *
add_member (RunnProposals *self,
            RunnProposalKind kind,
            RunnShape owner,
            RunnValue *members,
            gsize index)
{
  RunnValue *key = runn_map_get_key (members, index);
  if (!runn_proposals_wants (self, runn_value_get_string (key)))
    return NULL;
  if (owner.kind != RUNN_SHAPE_DATA)
    return runn_proposals_add (self, kind, runn_value_get_string (key),
                               runn_map_get_value (members, index));

  RunnShape member = runn_shape_get_member (self->inquiry, owner, key);
  RunnProposal *proposal =
      runn_proposals_add (self, kind, runn_value_get_string (key), member.schema);
  char *value = runn_shape_show (self->inquiry, member, TRUE);
  if (value != NULL)
    {
      g_free (proposal->detail);
      proposal->detail = value;
    }
  return proposal;
}

/* @key as it is written between @quote characters, in a scalar of that @style. */
static GString *
escape_key (const char *key, char quote, RunnYamlStyle style)
{
  GString *text = g_string_new (key);
  g_string_replace (text, "\\", "\\\\", 0);
  g_string_replace (text, "\n", "\\n", 0);
  g_string_replace (text, quote == '"' ? "\"" : "'", quote == '"' ? "\\x22" : "\\x27", 0);
  if (style == RUNN_YAML_DOUBLE_QUOTED)
    {
      g_string_replace (text, "\\", "\\\\", 0);
      g_string_replace (text, "\"", "\\\"", 0);
    }
  if (style == RUNN_YAML_SINGLE_QUOTED)
    g_string_replace (text, "'", "''", 0);
  return text;
}

static char *
write_subscript (const char *key, gboolean is_index, RunnYamlStyle style)
{
  char quote = style == RUNN_YAML_DOUBLE_QUOTED ? '\'' : '"';
  g_autoptr (GString) escaped = escape_key (key, quote, style);
  return is_index ? g_strdup (key) : g_strdup_printf ("%c%s%c", quote, escaped->str, quote);
}

static void
propose_after_dot (RunnProposals *self, const RunnPhrase *phrase, gboolean has_parenthesis)
{
  int dot = phrase->index - 1;
  int first;
  RunnShape owner = runn_shape_before_dot (self->inquiry, phrase, dot, &first);
  RunnValue *members = runn_shape_list_members (self->inquiry, owner);
  gboolean has_indexes = runn_shape_is_list_of_steps (self->inquiry, owner);
  RunnSpan dot_span = runn_phrase_locate (phrase, dot);
  for (gsize i = 0; i < runn_count_parts (members, RUNN_VALUE_MAP); i++)
    {
      RunnProposal *proposal = add_member (self, RUNN_PROPOSAL_FIELD, owner, members, i);
      if (proposal == NULL || runn_refactor_is_word (proposal->label))
        continue;
      g_autofree char *subscript = write_subscript (proposal->label, has_indexes, phrase->style);
      gboolean is_plain_dot = runn_phrase_get_token (phrase, dot).symbol == RUNN_SYMBOL_DOT;
      runn_proposal_set_text (proposal,
                              g_strdup_printf ("%s[%s]", first == dot ? "#" : "", subscript));
      if (is_plain_dot && dot_span.end == self->start)
        proposal->span.start = dot_span.start;
    }
  if (owner.receiver != RUNN_RECEIVER_NONE)
    add_functions (self, owner.receiver, has_parenthesis);
}

static void
propose_subscripts (RunnProposals *self, const RunnPhrase *phrase, char quote)
{
  int first;
  RunnShape owner = runn_shape_of_operand (self->inquiry, phrase, phrase->index - 2, &first);
  RunnValue *members = runn_shape_list_members (self->inquiry, owner);
  gboolean has_indexes = runn_shape_is_list_of_steps (self->inquiry, owner);
  for (gsize i = 0; i < runn_count_parts (members, RUNN_VALUE_MAP); i++)
    {
      RunnProposal *proposal = has_indexes && quote != '\0'
                                   ? NULL
                                   : add_member (self, RUNN_PROPOSAL_FIELD, owner, members, i);
      if (proposal != NULL)
        runn_proposal_set_text (
            proposal,
            quote != '\0'
                ? g_string_free (escape_key (proposal->label, quote, phrase->style), FALSE)
                : write_subscript (proposal->label, has_indexes, phrase->style));
    }
}

static void
add_keywords (RunnProposals *self, const char *const *keywords)
{
  for (; *keywords != NULL; keywords++)
    runn_proposals_add (self, RUNN_PROPOSAL_KEYWORD, *keywords, NULL);
}

static void
propose_operands (RunnProposals *self, const RunnPhrase *phrase, gboolean has_parenthesis)
{
  for (int i = 0; i + 1 < phrase->index; i++)
    if (runn_phrase_get_token (phrase, i).symbol == RUNN_SYMBOL_LET)
      {
        g_autofree char *name = runn_phrase_dup_spelling (phrase, i + 1);
        runn_proposals_add (self, RUNN_PROPOSAL_VARIABLE, name, NULL);
      }
  RunnShape names =
      runn_shape_fetch (self->inquiry, runn_shape_get_names (self->inquiry, phrase->position));
  RunnValue *members = runn_shape_list_members (self->inquiry, names);
  for (gsize i = 0; i < runn_value_get_length (members); i++)
    add_member (self, RUNN_PROPOSAL_VARIABLE, names, members, i);
  add_functions (self, RUNN_RECEIVER_NONE, has_parenthesis);
  add_keywords (self, (const char *const[]){ "true", "false", "null", "not", "let", NULL });
}

void
runn_propose_in_expression (RunnProposals *self, const RunnPhrase *phrase)
{
  RunnToken token = runn_phrase_get_token (phrase, phrase->index);
  RunnSymbol before = runn_phrase_get_token (phrase, phrase->index - 1).symbol;
  gboolean has_parenthesis =
      runn_phrase_get_token (phrase, phrase->index + 1).symbol == RUNN_SYMBOL_OPEN_PAREN;
  if (phrase->index < 0)
    return;
  char quote =
      strchr ("\"'", phrase->source[token.span.start]) ? phrase->source[token.span.start] : '\0';
  guint start = token.span.start + (quote != '\0');
  self->start = phrase->offsets != NULL ? phrase->offsets[start] : start;

  if (before == RUNN_SYMBOL_OPEN_BRACKET && runn_phrase_ends_operand (phrase, phrase->index - 2) &&
      self->start <= self->offset)
    propose_subscripts (self, phrase, quote);
  if (token.kind != RUNN_TOKEN_NAME || before == RUNN_SYMBOL_LET ||
      (self->best->len > 0 && self->start == self->offset))
    return;
  if (runn_phrase_has_dot (phrase, phrase->index - 1))
    propose_after_dot (self, phrase, has_parenthesis);
  else if (before == RUNN_SYMBOL_PIPE)
    add_functions (self, RUNN_RECEIVER_NONE, has_parenthesis);
  else if (runn_phrase_ends_operand (phrase, phrase->index - 1))
    add_keywords (self, (const char *const[]){ "and", "or", "in", "not", "contains", "matches",
                                               "startsWith", "endsWith", NULL });
  else
    propose_operands (self, phrase, has_parenthesis);
}
