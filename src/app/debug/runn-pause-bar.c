#include "config.h"

#include "runn-pause-bar.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-error.h"
#include "runn-session.h"

#define MAX_DETAIL_BYTES 600

struct _RunnPauseBar
{
  AdwBin parent_instance;
  RunnProject *project;
  RunnSession *session;
  RunnRunModel *run;

  GtkImage *icon;
  GtkLabel *title;
  GtkLabel *detail;
  GtkWidget *stepping;
  GtkWidget *retry_button;
  GtkWidget *skip_button;
  GtkWidget *continue_button;
  GtkWidget *clean_up_button;
  GtkWidget *cancel_button;
  GtkWidget *stop_button;
};

G_DEFINE_FINAL_TYPE (RunnPauseBar, runn_pause_bar, ADW_TYPE_BIN)

static char *
describe_pause (RunnPause reason, RunnItem *item)
{
  if (item == NULL)
    return g_strdup (_("Paused at the end."));
  const char *name = runn_item_get_name (item);
  RunnItem *loop =
      runn_item_get_kind (item) == RUNN_ITEM_ROUND ? runn_item_get_parent (item) : NULL;
  if (reason == RUNN_PAUSE_FAILURE)
    return g_strdup_printf (_("Paused: \"%s\" failed."), name);
  if (loop != NULL)
    /* Translators: such as: Paused before Round 2 of "poll". */
    return g_strdup_printf (_("Paused before %s of \"%s\"."), name, runn_item_get_name (loop));
  return g_strdup_printf (_("Paused before \"%s\"."), name);
}

static char *
dup_title (RunnPauseBar *self)
{
  RunnRunState state = runn_run_model_get_state (self->run);
  if (state != RUNN_RUN_PAUSED)
    return g_strdup (state == RUNN_RUN_STOPPING ? _("Cleaning up…") : _("Running…"));
  if (runn_session_is_sending (self->session))
    return g_strdup (_("Sending the step…"));
  return describe_pause (runn_event_get_pause (runn_run_model_get_pause (self->run)),
                         runn_run_model_get_paused_item (self->run));
}

static char *
dup_cause (RunnPauseBar *self, RunnEvent *pause)
{
  const GError *refusal = runn_session_get_refusal (self->session);
  if (refusal != NULL)
    return runn_error_describe (refusal);
  if (pause == NULL || runn_session_is_sending (self->session))
    return g_strdup ("");

  RunnPause reason = runn_event_get_pause (pause);
  g_autoptr (RunnProblem) problem = runn_event_dup_problem (pause, RUNN_MASK_AS_DOTS);
  if (problem != NULL && reason == RUNN_PAUSE_BREAKPOINT)
    return g_strdup_printf (_("The breakpoint’s condition has an error: %s"), problem->cause);
  if (problem != NULL && problem->condition != NULL)
    return g_strdup_printf ("%s: %s", problem->cause, problem->condition);
  if (problem != NULL)
    return g_strdup (problem->cause);
  return g_strdup (reason == RUNN_PAUSE_END ? _("Send more steps, or run from an earlier one.")
                                            : "");
}

static char *
dup_detail (RunnPauseBar *self, RunnEvent *pause)
{
  g_autofree char *cause = dup_cause (self, pause);
  if (!runn_session_has_gone_back (self->session))
    return g_steal_pointer (&cause);
  return g_strjoin (" ", _("The server is not rewound."),
                            *cause ? cause : _("What the steps did before is still there."), NULL);
}

static void
show_line (RunnPauseBar *self, GtkLabel *label, char *text_take)
{
  g_autofree char *text = text_take;
  g_autofree char *masked = runn_project_dup_masked (self->project, text);
  g_autofree char *shown = runn_dup_shortened (masked, strlen (masked), MAX_DETAIL_BYTES);
  gtk_widget_set_tooltip_text (GTK_WIDGET (label), shown);
  gtk_label_set_text (label, g_strdelimit (shown, "\r\n", ' '));
}

static void
update (RunnPauseBar *self)
{
  RunnRunState state = runn_run_model_get_state (self->run);
  gboolean is_shown = state != RUNN_RUN_IDLE && runn_session_is_debugged (self->session);
  gtk_widget_set_visible (GTK_WIDGET (self), is_shown);
  if (!is_shown)
    return;

  RunnEvent *pause = state == RUNN_RUN_PAUSED ? runn_run_model_get_pause (self->run) : NULL;
  gboolean is_sending = runn_session_is_sending (self->session);
  gboolean is_refused = runn_session_get_refusal (self->session) != NULL;
  RunnPause reason = pause && !is_sending ? runn_event_get_pause (pause) : RUNN_PAUSE_STEP;
  gboolean has_failed = reason == RUNN_PAUSE_FAILURE;
  gboolean is_at_end = reason == RUNN_PAUSE_END;
  gboolean goes_on = !is_sending && !is_at_end && state != RUNN_RUN_STOPPING;

  if (has_failed)
    runn_image_show_status (self->icon, RUNN_STATUS_FAILED);
  else if (pause == NULL || is_sending)
    runn_image_show_status (self->icon, RUNN_STATUS_RUNNING);
  else
    runn_image_show_paused (self->icon);
  show_line (self, self->title, dup_title (self));
  show_line (self, self->detail, dup_detail (self, pause));
  gtk_widget_set_css_classes (GTK_WIDGET (self->detail),
                              (const char *[]){ is_refused ? "error" : "dim-label", NULL });

  gtk_widget_set_visible (self->stepping, goes_on && !has_failed);
  gtk_widget_set_visible (self->retry_button, has_failed);
  gtk_widget_set_visible (self->skip_button, goes_on);
  gtk_widget_set_visible (self->continue_button, goes_on);
  gtk_widget_set_visible (self->clean_up_button, is_at_end);
  gtk_widget_set_visible (self->cancel_button, is_sending);
  gtk_widget_set_visible (self->stop_button, !is_at_end || is_refused);
}

static void
runn_pause_bar_finalize (GObject *object)
{
  g_clear_object (&RUNN_PAUSE_BAR (object)->project);
  G_OBJECT_CLASS (runn_pause_bar_parent_class)->finalize (object);
}

static void
runn_pause_bar_class_init (RunnPauseBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_pause_bar_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH "/ui/runn-pause-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnPauseBar, icon);
  gtk_widget_class_bind_template_child (widget_class, RunnPauseBar, title);
  gtk_widget_class_bind_template_child (widget_class, RunnPauseBar, detail);
  gtk_widget_class_bind_template_child (widget_class, RunnPauseBar, stepping);
  gtk_widget_class_bind_template_child (widget_class, RunnPauseBar, retry_button);
  gtk_widget_class_bind_template_child (widget_class, RunnPauseBar, skip_button);
  gtk_widget_class_bind_template_child (widget_class, RunnPauseBar, continue_button);
  gtk_widget_class_bind_template_child (widget_class, RunnPauseBar, clean_up_button);
  gtk_widget_class_bind_template_child (widget_class, RunnPauseBar, cancel_button);
  gtk_widget_class_bind_template_child (widget_class, RunnPauseBar, stop_button);
}

static void
runn_pause_bar_init (RunnPauseBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
runn_pause_bar_new (RunnProject *project)
{
  RunnPauseBar *self = g_object_new (RUNN_TYPE_PAUSE_BAR, "visible", FALSE, NULL);
  self->project = g_object_ref (project);
  self->session = runn_project_get_session (project);
  self->run = runn_project_get_run (project);
  g_signal_connect_object (self->run, "state-changed", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (project, "listed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
