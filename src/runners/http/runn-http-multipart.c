#include "config.h"

#include "runn-http-body.h"

#include <libsoup/soup.h>

#include "common/runn-option.h"
#include "runn-format.h"

#define FILE_SCHEME "file://"
#define MAX_PATH_LENGTH 4096

typedef struct
{
  GString *out;
  const char *boundary;
} Writer;

static void
append_parameter (GString *out, const char *name, const char *value)
{
  g_string_append_printf (out, "; %s=\"", name);
  for (; *value != '\0'; value++)
    if (*value == '\r' || *value == '\n')
      g_string_append_printf (out, "%%%02X", *value);
    else
      g_string_append_c (g_string_append (out, *value == '"' || *value == '\\' ? "\\" : ""),
                         *value);
  g_string_append_c (out, '"');
}

/* With a @filename and no @type, the content tells the type. */
static void
write_part (Writer *self, const char *name, const char *filename, const char *type, GBytes *content)
{
  gsize length;
  const char *data = g_bytes_get_data (content, &length);
  g_string_append_printf (self->out, "--%s\r\nContent-Disposition: form-data", self->boundary);
  append_parameter (self->out, "name", name);
  if (filename != NULL)
    append_parameter (self->out, "filename", filename);
  if (filename != NULL || type != NULL)
    g_string_append_printf (self->out, "\r\nContent-Type: %s",
                            type != NULL ? type : runn_sniff_media_type (data, length));
  g_string_append (self->out, "\r\n\r\n");
  g_string_append_len (self->out, data, (gssize) length);
  g_string_append (self->out, "\r\n");
}

/* A bare value is a file if there is one by that name, and else text. */
static GBytes *
try_file (RunnValue *value, RunnCall *call)
{
  const char *path = runn_value_get_string (value);
  gsize length = runn_value_get_length (value);
  if (length == 0 || length > MAX_PATH_LENGTH || strlen (path) != length ||
      strstr (path, "://") != NULL)
    return NULL;

  g_autoptr (GError) error = NULL;
  RunnBook *book = runn_call_get_book (call);
  GBytes *content = runn_loader_read (runn_call_get_loader (call), book, path, &error);
  g_autofree char *file = g_canonicalize_filename (path, book->directory);
  if (content == NULL && g_file_test (file, G_FILE_TEST_IS_REGULAR))
    runn_call_warn (call, "\"%s\" was sent as text, not as the file of that name: %s", path,
                    error->message);
  return content;
}

static GBytes *
read_part_file (RunnValue *file, const char *name, RunnBodyPlace place, GError **error)
{
  gboolean is_written = !runn_body_place_enter (place, file).is_in_result ||
                        (runn_value_get_origin (file) & RUNN_ORIGIN_FILE);
  if (runn_value_is (file, RUNN_VALUE_STRING) && is_written)
    return runn_loader_read (runn_call_get_loader (place.call), runn_call_get_book (place.call),
                             runn_value_get_string (file), error);
  runn_refuse (error,
               "the `file` of the multipart field \"%s\" must be a path; one that comes "
               "from a result needs a written file:// before it",
               name);
  return NULL;
}

/* {text: …} or {file: …}, with an optional `type` and `filename`. */
static gboolean
write_described (Writer *self,
                 const char *name,
                 RunnValue *part,
                 RunnBodyPlace place,
                 GError **error)
{
  RunnValue *text = runn_map_get (part, "text");
  RunnValue *file = runn_map_get (part, "file");
  const char *type = runn_map_get_string (part, "type");
  const char *filename = runn_map_get_string (part, "filename");
  if ((text == NULL) == (file == NULL) ||
      runn_value_get_length (part) != 1u + (type != NULL) + (filename != NULL))
    return runn_refuse (error,
                        "as a map, the multipart field \"%s\" must have `text` or `file`, "
                        "and besides them only a `type` and a `filename` as text",
                        name);
  if (type != NULL && strpbrk (type, "\r\n") != NULL)
    return runn_refuse (error, "the type of the multipart field \"%s\" holds a line break", name);

  g_autoptr (RunnValue) data = text == NULL                             ? NULL
                               : runn_value_is (text, RUNN_VALUE_BYTES) ? runn_value_ref (text)
                                                                        : runn_value_to_text (text);
  g_autoptr (GBytes) content =
      data != NULL ? runn_value_dup_bytes (data) : read_part_file (file, name, place, error);
  if (content == NULL)
    return FALSE;
  g_autofree char *base = file == NULL ? NULL : g_path_get_basename (runn_value_get_string (file));
  write_part (self, name, filename != NULL ? filename : base, type, content);
  return TRUE;
}

static gboolean
write_value (Writer *self, const char *name, RunnValue *value, RunnBodyPlace place, GError **error)
{
  RunnValueKind kind = runn_value_get_kind (value);
  if (kind == RUNN_VALUE_MAP && !runn_body_place_enter (place, value).is_in_result)
    return write_described (self, name, value, place, error);
  if (kind == RUNN_VALUE_NULL || kind == RUNN_VALUE_LIST || kind == RUNN_VALUE_MAP)
    return runn_refuse (error, "the multipart field \"%s\" must be text or a file, not %s", name,
                        runn_value_describe_kind (value));

  gboolean may_be_file =
      kind == RUNN_VALUE_STRING && (!runn_body_place_enter (place, value).is_in_result ||
                                    (runn_value_get_origin (value) & RUNN_ORIGIN_FILE));
  g_autoptr (RunnValue) text =
      kind == RUNN_VALUE_BYTES ? runn_value_ref (value) : runn_value_to_text (value);
  const char *path = runn_value_get_string (text);
  g_autoptr (GBytes) content = NULL;
  if (may_be_file && g_str_has_prefix (path, FILE_SCHEME))
    {
      content = runn_loader_read (runn_call_get_loader (place.call),
                                  runn_call_get_book (place.call), path, error);
      if (content == NULL)
        return FALSE;
    }
  else if (may_be_file)
    content = try_file (value, place.call);

  g_autofree char *filename = content != NULL ? g_path_get_basename (path) : NULL;
  if (content == NULL)
    content = runn_value_dup_bytes (text);
  write_part (self, name, filename, NULL, content);
  return TRUE;
}

static gboolean
write_fields (Writer *self, RunnValue *fields, RunnBodyPlace place, GError **error)
{
  if (!runn_value_is (fields, RUNN_VALUE_MAP))
    return runn_refuse (error, "a multipart body must be a map, or a list of maps, but has %s",
                        runn_value_describe_kind (fields));

  place = runn_body_place_enter (place, fields);
  for (gsize i = 0; i < runn_value_get_length (fields); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (fields, i));
      RunnValue *value = runn_map_get_value (fields, i);
      gboolean is_list = runn_value_is (value, RUNN_VALUE_LIST);
      for (gsize n = 0; n < (is_list ? runn_value_get_length (value) : 1); n++)
        if (!write_value (self, name, is_list ? runn_list_get (value, n) : value,
                          is_list ? runn_body_place_enter (place, value) : place, error))
          return FALSE;
    }
  return TRUE;
}

/* RFC 2046, section 5.1.1. */
static gboolean
is_legal_boundary (const char *boundary)
{
  gsize length = boundary == NULL ? 0 : strlen (boundary);
  return length > 0 && length <= 70 && boundary[length - 1] != ' ' &&
         strspn (boundary, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "'()+_,-./:=? ") == length;
}

static char *
choose_boundary (RunnHttpBody *self, const char *preferred)
{
  GString *type = g_string_new (runn_value_get_string (self->content_type));
  g_autoptr (GHashTable) parameters = soup_header_parse_semi_param_list (type->str);
  GString *boundary = g_string_new (g_hash_table_lookup (parameters, "boundary"));
  if (boundary->len == 0)
    {
      if (is_legal_boundary (preferred))
        g_string_assign (boundary, preferred);
      else
        while (boundary->len < 60)
          g_string_append_printf (boundary, "%06x", g_random_int () & 0xffffff);
      soup_header_g_string_append_param (g_string_append (type, "; "), "boundary", boundary->str);
    }
  runn_value_replace (&self->content_type, runn_value_new_from_gstring (type));
  return g_string_free (boundary, FALSE);
}

gboolean
runn_http_body_encode_multipart (RunnHttpBody *self,
                                 RunnValue *fields,
                                 RunnBodyPlace place,
                                 GError **error)
{
  g_autofree char *boundary = choose_boundary (self, place.boundary);
  g_autoptr (GString) out = g_string_new (NULL);
  Writer writer = { out, boundary };
  gboolean is_list = runn_value_is (fields, RUNN_VALUE_LIST);
  for (gsize i = 0; i < (is_list ? runn_value_get_length (fields) : 1); i++)
    if (!write_fields (&writer, is_list ? runn_list_get (fields, i) : fields, place, error))
      return FALSE;
  g_string_append_printf (out, "--%s--\r\n", boundary);
  runn_value_replace (&self->content, runn_value_new_from_gstring (g_steal_pointer (&out)));
  return TRUE;
}
