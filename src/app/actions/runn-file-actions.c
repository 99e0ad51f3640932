#include "config.h"

#include "runn-actions.h"

#include "runn-save-dialog.h"

/* The document in front, if it has a text to save. */
static RunnDocument *
get_document (RunnWindow *window)
{
  RunnEditorPage *page = runn_actions_get_page (window);
  RunnDocument *document = page ? runn_editor_page_get_document (page) : NULL;
  RunnDocumentState state = document ? runn_document_get_state (document) : RUNN_DOCUMENT_LOADING;
  return state == RUNN_DOCUMENT_READY || state == RUNN_DOCUMENT_CONFLICT ? document : NULL;
}

static void
save_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (GPtrArray) documents = g_ptr_array_new ();
  if (get_document (window) != NULL)
    g_ptr_array_add (documents, get_document (window));
  runn_save_documents_async (window, documents, NULL, NULL);
}

static void
save_as_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  if (get_document (window) != NULL)
    runn_save_document_as (window, get_document (window));
}

static void
save_all_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (GPtrArray) unsaved = runn_project_dup_unsaved (runn_window_get_project (window));
  runn_save_documents_async (window, unsaved, NULL, NULL);
}

static void
close_tab_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  runn_editor_pane_close_page (runn_workbench_get_editor (runn_window_get_workbench (window)));
}

static void
update (RunnWindow *window)
{
  RunnProject *project = runn_window_get_project (window);
  g_autoptr (GPtrArray) unsaved = project ? runn_project_dup_unsaved (project) : NULL;
  runn_actions_enable (window, "save", project != NULL);
  runn_actions_enable (window, "save-as", project != NULL);
  runn_actions_enable (window, "save-all", unsaved != NULL && unsaved->len > 0);
  runn_actions_enable (window, "close-tab", project != NULL);
}

static const GActionEntry entries[] = {
  { .name = "save", .activate = save_cb },
  { .name = "save-as", .activate = save_as_cb },
  { .name = "save-all", .activate = save_all_cb },
  { .name = "close-tab", .activate = close_tab_cb },
};

static const char *const accelerators[][2] = {
  { "win.save", "<Control>s" },
  { "win.save-as", "<Control><Shift>s" },
  { "win.save-all", "<Control><Alt>s" },
  { "win.close-tab", "<Control>w" },
  { NULL },
};

const RunnActionTopic runn_file_actions = { entries, G_N_ELEMENTS (entries), accelerators, NULL,
                                            update };
