#include "config.h"

#include "runn-commands.h"

#include "runn-book-file.h"
#include "runn-diagnostics.h"
#include "runn-error.h"
#include "runn-json.h"
#include "runn-runner-kinds.h"

#include <errno.h>
#include <glib/gstdio.h>

typedef struct
{
  const RunnOptions *options;
  RunnConsole *console;
  RunnSource *source;
  RunnLoader *loader;
  GHashTable *files; /* those that are done, by their absolute paths */
  GString *lines;
  RunnBuilder records;
  guint runbooks;
  guint counts[RUNN_SEVERITY_HINT];
  guint fixes;
} Check;

static RunnValue *
new_text (const char *text)
{
  return runn_value_new_string (text, -1);
}

static RunnValue *
describe_span (RunnText *text, RunnSpan span)
{
  guint place[4];
  runn_text_locate (text, span.start, &place[0], &place[1]);
  runn_text_locate (text, span.end, &place[2], &place[3]);
  return runn_map_new (RUNN_ROLE_RECORD, "line", runn_value_new_integer (place[0]), "column",
                       runn_value_new_integer (place[1]), "end_line",
                       runn_value_new_integer (place[2]), "end_column",
                       runn_value_new_integer (place[3]), NULL);
}

static RunnValue *
describe_fix (RunnText *text, const RunnDiagnostic *diagnostic)
{
  g_auto (RunnBuilder) edits = RUNN_BUILDER_INIT;
  for (guint i = 0; i < diagnostic->fix->replacements->len; i++)
    {
      const RunnReplacement *part =
          &g_array_index (diagnostic->fix->replacements, RunnReplacement, i);
      g_autoptr (RunnValue) span = describe_span (text, part->span);
      runn_builder_add (&edits, runn_map_with (span, "text", new_text (part->text)));
    }
  return runn_map_new (RUNN_ROLE_RECORD, "title", new_text (diagnostic->fix_title), "safe",
                       runn_value_bool (diagnostic->is_fix_safe), "edits",
                       runn_builder_end_list (&edits), NULL);
}

static RunnValue *
describe (RunnText *text, const RunnDiagnostic *diagnostic)
{
  g_autoptr (RunnValue) span = describe_span (text, diagnostic->span);
  g_auto (RunnBuilder) record = RUNN_BUILDER_INIT;
  runn_builder_put (&record, "file", new_text (runn_text_get_path (text)));
  for (gsize i = 0; i < runn_value_get_length (span); i++)
    runn_builder_put_entry (&record, runn_map_get_key (span, i),
                            runn_value_ref (runn_map_get_value (span, i)));
  runn_builder_put (&record, "severity", new_text (runn_severity_get_name (diagnostic->severity)));
  runn_builder_put (&record, "code", new_text (diagnostic->code));
  runn_builder_put (&record, "message", new_text (diagnostic->message));
  if (diagnostic->fix != NULL)
    runn_builder_put (&record, "fix", describe_fix (text, diagnostic));
  return runn_builder_end_map (&record);
}

static void
tell (Check *self, RunnText *text, const RunnDiagnostic *diagnostic)
{
  if (diagnostic->severity == RUNN_SEVERITY_HINT)
    return;
  self->counts[diagnostic->severity]++;
  runn_builder_add (&self->records, describe (text, diagnostic));

  guint line;
  guint column;
  runn_text_locate (text, diagnostic->span.start, &line, &column);
  g_autofree char *place = g_strdup_printf ("%s:%u:%u: ", runn_text_get_path (text), line, column);
  gboolean has_colour = self->console->has_colour[RUNN_STREAM_STDOUT];
  runn_paint (self->lines, has_colour, RUNN_COLOUR_BOLD, place);
  runn_paint (self->lines, has_colour,
              diagnostic->severity == RUNN_SEVERITY_ERROR ? RUNN_COLOUR_RED : RUNN_COLOUR_YELLOW,
              runn_severity_get_name (diagnostic->severity));
  runn_paint (g_string_append (self->lines, ": "), FALSE, RUNN_COLOUR_NONE, diagnostic->message);
  g_string_append_c (self->lines, '\n');
}

/* One file that cannot be read or written must not hide the faults of the others. */
static void
tell_failure (Check *self, const char *path, const GError *error)
{
  g_autoptr (GBytes) nothing = g_bytes_new (NULL, 0);
  g_autoptr (RunnText) text = runn_text_new (path, nothing);
  tell (self, text,
        &(RunnDiagnostic){
            .severity = RUNN_SEVERITY_ERROR, .code = "file", .message = error->message });
}

static gboolean
save (const char *path, GBytes *before, RunnText *after, GError **error)
{
  if (g_access (path, W_OK) != 0)
    {
      g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_FAILED, g_strerror (errno));
      return FALSE;
    }
  gsize length;
  const char *data = g_bytes_get_data (before, &length);
  RunnBookFile file = { .path = path,
                        .has_byte_order_mark = runn_skip_byte_order_mark (data, &length) != data };
  return runn_book_file_save (&file, after, NULL, error);
}

/* The text as the file then has it. */
static RunnText *
fix (Check *self, RunnText *text, GBytes *contents)
{
  guint count;
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnText) fixed = runn_diagnostics_fix_all (text, self->loader, &count);
  if (count > 0 && !save (runn_text_get_path (text), contents, fixed, &error))
    {
      g_prefix_error (&error, "cannot write the fixes: ");
      tell_failure (self, runn_text_get_path (text), error);
      return runn_text_ref (text);
    }
  self->fixes += count;
  return g_steal_pointer (&fixed);
}

static void
check_file (Check *self, const char *path, gboolean is_named)
{
  char *file = g_canonicalize_filename (path, NULL);
  if (!g_hash_table_add (self->files, file))
    return;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) contents = runn_source_read (self->source, file, &error);
  if (contents == NULL)
    {
      tell_failure (self, path, error);
      return;
    }
  g_autoptr (RunnText) written = runn_text_new (path, contents);
  if (!is_named && !runn_looks_like_runbook (written))
    {
      g_hash_table_remove (self->files, file);
      return;
    }

  self->runbooks++;
  g_autoptr (RunnText) text =
      self->options->fix ? fix (self, written, contents) : runn_text_ref (written);
  g_autoptr (GPtrArray) diagnostics = runn_diagnose (text, self->loader);
  for (guint i = 0; i < diagnostics->len; i++)
    tell (self, text, diagnostics->pdata[i]);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
check_folder (Check *self, const char *folder)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GDir) listing = g_dir_open (folder, 0, &error);
  if (listing == NULL)
    {
      tell_failure (self, folder, error);
      return;
    }
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  for (const char *name; (name = g_dir_read_name (listing)) != NULL;)
    if (!runn_is_hidden_name (name))
      g_ptr_array_add (paths, g_str_equal (folder, ".") ? g_strdup (name)
                                                        : g_build_filename (folder, name, NULL));
  g_ptr_array_sort (paths, compare_names);

  for (guint i = 0; i < paths->len; i++)
    {
      const char *path = paths->pdata[i];
      if (g_file_test (path, G_FILE_TEST_IS_DIR) && !g_file_test (path, G_FILE_TEST_IS_SYMLINK))
        check_folder (self, path);
      else if (runn_is_yaml_name (path) && g_file_test (path, G_FILE_TEST_IS_REGULAR))
        check_file (self, path, FALSE);
    }
}

static void
print_results (Check *self)
{
  if (g_strcmp0 (self->options->format, "json") == 0)
    {
      g_autoptr (RunnValue) records = runn_builder_end_list (&self->records);
      runn_json_write (g_string_truncate (self->lines, 0), records, RUNN_JSON_INDENT, NULL);
      g_string_append_c (self->lines, '\n');
    }
  runn_console_print (self->console, RUNN_STREAM_STDOUT, self->lines);

  const struct
  {
    guint count;
    const char *one;
    const char *many;
  } totals[] = {
    { self->runbooks, "runbook", "runbooks" },
    { self->counts[RUNN_SEVERITY_ERROR], "error", "errors" },
    { self->counts[RUNN_SEVERITY_WARNING], "warning", "warnings" },
    { self->fixes, "fix made", "fixes made" },
  };
  g_autoptr (GString) summary = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (totals) - !self->options->fix; i++)
    g_string_append_printf (summary, "%s%u %s", i > 0 ? ", " : "", totals[i].count,
                            totals[i].count == 1 ? totals[i].one : totals[i].many);
  runn_console_print (self->console, RUNN_STREAM_STDERR, g_string_append_c (summary, '\n'));
}

static gboolean
check_paths (Check *self, GError **error)
{
  const char *const *patterns = (const char *const *) self->options->arguments->pdata;
  for (const char *const *pattern = patterns; *pattern != NULL; pattern++)
    if (strstr (*pattern, "://") != NULL && !g_str_has_prefix (*pattern, "file://"))
      {
        g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "check reads only local files");
        return FALSE;
      }
  g_autoptr (GPtrArray) paths = runn_loader_find (self->loader, patterns, error);
  if (paths == NULL)
    return FALSE;
  for (guint i = 0; i < paths->len; i++)
    if (g_file_test (paths->pdata[i], G_FILE_TEST_IS_DIR))
      check_folder (self, paths->pdata[i]);
    else
      check_file (self, paths->pdata[i], TRUE);
  if (g_hash_table_size (self->files) > 0 || self->counts[RUNN_SEVERITY_ERROR] > 0)
    return TRUE;

  g_autofree char *joined = g_strjoinv (" ", (GStrv) patterns);
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "no runbook matches %s", joined);
  return FALSE;
}

int
runn_command_check (RunnOptions *options, RunnConsole *console, GError **error)
{
  if (options->format != NULL && !g_str_equal (options->format, "json") &&
      !g_str_equal (options->format, "text"))
    return !runn_options_refuse (error, "format", "check prints text or json");

  g_autoptr (RunnSource) source = runn_file_source_new ();
  RunnLoaderOptions loading = { .source = source, .kinds = runn_runner_kinds_get () };
  for (guint i = 0; i < options->scopes->len; i++)
    if (!runn_scopes_apply (&loading.scopes, options->scopes->pdata[i], error))
      return EXIT_FAILURE;
  g_autoptr (RunnLoader) loader = runn_loader_new (&loading);
  g_autoptr (GHashTable) files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) lines = g_string_new (NULL);
  Check check = { options, console, source, loader, files, .lines = lines };
  if (check_paths (&check, error))
    print_results (&check);
  runn_builder_clear (&check.records);
  return check.counts[RUNN_SEVERITY_ERROR] > 0 ||
         (options->strict && check.counts[RUNN_SEVERITY_WARNING] > 0);
}
