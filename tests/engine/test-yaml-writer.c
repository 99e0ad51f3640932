#include "config.h"

#include <math.h>

#include "runn-json.h"
#include "runn-yaml-writer.h"
#include "runn-yaml.h"

#define ROUNDS 3000

static RunnValue *
read_yaml (const char *source)
{
  g_autoptr (GBytes) bytes = g_bytes_new (source, strlen (source));
  g_autoptr (RunnText) text = runn_text_new ("written.yml", bytes);
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnYaml) yaml = runn_yaml_read (text, NULL, NULL, &error);

  if (yaml == NULL)
    g_error ("%s in:\n%s", error->message, source);
  return runn_value_ref (runn_yaml_get_root (yaml)->value);
}

static void
test_layout (void)
{
  static const char tidy[] = "desc: Fish & chips\n"
                             "empty: {}\n"
                             "texts:\n"
                             "  - \"0123\"\n"
                             "  - \"true\"\n"
                             "  - \"\"\n"
                             "  - \"{{ vars.a }}\"\n"
                             "  - \"${HOME}\"\n"
                             "  - '\"v1\"'\n"
                             "  - \"a\\tb\"\n"
                             "  - -x\n"
                             "numbers:\n"
                             "  - - 18446744073709551615\n"
                             "    - 3.0\n"
                             "    - 1.0e+21\n"
                             "    - -.inf\n"
                             "steps:\n"
                             "  - req:\n"
                             "      /a?b=c:\n"
                             "        get: null\n"
                             "    test: |\n"
                             "      one\n"
                             "\n"
                             "        two\n"
                             "    at: !!timestamp 2031-04-05T06:00:00Z\n"
                             "    data: !!binary /wA=\n";
  g_autoptr (RunnValue) value = read_yaml (tidy);
  g_autoptr (GString) out = g_string_new (NULL);

  runn_yaml_write (out, value, 0);
  g_assert_cmpstr (out->str, ==, tidy);
}

static RunnValue *
new_random_string (GRand *generator)
{
  static const char *const pieces[] = {
    "a", "b",  " ",  " ",   "\n",  "\n",   "\t",   "\r",   ":",      "#",      "-",        "?",
    "'", "\"", "\\", "{{",  "}",   "[",    ",",    "&",    "*",      "!",      "|",        ">",
    "%", "@",  "`",  "0",   "1",   ".",    "_",    "e",    "0x",     "~",      "<<",       "${",
    "é", "山", "😀",  "---", "...", "null", "true", "\033", "\u2028", "\ufeff", "\302\205", "\u00a0",
  };
  GString *text = g_string_new (NULL);
  int length =
      g_rand_int_range (generator, 0, 200) == 0 ? 1500 : g_rand_int_range (generator, 0, 6);

  for (int i = 0; i < length; i++)
    g_string_append (text, pieces[g_rand_int_range (generator, 0, G_N_ELEMENTS (pieces))]);
  if (g_rand_int_range (generator, 0, 50) == 0)
    g_string_append_c (text, '\0');
  return runn_value_new_from_gstring (text);
}

static RunnValue *
new_random_value (GRand *generator, int depth)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  int kind = g_rand_int_range (generator, 0, depth > 0 ? 12 : 8);

  if (kind == 0)
    return g_rand_boolean (generator) ? runn_value_null ()
                                      : runn_value_bool (g_rand_boolean (generator));
  if (kind == 1)
    return runn_value_new_integer ((RunnInteger) (gint32) g_rand_int (generator) *
                                   g_rand_int (generator));
  if (kind == 2)
    return runn_value_new_double (
        ldexp (g_rand_double (generator) - 0.5, g_rand_int_range (generator, -90, 90)));
  if (kind < 8)
    return new_random_string (generator);

  for (int left = g_rand_int_range (generator, 0, 4); left > 0; left--)
    {
      g_autoptr (RunnValue) key = new_random_string (generator);
      if (kind < 10)
        runn_builder_add (&builder, new_random_value (generator, depth - 1));
      else
        runn_builder_put_entry (&builder, key, new_random_value (generator, depth - 1));
    }
  return kind < 10 ? runn_builder_end_list (&builder) : runn_builder_end_map (&builder);
}

static void
assert_equal (RunnValue *read, RunnValue *written, const GString *yaml)
{
  if (!runn_value_equal (read, written))
    g_error ("%s was written as:\n%s", runn_json_to_string (written, RUNN_JSON_COMPACT), yaml->str);
}

static void
test_reads_back_equal (void)
{
  g_autoptr (GRand) generator = g_rand_new_with_seed (7);

  for (int i = 0; i < ROUNDS; i++)
    {
      g_autoptr (RunnValue) value = new_random_value (generator, 3);
      g_autoptr (GString) alone = g_string_new (NULL);
      g_autoptr (GString) nested = g_string_new ("outer:\n   key:");

      runn_yaml_write (alone, value, i % 5);
      g_autoptr (RunnValue) read_alone = read_yaml (alone->str);
      assert_equal (read_alone, value, alone);

      runn_yaml_write_after_key (nested, value, 3);
      g_string_append (nested, "   next: 1\n");
      g_autoptr (RunnValue) read_nested = read_yaml (nested->str);
      assert_equal (runn_map_get (runn_map_get (read_nested, "outer"), "key"), value, nested);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/yaml-writer/layout", test_layout);
  g_test_add_func ("/yaml-writer/reads-back-equal", test_reads_back_equal);
  return g_test_run ();
}
