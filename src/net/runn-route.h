#pragma once

#include "runn-http-url.h"
#include "runn-value.h"

G_BEGIN_DECLS

/* How to reach a URL; all zero for the direct way. */
typedef struct
{
  char *proxy; /* an http, https or socks5 URL, with its user and password */
  char *host;  /* with no proxy: what to dial instead of the URL's host */
  int port;
} RunnRoute;

/* Applies the proxy variables of @environment, then @host_rules. */
gboolean runn_route_find (RunnRoute *self,
                          const RunnHttpUrl *url,
                          RunnValue *environment,
                          RunnValue *host_rules,
                          GError **error);
void runn_route_clear (RunnRoute *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnRoute, runn_route_clear)

/* Where the first fitting one of @rules, a list of [pattern, target], sends @host. If none fits,
 * *@target stays NULL; *@port changes only if the target has one. */
gboolean runn_host_rules_apply (RunnValue *rules,
                                const char *host,
                                char **target,
                                int *port,
                                GError **error);

G_END_DECLS
