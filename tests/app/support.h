#pragma once

#include "runn-window.h"

G_BEGIN_DECLS

/* A real window, and a scratch folder for it to open. */
typedef struct
{
  RunnWindow *window;
  char *directory;
} Desk;

/* Starts GTest and the application, with a home folder of its own. */
void desk_init (int *argc, char ***argv);
void desk_add_test (const char *path, void (*test) (Desk *desk, gconstpointer unused));
int desk_run_tests (void);
const char *desk_get_program (void); /* the path of runn-desk */

/* Runs the main loop until @condition holds; the test fails if it never does. */
#define WAIT_UNTIL(condition)                                                                      \
  for (gint64 since = g_get_monotonic_time (); !(condition);)                                      \
  desk_iterate (since, G_STRLOC ": " #condition)
void desk_iterate (gint64 since, const char *awaited);

void desk_write (Desk *desk, const char *name, const char *contents);
char *desk_read (Desk *desk, const char *name);
void desk_sh (Desk *desk, const char *command); /* in the scratch folder; it must succeed */
void desk_reopen (Desk *desk); /* drops the window unasked, and opens the folder in another */
void desk_open (Desk *desk);   /* the scratch folder; waits for its listing */
RunnProject *desk_project (Desk *desk);

/* @place is a file and, after colons, the names of rows in it: "shop/a.yml:pay:Round 2". */
RunnItem *desk_find (Desk *desk, const char *place); /* nullable */
RunnItem *desk_select (Desk *desk, const char *place);
RunnItem *desk_selected (Desk *desk);
RunnDocument *desk_document (Desk *desk); /* of the tab in front, once it has loaded */
gboolean desk_has_text (RunnDocument *document, const char *text);
gboolean desk_has_tab (Desk *desk, const char *name); /* in front */
void desk_type (Desk *desk, const char *after, const char *text);

void desk_activate (Desk *desk, const char *detailed_action);
gboolean desk_is_running (Desk *desk);
void desk_run (Desk *desk, const char *action); /* to the end */
void desk_click (const char *label);            /* waits for such a button, in any window */

/* Waits for a visible widget of the type of this name, in any window. */
gpointer desk_widget (const char *type_name);
gpointer desk_focus (gpointer window); /* the focused GtkEditable, say */
/* The entry of any window that has this placeholder, once it shows. */
GtkEditable *desk_entry (const char *placeholder);
/* Whether any window shows @text outside the editor. */
gboolean desk_shows (const char *text);
/* The same for every widget, hidden ones and tooltips too. */
gboolean desk_holds (const char *text);

G_END_DECLS
