#include "config.h"

#include "support.h"

#include <glib/gstdio.h>

#include "runn-application.h"
#include "runn-installation.h"
#include "runn-state.h"

#define PATIENCE (G_GINT64_CONSTANT (60) * G_USEC_PER_SEC)

static RunnApplication *application;
static char *home;

static void
remove_tree (const char *path)
{
  g_autoptr (GDir) directory =
      g_file_test (path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open (path, 0, NULL);
  for (const char *name; directory != NULL && (name = g_dir_read_name (directory)) != NULL;)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);
      remove_tree (child);
    }
  g_remove (path);
}

static gboolean
wake_cb (gpointer user_data)
{
  return G_SOURCE_CONTINUE;
}

void
desk_init (int *argc, char ***argv)
{
  g_autofree char *scratch = g_dir_make_tmp ("runn-desk-XXXXXX", NULL);
  home = realpath (scratch, NULL);
  g_setenv ("HOME", home, TRUE);
  g_unsetenv ("XDG_DATA_HOME");
  g_unsetenv ("XDG_CONFIG_HOME");
  g_unsetenv ("XDG_STATE_HOME");
  g_test_init (argc, argv, NULL);

  runn_installation_init (BUILD_ROOT);
  application = runn_application_new ();
  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
  g_timeout_add (10, wake_cb, NULL); /* some conditions change with no event here */
}

static void
open_window (Desk *desk)
{
  /* Most tests want a failed run to end. */
  g_settings_set_boolean (runn_application_get_settings (application), "pause-on-failure", FALSE);
  desk->window =
      runn_window_new (GTK_APPLICATION (application), runn_application_get_settings (application));
  g_object_add_weak_pointer (G_OBJECT (desk->window), (gpointer *) &desk->window);
  gtk_window_present (GTK_WINDOW (desk->window));
}

static void
close_window (Desk *desk)
{
  if (desk->window != NULL)
    gtk_window_destroy (GTK_WINDOW (desk->window));
  WAIT_UNTIL (desk->window == NULL);
}

static void
set_up (Desk *desk, gconstpointer unused)
{
  desk->directory = g_mkdtemp (g_build_filename (home, "folder-XXXXXX", NULL));
  open_window (desk);
}

static void
tear_down (Desk *desk, gconstpointer unused)
{
  close_window (desk);
  g_free (desk->directory);
}

void
desk_add_test (const char *path, void (*test) (Desk *desk, gconstpointer unused))
{
  g_test_add (path, Desk, NULL, set_up, test, tear_down);
}

int
desk_run_tests (void)
{
  int status = g_test_run ();
  runn_state_flush ();
  remove_tree (home);
  return status;
}

const char *
desk_get_program (void)
{
  return BUILD_ROOT "/runn-desk";
}

void
desk_iterate (gint64 since, const char *awaited)
{
  if (g_get_monotonic_time () - since > PATIENCE)
    g_error ("gave up waiting at %s", awaited);
  g_main_context_iteration (NULL, TRUE);
}

void
desk_write (Desk *desk, const char *name, const char *contents)
{
  g_autofree char *path = g_build_filename (desk->directory, name, NULL);
  g_autofree char *parent = g_path_get_dirname (path);
  g_mkdir_with_parents (parent, 0700);
  g_assert_true (
      g_file_set_contents_full (path, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
}

char *
desk_read (Desk *desk, const char *name)
{
  g_autofree char *path = g_build_filename (desk->directory, name, NULL);
  char *contents = NULL;
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  return contents;
}

void
desk_sh (Desk *desk, const char *command)
{
  int status;
  g_assert_true (g_spawn_sync (desk->directory, (char *[]){ "sh", "-ec", (char *) command, NULL },
                               NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                               NULL, NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
}

void
desk_reopen (Desk *desk)
{
  close_window (desk);
  open_window (desk);
  desk_open (desk);
}

RunnProject *
desk_project (Desk *desk)
{
  WAIT_UNTIL (runn_window_get_project (desk->window) != NULL &&
              runn_project_is_listed (runn_window_get_project (desk->window)));
  return runn_window_get_project (desk->window);
}

void
desk_open (Desk *desk)
{
  g_autoptr (GFile) folder = g_file_new_for_path (desk->directory);
  runn_window_open (desk->window, folder);
  desk_project (desk);
}

static RunnItem *
find_child (RunnItem *item, const char *name)
{
  for (guint i = 0; i < runn_item_get_child_count (item); i++)
    if (g_str_equal (runn_item_get_name (runn_item_get_child (item, i)), name))
      return runn_item_get_child (item, i);
  return NULL;
}

RunnItem *
desk_find (Desk *desk, const char *place)
{
  g_auto (GStrv) names = g_strsplit_set (place, "/:", -1);
  RunnItem *item = runn_project_get_root (desk_project (desk));
  for (char **name = names; item != NULL && *name != NULL; name++)
    item = find_child (item, *name);
  return item;
}

RunnItem *
desk_select (Desk *desk, const char *place)
{
  WAIT_UNTIL (desk_find (desk, place) != NULL);
  RunnItem *item = desk_find (desk, place);
  runn_item_selection_set (runn_project_get_selection (desk_project (desk)), item,
                           RUNN_SELECTED_BY_COMMAND);
  return item;
}

RunnItem *
desk_selected (Desk *desk)
{
  return runn_item_selection_get (runn_project_get_selection (desk_project (desk)));
}

RunnDocument *
desk_document (Desk *desk)
{
  RunnEditorPane *editor = runn_workbench_get_editor (runn_window_get_workbench (desk->window));
  RunnDocument *document = runn_editor_page_get_document (runn_editor_pane_get_page (editor));
  WAIT_UNTIL (runn_document_get_state (document) != RUNN_DOCUMENT_LOADING);
  return document;
}

gboolean
desk_has_text (RunnDocument *document, const char *text)
{
  return g_str_equal (runn_text_get_data (runn_document_get_text (document)), text);
}

gboolean
desk_has_tab (Desk *desk, const char *name)
{
  RunnEditorPage *page = runn_editor_pane_get_page (
      runn_workbench_get_editor (runn_window_get_workbench (desk->window)));
  g_autofree char *path = g_build_filename (desk->directory, name, NULL);
  return page != NULL &&
         g_str_equal (runn_document_get_path (runn_editor_page_get_document (page)), path);
}

void
desk_type (Desk *desk, const char *after, const char *text)
{
  GtkTextBuffer *buffer = runn_document_get_buffer (desk_document (desk));
  GtkTextIter start, at;
  gtk_text_buffer_get_start_iter (buffer, &start);
  g_assert_true (gtk_text_iter_forward_search (&start, after, 0, NULL, &at, NULL));
  gtk_text_buffer_insert_interactive (buffer, &at, text, -1, TRUE);
}

void
desk_activate (Desk *desk, const char *detailed_action)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;
  g_assert_true (g_action_parse_detailed_name (detailed_action, &name, &target, NULL));
  g_assert_true (g_action_group_get_action_enabled (G_ACTION_GROUP (desk->window), name));
  g_action_group_activate_action (G_ACTION_GROUP (desk->window), name, target);
}

gboolean
desk_is_running (Desk *desk)
{
  return runn_run_model_get_state (runn_project_get_run (desk_project (desk))) != RUNN_RUN_IDLE;
}

void
desk_run (Desk *desk, const char *action)
{
  desk_activate (desk, action);
  g_assert_true (desk_is_running (desk));
  WAIT_UNTIL (!desk_is_running (desk));
}

typedef gboolean (*Matcher) (GtkWidget *widget, const char *text);

static GtkWidget *
find_within (GtkWidget *widget, Matcher matches, const char *text)
{
  GtkWidget *found = matches (widget, text) ? widget : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_within (child, matches, text);
  return found;
}

static GtkWidget *
find_widget (Matcher matches, const char *text)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();
  GtkWidget *found = NULL;
  for (GList *link = windows; link != NULL && found == NULL; link = link->next)
    found = find_within (link->data, matches, text);
  return found;
}

static char *
dup_text (GtkWidget *widget)
{
  char *text = NULL;
  if (GTK_IS_LABEL (widget))
    text = g_strdup (gtk_label_get_text (GTK_LABEL (widget)));
  else if (GTK_IS_EDITABLE (widget) || GTK_IS_INSCRIPTION (widget))
    g_object_get (widget, "text", &text, NULL);
  else if (GTK_IS_TEXT_VIEW (widget) && !gtk_widget_get_ancestor (widget, RUNN_TYPE_EDITOR_PAGE))
    g_object_get (gtk_text_view_get_buffer (GTK_TEXT_VIEW (widget)), "text", &text, NULL);
  return text;
}

static gboolean
is_showing (GtkWidget *widget, const char *text)
{
  g_autofree char *own = gtk_widget_get_mapped (widget) ? dup_text (widget) : NULL;
  return own != NULL && strstr (own, text) != NULL;
}

static gboolean
is_holding (GtkWidget *widget, const char *text)
{
  /* GTK keeps the last tooltip that the pointer rested on, after its widget has dropped it. */
  GtkNative *surface = gtk_widget_get_native (widget);
  if (surface != NULL && g_str_equal (G_OBJECT_TYPE_NAME (surface), "GtkTooltipWindow") &&
      !gtk_widget_get_mapped (widget))
    return FALSE;

  g_autofree char *own = dup_text (widget);
  const char *tooltip = gtk_widget_get_tooltip_text (widget);
  return (own != NULL && strstr (own, text)) || (tooltip != NULL && strstr (tooltip, text));
}

static gboolean
is_button_label (GtkWidget *widget, const char *text)
{
  return is_showing (widget, text) && gtk_widget_get_ancestor (widget, GTK_TYPE_BUTTON) != NULL;
}

gboolean
desk_shows (const char *text)
{
  return find_widget (is_showing, text) != NULL;
}

gboolean
desk_holds (const char *text)
{
  return find_widget (is_holding, text) != NULL;
}

void
desk_click (const char *label)
{
  WAIT_UNTIL (find_widget (is_button_label, label) != NULL);
  g_signal_emit_by_name (
      gtk_widget_get_ancestor (find_widget (is_button_label, label), GTK_TYPE_BUTTON), "clicked");
}

static gboolean
is_of_type (GtkWidget *widget, const char *type_name)
{
  return gtk_widget_get_mapped (widget) && g_str_equal (G_OBJECT_TYPE_NAME (widget), type_name);
}

gpointer
desk_widget (const char *type_name)
{
  WAIT_UNTIL (find_widget (is_of_type, type_name) != NULL);
  return find_widget (is_of_type, type_name);
}

gpointer
desk_focus (gpointer window)
{
  WAIT_UNTIL (gtk_window_get_focus (window) != NULL);
  return gtk_window_get_focus (window);
}

static gboolean
is_entry (GtkWidget *widget, const char *placeholder)
{
  const char *own =
      GTK_IS_ENTRY (widget) ? gtk_entry_get_placeholder_text (GTK_ENTRY (widget)) : NULL;
  return GTK_IS_ENTRY (widget) && gtk_widget_get_mapped (widget) &&
         g_str_equal (own ? own : "", placeholder);
}

GtkEditable *
desk_entry (const char *placeholder)
{
  WAIT_UNTIL (find_widget (is_entry, placeholder) != NULL);
  return GTK_EDITABLE (find_widget (is_entry, placeholder));
}
