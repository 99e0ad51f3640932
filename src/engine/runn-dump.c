#include "config.h"

#include "runn-step-frame.h"

#include <errno.h>
#include <stdio.h>

#include "runn-error.h"
#include "runn-format.h"
#include "runn-json.h"

void
runn_held_dump_clear (RunnHeldDump *self)
{
  g_clear_pointer (&self->value, runn_value_unref);
  g_clear_pointer (&self->file, g_free);
}

static char *
find_file (RunnStepFrame *self, const RunnTree *out, GError **error)
{
  g_autoptr (RunnValue) path = runn_tree_expand (out, &self->frame.eval, error);
  if (path == NULL)
    return NULL;
  char *file = NULL;
  if (runn_value_is (path, RUNN_VALUE_STRING))
    file = runn_loader_resolve_output (self->pass->suite->loader, self->pass->book,
                                       runn_value_get_string (path), error);
  else
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "`out` must be a path, not %s",
                 runn_value_describe_kind (path));
  if (file == NULL)
    runn_error_place (error, out->text, out->node->span);
  return file;
}

gboolean
runn_step_frame_evaluate_dump (RunnStepFrame *self, GError **error)
{
  const RunnDump *dump = self->step->dump;
  g_autoptr (RunnValue) value = runn_frame_evaluate (&self->frame, &dump->value, error);
  if (value == NULL)
    return FALSE;

  RunnValue *out = dump->out.node != NULL ? dump->out.node->value : NULL;
  gboolean has_file =
      out != NULL && !(runn_value_is (out, RUNN_VALUE_STRING) && runn_value_get_length (out) == 0);
  if (has_file && (self->dump.file = find_file (self, &dump->out, error)) == NULL)
    return FALSE;
  self->dump.value = g_steal_pointer (&value);
  return TRUE;
}

static GBytes *
render (RunnStepFrame *self, RunnMaskStyle style, GError **error)
{
  const RunnDump *dump = self->step->dump;
  g_autoptr (RunnValue) value =
      dump->is_masked ? runn_mask_value (self->pass->suite->mask, self->dump.value, style)
                      : runn_value_ref (self->dump.value);
  g_autoptr (GString) text = g_string_new (NULL);
  if (runn_value_is (value, RUNN_VALUE_STRING) || runn_value_is (value, RUNN_VALUE_BYTES) ||
      runn_value_is (value, RUNN_VALUE_FUNCTION))
    runn_format_text (text, value);
  else if (!runn_json_write (text, value, RUNN_JSON_CANONICAL | RUNN_JSON_INDENT, error))
    return NULL;
  if (dump->ends_line)
    g_string_append_c (text, '\n');
  return g_string_free_to_bytes (g_steal_pointer (&text));
}

/* In place, and not by renaming: the target may be a device, a pipe or a mounted file. */
static gboolean
write_file (const char *file, GBytes *contents, GError **error)
{
  gsize length;
  const char *data = g_bytes_get_data (contents, &length);
  FILE *stream = fopen (file, "we");
  gboolean is_written = stream != NULL && fwrite (data, 1, length, stream) == length;
  if ((stream == NULL || fclose (stream) == 0) && is_written)
    return TRUE;
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "cannot write %s: %s", file,
               g_strerror (errno));
  return FALSE;
}

gboolean
runn_step_frame_write_dump (RunnStepFrame *self, GError **error)
{
  const char *file = self->dump.file;
  gboolean is_stderr = g_strcmp0 (file, "/dev/stderr") == 0;
  gboolean is_stream = file == NULL || is_stderr || g_str_equal (file, "/dev/stdout");
  g_autoptr (GBytes) text = render (
      self, is_stream ? self->pass->suite->options.mask_style : RUNN_MASK_LISTED_AS_STARS, error);
  if (text == NULL)
    return FALSE;
  if (!is_stream)
    return write_file (file, text, error);
  runn_step_frame_write (self, is_stderr ? RUNN_STREAM_STDERR : RUNN_STREAM_STDOUT, text);
  return TRUE;
}
