#include "config.h"

#include "runn-step-target.h"

#include <glib/gi18n.h>

#include "runn-actions.h"
#include "runn-error.h"
#include "runn-save-dialog.h"

char *
runn_dup_refusal (RunnProject *project, const GError *error)
{
  g_autofree char *text = project != NULL ? runn_project_dup_masked (project, error->message)
                                          : g_utf8_make_valid (error->message, -1);
  if (*text == '\0')
    return g_steal_pointer (&text);
  char initial[8] = "";
  g_unichar_to_utf8 (g_unichar_totitle (g_utf8_get_char (text)), initial);
  return g_strconcat (initial, g_utf8_next_char (text), NULL);
}

char *
runn_describe_lifted (RunnValue *variables)
{
  gsize count = runn_value_get_length (variables);
  g_autoptr (GString) names = g_string_new (NULL);
  for (gsize i = 0; i < count; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                            runn_value_get_string (runn_map_get_key (variables, i)));
  return g_strdup_printf (
      ngettext (
          "%s is remembered only while this folder is open. Set it in the environment to run later or elsewhere.",
          "%s are remembered only while this folder is open. Set them in the environment to run later or elsewhere.",
          count),
      names->str);
}

static void
refuse (RunnWindow *window, const GError *error)
{
  g_autofree char *text = runn_dup_refusal (runn_window_get_project (window), error);
  runn_show_error (GTK_WIDGET (window), _("Could Not Change the Runbook"), text);
}

static RunnYaml *
read_contents (const char *contents)
{
  g_autoptr (GBytes) bytes = g_bytes_new (contents, strlen (contents));
  g_autoptr (RunnText) text = runn_text_new ("", bytes);
  return runn_yaml_read (text, NULL, NULL, NULL);
}

RunnStepTarget *
runn_step_target_new (RunnWindow *window)
{
  RunnEditorPage *page = runn_actions_get_page (window);
  g_autoptr (GError) error = NULL;
  RunnYaml *yaml = page != NULL
                       ? runn_document_read_runbook (runn_editor_page_get_document (page), &error)
                       : NULL;
  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED))
    {
      if (error->domain == RUNN_ERROR)
        g_prefix_error (&error, "%s\n", _("The text has a mistake that must be mended first:"));
      refuse (window, error);
      return NULL;
    }

  RunnStepTarget *self = g_new0 (RunnStepTarget, 1);
  self->window = window;
  self->page = yaml != NULL ? g_object_ref (page) : NULL;
  self->yaml = yaml != NULL ? runn_yaml_ref (yaml) : read_contents ("");
  self->step = yaml != NULL ? runn_step_cursor_get (page, runn_window_get_project (window)) : -1;
  return self;
}

RunnStepTarget *
runn_step_target_new_for_step (RunnWindow *window)
{
  g_autoptr (RunnStepTarget) self = runn_step_target_new (window);
  if (self != NULL && self->step < 0)
    runn_window_show_toast (window, _("Select a step first"));
  return self != NULL && self->step >= 0 ? g_steal_pointer (&self) : NULL;
}

void
runn_step_target_free (RunnStepTarget *self)
{
  g_clear_object (&self->page);
  runn_yaml_unref (self->yaml);
  g_free (self);
}

guint
runn_step_target_get_next_position (const RunnStepTarget *self)
{
  return self->step >= 0 ? (guint) self->step + 1 : runn_yaml_count_steps (self->yaml);
}

/* Never replaces a file. */
static GFile *
create_runbook (const char *directory, const char *contents, GError **error)
{
  for (guint number = 1;; number++)
    {
      g_autofree char *name =
          number == 1 ? g_strdup ("scenario.yml") : g_strdup_printf ("scenario-%u.yml", number);
      g_autoptr (GFile) file = g_file_new_build_filename (directory, name, NULL);
      g_autoptr (GFileOutputStream) stream = g_file_create (file, G_FILE_CREATE_NONE, NULL, error);
      if (stream != NULL)
        return g_output_stream_write_all (G_OUTPUT_STREAM (stream), contents, strlen (contents),
                                          NULL, NULL, error)
                   ? g_steal_pointer (&file)
                   : NULL;
      if (!g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_EXISTS))
        return NULL;
      g_clear_error (error);
    }
}

static void
listed_cb (RunnProject *project, RunnEditorPage *page)
{
  RunnDocument *document = runn_editor_page_get_document (page);
  if (runn_item_find (runn_project_get_root (project), runn_document_get_path (document)) == NULL)
    return;
  g_signal_handlers_disconnect_by_func (project, listed_cb, page);
  if (gtk_widget_get_mapped (GTK_WIDGET (page)))
    runn_editor_page_select_at_cursor (page);
}

void
runn_step_target_resume (RunnWindow *window)
{
  RunnProject *project = runn_window_get_project (window);
  g_autoptr (RunnValue) pending =
      project != NULL ? g_object_steal_data (G_OBJECT (window), "new-runbook") : NULL;
  if (pending == NULL)
    return;

  const char *contents = runn_map_get_string (pending, "contents");
  g_autoptr (GError) error = NULL;
  runn_project_add_variables (project, runn_map_get (pending, "variables"));
  g_autoptr (GFile) file = create_runbook (runn_project_get_directory (project), contents, &error);
  if (file == NULL)
    {
      runn_show_error (GTK_WIDGET (window), _("Could Not Create Runbook"), error->message);
      return;
    }

  g_autoptr (RunnYaml) yaml = read_contents (contents);
  guint count = runn_yaml_count_steps (yaml);
  guint line = 0;
  if (count > 0)
    runn_text_locate (runn_yaml_get_text (yaml), runn_yaml_locate_step (yaml, count - 1), &line,
                      NULL);
  runn_project_show_place (project, g_file_peek_path (file), line, 0);
  g_signal_connect_object (project, "listed", G_CALLBACK (listed_cb),
                           runn_actions_get_page (window), 0);
}

static void
folder_chosen_cb (GtkFileChooser *chooser, int response, RunnWindow *window)
{
  g_autoptr (GFile) folder = gtk_file_chooser_get_file (chooser);
  if (response == GTK_RESPONSE_ACCEPT && folder != NULL)
    runn_window_open (window, folder);
  else
    g_object_set_data (G_OBJECT (window), "new-runbook", NULL);
  g_object_unref (chooser);
}

static void
begin_runbook (RunnWindow *window, RunnText *text, RunnValue *variables)
{
  g_object_set_data_full (G_OBJECT (window), "new-runbook",
                          runn_map_new (RUNN_ROLE_NONE, "contents",
                                        runn_value_new_string (runn_text_get_data (text), -1),
                                        "variables", runn_value_ref_if_set (variables), NULL),
                          (GDestroyNotify) runn_value_unref);
  runn_step_target_resume (window);
  if (runn_window_get_project (window) != NULL)
    return;
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new (_("Choose a Folder for the Runbook"), GTK_WINDOW (window),
                                      GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("_Select"), NULL);
  g_signal_connect_object (chooser, "response", G_CALLBACK (folder_chosen_cb), window, 0);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

gboolean
runn_step_target_apply (const RunnStepTarget *self,
                        RunnEdit *edit_take,
                        int step,
                        RunnValue *variables,
                        GError *const *refusal)
{
  g_autoptr (RunnEdit) edit = edit_take;
  RunnText *text = runn_yaml_get_text (self->yaml);
  if (edit == NULL)
    {
      refuse (self->window, *refusal);
      return FALSE;
    }
  if (self->page == NULL)
    {
      g_autoptr (RunnText) contents = runn_edit_apply (edit, text);
      begin_runbook (self->window, contents, variables);
      return TRUE;
    }
  if (!runn_document_apply (runn_editor_page_get_document (self->page), text, edit))
    {
      runn_window_show_toast (self->window, _("The runbook changed meanwhile, so try again"));
      return FALSE;
    }
  RunnProject *project = runn_window_get_project (self->window);
  runn_project_add_variables (project, variables);
  runn_step_cursor_set (self->page, project, step);
  return TRUE;
}
