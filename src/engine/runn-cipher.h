#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define RUNN_CIPHER_TAG_SIZE 16

typedef struct
{
  guint8 bytes[32];
} RunnCipherKey;

/* AES-256-GCM, in the loadable module "cipher". A @serial must be used once for a key. */
typedef struct
{
  gboolean (*make_key) (RunnCipherKey *key);
  /* Both work in place; sealing adds the tag, and opening checks and drops it. */
  gboolean (*seal) (const RunnCipherKey *key, guint64 serial, GString *data);
  gboolean (*open) (const RunnCipherKey *key, guint64 serial, GString *data);
} RunnCipher;

extern const RunnCipher runn_cipher;

G_END_DECLS
