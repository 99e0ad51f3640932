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

/* For `steps`. Setting adds or replaces the record at @index, which in a map is named @key. */
RunnValue *runn_records_new (gboolean are_named);
void runn_records_set (RunnValue **records, guint index, RunnValue *key, RunnValue *record);
RunnValue *runn_records_get (RunnValue *records, gssize index); /* NULL if there is none */

G_END_DECLS
