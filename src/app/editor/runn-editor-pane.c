#include "config.h"

#include "runn-editor-pane.h"

#include <glib/gi18n.h>

#include "runn-change-gutter.h"
#include "runn-file-bar.h"
#include "runn-save-dialog.h"
#include "runn-tab-list.h"

#define STORE_DELAY_MS 1000

struct _RunnEditorPane
{
  AdwBin parent_instance;
  RunnProject *project;
  gboolean is_switching; /* tabs are being changed by us */
  gboolean is_restored;
  guint store_source;

  GtkInfoBar *file_bar;
  RunnFindBar *find_bar;
  GtkBox *bars;
  GtkWidget *tools;
  GtkStack *stack;
  AdwTabView *tabs;
};

G_DEFINE_FINAL_TYPE (RunnEditorPane, runn_editor_pane, ADW_TYPE_BIN)

static guint page_changed_signal;

static RunnEditorPage *
get_page (AdwTabPage *tab)
{
  return RUNN_EDITOR_PAGE (adw_tab_page_get_child (tab));
}

static RunnDocument *
get_document (AdwTabPage *tab)
{
  return runn_editor_page_get_document (get_page (tab));
}

static RunnTab
describe_tab (AdwTabPage *tab)
{
  GtkTextBuffer *buffer = runn_document_get_buffer (get_document (tab));
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  return (RunnTab){ g_strdup (runn_document_get_path (get_document (tab))),
                    gtk_text_iter_get_line (&cursor) + 1,
                    gtk_text_iter_get_line_offset (&cursor) + 1, adw_tab_page_get_selected (tab) };
}

static void
store_tabs (gpointer user_data)
{
  RunnEditorPane *self = user_data;
  g_autoptr (GArray) tabs = runn_tab_list_new ();
  self->store_source = 0;
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      RunnTab tab = describe_tab (adw_tab_view_get_nth_page (self->tabs, i));
      g_array_append_val (tabs, tab);
    }
  runn_tab_list_store (runn_project_get_directory (self->project), tabs);
}

static void
queue_store (RunnEditorPane *self)
{
  if (self->is_restored && self->store_source == 0)
    self->store_source = g_timeout_add_once (STORE_DELAY_MS, store_tabs, self);
}

static void
update_bars (RunnEditorPane *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);
  runn_file_bar_show (self->file_bar, tab ? get_document (tab) : NULL);
  runn_find_bar_set_view (self->find_bar, tab ? runn_editor_page_get_view (get_page (tab)) : NULL);
}

static void
update_tabs (RunnEditorPane *self)
{
  int count = adw_tab_view_get_n_pages (self->tabs);
  gtk_stack_set_visible_child_name (self->stack, count > 0 ? "tabs" : "empty");
  for (int i = 0; i < count; i++)
    {
      AdwTabPage *tab = adw_tab_view_get_nth_page (self->tabs, i);
      const char *path = runn_document_get_path (get_document (tab));
      g_autofree char *name = g_filename_display_basename (path);
      g_autofree char *title =
          g_strconcat (runn_document_is_modified (get_document (tab)) ? "• " : "", name, NULL);
      g_autofree char *place = g_filename_display_name (
          runn_path_skip_directory (path, runn_project_get_directory (self->project)));
      g_autofree char *tooltip = g_markup_escape_text (place, -1);
      adw_tab_page_set_title (tab, title);
      adw_tab_page_set_tooltip (tab, tooltip);
    }
  update_bars (self);
  queue_store (self);
}

static AdwTabPage *
find_tab (RunnEditorPane *self, RunnDocument *document)
{
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    if (get_document (adw_tab_view_get_nth_page (self->tabs, i)) == document)
      return adw_tab_view_get_nth_page (self->tabs, i);
  return NULL;
}

static void
close_unedited (RunnEditorPane *self, const char *path, AdwTabPage *heir)
{
  for (int i = adw_tab_view_get_n_pages (self->tabs) - 1; i >= 0; i--)
    {
      AdwTabPage *tab = adw_tab_view_get_nth_page (self->tabs, i);
      if (tab == heir || runn_document_is_modified (get_document (tab)) ||
          !runn_path_is_within (runn_document_get_path (get_document (tab)), path))
        continue;
      if (heir != NULL && adw_tab_page_get_selected (tab))
        adw_tab_view_set_selected_page (self->tabs, heir);
      adw_tab_view_close_page (self->tabs, tab);
    }
}

void
runn_editor_pane_close_unedited (RunnEditorPane *self, const char *path)
{
  close_unedited (self, path, NULL);
}

/* A file has a second tab only while both hold edits. */
static void
close_twins (RunnEditorPane *self, RunnDocument *document)
{
  AdwTabPage *tab = find_tab (self, document);
  if (tab != NULL)
    close_unedited (self, runn_document_get_path (document), tab);
}

static void
moved_cb (RunnDocument *document, const char *old_path, RunnEditorPane *self)
{
  close_twins (self, document);
}

static AdwTabPage *
ensure_tab (RunnEditorPane *self, RunnDocument *document)
{
  AdwTabPage *tab = find_tab (self, document);
  if (tab != NULL)
    return tab;
  g_signal_connect_object (document, "state-changed", G_CALLBACK (update_bars), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "moved", G_CALLBACK (moved_cb), self, 0);
  g_signal_connect_object (runn_document_get_buffer (document), "notify::cursor-position",
                           G_CALLBACK (queue_store), self, G_CONNECT_SWAPPED);
  tab = adw_tab_view_append (self->tabs, runn_editor_page_new (self->project, document));
  GtkSourceView *view = runn_editor_page_get_view (get_page (tab));
  gtk_source_gutter_insert (
      gtk_source_view_get_gutter (view, GTK_TEXT_WINDOW_LEFT),
      runn_change_gutter_new (runn_project_get_repository (self->project), document), 100);
  return tab;
}

static RunnEditorPage *
open_page (RunnEditorPane *self, const char *path)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);
  self->is_switching = TRUE;
  if (tab == NULL || !g_str_equal (runn_document_get_path (get_document (tab)), path))
    tab = ensure_tab (self, runn_project_open_document (self->project, path));
  adw_tab_view_set_selected_page (self->tabs, tab);
  self->is_switching = FALSE;
  update_tabs (self);
  return get_page (tab);
}

static void
restore_tabs (RunnEditorPane *self, GArray *tabs, AdwTabPage *chosen)
{
  AdwTabPage *front = chosen;
  for (guint i = 0; i < tabs->len; i++)
    {
      const RunnTab *stored = &g_array_index (tabs, RunnTab, i);
      AdwTabPage *tab = ensure_tab (self, runn_project_open_document (self->project, stored->path));
      adw_tab_view_reorder_page (self->tabs, tab,
                                 MIN ((int) i, adw_tab_view_get_n_pages (self->tabs) - 1));
      if (tab != chosen)
        runn_editor_page_go_to (get_page (tab), stored->line, stored->column);
      if (stored->is_in_front && chosen == NULL)
        front = tab;
    }
  if (front != NULL)
    adw_tab_view_set_selected_page (self->tabs, front);
}

typedef struct
{
  RunnEditorPane *pane;
  GArray *tabs;
} Restoring;

static void
recover_drafts (RunnEditorPane *self, GPtrArray *drafts)
{
  while (drafts->len > 0)
    {
      RunnDocument *document =
          runn_project_recover_document (self->project, g_ptr_array_steal_index (drafts, 0));
      ensure_tab (self, document);
      close_twins (self, document);
    }
}

static void
drafts_claimed_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autofree Restoring *restoring = user_data;
  g_autoptr (RunnEditorPane) self = restoring->pane;
  g_autoptr (GArray) tabs = restoring->tabs;
  g_autoptr (GPtrArray) drafts = runn_drafts_claim_finish (result);
  if (gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return;

  gboolean was_empty = adw_tab_view_get_n_pages (self->tabs) == 0;
  self->is_switching = TRUE;
  recover_drafts (self, drafts);
  restore_tabs (self, tabs, was_empty ? NULL : adw_tab_view_get_selected_page (self->tabs));
  self->is_switching = FALSE;
  update_tabs (self);
  self->is_restored = TRUE;
  RunnEditorPage *page = runn_editor_pane_get_page (self);
  if (page != NULL && was_empty)
    {
      runn_editor_page_select_at_cursor (page);
      gtk_widget_grab_focus (GTK_WIDGET (runn_editor_page_get_view (page)));
    }
}

static void
tabs_loaded_cb (GObject *object, GAsyncResult *result, gpointer self)
{
  Restoring restoring = { self, runn_tab_list_load_finish (result) };
  runn_drafts_claim_async (runn_project_get_directory (restoring.pane->project), drafts_claimed_cb,
                           g_memdup2 (&restoring, sizeof restoring));
}

static void
show_place_cb (RunnEditorPane *self, const char *path, guint line, guint column)
{
  RunnEditorPage *page = open_page (self, path);
  runn_editor_page_go_to (page, line, column);
  gtk_widget_grab_focus (GTK_WIDGET (runn_editor_page_get_view (page)));
}

static void
selection_changed_cb (RunnEditorPane *self, RunnSelectedBy by)
{
  RunnItem *item = runn_item_selection_get (runn_project_get_selection (self->project));
  if (item == NULL || runn_item_get_kind (item) == RUNN_ITEM_FOLDER ||
      by == RUNN_SELECTED_BY_CURSOR || by == RUNN_SELECTED_BY_REMOVAL)
    return;
  runn_editor_page_go_to (open_page (self, runn_item_get_path (item)), runn_item_get_line (item),
                          0);
}

static void
tab_selected_cb (RunnEditorPane *self)
{
  RunnEditorPage *page = runn_editor_pane_get_page (self);
  if (page != NULL && !self->is_switching && gtk_widget_get_mapped (GTK_WIDGET (self)))
    runn_editor_page_select_at_cursor (page);
  if (gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return;
  update_bars (self);
  queue_store (self);
  g_signal_emit (self, page_changed_signal, 0);
}

static void
finish_closing (RunnEditorPane *self, AdwTabPage *tab, gboolean may_close)
{
  g_autoptr (RunnDocument) document = g_object_ref (get_document (tab));
  adw_tab_view_close_page_finish (self->tabs, tab, may_close);
  if (!may_close)
    return;
  runn_project_close_document (self->project, document);
  if (adw_tab_view_get_n_pages (self->tabs) == 0)
    runn_item_selection_set (runn_project_get_selection (self->project), NULL,
                             RUNN_SELECTED_BY_REMOVAL);
}

static void
may_close_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AdwTabPage) tab = user_data;
  finish_closing (RUNN_EDITOR_PANE (object), tab, runn_save_finish (result));
}

static gboolean
close_page_cb (RunnEditorPane *self, AdwTabPage *tab)
{
  g_autoptr (GPtrArray) unsaved = g_ptr_array_new ();
  g_ptr_array_add (unsaved, get_document (tab));
  if (runn_document_is_modified (get_document (tab)))
    runn_ask_to_save_async (GTK_WIDGET (self), unsaved, may_close_cb, g_object_ref (tab));
  else
    finish_closing (self, tab, TRUE);
  return GDK_EVENT_STOP;
}

RunnEditorPage *
runn_editor_pane_get_page (RunnEditorPane *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);
  return tab ? get_page (tab) : NULL;
}

RunnFindBar *
runn_editor_pane_get_find_bar (RunnEditorPane *self)
{
  return self->find_bar;
}

void
runn_editor_pane_close_page (RunnEditorPane *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);
  if (tab != NULL)
    adw_tab_view_close_page (self->tabs, tab);
}

static void
unrealize (GtkWidget *widget)
{
  RunnEditorPane *self = RUNN_EDITOR_PANE (widget);
  g_clear_handle_id (&self->store_source, g_source_remove);
  if (self->is_restored)
    store_tabs (self);
  self->is_restored = FALSE;
  GTK_WIDGET_CLASS (runn_editor_pane_parent_class)->unrealize (widget);
}

static void
runn_editor_pane_finalize (GObject *object)
{
  g_clear_handle_id (&RUNN_EDITOR_PANE (object)->store_source, g_source_remove);
  g_clear_object (&RUNN_EDITOR_PANE (object)->project);
  G_OBJECT_CLASS (runn_editor_pane_parent_class)->finalize (object);
}

static void
runn_editor_pane_class_init (RunnEditorPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_editor_pane_finalize;
  widget_class->unrealize = unrealize;
  page_changed_signal = g_signal_new ("page-changed", RUNN_TYPE_EDITOR_PANE, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/ui/runn-editor-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnEditorPane, bars);
  gtk_widget_class_bind_template_child (widget_class, RunnEditorPane, tools);
  gtk_widget_class_bind_template_child (widget_class, RunnEditorPane, stack);
  gtk_widget_class_bind_template_child (widget_class, RunnEditorPane, tabs);
  gtk_widget_class_bind_template_callback (widget_class, close_page_cb);
  gtk_widget_class_bind_template_callback (widget_class, tab_selected_cb);
}

static void
runn_editor_pane_init (RunnEditorPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->file_bar = GTK_INFO_BAR (runn_file_bar_new ());
  gtk_box_append (self->bars, GTK_WIDGET (self->file_bar));
  self->find_bar = RUNN_FIND_BAR (runn_find_bar_new ());
  gtk_box_append (self->bars, GTK_WIDGET (self->find_bar));
  /* These keys belong to the text. */
  adw_tab_view_remove_shortcuts (self->tabs, ADW_TAB_VIEW_SHORTCUT_CONTROL_HOME |
                                                 ADW_TAB_VIEW_SHORTCUT_CONTROL_END |
                                                 ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_HOME |
                                                 ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_END);
}

GtkWidget *
runn_editor_pane_new (RunnProject *project)
{
  RunnEditorPane *self = g_object_new (RUNN_TYPE_EDITOR_PANE, NULL);
  self->project = g_object_ref (project);
  g_signal_connect_object (project, "documents-changed", G_CALLBACK (update_tabs), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (project, "show-place", G_CALLBACK (show_place_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_selection (project), "changed",
                           G_CALLBACK (selection_changed_cb), self, G_CONNECT_SWAPPED);
  if (runn_project_get_past_run (project) != NULL)
    gtk_widget_hide (self->tools);
  else
    runn_tab_list_load_async (runn_project_get_directory (project), tabs_loaded_cb,
                              g_object_ref (self));
  return GTK_WIDGET (self);
}
