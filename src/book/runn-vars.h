#pragma once

#include "runn-loader.h"

G_BEGIN_DECLS

/* What YAML gave, as JSON would have it: numbers count as floats, times and bytes become text. */
RunnValue *runn_vars_normalize (RunnValue *value, GError **error);

/* The map @vars with each direct json://, yaml:// and file:// value replaced by what it names,
 * relative to @directory. `.template` files are rendered over @template_data, unless that is NULL.
 * An error is placed in @written, which may be NULL. */
RunnValue *runn_vars_read_files (RunnValue *vars,
                                 RunnLoader *loader,
                                 const char *directory,
                                 RunnValue *template_data,
                                 const RunnTree *written,
                                 GError **error);

/* @vars with @value at a path such as `user.name`. */
RunnValue *runn_vars_with_path (RunnValue *vars, const char *path, RunnValue *value);
/* @vars with each entry of @overrides. */
RunnValue *runn_vars_with_all (RunnValue *vars, RunnValue *overrides);

G_END_DECLS
