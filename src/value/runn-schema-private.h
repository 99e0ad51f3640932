#pragma once

#include "runn-error.h"
#include "runn-schema.h"

G_BEGIN_DECLS

/* Bits, in the order of runn_schema_type_names. */
typedef enum
{
  RUNN_SCHEMA_TYPE_STRING = 1 << 0,
  RUNN_SCHEMA_TYPE_NUMBER = 1 << 1,
  RUNN_SCHEMA_TYPE_INTEGER = 1 << 2,
  RUNN_SCHEMA_TYPE_BOOLEAN = 1 << 3,
  RUNN_SCHEMA_TYPE_ARRAY = 1 << 4,
  RUNN_SCHEMA_TYPE_OBJECT = 1 << 5,
  RUNN_SCHEMA_TYPE_NULL = 1 << 6,
} RunnSchemaTypes;

/* A schema with a URI of its own, and all within it that have none. */
typedef struct
{
  char *uri;
  RunnValue *root;
  RunnSchemaDialect dialect;
  GHashTable *anchors;         /* name to RunnSchema */
  GHashTable *dynamic_anchors; /* likewise */
} RunnSchemaResource;

typedef struct
{
  RunnValue *key; /* of the map that held it, if any */
  GRegex *regex;  /* that key, in `patternProperties` */
  const RunnSchema *schema;
} RunnSchemaEntry;

typedef struct
{
  RunnValue *limit; /* NULL if there is none */
  RunnValue *exclusive_limit;
} RunnSchemaBound;

typedef struct
{
  gsize min;
  gsize max;
} RunnSchemaRange;

/* The values are lent by the documents. An absent keyword is NULL. */
struct _RunnSchema
{
  RunnValue *written;
  RunnSchemaResource *resource;
  gboolean is_false;

  RunnSchemaTypes types; /* 0 is any */
  gboolean is_nullable;
  RunnValue *choices;
  RunnValue *constant;

  RunnSchemaBound minimum;
  RunnSchemaBound maximum;
  RunnValue *multiple_of;

  RunnSchemaRange length;
  GRegex *pattern;
  RunnValue *format;

  RunnSchemaRange item_count;
  gboolean has_unique_items;
  GArray *prefix_items; /* RunnSchemaEntry, like every array here */
  const RunnSchema *items;
  const RunnSchema *contains;
  RunnSchemaRange contains_count;
  const RunnSchema *unevaluated_items;

  RunnSchemaRange property_count;
  RunnValue *required;
  RunnValue *dependent_required; /* a map; only its lists count */
  GHashTable *properties;        /* RunnValue to RunnSchema */
  GArray *pattern_properties;
  const RunnSchema *additional_properties;
  const RunnSchema *property_names;
  GArray *dependent_schemas;
  const RunnSchema *unevaluated_properties;

  const RunnSchema *ref;
  const RunnSchema *dynamic_ref;
  char *dynamic_anchor; /* set if an outer resource may take the place of @dynamic_ref */
  GArray *all_of;
  GArray *any_of;
  GArray *one_of;
  const RunnSchema *negated;
  const RunnSchema *condition;
  const RunnSchema *then;
  const RunnSchema *otherwise;
};

/* runn-schema-set.c: resources and references */

/* Compiles @written, which stands within @resource, unless that was done before. */
const RunnSchema *runn_schema_set_add (RunnSchemaSet *self,
                                       RunnValue *written,
                                       RunnSchemaResource *resource,
                                       GError **error);
/* Fills in the schema's reference once all that it may name is known. */
void runn_schema_set_link (RunnSchemaSet *self,
                           RunnSchema *schema,
                           const char *reference,
                           gboolean is_dynamic);

/* runn-schema-keywords.c */

gboolean runn_schema_read_keywords (RunnSchema *self, RunnSchemaSet *set, GError **error);
void runn_schema_free (RunnSchema *self);

/* runn-schema-pattern.c */

GRegex *runn_schema_pattern_new (RunnValue *source, GError **error);

/* runn-schema-values.c */

extern const char *const runn_schema_type_names[];

gboolean runn_schema_types_admit (RunnSchemaTypes types, RunnValue *value);
char *runn_schema_types_describe (RunnSchemaTypes types); /* "a string or a list" */
gboolean runn_schema_is_multiple (RunnValue *number, RunnValue *divisor);
guint runn_schema_hash_value (gconstpointer value); /* agrees with runn_value_equal() */
char *runn_schema_quote (RunnValue *value);         /* for messages */

G_END_DECLS
