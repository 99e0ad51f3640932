#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* A place that a search found. It never changes, so any thread may make it. */
#define RUNN_TYPE_HIT (runn_hit_get_type ())
G_DECLARE_FINAL_TYPE (RunnHit, runn_hit, RUNN, HIT, GObject)

struct _RunnHit
{
  GObject parent_instance;
  char *path;   /* absolute */
  guint line;   /* from 1; 0 for a whole file */
  guint column; /* from 1; 0 for the line's first word */
  char *text;   /* to show through runn_project_dup_masked() */
  char *match;  /* the part of @text to stress; nullable */
};

RunnHit *
runn_hit_new (const char *path, guint line, guint column, char *text_take, char *match_take);

G_END_DECLS
