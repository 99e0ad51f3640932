#include "config.h"

#include "runn-run-opener.h"

#include <glib/gi18n.h>

#include "runn-save-dialog.h"

static RunnWindow *
find_window (GtkApplication *application, const char *path)
{
  for (GList *link = gtk_application_get_windows (application); link != NULL; link = link->next)
    {
      RunnProject *project =
          RUNN_IS_WINDOW (link->data) ? runn_window_get_project (link->data) : NULL;
      const RunnPastRun *run = project ? runn_project_get_past_run (project) : NULL;
      if (run != NULL && g_str_equal (run->file->summary->path, path))
        return link->data;
    }
  return NULL;
}

static void
open_in_thread (GTask *task, gpointer object, gpointer path, GCancellable *cancellable)
{
  GError *error = NULL;
  RunnPastRun *run = runn_past_run_open (path, &error);
  if (run != NULL)
    g_task_return_pointer (task, run, (GDestroyNotify) runn_past_run_free);
  else
    g_task_return_error (task, error);
}

/* A file that was written anew under the same name takes the place of its older self. */
static void
show_run (RunnWindow *asker, RunnPastRun *run_take)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (asker));
  RunnWindow *window = find_window (application, run_take->file->summary->path);
  if (window == NULL && runn_window_get_project (asker) == NULL)
    window = asker;
  if (window == NULL)
    window = runn_window_new (application, runn_window_get_settings (asker));
  runn_window_show_past_run (window, run_take);
  gtk_window_present (GTK_WINDOW (window));
}

static gboolean
is_open (RunnWindow *window)
{
  return gtk_window_get_application (GTK_WINDOW (window)) != NULL;
}

static void
opened_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (RunnWindow) window = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnPastRun) run = g_task_propagate_pointer (G_TASK (result), &error);
  if (!is_open (window))
    return;
  gtk_widget_set_cursor (GTK_WIDGET (window), NULL);
  if (run != NULL)
    show_run (window, g_steal_pointer (&run));
  else
    runn_show_error (GTK_WIDGET (window), _("Could Not Open the Run"), error->message);
}

void
runn_open_run_file (RunnWindow *window, const char *path)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, opened_cb, g_object_ref (window));
  gtk_widget_set_cursor_from_name (GTK_WIDGET (window), "progress");
  g_task_set_task_data (task, g_strdup (path), g_free);
  g_task_run_in_thread (task, open_in_thread);
}

static void
copy_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  char **paths = data;
  GError *error = NULL;
  g_autoptr (GMappedFile) source = g_mapped_file_new (paths[0], FALSE, &error);
  if (source != NULL && runn_file_save (paths[1], g_mapped_file_get_contents (source),
                                        g_mapped_file_get_length (source), &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
saved_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (RunnWindow) window = user_data;
  g_autoptr (GError) error = NULL;
  gboolean is_saved = g_task_propagate_boolean (G_TASK (result), &error);
  if (!is_open (window))
    return;
  if (is_saved)
    runn_window_show_toast (window, _("Run saved"));
  else
    runn_show_error (GTK_WIDGET (window), _("Could Not Save the Run"), error->message);
}

void
runn_save_run_file (RunnWindow *window, const char *source, const char *path)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, saved_cb, g_object_ref (window));
  g_task_set_task_data (task, g_strdupv ((char *[]){ (char *) source, (char *) path, NULL }),
                        (GDestroyNotify) g_strfreev);
  g_task_run_in_thread (task, copy_in_thread);
}
