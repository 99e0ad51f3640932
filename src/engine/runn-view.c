#include "config.h"

#include "runn-pass.h"

#include "runn-bindings.h"
#include "runn-cookie-jar.h"
#include "runn-vars.h"

static RunnValue *
get_cookies (RunnPass *pass)
{
  if (pass->described_jar != pass->store.cookies)
    {
      runn_value_replace (&pass->described_jar, runn_value_ref (pass->store.cookies));
      runn_value_replace (&pass->cookies, runn_cookie_jar_describe (pass->store.cookies));
    }
  return pass->cookies;
}

RunnValue *
runn_view_look_up (const RunnView *self, RunnValue *name)
{
  RunnPass *pass = self->pass;
  const char *word = runn_value_get_string (name);
  if (self->hides_store && !g_str_equal (word, "parent") && !g_str_equal (word, "env"))
    return NULL;
  if (g_str_equal (word, "current"))
    return self->current;
  if (g_str_equal (word, "vars"))
    return pass->store.vars;
  if (g_str_equal (word, "steps"))
    return pass->store.steps;
  if (g_str_equal (word, "i"))
    return self->round;
  if (self->outcome != NULL && g_str_equal (word, "outcome"))
    return self->outcome;

  RunnValue *bound = runn_map_lookup (pass->store.names, name);
  if (bound != NULL)
    return bound;
  if (g_str_equal (word, "previous"))
    return self->previous;
  if (g_str_equal (word, "env"))
    return runn_loader_get_environment (pass->suite->loader);
  if (g_str_equal (word, "parent"))
    return self->parent != NULL ? self->parent : pass->parent;
  if (g_str_equal (word, "included"))
    return runn_value_bool (pass->parent != NULL);
  if (g_str_equal (word, "needs"))
    return pass->needs;
  if (g_str_equal (word, "cookies"))
    return get_cookies (pass);
  if (g_str_equal (word, "runn"))
    return runn_suite_get_runn (pass->suite, pass->book);
  return runn_map_lookup (pass->groups, name);
}

static void
set_name (RunnValue **map, const char *name, RunnValue *value)
{
  if (!runn_value_is_nothing (value))
    runn_value_replace (map, runn_map_with (*map, name, runn_value_ref (value)));
}

static void
add_unbound (RunnValue **map, RunnValue *entries)
{
  for (gsize i = 0; i < runn_value_get_length (entries); i++)
    if (runn_map_lookup (*map, runn_map_get_key (entries, i)) == NULL)
      set_name (map, runn_value_get_string (runn_map_get_key (entries, i)),
                runn_map_get_value (entries, i));
}

/* It shares the bound names, so that its cost does not grow with their number. */
RunnValue *
runn_pass_to_record (RunnPass *self)
{
  RunnValue *map = runn_value_ref (self->store.names);
  set_name (&map, "vars", self->store.vars);
  set_name (&map, "steps", self->store.steps);
  set_name (&map, "env", runn_loader_get_environment (self->suite->loader));
  set_name (&map, "cookies", get_cookies (self));
  return runn_value_with_role (map, RUNN_ROLE_INCLUDE);
}

RunnValue *
runn_view_to_map (const RunnView *self)
{
  RunnPass *pass = self->pass;
  RunnValue *map = runn_pass_to_record (pass);
  add_unbound (&map, pass->groups);
  add_unbound (&map, runn_suite_get_functions (pass->suite));
  set_name (&map, "i", self->round);
  set_name (&map, "parent", pass->parent);
  set_name (&map, "needs", pass->needs);
  set_name (&map, "runn", runn_suite_get_runn (pass->suite, pass->book));
  return runn_value_with_role (map, RUNN_ROLE_INCLUDE);
}

static RunnValue *
look_up (RunnValue *name, gpointer view)
{
  return runn_view_look_up (view, name);
}

static RunnValue *
read_file (const char *path, gpointer view, GError **error)
{
  const RunnPass *pass = ((RunnView *) view)->pass;
  return runn_loader_read_text (pass->suite->loader, pass->book, path, error);
}

RunnEval
runn_view_new_eval (const RunnView *self)
{
  static const RunnEvalHost host = { .look_up = look_up, .read_file = read_file };
  return (RunnEval){ .host = &host, .user_data = (gpointer) self };
}

RunnValue *
runn_view_evaluate (const RunnView *self, RunnExpr *expr, GError **error)
{
  g_auto (RunnEval) eval = runn_view_new_eval (self);
  return runn_expr_evaluate (expr, &eval, NULL, error);
}

void
runn_view_note_secrets (const RunnView *self)
{
  GPtrArray *secrets = self->pass->book->secrets;
  for (guint i = 0; i < secrets->len; i++)
    {
      g_autoptr (RunnValue) secret = runn_view_evaluate (self, secrets->pdata[i], NULL);
      if (secret != NULL)
        runn_mask_add (self->pass->suite->mask, secret, runn_expr_get_source (secrets->pdata[i]));
    }
}

void
runn_view_foresee_names (const RunnView *self, const RunnStep *step)
{
  if (step->bind == NULL)
    return;
  g_auto (RunnEval) eval = runn_view_new_eval (self);
  RunnValue **names = &self->pass->store.names;
  runn_value_replace (names, runn_bindings_foresee (step->bind, *names, &eval));
}

RunnView
runn_view_hold (const RunnView *self)
{
  return (RunnView){ .pass = runn_pass_ref (self->pass),
                     .current = runn_value_ref_if_set (self->current),
                     .previous = runn_value_ref_if_set (self->previous),
                     .round = runn_value_ref_if_set (self->round) };
}

void
runn_view_release (RunnView *self)
{
  g_clear_pointer (&self->pass, runn_pass_unref);
  g_clear_pointer (&self->current, runn_value_unref);
  g_clear_pointer (&self->previous, runn_value_unref);
  g_clear_pointer (&self->round, runn_value_unref);
}

/* Its own record, or else that of the step before, is the only one that a view can be about. */
static RunnValue *
find_kept (RunnPass *pass, RunnValue *record, guint near)
{
  for (gssize i = near; record != NULL && i >= (gssize) near - 1; i--)
    if (runn_records_get (pass->store.steps, i) == record)
      return runn_value_ref (runn_records_get (pass->kept_steps, i));
  return runn_vault_put_entries (pass->suite->vault, record);
}

RunnValue *
runn_view_snapshot (const RunnView *self, const RunnStep *step)
{
  RunnPass *pass = self->pass;
  RunnSuite *suite = pass->suite;
  if (!suite->options.keeps_stores)
    return NULL;

  guint near = step != NULL ? step->index : pass->book->steps->len;
  g_autoptr (RunnValue) current = suite->vault == NULL ? runn_value_ref_if_set (self->current)
                                                       : find_kept (pass, self->current, near);
  g_autoptr (RunnValue) previous = suite->vault == NULL ? runn_value_ref_if_set (self->previous)
                                                        : find_kept (pass, self->previous, near);
  RunnValue *map = runn_vars_with_all (pass->store.names, pass->groups);
  set_name (&map, "vars", pass->store.vars);
  set_name (&map, "cookies", get_cookies (pass));
  set_name (&map, "i", self->round);
  set_name (&map, "needs", pass->needs);
  set_name (&map, "parent", pass->parent);
  set_name (&map, "steps", suite->vault == NULL ? pass->store.steps : pass->kept_steps);
  set_name (&map, "current", current);
  set_name (&map, "previous", previous);
  set_name (&map, "included", runn_value_bool (pass->parent != NULL));
  set_name (&map, "runn", suite->runn);
  set_name (&map, "env", runn_loader_get_environment (suite->loader));
  return runn_value_with_role (map, RUNN_ROLE_INCLUDE);
}
