#include "config.h"

#include "runn-run-file-masker.h"

#include "runn-json.h"
#include "runn-mask-private.h"
#include "runn-vault.h"

/* The end of a stream's output, which may be the start of a secret. */
typedef struct
{
  RunnValue *row;
  GString *pending;
} Stream;

typedef struct
{
  RunnMask *mask;
  RunnShelf *shelf;
  GArray *rewound;
  RunnRunTables *tables;
  GArray *streams;
} Masker;

static gboolean
is_rewound (Masker *self, gint64 trail)
{
  for (guint i = 0; i < self->rewound->len; i++)
    {
      const RunnRewound *range = &g_array_index (self->rewound, RunnRewound, i);
      if (trail >= range->first && trail <= range->last)
        return TRUE;
    }
  return FALSE;
}

static void
set_cell (RunnValue **row, guint column, RunnValue *cell_take)
{
  if (cell_take == runn_list_get (*row, column))
    runn_value_unref (cell_take);
  else
    runn_value_replace (row, runn_list_with_item (*row, column, cell_take));
}

/* The text of a reply whose `body` is parsed from it on reading. If masking breaks the JSON, or an
 * unusual escape hides a secret from it, the text is written anew from the masked body. */
static RunnValue *
mask_json_text (Masker *self, RunnValue *raw)
{
  g_autoptr (RunnValue) masked = runn_mask_value (self->mask, raw, RUNN_MASK_AS_DOTS);
  g_autoptr (RunnValue) parsed = runn_record_parse_body (masked);
  g_autoptr (RunnValue) checked = runn_mask_value (self->mask, parsed, RUNN_MASK_AS_DOTS);
  if (!runn_value_is_nothing (parsed) && checked == parsed)
    return g_steal_pointer (&masked);

  g_autoptr (RunnValue) body = runn_record_parse_body (raw);
  g_autoptr (RunnValue) masked_body = runn_mask_value (self->mask, body, RUNN_MASK_AS_DOTS);
  return runn_value_new_string_take (runn_json_to_string (masked_body, RUNN_JSON_COMPACT));
}

static void
mask_encoded (Masker *self, RunnValue **row, guint column, gboolean is_json)
{
  g_autoptr (RunnValue) value =
      runn_mask_is_empty (self->mask) ? NULL : runn_row_dup_decoded (*row, column);
  g_autoptr (RunnValue) masked = value != NULL && is_json
                                     ? mask_json_text (self, value)
                                     : runn_mask_value (self->mask, value, RUNN_MASK_AS_DOTS);
  if (masked != value)
    set_cell (row, column, runn_cell_new_encoded (g_steal_pointer (&masked)));
}

static void
drain (Masker *self, Stream *stream, gboolean is_last)
{
  g_autoptr (GString) out = g_string_new (NULL);
  runn_mask_drain (self->mask, stream->pending, out, RUNN_MASK_AS_DOTS, is_last);
  if (out->len > 0)
    runn_run_tables_insert (self->tables, RUNN_TABLE_EVENTS,
                            runn_list_with_item (stream->row, RUNN_EVENTS_OUTPUT,
                                                 runn_value_new_bytes (out->str, out->len)));
}

static gboolean
have_same_cell (RunnValue *a, RunnValue *b, guint column)
{
  return runn_value_equal (runn_list_get (a, column), runn_list_get (b, column));
}

static void
copy_output (Masker *self, RunnValue *row)
{
  Stream *stream = NULL;
  for (guint i = 0; i < self->streams->len; i++)
    {
      Stream *other = &g_array_index (self->streams, Stream, i);
      if (have_same_cell (other->row, row, RUNN_EVENTS_TRAIL) &&
          have_same_cell (other->row, row, RUNN_EVENTS_STREAM))
        stream = other;
    }
  if (stream == NULL)
    {
      g_array_append_vals (self->streams, &(Stream){ NULL, g_string_new (NULL) }, 1);
      stream = &g_array_index (self->streams, Stream, self->streams->len - 1);
    }

  RunnValue *output = runn_list_get (row, RUNN_EVENTS_OUTPUT);
  runn_value_replace (&stream->row, runn_value_ref (row));
  g_string_append_len (stream->pending, runn_value_get_string (output),
                       (gssize) runn_value_get_length (output));
  drain (self, stream, FALSE);
}

/* Those of the trail of @row, or all for NULL. */
static void
end_streams (Masker *self, RunnValue *row)
{
  for (guint i = self->streams->len; i > 0; i--)
    {
      Stream *stream = &g_array_index (self->streams, Stream, i - 1);
      if (row != NULL && !have_same_cell (stream->row, row, RUNN_EVENTS_TRAIL))
        continue;
      drain (self, stream, TRUE);
      runn_value_unref (stream->row);
      g_string_free (stream->pending, TRUE);
      g_array_remove_index (self->streams, i - 1);
    }
}

static void
mask_event (Masker *self, RunnValue **row)
{
  gint64 text = runn_row_get_number (*row, RUNN_EVENTS_TEXT);

  for (guint column = RUNN_EVENTS_MESSAGE; column <= RUNN_EVENTS_CONDITION; column++)
    set_cell (row, column,
              runn_mask_value (self->mask, runn_list_get (*row, column), RUNN_MASK_AS_DOTS));
  for (guint column = RUNN_EVENTS_SPAN_START; text >= 0 && column <= RUNN_EVENTS_SPAN_END; column++)
    set_cell (row, column,
              runn_value_new_integer (
                  runn_shelf_map (self->shelf, text, runn_row_get_number (*row, column))));
  for (guint column = RUNN_EVENTS_OPERANDS; column <= RUNN_EVENTS_STORE; column++)
    mask_encoded (self, row, column, FALSE);
}

static void
copy_row_cb (RunnRunTable table, RunnValue *real, gpointer user_data)
{
  Masker *self = user_data;
  g_autoptr (RunnValue) row = runn_value_ref (real);

  if (table == RUNN_TABLE_PIECES)
    mask_encoded (self, &row, RUNN_PIECES_DATA,
                  runn_row_get_number (row, RUNN_PIECES_IS_JSON) == TRUE);
  /* The trails stay, as a step that a rewound include deferred still runs under them. */
  else if (table == RUNN_TABLE_EVENTS &&
           is_rewound (self, runn_row_get_number (row, RUNN_EVENTS_TRAIL)))
    return;
  else if (table == RUNN_TABLE_EVENTS)
    {
      if (runn_row_get_text (row, RUNN_EVENTS_STREAM) != NULL)
        {
          copy_output (self, row);
          return;
        }
      if (runn_row_get_text (row, RUNN_EVENTS_OUTCOME) != NULL)
        end_streams (self, row);
      mask_event (self, &row);
    }
  runn_run_tables_insert (self->tables, table, g_steal_pointer (&row));
}

gboolean
runn_masker_copy (RunnJournal *journal,
                  RunnMask *mask,
                  RunnShelf *shelf,
                  GArray *rewound,
                  RunnRunTables *tables)
{
  g_autoptr (GArray) streams = g_array_new (FALSE, FALSE, sizeof (Stream));
  Masker self = { mask, shelf, rewound, tables, streams };
  gboolean is_whole = runn_journal_replay (journal, copy_row_cb, &self);
  end_streams (&self, NULL);
  return is_whole;
}
