#include "config.h"

#include "runn-actions.h"

#include <glib/gi18n.h>

#include "runn-change-views.h"
#include "runn-head-diff.h"
#include "runn-save-dialog.h"

static RunnDocument *
get_document (RunnWindow *window)
{
  RunnEditorPage *page = runn_actions_get_page (window);
  return page ? runn_editor_page_get_document (page) : NULL;
}

/* NULL, once the user is told why, unless there are changes. */
static RunnHeadDiff *
take_changes (RunnWindow *window, GAsyncResult *result)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnHeadDiff) diff = runn_head_diff_finish (result, &error);
  if (get_document (window) == NULL)
    return NULL;
  if (diff == NULL)
    runn_show_error (GTK_WIDGET (window), _("Could Not Read the Last Commit"), error->message);
  else if (diff->head == NULL)
    runn_window_show_toast (window, _("This file is not in the last commit"));
  else if (diff->hunks->len == 0)
    runn_window_show_toast (window, _("No changes since the last commit"));
  else
    return g_steal_pointer (&diff);
  return NULL;
}

static void
show_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (RunnWindow) window = user_data;
  g_autoptr (RunnHeadDiff) diff = take_changes (window, result);
  if (diff == NULL)
    return;
  g_autofree char *name = g_filename_display_basename (runn_text_get_path (diff->text));
  g_autofree char *patch = runn_project_dup_masked (runn_window_get_project (window), diff->patch);
  runn_show_patch (GTK_WINDOW (window), name, patch);
}

static void
revert_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (RunnWindow) window = user_data;
  g_autoptr (RunnHeadDiff) diff = take_changes (window, result);
  RunnDocument *document = get_document (window);
  if (diff == NULL || runn_document_get_text (document) != diff->text)
    return;
  if (!g_utf8_validate_len (runn_text_get_data (diff->head), runn_text_get_length (diff->head),
                            NULL))
    {
      runn_window_show_toast (window, _("The committed file is not UTF-8 text"));
      return;
    }

  const RunnHunk *hunk = runn_head_diff_find_hunk (diff, runn_document_get_cursor_line (document));
  g_autoptr (RunnEdit) edit = hunk ? runn_changes_revert_hunk (diff->head, diff->text, hunk) : NULL;
  if (edit != NULL)
    runn_document_apply (document, diff->text, edit);
  else
    runn_window_show_toast (window, _("Put the cursor on a changed line first"));
}

static void
compare_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  RunnDocument *document = get_document (window);
  RunnDocumentState state = runn_document_get_state (document);
  if (state == RUNN_DOCUMENT_LOADING || state == RUNN_DOCUMENT_UNREADABLE)
    return;
  gboolean shows = action == runn_actions_get (window, "show-changes");
  runn_head_diff_async (runn_document_get_text (document),
                        shows ? runn_project_take_snapshot (runn_window_get_project (window))
                              : NULL,
                        NULL, shows ? show_cb : revert_cb, g_object_ref (window));
}

static const GActionEntry entries[] = {
  { .name = "show-changes", .activate = compare_cb },
  { .name = "revert-change", .activate = compare_cb },
};

static void
update (RunnWindow *window)
{
  gboolean can_compare =
      get_document (window) != NULL &&
      runn_repository_exists (runn_project_get_repository (runn_window_get_project (window)));
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    runn_actions_enable (window, entries[i].name, can_compare);
}

static const char *const accelerators[][2] = {
  { "win.show-changes", "<Control><Alt>g" },
  { "win.revert-change", "<Control><Alt>z" },
  { NULL },
};

const RunnActionTopic runn_change_actions = { entries, G_N_ELEMENTS (entries), accelerators, NULL,
                                              update };
