#pragma once

#include "runn-loader.h"

G_BEGIN_DECLS

/* What the user has allowed the runbooks of each folder, kept in GSettings. */
RunnScopes runn_scopes_load (GSettings *settings, const char *directory);
void runn_scopes_store (GSettings *settings, const char *directory, RunnScopes scopes);
/* The scopes that a refusal names. */
RunnScopes runn_scopes_find_in_text (const char *message);

G_END_DECLS
