#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* A compiled JSON Schema. Immutable, safe to share between threads, and owned by its set. */
typedef struct _RunnSchema RunnSchema;

/* A document and those that it refers to; each schema in them is compiled once. */
typedef struct _RunnSchemaSet RunnSchemaSet;

typedef enum
{
  RUNN_SCHEMA_2020_12,
  RUNN_SCHEMA_DRAFT_7,
  RUNN_SCHEMA_DRAFT_4,
  RUNN_SCHEMA_OPENAPI_3_0, /* draft 4 with `nullable` */
} RunnSchemaDialect;

typedef struct
{
  RunnSchemaDialect dialect; /* unless `$schema` names another */
  const char *uri;           /* of the document, absolute; nullable */
  /* Gives the document at an absolute URI. Without it, a reference to another one is an error. */
  RunnValue *(*resolve) (const char *uri, gpointer user_data, GError **error);
  gpointer user_data;
} RunnSchemaOptions;

RunnSchemaSet *runn_schema_set_new (RunnValue *document, const RunnSchemaOptions *options);
void runn_schema_set_free (RunnSchemaSet *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnSchemaSet, runn_schema_set_free)

/* The schema that @reference names: "#" for the whole document, or "#/components/schemas/Pet". One
 * thread at a time. After an error, the set is of no more use. */
const RunnSchema *
runn_schema_set_compile (RunnSchemaSet *self, const char *reference, GError **error);

/* The same for a @part of the document. */
const RunnSchema *
runn_schema_set_compile_part (RunnSchemaSet *self, RunnValue *part, GError **error);

typedef struct
{
  RunnValue *path;   /* keys and indexes, from the validated value down to the wrong one */
  const char *rule;  /* the keyword, such as "minimum"; static */
  char *message;     /* such as "must be at least 1, not 0" */
  RunnValue *schema; /* the one that holds the rule, as written */
  gboolean is_key;   /* the last key of the path is wrong, rather than its value */
} RunnSchemaFault;

/* `items[2].id must be at least 1, not 0 (minimum)`; @name, such as "body", starts the path. */
char *runn_schema_fault_describe (const RunnSchemaFault *self, const char *name);

typedef struct
{
  guint max_faults; /* 0 is all */
  /* A value for which this holds conforms to every schema. Nullable. */
  gboolean (*is_exempt) (RunnValue *value, gpointer user_data);
  /* What is wrong with a string of this `format`, as in "must be a date"; or NULL. Without it,
   * formats are not checked. */
  char *(*check_format) (const char *format, RunnValue *string, gpointer user_data);
  gpointer user_data;
  /* A keyword such as "readOnly": a property that has it may be absent though required. Nullable.
   */
  const char *excuse;
  gboolean hides_values; /* messages do not quote what they found */
} RunnSchemaCheck;

/* The RunnSchemaFaults of @value: none if it conforms. Fails, with no verdict, when references go
 * round in a circle or a pattern is too costly. */
GPtrArray *runn_schema_validate (const RunnSchema *self,
                                 RunnValue *value,
                                 const RunnSchemaCheck *check, /* nullable */
                                 GError **error);

/* The part of @document at a JSON pointer such as "/$defs/a", or NULL. */
RunnValue *runn_json_pointer_get (RunnValue *document, const char *pointer);

G_END_DECLS
