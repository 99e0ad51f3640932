#include "config.h"

#include "runn-history-page.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-history.h"
#include "runn-job.h"
#include "runn-run-labels.h"

struct _RunnHistoryPage
{
  AdwBin parent_instance;
  RunnProject *project;
  GSettings *settings;
  GPtrArray *runs; /* RunnRunInfo */

  GtkStringList *paths;
  GtkSelectionModel *selection;
  GtkStack *stack;
  GtkListView *list;
  GtkLabel *empty_label;
};

G_DEFINE_FINAL_TYPE (RunnHistoryPage, runn_history_page, ADW_TYPE_BIN)

static guint changed_signal;

static GtkWidget *
create_figure (int width)
{
  return g_object_new (GTK_TYPE_LABEL, "xalign", 1.0F, "width-chars", width, "css-classes",
                       (const char *[]){ "dim-label", "numeric", NULL }, NULL);
}

static void
setup_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));
  gtk_box_append (box, gtk_image_new ());
  gtk_box_append (box, create_figure (0));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0F, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_MIDDLE, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (box, create_figure (7));
  gtk_list_item_set_child (item, GTK_WIDGET (box));
}

static void
bind_cb (GtkListItemFactory *factory, GtkListItem *item, RunnHistoryPage *self)
{
  const RunnRunInfo *run = self->runs->pdata[gtk_list_item_get_position (item)];
  GtkWidget *box = gtk_list_item_get_child (item);
  GtkWidget *child = gtk_widget_get_first_child (box);
  g_autofree char *time = runn_run_info_dup_time (run);
  g_autofree char *targets = runn_run_info_dup_targets (run);
  g_autofree char *verdict = runn_run_info_dup_verdict (run);
  g_autofree char *elapsed = runn_format_elapsed (run->elapsed);
  const char *texts[] = { time, targets, verdict, elapsed, NULL };

  runn_image_show_status (GTK_IMAGE (child), runn_run_info_get_status (run));
  for (const char **text = texts; *text != NULL; text++)
    {
      child = gtk_widget_get_next_sibling (child);
      gtk_label_set_text (GTK_LABEL (child), *text);
    }
  g_autofree char *whole = g_strjoinv (", ", (char **) texts);
  runn_row_set_accessible_label (box, whole);
}

static void
activate_cb (RunnHistoryPage *self, guint position)
{
  gtk_selection_model_select_item (self->selection, position, TRUE);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.show-run", NULL);
}

static void
changed (RunnHistoryPage *self)
{
  gtk_stack_set_visible_child_name (self->stack, self->runs->len > 0 ? "list" : "empty");
  gtk_label_set_text (self->empty_label, g_settings_get_boolean (self->settings, "keep-history")
                      ? _("No runs yet")
                      : _("History is switched off"));
  g_signal_emit (self, changed_signal, 0);
}

/* A new run is selected, so that the commands are about the run that has just ended. */
static void
show_runs (RunnHistoryPage *self, GPtrArray *runs)
{
  g_autoptr (GPtrArray) old = self->runs;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  for (guint i = 0; i < runs->len; i++)
    g_strv_builder_add (builder, ((RunnRunInfo *) runs->pdata[i])->path);
  g_auto (GStrv) paths = g_strv_builder_end (builder);
  gboolean has_new_run = g_strcmp0 (paths[0], gtk_string_list_get_string (self->paths, 0)) != 0;

  self->runs = g_ptr_array_ref (runs);
  gtk_string_list_splice (self->paths, 0, old->len, (const char *const *) paths);
  if (has_new_run && runs->len > 0)
    {
      gtk_selection_model_select_item (self->selection, 0, TRUE);
      gtk_widget_activate_action (GTK_WIDGET (self->list), "list.scroll-to-item", "u", 0);
    }
  changed (self);
}

typedef struct
{
  char *directory;
  GPtrArray *runs;
} Listing;

static void
listing_free (gpointer data)
{
  Listing *listing = data;
  g_free (listing->directory);
  g_clear_pointer (&listing->runs, g_ptr_array_unref);
  g_free (listing);
}

static void
list_runs (gpointer data, GCancellable *cancellable)
{
  Listing *listing = data;
  listing->runs = runn_history_list (listing->directory);
}

static void
clear_runs (gpointer data, GCancellable *cancellable)
{
  runn_history_clear (((Listing *) data)->directory);
  list_runs (data, cancellable);
}

static void
listed (gpointer self, gpointer data)
{
  if (((RunnHistoryPage *) self)->project != NULL)
    show_runs (self, ((Listing *) data)->runs);
}

static const RunnJobKind listing_job = { list_runs, listed, listing_free };
static const RunnJobKind clearing_job = { clear_runs, listed, listing_free };

static void
start_job (RunnHistoryPage *self, const RunnJobKind *kind)
{
  Listing listing = { .directory = g_strdup (runn_project_get_directory (self->project)) };
  runn_job_cancel (self, &listing_job);
  runn_job_start (self, kind, g_memdup2 (&listing, sizeof listing));
}

static void
run_state_changed_cb (RunnHistoryPage *self, RunnRunModel *run)
{
  if (runn_run_model_get_state (run) == RUNN_RUN_IDLE)
    start_job (self, &listing_job);
}

void
runn_history_page_clear (RunnHistoryPage *self)
{
  start_job (self, &clearing_job);
}

GtkSelectionModel *
runn_history_page_get_selection (RunnHistoryPage *self)
{
  return self->selection;
}

const RunnRunInfo *
runn_history_page_get_run (RunnHistoryPage *self, guint position)
{
  return position < self->runs->len ? self->runs->pdata[position] : NULL;
}

static void
runn_history_page_dispose (GObject *object)
{
  RunnHistoryPage *self = RUNN_HISTORY_PAGE (object);
  runn_job_cancel (self, &listing_job);
  g_clear_object (&self->project);
  G_OBJECT_CLASS (runn_history_page_parent_class)->dispose (object);
}

static void
runn_history_page_finalize (GObject *object)
{
  g_ptr_array_unref (RUNN_HISTORY_PAGE (object)->runs);
  g_clear_object (&RUNN_HISTORY_PAGE (object)->settings);
  G_OBJECT_CLASS (runn_history_page_parent_class)->finalize (object);
}

static void
runn_history_page_class_init (RunnHistoryPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = runn_history_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = runn_history_page_finalize;
  changed_signal = g_signal_new ("changed", RUNN_TYPE_HISTORY_PAGE, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/ui/runn-history-page.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnHistoryPage, paths);
  gtk_widget_class_bind_template_child (widget_class, RunnHistoryPage, selection);
  gtk_widget_class_bind_template_child (widget_class, RunnHistoryPage, stack);
  gtk_widget_class_bind_template_child (widget_class, RunnHistoryPage, list);
  gtk_widget_class_bind_template_child (widget_class, RunnHistoryPage, empty_label);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
}

static void
runn_history_page_init (RunnHistoryPage *self)
{
  self->runs = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  g_autoptr (GtkListItemFactory) factory =
      runn_list_factory_new (G_CALLBACK (setup_cb), G_CALLBACK (bind_cb), self);
  gtk_list_view_set_factory (self->list, factory);
}

static void
follow_runs (RunnHistoryPage *self, RunnRunModel *run)
{
  g_signal_connect_object (run, "started", G_CALLBACK (gtk_selection_model_unselect_all),
                           self->selection, G_CONNECT_SWAPPED);
  g_signal_connect_object (run, "state-changed", G_CALLBACK (run_state_changed_cb), self,
                           G_CONNECT_SWAPPED);
  start_job (self, &listing_job);
}

GtkWidget *
runn_history_page_new (RunnProject *project, GSettings *settings)
{
  RunnHistoryPage *self = g_object_new (RUNN_TYPE_HISTORY_PAGE, NULL);
  self->project = g_object_ref (project);
  self->settings = g_object_ref (settings);
  g_signal_connect_object (self->selection, "selection-changed", G_CALLBACK (changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (settings, "changed::keep-history", G_CALLBACK (changed), self,
                           G_CONNECT_SWAPPED);

  const RunnPastRun *past = runn_project_get_past_run (project);
  g_autoptr (GPtrArray) runs = g_ptr_array_new ();
  if (past != NULL)
    g_ptr_array_add (runs, past->file->summary);
  else
    follow_runs (self, runn_project_get_run (project));
  show_runs (self, runs);
  return GTK_WIDGET (self);
}
