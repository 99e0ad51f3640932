#include "config.h"

#include "runn-pages.h"

#include <glib/gi18n.h>

#include "runn-sections.h"

GtkWidget *
runn_variables_page_new (const RunnResult *result)
{
  if (runn_value_count_fields (runn_field_get_value (result->variables)) == 0)
    return runn_page_new_empty (_("No Variables"), _("Nothing was set at this point."));
  GtkBox *page = runn_page_new ();
  gboolean is_pause = runn_event_get_kind (result->event) == RUNN_EVENT_PAUSED;
  runn_page_add_tree (page,
                      is_pause ? _("At the Pause")
                               : _("After This Step"), result->variables, result->changed_names);
  return GTK_WIDGET (page);
}
