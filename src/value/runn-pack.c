#include "config.h"

#include "runn-pack.h"

#include "runn-value-private.h"

static void
put (GString *out, const void *data, gsize size)
{
  g_string_append_len (out, data, (gssize) size);
}

static void
put_text (GString *out, const char *text, gsize length)
{
  put (out, &length, sizeof length);
  put (out, text, length);
}

static void
pack (GString *out, RunnValue *value, guint depth)
{
  if (depth > 2 * RUNN_MAX_DEPTH)
    value = runn_value_null ();
  guint8 header[] = { value->kind, value->role, value->flags & RUNN_FLAG_ABOVE_INT64 };
  put (out, header, sizeof header);
  switch ((RunnValueKind) value->kind)
    {
    case RUNN_VALUE_NULL:
      break;
    case RUNN_VALUE_BOOL:
    case RUNN_VALUE_INTEGER:
    case RUNN_VALUE_DOUBLE:
    case RUNN_VALUE_DURATION:
      put (out, &value->integer, sizeof value->integer);
      break;
    case RUNN_VALUE_TIME:
      {
        const char *zone =
            value->time.zone != NULL ? g_time_zone_get_identifier (value->time.zone) : "";
        put (out, &value->time, sizeof value->time);
        put_text (out, zone, strlen (zone) + 1);
        break;
      }
    case RUNN_VALUE_LIST:
      put (out, &value->list.length, sizeof value->list.length);
      for (gsize i = 0; i < value->list.length; i++)
        pack (out, runn_list_get (value, i), depth + 1);
      break;
    case RUNN_VALUE_MAP:
      pack (out, value->map.keys, 0);
      pack (out, value->map.values, depth);
      break;
    default:
      put_text (out, value->string.data, value->string.length);
    }
}

void
runn_value_pack (GString *out, RunnValue *value)
{
  pack (out, value, 0);
}

static void
take (const char **at, void *data, gsize size)
{
  memcpy (data, *at, size);
  *at += size;
}

static const char *
take_text (const char **at, gsize *length)
{
  take (at, length, sizeof *length);
  *at += *length;
  return *at - *length;
}

static RunnValue *unpack (const char **at);

static RunnValue *
unpack_time (const char **at)
{
  RunnTime time;
  gsize length;
  take (at, &time, sizeof time);
  const char *identifier = take_text (at, &length);
  g_autoptr (GTimeZone) zone = *identifier != '\0' ? g_time_zone_new_identifier (identifier) : NULL;
  time.zone = zone;
  return runn_value_new_time (time);
}

static RunnValue *
unpack_list (const char **at)
{
  g_auto (RunnBuilder) list = RUNN_BUILDER_INIT;
  guint32 length;
  take (at, &length, sizeof length);
  while (list.length < length)
    runn_builder_add (&list, unpack (at));
  return runn_builder_end_list (&list);
}

static RunnValue *
unpack_map (const char **at)
{
  g_autoptr (RunnValue) keys = unpack (at);
  g_autoptr (RunnValue) values = unpack (at);
  g_auto (RunnBuilder) map = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < keys->list.length; i++)
    runn_builder_put_entry (&map, runn_list_get (keys, i),
                            runn_value_ref (runn_list_get (values, i)));
  return runn_builder_end_map (&map);
}

static RunnValue *
unpack_content (const char **at, RunnValueKind kind, guint8 flags)
{
  if (kind == RUNN_VALUE_NULL)
    return runn_value_null ();
  if (kind == RUNN_VALUE_TIME)
    return unpack_time (at);
  if (kind == RUNN_VALUE_LIST)
    return unpack_list (at);
  if (kind == RUNN_VALUE_MAP)
    return unpack_map (at);

  if (kind <= RUNN_VALUE_DOUBLE || kind == RUNN_VALUE_DURATION)
    {
      gint64 bits;
      take (at, &bits, sizeof bits);
      if (kind == RUNN_VALUE_BOOL)
        return runn_value_bool (bits != 0);
      RunnValue *number = runn_value_allocate (kind, 0);
      number->flags = flags;
      number->integer = bits;
      return number;
    }
  gsize length;
  const char *data = take_text (at, &length);
  RunnValue *text = runn_value_allocate (kind, RUNN_STRING_SIZE (length));
  runn_value_fill_string (text, data, length);
  return text;
}

static RunnValue *
unpack (const char **at)
{
  guint8 header[3];
  take (at, header, sizeof header);
  return runn_value_with_role (unpack_content (at, header[0], header[2]), header[1]);
}

RunnValue *
runn_value_unpack (const char *data)
{
  return unpack (&data);
}

RunnValue *
runn_value_detach (RunnValue *value)
{
  if (value->storage != RUNN_STORAGE_ARENA)
    return runn_value_ref (value);
  g_autoptr (GString) packed = g_string_new (NULL);
  runn_value_pack (packed, value);
  return runn_value_unpack (packed->str);
}

gsize
runn_value_weigh (RunnValue *value, gsize enough)
{
  gsize weight = sizeof (RunnValue);
  if (value->kind == RUNN_VALUE_STRING || value->kind == RUNN_VALUE_BYTES)
    return weight + value->string.length;
  RunnValue *items = value->kind == RUNN_VALUE_MAP ? value->map.values : value;
  for (gsize i = 0; items->kind == RUNN_VALUE_LIST && i < items->list.length && weight < enough;
       i++)
    weight += runn_value_weigh (runn_list_get (items, i), enough - weight);
  return weight;
}

gboolean
runn_value_is_parsed (RunnValue *value)
{
  return value->storage == RUNN_STORAGE_ARENA;
}

gboolean
runn_value_has_one_owner (RunnValue *value)
{
  return value->storage == RUNN_STORAGE_HEAP && g_atomic_int_get (&value->count) == 1;
}

gsize
runn_value_count_shared (RunnValue *a, RunnValue *b)
{
  if (a->kind == RUNN_VALUE_MAP)
    {
      gsize keys = runn_value_count_shared (a->map.keys, b->map.keys);
      gsize values = runn_value_count_shared (a->map.values, b->map.values);
      return MIN (keys, values);
    }
  if (a == b)
    return a->list.length;
  if (a->list.shift != b->list.shift)
    return a->list.shift > b->list.shift ? runn_value_count_shared (runn_list_slots (a)[0], b)
                                         : runn_value_count_shared (a, runn_list_slots (b)[0]);

  gsize slots = MIN (runn_list_count_slots (a), runn_list_count_slots (b));
  gsize same = 0;
  while (same < slots && runn_list_slots (a)[same] == runn_list_slots (b)[same])
    same++;
  gsize count = same << a->list.shift;
  if (a->list.shift > 0 && same < slots)
    count += runn_value_count_shared (runn_list_slots (a)[same], runn_list_slots (b)[same]);
  return MIN (count, MIN (a->list.length, b->list.length));
}
