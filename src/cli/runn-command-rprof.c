#include "config.h"

#include "runn-commands.h"

#include "runn-error.h"
#include "runn-fields.h"
#include "runn-json.h"
#include "runn-table.h"

typedef struct
{
  char *label;
  gint64 elapsed;
  gint64 order; /* what --sort goes by */
} Row;

typedef struct
{
  GArray *rows;
  gint64 depth;
  const char *sort_field; /* nullable */
} Listing;

static void
row_clear (gpointer data)
{
  g_free (((Row *) data)->label);
}

static char *
dup_label (RunnValue *id, const char *type, guint depth)
{
  GString *label = g_string_new (NULL);
  gboolean is_step = g_str_equal (type, "step");

  g_string_append_printf (label, "%*s%s[", 2 * (int) depth, "", is_step ? "steps" : type);
  if (g_str_equal (type, "runbook"))
    {
      const char *path = runn_map_get_string (id, "path");
      g_autofree char *short_path = runn_shorten_path (path != NULL ? path : "");
      runn_field_append (label, id, "desc");
      g_string_append_printf (label, "](%s)", short_path);
    }
  else if (is_step)
    {
      gboolean has_key = runn_map_get (id, "step_runner_key") != NULL;
      runn_field_append (label, id, "step_key");
      g_string_append (label, "].");
      runn_field_append (label, id, has_key ? "step_runner_key" : "step_runner_type");
    }
  else
    {
      runn_field_append (label, id, g_str_equal (type, "loop") ? "loop_index" : "func_index");
      g_string_append_c (label, ']');
    }
  return g_string_free (label, FALSE);
}

/* A count of nanoseconds as it is, and a time as the nanoseconds since 1970. */
static gboolean
read_nanoseconds (RunnValue *value, gint64 *nanoseconds)
{
  if (runn_value_is (value, RUNN_VALUE_INTEGER))
    {
      *nanoseconds = (gint64) runn_value_get_integer (value);
      return TRUE;
    }

  const char *text = runn_value_is (value, RUNN_VALUE_STRING) ? runn_value_get_string (value) : "";
  g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (text, NULL);
  const char *point = strchr (text, '.');
  gint64 fraction =
      point != NULL ? (gint64) (CLAMP (g_ascii_strtod (point, NULL), 0, 1) * 1e9 + 0.5) : 0;

  return time != NULL &&
         !__builtin_mul_overflow (g_date_time_to_unix (time), 1000000000, nanoseconds) &&
         !__builtin_add_overflow (*nanoseconds, fraction, nanoseconds);
}

static gboolean
add_rows (Listing *listing, RunnValue *span, guint depth)
{
  RunnValue *breakdown = runn_map_get (span, "breakdown");

  if (runn_value_is_nothing (breakdown) || depth > listing->depth)
    return TRUE;
  if (!runn_value_is (breakdown, RUNN_VALUE_LIST))
    return FALSE;

  for (gsize i = 0; i < runn_value_get_length (breakdown); i++)
    {
      RunnValue *part = runn_list_get (breakdown, i);
      const char *type = runn_map_get_string (runn_map_get (part, "id"), "type");
      Row row = { 0 };

      if (type == NULL || !read_nanoseconds (runn_map_get (part, "elapsed"), &row.elapsed))
        return FALSE;
      if (listing->sort_field != NULL &&
          !read_nanoseconds (runn_map_get (part, listing->sort_field), &row.order))
        return FALSE;
      row.label = dup_label (runn_map_get (part, "id"), type, depth);
      g_array_append_val (listing->rows, row);
      if (!add_rows (listing, part, depth + 1))
        return FALSE;
    }
  return TRUE;
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  gint64 first = ((const Row *) a)->order;
  gint64 second = ((const Row *) b)->order;
  return (first > second) - (first < second);
}

static char *
dup_time (gint64 nanoseconds, const char *unit)
{
  static const struct
  {
    const char *name;
    double nanoseconds;
  } units[] = { { "us", 1e3 }, { "ms", 1e6 }, { "s", 1e9 }, { "m", 60e9 } };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_str_equal (units[i].name, unit))
      return g_strdup_printf ("%.2f%s", (double) nanoseconds / units[i].nanoseconds, unit);
  return g_strdup_printf ("%" G_GINT64_FORMAT "ns", nanoseconds);
}

static gboolean
read_profile (Listing *listing, const char *path, GError **error)
{
  g_autofree char *contents = NULL;
  gsize length = 0;
  Row total = { 0 };

  if (!g_file_get_contents (path, &contents, &length, error))
    return FALSE;

  const char *json = runn_skip_byte_order_mark (contents, &length);
  g_autoptr (RunnValue) profile = runn_json_read (json, length, error);
  if (profile == NULL)
    {
      g_prefix_error (error, "%s is not a profile: ", path);
      return FALSE;
    }
  if (!read_nanoseconds (runn_map_get (profile, "elapsed"), &total.elapsed) ||
      !add_rows (listing, profile, 0))
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                   "%s is not a profile; `run --profile` writes one", path);
      return FALSE;
    }

  if (listing->sort_field != NULL)
    g_array_sort (listing->rows, compare_rows);
  else
    {
      total.label = g_strdup ("[total]");
      g_array_append_val (listing->rows, total);
    }
  return TRUE;
}

int
runn_command_rprof (RunnOptions *options, RunnConsole *console, GError **error)
{
  static const char *const sort_keys[] = { "elapsed", "started-at", "stopped-at", NULL };
  gboolean is_sorted = options->sort != NULL && *options->sort != '\0';
  g_autofree char *sort_field =
      is_sorted ? g_strdelimit (g_strdup (options->sort), "-", '_') : NULL;
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_autoptr (RunnTable) table = runn_table_new ("lr");
  g_autoptr (GString) out = g_string_new (NULL);

  g_array_set_clear_func (rows, row_clear);
  if (is_sorted && !g_strv_contains (sort_keys, options->sort))
    {
      runn_options_refuse (error, "sort", "\"%s\" is not elapsed, started-at or stopped-at",
                           options->sort);
      return EXIT_FAILURE;
    }
  if (!read_profile (&(Listing){ rows, options->depth, sort_field }, options->arguments->pdata[0],
                     error))
    return EXIT_FAILURE;

  for (guint i = 0; i < rows->len; i++)
    {
      const Row *row = &g_array_index (rows, Row, i);
      g_autofree char *time = dup_time (row->elapsed, options->unit);
      runn_table_add_row (table, (const char *[]){ row->label, time });
    }
  runn_table_append (table, out, FALSE);
  runn_console_print (console, RUNN_STREAM_STDOUT, out);
  return EXIT_SUCCESS;
}
