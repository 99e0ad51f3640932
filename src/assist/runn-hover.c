#include "config.h"

#include "runn-hover.h"

#include <glib/gi18n.h>

#include "runn-book-schema.h"
#include "runn-json.h"
#include "runn-openapi-schema.h"
#include "runn-place.h"
#include "runn-shape.h"

void
runn_hover_free (RunnHover *self)
{
  g_free (self->heading);
  g_free (self->description);
  g_free (self->value);
  g_free (self);
}

static RunnHover *
hover_new (RunnSpan span, char *heading_take, char *description_take, char *value_take)
{
  return g_memdup2 (&(RunnHover){ span, heading_take, description_take, value_take },
                    sizeof (RunnHover));
}

static void
append_fact (GString *text, const char *label, RunnValue *value)
{
  if (value == NULL)
    return;
  g_autofree char *json = runn_json_to_string (value, RUNN_JSON_COMPACT);
  g_string_append_printf (text, "%s%s: `%s`", text->len > 0 ? "\n\n" : "", label, json);
}

/* NULL if the schema says nothing. */
static char *
describe (RunnValue *schema)
{
  GString *text = g_string_new (runn_book_schema_translate (schema, "description"));
  append_fact (text, _("One of"), runn_map_get (schema, "enum"));
  append_fact (text, _("Default"), runn_map_get (schema, "default"));
  return g_string_free (text, text->len == 0);
}

static char *
make_heading (const char *name, const char *kind)
{
  return kind != NULL ? g_strdup_printf ("%s: %s", name, kind) : g_strdup (name);
}

static RunnHover *
find_in_phrase (RunnInquiry *inquiry, const RunnPhrase *phrase)
{
  int last = phrase->index;
  RunnToken token = runn_phrase_get_token (phrase, last);
  RunnSymbol next = runn_phrase_get_token (phrase, last + 1).symbol;
  RunnSpan span = runn_phrase_locate (phrase, last);
  if (token.kind == RUNN_TOKEN_NAME && next == RUNN_SYMBOL_OPEN_PAREN)
    {
      const RunnFunction *function = runn_shape_find_function (inquiry, phrase, last);
      return function != NULL ? hover_new (span, g_strdup (function->signature),
                                           g_strdup (function->summary), NULL)
                              : NULL;
    }
  if (token.kind <= RUNN_TOKEN_STRING && next == RUNN_SYMBOL_CLOSE_BRACKET)
    last++;
  else if (token.kind != RUNN_TOKEN_NAME)
    return NULL;

  int first;
  RunnShape shape = runn_shape_of_operand (inquiry, phrase, last, &first);
  const char *type =
      runn_map_get (shape.schema, "type") ? runn_openapi_get_type (shape.schema) : NULL;
  g_autofree char *description = describe (shape.schema);
  g_autofree char *value = runn_shape_show (inquiry, shape, FALSE);
  if (description == NULL && value == NULL && type == NULL)
    return NULL;
  guint start = runn_phrase_get_token (phrase, first).span.start;
  g_autofree char *path =
      g_strndup (phrase->source + start, runn_phrase_get_token (phrase, last).span.end - start);
  return hover_new (span, make_heading (g_strdelimit (path, "\r\n", ' '), type),
                    g_steal_pointer (&description), g_steal_pointer (&value));
}

static RunnHover *
describe_key (RunnInquiry *inquiry, RunnSpan span, RunnValue *schema)
{
  g_autofree char *description = describe (schema);
  const char *kind = runn_book_schema_translate (schema, "title");
  if (kind == NULL && runn_map_get (schema, "type") != NULL)
    kind = runn_openapi_get_type (schema);
  if (description == NULL && kind == NULL)
    return NULL;
  g_autofree char *key = g_strndup (inquiry->data + span.start, span.end - span.start);
  return hover_new (span, make_heading (key, kind), g_steal_pointer (&description), NULL);
}

static RunnHover *
find_in_yaml (RunnInquiry *inquiry, guint offset)
{
  gboolean is_key;
  const RunnSkimNode *node = runn_skim_find (inquiry->skim, offset, &is_key);
  if (!is_key)
    return NULL;
  RunnHover *hover = NULL;
  RunnSpan span;
  RunnPlace query = runn_place_find_query (inquiry, node, offset, &span);
  if (query.schemas != NULL)
    {
      span.end = MIN (span.end, span.start + strcspn (inquiry->data + span.start, "="));
      g_autofree char *name = g_strndup (inquiry->data + span.start, span.end - span.start);
      RunnValue *parameters = runn_map_get (runn_list_get (query.schemas, 0), "properties");
      return offset < span.end ? describe_key (inquiry, span, runn_map_get (parameters, name))
                               : NULL;
    }
  RunnPlace place = runn_place_find (inquiry, node);
  for (gsize i = 0; hover == NULL && i < runn_value_get_length (place.schemas); i++)
    hover = describe_key (inquiry, node->key.span, runn_list_get (place.schemas, i));
  return hover;
}

static RunnHover *
find (RunnInquiry *inquiry, guint offset)
{
  g_auto (RunnPhrase) phrase = { 0 };
  return runn_phrase_find (inquiry, offset, &phrase) ? find_in_phrase (inquiry, &phrase)
                                                     : find_in_yaml (inquiry, offset);
}

RunnHover *
runn_hover_find (RunnText *text, guint offset, const RunnLastRun *last_run)
{
  g_auto (RunnInquiry) inquiry =
      runn_inquiry_begin (runn_text_get_data (text), runn_text_get_path (text), last_run);
  return find (&inquiry, offset);
}

RunnHover *
runn_hover_find_in_expression (const char *source, guint offset, const RunnNames *names)
{
  g_auto (RunnInquiry) inquiry = runn_inquiry_begin_alone (source, names);
  return find (&inquiry, offset);
}
