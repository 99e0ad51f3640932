#pragma once

#include "runn-outline.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_REFERENT_STEP,
  RUNN_REFERENT_VAR,
  RUNN_REFERENT_BOUND,
  RUNN_REFERENT_RUNNER,
  RUNN_REFERENT_NEED,
} RunnReferentKind;

typedef enum
{
  RUNN_REFERENCE_DEFINITION,
  RUNN_REFERENCE_NAME,
  RUNN_REFERENCE_INDEX,    /* `steps[2]`, `steps[-1]` */
  RUNN_REFERENCE_PREVIOUS, /* the word `previous` */
  RUNN_REFERENCE_COMPUTED, /* `steps[i]`, `steps[1:]`: only a run can tell */
} RunnReferenceForm;

/* One place where a text defines or uses something. It lives as long as its outline. */
typedef struct
{
  RunnReferentKind kind;
  RunnReferenceForm form;
  const RunnOutlineBook *book; /* that the thing belongs to */
  const char *name;            /* NULL for a step that goes by its position */
  int step;                    /* the one that is meant, or -1 */
  RunnSpan span;               /* of the name, without quotes, or of the index */
  const RunnSite *site;        /* NULL outside of an expression */
  int index;                   /* as written; -1 for `previous` */
  int holder;                  /* the step of @book that this is written in, or -1 */
  int lead; /* a negative index counts back from @holder + @lead, or from the end if this is -1 */
} RunnReference;

/* Every RunnReference of a text, in its order, also those to what it does not define. */
GArray *runn_references_collect (const RunnOutline *outline);
/* The one that a cursor at @offset is in or next to, or NULL. */
const RunnReference *runn_references_find_at (GArray *references, guint offset);
gboolean runn_reference_has_same_referent (const RunnReference *a, const RunnReference *b);
/* The definitions and uses of what is at @offset, each place once. Never NULL. */
GArray *runn_references_find (const RunnOutline *outline, guint offset);

/* Whether the store keeps @name for itself, as it does `steps`. */
gboolean runn_references_is_reserved (const char *name);

G_END_DECLS
