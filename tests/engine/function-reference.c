/* Checks that help/functions.md is what the function table gives; with --write, makes it so. */

#include "config.h"

#include "runn-functions.h"

static const char introduction[] =
    "# Functions\n"
    "\n"
    "Everything that an [expression](expressions.md) can call. In a signature, `name?` may be left out and\n"
    "`name...` repeats. An `int` is any whole number, and a `predicate` is an expression in which `#` is the item.\n"
    "`faker`, `hash` and `jwt` are written as shown; any other word before a dot is the kind of value that has the\n"
    "method, so `time.Unix()` is called as `now().Unix()`.\n";

static char *
write_page (void)
{
  GString *page = g_string_new (introduction);
  gsize count;
  const RunnFunction *all = runn_functions_get_all (&count);
  for (gsize i = 0; i < count; i++)
    {
      if (i == 0 || strcmp (all[i].section, all[i - 1].section) != 0)
        g_string_append_printf (page, "\n## %s\n\n| Function | Meaning |\n|---|---|\n",
                                all[i].section);
      g_string_append_printf (page, "| `%s` | %s |\n", all[i].signature, all[i].summary);
    }
  return g_string_free (page, FALSE);
}

int
main (int argc, char **argv)
{
  g_return_val_if_fail (argc >= 2, 2);
  g_autofree char *page = write_page ();
  if (g_strcmp0 (argv[2], "--write") == 0)
    return !g_file_set_contents (argv[1], page, -1, NULL);

  g_autofree char *saved = NULL;
  if (g_file_get_contents (argv[1], &saved, NULL, NULL) && strcmp (saved, page) == 0)
    return 0;
  g_printerr ("The page is out of date. Run: %s %s --write\n", argv[0], argv[1]);
  return 1;
}
