#include "config.h"

#include "runn-question-dialog.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-error.h"
#include "runn-eval.h"
#include "runn-secret-entry.h"

#define MAX_MESSAGE_BYTES 1000

typedef struct
{
  const RunnQuestion *question;
  GTask *task; /* NULL once it has returned */
  GSource *cancelled;
  GtkWidget *field;
} Asking;

static void
answer (Asking *self, char *answer_take)
{
  g_autoptr (GTask) task = g_steal_pointer (&self->task);
  if (task == NULL)
    return;
  g_source_destroy (self->cancelled);
  g_source_unref (self->cancelled);
  if (answer_take != NULL)
    g_task_return_pointer (task, answer_take, g_free);
  else
    g_task_return_new_error (task, RUNN_ERROR, RUNN_ERROR_FAILED, "it was cancelled");
}

static void
give_up (Asking *self)
{
  answer (self, NULL);
}

static char *
dup_answer (Asking *self)
{
  if (self->question->kind == RUNN_QUESTION_SECRET)
    return g_strdup (runn_secret_entry_get_secret (GTK_ENTRY (self->field)));
  if (self->question->kind == RUNN_QUESTION_INPUT)
    return g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->field)));
  guint index = gtk_drop_down_get_selected (GTK_DROP_DOWN (self->field));
  return g_strdup (index == GTK_INVALID_LIST_POSITION ? "" : self->question->choices[index]);
}

static void
response_cb (Asking *self, const char *response)
{
  answer (self, self->task && g_str_equal (response, "answer") ? dup_answer (self) : NULL);
}

static gboolean
cancelled_cb (GCancellable *cancellable, gpointer dialog)
{
  gtk_window_close (dialog);
  return G_SOURCE_REMOVE;
}

static GtkWidget *
create_choices (RunnProject *project, const RunnQuestion *question)
{
  GtkStringList *labels = gtk_string_list_new (NULL);
  guint selected = 0;
  for (guint i = 0; question->choices[i] != NULL; i++)
    {
      gtk_string_list_take (labels, runn_project_dup_masked (project, question->choices[i]));
      if (g_str_equal (question->choices[i], question->fallback))
        selected = i;
    }
  GtkWidget *choices = gtk_drop_down_new (G_LIST_MODEL (labels), NULL);
  gtk_drop_down_set_selected (GTK_DROP_DOWN (choices), selected);
  return choices;
}

static GtkWidget *
create_field (RunnProject *project, const RunnQuestion *question)
{
  if (question->kind == RUNN_QUESTION_SELECT)
    return create_choices (project, question);
  gboolean is_secret = question->kind == RUNN_QUESTION_SECRET;
  GtkWidget *entry = is_secret ? runn_secret_entry_new () : gtk_entry_new ();
  g_autofree char *fallback =
      runn_project_dup_masked (project, is_secret ? "" : question->fallback);
  g_object_set (entry, "activates-default", TRUE, "placeholder-text", fallback, NULL);
  return entry;
}

static gboolean
question_cb (GtkWidget *owner, const RunnQuestion *question, GTask *task)
{
  if (gtk_widget_get_root (owner) == NULL)
    return FALSE;
  RunnProject *project = g_object_get_data (G_OBJECT (owner), "asking-project");
  g_autofree char *masked = runn_project_dup_masked (project, question->message);
  g_autofree char *message = runn_dup_shortened (masked, strlen (masked), MAX_MESSAGE_BYTES);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (gtk_widget_get_root (owner)), _("The Runbook Asks"), message));
  Asking *self = g_new (Asking, 1);
  *self = (Asking){ question, g_object_ref (task),
                    g_cancellable_source_new (g_task_get_cancellable (task)),
                    create_field (project, question) };
  g_object_set_data_full (G_OBJECT (dialog), "asking", self, g_free);
  g_source_set_callback (self->cancelled, G_SOURCE_FUNC (cancelled_cb), dialog, NULL);
  g_source_attach (self->cancelled, NULL);

  runn_widget_set_accessible_label (self->field, _("Answer"));
  adw_message_dialog_set_extra_child (dialog, self->field);
  adw_message_dialog_add_responses (dialog, "cancel", _("_Cancel"), "answer", _("_Answer"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "answer", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "answer");
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (response_cb), self);
  g_signal_connect_swapped (dialog, "destroy", G_CALLBACK (give_up), self);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (self->field);
  return TRUE;
}

void
runn_question_dialog_serve (GtkWidget *owner, RunnProject *project)
{
  g_object_set_data_full (G_OBJECT (owner), "asking-project", g_object_ref (project),
                          g_object_unref);
  g_signal_connect_object (runn_project_get_run (project), "question", G_CALLBACK (question_cb),
                           owner, G_CONNECT_SWAPPED);
}
