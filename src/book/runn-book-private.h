#pragma once

#include "runn-error.h"
#include "runn-loader.h"

G_BEGIN_DECLS

/* A step's keys other than its main runner's. NULL-terminated. */
extern const char *const runn_step_keys[];

RunnBook *runn_book_new (void);
/* Hands @data to the book, which frees it when it goes. Returns @data. */
gpointer runn_book_keep (RunnBook *self, gpointer data, GDestroyNotify destroy);
#define runn_book_keep_new(self, Type) ((Type *) runn_book_keep ((self), g_new0 (Type, 1), g_free))
RunnValue *runn_book_keep_value (RunnBook *self, RunnValue *value_take);
GPtrArray *runn_book_keep_array (RunnBook *self); /* a new one, which frees no item */

/* Turns the YAML of one file into a book. */
typedef struct
{
  RunnLoader *loader;
  RunnYaml *yaml;
  RunnText *text;
  RunnBook *book; /* the one being filled: the file's, or an inline include's */
  RunnNotes notes;
} RunnParser;

RunnBook *runn_parser_read_inline_book (RunnParser *self, const RunnYamlNode *node, GError **error);
gboolean runn_parser_read_steps (RunnParser *self, const RunnYamlNode *steps, GError **error);
RunnBindings *runn_parser_read_bindings (RunnParser *self, const RunnYamlNode *map);

/* The readers of a key leave their result alone when the key is absent or null. */
const RunnYamlNode *runn_parser_find (const RunnYamlNode *map, const char *key);
gboolean runn_parser_refuse (RunnParser *self,
                             const RunnYamlNode *node,
                             const char *name,
                             const char *expected,
                             GError **error);
gboolean runn_parser_read_bool (RunnParser *self,
                                const RunnYamlNode *map,
                                const char *key,
                                gboolean *result,
                                GError **error);
gboolean runn_parser_read_text (RunnParser *self,
                                const RunnYamlNode *map,
                                const char *key,
                                char **result,
                                GError **error);
gboolean runn_parser_read_code (RunnParser *self,
                                const RunnYamlNode *map,
                                const char *key,
                                RunnCode *result,
                                GError **error);
gboolean runn_parser_read_seconds (RunnParser *self,
                                   const RunnYamlNode *map,
                                   const char *key,
                                   gint64 *result,
                                   GError **error);
gboolean runn_parser_read_loop (RunnParser *self,
                                const RunnYamlNode *map,
                                RunnLoop **result,
                                GError **error);
RunnCode runn_parser_make_code (RunnParser *self, const RunnYamlNode *scalar);
RunnTree
runn_parser_make_tree (RunnParser *self, const RunnYamlNode *node, RunnTemplateStyle style);

RunnBook *
runn_book_add_layer (RunnBook *base, RunnBook *layer, gboolean is_overlay, GError **error);

/* runn_loader_parse() of a document whose `${…}` are already replaced. */
RunnBook *
runn_loader_parse_yaml (RunnLoader *loader, RunnYaml *yaml, const char *file, GError **error);
/* Lends the one expression that the loader keeps for this source. */
RunnExpr *runn_loader_intern (RunnLoader *self, const char *source);
/* The scope check of runn_loader_resolve() that needs no file system. */
gboolean runn_loader_check_reference (RunnLoader *self,
                                      const RunnBook *from,
                                      const char *reference,
                                      GError **error);

/* These only warn. */
void runn_parser_check_comments (RunnParser *self, const RunnCode *code);
void runn_parser_check_secrets (RunnParser *self, const RunnYamlNode *map);

G_END_DECLS
