#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* What stands in for a secret. */
#define RUNN_MASK_STARS "*****"
#define RUNN_MASK_DOTS "••••••"

/* The secrets of a run. It only grows, and is safe to share between threads. */
typedef struct _RunnMask RunnMask;

typedef enum
{
  RUNN_MASK_AS_STARS,
  RUNN_MASK_AS_DOTS,        /* for the window */
  RUNN_MASK_AS_VARIABLES,   /* ${NAME}, and {{ env.NAME }} in a key: for a runbook that replays */
  RUNN_MASK_LISTED_AS_STARS /* leaves credentials that no `secrets:` lists: for `dump.out` */
} RunnMaskStyle;

RunnMask *runn_mask_new (void);
RunnMask *runn_mask_ref (RunnMask *self);
void runn_mask_unref (RunnMask *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnMask, runn_mask_unref)

/* A scalar's text, or the strings of a list or map. @source is the expression that named it. */
void runn_mask_add (RunnMask *self, RunnValue *secret, const char *source);
/* An unlisted secret: masked between @before and @after, and anywhere from ten characters up. */
void runn_mask_add_credential (RunnMask *self,
                               const char *before,
                               const char *secret,
                               const char *after,
                               const char *source);

/* What was masked while this was lower may show a secret. */
guint runn_mask_get_count (RunnMask *self);

/* Both give NULL for NULL. */
char *runn_mask_text (RunnMask *self, const char *text, RunnMaskStyle style);
/* Shares what holds no secret. A number that holds one becomes a string. */
RunnValue *runn_mask_value (RunnMask *self, RunnValue *value, RunnMaskStyle style);
/* Moves the masked text of @pending to @out, but for an end that may be the start of a secret. */
void runn_mask_drain (RunnMask *self,
                      GString *pending,
                      GString *out,
                      RunnMaskStyle style,
                      gboolean is_last);

G_END_DECLS
