#include "config.h"

#include "runn-inspection.h"

#include "runn-error.h"
#include "runn-event-private.h"
#include "runn-mask-private.h"

gboolean
runn_event_is_recorded (RunnEvent *self)
{
  return self->is_recorded;
}

gboolean
runn_event_has_store (RunnEvent *self)
{
  return self->store != NULL;
}

static RunnValue *
select_variables (RunnValue *store)
{
  static const char *const others[] = { "steps", "current", "previous", "included",
                                        "runn",  "env",     NULL };
  g_auto (RunnBuilder) variables = RUNN_BUILDER_INIT;
  for (gsize i = 0; store != NULL && i < runn_value_get_length (store); i++)
    if (!g_strv_contains (others, runn_value_get_string (runn_map_get_key (store, i))))
      runn_builder_put_entry (&variables, runn_map_get_key (store, i),
                              runn_value_ref (runn_map_get_value (store, i)));
  return runn_builder_end_map (&variables);
}

RunnValue *
runn_event_dup_variables (RunnEvent *self, RunnMaskStyle style)
{
  g_autoptr (RunnValue) variables = select_variables (self->store);
  return runn_mask_value (self->mask, variables, style);
}

GStrv
runn_event_dup_changed_names (RunnEvent *self)
{
  g_autoptr (RunnValue) variables = select_variables (self->store);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  for (gsize i = 0; self->store_before != NULL && i < runn_value_get_length (variables); i++)
    {
      RunnValue *key = runn_map_get_key (variables, i);
      RunnValue *before = runn_map_lookup (self->store_before, key);
      if (!g_str_equal (runn_value_get_string (key), "i") &&
          (before == NULL || !runn_value_equal (before, runn_map_get_value (variables, i))))
        g_strv_builder_add (names, runn_value_get_string (key));
    }
  return g_strv_builder_end (names);
}

void
runn_event_append_output (RunnEvent *self, GString *out)
{
  g_autoptr (GString) text = g_string_new_len (g_bytes_get_data (self->output, NULL),
                                               (gssize) g_bytes_get_size (self->output));
  if (!runn_mask_is_empty (self->mask))
    g_string_replace (text, RUNN_MASK_STARS, RUNN_MASK_DOTS, 0);
  g_string_append_len (out, text->str, (gssize) text->len);
}

typedef struct
{
  RunnEvent *event;
  RunnLoader *loader;
  RunnValue *redeemed; /* the names that have been taken out of the vault */
  gboolean has_read_env;
} Scope;

static RunnValue *
look_up (RunnValue *name, gpointer user_data)
{
  Scope *scope = user_data;
  const char *word = runn_value_get_string (name);
  RunnValue *value = runn_map_lookup (scope->event->store, name);
  guint levels = g_str_equal (word, "steps")
                     ? 2
                     : g_str_equal (word, "current") || g_str_equal (word, "previous");
  scope->has_read_env |= g_str_equal (word, "env");
  if (value == NULL || levels == 0)
    return value;

  if (runn_map_lookup (scope->redeemed, name) == NULL)
    runn_value_replace (&scope->redeemed,
                        runn_map_with_entry (scope->redeemed, name,
                                             runn_vault_get (scope->event->vault, value, levels)));
  return runn_map_lookup (scope->redeemed, name);
}

static RunnValue *
read_file (const char *path, gpointer user_data, GError **error)
{
  const Scope *scope = user_data;
  if (scope->loader != NULL)
    return runn_loader_read_text (scope->loader, scope->event->trail->book, path, error);
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_EVAL, "files cannot be read here");
  return NULL;
}

static gboolean
holds_stand_in (RunnValue *value)
{
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  if (runn_value_is (value, RUNN_VALUE_STRING))
    return strstr (runn_value_get_string (value), runn_mask_get_stand_in (RUNN_MASK_AS_DOTS)) !=
           NULL;
  for (gsize i = 0;
       (is_map || runn_value_is (value, RUNN_VALUE_LIST)) && i < runn_value_get_length (value); i++)
    if (holds_stand_in (is_map ? runn_map_get_value (value, i) : runn_list_get (value, i)))
      return TRUE;
  return FALSE;
}

/* A value that only holds a secret can still be looked at, with dots in that place. */
static gboolean
is_stand_in (RunnValue *value)
{
  return runn_value_is (value, RUNN_VALUE_STRING) &&
         g_str_equal (runn_value_get_string (value), runn_mask_get_stand_in (RUNN_MASK_AS_DOTS));
}

static gboolean
reads_stand_in (const RunnExplanation *part)
{
  for (guint i = 0; i < part->children->len; i++)
    {
      const RunnExplanation *operand = part->children->pdata[i];
      if (holds_stand_in (operand->value) || reads_stand_in (operand))
        return TRUE;
    }
  return FALSE;
}

RunnEvaluation *
runn_event_evaluate (RunnEvent *self, const char *source, RunnLoader *loader, RunnMaskStyle style)
{
  static const RunnEvalHost host = { .look_up = look_up, .read_file = read_file };
  Scope scope = { self, loader, runn_value_empty_map (), FALSE };
  g_auto (RunnEval) eval = { .host = &host, .user_data = &scope };
  g_autoptr (RunnExpr) expr = runn_expr_new (source, -1, RUNN_EXPR_BARE);
  g_autoptr (GError) error = NULL;
  RunnEvaluation *result = g_new0 (RunnEvaluation, 1);

  g_autoptr (RunnValue) value = runn_expr_evaluate (expr, &eval, &result->error_span, &error);
  g_autoptr (RunnExplanation) explanation = runn_expr_explain (expr, &eval);
  result->value = runn_mask_value (self->mask, value, style);
  result->error = error == NULL ? NULL : runn_mask_text (self->mask, error->message, style);
  result->explanation =
      explanation == NULL ? NULL : runn_event_mask_explanation (self, explanation, style);
  result->is_unknown = self->is_recorded && explanation != NULL &&
                       (scope.has_read_env || reads_stand_in (explanation) ||
                        (explanation->children->len == 0 && is_stand_in (value)));
  runn_value_unref (scope.redeemed);
  return result;
}

void
runn_evaluation_free (RunnEvaluation *self)
{
  g_clear_pointer (&self->value, runn_value_unref);
  g_clear_pointer (&self->explanation, runn_explanation_free);
  g_free (self->error);
  g_free (self);
}

RunnValue *
runn_event_reveal (RunnEvent *self, RunnEventPart part, RunnValue *path)
{
  RunnValue *parts[] = { self->exchange.arguments, self->exchange.details, self->exchange.record,
                         self->store };
  g_autoptr (RunnValue) root =
      self->is_recorded ? NULL : runn_vault_get (self->vault, parts[part], 1);
  RunnValue *value = root;
  for (gsize i = 0; value != NULL && i < runn_value_get_length (path); i++)
    {
      RunnValue *member = runn_list_get (path, i);
      RunnInteger index;
      if (runn_value_is (member, RUNN_VALUE_STRING))
        value = runn_map_lookup (value, member);
      else if (runn_value_is (value, RUNN_VALUE_LIST) && runn_value_get_whole (member, &index) &&
               index >= 0 && index < runn_value_get_length (value))
        value = runn_list_get (value, (gsize) index);
      else
        value = NULL;
    }
  gboolean is_scalar = value != NULL && !runn_value_is (value, RUNN_VALUE_LIST) &&
                       !runn_value_is (value, RUNN_VALUE_MAP);
  return is_scalar ? runn_value_ref (value) : NULL;
}
