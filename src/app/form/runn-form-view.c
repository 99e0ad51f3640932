#include "config.h"

#include "runn-form-view.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-error.h"
#include "runn-form-field.h"
#include "runn-form-typing.h"
#include "runn-step-target.h"
#include "runn-written-secrets.h"

#define MAX_NOTICES 3

struct _RunnFormView
{
  AdwBin parent_instance;
  RunnProject *project;
  RunnDocument *document;
  RunnEditorPage *page; /* holds this */
  GtkWidget *text;      /* what this stands in for */
  RunnForm *form;       /* NULL while the text has none */
  RunnMask *mask;
  int step;
  RunnFormTyping typing;
  guint refresh_source;

  GtkStack *stack;
  AdwStatusPage *status_page;
  GtkToggleButton *book_button;
  GtkWidget *previous_button;
  GtkWidget *next_button;
  GtkWidget *menu_button;
  GtkLabel *position;
  GtkScrolledWindow *scroller;
  GtkBox *fields;
  GtkLabel *notices;
};

G_DEFINE_FINAL_TYPE (RunnFormView, runn_form_view, ADW_TYPE_BIN)

static void refresh (RunnFormView *self);

static gboolean
refresh_cb (gpointer user_data)
{
  RunnFormView *self = user_data;
  self->refresh_source = 0;
  refresh (self);
  return G_SOURCE_REMOVE;
}

static void
queue_refresh (RunnFormView *self)
{
  if (self->refresh_source == 0 && gtk_widget_get_mapped (GTK_WIDGET (self)))
    self->refresh_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, refresh_cb, self, NULL);
}

static char *
mask_cb (const char *text, gpointer user_data)
{
  RunnFormView *self = user_data;
  g_autofree char *masked = runn_mask_text (self->mask, text, RUNN_MASK_AS_DOTS);
  return runn_project_dup_masked (self->project, masked);
}

static void
change (RunnFormView *self, RunnFormField *field, const char *name, const char *text)
{
  const char *id = runn_form_field_get_id (field);
  g_autoptr (RunnFormField) kept = g_object_ref (field);
  if (!runn_form_typing_is_in (&self->typing, self->document, id))
    {
      RunnYaml *yaml = runn_document_read_runbook (self->document, NULL);
      g_autoptr (RunnForm) form = yaml != NULL ? runn_form_new (yaml, self->step) : NULL;
      if (form == NULL || runn_form_find_row (form, id) == NULL)
        return;
      runn_form_typing_begin (&self->typing, form, id);
    }

  g_autoptr (GError) error = NULL;
  runn_form_typing_change (&self->typing, self->document, name, text, &error);
  g_autofree char *reason = error != NULL ? runn_dup_refusal (NULL, error) : NULL;
  g_autofree char *masked = reason != NULL ? mask_cb (reason, self) : NULL;
  runn_form_field_show_error (kept, masked);
  runn_step_cursor_set (self->page, self->project, self->step);
}

static void
edited_cb (RunnFormView *self, RunnFormField *field)
{
  g_autofree char *name = runn_form_field_dup_name (field);
  g_autofree char *text = runn_form_field_dup_text (field);
  change (self, field, name, text);
}

static void
finished_cb (RunnFormView *self)
{
  runn_form_typing_end (&self->typing);
  queue_refresh (self);
}

static void
removed_cb (RunnFormView *self, RunnFormField *field)
{
  runn_form_typing_end (&self->typing);
  change (self, field, NULL, NULL);
  finished_cb (self);
}

static RunnFormField *
create_field (RunnFormView *self, const RunnFormRow *row)
{
  RunnFormField *field = runn_form_field_new (row, mask_cb, self);
  GCallback on_edit =
      row->kind == RUNN_FORM_FOLD ? G_CALLBACK (queue_refresh) : G_CALLBACK (edited_cb);
  g_signal_connect_object (field, "edited", on_edit, self, G_CONNECT_SWAPPED);
  g_signal_connect_object (field, "removed", G_CALLBACK (removed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (field, "finished", G_CALLBACK (finished_cb), self, G_CONNECT_SWAPPED);
  gtk_box_append (self->fields, GTK_WIDGET (field));
  return field;
}

static GtkWidget *
get_field_after (RunnFormView *self, GtkWidget *field)
{
  return field != NULL ? gtk_widget_get_next_sibling (field)
                       : gtk_widget_get_first_child (GTK_WIDGET (self->fields));
}

static void
remove_fields_after (RunnFormView *self, GtkWidget *last)
{
  for (GtkWidget *field; (field = get_field_after (self, last)) != NULL;)
    gtk_box_remove (self->fields, field);
}

static RunnFormField *
find_field (RunnFormView *self, GtkWidget *after, const RunnFormRow *row)
{
  for (GtkWidget *child = get_field_after (self, after); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (g_str_equal (runn_form_field_get_id (RUNN_FORM_FIELD (child)), row->id) &&
        runn_form_field_suits (RUNN_FORM_FIELD (child), row))
      return RUNN_FORM_FIELD (child);
  return NULL;
}

/* Keeps each field that is still wanted, and so the focus and the cursor within it. */
static void
show_rows (RunnFormView *self)
{
  GPtrArray *rows = runn_form_get_rows (self->form);
  GtkWidget *focused = gtk_widget_get_focus_child (GTK_WIDGET (self->fields));
  GtkWidget *last = NULL;
  gboolean is_open = FALSE;
  for (guint i = 0; i < rows->len; i++)
    {
      const RunnFormRow *row = rows->pdata[i];
      RunnFormField *field = find_field (self, last, row);
      gboolean is_typed = runn_form_typing_is_in (&self->typing, self->document, row->id);
      gboolean is_in_use = field != NULL && (is_typed || GTK_WIDGET (field) == focused);
      if (row->fold != NULL && !is_open && !row->is_set && !is_in_use)
        continue;
      if (field == NULL)
        field = create_field (self, row);
      if (row->kind == RUNN_FORM_FOLD)
        is_open = runn_form_field_is_open (field);
      runn_form_field_update (field, row, is_typed && is_in_use);
      gtk_box_reorder_child_after (self->fields, GTK_WIDGET (field), last);
      last = GTK_WIDGET (field);
    }
  remove_fields_after (self, last);
}

static void
show_position (RunnFormView *self, guint count)
{
  g_autofree char *text =
      self->step >= 0 ? g_strdup_printf (_("Step %d of %u"), self->step + 1, count)
                      : g_strdup_printf (ngettext ("%u step", "%u steps", count), count);
  gtk_label_set_text (self->position, text);
  gtk_toggle_button_set_active (self->book_button, self->step < 0);
  gtk_widget_set_sensitive (self->previous_button, self->step >= 0);
  gtk_widget_set_sensitive (self->next_button, self->step + 1 < (int) count);
  gtk_widget_set_sensitive (self->menu_button, self->step >= 0);
}

/* What the text view would underline in this part of the runbook. */
static void
show_notices (RunnFormView *self, RunnYaml *yaml)
{
  GListModel *notices = runn_project_get_notices (self->project);
  RunnText *text = runn_yaml_get_text (yaml);
  g_autoptr (GString) lines = g_string_new (NULL);
  for (guint i = 0, count = 0; i < g_list_model_get_n_items (notices) && count < MAX_NOTICES; i++)
    {
      g_autoptr (RunnNotice) notice = g_list_model_get_item (notices, i);
      if (g_strcmp0 (notice->path, runn_document_get_path (self->document)) == 0 &&
          notice->line > 0 && notice->line <= runn_text_get_line_count (text) &&
          runn_yaml_find_step (yaml, runn_text_get_line (text, notice->line).end) == self->step)
        g_string_append_printf (lines, "%s%s", count++ > 0 ? "\n" : "", notice->message);
    }
  g_autofree char *masked = mask_cb (lines->str, self);
  runn_label_show_optional (self->notices, masked);
}

static void
show_trouble (RunnFormView *self, const GError *error)
{
  RunnSpan span;
  RunnText *text = runn_error_get_place (error, &span);
  guint line = 0;
  if (text != NULL)
    runn_text_locate (text, span.start, &line, NULL);
  g_autofree char *cause = text != NULL
      ? g_strdup_printf (_("Line %u has a mistake. The form comes back once it is mended."), line)
      : runn_dup_refusal (self->project, error);
  g_autofree char *markup = g_markup_escape_text (cause, -1);
  adw_status_page_set_description (self->status_page, markup);
  gtk_stack_set_visible_child_name (
      self->stack, g_error_matches (error, G_IO_ERROR, G_IO_ERROR_PENDING) ? "form" : "status");
}

static void
refresh (RunnFormView *self)
{
  g_autoptr (GError) error = NULL;
  RunnYaml *yaml = runn_document_read_runbook (self->document, &error);
  int step = yaml != NULL ? runn_step_cursor_get (self->page, self->project) : -1;
  gboolean is_new_text = self->form == NULL || runn_form_get_yaml (self->form) != yaml;
  if (yaml == NULL || step != self->step)
    {
      runn_form_typing_end (&self->typing);
      remove_fields_after (self, NULL);
      gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
    }
  self->step = step;
  g_clear_pointer (&self->form, runn_form_unref);
  if (yaml == NULL)
    {
      show_trouble (self, error);
      return;
    }

  if (is_new_text)
    {
      g_autoptr (RunnValue) environment = runn_project_dup_environment (self->project);
      g_clear_pointer (&self->mask, runn_mask_unref);
      self->mask = runn_written_secrets_new (yaml, environment);
    }
  self->form = runn_form_new (yaml, step);
  gtk_stack_set_visible_child_name (self->stack, "form");
  show_position (self, runn_yaml_count_steps (yaml));
  show_rows (self);
  show_notices (self, yaml);
}

static void
show_book_cb (RunnFormView *self)
{
  runn_step_cursor_set (self->page, self->project, -1);
  queue_refresh (self);
}

static void
show_previous_cb (RunnFormView *self)
{
  runn_step_cursor_set (self->page, self->project, self->step - 1);
}

static void
show_next_cb (RunnFormView *self)
{
  runn_step_cursor_set (self->page, self->project, self->step + 1);
}

static void
selection_changed_cb (RunnFormView *self, RunnSelectedBy by)
{
  RunnItem *item = runn_item_selection_get (runn_project_get_selection (self->project));
  if (gtk_widget_get_mapped (GTK_WIDGET (self)) && item != NULL && by == RUNN_SELECTED_BY_TREE &&
      runn_item_get_kind (item) == RUNN_ITEM_FILE &&
      g_str_equal (runn_item_get_path (item), runn_document_get_path (self->document)))
    runn_editor_page_go_to (self->page, 1, 1);
  queue_refresh (self);
}

static void
follow_window (RunnFormView *self)
{
  GtkRoot *window = gtk_widget_get_root (GTK_WIDGET (self));
  if (window == NULL)
    return;
  g_autoptr (GVariant) view =
      g_action_group_get_action_state (G_ACTION_GROUP (window), "editor-view");
  gboolean is_form = g_str_equal (g_variant_get_string (view, NULL), "form");
  if (is_form == gtk_widget_get_visible (GTK_WIDGET (self)))
    return;

  GtkWidget *focus = gtk_root_get_focus (window);
  gboolean had_focus = focus != NULL && gtk_widget_is_ancestor (focus, GTK_WIDGET (self->page));
  gtk_widget_set_visible (GTK_WIDGET (self), is_form);
  gtk_widget_set_visible (self->text, !is_form);
  gtk_widget_set_sensitive (self->text, !is_form); /* or commands could still give it the focus */
  if (is_form)
    refresh (self);
  if (had_focus && is_form)
    gtk_widget_child_focus (GTK_WIDGET (self->fields), GTK_DIR_TAB_FORWARD);
  else if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (runn_editor_page_get_view (self->page)));
}

static void
runn_form_view_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (runn_form_view_parent_class)->root (widget);
  g_signal_connect_object (gtk_widget_get_root (widget), "action-state-changed::editor-view",
                           G_CALLBACK (follow_window), widget, G_CONNECT_SWAPPED);
  follow_window (RUNN_FORM_VIEW (widget));
}

static void
runn_form_view_unmap (GtkWidget *widget)
{
  RunnFormView *self = RUNN_FORM_VIEW (widget);
  GTK_WIDGET_CLASS (runn_form_view_parent_class)->unmap (widget);
  g_clear_handle_id (&self->refresh_source, g_source_remove);
  runn_form_typing_end (&self->typing);
}

static void
runn_form_view_finalize (GObject *object)
{
  RunnFormView *self = RUNN_FORM_VIEW (object);
  runn_form_typing_end (&self->typing);
  g_clear_pointer (&self->form, runn_form_unref);
  g_clear_pointer (&self->mask, runn_mask_unref);
  g_clear_object (&self->document);
  g_clear_object (&self->project);
  G_OBJECT_CLASS (runn_form_view_parent_class)->finalize (object);
}

static void
runn_form_view_class_init (RunnFormViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_form_view_finalize;
  widget_class->root = runn_form_view_root;
  widget_class->unmap = runn_form_view_unmap;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH "/ui/runn-form-view.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnFormView, stack);
  gtk_widget_class_bind_template_child (widget_class, RunnFormView, status_page);
  gtk_widget_class_bind_template_child (widget_class, RunnFormView, book_button);
  gtk_widget_class_bind_template_child (widget_class, RunnFormView, previous_button);
  gtk_widget_class_bind_template_child (widget_class, RunnFormView, next_button);
  gtk_widget_class_bind_template_child (widget_class, RunnFormView, menu_button);
  gtk_widget_class_bind_template_child (widget_class, RunnFormView, position);
  gtk_widget_class_bind_template_child (widget_class, RunnFormView, scroller);
  gtk_widget_class_bind_template_child (widget_class, RunnFormView, fields);
  gtk_widget_class_bind_template_child (widget_class, RunnFormView, notices);
  gtk_widget_class_bind_template_callback (widget_class, queue_refresh);
  gtk_widget_class_bind_template_callback (widget_class, show_book_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_previous_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_next_cb);
}

static void
runn_form_view_init (RunnFormView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  /* The fields have no history of their own. */
  GtkEventController *keys = gtk_shortcut_controller_new ();
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  runn_shortcuts_add (keys, "<Control>z", "win.undo-edit");
  runn_shortcuts_add (keys, "<Control><Shift>z", "win.redo-edit");
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

static void
refresh_on (RunnFormView *self, gpointer object, const char *signal)
{
  g_signal_connect_object (object, signal, G_CALLBACK (queue_refresh), self, G_CONNECT_SWAPPED);
}

void
runn_form_view_attach (RunnEditorPage *page, RunnProject *project, GtkWidget *text)
{
  RunnFormView *self = g_object_new (RUNN_TYPE_FORM_VIEW, NULL);
  self->project = g_object_ref (project);
  self->document = g_object_ref (runn_editor_page_get_document (page));
  self->page = page;
  self->text = text;
  gtk_box_insert_child_after (GTK_BOX (gtk_widget_get_parent (text)), GTK_WIDGET (self), text);
  refresh_on (self, self->document, "state-changed");
  refresh_on (self, runn_document_get_buffer (self->document), "changed");
  refresh_on (self, runn_document_get_buffer (self->document), "mark-set");
  refresh_on (self, runn_project_get_notices (project), "items-changed");
  refresh_on (self, runn_project_get_run (project), "state-changed");
  g_signal_connect_object (runn_project_get_selection (project), "changed",
                           G_CALLBACK (selection_changed_cb), self, G_CONNECT_SWAPPED);
}
