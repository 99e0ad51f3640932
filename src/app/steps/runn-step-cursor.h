#pragma once

#include "runn-editor-page.h"

G_BEGIN_DECLS

/* The step that forms and step commands work on is the one at a page's cursor. Unlike the tree, it
 * is never behind the text, and it is there while the runbook does not load. */

/* Lends the document's YAML, until it changes. Fails unless it is a runbook, or empty. */
RunnYaml *runn_document_read_runbook (RunnDocument *document, GError **error);
/* The map or list of steps; nullable. */
const RunnYamlNode *runn_yaml_get_steps (RunnYaml *yaml);
guint runn_yaml_count_steps (RunnYaml *yaml);
guint runn_yaml_locate_step (RunnYaml *yaml, guint step); /* its offset */
int runn_yaml_find_step (RunnYaml *yaml, guint offset);   /* -1 outside the steps */

/* -1 is the runbook itself. */
int runn_step_cursor_get (RunnEditorPage *page, RunnProject *project);
void runn_step_cursor_set (RunnEditorPage *page, RunnProject *project, int step);

/* The index of a step that is written in its file; else -1. */
int runn_item_get_step_index (RunnItem *item);

G_END_DECLS
