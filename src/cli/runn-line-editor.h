#pragma once

#include <gio/gio.h>
#include <stdio.h>

G_BEGIN_DECLS

/* Line editing with history, in the loadable module "editline". One thread at a time. */
typedef struct
{
  gpointer (*open) (FILE *input, FILE *output);
  /* Blocks. Tab completes to one of @lines. NULL at the end of input, and once cancelled. */
  char *(*read) (gpointer editor, const char *prompt, GStrv lines, GCancellable *cancellable);
  void (*close) (gpointer editor);
} RunnLineEditor;

extern const RunnLineEditor runn_line_editor;

G_END_DECLS
