#include "config.h"

#include "runn-digest.h"

#include "runn-runner-kinds.h"
#include "runn-step-matching.h"

static char *
dup_line (const char *text, RunnMask *mask)
{
  g_autofree char *masked = runn_mask_text (mask, text, RUNN_MASK_AS_DOTS);
  return g_strchomp (g_strdelimit (g_utf8_make_valid (masked, -1), "\r\n", ' '));
}

void
runn_step_digest_init (RunnStepDigest *self,
                       const RunnBook *book,
                       const RunnStep *step,
                       RunnMask *mask)
{
  g_autofree char *badge = NULL;
  g_autofree char *line = NULL;
  runn_step_summarize (step, &badge, &line);
  const char *key = runn_value_get_string (step->key);
  const char *name = step->desc ? step->desc : book->has_named_steps || !*line ? key : line;

  self->key = g_strdup (key);
  self->name = dup_line (name, mask);
  self->badge = dup_line (badge, mask);
  self->detail = g_str_equal (name, line) ? NULL : dup_line (line, mask);
  runn_text_locate (step->text, step->span.start, &self->first_line, NULL);
  runn_text_locate (step->text, MAX (step->span.start + 1, step->span.end) - 1, &self->last_line,
                    NULL);
}

void
runn_step_digest_clear (RunnStepDigest *self)
{
  g_clear_pointer (&self->key, g_free);
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->badge, g_free);
  g_clear_pointer (&self->detail, g_free);
  g_clear_pointer (&self->inner, runn_digest_unref);
}

static RunnDigest *
digest_new (const char *path)
{
  RunnDigest *self = g_atomic_rc_box_new0 (RunnDigest);
  g_autofree char *name = g_filename_display_basename (path);
  self->path = g_strdup (path);
  self->sort_key = g_utf8_collate_key_for_filename (name, -1);
  self->steps = g_array_new (FALSE, TRUE, sizeof (RunnStepDigest));
  g_array_set_clear_func (self->steps, (GDestroyNotify) runn_step_digest_clear);
  self->prints = g_array_new (FALSE, FALSE, sizeof (RunnStepPrint));
  self->time = g_get_monotonic_time ();
  self->notices = g_ptr_array_new_with_free_func (g_object_unref);
  return self;
}

RunnDigest *
runn_digest_new_folder (const char *path)
{
  RunnDigest *self = digest_new (path);
  self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_digest_unref);
  return self;
}

RunnDigest *
runn_digest_new_broken (const char *path)
{
  RunnDigest *self = digest_new (path);
  self->is_runbook = TRUE;
  self->is_broken = TRUE;
  return self;
}

static RunnValue *
look_up_in_map (RunnValue *name, gpointer map)
{
  return runn_map_lookup (map, name);
}

/* Loading puts ${NAME} values into the steps, so their labels need a mask before any run. */
static RunnMask *
find_written_secrets (RunnLoader *loader, RunnBook *book)
{
  static const RunnEvalHost host = { .look_up = look_up_in_map };
  g_autoptr (RunnValue) names =
      runn_map_new (RUNN_ROLE_NONE, "vars", runn_value_ref (book->vars), "env",
                    runn_value_ref (runn_loader_get_environment (loader)), NULL);
  RunnMask *mask = runn_mask_new ();
  for (guint i = 0; i < book->secrets->len; i++)
    {
      g_auto (RunnEval) eval = { .host = &host, .user_data = names };
      g_autoptr (GError) error = NULL;
      RunnExpr *expr = book->secrets->pdata[i];
      g_autoptr (RunnValue) secret = runn_expr_evaluate (expr, &eval, NULL, &error);
      if (!runn_value_is_nothing (secret))
        runn_mask_add (mask, secret, runn_expr_get_source (expr));
    }
  return mask;
}

static void
add_notice (RunnDigest *self, RunnLoader *loader, RunnNoticeKind kind, const GError *error)
{
  const char *directory = runn_loader_get_directory (loader);
  g_ptr_array_add (self->notices, runn_notice_new_for_error (kind, error, directory, self->path));
}

static void
describe_steps (RunnDigest *self, RunnBook *book, RunnMask *mask)
{
  g_array_unref (self->prints);
  self->prints = runn_book_dup_prints (book);
  g_array_set_size (self->steps, book->steps->len);
  for (guint i = 0; i < book->steps->len; i++)
    {
      const RunnStep *step = book->steps->pdata[i];
      RunnStepDigest *digest = &g_array_index (self->steps, RunnStepDigest, i);
      runn_step_digest_init (digest, book, step, mask);
      if (step->include == NULL || step->include->book == NULL)
        continue;
      digest->inner = digest_new (self->path);
      describe_steps (digest->inner, step->include->book, mask);
    }
}

RunnDigest *
runn_digest_new_for_book (RunnLoader *loader, RunnBook *book, const char *path)
{
  RunnDigest *self = digest_new (path);
  g_autoptr (RunnMask) mask = find_written_secrets (loader, book);
  self->is_runbook = TRUE;
  self->desc = book->has_desc ? dup_line (book->desc, mask) : NULL;
  describe_steps (self, book, mask);
  for (guint i = 0; i < book->warnings->len; i++)
    {
      g_autoptr (GError) warning = g_error_copy (book->warnings->pdata[i]);
      g_autofree char *message = warning->message;
      warning->message = runn_mask_text (mask, message, RUNN_MASK_AS_DOTS);
      add_notice (self, loader, RUNN_NOTICE_WARNING, warning);
    }
  return self;
}

/* In doubt it is a runbook: a broken one must fail Run All, not drop out of it. */
static gboolean
is_other_yaml (RunnSource *source, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) contents = runn_source_read (source, path, &error);
  g_autoptr (RunnText) text = contents ? runn_text_new (path, contents) : NULL;
  g_autoptr (RunnYaml) yaml = text ? runn_yaml_read (text, NULL, NULL, &error) : NULL;
  if (yaml == NULL)
    return FALSE;
  const RunnYamlNode *root = runn_yaml_get_root (yaml);
  return !runn_yaml_node_get (root, "steps") && !runn_yaml_node_get (root, "runners") &&
         !runn_yaml_node_get (root, "needs");
}

RunnDigest *
runn_digest_load (RunnLoader *loader, RunnSource *source, const char *path)
{
  g_autoptr (GError) error = NULL;
  const char *relative = runn_path_skip_directory (path, runn_loader_get_directory (loader));
  g_autoptr (RunnBook) book = runn_loader_load (loader, relative, &error);
  if ((book == NULL || book->steps->len == 0) && is_other_yaml (source, path))
    return digest_new (path);
  if (book != NULL)
    return runn_digest_new_for_book (loader, book, path);

  RunnDigest *self = runn_digest_new_broken (path);
  add_notice (self, loader, RUNN_NOTICE_ERROR, error);
  return self;
}

RunnDigest *
runn_digest_ref (RunnDigest *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
digest_clear (gpointer data)
{
  RunnDigest *self = data;
  g_free (self->path);
  g_free (self->sort_key);
  g_free (self->stamp);
  g_free (self->desc);
  g_clear_pointer (&self->children, g_ptr_array_unref);
  g_array_unref (self->steps);
  g_array_unref (self->prints);
  g_ptr_array_unref (self->notices);
}

void
runn_digest_unref (RunnDigest *self)
{
  g_atomic_rc_box_release_full (self, digest_clear);
}

int
runn_digest_compare (const RunnDigest *a, const RunnDigest *b)
{
  if (a == b)
    return 0;
  if ((a->children == NULL) != (b->children == NULL))
    return a->children ? -1 : 1;
  int order = strcmp (a->sort_key, b->sort_key);
  return order != 0 ? order : strcmp (a->path, b->path);
}

gboolean
runn_digest_has_same_steps (const RunnDigest *a, const RunnDigest *b)
{
  if (a->steps->len != b->steps->len)
    return FALSE;
  for (guint i = 0; i < a->steps->len; i++)
    if (!g_str_equal (g_array_index (a->steps, RunnStepDigest, i).key,
                      g_array_index (b->steps, RunnStepDigest, i).key))
      return FALSE;
  return TRUE;
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  return runn_digest_compare (*(RunnDigest *const *) a, *(RunnDigest *const *) b);
}

void
runn_digest_sort_children (RunnDigest *self)
{
  g_ptr_array_sort (self->children, compare_entries);
}

static int
compare_line_with_step (const void *line, const void *element)
{
  const RunnStepDigest *step = element;
  return (*(const guint *) line > step->last_line) - (*(const guint *) line < step->first_line);
}

int
runn_digest_find_step (const RunnDigest *self, guint line)
{
  if (self->steps->len == 0)
    return -1;
  const RunnStepDigest *first = &g_array_index (self->steps, RunnStepDigest, 0);
  const RunnStepDigest *found =
      bsearch (&line, first, self->steps->len, sizeof *first, compare_line_with_step);
  return found ? (int) (found - first) : -1;
}

const char *
runn_path_skip_directory (const char *path, const char *directory)
{
  gsize length = g_str_equal (directory, G_DIR_SEPARATOR_S) ? 0 : strlen (directory);
  gboolean is_inside = strncmp (path, directory, length) == 0 && path[length] == G_DIR_SEPARATOR;
  return is_inside ? path + length + 1 : path;
}

gboolean
runn_path_is_within (const char *path, const char *directory)
{
  return g_str_equal (path, directory) || runn_path_skip_directory (path, directory) != path;
}
