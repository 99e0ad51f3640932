#include "config.h"

#include "runn-expression-entry.h"

#include <glib/gi18n.h>

#include "runn-completion.h"
#include "runn-display.h"
#include "runn-inspection.h"
#include "runn-job.h"
#include "runn-sections.h"

#define MAX_PROPOSALS 8

struct _RunnExpressionEntry
{
  AdwBin parent_instance;
  RunnProject *project;
  GtkEditable *entry;
  GtkWidget *popover;
  GtkListBox *list;
  GPtrArray *proposals; /* those in the list; nullable */
  gboolean is_writing;  /* the text is being changed by us */

  GPtrArray *history; /* the last is the line being typed */
  guint recalled;
};

G_DEFINE_FINAL_TYPE (RunnExpressionEntry, runn_expression_entry, ADW_TYPE_BIN)

static guint entered_signal;

typedef struct
{
  RunnEvent *event; /* nullable */
  char *source;
  guint offset;
  GPtrArray *proposals;
} Completing;

static RunnValue *
dup_value (const char *path, gpointer event)
{
  if (event == NULL)
    return NULL;
  if (*path == '\0')
    return runn_event_dup_variables (event, RUNN_MASK_AS_DOTS);
  g_autoptr (RunnEvaluation) evaluation =
      runn_event_evaluate (event, path, NULL, RUNN_MASK_AS_DOTS);
  return g_steal_pointer (&evaluation->value);
}

static void
complete (gpointer data, GCancellable *cancellable)
{
  Completing *job = data;
  job->proposals =
      runn_complete_expression (job->source, job->offset, &(RunnNames){ dup_value, job->event });
}

static void
completing_free (gpointer data)
{
  g_autofree Completing *job = data;
  g_clear_pointer (&job->event, runn_event_unref);
  g_clear_pointer (&job->proposals, g_ptr_array_unref);
  g_free (job->source);
}

static GtkWidget *
create_row (const RunnProposal *proposal)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 18));
  GtkWidget *label = runn_line_label_new ("code");
  GtkWidget *detail = runn_line_label_new ("dim-label");
  g_object_set (label, "label", proposal->label, "hexpand", TRUE, "max-width-chars", 40, NULL);
  g_object_set (detail, "label", proposal->detail ? proposal->detail : "", "max-width-chars", 36,
                NULL);
  gtk_box_append (box, label);
  gtk_box_append (box, detail);
  return g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, NULL);
}

static void
show_proposals (gpointer owner, gpointer data)
{
  RunnExpressionEntry *self = owner;
  if (self->popover == NULL)
    return;
  g_clear_pointer (&self->proposals, g_ptr_array_unref);
  self->proposals = g_steal_pointer (&((Completing *) data)->proposals);
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL;)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  for (guint i = 0; i < MIN (self->proposals->len, MAX_PROPOSALS); i++)
    gtk_list_box_append (self->list, create_row (self->proposals->pdata[i]));
  gtk_popover_set_pointing_to (
      GTK_POPOVER (self->popover),
      &(GdkRectangle){ 0, 0, 1, gtk_widget_get_height (GTK_WIDGET (self)) });
  gtk_widget_set_visible (self->popover,
                          self->proposals->len > 0 && gtk_widget_get_mapped (GTK_WIDGET (self)));
}

static const RunnJobKind completing = { complete, show_proposals, completing_free };

static void
hide_proposals (RunnExpressionEntry *self)
{
  runn_job_cancel (self, &completing);
  if (self->popover != NULL)
    gtk_widget_hide (self->popover);
}

static void
propose (RunnExpressionEntry *self, int position)
{
  const char *text = gtk_editable_get_text (self->entry);
  RunnEvent *event = runn_project_get_store_event (self->project);
  Completing job = { .event = event ? runn_event_ref (event) : NULL,
                     .source = g_strdup (text),
                     .offset = g_utf8_offset_to_pointer (text, position) - text };
  runn_job_start (self, &completing, g_memdup2 (&job, sizeof job));
}

static void
inserted_cb (RunnExpressionEntry *self, const char *text, int length, int *position)
{
  gboolean is_one_key = g_utf8_strlen (text, length) == 1;
  if (!self->is_writing && is_one_key &&
      (g_unichar_isalnum (g_utf8_get_char (text)) ||
       strchr ("_" RUNN_COMPLETION_TRIGGERS, *text) != NULL))
    propose (self, *position);
}

static void
accept (RunnExpressionEntry *self, GtkListBoxRow *row)
{
  const RunnProposal *proposal = self->proposals->pdata[gtk_list_box_row_get_index (row)];
  const char *text = gtk_editable_get_text (self->entry);
  int position = (int) g_utf8_pointer_to_offset (text, text + proposal->span.start);
  int end = (int) g_utf8_pointer_to_offset (text, text + proposal->span.end);
  self->is_writing = TRUE;
  gtk_editable_delete_text (self->entry, position, end);
  gtk_editable_insert_text (self->entry, proposal->text, -1, &position);
  self->is_writing = FALSE;
  gtk_editable_set_position (self->entry, position);
  hide_proposals (self);
  if (proposal->continues)
    propose (self, position);
}

static void
show_line (RunnExpressionEntry *self, const char *line)
{
  self->is_writing = TRUE;
  gtk_editable_set_text (self->entry, line);
  gtk_editable_set_position (self->entry, -1);
  self->is_writing = FALSE;
}

static void
keep_typed_line (RunnExpressionEntry *self)
{
  g_ptr_array_remove_index (self->history, self->history->len - 1);
  g_ptr_array_add (self->history, g_strdup (gtk_editable_get_text (self->entry)));
}

static void
recall (RunnExpressionEntry *self, int direction)
{
  if (self->recalled == self->history->len - 1)
    keep_typed_line (self);
  self->recalled = CLAMP ((int) self->recalled + direction, 0, (int) self->history->len - 1);
  show_line (self, self->history->pdata[self->recalled]);
}

static void
activate_cb (RunnExpressionEntry *self)
{
  g_autofree char *line = g_strstrip (g_strdup (gtk_editable_get_text (self->entry)));
  if (*line == '\0')
    return;
  keep_typed_line (self);
  self->recalled = self->history->len;
  g_ptr_array_add (self->history, g_strdup (""));
  show_line (self, "");
  g_signal_emit (self, entered_signal, 0, line);
}

/* Enter takes a proposal only once one has been chosen, so that a finished line can be sent. */
static gboolean
steer_proposals (RunnExpressionEntry *self, guint key)
{
  GtkListBoxRow *chosen = gtk_list_box_get_selected_row (self->list);
  int count = MIN ((int) self->proposals->len, MAX_PROPOSALS);
  int index = chosen ? gtk_list_box_row_get_index (chosen) : -1;
  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    {
      index = key == GDK_KEY_Down ? (index + 1) % count : (MAX (index, 0) + count - 1) % count;
      gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, index));
    }
  else if (key == GDK_KEY_Tab || (key == GDK_KEY_Return && chosen != NULL))
    accept (self, gtk_list_box_get_row_at_index (self->list, MAX (index, 0)));
  else if (key == GDK_KEY_Escape)
    hide_proposals (self);
  else
    return FALSE;
  return TRUE;
}

static gboolean
key_pressed_cb (RunnExpressionEntry *self, guint key, guint code, GdkModifierType modifiers)
{
  if (gtk_widget_get_visible (self->popover) && steer_proposals (self, key))
    return TRUE;
  if (key == GDK_KEY_space && (modifiers & GDK_CONTROL_MASK))
    propose (self, gtk_editable_get_position (self->entry));
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    recall (self, key == GDK_KEY_Up ? -1 : 1);
  else
    return FALSE;
  return TRUE;
}

static gboolean
grab_focus (GtkWidget *widget)
{
  return gtk_entry_grab_focus_without_selecting (GTK_ENTRY (RUNN_EXPRESSION_ENTRY (widget)->entry));
}

static void
runn_expression_entry_dispose (GObject *object)
{
  g_clear_pointer (&RUNN_EXPRESSION_ENTRY (object)->popover, gtk_widget_unparent);
  G_OBJECT_CLASS (runn_expression_entry_parent_class)->dispose (object);
}

static void
runn_expression_entry_finalize (GObject *object)
{
  g_clear_pointer (&RUNN_EXPRESSION_ENTRY (object)->proposals, g_ptr_array_unref);
  g_ptr_array_unref (RUNN_EXPRESSION_ENTRY (object)->history);
  G_OBJECT_CLASS (runn_expression_entry_parent_class)->finalize (object);
}

static void
runn_expression_entry_class_init (RunnExpressionEntryClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = runn_expression_entry_dispose;
  G_OBJECT_CLASS (klass)->finalize = runn_expression_entry_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = grab_focus;
  entered_signal = g_signal_new ("entered", RUNN_TYPE_EXPRESSION_ENTRY, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
add_popover (RunnExpressionEntry *self)
{
  self->list = GTK_LIST_BOX (gtk_list_box_new ());
  self->popover =
      g_object_new (GTK_TYPE_POPOVER, "child", self->list, "autohide", FALSE, "has-arrow", FALSE,
                    "can-focus", FALSE, "position", GTK_POS_TOP, "halign", GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class (self->popover, "proposals");
  gtk_widget_set_parent (self->popover, GTK_WIDGET (self));
  runn_widget_set_accessible_label (self->list, _("Completions"));
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (accept), self);
}

static void
runn_expression_entry_init (RunnExpressionEntry *self)
{
  self->history = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->history, g_strdup (""));
  self->entry = g_object_new (GTK_TYPE_ENTRY, "has-frame", FALSE, "hexpand", TRUE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->entry), "code");
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->entry));
  add_popover (self);

  GtkEditable *text = gtk_editable_get_delegate (self->entry);
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *focus = gtk_event_controller_focus_new ();
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (hide_proposals), self);
  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (activate_cb), self);
  g_signal_connect_swapped (text, "delete-text", G_CALLBACK (hide_proposals), self);
  g_signal_connect_swapped (text, "move-cursor", G_CALLBACK (hide_proposals), self);
  g_signal_connect_swapped (text, "insert-text", G_CALLBACK (hide_proposals), self);
  g_signal_connect_data (text, "insert-text", G_CALLBACK (inserted_cb), self, NULL,
                         G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

GtkWidget *
runn_expression_entry_new (RunnProject *project, const char *placeholder)
{
  RunnExpressionEntry *self = g_object_new (RUNN_TYPE_EXPRESSION_ENTRY, NULL);
  self->project = project;
  gtk_entry_set_placeholder_text (GTK_ENTRY (self->entry), placeholder);
  runn_widget_set_accessible_label (self->entry, placeholder);
  return GTK_WIDGET (self);
}
