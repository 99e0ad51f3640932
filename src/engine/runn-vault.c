#include "config.h"

#include "runn-vault.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#include "runn-cipher.h"
#include "runn-json.h"
#include "runn-module.h"
#include "runn-pack.h"
#include "runn-text.h"

#define HEAVY ((gsize) 16 * 1024)

typedef struct
{
  RunnValue *value; /* NULL once it is spilled */
  gsize weight;
  goffset offset;
  gsize length;
  gboolean lacks_body; /* a reply whose `body` is to be parsed again from `rawBody` */
} Item;

struct _RunnVault
{
  gsize budget;
  gsize weight;
  GHashTable *tickets; /* the values in memory, to their positions */
  guint oldest;        /* of those */

  const RunnCipher *cipher;
  RunnCipherKey key;
  int file;
  gboolean is_broken; /* the disk cannot be used, so all stays in memory */

  GMutex mutex;
  GArray *items;
  goffset file_size;
};

RunnVault *
runn_vault_new (gsize budget)
{
  RunnVault *self = g_atomic_rc_box_new0 (RunnVault);
  self->budget = budget;
  self->tickets = g_hash_table_new (NULL, NULL);
  self->file = -1;
  g_mutex_init (&self->mutex);
  self->items = g_array_new (FALSE, FALSE, sizeof (Item));
  return self;
}

RunnVault *
runn_vault_ref (RunnVault *self)
{
  return self == NULL ? NULL : g_atomic_rc_box_acquire (self);
}

static void
runn_vault_clear (gpointer data)
{
  RunnVault *self = data;
  for (guint i = self->oldest; i < self->items->len; i++)
    runn_value_unref (g_array_index (self->items, Item, i).value);
  if (self->file >= 0)
    g_close (self->file, NULL);
  explicit_bzero (&self->key, sizeof self->key);
  g_array_unref (self->items);
  g_hash_table_unref (self->tickets);
  g_mutex_clear (&self->mutex);
}

void
runn_vault_unref (RunnVault *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, runn_vault_clear);
}

/* In the cache directory, as the temporary one is often memory itself. */
static gboolean
open_file (RunnVault *self)
{
  g_autofree char *directory =
      g_build_filename (g_get_user_cache_dir (), "runn-desk", "spill", NULL);
  g_autofree char *name = g_build_filename (directory, "XXXXXX", NULL);
  self->cipher = runn_module_get_symbol ("cipher", "runn_cipher", NULL);
  if (self->cipher == NULL || !self->cipher->make_key (&self->key) ||
      g_mkdir_with_parents (directory, 0700) != 0)
    return FALSE;
  self->file = g_mkstemp_full (name, O_RDWR | O_CLOEXEC, 0600);
  return self->file >= 0 && g_unlink (name) == 0;
}

gboolean
runn_record_has_parsed_body (RunnValue *value)
{
  RunnValue *body = runn_map_get (value, "body");
  return runn_value_get_role (value) == RUNN_ROLE_RECORD &&
         runn_map_get_string (value, "rawBody") != NULL &&
         (runn_value_is (body, RUNN_VALUE_MAP) || runn_value_is (body, RUNN_VALUE_LIST));
}

RunnValue *
runn_record_parse_body (RunnValue *raw)
{
  gsize length = runn_value_get_length (raw);
  const char *json = runn_skip_byte_order_mark (runn_value_get_string (raw), &length);
  RunnValue *body = runn_json_read_first (json, length, &length, NULL);
  return body != NULL ? body : runn_value_null ();
}

static gboolean
spill_oldest (RunnVault *self)
{
  Item item = g_array_index (self->items, Item, self->oldest);
  item.lacks_body = runn_record_has_parsed_body (item.value);
  g_autoptr (RunnValue) content = item.lacks_body
                                      ? runn_map_with (item.value, "body", runn_value_null ())
                                      : runn_value_ref (item.value);
  g_autoptr (GString) data = g_string_new (NULL);
  runn_value_pack (data, content);
  if ((self->file < 0 && !open_file (self)) ||
      !self->cipher->seal (&self->key, self->oldest, data) ||
      pwrite (self->file, data->str, data->len, self->file_size) != (gssize) data->len)
    return FALSE;

  g_autoptr (RunnValue) spilled = g_steal_pointer (&item.value);
  g_hash_table_remove (self->tickets, spilled);
  self->weight -= item.weight;
  item.offset = self->file_size;
  item.length = data->len;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  g_array_index (self->items, Item, self->oldest++) = item;
  self->file_size += (goffset) data->len;
  return TRUE;
}

static guint
add_item (RunnVault *self, RunnValue *value)
{
  /* Spilling first leaves the newest in memory, where the events of its own step find it. */
  Item item = { .value = runn_value_ref (value),
                .weight = runn_value_weigh (value, self->budget + HEAVY) };
  while (self->weight + item.weight > self->budget && self->oldest < self->items->len &&
         !self->is_broken)
    self->is_broken = !spill_oldest (self);

  self->weight += item.weight;
  g_hash_table_insert (self->tickets, value, GUINT_TO_POINTER (self->items->len));
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  return g_array_append_val (self->items, item)->len - 1;
}

RunnValue *
runn_vault_put (RunnVault *self, RunnValue *value)
{
  if (self == NULL || value == NULL)
    return runn_value_ref_if_set (value);

  gpointer known;
  guint position;
  if (g_hash_table_lookup_extended (self->tickets, value, NULL, &known))
    position = GPOINTER_TO_UINT (known);
  else if (runn_value_weigh (value, HEAVY) < HEAVY)
    return runn_value_detach (value);
  else
    position = add_item (self, value);
  return runn_value_with_role (runn_value_new_integer (position), RUNN_ROLE_TICKET);
}

RunnValue *
runn_vault_put_entries (RunnVault *self, RunnValue *record)
{
  if (self == NULL || !runn_value_is (record, RUNN_VALUE_MAP))
    return runn_vault_put (self, record);

  gsize length = runn_value_get_length (record);
  g_autofree RunnValue **values = g_new (RunnValue *, length);
  for (gsize i = 0; i < length; i++)
    {
      RunnValue *value = runn_map_get_value (record, i);
      values[i] =
          runn_map_hides (record, value) ? runn_value_ref (value) : runn_vault_put (self, value);
    }
  return runn_map_new_like (record, values);
}

static RunnValue *
read_item (RunnVault *self, const Item *item, guint position)
{
  g_autoptr (GString) data = g_string_set_size (g_string_sized_new (item->length), item->length);
  if (pread (self->file, data->str, data->len, item->offset) != (gssize) data->len ||
      !self->cipher->open (&self->key, position, data))
    return runn_value_null ();

  RunnValue *value = runn_value_unpack (data->str);
  if (item->lacks_body)
    {
      RunnValue *body = runn_record_parse_body (runn_map_get (value, "rawBody"));
      runn_value_replace (&value, runn_map_with (value, "body", body));
    }
  return value;
}

static RunnValue *
redeem (RunnVault *self, guint position)
{
  g_mutex_lock (&self->mutex);
  Item item = g_array_index (self->items, Item, position);
  RunnValue *value = item.value != NULL ? runn_value_ref (item.value) : NULL;
  g_mutex_unlock (&self->mutex);
  return value != NULL ? value : read_item (self, &item, position);
}

RunnValue *
runn_vault_get (RunnVault *self, RunnValue *value, guint levels)
{
  if (value == NULL)
    return NULL;
  if (runn_value_get_role (value) == RUNN_ROLE_TICKET)
    return redeem (self, (guint) runn_value_get_integer (value));
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  if (self == NULL || levels == 0 || (!is_map && !runn_value_is (value, RUNN_VALUE_LIST)))
    return runn_value_ref (value);

  gsize length = runn_value_get_length (value);
  g_autofree RunnValue **items = g_new (RunnValue *, length);
  for (gsize i = 0; i < length; i++)
    items[i] = runn_vault_get (
        self, is_map ? runn_map_get_value (value, i) : runn_list_get (value, i), levels - 1);
  return is_map ? runn_map_new_like (value, items) : runn_list_new (items, length);
}
