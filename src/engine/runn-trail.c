#include "config.h"

#include "runn-event-private.h"

RunnTrail *
runn_trail_new (RunnTrail trail)
{
  static gsize count;
  trail.serial = g_atomic_pointer_add (&count, 1) + 1;
  if (trail.parent != NULL)
    runn_trail_ref (trail.parent);
  runn_book_ref (trail.book);
  trail.root_id = g_strdup (trail.root_id);
  return g_atomic_rc_box_dup (sizeof trail, &trail);
}

RunnTrail *
runn_trail_ref (RunnTrail *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
runn_trail_clear (gpointer data)
{
  RunnTrail *self = data;
  g_clear_pointer (&self->parent, runn_trail_unref);
  runn_book_unref (self->book);
  g_free (self->root_id);
}

void
runn_trail_unref (RunnTrail *self)
{
  g_atomic_rc_box_release_full (self, runn_trail_clear);
}

gboolean
runn_trail_is_out_of_turn (const RunnTrail *self)
{
  while (self != NULL && !self->is_sent)
    self = self->parent;
  return self != NULL;
}

static void
append_id (GString *id, const RunnTrail *trail)
{
  if (trail->parent == NULL)
    g_string_append (id, trail->root_id);
  else
    append_id (id, trail->parent);
  if (trail->kind == RUNN_TRAIL_STEP)
    g_string_append_printf (id, "%cstep=%u", strchr (id->str, '?') == NULL ? '?' : '&',
                            trail->step->index);
}

char *
runn_trail_dup_id (RunnTrail *self)
{
  GString *id = g_string_new (NULL);
  append_id (id, self);
  return g_string_free (id, FALSE);
}

char *
runn_trail_dup_name (RunnTrail *self)
{
  GString *name = g_string_new (NULL);
  g_string_printf (name, "\"%s\"", self->book->has_desc ? self->book->desc : self->book->path);
  if (self->step != NULL)
    g_string_append_printf (name, self->book->has_named_steps ? ".steps.%s" : ".steps[%s]",
                            runn_value_get_string (self->step->key));
  if (self->kind == RUNN_TRAIL_ROUND)
    g_string_append_printf (name, ".loop[%" G_GUINT64_FORMAT "]", self->round);
  return g_string_free (name, FALSE);
}
