#pragma once

#include <gio/gio.h>

#include "runn-import.h"

G_BEGIN_DECLS

/* A reverse proxy on loopback that turns what passes through it into steps. It works on the
 * thread-default main context, and has two signals:
 *
 *   recorded (RunnRecorder *, RunnImport *step, const char *summary)
 *   failed   (RunnRecorder *, const char *message)
 *
 * The first comes before the client gets its reply, with a summary like "POST /orders 201"; pass
 * the step to runn_recorder_append(). The second tells of a request that got no reply. */
#define RUNN_TYPE_RECORDER (runn_recorder_get_type ())
G_DECLARE_FINAL_TYPE (RunnRecorder, runn_recorder, RUNN, RECORDER, GObject)

/* All zeros takes a free port on 127.0.0.1. */
typedef struct
{
  const char *listen;     /* `127.0.0.1:8080`, `[::1]:0` or a port; only loopback is accepted */
  RunnValue *environment; /* a map, for the proxy variables and as in RunnInsertOptions */
  gboolean keeps_assets;  /* also records scripts, styles, images and fonts */
  gboolean skips_verification; /* of the server's certificate */
} RunnRecorderOptions;

/* Listens at once. */
RunnRecorder *
runn_recorder_new (const char *base_url, const RunnRecorderOptions *options, GError **error);
const char *runn_recorder_get_url (RunnRecorder *self); /* `http://127.0.0.1:PORT` */
/* Stops listening and gives up the requests under way. No signal follows. */
void runn_recorder_stop (RunnRecorder *self);

/* The edit that adds a recorded @step at the end of @text. Values from the replies to the steps
 * appended before become references, and other credentials are lifted. */
RunnInsertion *
runn_recorder_append (RunnRecorder *self, RunnImport *step, RunnText *text, GError **error);

G_END_DECLS
