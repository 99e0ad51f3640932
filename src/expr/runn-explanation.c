#include "config.h"

#include "runn-explanation.h"

#include "runn-format.h"
#include "runn-json.h"

#define MOST_DIFF_LINES 40

RunnExplanation *
runn_explanation_new (char *label_take, RunnValue *value)
{
  RunnExplanation *self = g_new0 (RunnExplanation, 1);
  self->label = label_take;
  self->value = value != NULL ? runn_value_ref (value) : NULL;
  self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_explanation_free);
  return self;
}

void
runn_explanation_free (RunnExplanation *self)
{
  g_free (self->label);
  g_clear_pointer (&self->value, runn_value_unref);
  g_ptr_array_unref (self->children);
  g_free (self);
}

/* Cuts what follows @start down to @limit bytes, between characters. */
static void
cut (GString *out, gsize start, gsize limit)
{
  if (out->len - start <= limit)
    return;
  g_string_truncate (out,
                     g_utf8_find_prev_char (out->str, out->str + start + limit + 1) - out->str);
  g_string_append (out, "…");
}

static void
append_value (GString *out, RunnValue *value, gsize limit)
{
  gsize start = out->len;
  if (runn_value_is (value, RUNN_VALUE_DURATION) || runn_value_is (value, RUNN_VALUE_TIME) ||
      runn_value_is (value, RUNN_VALUE_DOUBLE))
    runn_format_text (out, value);
  else
    runn_json_write (out, value, RUNN_JSON_SORT_KEYS, NULL);
  cut (out, start, limit);
}

static void
append_diff (GString *out, const char *text, const char *margin, gsize limit)
{
  for (guint count = 0; *text != '\0'; count++)
    {
      g_string_append_printf (out, "\n%s", margin);
      if (count == MOST_DIFF_LINES)
        {
          g_string_append (out, "…");
          return;
        }
      gsize start = out->len, length = strcspn (text, "\n");
      g_string_append_len (out, text, (gssize) length);
      cut (out, start, limit);
      text += length + (text[length] == '\n');
    }
}

static void
append_line (const RunnExplanation *self, GString *out, const char *margin, gsize limit)
{
  g_string_append (out, self->label);
  if (self->note != NULL)
    g_string_append_printf (out, " => [%s]", self->note);
  else if (self->is_diff && runn_value_is (self->value, RUNN_VALUE_STRING))
    append_diff (out, runn_value_get_string (self->value), margin, limit);
  else if (self->value != NULL)
    {
      g_string_append (out, " => ");
      append_value (out, self->value, limit);
    }
  g_string_append_c (out, '\n');
}

static void
append_children (const RunnExplanation *self, GString *out, const char *margin, gsize limit)
{
  for (guint i = 0; i < self->children->len; i++)
    {
      const RunnExplanation *child = g_ptr_array_index (self->children, i);
      gboolean is_last = i == self->children->len - 1;
      g_autofree char *inner = g_strconcat (margin, is_last ? "    " : "│   ", NULL);
      g_string_append_printf (out, "%s%s", margin, is_last ? "└── " : "├── ");
      append_line (child, out, inner, limit);
      append_children (child, out, inner, limit);
    }
}

void
runn_explanation_format (const RunnExplanation *self, GString *out, gsize value_limit)
{
  gboolean is_plain_verdict = self->value == NULL || runn_value_is (self->value, RUNN_VALUE_BOOL);
  if (self->children->len > 0 && is_plain_verdict)
    g_string_append_printf (out, "%s\n", self->label);
  else
    append_line (self, out, "", value_limit);
  if (self->children->len > 0)
    g_string_append (out, "│\n");
  append_children (self, out, "", value_limit);
}
