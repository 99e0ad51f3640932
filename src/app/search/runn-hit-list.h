#pragma once

#include "runn-project.h"
#include "runn-search.h"

G_BEGIN_DECLS

/* Makes @list show RunnHits, masked, and go to the one that is clicked. */
void runn_hit_list_set_up (GtkListView *list, RunnProject *project);
void runn_hit_list_show (GtkListView *list, GPtrArray *hits); /* nullable */
/* For the keys of an entry above the list: Up and Down move the selection. */
gboolean runn_hit_list_handle_key (GtkListView *list, guint key);
void runn_hit_list_activate (GtkListView *list); /* the selected one, if any */

G_END_DECLS
