#pragma once

#include <adwaita.h>

#include "runn-item.h"

G_BEGIN_DECLS

/* How things look and read in every pane. No text given here is ever taken as markup. */

const char *runn_status_get_icon_name (RunnStatus status);
const char *runn_status_get_word (RunnStatus status);
/* Shows an icon with one colour class, such as "error"; @style is nullable. */
void runn_image_show (GtkImage *image, const char *icon_name, const char *style);
void runn_image_show_status (GtkImage *image, RunnStatus status);
void runn_image_show_notice (GtkImage *image, RunnNoticeKind kind);
void runn_label_show_prose (GtkLabel *label, const char *text); /* with `code` in backticks */
void runn_image_show_paused (GtkImage *image);
/* A colour of the style, such as "error_color"; for NULL, that of the text. */
GdkRGBA runn_widget_get_named_color (GtkWidget *widget, const char *name);
void runn_snapshot_icon (GtkSnapshot *snapshot,
                         GtkWidget *widget,
                         const char *icon_name,
                         const char *color_name,
                         const GdkRectangle *area);
void runn_label_show_badge (GtkLabel *label, const char *badge);   /* hidden if empty */
void runn_label_show_optional (GtkLabel *label, const char *text); /* hidden if empty */
void runn_widget_set_accessible_label (gpointer widget, const char *label);
/* Names the row that holds a list item's child, for screen readers. */
void runn_row_set_accessible_label (GtkWidget *child, const char *label);

/* @keys is like "<Control>z". */
void runn_shortcuts_add (GtkEventController *controller, const char *keys, const char *action);

GtkListItemFactory *
runn_list_factory_new (GCallback setup_cb, GCallback bind_cb, gpointer user_data);

/* Adds to a line such as "1 failed · 4 passed", unless @part_take is empty. */
void runn_add_part (GString *text, char *part_take);
char *runn_format_counts (guint failed, guint passed, guint skipped);
char *runn_format_elapsed (gint64 nanoseconds);
/* Valid UTF-8 from at most @limit bytes, with … where it was cut. */
char *runn_dup_shortened (const char *data, gsize length, gsize limit);
/* Keeps @buffer's colours in step with light and dark style. */
void runn_buffer_follow_style (GtkTextBuffer *buffer);

G_END_DECLS
