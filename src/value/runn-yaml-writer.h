#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* Block YAML, two spaces a level, with quotes only where they are needed and text of several lines
 * as a literal block. It reads back equal, but for what YAML cannot say: a duration becomes its
 * text, a string that is not UTF-8 becomes bytes, and a long fraction may be rounded by the reader.
 * `${NAME}` and `{{ }}` are written as they are, so a runbook will expand them. */

/* Whole lines, each after @indent spaces. */
void runn_yaml_write (GString *out, RunnValue *value, guint indent);
/* What follows the colon of a key that stands after @indent spaces, with its last line end. */
void runn_yaml_write_after_key (GString *out, RunnValue *value, guint indent);
/* A scalar, key or empty collection within one line of block YAML, with no line end. */
void runn_yaml_write_scalar (GString *out, RunnValue *value);

G_END_DECLS
