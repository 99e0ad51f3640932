#include "config.h"

#include "runn-tree-row.h"

#include <glib/gi18n.h>

#include "runn-change-views.h"
#include "runn-display.h"
#include "runn-session.h"

struct _RunnTreeRow
{
  AdwBin parent_instance;
  RunnProject *project;
  RunnItem *item;

  GtkTreeExpander *expander;
  GtkImage *icon;
  GtkLabel *badge;
  GtkLabel *name;
  GtkLabel *rounds;
  GtkWidget *breakpoint;
  GtkWidget *here;
  GtkLabel *time;
  GtkLabel *file_state;
};

G_DEFINE_FINAL_TYPE (RunnTreeRow, runn_tree_row, ADW_TYPE_BIN)

static void
update_icon (RunnTreeRow *self)
{
  RunnStatus status = runn_item_get_status (self->item);
  RunnDigest *digest = runn_item_get_digest (self->item);
  runn_image_show_status (self->icon, status);
  if (digest != NULL && digest->is_broken)
    runn_image_show (self->icon, "dialog-warning-symbolic", "error");
  else if (digest != NULL && status == RUNN_STATUS_NONE)
    runn_image_show (self->icon,
                     digest->children     ? "folder-symbolic"
                     : digest->is_runbook ? "runn-runbook-symbolic"
                                          : "text-x-generic-symbolic",
                     "dim-label");
}

static RunnBreakpoints *
get_breakpoints (RunnTreeRow *self)
{
  return runn_session_get_breakpoints (runn_project_get_session (self->project));
}

static void
update_debugging (RunnTreeRow *self)
{
  RunnItem *paused = runn_run_model_get_paused_item (runn_project_get_run (self->project));
  gtk_widget_set_visible (self->here, self->item == paused);
  gtk_widget_set_visible (self->breakpoint,
                          runn_project_get_past_run (self->project) == NULL &&
                              runn_item_get_kind (self->item) == RUNN_ITEM_STEP &&
                              runn_breakpoints_get (get_breakpoints (self), self->item) != NULL);
}

static char *
dup_round_count (RunnItem *item)
{
  if (runn_item_get_kind (item) != RUNN_ITEM_STEP)
    return NULL;
  RunnItem *first = runn_item_get_child (item, 0);
  if (first == NULL || runn_item_get_kind (first) != RUNN_ITEM_ROUND)
    return NULL;
  return g_strdup_printf ("×%u", runn_item_get_child_count (item));
}

static void
update_file_state (RunnTreeRow *self)
{
  if (self->item == NULL)
    return;
  RunnDigest *digest = runn_item_get_digest (self->item);
  RunnFileState state =
      digest ? runn_repository_get_state (runn_project_get_repository (self->project), digest->path)
             : RUNN_FILE_UNCHANGED;
  const char *words =
      runn_label_show_file_state (self->file_state, state, digest && digest->children);
  runn_widget_set_accessible_label (self->file_state, words ? words : "");
}

static void
update (RunnTreeRow *self)
{
  if (self->item == NULL)
    return;
  RunnStatus status = runn_item_get_status (self->item);
  RunnEvent *event = status == RUNN_STATUS_SKIPPED ? NULL : runn_item_get_event (self->item);
  g_autofree char *name = runn_project_dup_masked (self->project, runn_item_get_name (self->item));
  g_autofree char *badge =
      runn_project_dup_masked (self->project, runn_item_get_badge (self->item));
  g_autofree char *time = event ? runn_format_elapsed (runn_event_get_elapsed (event)) : NULL;
  g_autofree char *rounds = dup_round_count (self->item);
  /* Translators: a row as a screen reader speaks it, such as "pay, failed" */
  g_autofree char *spoken = g_strdup_printf (_("%s, %s"), name, runn_status_get_word (status));

  update_icon (self);
  update_debugging (self);
  gtk_label_set_text (self->name, name);
  runn_label_show_badge (self->badge, badge);
  runn_label_show_optional (self->rounds, rounds);
  runn_label_show_optional (self->time, time);
  runn_row_set_accessible_label (GTK_WIDGET (self), status == RUNN_STATUS_NONE ? name : spoken);
}

/* Made on demand: setting a tooltip asks the display server where the pointer is, and waits. */
static gboolean
query_tooltip_cb (RunnTreeRow *self, int x, int y, gboolean is_by_keyboard, GtkTooltip *tooltip)
{
  if (self->item == NULL)
    return FALSE;
  g_autofree char *detail =
      runn_project_dup_masked (self->project, runn_item_get_detail (self->item));
  g_autofree char *text =
      g_strjoin ("\n", gtk_label_get_text (self->name), detail[0] ? detail : NULL, NULL);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

void
runn_tree_row_bind (RunnTreeRow *self, GtkTreeListRow *row)
{
  if (self->item != NULL)
    g_signal_handlers_disconnect_by_data (self->item, self);
  g_clear_object (&self->item);
  gtk_tree_expander_set_list_row (self->expander, row);
  self->item = row ? gtk_tree_list_row_get_item (row) : NULL;
  if (self->item != NULL)
    g_signal_connect_object (self->item, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update_file_state (self);
  update (self);
}

RunnItem *
runn_tree_row_get_item (RunnTreeRow *self)
{
  return self->item;
}

static void
runn_tree_row_finalize (GObject *object)
{
  g_clear_object (&RUNN_TREE_ROW (object)->item);
  g_clear_object (&RUNN_TREE_ROW (object)->project);
  G_OBJECT_CLASS (runn_tree_row_parent_class)->finalize (object);
}

static void
runn_tree_row_class_init (RunnTreeRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_tree_row_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE_PATH "/ui/runn-tree-row.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnTreeRow, expander);
  gtk_widget_class_bind_template_child (widget_class, RunnTreeRow, icon);
  gtk_widget_class_bind_template_child (widget_class, RunnTreeRow, badge);
  gtk_widget_class_bind_template_child (widget_class, RunnTreeRow, name);
  gtk_widget_class_bind_template_child (widget_class, RunnTreeRow, rounds);
  gtk_widget_class_bind_template_child (widget_class, RunnTreeRow, breakpoint);
  gtk_widget_class_bind_template_child (widget_class, RunnTreeRow, here);
  gtk_widget_class_bind_template_child (widget_class, RunnTreeRow, time);
  gtk_widget_class_bind_template_child (widget_class, RunnTreeRow, file_state);
}

static void
runn_tree_row_init (RunnTreeRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_has_tooltip (GTK_WIDGET (self->name), TRUE);
  g_signal_connect_swapped (self->name, "query-tooltip", G_CALLBACK (query_tooltip_cb), self);
}

GtkWidget *
runn_tree_row_new (RunnProject *project)
{
  RunnTreeRow *self = g_object_new (RUNN_TYPE_TREE_ROW, NULL);
  self->project = g_object_ref (project);
  g_signal_connect_object (runn_project_get_repository (project), "changed",
                           G_CALLBACK (update_file_state), self, G_CONNECT_SWAPPED);
  /* A run may have learnt a secret that this row shows. */
  g_signal_connect_object (runn_project_get_run (project), "state-changed", G_CALLBACK (update),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (get_breakpoints (self), "changed", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
