#pragma once

#include "runn-error.h"
#include "runn-refactor.h"
#include "runn-references.h"

G_BEGIN_DECLS

/* Always returns NULL. */
G_GNUC_PRINTF (4, 5)
gpointer runn_refactor_refuse (const RunnOutline *outline,
                               RunnSpan span,
                               GError **error,
                               const char *format,
                               ...);

const RunnOutlineBook *
runn_refactor_find_book (const RunnOutline *outline, RunnValue *path, GError **error);
/* The path of a step that exists; else an error. */
RunnValue *runn_refactor_find_step (const RunnOutline *outline,
                                    const RunnOutlineBook *book,
                                    guint step,
                                    GError **error);

/* Whether an expression can have @name after a dot, and also on its own. */
gboolean runn_refactor_is_word (const char *name);
/* @base, or else the first of `base2`, `base3`… that is no key of @map (nullable). */
char *runn_refactor_find_free_key (const RunnYamlNode *map, const char *base);
/* Refuses a name that is malformed, reserved or in use. @place is where a refusal points. */
gboolean runn_refactor_check_name (const RunnOutline *outline,
                                   const RunnReference *place,
                                   const char *name,
                                   GError **error);
/* Refuses if an expression that does not parse holds @word, as it may hide a reference. */
gboolean runn_refactor_check_syntax (const RunnOutline *outline, const char *word, GError **error);

/* Gives a reference's new text, or NULL to leave it. */
typedef char *(*RunnRewrite) (const RunnReference *reference, gconstpointer user_data);
/* Adds to @edit. Refuses if a text that an alias shares would have to read in two ways. */
gboolean runn_refactor_rewrite (const RunnOutline *outline,
                                GArray *references,
                                RunnRewrite rewrite,
                                gconstpointer user_data,
                                RunnEdit *edit,
                                GError **error);

G_END_DECLS
