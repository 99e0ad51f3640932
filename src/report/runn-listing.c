#include "config.h"

#include "runn-listing.h"

#include "runn-fields.h"

static RunnValue *
look_up (RunnValue *name, gpointer names)
{
  return runn_map_lookup (names, name);
}

void
runn_listing_add_secrets (RunnMask *mask, const RunnBook *book, RunnValue *environment)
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

/* What the list shows of a runbook. */
static RunnValue *
describe (const RunnPlanEntry *entry, RunnMask *mask)
{
  const RunnBook *book = entry->book;
  RunnExpr *condition = book->condition.expr;

  /* clang-format off */
  return runn_map_new (RUNN_ROLE_RECORD,
                       "id", runn_field_new_text (entry->id),
                       "desc", runn_field_new_masked (mask, book->desc),
                       "labels", runn_field_new_labels (mask, book->labels),
                       "if", condition != NULL ? runn_field_new_masked (mask, runn_expr_get_source (condition)) : NULL,
                       "steps_count", runn_value_new_integer (book->steps->len),
                       "path", runn_field_new_text (book->path),
                       NULL);
  /* clang-format on */
}

RunnValue *
runn_listing_new (const RunnPlan *plan, RunnValue *environment)
{
  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  g_autoptr (RunnMask) mask = runn_mask_new ();

  for (guint i = 0; i < plan->entries->len; i++)
    runn_listing_add_secrets (mask, ((RunnPlanEntry *) plan->entries->pdata[i])->book, environment);
  for (guint i = 0; i < plan->entries->len; i++)
    runn_builder_add (&items, describe (plan->entries->pdata[i], mask));
  return runn_builder_end_list (&items);
}
