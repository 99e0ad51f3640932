#include "config.h"

#include "runn-jq-path.h"

#include <jq.h>

#include "runn-error.h"
#include "runn-json.h"

#define MOST_CACHED 32
#define MOST_PATHS 1000000

static GMutex mutex;
static GHashTable *cache; /* of programs, by expression */

static void
drop_message (void *user_data, jv message)
{
  jv_free (message);
}

static jv
refuse_input (jq_state *jq, void *user_data)
{
  return jv_invalid ();
}

static void
program_free (gpointer data)
{
  jq_state *program = data;
  jq_teardown (&program);
}

/* libjq points past the end of a program's stack, so a leak checker would count it as lost. */
__attribute__ ((destructor)) static void
drop_cache (void)
{
  if (!g_mutex_trylock (&mutex))
    return;
  g_clear_pointer (&cache, g_hash_table_unref);
  g_mutex_unlock (&mutex);
}

/* Lends a compiled program, or gives NULL. */
static jq_state *
get_program (const char *expression)
{
  if (cache == NULL)
    cache = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, program_free);
  jq_state *program = g_hash_table_lookup (cache, expression);
  if (program != NULL)
    return program;

  g_autofree char *source = g_strdup_printf ("path(%s\n)", expression);
  program = jq_init ();
  jq_set_error_cb (program, drop_message, NULL);
  jq_set_debug_cb (program, drop_message, NULL);
  jq_set_input_cb (program, refuse_input, NULL);
  if (!jq_compile (program, source))
    {
      jq_teardown (&program);
      return NULL;
    }
  if (g_hash_table_size (cache) == MOST_CACHED)
    g_hash_table_remove_all (cache);
  g_hash_table_insert (cache, g_strdup (expression), program);
  return program;
}

static RunnValue *
convert_path (jv path_take)
{
  jv text = jv_dump_string (path_take, 0);
  RunnValue *path = runn_json_read (jv_string_value (text), strlen (jv_string_value (text)), NULL);
  jv_free (text);
  return path;
}

static gboolean
is_keys_and_indexes (RunnValue *path)
{
  if (!runn_value_is (path, RUNN_VALUE_LIST))
    return FALSE;
  for (gsize i = 0; i < runn_value_get_length (path); i++)
    if (!runn_value_is (runn_list_get (path, i), RUNN_VALUE_STRING) &&
        !runn_value_is_number (runn_list_get (path, i)))
      return FALSE;
  return TRUE;
}

static RunnValue *
fail (GError **error, const char *message)
{
  g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_EVAL, message);
  return NULL;
}

RunnValue *
runn_jq_find_paths (const char *expression, RunnValue *value, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  jq_state *program = get_program (expression);
  if (program == NULL)
    return fail (error, "it is not valid jq");

  g_autofree char *json = runn_json_to_string (value, RUNN_JSON_COMPACT);
  jv next = jv_parse (json);
  g_auto (RunnBuilder) paths = RUNN_BUILDER_INIT;
  if (jv_is_valid (next))
    for (jq_start (program, next, 0); jv_is_valid (next = jq_next (program));)
      {
        g_autoptr (RunnValue) path = convert_path (next);
        if (!is_keys_and_indexes (path))
          return fail (error, "a slice cannot be ignored");
        if (paths.length == MOST_PATHS)
          return fail (error, "it names more than a million places");
        runn_builder_add (&paths, g_steal_pointer (&path));
      }

  /* An error means that the path does not apply to this value from there on. */
  jv_free (next);
  return runn_builder_end_list (&paths);
}
