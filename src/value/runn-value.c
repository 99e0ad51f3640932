#include "config.h"

#include "runn-value-private.h"

#define STATIC_VALUE(value_kind) .kind = (value_kind), .storage = RUNN_STORAGE_STATIC

static RunnValue null_value = { STATIC_VALUE (RUNN_VALUE_NULL) };
static RunnValue false_value = { STATIC_VALUE (RUNN_VALUE_BOOL), .integer = FALSE };
static RunnValue true_value = { STATIC_VALUE (RUNN_VALUE_BOOL), .integer = TRUE };
static RunnValue empty_list = { STATIC_VALUE (RUNN_VALUE_LIST) };
static RunnValue empty_map = { STATIC_VALUE (RUNN_VALUE_MAP),
                               .map = { &empty_list, &empty_list, NULL } };

RunnValue *
runn_value_allocate (RunnValueKind kind, gsize size)
{
  RunnValue *self = g_malloc (MAX (size, sizeof (RunnValue)));
  self->kind = kind;
  self->storage = RUNN_STORAGE_HEAP;
  self->role = RUNN_ROLE_NONE;
  self->flags = 0;
  self->count = 1;
  return self;
}

RunnValue *
runn_value_ref (RunnValue *self)
{
  if (self->storage == RUNN_STORAGE_HEAP)
    g_atomic_int_inc (&self->count);
  else if (self->storage == RUNN_STORAGE_ARENA)
    runn_arena_ref (runn_arena_of (self));
  return self;
}

RunnValue *
runn_value_ref_if_set (RunnValue *self)
{
  return self == NULL ? NULL : runn_value_ref (self);
}

/* Gives up one reference; TRUE if the caller must now free the value. */
static inline gboolean
release (RunnValue *self)
{
  if (self->storage == RUNN_STORAGE_HEAP)
    return g_atomic_int_dec_and_test (&self->count);
  if (self->storage == RUNN_STORAGE_ARENA)
    runn_arena_unref (runn_arena_of (self));
  return FALSE;
}

static void destroy (RunnValue *self, guint depth, GSList **too_deep);

/* A loop can nest a value without end, so recursion stops at a depth and goes on from a list. */
static void
release_child (RunnValue *child, guint depth, GSList **too_deep)
{
  if (child == NULL || !release (child))
    return;
  if (depth < RUNN_MAX_DEPTH)
    destroy (child, depth + 1, too_deep);
  else
    *too_deep = g_slist_prepend (*too_deep, child);
}

static void
destroy (RunnValue *self, guint depth, GSList **too_deep)
{
  if (self->kind == RUNN_VALUE_LIST)
    {
      for (gsize i = 0, slots = runn_list_count_slots (self); i < slots; i++)
        release_child (runn_list_slots (self)[i], depth, too_deep);
    }
  else if (self->kind == RUNN_VALUE_MAP)
    {
      release_child (self->map.keys, depth, too_deep);
      release_child (self->map.values, depth, too_deep);
      release_child (self->map.index, depth, too_deep);
    }
  else if (self->kind == RUNN_VALUE_TIME)
    g_clear_pointer (&self->time.zone, g_time_zone_unref);
  else if (self->flags & RUNN_FLAG_OWNS_BYTES)
    g_bytes_unref (self->string.owner);
  g_free (self);
}

void
runn_value_unref (RunnValue *self)
{
  if (!release (self))
    return;

  GSList *too_deep = NULL;
  destroy (self, 0, &too_deep);
  while (too_deep != NULL)
    {
      RunnValue *next = too_deep->data;
      too_deep = g_slist_delete_link (too_deep, too_deep);
      destroy (next, 0, &too_deep);
    }
}

void
runn_value_replace (RunnValue **slot, RunnValue *value_take)
{
  RunnValue *old = *slot;
  *slot = value_take;
  if (old != NULL)
    runn_value_unref (old);
}

RunnValue *
runn_value_null (void)
{
  return &null_value;
}

RunnValue *
runn_value_bool (gboolean value)
{
  return value ? &true_value : &false_value;
}

RunnValue *
runn_value_empty_list (void)
{
  return &empty_list;
}

RunnValue *
runn_value_empty_map (void)
{
  return &empty_map;
}

void
runn_value_fill_integer (RunnValue *self, RunnInteger value)
{
  self->integer = (gint64) (guint64) value;
  if (value > G_MAXINT64)
    self->flags |= RUNN_FLAG_ABOVE_INT64;
}

RunnValue *
runn_value_new_integer (RunnInteger value)
{
  if (value < RUNN_INTEGER_MIN || value > RUNN_INTEGER_MAX)
    return runn_value_new_double ((double) value);
  RunnValue *self = runn_value_allocate (RUNN_VALUE_INTEGER, 0);
  runn_value_fill_integer (self, value);
  return self;
}

RunnValue *
runn_value_new_double (double value)
{
  RunnValue *self = runn_value_allocate (RUNN_VALUE_DOUBLE, 0);
  self->real = value;
  return self;
}

void
runn_value_fill_string (RunnValue *self, const char *data, gsize length)
{
  char *copy = (char *) self + offsetof (RunnValue, string.owner);
  if (length > 0)
    memcpy (copy, data, length);
  copy[length] = '\0';
  self->string.data = copy;
  self->string.length = length;
}

static RunnValue *
new_copy_of_data (RunnValueKind kind, const char *data, gssize length)
{
  gsize size = length < 0 ? strlen (data) : (gsize) length;
  RunnValue *self = runn_value_allocate (kind, RUNN_STRING_SIZE (size));
  runn_value_fill_string (self, data, size);
  return self;
}

RunnValue *
runn_value_new_decimal (const char *digits, gssize length)
{
  return new_copy_of_data (RUNN_VALUE_DECIMAL, digits, length);
}

RunnValue *
runn_value_new_string (const char *text, gssize length)
{
  return new_copy_of_data (RUNN_VALUE_STRING, text, length);
}

RunnValue *
runn_value_new_bytes (const void *data, gsize length)
{
  return new_copy_of_data (RUNN_VALUE_BYTES, data, (gssize) length);
}

RunnValue *
runn_value_new_function (const char *name)
{
  return new_copy_of_data (RUNN_VALUE_FUNCTION, name, -1);
}

RunnValue *
runn_value_new_string_take (char *text_take)
{
  g_autofree char *text = text_take;
  return runn_value_new_string (text, -1);
}

/* Below this, a copy costs less than sharing. */
#define WORTH_SHARING 1024

RunnValue *
runn_value_new_from_gstring (GString *text_take)
{
  if (text_take->len < WORTH_SHARING)
    {
      g_autoptr (GString) text = text_take;
      return runn_value_new_string (text->str, (gssize) text->len);
    }
  g_autoptr (GBytes) bytes = g_string_free_to_bytes (text_take);
  return runn_value_new_string_from_bytes (bytes);
}

RunnValue *
runn_value_new_printf (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return runn_value_new_string_take (text);
}

RunnValue *
runn_value_new_string_from_bytes (GBytes *bytes)
{
  gsize length;
  const char *data = g_bytes_get_data (bytes, &length);
  if (length < WORTH_SHARING)
    return runn_value_new_string (data, (gssize) length);

  RunnValue *self = runn_value_allocate (RUNN_VALUE_STRING, 0);
  self->flags = RUNN_FLAG_OWNS_BYTES;
  self->string.length = length;
  self->string.data = data;
  self->string.owner = g_bytes_ref (bytes);
  return self;
}

RunnValue *
runn_value_new_time (RunnTime time)
{
  RunnValue *self = runn_value_allocate (RUNN_VALUE_TIME, 0);
  self->time = time;
  if (time.zone != NULL)
    g_time_zone_ref (time.zone);
  return self;
}

RunnValue *
runn_value_new_duration (gint64 nanoseconds)
{
  RunnValue *self = runn_value_allocate (RUNN_VALUE_DURATION, 0);
  self->integer = nanoseconds;
  return self;
}

RunnValueKind
runn_value_get_kind (RunnValue *self)
{
  return self->kind;
}

gboolean
runn_value_is (RunnValue *self, RunnValueKind kind)
{
  return self != NULL && self->kind == kind;
}

gboolean
runn_value_is_nothing (RunnValue *self)
{
  return self == NULL || self->kind == RUNN_VALUE_NULL;
}

gboolean
runn_value_is_number (RunnValue *self)
{
  return self != NULL && self->kind >= RUNN_VALUE_INTEGER && self->kind <= RUNN_VALUE_DECIMAL;
}

gboolean
runn_value_is_true (RunnValue *self)
{
  return self == &true_value;
}

const char *
runn_value_describe_kind (RunnValue *self)
{
  static const char *const descriptions[] = {
    [RUNN_VALUE_NULL] = "null",           [RUNN_VALUE_BOOL] = "a bool",
    [RUNN_VALUE_INTEGER] = "a number",    [RUNN_VALUE_DOUBLE] = "a number",
    [RUNN_VALUE_DECIMAL] = "a number",    [RUNN_VALUE_STRING] = "a string",
    [RUNN_VALUE_BYTES] = "bytes",         [RUNN_VALUE_LIST] = "a list",
    [RUNN_VALUE_MAP] = "a map",           [RUNN_VALUE_TIME] = "a time",
    [RUNN_VALUE_DURATION] = "a duration", [RUNN_VALUE_FUNCTION] = "a function",
  };
  return descriptions[self == NULL ? RUNN_VALUE_NULL : self->kind];
}

RunnRole
runn_value_get_role (RunnValue *self)
{
  return self->role;
}

RunnOrigin
runn_value_get_origin (RunnValue *self)
{
  return self->flags & RUNN_FLAG_ORIGIN;
}

static RunnValue *
copy_shallow (RunnValue *self)
{
  RunnValue *copy;
  switch ((RunnValueKind) self->kind)
    {
    case RUNN_VALUE_LIST:
      return runn_list_copy (self);
    case RUNN_VALUE_TIME:
      return runn_value_new_time (self->time);
    case RUNN_VALUE_MAP:
      copy = runn_value_allocate (RUNN_VALUE_MAP, 0);
      copy->map.keys = runn_value_ref (self->map.keys);
      copy->map.values = runn_value_ref (self->map.values);
      copy->map.index = self->map.index == NULL ? NULL : runn_value_ref (self->map.index);
      return copy;
    case RUNN_VALUE_DECIMAL:
    case RUNN_VALUE_STRING:
    case RUNN_VALUE_BYTES:
    case RUNN_VALUE_FUNCTION:
      if (self->flags & RUNN_FLAG_OWNS_BYTES)
        return runn_value_new_string_from_bytes (self->string.owner);
      return new_copy_of_data (self->kind, self->string.data, (gssize) self->string.length);
    default:
      copy = runn_value_allocate (self->kind, 0);
      copy->integer = self->integer;
      copy->flags = self->flags & RUNN_FLAG_ABOVE_INT64;
      return copy;
    }
}

static RunnValue *
with_marks (RunnValue *self, RunnRole role, RunnOrigin origin)
{
  if (self->kind <= RUNN_VALUE_BOOL ||
      (self->role == role && runn_value_get_origin (self) == origin))
    return self;
  if (self->storage != RUNN_STORAGE_HEAP || g_atomic_int_get (&self->count) > 1)
    runn_value_replace (&self, copy_shallow (self));
  self->role = role;
  self->flags = (self->flags & ~RUNN_FLAG_ORIGIN) | origin;
  return self;
}

RunnValue *
runn_value_with_role (RunnValue *self_take, RunnRole role)
{
  return with_marks (self_take, role, runn_value_get_origin (self_take));
}

RunnValue *
runn_value_with_origin (RunnValue *self_take, RunnOrigin origin)
{
  return with_marks (self_take, self_take->role, origin);
}

RunnInteger
runn_value_get_integer (RunnValue *self)
{
  g_return_val_if_fail (self->kind == RUNN_VALUE_INTEGER, 0);
  if (self->flags & RUNN_FLAG_ABOVE_INT64)
    return (guint64) self->integer;
  return self->integer;
}

double
runn_value_get_double (RunnValue *self)
{
  if (self->kind == RUNN_VALUE_DOUBLE)
    return self->real;
  if (self->kind == RUNN_VALUE_DECIMAL)
    return g_ascii_strtod (self->string.data, NULL);
  return (double) runn_value_get_integer (self);
}

const char *
runn_value_get_string (RunnValue *self)
{
  g_return_val_if_fail (self->kind == RUNN_VALUE_STRING || self->kind == RUNN_VALUE_BYTES ||
                            self->kind == RUNN_VALUE_DECIMAL || self->kind == RUNN_VALUE_FUNCTION,
                        "");
  return self->string.data;
}

gsize
runn_value_get_length (RunnValue *self)
{
  if (self->kind == RUNN_VALUE_LIST)
    return self->list.length;
  if (self->kind == RUNN_VALUE_MAP)
    return self->map.keys->list.length;
  g_return_val_if_fail (self->kind == RUNN_VALUE_STRING || self->kind == RUNN_VALUE_BYTES ||
                            self->kind == RUNN_VALUE_DECIMAL || self->kind == RUNN_VALUE_FUNCTION,
                        0);
  return self->string.length;
}

GBytes *
runn_value_dup_bytes (RunnValue *self)
{
  return g_bytes_new_with_free_func (runn_value_get_string (self), runn_value_get_length (self),
                                     (GDestroyNotify) runn_value_unref, runn_value_ref (self));
}

RunnTime
runn_value_get_time (RunnValue *self)
{
  g_return_val_if_fail (self->kind == RUNN_VALUE_TIME, (RunnTime){ 0 });
  return self->time;
}

gint64
runn_value_get_duration (RunnValue *self)
{
  g_return_val_if_fail (self->kind == RUNN_VALUE_DURATION, 0);
  return self->integer;
}
