#include "config.h"

#include "runn-step-drag.h"

#include "runn-step-cursor.h"
#include "runn-tree-row.h"

static GtkWidget *
pick_row (gpointer controller, double x, double y)
{
  GtkWidget *list = gtk_event_controller_get_widget (controller);
  GtkWidget *row = gtk_widget_pick (list, x, y, GTK_PICK_DEFAULT);
  while (row != NULL && gtk_widget_get_parent (row) != list)
    row = gtk_widget_get_parent (row);
  return row;
}

static RunnItem *
get_item (GtkWidget *row)
{
  return row != NULL ? runn_tree_row_get_item (RUNN_TREE_ROW (gtk_widget_get_first_child (row)))
                     : NULL;
}

static GdkContentProvider *
prepare_cb (GtkDragSource *source, double x, double y, RunnProject *project)
{
  GtkWidget *row = pick_row (source, x, y);
  RunnItem *item = get_item (row);
  if (runn_item_get_step_index (item) < 0)
    return NULL;
  g_autoptr (GdkPaintable) live = gtk_widget_paintable_new (row);
  g_autoptr (GdkPaintable) icon = gdk_paintable_get_current_image (live);
  gtk_drag_source_set_icon (source, icon, 0, 0);
  runn_item_selection_set (runn_project_get_selection (project), item, RUNN_SELECTED_BY_COMMAND);
  return gdk_content_provider_new_typed (RUNN_TYPE_ITEM, item);
}

/* The index that the dragged step would get over @row, or -1. */
static int
find_position (GtkDropTarget *target, GtkWidget *row)
{
  const GValue *value = gtk_drop_target_get_value (target);
  RunnItem *dragged = value != NULL ? g_value_get_object (value) : NULL;
  RunnItem *item = get_item (row);
  gboolean is_sibling = dragged != NULL && item != NULL && item != dragged &&
                        runn_item_get_parent (item) == runn_item_get_parent (dragged);
  return is_sibling ? runn_item_get_step_index (item) : -1;
}

static void
leave_cb (GtkDropTarget *target)
{
  GtkWidget *list = gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (target));
  for (GtkWidget *row = gtk_widget_get_first_child (list); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    {
      gtk_widget_remove_css_class (row, "drop-above");
      gtk_widget_remove_css_class (row, "drop-below");
    }
}

static GdkDragAction
motion_cb (GtkDropTarget *target, double x, double y)
{
  GtkWidget *row = pick_row (target, x, y);
  int position = find_position (target, row);
  leave_cb (target);
  if (position < 0)
    return 0;
  int from = runn_item_get_step_index (g_value_get_object (gtk_drop_target_get_value (target)));
  gtk_widget_add_css_class (row, position < from ? "drop-above" : "drop-below");
  return GDK_ACTION_MOVE;
}

static gboolean
drop_cb (GtkDropTarget *target, const GValue *value, double x, double y, RunnProject *project)
{
  GtkWidget *row = pick_row (target, x, y);
  int position = find_position (target, row);
  leave_cb (target);
  return position >= 0 &&
         runn_item_selection_get (runn_project_get_selection (project)) ==
             g_value_get_object (value) &&
         gtk_widget_activate_action (row, "win.move-step-to", "i", position);
}

static const char *
choose_action (RunnItem *item, guint key)
{
  RunnItemKind kind = runn_item_get_kind (item);
  if (key != GDK_KEY_Delete && key != GDK_KEY_F2)
    return NULL;
  if (runn_item_get_step_index (item) >= 0)
    return key == GDK_KEY_F2 ? "win.rename-step" : "win.delete-step";
  if (kind == RUNN_ITEM_FILE || kind == RUNN_ITEM_FOLDER)
    return key == GDK_KEY_F2 ? "win.rename-file" : "win.trash-file";
  return NULL;
}

static gboolean
key_pressed_cb (GtkEventController *keys,
                guint key,
                guint code,
                GdkModifierType modifiers,
                RunnProject *project)
{
  RunnItem *item = runn_item_selection_get (runn_project_get_selection (project));
  const char *action = item != NULL ? choose_action (item, key) : NULL;
  return action != NULL && (modifiers & gtk_accelerator_get_default_mod_mask ()) == 0 &&
         gtk_widget_activate_action (gtk_event_controller_get_widget (keys), action, NULL);
}

void
runn_step_drag_attach (GtkListView *list, RunnProject *project)
{
  GtkDragSource *source = gtk_drag_source_new ();
  gtk_drag_source_set_actions (source, GDK_ACTION_MOVE);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (source), GTK_PHASE_CAPTURE);
  g_signal_connect (source, "prepare", G_CALLBACK (prepare_cb), project);
  gtk_widget_add_controller (GTK_WIDGET (list), GTK_EVENT_CONTROLLER (source));

  GtkDropTarget *target = gtk_drop_target_new (RUNN_TYPE_ITEM, GDK_ACTION_MOVE);
  gtk_drop_target_set_preload (target, TRUE);
  g_signal_connect (target, "motion", G_CALLBACK (motion_cb), NULL);
  g_signal_connect (target, "leave", G_CALLBACK (leave_cb), NULL);
  g_signal_connect (target, "drop", G_CALLBACK (drop_cb), project);
  gtk_widget_add_controller (GTK_WIDGET (list), GTK_EVENT_CONTROLLER (target));

  GtkEventController *keys = gtk_event_controller_key_new ();
  g_signal_connect (keys, "key-pressed", G_CALLBACK (key_pressed_cb), project);
  gtk_widget_add_controller (GTK_WIDGET (list), keys);
}
