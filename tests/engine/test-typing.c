#include "config.h"

#include "runn-typing.h"

static void
test_next_indent (void)
{
  static const struct
  {
    const char *line;
    guint indent;
  } cases[] = {
    { "", 0 },
    { "    ", 4 },
    { "steps:", 2 },
    { "  é: # why", 4 },
    { "  /a/{{ id }}:", 4 },
    { "  'a: b':", 4 },
    { "  a: &shared", 4 },
    { "  test: |-", 4 },
    { "  test: a > 1", 2 },
    { "  url: http://a.example # note:", 2 },
    { "  # note:", 2 },
    { "  -", 4 },
    { "  - ", 4 },
    { "  - |", 4 },
    { "  - vars.token", 2 },
    { "  - {a: 1}", 2 },
    { "  - desc: a", 4 },
    { "  -   req:", 8 },
    { "- - a: 1", 4 },
    { "  -1", 2 },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_test_message ("%s", cases[i].line);
      g_assert_cmpuint (runn_typing_get_next_indent (cases[i].line), ==, cases[i].indent);
    }
}

static void
test_toggle_comment (void)
{
  static const struct
  {
    const char *before;
    RunnSpan span;
    const char *after;
  } cases[] = {
    { "", { 0, 0 }, "# " },
    { "a:\n  b: 1", { 9, 9 }, "a:\n  # b: 1" },
    { "a:\n", { 3, 3 }, "a:\n# " },
    { " a:\r\n\r\n   b: 1\r\nc: 2", { 0, 16 }, " # a:\r\n\r\n #   b: 1\r\nc: 2" },
    { " # a:\n\n #   b: 1\n#c", { 0, 19 }, " a:\n\n   b: 1\nc" },
    { "# a\nb\n", { 1, 5 }, "# # a\n# b\n" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GBytes) bytes = g_bytes_new_static (cases[i].before, strlen (cases[i].before));
      g_autoptr (RunnText) text = runn_text_new ("a.yml", bytes);
      g_autoptr (RunnEdit) edit = runn_typing_toggle_comment (text, cases[i].span);
      g_autoptr (RunnText) result = runn_edit_apply (edit, text);
      g_assert_cmpstr (runn_text_get_data (result), ==, cases[i].after);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/typing/next-indent", test_next_indent);
  g_test_add_func ("/typing/toggle-comment", test_toggle_comment);
  return g_test_run ();
}
