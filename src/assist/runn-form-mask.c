#include "config.h"

#include "runn-form.h"

#include "runn-expr.h"
#include "runn-interpolate.h"
#include "runn-mask-private.h"
#include "runn-tree.h"

/* `{{ token }}` and `${TOKEN}` only say where a secret is; `${TOKEN:-text}` may spell one out. */
static RunnValue *
resolve_cb (RunnValue *string, gboolean is_key, gpointer environment)
{
  const char *text = runn_value_get_string (string);
  if (is_key || (strstr (text, "{{") == NULL && strstr (text, "${") == NULL))
    return runn_value_ref (string);
  RunnValue *resolved = strstr (text, "{{") == NULL
                            ? runn_interpolate (text, RUNN_YAML_SINGLE_QUOTED, environment, NULL)
                            : NULL;
  return resolved != NULL ? resolved : runn_value_null ();
}

static RunnValue *
look_up_cb (RunnValue *name, gpointer names)
{
  return runn_map_lookup (names, name);
}

static void
add_secret (RunnMask *mask, RunnValue *source, RunnValue *names)
{
  static const RunnEvalHost host = { .look_up = look_up_cb };
  if (!runn_value_is (source, RUNN_VALUE_STRING))
    return;
  g_autoptr (RunnExpr) expr = runn_expr_new (runn_value_get_string (source), -1, 0);
  g_auto (RunnEval) eval = { .host = &host, .user_data = names };
  g_autoptr (RunnValue) secret = runn_expr_evaluate (expr, &eval, NULL, NULL);
  if (!runn_value_is_nothing (secret))
    runn_mask_add (mask, secret, runn_value_get_string (source));
}

RunnMask *
runn_form_new_mask (RunnYaml *yaml, RunnValue *environment)
{
  g_autoptr (RunnValue) book =
      runn_tree_rewrite_strings (runn_yaml_get_root (yaml)->value, resolve_cb, environment);
  g_autoptr (RunnValue) names =
      runn_map_new (RUNN_ROLE_NONE, "vars", runn_value_ref_if_set (runn_map_get (book, "vars")),
                    "env", runn_value_ref (environment), NULL);
  RunnMask *mask = runn_mask_new ();
  RunnValue *secrets = runn_map_get (book, "secrets");
  add_secret (mask, secrets, names);
  for (gsize i = 0; runn_value_is (secrets, RUNN_VALUE_LIST) && i < runn_value_get_length (secrets);
       i++)
    add_secret (mask, runn_list_get (secrets, i), names);
  runn_mask_add_credentials_in (mask, book);
  return mask;
}
