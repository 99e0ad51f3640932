#include "config.h"

#include "runn-change-views.h"

#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>

#include "runn-display.h"
#include "runn-text-scroller.h"

static const char *
describe_state (RunnFileState state)
{
  switch (state)
    {
    case RUNN_FILE_UNTRACKED:
      return _("Untracked");
    case RUNN_FILE_ADDED:
      return _("Added");
    case RUNN_FILE_RENAMED:
      return _("Renamed");
    case RUNN_FILE_MODIFIED:
      return _("Modified");
    case RUNN_FILE_DELETED:
      return _("Deleted");
    case RUNN_FILE_CONFLICTED:
      return _("In conflict");
    default:
      return NULL;
    }
}

const char *
runn_label_show_file_state (GtkLabel *label, RunnFileState state, gboolean is_folder)
{
  static const char *const looks[][2] = {
    [RUNN_FILE_UNTRACKED] = { "U", "success" }, [RUNN_FILE_ADDED] = { "A", "success" },
    [RUNN_FILE_RENAMED] = { "R", "accent" },    [RUNN_FILE_MODIFIED] = { "M", "warning" },
    [RUNN_FILE_DELETED] = { "D", "error" },     [RUNN_FILE_CONFLICTED] = { "C", "error" },
  };
  gboolean holds_changes = is_folder && state != RUNN_FILE_UNCHANGED;
  const char *words = holds_changes ? _("Holds changes") : describe_state (state);
  runn_label_show_optional (label, holds_changes ? "•" : looks[state][0]);
  gtk_widget_set_css_classes (GTK_WIDGET (label),
                              (const char *[]){ "file-state", looks[state][1], NULL });
  if (g_strcmp0 (gtk_widget_get_tooltip_text (GTK_WIDGET (label)), words) != 0)
    gtk_widget_set_tooltip_text (GTK_WIDGET (label), words); /* waits for the display server */
  return words;
}

static GtkWidget *
create_patch_view (const char *patch)
{
  g_autoptr (GtkSourceBuffer) buffer =
      gtk_source_buffer_new_with_language (gtk_source_language_manager_get_language (
          gtk_source_language_manager_get_default (), "diff"));
  runn_buffer_follow_style (GTK_TEXT_BUFFER (buffer));
  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (buffer), patch, -1);
  GtkWidget *view = g_object_new (GTK_SOURCE_TYPE_VIEW, "buffer", buffer, "editable", FALSE,
                                  "monospace", TRUE, "cursor-visible", FALSE, "left-margin", 12,
                                  "top-margin", 8, "bottom-margin", 8, NULL);
  runn_widget_set_accessible_label (view, _("Changes"));
  return runn_text_scroller_new (view);
}

void
runn_show_patch (GtkWindow *parent, const char *name, const char *patch)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  gtk_box_append (
      box, g_object_new (ADW_TYPE_HEADER_BAR, "title-widget",
                         adw_window_title_new (name, _("Changes since the last commit")), NULL));
  gtk_box_append (box, create_patch_view (patch));
  GtkWidget *window = g_object_new (ADW_TYPE_WINDOW, "title", name, "transient-for", parent,
                                    "modal", TRUE, "destroy-with-parent", TRUE, "default-width",
                                    760, "default-height", 520, "content", box, NULL);
  GtkEventController *keys = gtk_shortcut_controller_new ();
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys), gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_Escape, 0),
                                                        gtk_named_action_new ("window.close")));
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (window, keys);
  gtk_window_present (GTK_WINDOW (window));
}
