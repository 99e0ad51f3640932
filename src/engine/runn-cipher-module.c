#include "config.h"

#include "runn-cipher.h"

#include <gnutls/crypto.h>

static gboolean
make_key (RunnCipherKey *key)
{
  return gnutls_rnd (GNUTLS_RND_KEY, key->bytes, sizeof key->bytes) == 0;
}

static gboolean
transform (const RunnCipherKey *key, guint64 serial, char *data, gsize length, gboolean seals)
{
  gnutls_aead_cipher_hd_t cipher;
  gnutls_datum_t datum = { (guchar *) key->bytes, sizeof key->bytes };
  if (gnutls_aead_cipher_init (&cipher, GNUTLS_CIPHER_AES_256_GCM, &datum) != 0)
    return FALSE;

  guint32 nonce[3] = { (guint32) serial, (guint32) (serial >> 32), 0 };
  giovec_t text = { data, length };
  size_t tag_size = RUNN_CIPHER_TAG_SIZE;
  int status = seals ? gnutls_aead_cipher_encryptv2 (cipher, nonce, sizeof nonce, NULL, 0, &text, 1,
                                                     data + length, &tag_size)
                     : gnutls_aead_cipher_decryptv2 (cipher, nonce, sizeof nonce, NULL, 0, &text, 1,
                                                     data + length, tag_size);
  gnutls_aead_cipher_deinit (cipher);
  return status == 0;
}

static gboolean
seal (const RunnCipherKey *key, guint64 serial, GString *data)
{
  gsize length = data->len;
  return transform (key, serial, g_string_set_size (data, length + RUNN_CIPHER_TAG_SIZE)->str,
                    length, TRUE);
}

static gboolean
open_sealed (const RunnCipherKey *key, guint64 serial, GString *data)
{
  gsize length = data->len - RUNN_CIPHER_TAG_SIZE;
  gboolean is_genuine = transform (key, serial, data->str, length, FALSE);
  g_string_truncate (data, length);
  return is_genuine;
}

const RunnCipher runn_cipher = { make_key, seal, open_sealed };
