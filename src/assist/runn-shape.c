#include "config.h"

#include "runn-shape.h"

#include "runn-json.h"
#include "runn-place.h"
#include "runn-refactor.h"

#define MAX_SHOWN_VALUES 24
#define MAX_SHOWN_CHARACTERS 200
#define MAX_LINE_CHARACTERS 60

RunnReceiver
runn_shape_find_receiver (const char *type)
{
  gsize count;
  const RunnFunction *all = runn_functions_get_all (&count);
  for (gsize i = 0; type != NULL && i < count; i++)
    if (g_str_has_prefix (all[i].full_name, type) && all[i].full_name[strlen (type)] == '.')
      return all[i].receiver;
  return RUNN_RECEIVER_NONE;
}

RunnShape
runn_shape_get_names (RunnInquiry *inquiry, RunnPosition position)
{
  if (inquiry->skim != NULL)
    return (RunnShape){ .kind = RUNN_SHAPE_NAMES, .position = position };
  RunnValue *schema = runn_map_new (RUNN_ROLE_NONE, "properties",
                                    runn_value_ref (runn_vocabulary_get ("names")), NULL);
  return (RunnShape){ .schema = runn_inquiry_keep (inquiry, schema),
                      .path = runn_value_empty_list () };
}

RunnShape
runn_shape_fetch (RunnInquiry *inquiry, RunnShape self)
{
  if (self.path != NULL && inquiry->names != NULL)
    {
      g_autofree char *path = runn_refactor_write_path ("", self.path);
      self.value =
          runn_inquiry_keep (inquiry, inquiry->names->dup_value (path, inquiry->names->user_data));
    }
  self.path = NULL;
  if (self.receiver == RUNN_RECEIVER_NONE)
    self.receiver = runn_shape_find_receiver (runn_map_get_string (self.schema, "x-methods"));
  if (self.receiver == RUNN_RECEIVER_NONE && self.value != NULL)
    self.receiver = runn_receiver_of (self.value);
  return self;
}

static RunnValue *
get_part (RunnValue *value, RunnValue *member)
{
  if (runn_value_is (member, RUNN_VALUE_STRING))
    return runn_map_lookup (value, member);
  RunnInteger length = runn_count_parts (value, RUNN_VALUE_LIST);
  RunnInteger index = member != NULL ? runn_value_get_integer (member) : 0;
  index += index < 0 ? length : 0;
  return index >= 0 && index < length ? runn_list_get (value, (gsize) index) : NULL;
}

static gboolean
is_word (RunnValue *value, const char *word)
{
  return runn_value_is (value, RUNN_VALUE_STRING) &&
         g_str_equal (runn_value_get_string (value), word);
}

static gboolean
is_environment (RunnValue *value)
{
  return value != NULL && runn_value_get_role (value) == RUNN_ROLE_ENV;
}

RunnShape
runn_shape_get_member (RunnInquiry *inquiry, RunnShape self, RunnValue *member)
{
  if (self.kind != RUNN_SHAPE_DATA)
    return runn_shape_get_book_member (inquiry, self, member);
  if (member == NULL)
    self = runn_shape_fetch (inquiry, self);

  RunnShape inner = {
    .schema = runn_place_get_member (inquiry, self.document, self.schema, member),
    .document = self.document,
    .value = get_part (self.value, member),
    .whole = self.whole ?: (member == NULL ? self.value : NULL),
    .is_hidden = self.is_hidden || is_environment (self.value),
  };
  if (self.path != NULL)
    {
      inner.path =
          runn_inquiry_keep (inquiry, runn_list_with_appended (self.path, runn_value_ref (member)));
      inner.is_hidden |=
          is_word (member, "env") && !is_word (runn_list_get (inner.path, 0), "vars");
    }
  return inner;
}

RunnValue *
runn_shape_list_members (RunnInquiry *inquiry, RunnShape self)
{
  if (self.kind != RUNN_SHAPE_DATA)
    return runn_shape_list_book_members (inquiry, self);
  g_auto (RunnBuilder) members = RUNN_BUILDER_INIT;
  RunnValue *properties = runn_map_get (self.schema, "properties");
  for (gsize i = 0; i < runn_count_parts (self.value, RUNN_VALUE_MAP); i++)
    if (!runn_value_is (runn_map_get_value (self.value, i), RUNN_VALUE_FUNCTION))
      runn_builder_put_entry (&members, runn_map_get_key (self.value, i), runn_value_null ());
  for (gsize i = 0; i < runn_count_parts (properties, RUNN_VALUE_MAP); i++)
    runn_builder_put_entry (&members, runn_map_get_key (properties, i),
                            runn_value_ref (runn_map_get_value (properties, i)));
  return runn_inquiry_keep (inquiry, runn_builder_end_map (&members));
}

static void
add_secret (RunnMask *mask, RunnValue *value)
{
  for (gsize i = 0; i < runn_count_parts (value, RUNN_VALUE_LIST); i++)
    add_secret (mask, runn_list_get (value, i));
  for (gsize i = 0; i < runn_count_parts (value, RUNN_VALUE_MAP); i++)
    add_secret (mask, runn_map_get_value (value, i));
  if (value != NULL && (runn_value_is (value, RUNN_VALUE_STRING) || runn_value_is_number (value)))
    runn_mask_add (mask, value, "secrets");
}

static void add_secrets (RunnInquiry *inquiry, const RunnSkimNode *node, gboolean is_listed);

static void
add_all_bound_to (RunnInquiry *inquiry, const char *name)
{
  const RunnSkim *skim = inquiry->skim;
  for (const RunnSkimNode *node = skim->root->first; node != NULL; node = runn_skim_step (node))
    if (node->zone == RUNN_ZONE_EXPRESSION && runn_skim_has_key (skim, node->parent, "bind") &&
        g_str_has_prefix (skim->data + node->key.span.start, name) &&
        strchr (":[\"' ", skim->data[node->key.span.start + strlen (name)]) != NULL)
      add_secrets (inquiry, node, FALSE);
}

static gboolean
goes_on (const RunnPhrase *phrase, int index)
{
  return runn_phrase_get_token (phrase, index + 1).symbol == RUNN_SYMBOL_OPEN_BRACKET ||
         (runn_phrase_has_dot (phrase, index + 1) &&
          runn_phrase_get_token (phrase, index + 3).symbol != RUNN_SYMBOL_OPEN_PAREN);
}

/* Nothing is evaluated, so all that the expressions within @node read counts as secret. */
static void
add_secrets (RunnInquiry *inquiry, const RunnSkimNode *node, gboolean is_listed)
{
  for (const RunnSkimNode *inner = node->first; inner != NULL; inner = inner->next)
    add_secrets (inquiry, inner, is_listed);
  g_auto (RunnPhrase) phrase = runn_phrase_new (inquiry, node);
  for (int i = 0, first; i < (int) phrase.tokens->len; i++)
    {
      if (goes_on (&phrase, i))
        continue;
      RunnShape shape = runn_shape_of_operand (inquiry, &phrase, i, &first);
      add_secret (inquiry->mask, shape.whole ?: shape.value);
      g_autofree char *root = runn_phrase_dup_spelling (&phrase, first);
      if (is_listed && (first == i || shape.value == NULL) &&
          runn_phrase_get_token (&phrase, first).kind == RUNN_TOKEN_NAME)
        add_all_bound_to (inquiry, root);
    }
}

static RunnMask *
get_mask (RunnInquiry *inquiry)
{
  if (inquiry->mask != NULL)
    return inquiry->mask;
  inquiry->mask = runn_mask_new ();
  const RunnSkimNode *secrets =
      inquiry->skim != NULL ? runn_skim_get (inquiry->skim, inquiry->skim->root, "secrets") : NULL;
  if (secrets != NULL)
    add_secrets (inquiry, secrets->alias ?: secrets, TRUE);
  return inquiry->mask;
}

static char *
cut (const char *text, glong characters)
{
  g_autofree char *valid = g_utf8_make_valid (text, (gssize) strnlen (text, 4 * characters + 4));
  if (g_utf8_strlen (valid, -1) <= characters)
    return g_steal_pointer (&valid);
  *g_utf8_offset_to_pointer (valid, characters) = '\0';
  return g_strconcat (valid, "…", NULL);
}

static RunnValue *
abridge (RunnMask *mask, RunnValue *value, int *room)
{
  --*room;
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  if (is_environment (value))
    return runn_value_new_string ("…", -1);
  if (!is_map && !runn_value_is (value, RUNN_VALUE_LIST))
    {
      g_autoptr (RunnValue) masked = runn_mask_value (mask, value, RUNN_MASK_AS_STARS);
      return runn_value_is (masked, RUNN_VALUE_STRING) || runn_value_is (masked, RUNN_VALUE_BYTES)
                 ? runn_value_new_string_take (
                       cut (runn_value_get_string (masked), MAX_SHOWN_CHARACTERS))
                 : g_steal_pointer (&masked);
    }

  g_auto (RunnBuilder) parts = RUNN_BUILDER_INIT;
  gboolean is_full = FALSE;
  for (gsize i = 0; i < runn_value_get_length (value) && !is_full; i++)
    {
      RunnValue *part = is_map ? runn_map_get_value (value, i) : runn_list_get (value, i);
      is_full = *room <= 0;
      RunnValue *shown = is_full ? runn_value_new_string ("…", -1) : abridge (mask, part, room);
      g_autofree char *key =
          is_map && !is_full
              ? runn_mask_text (mask, runn_value_get_string (runn_map_get_key (value, i)),
                                RUNN_MASK_AS_STARS)
              : NULL;
      if (is_map)
        runn_builder_put (&parts, key ?: "…", shown);
      else
        runn_builder_add (&parts, shown);
    }
  return is_map ? runn_builder_end_map (&parts) : runn_builder_end_list (&parts);
}

char *
runn_shape_show (RunnInquiry *inquiry, RunnShape self, gboolean is_one_line)
{
  if (self.value == NULL || self.whole != NULL || self.is_hidden || is_environment (self.value) ||
      runn_value_get_role (self.value) == RUNN_ROLE_NAMESPACE)
    return NULL;
  int room = MAX_SHOWN_VALUES;
  g_autoptr (RunnValue) shown = abridge (get_mask (inquiry), self.value, &room);
  g_autofree char *json =
      runn_json_to_string (shown, is_one_line ? RUNN_JSON_COMPACT : RUNN_JSON_INDENT);
  return is_one_line ? cut (json, MAX_LINE_CHARACTERS) : g_steal_pointer (&json);
}
