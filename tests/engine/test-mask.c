#include "config.h"

#include "runn-json.h"
#include "runn-mask-private.h"

static void
add (RunnMask *mask, const char *secret)
{
  g_autoptr (RunnValue) value = runn_value_new_string (secret, -1);
  runn_mask_add (mask, value, "vars.token");
}

static void
assert_masks (RunnMask *mask, RunnMaskStyle style, const char *text, const char *expected)
{
  g_autofree char *masked = runn_mask_text (mask, text, style);
  g_assert_cmpstr (masked, ==, expected);
}

static void
test_encodings (void)
{
  static const char *const forms[] = { "p\"ä ss/<w&rd'",
                                       "p\\\"ä ss/<w&rd'",
                                       "p\\\"ä ss/\\u003cw\\u0026rd'",
                                       "p\\\"\\u00e4 ss\\/<w&rd'",
                                       "p%22%C3%A4+ss%2F%3Cw%26rd%27",
                                       "p%22%C3%A4%20ss/%3Cw&rd'",
                                       "cCLDpCBzcy88dyZyZCc=",
                                       "p\"ä ss/<w&rd''" };
  g_autoptr (RunnMask) mask = runn_mask_new ();
  add (mask, forms[0]);
  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    assert_masks (mask, RUNN_MASK_AS_STARS, forms[i], "*****");
}

static void
test_base64_at_every_offset (void)
{
  g_autoptr (RunnMask) mask = runn_mask_new ();
  add (mask, "correct-horse-battery");
  static const char *const texts[] = { "ab:correct-horse-battery", "abc:correct-horse-battery!",
                                       "abcd:correct-horse-battery!!" };
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autofree char *encoded = g_base64_encode ((const guchar *) texts[i], strlen (texts[i]));
      g_autofree char *masked = runn_mask_text (mask, encoded, RUNN_MASK_AS_STARS);
      g_assert_nonnull (strstr (masked, "*****"));
      g_assert_cmpuint (strlen (masked), <=, strlen ("*****") + 13);
    }
}

static void
test_overlaps (void)
{
  g_autoptr (RunnMask) mask = runn_mask_new ();
  add (mask, "abcd");
  add (mask, "cdef");
  add (mask, "abcdxy");
  assert_masks (mask, RUNN_MASK_AS_STARS, "<abcdef> <abcdxy> <abcdabcd> <abc>",
                "<*****> <*****> <**********> <abc>");
}

static void
test_credentials (void)
{
  g_autoptr (RunnMask) mask = runn_mask_new ();
  const char *json =
      "[\"postgres://app:pw@db/shop\", \"my:app:long%40password@db/shop\", \"http://host:80/a@b\","
      " {\"authorization\": [\"Bearer abc\"]}]";
  g_autoptr (RunnValue) written = runn_json_read (json, strlen (json), NULL);
  runn_mask_add_credentials_in (mask, written);

  const char *text = "app:pw@db pw, long@password, Bearer abc, abc, host:80/a@b";
  assert_masks (mask, RUNN_MASK_AS_STARS, text,
                "app:*****@db pw, *****, Bearer *****, abc, host:80/a@b");
  assert_masks (mask, RUNN_MASK_LISTED_AS_STARS, text, text);
}

static void
test_variables (void)
{
  g_autoptr (RunnMask) mask = runn_mask_new ();
  g_autoptr (RunnValue) environment =
      runn_map_new (RUNN_ROLE_ENV, "API_KEY", runn_value_new_string ("third-secret", -1), NULL);
  runn_mask_set_environment (mask, environment);
  add (mask, "first-secret");
  add (mask, "second-secret");
  add (mask, "third-secret");
  assert_masks (mask, RUNN_MASK_AS_VARIABLES,
                "first-secret second-secret third-secret first-secret",
                "${TOKEN} ${TOKEN_2} ${API_KEY} ${TOKEN}");
}

static void
test_values_stay_json (void)
{
  g_autoptr (RunnMask) mask = runn_mask_new ();
  add (mask, "4829");
  add (mask, "\"");
  const char *json = "{\"pin\":482913,\"4829\":[\"a\\\"b\",true]}";
  g_autoptr (RunnValue) value = runn_json_read (json, strlen (json), NULL);
  g_autoptr (RunnValue) masked = runn_mask_value (mask, value, RUNN_MASK_AS_STARS);
  g_autofree char *written = runn_json_to_string (masked, RUNN_JSON_COMPACT);
  g_assert_cmpstr (written, ==, "{\"pin\":\"*****13\",\"*****\":[\"a*****b\",true]}");
}

static char *
random_text (GRand *random, int shortest, int longest)
{
  char *text = g_strnfill (g_rand_int_range (random, shortest, longest + 1), ' ');
  for (char *at = text; *at != '\0'; at++)
    *at = "abc"[g_rand_int_range (random, 0, 3)];
  return text;
}

static char *
without_stars (const char *text)
{
  GString *rest = g_string_new (text);
  g_string_replace (rest, "*", "", 0);
  return g_string_free (rest, FALSE);
}

static void
test_split_writes_hide_the_same (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (21);
  for (int round = 0; round < 2000; round++)
    {
      g_autoptr (RunnMask) mask = runn_mask_new ();
      g_autofree char *text = random_text (random, 0, 60);
      g_autofree char *expected = g_strdup (text);
      for (int i = 0; i < 3; i++)
        {
          g_autofree char *secret = random_text (random, 2, 6);
          add (mask, secret);
          for (const char *at = text; (at = strstr (at, secret)) != NULL; at++)
            memset (expected + (at - text), '*', strlen (secret));
        }

      g_autoptr (GString) pending = g_string_new (NULL);
      g_autoptr (GString) streamed = g_string_new (NULL);
      for (const char *at = text; *at != '\0';)
        {
          gsize length = strnlen (at, g_rand_int_range (random, 1, 8));
          runn_mask_drain (mask, g_string_append_len (pending, at, (gssize) length), streamed,
                           RUNN_MASK_AS_STARS, FALSE);
          at += length;
        }
      runn_mask_drain (mask, pending, streamed, RUNN_MASK_AS_STARS, TRUE);

      g_autofree char *whole = runn_mask_text (mask, text, RUNN_MASK_AS_STARS);
      g_autofree char *shown = without_stars (whole);
      g_autofree char *harmless = without_stars (expected);
      g_assert_cmpstr (shown, ==, harmless);
      g_assert_cmpstr (streamed->str, ==, whole);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/mask/encodings", test_encodings);
  g_test_add_func ("/mask/base64-at-every-offset", test_base64_at_every_offset);
  g_test_add_func ("/mask/overlaps", test_overlaps);
  g_test_add_func ("/mask/credentials", test_credentials);
  g_test_add_func ("/mask/variables", test_variables);
  g_test_add_func ("/mask/values-stay-json", test_values_stay_json);
  g_test_add_func ("/mask/split-writes", test_split_writes_hide_the_same);
  return g_test_run ();
}
