#include "config.h"

#include "runn-preview.h"

#include "runn-hole.h"
#include "runn-json.h"
#include "runn-mask-private.h"
#include "runn-vars.h"

static GStrv
add_holes (RunnPreview *self, GStrv environment_take, GBytes *contents)
{
  g_autoptr (GString) text =
      g_string_new_len (g_bytes_get_data (contents, NULL), (gssize) g_bytes_get_size (contents));
  g_autoptr (GRegex) mention =
      g_regex_new ("(?|\\$\\{([A-Za-z]\\w*)\\}|\\benv\\.([A-Za-z]\\w*))", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (mention, text->str, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *name = g_match_info_fetch (match, 1);
      g_autofree char *with_default = g_strconcat ("${", name, ":-", NULL);
      g_autofree char *hole = runn_hole_new (RUNN_HOLE_VARIABLE, name);
      if (g_environ_getenv (environment_take, name) != NULL ||
          strstr (text->str, with_default) != NULL)
        continue;
      environment_take = g_environ_setenv (environment_take, name, hole, TRUE);
      self->has_holes = TRUE;
    }
  return environment_take;
}

gboolean
runn_preview_init (RunnPreview *self,
                   const RunnLoaderOptions *options,
                   const char *path,
                   GError **error)
{
  g_autofree char *file = g_canonicalize_filename (path, options->directory);
  g_autoptr (GBytes) contents = runn_source_read (options->source, file, error);
  if (contents == NULL)
    return FALSE;
  g_auto (GStrv) environment = add_holes (
      self,
      options->environment != NULL ? g_strdupv ((GStrv) options->environment) : g_get_environ (),
      contents);

  RunnLoaderOptions loading = *options;
  loading.environment = (const char *const *) environment;
  loading.scopes &= ~RUNN_SCOPE_READ_REMOTE;
  self->loader = runn_loader_new (&loading);
  self->book = runn_loader_load_root (self->loader, path, error);
  if (self->book == NULL)
    return FALSE;
  self->vars = runn_vars_read_files (self->book->vars, self->loader, self->book->directory, NULL,
                                     &self->book->vars_tree, error);
  return self->vars != NULL;
}

void
runn_preview_clear (RunnPreview *self)
{
  runn_value_replace (&self->vars, NULL);
  g_clear_pointer (&self->book, runn_book_unref);
  g_clear_pointer (&self->loader, runn_loader_unref);
}

static RunnValue *
look_up_cb (RunnValue *name, gpointer user_data)
{
  RunnPreview *self = user_data;
  const char *word = runn_value_get_string (name);
  if (g_str_equal (word, "vars"))
    return self->vars;
  if (g_str_equal (word, "env"))
    return runn_loader_get_environment (self->loader);
  self->has_met_unknown |= !g_strv_contains ((const char *[]){ "hash", "jwt", "url", NULL }, word);
  return NULL;
}

static const RunnEvalHost host = { .look_up = look_up_cb };

/* NULL if only a run can tell. A function may also have digested a hole beyond recognition. */
static RunnValue *
evaluate (RunnPreview *self, RunnExpr *expr)
{
  g_auto (RunnEval) eval = { .host = &host, .user_data = self };
  self->has_met_unknown = FALSE;
  g_autoptr (RunnValue) value = runn_expr_evaluate (expr, &eval, NULL, NULL);
  if (runn_value_is_nothing (value) || self->has_met_unknown ||
      (eval.log != NULL && eval.log->len > 0))
    return NULL;
  g_autofree char *text = runn_json_to_string (value, RUNN_JSON_COMPACT);
  if (self->has_holes && strchr (runn_expr_get_source (expr), '(') != NULL &&
      !runn_holes_exist (text))
    return NULL;
  return g_steal_pointer (&value);
}

static RunnValue *
hide_unknown_in_text (RunnPreview *self, const char *text)
{
  GString *out = g_string_new (NULL);
  for (const char *open, *close; (open = strstr (text, "{{")) && (close = strstr (open + 2, "}}"));
       text = close + 2)
    {
      g_autofree char *source = g_strstrip (g_strndup (open + 2, close - open - 2));
      g_autoptr (RunnExpr) expr = runn_expr_new (source, -1, RUNN_EXPR_IN_TEMPLATE);
      g_autoptr (RunnValue) value = evaluate (self, expr);
      g_string_append_len (out, text, (value != NULL ? close + 2 : open) - text);
      if (value == NULL)
        runn_hole_append (out, RUNN_HOLE_EXPRESSION, source);
    }
  return runn_value_new_from_gstring (g_string_append (out, text));
}

static RunnValue *
hide_unknown_cb (RunnValue *string, gboolean is_key, gpointer self)
{
  const char *text = runn_value_get_string (string);
  return strstr (text, "{{") != NULL ? hide_unknown_in_text (self, text) : runn_value_ref (string);
}

RunnValue *
runn_preview_expand (RunnPreview *self, RunnValue *tree)
{
  g_autoptr (RunnValue) known = runn_tree_rewrite_strings (tree, hide_unknown_cb, self);
  g_autoptr (RunnTemplate) template = runn_template_new (known, RUNN_TEMPLATE_TREE);
  g_auto (RunnEval) eval = { .host = &host, .user_data = self };
  RunnValue *expanded = runn_template_expand (template, &eval, NULL, NULL);
  return expanded != NULL ? expanded : g_steal_pointer (&known);
}

static RunnValue *
drop_hole_cb (RunnValue *string, gboolean is_key, gpointer user_data)
{
  return !is_key && runn_holes_exist (runn_value_get_string (string)) ? runn_value_null ()
                                                                      : runn_value_ref (string);
}

RunnMask *
runn_preview_new_mask (RunnPreview *self)
{
  RunnMask *mask = runn_mask_new ();
  runn_mask_set_environment (mask, runn_loader_get_environment (self->loader));
  for (guint i = 0; i < self->book->secrets->len; i++)
    {
      RunnExpr *expr = self->book->secrets->pdata[i];
      g_auto (RunnEval) eval = { .host = &host, .user_data = self };
      g_autoptr (RunnValue) value = runn_expr_evaluate (expr, &eval, NULL, NULL);
      g_autoptr (RunnValue) secret =
          value == NULL ? NULL : runn_tree_rewrite_strings (value, drop_hole_cb, NULL);
      if (!runn_value_is_nothing (secret))
        runn_mask_add (mask, secret, runn_expr_get_source (expr));
    }
  return mask;
}
