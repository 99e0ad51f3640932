#pragma once

#include "runn-mask.h"

G_BEGIN_DECLS

/* Lets RUNN_MASK_AS_VARIABLES name a secret after the variable that holds it. */
void runn_mask_set_environment (RunnMask *self, RunnValue *environment);
/* Adds the passwords of URLs, and the values of Authorization keys, anywhere in @value. */
void runn_mask_add_credentials_in (RunnMask *self, RunnValue *value);
/* Like runn_mask_value(), and also hides what stands under Authorization, however short. */
RunnValue *runn_mask_request (RunnMask *self, RunnValue *value, RunnMaskStyle style);

gboolean runn_mask_is_empty (RunnMask *self);
/* The text with its secrets replaced, or NULL if it has none. */
GString *runn_mask_replace (RunnMask *self,
                            const char *text,
                            gsize length,
                            RunnMaskStyle style,
                            gboolean is_key);
const char *runn_mask_get_stand_in (RunnMaskStyle style);

/* Calls @add for @secret and each way of writing it that an output might use. */
typedef void (*RunnSecretFormFunc) (const char *form,
                                    gsize length,
                                    gboolean is_base64,
                                    gpointer user_data);
void runn_secret_for_each_form (const char *secret,
                                gsize length,
                                RunnSecretFormFunc add,
                                gpointer user_data);

G_END_DECLS
