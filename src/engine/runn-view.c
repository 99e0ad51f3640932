#include "config.h"

#include "runn-pass.h"

#include "runn-cookie-jar.h"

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
put_all (RunnBuilder *builder, RunnValue *map)
{
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    runn_builder_put_entry (builder, runn_map_get_key (map, i),
                            runn_value_ref (runn_map_get_value (map, i)));
}

static void
put_if_set (RunnBuilder *builder, const char *key, RunnValue *value)
{
  if (!runn_value_is_nothing (value))
    runn_builder_put (builder, key, runn_value_ref (value));
}

static void
put_store (RunnBuilder *builder, RunnPass *pass)
{
  put_all (builder, pass->store.names);
  put_if_set (builder, "vars", pass->store.vars);
  put_if_set (builder, "steps", pass->store.steps);
  put_if_set (builder, "env", runn_loader_get_environment (pass->suite->loader));
  put_if_set (builder, "cookies", get_cookies (pass));
}

RunnValue *
runn_pass_to_record (RunnPass *self)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  put_store (&builder, self);
  return runn_value_with_role (runn_builder_end_map (&builder), RUNN_ROLE_INCLUDE);
}

RunnValue *
runn_view_to_map (const RunnView *self)
{
  RunnPass *pass = self->pass;
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  put_all (&builder, runn_suite_get_functions (pass->suite));
  put_all (&builder, pass->groups);
  put_store (&builder, pass);
  put_if_set (&builder, "i", self->round);
  put_if_set (&builder, "parent", pass->parent);
  put_if_set (&builder, "needs", pass->needs);
  put_if_set (&builder, "runn", runn_suite_get_runn (pass->suite, pass->book));
  return runn_value_with_role (runn_builder_end_map (&builder), RUNN_ROLE_INCLUDE);
}

static RunnValue *
look_up (RunnValue *name, gpointer view)
{
  return runn_view_look_up (view, name);
}

static RunnValue *
read_file (const char *path, gpointer view, GError **error)
{
  return runn_view_read_file (view, path, error);
}

RunnValue *
runn_view_read_file (const RunnView *self, const char *path, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GBytes) contents =
      runn_loader_read (self->pass->suite->loader, self->pass->book, path, &failure);
  if (contents != NULL)
    return runn_value_new_string (g_bytes_get_data (contents, NULL),
                                  (gssize) g_bytes_get_size (contents));
  if (g_error_matches (failure, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    return runn_value_null ();
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

void
runn_view_note_secrets (const RunnView *self)
{
  static const RunnEvalHost host = { .look_up = look_up, .read_file = read_file };
  GPtrArray *secrets = self->pass->book->secrets;
  for (guint i = 0; i < secrets->len; i++)
    {
      g_auto (RunnEval) eval = { .host = &host, .user_data = (gpointer) self };
      g_autoptr (RunnValue) secret = runn_expr_evaluate (secrets->pdata[i], &eval, NULL, NULL);
      if (secret != NULL)
        runn_mask_add (self->pass->suite->mask, secret, runn_expr_get_source (secrets->pdata[i]));
    }
}
