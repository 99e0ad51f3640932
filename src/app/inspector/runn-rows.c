#include "config.h"

#include "runn-rows.h"

typedef struct
{
  GtkWidget *widget;
  guint index; /* G_MAXUINT while it is unbound */
} Slot;

typedef struct
{
  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  GArray *slots;                 /* row N is in slot N modulo their number */
  guint count;
  guint marked;
  int row_height;
  GtkWidget *header; /* nullable */
  int header_height;
} RunnRowsPrivate;

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (RunnRows,
                                  runn_rows,
                                  GTK_TYPE_WIDGET,
                                  G_ADD_PRIVATE (RunnRows)
                                      G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static guint searched_signal;

static GtkAdjustment *
get_scroll (RunnRows *self)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  return priv->adjustments[GTK_ORIENTATION_VERTICAL];
}

static GtkWidget *
add_slot (RunnRows *self)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  Slot slot = { g_object_new (GTK_TYPE_BOX, "css-name", "row", "accessible-role",
                              GTK_ACCESSIBLE_ROLE_LIST_ITEM, "focusable", TRUE, NULL),
                G_MAXUINT };
  RUNN_ROWS_GET_CLASS (self)->set_up (self, GTK_BOX (slot.widget));
  gtk_widget_insert_before (slot.widget, GTK_WIDGET (self), priv->header);
  g_array_append_val (priv->slots, slot);
  return slot.widget;
}

static GtkWidget *
bind_row (RunnRows *self, guint index)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  Slot *slot = &g_array_index (priv->slots, Slot, index % priv->slots->len);
  gtk_widget_set_child_visible (slot->widget, index < priv->count);
  if (slot->index == index || index >= priv->count)
    return slot->widget;
  slot->index = index;
  RUNN_ROWS_GET_CLASS (self)->bind (self, slot->widget, index);
  (index == priv->marked ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (slot->widget,
                                                                                    "marked");
  return slot->widget;
}

static void
configure_scroll (RunnRows *self, double value)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  double height = MAX (gtk_widget_get_height (GTK_WIDGET (self)) - priv->header_height, 0);
  if (get_scroll (self) != NULL)
    gtk_adjustment_configure (get_scroll (self), value, 0,
                              MAX ((double) priv->count * priv->row_height, height),
                              priv->row_height, height * 0.9, height);
}

/* Rows change before the layout, so that they are styled and measured in the same frame. */
static void
bind_rows (RunnRows *self)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  guint first = runn_rows_get_first (self);
  for (guint i = 0; i < priv->slots->len; i++)
    bind_row (self, first + i);
}

static void
scrolled_cb (RunnRows *self)
{
  bind_rows (self);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

/* Gives the left edge and the width that every row has. */
static GtkAllocation
allocate_header (RunnRows *self, int width)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  GtkAdjustment *scroll = priv->adjustments[GTK_ORIENTATION_HORIZONTAL];
  if (priv->header == NULL)
    return (GtkAllocation){ .width = width };
  GtkRequisition least;
  gtk_widget_get_preferred_size (priv->header, &least, NULL);
  priv->header_height = least.height;
  gtk_adjustment_configure (scroll, gtk_adjustment_get_value (scroll), 0, MAX (width, least.width),
                            width * 0.1, width * 0.9, width);
  GtkAllocation area = { -(int) gtk_adjustment_get_value (scroll), 0, MAX (width, least.width),
                         least.height };
  gtk_widget_size_allocate (priv->header, &area, -1);
  return area;
}

static void
size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  RunnRows *self = RUNN_ROWS (widget);
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  GtkAllocation header = allocate_header (self, width);
  if (priv->slots->len == 0)
    {
      guint first = runn_rows_get_first (self);
      gtk_widget_measure (add_slot (self), GTK_ORIENTATION_VERTICAL, -1, &priv->row_height, NULL,
                          NULL, NULL);
      priv->row_height = MAX (priv->row_height, 1);
      runn_rows_set_first (self, first);
    }
  while (priv->slots->len < MIN (priv->count, (guint) (height / priv->row_height) + 2))
    add_slot (self);
  configure_scroll (self, gtk_adjustment_get_value (get_scroll (self)));

  gint64 top = (gint64) gtk_adjustment_get_value (get_scroll (self)) - header.height;
  guint first = runn_rows_get_first (self);
  for (guint index = first; index < first + priv->slots->len; index++)
    {
      GtkWidget *row = bind_row (self, index);
      GtkRequisition least;
      if (index >= priv->count)
        continue;
      gtk_widget_get_preferred_size (row, &least, NULL);
      gtk_widget_size_allocate (
          row,
          &(GtkAllocation){ header.x, (int) ((gint64) index * priv->row_height - top),
                            MAX (header.width, least.width), MAX (priv->row_height, least.height) },
          -1);
    }
}

static guint
find_index (RunnRows *self, GtkWidget *row)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  for (guint i = 0; i < priv->slots->len; i++)
    if (g_array_index (priv->slots, Slot, i).widget == row)
      return g_array_index (priv->slots, Slot, i).index;
  return G_MAXUINT;
}

static gboolean
focus_row (RunnRows *self, gint64 wanted)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  if (priv->count == 0 || priv->slots->len == 0)
    return FALSE;
  guint index = CLAMP (wanted, 0, priv->count - 1);
  runn_rows_scroll_to (self, index);
  return gtk_widget_grab_focus (bind_row (self, index));
}

/* The list is one stop for Tab. */
static gboolean
focus (GtkWidget *widget, GtkDirectionType direction)
{
  return gtk_widget_get_focus_child (widget) == NULL &&
         focus_row (RUNN_ROWS (widget), runn_rows_get_first (RUNN_ROWS (widget)));
}

static gboolean
key_pressed_cb (RunnRows *self, guint key)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  RunnRowsClass *klass = RUNN_ROWS_GET_CLASS (self);
  gint64 index = find_index (self, gtk_widget_get_focus_child (GTK_WIDGET (self)));
  gint64 page = gtk_widget_get_height (GTK_WIDGET (self)) / priv->row_height;
  if (index >= priv->count)
    return FALSE;
  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    return focus_row (self, index + (key == GDK_KEY_Up ? -1 : 1));
  if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    return focus_row (self, index + (key == GDK_KEY_Page_Up ? -page : page));
  if (key == GDK_KEY_Home || key == GDK_KEY_End)
    return focus_row (self, key == GDK_KEY_Home ? 0 : priv->count);
  if ((key == GDK_KEY_Left || key == GDK_KEY_Right) && klass->expand != NULL)
    klass->expand (self, index, key == GDK_KEY_Right);
  else if ((key == GDK_KEY_Return || key == GDK_KEY_space) && klass->activate != NULL)
    klass->activate (self, index);
  else
    return FALSE;
  return TRUE;
}

static void
released_cb (RunnRows *self, int presses, double x, double y)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  double index =
      (gtk_adjustment_get_value (get_scroll (self)) + y - priv->header_height) / priv->row_height;
  if (index < 0 || index >= priv->count || RUNN_ROWS_GET_CLASS (self)->activate == NULL)
    return;
  focus_row (self, (guint) index);
  RUNN_ROWS_GET_CLASS (self)->activate (self, (guint) index);
}

void
runn_rows_set_header (RunnRows *self, GtkWidget *header)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  priv->header = header;
  gtk_widget_set_parent (header, GTK_WIDGET (self));
}

void
runn_rows_set_count (RunnRows *self, guint count)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  priv->count = count;
  for (guint i = 0; i < priv->slots->len; i++)
    g_array_index (priv->slots, Slot, i).index = G_MAXUINT;
  if (get_scroll (self) != NULL)
    configure_scroll (self, gtk_adjustment_get_value (get_scroll (self)));
  scrolled_cb (self);
}

guint
runn_rows_get_first (RunnRows *self)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  GtkAdjustment *scroll = get_scroll (self);
  return scroll ? (guint) (gtk_adjustment_get_value (scroll) / priv->row_height) : 0;
}

gboolean
runn_rows_is_at_end (RunnRows *self)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  return priv->slots->len == 0 || runn_rows_get_first (self) + priv->slots->len >= priv->count;
}

void
runn_rows_set_first (RunnRows *self, guint index)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  configure_scroll (self, (double) index * priv->row_height);
}

void
runn_rows_scroll_to (RunnRows *self, guint index)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  double top = (double) index * priv->row_height;
  if (priv->slots->len == 0)
    runn_rows_set_first (self, index);
  else
    gtk_adjustment_clamp_page (get_scroll (self), top, top + priv->row_height);
}

void
runn_rows_mark (RunnRows *self, guint index)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  priv->marked = index;
  runn_rows_set_count (self, priv->count);
}

void
runn_rows_search (RunnRows *self, const char *needle, guint match)
{
  RUNN_ROWS_GET_CLASS (self)->search (self, needle, match);
}

void
runn_rows_report_matches (RunnRows *self, guint count)
{
  g_signal_emit (self, searched_signal, 0, count);
}

const char *
runn_find_needle (const char *text, const char *end, const char *needle)
{
  gssize length = (gssize) strlen (needle);
  char lower = g_ascii_tolower (*needle);
  char upper = g_ascii_toupper (*needle);
  for (; length > 0 && end - text >= length; text++)
    if ((*text == lower || *text == upper) && g_ascii_strncasecmp (text, needle, length) == 0)
      return text;
  return NULL;
}

GtkWidget *
runn_panel_new (GtkWidget *scrollable)
{
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", scrollable, "vexpand", TRUE,
                       "min-content-height", 130, "css-classes", (const char *[]){ "panel", NULL },
                       "overflow", GTK_OVERFLOW_HIDDEN, NULL);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (RUNN_ROWS (object));
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, priv->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (RUNN_ROWS (object));
  if (id <= PROP_VADJUSTMENT &&
      g_set_object (&priv->adjustments[id - PROP_HADJUSTMENT], g_value_get_object (value)) &&
      g_value_get_object (value) != NULL)
    g_signal_connect_object (g_value_get_object (value), "value-changed", G_CALLBACK (scrolled_cb),
                             object, G_CONNECT_SWAPPED);
}

static void
runn_rows_dispose (GObject *object)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (RUNN_ROWS (object));
  for (guint i = 0; i < priv->slots->len; i++)
    gtk_widget_unparent (g_array_index (priv->slots, Slot, i).widget);
  g_array_set_size (priv->slots, 0);
  g_clear_pointer (&priv->header, gtk_widget_unparent);
  g_clear_object (&priv->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object (&priv->adjustments[GTK_ORIENTATION_VERTICAL]);
  G_OBJECT_CLASS (runn_rows_parent_class)->dispose (object);
}

static void
runn_rows_finalize (GObject *object)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (RUNN_ROWS (object));
  g_array_unref (priv->slots);
  G_OBJECT_CLASS (runn_rows_parent_class)->finalize (object);
}

static void
runn_rows_class_init (RunnRowsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  object_class->get_property = get_property;
  object_class->set_property = set_property;
  object_class->dispose = runn_rows_dispose;
  object_class->finalize = runn_rows_finalize;
  widget_class->size_allocate = size_allocate;
  widget_class->focus = focus;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  gtk_widget_class_set_css_name (widget_class, "rows");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LIST);
  searched_signal = g_signal_new ("searched", RUNN_TYPE_ROWS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
runn_rows_init (RunnRows *self)
{
  RunnRowsPrivate *priv = runn_rows_get_instance_private (self);
  priv->slots = g_array_new (FALSE, FALSE, sizeof (Slot));
  priv->marked = G_MAXUINT;
  priv->row_height = 1;
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);

  GtkEventController *keys = gtk_event_controller_key_new ();
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  GtkGesture *click = gtk_gesture_click_new ();
  g_signal_connect_swapped (click, "released", G_CALLBACK (released_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}
