#include "config.h"

#include "runn-compare-window.h"

#include <glib/gi18n.h>

#include "runn-comparison.h"
#include "runn-display.h"
#include "runn-job.h"
#include "runn-json.h"
#include "runn-pages.h"
#include "runn-run-labels.h"
#include "runn-runner-kinds.h"
#include "runn-sections.h"

#define MAX_SHOWN_CHANGES 50
#define MAX_VALUE_BYTES 1000

typedef struct
{
  char *paths[2];
  RunnRunFile *runs[2]; /* the older first */
  RunnCompareFlags flags;
  RunnComparison *comparison;
  GError *error;
} Work;

struct _RunnCompareWindow
{
  AdwWindow parent_instance;
  RunnRunFile *runs[2];
  RunnComparison *comparison;

  AdwWindowTitle *title;
  GtkSwitch *ignore_switch;
  GtkStack *stack;
  AdwStatusPage *error_page;
  GtkStringList *titles;
  GtkSingleSelection *selection;
  GtkListView *list;
  AdwBin *detail;
};

G_DEFINE_FINAL_TYPE (RunnCompareWindow, runn_compare_window, ADW_TYPE_WINDOW)

static const RunnStepPair *
get_pair (RunnCompareWindow *self, guint position)
{
  GPtrArray *pairs = self->comparison ? self->comparison->pairs : NULL;
  return pairs != NULL && position < pairs->len ? pairs->pdata[position] : NULL;
}

typedef struct
{
  const char *word;
  const char *icon_name;
  const char *style;
} Mark;

static Mark
get_mark (const RunnStepPair *pair)
{
  if (pair->after == NULL)
    return (Mark){ _("Only in the older run"), "list-remove-symbolic", "error" };
  if (pair->before == NULL)
    return (Mark){ _("Only in the newer run"), "list-add-symbolic", "success" };
  if (pair->differs)
    return (Mark){ _("Different"), "dialog-warning-symbolic", "warning" };
  return (Mark){ _("Same"), "object-select-symbolic", "dim-label" };
}

static void
setup_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10));
  GtkBox *lines = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkWidget *note = runn_line_label_new ("dim-label");
  gtk_widget_add_css_class (note, "caption");
  gtk_box_append (lines, runn_line_label_new ("body"));
  gtk_box_append (lines, note);
  gtk_box_append (box, gtk_image_new ());
  gtk_box_append (box, GTK_WIDGET (lines));
  gtk_list_item_set_child (item, GTK_WIDGET (box));
}

static void
bind_cb (GtkListItemFactory *factory, GtkListItem *item, RunnCompareWindow *self)
{
  const RunnStepPair *pair = get_pair (self, gtk_list_item_get_position (item));
  const char *title = gtk_string_object_get_string (gtk_list_item_get_item (item));
  GtkWidget *box = gtk_list_item_get_child (item);
  GtkWidget *lines = gtk_widget_get_last_child (box);
  Mark mark = get_mark (pair);
  g_autofree char *runbook = g_filename_display_name (pair->runbook);
  g_autofree char *note = g_strdup_printf ("%s · %s", mark.word, runbook);
  g_autofree char *whole = g_strdup_printf ("%s, %s", title, note);

  runn_image_show (GTK_IMAGE (gtk_widget_get_first_child (box)), mark.icon_name, mark.style);
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (lines)), title);
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (lines)), note);
  runn_row_set_accessible_label (box, whole);
}

/* Turns a value into its label's text, on the worker, as it may be large. */
static void
shorten (RunnValue **value)
{
  if (*value == NULL)
    return;
  g_autofree char *json = runn_json_to_string (*value, RUNN_JSON_INDENT);
  char *text = runn_dup_shortened (json, strlen (json), MAX_VALUE_BYTES);
  runn_value_replace (value, runn_value_new_string_take (text));
}

static const char *
get_side (RunnValue *shortened)
{
  return shortened ? runn_value_get_string (shortened) : NULL;
}

static const char *
get_outcome (RunnEvent *event)
{
  return event ? runn_outcome_get_name (runn_event_get_outcome (event)) : NULL;
}

static GtkWidget *
create_differences (RunnCompareWindow *self, const RunnStepPair *pair)
{
  g_autofree char *older_time = runn_run_info_dup_time (self->runs[0]->summary);
  g_autofree char *newer_time = runn_run_info_dup_time (self->runs[1]->summary);
  g_autofree char *older = g_strdup_printf (_("Older: %s"), older_time);
  g_autofree char *newer = g_strdup_printf (_("Newer: %s"), newer_time);
  GtkGrid *grid = runn_diff_grid_new (older, newer);

  if (pair->changes->len == 0)
    runn_diff_grid_add (grid, 0, "outcome", get_outcome (pair->before), get_outcome (pair->after));
  for (guint i = 0; i < MIN (pair->changes->len, MAX_SHOWN_CHANGES); i++)
    {
      const RunnChange *change = pair->changes->pdata[i];
      runn_diff_grid_add (grid, (int) i, change->path, get_side (change->before),
                          get_side (change->after));
    }
  return GTK_WIDGET (grid);
}

static GtkWidget *
create_detail (RunnCompareWindow *self, guint position)
{
  const RunnStepPair *pair = get_pair (self, position);
  if (pair == NULL)
    return runn_page_new_empty (_("No Steps"), _("Neither run reached a step."));
  if (!pair->differs)
    return runn_page_new_empty (_("No Difference"),
                                   _("This step went the same way in both runs."));

  GtkBox *page = runn_page_new ();
  gtk_box_append (
      page, runn_text_label_new (gtk_string_list_get_string (self->titles, position), "title-4"));
  gtk_box_append (page, create_differences (self, pair));
  if (pair->changes->len > MAX_SHOWN_CHANGES)
    gtk_box_append (page,
                    runn_text_label_new (_("Further differences are left out."), "dim-label"));
  return runn_page_scroll (page);
}

/* The nearest difference after the selection, or before it for -1; else GTK_INVALID_LIST_POSITION.
 */
static guint
find_difference (RunnCompareWindow *self, int direction)
{
  guint position = gtk_single_selection_get_selected (self->selection) + direction;
  while (get_pair (self, position) != NULL && !get_pair (self, position)->differs)
    position += direction;
  return get_pair (self, position) ? position : GTK_INVALID_LIST_POSITION;
}

static void
show_selected (RunnCompareWindow *self)
{
  guint position = gtk_single_selection_get_selected (self->selection);
  adw_bin_set_child (self->detail, create_detail (self, position));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "compare.previous",
                                 find_difference (self, -1) != GTK_INVALID_LIST_POSITION);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "compare.next",
                                 find_difference (self, 1) != GTK_INVALID_LIST_POSITION);
}

/* A list cannot scroll until it has a height. */
static gboolean
scroll_cb (GtkWidget *list, GdkFrameClock *clock, gpointer selection)
{
  guint position = gtk_single_selection_get_selected (selection);
  if (gtk_widget_get_height (list) == 0)
    return G_SOURCE_CONTINUE;
  if (position != GTK_INVALID_LIST_POSITION)
    gtk_widget_activate_action (list, "list.scroll-to-item", "u", position);
  return G_SOURCE_REMOVE;
}

static void
go_to (RunnCompareWindow *self, guint position)
{
  gtk_single_selection_set_selected (self->selection, position);
  gtk_widget_add_tick_callback (GTK_WIDGET (self->list), scroll_cb, self->selection, NULL);
}

static void
move_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  RunnCompareWindow *self = RUNN_COMPARE_WINDOW (widget);
  go_to (self, find_difference (self, g_str_equal (action, "compare.next") ? 1 : -1));
}

static char *
describe_comparison (const RunnComparison *comparison)
{
  guint count = comparison->n_different;
  if (count == 0)
    return g_strdup (_("No step differs"));
  return g_strdup_printf (ngettext ("%u of %u steps differs", "%u of %u steps differ", count),
                          count, comparison->pairs->len);
}

static void
show_comparison (RunnCompareWindow *self, RunnComparison *comparison_take)
{
  GPtrArray *pairs = comparison_take->pairs;
  g_autoptr (GPtrArray) titles = g_ptr_array_new_null_terminated (pairs->len + 1, g_free, TRUE);
  for (guint i = 0; i < pairs->len; i++)
    g_ptr_array_add (titles, g_utf8_make_valid (((RunnStepPair *) pairs->pdata[i])->title, -1));

  gtk_string_list_splice (self->titles, 0, g_list_model_get_n_items (G_LIST_MODEL (self->titles)),
                          NULL);
  g_clear_pointer (&self->comparison, runn_comparison_free);
  self->comparison = comparison_take;
  gtk_string_list_splice (self->titles, 0, 0, (const char *const *) titles->pdata);

  g_autofree char *subtitle = describe_comparison (self->comparison);
  adw_window_title_set_subtitle (self->title, subtitle);
  gtk_stack_set_visible_child_name (self->stack, "steps");
  go_to (self, MAX (self->comparison->first_difference, 0));
  show_selected (self);
}

static void
work_free (gpointer data)
{
  Work *work = data;
  for (int i = 0; i < 2; i++)
    {
      g_free (work->paths[i]);
      g_clear_pointer (&work->runs[i], runn_run_file_unref);
    }
  g_clear_pointer (&work->comparison, runn_comparison_free);
  g_clear_error (&work->error);
  g_free (work);
}

static gboolean
read_runs (Work *work)
{
  for (int i = 0; i < 2; i++)
    {
      work->runs[i] = runn_run_file_open (work->paths[i], runn_runner_kinds_get (), &work->error);
      if (work->runs[i] == NULL)
        return FALSE;
    }
  RunnRunFile *first = work->runs[0];
  if (first->summary->started_at > work->runs[1]->summary->started_at)
    {
      work->runs[0] = work->runs[1];
      work->runs[1] = first;
    }
  return TRUE;
}

static void
compare (gpointer data, GCancellable *cancellable)
{
  Work *work = data;
  if (work->runs[0] == NULL && !read_runs (work))
    return;
  work->comparison =
      runn_comparison_new (work->runs[0]->events, work->runs[1]->events, work->flags);
  for (guint i = 0; i < work->comparison->pairs->len; i++)
    {
      GPtrArray *changes = ((RunnStepPair *) work->comparison->pairs->pdata[i])->changes;
      for (guint j = 0; j < changes->len; j++)
        {
          shorten (&((RunnChange *) changes->pdata[j])->before);
          shorten (&((RunnChange *) changes->pdata[j])->after);
        }
    }
}

static void
compared (gpointer owner, gpointer data)
{
  RunnCompareWindow *self = owner;
  Work *work = data;
  if (work->error != NULL)
    {
      g_autofree char *message = g_utf8_make_valid (work->error->message, -1);
      g_autofree char *markup = g_markup_escape_text (message, -1);
      adw_status_page_set_description (self->error_page, markup);
      gtk_stack_set_visible_child_name (self->stack, "error");
      return;
    }
  for (int i = 0; i < 2; i++)
    if (self->runs[i] == NULL)
      self->runs[i] = runn_run_file_ref (work->runs[i]);
  gtk_widget_set_sensitive (GTK_WIDGET (self->ignore_switch), TRUE);
  show_comparison (self, g_steal_pointer (&work->comparison));
}

static const RunnJobKind comparing = { compare, compared, work_free };

static void
start (RunnCompareWindow *self, Work work)
{
  work.flags = gtk_switch_get_active (self->ignore_switch) ? RUNN_COMPARE_IGNORING_IDS_AND_TIMES
                                                           : RUNN_COMPARE_EXACTLY;
  runn_job_start (self, &comparing, g_memdup2 (&work, sizeof work));
}

static void
ignore_changed_cb (RunnCompareWindow *self)
{
  if (self->runs[0] != NULL)
    start (self, (Work){ .runs = { runn_run_file_ref (self->runs[0]),
                                   runn_run_file_ref (self->runs[1]) } });
}

static void
runn_compare_window_dispose (GObject *object)
{
  runn_job_cancel (object, &comparing);
  G_OBJECT_CLASS (runn_compare_window_parent_class)->dispose (object);
}

static void
runn_compare_window_finalize (GObject *object)
{
  RunnCompareWindow *self = RUNN_COMPARE_WINDOW (object);
  g_clear_pointer (&self->comparison, runn_comparison_free);
  for (int i = 0; i < 2; i++)
    g_clear_pointer (&self->runs[i], runn_run_file_unref);
  G_OBJECT_CLASS (runn_compare_window_parent_class)->finalize (object);
}

static void
runn_compare_window_class_init (RunnCompareWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = runn_compare_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = runn_compare_window_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE_PATH "/ui/runn-compare-window.ui");
  gtk_widget_class_bind_template_child (widget_class, RunnCompareWindow, title);
  gtk_widget_class_bind_template_child (widget_class, RunnCompareWindow, ignore_switch);
  gtk_widget_class_bind_template_child (widget_class, RunnCompareWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, RunnCompareWindow, error_page);
  gtk_widget_class_bind_template_child (widget_class, RunnCompareWindow, titles);
  gtk_widget_class_bind_template_child (widget_class, RunnCompareWindow, selection);
  gtk_widget_class_bind_template_child (widget_class, RunnCompareWindow, list);
  gtk_widget_class_bind_template_child (widget_class, RunnCompareWindow, detail);
  gtk_widget_class_bind_template_callback (widget_class, show_selected);
  gtk_widget_class_bind_template_callback (widget_class, ignore_changed_cb);
  gtk_widget_class_install_action (widget_class, "compare.previous", NULL, move_cb);
  gtk_widget_class_install_action (widget_class, "compare.next", NULL, move_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
runn_compare_window_init (RunnCompareWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_autoptr (GtkListItemFactory) factory =
      runn_list_factory_new (G_CALLBACK (setup_cb), G_CALLBACK (bind_cb), self);
  gtk_list_view_set_factory (self->list, factory);

  GtkEventController *keys = gtk_shortcut_controller_new ();
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  runn_shortcuts_add (keys, "<Alt>Up", "compare.previous");
  runn_shortcuts_add (keys, "<Alt>Down", "compare.next");
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "compare.previous", FALSE);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "compare.next", FALSE);
}

void
runn_compare_runs (GtkWindow *parent, GSettings *settings, const char *path, const char *other)
{
  RunnCompareWindow *self = g_object_new (RUNN_TYPE_COMPARE_WINDOW, "transient-for", parent, NULL);
  g_settings_bind (settings, "compare-ignores-ids", self->ignore_switch, "active",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_NO_SENSITIVITY);
  start (self, (Work){ .paths = { g_strdup (path), g_strdup (other) } });
  gtk_window_present (GTK_WINDOW (self));
}
