#include "config.h"

#include "runn-watches.h"

#include <glib/gi18n.h>

#include "runn-expression-entry.h"
#include "runn-folder-settings.h"
#include "runn-sections.h"
#include "runn-value-row.h"

#define KEY "folder-watches"

struct _RunnWatches
{
  GtkBox parent_instance;
  RunnProject *project;
  GSettings *settings;
  GtkWidget *rows;
  RunnEvent *event; /* that they show; nullable */
};

G_DEFINE_FINAL_TYPE (RunnWatches, runn_watches, GTK_TYPE_BOX)

static void
evaluate (RunnWatches *self, RunnValueRow *row)
{
  if (self->event != NULL)
    runn_value_row_evaluate (row, self->event, runn_value_row_get_line (row));
  else
    runn_value_row_show_note (row, _("not run"), "dim-label");
}

static void
follow_selection (RunnWatches *self)
{
  RunnEvent *event = runn_project_get_store_event (self->project);
  if (event == self->event || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  g_clear_pointer (&self->event, runn_event_unref);
  self->event = event ? runn_event_ref (event) : NULL;
  for (GtkWidget *row = gtk_widget_get_first_child (self->rows); row;
       row = gtk_widget_get_next_sibling (row))
    evaluate (self, RUNN_VALUE_ROW (row));
}

/* A line that spells out a secret is not written to the settings. */
static void
save (RunnWatches *self)
{
  GVariantBuilder lines = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);
  for (GtkWidget *row = gtk_widget_get_first_child (self->rows); row;
       row = gtk_widget_get_next_sibling (row))
    {
      const char *line = runn_value_row_get_line (RUNN_VALUE_ROW (row));
      g_autofree char *masked = runn_project_dup_masked (self->project, line);
      if (g_str_equal (line, masked))
        g_variant_builder_add (&lines, "s", line);
    }
  runn_folder_setting_set (self->settings, KEY, runn_project_get_directory (self->project),
                           g_variant_builder_end (&lines));
}

static void
remove_cb (GtkWidget *button, RunnWatches *self)
{
  gtk_box_remove (GTK_BOX (self->rows), gtk_widget_get_ancestor (button, RUNN_TYPE_VALUE_ROW));
  save (self);
}

static void
add_watch (RunnWatches *self, const char *line)
{
  RunnValueRow *row = runn_value_row_new (self->project, line);
  GtkWidget *button = runn_icon_button_new ("window-close-symbolic", _("Remove Watch"));
  g_signal_connect (button, "clicked", G_CALLBACK (remove_cb), self);
  runn_value_row_add_button (row, button);
  gtk_box_append (GTK_BOX (self->rows), GTK_WIDGET (row));
  evaluate (self, row);
}

static void
entered_cb (RunnWatches *self, const char *line)
{
  add_watch (self, line);
  save (self);
}

static void
runn_watches_finalize (GObject *object)
{
  g_clear_pointer (&RUNN_WATCHES (object)->event, runn_event_unref);
  g_clear_object (&RUNN_WATCHES (object)->settings);
  G_OBJECT_CLASS (runn_watches_parent_class)->finalize (object);
}

static void
runn_watches_class_init (RunnWatchesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_watches_finalize;
}

static void
runn_watches_init (RunnWatches *self)
{
  self->rows = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                             GTK_ALIGN_START, "margin-top", 3, NULL);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_box_append (GTK_BOX (self),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->rows, "vexpand", TRUE,
                                "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  gtk_box_append (GTK_BOX (self), gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  g_signal_connect_after (self, "map", G_CALLBACK (follow_selection), NULL);
}

GtkWidget *
runn_watches_new (RunnProject *project, GSettings *settings)
{
  RunnWatches *self = g_object_new (RUNN_TYPE_WATCHES, NULL);
  GtkWidget *entry = runn_expression_entry_new (project, _("Add a watch"));
  self->project = project;
  self->settings = g_object_ref (settings);
  gtk_box_append (GTK_BOX (self), entry);

  g_autoptr (GVariant) saved =
      runn_folder_setting_dup (settings, KEY, runn_project_get_directory (project));
  g_autofree const char **lines = g_variant_get_strv (saved, NULL);
  for (const char **line = lines; *line != NULL; line++)
    add_watch (self, *line);

  g_signal_connect_swapped (entry, "entered", G_CALLBACK (entered_cb), self);
  g_signal_connect_object (runn_project_get_selection (project), "changed",
                           G_CALLBACK (follow_selection), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (runn_project_get_run (project), "state-changed",
                           G_CALLBACK (follow_selection), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
