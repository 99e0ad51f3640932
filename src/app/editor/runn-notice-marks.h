#pragma once

#include "runn-project.h"

G_BEGIN_DECLS

/* Underlines the project's notices and hints in a document, and is the gutter's column of dots for
 * them. Each keeps its place while the text is edited. */
#define RUNN_TYPE_NOTICE_MARKS (runn_notice_marks_get_type ())
G_DECLARE_FINAL_TYPE (RunnNoticeMarks,
                      runn_notice_marks,
                      RUNN,
                      NOTICE_MARKS,
                      GtkSourceGutterRenderer)

RunnNoticeMarks *runn_notice_marks_new (RunnProject *project, RunnDocument *document);
/* The RunnNotices that underline the character at @at, the gravest first. */
GPtrArray *runn_notice_marks_find (RunnNoticeMarks *self, const GtkTextIter *at);

G_END_DECLS
