#include "config.h"

#include "runn-references.h"

#include "runn-layout.h"
#include "runn-syntax.h"

typedef struct
{
  const char *data;
  GArray *found;
  GHashTable *children;   /* from a step's node to its inline include */
  GHashTable *step_names; /* from a book to a table from its steps' names to their index + 1 */
  const RunnSite *site;
} Collector;

/* What a part of an expression stands for, as far as references go. */
typedef struct
{
  enum
  {
    PLACE_NONE,
    PLACE_STORE,
    PLACE_STEPS,
    PLACE_VARS,
    PLACE_NEEDS,
    PLACE_MOCKS,
  } kind;
  const RunnOutlineBook *book;
  gboolean is_finished; /* reached through an include's record */
} Place;

gboolean
runn_references_is_reserved (const char *name)
{
  static const char *const words[] = { "current", "previous", "parent", "steps",    "vars",
                                       "needs",   "mocks",    "env",    "runn",     "cookies",
                                       "params",  "nodes",    "i",      "included", NULL };
  return g_strv_contains (words, name);
}

static const RunnYamlNode *
get_step (const RunnOutlineBook *book, int step)
{
  return book->steps != NULL && step >= 0 && step < (int) book->steps->length
             ? book->steps->children[step]
             : NULL;
}

static gboolean
is_deferred (const RunnYamlNode *step)
{
  const RunnYamlNode *defer = runn_yaml_node_get (step, "defer");
  return defer != NULL && runn_value_is_true (defer->value);
}

/* Whether the site's own step has a record by the time that the site is evaluated. */
static gboolean
sees_own_record (const RunnSite *site)
{
  const RunnYamlNode *step = get_step (site->book, site->step);
  const RunnYamlNode *dump = runn_yaml_node_get (step, "dump");
  gboolean has_runner = runn_outline_find_runner_key (step) != NULL;
  switch (site->role)
    {
    case RUNN_SITE_UNTIL:
      return TRUE;
    case RUNN_SITE_TEST:
      return has_runner || dump != NULL || runn_yaml_node_get (step, "bind") != NULL;
    case RUNN_SITE_BIND:
    case RUNN_SITE_BIND_TARGET:
      return has_runner || dump != NULL;
    default:
      return has_runner &&
             (site->role == RUNN_SITE_DUMP || site->node == runn_yaml_node_get (dump, "out"));
    }
}

static RunnReference
begin_reference (Collector *self, RunnReferentKind kind, Place place, RunnSpan part)
{
  const RunnSite *site = self->site;
  RunnReference reference = { .kind = kind,
                              .form = RUNN_REFERENCE_NAME,
                              .book = place.book,
                              .step = -1,
                              .span = runn_site_to_file (site, part),
                              .site = site,
                              .holder = site->step,
                              .lead = -1 };
  const RunnOutlineBook *book = site->book;
  for (; book != NULL && book != place.book; book = book->parent)
    reference.holder = book->step;
  if (kind == RUNN_REFERENT_STEP && !place.is_finished && reference.holder >= 0 &&
      !is_deferred (get_step (place.book, reference.holder)))
    reference.lead = place.book == site->book && sees_own_record (site);
  return reference;
}

static Place
enter_step (Collector *self, const RunnOutlineBook *book, int index)
{
  const RunnOutlineBook *child = g_hash_table_lookup (self->children, get_step (book, index));
  return (Place){ child != NULL ? PLACE_STORE : PLACE_NONE, child, TRUE };
}

static Place
add_positional (Collector *self, Place place, RunnReferenceForm form, int index, RunnSpan part)
{
  RunnReference reference = begin_reference (self, RUNN_REFERENT_STEP, place, part);
  reference.form = form;
  reference.index = index;
  if (form == RUNN_REFERENCE_PREVIOUS)
    reference.lead = 0;
  int end =
      reference.lead < 0 ? (int) place.book->steps->length : reference.holder + reference.lead;
  int step = index < 0 ? end + index : index;
  if (form != RUNN_REFERENCE_COMPUTED && get_step (place.book, step) != NULL)
    reference.step = step;
  /* In `secrets`, a negative index means another step each time. */
  if (index < 0 && self->site->role == RUNN_SITE_SECRET)
    reference.step = -1;
  g_array_append_val (self->found, reference);
  return enter_step (self, place.book, reference.step);
}

static Place
add_named (Collector *self, RunnReferentKind kind, Place place, const char *name, RunnSpan part)
{
  RunnReference reference = begin_reference (self, kind, place, part);
  reference.name = name;
  if (kind == RUNN_REFERENT_STEP)
    reference.step = GPOINTER_TO_INT (g_hash_table_lookup (
                         g_hash_table_lookup (self->step_names, place.book), name)) -
                     1;
  if (kind == RUNN_REFERENT_BOUND && self->site->role == RUNN_SITE_BIND_TARGET && part.start == 0)
    reference.form = RUNN_REFERENCE_DEFINITION;
  g_array_append_val (self->found, reference);
  return enter_step (self, place.book, reference.step);
}

/* In a loop's requests `previous` is also the round before, and in a deferred step it is null. */
static gboolean
has_fixed_previous (const RunnSite *site)
{
  const RunnYamlNode *step = get_step (site->book, site->step);
  return step != NULL && !is_deferred (step) && site->role != RUNN_SITE_COUNT &&
         (site->role != RUNN_SITE_ARGUMENT || runn_yaml_node_get (step, "loop") == NULL);
}

static Place
read_store (Collector *self, Place place, const char *name, RunnSpan part)
{
  static const char *const sections[] = {
    [PLACE_STEPS] = "steps", [PLACE_VARS] = "vars", [PLACE_NEEDS] = "needs", [PLACE_MOCKS] = "mocks"
  };
  const RunnSite *site = self->site;
  gboolean is_own = place.book == site->book && !place.is_finished;
  for (place.kind = PLACE_STEPS; place.kind <= PLACE_MOCKS; place.kind++)
    if (g_str_equal (name, sections[place.kind]))
      return place;
  if (g_str_equal (name, "parent") && place.book->parent != NULL && !place.is_finished)
    return (Place){ PLACE_STORE, place.book->parent, FALSE };
  if (is_own && g_str_equal (name, "current"))
    return enter_step (self, place.book, site->step);
  if (is_own && g_str_equal (name, "previous") && has_fixed_previous (site))
    return add_positional (self, place, RUNN_REFERENCE_PREVIOUS, -1, part);
  if (!runn_references_is_reserved (name) && !(is_own && site->role == RUNN_SITE_SETUP))
    add_named (self, RUNN_REFERENT_BOUND, place, name, part);
  return (Place){ PLACE_NONE };
}

/* A runner is its nearest book's, and if none defines it, the outermost one's. */
static const RunnOutlineBook *
find_runner_owner (const RunnOutlineBook *book, const char *name)
{
  for (; book->parent != NULL; book = book->parent)
    {
      if (runn_yaml_node_get (runn_yaml_node_get (book->node, "runners"), name) != NULL)
        return book;
      for (int i = 0; get_step (book, i) != NULL; i++)
        if (runn_yaml_node_get (runn_yaml_node_get (get_step (book, i), "runner"), name) != NULL)
          return book;
    }
  return book;
}

static gboolean
read_index (const RunnNode *key, int *index)
{
  gboolean is_negative = key->kind == RUNN_NODE_UNARY && key->symbol == RUNN_SYMBOL_MINUS;
  RunnValue *number = (is_negative ? key->children[0] : key)->constant;
  if (!runn_value_is (number, RUNN_VALUE_INTEGER))
    return FALSE;
  *index = (int) CLAMP (runn_value_get_integer (number), -G_MAXINT / 2, G_MAXINT / 2);
  *index = is_negative ? -*index : *index;
  return TRUE;
}

static gboolean
has_step_list (Place place)
{
  return place.kind == PLACE_STEPS && place.book->steps != NULL &&
         place.book->steps->kind == RUNN_YAML_LIST;
}

static Place
read_member (Collector *self, Place place, const RunnNode *key)
{
  int index = 0;
  if (has_step_list (place) && !runn_value_is (key->constant, RUNN_VALUE_STRING))
    {
      gboolean is_written = read_index (key, &index);
      return add_positional (self, place,
                             is_written ? RUNN_REFERENCE_INDEX : RUNN_REFERENCE_COMPUTED, index,
                             key->span);
    }
  if (place.kind == PLACE_NONE || !runn_value_is (key->constant, RUNN_VALUE_STRING))
    return (Place){ PLACE_NONE };

  const char *name = runn_value_get_string (key->constant);
  guint quote = strchr ("'\"`", runn_expr_get_source (self->site->expr)[key->span.start]) != NULL;
  RunnSpan part = { key->span.start + quote, key->span.end - quote };
  if (place.kind == PLACE_STORE)
    return read_store (self, place, name, part);
  if (place.kind == PLACE_MOCKS)
    place.book = find_runner_owner (place.book, name);
  return add_named (self,
                    place.kind == PLACE_STEPS   ? RUNN_REFERENT_STEP
                    : place.kind == PLACE_VARS  ? RUNN_REFERENT_VAR
                    : place.kind == PLACE_NEEDS ? RUNN_REFERENT_NEED
                                                : RUNN_REFERENT_RUNNER,
                    place, name, part);
}

static Place
read_node (Collector *self, const RunnNode *node)
{
  Place store = { PLACE_STORE, self->site->book, FALSE };
  if (node == NULL)
    return (Place){ PLACE_NONE };
  if (node->kind == RUNN_NODE_STORE)
    return store;
  if (node->kind == RUNN_NODE_NAME)
    return read_store (self, store, runn_value_get_string (node->name), node->span);

  Place first = read_node (self, node->n_children > 0 ? node->children[0] : NULL);
  for (guint i = 1; i < node->n_children; i++)
    read_node (self, node->children[i]);
  if (node->kind == RUNN_NODE_MEMBER && node->children[1] != NULL)
    return read_member (self, first, node->children[1]);
  if (node->kind == RUNN_NODE_SLICE && has_step_list (first))
    add_positional (self, first, RUNN_REFERENCE_COMPUTED, 0,
                    (RunnSpan){ node->span.end - 1, node->span.end });
  return (Place){ PLACE_NONE };
}

static void
add_key (Collector *self, RunnReference reference, const RunnYamlNode *key)
{
  guint quote = key->style == RUNN_YAML_SINGLE_QUOTED || key->style == RUNN_YAML_DOUBLE_QUOTED;
  reference.name = runn_value_get_string (key->value);
  reference.span = (RunnSpan){ runn_layout_get_properties (self->data, key).content + quote,
                               key->span.end - quote };
  g_array_append_val (self->found, reference);
}

static void
add_definitions (Collector *self,
                 RunnReferentKind kind,
                 const RunnOutlineBook *book,
                 const RunnYamlNode *map)
{
  for (int i = 0; map != NULL && map->kind == RUNN_YAML_MAP && i < (int) map->length; i++)
    add_key (
        self,
        (RunnReference){
            .kind = kind, .book = book, .step = kind == RUNN_REFERENT_STEP ? i : -1, .holder = -1 },
        map->keys[i]);
}

static void
add_step (Collector *self, const RunnOutlineBook *book, int index)
{
  static const char *const built_in[] = { "include", "exec", "runner", NULL };
  const RunnYamlNode *step = get_step (book, index);
  RunnReference reference = { .book = book, .step = index, .holder = index };
  if (book->steps->kind == RUNN_YAML_MAP)
    g_hash_table_insert (g_hash_table_lookup (self->step_names, book),
                         (gpointer) runn_value_get_string (book->steps->keys[index]->value),
                         GINT_TO_POINTER (index + 1));
  else
    {
      guint start = book->steps->is_alias
                        ? step->span.start
                        : runn_layout_get_entry (self->data, book->steps, index).start;
      reference.span = (RunnSpan){ start, start + 1 };
      g_array_append_val (self->found, reference);
    }

  add_definitions (self, RUNN_REFERENT_RUNNER, book, runn_yaml_node_get (step, "runner"));
  const RunnYamlNode *key = runn_outline_find_runner_key (step);
  if (key != NULL && !g_strv_contains (built_in, runn_value_get_string (key->value)))
    add_key (self,
             (RunnReference){ .kind = RUNN_REFERENT_RUNNER,
                              .form = RUNN_REFERENCE_NAME,
                              .book = find_runner_owner (book, runn_value_get_string (key->value)),
                              .step = -1,
                              .holder = -1 },
             key);
}

static void
add_book (Collector *self, const RunnOutlineBook *book)
{
  g_hash_table_insert (self->step_names, (gpointer) book,
                       g_hash_table_new (g_str_hash, g_str_equal));
  if (book->parent != NULL)
    g_hash_table_insert (self->children, (gpointer) get_step (book->parent, book->step),
                         (gpointer) book);
  add_definitions (self, RUNN_REFERENT_VAR, book, runn_yaml_node_get (book->node, "vars"));
  add_definitions (self, RUNN_REFERENT_NEED, book, runn_yaml_node_get (book->node, "needs"));
  add_definitions (self, RUNN_REFERENT_RUNNER, book, runn_yaml_node_get (book->node, "runners"));
  add_definitions (self, RUNN_REFERENT_STEP, book, book->steps);
  for (int i = 0; get_step (book, i) != NULL; i++)
    add_step (self, book, i);
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  guint first = ((const RunnReference *) a)->span.start;
  guint second = ((const RunnReference *) b)->span.start;
  return (first > second) - (first < second);
}

GArray *
runn_references_collect (const RunnOutline *outline)
{
  g_autoptr (GHashTable) children = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) step_names =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_hash_table_unref);
  Collector self = { runn_text_get_data (runn_yaml_get_text (outline->yaml)),
                     g_array_new (FALSE, FALSE, sizeof (RunnReference)), children, step_names,
                     NULL };
  for (guint i = 0; i < outline->books->len; i++)
    add_book (&self, outline->books->pdata[i]);
  for (guint i = 0; i < outline->sites->len; i++)
    {
      self.site = &g_array_index (outline->sites, RunnSite, i);
      read_node (&self, runn_expr_get_root (self.site->expr));
    }
  g_array_sort (self.found, compare_places);
  return self.found;
}

const RunnReference *
runn_references_find_at (GArray *references, guint offset)
{
  const RunnReference *found = NULL;
  for (guint i = 0; i < references->len; i++)
    {
      const RunnReference *reference = &g_array_index (references, RunnReference, i);
      if (reference->span.start <= offset && offset <= reference->span.end &&
          (found == NULL || found->span.start < reference->span.start))
        found = reference;
    }
  return found;
}

gboolean
runn_reference_has_same_referent (const RunnReference *a, const RunnReference *b)
{
  if (a->kind != b->kind || a->book != b->book || a->step != b->step)
    return FALSE;
  return a->step >= 0 || (a->name != NULL && g_strcmp0 (a->name, b->name) == 0);
}

GArray *
runn_references_find (const RunnOutline *outline, guint offset)
{
  g_autoptr (GArray) all = runn_references_collect (outline);
  const RunnReference *wanted = runn_references_find_at (all, offset);
  GArray *found = g_array_new (FALSE, FALSE, sizeof (RunnReference));
  guint last = G_MAXUINT;
  for (guint i = 0; wanted != NULL && i < all->len; i++)
    {
      const RunnReference *reference = &g_array_index (all, RunnReference, i);
      if (reference->span.start != last && runn_reference_has_same_referent (reference, wanted))
        {
          g_array_append_val (found, *reference);
          last = reference->span.start;
        }
    }
  return found;
}
