#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

/* The encoding of values in a run file. A ticket, an integer with RUNN_ROLE_TICKET, refers to a
 * piece by its number; a negative one refers to what that piece's text gives as JSON. */

/* A map with RUNN_ROLE_ENV is written without its entries. */
void runn_codec_write (GString *out, RunnValue *value);
void runn_codec_write_ticket (GString *out, gint64 ticket);
/* Starts a list or map like @value. Its items follow, or for each entry a key and a value. */
void runn_codec_write_start (GString *out, RunnValue *value, gsize length);

/* Gives a new reference, or NULL if there is no such piece. */
typedef RunnValue *(*RunnCodecRedeem) (gint64 ticket, gpointer user_data);

typedef struct
{
  const guint8 *at;
  const guint8 *end;
  RunnCodecRedeem redeem; /* NULL leaves tickets as they are */
  gpointer user_data;
} RunnDecoder;

#define RUNN_CODEC_MAX_DEPTH (2 * RUNN_MAX_DEPTH)

RunnDecoder runn_decoder_for (RunnValue *bytes);
/* The next value, or NULL if the data makes no sense. */
RunnValue *runn_decoder_read (RunnDecoder *self);

G_END_DECLS
