#include "config.h"

#include <math.h>

#include "runn-duration.h"
#include "runn-error.h"
#include "runn-format.h"
#include "runn-json.h"
#include "runn-spelling.h"

#define CHANGES 6000

/* A value, and the plain array that it must agree with for ever: of a list, the items; of a map,
 * each key's number and then its value. */
typedef struct
{
  RunnValue *value;
  GArray *model;
} Snapshot;

static Snapshot
snapshot_copy (Snapshot other)
{
  return (Snapshot){ runn_value_ref (other.value), g_array_copy (other.model) };
}

static void
snapshot_clear (gpointer data)
{
  Snapshot *self = data;
  runn_value_unref (self->value);
  g_array_unref (self->model);
}

static void
change_list (Snapshot *self, GRand *random, int number)
{
  RunnValue *item = runn_value_new_integer (number);
  if (self->model->len == 0 || g_rand_int_range (random, 0, 4) > 0)
    {
      runn_value_replace (&self->value, runn_list_with_appended (self->value, item));
      g_array_append_val (self->model, number);
      return;
    }
  int index = g_rand_int_range (random, 0, (int) self->model->len);
  runn_value_replace (&self->value, runn_list_with_item (self->value, index, item));
  g_array_index (self->model, int, index) = number;
}

static void
check_list (const Snapshot *self)
{
  g_assert_cmpuint (runn_value_get_length (self->value), ==, self->model->len);
  for (guint i = 0; i < self->model->len; i++)
    g_assert_cmpint (runn_value_get_integer (runn_list_get (self->value, i)), ==,
                     g_array_index (self->model, int, i));
}

static void
change_map (Snapshot *self, GRand *random, int number)
{
  int key = g_rand_int_range (random, 0, 2 * (int) self->model->len + 4);
  g_autofree char *name = g_strdup_printf ("%d", key);
  runn_value_replace (&self->value,
                      runn_map_with (self->value, name, runn_value_new_integer (number)));
  for (guint i = 0; i < self->model->len; i += 2)
    if (g_array_index (self->model, int, i) == key)
      {
        g_array_index (self->model, int, i + 1) = number;
        return;
      }
  g_array_append_val (self->model, key);
  g_array_append_val (self->model, number);
}

static void
check_map (const Snapshot *self)
{
  g_assert_cmpuint (runn_value_get_length (self->value), ==, self->model->len / 2);
  g_assert_null (runn_map_get (self->value, "absent"));
  for (guint i = 0; i < self->model->len; i += 2)
    {
      g_autofree char *name = g_strdup_printf ("%d", g_array_index (self->model, int, i));
      RunnValue *value = runn_map_get_value (self->value, i / 2);
      g_assert_cmpstr (runn_value_get_string (runn_map_get_key (self->value, i / 2)), ==, name);
      g_assert_cmpint (runn_value_get_integer (value), ==, g_array_index (self->model, int, i + 1));
      g_assert_true (runn_map_get (self->value, name) == value);
    }
}

/* Changes @first many times, now and then on a side branch, and checks every snapshot at the end.
 */
static void
exercise (Snapshot first,
          void (*change) (Snapshot *, GRand *, int),
          void (*check) (const Snapshot *))
{
  g_autoptr (GRand) random = g_rand_new_with_seed (first.model->len);
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (Snapshot));
  g_array_set_clear_func (kept, snapshot_clear);
  for (int i = 0; i < CHANGES; i++)
    {
      if (i < 40 || g_rand_int_range (random, 0, 300) == 0)
        {
          Snapshot pair[] = { snapshot_copy (first), snapshot_copy (first) };
          change (&pair[1], random, -i);
          g_array_append_vals (kept, pair, 2);
        }
      change (&first, random, i);
    }
  g_array_append_val (kept, first);
  for (guint i = 0; i < kept->len; i++)
    check (&g_array_index (kept, Snapshot, i));
}

/* From JSON, so that the first snapshot is flat and lives in an arena. */
static Snapshot
read_snapshot (int size, gboolean is_map)
{
  GArray *model = g_array_new (FALSE, FALSE, sizeof (int));
  g_autoptr (GString) json = g_string_new (is_map ? "{" : "[");
  for (int i = 0; i < size; i++)
    {
      g_string_append (json, i > 0 ? "," : "");
      if (is_map)
        g_string_append_printf (json, "\"%d\":", i);
      g_string_append_printf (json, "%d", i);
      g_array_append_vals (model, ((int[]){ i, i }), is_map ? 2 : 1);
    }
  g_string_append (json, is_map ? "}" : "]");
  return (Snapshot){ runn_json_read (json->str, json->len, NULL), model };
}

static void
test_persistence (void)
{
  const int sizes[] = { 0, 12, 13, 16, 17, 256, 257, 4097 };
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      exercise (read_snapshot (sizes[i], FALSE), change_list, check_list);
      if (sizes[i] < 300)
        exercise (read_snapshot (sizes[i], TRUE), change_map, check_map);
    }
}

static RunnValue *
read_json (const char *text)
{
  RunnValue *value = runn_json_read (text, strlen (text), NULL);
  g_assert_nonnull (value);
  return value;
}

static gboolean
are_equal (const char *a, const char *b)
{
  g_autoptr (RunnValue) x = read_json (a);
  g_autoptr (RunnValue) y = read_json (b);
  g_assert_cmpint (runn_value_equal (x, y), ==, runn_value_equal (y, x));
  return runn_value_equal (x, y);
}

static void
test_equality (void)
{
  g_assert_true (are_equal ("{\"a\":[1,2],\"b\":null}", "{\"b\":null,\"a\":[1.0,2e0]}"));
  g_assert_false (are_equal ("{\"a\":null}", "{\"b\":null}"));
  g_assert_false (are_equal ("{\"a\":1}", "{\"a\":1,\"b\":1}"));
  g_assert_false (are_equal ("[1,2]", "[2,1]"));
  g_assert_false (are_equal ("\"a\\u0000b\"", "\"a\\u0000c\""));
  g_assert_false (are_equal ("1", "\"1\""));
  g_assert_false (are_equal ("0", "false"));
  g_assert_false (are_equal ("[]", "{}"));
  g_autoptr (RunnValue) nan = runn_value_new_double (NAN);
  g_assert_false (runn_value_equal (nan, nan));
}

static void
test_a_role_changes_only_the_copy (void)
{
  g_autoptr (RunnValue) list = read_json ("[{\"a\":1}]");
  g_autoptr (RunnValue) record =
      runn_value_with_role (runn_value_ref (runn_list_get (list, 0)), RUNN_ROLE_RECORD);
  g_assert_cmpint (runn_value_get_role (runn_list_get (list, 0)), ==, RUNN_ROLE_NONE);
  g_assert_true (runn_value_equal (record, runn_list_get (list, 0)));
  g_clear_pointer (&list, runn_value_unref);
  g_autoptr (RunnValue) grown = runn_map_with (record, "b", runn_value_null ());
  g_assert_cmpint (runn_value_get_role (grown), ==, RUNN_ROLE_RECORD);
  g_assert_cmpint (runn_value_get_integer (runn_map_get (grown, "a")), ==, 1);
}

static void
test_numbers_are_ordered_exactly (void)
{
  /* Ascending; the numbers in one group are equal. */
  g_autoptr (RunnValue) groups = read_json (
      "[[-1e999], [-9223372036854775809], [-9223372036854775808], [-1.5], [-1, -1.0], [0, -0.0],"
      " [5e-324], [0.1], [1, 1.0, 1e0], [9007199254740992, 9007199254740992.0],"
      " [9007199254740993], [9223372036854775807], [9223372036854775808], [18446744073709551615],"
      " [18446744073709551616], [100000000000000000000, 1e20], [100000000000000000001], [1e308],"
      " [1e999, 10e998]]");
  g_auto (RunnBuilder) numbers = RUNN_BUILDER_INIT;
  g_autoptr (GArray) ranks = g_array_new (FALSE, FALSE, sizeof (int));
  for (int rank = 0; rank < (int) runn_value_get_length (groups); rank++)
    for (gsize i = 0; i < runn_value_get_length (runn_list_get (groups, rank)); i++)
      {
        runn_builder_add (&numbers,
                          runn_value_ref (runn_list_get (runn_list_get (groups, rank), i)));
        g_array_append_val (ranks, rank);
      }

  for (gsize a = 0; a < numbers.length; a++)
    for (gsize b = 0; b < numbers.length; b++)
      {
        int distance = g_array_index (ranks, int, a) - g_array_index (ranks, int, b);
        g_assert_cmpint (runn_value_compare_numbers (numbers.items[a], numbers.items[b]), ==,
                         CLAMP (distance, -1, 1));
      }
}

/* A large double's shortest digits are not its value; all three kinds must still agree. */
static void
test_whole_doubles_compare_by_value (void)
{
  g_assert_true (are_equal ("9223372036854775808", "9223372036854775808.0"));
  g_assert_false (are_equal ("9223372036854775807", "9223372036854775808.0"));
  g_autoptr (RunnValue) real = runn_value_new_double (0x1p63);
  g_autoptr (RunnValue) decimal = runn_value_new_decimal ("9223372036854775808.00", -1);
  g_assert_true (runn_value_equal (real, decimal));
}

static void
test_decimals (void)
{
  g_autoptr (RunnValue) price = runn_value_new_decimal ("19.90", -1);
  g_autoptr (RunnValue) real = runn_value_new_double (19.9);
  g_autoptr (RunnValue) text = runn_value_to_text (price);
  g_assert_true (runn_value_equal (price, real));
  g_assert_cmpstr (runn_value_get_string (text), ==, "19.90");

  RunnInteger whole;
  g_autoptr (RunnValue) round = runn_value_new_decimal ("-1.200e3", -1);
  g_autoptr (RunnValue) too_long = runn_value_new_decimal ("18446744073709551616", -1);
  g_assert_false (runn_value_get_whole (price, &whole));
  g_assert_false (runn_value_get_whole (too_long, &whole));
  g_assert_true (runn_value_get_whole (round, &whole));
  g_assert_cmpint (whole, ==, -1200);
}

static void
assert_reads (RunnValue *value_take, const char *expected)
{
  g_autoptr (RunnValue) value = value_take;
  g_autoptr (RunnValue) text = runn_value_to_text (value);
  g_assert_cmpstr (runn_value_get_string (text), ==, expected);
}

static void
test_text (void)
{
  assert_reads (runn_value_null (), "");
  assert_reads (runn_value_new_integer (G_MININT64), "-9223372036854775808");
  assert_reads (runn_value_new_integer (G_MAXUINT64), "18446744073709551615");
  assert_reads (runn_value_new_double (0.1 + 0.2), "0.30000000000000004");
  assert_reads (runn_value_new_double (1e21), "1000000000000000000000");
  assert_reads (runn_value_new_double (-1.5e-7), "-0.00000015");
  assert_reads (runn_value_new_double (-INFINITY), "-Inf");
  assert_reads (read_json ("{\"b\": [1.0], \"a\": \"é\"}"), "{\"a\":\"é\",\"b\":[1]}");
}

static void
test_doubles_read_back (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (GString) text = g_string_new (NULL);
  for (int i = 0; i < 5000; i++)
    {
      double value =
          ldexp (g_rand_double_range (random, -1, 1), g_rand_int_range (random, -1074, 1024));
      runn_format_double (g_string_truncate (text, 0), value, i % 2 == 0 ? G_MININT : -4, 21);
      g_assert_cmpfloat (g_ascii_strtod (text->str, NULL), ==, value);
    }
}

static void
test_dates_agree_with_glib (void)
{
  const int days_to_1970 = 719163;
  for (guint32 julian = 1; julian < 3700000; julian += 37)
    {
      GDate date = { 0 };
      g_date_set_julian (&date, julian);
      gint64 days = (gint64) julian - days_to_1970;
      gint64 year;
      int month, day;
      runn_date_from_days (days, &year, &month, &day);
      g_assert_cmpint (year, ==, g_date_get_year (&date));
      g_assert_cmpint (month, ==, g_date_get_month (&date));
      g_assert_cmpint (day, ==, g_date_get_day (&date));
      g_assert_cmpint (runn_days_from_date (year, month, day), ==, days);
    }
  g_assert_cmpint (runn_days_from_date (2023, 2, 30), ==, runn_days_from_date (2023, 3, 2));
}

static void
test_times (void)
{
  g_autoptr (GTimeZone) west = g_time_zone_new_offset (-12600);
  assert_reads (runn_value_new_time ((RunnTime){ -1, 0, NULL }), "1969-12-31T23:59:59Z");
  assert_reads (runn_value_new_time ((RunnTime){ -62167219200, 1, NULL }),
                "0000-01-01T00:00:00.000000001Z");
  assert_reads (runn_value_new_time ((RunnTime){ 1709251200, 120000000, west }),
                "2024-02-29T20:30:00.12-03:30");
  g_autoptr (RunnValue) here = runn_value_new_time ((RunnTime){ 5, 0, NULL });
  g_autoptr (RunnValue) there = runn_value_new_time ((RunnTime){ 5, 0, west });
  g_assert_true (runn_value_equal (here, there));
}

static void
test_durations (void)
{
  static const char *const cases[][2] = {
    { "1m 30 SEC", "1m30s" },
    { "1.5h", "1h30m0s" },
    { "2 days", "48h0m0s" },
    { "0s", "0s" },
    { "-1m30s+1s", "-1m29s" },
    { "0.1s", "100ms" },
    { "1500us", "1.5ms" },
    { "1001ns", "1.001µs" },
    { "61.25s", "1m1.25s" },
    { "9007199254740993ns", "2501h59m59.254740993s" },
    { "9223372036854775807ns", "2562047h47m16.854775807s" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gint64 nanoseconds;
      g_assert_true (
          runn_duration_parse (cases[i][0], RUNN_DURATION_NEEDS_UNIT, &nanoseconds, NULL));
      assert_reads (runn_value_new_duration (nanoseconds), cases[i][1]);
    }
  assert_reads (runn_value_new_duration (G_MININT64), "-2562047h47m16.854775808s");
}

static void
test_bad_durations (void)
{
  const char *const texts[] = { "", "0", "s", "1secs", "1.2.3s", "1m30", "--1s", "99999w", "1e3s" };
  gint64 nanoseconds;
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;
      g_assert_false (
          runn_duration_parse (texts[i], RUNN_DURATION_NEEDS_UNIT, &nanoseconds, &error));
      g_autofree char *expected = g_strdup_printf (
          "invalid duration \"%s\": write a number and a unit, such as 500ms, 30s or 1m30s",
          texts[i]);
      g_assert_cmpstr (error->message, ==, expected);
    }
  g_autoptr (RunnValue) bare = runn_value_new_double (0.25);
  g_assert_true (runn_duration_from_value (bare, RUNN_DURATION_BARE_SECONDS, &nanoseconds, NULL));
  g_assert_cmpint (nanoseconds, ==, RUNN_SECOND / 4);
}

static void
test_errors_keep_their_place (void)
{
  static const char source[] = "\uFEFFa\r\né: b";
  g_autoptr (GBytes) contents = g_bytes_new_static (source, strlen (source));
  g_autoptr (RunnText) text = runn_text_new ("a.yml", contents);
  g_autoptr (GError) error = g_error_new_literal (G_FILE_ERROR, G_FILE_ERROR_NOENT, "gone");
  runn_error_place (&error, text, (RunnSpan){ 7, 8 });
  runn_error_place (&error, text, (RunnSpan){ 0, 1 });
  g_prefix_error (&error, "step: ");
  g_autoptr (GError) copy = g_error_copy (error);
  g_autofree char *description = runn_error_describe (copy);
  g_assert_error (copy, RUNN_ERROR, RUNN_ERROR_FAILED);
  g_assert_cmpstr (description, ==, "a.yml:2:4: step: gone");
  g_assert_cmpuint (runn_text_get_line (text, 1).end, ==, 1);
}

static void
test_spelling (void)
{
  const char *const words[] = { "headers", "body", "skipTest", "private", NULL };
  g_assert_cmpstr (runn_spelling_suggest ("header", words), ==, "headers");
  g_assert_cmpstr (runn_spelling_suggest ("pirvate", words), ==, "private");
  g_assert_cmpstr (runn_spelling_suggest ("skip_test", words), ==, "skipTest");
  g_assert_null (runn_spelling_suggest ("query", words));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/value/persistence", test_persistence);
  g_test_add_func ("/value/equality", test_equality);
  g_test_add_func ("/value/roles", test_a_role_changes_only_the_copy);
  g_test_add_func ("/value/number-order", test_numbers_are_ordered_exactly);
  g_test_add_func ("/value/whole-doubles", test_whole_doubles_compare_by_value);
  g_test_add_func ("/value/decimals", test_decimals);
  g_test_add_func ("/value/text", test_text);
  g_test_add_func ("/value/doubles-read-back", test_doubles_read_back);
  g_test_add_func ("/value/dates", test_dates_agree_with_glib);
  g_test_add_func ("/value/times", test_times);
  g_test_add_func ("/value/durations", test_durations);
  g_test_add_func ("/value/bad-durations", test_bad_durations);
  g_test_add_func ("/value/error-places", test_errors_keep_their_place);
  g_test_add_func ("/value/spelling", test_spelling);
  return g_test_run ();
}
