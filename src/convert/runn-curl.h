#pragma once

#include "runn-reading.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_CURL_UNKNOWN,
  RUNN_CURL_OUTPUT,      /* only changes what curl prints or saves */
  RUNN_CURL_UNSUPPORTED, /* has no counterpart in a step */
  RUNN_CURL_OTHER_AUTH,  /* the same, and the password must not go out as Basic */
  RUNN_CURL_IMPLIED,     /* what a step does anyway */
  RUNN_CURL_AGENT,
  RUNN_CURL_BEARER,
  RUNN_CURL_CACERT,
  RUNN_CURL_CERT,
  RUNN_CURL_CONNECT_TO,
  RUNN_CURL_COOKIE,
  RUNN_CURL_COOKIE_JAR,
  RUNN_CURL_DATA,
  RUNN_CURL_DATA_BINARY,
  RUNN_CURL_DATA_RAW,
  RUNN_CURL_DATA_URLENCODE,
  RUNN_CURL_ETAG,
  RUNN_CURL_FORM,
  RUNN_CURL_FORM_STRING,
  RUNN_CURL_GET,
  RUNN_CURL_GLOB_OFF,
  RUNN_CURL_HEAD,
  RUNN_CURL_HEADER,
  RUNN_CURL_INSECURE,
  RUNN_CURL_JSON,
  RUNN_CURL_KEY,
  RUNN_CURL_LOCATION,
  RUNN_CURL_MAX_TIME,
  RUNN_CURL_METHOD,
  RUNN_CURL_NEXT,
  RUNN_CURL_QUERY,
  RUNN_CURL_RANGE,
  RUNN_CURL_REFERER,
  RUNN_CURL_RESOLVE,
  RUNN_CURL_SCHEME,
  RUNN_CURL_TARGET,
  RUNN_CURL_TIME_CONDITION,
  RUNN_CURL_UPLOAD,
  RUNN_CURL_URL,
  RUNN_CURL_USER,
} RunnCurlMeaning;

typedef struct
{
  RunnCurlMeaning meaning;
  const char *value; /* "" for a flag, and NULL for one that --no- turns off */
} RunnCurlSetting;

/* The RunnCurlSettings of a command, in order, lending from @words. Notes each option that no step
 * can carry. */
GArray *runn_curl_read_options (const char *const *words, GPtrArray *notes, GError **error);

/* The settings between one --next and another. */
typedef struct
{
  RunnReading *reading;
  const RunnCurlSetting *first;
  const RunnCurlSetting *end;
} RunnCurlTransfer;

const char *runn_curl_get_last (const RunnCurlTransfer *self, RunnCurlMeaning meaning);

/* What the URL's {a,b} and [1-9] stand for. */
GPtrArray *runn_curl_expand_globs (const char *url, GError **error);
/* Sets the origin and target. *@user gets the URL's own `user:password`, if it has one. */
gboolean runn_curl_apply_url (const RunnCurlTransfer *self,
                              const char *url,
                              RunnSketch *sketch,
                              char **user,
                              GError **error);
void runn_curl_apply_routes (const RunnCurlTransfer *self, RunnSketch *sketch);

/* After the URL. */
gboolean runn_curl_apply_headers (const RunnCurlTransfer *self,
                                  const char *url_user,
                                  RunnSketch *sketch,
                                  GError **error);

/* What the options send as data, read once for all URLs. At most one of the first three is set. */
typedef struct
{
  GString *data;
  char *path;
  RunnValue *parts;
  GString *query; /* nullable */
} RunnCurlPayload;

gboolean
runn_curl_read_payload (const RunnCurlTransfer *self, RunnCurlPayload *payload, GError **error);
void runn_curl_payload_clear (RunnCurlPayload *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnCurlPayload, runn_curl_payload_clear)

/* Adds the parts of one -F or --form-string. */
gboolean runn_curl_read_parts (RunnReading *reading,
                               const RunnCurlSetting *setting,
                               RunnBuilder *parts,
                               GError **error);

G_END_DECLS
