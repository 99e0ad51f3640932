#include "config.h"

#include "runn-run-file-sharer.h"

#include "runn-pack.h"
#include "runn-run-file-codec.h"

#define SMALLEST_PIECE 128 /* bytes */
#define SHORTEST_BASE 8    /* items of a list or map that is worth writing as changes */
#define DIGEST_SLOTS 16384
#define SWEEP_BYTES ((gsize) 1024 * 1024)
#define SWEEP_BYTES_PER_VALUE 64

/* A value that has been written, or the first @length items of one. */
typedef struct
{
  RunnValue *value;
  gsize length;
  gint64 piece;
  gboolean is_in_use; /* since the last sweep */
} Written;

typedef struct
{
  guint8 digest[20];
  gint64 piece;
} Slot;

struct _RunnSharer
{
  RunnJournal *journal;
  RunnVault *vault;
  gint64 count; /* of pieces */
  gsize fresh_bytes;
  GPtrArray *written;   /* Written, each after its parts */
  GHashTable *by_value; /* the same */
  GHashTable *bases;    /* from a first key or item to the last Written that started with it */
  GHashTable *redeemed; /* from a vault's ticket to a piece */
  GChecksum *checksum;
  Slot slots[DIGEST_SLOTS]; /* finds equal content; a newer piece displaces an older */
};

static void write_value (RunnSharer *self, GString *out, RunnValue *value, guint depth);

static Written *
written_new (RunnValue *value, gsize length, gint64 piece)
{
  return g_memdup2 (&(Written){ runn_value_ref (value), length, piece, TRUE }, sizeof (Written));
}

static void
written_free (gpointer data)
{
  runn_value_unref (((Written *) data)->value);
  g_free (data);
}

RunnSharer *
runn_sharer_new (RunnJournal *journal, RunnVault *vault)
{
  RunnSharer *self = g_new0 (RunnSharer, 1);
  self->journal = journal;
  self->vault = vault;
  self->written = g_ptr_array_new_with_free_func (written_free);
  self->by_value = g_hash_table_new (NULL, NULL);
  self->bases = g_hash_table_new_full (NULL, NULL, NULL, written_free);
  self->redeemed = g_hash_table_new (NULL, NULL);
  self->checksum = g_checksum_new (G_CHECKSUM_SHA1);
  return self;
}

void
runn_sharer_free (RunnSharer *self)
{
  g_checksum_free (self->checksum);
  g_hash_table_unref (self->redeemed);
  g_hash_table_unref (self->bases);
  g_hash_table_unref (self->by_value);
  g_ptr_array_unref (self->written);
  g_free (self);
}

typedef struct
{
  gint64 base; /* 0 for none */
  gint64 start;
  gint64 is_json;
} Form;

/* Moves the end of @out, from @from on, to a piece. */
static gint64
cut_piece (RunnSharer *self, GString *out, gsize from, Form form)
{
  Slot fresh = { .piece = self->count + 1 };
  gsize size = sizeof fresh.digest;
  g_checksum_reset (self->checksum);
  g_checksum_update (self->checksum, (const guchar *) &form, sizeof form);
  g_checksum_update (self->checksum, (const guchar *) out->str + from, (gssize) (out->len - from));
  g_checksum_get_digest (self->checksum, fresh.digest, &size);

  Slot *slot = &self->slots[(fresh.digest[0] << 8 | fresh.digest[1]) % DIGEST_SLOTS];
  if (memcmp (slot->digest, fresh.digest, size) != 0)
    {
      *slot = fresh;
      self->count++;
      RunnValue *base = form.base != 0 ? runn_value_new_integer (form.base) : NULL;
      RunnValue *start = form.base != 0 ? runn_value_new_integer (form.start) : NULL;
      runn_journal_add (self->journal, RUNN_TABLE_PIECES,
                        RUNN_ROW (runn_value_new_integer (fresh.piece), base, start,
                                  runn_value_new_bytes (out->str + from, out->len - from),
                                  runn_value_new_integer (form.is_json)));
    }
  self->fresh_bytes += out->len - from;
  g_string_truncate (out, from);
  return slot->piece;
}

static void
remember (RunnSharer *self, RunnValue *value, gint64 piece)
{
  Written *written = written_new (value, 0, piece);
  g_ptr_array_add (self->written, written);
  g_hash_table_insert (self->by_value, value, written);
}

static gint64
recall (RunnSharer *self, RunnValue *value)
{
  Written *written = g_hash_table_lookup (self->by_value, value);
  if (written == NULL)
    return 0;
  written->is_in_use = TRUE;
  return written->piece;
}

static RunnValue *
get_item (RunnValue *container, gsize index)
{
  return runn_value_is (container, RUNN_VALUE_MAP) ? runn_map_get_value (container, index)
                                                   : runn_list_get (container, index);
}

/* The piece of a reply's `rawBody` if it also stands for `body`, and else 0. */
static gint64
write_json_text (RunnSharer *self, RunnValue *reply)
{
  if (!runn_record_has_parsed_body (reply))
    return 0;
  RunnValue *raw = runn_map_get (reply, "rawBody");
  if (runn_value_get_length (raw) < SMALLEST_PIECE)
    return 0;
  gint64 piece = -recall (self, runn_map_get (reply, "body"));
  if (piece > 0)
    return piece;

  g_autoptr (GString) data = g_string_new (NULL);
  runn_codec_write (data, raw);
  piece = cut_piece (self, data, 0, (Form){ .is_json = TRUE });
  if (recall (self, runn_map_get (reply, "body")) == 0)
    remember (self, runn_map_get (reply, "body"), -piece);
  return piece;
}

/* Of a map, it leaves out the entries that are hidden, or that @base has as they are. */
static void
write_items (RunnSharer *self,
             GString *out,
             RunnValue *value,
             gsize start,
             gsize end,
             const Written *base,
             guint depth)
{
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  gint64 json = write_json_text (self, value);
  g_autofree gsize *indexes = g_new (gsize, end - start);
  gsize count = 0;

  for (gsize i = start; i < end; i++)
    if (!is_map || (!runn_map_hides (value, get_item (value, i)) &&
                    (base == NULL || runn_map_lookup (base->value, runn_map_get_key (value, i)) !=
                                         get_item (value, i))))
      indexes[count++] = i;

  runn_codec_write_start (out, value, count);
  for (gsize i = 0; i < count; i++)
    {
      RunnValue *key = is_map ? runn_map_get_key (value, indexes[i]) : NULL;
      if (key != NULL)
        runn_codec_write (out, key);
      if (json != 0 && g_str_equal (runn_value_get_string (key), "body"))
        runn_codec_write_ticket (out, -json);
      else if (json != 0 && g_str_equal (runn_value_get_string (key), "rawBody"))
        runn_codec_write_ticket (out, json);
      else
        write_value (self, out, get_item (value, indexes[i]), depth + 1);
    }
}

/* Where the first @length items of @value start to differ from @base; -1 if they do not extend it.
 */
static gssize
find_changes (const Written *base, RunnValue *value, gsize length)
{
  if (base == NULL || base->length > length ||
      (base->length < runn_value_get_length (base->value)) !=
          (length < runn_value_get_length (value)) ||
      runn_value_get_kind (base->value) != runn_value_get_kind (value) ||
      runn_value_get_role (base->value) != runn_value_get_role (value))
    return -1;
  gsize shared = runn_value_count_shared (base->value, value);
  for (gsize i = shared; runn_value_is (value, RUNN_VALUE_MAP) && i < base->length; i++)
    {
      /* `parent` is made anew for each include, and the order of its names means nothing. */
      RunnValue *key = runn_map_get_key (base->value, i);
      if (key != runn_map_get_key (value, i) && (runn_value_get_role (value) != RUNN_ROLE_INCLUDE ||
                                                 runn_map_lookup (value, key) == NULL))
        return -1;
    }
  return (gssize) MIN (shared, base->length);
}

/* A long list or map is taken for a later state of the last one that began alike. */
static gint64
write_long (RunnSharer *self, RunnValue *value, gsize length, guint depth)
{
  RunnValue *first = runn_value_is (value, RUNN_VALUE_MAP) ? runn_map_get_key (value, 0)
                                                           : runn_list_get (value, 0);
  /* A store's bound names begin as its includes' `parent` does, and must not displace it. */
  gpointer key = (char *) first + (length < runn_value_get_length (value));
  g_autoptr (GString) data = g_string_new (NULL);
  Written *base = g_hash_table_lookup (self->bases, key);
  gssize start = find_changes (base, value, length);
  gint64 piece = start < 0 ? 0 : base->piece;

  /* Its items may take its place among the bases while they are written. */
  g_hash_table_steal (self->bases, key);
  if (start < (gssize) length)
    {
      write_items (self, data, value, MAX (start, 0), length, start < 0 ? NULL : base, depth);
      piece = cut_piece (self, data, 0, (Form){ .base = piece, .start = start });
    }
  g_clear_pointer (&base, written_free);
  g_hash_table_insert (self->bases, key, written_new (value, length, piece));
  return piece;
}

/* Gives the piece that it made, or else 0 and leaves the encoding in @out. */
static gint64
write_head (RunnSharer *self, GString *out, RunnValue *value, gsize length, guint depth)
{
  gsize from = out->len;
  if (length >= SHORTEST_BASE && runn_value_get_role (value) != RUNN_ROLE_RECORD)
    return write_long (self, value, length, depth);
  write_items (self, out, value, 0, length, NULL, depth);
  return out->len - from < SMALLEST_PIECE ? 0 : cut_piece (self, out, from, (Form){ 0 });
}

static gint64
write_content (RunnSharer *self, GString *out, RunnValue *value, guint depth)
{
  gsize from = out->len;
  if ((runn_value_is (value, RUNN_VALUE_MAP) || runn_value_is (value, RUNN_VALUE_LIST)) &&
      !runn_value_is_parsed (value) && runn_value_get_role (value) != RUNN_ROLE_ENV)
    return write_head (self, out, value, runn_value_get_length (value), depth);
  runn_codec_write (out, value);
  return out->len - from < SMALLEST_PIECE ? 0 : cut_piece (self, out, from, (Form){ 0 });
}

static gint64
write_redeemed (RunnSharer *self, GString *out, RunnValue *ticket, guint depth)
{
  gpointer key = GSIZE_TO_POINTER ((gsize) runn_value_get_integer (ticket));
  gint64 piece = (gint64) GPOINTER_TO_SIZE (g_hash_table_lookup (self->redeemed, key));
  if (piece != 0)
    return piece;

  gsize from = out->len;
  g_autoptr (RunnValue) value = runn_vault_get (self->vault, ticket, 0);
  write_value (self, out, value, depth);
  piece = cut_piece (self, out, from, (Form){ 0 });
  g_hash_table_insert (self->redeemed, key, GSIZE_TO_POINTER ((gsize) piece));
  return piece;
}

static void
write_value (RunnSharer *self, GString *out, RunnValue *value, guint depth)
{
  /* A parsed document, at the deepest, adds as many levels again. */
  if (depth >= RUNN_CODEC_MAX_DEPTH - RUNN_MAX_DEPTH)
    value = runn_value_null ();

  gint64 piece = runn_value_get_role (value) == RUNN_ROLE_TICKET
                     ? write_redeemed (self, out, value, depth)
                     : recall (self, value);
  if (piece == 0 && (piece = write_content (self, out, value, depth)) != 0)
    remember (self, value, piece);
  if (piece != 0)
    runn_codec_write_ticket (out, piece);
}

RunnValue *
runn_sharer_encode (RunnSharer *self, RunnValue *value)
{
  if (value == NULL)
    return NULL;
  g_autoptr (GString) out = g_string_new (NULL);
  write_value (self, out, value, 0);
  return runn_value_new_bytes (out->str, out->len);
}

RunnValue *
runn_sharer_encode_head (RunnSharer *self, RunnValue *map, gsize end)
{
  g_autoptr (GString) out = g_string_new (NULL);
  gint64 piece = write_head (self, out, map, end, 0);
  if (piece != 0)
    runn_codec_write_ticket (out, piece);
  return runn_value_new_bytes (out->str, out->len);
}

RunnValue *
runn_sharer_encode_tail (RunnSharer *self, RunnValue *map, gsize start)
{
  g_autoptr (GString) out = g_string_new (NULL);
  write_items (self, out, map, start, runn_value_get_length (map), NULL, 0);
  return runn_value_new_bytes (out->str, out->len);
}

static gboolean
take_use (Written *written)
{
  gboolean was_in_use = written->is_in_use;
  written->is_in_use = FALSE;
  return was_in_use;
}

static gboolean
is_idle_base (gpointer first, gpointer written, gpointer user_data)
{
  return !take_use (written);
}

void
runn_sharer_tidy (RunnSharer *self)
{
  if (self->fresh_bytes < SWEEP_BYTES + (gsize) SWEEP_BYTES_PER_VALUE * self->written->len)
    return;
  self->fresh_bytes = 0;
  g_hash_table_foreach_remove (self->bases, is_idle_base, NULL);

  /* From the last, so that a container has let go of its parts before they are looked at. */
  for (guint i = self->written->len; i > 0; i--)
    {
      Written *written = self->written->pdata[i - 1];
      if (runn_value_is_parsed (written->value) ? take_use (written)
                                                : !runn_value_has_one_owner (written->value))
        continue;
      g_hash_table_remove (self->by_value, written->value);
      g_clear_pointer (&self->written->pdata[i - 1], written_free);
    }

  gsize length;
  g_autofree gpointer *all = g_ptr_array_steal (self->written, &length);
  for (gsize i = 0; i < length; i++)
    if (all[i] != NULL)
      g_ptr_array_add (self->written, all[i]);
}
