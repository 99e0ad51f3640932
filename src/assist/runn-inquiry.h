#pragma once

#include "runn-book-schema.h"
#include "runn-completion.h"
#include "runn-mask.h"
#include "runn-skim.h"
#include "runn-token.h"

G_BEGIN_DECLS

/* One request for completion or hover. What its functions lend lasts until it is cleared. */
typedef struct
{
  const char *data;
  RunnSkim *skim;         /* NULL for a lone expression */
  char *directory;        /* likewise */
  const RunnNames *names; /* for a lone expression */
  const RunnLastRun *last_run;
  GPtrArray *values;
  GPtrArray *apis;
  RunnMask *mask; /* made when a value is first shown */
  guint depth;    /* of the names and members that are being followed */
} RunnInquiry;

RunnInquiry runn_inquiry_begin (const char *data, const char *path, const RunnLastRun *last_run);
RunnInquiry runn_inquiry_begin_alone (const char *source, const RunnNames *names);
void runn_inquiry_clear (RunnInquiry *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnInquiry, runn_inquiry_clear)

RunnValue *runn_inquiry_keep (RunnInquiry *self, RunnValue *value_take); /* takes NULL */
RunnValue *runn_inquiry_get_text (RunnInquiry *self, RunnScalar scalar);
/* The absolute path of a local file that the runbook names; NULL for NULL and for a URL. */
char *runn_inquiry_resolve (RunnInquiry *self, const char *reference);

/* Where a node stands. */
typedef struct
{
  const RunnSkimNode *book; /* the root, or an inline include */
  const RunnSkimNode *step; /* nullable */
  const RunnSkimNode *part; /* the entry of the step, or else of the book; nullable */
} RunnPosition;

RunnPosition runn_inquiry_locate (RunnInquiry *self, const RunnSkimNode *node);
/* The entry of @step that names its runner, or is `include`, `exec` or `runner`; else NULL. */
const RunnSkimNode *runn_inquiry_find_call (RunnInquiry *self, const RunnSkimNode *step);
/* The definitions of the runners that the steps of @book can name. */
RunnValue *runn_inquiry_get_runners (RunnInquiry *self, const RunnSkimNode *book);

/* An expression of the text, and one of its tokens. */
typedef struct
{
  RunnPosition position;
  RunnYamlStyle style; /* of its scalar */
  char *source;
  guint *offsets; /* from @source to the text; NULL if they are the same */
  GArray *tokens;
  int index; /* or -1 */
} RunnPhrase;

RunnPhrase runn_phrase_new (RunnInquiry *inquiry, const RunnSkimNode *expression);
/* FALSE if the byte at @offset is in no expression. */
gboolean runn_phrase_find (RunnInquiry *inquiry, guint offset, RunnPhrase *self);
void runn_phrase_clear (RunnPhrase *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnPhrase, runn_phrase_clear)

/* An index out of range gives an empty, invalid token. */
RunnToken runn_phrase_get_token (const RunnPhrase *self, int index);
gboolean runn_phrase_has_dot (const RunnPhrase *self, int index);
gboolean runn_phrase_ends_operand (const RunnPhrase *self, int index);
char *runn_phrase_dup_spelling (const RunnPhrase *self, int index);
RunnSpan runn_phrase_locate (const RunnPhrase *self, int index); /* in the text */

/* A section of vocabulary.yml. */
RunnValue *runn_vocabulary_get (const char *section);
/* The length of a list or map of that @kind; 0 for anything else. */
gsize runn_count_parts (RunnValue *value, RunnValueKind kind);

G_END_DECLS
