#include "config.h"

#include "edit-support.h"
#include "runn-json.h"
#include "runn-layout.h"

#define DOCUMENTS 400
#define EDITS_PER_DOCUMENT 8

static const char *
get_optional_string (RunnValue *value)
{
  return runn_value_is_nothing (value) ? NULL : runn_value_get_string (value);
}

static RunnEdit *
make_edit (RunnYaml *yaml, RunnValue *action, GError **error)
{
  const char *verb = runn_value_get_string (runn_list_get (action, 0));
  RunnValue *path = runn_list_get (action, 1);
  if (g_str_equal (verb, "remove"))
    return runn_edit_remove (yaml, path, error);
  RunnValue *argument = runn_list_get (action, 2);
  if (g_str_equal (verb, "set"))
    return runn_edit_set (yaml, path, argument, error);
  if (g_str_equal (verb, "rename"))
    return runn_edit_rename_key (yaml, path, runn_value_get_string (argument), error);
  if (g_str_equal (verb, "move"))
    return runn_edit_move (yaml, path, runn_value_get_integer (argument), error);
  if (g_str_equal (verb, "duplicate"))
    return runn_edit_duplicate (yaml, path, get_optional_string (argument), error);
  return runn_edit_insert (yaml, path, (int) runn_value_get_integer (argument),
                           get_optional_string (runn_list_get (action, 3)),
                           runn_list_get (action, 4), error);
}

static void
test_cases (void)
{
  check_edit_cases ("edits.txt", make_edit);
}

static void
test_between (void)
{
  g_autoptr (RunnYaml) before = read_yaml ("a: é\r\nb: 1");
  g_autoptr (RunnYaml) after = read_yaml ("a: è\nb: 1");
  g_autoptr (RunnEdit) edit =
      runn_edit_new_between (runn_yaml_get_text (before), runn_yaml_get_text (after));
  RunnReplacement *only = &g_array_index (edit->replacements, RunnReplacement, 0);
  g_assert_cmpuint (only->span.start, ==, 3);
  g_assert_cmpuint (only->span.end, ==, 7);
  g_assert_cmpstr (only->text, ==, "è\n");
}

/* Writes random documents in random styles. Every key and comment in one is unique. */
typedef struct
{
  GRand *random;
  GString *text;
  int indent;
  guint serial;
} Author;

static guint
pick (Author *self, guint count)
{
  return g_rand_int_range (self->random, 0, (int) count);
}

static void
end_line (Author *self)
{
  if (pick (self, 4) == 0)
    g_string_append_printf (self->text, " # c%u.", self->serial++);
  g_string_append_c (self->text, '\n');
}

static void
write_flow (Author *self, int column, guint depth)
{
  static const char *const scalars[] = { "1",  "plain text",  "'it''s'", "\"\\u00e9\\n\"",
                                         "~",  "\"{{ a }}\"", "'${B}'",  "true",
                                         "[]", "{}",          "日本語",  "!!str 5" };
  if (depth == 0 || pick (self, 3) > 0)
    {
      g_string_append (self->text, scalars[pick (self, G_N_ELEMENTS (scalars))]);
      return;
    }
  gboolean is_map = pick (self, 2);
  gboolean has_lines = pick (self, 2);
  g_string_append (self->text, is_map ? "{" : "[");
  for (guint left = 1 + pick (self, 3); left > 0; left--)
    {
      if (has_lines)
        end_line (self);
      g_string_append_printf (self->text, "%*s", has_lines ? column + 2 : 1, "");
      if (is_map)
        g_string_append_printf (self->text, "k%u: ", self->serial++);
      write_flow (self, column + 2, depth - 1);
      g_string_append (self->text, left > 1 || pick (self, 4) == 0 ? "," : "");
    }
  if (has_lines)
    end_line (self);
  g_string_append_printf (self->text, "%*s%c", has_lines ? column + 1 : 0, "", is_map ? '}' : ']');
}

static void write_block (Author *self, int column, gboolean is_map, guint depth, gboolean is_begun);

static void
write_block_value (Author *self, int column, gboolean is_item, guint depth)
{
  static const char *const headers[] = { " |", " |-", " >", " >-" };
  int inner = column + self->indent;
  guint choice = pick (self, depth > 0 ? 12 : 7);
  gboolean has_anchor = pick (self, 8) == 0;
  if (has_anchor)
    g_string_append_printf (self->text, " &a%u", self->serial++);
  if (choice >= 7 && is_item && !has_anchor && pick (self, 3) > 0)
    {
      g_string_append_c (self->text, ' ');
      write_block (self, column + 2, choice > 7, depth - 1, TRUE);
      return;
    }

  if (choice == 0)
    g_string_append (self->text, headers[pick (self, G_N_ELEMENTS (headers))]);
  else if (choice == 1)
    g_string_append_printf (self->text, " ${A} folded\n%*splain", inner, "");
  else if (choice > 2 && choice < 7)
    write_flow ((g_string_append_c (self->text, ' '), self), column, 2);
  end_line (self);
  if (choice == 0)
    g_string_append_printf (self->text, "%*sone\n\n%*s# two\n", inner, "", inner, "");
  else if (choice >= 7)
    write_block (self, choice == 7 && !is_item ? column : inner, choice > 8, depth - 1, FALSE);
}

static void
write_block (Author *self, int column, gboolean is_map, guint depth, gboolean is_begun)
{
  for (guint left = 1 + pick (self, 4); left > 0; left--, is_begun = FALSE)
    {
      if (!is_begun && pick (self, 5) == 0)
        g_string_append_c (self->text, '\n');
      if (!is_begun && pick (self, 4) == 0)
        g_string_append_printf (self->text, "%*s# c%u.\n", column, "", self->serial++);
      g_string_append_printf (self->text, "%*s", is_begun ? 0 : column, "");
      if (is_map)
        g_string_append_printf (self->text,
                                pick (self, 5) > 0 ? "k%u:" : "'k %u':", self->serial++);
      else
        g_string_append_c (self->text, '-');
      write_block_value (self, column, !is_map, depth);
    }
}

static RunnValue *
make_value (Author *self)
{
  static const char *const values[] = { "7",
                                        "null",
                                        "\"\"",
                                        "\"word\"",
                                        "\"a: b #c\"",
                                        "\"it's \\\"é\\\"\"",
                                        "\"012\"",
                                        "\"${X}\"",
                                        "\"[a], b\"",
                                        "\"one\\ntwo\\n\"",
                                        "\" one\\n\\ttwo\"",
                                        "\"one\\n\\n# 2\"",
                                        "[]",
                                        "[1,[2]]",
                                        "{\"a\":{\"b\":[{\"c\":\"x\\ny\",\"d\":1.5}]}}" };
  const char *json = values[pick (self, G_N_ELEMENTS (values))];
  return runn_json_read (json, strlen (json), NULL);
}

typedef struct
{
  const char *verb;
  RunnValue *parent_path;
  const RunnYamlNode *parent;
  guint index;
  guint destination;
  const char *key; /* NULL in a list */
  RunnValue *value;
} Action;

static RunnValue *
get_member (const RunnYamlNode *parent, guint index)
{
  return parent->kind == RUNN_YAML_MAP ? runn_value_ref (parent->keys[index]->value)
                                       : runn_value_new_integer (index);
}

/* The oracle: the JSON text of what @node must read as, its order included. */
static char *
predict (const RunnYamlNode *node, const Action *action)
{
  if (node->length == 0)
    return runn_json_to_string (node->value, RUNN_JSON_COMPACT);
  gboolean is_map = node->kind == RUNN_YAML_MAP;
  g_autoptr (GPtrArray) entries = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < node->length; i++)
    {
      g_autofree char *value = predict (node->children[i], action);
      g_ptr_array_add (
          entries, is_map ? g_strdup_printf ("\"%s\":%s",
                                             runn_value_get_string (node->keys[i]->value), value)
                          : g_strdup (value));
    }

  if (node == action->parent)
    {
      const char *verb = action->verb;
      guint index = action->index;
      gboolean takes_value = g_str_equal (verb, "set") || g_str_equal (verb, "insert");
      g_autofree char *value = runn_json_to_string (
          takes_value ? action->value : node->children[index]->value, RUNN_JSON_COMPACT);
      const char *key = is_map && (g_str_equal (verb, "set") || g_str_equal (verb, "move"))
                            ? runn_value_get_string (node->keys[index]->value)
                            : action->key;
      if (!g_str_equal (verb, "insert") && !g_str_equal (verb, "duplicate"))
        g_ptr_array_remove_index (entries, index);
      index = g_str_equal (verb, "move") ? action->destination
                                         : index + g_str_equal (verb, "duplicate");
      if (!g_str_equal (verb, "remove"))
        g_ptr_array_insert (entries, (int) index,
                            is_map ? g_strdup_printf ("\"%s\":%s", key, value) : g_strdup (value));
    }
  g_ptr_array_add (entries, NULL);
  g_autofree char *joined = g_strjoinv (",", (char **) entries->pdata);
  return g_strdup_printf (is_map ? "{%s}" : "[%s]", joined);
}

static RunnEdit *
perform (RunnYaml *yaml, const Action *action, GError **error)
{
  const char *verb = action->verb;
  if (g_str_equal (verb, "insert"))
    return runn_edit_insert (yaml, action->parent_path, (int) action->index, action->key,
                             action->value, error);
  g_autoptr (RunnValue) path =
      runn_list_with_appended (action->parent_path, get_member (action->parent, action->index));
  RunnValue *argument = g_str_equal (verb, "set")    ? runn_value_ref (action->value)
                        : g_str_equal (verb, "move") ? runn_value_new_integer (action->destination)
                        : action->key != NULL        ? runn_value_new_string (action->key, -1)
                                                     : runn_value_null ();
  g_autoptr (RunnValue) words = runn_list_new (
      (RunnValue *[]){ runn_value_new_string (verb, -1), runn_value_ref (path), argument }, 3);
  return make_edit (yaml, words, error);
}

/* Each line that is no part of the entry, nor blank, is still there; but in brackets it may gain or
 * lose a comma, and a block scalar at the end of a text may gain a `-`. */
static void
check_survivors (const char *before, const char *after, const Action *action)
{
  gboolean is_insertion = g_str_equal (action->verb, "insert");
  guint index = MIN (action->index, action->parent->length - 1);
  RunnEntry entry = runn_layout_get_entry (before, action->parent, index);
  RunnSpan free = { entry.head, MAX (entry.end, entry.tail) };
  gboolean is_flow = action->parent->style == RUNN_YAML_FLOW;
  gboolean drops_text = g_str_equal (action->verb, "set") || g_str_equal (action->verb, "remove");
  if (is_flow)
    free = (RunnSpan){ action->parent->span.start, action->parent->span.end };

  for (guint at = 0; before[at] != '\0'; at = runn_layout_next_line (before, at))
    {
      guint end = runn_layout_line_end (before, at);
      g_autofree char *line = g_strndup (before + at, end - at);
      const char *comment = strstr (line, "# c");
      gboolean is_in_entry = end >= entry.head && at <= entry.end + (is_flow ? 1 : 0);
      gboolean is_free = (end >= free.start && at < free.end) ||
                         (g_str_equal (action->verb, "remove") && action->parent->length == 1 &&
                          strpbrk (line, ":-") != NULL && end < free.start);
      gboolean may_change = is_free || strpbrk (line, "|>") != NULL ||
                            (!is_insertion && !drops_text && at <= action->parent->span.start);
      gboolean is_lost = !may_change && strstr (after, line + strspn (line, " -")) == NULL;
      if (comment != NULL && !(drops_text && (is_in_entry || (is_free && !is_flow))))
        is_lost |= strstr (after, comment) == NULL && action->parent->length > 1;
      if (is_lost)
        g_error ("%s at %u lost `%s` from:\n%s\ngiving:\n%s", action->verb, entry.start, line,
                 before, after);
    }
}

static void
check_line_ends (const char *text, gboolean is_crlf)
{
  for (const char *at = text; *at != '\0'; at++)
    if (*at == '\n' || *at == '\r')
      g_assert_true (is_crlf ? g_str_has_prefix (at++, "\r\n") : *at == '\n');
}

static void
edit_at_random (Author *self, RunnEditChain *chain)
{
  static const char *const verbs[] = { "set", "insert", "remove", "move", "duplicate", "rename" };
  g_autoptr (RunnYaml) yaml = runn_yaml_ref (chain->yaml);
  g_autoptr (RunnValue) path = runn_value_empty_list ();
  const RunnYamlNode *parent = runn_yaml_get_root (yaml);
  if (parent->length == 0)
    return;
  guint index = pick (self, parent->length);
  for (; parent->children[index]->length > 0 && pick (self, 4) > 0;
       index = pick (self, parent->length))
    {
      runn_value_replace (&path, runn_list_with_appended (path, get_member (parent, index)));
      parent = parent->children[index];
    }

  gboolean is_map = parent->kind == RUNN_YAML_MAP;
  g_autofree char *key = is_map ? g_strdup_printf ("new%u", self->serial++) : NULL;
  g_autoptr (RunnValue) value = make_value (self);
  Action action = { verbs[pick (self, 5 + is_map)], path, parent, index, 0, key, value };
  action.destination = pick (self, parent->length);
  if (g_str_equal (action.verb, "insert"))
    action.index += pick (self, 2);

  const char *before = runn_text_get_data (runn_yaml_get_text (yaml));
  g_autoptr (GError) error = NULL;
  if (!runn_edit_chain_add (chain, perform (yaml, &action, &error), &error))
    g_error ("%s %u (%u) of %s with %s: %s, in:\n%s", action.verb, action.index, action.destination,
             runn_json_to_string (path, 0), runn_json_to_string (value, 0), error->message, before);
  g_autofree char *expected = predict (runn_yaml_get_root (yaml), &action);
  g_autofree char *actual = runn_json_to_string (runn_yaml_get_root (chain->yaml)->value, 0);
  g_assert_cmpstr (actual, ==, expected);
  check_survivors (before, runn_text_get_data (runn_yaml_get_text (chain->yaml)), &action);
}

static void
edit_repeatedly (Author *self)
{
  if (pick (self, 3) == 0)
    g_string_truncate (self->text, self->text->len - 1);
  gboolean is_crlf = pick (self, 3) == 0 && strchr (self->text->str, '\n') != NULL;
  g_autofree char *source = is_crlf ? with_crlf (self->text->str) : g_strdup (self->text->str);
  g_autoptr (RunnYaml) yaml = read_yaml (source);
  g_auto (RunnEditChain) chain = runn_edit_chain_begin (yaml);
  for (guint i = 0; i < EDITS_PER_DOCUMENT; i++)
    {
      edit_at_random (self, &chain);
      const char *text = runn_text_get_data (runn_yaml_get_text (chain.yaml));
      check_line_ends (text, is_crlf);
      is_crlf &= strchr (text, '\n') != NULL;
    }
  g_autofree char *at_once = describe_edit (yaml, chain.edit, NULL);
  g_assert_cmpstr (at_once, ==, runn_text_get_data (runn_yaml_get_text (chain.yaml)));
}

static void
test_generated_documents (void)
{
  for (guint seed = 0; seed < (g_test_thorough () ? 100 : 1) * DOCUMENTS; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GString) text = g_string_new (NULL);
      Author author = { random, text, g_rand_int_range (random, 1, 6), 0 };
      write_block (&author, 0, pick (&author, 4) > 0, 2, FALSE);
      edit_repeatedly (&author);
    }
}

static void
test_written_documents (void)
{
  static const char *const names[] = { "failing/checkout.yml", "shop/1-log-in.yml",
                                       "shop/4-check-the-database.yml" };
  for (guint seed = 0; seed < DOCUMENTS / 4; seed++)
    {
      g_autofree char *contents = NULL;
      g_assert_true (
          g_file_get_contents (g_test_get_filename (G_TEST_DIST, "..", "data", "examples",
                                                    names[seed % G_N_ELEMENTS (names)], NULL),
                               &contents, NULL, NULL));
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GString) text = g_string_new (contents);
      edit_repeatedly (&(Author){ .random = random, .text = text });
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/edit/cases", test_cases);
  g_test_add_func ("/edit/between", test_between);
  g_test_add_func ("/edit/generated-documents", test_generated_documents);
  g_test_add_func ("/edit/written-documents", test_written_documents);
  return g_test_run ();
}
