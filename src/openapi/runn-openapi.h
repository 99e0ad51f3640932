#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* An OpenAPI 3.0 or 3.1 document, or a Swagger 2.0 one made into 3.0, with the files that it refers
 * to. Immutable, and safe to share between threads. All that it lends lasts as long as it does. */
typedef struct _RunnOpenapi RunnOpenapi;

typedef struct
{
  const char *name;
  const char *location;    /* "path", "query", "header" or "cookie" */
  const char *description; /* nullable */
  gboolean is_required;
  RunnValue *schema;  /* nullable */
  RunnValue *written; /* the Parameter Object */
} RunnOpenapiParameter;

typedef struct
{
  const char *method; /* in lower case */
  const char *path;   /* a template such as "/pets/{id}", without a base path */
  const char *id;     /* this and the rest are nullable, but for the parameters */
  const char *summary;
  const char *description;
  GArray *parameters;      /* RunnOpenapiParameter, with those of its path */
  RunnValue *request_body; /* a Request Body Object */
  RunnValue *responses;    /* a Responses Object */
  RunnValue *security;     /* its own requirements, or else the document's */
} RunnOpenapiOperation;

typedef GBytes *(*RunnOpenapiRead) (const char *path, gpointer user_data, GError **error);

gboolean runn_openapi_is_url (const char *path);

/* Reads the YAML or JSON at @path, which is absolute or an http(s) URL. Every file comes through
 * @read. */
RunnOpenapi *
runn_openapi_read (const char *path, RunnOpenapiRead read, gpointer user_data, GError **error);
RunnOpenapi *runn_openapi_ref (RunnOpenapi *self);
void runn_openapi_unref (RunnOpenapi *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnOpenapi, runn_openapi_unref)

/* One value for all the files, in which each `$ref` to a file has become a local one. */
RunnValue *runn_openapi_get_document (RunnOpenapi *self);
/* A GError for each file or URL that could not be read; references to it lead nowhere. */
GPtrArray *runn_openapi_get_warnings (RunnOpenapi *self);
/* The paths of the servers, with no final slash; at least one, which may be "". */
const char *const *runn_openapi_get_base_paths (RunnOpenapi *self);
GArray *runn_openapi_get_operations (RunnOpenapi *self); /* RunnOpenapiOperation, as written */

/* The template that the whole @path of a URL belongs to, with or without a base path; else NULL.
 * Fixed segments win over parameters. *@arguments (nullable) maps those to their decoded text. */
const char *runn_openapi_match_path (RunnOpenapi *self, const char *path, RunnValue **arguments);
/* The operation of a @template and a @method in any case, or NULL. Both are nullable. */
const RunnOpenapiOperation *
runn_openapi_find_operation (RunnOpenapi *self, const char *template, const char *method);
/* The operation that a request is for. A final slash makes no difference, and HEAD falls back to
 * GET. *@arguments (nullable) is as above. */
const RunnOpenapiOperation *runn_openapi_route (RunnOpenapi *self,
                                                const char *method,
                                                const char *path,
                                                RunnValue **arguments,
                                                GError **error);

/* The Response Object for @status, or its range, or the default; else NULL. */
RunnValue *
runn_openapi_find_response (RunnOpenapi *self, const RunnOpenapiOperation *operation, guint status);
/* The Media Type Object of a request body or response (nullable) for @type, or for its range; else
 * NULL. A NULL @type asks for the first one that is JSON. */
RunnValue *runn_openapi_find_content (RunnValue *body, const char *type);

G_END_DECLS
