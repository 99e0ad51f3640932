#pragma once

#include "runn-expr.h"
#include "runn-yaml.h"

G_BEGIN_DECLS

/* The runbook of a text, or an inline include within it. */
typedef struct _RunnOutlineBook RunnOutlineBook;
struct _RunnOutlineBook
{
  const RunnOutlineBook *parent; /* NULL for the text's own */
  int step;                      /* the parent's step that includes it */
  const RunnYamlNode *node;
  const RunnYamlNode *steps; /* a list or a map; else NULL */
  RunnValue *path;           /* to @node, as in runn-edit.h */
};

typedef enum
{
  RUNN_SITE_IF,
  RUNN_SITE_COUNT,
  RUNN_SITE_UNTIL,
  RUNN_SITE_TEST,
  RUNN_SITE_DUMP,
  RUNN_SITE_BIND,
  RUNN_SITE_BIND_TARGET, /* a key of `bind`, up to any `[]`; it starts with the name that it sets */
  RUNN_SITE_SECRET,
  RUNN_SITE_ARGUMENT, /* a {{ }} that reads the store */
  RUNN_SITE_SETUP,    /* a {{ }} in a book's own `vars` or `runners`, which sees only `parent` */
} RunnSiteRole;

/* One expression. One that steps share through an alias is listed for each of them. */
typedef struct
{
  RunnSiteRole role;
  const RunnOutlineBook *book;
  int step;                 /* an index into book->steps, or -1 */
  const RunnYamlNode *node; /* the key or scalar that holds it; never an alias */
  RunnSpan part;            /* of that node's string, without the braces */
  RunnSpan span;            /* of the file */
  RunnExpr *expr;
  gboolean has_variables; /* each `${…}` is as many underscores in @expr */
  const RunnSpan *map;    /* private */
} RunnSite;

/* The books and expressions of a document that was read with no substitution. It passes over
 * whatever is malformed, so it also serves a runbook that would not load. */
typedef struct
{
  RunnYaml *yaml;
  GPtrArray *books; /* RunnOutlineBook, the text's own first */
  GArray *sites;    /* RunnSite */
  GHashTable *maps; /* private */
} RunnOutline;

RunnOutline *runn_outline_new (RunnYaml *yaml);
void runn_outline_free (RunnOutline *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnOutline, runn_outline_free)

/* The expression that a cursor at @offset of the file is in or next to, or NULL. */
const RunnSite *runn_outline_find_site (const RunnOutline *self, guint offset);
/* The innermost book at @offset, and its step there or -1. */
const RunnOutlineBook *runn_outline_find_book (const RunnOutline *self, guint offset, int *step);

/* From a @part of the expression's source to the file, exactly, whatever the scalar's style. */
RunnSpan runn_site_to_file (const RunnSite *self, RunnSpan part);
guint runn_site_from_file (const RunnSite *self, guint offset);

/* The key of a step that names its runner, or is `include`, `exec` or `runner`; else NULL. */
const RunnYamlNode *runn_outline_find_runner_key (const RunnYamlNode *step);

G_END_DECLS
