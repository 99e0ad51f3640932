#include "config.h"

#include "runn-reading.h"

#include <gio/gio.h>

#include "runn-error.h"
#include "runn-hole.h"

/* Of a file whose contents go into the runbook. */
#define MAX_LOADED_SIZE (16 << 20)

void
runn_note (GPtrArray *notes, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_autofree char *note = runn_holes_describe (text);
  if (!g_ptr_array_find_with_equal_func (notes, note, g_str_equal, NULL))
    g_ptr_array_add (notes, g_steal_pointer (&note));
}

/* NULL for input that is no file. */
static char *
locate (RunnReading *self, const char *name)
{
  if (g_str_equal (name, "-") || g_str_equal (name, "/dev/stdin"))
    name = self->input_file;
  if (name == NULL)
    return NULL;
  if (g_str_has_prefix (name, "~/"))
    return g_canonicalize_filename (name + 2, g_get_home_dir ());
  return g_canonicalize_filename (name, self->options.directory);
}

static GBytes *
load_input (RunnReading *self, GError **error)
{
  if (self->input != NULL)
    return g_bytes_new (self->input, strlen (self->input));
  if (self->options.read_stdin != NULL)
    return self->options.read_stdin (error);
  runn_refuse (error, "the command reads standard input, and the text does not show what that "
                      "holds; use a here-document or a file");
  return NULL;
}

static GBytes *
load_file (const char *path, const char *name, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInfo) info =
      g_file_query_info (file, "standard::type,standard::size", G_FILE_QUERY_INFO_NONE, NULL, NULL);
  if (info == NULL || g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR)
    runn_refuse (error, "there is no file %s", name);
  else if (g_file_info_get_size (info) > MAX_LOADED_SIZE)
    runn_refuse (error, "%s is over 16 MiB, too large to write into a runbook", name);
  else
    return g_file_load_bytes (file, NULL, NULL, error);
  return NULL;
}

GString *
runn_reading_load (RunnReading *self, const char *name, GError **error)
{
  g_autofree char *path = locate (self, name);
  g_autoptr (GBytes) bytes =
      path == NULL ? load_input (self, error) : load_file (path, name, error);
  if (bytes == NULL)
    return NULL;
  return g_string_new_len (g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
}

char *
runn_reading_refer_to (RunnReading *self, const char *name)
{
  if (runn_holes_lead (name))
    return g_strdup (name);
  g_autofree char *path = locate (self, name);
  if (path == NULL)
    return NULL;
  if (!runn_holes_exist (path) && !g_file_test (path, G_FILE_TEST_EXISTS))
    runn_note (self->notes, "the step sends the file %s, which is not there", name);

  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFile) folder = g_file_new_for_path (self->options.book_directory);
  g_autoptr (GString) way_up = g_string_new (NULL);
  g_autofree char *way_down = NULL;
  while ((way_down = g_file_get_relative_path (folder, file)) == NULL &&
         g_file_has_parent (folder, NULL))
    {
      g_autoptr (GFile) parent = g_file_get_parent (folder);
      g_set_object (&folder, parent);
      g_string_append (way_up, "../");
    }
  if (way_up->len > 0)
    runn_note (self->notes,
               "%s lies outside the runbook's folder, so a run needs the scope "
               "read:parent",
               name);
  if (way_up->len > 0 && g_path_is_absolute (name))
    return g_steal_pointer (&path);
  return g_strconcat (way_up->str, way_down, NULL);
}

gboolean
runn_reading_may_name_file (RunnReading *self, const char *text)
{
  g_autofree char *path = g_build_filename (self->options.book_directory, text, NULL);
  return strpbrk (text, "./") != NULL || runn_holes_exist (text) ||
         g_file_test (path, G_FILE_TEST_IS_REGULAR);
}
