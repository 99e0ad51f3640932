#include "config.h"

#include "runn-assistance.h"

#include <glib/gi18n.h>

#include "runn-completion-provider.h"
#include "runn-highlighter.h"
#include "runn-hover-provider.h"
#include "runn-indenter.h"
#include "runn-text-menu.h"

#define MARKS_POSITION (-100) /* before the line numbers */
#define COMPLETION_ROWS 8

/* They act only in the text, where some take the place of the view's own. */
static const struct
{
  const char *keys;
  const char *action;
  const char *label; /* in the context menu; nullable */
} commands[] = {
  { "<Control>space", "win.complete", NULL },
  { "<Control>period", "win.quick-fix", N_ ("_Quick Fix…") },
  { "<Control><Alt>period", "win.fix-all", NULL },
  { "F12", "win.go-to-definition", N_ ("_Go to Definition") },
  { "F2", "win.rename-symbol", N_ ("Re_name…") },
  { "<Control>slash", "win.toggle-comment", NULL },
};

static void
add_commands (GtkTextView *view)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();
  g_autoptr (GMenu) menu = g_menu_new ();
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      gtk_shortcut_controller_add_shortcut (
          GTK_SHORTCUT_CONTROLLER (keys),
          gtk_shortcut_new (gtk_shortcut_trigger_parse_string (commands[i].keys),
                            gtk_named_action_new (commands[i].action)));
      if (commands[i].label != NULL)
        g_menu_append (menu, _(commands[i].label), commands[i].action);
    }
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (view), keys);

  gtk_text_view_set_extra_menu (view, G_MENU_MODEL (menu));
}

/* Ctrl+click follows a name. */
static void
pressed_cb (GtkEventController *click, int count, double x, double y, GtkTextView *view)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GdkModifierType state = gtk_event_controller_get_current_event_state (click);
  int buffer_x, buffer_y;
  GtkTextIter at;
  gtk_text_view_window_to_buffer_coords (view, GTK_TEXT_WINDOW_WIDGET, (int) x, (int) y, &buffer_x,
                                         &buffer_y);
  if ((state & gtk_accelerator_get_default_mod_mask ()) != GDK_CONTROL_MASK ||
      !gtk_text_view_get_iter_at_location (view, &at, buffer_x, buffer_y))
    return;
  gtk_gesture_set_state (GTK_GESTURE (click), GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_text_buffer_place_cursor (buffer, &at);
  gtk_widget_activate_action (GTK_WIDGET (view), "win.go-to-definition", NULL);
}

static void
add_links (GtkWidget *view)
{
  GtkEventController *click = GTK_EVENT_CONTROLLER (gtk_gesture_click_new ());
  gtk_event_controller_set_propagation_phase (click, GTK_PHASE_CAPTURE);
  g_signal_connect (click, "pressed", G_CALLBACK (pressed_cb), view);
  gtk_widget_add_controller (view, click);
}

void
runn_assistance_attach (GtkSourceView *view, RunnProject *project, RunnDocument *document)
{
  RunnNoticeMarks *marks = runn_notice_marks_new (project, document);
  gtk_source_gutter_insert (gtk_source_view_get_gutter (view, GTK_TEXT_WINDOW_LEFT),
                            GTK_SOURCE_GUTTER_RENDERER (marks), MARKS_POSITION);
  if (!runn_is_yaml_name (runn_document_get_path (document)))
    return;
  runn_highlighter_attach (GTK_TEXT_VIEW (view), document);
  if (runn_project_get_past_run (project) != NULL)
    return;

  g_autoptr (RunnStepResults) results = runn_step_results_new (project, document);
  g_autoptr (GtkSourceCompletionProvider) completion =
      runn_completion_provider_new (project, document, results);
  g_autoptr (GtkSourceHoverProvider) hover =
      runn_hover_provider_new (project, document, results, marks);
  g_autoptr (GtkSourceIndenter) indenter = runn_indenter_new ();
  gtk_source_completion_add_provider (gtk_source_view_get_completion (view), completion);
  gtk_source_completion_set_page_size (gtk_source_view_get_completion (view), COMPLETION_ROWS);
  gtk_source_hover_add_provider (gtk_source_view_get_hover (view), hover);
  gtk_source_view_set_indenter (view, indenter);
  gtk_source_view_set_enable_snippets (view, TRUE);
  add_commands (GTK_TEXT_VIEW (view));
  add_links (GTK_WIDGET (view));
  runn_text_menu_attach (GTK_TEXT_VIEW (view));
}
