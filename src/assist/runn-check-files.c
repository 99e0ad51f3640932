/* The files that a runbook names. What lies out of scope or on the network is not looked at. */

#include "config.h"

#include "runn-checker.h"

#include "runn-error.h"
#include "runn-spelling.h"
#include "runn-vars.h"

static const char *
skip_scheme (const char *reference)
{
  const char *mark = strstr (reference, "://");
  return mark != NULL ? mark + strlen ("://") : reference;
}

static void
suggest_neighbour (RunnChecker *self,
                   RunnDiagnostic *diagnostic,
                   const char *directory,
                   const char *reference)
{
  g_autofree char *file = g_canonicalize_filename (skip_scheme (reference), directory);
  g_autofree char *folder = g_path_get_dirname (file);
  g_autofree char *name = g_path_get_basename (file);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  for (const char *entry; listing != NULL && (entry = g_dir_read_name (listing)) != NULL;)
    if (g_utf8_validate (entry, -1, NULL))
      g_ptr_array_add (names, g_strdup (entry));
  runn_checker_suggest (self, diagnostic, name,
                        runn_spelling_suggest (name, (const char *const *) names->pdata), FALSE);
}

static void
report (RunnChecker *self, const RunnYamlNode *node, const char *directory, const GError *error)
{
  if (error == NULL || g_error_matches (error, RUNN_ERROR, RUNN_ERROR_SCOPE))
    return;
  g_autofree char *message = runn_error_describe (error);
  RunnDiagnostic *diagnostic =
      runn_checker_add (self, RUNN_SEVERITY_ERROR, "file", node->span, "%s", message);
  if (g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    suggest_neighbour (self, diagnostic, directory, runn_node_get_text (node));
}

static gboolean
can_look_at (RunnChecker *self, const char *reference)
{
  return *reference != '\0' && !runn_text_has_placeholder (reference) &&
         !runn_loader_may_fetch (self->loader, &self->home, reference);
}

static void
check_runbook_file (RunnChecker *self, const RunnYamlNode *path)
{
  const char *reference = runn_node_get_text (path);
  if (g_hash_table_contains (self->readable, reference) || !can_look_at (self, reference))
    return;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) contents = runn_loader_read (self->loader, &self->home, reference, &error);
  if (contents != NULL)
    g_hash_table_add (self->readable, (char *) reference);
  report (self, path, self->home.directory, error);
}

static void
check_var_files (RunnChecker *self, const RunnYamlNode *vars, const char *directory)
{
  for (guint i = 0; vars != NULL && vars->kind == RUNN_YAML_MAP && i < vars->length; i++)
    {
      const RunnYamlNode *node = vars->children[i];
      const char *text = runn_node_get_text (node);
      if (skip_scheme (text) == text || !can_look_at (self, skip_scheme (text)))
        continue;
      g_autoptr (GError) error = NULL;
      g_autoptr (RunnValue) one = runn_map_with_entry (
          runn_value_empty_map (), vars->keys[i]->value, runn_value_ref (node->value));
      g_autoptr (RunnValue) read =
          runn_vars_read_files (one, self->loader, directory, NULL, NULL, &error);
      /* A template need not parse until it is rendered. */
      if (!g_str_has_suffix (text, ".template") ||
          g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        report (self, node, directory, error);
    }
}

void
runn_check_book_files (RunnChecker *self, const RunnYamlNode *book)
{
  check_var_files (self, runn_yaml_node_get (book, "vars"), self->home.directory);
  const RunnYamlNode *needs = runn_yaml_node_get (book, "needs");
  for (guint i = 0; needs != NULL && i < needs->length; i++)
    check_runbook_file (self, needs->children[i]);
  const RunnYamlNode *runners = runn_yaml_node_get (book, "runners");
  for (guint i = 0; runners != NULL && i < runners->length; i++)
    {
      const RunnKindSchema *kind = runn_book_schema_detect (runners->children[i]->value);
      if (kind == NULL || !g_str_equal (kind->name, "custom"))
        continue;
      check_runbook_file (self, runn_yaml_node_get (runners->children[i], "path"));
      check_var_files (self, runn_yaml_node_get (runners->children[i], "params"),
                       self->home.directory);
    }
}

void
runn_check_included_files (RunnChecker *self, const RunnYamlNode *include)
{
  const RunnYamlNode *path =
      include->kind == RUNN_YAML_MAP ? runn_yaml_node_get (include, "path") : include;
  if (!can_look_at (self, runn_node_get_text (path)))
    return;
  guint told = self->diagnostics->len;
  check_runbook_file (self, path);
  g_autofree char *file =
      g_canonicalize_filename (skip_scheme (runn_node_get_text (path)), self->home.directory);
  g_autofree char *directory = g_path_get_dirname (file);
  if (self->diagnostics->len == told)
    check_var_files (self, runn_yaml_node_get (include, "vars"), directory);
}
