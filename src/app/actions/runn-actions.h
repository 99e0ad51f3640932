#pragma once

#include "runn-session.h"
#include "runn-window.h"

G_BEGIN_DECLS

/* The window's commands on one topic. A new topic is a file here and a line in runn-actions.c. */
typedef struct
{
  const GActionEntry *entries; /* their user data is the RunnWindow */
  int entry_count;
  const char *const (*accelerators)[2]; /* {detailed action, keys}, ending with {NULL} */
  void (*install) (RunnWindow *window); /* nullable */
  /* Decides which are enabled, whenever the project, its documents, selection or run change. */
  void (*update) (RunnWindow *window);
} RunnActionTopic;

extern const RunnActionTopic runn_change_actions;
extern const RunnActionTopic runn_code_actions;
extern const RunnActionTopic runn_curl_actions;
extern const RunnActionTopic runn_debug_actions;
extern const RunnActionTopic runn_file_actions;
extern const RunnActionTopic runn_folder_actions;
extern const RunnActionTopic runn_history_actions;
extern const RunnActionTopic runn_inspect_actions;
extern const RunnActionTopic runn_run_actions;
extern const RunnActionTopic runn_search_actions;
extern const RunnActionTopic runn_tree_actions;
extern const RunnActionTopic runn_step_actions;
extern const RunnActionTopic runn_view_actions;

void runn_actions_install (RunnWindow *window);
void runn_actions_update (RunnWindow *window);

GSimpleAction *runn_actions_get (RunnWindow *window, const char *name);
void runn_actions_enable (RunnWindow *window, const char *name, gboolean is_enabled);
RunnEditorPage *runn_actions_get_page (RunnWindow *window); /* the tab in front; nullable */
/* Leaves the form view, for a command that works on the text. */
void runn_actions_show_text (RunnWindow *window);
void runn_actions_run_selected (RunnWindow *window, RunnStart start);

G_END_DECLS
