#include "config.h"

#include "runn-editor-pane.h"

#include <glib/gi18n.h>

#include "runn-save-dialog.h"

struct _RunnEditorPane
{
  AdwBin parent_instance;
  RunnProject *project;
  gboolean is_switching; /* tabs are being changed by us */

  GtkStack *stack;
  AdwTabView *tabs;
};

G_DEFINE_FINAL_TYPE (RunnEditorPane, runn_editor_pane, ADW_TYPE_BIN)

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
}

static AdwTabPage *
find_tab (RunnEditorPane *self, RunnDocument *document)
{
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    if (get_document (adw_tab_view_get_nth_page (self->tabs, i)) == document)
      return adw_tab_view_get_nth_page (self->tabs, i);
  return NULL;
}

static RunnEditorPage *
open_page (RunnEditorPane *self, const char *path)
{
  RunnDocument *document = runn_project_open_document (self->project, path);
  AdwTabPage *tab = find_tab (self, document);
  self->is_switching = TRUE;
  if (tab == NULL)
    tab = adw_tab_view_append (self->tabs, runn_editor_page_new (self->project, document));
  adw_tab_view_set_selected_page (self->tabs, tab);
  self->is_switching = FALSE;
  update_tabs (self);
  return get_page (tab);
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
}

static void
may_close_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  RunnEditorPane *self = RUNN_EDITOR_PANE (object);
  g_autoptr (AdwTabPage) tab = user_data;
  g_autoptr (RunnDocument) document = g_object_ref (get_document (tab));
  gboolean may_close = runn_save_finish (result);
  adw_tab_view_close_page_finish (self->tabs, tab, may_close);
  if (!may_close)
    return;
  runn_project_close_document (self->project, document);
  if (adw_tab_view_get_n_pages (self->tabs) == 0)
    runn_item_selection_set (runn_project_get_selection (self->project), NULL,
                             RUNN_SELECTED_BY_REMOVAL);
}

static gboolean
close_page_cb (RunnEditorPane *self, AdwTabPage *tab)
{
  g_autoptr (GPtrArray) unsaved = g_ptr_array_new ();
  if (runn_document_is_modified (get_document (tab)))
    g_ptr_array_add (unsaved, get_document (tab));
  runn_ask_to_save_async (GTK_WIDGET (self), unsaved, may_close_cb, g_object_ref (tab));
  return GDK_EVENT_STOP;
}

RunnEditorPage *
runn_editor_pane_get_page (RunnEditorPane *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);
  return tab ? get_page (tab) : NULL;
}

void
runn_editor_pane_close_page (RunnEditorPane *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);
  if (tab != NULL)
    adw_tab_view_close_page (self->tabs, tab);
}

static void
runn_editor_pane_finalize (GObject *object)
{
  g_clear_object (&RUNN_EDITOR_PANE (object)->project);
  G_OBJECT_CLASS (runn_editor_pane_parent_class)->finalize (object);
}

static void
runn_editor_pane_class_init (RunnEditorPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_editor_pane_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/ui/runn-editor-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnEditorPane, stack);
  gtk_widget_class_bind_template_child (widget_class, RunnEditorPane, tabs);
  gtk_widget_class_bind_template_callback (widget_class, close_page_cb);
  gtk_widget_class_bind_template_callback (widget_class, tab_selected_cb);
}

static void
runn_editor_pane_init (RunnEditorPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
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
  return GTK_WIDGET (self);
}
