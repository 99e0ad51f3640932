#include "config.h"

#include "runn-step-cursor.h"

#include <glib/gi18n.h>

#include "runn-error.h"

static gboolean
is_runbook (const RunnYamlNode *root)
{
  static const char *const keys[] = { "steps", "runners", "desc", "vars", "needs", "secrets" };
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (runn_yaml_node_get (root, keys[i]) != NULL)
      return TRUE;
  return runn_value_is_nothing (root->value) || (root->kind == RUNN_YAML_MAP && root->length == 0);
}

RunnYaml *
runn_document_read_runbook (RunnDocument *document, GError **error)
{
  RunnDocumentState state = runn_document_get_state (document);
  if (state == RUNN_DOCUMENT_LOADING || state == RUNN_DOCUMENT_UNREADABLE)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PENDING,
                           _("The file has not been read."));
      return NULL;
    }
  RunnText *text = runn_document_get_text (document);
  RunnYaml *yaml = g_object_get_data (G_OBJECT (document), "runbook");
  if (yaml == NULL || runn_yaml_get_text (yaml) != text)
    {
      if ((yaml = runn_yaml_read (text, NULL, NULL, error)) == NULL)
        return NULL;
      g_object_set_data_full (G_OBJECT (document), "runbook", yaml,
                              (GDestroyNotify) runn_yaml_unref);
    }
  if (is_runbook (runn_yaml_get_root (yaml)))
    return yaml;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                       _("This file is not a runbook."));
  return NULL;
}

const RunnYamlNode *
runn_yaml_get_steps (RunnYaml *yaml)
{
  return runn_yaml_node_get (runn_yaml_get_root (yaml), "steps");
}

guint
runn_yaml_count_steps (RunnYaml *yaml)
{
  return yaml != NULL && runn_yaml_get_steps (yaml) != NULL ? runn_yaml_get_steps (yaml)->length
                                                            : 0;
}

guint
runn_yaml_locate_step (RunnYaml *yaml, guint step)
{
  const RunnYamlNode *steps = runn_yaml_get_steps (yaml);
  return (steps->kind == RUNN_YAML_MAP ? steps->keys : steps->children)[step]->span.start;
}

int
runn_item_get_step_index (RunnItem *item)
{
  gboolean is_written =
      item != NULL && runn_item_get_kind (item) == RUNN_ITEM_STEP && !runn_item_is_from_run (item);
  RunnItem *file = is_written ? runn_item_get_parent (item) : NULL;
  for (guint i = 0; file != NULL && i < runn_item_get_child_count (file); i++)
    if (runn_item_get_child (file, i) == item)
      return (int) i;
  return -1;
}

/* A step starts with the indentation and the dash before it. */
static guint
find_start (RunnYaml *yaml, guint step)
{
  const char *data = runn_text_get_data (runn_yaml_get_text (yaml));
  guint start = runn_yaml_locate_step (yaml, step);
  guint at = start;
  while (at > 0 && strchr (" \t\r\n", data[at - 1]) != NULL)
    at--;
  if (at > 0 && data[at - 1] == '-' && runn_yaml_get_steps (yaml)->kind == RUNN_YAML_LIST)
    start = at - 1;
  while (start > 0 && data[start - 1] == ' ')
    start--;
  return start;
}

int
runn_yaml_find_step (RunnYaml *yaml, guint offset)
{
  int step = (int) runn_yaml_count_steps (yaml) - 1;
  while (step >= 0 && find_start (yaml, step) > offset)
    step--;

  const RunnYamlNode *root = runn_yaml_get_root (yaml);
  for (guint i = 0; step >= 0 && i < root->length; i++)
    if (root->keys[i]->span.start > find_start (yaml, step) && root->keys[i]->span.start <= offset)
      return -1;
  return step;
}

static int
find_step_at_cursor (RunnDocument *document, RunnYaml *yaml)
{
  return runn_yaml_find_step (yaml, runn_document_get_selection (document).start);
}

static gboolean
share_line (RunnYaml *yaml, guint step, guint other)
{
  guint line, other_line;
  runn_text_locate (runn_yaml_get_text (yaml), runn_yaml_locate_step (yaml, step), &line, NULL);
  runn_text_locate (runn_yaml_get_text (yaml), runn_yaml_locate_step (yaml, other), &other_line,
                    NULL);
  return line == other_line;
}

static RunnItem *
get_selected_within (RunnProject *project, RunnDocument *document)
{
  RunnItem *item = runn_item_selection_get (runn_project_get_selection (project));
  return item != NULL && g_str_equal (runn_item_get_path (item), runn_document_get_path (document))
             ? item
             : NULL;
}

int
runn_step_cursor_get (RunnEditorPage *page, RunnProject *project)
{
  RunnDocument *document = runn_editor_page_get_document (page);
  RunnYaml *yaml = runn_document_read_runbook (document, NULL);
  if (runn_yaml_count_steps (yaml) == 0)
    return -1;
  int step = find_step_at_cursor (document, yaml);

  /* The tree moves the cursor only to a line, which may hold several steps. */
  int selected = runn_item_get_step_index (get_selected_within (project, document));
  gboolean is_tie = selected >= 0 && (guint) selected < runn_yaml_count_steps (yaml) &&
                    runn_yaml_get_steps (yaml)->style == RUNN_YAML_FLOW &&
                    share_line (yaml, selected, MAX (step, 0));
  return is_tie ? selected : step;
}

static void
select_in_tree (RunnProject *project, RunnDocument *document, int step)
{
  RunnItem *file =
      runn_item_find (runn_project_get_root (project), runn_document_get_path (document));
  RunnItem *item = file != NULL && step >= 0 ? runn_item_get_child (file, step) : NULL;
  if (file != NULL)
    runn_item_selection_set (runn_project_get_selection (project), item != NULL ? item : file,
                             RUNN_SELECTED_BY_CURSOR);
}

static void
listed_cb (RunnProject *project, RunnEditorPage *page)
{
  RunnDocument *document = runn_editor_page_get_document (page);
  RunnYaml *yaml = runn_document_read_runbook (document, NULL);
  g_signal_handlers_disconnect_by_func (project, listed_cb, page);
  if (yaml != NULL && get_selected_within (project, document) != NULL)
    select_in_tree (project, document, find_step_at_cursor (document, yaml));
}

void
runn_step_cursor_set (RunnEditorPage *page, RunnProject *project, int step)
{
  RunnDocument *document = runn_editor_page_get_document (page);
  RunnYaml *yaml = runn_document_read_runbook (document, NULL);
  if (yaml == NULL)
    return;
  step = MIN (step, (int) runn_yaml_count_steps (yaml) - 1);
  guint line, column;
  runn_text_locate (runn_yaml_get_text (yaml), step >= 0 ? runn_yaml_locate_step (yaml, step) : 0,
                    &line, &column);
  runn_editor_page_go_to (page, line, column);

  /* Again when the tree has caught up with the text. */
  select_in_tree (project, document, step);
  g_signal_handlers_disconnect_by_func (project, listed_cb, page);
  g_signal_connect_object (project, "listed", G_CALLBACK (listed_cb), page, 0);
}
