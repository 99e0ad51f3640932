#include "config.h"

#include "runn-item-selection.h"

struct _RunnItemSelection
{
  GObject parent_instance;
  RunnItem *item;
};

G_DEFINE_FINAL_TYPE (RunnItemSelection, runn_item_selection, G_TYPE_OBJECT)

static guint changed_signal;

static void
runn_item_selection_finalize (GObject *object)
{
  g_clear_object (&RUNN_ITEM_SELECTION (object)->item);
  G_OBJECT_CLASS (runn_item_selection_parent_class)->finalize (object);
}

static void
runn_item_selection_class_init (RunnItemSelectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_item_selection_finalize;
  changed_signal = g_signal_new ("changed", RUNN_TYPE_ITEM_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 1, G_TYPE_INT);
}

static void
runn_item_selection_init (RunnItemSelection *self)
{
}

RunnItemSelection *
runn_item_selection_new (void)
{
  return g_object_new (RUNN_TYPE_ITEM_SELECTION, NULL);
}

RunnItem *
runn_item_selection_get (RunnItemSelection *self)
{
  return self->item;
}

void
runn_item_selection_set (RunnItemSelection *self, RunnItem *item, RunnSelectedBy by)
{
  gboolean is_insistent = by == RUNN_SELECTED_BY_COMMAND || by == RUNN_SELECTED_BY_FAILURE;
  if (g_set_object (&self->item, item) || is_insistent)
    g_signal_emit (self, changed_signal, 0, by);
}
