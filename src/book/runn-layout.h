#pragma once

#include "runn-yaml.h"

G_BEGIN_DECLS

/* Where things stand in the text of a YAML document. @data is that whole text. */

gboolean runn_layout_is_break (char c);
guint runn_layout_line_start (const char *data, guint at);
guint runn_layout_line_end (const char *data, guint at); /* before the line break */
guint runn_layout_next_line (const char *data, guint at);
guint runn_layout_previous_line (const char *data, guint at); /* @at is not on the first line */
guint runn_layout_column (const char *data, guint at);        /* from 0 */
gboolean runn_layout_starts_line (const char *data, guint at);
gboolean runn_layout_is_blank_line (const char *data, guint line_start);
guint runn_layout_skip_spaces (const char *data, guint at);
guint runn_layout_skip_spaces_back (const char *data, guint at);
guint runn_layout_skip_filler (const char *data, guint at); /* white space and comments */
const char *runn_layout_get_line_break (const char *data);

/* A node's `&anchor` and `!tag`, each empty if it has none, and where the rest of it starts. */
typedef struct
{
  RunnSpan anchor;
  RunnSpan tag;
  guint content;
} RunnProperties;

RunnProperties runn_layout_get_properties (const char *data, const RunnYamlNode *node);
gboolean runn_layout_is_block_scalar (const RunnYamlNode *node);
/* The scalar, alias or bracketed node that @node's text ends with. */
const RunnYamlNode *runn_layout_get_last_leaf (const RunnYamlNode *node);
/* FALSE for an entry that `<<` brought in. */
gboolean runn_layout_is_written (const char *data, const RunnYamlNode *parent, guint index);

typedef struct
{
  const RunnYamlNode *value;
  guint head;      /* the first of the comments above it; else @start */
  guint start;     /* its key, its dash, or in brackets its value */
  guint indicator; /* past its colon or dash; else where that would be */
  guint end;
  guint tail; /* in a block: the line after it and the comments indented below it */
} RunnEntry;

RunnEntry runn_layout_get_entry (const char *data, const RunnYamlNode *parent, guint index);

/* For each byte of a string scalar, the text that stands for it; one more, empty, marks its end. */
RunnSpan *runn_layout_map_scalar (const char *data, const RunnYamlNode *scalar);
/* The text that stands for a @part of the string. */
RunnSpan runn_layout_locate_part (const RunnSpan *map, RunnSpan part);

G_END_DECLS
