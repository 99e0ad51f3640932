#include "config.h"

#include "runn-http-body.h"

#include "common/runn-option.h"
#include "runn-format.h"
#include "runn-json.h"

#define JSON_TYPE "application/json"
#define FORM_TYPE "application/x-www-form-urlencoded"
#define MULTIPART_TYPE "multipart/form-data"

RunnBodyPlace
runn_body_place_enter (RunnBodyPlace place, RunnValue *value)
{
  place.is_in_result |= (runn_value_get_origin (value) & RUNN_ORIGIN_RESULT) != 0;
  return place;
}

static gboolean
encode_json (RunnHttpBody *self, RunnValue *value, GError **error)
{
  GString *text = g_string_sized_new (256);
  gboolean is_written = runn_json_write (text, value, RUNN_JSON_CANONICAL, error);
  self->content = runn_value_new_from_gstring (text);
  return is_written;
}

static gboolean
read_file (RunnHttpBody *self, const char *path, RunnCall *call, GError **error)
{
  g_autoptr (GBytes) bytes =
      runn_loader_read (runn_call_get_loader (call), runn_call_get_book (call), path, error);
  if (bytes == NULL)
    return FALSE;
  self->content = runn_value_new_string_from_bytes (bytes);
  return TRUE;
}

static gboolean
encode_byte_list (RunnHttpBody *self, RunnValue *list, GError **error)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  for (gsize i = 0; i < runn_value_get_length (list); i++)
    {
      RunnInteger number;
      if (!runn_value_get_whole (runn_list_get (list, i), &number) || number < 0)
        return runn_refuse (error, "a list in a body of type %s must hold bytes, from 0 to 255",
                            runn_value_get_string (self->content_type));
      g_string_append_c (bytes, (char) (number & 0xff));
    }
  self->content = runn_value_new_from_gstring (g_steal_pointer (&bytes));
  return TRUE;
}

/* For the types that always take a structure. */
static gboolean
encode_structure (RunnHttpBody *self, RunnValue *value, RunnBodyPlace place, GError **error)
{
  const char *type = runn_value_get_string (self->content_type);
  g_autoptr (RunnValue) structure = runn_template_result_as_structure (value);
  if (g_str_has_prefix (type, FORM_TYPE))
    return runn_http_body_encode_form (self, structure, error);
  if (g_str_has_prefix (type, MULTIPART_TYPE))
    return runn_http_body_encode_multipart (self, structure, place, error);
  return encode_json (self, structure, error);
}

static gboolean
encode_value (RunnHttpBody *self, RunnValue *value, RunnBodyPlace place, GError **error)
{
  const char *type = runn_value_get_string (self->content_type);
  if (g_strv_contains ((const char *[]){ JSON_TYPE, FORM_TYPE, MULTIPART_TYPE, NULL }, type))
    return encode_structure (self, value, place, error);

  if (runn_value_is (value, RUNN_VALUE_STRING) || runn_value_is (value, RUNN_VALUE_BYTES))
    {
      self->content = runn_value_is (value, RUNN_VALUE_STRING)
                          ? runn_value_ref (value)
                          : runn_value_new_string (runn_value_get_string (value),
                                                   (gssize) runn_value_get_length (value));
      return TRUE;
    }

  const char *path = runn_map_get_string (value, "filename");
  if (path != NULL && runn_value_get_length (value) == 1 && !place.is_in_result)
    return read_file (self, path, place.call, error);
  if (strcasestr (type, "json") != NULL || g_str_has_prefix (type, FORM_TYPE) ||
      g_str_has_prefix (type, MULTIPART_TYPE))
    return encode_structure (self, value, place, error);

  gboolean is_pasted_text =
      g_str_equal (type, "text/plain") && (runn_value_get_origin (value) & RUNN_ORIGIN_TEMPLATE);
  if (runn_value_is (value, RUNN_VALUE_LIST) && !is_pasted_text)
    return encode_byte_list (self, value, error);
  if (runn_value_is (value, RUNN_VALUE_MAP) && !is_pasted_text)
    return runn_refuse (error,
                        "a body of type %s takes text, bytes or a written {filename: path}, "
                        "not this map",
                        type);
  self->content = runn_value_to_text (value);
  return TRUE;
}

gboolean
runn_http_body_encode (RunnHttpBody *self, RunnValue *written, RunnBodyPlace place, GError **error)
{
  if (runn_value_is_nothing (written))
    return TRUE;
  if (!runn_value_is (written, RUNN_VALUE_MAP) || runn_value_get_length (written) > 1)
    return runn_refuse (error, "`body` must hold one media type and its content, such as "
                               "`application/json: {name: Mina}`");
  if (runn_value_get_length (written) == 0)
    return TRUE;

  self->content_type = runn_value_ref (runn_map_get_key (written, 0));
  for (gsize i = 0; i < runn_value_get_length (self->content_type); i++)
    if (g_ascii_iscntrl (runn_value_get_string (self->content_type)[i]))
      return runn_refuse (error, "the body's media type holds a control character");

  RunnValue *value = runn_map_get_value (written, 0);
  place = runn_body_place_enter (runn_body_place_enter (place, written), value);
  return runn_value_is_nothing (value) || encode_value (self, value, place, error);
}

void
runn_http_body_clear (RunnHttpBody *self)
{
  runn_value_replace (&self->content_type, NULL);
  runn_value_replace (&self->content, NULL);
}
