#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_STORAGE_HEAP,
  RUNN_STORAGE_ARENA, /* `count` is the distance back to its chunk; the arena has the refcount */
  RUNN_STORAGE_STATIC,
} RunnStorage;

typedef enum
{
  RUNN_FLAG_ORIGIN = RUNN_ORIGIN_TEMPLATE | RUNN_ORIGIN_RESULT | RUNN_ORIGIN_FILE,
  RUNN_FLAG_ABOVE_INT64 = 1 << 3,
  RUNN_FLAG_OWNS_BYTES = 1 << 4, /* a string whose `owner` is a GBytes */
} RunnValueFlags;

/* Only the header and the member for its kind are allocated. */
struct _RunnValue
{
  guint8 kind;
  guint8 storage;
  guint8 role;
  guint8 flags;
  gint count;
  union
  {
    gint64 integer; /* also a bool and a duration */
    double real;
    RunnTime time;
    struct
    {
      gsize length;
      const char *data; /* just after this field, unless there is an owner */
      GBytes *owner;
    } string;
    /* A flat array while `shift` is 0. Otherwise a trie: item i is in items[i >> shift]. */
    struct
    {
      guint32 length;
      guint32 shift;
      RunnValue *items[1];
    } list;
    struct
    {
      RunnValue *keys;
      RunnValue *values;
      RunnValue *index; /* open addressing: a list of positions and nulls; NULL in a small map */
    } map;
  };
};

#define RUNN_SIZE_THROUGH(member) (offsetof (RunnValue, member) + sizeof ((RunnValue *) 0)->member)
#define RUNN_LIST_SIZE(slots) (offsetof (RunnValue, list.items) + (slots) * sizeof (RunnValue *))
#define RUNN_STRING_SIZE(length) (offsetof (RunnValue, string.owner) + (length) + 1)

/* Maps up to this size are searched without an index. */
#define RUNN_SMALL_MAP 12

static inline RunnValue **
runn_list_slots (RunnValue *list)
{
  return (RunnValue **) ((char *) list + offsetof (RunnValue, list.items));
}

static inline gsize
runn_list_count_slots (const RunnValue *list)
{
  return list->list.length == 0 ? 0 : ((gsize) (list->list.length - 1) >> list->list.shift) + 1;
}

static inline gboolean
runn_string_equals (const RunnValue *string, const char *data, gsize length)
{
  return string->string.length == length && memcmp (string->string.data, data, length) == 0;
}

RunnValue *runn_value_allocate (RunnValueKind kind, gsize size);
void runn_value_fill_string (RunnValue *self, const char *data, gsize length);
void runn_value_fill_integer (RunnValue *self, RunnInteger value);
RunnValue *runn_list_copy (RunnValue *self);
guint runn_hash_bytes (const char *data, gsize length);
/* Of @n pairs of a key and a value, merges equal keys, the last value winning; gives the new count.
 * @drop, if set, gets each value that is left over. */
gsize runn_pairs_merge_duplicates (RunnValue **pairs, gsize n, void (*drop) (RunnValue *));
RunnValue *runn_map_build_index (RunnValue *keys);

/* Values that are made together and freed together. */
typedef struct _RunnArena RunnArena;

RunnArena *runn_arena_new (gsize expected_size);
RunnValue *runn_arena_allocate (RunnArena *self, RunnValueKind kind, gsize size);
void runn_arena_adopt (RunnArena *self, RunnValue *heap_value_take);
RunnArena *runn_arena_of (RunnValue *value);
void runn_arena_ref (RunnArena *self);
void runn_arena_unref (RunnArena *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnArena, runn_arena_unref)

G_END_DECLS
