#include "config.h"

#include "runn-field-view.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-job.h"
#include "runn-sections.h"

#define REVEAL_MS 5000

struct _RunnFieldView
{
  GtkBox parent_instance;
  GtkLabel *label;
  GtkWidget *eye; /* made on first need */
  guint conceal_source;
};

G_DEFINE_FINAL_TYPE (RunnFieldView, runn_field_view, GTK_TYPE_BOX)

typedef struct
{
  RunnField *field;
  RunnValue *value;
} Reveal;

static void
show_value (RunnFieldView *self, RunnValue *value)
{
  if (gtk_label_get_wrap (self->label))
    runn_label_show_text (self->label, value);
  else
    runn_label_show_value (self->label, value);
}

static void
conceal (RunnFieldView *self)
{
  g_clear_handle_id (&self->conceal_source, g_source_remove);
  show_value (self, runn_field_get_value (runn_widget_get_field (self)));
}

static void
reveal_work (gpointer data, GCancellable *cancellable)
{
  Reveal *reveal = data;
  reveal->value = runn_field_reveal (reveal->field);
}

static void
reveal_done (gpointer owner, gpointer data)
{
  RunnFieldView *self = owner;
  Reveal *reveal = data;
  if (reveal->value == NULL || reveal->field != runn_widget_get_field (self) ||
      !gtk_widget_get_mapped (owner))
    return;
  show_value (self, reveal->value);
  self->conceal_source = g_timeout_add_once (REVEAL_MS, (GSourceOnceFunc) conceal, self);
}

static void
reveal_free (gpointer data)
{
  Reveal *reveal = data;
  g_object_unref (reveal->field);
  runn_value_replace (&reveal->value, NULL);
  g_free (reveal);
}

void
runn_field_view_reveal (RunnFieldView *self)
{
  static const RunnJobKind kind = { reveal_work, reveal_done, reveal_free };
  if (self->conceal_source != 0)
    {
      conceal (self);
      return;
    }
  Reveal *reveal = g_new0 (Reveal, 1);
  reveal->field = g_object_ref (runn_widget_get_field (self));
  runn_job_start (self, &kind, reveal);
}

static void
add_eye (RunnFieldView *self)
{
  self->eye = runn_icon_button_new ("view-reveal-symbolic", _("Reveal"));
  gtk_widget_add_css_class (self->eye, "eye");
  gtk_widget_set_focus_on_click (self->eye, FALSE);
  g_signal_connect_swapped (self->eye, "clicked", G_CALLBACK (runn_field_view_reveal), self);
  gtk_box_append (GTK_BOX (self), self->eye);
}

void
runn_field_view_set (RunnFieldView *self, RunnField *field)
{
  gboolean can_reveal = runn_field_can_reveal (field);
  runn_widget_set_field (self, field);
  conceal (self);
  if (can_reveal && self->eye == NULL)
    add_eye (self);
  if (self->eye != NULL)
    gtk_widget_set_visible (self->eye, can_reveal);
}

const char *
runn_field_view_get_text (RunnFieldView *self)
{
  return gtk_label_get_text (self->label);
}

static void
unmap (GtkWidget *widget)
{
  if (RUNN_FIELD_VIEW (widget)->conceal_source != 0)
    conceal (RUNN_FIELD_VIEW (widget));
  GTK_WIDGET_CLASS (runn_field_view_parent_class)->unmap (widget);
}

static void
runn_field_view_class_init (RunnFieldViewClass *klass)
{
  GTK_WIDGET_CLASS (klass)->unmap = unmap;
}

static void
runn_field_view_init (RunnFieldView *self)
{
  gtk_box_set_spacing (GTK_BOX (self), 4);
}

static RunnFieldView *
create (GtkWidget *label)
{
  RunnFieldView *self = g_object_new (RUNN_TYPE_FIELD_VIEW, NULL);
  self->label = GTK_LABEL (label);
  gtk_box_append (GTK_BOX (self), label);
  return self;
}

GtkWidget *
runn_field_view_new (void)
{
  GtkWidget *label = runn_line_label_new ("code");
  gtk_label_set_max_width_chars (GTK_LABEL (label), 80);
  return GTK_WIDGET (create (label));
}

/* It cannot be selected, which would put a revealed value on the primary clipboard. */
GtkWidget *
runn_field_view_new_wrapped (RunnField *field)
{
  RunnFieldView *self = create (runn_text_label_new ("", "code"));
  gtk_label_set_selectable (self->label, FALSE);
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_add_css_class (GTK_WIDGET (self), "field");
  runn_field_view_set (self, field);
  runn_widget_set_accessible_label (self, runn_field_view_get_text (self));
  return GTK_WIDGET (self);
}
