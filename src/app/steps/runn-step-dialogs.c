#include "config.h"

#include "runn-step-dialogs.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-refactor.h"

typedef struct
{
  const RunnStepQuestion *question;
  RunnStepTarget *target;
  int detail;
  GtkWidget *entry;
} Asking;

static void
asking_free (gpointer data, GClosure *closure)
{
  Asking *self = data;
  g_clear_pointer (&self->target, runn_step_target_free);
  g_free (self);
}

static void ask (Asking asking, const char *text, const GError *refusal);

static void
answered_cb (AdwMessageDialog *dialog, const char *response, Asking *self)
{
  g_autofree char *text =
      g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->entry))));
  g_autoptr (GError) error = NULL;
  if (!self->question->accept (self->target, text, self->detail, &error))
    ask ((Asking){ self->question, g_steal_pointer (&self->target), self->detail, NULL }, text,
         error);
}

static void
ask (Asking asking, const char *text, const GError *refusal)
{
  const RunnStepQuestion *question = asking.question;
  RunnWindow *window = asking.target->window;
  g_autofree char *reason =
      refusal ? runn_dup_refusal (runn_window_get_project (window), refusal) : NULL;
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (window), _(question->heading), reason != NULL ? reason : _(question->body)));
  asking.entry = g_object_new (GTK_TYPE_ENTRY, "text", text, "activates-default", TRUE,
                               "width-chars", 32, NULL);
  runn_widget_set_accessible_label (asking.entry, _(question->label));
  if (refusal != NULL)
    gtk_widget_add_css_class (asking.entry, "error");
  adw_message_dialog_set_extra_child (dialog, asking.entry);
  adw_message_dialog_add_responses (dialog, "close",
                                    _("_Cancel"), "accept", _(question->button), NULL);
  adw_message_dialog_set_response_appearance (dialog, "accept", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "accept");
  g_signal_connect_data (dialog, "response::accept", G_CALLBACK (answered_cb),
                         g_memdup2 (&asking, sizeof asking), asking_free, 0);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (asking.entry);
}

void
runn_step_question_ask (const RunnStepQuestion *question,
                        RunnStepTarget *target_take,
                        const char *text,
                        int detail)
{
  ask ((Asking){ question, target_take, detail, NULL }, text, NULL);
}

static gboolean
rename_step (RunnStepTarget *target, const char *text, int detail, GError **error)
{
  RunnEdit *edit = runn_refactor_rename (
      target->yaml, runn_yaml_locate_step (target->yaml, target->step), text, error);
  if (edit != NULL)
    runn_step_target_apply (target, edit, target->step, NULL, NULL);
  return edit != NULL;
}

static gboolean
describe_step (RunnStepTarget *target, const char *text, int detail, GError **error)
{
  g_autoptr (RunnValue) steps = runn_edit_path_new ("steps", NULL);
  g_autoptr (RunnValue) step = runn_edit_path_with_index (steps, target->step);
  g_autoptr (RunnValue) path = runn_edit_path_with_key (step, "desc");
  g_autoptr (RunnValue) desc = runn_value_new_string (text, -1);
  RunnEdit *edit;
  if (runn_edit_path_find (target->yaml, path) == NULL)
    edit = *text != '\0' ? runn_edit_insert (target->yaml, step, 0, "desc", desc, error)
                         : runn_edit_new ();
  else
    edit = *text != '\0' ? runn_edit_set (target->yaml, path, desc, error)
                         : runn_edit_remove (target->yaml, path, error);
  if (edit != NULL)
    runn_step_target_apply (target, edit, target->step, NULL, NULL);
  return edit != NULL;
}

void
runn_rename_step_dialog_show (RunnStepTarget *target_take)
{
  static const RunnStepQuestion naming = { N_ ("Rename Step"),
                                           N_ ("Whatever refers to this step follows it."),
                                           N_ ("Step Name"), N_ ("_Rename"), rename_step };
  static const RunnStepQuestion describing = {
    N_ ("Rename Step"),
    N_ ("The steps of this runbook are numbered, so the name becomes this one’s description."),
    N_ ("Step Name"), N_ ("_Rename"), describe_step
  };
  const RunnYamlNode *steps = runn_yaml_get_steps (target_take->yaml);
  gboolean is_named = steps->kind == RUNN_YAML_MAP;
  const char *name = is_named
                         ? runn_value_get_string (steps->keys[target_take->step]->value)
                         : runn_map_get_string (steps->children[target_take->step]->value, "desc");
  runn_step_question_ask (is_named ? &naming : &describing, target_take, name != NULL ? name : "",
                          0);
}

static gboolean
add_step (RunnStepTarget *target, const char *address, int starter, GError **error)
{
  int position = (int) runn_step_target_get_next_position (target);
  RunnEdit *edit =
      runn_refactor_add_starter (target->yaml, NULL, position, starter, address, error);
  if (edit != NULL)
    runn_step_target_apply (target, edit, position, NULL, NULL);
  return edit != NULL;
}

static const RunnStepQuestion base_url = {
  N_ ("Where Is Your API?"), N_ ("Give its base URL. Each request adds its path to it."),
  N_ ("Base URL"), N_ ("C_ontinue"), add_step
};
static const RunnStepQuestion service_address = {
  N_ ("Where Is the Service?"), N_ ("Give its address. Later steps of this kind will use it too."),
  N_ ("Address"), N_ ("C_ontinue"), add_step
};

static const struct
{
  RunnStarter starter;
  const char *title;
  const char *subtitle;
  const RunnStepQuestion *question;
} kinds[] = {
  { RUNN_STARTER_REQUEST, N_ ("HTTP Request"), N_ ("Call a web API and test its answer"),
    &base_url },
  { RUNN_STARTER_QUERY, N_ ("SQL Query"), N_ ("Read or change a database"), &service_address },
  { RUNN_STARTER_CALL, N_ ("gRPC Call"), N_ ("Call a method of a gRPC service"), &service_address },
  { RUNN_STARTER_BROWSE, N_ ("Browser Actions"), N_ ("Open pages, click and type"), NULL },
  { RUNN_STARTER_COMMAND, N_ ("Local Command"), N_ ("Run a program on this computer"), NULL },
  { RUNN_STARTER_REMOTE, N_ ("SSH Command"), N_ ("Run a program on another computer"),
    &service_address },
  { RUNN_STARTER_TEST, N_ ("Test Only"), N_ ("Check the results of earlier steps"), NULL },
  { RUNN_STARTER_BIND, N_ ("Bind Values"), N_ ("Name values for later steps"), NULL },
  { RUNN_STARTER_INCLUDE, N_ ("Include a Runbook"), N_ ("Run another runbook as one step"), NULL },
  { RUNN_STARTER_DUMP, N_ ("Dump a Value"), N_ ("Print it in the output"), NULL },
};

static void
kind_chosen_cb (GtkWidget *button, gpointer index)
{
  GtkRoot *dialog = gtk_widget_get_root (button);
  g_autoptr (RunnStepTarget) target = g_object_steal_data (G_OBJECT (dialog), "target");
  RunnStarter starter = kinds[GPOINTER_TO_SIZE (index)].starter;
  const RunnStepQuestion *question = kinds[GPOINTER_TO_SIZE (index)].question;
  const char *example = runn_refactor_suggest_address (target->yaml, NULL, starter);
  gtk_window_destroy (GTK_WINDOW (dialog));

  g_autoptr (GError) error = NULL;
  if (example != NULL && question != NULL)
    runn_step_question_ask (question, g_steal_pointer (&target), example, starter);
  else if (!add_step (target, NULL, starter, &error))
    runn_step_target_apply (target, NULL, -1, NULL, &error);
}

static GtkWidget *
create_kind_button (gsize index)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label",
                                               _(kinds[index].title), "xalign", 0.0, NULL));
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label",
                                _(kinds[index].subtitle), "xalign", 0.0, "css-classes",
                                   (const char *[]){ "caption", "dim-label", NULL }, NULL));
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", box, NULL);
  runn_widget_set_accessible_label (button, _(kinds[index].title));
  g_signal_connect (button, "clicked", G_CALLBACK (kind_chosen_cb), GSIZE_TO_POINTER (index));
  return button;
}

static void
paste_cb (GtkWindow *dialog)
{
  GtkWindow *window = gtk_window_get_transient_for (dialog);
  gtk_window_destroy (dialog);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.paste-curl", NULL);
}

void
runn_add_step_dialog_show (RunnStepTarget *target_take)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (RESOURCE_PATH "/ui/runn-add-step.ui");
  GtkWindow *dialog = GTK_WINDOW (gtk_builder_get_object (builder, "dialog"));
  GtkGrid *grid = GTK_GRID (gtk_builder_get_object (builder, "kinds"));
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    gtk_grid_attach (grid, create_kind_button (i), (int) i % 2, (int) i / 2, 1, 1);
  g_signal_connect_swapped (gtk_builder_get_object (builder, "paste"), "clicked",
                            G_CALLBACK (paste_cb), dialog);
  g_object_set_data_full (G_OBJECT (dialog), "target", target_take,
                          (GDestroyNotify) runn_step_target_free);
  gtk_window_set_transient_for (dialog, GTK_WINDOW (target_take->window));
  gtk_window_set_focus (dialog, gtk_grid_get_child_at (grid, 0, 0));
  gtk_window_present (dialog);
}
