#pragma once

#include <gio/gio.h>

#include "runn-diagnostics.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_NOTICE_ERROR,
  RUNN_NOTICE_WARNING,
  RUNN_NOTICE_HINT, /* shown only in the editor */
} RunnNoticeKind;

/* One line of the Problems list. It never changes, so any thread may make it. */
#define RUNN_TYPE_NOTICE (runn_notice_get_type ())
G_DECLARE_FINAL_TYPE (RunnNotice, runn_notice, RUNN, NOTICE, GObject)

struct _RunnNotice
{
  GObject parent_instance;
  RunnNoticeKind kind;
  char *message;
  char *path;   /* absolute; NULL if it has no place */
  guint line;   /* from 1; 0 for a whole file */
  guint column; /* from 1 */

  RunnText *text; /* the revision that @span and @fix are of; nullable */
  RunnSpan span;
  char *fix_title;
  RunnEdit *fix; /* nullable */
};

/* @text is nullable, and its path may be relative to @directory. */
RunnNotice *runn_notice_new (RunnNoticeKind kind,
                             const char *message,
                             const char *directory,
                             RunnText *text,
                             RunnSpan span);
/* An error with no place of its own belongs to @path, which is nullable. */
RunnNotice *runn_notice_new_for_error (RunnNoticeKind kind,
                                       const GError *error,
                                       const char *directory,
                                       const char *path);
/* Takes the fix from @diagnostic. The path of @text is absolute. */
RunnNotice *runn_notice_new_for_diagnostic (RunnDiagnostic *diagnostic, RunnText *text);
gboolean runn_notice_equal (gconstpointer a, gconstpointer b);

G_END_DECLS
