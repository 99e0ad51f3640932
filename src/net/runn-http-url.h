#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* An http or https URL that keeps its percent-escapes as written, which GUri does not. */
typedef struct
{
  gboolean is_secure;
  char *host;      /* lower case ASCII, with no brackets */
  int port;        /* the scheme's own if none was written */
  char *authority; /* host[:port], as in a Host header */
  char *user;      /* decoded; nullable */
  char *password;  /* decoded; nullable */
  char *path;      /* escaped, and never empty */
  char *query;     /* escaped; nullable */
} RunnHttpUrl;

/* An error never quotes @text, which may hold a password. */
RunnHttpUrl *runn_http_url_parse (const char *text, GError **error);
/* Appends the path and the query of a step's key to those of an endpoint. */
RunnHttpUrl *runn_http_url_join (const RunnHttpUrl *endpoint, const char *key, gsize length);
/* Follows a Location header. */
RunnHttpUrl *runn_http_url_resolve (const RunnHttpUrl *base, const char *location, GError **error);
void runn_http_url_free (RunnHttpUrl *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnHttpUrl, runn_http_url_free)

char *runn_http_url_to_string (const RunnHttpUrl *self); /* with no user or password */

/* Splits `host`, `host:port` or `[::1]:port`. The port is -1 if there is none. */
gboolean runn_host_split (const char *authority, char **host, int *port);
gboolean runn_host_is_loopback (const char *host);
/* Whether @host is @domain or a name under it. */
gboolean runn_host_is_within (const char *host, const char *domain);

G_END_DECLS
