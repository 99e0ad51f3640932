#include "config.h"

#include "runn-hit.h"

G_DEFINE_FINAL_TYPE (RunnHit, runn_hit, G_TYPE_OBJECT)

static void
runn_hit_finalize (GObject *object)
{
  RunnHit *self = RUNN_HIT (object);
  g_free (self->path);
  g_free (self->text);
  g_free (self->match);
  G_OBJECT_CLASS (runn_hit_parent_class)->finalize (object);
}

static void
runn_hit_class_init (RunnHitClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_hit_finalize;
}

static void
runn_hit_init (RunnHit *self)
{
}

RunnHit *
runn_hit_new (const char *path, guint line, guint column, char *text_take, char *match_take)
{
  RunnHit *self = g_object_new (RUNN_TYPE_HIT, NULL);
  self->path = g_strdup (path);
  self->line = line;
  self->column = column;
  self->text = text_take;
  self->match = match_take;
  return self;
}
