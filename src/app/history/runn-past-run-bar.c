#include "config.h"

#include "runn-past-run-bar.h"

#include <glib/gi18n.h>

#include "runn-run-labels.h"

GtkWidget *
runn_past_run_bar_new (const RunnRunInfo *run)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (RESOURCE_PATH "/ui/runn-past-run-bar.ui");
  g_autofree char *time = runn_run_info_dup_time (run);
  g_autofree char *text =
      g_strdup_printf (_("It ran on %s. Nothing here can be run or edited."), time);
  gtk_label_set_text (GTK_LABEL (gtk_builder_get_object (builder, "label")), text);

  GObject *bar = g_object_ref (gtk_builder_get_object (builder, "bar"));
  g_object_force_floating (bar);
  return GTK_WIDGET (bar);
}
