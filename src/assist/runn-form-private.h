#pragma once

#include "runn-error.h"
#include "runn-form.h"

G_BEGIN_DECLS

/* Where a value is written, or would be. The form owns it. */
struct _RunnFormPlace
{
  const RunnFormPlace *parent;
  char *id;
  RunnValue *path;
  const RunnYamlNode *node; /* NULL if it is not written */
  RunnValue *schema;        /* nullable */
  gboolean is_kept;         /* it stays when it is emptied */
};

struct _RunnForm
{
  RunnYaml *yaml;
  RunnValue *schemas; /* which rows lend from */
  GPtrArray *places;
  GPtrArray *rows;
  const char *fold; /* of the rows being added */
};

/* The place of @key, with the schema that its parent gives it. */
RunnFormPlace *runn_form_enter (RunnForm *self, const RunnFormPlace *parent, const char *key);
/* The place of a map's only entry, whose ID does not depend on its key; NULL if there is none. */
RunnFormPlace *runn_form_enter_only (RunnForm *self, const RunnFormPlace *parent);
/* @suffix tells apart the rows of one place. */
RunnFormRow *runn_form_add_row (RunnForm *self,
                                RunnFormKind kind,
                                const RunnFormPlace *place,
                                const char *suffix);
void runn_form_row_fill (RunnFormRow *row, char *name_take, char *text_take);
/* The keys of the map @known, and @current if it is not among them. */
void
runn_form_row_offer (RunnFormRow *row, const char *first, RunnValue *known, const char *current);

void runn_form_add_value (RunnForm *self, const RunnFormPlace *place);
void runn_form_add_json (RunnForm *self, const RunnFormPlace *place);
RunnFormRow *runn_form_add_scalar (RunnForm *self, RunnFormKind kind, const RunnFormPlace *place);
void runn_form_add_table (RunnForm *self, const RunnFormPlace *place);
RunnFormRow *runn_form_add_table_row (RunnForm *self, const RunnFormPlace *place, guint index);
/* Adds either the keys that most people need, or the others. */
void runn_form_add_properties (RunnForm *self, const RunnFormPlace *place, gboolean are_usual);
/* Gives the place of the request's options, or NULL if it is malformed and nothing was added. */
const RunnFormPlace *runn_form_add_request (RunnForm *self, const RunnFormPlace *call);

static inline const char *
runn_form_get_key (const RunnYamlNode *map, guint index)
{
  return runn_value_get_string (map->keys[index]->value);
}

static inline gboolean
runn_form_is (const RunnYamlNode *node, RunnYamlKind kind)
{
  return node != NULL && node->kind == kind && !runn_value_is_nothing (node->value);
}

gboolean runn_form_allows (RunnValue *schema, const char *type);
gboolean runn_form_prefers (RunnValue *schema, const char *type);

/* A value as a field shows it, and back. @old (nullable) is what the field held. */
char *runn_form_write_text (RunnValue *value, RunnValue *schema);
RunnValue *runn_form_read_text (const char *text, RunnValue *schema, RunnValue *old);

/* NULL for @value removes it, and any map that held nothing else. */
gboolean
runn_form_set (RunnEditChain *chain, const RunnFormPlace *place, RunnValue *value, GError **error);
/* Changes only the parts that differ. */
gboolean runn_form_merge (RunnEditChain *chain, RunnValue *path, RunnValue *value, GError **error);
gboolean runn_form_rename (RunnEditChain *chain,
                           const RunnFormPlace *place,
                           const char *key,
                           GError **error);
gboolean runn_form_require_name (const char *name, GError **error);

G_END_DECLS
