#pragma once

#include "runn-loader.h"
#include "runn-mask.h"

G_BEGIN_DECLS

/* A runbook before any step has run. Each variable that it names and that is not set is a hole. */
typedef struct
{
  RunnLoader *loader;
  RunnBook *book;
  RunnValue *vars;
  gboolean has_holes;
  gboolean has_met_unknown; /* in the expression being evaluated */
} RunnPreview;

/* @self must be cleared whatever the result. */
gboolean runn_preview_init (RunnPreview *self,
                            const RunnLoaderOptions *options,
                            const char *path,
                            GError **error);
void runn_preview_clear (RunnPreview *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnPreview, runn_preview_clear)

/* Expands the templates that need only `vars` and `env`, and leaves a hole for each other one. */
RunnValue *runn_preview_expand (RunnPreview *self, RunnValue *tree);
/* Holds those of the runbook's `secrets` that are known by now. */
RunnMask *runn_preview_new_mask (RunnPreview *self);

G_END_DECLS
