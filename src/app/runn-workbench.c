#include "config.h"

#include "runn-workbench.h"

#include <glib/gi18n.h>

#include "runn-bottom-pages.h"
#include "runn-console-page.h"
#include "runn-history-page.h"
#include "runn-past-run-bar.h"
#include "runn-pause-bar.h"
#include "runn-question-dialog.h"
#include "runn-search-page.h"
#include "runn-session.h"
#include "runn-status-bar.h"

struct _RunnWorkbench
{
  AdwBin parent_instance;
  RunnProject *project;
  GtkWidget *record_bar;

  GtkInfoBar *scope_bar;
  GtkLabel *scope_label;
  GtkButton *allow_button;
  AdwBin *pause_slot;
  AdwBin *tree_slot;
  AdwBin *editor_slot;
  AdwBin *inspector_slot;
  AdwBin *status_slot;
  GtkStack *bottom;
  GtkPaned *tree_paned;
  GtkPaned *inspector_paned;
};

G_DEFINE_FINAL_TYPE (RunnWorkbench, runn_workbench, ADW_TYPE_BIN)

static RunnScopes
get_missing_scopes (RunnWorkbench *self)
{
  return runn_run_model_get_summary (runn_project_get_run (self->project))->missing_scopes;
}

static char *
describe_scopes (RunnScopes scopes)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  if (scopes & RUNN_SCOPE_RUN_EXEC)
    g_strv_builder_add (builder, _("A runbook wants to run programs on this computer."));
  if (scopes & RUNN_SCOPE_READ_PARENT)
    g_strv_builder_add (builder, _("A runbook wants to use files outside its folder."));
  if (scopes & RUNN_SCOPE_READ_REMOTE)
    g_strv_builder_add (builder,
                        _("A runbook wants to download runbooks or files, and use them."));
  g_strv_builder_add (
      builder,
      _("That is then allowed to every runbook in this folder, so trust them all first."));
  g_auto (GStrv) sentences = g_strv_builder_end (builder);
  return g_strjoinv (" ", sentences);
}

static void
run_state_changed_cb (RunnWorkbench *self, RunnRunModel *run)
{
  RunnScopes missing = get_missing_scopes (self);
  gboolean is_idle = runn_run_model_get_state (run) == RUNN_RUN_IDLE;
  g_autofree char *request = describe_scopes (missing);
  if (missing != 0)
    {
      gtk_label_set_text (self->scope_label, request);
      gtk_button_set_label (self->allow_button,
                            is_idle ? _("_Allow and Run Again") : _("_Allow and Retry"));
    }
  gtk_info_bar_set_revealed (self->scope_bar,
                             missing != 0 && (is_idle || runn_run_model_takes_commands (run)));

  const RunnRunSummary *summary = runn_run_model_get_summary (run);
  if (is_idle && summary->failed > 0 && summary->first_failure == NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.show-problems", NULL);
}

static void
scope_response_cb (RunnWorkbench *self, int response)
{
  gtk_info_bar_set_revealed (self->scope_bar, FALSE);
  if (response == GTK_RESPONSE_ACCEPT && get_missing_scopes (self) != 0)
    runn_session_allow (runn_project_get_session (self->project));
}

RunnEditorPane *
runn_workbench_get_editor (RunnWorkbench *self)
{
  return RUNN_EDITOR_PANE (adw_bin_get_child (self->editor_slot));
}

RunnInspector *
runn_workbench_get_inspector (RunnWorkbench *self)
{
  return RUNN_INSPECTOR (adw_bin_get_child (self->inspector_slot));
}

RunnRecordBar *
runn_workbench_get_record_bar (RunnWorkbench *self)
{
  return RUNN_RECORD_BAR (self->record_bar);
}

RunnTreePane *
runn_workbench_get_tree (RunnWorkbench *self)
{
  return RUNN_TREE_PANE (adw_bin_get_child (self->tree_slot));
}

void
runn_workbench_show_bottom_page (RunnWorkbench *self, const char *name)
{
  gtk_widget_set_visible (GTK_WIDGET (self->bottom), name[0] != '\0');
  if (name[0] != '\0')
    gtk_stack_set_visible_child_name (self->bottom, name);
}

GtkWidget *
runn_workbench_get_bottom_page (RunnWorkbench *self, const char *name)
{
  return gtk_stack_get_child_by_name (self->bottom, name);
}

static void
runn_workbench_finalize (GObject *object)
{
  g_clear_object (&RUNN_WORKBENCH (object)->project);
  G_OBJECT_CLASS (runn_workbench_parent_class)->finalize (object);
}

static void
runn_workbench_class_init (RunnWorkbenchClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_workbench_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH "/ui/runn-workbench.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnWorkbench, scope_bar);
  gtk_widget_class_bind_template_child (widget_class, RunnWorkbench, scope_label);
  gtk_widget_class_bind_template_child (widget_class, RunnWorkbench, allow_button);
  gtk_widget_class_bind_template_child (widget_class, RunnWorkbench, pause_slot);
  gtk_widget_class_bind_template_child (widget_class, RunnWorkbench, tree_slot);
  gtk_widget_class_bind_template_child (widget_class, RunnWorkbench, editor_slot);
  gtk_widget_class_bind_template_child (widget_class, RunnWorkbench, inspector_slot);
  gtk_widget_class_bind_template_child (widget_class, RunnWorkbench, status_slot);
  gtk_widget_class_bind_template_child (widget_class, RunnWorkbench, bottom);
  gtk_widget_class_bind_template_child (widget_class, RunnWorkbench, tree_paned);
  gtk_widget_class_bind_template_child (widget_class, RunnWorkbench, inspector_paned);
  gtk_widget_class_bind_template_callback (widget_class, scope_response_cb);
}

static void
runn_workbench_init (RunnWorkbench *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
runn_workbench_new (RunnProject *project, GSettings *settings, int width)
{
  RunnWorkbench *self = g_object_new (RUNN_TYPE_WORKBENCH, NULL);
  self->project = g_object_ref (project);
  self->record_bar = runn_record_bar_new (project);
  gtk_box_prepend (GTK_BOX (gtk_widget_get_parent (GTK_WIDGET (self->scope_bar))),
                   self->record_bar);
  const RunnPastRun *past = runn_project_get_past_run (project);
  if (past != NULL)
    gtk_box_prepend (GTK_BOX (gtk_widget_get_parent (self->record_bar)),
                     runn_past_run_bar_new (past->file->summary));
  adw_bin_set_child (self->tree_slot, runn_tree_pane_new (project));
  adw_bin_set_child (self->editor_slot, runn_editor_pane_new (project));
  adw_bin_set_child (self->inspector_slot, runn_inspector_new (project));
  adw_bin_set_child (self->pause_slot, runn_pause_bar_new (project));
  runn_question_dialog_serve (GTK_WIDGET (self), project);
  adw_bin_set_child (self->status_slot, runn_status_bar_new (project));
  gtk_stack_add_named (self->bottom, runn_problems_page_new (project), "problems");
  gtk_stack_add_named (self->bottom, runn_search_page_new (project), "search");
  gtk_stack_add_named (self->bottom, runn_output_page_new (project), "output");
  gtk_stack_add_named (self->bottom, runn_console_page_new (project, settings), "console");
  gtk_stack_add_named (self->bottom, runn_timeline_page_new (project), "timeline");
  gtk_stack_add_named (self->bottom, runn_history_page_new (project, settings), "history");

  int tree_width = CLAMP (width / 4, 200, 360);
  gtk_paned_set_position (self->tree_paned, tree_width);
  gtk_paned_set_position (self->inspector_paned, (width - tree_width) * 58 / 100);
  g_settings_bind (settings, "show-tree", self->tree_slot, "visible", G_SETTINGS_BIND_GET);
  g_settings_bind (settings, "show-inspector", self->inspector_slot, "visible",
                   G_SETTINGS_BIND_GET);
  g_signal_connect_object (runn_project_get_run (project), "state-changed",
                           G_CALLBACK (run_state_changed_cb), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
