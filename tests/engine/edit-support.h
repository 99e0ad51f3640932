#pragma once

#include "runn-edit.h"
#include "runn-error.h"

static inline RunnYaml *
read_yaml (const char *source)
{
  g_autoptr (GBytes) bytes = g_bytes_new (source, strlen (source));
  g_autoptr (RunnText) text = runn_text_new ("/project/book.yml", bytes);
  g_autoptr (GError) error = NULL;
  RunnYaml *yaml = runn_yaml_read (text, NULL, NULL, &error);
  if (yaml == NULL)
    g_error ("%s in:\n%s", runn_error_describe (error), source);
  return yaml;
}

/* The edited text, or else "refused: " and the reason. */
static inline char *
describe_edit (RunnYaml *yaml, RunnEdit *edit, GError *error)
{
  g_assert_true ((edit == NULL) != (error == NULL));
  if (edit == NULL)
    return g_strconcat ("refused: ", error->message, NULL);
  g_autoptr (RunnText) text = runn_edit_apply (edit, runn_yaml_get_text (yaml));
  return g_strdup (runn_text_get_data (text));
}

static inline char *
with_crlf (const char *text)
{
  GString *converted = g_string_new (text);
  g_string_replace (converted, "\n", "\r\n", 0);
  return g_string_free (converted, FALSE);
}

/* Makes the edit that @action, a list of a verb and its arguments, describes. */
typedef RunnEdit *(*EditMaker) (RunnYaml *yaml, RunnValue *action, GError **error);

static inline void
check_edit (EditMaker make, RunnValue *action, const char *before, const char *expected)
{
  g_autoptr (RunnYaml) yaml = read_yaml (before);
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnEdit) edit = make (yaml, action, &error);
  g_autofree char *actual = describe_edit (yaml, edit, error);
  if (!g_str_equal (actual, expected))
    {
      g_printerr ("from:\n%s\nexpected:\n%s\ngot:\n%s\n", before, expected, actual);
      g_test_fail ();
    }
}

/* A file of cases: `=== action`, a text, `-->`, and the text or refusal that it must give. A text
 * that ends in `∎` has no last line break. Each case runs again with CRLF. */
static inline void
check_edit_cases (const char *name, EditMaker make)
{
  g_autofree char *contents = NULL;
  g_assert_true (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "engine", "data", name, NULL), &contents, NULL, NULL));
  g_autoptr (GString) all = g_string_new (contents);
  g_string_replace (all, "∎\n-->", "-->", 0);
  g_string_replace (all, "∎\n", "", 0);
  g_auto (GStrv) cases = g_strsplit (all->str, "=== ", -1);
  g_assert_cmpuint (g_strv_length (cases), >, 1);
  for (char **at = cases + 1; *at != NULL; at++)
    {
      g_auto (GStrv) lines = g_strsplit (*at, "\n", 2);
      g_auto (GStrv) texts = g_strsplit (lines[1], "-->\n", 2);
      g_autoptr (RunnYaml) header = read_yaml (lines[0]);
      RunnValue *action = runn_yaml_get_root (header)->value;
      if (g_str_has_prefix (texts[1], "refused: "))
        g_strchomp (texts[1]);
      check_edit (make, action, texts[0], texts[1]);
      g_autofree char *before = with_crlf (texts[0]);
      g_autofree char *after = with_crlf (texts[1]);
      if (strchr (texts[0], '\n') != NULL)
        check_edit (make, action, before, after);
    }
}
