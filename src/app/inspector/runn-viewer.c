#include "config.h"

#include "runn-viewer.h"

#include <glib/gi18n.h>

#include "runn-rows.h"

struct _RunnViewer
{
  GtkBox parent_instance;
  guint match;
  guint match_count;

  GtkLabel *heading;
  GtkBox *bar;
  GtkWidget *switcher;
  GtkToggleButton *search_button;
  GtkEditable *entry;
  GtkLabel *matches;
  GtkStack *stack;
};

G_DEFINE_FINAL_TYPE (RunnViewer, runn_viewer, GTK_TYPE_BOX)

static RunnRows *
get_rows (RunnViewer *self)
{
  GtkWidget *panel = gtk_stack_get_visible_child (self->stack);
  GtkWidget *view = panel ? gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (panel)) : NULL;
  return RUNN_IS_ROWS (view) ? RUNN_ROWS (view) : NULL;
}

static void
search (RunnViewer *self, guint match)
{
  self->match = match;
  if (get_rows (self) != NULL)
    runn_rows_search (get_rows (self), gtk_editable_get_text (self->entry), match);
}

static void
search_changed_cb (RunnViewer *self)
{
  self->match_count = 0;
  search (self, 0);
}

static void
view_changed_cb (RunnViewer *self)
{
  if (gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return;
  gtk_widget_set_sensitive (GTK_WIDGET (self->search_button), get_rows (self) != NULL);
  if (*gtk_editable_get_text (self->entry) != '\0')
    search_changed_cb (self);
}

static void
next_cb (RunnViewer *self)
{
  if (self->match_count > 0)
    search (self, (self->match + 1) % self->match_count);
}

static void
previous_cb (RunnViewer *self)
{
  if (self->match_count > 0)
    search (self, (self->match + self->match_count - 1) % self->match_count);
}

static void
searched_cb (RunnViewer *self, guint count)
{
  /* Translators: the match that is shown, and the number of matches */
  g_autofree char *place = g_strdup_printf (_("%u of %u"), self->match + 1, count);
  gboolean is_empty = *gtk_editable_get_text (self->entry) == '\0';
  self->match_count = count;
  gtk_label_set_text (self->matches, is_empty ? "" : count > 0 ? place : _("No matches"));
}

static void
stop_cb (RunnViewer *self)
{
  gtk_toggle_button_set_active (self->search_button, FALSE);
  gtk_widget_child_focus (GTK_WIDGET (self->stack), GTK_DIR_TAB_FORWARD);
}

static void
toggled_cb (RunnViewer *self)
{
  gboolean is_active = gtk_toggle_button_get_active (self->search_button);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->entry)), is_active);
  if (is_active)
    gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  else
    gtk_editable_set_text (self->entry, "");
}

void
runn_viewer_start_search (RunnViewer *self)
{
  gtk_toggle_button_set_active (self->search_button, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

void
runn_viewer_add (RunnViewer *self, const char *title, GtkWidget *view)
{
  gtk_widget_set_visible (self->switcher, gtk_stack_get_visible_child (self->stack) != NULL);
  gtk_stack_add_titled (self->stack, runn_panel_new (view), NULL, title);
  if (RUNN_IS_ROWS (view))
    g_signal_connect_object (view, "searched", G_CALLBACK (searched_cb), self, G_CONNECT_SWAPPED);
}

void
runn_viewer_add_button (RunnViewer *self, GtkWidget *button)
{
  gtk_box_append (self->bar, button);
}

static void
runn_viewer_class_init (RunnViewerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH "/ui/runn-viewer.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnViewer, heading);
  gtk_widget_class_bind_template_child (widget_class, RunnViewer, bar);
  gtk_widget_class_bind_template_child (widget_class, RunnViewer, switcher);
  gtk_widget_class_bind_template_child (widget_class, RunnViewer, search_button);
  gtk_widget_class_bind_template_child (widget_class, RunnViewer, entry);
  gtk_widget_class_bind_template_child (widget_class, RunnViewer, matches);
  gtk_widget_class_bind_template_child (widget_class, RunnViewer, stack);
  gtk_widget_class_bind_template_callback (widget_class, search_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, view_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, next_cb);
  gtk_widget_class_bind_template_callback (widget_class, previous_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_cb);
  gtk_widget_class_bind_template_callback (widget_class, toggled_cb);
}

static void
runn_viewer_init (RunnViewer *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

RunnViewer *
runn_viewer_new (const char *heading)
{
  RunnViewer *self = g_object_new (RUNN_TYPE_VIEWER, NULL);
  gtk_label_set_text (self->heading, heading);
  return self;
}
