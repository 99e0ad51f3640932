#include "config.h"

#include "runn-condition-popover.h"

#include "runn-cursor-popover.h"
#include "runn-session.h"

typedef struct
{
  RunnBreakpoints *breakpoints;
  RunnItem *step;
  GtkPopover *popover;
  GtkEditable *entry;
} Asking;

static void
asking_free (gpointer data)
{
  Asking *self = data;
  g_object_unref (self->breakpoints);
  g_object_unref (self->step);
  g_free (self);
}

static void
set_cb (Asking *self)
{
  runn_breakpoints_set (self->breakpoints, self->step, gtk_editable_get_text (self->entry));
  gtk_popover_popdown (self->popover);
}

void
runn_condition_popover_show (RunnProject *project, GtkSourceView *view, RunnItem *step)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (RESOURCE_PATH "/ui/runn-condition-popover.ui");
  Asking *self = g_new0 (Asking, 1);
  self->breakpoints =
      g_object_ref (runn_session_get_breakpoints (runn_project_get_session (project)));
  self->step = g_object_ref (step);
  self->popover = GTK_POPOVER (gtk_builder_get_object (builder, "popover"));
  self->entry = GTK_EDITABLE (gtk_builder_get_object (builder, "entry"));
  g_object_set_data_full (G_OBJECT (self->popover), "asking", self, asking_free);

  const char *condition = runn_breakpoints_get (self->breakpoints, step);
  gtk_editable_set_text (self->entry, condition ? condition : "");
  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (set_cb), self);
  g_signal_connect_swapped (gtk_builder_get_object (builder, "set_button"), "clicked",
                            G_CALLBACK (set_cb), self);

  GtkTextIter at;
  gtk_text_buffer_get_iter_at_line (gtk_text_view_get_buffer (GTK_TEXT_VIEW (view)), &at,
                                    (int) runn_item_get_line (step) - 1);
  runn_popover_show_in_text (self->popover, GTK_TEXT_VIEW (view), &at);
}
