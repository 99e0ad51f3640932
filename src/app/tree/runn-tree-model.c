#include "config.h"

#include "runn-tree-model.h"

#define MAX_AUTO_EXPANDED_ROWS 200
#define ROWS_ON_SCREEN 30

static gboolean
holds (const char *text, GRegex *pattern)
{
  return text != NULL && g_regex_match (pattern, text, 0, NULL);
}

static gboolean
digest_holds (RunnDigest *digest, GRegex *pattern)
{
  g_autofree char *name = g_filename_display_basename (digest->path);
  if (holds (name, pattern) || holds (digest->desc, pattern))
    return TRUE;
  for (guint i = 0; i < digest->steps->len; i++)
    {
      RunnStepDigest *step = &g_array_index (digest->steps, RunnStepDigest, i);
      if (holds (step->name, pattern) || holds (step->detail, pattern) ||
          holds (step->badge, pattern))
        return TRUE;
    }
  for (guint i = 0; digest->children != NULL && i < digest->children->len; i++)
    if (digest_holds (digest->children->pdata[i], pattern))
      return TRUE;
  return FALSE;
}

/* By itself or by what it lies in, the root aside. */
static gboolean
is_match (RunnItem *item, GRegex *pattern)
{
  for (; runn_item_get_parent (item) != NULL; item = runn_item_get_parent (item))
    if (holds (runn_item_get_name (item), pattern) ||
        holds (runn_item_get_detail (item), pattern) || holds (runn_item_get_badge (item), pattern))
      return TRUE;
  return FALSE;
}

static gboolean
filter_cb (gpointer item, gpointer pattern)
{
  RunnDigest *digest = runn_item_get_digest (item);
  return is_match (item, pattern) || (digest != NULL && digest_holds (digest, pattern));
}

static GListModel *
create_children (gpointer item, gpointer filter)
{
  GListModel *children = runn_item_get_children (item);
  if (children == NULL)
    return NULL;
  if (filter == NULL)
    return g_object_ref (children);
  return G_LIST_MODEL (gtk_filter_list_model_new (g_object_ref (children), g_object_ref (filter)));
}

GtkTreeListModel *
runn_tree_model_new (RunnItem *root, const char *text)
{
  if (text[0] == '\0')
    return gtk_tree_list_model_new (create_children (root, NULL), FALSE, FALSE, create_children,
                                    NULL, NULL);

  g_autofree char *escaped = g_regex_escape_string (text, -1);
  GRegex *pattern = g_regex_new (escaped, G_REGEX_CASELESS, 0, NULL);
  GtkCustomFilter *filter =
      gtk_custom_filter_new (filter_cb, pattern, (GDestroyNotify) g_regex_unref);
  GtkTreeListModel *model = gtk_tree_list_model_new (create_children (root, filter), FALSE, FALSE,
                                                     create_children, filter, g_object_unref);
  g_object_set_data (G_OBJECT (model), "pattern", pattern);
  return model;
}

static guint
find_position (GListModel *list, RunnItem *item)
{
  guint count = list ? g_list_model_get_n_items (list) : 0;
  for (guint i = 0; i < count; i++)
    {
      g_autoptr (RunnItem) other = g_list_model_get_item (list, i);
      if (other == item)
        return i;
    }
  return GTK_INVALID_LIST_POSITION;
}

GtkTreeListRow *
runn_tree_model_reveal (GtkTreeListModel *model, RunnItem *item)
{
  RunnItem *parent = runn_item_get_parent (item);
  if (parent == NULL)
    return NULL;
  if (runn_item_get_parent (parent) == NULL)
    return gtk_tree_list_model_get_child_row (
        model, find_position (gtk_tree_list_model_get_model (model), item));

  g_autoptr (GtkTreeListRow) row = runn_tree_model_reveal (model, parent);
  if (row == NULL)
    return NULL;
  gtk_tree_list_row_set_expanded (row, TRUE);
  return gtk_tree_list_row_get_child_row (
      row, find_position (gtk_tree_list_row_get_children (row), item));
}

void
runn_tree_model_expand_top (GtkTreeListModel *model)
{
  GRegex *pattern = g_object_get_data (G_OBJECT (model), "pattern");
  for (guint i = 0; i < MAX_AUTO_EXPANDED_ROWS; i++)
    {
      g_autoptr (GtkTreeListRow) row = gtk_tree_list_model_get_row (model, i);
      if (row == NULL)
        return;
      g_autoptr (RunnItem) item = gtk_tree_list_row_get_item (row);
      gboolean is_folder = runn_item_get_kind (item) == RUNN_ITEM_FOLDER;
      guint count = g_list_model_get_n_items (G_LIST_MODEL (model));
      gboolean fits = count == 1 || count + runn_item_get_child_count (item) <= ROWS_ON_SCREEN;
      if (pattern ? is_folder || !is_match (item, pattern) : is_folder && fits)
        gtk_tree_list_row_set_expanded (row, TRUE);
    }
}
