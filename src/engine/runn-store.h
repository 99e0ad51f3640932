#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* All that steps change, as immutable values: a copy is a snapshot, and costs four references. */
typedef struct
{
  RunnValue *vars;
  RunnValue *steps; /* their records: a list, or a RUNN_ROLE_STEPS map */
  RunnValue *names; /* bound by `bind` */
  RunnValue *cookies;
} RunnStore;

void runn_store_init (RunnStore *self, RunnValue *vars, gboolean has_named_steps);
void runn_store_assign (RunnStore *self, const RunnStore *from); /* @self may be all zeros */
void runn_store_clear (RunnStore *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnStore, runn_store_clear)

/* Adds or replaces the record of the step at @index, which in a map is named @key. */
void runn_store_record (RunnStore *self, guint index, RunnValue *key, RunnValue *record);
/* NULL if there is none, as before the first step. */
RunnValue *runn_store_get_record (const RunnStore *self, gssize index);

G_END_DECLS
