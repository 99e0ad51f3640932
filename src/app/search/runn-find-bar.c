#include "config.h"

#include "runn-find-bar.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-editor-page.h"

struct _RunnFindBar
{
  AdwBin parent_instance;
  GtkTextView *view; /* nullable */
  GtkSourceSearchSettings *settings;
  GtkSourceSearchContext *context; /* while it is shown and has a view */
  GCancellable *moving;

  GtkEditable *entry;
  GtkLabel *count;
  GtkToggleButton *case_button;
  GtkToggleButton *word_button;
  GtkToggleButton *regex_button;
  GtkWidget *replace_row;
  GtkEditable *replacement;
  GtkLabel *problem;
};

G_DEFINE_FINAL_TYPE (RunnFindBar, runn_find_bar, ADW_TYPE_BIN)

static void
get_selection (RunnFindBar *self, GtkTextIter *start, GtkTextIter *end)
{
  gtk_text_buffer_get_selection_bounds (gtk_text_view_get_buffer (self->view), start, end);
}

static char *
describe_count (RunnFindBar *self)
{
  GtkTextIter start, end;
  get_selection (self, &start, &end);
  int count = gtk_source_search_context_get_occurrences_count (self->context);
  int position = gtk_source_search_context_get_occurrence_position (self->context, &start, &end);
  if (count < 0 || gtk_editable_get_text (self->entry)[0] == '\0')
    return g_strdup ("");
  if (position > 0)
    /* Translators: which match is selected, such as "2 of 7" */
    return g_strdup_printf (_("%d of %d"), position, count);
  return g_strdup_printf (ngettext ("%d match", "%d matches", count), count);
}

static void
update_count (RunnFindBar *self)
{
  g_autofree char *count = describe_count (self);
  g_autoptr (GError) error = gtk_source_search_context_get_regex_error (self->context);
  gtk_label_set_text (self->count, count);
  runn_label_show_optional (self->problem, error ? error->message : NULL);
}

/* Counting sets marks of its own. */
static void
mark_set_cb (RunnFindBar *self, GtkTextIter *at, GtkTextMark *mark, GtkTextBuffer *buffer)
{
  if (mark == gtk_text_buffer_get_insert (buffer))
    update_count (self);
}

static void
stop_moving (RunnFindBar *self)
{
  g_cancellable_cancel (self->moving);
  g_clear_object (&self->moving);
}

static void
select_match (RunnFindBar *self, const GtkTextIter *start, const GtkTextIter *end)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->view);
  gtk_text_buffer_select_range (buffer, start, end);
  gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (buffer), 0.2, FALSE, 0, 0);
  update_count (self);
}

static void
moved_forward_cb (GObject *context, GAsyncResult *result, gpointer self)
{
  GtkTextIter start, end;
  if (gtk_source_search_context_forward_finish (GTK_SOURCE_SEARCH_CONTEXT (context), result, &start,
                                                &end, NULL, NULL))
    select_match (self, &start, &end);
}

static void
moved_backward_cb (GObject *context, GAsyncResult *result, gpointer self)
{
  GtkTextIter start, end;
  if (gtk_source_search_context_backward_finish (GTK_SOURCE_SEARCH_CONTEXT (context), result,
                                                 &start, &end, NULL, NULL))
    select_match (self, &start, &end);
}

static void
move_from (RunnFindBar *self, const GtkTextIter *from, gboolean is_forward)
{
  stop_moving (self);
  self->moving = g_cancellable_new ();
  if (is_forward)
    gtk_source_search_context_forward_async (self->context, from, self->moving, moved_forward_cb,
                                             self);
  else
    gtk_source_search_context_backward_async (self->context, from, self->moving, moved_backward_cb,
                                              self);
}

static void
query_changed_cb (RunnFindBar *self)
{
  if (self->context == NULL)
    return;
  GtkTextIter start, end;
  get_selection (self, &start, &end);
  move_from (self, &start, TRUE);
  update_count (self);
}

static void
drop_context (RunnFindBar *self)
{
  stop_moving (self);
  if (self->context == NULL)
    return;
  g_signal_handlers_disconnect_by_data (gtk_text_view_get_buffer (self->view), self);
  g_signal_handlers_disconnect_by_data (self->context, self);
  gtk_widget_remove_css_class (GTK_WIDGET (self->view), "finding");
  gtk_source_search_context_set_highlight (self->context, FALSE);
  g_clear_object (&self->context);
}

static void
ensure_context (RunnFindBar *self)
{
  if (self->context != NULL || self->view == NULL || !gtk_widget_get_visible (GTK_WIDGET (self)))
    return;
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->view);
  self->context = gtk_source_search_context_new (GTK_SOURCE_BUFFER (buffer), self->settings);
  gtk_widget_add_css_class (GTK_WIDGET (self->view), "finding");
  g_signal_connect_swapped (self->context, "notify", G_CALLBACK (update_count), self);
  g_signal_connect_swapped (buffer, "mark-set", G_CALLBACK (mark_set_cb), self);
  update_count (self);
}

void
runn_find_bar_set_view (RunnFindBar *self, GtkSourceView *view)
{
  if (self->view == (GtkTextView *) view)
    return;
  drop_context (self);
  g_set_object (&self->view, (GtkTextView *) view);
  ensure_context (self);
}

void
runn_find_bar_move (RunnFindBar *self, gboolean is_forward)
{
  if (self->view == NULL)
    return;
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  ensure_context (self);
  GtkTextIter start, end;
  get_selection (self, &start, &end);
  move_from (self, is_forward ? &end : &start, is_forward);
}

void
runn_find_bar_open (RunnFindBar *self, const char *text, gboolean replaces)
{
  if (text != NULL)
    {
      g_autofree char *query = gtk_toggle_button_get_active (self->regex_button)
                                   ? g_regex_escape_string (text, -1)
                                   : g_strdup (text);
      gtk_editable_set_text (self->entry, query);
    }
  gtk_widget_set_visible (self->replace_row, replaces);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  ensure_context (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}

static void
dismiss (RunnFindBar *self)
{
  drop_context (self);
  if (self->view != NULL)
    {
      gtk_widget_grab_focus (GTK_WIDGET (self->view));
      runn_editor_page_select_at_cursor (RUNN_EDITOR_PAGE (
          gtk_widget_get_ancestor (GTK_WIDGET (self->view), RUNN_TYPE_EDITOR_PAGE)));
    }
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
replace_cb (RunnFindBar *self)
{
  if (self->context == NULL)
    return;
  GtkTextIter start, end;
  g_autoptr (GError) error = NULL;
  get_selection (self, &start, &end);
  gtk_source_search_context_replace (self->context, &start, &end,
                                     gtk_editable_get_text (self->replacement), -1, &error);
  if (error != NULL)
    runn_label_show_optional (self->problem, error->message);
  else
    move_from (self, &end, TRUE);
}

static void
replace_all_cb (RunnFindBar *self)
{
  g_autoptr (GError) error = NULL;
  if (self->context != NULL)
    gtk_source_search_context_replace_all (self->context, gtk_editable_get_text (self->replacement),
                                           -1, &error);
  if (error != NULL)
    runn_label_show_optional (self->problem, error->message);
}

static gboolean
key_pressed_cb (RunnFindBar *self, guint key, guint code, GdkModifierType modifiers)
{
  gboolean is_enter = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter;
  if (key == GDK_KEY_Escape)
    dismiss (self);
  else if (is_enter && gtk_widget_get_focus_child (GTK_WIDGET (self->entry)) != NULL)
    runn_find_bar_move (self, (modifiers & GDK_SHIFT_MASK) == 0);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
runn_find_bar_dispose (GObject *object)
{
  RunnFindBar *self = RUNN_FIND_BAR (object);
  runn_find_bar_set_view (self, NULL);
  g_clear_object (&self->settings);
  G_OBJECT_CLASS (runn_find_bar_parent_class)->dispose (object);
}

static void
runn_find_bar_class_init (RunnFindBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = runn_find_bar_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH "/ui/runn-find-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnFindBar, entry);
  gtk_widget_class_bind_template_child (widget_class, RunnFindBar, count);
  gtk_widget_class_bind_template_child (widget_class, RunnFindBar, case_button);
  gtk_widget_class_bind_template_child (widget_class, RunnFindBar, word_button);
  gtk_widget_class_bind_template_child (widget_class, RunnFindBar, regex_button);
  gtk_widget_class_bind_template_child (widget_class, RunnFindBar, replace_row);
  gtk_widget_class_bind_template_child (widget_class, RunnFindBar, replacement);
  gtk_widget_class_bind_template_child (widget_class, RunnFindBar, problem);
  gtk_widget_class_bind_template_callback (widget_class, dismiss);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, replace_all_cb);
  gtk_widget_class_bind_template_callback (widget_class, replace_cb);
}

static void
runn_find_bar_init (RunnFindBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
runn_find_bar_new (void)
{
  RunnFindBar *self = g_object_new (RUNN_TYPE_FIND_BAR, NULL);
  self->settings = g_object_new (GTK_SOURCE_TYPE_SEARCH_SETTINGS, "wrap-around", TRUE, NULL);
  g_object_bind_property (self->entry, "text", self->settings, "search-text", 0);
  g_object_bind_property (self->case_button, "active", self->settings, "case-sensitive", 0);
  g_object_bind_property (self->word_button, "active", self->settings, "at-word-boundaries", 0);
  g_object_bind_property (self->regex_button, "active", self->settings, "regex-enabled", 0);
  g_signal_connect_object (self->settings, "notify", G_CALLBACK (query_changed_cb), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return GTK_WIDGET (self);
}
