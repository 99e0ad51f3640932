#include "config.h"

#include "runn-run-file-tables.h"

#include "runn-error.h"
#include "runn-run-file-codec.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sqlite3.h>

#define APPLICATION_ID 0x52756e6e /* "Runn" */
#define FORMAT_VERSION 1

#define SQLITE_MAGIC "SQLite format 3"
#define HEADER_VERSION_WORD 15
#define HEADER_APPLICATION_WORD 17

static const struct
{
  const char *name;
  const char *columns;
} tables[RUNN_N_TABLES] = {
  { "run", "started_at, elapsed, directory, targets, failed_targets, passed, failed, skipped, "
           "steps_passed, steps_failed, steps_skipped" },
  { "texts", "id, path, content, substitutes" },
  { "books", "id, text, file, outline" },
  { "trails", "id, parent, book, step, round, root_id" },
  { "pieces", "id, base, start, data, is_json" },
  { "events", "kind, trail, time, outcome, was_reached, elapsed, runner, message, cause, "
              "condition, is_summary, text, span_start, span_end, operands, definition, "
              "arguments, details, record, names, store, stream, output" },
};

struct _RunnRunTables
{
  char *path;
  char *temporary; /* while there is such a file */
  sqlite3 *database;
  sqlite3_stmt *inserts[RUNN_N_TABLES];
  GChecksum *digests[RUNN_N_TABLES];
  char *failure; /* the first, in writing */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

RunnValue *
runn_row_new (RunnValue **cells_take, gsize length)
{
  for (gsize i = 0; i < length; i++)
    if (cells_take[i] == NULL)
      cells_take[i] = runn_value_null ();
  return runn_list_new (cells_take, length);
}

RunnValue *
runn_cell_new_text (const char *text)
{
  return text == NULL ? NULL : runn_value_new_string (text, -1);
}

RunnValue *
runn_cell_new_encoded (RunnValue *value_take)
{
  g_autoptr (RunnValue) value = value_take;
  g_autoptr (GString) data = g_string_new (NULL);
  runn_codec_write (data, value);
  return runn_value_new_bytes (data->str, data->len);
}

gint64
runn_row_get_number (RunnValue *row, guint column)
{
  RunnValue *cell = runn_list_get (row, column);
  return runn_value_is (cell, RUNN_VALUE_INTEGER) ? (gint64) runn_value_get_integer (cell) : -1;
}

const char *
runn_row_get_text (RunnValue *row, guint column)
{
  RunnValue *cell = runn_list_get (row, column);
  return runn_value_is (cell, RUNN_VALUE_STRING) ? runn_value_get_string (cell) : NULL;
}

RunnValue *
runn_row_dup_decoded (RunnValue *row, guint column)
{
  if (!runn_value_is (runn_list_get (row, column), RUNN_VALUE_BYTES))
    return NULL;
  RunnDecoder decoder = runn_decoder_for (runn_list_get (row, column));
  return runn_decoder_read (&decoder);
}

static void
digest_row (GChecksum *digest, RunnValue *row)
{
  g_autoptr (GString) data = g_string_sized_new (256);
  runn_codec_write (data, row);
  g_checksum_update (digest, (const guchar *) data->str, (gssize) data->len);
}

void
runn_run_tables_free (RunnRunTables *self)
{
  for (guint i = 0; i < RUNN_N_TABLES; i++)
    {
      sqlite3_finalize (self->inserts[i]);
      g_checksum_free (self->digests[i]);
    }
  sqlite3_close (self->database);
  if (self->temporary != NULL)
    g_unlink (self->temporary);
  g_free (self->temporary);
  g_free (self->failure);
  g_free (self->path);
  g_free (self);
}

static void
check (RunnRunTables *self, int status)
{
  if (status != SQLITE_OK && status != SQLITE_DONE && self->failure == NULL)
    self->failure = g_strdup (sqlite3_errstr (status));
}

G_GNUC_PRINTF (2, 3)
static void
execute (RunnRunTables *self, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *sql = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  check (self, sqlite3_exec (self->database, sql, NULL, NULL, NULL));
}

static void
create_table (RunnRunTables *self, RunnRunTable table)
{
  g_autoptr (GString) insert = g_string_new (NULL);
  g_string_printf (insert, "INSERT INTO %s VALUES (?", tables[table].name);
  for (const char *at = tables[table].columns; (at = strchr (at, ',')) != NULL; at++)
    g_string_append (insert, ", ?");
  g_string_append_c (insert, ')');

  execute (self, "CREATE TABLE %s (%s)", tables[table].name, tables[table].columns);
  check (self, sqlite3_prepare_v2 (self->database, insert->str, -1, &self->inserts[table], NULL));
  self->digests[table] = g_checksum_new (G_CHECKSUM_SHA1);
}

RunnRunTables *
runn_run_tables_create (const char *path)
{
  RunnRunTables *self = g_new0 (RunnRunTables, 1);
  g_autofree char *file = g_canonicalize_filename (path, NULL);
  g_autofree char *temporary = g_strconcat (file, ".XXXXXX", NULL);
  int descriptor = g_mkstemp_full (temporary, O_RDWR | O_CLOEXEC, 0666);

  self->path = g_strdup (path);
  if (descriptor < 0)
    {
      self->failure = g_strdup (g_strerror (errno));
      return self;
    }
  g_close (descriptor, NULL);
  self->temporary = g_steal_pointer (&temporary);
  check (self, sqlite3_open_v2 (self->temporary, &self->database, SQLITE_OPEN_READWRITE, NULL));
  execute (self,
           "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA application_id = %d; "
           "PRAGMA user_version = %d; BEGIN; CREATE TABLE digests (name, sha1)",
           APPLICATION_ID, FORMAT_VERSION);
  for (guint table = 0; table < RUNN_N_TABLES; table++)
    create_table (self, table);
  return self;
}

static int
bind_cell (sqlite3_stmt *statement, int position, RunnValue *cell)
{
  switch (runn_value_get_kind (cell))
    {
    case RUNN_VALUE_INTEGER:
      return sqlite3_bind_int64 (statement, position, (gint64) runn_value_get_integer (cell));
    case RUNN_VALUE_STRING:
      return sqlite3_bind_text64 (statement, position, runn_value_get_string (cell),
                                  runn_value_get_length (cell), SQLITE_STATIC, SQLITE_UTF8);
    case RUNN_VALUE_BYTES:
      return sqlite3_bind_blob64 (statement, position, runn_value_get_string (cell),
                                  runn_value_get_length (cell), SQLITE_STATIC);
    default:
      return sqlite3_bind_null (statement, position);
    }
}

void
runn_run_tables_insert (RunnRunTables *self, RunnRunTable table, RunnValue *row_take)
{
  g_autoptr (RunnValue) row = row_take;
  if (self->failure != NULL)
    return;
  digest_row (self->digests[table], row);
  for (guint i = 0; i < runn_value_get_length (row); i++)
    check (self, bind_cell (self->inserts[table], (int) i + 1, runn_list_get (row, i)));
  check (self, sqlite3_step (self->inserts[table]));
  sqlite3_reset (self->inserts[table]);
}

gboolean
runn_run_tables_commit (RunnRunTables *self, GError **error)
{
  for (guint table = 0; table < RUNN_N_TABLES && self->failure == NULL; table++)
    execute (self, "INSERT INTO digests VALUES ('%s', '%s')", tables[table].name,
             g_checksum_get_string (self->digests[table]));
  if (self->failure == NULL)
    execute (self, "COMMIT");
  if (self->failure == NULL && g_rename (self->temporary, self->path) != 0)
    self->failure = g_strdup (g_strerror (errno));

  if (self->failure == NULL)
    g_clear_pointer (&self->temporary, g_free);
  else
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "cannot write %s: %s", self->path,
                 self->failure);
  return self->failure == NULL;
}

/* By hand, since SQLite may leave files beside another program's database. */
static gboolean
check_header (const char *path, GError **error)
{
  guint32 words[25] = { 0 };
  int descriptor = g_open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
  if (descriptor < 0)
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED, "cannot read %s: %s", path,
                   g_strerror (errno));
      return FALSE;
    }
  gboolean is_ours = pread (descriptor, words, sizeof words, 0) == sizeof words &&
                     memcmp (words, SQLITE_MAGIC, sizeof SQLITE_MAGIC) == 0 &&
                     GUINT32_FROM_BE (words[HEADER_APPLICATION_WORD]) == APPLICATION_ID;
  guint version = GUINT32_FROM_BE (words[HEADER_VERSION_WORD]);
  g_close (descriptor, NULL);

  if (!is_ours)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "%s is not a run file", path);
  else if (version > FORMAT_VERSION)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                 "%s is from a newer Runn Desk: its format is %u, and this release reads up to %d",
                 path, version, FORMAT_VERSION);
  return is_ours && version <= FORMAT_VERSION;
}

RunnRunTables *
runn_run_tables_open (const char *path, GError **error)
{
  if (!check_header (path, error))
    return NULL;
  RunnRunTables *self = g_new0 (RunnRunTables, 1);
  g_autofree char *file = g_canonicalize_filename (path, NULL);
  g_autofree char *escaped = g_uri_escape_string (file, "/", FALSE);
  g_autofree char *uri = g_strconcat ("file://", escaped, "?immutable=1", NULL);

  self->path = g_strdup (path);
  if (sqlite3_open_v2 (uri, &self->database, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) ==
      SQLITE_OK)
    {
      sqlite3_db_config (self->database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
      execute (self, "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON");
    }
  return self;
}

static RunnValue *
read_cell (sqlite3_stmt *statement, int column)
{
  int type = sqlite3_column_type (statement, column);
  if (type == SQLITE_INTEGER)
    return runn_value_new_integer (sqlite3_column_int64 (statement, column));
  if (type != SQLITE_TEXT && type != SQLITE_BLOB)
    return runn_value_null ();

  const char *data = sqlite3_column_blob (statement, column);
  int length = sqlite3_column_bytes (statement, column);
  return type == SQLITE_TEXT ? runn_value_new_string (data != NULL ? data : "", length)
                             : runn_value_new_bytes (data != NULL ? data : "", length);
}

static gboolean
read_rows (RunnRunTables *self,
           const char *sql,
           gboolean (*take) (RunnValue *row, gpointer user_data),
           gpointer user_data)
{
  g_autoptr (sqlite3_stmt) statement = NULL;
  int status = sqlite3_prepare_v2 (self->database, sql, -1, &statement, NULL);
  while (statement != NULL && (status = sqlite3_step (statement)) == SQLITE_ROW)
    {
      g_auto (RunnBuilder) cells = RUNN_BUILDER_INIT;
      for (int i = 0; i < sqlite3_column_count (statement); i++)
        runn_builder_add (&cells, read_cell (statement, i));
      g_autoptr (RunnValue) row = runn_builder_end_list (&cells);
      if (!take (row, user_data))
        return FALSE;
    }
  return status == SQLITE_DONE;
}

static gboolean
digest_cb (RunnValue *row, gpointer digest)
{
  digest_row (digest, row);
  return TRUE;
}

static gboolean
keep_text_cb (RunnValue *row, gpointer text)
{
  g_string_assign (text, runn_row_get_text (row, 0) != NULL ? runn_row_get_text (row, 0) : "");
  return TRUE;
}

gboolean
runn_run_tables_read (RunnRunTables *self,
                      RunnRunTable table,
                      gboolean (*take) (RunnValue *row, gpointer user_data),
                      gpointer user_data,
                      GError **error)
{
  g_autofree char *select_digest =
      g_strdup_printf ("SELECT sha1 FROM digests WHERE name = '%s'", tables[table].name);
  g_autofree char *select_rows = g_strdup_printf ("SELECT %s FROM %s ORDER BY rowid",
                                                  tables[table].columns, tables[table].name);
  g_autoptr (GString) expected = g_string_new (NULL);
  g_autoptr (GChecksum) digest = g_checksum_new (G_CHECKSUM_SHA1);

  if (read_rows (self, select_digest, keep_text_cb, expected) &&
      read_rows (self, select_rows, digest_cb, digest) &&
      g_str_equal (expected->str, g_checksum_get_string (digest)) &&
      read_rows (self, select_rows, take, user_data))
    return TRUE;
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
               "%s is damaged or incomplete: its table `%s` cannot be read", self->path,
               tables[table].name);
  return FALSE;
}
