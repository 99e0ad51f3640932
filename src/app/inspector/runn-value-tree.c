#include "config.h"

#include "runn-value-views.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-field-view.h"
#include "runn-format.h"
#include "runn-job.h"
#include "runn-sections.h"

#define MAX_AUTO_EXPANDED_ROWS 40
#define INDENT 14
#define MAX_INDENTED_DEPTH 12

/* An expanded field. Nothing is kept for the other rows. */
typedef struct _Branch Branch;
struct _Branch
{
  Branch *parent;
  RunnField *field;
  guint index; /* in its parent */
  guint depth;
  guint row_count;     /* below it */
  GPtrArray *branches; /* by index */
};

typedef struct
{
  Branch *parent;
  guint index;
  Branch *branch; /* NULL unless it is expanded */
} Row;

struct _RunnValueTree
{
  RunnRows parent_instance;
  Branch *root;
  GStrv changed;
};

G_DEFINE_FINAL_TYPE (RunnValueTree, runn_value_tree, RUNN_TYPE_ROWS)

static void
branch_free (gpointer data)
{
  Branch *branch = data;
  g_object_unref (branch->field);
  g_ptr_array_unref (branch->branches);
  g_free (branch);
}

static Branch *
branch_new (RunnField *field_take)
{
  Branch *branch = g_new0 (Branch, 1);
  branch->field = field_take;
  branch->row_count = runn_value_count_fields (runn_field_get_value (field_take));
  branch->branches = g_ptr_array_new_with_free_func (branch_free);
  return branch;
}

static Row
find_row (Branch *parent, guint position)
{
  for (guint i = 0; i < parent->branches->len; i++)
    {
      Branch *branch = parent->branches->pdata[i];
      if (position < branch->index)
        break;
      if (position == branch->index)
        return (Row){ parent, position, branch };
      if (position <= branch->index + branch->row_count)
        return find_row (branch, position - branch->index - 1);
      position -= branch->row_count;
    }
  return (Row){ parent, position, NULL };
}

static guint
find_position (Branch *parent, guint index)
{
  guint position = index;
  for (guint i = 0; i < parent->branches->len; i++)
    {
      Branch *branch = parent->branches->pdata[i];
      position += branch->index < index ? branch->row_count : 0;
    }
  return parent->parent ? find_position (parent->parent, parent->index) + 1 + position : position;
}

static Branch *
open_branch (Branch *parent, guint index)
{
  guint at = 0;
  for (; at < parent->branches->len; at++)
    {
      Branch *branch = parent->branches->pdata[at];
      if (branch->index == index)
        return branch;
      if (branch->index > index)
        break;
    }
  Branch *branch = branch_new (runn_field_dup_child (parent->field, index));
  branch->parent = parent;
  branch->index = index;
  branch->depth = parent->depth + 1;
  g_ptr_array_insert (parent->branches, (int) at, branch);
  for (; parent != NULL; parent = parent->parent)
    parent->row_count += branch->row_count;
  return branch;
}

static void
close_branch (Branch *branch)
{
  GPtrArray *siblings = branch->parent->branches;
  for (Branch *parent = branch->parent; parent != NULL; parent = parent->parent)
    parent->row_count -= branch->row_count;
  g_ptr_array_remove (siblings, branch);
}

static guint
count_children (Row row)
{
  return runn_value_count_fields (
      runn_value_get_field (runn_field_get_value (row.parent->field), row.index));
}

static void
expand (RunnRows *rows, guint position, gboolean is_wanted)
{
  RunnValueTree *self = RUNN_VALUE_TREE (rows);
  Row row = find_row (self->root, position);
  if (is_wanted && count_children (row) > 0)
    open_branch (row.parent, row.index);
  else if (!is_wanted && row.branch != NULL)
    close_branch (row.branch);
  else
    return;
  runn_rows_set_count (rows, self->root->row_count);
  runn_rows_mark (rows, G_MAXUINT);
}

static void
activate (RunnRows *rows, guint position)
{
  expand (rows, position, find_row (RUNN_VALUE_TREE (rows)->root, position).branch == NULL);
}

static void
set_up (RunnRows *rows, GtkBox *row)
{
  GtkWidget *mark = g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_widget_set_css_classes (mark, (const char *[]){ "badge", "changes", NULL });
  gtk_box_set_spacing (row, 6);
  gtk_box_append (row, g_object_new (GTK_TYPE_IMAGE, "accessible-role",
                                     GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_box_append (row, runn_line_label_new ("code"));
  gtk_box_append (row, runn_field_view_new ());
  gtk_box_append (row, mark);
}

static void
bind_row (RunnRows *rows, GtkWidget *widget, guint position)
{
  RunnValueTree *self = RUNN_VALUE_TREE (rows);
  Row row = find_row (self->root, position);
  g_autoptr (RunnField) field = runn_field_dup_child (row.parent->field, row.index);
  const char *name = runn_field_get_name (field);
  gboolean is_changed = self->changed != NULL && row.parent == self->root &&
                        g_strv_contains ((const char *const *) self->changed, name);
  GtkWidget *arrow = gtk_widget_get_first_child (widget);
  GtkWidget *label = gtk_widget_get_next_sibling (arrow);
  RunnFieldView *view = RUNN_FIELD_VIEW (gtk_widget_get_next_sibling (label));
  gtk_widget_set_margin_start (arrow, (int) MIN (row.parent->depth, MAX_INDENTED_DEPTH) * INDENT);
  runn_image_show (GTK_IMAGE (arrow),
                   row.branch                 ? "pan-down-symbolic"
                   : count_children (row) > 0 ? "pan-end-symbolic"
                                              : NULL,
                   "dim-label");
  gtk_label_set_text (GTK_LABEL (label), name);
  runn_field_view_set (view, field);
  runn_label_show_optional (GTK_LABEL (gtk_widget_get_last_child (widget)),
                            is_changed ? _("changed") : NULL);
  runn_widget_set_field (widget, field);

  g_autofree char *spoken = g_strjoin (" ", name, runn_field_view_get_text (view),
                                       is_changed ? _("changed") : NULL, NULL);
  runn_widget_set_accessible_label (widget, spoken);
}

typedef struct
{
  RunnValue *value;
  char *needle;
  guint wanted;
  guint count;
  GArray *found; /* the indexes that lead to the wanted match, from the last to the first */
} Search;

static gboolean
holds (RunnValue *value, const char *needle)
{
  if (runn_value_is (value, RUNN_VALUE_LIST) || runn_value_is (value, RUNN_VALUE_MAP))
    return FALSE;
  g_autoptr (RunnValue) text = runn_value_is_nothing (value) ? runn_value_new_string ("null", -1)
                                                             : runn_value_to_text (value);
  const char *data = runn_value_get_string (text);
  return runn_find_needle (data, data + runn_value_get_length (text), needle) != NULL;
}

static void
search_within (Search *search, RunnValue *value, GCancellable *cancellable)
{
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  guint count = runn_value_count_fields (value);
  for (guint i = 0; i < count && !g_cancellable_is_cancelled (cancellable); i++)
    {
      RunnValue *child = runn_value_get_field (value, i);
      guint before = search->count;
      search->count += (is_map && holds (runn_map_get_key (value, i), search->needle)) ||
                       holds (child, search->needle);
      search_within (search, child, cancellable);
      if (before <= search->wanted && search->wanted < search->count)
        g_array_append_val (search->found, i);
    }
}

static void
search_work (gpointer data, GCancellable *cancellable)
{
  Search *search = data;
  if (*search->needle != '\0')
    search_within (search, search->value, cancellable);
}

static void
search_done (gpointer owner, gpointer data)
{
  RunnValueTree *self = owner;
  GArray *found = ((Search *) data)->found;
  Branch *branch = self->root;
  for (guint i = found->len; i > 1; i--)
    branch = open_branch (branch, g_array_index (found, guint, i - 1));
  guint position =
      found->len > 0 ? find_position (branch, g_array_index (found, guint, 0)) : G_MAXUINT;
  runn_rows_set_count (owner, self->root->row_count);
  runn_rows_mark (owner, position);
  if (found->len > 0)
    runn_rows_set_first (owner, position - MIN (position, 3));
  runn_rows_report_matches (owner, ((Search *) data)->count);
}

static void
search_free (gpointer data)
{
  Search *search = data;
  runn_value_unref (search->value);
  g_free (search->needle);
  g_array_unref (search->found);
  g_free (search);
}

static void
start_search (RunnRows *rows, const char *needle, guint match)
{
  static const RunnJobKind kind = { search_work, search_done, search_free };
  Search search = { runn_value_ref (runn_field_get_value (RUNN_VALUE_TREE (rows)->root->field)),
                    g_strdup (needle), match, 0, g_array_new (FALSE, FALSE, sizeof (guint)) };
  runn_job_start (rows, &kind, g_memdup2 (&search, sizeof search));
}

static void
runn_value_tree_finalize (GObject *object)
{
  branch_free (RUNN_VALUE_TREE (object)->root);
  g_strfreev (RUNN_VALUE_TREE (object)->changed);
  G_OBJECT_CLASS (runn_value_tree_parent_class)->finalize (object);
}

static void
runn_value_tree_class_init (RunnValueTreeClass *klass)
{
  RunnRowsClass *rows_class = RUNN_ROWS_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = runn_value_tree_finalize;
  rows_class->set_up = set_up;
  rows_class->bind = bind_row;
  rows_class->activate = activate;
  rows_class->expand = expand;
  rows_class->search = start_search;
}

static void
runn_value_tree_init (RunnValueTree *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "fields");
  runn_widget_set_accessible_label (self, _("Fields"));
}

static void
expand_what_fits (Branch *root)
{
  for (guint i = 0; i < root->row_count && root->row_count < MAX_AUTO_EXPANDED_ROWS; i++)
    {
      Row row = find_row (root, i);
      RunnValue *value = runn_value_get_field (runn_field_get_value (row.parent->field), row.index);
      guint count = runn_value_count_fields (value);
      gboolean is_clutter = runn_value_get_role (value) == RUNN_ROLE_COOKIE;
      if (count > 0 && !is_clutter && root->row_count + count <= MAX_AUTO_EXPANDED_ROWS)
        open_branch (row.parent, row.index);
    }
}

GtkWidget *
runn_value_tree_new (RunnField *field, GStrv changed)
{
  RunnValueTree *self = g_object_new (RUNN_TYPE_VALUE_TREE, NULL);
  self->root = branch_new (g_object_ref (field));
  self->changed = g_strdupv (changed);
  expand_what_fits (self->root);
  runn_widget_set_field (self, field);
  runn_rows_set_count (RUNN_ROWS (self), self->root->row_count);
  return GTK_WIDGET (self);
}
