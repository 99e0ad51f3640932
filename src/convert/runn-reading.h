#pragma once

#include "common/runn-option.h"
#include "runn-import.h"
#include "runn-sketch.h"

G_BEGIN_DECLS

/* What the readers of one text share. */
typedef struct
{
  RunnImportOptions options;
  GPtrArray *sketches;
  GPtrArray *notes;
  const char *input; /* of the present command; nullable, as is the next */
  const char *input_file;
} RunnReading;

/* Adds a line, with its holes described, unless @notes has it. */
void runn_note (GPtrArray *notes, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The contents of a file that a command names, or of its input for `-`. */
GString *runn_reading_load (RunnReading *self, const char *name, GError **error);
/* The path by which the runbook reaches that file; NULL for input that is no file. */
char *runn_reading_refer_to (RunnReading *self, const char *name);
/* Whether a multipart value @text could be taken for a file's name. */
gboolean runn_reading_may_name_file (RunnReading *self, const char *text);

/* Each adds sketches. @words start after the program's name. */
gboolean runn_read_curl (RunnReading *self, const char *const *words, GError **error);
gboolean runn_read_grpcurl (RunnReading *self, const char *const *words, GError **error);
gboolean runn_read_access_log (RunnReading *self, const char *line); /* FALSE if it is none */
gboolean runn_read_text (RunnReading *self, const char *text, gsize length, GError **error);
gboolean runn_read_words (RunnReading *self, const char *const *words, GError **error);

G_END_DECLS
