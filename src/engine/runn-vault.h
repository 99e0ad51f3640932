#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* Keeps the heavy values of a run's events within a budget of memory. The oldest go to a file that
 * has no name, encrypted under a key that exists only here, so nothing is left however the process
 * ends. One thread puts; any thread gets. Every function takes NULL for "no vault". */
typedef struct _RunnVault RunnVault;

RunnVault *runn_vault_new (gsize budget);
RunnVault *runn_vault_ref (RunnVault *self);
void runn_vault_unref (RunnVault *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnVault, runn_vault_unref)

/* @value if it is light, and otherwise a ticket for it. NULL for NULL. */
RunnValue *runn_vault_put (RunnVault *self, RunnValue *value);
/* The map @record with a ticket for each heavy entry. Records that share an entry share its ticket.
 */
RunnValue *runn_vault_put_entries (RunnVault *self, RunnValue *record);
/* @value with the tickets of its first @levels of lists and maps redeemed. It may read the disk. */
RunnValue *runn_vault_get (RunnVault *self, RunnValue *value, guint levels);

/* Whether @value is a reply whose `body` need not be kept, as its `rawBody` gives it again. */
gboolean runn_record_has_parsed_body (RunnValue *value);
RunnValue *runn_record_parse_body (RunnValue *raw); /* null if it is not JSON */

G_END_DECLS
