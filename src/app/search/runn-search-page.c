#include "config.h"

#include "runn-search-page.h"

#include <glib/gi18n.h>

#include "runn-hit-list.h"

struct _RunnSearchPage
{
  AdwBin parent_instance;
  RunnProject *project;
  GCancellable *searching; /* of the search under way */
  GPtrArray *hits;         /* as shown; nullable */

  GtkEditable *entry;
  GtkToggleButton *case_button;
  GtkToggleButton *regex_button;
  GtkLabel *summary;
  GtkListView *list;
};

G_DEFINE_FINAL_TYPE (RunnSearchPage, runn_search_page, ADW_TYPE_BIN)

static gboolean
are_same (GPtrArray *these, GPtrArray *those)
{
  if (these == NULL || those == NULL || these->len != those->len)
    return FALSE;
  for (guint i = 0; i < these->len; i++)
    {
      const RunnHit *a = these->pdata[i], *b = those->pdata[i];
      if (a->line != b->line || a->column != b->column || !g_str_equal (a->path, b->path) ||
          !g_str_equal (a->text, b->text) || !g_str_equal (a->match, b->match))
        return FALSE;
    }
  return TRUE;
}

/* The list keeps its place if nothing is new. */
static void
show (RunnSearchPage *self, GPtrArray *hits, const char *summary)
{
  gtk_label_set_text (self->summary, summary);
  if (are_same (hits, self->hits))
    return;
  g_clear_pointer (&self->hits, g_ptr_array_unref);
  self->hits = hits ? g_ptr_array_ref (hits) : NULL;
  runn_hit_list_show (self->list, hits);
}

static char *
summarize (guint count)
{
  if (count == 0)
    return g_strdup (_("No matches"));
  if (count > RUNN_SEARCH_MAX_HITS)
    return g_strdup_printf (_("The first %u lines"), RUNN_SEARCH_MAX_HITS);
  return g_strdup_printf (ngettext ("%u line", "%u lines", count), count);
}

static void
found_cb (GObject *object, GAsyncResult *result, gpointer self)
{
  g_autoptr (GPtrArray) hits = runn_search_finish (result);
  if (hits == NULL)
    return;
  g_autofree char *summary = summarize (hits->len);
  g_ptr_array_set_size (hits, (int) MIN (hits->len, RUNN_SEARCH_MAX_HITS));
  show (self, hits, summary);
}

static void
stop_searching (RunnSearchPage *self)
{
  g_cancellable_cancel (self->searching);
  g_clear_object (&self->searching);
}

static void
search (RunnSearchPage *self)
{
  stop_searching (self);
  const char *text = gtk_editable_get_text (self->entry);
  if (text[0] == '\0' || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    {
      show (self, NULL, "");
      return;
    }

  g_autoptr (GError) error = NULL;
  g_autofree char *source = gtk_toggle_button_get_active (self->regex_button)
                                ? g_strdup (text)
                                : g_regex_escape_string (text, -1);
  GRegexCompileFlags flags =
      gtk_toggle_button_get_active (self->case_button) ? 0 : G_REGEX_CASELESS;
  g_autoptr (GRegex) pattern = g_regex_new (source, flags | G_REGEX_MULTILINE, 0, &error);
  if (pattern == NULL)
    {
      show (self, NULL, error->message);
      return;
    }
  self->searching = g_cancellable_new ();
  runn_search_text_async (runn_project_take_snapshot (self->project), pattern, self->searching,
                          found_cb, self);
}

/* A run may have learnt a secret that a row shows. */
static void
run_state_changed_cb (RunnSearchPage *self)
{
  runn_hit_list_show (self->list, self->hits);
}

static void
activate_cb (RunnSearchPage *self)
{
  runn_hit_list_activate (self->list);
}

static void
stop_cb (RunnSearchPage *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.bottom-page", "s", "search");
}

static gboolean
key_pressed_cb (RunnSearchPage *self, guint key)
{
  return runn_hit_list_handle_key (self->list, key);
}

void
runn_search_page_start (RunnSearchPage *self, const char *text)
{
  if (text != NULL)
    gtk_editable_set_text (self->entry, text);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}

static void
runn_search_page_dispose (GObject *object)
{
  RunnSearchPage *self = RUNN_SEARCH_PAGE (object);
  stop_searching (self);
  g_clear_pointer (&self->hits, g_ptr_array_unref);
  g_clear_object (&self->project);
  G_OBJECT_CLASS (runn_search_page_parent_class)->dispose (object);
}

static void
runn_search_page_class_init (RunnSearchPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = runn_search_page_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/ui/runn-search-page.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnSearchPage, entry);
  gtk_widget_class_bind_template_child (widget_class, RunnSearchPage, case_button);
  gtk_widget_class_bind_template_child (widget_class, RunnSearchPage, regex_button);
  gtk_widget_class_bind_template_child (widget_class, RunnSearchPage, summary);
  gtk_widget_class_bind_template_child (widget_class, RunnSearchPage, list);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, search);
  gtk_widget_class_bind_template_callback (widget_class, stop_cb);
}

static void
runn_search_page_init (RunnSearchPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
runn_search_page_new (RunnProject *project)
{
  RunnSearchPage *self = g_object_new (RUNN_TYPE_SEARCH_PAGE, NULL);
  self->project = g_object_ref (project);
  runn_hit_list_set_up (self->list, project);
  g_signal_connect (self, "map", G_CALLBACK (search), NULL);
  g_signal_connect_object (project, "listed", G_CALLBACK (search), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_run (project), "state-changed",
                           G_CALLBACK (run_state_changed_cb), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
