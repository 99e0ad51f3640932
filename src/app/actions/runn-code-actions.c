#include "config.h"

#include "runn-actions.h"

#include <glib/gi18n.h>

#include "runn-definition.h"
#include "runn-fix-menu.h"
#include "runn-references.h"
#include "runn-rename-popover.h"
#include "runn-review.h"
#include "runn-typing.h"

/* The tab in front, shown as text, if it holds YAML. */
static RunnEditorPage *
get_page (RunnWindow *window)
{
  runn_actions_show_text (window);
  RunnEditorPage *page = runn_actions_get_page (window);
  RunnDocument *document = page ? runn_editor_page_get_document (page) : NULL;
  return document && runn_is_yaml_name (runn_document_get_path (document)) ? page : NULL;
}

static void
ask (RunnWindow *window,
     RunnAnswerFunc answer,
     GDestroyNotify free_answer,
     RunnAnsweredFunc answered)
{
  RunnEditorPage *page = get_page (window);
  if (page == NULL)
    return;
  RunnQuery *query = runn_query_new (runn_editor_page_get_document (page));
  query->snapshot = runn_project_take_snapshot (runn_window_get_project (window));
  runn_query_ask (query, answer, free_answer, answered, page);
}

/* The window of @page, or NULL if the answer is of no use: it is too late, or the YAML is broken.
 */
static RunnWindow *
accept_answer (RunnEditorPage *page, RunnQuery *query)
{
  if (!gtk_widget_get_mapped (GTK_WIDGET (page)) ||
      !runn_document_has_text (runn_editor_page_get_document (page), query->text))
    return NULL;
  RunnWindow *window = RUNN_WINDOW (gtk_widget_get_root (GTK_WIDGET (page)));
  if (query->error == NULL)
    return window;
  runn_window_show_toast (window, _("Mend the YAML error in this file first"));
  return NULL;
}

static void
offer_fixes (gpointer page, RunnQuery *query)
{
  RunnWindow *window = accept_answer (page, query);
  if (window != NULL && !runn_fix_menu_show (page, runn_window_get_project (window), query->answer))
    runn_window_show_toast (window, _("There is no quick fix for this line"));
}

static void
quick_fix_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ask (window, runn_review_find_notices, (GDestroyNotify) g_ptr_array_unref, offer_fixes);
}

typedef struct
{
  GPtrArray *edits;
  guint count;
} Fixes;

static void
fixes_free (gpointer data)
{
  g_autofree Fixes *fixes = data;
  g_ptr_array_unref (fixes->edits);
}

static gpointer
find_fixes (RunnQuery *query)
{
  g_autoptr (GPtrArray) notices = runn_review_find_notices (query);
  if (notices->len == 0) /* as in any YAML that is no runbook */
    return NULL;
  g_autoptr (RunnLoader) loader = runn_query_create_loader (query);
  Fixes *fixes = g_new (Fixes, 1);
  fixes->edits = runn_diagnostics_collect_fixes (query->text, loader, &fixes->count);
  return fixes;
}

static void
make_fixes (gpointer page, RunnQuery *query)
{
  RunnWindow *window = accept_answer (page, query);
  const Fixes *fixes = query->answer;
  if (window == NULL)
    return;
  if (fixes == NULL || fixes->count == 0)
    {
      runn_window_show_toast (window, _("There is nothing to fix automatically"));
      return;
    }

  RunnDocument *document = runn_editor_page_get_document (page);
  gtk_text_buffer_begin_user_action (runn_document_get_buffer (document));
  for (guint i = 0; i < fixes->edits->len; i++)
    runn_document_apply (document, runn_document_get_text (document), fixes->edits->pdata[i]);
  gtk_text_buffer_end_user_action (runn_document_get_buffer (document));
  g_autofree char *text = g_strdup_printf (
      ngettext ("Fixed %u problem", "Fixed %u problems", fixes->count), fixes->count);
  runn_window_show_toast (window, text);
}

static void
fix_all_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ask (window, find_fixes, fixes_free, make_fixes);
}

static RunnOutline *
create_outline (RunnQuery *query)
{
  g_autoptr (RunnYaml) yaml = runn_yaml_read (query->text, NULL, NULL, &query->error);
  return yaml ? runn_outline_new (yaml) : NULL;
}

static gpointer
find_definition (RunnQuery *query)
{
  g_autoptr (RunnOutline) outline = create_outline (query);
  return outline ? runn_definition_find (outline, query->span.start) : NULL;
}

static void
show_definition (gpointer page, RunnQuery *query)
{
  RunnWindow *window = accept_answer (page, query);
  const RunnDefinition *definition = query->answer;
  if (window == NULL)
    return;
  if (definition == NULL)
    {
      runn_window_show_toast (window, _("No definition found"));
      return;
    }

  guint line = 0, column = 0;
  if (definition->path == NULL)
    runn_text_locate (query->text, definition->span.start, &line, &column);
  runn_project_show_place (runn_window_get_project (window),
                           definition->path ? definition->path : runn_text_get_path (query->text),
                           line, column);
  runn_editor_page_select_at_cursor (runn_actions_get_page (window));
}

static void
go_to_definition_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ask (window, find_definition, (GDestroyNotify) runn_definition_free, show_definition);
}

static gpointer
find_name (RunnQuery *query)
{
  g_autoptr (RunnOutline) outline = create_outline (query);
  g_autoptr (GArray) references = outline ? runn_references_collect (outline) : NULL;
  const RunnReference *found =
      outline ? runn_references_find_at (references, query->span.start) : NULL;
  return found ? g_strdup (found->name) : NULL;
}

static void
ask_for_name (gpointer page, RunnQuery *query)
{
  RunnWindow *window = accept_answer (page, query);
  if (window != NULL && query->answer != NULL)
    runn_rename_popover_show (page, query->answer, query->span.start);
  else if (window != NULL)
    runn_window_show_toast (window, _("Put the cursor on the name of a step, variable or runner"));
}

static void
rename_symbol_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ask (window, find_name, g_free, ask_for_name);
}

static void
toggle_comment_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  RunnEditorPage *page = get_page (window);
  if (page == NULL)
    return;
  RunnDocument *document = runn_editor_page_get_document (page);
  RunnText *text = runn_document_get_text (document);
  g_autoptr (RunnEdit) edit =
      runn_typing_toggle_comment (text, runn_document_get_selection (document));
  runn_document_apply (document, text, edit);
}

static void
complete_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  RunnEditorPage *page = get_page (window);
  if (page == NULL)
    return;
  GtkSourceView *view = runn_editor_page_get_view (page);
  GtkSourceCompletion *completion = gtk_source_view_get_completion (view);
  gtk_widget_grab_focus (GTK_WIDGET (view));
  /* Blocking drops a list that came unasked, so that a full one takes its place. */
  gtk_source_completion_block_interactive (completion);
  gtk_source_completion_unblock_interactive (completion);
  gtk_source_completion_show (completion);
}

static const GActionEntry entries[] = {
  { .name = "complete", .activate = complete_cb },
  { .name = "quick-fix", .activate = quick_fix_cb },
  { .name = "fix-all", .activate = fix_all_cb },
  { .name = "go-to-definition", .activate = go_to_definition_cb },
  { .name = "rename-symbol", .activate = rename_symbol_cb },
  { .name = "toggle-comment", .activate = toggle_comment_cb },
};

static void
update (RunnWindow *window)
{
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    runn_actions_enable (window, entries[i].name, runn_window_get_project (window) != NULL);
}

/* Their keys work only in the text; see runn-assistance.c. */
static const char *const accelerators[][2] = { { NULL } };

const RunnActionTopic runn_code_actions = { entries, G_N_ELEMENTS (entries), accelerators, NULL,
                                            update };
