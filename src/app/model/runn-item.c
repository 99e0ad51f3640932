#include "config.h"

#include "runn-item.h"

#include <glib/gi18n.h>

#include "runn-inspection.h"
#include "runn-step-matching.h"

#define KEPT_OUTPUT_BYTES ((gsize) 1 << 18)

struct _RunnItem
{
  GObject parent_instance;
  RunnItemKind kind;
  RunnItem *parent;     /* unowned; the parent unsets it */
  GListStore *children; /* made on first use */
  gboolean was_seen_childless;

  RunnDigest *digest;      /* of a folder or file */
  RunnDigest *loaded;      /* a file's last one that was not broken; its steps are from this */
  RunnStepDigest step;     /* of a step; a round and a file use only its name */
  char *path;              /* a GRefString */
  GPtrArray *inline_steps; /* RunnItems, as in step.inner; nullable */
  gboolean is_from_run;
  gboolean is_sent;
  RunnItem *origin; /* of a step from a run; nullable */

  RunnStatus status;
  RunnEvent *event;
  RunnItem *latest; /* unowned; its origin is this item */
  GString *output;
};

G_DEFINE_FINAL_TYPE (RunnItem, runn_item, G_TYPE_OBJECT)

static guint changed_signal;

static guint
count_made_children (RunnItem *self)
{
  return self->children ? g_list_model_get_n_items (G_LIST_MODEL (self->children)) : 0;
}

static RunnItem *
get_made_child (RunnItem *self, guint index)
{
  g_autoptr (RunnItem) child = g_list_model_get_item (G_LIST_MODEL (self->children), index);
  return child; /* the list keeps it alive */
}

static void
remove_children (RunnItem *self, guint position, guint count)
{
  if (count == 0)
    return;
  for (guint i = 0; i < count; i++)
    get_made_child (self, position + i)->parent = NULL;
  g_list_store_splice (self->children, position, count, NULL, 0);
}

static void
clear_output (RunnItem *self)
{
  if (self->output != NULL)
    g_string_free (g_steal_pointer (&self->output), TRUE);
}

static void
release_inline_step (gpointer step)
{
  if (step == NULL)
    return;
  RUNN_ITEM (step)->parent = NULL;
  g_object_unref (step);
}

static void
runn_item_finalize (GObject *object)
{
  RunnItem *self = RUNN_ITEM (object);
  for (guint i = 0; i < count_made_children (self); i++)
    get_made_child (self, i)->parent = NULL;
  g_clear_object (&self->children);
  g_clear_pointer (&self->inline_steps, g_ptr_array_unref);
  if (self->origin != NULL && self->origin->latest == self)
    self->origin->latest = NULL;
  g_clear_object (&self->origin);
  g_clear_pointer (&self->loaded, runn_digest_unref);
  clear_output (self);
  g_clear_pointer (&self->digest, runn_digest_unref);
  g_clear_pointer (&self->event, runn_event_unref);
  runn_step_digest_clear (&self->step);
  g_clear_pointer (&self->path, g_ref_string_release);
  G_OBJECT_CLASS (runn_item_parent_class)->finalize (object);
}

static void
runn_item_class_init (RunnItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_item_finalize;
  changed_signal = g_signal_new ("changed", RUNN_TYPE_ITEM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
runn_item_init (RunnItem *self)
{
}

static RunnItem *
item_new (RunnItemKind kind, RunnItem *parent, const char *path)
{
  RunnItem *self = g_object_new (RUNN_TYPE_ITEM, NULL);
  self->kind = kind;
  self->parent = parent;
  self->path = g_ref_string_new_intern (path);
  return self;
}

static void copy_step (RunnItem *self, const RunnStepDigest *step);

static void
follow_inline_steps (RunnItem *self, RunnDigest *inner)
{
  g_autoptr (GPtrArray) before = g_steal_pointer (&self->inline_steps);
  if (inner == NULL)
    return;
  self->inline_steps = g_ptr_array_new_with_free_func (release_inline_step);
  g_ptr_array_set_size (self->inline_steps, (int) inner->steps->len);
  gpointer *steps = self->inline_steps->pdata;
  g_autofree int *matches =
      before ? runn_prints_match (self->step.inner->prints, inner->prints) : NULL;
  for (guint i = 0; before != NULL && i < before->len; i++)
    if (matches[i] >= 0)
      steps[matches[i]] = g_steal_pointer (&before->pdata[i]);
  for (guint i = 0; i < inner->steps->len; i++)
    {
      if (steps[i] == NULL)
        steps[i] = item_new (RUNN_ITEM_STEP, self, self->path);
      copy_step (steps[i], &g_array_index (inner->steps, RunnStepDigest, i));
    }
}

static void
copy_step (RunnItem *self, const RunnStepDigest *step)
{
  follow_inline_steps (self, step->inner);
  runn_step_digest_clear (&self->step);
  self->step = (RunnStepDigest){ g_strdup (step->key),
                                 g_strdup (step->name),
                                 g_strdup (step->badge),
                                 g_strdup (step->detail),
                                 step->first_line,
                                 step->last_line,
                                 step->inner ? runn_digest_ref (step->inner) : NULL };
  g_signal_emit (self, changed_signal, 0);
}

static guint
count_own_steps (RunnItem *self)
{
  return self->loaded ? self->loaded->steps->len : 0;
}

/* Takes the place of the first @count children. @steps has those that stay, and NULL for new ones.
 */
static void
put_own_steps (RunnItem *self, guint count, RunnItem **steps)
{
  g_autoptr (GPtrArray) held = g_ptr_array_new_with_free_func (g_object_unref);
  guint wanted = count_own_steps (self);
  for (guint i = 0; i < count; i++)
    get_made_child (self, i)->parent = NULL;
  for (guint i = 0; i < wanted; i++)
    {
      steps[i] = steps[i] ? g_object_ref (steps[i]) : item_new (RUNN_ITEM_STEP, self, self->path);
      steps[i]->parent = self;
      g_ptr_array_add (held, steps[i]);
    }
  for (guint i = 0; i < wanted; i++)
    copy_step (steps[i], &g_array_index (self->loaded->steps, RunnStepDigest, i));

  guint head = 0;
  while (head < MIN (count, wanted) && steps[head] == get_made_child (self, head))
    head++;
  for (; head < MIN (count, wanted) && steps[wanted - 1] == get_made_child (self, count - 1);
       count--)
    wanted--;
  if (count > head || wanted > head)
    g_list_store_splice (self->children, head, count - head, (gpointer *) steps + head,
                         wanted - head);
}

static void
make_children (RunnItem *self)
{
  if (self->children != NULL)
    return;
  self->children = g_list_store_new (RUNN_TYPE_ITEM);
  g_autofree RunnItem **steps = g_new0 (RunnItem *, count_own_steps (self) + 1);
  put_own_steps (self, 0, steps);
}

/* A tree model asks only once whether a row has children. */
static void
announce_first_children (RunnItem *self)
{
  guint position;
  if (!self->was_seen_childless || runn_item_get_child_count (self) == 0)
    return;
  self->was_seen_childless = FALSE;
  if (self->parent != NULL && g_list_store_find (self->parent->children, self, &position))
    g_list_model_items_changed (G_LIST_MODEL (self->parent->children), position, 1, 1);
}

/* Both lists are sorted, so one pass finds what went, came and stayed. */
static void
merge_folder (RunnItem *self, GPtrArray *wanted)
{
  make_children (self);
  guint position = 0;
  while (position < wanted->len)
    {
      RunnItem *child = runn_item_get_child (self, position);
      g_autoptr (GPtrArray) added = g_ptr_array_new_with_free_func (g_object_unref);
      for (guint i = position; i < wanted->len; i++)
        {
          if (child != NULL && runn_digest_compare (wanted->pdata[i], child->digest) >= 0)
            break;
          RunnItem *item = runn_item_new_for_digest (wanted->pdata[i]);
          item->parent = self;
          g_ptr_array_add (added, item);
        }

      if (child == NULL || added->len > 0)
        {
          g_list_store_splice (self->children, position, 0, added->pdata, added->len);
          position += added->len;
        }
      else if (runn_digest_compare (wanted->pdata[position], child->digest) > 0)
        remove_children (self, position, 1);
      else
        runn_item_set_digest (child, wanted->pdata[position++]);
    }
  remove_children (self, position, count_made_children (self) - position);
}

static void
update_file (RunnItem *self, RunnDigest *old)
{
  if (old != NULL && self->status != RUNN_STATUS_RUNNING &&
      !runn_digest_has_same_steps (old, self->digest))
    runn_item_set_result (self, RUNN_STATUS_NONE, NULL);
  if (self->digest->is_broken && self->loaded != NULL)
    return;
  g_autoptr (RunnDigest) before = self->loaded;
  self->loaded = runn_digest_ref (self->digest);
  if (before == NULL || self->children == NULL)
    return;

  g_autofree int *matches = runn_prints_match (before->prints, self->loaded->prints);
  g_autofree RunnItem **steps = g_new0 (RunnItem *, count_own_steps (self) + 1);
  for (guint i = 0; i < before->steps->len; i++)
    if (matches[i] >= 0)
      steps[matches[i]] = get_made_child (self, i);
  put_own_steps (self, before->steps->len, steps);
}

void
runn_item_set_digest (RunnItem *self, RunnDigest *digest)
{
  if (self->digest == digest)
    return;
  g_autoptr (RunnDigest) old = self->digest;
  self->digest = runn_digest_ref (digest);
  if (self->kind == RUNN_ITEM_FOLDER)
    {
      merge_folder (self, digest->children);
      runn_item_sum_up (self);
    }
  else
    update_file (self, old);
  announce_first_children (self);
  g_signal_emit (self, changed_signal, 0);
}

RunnItem *
runn_item_new_for_digest (RunnDigest *digest)
{
  RunnItem *self =
      item_new (digest->children ? RUNN_ITEM_FOLDER : RUNN_ITEM_FILE, NULL, digest->path);
  self->step.name = g_filename_display_basename (digest->path);
  runn_item_set_digest (self, digest);
  return self;
}

static void
set_latest (RunnItem *self, RunnItem *latest)
{
  if (self->latest == latest)
    return;
  self->latest = latest;
  g_signal_emit (self, changed_signal, 0);
}

/* It takes the place of the row of its last sending. */
static void
mark_as_sent (RunnItem *self, RunnTrail *trail)
{
  g_autofree char *name = self->step.name;
  /* Translators: a step that was sent out of turn; %s is its name */
  self->step.name =
      trail->is_ad_hoc ? g_strdup (_("Console")) : g_strdup_printf (_("%s (sent)"), name);
  self->is_sent = TRUE;
  if (trail->is_ad_hoc)
    self->step.first_line = self->step.last_line = 0;
  for (guint i = count_made_children (self->parent); i > 0; i--)
    {
      RunnItem *other = get_made_child (self->parent, i - 1);
      if (other->is_sent && other->origin == self->origin)
        remove_children (self->parent, i - 1, 1);
    }
}

RunnItem *
runn_item_add_trail (RunnItem *self, RunnTrail *trail, RunnMask *mask, RunnItem *origin)
{
  gboolean is_round = trail->kind == RUNN_TRAIL_ROUND;
  g_autoptr (RunnItem) child =
      item_new (is_round ? RUNN_ITEM_ROUND : RUNN_ITEM_STEP, self, trail->book->file);
  child->is_from_run = TRUE;
  if (is_round)
    {
      g_autofree char *number = g_strdup_printf ("%" G_GUINT64_FORMAT, trail->round);
      /* Translators: one pass of a loop; %s is its number */
      child->step.name = g_strdup_printf (_("Round %s"), number);
    }
  else
    runn_step_digest_init (&child->step, trail->book, trail->step, mask);

  make_children (self);
  if (g_set_object (&child->origin, origin))
    set_latest (origin, child);
  if (trail->is_sent)
    mark_as_sent (child, trail);
  g_list_store_append (self->children, child);
  announce_first_children (self);
  return child; /* the list keeps it alive */
}

RunnDigest *
runn_item_get_digest (RunnItem *self)
{
  return self->digest;
}

GArray *
runn_item_get_prints (RunnItem *self)
{
  RunnDigest *digest = self->loaded ? self->loaded : self->step.inner;
  return digest ? digest->prints : NULL;
}

RunnItem *
runn_item_get_written_step (RunnItem *self, guint index)
{
  if (self->inline_steps != NULL)
    return index < self->inline_steps->len ? self->inline_steps->pdata[index] : NULL;
  return index < count_own_steps (self) ? runn_item_get_child (self, index) : NULL;
}

RunnItem *
runn_item_find_written_step (RunnItem *self, guint line)
{
  RunnDigest *digest = self->digest ? self->digest : self->step.inner;
  int index = digest ? runn_digest_find_step (digest, line) : -1;
  RunnItem *step = index < 0 ? NULL : runn_item_get_written_step (self, index);
  RunnItem *inner = step ? runn_item_find_written_step (step, line) : NULL;
  return inner ? inner : step;
}

RunnItemKind
runn_item_get_kind (RunnItem *self)
{
  return self->kind;
}

RunnItem *
runn_item_get_parent (RunnItem *self)
{
  return self->parent;
}

RunnItem *
runn_item_get_ancestor (RunnItem *self, RunnItemKind kind)
{
  while (self != NULL && self->kind != kind)
    self = self->parent;
  return self;
}

gboolean
runn_item_is_within (RunnItem *self, RunnItem *ancestor)
{
  while (self != NULL && self != ancestor)
    self = self->parent;
  return self != NULL;
}

gboolean
runn_item_is_sent (RunnItem *self)
{
  return self->is_sent;
}

const char *
runn_item_get_key (RunnItem *self)
{
  return self->step.key;
}

RunnItem *
runn_item_get_origin (RunnItem *self)
{
  if (self != NULL && self->kind == RUNN_ITEM_ROUND)
    self = self->parent;
  if (self == NULL || self->kind != RUNN_ITEM_STEP)
    return NULL;
  return self->is_from_run ? self->origin : self;
}

gboolean
runn_item_is_from_run (RunnItem *self)
{
  return self->is_from_run;
}

const char *
runn_item_get_name (RunnItem *self)
{
  return self->step.name;
}

const char *
runn_item_get_badge (RunnItem *self)
{
  return self->step.badge;
}

const char *
runn_item_get_detail (RunnItem *self)
{
  return self->digest ? self->digest->desc : self->step.detail;
}

const char *
runn_item_get_path (RunnItem *self)
{
  return self->path;
}

guint
runn_item_get_line (RunnItem *self)
{
  if (self->kind == RUNN_ITEM_ROUND && self->parent != NULL)
    return runn_item_get_line (self->parent);
  return (self->origin ? self->origin : self)->step.first_line;
}

guint
runn_item_get_child_count (RunnItem *self)
{
  return self->children ? count_made_children (self) : count_own_steps (self);
}

RunnItem *
runn_item_get_child (RunnItem *self, guint index)
{
  if (index >= runn_item_get_child_count (self))
    return NULL;
  make_children (self);
  return get_made_child (self, index);
}

GListModel *
runn_item_get_children (RunnItem *self)
{
  if (self->kind != RUNN_ITEM_FOLDER && runn_item_get_child_count (self) == 0)
    {
      self->was_seen_childless = TRUE;
      return NULL;
    }
  make_children (self);
  return G_LIST_MODEL (self->children);
}

static RunnItem *
find_child (RunnItem *self, const char *path, gboolean is_folder)
{
  g_autoptr (RunnDigest) wanted = runn_digest_new_folder (path);
  if (!is_folder)
    g_clear_pointer (&wanted->children, g_ptr_array_unref);

  guint low = 0, high = count_made_children (self);
  while (low < high)
    {
      guint middle = (low + high) / 2;
      RunnItem *child = get_made_child (self, middle);
      int order = runn_digest_compare (wanted, child->digest);
      if (order == 0)
        return child;
      if (order < 0)
        high = middle;
      else
        low = middle + 1;
    }
  return NULL;
}

RunnItem *
runn_item_find (RunnItem *self, const char *path)
{
  const char *rest = runn_path_skip_directory (path, self->path);
  if (rest == path)
    return NULL;
  const char *slash = strchr (rest, G_DIR_SEPARATOR);
  if (slash == NULL)
    {
      RunnItem *file = find_child (self, path, FALSE);
      return file ? file : find_child (self, path, TRUE);
    }
  g_autofree char *folder_path = g_strndup (path, slash - path);
  RunnItem *folder = find_child (self, folder_path, TRUE);
  return folder ? runn_item_find (folder, path) : NULL;
}

RunnStatus
runn_item_get_status (RunnItem *self)
{
  return self->status;
}

RunnEvent *
runn_item_get_event (RunnItem *self)
{
  return self->event;
}

void
runn_item_set_result (RunnItem *self, RunnStatus status, RunnEvent *event)
{
  if (self->status == status && self->event == event)
    return;
  g_autoptr (RunnEvent) old = self->event;
  clear_output (self);
  self->status = status;
  self->event = event ? runn_event_ref (event) : NULL;
  g_signal_emit (self, changed_signal, 0);
}

const GString *
runn_item_get_output (RunnItem *self)
{
  return self->output;
}

void
runn_item_add_output (RunnItem *self, RunnEvent *event)
{
  if (self->output == NULL)
    self->output = g_string_new (NULL);
  runn_event_append_output (event, self->output);
  if (self->output->len > 2 * KEPT_OUTPUT_BYTES)
    g_string_erase (self->output, 0, (gssize) (self->output->len - KEPT_OUTPUT_BYTES));
}

void
runn_item_clear_results (RunnItem *self)
{
  guint own = MIN (count_own_steps (self), count_made_children (self));
  remove_children (self, own, count_made_children (self) - own);
  for (guint i = 0; i < own; i++)
    runn_item_clear_results (get_made_child (self, i));
  set_latest (self, NULL);
  runn_item_set_result (self, RUNN_STATUS_NONE, NULL);
}

void
runn_item_undo (RunnItem *self)
{
  runn_item_clear_results (self);
  for (guint i = self->is_from_run && self->parent ? count_made_children (self->parent) : 0; i > 0;
       i--)
    if (get_made_child (self->parent, i - 1) == self)
      {
        remove_children (self->parent, i - 1, 1);
        return;
      }
}

void
runn_item_sum_up (RunnItem *self)
{
  RunnStatus status = RUNN_STATUS_NONE;
  for (guint i = 0; i < count_made_children (self); i++)
    status = MAX (status, get_made_child (self, i)->status);
  runn_item_set_result (self, status, NULL);
}

RunnItem *
runn_item_get_latest (RunnItem *self)
{
  gboolean has_latest = runn_item_get_ancestor (self->latest, RUNN_ITEM_FILE) != NULL;
  return has_latest && self->status == RUNN_STATUS_NONE ? self->latest : self;
}

gboolean
runn_item_is_written_as (RunnItem *self, RunnItem *step)
{
  RunnItem *origin = runn_item_get_origin (self);
  if (origin != NULL || step == NULL)
    return origin != NULL && origin == runn_item_get_origin (step);
  /* The steps of a file outside the folder have no items but those from a run. */
  return runn_item_get_line (self) > 0 && step->is_from_run && self->path == step->path &&
         runn_item_get_line (self) == runn_item_get_line (step);
}
