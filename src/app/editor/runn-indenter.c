#include "config.h"

#include "runn-indenter.h"

#include "runn-typing.h"

struct _RunnIndenter
{
  GObject parent_instance;
};

static gboolean
is_trigger (GtkSourceIndenter *indenter,
            GtkSourceView *view,
            const GtkTextIter *at,
            GdkModifierType state,
            guint key)
{
  return (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) &&
         (state & gtk_accelerator_get_default_mod_mask ()) == 0 &&
         !gtk_text_buffer_get_has_selection (gtk_text_iter_get_buffer (at));
}

static void
indent (GtkSourceIndenter *indenter, GtkSourceView *view, GtkTextIter *at)
{
  GtkTextIter start = *at;
  gtk_text_iter_backward_line (&start);
  g_autofree char *line = gtk_text_iter_get_text (&start, at);
  line[strcspn (line, "\r\n")] = '\0';
  g_autofree char *spaces = g_strnfill (runn_typing_get_next_indent (line), ' ');
  gtk_text_buffer_insert (gtk_text_iter_get_buffer (at), at, spaces, -1);
}

static void
indenter_iface_init (GtkSourceIndenterInterface *iface)
{
  iface->is_trigger = is_trigger;
  iface->indent = indent;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnIndenter,
                               runn_indenter,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (GTK_SOURCE_TYPE_INDENTER,
                                                      indenter_iface_init))

static void
runn_indenter_class_init (RunnIndenterClass *klass)
{
}

static void
runn_indenter_init (RunnIndenter *self)
{
}

GtkSourceIndenter *
runn_indenter_new (void)
{
  return g_object_new (RUNN_TYPE_INDENTER, NULL);
}
