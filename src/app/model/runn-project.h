#pragma once

#include "runn-document.h"
#include "runn-item-selection.h"
#include "runn-past-run.h"
#include "runn-repository.h"
#include "runn-run-model.h"

G_BEGIN_DECLS

/* An open folder: its items, open documents, selection and run. Panes know this object and never
 * each other. Its signals are
 *
 *   listed (RunnProject *project), when the items have caught up with files and edits
 *   documents-changed (RunnProject *project), when one opens, closes, moves, or gains or loses
 *       edits
 *   moved (RunnProject *project, const char *old_path, const char *path), of a file or folder
 *   show-place (RunnProject *project, const char *path, guint line, guint column)
 */
#define RUNN_TYPE_PROJECT (runn_project_get_type ())
G_DECLARE_FINAL_TYPE (RunnProject, runn_project, RUNN, PROJECT, GObject)

RunnProject *runn_project_new (const char *directory, GSettings *settings);
/* Shows a recorded run in place of a folder. Nothing may then run, edit or read the disk. */
RunnProject *runn_project_new_for_past_run (RunnPastRun *past_take, GSettings *settings);
const RunnPastRun *runn_project_get_past_run (RunnProject *self); /* NULL for a real folder */
const char *runn_project_get_directory (RunnProject *self);
gboolean runn_project_is_listed (RunnProject *self); /* at least once */
RunnItem *runn_project_get_root (RunnProject *self);
RunnItemSelection *runn_project_get_selection (RunnProject *self);
RunnRepository *runn_project_get_repository (RunnProject *self);
RunnRunModel *runn_project_get_run (RunnProject *self);
RunnEvent *runn_project_get_store_event (RunnProject *self); /* of the selection; nullable */
GListModel *runn_project_get_notices (RunnProject *self);    /* the last run's, then the files' */
GListModel *runn_project_get_hints (RunnProject *self);      /* of the open documents */
/* Makes any text from a runbook fit for a widget. NULL gives "". */
char *runn_project_dup_masked (RunnProject *self, const char *text);

RunnDocument *runn_project_open_document (RunnProject *self, const char *path);
/* Always a document of its own, so that no draft takes the place of other edits. */
RunnDocument *runn_project_recover_document (RunnProject *self, RunnDraft *draft_take);
void runn_project_close_document (RunnProject *self, RunnDocument *document);
GPtrArray *runn_project_dup_unsaved (RunnProject *self); /* RunnDocuments */
/* Open documents follow a file or folder that has been moved. */
void runn_project_note_move (RunnProject *self, const char *old_path, const char *path);
/* Lists a folder although it holds no YAML yet. */
void runn_project_keep_folder (RunnProject *self, const char *path);
/* Selects a file or folder, as soon as it is listed. */
void runn_project_select_path (RunnProject *self, const char *path);
/* Asks the editor to go there. Lines and columns count from 1; line 0 leaves the cursor be. */
void runn_project_show_place (RunnProject *self, const char *path, guint line, guint column);
/* Goes to a notice of an open document and makes its fix, unless the text has changed since. */
void runn_project_fix (RunnProject *self, RunnNotice *notice);

/* The folder as now edited, for making a loader on any thread. */
RunnSnapshot *runn_project_take_snapshot (RunnProject *self);

/* Adds secrets, a nullable map, to the environment of this folder's runs. They stay in memory. */
void runn_project_add_variables (RunnProject *self, RunnValue *variables);
RunnValue *runn_project_dup_environment (RunnProject *self); /* a map, with those too */

RunnScopes runn_project_get_scopes (RunnProject *self);
void runn_project_set_scopes (RunnProject *self, RunnScopes scopes);

/* Brings the items up to the last keystroke at once, for a command that acts on a step's place. */
void runn_project_catch_up (RunnProject *self);
gint64 runn_project_get_typing_time (RunnProject *self); /* monotonic; of the last edit */

G_END_DECLS
