#pragma once

#include "runn-document.h"

G_BEGIN_DECLS

/* Underlines the places in @document that @notices, a list of RunnNotice, point at. */
void runn_mark_notices (RunnDocument *document, GListModel *notices);

G_END_DECLS
