#pragma once

#include "runn-loader.h"
#include "runn-mask.h"

G_BEGIN_DECLS

/* The secrets that can be known before a run. @yaml was read with no substitution, and need not
 * be a runbook that loads. */

/* The secrets and credentials that the text itself spells out. @environment is a map. */
RunnMask *runn_written_secrets_new (RunnYaml *yaml, RunnValue *environment);
/* Adds those, the secrets in its var files, and what its included runbooks call secret among the
 * values that it gives them. It reads local files. The text's path must be absolute. */
void runn_written_secrets_add (RunnMask *mask, RunnYaml *yaml, RunnLoader *loader);
/* Adds the lines of each scalar that is a secret of @mask, but is folded or escaped in the text.
 * Some are found only together with their indentation and a following line feed. */
void runn_written_secrets_add_spellings (RunnMask *mask, RunnYaml *yaml);

G_END_DECLS
