#include "config.h"

#include "runn-curl.h"

typedef struct
{
  char *word; /* the text, or the file's name */
  char *type;
  char *filename;
} Part;

static void
part_clear (Part *self)
{
  g_free (self->word);
  g_free (self->type);
  g_free (self->filename);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Part, part_clear)

/* In double quotes, or else up to one of @stops and without the spaces around it. */
static char *
read_word (const char **at, const char *stops)
{
  const char *start = *at + strspn (*at, " \t");
  g_autoptr (GString) quoted = g_string_new (NULL);
  for (const char *end = start + 1; *start == '"' && *end != '\0'; end++)
    {
      if (*end == '"')
        {
          *at = end + strcspn (end, stops);
          return g_strdup (quoted->str);
        }
      end += *end == '\\' && (end[1] == '\\' || end[1] == '"');
      g_string_append_c (quoted, *end);
    }
  *at = start + strcspn (start, stops);
  return g_strchomp (g_strndup (start, *at - start));
}

static gboolean
skip_key (const char **at, const char *key)
{
  gboolean is_there = g_ascii_strncasecmp (*at, key, strlen (key)) == 0;
  *at += is_there ? strlen (key) : 0;
  return is_there;
}

static void
read_part (RunnReading *reading, const char **at, const char *stops, Part *part)
{
  part->word = read_word (at, stops);
  gboolean is_in_type = FALSE;
  while (**at == ';')
    {
      const char *start = *at;
      *at += 1 + strspn (*at + 1, " \t");
      char **slot = skip_key (at, "type=")       ? &part->type
                    : skip_key (at, "filename=") ? &part->filename
                                                 : NULL;
      gboolean is_extra = slot == NULL && (skip_key (at, "headers=") || skip_key (at, "encoder="));
      g_autofree char *value = read_word (at, stops);
      if (slot == NULL && is_in_type && !is_extra)
        {
          g_free (value);
          value = g_strdup_printf ("%s%.*s", part->type, (int) (*at - start), start);
          slot = &part->type;
        }
      is_in_type = slot == &part->type;
      if (slot == NULL)
        runn_note (reading->notes, "of what follows a `;` in --form, only type= and filename= are "
                                   "carried over");
      else
        {
          g_free (*slot);
          *slot = g_steal_pointer (&value);
        }
    }
}

static RunnValue *
new_text_part (RunnReading *reading, const char *name, const GString *text, const Part *part)
{
  RunnValue *content = runn_sketch_new_content (text->str, text->len);
  if (part->type == NULL && part->filename == NULL && runn_value_is (content, RUNN_VALUE_STRING) &&
      !runn_reading_may_name_file (reading, text->str))
    return runn_map_new (RUNN_ROLE_NONE, name, content, NULL);
  return runn_sketch_new_part (name, content, NULL, part->filename, part->type);
}

/* @sign is `@` for a file, `<` for a file's text, and else the start of the text. */
static RunnValue *
new_part (RunnReading *reading, const char *name, char sign, Part *part, GError **error)
{
  g_autofree char *path = sign == '@' ? runn_reading_refer_to (reading, part->word) : NULL;
  if (path != NULL)
    return runn_sketch_new_part (name, NULL, path, part->filename, part->type);
  if (sign == '@' && part->filename == NULL)
    part->filename = g_path_get_basename (part->word);
  g_autoptr (GString) text = sign == '@' || sign == '<'
                                 ? runn_reading_load (reading, part->word, error)
                                 : g_string_new (part->word);
  return text == NULL ? NULL : new_text_part (reading, name, text, part);
}

gboolean
runn_curl_read_parts (RunnReading *reading,
                      const RunnCurlSetting *setting,
                      RunnBuilder *parts,
                      GError **error)
{
  const char *at = strchr (setting->value, '=');
  if (at == NULL)
    return runn_refuse (error, "--form needs name=content");
  g_autofree char *name = g_strndup (setting->value, at++ - setting->value);
  gboolean is_literal = setting->meaning == RUNN_CURL_FORM_STRING;
  char sign = is_literal ? '\0' : *at;
  do
    {
      g_auto (Part) part = { .word = is_literal ? g_strdup (at) : NULL };
      at += sign == '@' || sign == '<';
      if (!is_literal)
        read_part (reading, &at, sign == '@' ? ";," : ";", &part);
      RunnValue *entry = new_part (reading, name, sign, &part, error);
      if (entry == NULL)
        return FALSE;
      runn_builder_add (parts, entry);
      if (sign == '@' && *at == ',')
        runn_note (reading->notes, "the files of one --form became parts of their own");
    }
  while (sign == '@' && *at == ',');
  return TRUE;
}
