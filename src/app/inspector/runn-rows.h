#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* A scrolling list of any number of rows of one height. GtkListView keeps 200 rows ready and
 * GtkTreeListModel a node for each, which a reply of millions of rows cannot afford; this has
 * widgets only for the rows in sight, and no model. */
#define RUNN_TYPE_ROWS (runn_rows_get_type ())
G_DECLARE_DERIVABLE_TYPE (RunnRows, runn_rows, RUNN, ROWS, GtkWidget)

struct _RunnRowsClass
{
  GtkWidgetClass parent_class;
  void (*set_up) (RunnRows *self, GtkBox *row);
  void (*bind) (RunnRows *self, GtkWidget *row, guint index);
  void (*activate) (RunnRows *self, guint index);                   /* optional: click or Enter */
  void (*expand) (RunnRows *self, guint index, gboolean is_wanted); /* optional: Right or Left */
  /* Optional: starts a search that ends in runn_rows_report_matches(). */
  void (*search) (RunnRows *self, const char *needle, guint match);
};

/* It stays on top, and rows that it makes too wide scroll sideways with it. */
void runn_rows_set_header (RunnRows *self, GtkWidget *header);
void runn_rows_set_count (RunnRows *self, guint count); /* and binds every row anew */
guint runn_rows_get_first (RunnRows *self);             /* in sight */
gboolean runn_rows_is_at_end (RunnRows *self);
void runn_rows_set_first (RunnRows *self, guint index);
void runn_rows_scroll_to (RunnRows *self, guint index); /* if it is out of sight */
void runn_rows_mark (RunnRows *self, guint index);      /* G_MAXUINT marks none */

/* Goes to the @match-th place, from 0, that holds @needle in any ASCII case, and then emits
 *
 *   searched (RunnRows *rows, guint count)
 */
void runn_rows_search (RunnRows *self, const char *needle, guint match);
void runn_rows_report_matches (RunnRows *self, guint count);
const char *runn_find_needle (const char *text, const char *end, const char *needle); /* nullable */

GtkWidget *runn_panel_new (GtkWidget *scrollable); /* a frame with scroll bars */

G_END_DECLS
