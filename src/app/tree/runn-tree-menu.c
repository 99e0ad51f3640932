#include "config.h"

#include "runn-tree-menu.h"

typedef struct
{
  RunnProject *project; /* the pane's */
  GtkWidget *list;
  GtkWidget *popover;
  GtkBuilder *menus;
} TreeMenu;

static const char *
get_menu_name (RunnItem *item)
{
  if (runn_item_is_from_run (item))
    return "result";
  RunnItemKind kind = runn_item_get_kind (item);
  return kind == RUNN_ITEM_FOLDER ? "folder" : kind == RUNN_ITEM_FILE ? "file" : "step";
}

/* @row is a child of the list, and the point is within it. */
static void
pop_up (TreeMenu *self, GtkWidget *row, double x, double y)
{
  gtk_widget_translate_coordinates (row, gtk_widget_get_parent (self->popover), x, y, &x, &y);
  gtk_widget_grab_focus (row);
  gtk_widget_activate_action (row, "listitem.select", "(bb)", FALSE, FALSE);
  RunnItem *item = runn_item_selection_get (runn_project_get_selection (self->project));
  if (item == NULL)
    return;
  GObject *menu = gtk_builder_get_object (self->menus, get_menu_name (item));
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (self->popover), G_MENU_MODEL (menu));
  gtk_popover_set_pointing_to (GTK_POPOVER (self->popover),
                               &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->popover));
}

/* Opened on the press, the menu would take the release, and leave the row looking pressed. */
static void
released_cb (GtkGesture *gesture, int count, double x, double y, TreeMenu *self)
{
  GtkWidget *row = gtk_widget_pick (self->list, x, y, GTK_PICK_DEFAULT);
  while (row != NULL && gtk_widget_get_parent (row) != self->list)
    row = gtk_widget_get_parent (row);
  if (row == NULL)
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_translate_coordinates (self->list, row, x, y, &x, &y);
  pop_up (self, row, x, y);
}

static gboolean
menu_key_cb (GtkWidget *list, GVariant *arguments, gpointer self)
{
  GtkWidget *row = gtk_widget_get_focus_child (list);
  if (row != NULL)
    pop_up (self, row, gtk_widget_get_width (row) / 4.0, gtk_widget_get_height (row));
  return row != NULL;
}

static void
destroy_cb (TreeMenu *self)
{
  gtk_widget_unparent (self->popover);
  g_object_unref (self->menus);
  g_free (self);
}

void
runn_tree_menu_attach (GtkWidget *pane, GtkListView *list, RunnProject *project)
{
  TreeMenu *self = g_new0 (TreeMenu, 1);
  self->project = project;
  self->list = GTK_WIDGET (list);
  self->menus = gtk_builder_new_from_resource (RESOURCE_PATH "/ui/runn-tree-menus.ui");
  self->popover = gtk_popover_menu_new_from_model_full (NULL, GTK_POPOVER_MENU_NESTED);
  gtk_popover_set_has_arrow (GTK_POPOVER (self->popover), FALSE);
  gtk_widget_set_halign (self->popover, GTK_ALIGN_START);
  gtk_widget_set_parent (self->popover, pane);
  g_signal_connect_swapped (pane, "destroy", G_CALLBACK (destroy_cb), self);

  GtkGesture *click = gtk_gesture_click_new ();
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  g_signal_connect (click, "released", G_CALLBACK (released_cb), self);
  gtk_widget_add_controller (self->list, GTK_EVENT_CONTROLLER (click));

  GtkEventController *keys = gtk_shortcut_controller_new ();
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("Menu|<Shift>F10"),
                        gtk_callback_action_new (menu_key_cb, self, NULL)));
  gtk_widget_add_controller (self->list, keys);
}
