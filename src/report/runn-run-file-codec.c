#include "config.h"

#include "runn-run-file-codec.h"

#include "runn-json.h"

/* A value starts with its position in this table. Saved files depend on it, so only append. */
static const struct
{
  RunnValueKind kind;
  RunnRole role;
} types[] = {
  { RUNN_VALUE_NULL, RUNN_ROLE_NONE },         { RUNN_VALUE_BOOL, RUNN_ROLE_NONE },
  { RUNN_VALUE_INTEGER, RUNN_ROLE_NONE },      { RUNN_VALUE_DOUBLE, RUNN_ROLE_NONE },
  { RUNN_VALUE_DECIMAL, RUNN_ROLE_NONE },      { RUNN_VALUE_STRING, RUNN_ROLE_NONE },
  { RUNN_VALUE_BYTES, RUNN_ROLE_NONE },        { RUNN_VALUE_LIST, RUNN_ROLE_NONE },
  { RUNN_VALUE_MAP, RUNN_ROLE_NONE },          { RUNN_VALUE_TIME, RUNN_ROLE_NONE },
  { RUNN_VALUE_DURATION, RUNN_ROLE_NONE },     { RUNN_VALUE_FUNCTION, RUNN_ROLE_NONE },
  { RUNN_VALUE_INTEGER, RUNN_ROLE_TICKET },    { RUNN_VALUE_INTEGER, RUNN_ROLE_FLOAT },
  { RUNN_VALUE_INTEGER, RUNN_ROLE_UNSIGNED },  { RUNN_VALUE_INTEGER, RUNN_ROLE_MONTH },
  { RUNN_VALUE_INTEGER, RUNN_ROLE_WEEKDAY },   { RUNN_VALUE_STRING, RUNN_ROLE_ZONE },
  { RUNN_VALUE_STRING, RUNN_ROLE_SCALAR_KEY }, { RUNN_VALUE_LIST, RUNN_ROLE_ROWS },
  { RUNN_VALUE_MAP, RUNN_ROLE_RECORD },        { RUNN_VALUE_MAP, RUNN_ROLE_INCLUDE },
  { RUNN_VALUE_MAP, RUNN_ROLE_STEPS },         { RUNN_VALUE_MAP, RUNN_ROLE_ENV },
  { RUNN_VALUE_MAP, RUNN_ROLE_HEADERS },       { RUNN_VALUE_MAP, RUNN_ROLE_COOKIES },
  { RUNN_VALUE_MAP, RUNN_ROLE_COOKIE },        { RUNN_VALUE_MAP, RUNN_ROLE_URL },
  { RUNN_VALUE_MAP, RUNN_ROLE_URL_USER },      { RUNN_VALUE_MAP, RUNN_ROLE_QUERY },
};

typedef union
{
  double real;
  guint64 bits;
} Double;

static void
write_type (GString *out, RunnValueKind kind, RunnRole role)
{
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (types[i].kind == kind && types[i].role == role)
      {
        g_string_append_c (out, (char) i);
        return;
      }
  write_type (out, kind, RUNN_ROLE_NONE);
}

static void
write_number (GString *out, RunnInteger number)
{
  RunnInteger rest = number < 0 ? -2 * number - 1 : 2 * number;
  for (; rest >= 0x80; rest >>= 7)
    g_string_append_c (out, (char) (0x80 | (rest & 0x7f)));
  g_string_append_c (out, (char) rest);
}

static void
write_text (GString *out, const char *text, gsize length)
{
  write_number (out, length);
  g_string_append_len (out, text, (gssize) length);
}

void
runn_codec_write_ticket (GString *out, gint64 ticket)
{
  write_type (out, RUNN_VALUE_INTEGER, RUNN_ROLE_TICKET);
  write_number (out, ticket);
}

void
runn_codec_write_start (GString *out, RunnValue *value, gsize length)
{
  write_type (out, runn_value_get_kind (value), runn_value_get_role (value));
  write_number (out, length);
}

static void
write_time (GString *out, RunnTime time)
{
  const char *zone = time.zone != NULL ? g_time_zone_get_identifier (time.zone) : "";
  write_number (out, time.seconds);
  write_number (out, time.nanoseconds);
  write_text (out, zone, strlen (zone));
}

void
runn_codec_write (GString *out, RunnValue *value)
{
  RunnValueKind kind = runn_value_get_kind (value);
  gsize length;

  write_type (out, kind, runn_value_get_role (value));
  switch (kind)
    {
    case RUNN_VALUE_NULL:
      break;
    case RUNN_VALUE_BOOL:
      write_number (out, runn_value_is_true (value));
      break;
    case RUNN_VALUE_INTEGER:
      write_number (out, runn_value_get_integer (value));
      break;
    case RUNN_VALUE_DOUBLE:
      write_number (out, (Double){ .real = runn_value_get_double (value) }.bits);
      break;
    case RUNN_VALUE_DURATION:
      write_number (out, runn_value_get_duration (value));
      break;
    case RUNN_VALUE_TIME:
      write_time (out, runn_value_get_time (value));
      break;
    case RUNN_VALUE_LIST:
      write_number (out, runn_value_get_length (value));
      for (gsize i = 0; i < runn_value_get_length (value); i++)
        runn_codec_write (out, runn_list_get (value, i));
      break;
    case RUNN_VALUE_MAP:
      length = runn_value_get_role (value) == RUNN_ROLE_ENV ? 0 : runn_value_get_length (value);
      write_number (out, length);
      for (gsize i = 0; i < length; i++)
        {
          runn_codec_write (out, runn_map_get_key (value, i));
          runn_codec_write (out, runn_map_get_value (value, i));
        }
      break;
    case RUNN_VALUE_FUNCTION:
      write_text (out, runn_value_get_string (value), strlen (runn_value_get_string (value)));
      break;
    default:
      write_text (out, runn_value_get_string (value), runn_value_get_length (value));
    }
}

RunnDecoder
runn_decoder_for (RunnValue *bytes)
{
  const guint8 *data = (const guint8 *) runn_value_get_string (bytes);
  return (RunnDecoder){ .at = data, .end = data + runn_value_get_length (bytes) };
}

static gboolean
read_number (RunnDecoder *self, RunnInteger *number)
{
  RunnInteger folded = 0;
  for (guint shift = 0; self->at < self->end && shift < 70; shift += 7)
    {
      folded |= (RunnInteger) (*self->at & 0x7f) << shift;
      if (*self->at++ < 0x80)
        {
          *number = folded % 2 == 0 ? folded / 2 : -(folded + 1) / 2;
          return *number >= RUNN_INTEGER_MIN && *number <= RUNN_INTEGER_MAX;
        }
    }
  return FALSE;
}

static RunnValue *
read_text (RunnDecoder *self, RunnValueKind kind, RunnInteger length)
{
  const char *text = (const char *) self->at;
  if (length < 0 || length > self->end - self->at)
    return NULL;
  self->at += (gsize) length;
  if (kind == RUNN_VALUE_BYTES)
    return runn_value_new_bytes (text, (gsize) length);
  if (kind == RUNN_VALUE_STRING)
    return runn_value_new_string (text, (gssize) length);

  g_autofree char *word = g_strndup (text, (gsize) length);
  if (kind == RUNN_VALUE_FUNCTION)
    return runn_value_new_function (word);
  g_autoptr (RunnValue) number = runn_json_read (word, strlen (word), NULL);
  return number != NULL && runn_value_is_number (number) ? runn_value_new_decimal (word, -1) : NULL;
}

static RunnValue *
read_time (RunnDecoder *self, RunnInteger seconds)
{
  RunnInteger nanoseconds;
  RunnInteger length;
  if (!read_number (self, &nanoseconds) || nanoseconds < 0 || nanoseconds > 999999999 ||
      !read_number (self, &length))
    return NULL;
  g_autoptr (RunnValue) name = read_text (self, RUNN_VALUE_STRING, length);
  if (name == NULL)
    return NULL;

  /* GLib would read a name that is a path as a file. */
  const char *identifier = runn_value_get_string (name);
  gboolean is_name = *identifier != '\0' && *identifier != '/' && strchr (identifier, '.') == NULL;
  g_autoptr (GTimeZone) zone = is_name ? g_time_zone_new_identifier (identifier) : NULL;
  return runn_value_new_time ((RunnTime){ (gint64) seconds, (gint32) nanoseconds, zone });
}

static RunnValue *read_value (RunnDecoder *self, guint depth);

static RunnValue *
read_items (RunnDecoder *self, gboolean is_map, RunnInteger length, guint depth)
{
  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  while (items.length < (is_map ? 2 * length : length))
    {
      gboolean is_key = is_map && items.length % 2 == 0;
      g_autoptr (RunnValue) item = read_value (self, depth + 1);
      if (item == NULL || (is_key && !runn_value_is (item, RUNN_VALUE_STRING)))
        return NULL;
      runn_builder_add (&items, g_steal_pointer (&item));
    }
  return is_map ? runn_builder_end_map (&items) : runn_builder_end_list (&items);
}

static RunnValue *
read_content (RunnDecoder *self, RunnValueKind kind, RunnInteger number, guint depth)
{
  switch (kind)
    {
    case RUNN_VALUE_BOOL:
      return runn_value_bool (number != 0);
    case RUNN_VALUE_INTEGER:
      return runn_value_new_integer (number);
    case RUNN_VALUE_DOUBLE:
      return runn_value_new_double ((Double){ .bits = (guint64) number }.real);
    case RUNN_VALUE_DURATION:
      return runn_value_new_duration ((gint64) number);
    case RUNN_VALUE_TIME:
      return read_time (self, number);
    case RUNN_VALUE_LIST:
    case RUNN_VALUE_MAP:
      return read_items (self, kind == RUNN_VALUE_MAP, number, depth);
    default:
      return read_text (self, kind, number);
    }
}

static RunnValue *
read_value (RunnDecoder *self, guint depth)
{
  if (self->at == self->end || *self->at >= G_N_ELEMENTS (types) || depth > RUNN_CODEC_MAX_DEPTH)
    return NULL;
  RunnValueKind kind = types[*self->at].kind;
  RunnRole role = types[*self->at++].role;
  RunnInteger number;

  if (kind == RUNN_VALUE_NULL)
    return runn_value_null ();
  if (!read_number (self, &number))
    return NULL;
  if (role == RUNN_ROLE_TICKET && self->redeem != NULL)
    return self->redeem ((gint64) number, self->user_data);

  RunnValue *value = read_content (self, kind, number, depth);
  return value == NULL || role == RUNN_ROLE_NONE ? value : runn_value_with_role (value, role);
}

RunnValue *
runn_decoder_read (RunnDecoder *self)
{
  return read_value (self, 0);
}
