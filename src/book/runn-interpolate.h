#pragma once

#include "runn-yaml.h"

G_BEGIN_DECLS

/* A RunnYamlSubstitute that replaces ${NAME} from @environment, a map. */
RunnValue *
runn_interpolate (const char *text, RunnYamlStyle style, gpointer environment, GError **error);

G_END_DECLS
