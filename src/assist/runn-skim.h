#pragma once

#include "runn-yaml.h"

G_BEGIN_DECLS

/* A quick reading of a runbook that is being typed. It goes by indentation, and never fails: an
 * open quote or bracket ends where the indentation says, and a key may lack its colon. */

/* What a node is to a runbook. */
typedef enum
{
  RUNN_ZONE_PLAIN,
  RUNN_ZONE_BOOK, /* also any `include` */
  RUNN_ZONE_STEPS,
  RUNN_ZONE_STEP,
  RUNN_ZONE_TEMPLATE, /* its keys and strings may hold {{ }} */
  /* A scalar is an expression in these. */
  RUNN_ZONE_EXPRESSION,
  RUNN_ZONE_LOOP,
  RUNN_ZONE_DUMP,
} RunnZone;

typedef struct
{
  RunnSpan span; /* without quotes or a block's header; 0 to 0 if there is none */
  RunnYamlStyle style;
} RunnScalar;

/* An entry of a map or an item of a list. */
typedef struct _RunnSkimNode RunnSkimNode;
struct _RunnSkimNode
{
  RunnYamlKind kind;
  RunnZone zone;
  RunnScalar key;
  RunnScalar scalar;
  guint has_key : 1;
  guint has_colon : 1;
  guint is_in_flow : 1;
  guint is_alone : 1; /* no key is before its scalar on the line, so that may be a key's start */
  int column;         /* of its key or dash */
  guint depth;
  guint index;
  const RunnSkimNode *alias; /* the anchored node that it stands for */
  RunnSkimNode *parent;
  RunnSkimNode *first;
  RunnSkimNode *last;
  RunnSkimNode *next;
};

typedef struct
{
  const char *data;
  RunnSkimNode *root;
  GPtrArray *blocks; /* private */
} RunnSkim;

/* Borrows @data, which ends in a NUL. */
RunnSkim *runn_skim_new (const char *data);
void runn_skim_free (RunnSkim *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnSkim, runn_skim_free)

/* The node after @node in the order of the text, or NULL. */
RunnSkimNode *runn_skim_step (const RunnSkimNode *node);
/* The node whose key or scalar holds the byte at @offset, or NULL. */
const RunnSkimNode *runn_skim_find (const RunnSkim *self, guint offset, gboolean *is_key);

/* These three take NULL for a node, and the last two see through aliases and merges. */
gboolean runn_skim_has_key (const RunnSkim *self, const RunnSkimNode *node, const char *key);
const RunnSkimNode *runn_skim_get (const RunnSkim *self, const RunnSkimNode *map, const char *key);
const RunnSkimNode *runn_skim_get_first (const RunnSkimNode *parent);

/* The text of a scalar, near enough: lines lose their indentation and are not folded, and rare
 * escapes stay as written. *@offsets (nullable) has the place of each byte and of the end. */
char *runn_skim_dup_text (const RunnSkim *self, RunnScalar scalar, guint **offsets);
/* The value of @node; null for NULL. With a @focus, steps that neither hold it nor define a runner
 * are null. */
RunnValue *
runn_skim_dup_value (const RunnSkim *self, const RunnSkimNode *node, const RunnSkimNode *focus);
/* The keys and indexes from the root to @node. */
RunnValue *runn_skim_dup_path (const RunnSkim *self, const RunnSkimNode *node);

/* The inside of the first {{ }} of @text from @from on. One left open ends with its line. */
gboolean runn_skim_find_template (const char *text, guint from, RunnSpan *inside);

G_END_DECLS
