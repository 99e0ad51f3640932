#pragma once

#include "runn-yaml.h"

G_BEGIN_DECLS

/* The value of a scalar with one of the standard tags; any other tag leaves @untagged. */
RunnValue *runn_yaml_apply_tag (const char *tag,
                                const char *text,
                                gsize length,
                                RunnValue *untagged,
                                GError **error);
gboolean runn_yaml_is_bare_octal (const char *text);

G_END_DECLS
