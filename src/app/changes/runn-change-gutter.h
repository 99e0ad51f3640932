#pragma once

#include "runn-document.h"
#include "runn-head-diff.h"
#include "runn-repository.h"

G_BEGIN_DECLS

/* Marks the lines that differ from the last commit. It is hidden outside a repository. */
#define RUNN_TYPE_CHANGE_GUTTER (runn_change_gutter_get_type ())
G_DECLARE_FINAL_TYPE (RunnChangeGutter,
                      runn_change_gutter,
                      RUNN,
                      CHANGE_GUTTER,
                      GtkSourceGutterRenderer)

GtkSourceGutterRenderer *runn_change_gutter_new (RunnRepository *repository,
                                                 RunnDocument *document);
const RunnHeadDiff *runn_change_gutter_get_diff (RunnChangeGutter *self); /* as drawn; nullable */

G_END_DECLS
