#include "config.h"

#include "runn-fields.h"

#include "runn-format.h"

RunnValue *
runn_field_new_text (const char *text)
{
  return text != NULL && *text != '\0' ? runn_value_new_string (text, -1) : NULL;
}

RunnValue *
runn_field_new_masked (RunnMask *mask, const char *text)
{
  g_autofree char *masked = runn_mask_text (mask, text, RUNN_MASK_AS_STARS);
  return runn_field_new_text (masked);
}

RunnValue *
runn_field_new_labels (RunnMask *mask, GStrv labels)
{
  g_auto (RunnBuilder) list = RUNN_BUILDER_INIT;

  for (char **label = labels; label != NULL && *label != NULL; label++)
    runn_builder_add (
        &list, runn_value_new_string_take (runn_mask_text (mask, *label, RUNN_MASK_AS_STARS)));
  return list.length > 0 ? runn_builder_end_list (&list) : NULL;
}

void
runn_field_append (GString *out, RunnValue *map, const char *key)
{
  RunnValue *value = runn_map_get (map, key);

  if (value != NULL)
    runn_format_text (out, value);
}
