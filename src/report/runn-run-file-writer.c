#include "config.h"

#include "runn-run-file.h"

#include "runn-error.h"
#include "runn-mask-private.h"
#include "runn-run-file-masker.h"
#include "runn-run-file-sharer.h"
#include "runn-suite-private.h"

typedef struct
{
  guint64 serial;
  RunnOutcome outcome;
} Counted;

struct _RunnRunWriter
{
  RunnSuite *suite;
  char *directory;
  char *path;
  RunnJournal *journal;
  RunnSharer *sharer;
  RunnShelf *shelf;
  RunnMask *no_secrets;
  GArray *rewound;
  guint64 last_serial;

  gint64 started_at;
  gint64 stopped_at;
  RunnBuilder targets;
  RunnBuilder failed;
  guint counts[RUNN_OUTCOME_SKIPPED + 1];
  guint step_counts[RUNN_OUTCOME_SKIPPED + 1];
  GArray *counted; /* the steps among those, while a debugger may take them back */
};

static RunnValue *
new_number_if (gboolean is_set, gint64 number)
{
  return is_set ? runn_value_new_integer (number) : NULL;
}

static void
add_trail (RunnRunWriter *self, const RunnTrail *trail)
{
  self->last_serial = MAX (self->last_serial, trail->serial);
  runn_journal_add (
      self->journal, RUNN_TABLE_TRAILS,
      RUNN_ROW (runn_value_new_integer (trail->serial),
                trail->parent != NULL ? runn_value_new_integer (trail->parent->serial) : NULL,
                runn_value_new_integer (runn_shelf_add_book (self->shelf, trail->book)),
                trail->step != NULL ? runn_value_new_integer (trail->step->index) : NULL,
                new_number_if (trail->kind == RUNN_TRAIL_ROUND, (gint64) trail->round),
                runn_cell_new_text (trail->root_id)));
}

/* The value is in a list, since the mask leaves a record's own numbers be. */
static RunnValue *
describe_operands (const RunnExplanation *part)
{
  g_auto (RunnBuilder) children = RUNN_BUILDER_INIT;
  for (guint i = 0; i < part->children->len; i++)
    runn_builder_add (&children, describe_operands (part->children->pdata[i]));

  /* clang-format off */
  return runn_map_new (RUNN_ROLE_RECORD,
                       "label", runn_cell_new_text (part->label),
                       "value", part->value != NULL ? RUNN_ROW (runn_value_ref (part->value)) : NULL,
                       "note", runn_cell_new_text (part->note),
                       "is_diff", part->is_diff ? runn_value_bool (TRUE) : NULL,
                       "operands", children.length > 0 ? runn_builder_end_list (&children) : NULL,
                       NULL);
  /* clang-format on */
}

static void
fill_finding (RunnRunWriter *self, const RunnFinding *finding, RunnValue **cells)
{
  const RunnProblem *problem = &finding->problem;
  g_autoptr (RunnValue) operands =
      finding->explanation != NULL ? describe_operands (finding->explanation) : NULL;

  cells[RUNN_EVENTS_OPERANDS] = runn_sharer_encode (self->sharer, operands);
  if (problem->message == NULL)
    return;
  cells[RUNN_EVENTS_MESSAGE] = runn_cell_new_text (problem->message);
  cells[RUNN_EVENTS_CAUSE] = runn_cell_new_text (problem->cause);
  cells[RUNN_EVENTS_CONDITION] = runn_cell_new_text (problem->condition);
  cells[RUNN_EVENTS_IS_SUMMARY] = runn_value_new_integer (problem->is_summary != FALSE);
  if (problem->text == NULL)
    return;
  cells[RUNN_EVENTS_TEXT] =
      runn_value_new_integer (runn_shelf_add_text (self->shelf, problem->text));
  cells[RUNN_EVENTS_SPAN_START] = runn_value_new_integer (problem->span.start);
  cells[RUNN_EVENTS_SPAN_END] = runn_value_new_integer (problem->span.end);
}

/* What stands under Authorization is hidden now, as a piece no longer knows its key. */
static RunnValue *
encode_request (RunnRunWriter *self, RunnEvent *event, RunnValue *part)
{
  g_autoptr (RunnValue) real = runn_vault_get (event->vault, part, 1);
  g_autoptr (RunnValue) request = runn_mask_request (self->no_secrets, real, RUNN_MASK_AS_DOTS);
  return runn_sharer_encode (self->sharer, request);
}

/* A store has its bound names first, which only grow, and from `vars` on the engine's few. */
static void
fill_store (RunnRunWriter *self, RunnValue *store, RunnValue **cells)
{
  gsize split = runn_value_get_length (store);
  while (split > 0 &&
         !g_str_equal (runn_value_get_string (runn_map_get_key (store, --split)), "vars"))
    ;
  cells[RUNN_EVENTS_NAMES] = runn_sharer_encode_head (self->sharer, store, split);
  cells[RUNN_EVENTS_STORE] = runn_sharer_encode_tail (self->sharer, store, split);
}

static void
fill_end (RunnRunWriter *self, RunnEvent *event, RunnValue **cells)
{
  cells[RUNN_EVENTS_OUTCOME] = runn_cell_new_text (runn_outcome_get_name (event->outcome));
  cells[RUNN_EVENTS_WAS_REACHED] =
      new_number_if (event->skip != RUNN_SKIP_NONE, event->skip == RUNN_SKIP_CONDITION);
  cells[RUNN_EVENTS_ELAPSED] = runn_value_new_integer (event->elapsed);
  cells[RUNN_EVENTS_DEFINITION] = encode_request (self, event, event->exchange.definition);
  cells[RUNN_EVENTS_ARGUMENTS] = encode_request (self, event, event->exchange.arguments);
  cells[RUNN_EVENTS_DETAILS] = encode_request (self, event, event->exchange.details);
  cells[RUNN_EVENTS_RECORD] = runn_sharer_encode (self->sharer, event->exchange.record);
}

static void
add_event (RunnRunWriter *self, RunnEvent *event, gboolean is_end)
{
  RunnValue *cells[RUNN_EVENTS_N_COLUMNS] = {
    [RUNN_EVENTS_KIND] = runn_cell_new_text (runn_event_kind_get_name (event->kind)),
    [RUNN_EVENTS_TRAIL] =
        event->trail != NULL ? runn_value_new_integer (event->trail->serial) : NULL,
    [RUNN_EVENTS_TIME] = runn_value_new_integer (runn_event_get_run_time (event)),
    [RUNN_EVENTS_RUNNER] = runn_cell_new_text (event->exchange.runner_type),
  };

  if (is_end)
    fill_end (self, event, cells);
  if (event->finding != NULL)
    fill_finding (self, event->finding, cells);
  if (event->store != NULL)
    fill_store (self, event->store, cells);
  if (event->output != NULL && g_bytes_get_size (event->output) > 0)
    {
      cells[RUNN_EVENTS_STREAM] =
          runn_cell_new_text (event->stream == RUNN_STREAM_STDOUT ? "stdout" : "stderr");
      cells[RUNN_EVENTS_OUTPUT] = runn_value_new_bytes (g_bytes_get_data (event->output, NULL),
                                                        g_bytes_get_size (event->output));
    }
  runn_journal_add (self->journal, RUNN_TABLE_EVENTS, runn_row_new (cells, G_N_ELEMENTS (cells)));
  runn_sharer_tidy (self->sharer);
}

static void
count (RunnRunWriter *self, RunnEvent *event)
{
  const RunnTrail *trail = event->trail;
  if (trail->parent == NULL)
    {
      self->counts[event->outcome]++;
      if (event->outcome == RUNN_OUTCOME_FAILURE)
        runn_builder_add (&self->failed, runn_cell_new_text (trail->book->path));
      return;
    }

  const RunnTrail *book =
      trail->parent->kind == RUNN_TRAIL_ROUND ? trail->parent->parent : trail->parent;
  if (trail->kind != RUNN_TRAIL_STEP || book->parent != NULL)
    return;
  self->step_counts[event->outcome]++;
  if (self->suite->options.debugger != NULL)
    g_array_append_vals (self->counted, &(Counted){ trail->serial, event->outcome }, 1);
}

/* A debugger runs one runbook at a time, so all that started since then belongs to this one. */
static void
take_back (RunnRunWriter *self, const RunnTrail *from)
{
  g_array_append_vals (self->rewound,
                       &(RunnRewound){ (gint64) from->serial, (gint64) self->last_serial }, 1);
  for (guint i = self->counted->len; i > 0; i--)
    if (g_array_index (self->counted, Counted, i - 1).serial >= from->serial)
      {
        self->step_counts[g_array_index (self->counted, Counted, i - 1).outcome]--;
        g_array_remove_index (self->counted, i - 1);
      }
}

static void
event_cb (RunnSuite *suite, RunnEvent *event, RunnRunWriter *self)
{
  if (runn_trail_is_out_of_turn (event->trail))
    return;
  self->stopped_at = runn_event_get_run_time (event);
  switch (event->kind)
    {
    case RUNN_EVENT_REWOUND:
      take_back (self, event->trail);
      break;
    case RUNN_EVENT_BOOK_STARTED:
    case RUNN_EVENT_STEP_STARTED:
    case RUNN_EVENT_ROUND_STARTED:
      add_trail (self, event->trail);
      add_event (self, event, FALSE);
      break;
    case RUNN_EVENT_OUTPUT:
    case RUNN_EVENT_WARNING:
      add_event (self, event, FALSE);
      break;
    default:
      count (self, event);
      add_event (self, event, TRUE);
    }
}

RunnRunWriter *
runn_run_writer_new (RunnSuite *suite, const char *directory, const char *path)
{
  static const char *const signals[] = {
    "event::book-started",  "event::book-finished", "event::step-started",
    "event::step-finished", "event::round-started", "event::round-finished",
    "event::output",        "event::warning",       "event::rewound",
  };
  RunnRunWriter *self = g_new0 (RunnRunWriter, 1);

  self->suite = g_object_ref (suite);
  self->directory = g_strdup (directory);
  self->path = g_strdup (path);
  self->journal = runn_journal_new ();
  self->sharer = runn_sharer_new (self->journal, suite->vault);
  self->shelf = runn_shelf_new (suite->mask, runn_loader_get_environment (suite->loader));
  self->no_secrets = runn_mask_new ();
  self->rewound = g_array_new (FALSE, FALSE, sizeof (RunnRewound));
  self->counted = g_array_new (FALSE, FALSE, sizeof (Counted));
  self->started_at = self->stopped_at = g_get_real_time () * 1000;
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_connect (suite, signals[i], G_CALLBACK (event_cb), self);
  return self;
}

void
runn_run_writer_add_unloadable (RunnRunWriter *self, const char *path)
{
  self->counts[RUNN_OUTCOME_FAILURE]++;
  runn_builder_add (&self->targets, runn_cell_new_text (path));
  runn_builder_add (&self->failed, runn_cell_new_text (path));
}

static RunnValue *
encode_paths (RunnRunWriter *self, RunnBuilder *paths)
{
  g_autoptr (RunnValue) list = runn_builder_end_list (paths);
  return runn_cell_new_encoded (runn_mask_value (self->suite->mask, list, RUNN_MASK_AS_DOTS));
}

static RunnValue *
summarize (RunnRunWriter *self)
{
  GPtrArray *entries = self->suite->plan->entries;
  for (guint i = 0; i < entries->len; i++)
    runn_builder_add (&self->targets,
                      runn_cell_new_text (((RunnPlanEntry *) entries->pdata[i])->book->path));

  RunnValue *cells[RUNN_RUN_N_COLUMNS] = {
    [RUNN_RUN_STARTED_AT] = runn_value_new_integer (self->started_at),
    [RUNN_RUN_ELAPSED] = runn_value_new_integer (self->stopped_at - self->started_at),
    [RUNN_RUN_DIRECTORY] = runn_value_new_string_take (
        runn_mask_text (self->suite->mask, self->directory, RUNN_MASK_AS_DOTS)),
    [RUNN_RUN_TARGETS] = encode_paths (self, &self->targets),
    [RUNN_RUN_FAILED_TARGETS] = encode_paths (self, &self->failed),
  };
  for (guint outcome = 0; outcome < G_N_ELEMENTS (self->counts); outcome++)
    {
      cells[RUNN_RUN_COUNTS + outcome] = runn_value_new_integer (self->counts[outcome]);
      cells[RUNN_RUN_STEP_COUNTS + outcome] = runn_value_new_integer (self->step_counts[outcome]);
    }
  return runn_row_new (cells, G_N_ELEMENTS (cells));
}

gboolean
runn_run_writer_finish (RunnRunWriter *self, GError **error)
{
  g_autoptr (RunnRunTables) tables = runn_run_tables_create (self->path);

  g_signal_handlers_disconnect_by_data (self->suite, self);
  runn_shelf_write (self->shelf, tables);
  runn_run_tables_insert (tables, RUNN_TABLE_RUN, summarize (self));
  if (runn_masker_copy (self->journal, self->suite->mask, self->shelf, self->rewound, tables))
    return runn_run_tables_commit (tables, error);
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_FAILED,
               "cannot write %s: the run's temporary file cannot be read", self->path);
  return FALSE;
}

void
runn_run_writer_free (RunnRunWriter *self)
{
  g_signal_handlers_disconnect_by_data (self->suite, self);
  runn_builder_clear (&self->targets);
  runn_builder_clear (&self->failed);
  g_array_unref (self->counted);
  g_array_unref (self->rewound);
  runn_mask_unref (self->no_secrets);
  runn_shelf_free (self->shelf);
  runn_sharer_free (self->sharer);
  runn_journal_free (self->journal);
  g_free (self->path);
  g_free (self->directory);
  g_object_unref (self->suite);
  g_free (self);
}
