#include "config.h"

#include "runn-run-file.h"

#include "runn-error.h"
#include "runn-event-private.h"
#include "runn-run-file-books.h"
#include "runn-run-file-codec.h"
#include "runn-run-file-tables.h"
#include "runn-vars.h"

typedef struct
{
  RunnStoredBooks *books;
  GHashTable *trails;        /* by their numbers */
  GHashTable *stores_before; /* by their trails */
  GPtrArray *pieces;
  GHashTable *bodies; /* by the pieces that they were parsed from */
  RunnMask *mask;
  GPtrArray *events;
} Reader;

static GStrv
read_paths (RunnValue *row, guint column)
{
  g_autoptr (RunnValue) list = runn_row_dup_decoded (row, column);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  for (gsize i = 0; runn_value_is (list, RUNN_VALUE_LIST) && i < runn_value_get_length (list); i++)
    if (runn_row_get_text (list, i) != NULL)
      g_strv_builder_add (paths, runn_row_get_text (list, i));
  return g_strv_builder_end (paths);
}

static gboolean
take_summary_cb (RunnValue *row, gpointer user_data)
{
  RunnRunInfo *self = user_data;
  if (self->directory != NULL || runn_row_get_text (row, RUNN_RUN_DIRECTORY) == NULL)
    return FALSE;
  self->directory = g_strdup (runn_row_get_text (row, RUNN_RUN_DIRECTORY));
  self->targets = read_paths (row, RUNN_RUN_TARGETS);
  self->failed = read_paths (row, RUNN_RUN_FAILED_TARGETS);
  self->started_at = runn_row_get_number (row, RUNN_RUN_STARTED_AT);
  self->elapsed = runn_row_get_number (row, RUNN_RUN_ELAPSED);
  for (guint outcome = 0; outcome < G_N_ELEMENTS (self->counts); outcome++)
    {
      self->counts[outcome] = runn_row_get_number (row, RUNN_RUN_COUNTS + outcome);
      self->step_counts[outcome] = runn_row_get_number (row, RUNN_RUN_STEP_COUNTS + outcome);
    }
  return TRUE;
}

static RunnRunInfo *
read_summary (RunnRunTables *tables, const char *path, GError **error)
{
  g_autoptr (RunnRunInfo) self = g_new0 (RunnRunInfo, 1);
  self->path = g_strdup (path);
  if (!runn_run_tables_read (tables, RUNN_TABLE_RUN, take_summary_cb, self, error))
    return NULL;
  if (self->directory != NULL)
    return g_steal_pointer (&self);
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "%s is damaged: it holds no run", path);
  return NULL;
}

RunnRunInfo *
runn_run_info_read (const char *path, GError **error)
{
  g_autoptr (RunnRunTables) tables = runn_run_tables_open (path, error);
  return tables == NULL ? NULL : read_summary (tables, path, error);
}

void
runn_run_info_free (RunnRunInfo *self)
{
  g_free (self->path);
  g_free (self->directory);
  g_strfreev (self->targets);
  g_strfreev (self->failed);
  g_free (self);
}

static RunnTrail *
find_trail (Reader *self, RunnValue *row, guint column)
{
  return g_hash_table_lookup (self->trails, GSIZE_TO_POINTER (runn_row_get_number (row, column)));
}

static gboolean
is_well_placed (const RunnTrail *trail)
{
  const RunnTrail *parent = trail->parent;
  if (parent == NULL)
    return trail->kind == RUNN_TRAIL_BOOK && trail->root_id != NULL && !trail->book->is_inline;
  if (trail->kind == RUNN_TRAIL_ROUND)
    return parent->kind != RUNN_TRAIL_ROUND &&
           (parent->step != NULL ? parent->step->loop : parent->book->loop) != NULL;
  return (trail->kind == RUNN_TRAIL_BOOK) == (parent->step != NULL);
}

static gboolean
take_trail_cb (RunnValue *row, gpointer user_data)
{
  Reader *self = user_data;
  RunnBook *book =
      runn_stored_books_get_book (self->books, runn_row_get_number (row, RUNN_TRAILS_BOOK));
  gint64 step = runn_row_get_number (row, RUNN_TRAILS_STEP);
  gint64 round = runn_row_get_number (row, RUNN_TRAILS_ROUND);
  if (book == NULL || step >= book->steps->len)
    return FALSE;

  RunnTrail trail = { .kind = round >= 0  ? RUNN_TRAIL_ROUND
                              : step >= 0 ? RUNN_TRAIL_STEP
                                          : RUNN_TRAIL_BOOK,
                      .parent = find_trail (self, row, RUNN_TRAILS_PARENT),
                      .book = book,
                      .step = step >= 0 ? book->steps->pdata[step] : NULL,
                      .round = MAX (round, 0),
                      .root_id = (char *) runn_row_get_text (row, RUNN_TRAILS_ROOT_ID) };
  return is_well_placed (&trail) &&
         g_hash_table_insert (self->trails,
                              GSIZE_TO_POINTER (runn_row_get_number (row, RUNN_TRAILS_ID)),
                              runn_trail_new (trail));
}

static RunnValue *
get_piece (Reader *self, gint64 number)
{
  return number > 0 && number <= self->pieces->len ? self->pieces->pdata[number - 1] : NULL;
}

static RunnValue *
redeem_cb (gint64 ticket, gpointer user_data)
{
  Reader *self = user_data;
  if (ticket >= 0)
    return runn_value_ref_if_set (get_piece (self, ticket));

  RunnValue *text = ticket > G_MININT64 ? get_piece (self, -ticket) : NULL;
  if (!runn_value_is (text, RUNN_VALUE_STRING))
    return NULL;
  if (!g_hash_table_contains (self->bodies, text))
    g_hash_table_insert (self->bodies, text, runn_record_parse_body (text));
  return runn_value_ref (g_hash_table_lookup (self->bodies, text));
}

/* An empty cell leaves *@value alone. */
static gboolean
decode (Reader *self, RunnValue *row, guint column, RunnValue **value)
{
  if (!runn_value_is (runn_list_get (row, column), RUNN_VALUE_BYTES))
    return TRUE;
  RunnDecoder decoder = runn_decoder_for (runn_list_get (row, column));
  decoder.redeem = redeem_cb;
  decoder.user_data = self;
  *value = runn_decoder_read (&decoder);
  return *value != NULL;
}

static RunnValue *
apply_changes (RunnValue *base, gint64 start, RunnValue *changes)
{
  if (runn_value_is (base, RUNN_VALUE_MAP) && runn_value_is (changes, RUNN_VALUE_MAP))
    return runn_vars_with_all (base, changes);
  if (!runn_value_is (base, RUNN_VALUE_LIST) || !runn_value_is (changes, RUNN_VALUE_LIST) ||
      start < 0 || (gsize) start > runn_value_get_length (base))
    return NULL;

  RunnValue *list = runn_value_ref (base);
  for (gsize i = 0; i < runn_value_get_length (changes); i++)
    {
      RunnValue *item = runn_value_ref (runn_list_get (changes, i));
      runn_value_replace (&list, start + i < runn_value_get_length (list)
                                     ? runn_list_with_item (list, start + i, item)
                                     : runn_list_with_appended (list, item));
    }
  return list;
}

static gboolean
take_piece_cb (RunnValue *row, gpointer user_data)
{
  Reader *self = user_data;
  gint64 base = runn_row_get_number (row, RUNN_PIECES_BASE);
  RunnValue *piece = NULL;

  decode (self, row, RUNN_PIECES_DATA, &piece);
  if (base >= 0)
    runn_value_replace (&piece,
                        apply_changes (get_piece (self, base),
                                       runn_row_get_number (row, RUNN_PIECES_START), piece));
  if (piece != NULL)
    g_ptr_array_add (self->pieces, piece);
  return piece != NULL;
}

static RunnExplanation *
read_operands (RunnValue *part)
{
  const char *label = runn_map_get_string (part, "label");
  RunnValue *value = runn_map_get (part, "value");
  RunnValue *operands = runn_map_get (part, "operands");
  gboolean has_value = runn_value_is (value, RUNN_VALUE_LIST) && runn_value_get_length (value) > 0;
  RunnExplanation *self = runn_explanation_new (g_strdup (label != NULL ? label : ""),
                                                has_value ? runn_list_get (value, 0) : NULL);

  self->note = g_intern_string (runn_map_get_string (part, "note"));
  self->is_diff =
      runn_map_get (part, "is_diff") != NULL && runn_value_is (self->value, RUNN_VALUE_STRING);
  for (gsize i = 0;
       runn_value_is (operands, RUNN_VALUE_LIST) && i < runn_value_get_length (operands); i++)
    g_ptr_array_add (self->children, read_operands (runn_list_get (operands, i)));
  return self;
}

static RunnFinding *
read_finding (Reader *self, RunnValue *row, RunnValue *operands)
{
  const char *cause = runn_row_get_text (row, RUNN_EVENTS_CAUSE);
  if (cause == NULL && operands == NULL)
    return NULL;

  RunnText *text =
      runn_stored_books_get_text (self->books, runn_row_get_number (row, RUNN_EVENTS_TEXT));
  gint64 length = text == NULL ? 0 : (gint64) runn_text_get_length (text);
  gint64 start = runn_row_get_number (row, RUNN_EVENTS_SPAN_START);
  gint64 end = runn_row_get_number (row, RUNN_EVENTS_SPAN_END);
  start = CLAMP (start, 0, length);
  RunnFinding *finding =
      runn_finding_new (NULL, cause, text, (RunnSpan){ start, CLAMP (end, start, length) });

  if (cause != NULL && runn_row_get_text (row, RUNN_EVENTS_MESSAGE) != NULL)
    {
      g_free (finding->problem.message);
      finding->problem.message = g_strdup (runn_row_get_text (row, RUNN_EVENTS_MESSAGE));
    }
  finding->problem.condition = g_strdup (runn_row_get_text (row, RUNN_EVENTS_CONDITION));
  finding->problem.is_summary = runn_row_get_number (row, RUNN_EVENTS_IS_SUMMARY) == TRUE;
  finding->explanation = operands == NULL ? NULL : read_operands (operands);
  return finding;
}

static RunnValue *
join_store (RunnValue *names, RunnValue *rest)
{
  if (!runn_value_is (names, RUNN_VALUE_MAP) || !runn_value_is (rest, RUNN_VALUE_MAP))
    return NULL;
  g_autoptr (RunnValue) store = runn_vars_with_all (names, rest);
  return runn_value_with_role (
      runn_map_with (store, "env", runn_value_with_role (runn_value_empty_map (), RUNN_ROLE_ENV)),
      RUNN_ROLE_INCLUDE);
}

static gboolean
read_kind (RunnValue *row, RunnEvent *draft)
{
  const char *kind = runn_row_get_text (row, RUNN_EVENTS_KIND);
  const char *outcome = runn_row_get_text (row, RUNN_EVENTS_OUTCOME);
  gint64 was_reached = runn_row_get_number (row, RUNN_EVENTS_WAS_REACHED);

  while (draft->kind <= RUNN_EVENT_WARNING &&
         g_strcmp0 (kind, runn_event_kind_get_name (draft->kind)) != 0)
    draft->kind++;
  while (outcome != NULL && draft->outcome < RUNN_OUTCOME_SKIPPED &&
         !g_str_equal (outcome, runn_outcome_get_name (draft->outcome)))
    draft->outcome++;
  draft->skip = was_reached < 0 ? RUNN_SKIP_NONE
                : was_reached   ? RUNN_SKIP_CONDITION
                                : RUNN_SKIP_NOT_REACHED;
  return draft->kind <= RUNN_EVENT_WARNING;
}

static void
add_event (Reader *self, RunnValue *row, RunnEvent *draft)
{
  RunnValue *output = runn_list_get (row, RUNN_EVENTS_OUTPUT);
  g_autoptr (GBytes) bytes = runn_value_is (output, RUNN_VALUE_BYTES)
                                 ? runn_value_dup_bytes (output)
                                 : g_bytes_new (NULL, 0);
  gint64 elapsed = runn_row_get_number (row, RUNN_EVENTS_ELAPSED);

  draft->time = runn_row_get_number (row, RUNN_EVENTS_TIME);
  draft->elapsed = MAX (elapsed, 0);
  draft->exchange.runner_type = g_intern_string (runn_row_get_text (row, RUNN_EVENTS_RUNNER));
  draft->output = draft->kind == RUNN_EVENT_OUTPUT ? bytes : NULL;
  draft->stream = g_strcmp0 (runn_row_get_text (row, RUNN_EVENTS_STREAM), "stderr") == 0
                      ? RUNN_STREAM_STDERR
                      : RUNN_STREAM_STDOUT;
  if (runn_row_get_text (row, RUNN_EVENTS_OUTCOME) != NULL)
    draft->store_before = g_hash_table_lookup (self->stores_before, draft->trail);
  else if (draft->store != NULL)
    g_hash_table_insert (self->stores_before, draft->trail, draft->store);
  g_ptr_array_add (self->events, runn_event_new (draft));
}

static gboolean
take_event_cb (RunnValue *row, gpointer user_data)
{
  Reader *self = user_data;
  RunnEvent draft = { .trail = find_trail (self, row, RUNN_EVENTS_TRAIL),
                      .mask = self->mask,
                      .is_recorded = TRUE };
  g_autoptr (RunnValue) operands = NULL;
  g_autoptr (RunnValue) names = NULL;
  g_autoptr (RunnValue) rest = NULL;
  gboolean is_valid = read_kind (row, &draft) &&
                      decode (self, row, RUNN_EVENTS_OPERANDS, &operands) &&
                      decode (self, row, RUNN_EVENTS_NAMES, &names) &&
                      decode (self, row, RUNN_EVENTS_STORE, &rest) &&
                      decode (self, row, RUNN_EVENTS_DEFINITION, &draft.exchange.definition) &&
                      decode (self, row, RUNN_EVENTS_ARGUMENTS, &draft.exchange.arguments) &&
                      decode (self, row, RUNN_EVENTS_DETAILS, &draft.exchange.details) &&
                      decode (self, row, RUNN_EVENTS_RECORD, &draft.exchange.record);
  g_autoptr (RunnFinding) finding = draft.finding = read_finding (self, row, operands);
  g_autoptr (RunnValue) store = draft.store = join_store (names, rest);

  if (draft.kind == RUNN_EVENT_WARNING)
    is_valid = is_valid && finding != NULL && finding->problem.message != NULL;
  else
    is_valid = is_valid && draft.trail != NULL;
  if (is_valid)
    add_event (self, row, &draft);
  runn_exchange_clear (&draft.exchange);
  return is_valid;
}

static gboolean
read_events (RunnRunTables *tables,
             const RunnRunnerKind *const *kinds,
             GPtrArray *events,
             GError **error)
{
  g_autoptr (GHashTable) trails =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) runn_trail_unref);
  g_autoptr (GHashTable) stores_before = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) pieces = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_value_unref);
  g_autoptr (GHashTable) bodies =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) runn_value_unref);
  g_autoptr (RunnMask) mask = runn_mask_new ();
  RunnStoredBooks *books = runn_stored_books_new (kinds);
  Reader self = { books, trails, stores_before, pieces, bodies, mask, events };

  gboolean is_read =
      runn_run_tables_read (tables, RUNN_TABLE_TEXTS, runn_stored_books_take_text, books, error) &&
      runn_run_tables_read (tables, RUNN_TABLE_BOOKS, runn_stored_books_take_book, books, error) &&
      runn_run_tables_read (tables, RUNN_TABLE_TRAILS, take_trail_cb, &self, error) &&
      runn_run_tables_read (tables, RUNN_TABLE_PIECES, take_piece_cb, &self, error) &&
      runn_run_tables_read (tables, RUNN_TABLE_EVENTS, take_event_cb, &self, error);
  runn_stored_books_free (books);
  return is_read;
}

RunnRunFile *
runn_run_file_open (const char *path, const RunnRunnerKind *const *kinds, GError **error)
{
  g_autoptr (RunnRunTables) tables = runn_run_tables_open (path, error);
  RunnRunInfo *summary = tables == NULL ? NULL : read_summary (tables, path, error);
  if (summary == NULL)
    return NULL;

  g_autoptr (RunnRunFile) self = g_atomic_rc_box_new0 (RunnRunFile);
  self->summary = summary;
  self->events = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_event_unref);
  return read_events (tables, kinds, self->events, error) ? g_steal_pointer (&self) : NULL;
}

RunnRunFile *
runn_run_file_ref (RunnRunFile *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
runn_run_file_clear (gpointer data)
{
  RunnRunFile *self = data;
  g_ptr_array_unref (self->events);
  runn_run_info_free (self->summary);
}

void
runn_run_file_unref (RunnRunFile *self)
{
  g_atomic_rc_box_release_full (self, runn_run_file_clear);
}
