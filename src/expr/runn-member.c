#include "config.h"

#include "runn-evaluator-private.h"

#include "runn-calendar.h"
#include "runn-format.h"
#include "runn-json.h"
#include "runn-number.h"
#include "runn-spelling.h"

/* One evaluation looks at no more keys than this for near misses. */
#define MOST_KEYS_SEARCHED 2000

/* 12.50 and 12.5 are one key. */
static RunnValue *
spell_decimal (RunnValue *decimal)
{
  const char *digits = runn_value_get_string (decimal);
  gsize length = runn_value_get_length (decimal);
  gsize point = strpbrk (digits, "eE") == NULL ? strcspn (digits, ".") : length;
  while (length > point && strchr ("0.", digits[length - 1]) != NULL)
    length--;
  return runn_value_new_string (digits, (gssize) length);
}

RunnValue *
runn_key_from_value (RunnValue *key)
{
  if (runn_value_is (key, RUNN_VALUE_STRING))
    return runn_value_ref (key);
  RunnValue *text = runn_value_is_nothing (key)               ? runn_value_new_string ("null", -1)
                    : runn_value_is (key, RUNN_VALUE_DECIMAL) ? spell_decimal (key)
                                                              : runn_value_to_text (key);
  return runn_value_get_kind (key) < RUNN_VALUE_STRING
             ? runn_value_with_role (text, RUNN_ROLE_SCALAR_KEY)
             : text;
}

RunnValue *
runn_key_to_value (RunnValue *key)
{
  RunnValue *scalar =
      runn_value_get_role (key) == RUNN_ROLE_SCALAR_KEY
          ? runn_json_read (runn_value_get_string (key), runn_value_get_length (key), NULL)
          : NULL;
  return scalar != NULL ? scalar : runn_value_ref (key);
}

RunnValue *
runn_list_slice (RunnValue *list, gsize from, gsize to)
{
  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  for (gsize i = from; i < to; i++)
    runn_builder_add (&items, runn_value_ref (runn_list_get (list, i)));
  return runn_builder_end_list (&items);
}

static gboolean
is_sequence (RunnValue *value)
{
  RunnValueKind kind = runn_value_get_kind (value);
  return kind == RUNN_VALUE_LIST || kind == RUNN_VALUE_STRING || kind == RUNN_VALUE_BYTES;
}

/* A negative index counts from the end. */
static gint64
position_in (RunnValue *sequence, RunnValue *index)
{
  gint64 position = runn_number_truncate (index);
  return position < 0 ? position + (gint64) runn_value_get_length (sequence) : position;
}

RunnValue *
runn_evaluator_get_item (RunnEvaluator *self, RunnValue *object, RunnValue *key)
{
  if (runn_value_is (object, RUNN_VALUE_MAP))
    return runn_map_lookup (object, runn_value_is (key, RUNN_VALUE_STRING)
                                        ? key
                                        : runn_evaluator_keep (self, runn_key_from_value (key)));
  if (!is_sequence (object) || !runn_value_is_number (key))
    return NULL;

  gint64 position = position_in (object, key);
  if (position < 0 || position >= (gint64) runn_value_get_length (object))
    return NULL;
  if (runn_value_is (object, RUNN_VALUE_LIST))
    return runn_list_get (object, position);
  RunnValue *byte = runn_value_new_integer ((guchar) runn_value_get_string (object)[position]);
  return runn_evaluator_keep (self, runn_value_with_role (byte, RUNN_ROLE_UNSIGNED));
}

static gboolean
is_name (const RunnNode *node, const char *name)
{
  return node->kind == RUNN_NODE_NAME && strcmp (runn_value_get_string (node->name), name) == 0;
}

gboolean
runn_evaluator_is_hollow (RunnEvaluator *self, const RunnNode *node)
{
  if (runn_node_is_link (node))
    return self->absence == RUNN_ABSENCE_HOLLOW;
  return is_name (node, "previous");
}

/* The key as written, or NULL if it is worked out, and thus data. */
static const char *
get_written_key (const RunnNode *node)
{
  RunnValue *key = node->children[1]->constant;
  return runn_value_is (key, RUNN_VALUE_STRING) ? runn_value_get_string (key) : NULL;
}

static const char *
find_near_key (RunnEvaluator *self, RunnValue *map, const char *key)
{
  const char *nearest = NULL;
  guint least = G_MAXUINT;
  for (gsize i = 0; i < runn_value_get_length (map) && self->keys_searched < MOST_KEYS_SEARCHED;
       i++, self->keys_searched++)
    {
      const char *candidate = runn_value_get_string (runn_map_get_key (map, i));
      guint distance = runn_spelling_distance (key, candidate);
      if (distance < least)
        {
          nearest = candidate;
          least = distance;
        }
    }
  return nearest;
}

void
runn_evaluator_warn_of_near_miss (RunnEvaluator *self, const RunnNode *node, RunnValue *map)
{
  const char *key = get_written_key (node);
  if (key == NULL || node->is_probe || !runn_evaluator_may_warn (self, node))
    return;
  const char *near = find_near_key (self, map, key);
  if (near != NULL)
    runn_evaluator_warn (self, node, "no `%s`; did you mean `%s`?", key, near);
}

void
runn_evaluator_warn_of_unknown_name (RunnEvaluator *self, const RunnNode *node)
{
  static const char *const words[] = {
    "true", "false", "current", "previous", "vars", "steps", NULL
  };
  const RunnEvalHost *host = self->eval->host;
  const char *name = runn_value_get_string (node->name);
  if (node->is_probe || !runn_evaluator_may_warn (self, node) || g_strv_contains (words, name))
    return;
  const char *near = runn_spelling_suggest (name, words);
  if (near == NULL && host->get_bound != NULL)
    near = find_near_key (self, host->get_bound (self->eval->user_data), name);
  if (near != NULL)
    runn_evaluator_warn (self, node, "no `%s`; did you mean `%s`?", name, near);
}

static RunnValue *
new_empty_cookie (void)
{
  g_auto (RunnBuilder) fields = RUNN_BUILDER_INIT;
  static const char *const texts[] = { "Name", "Value", "Path", "Domain", "RawExpires", "Raw" };
  static const char *const flags[] = { "Quoted", "Secure", "HttpOnly", "Partitioned" };
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    runn_builder_put (&fields, texts[i], runn_value_new_string ("", 0));
  for (gsize i = 0; i < G_N_ELEMENTS (flags); i++)
    runn_builder_put (&fields, flags[i], runn_value_bool (FALSE));
  runn_builder_put (&fields, "Expires", runn_value_new_time (RUNN_ZERO_TIME));
  runn_builder_put (&fields, "MaxAge", runn_value_new_integer (0));
  runn_builder_put (&fields, "SameSite", runn_value_new_integer (0));
  runn_builder_put (&fields, "Unparsed", runn_value_null ());
  return runn_value_with_role (runn_builder_end_map (&fields), RUNN_ROLE_COOKIE);
}

/* A URL or cookie has a fixed set of fields, so a wrong one is no mere absence. */
static RunnValue *
fail_on_field (RunnEvaluator *self, const RunnNode *node, RunnValue *object)
{
  const char *key = get_written_key (node);
  if (key == NULL)
    return runn_evaluator_fail (self, "there is no such field");
  if (runn_function_find (runn_receiver_of (object), key) != NULL)
    return runn_evaluator_fail (self, "`%s` is a method: write `%s()`", key, key);
  const char *near = find_near_key (self, object, key);
  if (near != NULL)
    return runn_evaluator_fail (self, "there is no field `%s`; did you mean `%s`?", key, near);
  return runn_evaluator_fail (self, "there is no field `%s`", key);
}

static RunnValue *
stand_in_for_key (RunnEvaluator *self, const RunnNode *node, RunnValue *map)
{
  RunnRole role = runn_value_get_role (map);
  if (role == RUNN_ROLE_ENV)
    return runn_evaluator_keep (self, runn_value_new_string ("", 0));
  if (role == RUNN_ROLE_URL || role == RUNN_ROLE_COOKIE)
    return fail_on_field (self, node, map);

  runn_evaluator_warn_of_near_miss (self, node, map);
  if (role == RUNN_ROLE_COOKIES)
    return runn_evaluator_keep (self, new_empty_cookie ());
  if (role == RUNN_ROLE_STEPS || role == RUNN_ROLE_HEADERS || role == RUNN_ROLE_QUERY ||
      is_name (node->children[0], "cookies"))
    self->absence = RUNN_ABSENCE_HOLLOW;
  return runn_value_null ();
}

static RunnValue *
fail_on_member (RunnEvaluator *self, const RunnNode *node, RunnValue *object, RunnValue *key)
{
  g_autofree char *found = runn_evaluator_describe (self, node->children[0], object);
  const char *name = get_written_key (node);
  if (name != NULL && runn_function_find (runn_receiver_of (object), name) != NULL &&
      runn_receiver_of (object) != RUNN_RECEIVER_NONE)
    return fail_on_field (self, node, object);
  if (name != NULL)
    return runn_evaluator_fail (self, "cannot read `%s`: %s%s", name, found,
                                is_sequence (object) && g_str_equal (name, "length") ? ": use len()"
                                                                                     : "");
  if (!is_sequence (object))
    return runn_evaluator_fail (self, "cannot take an item: %s", found);
  if (!runn_value_is_number (key))
    return runn_evaluator_fail (self, "the index is %s, not a number, and %s",
                                runn_value_describe_kind (key), found);
  return runn_evaluator_fail (self, "index %" G_GINT64_FORMAT " is out of range: %s of length %zu",
                              runn_number_truncate (key), found, runn_value_get_length (object));
}

static RunnValue *
evaluate_member (RunnEvaluator *self, const RunnNode *node, RunnValue *object)
{
  gboolean is_hollow =
      runn_value_is_nothing (object) && runn_evaluator_is_hollow (self, node->children[0]);
  RunnValue *key = node->children[1]->constant;
  if (key == NULL && (key = runn_evaluate (self, node->children[1])) == NULL)
    return NULL;

  self->absence = RUNN_ABSENCE_PLAIN;
  RunnValue *item = runn_evaluator_get_item (self, object, key);
  if (item != NULL)
    return item;
  if (runn_value_is (object, RUNN_VALUE_MAP))
    return stand_in_for_key (self, node, object);
  if (is_hollow && !runn_value_is_number (key))
    return runn_value_null ();
  return fail_on_member (self, node, object, key);
}

static RunnValue *
evaluate_store_member (RunnEvaluator *self, const RunnNode *node)
{
  RunnValue *name = runn_evaluate (self, node->children[1]);
  if (name == NULL)
    return NULL;
  self->absence = RUNN_ABSENCE_PLAIN;
  RunnValue *value =
      runn_value_is (name, RUNN_VALUE_STRING) ? runn_evaluator_look_up (self, name) : NULL;
  return value != NULL ? value : runn_value_null ();
}

static gboolean
evaluate_bound (RunnEvaluator *self, const RunnNode *node, RunnValue *sequence, gsize *bound)
{
  if (node == NULL)
    return TRUE;
  RunnValue *index = runn_evaluate (self, node);
  if (runn_value_is_number (index))
    {
      gint64 position = position_in (sequence, index);
      *bound = CLAMP (position, 0, (gint64) runn_value_get_length (sequence));
    }
  else if (index != NULL)
    {
      g_autofree char *found = runn_evaluator_describe (self, node, index);
      runn_evaluator_fail (self, "the bound of a slice must be a number, but %s", found);
    }
  return self->error == NULL;
}

static RunnValue *
evaluate_slice (RunnEvaluator *self, const RunnNode *node, RunnValue *object)
{
  if (!is_sequence (object))
    {
      g_autofree char *found = runn_evaluator_describe (self, node->children[0], object);
      return runn_evaluator_fail (self, "cannot take a slice: %s", found);
    }
  gsize from = 0, to = runn_value_get_length (object);
  if (!evaluate_bound (self, node->children[1], object, &from) ||
      !evaluate_bound (self, node->children[2], object, &to))
    return NULL;
  from = MIN (from, to);

  if (runn_value_is (object, RUNN_VALUE_LIST))
    return runn_evaluator_keep (self, runn_list_slice (object, from, to));
  const char *data = runn_value_get_string (object) + from;
  return runn_evaluator_keep (self, runn_value_is (object, RUNN_VALUE_BYTES)
                                        ? runn_value_new_bytes (data, to - from)
                                        : runn_value_new_string (data, (gssize) (to - from)));
}

static gboolean
is_cut_short (RunnEvaluator *self, const RunnNode *node)
{
  const RunnNode *before = node->children[0];
  return node->is_optional || (runn_node_is_link (before) && !before->is_parenthesized &&
                               self->absence == RUNN_ABSENCE_CUT_SHORT);
}

RunnValue *
runn_evaluate_link (RunnEvaluator *self, const RunnNode *node)
{
  if (node->children[0]->kind == RUNN_NODE_STORE && node->kind == RUNN_NODE_MEMBER)
    return evaluate_store_member (self, node);

  RunnValue *object = runn_evaluate (self, node->children[0]);
  if (object == NULL)
    return NULL;
  if (runn_value_is_nothing (object) && is_cut_short (self, node))
    {
      self->absence = RUNN_ABSENCE_CUT_SHORT;
      return object;
    }
  if (node->kind == RUNN_NODE_MEMBER)
    return evaluate_member (self, node, object);

  RunnValue *value = node->kind == RUNN_NODE_SLICE ? evaluate_slice (self, node, object)
                                                   : runn_evaluate_call (self, node, object);
  self->absence = RUNN_ABSENCE_PLAIN;
  return value;
}
