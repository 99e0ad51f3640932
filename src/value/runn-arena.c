#include "config.h"

#include "runn-value-private.h"

#define SMALLEST_CHUNK 256
#define LARGEST_CHUNK ((gsize) 1024 * 1024)

typedef struct _Chunk Chunk;
struct _Chunk
{
  RunnArena *arena;
  Chunk *previous;
};

struct _RunnArena
{
  gatomicrefcount references;
  Chunk *chunk;
  gsize used;
  gsize size;
  GPtrArray *adopted;
};

static void
add_chunk (RunnArena *self, gsize size)
{
  Chunk *chunk = g_malloc (sizeof (Chunk) + size);
  *chunk = (Chunk){ self, self->chunk };
  self->chunk = chunk;
  self->used = sizeof (Chunk);
  self->size = sizeof (Chunk) + size;
}

RunnArena *
runn_arena_new (gsize expected_size)
{
  RunnArena *self = g_new0 (RunnArena, 1);
  g_atomic_ref_count_init (&self->references);
  add_chunk (self, CLAMP (expected_size, SMALLEST_CHUNK, LARGEST_CHUNK));
  return self;
}

RunnValue *
runn_arena_allocate (RunnArena *self, RunnValueKind kind, gsize size)
{
  size = (size + 7) & ~(gsize) 7;
  if (G_UNLIKELY (self->size - self->used < size))
    add_chunk (self, MAX (size, MIN (self->size, LARGEST_CHUNK)));

  RunnValue *value = (RunnValue *) ((char *) self->chunk + self->used);
  value->kind = kind;
  value->storage = RUNN_STORAGE_ARENA;
  value->role = RUNN_ROLE_NONE;
  value->flags = 0;
  value->count = (gint) self->used;
  self->used += size;
  return value;
}

void
runn_arena_adopt (RunnArena *self, RunnValue *heap_value_take)
{
  if (self->adopted == NULL)
    self->adopted = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_value_unref);
  g_ptr_array_add (self->adopted, heap_value_take);
}

RunnArena *
runn_arena_of (RunnValue *value)
{
  return ((Chunk *) ((char *) value - value->count))->arena;
}

void
runn_arena_ref (RunnArena *self)
{
  g_atomic_ref_count_inc (&self->references);
}

void
runn_arena_unref (RunnArena *self)
{
  if (!g_atomic_ref_count_dec (&self->references))
    return;
  while (self->chunk != NULL)
    {
      Chunk *chunk = self->chunk;
      self->chunk = chunk->previous;
      g_free (chunk);
    }
  g_clear_pointer (&self->adopted, g_ptr_array_unref);
  g_free (self);
}
