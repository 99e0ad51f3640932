#include "config.h"

#include "runn-bottom-pages.h"

#include <glib/gi18n.h>

#include "runn-display.h"

static void
fix_cb (GtkListItem *item, GtkWidget *button)
{
  RunnNotice *notice = gtk_list_item_get_item (item);
  RunnProject *project = g_object_get_data (G_OBJECT (button), "project");
  runn_project_fix (project, notice);
}

static void
setup_cb (GtkListItemFactory *factory, GtkListItem *item, RunnProject *project)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8));
  gtk_box_append (box, gtk_image_new ());
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0F, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_END, NULL));
  GtkWidget *button = gtk_button_new_with_label (_("Fix"));
  g_object_set_data (G_OBJECT (button), "project", project);
  g_signal_connect_object (button, "clicked", G_CALLBACK (fix_cb), item, G_CONNECT_SWAPPED);
  gtk_box_append (box, button);
  gtk_box_append (box,
                  g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_START, "css-classes",
                                (const char *[]){ "dim-label", "numeric", NULL }, NULL));
  gtk_list_item_set_child (item, GTK_WIDGET (box));
}

static char *
describe_place (RunnProject *project, const RunnNotice *notice)
{
  if (notice->path == NULL)
    return g_strdup ("");
  g_autofree char *name = g_filename_display_name (
      runn_path_skip_directory (notice->path, runn_project_get_directory (project)));
  if (notice->line == 0)
    return g_steal_pointer (&name);
  return g_strdup_printf ("%s:%u:%u", name, notice->line, notice->column);
}

static void
bind_cb (GtkListItemFactory *factory, GtkListItem *item, RunnProject *project)
{
  RunnNotice *notice = gtk_list_item_get_item (item);
  GtkWidget *box = gtk_list_item_get_child (item);
  GtkWidget *icon = gtk_widget_get_first_child (box);
  GtkWidget *label = gtk_widget_get_next_sibling (icon);
  g_autofree char *masked = runn_project_dup_masked (project, notice->message);
  g_autofree char *message = runn_dup_shortened (masked, strlen (masked), 1000);
  g_autofree char *place = describe_place (project, notice);

  runn_image_show_notice (GTK_IMAGE (icon), notice->kind);
  gtk_widget_set_tooltip_text (label, message);
  runn_label_show_prose (GTK_LABEL (label), g_strdelimit (message, "\r\n", ' '));
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (box)), place);
  runn_row_set_accessible_label (box, message);

  GtkWidget *button = gtk_widget_get_next_sibling (label);
  g_autofree char *fix_title = runn_project_dup_masked (project, notice->fix_title);
  gtk_widget_set_visible (button, notice->fix != NULL);
  gtk_widget_set_tooltip_text (button, fix_title);
}

static void
activate_cb (GtkListView *list, guint position, RunnProject *project)
{
  g_autoptr (RunnNotice) notice =
      g_list_model_get_item (runn_project_get_notices (project), position);
  RunnItem *item = runn_run_model_get_failed_item (runn_project_get_run (project), notice);
  if (item == NULL && notice->path != NULL)
    item = runn_item_find (runn_project_get_root (project), notice->path);
  if (item != NULL)
    runn_item_selection_set (runn_project_get_selection (project), item, RUNN_SELECTED_BY_FAILURE);
  if (notice->path != NULL)
    runn_project_show_place (project, notice->path, notice->line, notice->column);
}

static void
update_page (GtkStack *stack, guint position, guint removed, guint added, GListModel *notices)
{
  gtk_stack_set_visible_child_name (stack, g_list_model_get_n_items (notices) ? "list" : "empty");
}

GtkWidget *
runn_problems_page_new (RunnProject *project)
{
  GListModel *notices = runn_project_get_notices (project);
  GtkWidget *list = gtk_list_view_new (
      GTK_SELECTION_MODEL (gtk_no_selection_new (g_object_ref (notices))),
      runn_list_factory_new (G_CALLBACK (setup_cb), G_CALLBACK (bind_cb), project));
  gtk_list_view_set_single_click_activate (GTK_LIST_VIEW (list), TRUE);
  gtk_widget_add_css_class (list, "problems");
  runn_widget_set_accessible_label (list, _("Problems"));
  g_signal_connect (list, "activate", G_CALLBACK (activate_cb), project);

  GtkStack *stack = GTK_STACK (gtk_stack_new ());
  GtkWidget *empty = gtk_label_new (_("No problems"));
  gtk_widget_add_css_class (empty, "dim-label");
  gtk_stack_add_named (stack, empty, "empty");
  gtk_stack_add_named (stack,
                       g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                     GTK_POLICY_NEVER, "child", list, NULL),
                       "list");
  g_signal_connect_object (notices, "items-changed", G_CALLBACK (update_page), stack,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (stack);
}
