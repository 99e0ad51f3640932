#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Work for another thread, of which only the latest counts. */
typedef struct
{
  void (*work) (gpointer data, GCancellable *cancellable);
  void (*done) (gpointer owner, gpointer data); /* on the main thread, unless cancelled */
  GDestroyNotify free;                          /* on either thread */
} RunnJobKind;

/* Cancels the job of this kind that @owner, a GObject, already has. So does the owner's end. */
void runn_job_start (gpointer owner, const RunnJobKind *kind, gpointer data_take);
void runn_job_cancel (gpointer owner, const RunnJobKind *kind);

G_END_DECLS
