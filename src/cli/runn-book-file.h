#pragma once

#include "runn-console.h"
#include "runn-import.h"

G_BEGIN_DECLS

/* The runbook that a command adds steps to: a file, which need not exist yet, or with no path
 * standard output. */
typedef struct
{
  const char *path; /* lent; nullable */
  RunnText *text;
  gboolean has_byte_order_mark;
} RunnBookFile;

/* Reads it, also again. */
gboolean runn_book_file_load (RunnBookFile *self, GError **error);
/* Replaces the file in one step, keeping its permissions and any link to it. */
gboolean
runn_book_file_save (RunnBookFile *self, RunnText *text, RunnConsole *console, GError **error);
void runn_book_file_clear (RunnBookFile *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnBookFile, runn_book_file_clear)

/* The process's variables, as a map. */
RunnValue *runn_environment_new (void);
void runn_insertion_print_notes (const RunnInsertion *insertion, RunnConsole *console);

/* A folder also holds data, API descriptions and other tools' files. */
gboolean runn_looks_like_runbook (RunnText *text);

G_END_DECLS
