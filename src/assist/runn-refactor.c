#include "config.h"

#include "runn-refactor-private.h"

#include <glib/gi18n.h>

#include "runn-book-private.h"
#include "runn-syntax.h"

gpointer
runn_refactor_refuse (const RunnOutline *outline,
                      RunnSpan span,
                      GError **error,
                      const char *format,
                      ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  runn_set_error_at (error, RUNN_ERROR_INVALID, runn_yaml_get_text (outline->yaml), span, "%s",
                     message);
  return NULL;
}

const RunnOutlineBook *
runn_refactor_find_book (const RunnOutline *outline, RunnValue *path, GError **error)
{
  for (guint i = 0; i < outline->books->len; i++)
    {
      const RunnOutlineBook *book = outline->books->pdata[i];
      if (path == NULL || runn_value_equal (book->path, path))
        return book;
    }
  return runn_refactor_refuse (outline, (RunnSpan){ 0 }, error,
                               _("there is no such inline include"));
}

RunnValue *
runn_refactor_find_step (const RunnOutline *outline,
                         const RunnOutlineBook *book,
                         guint step,
                         GError **error)
{
  if (book->steps == NULL || step >= book->steps->length)
    return runn_refactor_refuse (outline, book->node->span, error, _("there is no step %u"), step);
  g_autoptr (RunnValue) steps = runn_edit_path_with_key (book->path, "steps");
  return book->steps->kind == RUNN_YAML_LIST
             ? runn_edit_path_with_index (steps, step)
             : runn_list_with_appended (steps, runn_value_ref (book->steps->keys[step]->value));
}

gboolean
runn_refactor_is_word (const char *name)
{
  g_autoptr (GArray) tokens = runn_tokenize (name, strlen (name), RUNN_EXPR_BARE);
  const RunnToken *only = (RunnToken *) (gpointer) tokens->data;
  return tokens->len == 1 && only->kind == RUNN_TOKEN_NAME && strchr (name, '$') == NULL &&
         only->span.end - only->span.start == strlen (name) && !g_str_equal (name, "null");
}

char *
runn_refactor_find_free_key (const RunnYamlNode *map, const char *base)
{
  char *key = g_strdup (base);
  for (guint number = 2; map != NULL && runn_map_get (map->value, key) != NULL; number++)
    {
      g_free (key);
      key = g_strdup_printf ("%s%u", base, number);
    }
  return key;
}

gboolean
runn_refactor_check_syntax (const RunnOutline *outline, const char *word, GError **error)
{
  for (guint i = 0; i < outline->sites->len; i++)
    {
      const RunnSite *site = &g_array_index (outline->sites, RunnSite, i);
      if (runn_expr_get_root (site->expr) == NULL &&
          strstr (runn_expr_get_source (site->expr), word) != NULL)
        return runn_refactor_refuse (
            outline, site->span, error,
            _("this expression may refer to `%s`, but has a syntax error; mend it first"), word) !=
            NULL;
    }
  return TRUE;
}

static gboolean
is_reserved (RunnReferentKind kind, const char *name)
{
  static const char *const runners[] = { "include", "exec", "runner", NULL };
  if (kind == RUNN_REFERENT_RUNNER)
    return g_strv_contains (runn_step_keys, name) || g_strv_contains (runners, name);
  return kind == RUNN_REFERENT_BOUND && runn_references_is_reserved (name);
}

/* A bound name would hide a function, and a `let` would hide the bound name. */
static gboolean
has_local_or_call (const RunnNode *node, const char *name)
{
  if (node == NULL)
    return FALSE;
  gboolean has = (node->kind == RUNN_NODE_LET || node->kind == RUNN_NODE_CALL) &&
                 g_str_equal (runn_value_get_string (node->name), name);
  for (guint i = 0; !has && i < node->n_children; i++)
    has = has_local_or_call (node->children[i], name);
  return has;
}

static const RunnSpan *
find_clash (const RunnOutline *outline,
            GArray *references,
            const RunnReference *place,
            const char *name)
{
  for (guint i = 0; i < references->len; i++)
    {
      const RunnReference *other = &g_array_index (references, RunnReference, i);
      /* A new definition may well be the one that a use is waiting for. */
      gboolean is_awaited = place->name == NULL && other->form != RUNN_REFERENCE_DEFINITION;
      if (other->kind == place->kind && g_strcmp0 (other->name, name) == 0 && !is_awaited &&
          (other->book == place->book || other->kind == RUNN_REFERENT_RUNNER))
        return &other->span;
    }
  for (guint i = 0; place->kind == RUNN_REFERENT_BOUND && i < outline->sites->len; i++)
    {
      const RunnSite *site = &g_array_index (outline->sites, RunnSite, i);
      if (site->book == place->book && has_local_or_call (runn_expr_get_root (site->expr), name))
        return &site->span;
    }
  return NULL;
}

gboolean
runn_refactor_check_name (const RunnOutline *outline,
                          const RunnReference *place,
                          const char *name,
                          GError **error)
{
  g_autoptr (GArray) references = runn_references_collect (outline);
  const RunnSpan *clash = find_clash (outline, references, place, name);
  if (!runn_refactor_is_word (name))
    runn_refactor_refuse (
        outline, place->span, error,
        _("`%s` cannot be a name: use letters, digits and _, start with a letter, and avoid keywords such as `in`"),
           name);
  else if (is_reserved (place->kind, name) ||
           (place->kind == RUNN_REFERENT_BOUND &&
            runn_receiver_find_namespace (name) != RUNN_RECEIVER_NONE))
    runn_refactor_refuse (outline, place->span, error, _("`%s` is reserved"), name);
  else if (clash != NULL)
    runn_refactor_refuse (outline, *clash, error, _("the name `%s` is already in use"), name);
  else
    return TRUE;
  return FALSE;
}

gboolean
runn_refactor_rewrite (const RunnOutline *outline,
                       GArray *references,
                       RunnRewrite rewrite,
                       gconstpointer user_data,
                       RunnEdit *edit,
                       GError **error)
{
  g_autofree char *last = NULL;
  for (guint i = 0; i < references->len; i++)
    {
      const RunnReference *reference = &g_array_index (references, RunnReference, i);
      gboolean is_repeat = i > 0 && reference[-1].span.start == reference->span.start &&
                           reference[-1].span.end == reference->span.end;
      g_autofree char *before = last;
      last = rewrite (reference, user_data);
      if (is_repeat && g_strcmp0 (before, last) != 0)
        return runn_refactor_refuse (
            outline, reference->span, error,
            _("an alias repeats this reference in a place where it must not change alike; edit the text instead")) !=
            NULL;
      if (!is_repeat && last != NULL)
        runn_edit_replace (edit, reference->span, last);
    }
  return TRUE;
}

typedef struct
{
  const RunnReference *old;
  const char *name;
} Renaming;

static char *
rename_cb (const RunnReference *reference, gconstpointer user_data)
{
  const Renaming *renaming = user_data;
  return reference->name != NULL && runn_reference_has_same_referent (reference, renaming->old)
             ? g_strdup (renaming->name)
             : NULL;
}

/* A key that an alias repeats elsewhere would be renamed there too. */
static gboolean
check_key_is_unshared (RunnYaml *yaml, const Renaming *renaming, GError **error)
{
  static const char *const sections[] = { [RUNN_REFERENT_STEP] = "steps",
                                          [RUNN_REFERENT_VAR] = "vars",
                                          [RUNN_REFERENT_RUNNER] = "runners",
                                          [RUNN_REFERENT_NEED] = "needs" };
  const RunnReference *old = renaming->old;
  if (old->kind == RUNN_REFERENT_BOUND)
    return TRUE;
  g_autoptr (RunnValue) section = runn_edit_path_with_key (old->book->path, sections[old->kind]);
  g_autoptr (RunnValue) path = runn_edit_path_with_key (section, old->name);
  if (runn_edit_path_find (yaml, path) == NULL)
    return TRUE;
  const RunnYamlNode *map = runn_edit_path_find (yaml, section);
  if (map->is_alias)
    return runn_set_error_at (
        error, RUNN_ERROR_INVALID, runn_yaml_get_text (yaml), map->span,
        _("`%s` comes from an anchor, which other places may use; edit the text instead"),
           old->name);
  g_autoptr (RunnEdit) trial = runn_edit_rename_key (yaml, path, renaming->name, error);
  return trial != NULL;
}

static gboolean
is_defined (GArray *references, const RunnReference *wanted)
{
  for (guint i = 0; i < references->len; i++)
    {
      const RunnReference *reference = &g_array_index (references, RunnReference, i);
      if (reference->form == RUNN_REFERENCE_DEFINITION &&
          runn_reference_has_same_referent (reference, wanted))
        return TRUE;
    }
  return FALSE;
}

RunnEdit *
runn_refactor_rename (RunnYaml *yaml, guint offset, const char *name, GError **error)
{
  g_autoptr (RunnOutline) outline = runn_outline_new (yaml);
  g_autoptr (GArray) references = runn_references_collect (outline);
  const RunnReference *old = runn_references_find_at (references, offset);
  if (old == NULL || old->name == NULL)
    return runn_refactor_refuse (outline, (RunnSpan){ offset, offset }, error,
                                 _("there is no name of a step, var, bound value or runner here"));
  if (!is_defined (references, old))
    return runn_refactor_refuse (outline, old->span, error,
                                 _("`%s` is not defined in this file"), old->name);

  g_autoptr (RunnEdit) edit = runn_edit_new ();
  Renaming renaming = { old, name };
  if (g_str_equal (name, old->name) ||
      (runn_refactor_check_name (outline, old, name, error) &&
       runn_refactor_check_syntax (outline, old->name, error) &&
       check_key_is_unshared (yaml, &renaming, error) &&
       runn_refactor_rewrite (outline, references, rename_cb, &renaming, edit, error)))
    return g_steal_pointer (&edit);
  return NULL;
}
