#include "config.h"

#include "runn-field-menu.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-field-view.h"
#include "runn-format.h"
#include "runn-job.h"
#include "runn-json.h"
#include "runn-result-edits.h"
#include "runn-save-dialog.h"

struct _RunnFieldMenu
{
  GObject parent_instance;
  GtkWidget *pane;
  RunnProject *project; /* the pane's */
  GtkWidget *popover;
  GSimpleActionGroup *actions;
  RunnEvent *shown;

  /* What the menu was last opened on. */
  RunnEvent *event;
  RunnField *field;
  GWeakRef view; /* a RunnFieldView */
  char *name;    /* to bind; NULL for a test */
};

G_DEFINE_FINAL_TYPE (RunnFieldMenu, runn_field_menu, G_TYPE_OBJECT)

static guint edited_signal;

typedef struct
{
  RunnEvent *event;
  RunnField *field;
  char *name;
  RunnText *text;
  RunnEdit *edit;
  GError *error;
  char *copy;
} Command;

static Command *
command_new (RunnFieldMenu *self)
{
  Command command = { .event = runn_event_ref (self->event),
                      .field = g_object_ref (self->field),
                      .name = g_strdup (self->name) };
  return g_memdup2 (&command, sizeof command);
}

static void
command_free (gpointer data)
{
  Command *command = data;
  runn_event_unref (command->event);
  g_object_unref (command->field);
  g_free (command->name);
  g_clear_pointer (&command->text, runn_text_unref);
  g_clear_pointer (&command->edit, runn_edit_free);
  g_clear_error (&command->error);
  g_free (command->copy);
  g_free (command);
}

static void
edit_work (gpointer data, GCancellable *cancellable)
{
  Command *command = data;
  g_autofree char *expression = runn_field_dup_expression (command->field);
  g_autoptr (RunnYaml) yaml = runn_yaml_read (command->text, NULL, NULL, &command->error);
  if (yaml != NULL && command->name != NULL)
    command->edit =
        runn_result_bind (command->event, yaml, command->name, expression, &command->error);
  else if (yaml != NULL)
    command->edit = runn_result_add_test (command->event, yaml, expression,
                                          runn_field_get_value (command->field), &command->error);
}

static RunnDocument *
open_document (RunnFieldMenu *self, RunnEvent *event)
{
  const char *path = runn_event_get_trail (event)->book->file;
  runn_project_show_place (self->project, path, 0, 0);
  return runn_project_open_document (self->project, path);
}

static void
edit_done (gpointer owner, gpointer data)
{
  RunnFieldMenu *self = owner;
  Command *command = data;
  if (command->edit != NULL &&
      runn_document_apply (open_document (self, command->event), command->text, command->edit))
    {
      g_signal_emit (self, edited_signal, 0);
      return;
    }
  g_autofree char *message = runn_project_dup_masked (
      self->project,
      command->error ? command->error->message : _("The runbook has just changed. Try again."));
  runn_show_error (self->pane, command->name ? _("Could Not Bind the Value")
                                             : _("Could Not Add the Test"), message);
}

static void
start_edit (RunnFieldMenu *self)
{
  static const RunnJobKind kind = { edit_work, edit_done, command_free };
  RunnDocument *document = open_document (self, self->event);
  g_signal_handlers_disconnect_by_data (document, self);
  if (runn_document_get_state (document) == RUNN_DOCUMENT_LOADING)
    {
      g_signal_connect_object (document, "state-changed", G_CALLBACK (start_edit), self,
                               G_CONNECT_SWAPPED);
      return;
    }
  Command *command = command_new (self);
  command->text = runn_text_ref (runn_document_get_text (document));
  runn_job_start (self, &kind, command);
}

static void
add_test_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  RunnFieldMenu *self = user_data;
  g_clear_pointer (&self->name, g_free);
  start_edit (self);
}

static void
named_cb (RunnFieldMenu *self, const char *response, AdwMessageDialog *dialog)
{
  GtkEditable *entry = GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog));
  g_free (self->name);
  self->name = g_strstrip (g_strdup (gtk_editable_get_text (entry)));
  start_edit (self);
}

/* The last word of `headers["X-Id"][0]` or `cookies.sid.Value`. */
static char *
suggest_name (const char *expression)
{
  g_autoptr (GRegex) pattern =
      g_regex_new ("([A-Za-z][\\w-]*?)(\"\\])?(\\[\\d+\\]|\\.Value)*$", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  return g_regex_match (pattern, expression, 0, &match)
             ? g_strdelimit (g_match_info_fetch (match, 1), "-", '_')
             : g_strdup ("value");
}

static void
bind_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  RunnFieldMenu *self = user_data;
  g_autofree char *expression = runn_field_dup_expression (self->field);
  g_autofree char *name = suggest_name (expression);
  g_autofree char *body = g_strdup_printf (_("Later steps can use %s by this name."), expression);
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "text", name, "activates-default", TRUE, NULL);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (gtk_widget_get_root (self->pane)), _("Bind to Variable"), body));
  runn_widget_set_accessible_label (entry, _("Name"));
  adw_message_dialog_set_extra_child (dialog, entry);
  adw_message_dialog_add_responses (dialog, "cancel", _("_Cancel"), "bind", _("_Bind"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "bind", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "bind");
  adw_message_dialog_set_close_response (dialog, "cancel");
  g_signal_connect_object (dialog, "response::bind", G_CALLBACK (named_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (entry);
}

static void
copy_path_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  RunnFieldMenu *self = user_data;
  g_autofree char *expression = runn_field_dup_expression (self->field);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (self->pane), expression);
}

static void
copy_work (gpointer data, GCancellable *cancellable)
{
  Command *command = data;
  RunnValue *value = runn_field_get_value (command->field);
  gboolean is_json = runn_value_count_fields (value) > 0 || runn_value_is_nothing (value);
  g_autoptr (RunnValue) text =
      is_json ? runn_value_new_string_take (runn_json_to_string (value, RUNN_JSON_INDENT))
              : runn_value_to_text (value);
  command->copy =
      g_utf8_make_valid (runn_value_get_string (text), (gssize) runn_value_get_length (text));
}

static void
copy_done (gpointer owner, gpointer data)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (RUNN_FIELD_MENU (owner)->pane),
                          ((Command *) data)->copy);
}

static void
copy_value_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  static const RunnJobKind kind = { copy_work, copy_done, command_free };
  runn_job_start (self, &kind, command_new (self));
}

static void
reveal_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  RunnFieldMenu *self = user_data;
  g_autoptr (RunnFieldView) view = g_weak_ref_get (&self->view);
  if (view != NULL && runn_widget_get_field (view) == self->field)
    runn_field_view_reveal (view);
}

static void
enable (RunnFieldMenu *self, const char *name, gboolean is_enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), name)),
      is_enabled);
}

static void
aim_at (RunnFieldMenu *self, GtkWidget *widget)
{
  GtkWidget *view = RUNN_IS_FIELD_VIEW (widget) ? widget : gtk_widget_get_first_child (widget);
  while (view != NULL && !RUNN_IS_FIELD_VIEW (view))
    view = gtk_widget_get_next_sibling (view);
  g_weak_ref_set (&self->view, view);
  g_set_object (&self->field, runn_widget_get_field (widget));
  g_clear_pointer (&self->event, runn_event_unref);
  self->event = runn_event_ref (self->shown);

  g_autofree char *expression = runn_field_dup_expression (self->field);
  gboolean can_edit = expression != NULL && runn_event_get_trail (self->event)->step != NULL &&
                      !runn_event_is_recorded (self->event);
  enable (self, "add-test", can_edit);
  enable (self, "bind", can_edit);
  enable (self, "copy-path", expression != NULL);
  enable (self, "reveal", view != NULL && runn_field_can_reveal (self->field));
}

/* The point is in the pane. */
static gboolean
pop_up (RunnFieldMenu *self, GtkWidget *widget, double x, double y)
{
  while (widget != NULL && runn_widget_get_field (widget) == NULL)
    widget = gtk_widget_get_parent (widget);
  if (widget == NULL || self->shown == NULL)
    return FALSE;
  if (gtk_widget_get_focusable (widget))
    gtk_widget_grab_focus (widget);
  aim_at (self, widget);
  gtk_popover_set_pointing_to (GTK_POPOVER (self->popover),
                               &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->popover));
  return TRUE;
}

static void
pressed_cb (GtkGesture *gesture, int count, double x, double y, RunnFieldMenu *self)
{
  if (pop_up (self, gtk_widget_pick (self->pane, x, y, GTK_PICK_DEFAULT), x, y))
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static gboolean
menu_key_cb (GtkWidget *pane, GVariant *arguments, gpointer self)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (pane));
  double x, y;
  return focus != NULL &&
         gtk_widget_translate_coordinates (focus, pane, gtk_widget_get_width (focus) / 4.0,
                                           gtk_widget_get_height (focus), &x, &y) &&
         pop_up (self, focus, x, y);
}

void
runn_field_menu_set_event (RunnFieldMenu *self, RunnEvent *event)
{
  g_clear_pointer (&self->shown, runn_event_unref);
  self->shown = event ? runn_event_ref (event) : NULL;
}

static void
runn_field_menu_finalize (GObject *object)
{
  RunnFieldMenu *self = RUNN_FIELD_MENU (object);
  g_clear_object (&self->actions);
  g_clear_pointer (&self->shown, runn_event_unref);
  g_clear_pointer (&self->event, runn_event_unref);
  g_clear_object (&self->field);
  g_weak_ref_clear (&self->view);
  g_free (self->name);
  G_OBJECT_CLASS (runn_field_menu_parent_class)->finalize (object);
}

static void
runn_field_menu_class_init (RunnFieldMenuClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_field_menu_finalize;
  edited_signal = g_signal_new ("edited", RUNN_TYPE_FIELD_MENU, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void
runn_field_menu_init (RunnFieldMenu *self)
{
  static const GActionEntry entries[] = {
    { .name = "add-test", .activate = add_test_cb },
    { .name = "bind", .activate = bind_cb },
    { .name = "copy-path", .activate = copy_path_cb },
    { .name = "copy-value", .activate = copy_value_cb },
    { .name = "reveal", .activate = reveal_cb },
  };
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (RESOURCE_PATH "/ui/runn-field-menu.ui");
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  self->popover =
      gtk_popover_menu_new_from_model (G_MENU_MODEL (gtk_builder_get_object (builder, "menu")));
  gtk_popover_set_has_arrow (GTK_POPOVER (self->popover), FALSE);
  gtk_widget_set_halign (self->popover, GTK_ALIGN_START);
}

static void
pane_destroyed_cb (RunnFieldMenu *self)
{
  gtk_widget_unparent (self->popover);
  g_object_unref (self);
}

RunnFieldMenu *
runn_field_menu_attach (GtkWidget *pane, RunnProject *project)
{
  RunnFieldMenu *self = g_object_new (RUNN_TYPE_FIELD_MENU, NULL);
  self->pane = pane;
  self->project = project;
  gtk_widget_insert_action_group (pane, "field", G_ACTION_GROUP (self->actions));
  gtk_widget_set_parent (self->popover, pane);
  g_signal_connect_swapped (pane, "destroy", G_CALLBACK (pane_destroyed_cb), self);

  /* Both come before the menus that labels have of their own. */
  GtkGesture *click = gtk_gesture_click_new ();
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  g_signal_connect (click, "pressed", G_CALLBACK (pressed_cb), self);
  gtk_widget_add_controller (pane, GTK_EVENT_CONTROLLER (click));

  GtkEventController *keys = gtk_shortcut_controller_new ();
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("Menu|<Shift>F10"),
                        gtk_callback_action_new (menu_key_cb, self, NULL)));
  gtk_widget_add_controller (pane, keys);
  return self;
}
