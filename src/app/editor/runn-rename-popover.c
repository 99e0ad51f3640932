#include "config.h"

#include "runn-rename-popover.h"

#include "runn-cursor-popover.h"
#include "runn-display.h"
#include "runn-query.h"
#include "runn-refactor.h"
#include "runn-step-target.h"

struct _RunnRenamePopover
{
  GtkPopover parent_instance;
  RunnDocument *document;
  guint offset;

  GtkEditable *entry;
  GtkLabel *error_label;
};

G_DEFINE_FINAL_TYPE (RunnRenamePopover, runn_rename_popover, GTK_TYPE_POPOVER)

static gpointer
find_edit (RunnQuery *query)
{
  g_autoptr (RunnYaml) yaml = runn_yaml_read (query->text, NULL, NULL, &query->error);
  return yaml ? runn_refactor_rename (yaml, query->span.start, query->name, &query->error) : NULL;
}

static void
found_cb (gpointer asker, RunnQuery *query)
{
  RunnRenamePopover *self = asker;
  if (!gtk_widget_get_mapped (asker))
    return;
  if (query->answer == NULL)
    {
      g_autofree char *reason = runn_dup_refusal (NULL, query->error);
      runn_label_show_prose (self->error_label, reason);
      gtk_widget_show (GTK_WIDGET (self->error_label));
      gtk_popover_present (GTK_POPOVER (self));
      return;
    }
  runn_document_apply (self->document, query->text, query->answer);
  gtk_popover_popdown (GTK_POPOVER (self));
}

static void
rename_cb (RunnRenamePopover *self)
{
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (self->entry)));
  if (*name == '\0')
    return;
  RunnQuery *query = runn_query_new (self->document);
  query->span = (RunnSpan){ self->offset, self->offset };
  query->name = g_steal_pointer (&name);
  runn_query_ask (query, find_edit, (GDestroyNotify) runn_edit_free, found_cb, self);
}

static void
runn_rename_popover_finalize (GObject *object)
{
  g_clear_object (&RUNN_RENAME_POPOVER (object)->document);
  G_OBJECT_CLASS (runn_rename_popover_parent_class)->finalize (object);
}

static void
runn_rename_popover_class_init (RunnRenamePopoverClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_rename_popover_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/ui/runn-rename-popover.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnRenamePopover, entry);
  gtk_widget_class_bind_template_child (widget_class, RunnRenamePopover, error_label);
  gtk_widget_class_bind_template_callback (widget_class, rename_cb);
}

static void
runn_rename_popover_init (RunnRenamePopover *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
runn_rename_popover_show (RunnEditorPage *page, const char *name, guint offset)
{
  RunnRenamePopover *self = g_object_new (RUNN_TYPE_RENAME_POPOVER, NULL);
  self->document = g_object_ref (runn_editor_page_get_document (page));
  self->offset = offset;
  gtk_editable_set_text (self->entry, name);
  /* The offset would point elsewhere. */
  g_signal_connect_object (runn_document_get_buffer (self->document), "changed",
                           G_CALLBACK (gtk_popover_popdown), self, G_CONNECT_SWAPPED);

  GtkTextIter at;
  runn_document_get_iter (self->document, &at, offset);
  runn_popover_show_in_text (GTK_POPOVER (self), GTK_TEXT_VIEW (runn_editor_page_get_view (page)),
                             &at);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}
