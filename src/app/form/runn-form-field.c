#include "config.h"

#include "runn-form-field.h"

#include <glib/gi18n.h>

#include "runn-display.h"

/* A row's name or its text. */
typedef struct
{
  GtkWidget *widget; /* nullable */
  char *value;       /* as the runbook has it */
  gboolean is_masked;
} Cell;

struct _RunnFormField
{
  GtkBox parent_instance;
  RunnFormKind kind;
  char *id;
  const char *title;
  GStrv choices;
  RunnFormMasker mask;
  gpointer mask_data;
  Cell name;
  Cell text;
  gboolean is_updating;
  gboolean is_revealed;

  GtkWidget *placeholder; /* over a text view; nullable */
  GtkWidget *reveal_button;
  GtkWidget *remove_button;
  GtkLabel *error_label;
};

G_DEFINE_FINAL_TYPE (RunnFormField, runn_form_field, GTK_TYPE_BOX)

static guint edited_signal, removed_signal, finished_signal;

static char *
dup_shown (RunnFormField *self, GtkWidget *widget)
{
  if (GTK_IS_SWITCH (widget))
    return g_strdup (gtk_switch_get_active (GTK_SWITCH (widget)) ? "true" : "false");
  if (GTK_IS_DROP_DOWN (widget))
    return g_strdup (self->choices[gtk_drop_down_get_selected (GTK_DROP_DOWN (widget))]);
  char *text;
  g_object_get (GTK_IS_TEXT_VIEW (widget)
                    ? (gpointer) gtk_text_view_get_buffer (GTK_TEXT_VIEW (widget))
                    : widget,
                "text", &text, NULL);
  return text;
}

static char *
dup_meant (RunnFormField *self, const Cell *cell)
{
  return cell->widget == NULL || cell->is_masked ? g_strdup (cell->value)
                                                 : dup_shown (self, cell->widget);
}

static void
show_cell (RunnFormField *self, Cell *cell)
{
  GtkWidget *widget = cell->widget;
  if (GTK_IS_SWITCH (widget))
    gtk_switch_set_active (GTK_SWITCH (widget), g_str_equal (cell->value, "true"));
  for (guint i = 0; GTK_IS_DROP_DOWN (widget) && self->choices[i] != NULL; i++)
    if (g_str_equal (self->choices[i], cell->value))
      gtk_drop_down_set_selected (GTK_DROP_DOWN (widget), i);
  if (!GTK_IS_ENTRY (widget) && !GTK_IS_TEXT_VIEW (widget))
    return;

  g_autofree char *text =
      self->is_revealed ? g_strdup (cell->value) : self->mask (cell->value, self->mask_data);
  g_autofree char *shown = dup_shown (self, widget);
  cell->is_masked = !g_str_equal (text, cell->value);
  g_object_set (widget, "editable", !cell->is_masked, NULL);
  if (g_str_equal (text, shown))
    return;
  if (GTK_IS_ENTRY (widget))
    gtk_editable_set_text (GTK_EDITABLE (widget), text);
  else
    gtk_text_buffer_set_text (gtk_text_view_get_buffer (GTK_TEXT_VIEW (widget)), text, -1);
}

static void
show_cells (RunnFormField *self)
{
  self->is_updating = TRUE;
  show_cell (self, &self->name);
  show_cell (self, &self->text);
  self->is_updating = FALSE;
  runn_form_field_show_error (self, NULL);
  if (self->reveal_button != NULL)
    gtk_widget_set_visible (self->reveal_button, self->name.is_masked || self->text.is_masked);
}

static gboolean
set_cell (Cell *cell, const char *value)
{
  gboolean is_new = g_strcmp0 (cell->value, value) != 0;
  g_free (cell->value);
  cell->value = g_strdup (value);
  return is_new;
}

void
runn_form_field_update (RunnFormField *self, const RunnFormRow *row, gboolean is_being_typed)
{
  gboolean has_new_name = set_cell (&self->name, row->name);
  gboolean has_new_text = set_cell (&self->text, row->text);
  if (!is_being_typed &&
      (has_new_name || has_new_text || !gtk_widget_get_visible (GTK_WIDGET (self->error_label))))
    show_cells (self);
  if (self->remove_button != NULL)
    {
      gtk_widget_set_sensitive (self->remove_button, row->is_set);
      gtk_widget_set_opacity (self->remove_button, row->is_set);
    }
}

void
runn_form_field_show_error (RunnFormField *self, const char *message)
{
  runn_label_show_prose (self->error_label, message != NULL ? message : "");
  gtk_widget_set_visible (GTK_WIDGET (self->error_label), message != NULL);
}

char *
runn_form_field_dup_name (RunnFormField *self)
{
  return dup_meant (self, &self->name);
}

char *
runn_form_field_dup_text (RunnFormField *self)
{
  return dup_meant (self, &self->text);
}

const char *
runn_form_field_get_id (RunnFormField *self)
{
  return self->id;
}

gboolean
runn_form_field_is_open (RunnFormField *self)
{
  return gtk_expander_get_expanded (GTK_EXPANDER (gtk_widget_get_first_child (GTK_WIDGET (self))));
}

gboolean
runn_form_field_suits (RunnFormField *self, const RunnFormRow *row)
{
  return self->kind == row->kind && g_str_equal (self->title, row->title) &&
         (self->choices == NULL ||
          g_strv_equal ((const char *const *) self->choices, (const char *const *) row->choices));
}

static void
typed_cb (RunnFormField *self)
{
  if (self->placeholder != NULL)
    gtk_widget_set_visible (self->placeholder,
                            gtk_text_buffer_get_char_count (
                                gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->text.widget))) == 0);
  if (!self->is_updating)
    g_signal_emit (self, edited_signal, 0);
}

static void
chosen_cb (RunnFormField *self)
{
  if (self->is_updating)
    return;
  g_signal_emit (self, edited_signal, 0);
  g_signal_emit (self, finished_signal, 0);
}

static void
left_cb (RunnFormField *self)
{
  self->is_revealed = FALSE;
  g_signal_emit (self, finished_signal, 0);
}

static void
reveal_cb (RunnFormField *self)
{
  gtk_widget_grab_focus (self->text.widget);
  self->is_revealed = TRUE;
  show_cells (self);
}

static void
remove_cb (RunnFormField *self)
{
  gtk_widget_grab_focus (self->name.widget != NULL ? self->name.widget : self->text.widget);
  g_signal_emit (self, removed_signal, 0);
}

static GtkWidget *
create_title (const RunnFormRow *row)
{
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "spacing", 8, "hexpand", TRUE, "tooltip-text", row->help, NULL);
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", row->title, "css-classes",
                                               (const char *[]){ "title", NULL }, NULL));
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label", row->help, "ellipsize",
                                PANGO_ELLIPSIZE_END, "css-classes",
                                (const char *[]){ "caption", "dim-label", NULL }, NULL));
  return box;
}

static GtkWidget *
create_entry (RunnFormField *self, const char *label, const char *example)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", example, "hexpand", TRUE,
                                   "width-chars", 6, "enable-undo", FALSE, NULL);
  gtk_widget_add_css_class (entry, "code");
  runn_widget_set_accessible_label (entry, label);
  g_signal_connect_swapped (entry, "changed", G_CALLBACK (typed_cb), self);
  return entry;
}

static GtkWidget *
create_drop_down (RunnFormField *self, const char *label)
{
  GtkWidget *drop_down = gtk_drop_down_new_from_strings ((const char *const *) self->choices);
  runn_widget_set_accessible_label (drop_down, label);
  g_signal_connect_swapped (drop_down, "notify::selected", G_CALLBACK (chosen_cb), self);
  return drop_down;
}

static GtkWidget *
create_text_view (RunnFormField *self, const RunnFormRow *row)
{
  self->text.widget = g_object_new (GTK_TYPE_TEXT_VIEW, "monospace", TRUE, "wrap-mode",
                                    GTK_WRAP_WORD_CHAR, "accepts-tab", FALSE, "top-margin", 8,
                                    "bottom-margin", 8, "left-margin", 9, "right-margin", 9, NULL);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->text.widget));
  gtk_text_buffer_set_enable_undo (buffer, FALSE);
  g_signal_connect_object (buffer, "changed", G_CALLBACK (typed_cb), self, G_CONNECT_SWAPPED);
  runn_widget_set_accessible_label (self->text.widget, row->title);

  self->placeholder =
      g_object_new (GTK_TYPE_LABEL, "label", row->example, "can-target", FALSE, "xalign", 0.0,
                    "margin-start", 9, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                    (const char *[]){ "code", "dim-label", NULL }, NULL);
  GtkWidget *scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->text.widget,
                                      "hscrollbar-policy", GTK_POLICY_NEVER, "vscrollbar-policy",
                                      GTK_POLICY_EXTERNAL, "propagate-natural-height", TRUE,
                                      "min-content-height", 32, "max-content-height", 400, NULL);
  GtkWidget *overlay = g_object_new (GTK_TYPE_OVERLAY, "child", scroller, "hexpand", TRUE, NULL);
  gtk_widget_add_css_class (overlay, "text-field");
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), self->placeholder);
  return overlay;
}

static GtkWidget *
add_button (RunnFormField *self,
            GtkBox *line,
            const char *icon,
            const char *label,
            GCallback clicked_cb)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", label,
                                    "has-frame", FALSE, "valign", GTK_ALIGN_START, NULL);
  runn_widget_set_accessible_label (button, label);
  g_signal_connect_swapped (button, "clicked", clicked_cb, self);
  gtk_box_append (line, button);
  return button;
}

static void
fill_table_row (RunnFormField *self, const RunnFormRow *row, GtkBox *line)
{
  /* Translators: %s is the title of a table, such as "Headers" */
  g_autofree char *name_label = g_strdup_printf (_("%s: Name"), row->title);
  g_autofree char *text_label = g_strdup_printf (_("%s: Value"), row->title);
  self->text.widget = create_entry (self, text_label, row->example ? row->example : _("Value"));
  if (row->kind == RUNN_FORM_PAIR)
    {
      self->name.widget =
          create_entry (self, name_label, row->name_example ? row->name_example : _("Name"));
      g_object_set (self->name.widget, "hexpand", FALSE, "max-width-chars", 15, NULL);
      gtk_box_append (line, self->name.widget);
    }
  gtk_box_append (line, self->text.widget);
}

static void
fill_line (RunnFormField *self, const RunnFormRow *row, GtkBox *line)
{
  switch (row->kind)
    {
    case RUNN_FORM_SWITCH:
      self->text.widget = g_object_new (GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
      runn_widget_set_accessible_label (self->text.widget, row->title);
      g_signal_connect_swapped (self->text.widget, "notify::active", G_CALLBACK (chosen_cb), self);
      gtk_box_append (line, create_title (row));
      gtk_box_append (line, self->text.widget);
      return;
    case RUNN_FORM_CHOICE:
      gtk_box_append (line, create_title (row));
      gtk_box_append (line, self->name.widget = create_drop_down (self, row->title));
      return;
    case RUNN_FORM_PAIR:
    case RUNN_FORM_ITEM:
      fill_table_row (self, row, line);
      break;
    case RUNN_FORM_REQUEST:
      gtk_box_append (line, self->name.widget = create_drop_down (self, _("Method")));
      gtk_box_append (line, self->text.widget = create_entry (self, _("Path"), row->example));
      break;
    case RUNN_FORM_TEXT:
      gtk_box_append (line, create_text_view (self, row));
      break;
    default:
      gtk_box_append (line, self->text.widget = create_entry (self, row->title, row->example));
    }
  self->reveal_button = add_button (self, line, "document-edit-symbolic",
                                    _("Show and Edit the Secret"), G_CALLBACK (reveal_cb));
  if (row->kind == RUNN_FORM_PAIR || row->kind == RUNN_FORM_ITEM)
    self->remove_button =
        add_button (self, line, "list-remove-symbolic", _("Remove Row"), G_CALLBACK (remove_cb));
}

static void
fill (RunnFormField *self, const RunnFormRow *row)
{
  gboolean is_in_table = row->kind == RUNN_FORM_PAIR || row->kind == RUNN_FORM_ITEM;
  gtk_widget_add_css_class (GTK_WIDGET (self), is_in_table                      ? "table-row"
                                               : row->kind == RUNN_FORM_HEADING ? "table-heading"
                                                                                : "single-field");
  if (row->kind == RUNN_FORM_FOLD)
    {
      GtkWidget *expander = gtk_expander_new (row->title);
      runn_widget_set_accessible_label (expander, row->title);
      g_signal_connect_swapped (expander, "notify::expanded", G_CALLBACK (typed_cb), self);
      gtk_box_append (GTK_BOX (self), expander);
      return;
    }
  if (!is_in_table && row->kind != RUNN_FORM_SWITCH && row->kind != RUNN_FORM_CHOICE)
    gtk_box_append (GTK_BOX (self), create_title (row));
  if (row->kind == RUNN_FORM_HEADING)
    return;
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  fill_line (self, row, GTK_BOX (line));
  gtk_box_append (GTK_BOX (self), line);
}

static void
runn_form_field_finalize (GObject *object)
{
  RunnFormField *self = RUNN_FORM_FIELD (object);
  g_free (self->id);
  g_strfreev (self->choices);
  g_free (self->name.value);
  g_free (self->text.value);
  G_OBJECT_CLASS (runn_form_field_parent_class)->finalize (object);
}

static guint
add_signal (const char *name)
{
  return g_signal_new (name, RUNN_TYPE_FORM_FIELD, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                       G_TYPE_NONE, 0);
}

static void
runn_form_field_class_init (RunnFormFieldClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_form_field_finalize;
  edited_signal = add_signal ("edited");
  removed_signal = add_signal ("removed");
  finished_signal = add_signal ("finished");
}

static void
runn_form_field_init (RunnFormField *self)
{
  GtkEventController *focus = gtk_event_controller_focus_new ();
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (left_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
}

RunnFormField *
runn_form_field_new (const RunnFormRow *row, RunnFormMasker mask, gpointer user_data)
{
  RunnFormField *self = g_object_new (RUNN_TYPE_FORM_FIELD, "orientation", GTK_ORIENTATION_VERTICAL,
                                      "spacing", 4, NULL);
  self->kind = row->kind;
  self->id = g_strdup (row->id);
  self->title = g_intern_string (row->title);
  self->choices = g_strdupv (row->choices);
  self->mask = mask;
  self->mask_data = user_data;
  fill (self, row);
  self->error_label = g_object_new (GTK_TYPE_LABEL, "visible", FALSE, "wrap", TRUE, "wrap-mode",
                                    PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "css-classes",
                                    (const char *[]){ "caption", "error", NULL }, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->error_label));
  return self;
}
