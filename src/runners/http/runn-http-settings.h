#pragma once

#include "runn-http-document.h"
#include "runn-http-transport.h"
#include "runn-runner.h"

G_BEGIN_DECLS

/* An HTTP runner's definition. */
typedef struct
{
  RunnValue *definition;
  RunnHttpUrl *endpoint;
  RunnHttpTransport *transport;
  gint64 timeout;
  gboolean ignores_redirects;
  gboolean uses_cookies;
  gboolean trace;             /* or RUNN_OPTION_UNSET */
  const char *trace_header;   /* lent by the definition */
  RunnValue *boundary;        /* a string; nullable */
  RunnHttpDocument *document; /* NULL if nothing is validated */
  gboolean skips_request;
  gboolean skips_response;
} RunnHttpSettings;

gboolean runn_http_settings_read (RunnHttpSettings *self,
                                  RunnValue *definition,
                                  const RunnRunnerSetup *setup,
                                  GError **error);
void runn_http_settings_clear (RunnHttpSettings *self);
void runn_http_settings_check (const RunnYamlNode *definition, RunnNotes *notes);

G_END_DECLS
