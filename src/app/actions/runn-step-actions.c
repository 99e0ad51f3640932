#include "config.h"

#include "runn-actions.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-refactor.h"
#include "runn-step-dialogs.h"

static void
add_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  RunnStepTarget *target = runn_step_target_new (window);
  if (target != NULL)
    runn_add_step_dialog_show (target);
}

static void
rename_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  RunnStepTarget *target = runn_step_target_new_for_step (window);
  if (target != NULL)
    runn_rename_step_dialog_show (target);
}

static void
duplicate_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (RunnStepTarget) target = runn_step_target_new_for_step (window);
  g_autoptr (GError) error = NULL;
  if (target != NULL)
    runn_step_target_apply (target,
                            runn_refactor_duplicate_step (target->yaml, NULL, target->step, &error),
                            target->step + 1, NULL, &error);
}

static void
forget_toast_cb (AdwToast *toast, GtkTextBuffer *buffer)
{
  g_signal_handlers_disconnect_by_data (buffer, toast);
}

/* The toast goes with the next change, since Undo would then undo that. */
static void
offer_undo (RunnEditorPage *page)
{
  GtkTextBuffer *buffer = runn_document_get_buffer (runn_editor_page_get_document (page));
  AdwToast *toast = adw_toast_new (_("Step deleted"));
  adw_toast_set_button_label (toast, _("_Undo"));
  adw_toast_set_priority (toast, ADW_TOAST_PRIORITY_HIGH);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (forget_toast_cb), buffer, 0);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (gtk_text_buffer_undo), buffer,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (buffer, "changed", G_CALLBACK (adw_toast_dismiss), toast,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (toast, "dismissed", G_CALLBACK (forget_toast_cb), buffer, 0);
  adw_toast_overlay_add_toast (
      ADW_TOAST_OVERLAY (gtk_widget_get_ancestor (GTK_WIDGET (page), ADW_TYPE_TOAST_OVERLAY)),
      toast);
}

static void
delete_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (RunnStepTarget) target = runn_step_target_new_for_step (window);
  g_autoptr (GError) error = NULL;
  if (target != NULL &&
      runn_step_target_apply (target,
                              runn_refactor_delete_step (target->yaml, NULL, target->step, &error),
                              target->step, NULL, &error))
    offer_undo (target->page);
}

static void
move (RunnWindow *window, int position, gboolean is_relative)
{
  g_autoptr (RunnStepTarget) target = runn_step_target_new_for_step (window);
  g_autoptr (GError) error = NULL;
  if (target == NULL)
    return;
  position = CLAMP (position + (is_relative ? target->step : 0), 0,
                    (int) runn_yaml_count_steps (target->yaml) - 1);
  runn_step_target_apply (
      target, runn_refactor_move_step (target->yaml, NULL, target->step, position, &error),
      position, NULL, &error);
}

static void
move_up_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  move (window, -1, TRUE);
}

static void
move_down_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  move (window, 1, TRUE);
}

static void
move_to_cb (GSimpleAction *action, GVariant *position, gpointer window)
{
  move (window, g_variant_get_int32 (position), FALSE);
}

static RunnValue *
dup_part (RunnDocument *document, int step)
{
  RunnYaml *yaml = runn_document_read_runbook (document, NULL);
  if (yaml == NULL || step >= (int) runn_yaml_count_steps (yaml))
    return runn_value_null ();
  return step >= 0 ? runn_value_ref (runn_yaml_get_steps (yaml)->children[step]->value)
                   : runn_map_with (runn_value_is (runn_yaml_get_root (yaml)->value, RUNN_VALUE_MAP)
                                        ? runn_yaml_get_root (yaml)->value
                                        : runn_value_empty_map (),
                                    "steps", runn_value_null ());
}

/* The cursor lands at the end of the change, which may be the start of the next step. */
static void
travel (RunnWindow *window, void (*go) (GtkTextBuffer *buffer))
{
  RunnEditorPage *page = runn_actions_get_page (window);
  if (page == NULL)
    return;
  RunnProject *project = runn_window_get_project (window);
  RunnDocument *document = runn_editor_page_get_document (page);
  int step = runn_step_cursor_get (page, project);
  g_autoptr (RunnValue) before = dup_part (document, step);
  go (runn_document_get_buffer (document));
  g_autoptr (RunnValue) after = dup_part (document, step);
  runn_step_cursor_set (page, project,
                        runn_value_equal (before, after) ? runn_step_cursor_get (page, project)
                                                         : step);
}

static void
undo_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  travel (window, gtk_text_buffer_undo);
}

static void
redo_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  travel (window, gtk_text_buffer_redo);
}

static void
toggle_form_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GSettings *settings = runn_window_get_settings (window);
  g_autofree char *view = g_settings_get_string (settings, "editor-view");
  g_settings_set_string (settings, "editor-view", g_str_equal (view, "form") ? "text" : "form");
}

static const GActionEntry entries[] = {
  { .name = "add-step", .activate = add_cb },
  { .name = "rename-step", .activate = rename_cb },
  { .name = "duplicate-step", .activate = duplicate_cb },
  { .name = "delete-step", .activate = delete_cb },
  { .name = "move-step-up", .activate = move_up_cb },
  { .name = "move-step-down", .activate = move_down_cb },
  { .name = "move-step-to", .activate = move_to_cb, .parameter_type = "i" },
  { .name = "undo-edit", .activate = undo_cb },
  { .name = "redo-edit", .activate = redo_cb },
  { .name = "toggle-form", .activate = toggle_form_cb },
};

static void
install (RunnWindow *window)
{
  g_autoptr (GAction) view =
      g_settings_create_action (runn_window_get_settings (window), "editor-view");
  g_action_map_add_action (G_ACTION_MAP (window), view);

  /* Unlike accelerators, these come after whatever text has the focus. */
  GtkEventController *keys = gtk_shortcut_controller_new ();
  runn_shortcuts_add (keys, "<Control>z", "win.undo-edit");
  runn_shortcuts_add (keys, "<Control><Shift>z", "win.redo-edit");
  runn_shortcuts_add (keys, "<Control>v", "win.paste-if-curl");
  gtk_widget_add_controller (GTK_WIDGET (window), keys);
}

static void
update (RunnWindow *window)
{
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    runn_actions_enable (window, entries[i].name, runn_window_get_project (window) != NULL);
  runn_step_target_resume (window);
}

static const char *const accelerators[][2] = {
  { "win.toggle-form", "<Control>e" },           { "win.add-step", "<Control><Shift>n" },
  { "win.duplicate-step", "<Control><Shift>d" }, { "win.move-step-up", "<Alt><Shift>Up" },
  { "win.move-step-down", "<Alt><Shift>Down" },  { NULL },
};

const RunnActionTopic runn_step_actions = { entries, G_N_ELEMENTS (entries), accelerators, install,
                                            update };
