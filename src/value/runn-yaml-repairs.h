#pragma once

#include <yaml.h>

#include "runn-text.h"

G_BEGIN_DECLS

/* libyaml refuses a few spellings that runbooks use, such as `&a.b`, `{get:{}}` and JSON's
 * surrogate pairs. Each is respelt in a copy of the text, which is then parsed again. */
typedef struct _RunnYamlRepairs RunnYamlRepairs;

RunnYamlRepairs *runn_yaml_repairs_new (RunnText *text);
void runn_yaml_repairs_free (RunnYamlRepairs *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnYamlRepairs, runn_yaml_repairs_free)

/* Gives @parser the text with all repairs so far. */
void runn_yaml_repairs_feed (RunnYamlRepairs *self, yaml_parser_t *parser);
/* Where one of that parser's marks is in the original text. */
guint runn_yaml_repairs_find_offset (RunnYamlRepairs *self, yaml_mark_t mark);

/* These two tell whether parsing again is worthwhile. It is not once that has cost too much. */
gboolean runn_yaml_repairs_mend_error (RunnYamlRepairs *self, const yaml_parser_t *parser);
gboolean runn_yaml_repairs_insert_space (RunnYamlRepairs *self, guint offset);

G_END_DECLS
