#pragma once

#include <adwaita.h>

#include "runn-result.h"

G_BEGIN_DECLS

#define RUNN_MAX_SHOWN_STATEMENTS 50

/* The parts that the inspector's pages are made of. A field that a part adds to a @page may be
 * NULL, which adds nothing; @key names a member of @parent. */

GtkBox *runn_page_new (void);
GtkWidget *runn_page_new_empty (const char *title, const char *description);
GtkWidget *runn_page_scroll (GtkBox *page);
void runn_page_add_heading (GtkBox *page, const char *heading);
/* A chip such as "404" or "POST", with the class @style, and a line beside it. It gives the box
 * that holds them, whose context menu is about @field. */
GtkBox *runn_page_add_summary (GtkBox *page,
                               const char *chip,
                               const char *style,
                               const char *line,
                               RunnField *field);
void runn_page_add_code (GtkBox *page, const char *heading, RunnField *parent, const char *key);

/* A table of names and values that can be folded away. */
GtkGrid *runn_page_add_pairs (GtkBox *page, const char *title, gboolean is_expanded);
void runn_pairs_add (GtkGrid *pairs, const char *name, RunnField *field);
void runn_page_add_headers (GtkBox *page, RunnField *parent, gboolean is_expanded);

/* These can be searched. */
void runn_page_add_body (GtkBox *page, const RunnBody *body);
void runn_page_add_text (GtkBox *page, const char *heading, RunnField *text);
void runn_page_add_tree (GtkBox *page, const char *heading, RunnField *field, GStrv changed);

/* What Save Body does once a file is chosen. */
void runn_body_save (GtkWidget *window, RunnField *text, GFile *file);

GtkWidget *runn_heading_new (const char *text);
GtkWidget *runn_text_label_new (const char *text, const char *style); /* wraps; selectable */
GtkWidget *runn_line_label_new (const char *style);                   /* ends in … if too long */
GtkWidget *runn_icon_button_new (const char *icon_name, const char *label);
void runn_label_show_text (GtkLabel *label, RunnValue *value);
char *runn_dup_statement_heading (gsize index, gsize count);

G_END_DECLS
