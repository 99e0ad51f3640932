#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

#define RUNN_LETTERS G_CSET_a_2_z G_CSET_A_2_Z

typedef enum
{
  RUNN_FAKE_NAME,
  RUNN_FAKE_FIRST_NAME,
  RUNN_FAKE_LAST_NAME,
  RUNN_FAKE_EMAIL,
  RUNN_FAKE_USERNAME,
  RUNN_FAKE_COLOR,
  RUNN_FAKE_HEX_COLOR,
  RUNN_FAKE_URL,
  RUNN_FAKE_DOMAIN,
  RUNN_FAKE_IPV4,
  RUNN_FAKE_IPV6,
  RUNN_FAKE_HTTP_METHOD,
  RUNN_FAKE_HTTP_VERSION,
  RUNN_FAKE_HTTP_STATUS,
  RUNN_FAKE_USER_AGENT,
  RUNN_FAKE_EMOJI,
  RUNN_FAKE_DIGIT,
  RUNN_FAKE_LETTER,
} RunnFakeKind;

void runn_fake_append (GString *out, GRand *random, RunnFakeKind kind);
void runn_fake_append_one_of (GString *out, GRand *random, const char *characters);

/* Text that fits a simple pattern. FALSE if the pattern is broken, or the text reaches @limit. */
gboolean runn_fake_append_matching (GString *out, GRand *random, const char *pattern, gsize limit);

void runn_fake_append_uuid (GString *out, GRand *random, int version); /* 4, 6 or 7 */
void runn_fake_append_ulid (GString *out, GRand *random);

guint64 runn_fake_bits (GRand *random);

G_END_DECLS
