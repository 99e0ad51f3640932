#include "config.h"

#include "runn-editor-page.h"

#include <glib/gi18n.h>

#include "runn-assistance.h"
#include "runn-display.h"
#include "runn-editor-debugging.h"
#include "runn-form-view.h"
#include "runn-paste-dialog.h"
#include "runn-status-gutter.h"
#include "runn-text-scroller.h"

struct _RunnEditorPage
{
  AdwBin parent_instance;
  RunnProject *project;
  RunnDocument *document;
  GtkTextBuffer *buffer; /* the document's */
  gboolean is_moving;    /* the cursor is being moved by us */
  guint wanted_line;     /* to go to once the text is there and laid out; 0 is none */
  guint wanted_column;

  GtkStack *stack;
  GtkInfoBar *conflict_bar;
  GtkWidget *scroller;
  GtkSourceView *view;
  AdwStatusPage *error_page;
};

G_DEFINE_FINAL_TYPE (RunnEditorPage, runn_editor_page, ADW_TYPE_BIN)

void
runn_editor_page_select_at_cursor (RunnEditorPage *self)
{
  RunnItem *file = runn_item_find (runn_project_get_root (self->project),
                                   runn_document_get_path (self->document));
  if (file == NULL)
    return;
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark (self->buffer, &cursor,
                                    gtk_text_buffer_get_insert (self->buffer));
  int index =
      runn_digest_find_step (runn_item_get_digest (file), gtk_text_iter_get_line (&cursor) + 1);
  RunnItem *item = index < 0 ? file : runn_item_get_child (file, index);
  RunnItemSelection *selection = runn_project_get_selection (self->project);
  RunnItem *selected = runn_item_selection_get (selection);
  if (selected == NULL || !runn_item_is_written_as (selected, item))
    runn_item_selection_set (selection, item, RUNN_SELECTED_BY_CURSOR);
}

static void
follow_cursor (RunnEditorPage *self)
{
  if (!self->is_moving && gtk_widget_is_focus (GTK_WIDGET (self->view)) &&
      runn_document_get_state (self->document) != RUNN_DOCUMENT_LOADING)
    runn_editor_page_select_at_cursor (self);
}

static void
mark_set_cb (RunnEditorPage *self, GtkTextIter *at, GtkTextMark *mark)
{
  if (mark == gtk_text_buffer_get_insert (self->buffer))
    follow_cursor (self);
}

static gboolean
is_word_start (gunichar character, gpointer user_data)
{
  return character != ' ';
}

static gboolean
scroll_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  GtkTextView *view = GTK_TEXT_VIEW (widget);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GtkTextIter at;
  GdkRectangle visible, cursor;
  int top, height;
  gtk_text_buffer_get_iter_at_mark (buffer, &at, gtk_text_buffer_get_insert (buffer));
  gtk_text_view_get_line_yrange (view, &at, &top, &height);
  /* In a new view, lines have no height until they are laid out. And a bar that has just appeared
   * resizes the view later in this frame, which would undo the scrolling. */
  int *known_height = user_data;
  gboolean is_steady = *known_height > 0 && *known_height == gtk_widget_get_height (widget);
  *known_height = gtk_widget_get_height (widget);
  if (!is_steady || height == 0)
    return G_SOURCE_CONTINUE;

  gtk_text_view_get_visible_rect (view, &visible);
  gtk_text_view_get_cursor_locations (view, NULL, &cursor, NULL);
  gboolean is_settled = top >= gtk_text_iter_get_line (&at) * height;
  if (!is_settled || cursor.y < visible.y || cursor.y > visible.y + visible.height * 2 / 3)
    gtk_text_view_scroll_to_mark (view, gtk_text_buffer_get_insert (buffer), 0, TRUE, 1, 0.3);
  return G_SOURCE_REMOVE;
}

void
runn_editor_page_go_to (RunnEditorPage *self, guint line, guint column)
{
  gboolean is_loading = runn_document_get_state (self->document) == RUNN_DOCUMENT_LOADING;
  self->wanted_line = is_loading ? line : 0;
  self->wanted_column = column;
  if (is_loading || line == 0)
    return;

  GtkTextIter at;
  gtk_text_buffer_get_iter_at_line_offset (self->buffer, &at, (int) line - 1,
                                           (int) MAX (column, 1) - 1);
  if (column == 0 && gtk_text_iter_get_char (&at) == ' ')
    gtk_text_iter_forward_find_char (&at, is_word_start, NULL, NULL);
  self->is_moving = TRUE;
  gtk_text_buffer_place_cursor (self->buffer, &at);
  self->is_moving = FALSE;
  gtk_widget_add_tick_callback (GTK_WIDGET (self->view), scroll_cb, g_new0 (int, 1), g_free);
}

static void
state_changed_cb (RunnEditorPage *self)
{
  RunnDocumentState state = runn_document_get_state (self->document);
  gtk_text_view_set_editable (GTK_TEXT_VIEW (self->view),
                              state != RUNN_DOCUMENT_LOADING &&
                                  runn_project_get_past_run (self->project) == NULL);
  gtk_info_bar_set_revealed (self->conflict_bar, state == RUNN_DOCUMENT_CONFLICT);
  gtk_stack_set_visible_child_name (self->stack,
                                    state == RUNN_DOCUMENT_UNREADABLE ? "error" : "text");
  if (state == RUNN_DOCUMENT_UNREADABLE)
    {
      g_autofree char *markup = g_markup_escape_text (runn_document_get_error (self->document), -1);
      adw_status_page_set_description (self->error_page, markup);
    }
  runn_editor_page_go_to (self, self->wanted_line, self->wanted_column);
}

static void
conflict_response_cb (RunnEditorPage *self, int response)
{
  if (runn_document_get_state (self->document) != RUNN_DOCUMENT_CONFLICT)
    return;
  if (response == GTK_RESPONSE_ACCEPT)
    runn_document_take_file (self->document);
  else
    runn_document_keep_edits (self->document);
}

RunnDocument *
runn_editor_page_get_document (RunnEditorPage *self)
{
  return self->document;
}

GtkSourceView *
runn_editor_page_get_view (RunnEditorPage *self)
{
  return self->view;
}

/* A view is held by its gutter's renderers, and by the lines that the gutter last painted, which
 * it lets go only when it paints again. With the view, the document would stay. */
static void
empty_gutter (GtkSourceView *view)
{
  GtkSourceGutter *gutter = gtk_source_view_get_gutter (view, GTK_TEXT_WINDOW_LEFT);
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (gutter))) != NULL;)
    gtk_source_gutter_remove (gutter, GTK_SOURCE_GUTTER_RENDERER (child));
  g_autoptr (GtkSnapshot) nowhere = gtk_snapshot_new ();
  GTK_WIDGET_GET_CLASS (gutter)->snapshot (GTK_WIDGET (gutter), nowhere);
}

static void
runn_editor_page_dispose (GObject *object)
{
  RunnEditorPage *self = RUNN_EDITOR_PAGE (object);
  if (self->view != NULL)
    empty_gutter (g_steal_pointer (&self->view));
  G_OBJECT_CLASS (runn_editor_page_parent_class)->dispose (object);
}

static void
runn_editor_page_finalize (GObject *object)
{
  g_clear_object (&RUNN_EDITOR_PAGE (object)->document);
  g_clear_object (&RUNN_EDITOR_PAGE (object)->project);
  G_OBJECT_CLASS (runn_editor_page_parent_class)->finalize (object);
}

static void
runn_editor_page_class_init (RunnEditorPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = runn_editor_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = runn_editor_page_finalize;
  g_type_ensure (GTK_SOURCE_TYPE_VIEW);
  g_type_ensure (RUNN_TYPE_TEXT_SCROLLER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/ui/runn-editor-page.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnEditorPage, stack);
  gtk_widget_class_bind_template_child (widget_class, RunnEditorPage, conflict_bar);
  gtk_widget_class_bind_template_child (widget_class, RunnEditorPage, scroller);
  gtk_widget_class_bind_template_child (widget_class, RunnEditorPage, view);
  gtk_widget_class_bind_template_child (widget_class, RunnEditorPage, error_page);
  gtk_widget_class_bind_template_callback (widget_class, conflict_response_cb);
}

static void
runn_editor_page_init (RunnEditorPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
runn_editor_page_new (RunnProject *project, RunnDocument *document)
{
  RunnEditorPage *self = g_object_new (RUNN_TYPE_EDITOR_PAGE, NULL);
  self->project = g_object_ref (project);
  self->document = g_object_ref (document);
  self->buffer = runn_document_get_buffer (document);
  runn_buffer_follow_style (self->buffer);
  gtk_text_view_set_buffer (GTK_TEXT_VIEW (self->view), self->buffer);
  gtk_source_gutter_insert (gtk_source_view_get_gutter (self->view, GTK_TEXT_WINDOW_LEFT),
                            runn_status_gutter_new (project, document), 0);

  if (runn_project_get_past_run (project) == NULL)
    {
      runn_form_view_attach (self, project, self->scroller);
      runn_paste_curl_attach (self->view);
    }

  g_signal_connect_object (document, "state-changed", G_CALLBACK (state_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->buffer, "mark-set", G_CALLBACK (mark_set_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (project, "listed", G_CALLBACK (follow_cursor), self, G_CONNECT_SWAPPED);
  runn_assistance_attach (self->view, project, document);
  if (runn_project_get_past_run (project) == NULL)
    runn_editor_add_debugging (self->view, project, document);
  state_changed_cb (self);
  return GTK_WIDGET (self);
}
