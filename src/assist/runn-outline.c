#include "config.h"

#include "runn-outline.h"

#include "runn-book-private.h"
#include "runn-edit.h"
#include "runn-layout.h"

typedef struct
{
  RunnOutline *outline;
  const char *data;
  GHashTable *originals; /* from a string to the scalar that first holds it; made for an alias */
  const RunnOutlineBook *book;
  int step;
} Walker;

static void
note_originals (GHashTable *originals, const RunnYamlNode *node)
{
  if (node->is_alias)
    return;
  if (node->kind == RUNN_YAML_SCALAR)
    g_hash_table_insert (originals, node->value, (gpointer) node);
  for (guint i = 0; i < node->length; i++)
    {
      if (node->kind == RUNN_YAML_MAP)
        note_originals (originals, node->keys[i]);
      note_originals (originals, node->children[i]);
    }
}

static const RunnYamlNode *
find_original (Walker *self, const RunnYamlNode *node)
{
  if (!node->is_alias)
    return node;
  if (g_hash_table_size (self->originals) == 0)
    note_originals (self->originals, runn_yaml_get_root (self->outline->yaml));
  return g_hash_table_lookup (self->originals, node->value);
}

static gboolean
blank_out_variables (char *source)
{
  gboolean has_any = FALSE;
  for (char *at = source; (at = strstr (at, "${")) != NULL; has_any = TRUE)
    for (guint depth = 0; *at != '\0';)
      {
        char c = *at;
        *at++ = '_';
        depth += c == '{';
        if (c == '}' && --depth == 0)
          break;
      }
  return has_any;
}

static void
add_site (Walker *self, RunnSiteRole role, const RunnYamlNode *node, RunnSpan part)
{
  node = find_original (self, node);
  if (node == NULL)
    return;
  RunnSpan *map = g_hash_table_lookup (self->outline->maps, node);
  if (map == NULL)
    {
      map = runn_layout_map_scalar (self->data, node);
      g_hash_table_insert (self->outline->maps, (gpointer) node, map);
    }

  gsize length = part.end - part.start;
  g_autofree char *source = g_strndup (runn_value_get_string (node->value) + part.start, length);
  RunnSite site = { .role = role,
                    .book = self->book,
                    .step = self->step,
                    .node = node,
                    .part = part,
                    .span = runn_layout_locate_part (map, part),
                    .has_variables = blank_out_variables (source),
                    .map = map };
  site.expr = runn_expr_new (source, (gssize) length,
                             role >= RUNN_SITE_ARGUMENT ? RUNN_EXPR_IN_TEMPLATE : RUNN_EXPR_BARE);
  g_array_append_val (self->outline->sites, site);
}

static gboolean
is_string (const RunnYamlNode *node)
{
  return node != NULL && runn_value_is (node->value, RUNN_VALUE_STRING);
}

static void
add_bare (Walker *self, RunnSiteRole role, const RunnYamlNode *node)
{
  if (is_string (node) && runn_value_get_length (node->value) > 0)
    add_site (self, role, node, (RunnSpan){ 0, runn_value_get_length (node->value) });
}

static void
add_leaves (Walker *self, RunnSiteRole role, const RunnYamlNode *node)
{
  add_bare (self, role, node);
  for (guint i = 0; node != NULL && i < node->length; i++)
    add_leaves (self, role, node->children[i]);
}

static void
add_templates (Walker *self, RunnSiteRole role, const RunnYamlNode *node)
{
  if (node == NULL)
    return;
  for (guint i = 0; i < node->length; i++)
    {
      if (node->kind == RUNN_YAML_MAP)
        add_templates (self, role, node->keys[i]);
      add_templates (self, role, node->children[i]);
    }
  if (!is_string (node))
    return;
  const char *text = runn_value_get_string (node->value);
  const char *close = text;
  for (const char *open; (open = strstr (close, "{{")) != NULL; close += 2)
    {
      close = strstr (open + 2, "}}");
      if (close == NULL)
        return;
      add_site (self, role, node, (RunnSpan){ open + 2 - text, close - text });
    }
}

static void
add_control (Walker *self, const RunnYamlNode *owner)
{
  const RunnYamlNode *loop = runn_yaml_node_get (owner, "loop");
  add_bare (self, RUNN_SITE_IF, runn_yaml_node_get (owner, "if"));
  add_bare (self, RUNN_SITE_COUNT, is_string (loop) ? loop : runn_yaml_node_get (loop, "count"));
  add_bare (self, RUNN_SITE_UNTIL, runn_yaml_node_get (loop, "until"));
}

static void
add_bindings (Walker *self, const RunnYamlNode *bind)
{
  for (guint i = 0; bind != NULL && bind->kind == RUNN_YAML_MAP && i < bind->length; i++)
    {
      const char *target = runn_value_get_string (bind->keys[i]->value);
      const char *append = strstr (target, "[]");
      add_site (self, RUNN_SITE_BIND_TARGET, bind->keys[i],
                (RunnSpan){ 0, append != NULL ? (gsize) (append - target) : strlen (target) });
      add_leaves (self, RUNN_SITE_BIND, bind->children[i]);
    }
}

static gboolean
names_runner (const RunnYamlNode *step, guint index)
{
  const char *key = runn_value_get_string (step->keys[index]->value);
  return !g_strv_contains (runn_step_keys, key) ||
         (g_str_equal (key, "timeout") && step->children[index]->kind == RUNN_YAML_MAP);
}

const RunnYamlNode *
runn_outline_find_runner_key (const RunnYamlNode *step)
{
  for (guint i = 0; step->kind == RUNN_YAML_MAP && i < step->length; i++)
    if (names_runner (step, i))
      return step->keys[i];
  return NULL;
}

static void add_book (Walker *outer, const RunnYamlNode *node, RunnValue *path_take);

static void
add_include (Walker *self, const RunnYamlNode *include)
{
  if (runn_yaml_node_get (include, "steps") == NULL)
    {
      add_templates (self, RUNN_SITE_ARGUMENT, runn_yaml_node_get (include, "vars"));
      return;
    }
  const RunnYamlNode *steps = self->book->steps;
  g_autoptr (RunnValue) to_steps = runn_edit_path_with_key (self->book->path, "steps");
  g_autoptr (RunnValue) to_step = runn_list_with_appended (
      to_steps, steps->kind == RUNN_YAML_MAP ? runn_value_ref (steps->keys[self->step]->value)
                                             : runn_value_new_integer (self->step));
  add_book (self, include, runn_edit_path_with_key (to_step, "include"));
}

static void
add_step (Walker *self, const RunnYamlNode *step)
{
  add_control (self, step);
  for (guint i = 0; step->kind == RUNN_YAML_MAP && i < step->length; i++)
    if (g_str_equal (runn_value_get_string (step->keys[i]->value), "include"))
      add_include (self, step->children[i]);
    else if (names_runner (step, i))
      add_templates (self, RUNN_SITE_ARGUMENT, step->children[i]);

  const RunnYamlNode *dump = runn_yaml_node_get (step, "dump");
  add_bare (self, RUNN_SITE_DUMP, is_string (dump) ? dump : runn_yaml_node_get (dump, "expr"));
  add_templates (self, RUNN_SITE_ARGUMENT, runn_yaml_node_get (dump, "out"));
  add_bindings (self, runn_yaml_node_get (step, "bind"));
  add_bare (self, RUNN_SITE_TEST, runn_yaml_node_get (step, "test"));
}

static void
add_runners (Walker *self, const RunnYamlNode *runners)
{
  for (guint i = 0; runners != NULL && i < runners->length; i++)
    {
      const RunnYamlNode *runner = runners->children[i];
      const RunnYamlNode *params = runn_yaml_node_get (runner, "params");
      if (params != NULL && runn_yaml_node_get (runner, "path") != NULL)
        add_templates (self, RUNN_SITE_ARGUMENT, params);
      else
        add_templates (self, RUNN_SITE_SETUP, runner);
    }
}

static void
add_book (Walker *outer, const RunnYamlNode *node, RunnValue *path_take)
{
  const RunnYamlNode *steps = runn_yaml_node_get (node, "steps");
  RunnOutlineBook *book = g_new (RunnOutlineBook, 1);
  *book = (RunnOutlineBook){ outer->book, outer->step, node,
                             steps != NULL && steps->kind != RUNN_YAML_SCALAR ? steps : NULL,
                             path_take };
  g_ptr_array_add (outer->outline->books, book);

  Walker self = *outer;
  self.book = book;
  self.step = -1;
  add_control (&self, node);
  add_runners (&self, runn_yaml_node_get (node, "runners"));
  add_templates (&self, RUNN_SITE_SETUP, runn_yaml_node_get (node, "vars"));
  add_leaves (&self, RUNN_SITE_SECRET, runn_yaml_node_get (node, "secrets"));
  for (self.step = 0; book->steps != NULL && self.step < (int) book->steps->length; self.step++)
    add_step (&self, book->steps->children[self.step]);
}

static void
book_free (gpointer data)
{
  runn_value_unref (((RunnOutlineBook *) data)->path);
  g_free (data);
}

static void
site_clear (gpointer data)
{
  runn_expr_unref (((RunnSite *) data)->expr);
}

RunnOutline *
runn_outline_new (RunnYaml *yaml)
{
  RunnOutline *self = g_new (RunnOutline, 1);
  *self = (RunnOutline){ runn_yaml_ref (yaml), g_ptr_array_new_with_free_func (book_free),
                         g_array_new (FALSE, FALSE, sizeof (RunnSite)),
                         g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  g_array_set_clear_func (self->sites, site_clear);
  g_autoptr (GHashTable) originals = g_hash_table_new (NULL, NULL);
  Walker walker = { self, runn_text_get_data (runn_yaml_get_text (yaml)), originals, NULL, -1 };
  add_book (&walker, runn_yaml_get_root (yaml), runn_value_empty_list ());
  return self;
}

void
runn_outline_free (RunnOutline *self)
{
  g_hash_table_unref (self->maps);
  g_array_unref (self->sites);
  g_ptr_array_unref (self->books);
  runn_yaml_unref (self->yaml);
  g_free (self);
}

const RunnSite *
runn_outline_find_site (const RunnOutline *self, guint offset)
{
  for (guint i = 0; i < self->sites->len; i++)
    {
      const RunnSite *site = &g_array_index (self->sites, RunnSite, i);
      if (site->span.start <= offset && offset <= site->span.end)
        return site;
    }
  return NULL;
}

static int
find_step (const char *data, const RunnYamlNode *steps, guint offset)
{
  for (guint i = 0; steps != NULL && !steps->is_alias && i < steps->length; i++)
    if (offset <= runn_layout_line_end (data, steps->children[i]->span.end))
      return offset >= runn_layout_line_start (data, runn_layout_get_entry (data, steps, i).head)
                 ? (int) i
                 : -1;
  return -1;
}

const RunnOutlineBook *
runn_outline_find_book (const RunnOutline *self, guint offset, int *step)
{
  const RunnOutlineBook *found = self->books->pdata[0];
  for (guint i = 1; i < self->books->len; i++)
    {
      const RunnOutlineBook *book = self->books->pdata[i];
      if (book->node->span.start <= offset && offset <= book->node->span.end)
        found = book;
    }
  *step = find_step (runn_text_get_data (runn_yaml_get_text (self->yaml)), found->steps, offset);
  return found;
}

RunnSpan
runn_site_to_file (const RunnSite *self, RunnSpan part)
{
  guint end = MIN (self->part.start + part.end, self->part.end);
  return runn_layout_locate_part (self->map,
                                  (RunnSpan){ MIN (self->part.start + part.start, end), end });
}

guint
runn_site_from_file (const RunnSite *self, guint offset)
{
  guint at = self->part.start;
  while (at < self->part.end && self->map[at].end <= offset)
    at++;
  return at - self->part.start;
}
