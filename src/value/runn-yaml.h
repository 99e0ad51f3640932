#pragma once

#include "runn-text.h"
#include "runn-value.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_YAML_SCALAR,
  RUNN_YAML_LIST,
  RUNN_YAML_MAP,
} RunnYamlKind;

typedef enum
{
  RUNN_YAML_PLAIN,
  RUNN_YAML_SINGLE_QUOTED,
  RUNN_YAML_DOUBLE_QUOTED,
  RUNN_YAML_LITERAL,
  RUNN_YAML_FOLDED,
  RUNN_YAML_BLOCK, /* a list or map by indentation */
  RUNN_YAML_FLOW,  /* one in brackets */
} RunnYamlStyle;

/* A node of a document, which owns it. An alias is a node with its own span that shares its
 * anchor's children, and a map's merged entries are its anchor's nodes. */
typedef struct _RunnYamlNode RunnYamlNode;
struct _RunnYamlNode
{
  RunnYamlKind kind;
  RunnYamlStyle style;
  gboolean is_alias;
  RunnSpan span;    /* ends with its last scalar or bracket */
  RunnValue *value; /* of the whole node */
  guint length;     /* items or entries */
  const RunnYamlNode **keys;
  const RunnYamlNode **children;
};

/* Turns a scalar that is not a key, and holds `${`, into its value. */
typedef RunnValue *(*RunnYamlSubstitute) (const char *text,
                                          RunnYamlStyle style,
                                          gpointer user_data,
                                          GError **error);

/* The first document of a text, with spans. Immutable. */
typedef struct _RunnYaml RunnYaml;

RunnYaml *runn_yaml_read (RunnText *text,
                          RunnYamlSubstitute substitute, /* nullable */
                          gpointer user_data,
                          GError **error);
RunnYaml *runn_yaml_ref (RunnYaml *self);
void runn_yaml_unref (RunnYaml *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnYaml, runn_yaml_unref)

RunnText *runn_yaml_get_text (RunnYaml *self);
const RunnYamlNode *runn_yaml_get_root (RunnYaml *self); /* a null scalar if the text is empty */
GPtrArray *
runn_yaml_get_warnings (RunnYaml *self); /* placed GErrors; syntax ones are not of scalars */

/* NULL if the key is missing, and also if @map is NULL or no map. */
const RunnYamlNode *runn_yaml_node_get (const RunnYamlNode *map, const char *key);
const RunnYamlNode *runn_yaml_node_get_key (const RunnYamlNode *map, const char *key);
/* The key or scalar within @node that holds this very value, or NULL. */
const RunnYamlNode *runn_yaml_node_find (const RunnYamlNode *node, RunnValue *value);

/* The value of an unquoted scalar: null, a bool, a number or else a string. */
RunnValue *runn_yaml_type_scalar (const char *text, gsize length);

G_END_DECLS
