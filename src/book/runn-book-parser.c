#include "config.h"

#include "runn-book-private.h"

#include "runn-format.h"
#include "runn-interpolate.h"
#include "runn-spelling.h"
#include "runn-vars.h"

static const char *const book_keys[] = { "desc",      "labels",   "vars",  "runners",     "steps",
                                         "if",        "interval", "debug", "skipTest",    "force",
                                         "trace",     "loop",     "needs", "concurrency", "secrets",
                                         "hostRules", NULL };

/* Other top-level keys are the usual home of anchors, so only a likely slip is worth a word. */
static void
check_top_level_keys (RunnParser *self, const RunnYamlNode *map)
{
  for (guint i = 0; i < map->length; i++)
    {
      const char *key = runn_value_get_string (map->keys[i]->value);
      if (g_strv_contains (book_keys, key) ||
          runn_text_get_data (self->text)[map->children[i]->span.start] == '&')
        continue;
      const char *meant = runn_spelling_suggest (key, book_keys);
      if (meant != NULL)
        runn_notes_add (&self->notes, map->keys[i]->span, "`%s` is ignored; did you mean `%s`?",
                        key, meant);
      else if (g_strv_contains (runn_step_keys, key) && map->children[i]->kind == RUNN_YAML_SCALAR)
        runn_notes_add (&self->notes, map->keys[i]->span,
                        "`%s` is ignored here; it belongs to a step, so indent it more", key);
    }
}

static gboolean
find_map (RunnParser *self,
          const RunnYamlNode *map,
          const char *key,
          const RunnYamlNode **result,
          GError **error)
{
  static const RunnYamlNode no_entries = { .kind = RUNN_YAML_MAP };
  const RunnYamlNode *node = runn_parser_find (map, key);
  *result = node != NULL ? node : &no_entries;
  return (*result)->kind == RUNN_YAML_MAP || runn_parser_refuse (self, node, key, "a map", error);
}

/* A list of scalars, or one by itself. */
static GStrv
read_words (RunnParser *self, const RunnYamlNode *map, const char *key, GError **error)
{
  const RunnYamlNode *node = runn_parser_find (map, key);
  gboolean is_list = node != NULL && runn_value_is (node->value, RUNN_VALUE_LIST);
  gsize length = is_list ? runn_value_get_length (node->value) : node != NULL;
  GStrv words =
      runn_book_keep (self->book, g_new0 (char *, length + 1), (GDestroyNotify) g_strfreev);
  for (gsize i = 0; i < length; i++)
    {
      RunnValue *item = is_list ? runn_list_get (node->value, i) : node->value;
      if (runn_value_is (item, RUNN_VALUE_LIST) || runn_value_is (item, RUNN_VALUE_MAP))
        {
          runn_set_error_at (error, RUNN_ERROR_INVALID, self->text, node->span,
                             "`%s` must be a list of strings", key);
          return NULL;
        }
      g_autoptr (RunnValue) text = runn_value_to_text (item);
      words[i] = g_strdup (runn_value_get_string (text));
    }
  return words;
}

static gboolean
read_labels (RunnParser *self, const RunnYamlNode *map, GError **error)
{
  self->book->labels = read_words (self, map, "labels", error);
  for (GStrv label = self->book->labels; label != NULL && *label != NULL; label++)
    if (strpbrk (*label, " \r\n!+=|.*%^?><") != NULL)
      return runn_set_error_at (
          error, RUNN_ERROR_INVALID, self->text, runn_parser_find (map, "labels")->span,
          "invalid label \"%s\": a label holds no space and none of ! + = | . * %% ^ ? > <",
          *label);
  return self->book->labels != NULL;
}

static gboolean
read_secrets (RunnParser *self, const RunnYamlNode *map, GError **error)
{
  GStrv sources = read_words (self, map, "secrets", error);
  self->book->secrets =
      runn_book_keep (self->book, g_ptr_array_new_with_free_func ((GDestroyNotify) runn_expr_unref),
                      (GDestroyNotify) g_ptr_array_unref);
  for (GStrv source = sources; source != NULL && *source != NULL; source++)
    g_ptr_array_add (self->book->secrets,
                     runn_expr_ref (runn_loader_intern (self->loader, *source)));
  return sources != NULL;
}

static gboolean
read_vars (RunnParser *self, const RunnYamlNode *map, GError **error)
{
  RunnBook *book = self->book;
  const RunnYamlNode *node = runn_parser_find (map, "vars");
  book->vars = runn_value_empty_map ();
  if (node == NULL)
    return TRUE;
  if (!runn_value_is (node->value, RUNN_VALUE_MAP))
    return runn_parser_refuse (self, node, "vars", "a map", error);

  book->vars = runn_book_keep_value (book, runn_vars_normalize (node->value, error));
  if (book->vars == NULL)
    {
      runn_error_place (error, self->text, node->span);
      return FALSE;
    }
  RunnTemplate *template = runn_template_new (book->vars, RUNN_TEMPLATE_TREE);
  book->vars_tree =
      (RunnTree){ runn_book_keep (book, template, (GDestroyNotify) runn_template_free), self->text,
                  node };
  return TRUE;
}

static gboolean
is_reserved (RunnParser *self, const char *name)
{
  return (g_strv_contains (runn_step_keys, name) && !g_str_equal (name, "timeout")) ||
         g_str_equal (name, "include") || g_str_equal (name, "runner") ||
         runn_runner_kind_for_step_key (runn_loader_get_kinds (self->loader), name) != NULL;
}

static void
read_runner (RunnParser *self, const RunnYamlNode *key, const RunnYamlNode *node)
{
  static const char *const custom_keys[] = { "path", "params", NULL };
  RunnRunnerDefinition *runner = runn_book_keep_new (self->book, RunnRunnerDefinition);
  *runner = (RunnRunnerDefinition){ .name = key->value,
                                    .definition = node->value,
                                    .text = self->text,
                                    .span = { key->span.start, node->span.end } };
  g_ptr_array_add (self->book->runners, runner);

  gboolean is_template = runn_value_is (node->value, RUNN_VALUE_STRING) &&
                         g_str_has_prefix (runn_value_get_string (node->value), "{{");
  if (!is_template)
    runner->kind = runn_runner_kind_detect (runn_loader_get_kinds (self->loader), node->value);
  runner->is_custom = runner->kind == NULL && runn_map_get_string (node->value, "path") != NULL;

  if (runner->is_custom)
    {
      runn_notes_check_keys (&self->notes, node, custom_keys, "a custom runner");
      runner->tree =
          runn_parser_make_tree (self, runn_parser_find (node, "params"), RUNN_TEMPLATE_PARAMETERS);
      return;
    }
  runner->tree = runn_parser_make_tree (self, node, RUNN_TEMPLATE_TREE);
  if (runner->kind != NULL && runner->kind->check_definition != NULL)
    runner->kind->check_definition (node, &self->notes);
}

static gboolean
read_runners (RunnParser *self, const RunnYamlNode *map, GError **error)
{
  const RunnYamlNode *runners;
  self->book->runners = runn_book_keep_array (self->book);
  if (!find_map (self, map, "runners", &runners, error))
    return FALSE;

  for (guint i = 0; i < runners->length; i++)
    {
      const char *name = runn_value_get_string (runners->keys[i]->value);
      RunnValue *definition = runners->children[i]->value;
      if (is_reserved (self, name))
        return runn_set_error_at (error, RUNN_ERROR_INVALID, self->text, runners->keys[i]->span,
                                  "`%s` is reserved, and cannot name a runner", name);
      /* An unset ${NAME} leaves null, and the runner may then come from a parent or an option. */
      if (runn_value_is (definition, RUNN_VALUE_STRING) ||
          runn_value_is (definition, RUNN_VALUE_MAP))
        read_runner (self, runners->keys[i], runners->children[i]);
    }
  return TRUE;
}

static gboolean
check_texts (RunnParser *self, const RunnYamlNode *map, const char *expected, GError **error)
{
  for (guint i = 0; i < map->length; i++)
    if (!runn_value_is (map->children[i]->value, RUNN_VALUE_STRING))
      return runn_parser_refuse (self, map->children[i],
                                 runn_value_get_string (map->keys[i]->value), expected, error);
  return TRUE;
}

static gboolean
read_needs (RunnParser *self, const RunnYamlNode *map, GError **error)
{
  const RunnYamlNode *needs;
  self->book->needs = runn_book_keep_array (self->book);
  if (!find_map (self, map, "needs", &needs, error) ||
      !check_texts (self, needs, "the path of a runbook", error))
    return FALSE;
  for (guint i = 0; i < needs->length; i++)
    {
      RunnNeed *need = runn_book_keep_new (self->book, RunnNeed);
      *need = (RunnNeed){ needs->keys[i]->value,
                          (char *) runn_value_get_string (needs->children[i]->value),
                          needs->children[i]->span };
      g_ptr_array_add (self->book->needs, need);
    }
  return TRUE;
}

static gboolean
read_host_rules (RunnParser *self, const RunnYamlNode *map, GError **error)
{
  const RunnYamlNode *rules;
  if (!find_map (self, map, "hostRules", &rules, error) ||
      !check_texts (self, rules, "a host or host:port", error))
    return FALSE;
  g_auto (RunnBuilder) list = RUNN_BUILDER_INIT;
  for (guint i = 0; i < rules->length; i++)
    {
      RunnValue *pair[] = { runn_value_ref (rules->keys[i]->value),
                            runn_value_ref (rules->children[i]->value) };
      runn_builder_add (&list, runn_list_new (pair, 2));
    }
  self->book->host_rules = runn_book_keep_value (self->book, runn_builder_end_list (&list));
  return TRUE;
}

static gboolean
read_description (RunnParser *self, const RunnYamlNode *map, GError **error)
{
  RunnBook *book = self->book;
  if (!runn_parser_read_text (self, map, "desc", &book->desc, error))
    return FALSE;
  book->has_desc = book->desc != NULL && *book->desc != '\0';
  if (!book->has_desc)
    book->desc = book->desc != NULL || book->has_named_steps ? "[No Description]"
                                                             : "Generated by `runn new`";
  return TRUE;
}

/* @map is NULL for the keys that an inline include does not take. */
static gboolean
read_file_keys (RunnParser *self, const RunnYamlNode *map, GError **error)
{
  RunnBook *book = self->book;
  book->concurrency = read_words (self, map, "concurrency", error);
  return book->concurrency != NULL && read_labels (self, map, error) &&
         read_secrets (self, map, error) && read_needs (self, map, error) &&
         read_host_rules (self, map, error) &&
         runn_parser_read_code (self, map, "if", &book->condition, error) &&
         runn_parser_read_loop (self, map, &book->loop, error) &&
         runn_parser_read_seconds (self, map, "interval", &book->interval, error) &&
         runn_parser_read_bool (self, map, "debug", &book->debug, error) &&
         runn_parser_read_bool (self, map, "trace", &book->trace, error);
}

static gboolean
names_stdin (RunnText *text)
{
  for (const char *at = runn_text_get_data (text); (at = strstr (at, "runn")) != NULL; at++)
    if (g_str_has_prefix (at + 4 + strspn (at + 4, "?.['\""), "stdin"))
      return TRUE;
  return FALSE;
}

static RunnBook *
read_book (RunnParser *outer, const RunnYamlNode *map, const char *file, GError **error)
{
  g_autoptr (RunnBook) book = runn_book_new ();
  runn_book_keep (book, runn_yaml_ref (outer->yaml), (GDestroyNotify) runn_yaml_unref);
  book->is_inline = outer->book != NULL;
  book->reads_stdin = book->is_inline ? outer->book->reads_stdin : names_stdin (outer->text);
  book->node = map;
  book->text = outer->text;
  book->path = (char *) runn_text_get_path (outer->text);
  book->file = runn_book_keep (book, g_strdup (file), g_free);
  book->directory = runn_book_keep (book, g_path_get_dirname (file), g_free);
  book->warnings = book->is_inline ? runn_book_keep_array (book)
                                   : runn_book_keep (book, g_ptr_array_ref (outer->notes.warnings),
                                                     (GDestroyNotify) g_ptr_array_unref);

  RunnParser parser = *outer;
  parser.book = book;
  if (!read_file_keys (&parser, book->is_inline ? NULL : map, error) ||
      !read_vars (&parser, map, error) || !read_runners (&parser, map, error) ||
      !runn_parser_read_bool (&parser, map, "skipTest", &book->skip_test, error) ||
      !runn_parser_read_bool (&parser, map, "force", &book->force, error) ||
      !runn_parser_read_steps (&parser, runn_parser_find (map, "steps"), error) ||
      !read_description (&parser, map, error))
    return NULL;
  runn_parser_check_secrets (&parser, map);
  return g_steal_pointer (&book);
}

RunnBook *
runn_parser_read_inline_book (RunnParser *self, const RunnYamlNode *node, GError **error)
{
  return runn_book_keep (self->book, read_book (self, node, self->book->file, error),
                         (GDestroyNotify) runn_book_unref);
}

RunnBook *
runn_loader_parse (RunnLoader *loader, RunnText *text, const char *file, GError **error)
{
  g_autoptr (RunnYaml) yaml =
      runn_yaml_read (text, runn_interpolate, runn_loader_get_environment (loader), error);
  return yaml == NULL ? NULL : runn_loader_parse_yaml (loader, yaml, file, error);
}

RunnBook *
runn_loader_parse_yaml (RunnLoader *loader, RunnYaml *yaml, const char *file, GError **error)
{
  RunnText *text = runn_yaml_get_text (yaml);
  const RunnYamlNode *root = runn_yaml_get_root (yaml);
  if (root->kind != RUNN_YAML_MAP && !runn_value_is_nothing (root->value))
    {
      runn_set_error_at (error, RUNN_ERROR_INVALID, text, root->span,
                         "a runbook is a map with keys such as `steps`, not %s",
                         runn_value_describe_kind (root->value));
      return NULL;
    }

  g_autoptr (GPtrArray) warnings =
      g_ptr_array_copy (runn_yaml_get_warnings (yaml), (GCopyFunc) (GCallback) g_error_copy, NULL);
  RunnParser parser = { .loader = loader, .yaml = yaml, .text = text, .notes = { text, warnings } };
  check_top_level_keys (&parser, root);
  return read_book (&parser, root, file, error);
}
