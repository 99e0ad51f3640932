#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* An immutable, refcounted value, safe to share between threads.
 *
 * `_new_` and `_with_` give a new reference and `_get_` lends one. A parameter named `…_take` is
 * consumed; every other one is only borrowed. No value is ever NULL: null is a value. */
typedef struct _RunnValue RunnValue;

typedef enum
{
  RUNN_VALUE_NULL,
  RUNN_VALUE_BOOL,
  RUNN_VALUE_INTEGER, /* exact from G_MININT64 to G_MAXUINT64 */
  RUNN_VALUE_DOUBLE,
  RUNN_VALUE_DECIMAL, /* a number that fits neither, kept as its digits */
  RUNN_VALUE_STRING,  /* any bytes, usually UTF-8 */
  RUNN_VALUE_BYTES,
  RUNN_VALUE_LIST,
  RUNN_VALUE_MAP, /* string keys, in the order of their insertion */
  RUNN_VALUE_TIME,
  RUNN_VALUE_DURATION,
  RUNN_VALUE_FUNCTION, /* a built-in used as a value; holds its name, read as a string */
} RunnValueKind;

/* What a value stands for beyond its kind. It decides type names, methods and missing keys, and
 * never equality. */
typedef enum
{
  RUNN_ROLE_NONE,
  /* Integers */
  RUNN_ROLE_FLOAT,    /* from JSON or `vars`: type() says float */
  RUNN_ROLE_UNSIGNED, /* a non-negative YAML integer: type() says uint */
  RUNN_ROLE_MONTH,
  RUNN_ROLE_WEEKDAY,
  RUNN_ROLE_TICKET, /* stands for a heavy value in a RunnVault, and never leaves the engine */
  /* Strings */
  RUNN_ROLE_ZONE,       /* the name of a time zone */
  RUNN_ROLE_SCALAR_KEY, /* a map's key that spells a number, bool or null: keys() gives that */
  /* Lists */
  RUNN_ROLE_ROWS, /* a query's rows: while empty, it also equals null in an expression */
  /* Maps */
  RUNN_ROLE_RECORD,  /* the keys are the engine's words, not user data: the mask leaves them be */
  RUNN_ROLE_INCLUDE, /* an include's record or `parent`: `env` is readable but never printed */
  RUNN_ROLE_STEPS,   /* `steps` in map form: a member of a missing step is null, not an error */
  RUNN_ROLE_ENV,     /* a missing key is "" */
  RUNN_ROLE_HEADERS, /* canonical name to list of strings */
  RUNN_ROLE_COOKIES, /* `res.cookies`: a missing key is an empty cookie */
  RUNN_ROLE_COOKIE,
  RUNN_ROLE_URL,
  RUNN_ROLE_URL_USER,
  RUNN_ROLE_QUERY,
  RUNN_ROLE_NAMESPACE, /* `faker`, `jwt`, `hash` */
} RunnRole;

/* How a template produced a value; runners decide by it what is a structure and what is a file. */
typedef enum
{
  RUNN_ORIGIN_WRITTEN = 0,
  RUNN_ORIGIN_TEMPLATE = 1 << 0, /* the whole result of a lone {{ }} */
  RUNN_ORIGIN_RESULT = 1 << 1,   /* read a step's result or a bound name; covers all inside it */
  RUNN_ORIGIN_FILE =
      1 << 2, /* its leading `file://`, `json://` or `yaml://` is written in the runbook */
} RunnOrigin;

__extension__ typedef __int128 RunnInteger;

#define RUNN_INTEGER_MIN ((RunnInteger) G_MININT64)
#define RUNN_INTEGER_MAX ((RunnInteger) G_MAXUINT64)

/* Lists and maps read from text nest no deeper than this. */
#define RUNN_MAX_DEPTH 1000

typedef struct
{
  gint64 seconds; /* since 1970, UTC */
  gint32 nanoseconds;
  GTimeZone *zone; /* NULL is UTC */
} RunnTime;

RunnValue *runn_value_ref (RunnValue *self);
RunnValue *runn_value_ref_if_set (RunnValue *self); /* NULL for NULL */
void runn_value_unref (RunnValue *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnValue, runn_value_unref)

/* Replaces *@slot, which may hold NULL, with @value_take, which may be NULL. */
void runn_value_replace (RunnValue **slot, RunnValue *value_take);

/* These four are never freed, so they serve both as a reference and as a loan. */
RunnValue *runn_value_null (void);
RunnValue *runn_value_bool (gboolean value);
RunnValue *runn_value_empty_list (void);
RunnValue *runn_value_empty_map (void);

RunnValue *runn_value_new_integer (RunnInteger value); /* a double if out of range */
RunnValue *runn_value_new_double (double value);
RunnValue *runn_value_new_decimal (const char *digits, gssize length); /* a JSON number's text */
RunnValue *runn_value_new_string (const char *text, gssize length);
RunnValue *runn_value_new_string_take (char *text_take);
RunnValue *runn_value_new_from_gstring (GString *text_take);
RunnValue *runn_value_new_printf (const char *format, ...) G_GNUC_PRINTF (1, 2);
/* Shares @bytes with no copy. A NUL must follow its data, as g_string_free_to_bytes() leaves. */
RunnValue *runn_value_new_string_from_bytes (GBytes *bytes);
RunnValue *runn_value_new_bytes (const void *data, gsize length);
RunnValue *runn_value_new_time (RunnTime time); /* refs the zone */
RunnValue *runn_value_new_duration (gint64 nanoseconds);
RunnValue *runn_value_new_function (const char *name);

RunnValueKind runn_value_get_kind (RunnValue *self);
/* FALSE for NULL, so that it can test the result of a look-up. */
gboolean runn_value_is (RunnValue *self, RunnValueKind kind);
gboolean runn_value_is_nothing (RunnValue *self); /* NULL or null */
gboolean runn_value_is_number (RunnValue *self);
gboolean runn_value_is_true (RunnValue *self); /* only the bool true */
/* For messages: "null", "a number", "a list"… */
const char *runn_value_describe_kind (RunnValue *self);

RunnRole runn_value_get_role (RunnValue *self);
RunnOrigin runn_value_get_origin (RunnValue *self);
RunnValue *runn_value_with_role (RunnValue *self_take, RunnRole role);
RunnValue *runn_value_with_origin (RunnValue *self_take, RunnOrigin origin);

RunnInteger runn_value_get_integer (RunnValue *self);
double runn_value_get_double (RunnValue *self); /* of any number */
/* TRUE for an integer and for a whole double or decimal within the integers' range. */
gboolean runn_value_get_whole (RunnValue *self, RunnInteger *out);
/* Of a string, bytes, decimal or function. Always ends in a NUL, and may hold more. */
const char *runn_value_get_string (RunnValue *self);
/* Bytes of a string, bytes or decimal; items of a list; entries of a map. */
gsize runn_value_get_length (RunnValue *self);
GBytes *runn_value_dup_bytes (RunnValue *self); /* of a string or bytes, with no copy */
RunnTime runn_value_get_time (RunnValue *self); /* lends the zone */
gint64 runn_value_get_duration (RunnValue *self);

/* Deep. Numbers compare by value, times by instant, and maps whatever their order. */
gboolean runn_value_equal (RunnValue *a, RunnValue *b);
/* Exact order of two numbers, neither of them NaN. */
int runn_value_compare_numbers (RunnValue *a, RunnValue *b);
/* Byte order of two strings. */
int runn_value_compare_strings (RunnValue *a, RunnValue *b);

/* Lists. Changes are persistent: O(log n), and the old list stays valid. */
RunnValue *runn_list_new (RunnValue *const *items_take, gsize length);
RunnValue *runn_list_get (RunnValue *self, gsize index);
RunnValue *runn_list_with_appended (RunnValue *self, RunnValue *item_take);
RunnValue *runn_list_with_item (RunnValue *self, gsize index, RunnValue *item_take);

/* Maps. A look-up gives NULL for a missing key, and also if @self is NULL or no map. */
RunnValue *runn_map_get (RunnValue *self, const char *key);
RunnValue *runn_map_lookup (RunnValue *self, RunnValue *key);
const char *runn_map_get_string (RunnValue *self, const char *key); /* NULL unless a string */
RunnValue *runn_map_get_key (RunnValue *self, gsize index);
RunnValue *runn_map_get_value (RunnValue *self, gsize index);
guint *runn_map_dup_sorted_order (RunnValue *self); /* entry indexes, in byte order of the keys */
/* Whether @value, one of the map's own, is left out wherever the map is printed. */
gboolean runn_map_hides (RunnValue *self, RunnValue *value);
/* O(log n), and keeps the role. A key that is already there keeps its position. */
RunnValue *runn_map_with_entry (RunnValue *self, RunnValue *key, RunnValue *value_take);
RunnValue *runn_map_with (RunnValue *self, const char *key, RunnValue *value_take);
/* Pairs of a key and a value, which is taken, then NULL. A NULL value leaves its key out. */
RunnValue *runn_map_new (RunnRole role, ...) G_GNUC_NULL_TERMINATED;
/* A map with the keys and role of @self and the given values, one for each key. Sharing keys is
 * the cheap way to make many maps of one shape, such as rows. */
RunnValue *runn_map_new_like (RunnValue *self, RunnValue *const *values_take);

/* Collects a list or a map: `g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;`. Ending it leaves
 * it empty and ready again. */
typedef struct
{
  RunnValue **items;
  gsize length;
  gsize capacity;
} RunnBuilder;

#define RUNN_BUILDER_INIT ((RunnBuilder){ 0 })

void runn_builder_add (RunnBuilder *self, RunnValue *item_take);
void runn_builder_put (RunnBuilder *self, const char *key, RunnValue *value_take);
void runn_builder_put_entry (RunnBuilder *self, RunnValue *key, RunnValue *value_take);
RunnValue *runn_builder_end_list (RunnBuilder *self);
RunnValue *runn_builder_end_map (RunnBuilder *self); /* of equal keys, the last value wins */
void runn_builder_clear (RunnBuilder *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnBuilder, runn_builder_clear)

G_END_DECLS
