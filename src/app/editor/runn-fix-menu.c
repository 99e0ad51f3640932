#include "config.h"

#include "runn-fix-menu.h"

#include <glib/gi18n.h>

#include "runn-cursor-popover.h"

static void
fix_cb (GObject *action, GVariant *parameter, RunnProject *project)
{
  runn_project_fix (project, g_object_get_data (action, "notice"));
}

static void
add_fix (GMenu *menu,
         GActionMap *actions,
         RunnProject *project,
         RunnNotice *notice,
         gboolean is_first)
{
  g_autofree char *name =
      g_strdup_printf ("fix.%d", g_menu_model_get_n_items (G_MENU_MODEL (menu)));
  g_autoptr (GSimpleAction) action = g_simple_action_new (name + strlen ("fix."), NULL);
  g_object_set_data_full (G_OBJECT (action), "notice", g_object_ref (notice), g_object_unref);
  g_signal_connect_object (action, "activate", G_CALLBACK (fix_cb), project, 0);
  g_action_map_add_action (actions, G_ACTION (action));

  g_autofree char *title = runn_project_dup_masked (project, notice->fix_title);
  g_autoptr (GString) label = g_string_new (title);
  g_string_replace (label, "`", "", 0);
  g_string_replace (label, "_", "__", 0);
  g_menu_insert (menu, is_first ? 0 : -1, label->str, name);
}

gboolean
runn_fix_menu_show (RunnEditorPage *page, RunnProject *project, GPtrArray *notices)
{
  RunnDocument *document = runn_editor_page_get_document (page);
  GtkTextBuffer *buffer = runn_document_get_buffer (document);
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  guint offset = runn_document_get_offset (document, &cursor);

  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  for (guint i = 0; i < notices->len; i++)
    {
      RunnNotice *notice = notices->pdata[i];
      gboolean is_at_cursor = notice->span.start <= offset && offset <= notice->span.end;
      if (notice->fix != NULL &&
          (is_at_cursor || (int) notice->line == gtk_text_iter_get_line (&cursor) + 1))
        add_fix (menu, G_ACTION_MAP (actions), project, notice, is_at_cursor);
    }
  if (g_menu_model_get_n_items (G_MENU_MODEL (menu)) == 0)
    return FALSE;

  g_autoptr (GMenu) section = g_menu_new ();
  g_menu_append (section, _("Fix _All"), "win.fix-all");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  GtkWidget *popover = gtk_popover_menu_new_from_model (G_MENU_MODEL (menu));
  gtk_widget_insert_action_group (popover, "fix", G_ACTION_GROUP (actions));
  runn_popover_show_in_text (GTK_POPOVER (popover),
                             GTK_TEXT_VIEW (runn_editor_page_get_view (page)), &cursor);
  return TRUE;
}
