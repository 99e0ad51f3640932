#pragma once

#include "support.h"

G_BEGIN_DECLS

/* A loopback server that notes each request. It answers {"path": …, "count": …}, where count is how
 * often it has seen that path; with 402 for /refuse, and never for /hang. */
typedef struct _Shop Shop;

Shop *shop_new (void);
void shop_free (Shop *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Shop, shop_free)

/* Writes a runbook whose runner `req` is this server, on line 1, and then @rest. */
void shop_write (Shop *self, Desk *desk, const char *name, const char *rest);
const char *shop_get_log (Shop *self); /* the paths so far: "/a /b " */

/* Waits until a run stands still at @place, as for desk_find(); "" is its end. */
void desk_await_pause (Desk *desk, const char *place);
void desk_await_end (Desk *desk);
void desk_pause_on_failure (Desk *desk);
/* In the tab in front. */
void desk_replace (Desk *desk, const char *old, const char *text);

#define assert_status(desk, place, status)                                                         \
  g_assert_cmpint (runn_item_get_status (desk_find (desk, place)), ==, RUNN_STATUS_##status)

G_END_DECLS
