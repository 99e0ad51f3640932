#pragma once

#include "runn-openapi.h"

G_BEGIN_DECLS

/* A document with all its schemas compiled, to hold exchanges against. Immutable, and safe to share
 * between threads. */
typedef struct _RunnOpenapiContract RunnOpenapiContract;

/* Fails on a reference that leads nowhere, on a malformed schema, and, unless it @allows_circles,
 * on required properties that lead back to their own schema. */
RunnOpenapiContract *
runn_openapi_contract_new (RunnOpenapi *api, gboolean allows_circles, GError **error);
void runn_openapi_contract_free (RunnOpenapiContract *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnOpenapiContract, runn_openapi_contract_free)

RunnOpenapi *runn_openapi_contract_get_api (RunnOpenapiContract *self);

typedef struct
{
  const char *method;
  const char *path;    /* escaped */
  const char *query;   /* escaped; nullable */
  const char *cookies; /* the Cookie header; nullable */
  RunnValue *headers;  /* from names to lists of lines */
  RunnValue *body;     /* a string; nullable */
} RunnOpenapiRequest;

typedef struct
{
  const char *method; /* this and the path are the request's */
  const char *path;
  guint status;
  RunnValue *headers;
  RunnValue *body; /* a string */
  RunnValue *json; /* the body as parsed, if it has a JSON type; NULL if it is malformed */
} RunnOpenapiResponse;

/* An error lists the faults, each with its place and rule. It quotes a value of a body whole or not
 * at all, and never a parameter's, so that no piece of a secret gets past a mask. */
gboolean runn_openapi_contract_check_request (RunnOpenapiContract *self,
                                              const RunnOpenapiRequest *request,
                                              GError **error);
gboolean runn_openapi_contract_check_response (RunnOpenapiContract *self,
                                               const RunnOpenapiResponse *response,
                                               GError **error);

G_END_DECLS
