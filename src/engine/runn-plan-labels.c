#include "config.h"

#include "runn-plan-private.h"

#include "runn-error.h"

static gboolean
is_conjunction (const char *word)
{
  return g_str_equal (word, "and") || g_str_equal (word, "or");
}

static gboolean
is_negation (const char *word)
{
  return g_str_equal (word, "not") || g_str_equal (word, "!");
}

/* What is wrong with the words, or NULL. */
static const char *
find_fault (GStrv words)
{
  gboolean wants_label = TRUE;

  for (char **word = words; *word != NULL; word++)
    {
      if ((*word)[strspn (*word, "!")] == '(')
        return "parentheses are not supported; repeat the option for alternatives";
      if (!wants_label && !is_conjunction (*word))
        return "labels must be joined by `and` or `or`";
      if (wants_label && is_conjunction (*word))
        return "a label is missing";
      wants_label = is_conjunction (*word) || is_negation (*word);
    }
  return wants_label ? "a label is missing" : NULL;
}

GStrv
runn_label_condition_parse (const char *text, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, " ", -1);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (char **part = parts; *part != NULL; part++)
    if (**part != '\0')
      g_strv_builder_add (builder, *part);

  g_auto (GStrv) words = g_strv_builder_end (builder);
  const char *fault = find_fault (words);
  if (fault == NULL)
    return g_steal_pointer (&words);
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "invalid label condition \"%s\": %s", text,
               fault);
  return NULL;
}

gboolean
runn_label_condition_holds (GStrv words, GStrv labels)
{
  gboolean all_hold = TRUE; /* of the labels since the last `or` */
  gboolean is_negated = FALSE;

  for (char **word = words; *word != NULL; word++)
    {
      if (g_str_equal (*word, "or"))
        {
          if (all_hold)
            return TRUE;
          all_hold = TRUE;
        }
      else if (is_negation (*word))
        is_negated = !is_negated;
      else if (!g_str_equal (*word, "and"))
        {
          gsize marks = strspn (*word, "!");
          gboolean has_label =
              labels != NULL && g_strv_contains ((const char *const *) labels, *word + marks);
          all_hold = all_hold && has_label != (is_negated != (marks % 2 == 1));
          is_negated = FALSE;
        }
    }
  return all_hold;
}
