#pragma once

#include <adwaita.h>

#include "runn-value.h"

G_BEGIN_DECLS

#define RUNN_MAX_SHOWN_STATEMENTS 50

/* The parts that the inspector's pages are made of. Values must be masked, and those that a part
 * adds to a @page may be NULL, which adds nothing. */

GtkBox *runn_page_new (void);
GtkWidget *runn_page_new_empty (const char *title, const char *description);
GtkWidget *runn_page_scroll (GtkBox *page);
void runn_page_add_heading (GtkBox *page, const char *heading);
/* A chip such as "404" or "POST", with the class @style, and a line beside it. */
void runn_page_add_summary (GtkBox *page, const char *chip, const char *style, const char *line);
void runn_page_add_code (GtkBox *page, const char *heading, RunnValue *text);
void runn_page_add_headers (GtkBox *page, RunnValue *headers, gboolean is_expanded);
/* As a tree if @parsed is a list or map, and as text. */
void runn_page_add_body (GtkBox *page, RunnValue *parsed, RunnValue *text);
/* Any value, in the view that suits it. */
void runn_page_add_value (GtkBox *page, const char *heading, RunnValue *value);

GtkWidget *runn_text_label_new (const char *text, const char *style); /* wraps; selectable */
gboolean runn_value_has_fields (RunnValue *value); /* a list or map that is not empty */
char *runn_dup_statement_heading (gsize index, gsize count);

G_END_DECLS
