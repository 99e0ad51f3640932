#include "config.h"

#include "runn-book-file.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "runn-error.h"
#include "runn-loader.h"
#include "runn-runner-kinds.h"

static gboolean
refuse (GError **error, const char *path, const char *cause)
{
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "cannot write %s: %s", path, cause);
  return FALSE;
}

static gboolean
check_writable (const char *path, gboolean exists, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  if (exists && !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return refuse (error, path, "it is not a regular file");
  return g_access (exists ? path : folder, W_OK) == 0 || refuse (error, path, g_strerror (errno));
}

gboolean
runn_book_file_load (RunnBookFile *self, GError **error)
{
  char *data = NULL;
  gsize length = 0;
  gboolean exists = self->path != NULL && g_file_test (self->path, G_FILE_TEST_EXISTS);
  if ((self->path != NULL && !check_writable (self->path, exists, error)) ||
      (exists && !g_file_get_contents (self->path, &data, &length, error)))
    return FALSE;

  g_autoptr (GBytes) bytes = g_bytes_new_take (data != NULL ? data : g_strdup (""), length);
  runn_book_file_clear (self);
  self->text = runn_text_new (self->path != NULL ? self->path : "new-runbook.yml", bytes);
  self->has_byte_order_mark = runn_text_get_length (self->text) < length;
  return TRUE;
}

gboolean
runn_book_file_save (RunnBookFile *self, RunnText *text, RunnConsole *console, GError **error)
{
  g_autoptr (GString) contents = g_string_new (self->has_byte_order_mark ? "\ufeff" : "");
  g_string_append_len (contents, runn_text_get_data (text), (gssize) runn_text_get_length (text));
  if (self->path == NULL)
    {
      runn_console_print (console, RUNN_STREAM_STDOUT, contents);
      return TRUE;
    }
  return runn_file_save (self->path, contents->str, contents->len, error);
}

void
runn_book_file_clear (RunnBookFile *self)
{
  g_clear_pointer (&self->text, runn_text_unref);
}

RunnValue *
runn_environment_new (void)
{
  g_autoptr (RunnSource) source = runn_file_source_new ();
  g_autoptr (RunnLoader) loader =
      runn_loader_new (&(RunnLoaderOptions){ .source = source, .kinds = runn_runner_kinds_get () });
  return runn_value_ref (runn_loader_get_environment (loader));
}

void
runn_insertion_print_notes (const RunnInsertion *insertion, RunnConsole *console)
{
  for (GStrv note = insertion->notes; *note != NULL; note++)
    runn_console_note (console, NULL, "note", *note);
}

/* The pattern also knows a runbook whose YAML is broken. */
gboolean
runn_looks_like_runbook (RunnText *text)
{
  const char *data = runn_text_get_data (text);
  if (g_regex_match_simple ("^[\"']?(steps|runners)[\"']? *:|^(desc|labels) *:(?s:.*)^step *:",
                            data, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
    return TRUE;
  g_autoptr (RunnYaml) yaml =
      strstr (data, "steps") ? runn_yaml_read (text, NULL, NULL, NULL) : NULL;
  return yaml != NULL && runn_yaml_node_get (runn_yaml_get_root (yaml), "steps") != NULL;
}
