#include "config.h"

#include "runn-tree-pane.h"

#include "runn-display.h"
#include "runn-step-drag.h"
#include "runn-tree-menu.h"
#include "runn-tree-model.h"
#include "runn-tree-row.h"

struct _RunnTreePane
{
  AdwBin parent_instance;
  RunnProject *project;
  GtkTreeListModel *model; /* owned by rows */
  gboolean is_following;   /* the list is being changed by us, not by the user */
  gboolean was_listed;

  GtkSearchEntry *filter;
  GtkStack *stack;
  GtkListView *list;
  GtkSingleSelection *rows;
};

G_DEFINE_FINAL_TYPE (RunnTreePane, runn_tree_pane, ADW_TYPE_BIN)

static void
setup_cb (GtkListItemFactory *factory, GtkListItem *item, RunnProject *project)
{
  gtk_list_item_set_child (item, runn_tree_row_new (project));
}

static void
bind_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  runn_tree_row_bind (RUNN_TREE_ROW (gtk_list_item_get_child (item)),
                      gtk_list_item_get_item (item));
}

static void
unbind_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  runn_tree_row_bind (RUNN_TREE_ROW (gtk_list_item_get_child (item)), NULL);
}

static void
update_page (RunnTreePane *self)
{
  const char *page = "list";
  if (!runn_project_is_listed (self->project))
    page = "loading";
  else if (runn_item_get_child_count (runn_project_get_root (self->project)) == 0)
    page = "empty";
  else if (g_list_model_get_n_items (G_LIST_MODEL (self->model)) == 0)
    page = "no-match";
  gtk_stack_set_visible_child_name (self->stack, page);
}

static void
show_selection (RunnTreePane *self, gboolean scrolls)
{
  RunnItem *item = runn_item_selection_get (runn_project_get_selection (self->project));
  self->is_following = TRUE;
  g_autoptr (GtkTreeListRow) row = item ? runn_tree_model_reveal (self->model, item) : NULL;
  guint position = row ? gtk_tree_list_row_get_position (row) : GTK_INVALID_LIST_POSITION;
  gtk_single_selection_set_selected (self->rows, position);
  if (row != NULL && scrolls)
    gtk_widget_activate_action (GTK_WIDGET (self->list), "list.scroll-to-item", "u", position);
  self->is_following = FALSE;
}

static void
expand_selected_file (RunnTreePane *self)
{
  GtkTreeListRow *row = gtk_single_selection_get_selected_item (self->rows);
  g_autoptr (RunnItem) item = row ? gtk_tree_list_row_get_item (row) : NULL;
  if (item != NULL && runn_item_get_kind (item) == RUNN_ITEM_FILE)
    gtk_tree_list_row_set_expanded (row, TRUE);
}

static void
selection_changed_cb (RunnTreePane *self, RunnSelectedBy by)
{
  if (by != RUNN_SELECTED_BY_TREE)
    show_selection (self, by != RUNN_SELECTED_BY_REMOVAL);
  if (by == RUNN_SELECTED_BY_COMMAND)
    expand_selected_file (self);
}

static void
row_selected_cb (RunnTreePane *self)
{
  GtkTreeListRow *row = gtk_single_selection_get_selected_item (self->rows);
  g_autoptr (RunnItem) item = row ? gtk_tree_list_row_get_item (row) : NULL;
  if (item != NULL && !self->is_following)
    runn_item_selection_set (runn_project_get_selection (self->project), item,
                             RUNN_SELECTED_BY_TREE);
}

static void
row_activated_cb (RunnTreePane *self, guint position)
{
  g_autoptr (GtkTreeListRow) row = gtk_tree_list_model_get_row (self->model, position);
  g_autoptr (RunnItem) item = gtk_tree_list_row_get_item (row);
  if (gtk_tree_list_row_is_expandable (row))
    gtk_tree_list_row_set_expanded (row, !gtk_tree_list_row_get_expanded (row));
  else
    runn_project_show_place (self->project, runn_item_get_path (item), runn_item_get_line (item),
                             0);
}

static gboolean
key_pressed_cb (RunnTreePane *self, guint key, guint code, GdkModifierType modifiers)
{
  GtkTreeListRow *row = gtk_single_selection_get_selected_item (self->rows);
  if (row == NULL || (key != GDK_KEY_Left && key != GDK_KEY_Right))
    return FALSE;
  gboolean is_rtl = gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL;
  gtk_tree_list_row_set_expanded (row, (key == GDK_KEY_Right) != is_rtl);
  return TRUE;
}

static void
rebuild (RunnTreePane *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->filter));
  g_autoptr (GtkTreeListModel) model =
      runn_tree_model_new (runn_project_get_root (self->project), text);
  runn_tree_model_expand_top (model);
  self->model = model;
  gtk_single_selection_set_model (self->rows, G_LIST_MODEL (model));
  show_selection (self, TRUE);
  update_page (self);
}

static void
filter_activated_cb (RunnTreePane *self)
{
  gtk_widget_child_focus (GTK_WIDGET (self->list), GTK_DIR_TAB_FORWARD);
}

static void
filter_stopped_cb (RunnTreePane *self)
{
  gtk_editable_set_text (GTK_EDITABLE (self->filter), "");
}

static void
listed_cb (RunnTreePane *self)
{
  if (!self->was_listed)
    runn_tree_model_expand_top (self->model);
  self->was_listed = TRUE;
  update_page (self);
}

static void
run_state_changed_cb (RunnTreePane *self)
{
  if (gtk_single_selection_get_selected_item (self->rows) == NULL)
    show_selection (self, FALSE); /* a row that gains children is replaced, and so unselected */
}

void
runn_tree_pane_focus_filter (RunnTreePane *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->filter));
}

static void
runn_tree_pane_finalize (GObject *object)
{
  g_clear_object (&RUNN_TREE_PANE (object)->project);
  G_OBJECT_CLASS (runn_tree_pane_parent_class)->finalize (object);
}

static void
runn_tree_pane_class_init (RunnTreePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_tree_pane_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH "/ui/runn-tree-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnTreePane, filter);
  gtk_widget_class_bind_template_child (widget_class, RunnTreePane, stack);
  gtk_widget_class_bind_template_child (widget_class, RunnTreePane, list);
  gtk_widget_class_bind_template_child (widget_class, RunnTreePane, rows);
  gtk_widget_class_bind_template_callback (widget_class, rebuild);
  gtk_widget_class_bind_template_callback (widget_class, filter_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, filter_stopped_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_selected_cb);
}

static void
runn_tree_pane_init (RunnTreePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
runn_tree_pane_new (RunnProject *project)
{
  RunnTreePane *self = g_object_new (RUNN_TYPE_TREE_PANE, NULL);
  self->project = g_object_ref (project);
  g_autoptr (GtkListItemFactory) factory =
      runn_list_factory_new (G_CALLBACK (setup_cb), G_CALLBACK (bind_cb), project);
  g_signal_connect (factory, "unbind", G_CALLBACK (unbind_cb), NULL);
  gtk_list_view_set_factory (self->list, factory);
  runn_tree_menu_attach (GTK_WIDGET (self), self->list, project);
  if (runn_project_get_past_run (project) == NULL)
    runn_step_drag_attach (self->list, project);

  g_signal_connect_object (project, "listed", G_CALLBACK (listed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_selection (project), "changed",
                           G_CALLBACK (selection_changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_run (project), "started",
                           G_CALLBACK (expand_selected_file), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_run (project), "state-changed",
                           G_CALLBACK (run_state_changed_cb), self, G_CONNECT_SWAPPED);
  rebuild (self);
  return GTK_WIDGET (self);
}
