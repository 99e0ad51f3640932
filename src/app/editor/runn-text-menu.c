#include "config.h"

#include "runn-text-menu.h"

#include <glib/gi18n.h>

#include "runn-cursor-popover.h"

static void
clipboard_cb (GSimpleAction *action, GVariant *parameter, GtkTextView *view)
{
  g_signal_emit_by_name (view, g_action_get_name (G_ACTION (action)));
}

static void
add_clipboard_command (GMenu *menu,
                       GActionMap *actions,
                       GtkTextView *view,
                       const char *label,
                       const char *signal,
                       gboolean is_enabled)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new (signal, NULL);
  g_autofree char *name = g_strconcat ("text.", signal, NULL);
  g_simple_action_set_enabled (action, is_enabled);
  g_signal_connect_object (action, "activate", G_CALLBACK (clipboard_cb), view, 0);
  g_action_map_add_action (actions, G_ACTION (action));
  g_menu_append (menu, label, name);
}

static gboolean
pop_up (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  GtkTextView *view = GTK_TEXT_VIEW (widget);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  gboolean has_selection = gtk_text_buffer_get_has_selection (buffer);
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  GActionMap *actions = G_ACTION_MAP (group);
  g_autoptr (GMenu) menu = g_menu_new ();
  add_clipboard_command (menu, actions, view, _("Cu_t"), "cut-clipboard", has_selection);
  add_clipboard_command (menu, actions, view, _("_Copy"), "copy-clipboard", has_selection);
  add_clipboard_command (menu, actions, view, _("_Paste"), "paste-clipboard", TRUE);
  GMenuModel *extra = gtk_text_view_get_extra_menu (view);
  for (int i = 0; i < g_menu_model_get_n_items (extra); i++)
    {
      g_autoptr (GMenuItem) section = g_menu_item_new_from_model (extra, i);
      g_menu_append_item (menu, section);
    }

  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  GtkWidget *popover = gtk_popover_menu_new_from_model (G_MENU_MODEL (menu));
  g_object_set (popover, "has-arrow", FALSE, "position", GTK_POS_RIGHT, "valign", GTK_ALIGN_START,
                NULL);
  gtk_widget_insert_action_group (popover, "text", G_ACTION_GROUP (group));
  runn_popover_show_in_text (GTK_POPOVER (popover), view, &cursor);
  return TRUE;
}

static void
claim_cb (GtkGesture *click)
{
  gtk_gesture_set_state (click, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
released_cb (GtkWidget *view)
{
  pop_up (view, NULL, NULL);
}

void
runn_text_menu_attach (GtkTextView *view)
{
  GtkEventController *click = GTK_EVENT_CONTROLLER (gtk_gesture_click_new ());
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  gtk_event_controller_set_propagation_phase (click, GTK_PHASE_CAPTURE);
  g_signal_connect (click, "pressed", G_CALLBACK (claim_cb), NULL);
  g_signal_connect_swapped (click, "released", G_CALLBACK (released_cb), view);
  gtk_widget_add_controller (GTK_WIDGET (view), click);

  GtkEventController *keys = gtk_shortcut_controller_new ();
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("Menu|<Shift>F10"),
                        gtk_callback_action_new (pop_up, NULL, NULL)));
  gtk_widget_add_controller (GTK_WIDGET (view), keys);
}
