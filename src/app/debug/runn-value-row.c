#include "config.h"

#include "runn-value-row.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-job.h"
#include "runn-value-views.h"

#define MAX_LINE_BYTES 600
#define LONGEST_SHORT_STRING 60

struct _RunnValueRow
{
  GtkBox parent_instance;
  RunnProject *project;
  char *line;
  RunnValue *value; /* masked; NULL while a note shows */
  RunnMask *mask;   /* of the run that the value is from */

  GtkBox *header;
  GtkToggleButton *unfold_button;
  GtkToggleButton *json_button;
  GtkLabel *source;
  GtkLabel *summary;
  AdwBin *slot;
};

G_DEFINE_FINAL_TYPE (RunnValueRow, runn_value_row, GTK_TYPE_BOX)

typedef struct
{
  RunnEvent *event;
  char *expression;
  RunnSnapshot *snapshot;
  RunnEvaluation *evaluation;
} Evaluating;

typedef struct
{
  RunnMask *mask;
  RunnValue *value;
} Masking;

static void
show_text (RunnValueRow *self, GtkLabel *label, const char *text)
{
  g_autofree char *masked = runn_project_dup_masked (self->project, text);
  g_autofree char *shown = runn_dup_shortened (masked, strlen (masked), MAX_LINE_BYTES);
  gtk_widget_set_tooltip_text (GTK_WIDGET (label), shown);
  gtk_label_set_text (label, g_strdelimit (shown, "\r\n", ' '));
}

static gboolean
can_unfold (RunnValue *value)
{
  if (runn_value_is (value, RUNN_VALUE_STRING))
    return runn_value_get_length (value) > LONGEST_SHORT_STRING;
  return value != NULL && runn_value_count_fields (value) > 0;
}

static void
update_view (RunnValueRow *self)
{
  gboolean is_unfolded =
      can_unfold (self->value) && gtk_toggle_button_get_active (self->unfold_button);
  gboolean has_tree = is_unfolded && !runn_value_is (self->value, RUNN_VALUE_STRING);
  gtk_widget_set_sensitive (GTK_WIDGET (self->unfold_button), can_unfold (self->value));
  gtk_widget_set_opacity (GTK_WIDGET (self->unfold_button), can_unfold (self->value));
  gtk_button_set_icon_name (GTK_BUTTON (self->unfold_button),
                            is_unfolded ? "pan-down-symbolic" : "pan-end-symbolic");
  gtk_widget_set_visible (GTK_WIDGET (self->json_button), has_tree);
  gtk_widget_set_visible (GTK_WIDGET (self->slot), is_unfolded);

  GtkWidget *view = NULL;
  if (has_tree && !gtk_toggle_button_get_active (self->json_button))
    {
      g_autoptr (RunnField) field = runn_field_new_computed (NULL, self->value);
      view = runn_value_tree_new (field, NULL);
    }
  else if (is_unfolded)
    view = runn_value_text_new (self->value, _("Value"));
  adw_bin_set_child (self->slot, view ? runn_panel_new (view) : NULL);
}

static void
show_value (RunnValueRow *self, RunnValue *value)
{
  runn_value_replace (&self->value, runn_value_ref (value));
  runn_label_show_value (self->summary, value);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->summary), NULL);
  update_view (self);
}

static void
mask (gpointer data, GCancellable *cancellable)
{
  Masking *job = data;
  runn_value_replace (&job->value, runn_mask_value (job->mask, job->value, RUNN_MASK_AS_DOTS));
}

static void
masked (gpointer owner, gpointer data)
{
  if (RUNN_VALUE_ROW (owner)->value != ((Masking *) data)->value)
    show_value (owner, ((Masking *) data)->value);
}

static void
masking_free (gpointer data)
{
  g_autofree Masking *job = data;
  runn_mask_unref (job->mask);
  runn_value_unref (job->value);
}

static const RunnJobKind masking = { mask, masked, masking_free };

static void
evaluate (gpointer data, GCancellable *cancellable)
{
  Evaluating *job = data;
  g_autoptr (RunnSource) source = runn_snapshot_create_source (job->snapshot);
  g_autoptr (RunnLoader) loader = runn_snapshot_create_loader (job->snapshot, source);
  job->evaluation = runn_event_evaluate (job->event, job->expression, loader, RUNN_MASK_AS_DOTS);
}

static void
evaluated (gpointer owner, gpointer data)
{
  RunnValueRow *self = owner;
  Evaluating *job = data;
  runn_job_cancel (self, &masking);
  g_clear_pointer (&self->mask, runn_mask_unref);
  self->mask = runn_mask_ref (runn_event_get_mask (job->event));
  if (job->evaluation->is_unknown)
    runn_value_row_show_note (self, _("Unknown: it reads a secret, which was not recorded."),
                                       "dim-label");
  else if (job->evaluation->value == NULL)
    runn_value_row_show_note (self, job->evaluation->error, "error");
  else
    show_value (self, job->evaluation->value);
}

static void
evaluating_free (gpointer data)
{
  g_autofree Evaluating *job = data;
  runn_event_unref (job->event);
  g_free (job->expression);
  runn_snapshot_free (job->snapshot);
  g_clear_pointer (&job->evaluation, runn_evaluation_free);
}

static const RunnJobKind evaluating = { evaluate, evaluated, evaluating_free };

/* A later step may have named a secret that this row shows. */
static void
mask_again (RunnValueRow *self, RunnRunModel *run)
{
  if (runn_run_model_get_state (run) != RUNN_RUN_IDLE && !runn_run_model_takes_commands (run))
    return;
  show_text (self, self->source, self->line);
  if (self->value == NULL)
    show_text (self, self->summary, gtk_label_get_text (self->summary));
  else
    runn_job_start (
        self, &masking,
        g_memdup2 (&(Masking){ runn_mask_ref (self->mask), runn_value_ref (self->value) },
                   sizeof (Masking)));
}

void
runn_value_row_evaluate (RunnValueRow *self, RunnEvent *event, const char *expression)
{
  Evaluating job = { runn_event_ref (event), g_strdup (expression),
                     runn_project_take_snapshot (self->project), NULL };
  runn_job_start (self, &evaluating, g_memdup2 (&job, sizeof job));
}

void
runn_value_row_show_note (RunnValueRow *self, const char *note, const char *style)
{
  runn_job_cancel (self, &evaluating);
  runn_job_cancel (self, &masking);
  g_clear_pointer (&self->value, runn_value_unref);
  show_text (self, self->summary, note);
  gtk_widget_set_css_classes (GTK_WIDGET (self->summary), (const char *[]){ style, NULL });
  update_view (self);
}

const char *
runn_value_row_get_line (RunnValueRow *self)
{
  return self->line;
}

void
runn_value_row_add_button (RunnValueRow *self, GtkWidget *button)
{
  gtk_box_append (self->header, button);
}

void
runn_value_row_set_unfolded (RunnValueRow *self, gboolean is_unfolded)
{
  gtk_toggle_button_set_active (self->unfold_button, is_unfolded);
}

static void
runn_value_row_finalize (GObject *object)
{
  RunnValueRow *self = RUNN_VALUE_ROW (object);
  g_clear_pointer (&self->value, runn_value_unref);
  g_clear_pointer (&self->mask, runn_mask_unref);
  g_free (self->line);
  G_OBJECT_CLASS (runn_value_row_parent_class)->finalize (object);
}

static void
runn_value_row_class_init (RunnValueRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_value_row_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH "/ui/runn-value-row.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnValueRow, header);
  gtk_widget_class_bind_template_child (widget_class, RunnValueRow, unfold_button);
  gtk_widget_class_bind_template_child (widget_class, RunnValueRow, json_button);
  gtk_widget_class_bind_template_child (widget_class, RunnValueRow, source);
  gtk_widget_class_bind_template_child (widget_class, RunnValueRow, summary);
  gtk_widget_class_bind_template_child (widget_class, RunnValueRow, slot);
  gtk_widget_class_bind_template_callback (widget_class, update_view);
}

static void
runn_value_row_init (RunnValueRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

RunnValueRow *
runn_value_row_new (RunnProject *project, const char *line)
{
  RunnValueRow *self = g_object_new (RUNN_TYPE_VALUE_ROW, NULL);
  self->project = project;
  self->line = g_strdup (line);
  show_text (self, self->source, line);
  runn_value_row_show_note (self, "…", "dim-label");
  g_signal_connect_object (runn_project_get_run (project), "state-changed", G_CALLBACK (mask_again),
                           self, G_CONNECT_SWAPPED);
  return self;
}
