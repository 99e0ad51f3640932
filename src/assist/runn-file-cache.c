#include "config.h"

#include "runn-file-cache.h"

#include <glib/gstdio.h>

#include "runn-json.h"
#include "runn-yaml.h"

#define MAX_FILE_SIZE (64L << 20)
#define MAX_ENTRIES 128

typedef struct
{
  GHashTable *stamps; /* of each file that was read for it */
  RunnValue *value;
  RunnOpenapi *openapi;
} Entry;

typedef void (*Fill) (Entry *entry, const char *path);

G_LOCK_DEFINE_STATIC (tables);

/* "" for a file that is not to be read. */
static char *
make_stamp (const char *path)
{
  GStatBuf status;
  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode) || status.st_size > MAX_FILE_SIZE)
    return g_strdup ("");
  return g_strdup_printf ("%ld.%ld %ld %lu", (long) status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                          (long) status.st_size, (gulong) status.st_ino);
}

static GBytes *
read_file (const char *path, gpointer user_data, GError **error)
{
  char *stamp = make_stamp (path);
  g_hash_table_insert (((Entry *) user_data)->stamps, g_strdup (path), stamp);
  char *data;
  gsize length;
  if (*stamp != '\0')
    return g_file_get_contents (path, &data, &length, error) ? g_bytes_new_take (data, length)
                                                             : NULL;
  g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot read %s", path);
  return NULL;
}

static gboolean
has_changed (gpointer path, gpointer stamp, gpointer unused)
{
  g_autofree char *now = make_stamp (path);
  return !g_str_equal (now, stamp);
}

static void
entry_free (gpointer data)
{
  Entry *entry = data;
  g_hash_table_unref (entry->stamps);
  g_clear_pointer (&entry->value, runn_value_unref);
  g_clear_pointer (&entry->openapi, runn_openapi_unref);
  g_free (entry);
}

/* The lock is held. */
static const Entry *
look_up (GHashTable **table, const char *path, Fill fill)
{
  if (*table == NULL)
    *table = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, entry_free);
  Entry *entry = g_hash_table_lookup (*table, path);
  if (entry != NULL && g_hash_table_find (entry->stamps, has_changed, NULL) == NULL)
    return entry;

  if (g_hash_table_size (*table) == MAX_ENTRIES)
    g_hash_table_remove_all (*table);
  entry = g_new0 (Entry, 1);
  entry->stamps = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  fill (entry, path);
  g_hash_table_insert (*table, g_strdup (path), entry);
  return entry;
}

static void
fill_value (Entry *entry, const char *path)
{
  g_autoptr (GBytes) bytes = read_file (path, entry, NULL);
  if (bytes == NULL)
    return;
  g_autoptr (RunnText) text = runn_text_new (path, bytes);
  entry->value = runn_json_read (runn_text_get_data (text), runn_text_get_length (text), NULL);
  g_autoptr (RunnYaml) yaml = entry->value == NULL ? runn_yaml_read (text, NULL, NULL, NULL) : NULL;
  if (yaml != NULL)
    entry->value = runn_value_ref (runn_yaml_get_root (yaml)->value);
}

static void
fill_openapi (Entry *entry, const char *path)
{
  entry->openapi = runn_openapi_read (path, read_file, entry, NULL);
}

RunnValue *
runn_file_cache_dup_value (const char *path)
{
  static GHashTable *table;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&G_LOCK_NAME (tables));
  return path != NULL ? runn_value_ref_if_set (look_up (&table, path, fill_value)->value) : NULL;
}

RunnOpenapi *
runn_file_cache_dup_openapi (const char *path)
{
  static GHashTable *table;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&G_LOCK_NAME (tables));
  RunnOpenapi *openapi = path != NULL ? look_up (&table, path, fill_openapi)->openapi : NULL;
  return openapi != NULL ? runn_openapi_ref (openapi) : NULL;
}
