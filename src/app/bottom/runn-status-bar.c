#include "config.h"

#include "runn-status-bar.h"

#include <glib/gi18n.h>

#include "runn-display.h"

struct _RunnStatusBar
{
  AdwBin parent_instance;
  GtkLabel *problem_count;
  GtkWidget *output_dot;
  GtkWidget *pause_button;
  GtkImage *icon;
  GtkLabel *summary;
};

G_DEFINE_FINAL_TYPE (RunnStatusBar, runn_status_bar, ADW_TYPE_BIN)

static RunnStatus
get_status (RunnRunState state, const RunnRunSummary *summary)
{
  if (state != RUNN_RUN_IDLE)
    return RUNN_STATUS_RUNNING;
  if (summary->was_stopped)
    return RUNN_STATUS_STOPPED;
  if (summary->failed > 0)
    return RUNN_STATUS_FAILED;
  return summary->passed > 0 ? RUNN_STATUS_PASSED : RUNN_STATUS_SKIPPED;
}

static const char *
describe_state (RunnRunState state, const RunnRunSummary *summary)
{
  switch (state)
    {
    case RUNN_RUN_RUNNING:
      return _("Running…");
    case RUNN_RUN_PAUSED:
      return _("Paused");
    case RUNN_RUN_STOPPING:
      return _("Cleaning up…");
    default:
      return summary->was_stopped ? _("Stopped") : "";
    }
}

static void
update_summary (RunnStatusBar *self, RunnRunModel *run)
{
  const RunnRunSummary *summary = runn_run_model_get_summary (run);
  RunnRunState state = runn_run_model_get_state (run);
  g_autoptr (GString) text = g_string_new (describe_state (state, summary));
  runn_add_part (text, runn_format_counts (summary->failed, summary->passed, summary->skipped));
  if (state == RUNN_RUN_IDLE)
    runn_add_part (text, runn_format_elapsed (summary->elapsed));

  gtk_label_set_text (self->summary, text->str);
  if (state == RUNN_RUN_PAUSED)
    runn_image_show_paused (self->icon);
  else
    runn_image_show_status (self->icon, get_status (state, summary));
  gtk_widget_set_visible (self->pause_button, state == RUNN_RUN_RUNNING);
  gtk_widget_show (GTK_WIDGET (self->icon));
}

static void
output_cb (RunnStatusBar *self)
{
  gtk_widget_show (self->output_dot);
}

static void
notices_changed_cb (RunnStatusBar *self,
                    guint position,
                    guint removed,
                    guint added,
                    GListModel *notices)
{
  guint count = g_list_model_get_n_items (notices);
  g_autofree char *text = count > 0 ? g_strdup_printf ("%u", count) : NULL;
  runn_label_show_optional (self->problem_count, text);
}

static void
runn_status_bar_class_init (RunnStatusBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/ui/runn-status-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnStatusBar, problem_count);
  gtk_widget_class_bind_template_child (widget_class, RunnStatusBar, output_dot);
  gtk_widget_class_bind_template_child (widget_class, RunnStatusBar, pause_button);
  gtk_widget_class_bind_template_child (widget_class, RunnStatusBar, icon);
  gtk_widget_class_bind_template_child (widget_class, RunnStatusBar, summary);
}

static void
runn_status_bar_init (RunnStatusBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
runn_status_bar_new (RunnProject *project)
{
  RunnStatusBar *self = g_object_new (RUNN_TYPE_STATUS_BAR, NULL);
  g_signal_connect_object (runn_project_get_run (project), "state-changed",
                           G_CALLBACK (update_summary), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_run (project), "progress", G_CALLBACK (update_summary),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_run (project), "started", G_CALLBACK (gtk_widget_hide),
                           self->output_dot, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_run (project), "output", G_CALLBACK (output_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_notices (project), "items-changed",
                           G_CALLBACK (notices_changed_cb), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
