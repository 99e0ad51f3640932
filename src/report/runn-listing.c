#include "config.h"

#include "runn-listing.h"

#include "runn-mask.h"

static RunnValue *
new_text (const char *text)
{
  return text != NULL && *text != '\0' ? runn_value_new_string (text, -1) : NULL;
}

static RunnValue *
look_up (RunnValue *name, gpointer names)
{
  return runn_map_lookup (names, name);
}

/* Nothing runs, so these are the secrets that `${NAME}` can have put into the runbook's text. */
static void
add_secrets (RunnMask *mask, const RunnBook *book, RunnValue *environment)
{
  static const RunnEvalHost host = { .look_up = look_up };

  for (guint i = 0; i < book->secrets->len; i++)
    {
      RunnExpr *expr = book->secrets->pdata[i];
      g_autoptr (RunnValue) names =
          runn_map_new (RUNN_ROLE_NONE, "vars", runn_value_ref (book->vars), "env",
                        runn_value_ref (environment), NULL);
      g_auto (RunnEval) eval = { .host = &host, .user_data = names };
      g_autoptr (RunnValue) secret = runn_expr_evaluate (expr, &eval, NULL, NULL);

      if (secret != NULL)
        runn_mask_add (mask, secret, runn_expr_get_source (expr));
    }
}

static RunnValue *
new_masked (RunnMask *mask, const char *text)
{
  g_autofree char *masked = runn_mask_text (mask, text, RUNN_MASK_AS_STARS);
  return new_text (masked);
}

/* What the list shows of a runbook. */
static RunnValue *
describe (const RunnPlanEntry *entry, RunnMask *mask)
{
  const RunnBook *book = entry->book;
  RunnExpr *condition = book->condition.expr;
  g_auto (RunnBuilder) labels = RUNN_BUILDER_INIT;

  for (char **label = book->labels; label != NULL && *label != NULL; label++)
    runn_builder_add (
        &labels, runn_value_new_string_take (runn_mask_text (mask, *label, RUNN_MASK_AS_STARS)));

  /* clang-format off */
  return runn_map_new (RUNN_ROLE_RECORD,
                       "id", new_text (entry->id),
                       "desc", new_masked (mask, book->desc),
                       "labels", labels.length > 0 ? runn_builder_end_list (&labels) : NULL,
                       "if", condition != NULL ? new_masked (mask, runn_expr_get_source (condition)) : NULL,
                       "steps_count", runn_value_new_integer (book->steps->len),
                       "path", new_text (book->path),
                       NULL);
  /* clang-format on */
}

RunnValue *
runn_listing_new (const RunnPlan *plan, RunnValue *environment)
{
  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  g_autoptr (RunnMask) mask = runn_mask_new ();

  for (guint i = 0; i < plan->entries->len; i++)
    add_secrets (mask, ((RunnPlanEntry *) plan->entries->pdata[i])->book, environment);
  for (guint i = 0; i < plan->entries->len; i++)
    runn_builder_add (&items, describe (plan->entries->pdata[i], mask));
  return runn_builder_end_list (&items);
}
