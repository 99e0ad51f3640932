#include "config.h"

#include "runn-run-file-texts.h"

#include "runn-format.h"
#include "runn-interpolate.h"
#include "runn-json.h"
#include "runn-mask-private.h"

typedef struct
{
  RunnSpan from;
  RunnSpan to;
} Edit;

typedef struct
{
  RunnMaskedText *result;
  RunnMask *mask;
  RunnValue *environment;
  const char *data;
  guint done; /* the bytes that have been copied */
} Walk;

void
runn_masked_text_learn (RunnMask *mask, RunnText *text, RunnValue *environment)
{
  g_autoptr (RunnYaml) yaml = runn_yaml_read (text, runn_interpolate, environment, NULL);
  if (yaml != NULL)
    runn_mask_add_credentials_in (mask, runn_yaml_get_root (yaml)->value);
}

/* Appends @to in place of @from, which stands at @offset, and notes the part that differs. */
static void
append_edited (GString *out, GArray *edits, guint offset, const char *from, const char *to)
{
  guint from_end = strlen (from);
  guint to_end = strlen (to);
  guint same = 0;
  while (same < MIN (from_end, to_end) && from[same] == to[same])
    same++;
  for (; same < MIN (from_end, to_end) && from[from_end - 1] == to[to_end - 1]; to_end--)
    from_end--;

  Edit edit = { { offset + same, offset + from_end }, { out->len + same, out->len + to_end } };
  if (same < from_end || same < to_end)
    g_array_append_val (edits, edit);
  g_string_append (out, to);
}

static void
copy_gap (Walk *self, guint end)
{
  g_autofree char *gap = g_strndup (self->data + self->done, end - self->done);
  g_autofree char *masked = runn_mask_text (self->mask, gap, RUNN_MASK_AS_DOTS);
  append_edited (self->result->content, self->result->edits[0], self->done, gap, masked);
  self->done = end;
}

/* Under a key such as Authorization, even a short value is a secret. */
static RunnValue *
mask_under (Walk *self, const char *key, RunnValue *value)
{
  g_autoptr (RunnValue) entry = runn_map_new (RUNN_ROLE_NONE, key, runn_value_ref (value), NULL);
  g_autoptr (RunnValue) masked = runn_mask_request (self->mask, entry, RUNN_MASK_AS_DOTS);
  return runn_value_ref (runn_map_get_value (masked, 0));
}

static char *
drop_spaces (const char *text)
{
  g_auto (GStrv) words = g_strsplit_set (text, " \t\r\n", -1);
  return g_strjoinv ("", words);
}

/* Whether a block or a folded scalar, past its header, spells just @value. */
static gboolean
spells (const char *written, const char *value)
{
  g_autofree char *letters = drop_spaces (written);
  g_autofree char *expected = drop_spaces (value);
  return g_str_equal (letters + strspn (letters, "|>+-"), expected);
}

/* For a scalar whose escapes or line breaks hide a secret from a search of its spelling. */
static char *
spell_anew (const char *written, const char *masked)
{
  gsize end = strlen (written);
  while (end > 0 && g_ascii_isspace (written[end - 1]))
    end--;
  gssize anchor = *written == '&' ? (gssize) strcspn (written, " \t\r\n") : 0;
  GString *out = g_string_new_len (written, anchor);
  g_string_append (out, anchor > 0 ? " " : "");
  runn_json_write_string (out, masked, strlen (masked), RUNN_JSON_COMPACT);
  return g_string_free (g_string_append (out, written + end), FALSE);
}

static char *
respell (Walk *self, const char *written, RunnValue *value, const char *key)
{
  g_autofree char *masked_spelling = runn_mask_text (self->mask, written, RUNN_MASK_AS_DOTS);
  g_autoptr (RunnValue) text = runn_value_to_text (value);
  const char *real = runn_value_get_string (text);
  gboolean is_literal = strstr (real, "{{") == NULL && strstr (real, "${") == NULL;
  g_autoptr (RunnValue) masked_value = mask_under (self, is_literal ? key : "", value);
  if (masked_value == value || !runn_value_is (masked_value, RUNN_VALUE_STRING))
    return g_steal_pointer (&masked_spelling);

  const char *masked = runn_value_get_string (masked_value);
  if (strstr (written, real) != NULL)
    {
      GString *out = g_string_new (written);
      g_string_replace (out, real, masked, 1);
      return g_string_free (out, FALSE);
    }
  return spells (masked_spelling, masked) ? g_steal_pointer (&masked_spelling)
                                          : spell_anew (written, masked);
}

/* Any other `${…}` stays as it is written: its variable may be a secret that the run never met. */
static void
note_substitute (Walk *self, const RunnYamlNode *node, const char *key)
{
  static const char *const steering[] = { "if",         "test",     "loop",        "count",
                                          "until",      "interval", "minInterval", "maxInterval",
                                          "multiplier", "jitter",   "timeout",     "defer",
                                          "force",      "skipTest", "debug",       "trace",
                                          NULL };
  const char *source =
      runn_value_is (node->value, RUNN_VALUE_STRING) ? runn_value_get_string (node->value) : "";
  if (strstr (source, "${") == NULL || !g_strv_contains (steering, key))
    return;

  g_autoptr (RunnValue) value = runn_interpolate (source, node->style, self->environment, NULL);
  g_autofree char *name = runn_mask_text (self->mask, source, RUNN_MASK_AS_DOTS);
  if (value != NULL)
    runn_value_replace (&self->result->substitutes,
                        runn_map_with (self->result->substitutes, name,
                                       runn_mask_value (self->mask, value, RUNN_MASK_AS_DOTS)));
}

static void
copy_node (Walk *self, const RunnYamlNode *node, const char *key)
{
  /* Merged entries are nodes that came before. */
  if (node->is_alias || node->span.start < self->done)
    return;
  if (node->kind == RUNN_YAML_SCALAR)
    {
      copy_gap (self, node->span.start);
      g_autofree char *written = g_strndup (self->data + self->done, node->span.end - self->done);
      g_autofree char *masked = respell (self, written, node->value, key);
      append_edited (self->result->content, self->result->edits[0], self->done, written, masked);
      self->done = node->span.end;
      note_substitute (self, node, key);
    }
  for (guint i = 0; node->kind != RUNN_YAML_SCALAR && i < node->length; i++)
    {
      gboolean is_map = node->kind == RUNN_YAML_MAP;
      if (is_map)
        copy_node (self, node->keys[i], "");
      copy_node (self, node->children[i],
                 is_map ? runn_value_get_string (node->keys[i]->value) : key);
    }
}

/* A secret may reach across scalars, as a JSON document does. */
static void
mask_across_scalars (RunnMaskedText *self, RunnMask *mask)
{
  g_autofree char *content = g_string_free (self->content, FALSE);
  g_autofree char *masked = runn_mask_text (mask, content, RUNN_MASK_AS_DOTS);
  self->content = g_string_new (NULL);
  append_edited (self->content, self->edits[1], 0, content, masked);
}

static RunnMaskedText *
new_empty (void)
{
  RunnMaskedText *self = g_new (RunnMaskedText, 1);
  *self = (RunnMaskedText){ .content = g_string_new (NULL),
                            .substitutes = runn_value_empty_map (),
                            .edits = { g_array_new (FALSE, FALSE, sizeof (Edit)),
                                       g_array_new (FALSE, FALSE, sizeof (Edit)) } };
  return self;
}

RunnMaskedText *
runn_masked_text_new_blank (RunnText *text)
{
  RunnMaskedText *self = new_empty ();
  g_strcanon (g_string_append (self->content, runn_text_get_data (text))->str, "\r\n", ' ');
  return self;
}

RunnMaskedText *
runn_masked_text_new (RunnMask *mask, RunnText *text, RunnValue *environment)
{
  g_autoptr (RunnYaml) yaml = runn_yaml_read (text, NULL, NULL, NULL);
  if (yaml == NULL)
    return runn_masked_text_new_blank (text);

  RunnMaskedText *self = new_empty ();
  Walk walk = { self, mask, environment, runn_text_get_data (text), 0 };
  copy_node (&walk, runn_yaml_get_root (yaml), "");
  copy_gap (&walk, runn_text_get_length (text));
  mask_across_scalars (self, mask);
  return self;
}

void
runn_masked_text_free (RunnMaskedText *self)
{
  g_string_free (self->content, TRUE);
  runn_value_unref (self->substitutes);
  g_array_unref (self->edits[0]);
  g_array_unref (self->edits[1]);
  g_free (self);
}

static guint
map_through (GArray *edits, guint offset)
{
  guint low = 0;
  for (guint high = edits->len; low < high;)
    {
      guint middle = low + (high - low) / 2;
      if (g_array_index (edits, Edit, middle).from.start < offset)
        low = middle + 1;
      else
        high = middle;
    }
  if (low == 0)
    return offset;
  const Edit *edit = &g_array_index (edits, Edit, low - 1);
  return offset < edit->from.end ? edit->to.start : offset - edit->from.end + edit->to.end;
}

guint
runn_masked_text_map (RunnMaskedText *self, guint offset)
{
  guint mapped = map_through (self->edits[1], map_through (self->edits[0], offset));
  return MIN (mapped, self->content->len);
}
