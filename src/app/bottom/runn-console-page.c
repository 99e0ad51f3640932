#include "config.h"

#include "runn-console-page.h"

#include <glib/gi18n.h>

#include "runn-console-line.h"
#include "runn-error.h"
#include "runn-expression-entry.h"
#include "runn-session.h"
#include "runn-value-row.h"
#include "runn-watches.h"

#define MAX_ROWS 50

struct _RunnConsolePage
{
  AdwBin parent_instance;
  RunnProject *project;
  RunnRunModel *run;
  guint row_count;
  gboolean follows_end;
  RunnValueRow *waiting; /* the line whose command is under way; nullable */

  GtkAdjustment *scroll;
  GtkBox *rows;
  GtkWidget *hint;
  GtkLabel *place;
  AdwBin *entry_slot;
  AdwBin *watches_slot;
};

G_DEFINE_FINAL_TYPE (RunnConsolePage, runn_console_page, ADW_TYPE_BIN)

static char *
describe_place (RunnConsolePage *self)
{
  RunnEvent *event = runn_project_get_store_event (self->project);
  if (event == NULL)
    return g_strdup ("");
  if (runn_event_get_kind (event) == RUNN_EVENT_PAUSED)
    return g_strdup (_("at the pause"));
  RunnItem *item = runn_item_selection_get (runn_project_get_selection (self->project));
  /* Translators: where the console evaluates; %s is a step or a runbook */
  return g_strdup_printf (_("after %s"), runn_item_get_name (item));
}

static void
update_place (RunnConsolePage *self)
{
  g_autofree char *place = describe_place (self);
  g_autofree char *masked = runn_project_dup_masked (self->project, place);
  gtk_label_set_text (self->place, masked);
}

static RunnValueRow *
add_row (RunnConsolePage *self, const char *line)
{
  GtkWidget *last = gtk_widget_get_last_child (GTK_WIDGET (self->rows));
  if (last != NULL)
    runn_value_row_set_unfolded (RUNN_VALUE_ROW (last), FALSE);
  if (self->row_count++ >= MAX_ROWS)
    gtk_box_remove (self->rows, gtk_widget_get_first_child (GTK_WIDGET (self->rows)));

  RunnValueRow *row = runn_value_row_new (self->project, line);
  runn_value_row_set_unfolded (row, TRUE);
  gtk_box_append (self->rows, GTK_WIDGET (row));
  gtk_widget_hide (self->hint);
  self->follows_end = TRUE;
  return row;
}

static void
entered_cb (RunnConsolePage *self, const char *line)
{
  g_autofree char *name = NULL;
  g_autofree char *expression = NULL;
  RunnLineKind kind = runn_console_line_read (line, &name, &expression);
  RunnSession *session = runn_project_get_session (self->project);
  RunnEvent *event = runn_project_get_store_event (self->project);
  RunnValueRow *row = add_row (self, line);
  if (kind == RUNN_LINE_EXPRESSION && event != NULL)
    runn_value_row_evaluate (row, event, line);
  else if (kind == RUNN_LINE_EXPRESSION)
    runn_value_row_show_note (row, _("Select a step that has run first."), "dim-label");
  else if (runn_project_get_past_run (self->project) != NULL)
    runn_value_row_show_note (row, _("A recorded run cannot send a step or set a variable."),
                                      "dim-label");
  else if (!runn_run_model_takes_commands (self->run))
    runn_value_row_show_note (
        row, _("This needs a paused run. Start one with Debug or Run to Here."), "dim-label");
  else
    {
      g_set_object (&self->waiting, row);
      if (kind == RUNN_LINE_STEP)
        runn_session_send_text (session, line);
      else
        runn_session_set (session, name, expression);
    }
}

static void
answered_cb (RunnConsolePage *self, const GError *refusal)
{
  g_autoptr (RunnValueRow) row = g_steal_pointer (&self->waiting);
  if (row == NULL)
    return;
  g_autofree char *name = NULL;
  g_autofree char *expression = NULL;
  runn_console_line_read (runn_value_row_get_line (row), &name, &expression);
  RunnItem *sent = runn_run_model_get_sent_item (self->run);
  RunnEvent *event = sent ? runn_item_get_event (sent) : runn_run_model_get_pause (self->run);
  g_autoptr (RunnProblem) problem =
      sent && event ? runn_event_dup_problem (event, RUNN_MASK_AS_DOTS) : NULL;
  if (refusal != NULL || problem != NULL)
    runn_value_row_show_note (row, refusal ? refusal->message : problem->cause, "error");
  else if (event != NULL)
    runn_value_row_evaluate (row, event, name ? name : "current");
}

static void
state_changed_cb (RunnConsolePage *self)
{
  update_place (self);
  if (self->waiting == NULL || runn_run_model_get_state (self->run) != RUNN_RUN_IDLE)
    return;
  runn_value_row_show_note (self->waiting, _("Stopped"), "dim-label");
  g_clear_object (&self->waiting);
}

static gboolean
scroll_cb (gpointer user_data)
{
  RunnConsolePage *self = user_data;
  gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_upper (self->scroll));
  return G_SOURCE_REMOVE;
}

/* This comes in the middle of a layout, where scrolling would not show. */
static void
resized_cb (RunnConsolePage *self)
{
  if (self->follows_end)
    g_idle_add_full (G_PRIORITY_HIGH_IDLE, scroll_cb, g_object_ref (self), g_object_unref);
}

static void
scrolled_cb (RunnConsolePage *self)
{
  self->follows_end =
      gtk_adjustment_get_value (self->scroll) + gtk_adjustment_get_page_size (self->scroll) + 1 >=
      gtk_adjustment_get_upper (self->scroll);
}

static gboolean
grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (adw_bin_get_child (RUNN_CONSOLE_PAGE (widget)->entry_slot));
}

static void
runn_console_page_finalize (GObject *object)
{
  g_clear_object (&RUNN_CONSOLE_PAGE (object)->waiting);
  g_clear_object (&RUNN_CONSOLE_PAGE (object)->project);
  G_OBJECT_CLASS (runn_console_page_parent_class)->finalize (object);
}

static void
runn_console_page_class_init (RunnConsolePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_console_page_finalize;
  widget_class->grab_focus = grab_focus;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/ui/runn-console-page.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnConsolePage, scroll);
  gtk_widget_class_bind_template_child (widget_class, RunnConsolePage, rows);
  gtk_widget_class_bind_template_child (widget_class, RunnConsolePage, hint);
  gtk_widget_class_bind_template_child (widget_class, RunnConsolePage, place);
  gtk_widget_class_bind_template_child (widget_class, RunnConsolePage, entry_slot);
  gtk_widget_class_bind_template_child (widget_class, RunnConsolePage, watches_slot);
  gtk_widget_class_bind_template_callback (widget_class, resized_cb);
  gtk_widget_class_bind_template_callback (widget_class, scrolled_cb);
}

static void
runn_console_page_init (RunnConsolePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
runn_console_page_new (RunnProject *project, GSettings *settings)
{
  RunnConsolePage *self = g_object_new (RUNN_TYPE_CONSOLE_PAGE, NULL);
  GtkWidget *entry = runn_expression_entry_new (project, _("Expression, step or assignment"));
  self->project = g_object_ref (project);
  self->run = runn_project_get_run (project);
  adw_bin_set_child (self->entry_slot, entry);
  adw_bin_set_child (self->watches_slot, runn_watches_new (project, settings));
  g_signal_connect_swapped (entry, "entered", G_CALLBACK (entered_cb), self);
  g_signal_connect_object (self->run, "answered", G_CALLBACK (answered_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->run, "state-changed", G_CALLBACK (state_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_selection (project), "changed",
                           G_CALLBACK (update_place), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
