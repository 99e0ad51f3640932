#include "config.h"

#include "runn-proposals.h"

#include "runn-book-schema.h"
#include "runn-openapi-schema.h"

#define MAX_PROPOSALS 1000

static void
proposal_free (gpointer data)
{
  RunnProposal *self = data;
  g_free (self->label);
  g_free (self->detail);
  g_free (self->description);
  g_free (self->text);
  g_free (self->snippet);
  g_free (self);
}

/* The list that @label belongs in, or NULL. */
static GPtrArray *
rank (RunnProposals *self, const char *label)
{
  const char *typed = self->inquiry->data + self->start;
  gsize length = self->offset - self->start;
  if (self->best->len == MAX_PROPOSALS || g_hash_table_contains (self->labels, label))
    return NULL;
  if (g_ascii_strncasecmp (label, typed, length) == 0)
    return self->best;
  for (const char *at = label; length > 1 && self->others->len < MAX_PROPOSALS && *at != '\0'; at++)
    if (g_ascii_strncasecmp (at, typed, length) == 0)
      return self->others;
  return NULL;
}

gboolean
runn_proposals_wants (RunnProposals *self, const char *label)
{
  return rank (self, label) != NULL && g_utf8_validate (label, -1, NULL) && *label != '\0';
}

RunnProposal *
runn_proposals_add (RunnProposals *self,
                    RunnProposalKind kind,
                    const char *label,
                    RunnValue *schema)
{
  if (!runn_proposals_wants (self, label))
    return NULL;
  RunnProposal *proposal = g_new (RunnProposal, 1);
  *proposal = (RunnProposal){
    .kind = kind,
    .label = g_strdup (label),
    .detail =
        g_strdup (runn_book_schema_translate (schema, "title") ?: runn_openapi_get_type (schema)),
    .description = g_strdup (runn_book_schema_translate (schema, "description")),
    .span = { self->start, self->offset },
    .text = g_strdup (label),
  };
  g_ptr_array_add (rank (self, label), proposal);
  g_hash_table_add (self->labels, proposal->label);
  return proposal;
}

void
runn_proposal_set_text (RunnProposal *self, char *text_take)
{
  g_free (self->text);
  self->text = text_take;
}

void
runn_proposal_set_snippet (RunnProposal *self, const char *snippet)
{
  GString *text = g_string_new (NULL);
  gboolean has_stop = FALSE;
  gboolean is_in_stop = FALSE;
  for (const char *at = snippet; *at != '\0'; at++)
    if (*at == '$')
      {
        has_stop = TRUE;
        is_in_stop = at[1] == '{';
        at = is_in_stop ? strchr (at, ':') : at + 1;
      }
    else if (*at == '}' && is_in_stop)
      is_in_stop = FALSE;
    else
      g_string_append_c (text, *(at += *at == '\\'));
  runn_proposal_set_text (self, g_string_free (text, FALSE));
  self->snippet = has_stop ? g_strdup (snippet) : NULL;
}

void
runn_snippet_append_text (GString *snippet, const char *text, gsize length)
{
  for (gsize i = 0; i < length; i++)
    {
      if (text[i] == '$' || text[i] == '\\')
        g_string_append_c (snippet, '\\');
      g_string_append_c (snippet, text[i]);
    }
}

static GPtrArray *
propose (RunnInquiry *inquiry, guint offset)
{
  g_autoptr (GHashTable) labels = g_hash_table_new (g_str_hash, g_str_equal);
  RunnProposals self = {
    inquiry, offset, offset, g_ptr_array_new_with_free_func (proposal_free), g_ptr_array_new (),
    labels
  };
  g_auto (RunnPhrase) phrase = { 0 };
  if (runn_phrase_find (inquiry, offset, &phrase))
    runn_propose_in_expression (&self, &phrase);
  else
    runn_propose_in_yaml (&self);
  g_ptr_array_extend_and_steal (self.best, self.others);
  return self.best;
}

static char *
mark (const char *text, guint *offset)
{
  GString *marked = g_string_new (text);
  *offset = MIN (*offset, marked->len);
  return g_string_free (g_string_insert_c (marked, *offset, '_'), FALSE);
}

GPtrArray *
runn_complete (RunnText *text, guint offset, const RunnLastRun *last_run)
{
  g_autofree char *marked = mark (runn_text_get_data (text), &offset);
  g_auto (RunnInquiry) inquiry = runn_inquiry_begin (marked, runn_text_get_path (text), last_run);
  return propose (&inquiry, offset);
}

GPtrArray *
runn_complete_expression (const char *source, guint offset, const RunnNames *names)
{
  g_autofree char *marked = mark (source, &offset);
  g_auto (RunnInquiry) inquiry = runn_inquiry_begin_alone (marked, names);
  return propose (&inquiry, offset);
}
