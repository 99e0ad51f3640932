#include "config.h"

#include "runn-text-scroller.h"

struct _RunnTextScroller
{
  AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE (RunnTextScroller, runn_text_scroller, ADW_TYPE_BIN)

/* A scroll bar that does not listen to its adjustment, and what it last heard. */
typedef struct
{
  GtkRange *range;
  double value;
  double upper;
} HeldBar;

static HeldBar
hold_bar (GtkWidget *bar)
{
  GtkRange *range = GTK_RANGE (gtk_widget_get_first_child (bar));
  GtkAdjustment *adjustment = gtk_range_get_adjustment (range);
  g_signal_handlers_block_matched (adjustment, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, range);
  return (HeldBar){ range, gtk_adjustment_get_value (adjustment),
                    gtk_adjustment_get_upper (adjustment) };
}

static gboolean
catch_up_cb (GtkWidget *range, GdkFrameClock *clock, gpointer user_data)
{
  g_signal_emit_by_name (gtk_range_get_adjustment (GTK_RANGE (range)), "changed");
  return G_SOURCE_REMOVE;
}

static void
release_bar (const HeldBar *bar)
{
  GtkAdjustment *adjustment = gtk_range_get_adjustment (bar->range);
  g_signal_handlers_unblock_matched (adjustment, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, bar->range);
  if (bar->value != gtk_adjustment_get_value (adjustment) ||
      bar->upper != gtk_adjustment_get_upper (adjustment))
    gtk_widget_add_tick_callback (GTK_WIDGET (bar->range), catch_up_cb, NULL, NULL);
}

static void
runn_text_scroller_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GtkScrolledWindow *window = GTK_SCROLLED_WINDOW (adw_bin_get_child (ADW_BIN (widget)));
  HeldBar horizontal = hold_bar (gtk_scrolled_window_get_hscrollbar (window));
  HeldBar vertical = hold_bar (gtk_scrolled_window_get_vscrollbar (window));
  gtk_widget_snapshot_child (widget, GTK_WIDGET (window), snapshot);
  release_bar (&horizontal);
  release_bar (&vertical);
}

static void
runn_text_scroller_class_init (RunnTextScrollerClass *klass)
{
  GTK_WIDGET_CLASS (klass)->snapshot = runn_text_scroller_snapshot;
}

static void
runn_text_scroller_init (RunnTextScroller *self)
{
}

GtkWidget *
runn_text_scroller_new (GtkWidget *view)
{
  return g_object_new (RUNN_TYPE_TEXT_SCROLLER, "child",
                       g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL), "vexpand",
                       TRUE, NULL);
}
