#include "config.h"

#include "runn-highlighter.h"

#include "runn-highlight.h"
#include "runn-query.h"

#define MARGIN_LINES 40

/* A tag's name, and the style of the scheme whose colour it takes. */
static const char *const styles[RUNN_N_HIGHLIGHTS][2] = {
  [RUNN_HIGHLIGHT_DELIMITER] = { "delimiter", "def:constant" },
  [RUNN_HIGHLIGHT_KEYWORD] = { "keyword", "def:constant" },
  [RUNN_HIGHLIGHT_CONSTANT] = { "constant", "def:constant" },
  [RUNN_HIGHLIGHT_NUMBER] = { "number", "def:number" },
  [RUNN_HIGHLIGHT_STRING] = { "string", "def:string" },
  [RUNN_HIGHLIGHT_OPERATOR] = { "operator", "text" },
  [RUNN_HIGHLIGHT_FUNCTION] = { "function", "def:function" },
  [RUNN_HIGHLIGHT_BUILTIN] = { "builtin", "def:function" },
  [RUNN_HIGHLIGHT_VARIABLE] = { "variable", "def:function" },
  [RUNN_HIGHLIGHT_PROPERTY] = { "property", "text" },
  [RUNN_HIGHLIGHT_COMMENT] = { "comment", "def:comment" },
};

struct _RunnHighlighter
{
  GObject parent_instance;
  GtkTextView *view; /* weak */
  RunnDocument *document;
  GtkTextBuffer *buffer; /* the document's */
  GtkTextTag *tags[RUNN_N_HIGHLIGHTS];

  guint source;
  gboolean is_asking;
  int first_line; /* of those that are coloured, or about to be */
  int end_line;   /* 0 after an edit */
};

G_DEFINE_FINAL_TYPE (RunnHighlighter, runn_highlighter, G_TYPE_OBJECT)

static void queue_update (RunnHighlighter *self);

static gpointer
find_highlights (RunnQuery *query)
{
  return runn_highlight (query->text, query->span);
}

static void
paint (RunnHighlighter *self, RunnSpan range, GArray *highlights)
{
  GtkTextIter start, end;
  for (guint i = 0; i < RUNN_N_HIGHLIGHTS; i++)
    {
      runn_document_get_iter (self->document, &start, range.start);
      runn_document_get_iter (self->document, &end, range.end);
      gtk_text_buffer_remove_tag (self->buffer, self->tags[i], &start, &end);
    }
  for (guint i = 0; i < highlights->len; i++)
    {
      const RunnHighlight *highlight = &g_array_index (highlights, RunnHighlight, i);
      if (highlight->span.end <= range.start || highlight->span.start >= range.end)
        continue;
      runn_document_get_iter (self->document, &start, highlight->span.start);
      runn_document_get_iter (self->document, &end, highlight->span.end);
      gtk_text_buffer_apply_tag (self->buffer, self->tags[highlight->class], &start, &end);
    }
}

static void
found_cb (gpointer asker, RunnQuery *query)
{
  RunnHighlighter *self = asker;
  self->is_asking = FALSE;
  if (self->end_line > 0)
    paint (self, query->span, query->answer);
  queue_update (self);
}

static gboolean
update_cb (gpointer user_data)
{
  RunnHighlighter *self = user_data;
  self->source = 0;
  if (self->view == NULL || self->is_asking || !gtk_widget_get_mapped (GTK_WIDGET (self->view)))
    return G_SOURCE_REMOVE;

  GdkRectangle visible;
  GtkTextIter start, end;
  gtk_text_view_get_visible_rect (self->view, &visible);
  gtk_text_view_get_line_at_y (self->view, &start, visible.y, NULL);
  gtk_text_view_get_line_at_y (self->view, &end, visible.y + visible.height, NULL);
  if (gtk_text_iter_get_line (&start) >= self->first_line &&
      gtk_text_iter_get_line (&end) < self->end_line)
    return G_SOURCE_REMOVE;

  self->first_line = MAX (gtk_text_iter_get_line (&start) - MARGIN_LINES, 0);
  self->end_line = gtk_text_iter_get_line (&end) + MARGIN_LINES;
  gtk_text_buffer_get_iter_at_line (self->buffer, &start, self->first_line);
  gtk_text_buffer_get_iter_at_line (self->buffer, &end, self->end_line);
  RunnQuery *query = runn_query_new (self->document);
  query->span = (RunnSpan){ runn_document_get_offset (self->document, &start),
                            runn_document_get_offset (self->document, &end) };
  self->is_asking = TRUE;
  runn_query_ask (query, find_highlights, (GDestroyNotify) g_array_unref, found_cb, self);
  return G_SOURCE_REMOVE;
}

static void
queue_update (RunnHighlighter *self)
{
  if (self->source == 0)
    self->source = g_idle_add (update_cb, self);
}

static void
edited_cb (RunnHighlighter *self)
{
  self->end_line = 0;
  queue_update (self);
}

static void
update_colors (RunnHighlighter *self)
{
  GtkSourceStyleScheme *scheme =
      gtk_source_buffer_get_style_scheme (GTK_SOURCE_BUFFER (self->buffer));
  for (guint i = 0; scheme != NULL && i < RUNN_N_HIGHLIGHTS; i++)
    {
      GtkSourceStyle *style = gtk_source_style_scheme_get_style (scheme, styles[i][1]);
      g_autofree char *color = NULL;
      if (style != NULL)
        g_object_get (style, "foreground", &color, NULL);
      g_object_set (self->tags[i], "foreground", color, NULL);
    }
}

static void
runn_highlighter_finalize (GObject *object)
{
  RunnHighlighter *self = RUNN_HIGHLIGHTER (object);
  g_clear_handle_id (&self->source, g_source_remove);
  g_clear_weak_pointer (&self->view);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (runn_highlighter_parent_class)->finalize (object);
}

static void
runn_highlighter_class_init (RunnHighlighterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_highlighter_finalize;
}

static void
runn_highlighter_init (RunnHighlighter *self)
{
}

void
runn_highlighter_attach (GtkTextView *view, RunnDocument *document)
{
  RunnHighlighter *self = g_object_new (RUNN_TYPE_HIGHLIGHTER, NULL);
  g_object_set_data_full (G_OBJECT (view), "highlighter", self, g_object_unref);
  g_set_weak_pointer (&self->view, view);
  self->document = g_object_ref (document);
  self->buffer = runn_document_get_buffer (document);
  for (guint i = 0; i < RUNN_N_HIGHLIGHTS; i++)
    self->tags[i] = gtk_text_buffer_create_tag (self->buffer, styles[i][0], "weight",
                                                PANGO_WEIGHT_NORMAL, NULL);
  update_colors (self);

  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view));
  g_signal_connect_object (scroll, "value-changed", G_CALLBACK (queue_update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (scroll, "changed", G_CALLBACK (queue_update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (view, "map", G_CALLBACK (queue_update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->buffer, "changed", G_CALLBACK (edited_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->buffer, "notify::style-scheme", G_CALLBACK (update_colors), self,
                           G_CONNECT_SWAPPED);
}
