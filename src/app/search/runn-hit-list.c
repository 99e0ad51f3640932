#include "config.h"

#include "runn-hit-list.h"

#include "runn-display.h"

#define MAX_LEAD 40 /* bytes before the match */
#define MAX_LENGTH 200

static GtkSingleSelection *
get_selection (GtkListView *list)
{
  return GTK_SINGLE_SELECTION (gtk_list_view_get_model (list));
}

static void
setup_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));
  gtk_box_append (box, g_object_new (GTK_TYPE_INSCRIPTION, "hexpand", TRUE, "text-overflow",
                                     GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, "wrap-mode",
                                     PANGO_WRAP_CHAR, "nat-chars", 30, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_START,
                                     "max-width-chars", 40, "css-classes",
                                     (const char *[]){ "dim-label", "numeric", NULL }, NULL));
  gtk_list_item_set_child (item, GTK_WIDGET (box));
}

/* Cuts only what is masked, as half a secret would not be. */
static void
show_text (GtkInscription *label, const char *masked, const char *match)
{
  const char *found = match ? strstr (masked, match) : NULL;
  const char *from =
      found && found - masked > MAX_LEAD ? g_utf8_prev_char (found - MAX_LEAD + 1) : masked;
  const char *lead = from == masked ? "" : "…";
  g_autofree char *rest = runn_dup_shortened (from, strlen (from), MAX_LENGTH);
  g_autofree char *text = g_strconcat (lead, g_strdelimit (rest, "\t\r\n", ' '), NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  if (found != NULL)
    {
      PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);
      bold->start_index = strlen (lead) + (found - from);
      bold->end_index = bold->start_index + strlen (match);
      pango_attr_list_insert (attributes, bold);
    }
  gtk_inscription_set_text (label, text);
  gtk_inscription_set_attributes (label, attributes);
}

static void
bind_cb (GtkListItemFactory *factory, GtkListItem *item, RunnProject *project)
{
  const RunnHit *hit = gtk_list_item_get_item (item);
  GtkWidget *box = gtk_list_item_get_child (item);
  GtkInscription *label = GTK_INSCRIPTION (gtk_widget_get_first_child (box));
  g_autofree char *masked = runn_project_dup_masked (project, hit->text);
  g_autofree char *name = g_filename_display_name (
      runn_path_skip_directory (hit->path, runn_project_get_directory (project)));
  g_autofree char *place =
      hit->line > 0 ? g_strdup_printf ("%s:%u", name, hit->line) : g_path_get_dirname (name);
  show_text (label, masked, hit->match);
  runn_label_show_optional (GTK_LABEL (gtk_widget_get_last_child (box)),
                            g_str_equal (place, ".") ? NULL : place);
  runn_row_set_accessible_label (box, gtk_inscription_get_text (label));
}

static void
activate_cb (GtkListView *list, guint position, RunnProject *project)
{
  g_autoptr (RunnHit) hit = g_list_model_get_item (G_LIST_MODEL (get_selection (list)), position);
  RunnItem *file = runn_item_find (runn_project_get_root (project), hit->path);
  int index = file ? runn_digest_find_step (runn_item_get_digest (file), hit->line) : -1;
  if (file != NULL)
    runn_item_selection_set (runn_project_get_selection (project),
                             index < 0 ? file : runn_item_get_child (file, index),
                             RUNN_SELECTED_BY_COMMAND);
  runn_project_show_place (project, hit->path, hit->line, hit->column);
}

void
runn_hit_list_set_up (GtkListView *list, RunnProject *project)
{
  g_autoptr (GtkSingleSelection) selection =
      gtk_single_selection_new (G_LIST_MODEL (g_list_store_new (RUNN_TYPE_HIT)));
  g_autoptr (GtkListItemFactory) factory =
      runn_list_factory_new (G_CALLBACK (setup_cb), G_CALLBACK (bind_cb), project);
  gtk_list_view_set_model (list, GTK_SELECTION_MODEL (selection));
  gtk_list_view_set_factory (list, factory);
  gtk_list_view_set_single_click_activate (list, TRUE);
  gtk_widget_add_css_class (GTK_WIDGET (list), "hits");
  g_signal_connect_object (list, "activate", G_CALLBACK (activate_cb), project, 0);
}

static void
select_row (GtkListView *list, guint position)
{
  if (position >= g_list_model_get_n_items (G_LIST_MODEL (get_selection (list))))
    return;
  gtk_single_selection_set_selected (get_selection (list), position);
  gtk_widget_activate_action (GTK_WIDGET (list), "list.scroll-to-item", "u", position);
}

void
runn_hit_list_show (GtkListView *list, GPtrArray *hits)
{
  GListModel *store = gtk_single_selection_get_model (get_selection (list));
  g_list_store_splice (G_LIST_STORE (store), 0, g_list_model_get_n_items (store),
                       hits ? hits->pdata : NULL, hits ? hits->len : 0);
  select_row (list, 0);
}

gboolean
runn_hit_list_handle_key (GtkListView *list, guint key)
{
  if (key != GDK_KEY_Up && key != GDK_KEY_Down)
    return FALSE;
  guint position = gtk_single_selection_get_selected (get_selection (list));
  select_row (list, key == GDK_KEY_Up ? position - 1 : position + 1);
  return TRUE;
}

void
runn_hit_list_activate (GtkListView *list)
{
  guint position = gtk_single_selection_get_selected (get_selection (list));
  if (position != GTK_INVALID_LIST_POSITION)
    g_signal_emit_by_name (list, "activate", position);
}
