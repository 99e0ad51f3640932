#pragma once

#include "runn-inquiry.h"

G_BEGIN_DECLS

/* Collects the proposals for one offset. Its inquiry's text has one more character there, so that
 * there is always a word to find. */
typedef struct
{
  RunnInquiry *inquiry;
  guint offset;
  guint start; /* of what is typed so far */
  GPtrArray *best;
  GPtrArray *others;
  GHashTable *labels;
} RunnProposals;

/* Whether @label is new, and matches what is typed. */
gboolean runn_proposals_wants (RunnProposals *self, const char *label);
/* Adds a proposal that writes @label, described by @schema (nullable); NULL if it is not wanted. */
RunnProposal *runn_proposals_add (RunnProposals *self,
                                  RunnProposalKind kind,
                                  const char *label,
                                  RunnValue *schema);
/* Sets the text too. */
void runn_proposal_set_snippet (RunnProposal *self, const char *snippet);
void runn_proposal_set_text (RunnProposal *self, char *text_take);
void runn_snippet_append_text (GString *snippet, const char *text, gsize length);

void runn_propose_in_expression (RunnProposals *self, const RunnPhrase *phrase);
void runn_propose_in_yaml (RunnProposals *self);

G_END_DECLS
