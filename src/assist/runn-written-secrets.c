#include "config.h"

#include "runn-written-secrets.h"

#include "runn-checker.h"
#include "runn-format.h"
#include "runn-interpolate.h"
#include "runn-mask-private.h"
#include "runn-tree.h"
#include "runn-vars.h"

#define MAX_INCLUDE_DEPTH 8

typedef struct
{
  RunnMask *mask;
  RunnValue *environment;
  RunnLoader *loader; /* NULL to read no file */
  GHashTable *seen;   /* the included files, each with its vars */
  guint depth;
} Walk;

/* `{{ token }}` and `${TOKEN}` only say where a secret is; `${TOKEN:-text}` may spell one out. */
static RunnValue *
resolve_cb (RunnValue *string, gboolean is_key, gpointer environment)
{
  const char *text = runn_value_get_string (string);
  if (is_key || !runn_text_has_placeholder (text))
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

static RunnValue *
evaluate (const char *source, gssize length, RunnValue *names)
{
  static const RunnEvalHost host = { .look_up = look_up_cb };
  g_autoptr (RunnExpr) expr = runn_expr_new (source, length, 0);
  g_auto (RunnEval) eval = { .host = &host, .user_data = names };
  RunnValue *value = runn_expr_evaluate (expr, &eval, NULL, NULL);
  return value != NULL ? value : runn_value_null ();
}

/* A var that is just `{{ vars.token }}` hands that value on. */
static RunnValue *
expand_cb (RunnValue *string, gboolean is_key, gpointer names)
{
  const char *text = runn_value_get_string (string);
  if (!is_key && g_str_has_prefix (text, "{{") && g_str_has_suffix (text, "}}"))
    return evaluate (text + 2, (gssize) strlen (text) - 4, names);
  return resolve_cb (string, is_key, runn_map_get (names, "env"));
}

/* Takes the files one by one, lest a missing one hide the secrets of the rest. */
static RunnValue *
expand_vars (Walk *walk, RunnValue *written, RunnValue *names, const RunnBook *home)
{
  if (!runn_value_is (written, RUNN_VALUE_MAP))
    return runn_value_empty_map ();
  g_autoptr (RunnValue) vars = runn_tree_rewrite_strings (written, expand_cb, names);
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (vars); i++)
    {
      RunnValue *key = runn_map_get_key (vars, i);
      g_autoptr (RunnValue) one = runn_map_with_entry (
          runn_value_empty_map (), key, runn_value_ref (runn_map_get_value (vars, i)));
      g_autoptr (GError) error = NULL;
      g_autoptr (RunnValue) read =
          walk->loader
              ? runn_vars_read_files (one, walk->loader, home->directory, NULL, NULL, &error)
              : NULL;
      runn_builder_put_entry (&builder, key,
                              runn_value_ref (runn_map_get_value (read ? read : one, 0)));
    }
  return runn_builder_end_map (&builder);
}

static gsize
count_items (RunnValue *value)
{
  return runn_value_is (value, RUNN_VALUE_LIST) || runn_value_is (value, RUNN_VALUE_MAP)
             ? runn_value_get_length (value)
             : 0;
}

static RunnValue *
get_item (RunnValue *value, gsize index)
{
  return runn_value_is (value, RUNN_VALUE_MAP) ? runn_map_get_value (value, index)
                                               : runn_list_get (value, index);
}

static void
add_secret (RunnMask *mask, RunnValue *source, RunnValue *names)
{
  if (!runn_value_is (source, RUNN_VALUE_STRING))
    return;
  g_autoptr (RunnValue) secret = evaluate (runn_value_get_string (source), -1, names);
  if (!runn_value_is_nothing (secret))
    runn_mask_add (mask, secret, runn_value_get_string (source));
}

static void add_include (Walk *walk, RunnValue *include, RunnValue *names, const RunnBook *home);

/* @parent, the names that the caller sees, and @given, the vars that it sets, may be NULL. */
static void
add_book (Walk *walk, RunnValue *book, RunnValue *parent, RunnValue *given, const RunnBook *home)
{
  g_autoptr (RunnValue) outer =
      runn_map_new (RUNN_ROLE_NONE, "env", runn_value_ref (walk->environment), "parent",
                    runn_value_ref_if_set (parent), NULL);
  g_autoptr (RunnValue) own = expand_vars (walk, runn_map_get (book, "vars"), outer, home);
  g_autoptr (RunnValue) names =
      runn_map_with (outer, "vars", given ? runn_vars_with_all (own, given) : runn_value_ref (own));

  RunnValue *secrets = runn_map_get (book, "secrets");
  add_secret (walk->mask, secrets, names);
  for (gsize i = 0; i < count_items (secrets); i++)
    add_secret (walk->mask, get_item (secrets, i), names);

  RunnValue *steps = runn_map_get (book, "steps");
  walk->depth++;
  for (gsize i = 0; walk->depth <= MAX_INCLUDE_DEPTH && i < count_items (steps); i++)
    add_include (walk, runn_map_get (get_item (steps, i), "include"), names, home);
  walk->depth--;
}

static void
add_included_file (Walk *walk,
                   const char *reference,
                   RunnValue *vars,
                   RunnValue *names,
                   const RunnBook *from)
{
  if (walk->loader == NULL || runn_loader_may_fetch (walk->loader, from, reference))
    return;
  g_autoptr (GError) error = NULL;
  g_autofree char *path = runn_loader_resolve (walk->loader, from, reference, &error);
  if (path == NULL)
    return;
  g_autofree char *file = g_canonicalize_filename (path, runn_loader_get_directory (walk->loader));
  g_autofree char *directory = g_path_get_dirname (file);
  RunnBook home = { .path = file, .file = file, .directory = directory };
  g_autoptr (RunnValue) given = expand_vars (walk, vars, names, &home);
  g_autoptr (RunnValue) listed = runn_value_to_text (given);
  if (!g_hash_table_add (walk->seen, g_strconcat (file, runn_value_get_string (listed), NULL)))
    return;

  g_autoptr (GBytes) contents = runn_loader_read (walk->loader, from, reference, &error);
  g_autoptr (RunnText) text = contents ? runn_text_new (file, contents) : NULL;
  g_autoptr (RunnYaml) yaml = text ? runn_yaml_read (text, NULL, NULL, &error) : NULL;
  if (yaml != NULL)
    add_book (walk, runn_yaml_get_root (yaml)->value, names, given, &home);
}

static void
add_include (Walk *walk, RunnValue *include, RunnValue *names, const RunnBook *home)
{
  RunnValue *path =
      runn_value_is (include, RUNN_VALUE_MAP) ? runn_map_get (include, "path") : include;
  if (runn_value_is (path, RUNN_VALUE_STRING))
    add_included_file (walk, runn_value_get_string (path), runn_map_get (include, "vars"), names,
                       home);
  else if (include != NULL)
    {
      g_autoptr (RunnValue) given = expand_vars (walk, runn_map_get (include, "vars"), names, home);
      add_book (walk, include, names, given, home);
    }
}

static void
add_yaml (Walk *walk, RunnYaml *yaml, const RunnBook *home)
{
  RunnValue *book = runn_yaml_get_root (yaml)->value;
  g_autoptr (RunnValue) resolved = runn_tree_rewrite_strings (book, resolve_cb, walk->environment);
  runn_mask_add_credentials_in (walk->mask, resolved);
  add_book (walk, book, NULL, NULL, home);
}

RunnMask *
runn_written_secrets_new (RunnYaml *yaml, RunnValue *environment)
{
  Walk walk = { .mask = runn_mask_new (), .environment = environment };
  add_yaml (&walk, yaml, NULL);
  return walk.mask;
}

void
runn_written_secrets_add (RunnMask *mask, RunnYaml *yaml, RunnLoader *loader)
{
  g_autofree char *file = g_strdup (runn_text_get_path (runn_yaml_get_text (yaml)));
  g_autofree char *directory = g_path_get_dirname (file);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  add_yaml (&(Walk){ mask, runn_loader_get_environment (loader), loader, seen, 0 }, yaml,
            &(RunnBook){ .path = file, .file = file, .directory = directory });
}

static void
add_scalar_lines (RunnMask *mask, RunnText *text, const RunnYamlNode *node)
{
  const char *data = runn_text_get_data (text);
  guint first, last;
  runn_text_locate (text, node->span.start, &first, NULL);
  runn_text_locate (text, node->span.end, &last, NULL);
  gboolean has_header = node->style == RUNN_YAML_LITERAL || node->style == RUNN_YAML_FOLDED;
  for (guint number = first + has_header; number <= last; number++)
    {
      RunnSpan line = runn_text_get_line (text, number);
      guint start = MAX (line.start + strspn (data + line.start, " \t"), node->span.start);
      guint end = MAX (start, MIN (line.end, node->span.end));
      g_autofree char *before = g_strndup (data + line.start, start - line.start);
      g_autofree char *part = g_strndup (data + start, end - start);
      runn_mask_add_credential (mask, before, part, end == line.end ? "\n" : "", "");
    }
}

static gboolean
is_disguised_secret (RunnMask *mask, RunnText *text, const RunnYamlNode *node)
{
  const char *value = runn_node_get_text (node);
  g_autofree char *masked = runn_mask_text (mask, value, RUNN_MASK_AS_DOTS);
  return g_str_equal (g_strstrip (masked), RUNN_MASK_DOTS) &&
         g_strstr_len (runn_text_get_data (text) + node->span.start,
                       node->span.end - node->span.start, value) == NULL;
}

static void
find_disguised (RunnMask *mask, RunnText *text, const RunnYamlNode *node, GHashTable *seen)
{
  if (node->is_alias || !g_hash_table_add (seen, (gpointer) node))
    return;
  if (is_disguised_secret (mask, text, node))
    add_scalar_lines (mask, text, node);
  for (guint i = 0; i < node->length; i++)
    find_disguised (mask, text, node->children[i], seen);
}

void
runn_written_secrets_add_spellings (RunnMask *mask, RunnYaml *yaml)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  if (!runn_mask_is_empty (mask))
    find_disguised (mask, runn_yaml_get_text (yaml), runn_yaml_get_root (yaml), seen);
}
