#include "config.h"

#include "runn-value-views.h"

#include "runn-display.h"
#include "runn-job.h"
#include "runn-json.h"

#define TAB "    "
#define MARGINS 24
#define WIDE_HEX_COLUMNS 76

/* A text wrapped to a width, and maybe searched. */
typedef struct
{
  RunnValue *value; /* a string or bytes, once it has been worked on */
  guint columns;
  gboolean is_hex;
  GArray *starts; /* of each line, and then the end, as guints; NULL for hex */

  char *needle; /* nullable */
  guint wanted;
  guint count;
  guint found; /* an offset, or G_MAXUINT */
} Layout;

struct _RunnValueText
{
  RunnRows parent_instance;
  Layout shown;
  RunnValue *value; /* the latest */
  guint columns;    /* the latest */
  gboolean is_following;
  gboolean is_working;
  gboolean is_stale;
};

G_DEFINE_FINAL_TYPE (RunnValueText, runn_value_text, RUNN_TYPE_ROWS)

static GArray *
wrap (const char *text, guint length, guint columns)
{
  GArray *starts = g_array_new (FALSE, FALSE, sizeof (guint));
  guint column = G_MAXINT;
  for (guint at = 0, size; at < length; at += size)
    {
      gunichar character = (guchar) text[at];
      if (character >= 0x80)
        character = g_utf8_get_char_validated (text + at, length - at);
      gboolean is_long = character >= 0x80 && character <= 0x10FFFF;
      guint width = character == '\t' ? (int) strlen (TAB)
                    : character == '\n' || character == '\r'
                        ? 0
                        : 1 + (is_long && g_unichar_iswide (character));
      size = is_long ? g_utf8_skip[(guchar) text[at]] : 1;
      if (column + width > columns)
        {
          g_array_append_val (starts, at);
          column = 0;
        }
      gboolean ends_line = character == '\n' || (character == '\r' && text[at + 1] != '\n');
      column = ends_line ? G_MAXINT : column + width;
    }
  g_array_append_val (starts, length);
  return starts;
}

static guint
get_hex_width (const Layout *layout)
{
  return layout->columns >= WIDE_HEX_COLUMNS ? 16 : 8;
}

static guint
count_lines (const Layout *layout)
{
  if (layout->value == NULL)
    return 0;
  guint width = get_hex_width (layout);
  return layout->is_hex ? (runn_value_get_length (layout->value) + width - 1) / width
                        : layout->starts->len - 1;
}

static guint
get_start (const Layout *layout, guint line)
{
  return layout->is_hex ? MIN (line * get_hex_width (layout), runn_value_get_length (layout->value))
                        : g_array_index (layout->starts, guint, line);
}

static guint
find_line (const Layout *layout, guint offset)
{
  guint low = 0;
  for (guint high = count_lines (layout); high - low > 1;)
    {
      guint middle = low + (high - low) / 2;
      *(get_start (layout, middle) <= offset ? &low : &high) = middle;
    }
  return low;
}

static void
lay_out (gpointer data, GCancellable *cancellable)
{
  Layout *layout = data;
  if (runn_value_count_fields (layout->value) > 0)
    runn_value_replace (&layout->value, runn_value_new_string_take (
                                            runn_json_to_string (layout->value, RUNN_JSON_INDENT)));
  const char *text = runn_value_get_string (layout->value);
  const char *end = text + runn_value_get_length (layout->value);
  if (layout->starts == NULL && !layout->is_hex)
    layout->starts = wrap (text, end - text, layout->columns);
  for (const char *at = text; layout->needle != NULL && !g_cancellable_is_cancelled (cancellable) &&
                              (at = runn_find_needle (at, end, layout->needle)) != NULL;
       at += strlen (layout->needle))
    if (layout->count++ == layout->wanted)
      layout->found = at - text;
}

static void
layout_clear (Layout *layout)
{
  runn_value_replace (&layout->value, NULL);
  g_clear_pointer (&layout->starts, g_array_unref);
  g_clear_pointer (&layout->needle, g_free);
}

static void
layout_free (gpointer data)
{
  layout_clear (data);
  g_free (data);
}

static void start_layout (RunnValueText *self, const char *needle, guint match);

static void
show_layout (gpointer owner, gpointer data)
{
  RunnValueText *self = owner;
  Layout *layout = data;
  guint first = runn_rows_get_first (owner);
  guint top = first < count_lines (&self->shown) ? get_start (&self->shown, first) : 0;
  gboolean keeps_to_end = self->is_following && runn_rows_is_at_end (owner);
  Layout old = self->shown;
  self->shown = *layout;
  *layout = old;
  if (!self->is_following)
    runn_value_replace (&self->value, runn_value_ref (self->shown.value));

  guint match =
      self->shown.found == G_MAXUINT ? G_MAXUINT : find_line (&self->shown, self->shown.found);
  runn_rows_set_count (owner, count_lines (&self->shown));
  runn_rows_mark (owner, match);
  runn_rows_set_first (owner, keeps_to_end         ? count_lines (&self->shown)
                              : match != G_MAXUINT ? match - MIN (match, 3)
                                                   : find_line (&self->shown, top));
  if (self->shown.needle != NULL)
    runn_rows_report_matches (owner, self->shown.count);
  self->is_working = FALSE;
  if (self->is_stale)
    start_layout (self, self->shown.needle, self->shown.wanted);
}

static void
start_layout (RunnValueText *self, const char *needle, guint match)
{
  static const RunnJobKind kind = { lay_out, show_layout, layout_free };
  gboolean is_wrapped = self->shown.starts != NULL && self->shown.value == self->value &&
                        self->shown.columns == self->columns;
  Layout layout = { .value = runn_value_ref (self->value),
                    .columns = self->columns,
                    .is_hex = self->shown.is_hex,
                    .starts = is_wrapped ? g_array_ref (self->shown.starts) : NULL,
                    .needle = g_strdup (needle),
                    .wanted = match,
                    .found = G_MAXUINT };
  self->is_working = TRUE;
  self->is_stale = FALSE;
  runn_job_start (self, &kind, g_memdup2 (&layout, sizeof layout));
}

/* One at a time, so that a stream of changes still shows some. */
static void
queue_layout (RunnValueText *self)
{
  self->is_stale = TRUE;
  if (!self->is_working && self->columns > 0)
    start_layout (self, self->shown.needle, self->shown.wanted);
}

static void
start_search (RunnRows *rows, const char *needle, guint match)
{
  RunnValueText *self = RUNN_VALUE_TEXT (rows);
  if (self->columns > 0)
    start_layout (self, needle, match);
  else /* the first layout will search */
    {
      g_free (self->shown.needle);
      self->shown.needle = g_strdup (needle);
    }
}

static char *
dup_hex_line (const Layout *layout, guint start, guint end)
{
  const char *data = runn_value_get_string (layout->value);
  GString *line = g_string_new (NULL);
  g_string_printf (line, "%06x ", start);
  for (guint at = start; at < start + get_hex_width (layout); at++)
    if (at < end)
      g_string_append_printf (line, " %02x", (guchar) data[at]);
    else
      g_string_append (line, "   ");
  g_string_append (line, "  ");
  for (guint at = start; at < end; at++)
    g_string_append_c (line, g_ascii_isprint (data[at]) ? data[at] : '.');
  return g_string_free (line, FALSE);
}

static char *
dup_text_line (const Layout *layout, guint start, guint end)
{
  g_autofree char *valid =
      g_utf8_make_valid (runn_value_get_string (layout->value) + start, end - start);
  GString *line = g_string_new (valid);
  g_string_truncate (line, strcspn (line->str, "\r\n"));
  g_string_replace (line, "\t", TAB, 0);
  return g_string_free (line, FALSE);
}

static void
bind_row (RunnRows *rows, GtkWidget *row, guint line)
{
  const Layout *layout = &RUNN_VALUE_TEXT (rows)->shown;
  g_autofree char *text = (layout->is_hex ? dup_hex_line : dup_text_line) (
      layout, get_start (layout, line), get_start (layout, line + 1));
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (row)), text);
  runn_widget_set_accessible_label (row, text);
}

static void
set_up (RunnRows *rows, GtkBox *row)
{
  gtk_box_append (
      row, g_object_new (GTK_TYPE_LABEL, "selectable", TRUE, "single-line-mode", TRUE, NULL));
}

static void
size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  RunnValueText *self = RUNN_VALUE_TEXT (widget);
  g_autoptr (PangoLayout) sample = gtk_widget_create_pango_layout (widget, "0");
  int digit_width;
  pango_layout_get_size (sample, &digit_width, NULL);
  guint columns = MAX ((width - MARGINS) * PANGO_SCALE / MAX (digit_width, 1), 8);
  if (columns != self->columns)
    {
      self->columns = columns;
      queue_layout (self);
    }
  GTK_WIDGET_CLASS (runn_value_text_parent_class)->size_allocate (widget, width, height, baseline);
}

static void
runn_value_text_finalize (GObject *object)
{
  layout_clear (&RUNN_VALUE_TEXT (object)->shown);
  runn_value_unref (RUNN_VALUE_TEXT (object)->value);
  G_OBJECT_CLASS (runn_value_text_parent_class)->finalize (object);
}

static void
runn_value_text_class_init (RunnValueTextClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_value_text_finalize;
  GTK_WIDGET_CLASS (klass)->size_allocate = size_allocate;
  RUNN_ROWS_CLASS (klass)->set_up = set_up;
  RUNN_ROWS_CLASS (klass)->bind = bind_row;
  RUNN_ROWS_CLASS (klass)->search = start_search;
}

static void
runn_value_text_init (RunnValueText *self)
{
  gtk_widget_set_css_classes (GTK_WIDGET (self), (const char *[]){ "code", "lines", NULL });
}

void
runn_value_text_follow (RunnValueText *self, RunnValue *text)
{
  runn_value_replace (&self->value, runn_value_ref (text));
  self->is_following = TRUE;
  queue_layout (self);
}

GtkWidget *
runn_value_text_new (RunnValue *value, const char *label)
{
  RunnValueText *self = g_object_new (RUNN_TYPE_VALUE_TEXT, NULL);
  self->value = runn_value_ref (value);
  runn_widget_set_accessible_label (self, label);
  return GTK_WIDGET (self);
}

GtkWidget *
runn_value_text_new_hex (RunnValue *bytes, const char *label)
{
  GtkWidget *self = runn_value_text_new (bytes, label);
  RUNN_VALUE_TEXT (self)->shown.is_hex = TRUE;
  return self;
}
