#pragma once

#include "runn-schema-private.h"

G_BEGIN_DECLS

typedef struct _RunnSchemaPlace RunnSchemaPlace;

/* A schema that is being applied, and the one that led to it. */
typedef struct _RunnSchemaVisit RunnSchemaVisit;
struct _RunnSchemaVisit
{
  const RunnSchema *schema;
  const RunnSchemaPlace *place;
  RunnSchemaVisit *outer;
  guint excuses; /* how often it has lifted the `required` of a schema within it */
};

/* One validation. */
typedef struct
{
  RunnSchemaCheck check;
  GPtrArray *faults; /* NULL while only the verdict counts */
  GPtrArray *scope;  /* the RunnSchemaResources on the way here, outermost first */
  RunnSchemaVisit *visit;
  guint depth;
  GError *error;
} RunnSchemaWalk;

/* A value within the validated one. */
struct _RunnSchemaPlace
{
  RunnValue *value;
  const RunnSchemaPlace *outer;
  gsize index; /* among the items or entries of @outer */
  gboolean is_key;
};

/* @seen has a flag for each item or entry that a keyword has evaluated; NULL if nobody asks. */
gboolean runn_schema_walk (RunnSchemaWalk *self,
                           const RunnSchema *schema,
                           const RunnSchemaPlace *place,
                           guint8 *seen);
/* The same with no faults, and @seen changes only on success. */
gboolean runn_schema_walk_try (RunnSchemaWalk *self,
                               const RunnSchema *schema,
                               const RunnSchemaPlace *place,
                               guint8 *seen);
/* Whether there is any use in going on, given the verdict so far. */
gboolean runn_schema_walk_goes_on (const RunnSchemaWalk *self, gboolean is_valid);
/* Always returns FALSE. */
gboolean runn_schema_walk_fail (RunnSchemaWalk *self,
                                const RunnSchema *schema,
                                const RunnSchemaPlace *place,
                                const char *rule,
                                const char *format,
                                ...) G_GNUC_PRINTF (5, 6);

/* The keywords that are about the value alone, or its parts. */
gboolean runn_schema_check_value (RunnSchemaWalk *walk,
                                  const RunnSchema *schema,
                                  const RunnSchemaPlace *place,
                                  guint8 *seen);
/* `unevaluatedItems` and `unevaluatedProperties`. */
gboolean runn_schema_check_rest (RunnSchemaWalk *walk,
                                 const RunnSchema *schema,
                                 const RunnSchemaPlace *place,
                                 guint8 *seen);

G_END_DECLS
