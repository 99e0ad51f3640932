#pragma once

#include "runn-edit.h"
#include "runn-layout.h"

G_BEGIN_DECLS

/* YAML has too many corners to foresee, so an edit is read back before it is handed out. If it does
 * not give the intended value, it is made again in the next, blunter manner. */
typedef enum
{
  RUNN_MANNER_PATCH,    /* changes only the part of a string that differs */
  RUNN_MANNER_STYLED,   /* writes a scalar anew, in its old style */
  RUNN_MANNER_ONE_LINE, /* uses no block scalar */
} RunnManner;

/* One try at an edit. Unless it is empty, the text ends in a line break. */
typedef struct
{
  RunnYaml *yaml;
  const char *data;
  RunnManner manner;
  RunnEdit *edit;
} RunnEditor;

/* Adds a replacement, giving each "\n" of @text the form of the document's own line breaks. */
void runn_editor_replace (RunnEditor *self, guint start, guint end, const char *text);
G_GNUC_PRINTF (3, 4) void runn_editor_insert (RunnEditor *self, guint at, const char *format, ...);
char *runn_editor_copy (RunnEditor *self, guint start, guint end);
/* An entry's text from @start to @end, under another @key (nullable) and without its anchors. */
char *runn_editor_copy_as_duplicate (RunnEditor *self,
                                     const RunnYamlNode *parent,
                                     guint index,
                                     RunnSpan span,
                                     const char *key);
/* @parent is NULL for the root. */
void runn_editor_set (RunnEditor *self, const RunnYamlNode *parent, guint index, RunnValue *value);
void runn_editor_rename (RunnEditor *self, const RunnYamlNode *map, guint index, const char *key);

/* New text, in the habits of the document. */

/* On one line; @old (nullable) is the node that it replaces, whose quotes it keeps. */
char *runn_editor_write_inline (RunnValue *value, const RunnYamlNode *old, gboolean is_in_flow);
char *runn_editor_write_key (const char *key, const RunnYamlNode *old, gboolean is_in_flow);
/* What follows the colon or dash of an entry of the block @parent, with its last line break. */
char *runn_editor_write_block_value (RunnEditor *self,
                                     const RunnYamlNode *parent,
                                     RunnValue *value,
                                     const RunnYamlNode *old);
char *runn_editor_write_document (RunnEditor *self, RunnValue *value);

/* What differs between lists and maps by indentation and those in brackets. None leaves @parent
 * empty, and an index is that of a written entry, or for an insertion the length. */
typedef struct
{
  void (*insert) (RunnEditor *, const RunnYamlNode *parent, guint index, const char *, RunnValue *);
  void (*remove) (RunnEditor *, const RunnYamlNode *parent, guint index);
  void (*move) (RunnEditor *, const RunnYamlNode *parent, guint from, guint to);
  void (*duplicate) (RunnEditor *, const RunnYamlNode *parent, guint index, const char *key);
} RunnEntryEdits;

extern const RunnEntryEdits runn_block_edits;
extern const RunnEntryEdits runn_flow_edits;

typedef enum
{
  RUNN_CHANGE_SET,
  RUNN_CHANGE_INSERT,
  RUNN_CHANGE_REMOVE,
  RUNN_CHANGE_RENAME,
  RUNN_CHANGE_MOVE,
  RUNN_CHANGE_DUPLICATE,
} RunnChangeKind;

/* A change of one entry of the list or map that the first @depth members of @path lead to. */
typedef struct
{
  RunnChangeKind kind;
  RunnValue *path;
  guint depth;
  guint index;
  guint destination; /* of a move */
  const char *key;
  RunnValue *value;
} RunnChange;

/* Checks that @change does just what it says to the document's value. */
RunnEdit *runn_change_make_edit (const RunnChange *change, RunnYaml *yaml, GError **error);
/* The index of a path's @member, a key or an index, in a list or map; else -1. */
int runn_edit_find_member (RunnValue *collection, RunnValue *member);

G_END_DECLS
