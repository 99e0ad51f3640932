#include "config.h"

#include "runn-sketch.h"

#include "runn-hole.h"
#include "runn-json.h"

#define JSON_TYPE "application/json"
#define FORM_TYPE "application/x-www-form-urlencoded"
#define PARTS_TYPE "multipart/form-data"
#define BYTES_TYPE "application/octet-stream"
#define TEXT_TYPE "text/plain"

static void
set_body (RunnSketch *self, const char *key, RunnValue *value_take)
{
  RunnValue *body = runn_map_new (RUNN_ROLE_NONE, key, value_take, NULL);
  if (g_strcmp0 (runn_sketch_get_header (self, "Content-Type"), key) == 0)
    runn_sketch_remove_header (self, "Content-Type");
  runn_map_set (&self->request, "body", body);
}

/* Whether a body under @type is sent byte for byte. */
static gboolean
takes_bytes (const char *type)
{
  return type != NULL && *type != '\0' && !g_str_equal (type, JSON_TYPE) &&
         !g_str_equal (type, TEXT_TYPE) && !g_str_has_prefix (type, FORM_TYPE) &&
         !g_str_has_prefix (type, PARTS_TYPE) && !runn_holes_exist (type);
}

/* JSON text less its spaces, the insides of its strings and the zeros that end a fraction. */
static char *
outline_json (const char *json)
{
  GString *outline = g_string_new (NULL);
  for (const char *at = json; *at != '\0'; at++)
    {
      if (!g_ascii_isspace (*at))
        g_string_append_c (outline, *at);
      if (*at == '"')
        for (at++; *at != '"'; at++)
          at += *at == '\\';
      else if (*at == '.')
        {
          gsize digits = strspn (at + 1, G_CSET_DIGITS);
          gsize kept = digits;
          while (kept > 1 && at[kept] == '0')
            kept--;
          g_string_append_len (outline, at + 1, kept);
          at += digits;
        }
    }
  return g_string_free (outline, FALSE);
}

/* NULL if writing the value again would lose a repeated key or respell a number, as 2.0 to 2. */
static RunnValue *
read_json (const char *text)
{
  g_autoptr (RunnValue) value = runn_json_read (text, strlen (text), NULL);
  if (runn_value_is_nothing (value) || strstr (text, "\\u0000") != NULL)
    return NULL;
  g_autofree char *again = runn_json_to_string (value, RUNN_JSON_COMPACT);
  g_autofree char *before = outline_json (text);
  g_autofree char *after = outline_json (again);
  return g_str_equal (before, after) ? g_steal_pointer (&value) : NULL;
}

/* NULL unless @text is plainly a list of name=value. */
static RunnValue *
read_form (const char *text)
{
  g_autoptr (RunnValue) form = runn_value_empty_map ();
  g_auto (GStrv) pairs = g_strsplit (text, "&", -1);
  for (GStrv pair = pairs; *pair != NULL; pair++)
    {
      gsize length = strcspn (*pair, "= \t\r\n\"<{,");
      if (length == 0 || (*pair)[length] != '=' || strpbrk (*pair, "\r\n") != NULL)
        return NULL;
      g_autofree char *name = runn_holes_unescape (*pair, (gssize) length);
      g_autofree char *value = runn_holes_unescape (*pair + length + 1, -1);
      if (name == NULL || value == NULL)
        return NULL;
      runn_map_collect (&form, name, runn_value_new_string (value, -1));
    }
  return g_steal_pointer (&form);
}

RunnValue *
runn_sketch_new_content (const char *data, gsize length)
{
  return g_utf8_validate_len (data, length, NULL) ? runn_value_new_string (data, (gssize) length)
                                                  : runn_value_new_bytes (data, length);
}

void
runn_sketch_set_data (RunnSketch *self, const char *data, gsize length)
{
  g_autofree char *type = g_strdup (runn_sketch_get_header (self, "Content-Type"));
  g_autoptr (RunnValue) content = runn_sketch_new_content (data, length);
  gboolean is_text = runn_value_is (content, RUNN_VALUE_STRING);
  gboolean is_json = is_text && type != NULL && strstr (type, "json") != NULL &&
                     strstr (type, "ndjson") == NULL && strstr (type, "jsonl") == NULL;
  gboolean is_form = is_text && type != NULL && g_str_has_prefix (type, FORM_TYPE);

  RunnValue *structure = is_json   ? read_json (runn_value_get_string (content))
                         : is_form ? read_form (runn_value_get_string (content))
                                   : NULL;
  if (structure != NULL)
    set_body (self, is_json ? JSON_TYPE : FORM_TYPE, structure);
  else
    set_body (self,
              takes_bytes (type) ? type
              : is_text          ? TEXT_TYPE
                                 : BYTES_TYPE,
              g_steal_pointer (&content));
}

void
runn_sketch_set_file (RunnSketch *self, const char *path)
{
  g_autofree char *type = g_strdup (runn_sketch_get_header (self, "Content-Type"));
  set_body (self, takes_bytes (type) ? type : BYTES_TYPE,
            runn_map_new (RUNN_ROLE_NONE, "filename", runn_value_new_string (path, -1), NULL));
}

void
runn_sketch_set_parts (RunnSketch *self, RunnValue *parts_take)
{
  runn_sketch_remove_header (self, "Content-Type");
  set_body (self, PARTS_TYPE, parts_take);
}

static RunnValue *
new_optional_string (const char *text)
{
  return text == NULL ? NULL : runn_value_new_string (text, -1);
}

RunnValue *
runn_sketch_new_part (const char *name,
                      RunnValue *content_take,
                      const char *path,
                      const char *filename,
                      const char *type)
{
  RunnValue *part = runn_map_new (
      RUNN_ROLE_NONE, "text", content_take, "file", new_optional_string (path), "filename",
      new_optional_string (filename), "type", new_optional_string (type), NULL);
  if (path != NULL && filename == NULL && type == NULL)
    runn_value_replace (&part, runn_value_new_printf ("file://%s", path));
  return runn_map_new (RUNN_ROLE_NONE, name, part, NULL);
}
