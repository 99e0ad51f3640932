#pragma once

#include "runn-book.h"

G_BEGIN_DECLS

/* @names with a step's `bind` applied. No entry sees what another one binds. */
RunnValue *
runn_bindings_apply (const RunnBindings *self, RunnValue *names, RunnEval *eval, GError **error);

/* The same with only the entries that give a value, to learn ahead of time what they will bind. */
RunnValue *runn_bindings_foresee (const RunnBindings *self, RunnValue *names, RunnEval *eval);

gboolean runn_name_is_reserved (const char *name);
gboolean runn_name_is_bindable (const char *name); /* by its characters */

G_END_DECLS
