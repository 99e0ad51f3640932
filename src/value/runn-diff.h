#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* A place where two values differ. The values are loans from the two. */
typedef struct
{
  char *path;      /* as jq spells it, such as `.items[0].id`; "" for the whole */
  RunnValue *left; /* NULL where that side has nothing */
  RunnValue *right;
} RunnDifference;

/* What to leave out. Both are sets of strings, or NULL. */
typedef struct
{
  GHashTable *keys;  /* at any depth */
  GHashTable *paths; /* spelled by runn_diff_append_key() and runn_diff_append_index() */
} RunnDiffIgnores;

/* The first @limit RunnDifferences, in the order of @left. @ignores is nullable. */
GArray *runn_diff (RunnValue *left, RunnValue *right, const RunnDiffIgnores *ignores, guint limit);
/* A `-` line for each left value and a `+` line for each right one. */
void runn_diff_format (GString *out, GArray *differences);

void runn_diff_append_key (GString *path, const char *key, gsize length);
void runn_diff_append_index (GString *path, gsize index);

G_END_DECLS
