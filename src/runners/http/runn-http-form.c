#include "config.h"

#include "runn-http-body.h"

#include "common/runn-option.h"
#include "runn-format.h"

typedef struct
{
  RunnValue *name;
  RunnValue *text;
} Field;

static void
field_clear (gpointer data)
{
  Field *field = data;
  runn_value_unref (field->name);
  runn_value_unref (field->text);
}

static int
compare_fields (gconstpointer a, gconstpointer b)
{
  return runn_value_compare_strings (((const Field *) a)->name, ((const Field *) b)->name);
}

static gboolean
is_collection (RunnValue *value)
{
  return runn_value_is (value, RUNN_VALUE_LIST) || runn_value_is (value, RUNN_VALUE_MAP);
}

static gboolean
is_list_of_scalars (RunnValue *value)
{
  if (!runn_value_is (value, RUNN_VALUE_LIST))
    return FALSE;
  for (gsize i = 0; i < runn_value_get_length (value); i++)
    if (is_collection (runn_list_get (value, i)))
      return FALSE;
  return TRUE;
}

/* Scalars in a list repeat @name; anything deeper gets a dotted name. */
static void
collect (GArray *fields, RunnValue *name, RunnValue *value)
{
  if (!is_collection (value) || runn_value_get_length (value) == 0)
    {
      Field field = { runn_value_ref (name),
                      runn_value_to_text (is_collection (value) ? runn_value_null () : value) };
      g_array_append_val (fields, field);
      return;
    }

  gboolean repeats = is_list_of_scalars (value);
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  const char *prefix = runn_value_get_string (name);
  for (gsize i = 0; i < runn_value_get_length (value); i++)
    {
      g_autoptr (RunnValue) inner = NULL;
      if (is_map)
        inner = runn_value_new_printf ("%s.%s", prefix,
                                       runn_value_get_string (runn_map_get_key (value, i)));
      else
        inner = repeats ? runn_value_ref (name) : runn_value_new_printf ("%s.%zu", prefix, i);
      collect (fields, inner, is_map ? runn_map_get_value (value, i) : runn_list_get (value, i));
    }
}

static void
append_escaped (GString *out, RunnValue *text)
{
  const char *data = runn_value_get_string (text);
  for (gsize i = 0; i < runn_value_get_length (text); i++)
    if (g_ascii_isalnum (data[i]) || (data[i] != '\0' && strchr ("-_.~", data[i]) != NULL))
      g_string_append_c (out, data[i]);
    else if (data[i] == ' ')
      g_string_append_c (out, '+');
    else
      g_string_append_printf (out, "%%%02X", (guchar) data[i]);
}

gboolean
runn_http_body_encode_form (RunnHttpBody *self, RunnValue *fields, GError **error)
{
  if (!runn_value_is (fields, RUNN_VALUE_MAP))
    return runn_refuse (error, "a form must be a map of names to values, not %s",
                        runn_value_describe_kind (fields));

  g_autoptr (GArray) flat = g_array_new (FALSE, FALSE, sizeof (Field));
  g_array_set_clear_func (flat, field_clear);
  for (gsize i = 0; i < runn_value_get_length (fields); i++)
    collect (flat, runn_map_get_key (fields, i), runn_map_get_value (fields, i));
  g_array_sort (flat, compare_fields);

  GString *text = g_string_new (NULL);
  for (guint i = 0; i < flat->len; i++)
    {
      append_escaped (g_string_append (text, i > 0 ? "&" : ""),
                      g_array_index (flat, Field, i).name);
      append_escaped (g_string_append_c (text, '='), g_array_index (flat, Field, i).text);
    }
  runn_value_replace (&self->content, runn_value_new_from_gstring (text));
  return TRUE;
}
