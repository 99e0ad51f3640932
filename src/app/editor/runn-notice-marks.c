#include "config.h"

#include "runn-notice-marks.h"

#define DOT_SIZE 6
#define WIDTH 10

static const struct
{
  const char *name;
  const char *color;
  PangoUnderline underline;
} looks[] = {
  [RUNN_NOTICE_ERROR] = { "error", "#ed333b", PANGO_UNDERLINE_ERROR },
  [RUNN_NOTICE_WARNING] = { "warning", "#e5a50a", PANGO_UNDERLINE_ERROR },
  [RUNN_NOTICE_HINT] = { "hint", "#9a9996", PANGO_UNDERLINE_SINGLE },
};

typedef struct
{
  GtkTextMark *start;
  GtkTextMark *end;
} Place;

struct _RunnNoticeMarks
{
  GtkSourceGutterRenderer parent_instance;
  RunnProject *project;
  RunnDocument *document;
  GtkTextBuffer *buffer; /* the document's */
  GtkTextTag *tags[G_N_ELEMENTS (looks)];
  GHashTable *places; /* RunnNotice to Place */
};

G_DEFINE_FINAL_TYPE (RunnNoticeMarks, runn_notice_marks, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static void
place_free (gpointer data)
{
  g_autofree Place *place = data;
  gtk_text_buffer_delete_mark (gtk_text_mark_get_buffer (place->start), place->start);
  gtk_text_buffer_delete_mark (gtk_text_mark_get_buffer (place->end), place->end);
}

static Place *
place_new (RunnNoticeMarks *self, const RunnNotice *notice)
{
  GtkTextIter start, end;
  runn_document_get_iter (self->document, &start, notice->span.start);
  runn_document_get_iter (self->document, &end, notice->span.end);
  /* A fault of a whole block, or between two characters, is shown on the rest of its line. */
  if (gtk_text_iter_equal (&start, &end) ||
      gtk_text_iter_get_line (&start) != gtk_text_iter_get_line (&end))
    {
      end = start;
      if (!gtk_text_iter_ends_line (&end))
        gtk_text_iter_forward_to_line_end (&end);
      else
        while (gtk_text_iter_ends_line (&start) && gtk_text_iter_backward_cursor_position (&start))
          continue;
    }
  Place *place = g_new (Place, 1);
  *place = (Place){ gtk_text_buffer_create_mark (self->buffer, NULL, &start, FALSE),
                    gtk_text_buffer_create_mark (self->buffer, NULL, &end, TRUE) };
  return place;
}

static void
get_bounds (RunnNoticeMarks *self, const Place *place, GtkTextIter *start, GtkTextIter *end)
{
  gtk_text_buffer_get_iter_at_mark (self->buffer, start, place->start);
  gtk_text_buffer_get_iter_at_mark (self->buffer, end, place->end);
}

static void
underline (RunnNoticeMarks *self)
{
  GtkTextIter start, end;
  for (gsize i = 0; i < G_N_ELEMENTS (self->tags); i++)
    {
      gtk_text_buffer_get_bounds (self->buffer, &start, &end);
      gtk_text_buffer_remove_tag (self->buffer, self->tags[i], &start, &end);
    }
  GHashTableIter iter;
  gpointer notice, place;
  g_hash_table_iter_init (&iter, self->places);
  while (g_hash_table_iter_next (&iter, &notice, &place))
    {
      get_bounds (self, place, &start, &end);
      if (gtk_text_iter_compare (&start, &end) < 0)
        gtk_text_buffer_apply_tag (self->buffer, self->tags[RUNN_NOTICE (notice)->kind], &start,
                                   &end);
    }
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static GHashTable *
create_places (void)
{
  return g_hash_table_new_full (NULL, NULL, g_object_unref, place_free);
}

/* Takes from @old the places that are known. TRUE if there are others. */
static gboolean
add_places (RunnNoticeMarks *self, GListModel *notices, GHashTable *old)
{
  gboolean has_added = FALSE;
  for (guint i = 0; i < g_list_model_get_n_items (notices); i++)
    {
      g_autoptr (RunnNotice) notice = g_list_model_get_item (notices, i);
      gpointer kept, place;
      if (g_hash_table_steal_extended (old, notice, &kept, &place))
        g_hash_table_insert (self->places, kept, place);
      else if (notice->text != NULL &&
               g_str_equal (notice->path, runn_document_get_path (self->document)) &&
               runn_document_has_text (self->document, notice->text))
        has_added |=
            g_hash_table_insert (self->places, g_object_ref (notice), place_new (self, notice));
    }
  return has_added;
}

static void
update (RunnNoticeMarks *self)
{
  g_autoptr (GHashTable) old = self->places;
  self->places = create_places ();
  gboolean has_added = add_places (self, runn_project_get_notices (self->project), old);
  has_added |= add_places (self, runn_project_get_hints (self->project), old);
  if (has_added || g_hash_table_size (old) > 0)
    underline (self);
}

static int
compare_kinds (gconstpointer a, gconstpointer b)
{
  return (int) (*(RunnNotice *const *) a)->kind - (int) (*(RunnNotice *const *) b)->kind;
}

GPtrArray *
runn_notice_marks_find (RunnNoticeMarks *self, const GtkTextIter *at)
{
  GPtrArray *found = g_ptr_array_new_with_free_func (g_object_unref);
  GHashTableIter iter;
  gpointer notice, place;
  g_hash_table_iter_init (&iter, self->places);
  while (g_hash_table_iter_next (&iter, &notice, &place))
    {
      GtkTextIter start, end;
      get_bounds (self, place, &start, &end);
      if (gtk_text_iter_compare (&start, at) <= 0 && gtk_text_iter_compare (at, &end) < 0)
        g_ptr_array_add (found, g_object_ref (notice));
    }
  g_ptr_array_sort (found, compare_kinds);
  return found;
}

static gboolean
line_has_tag (GtkSourceGutterLines *lines, guint line, GtkTextTag *tag)
{
  GtkTextIter at;
  gtk_source_gutter_lines_get_iter_at_line (lines, &at, line);
  return gtk_text_iter_has_tag (&at, tag) || (gtk_text_iter_forward_to_tag_toggle (&at, tag) &&
                                              gtk_text_iter_get_line (&at) == (int) line);
}

static void
snapshot_line (GtkSourceGutterRenderer *renderer,
               GtkSnapshot *snapshot,
               GtkSourceGutterLines *lines,
               guint line)
{
  RunnNoticeMarks *self = RUNN_NOTICE_MARKS (renderer);
  RunnNoticeKind kind = line_has_tag (lines, line, self->tags[RUNN_NOTICE_ERROR])
                            ? RUNN_NOTICE_ERROR
                            : RUNN_NOTICE_WARNING;
  if (!line_has_tag (lines, line, self->tags[kind]))
    return;

  int top, height;
  GdkRGBA color;
  GskRoundedRect dot;
  gtk_source_gutter_lines_get_line_yrange (
      lines, line, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_FIRST, &top, &height);
  top += (height - DOT_SIZE) / 2;
  gdk_rgba_parse (&color, looks[kind].color);
  gsk_rounded_rect_init_from_rect (&dot,
                                   &GRAPHENE_RECT_INIT (WIDTH - DOT_SIZE, top, DOT_SIZE, DOT_SIZE),
                                   kind == RUNN_NOTICE_ERROR ? DOT_SIZE / 2.0F : 1);
  gtk_snapshot_push_rounded_clip (snapshot, &dot);
  gtk_snapshot_append_color (snapshot, &color, &dot.bounds);
  gtk_snapshot_pop (snapshot);
}

static void
runn_notice_marks_finalize (GObject *object)
{
  RunnNoticeMarks *self = RUNN_NOTICE_MARKS (object);
  g_hash_table_unref (self->places);
  g_clear_object (&self->document);
  g_clear_object (&self->project);
  G_OBJECT_CLASS (runn_notice_marks_parent_class)->finalize (object);
}

static void
runn_notice_marks_class_init (RunnNoticeMarksClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_notice_marks_finalize;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (klass)->snapshot_line = snapshot_line;
}

static void
runn_notice_marks_init (RunnNoticeMarks *self)
{
  self->places = create_places ();
  gtk_widget_set_size_request (GTK_WIDGET (self), WIDTH, -1);
}

RunnNoticeMarks *
runn_notice_marks_new (RunnProject *project, RunnDocument *document)
{
  RunnNoticeMarks *self = g_object_new (RUNN_TYPE_NOTICE_MARKS, NULL);
  self->project = g_object_ref (project);
  self->document = g_object_ref (document);
  self->buffer = runn_document_get_buffer (document);
  /* The tag that is made last wins. */
  for (int kind = RUNN_NOTICE_HINT; kind >= RUNN_NOTICE_ERROR; kind--)
    {
      GdkRGBA color;
      gdk_rgba_parse (&color, looks[kind].color);
      self->tags[kind] =
          gtk_text_buffer_create_tag (self->buffer, looks[kind].name, "underline",
                                      looks[kind].underline, "underline-rgba", &color, NULL);
    }
  g_signal_connect_object (runn_project_get_notices (project), "items-changed", G_CALLBACK (update),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_hints (project), "items-changed", G_CALLBACK (update),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "state-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return self;
}
