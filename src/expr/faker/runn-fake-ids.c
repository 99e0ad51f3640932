#include "config.h"

#include "runn-fake.h"

#include "runn-calendar.h"

/* From 15 October 1582 to 1970, in tenths of a microsecond */
#define GREGORIAN_TICKS G_GUINT64_CONSTANT (0x01B21DD213814000)

guint64
runn_fake_bits (GRand *random)
{
  guint64 high = g_rand_int (random);
  return high << 32 | g_rand_int (random);
}

/* Nanoseconds since 1970, far enough past the last ones that each identifier's clock differs. */
static guint64
tick (void)
{
  static GMutex mutex;
  static guint64 last;
  guint64 now = (guint64) runn_time_get_epoch_nanoseconds (runn_time_now ());
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  return last = MAX (now, last + 256);
}

/* The 60 bits before the variant, less the version */
static guint64
leading_bits (GRand *random, int version)
{
  if (version == 4)
    return runn_fake_bits (random) >> 4;
  guint64 now = tick ();
  return version == 6 ? now / 100 + GREGORIAN_TICKS : (now / 1000000) << 12 | (now % 1000000) >> 8;
}

void
runn_fake_append_uuid (GString *out, GRand *random, int version)
{
  guint64 high = leading_bits (random, version), low = runn_fake_bits (random);
  g_string_append_printf (out, "%08x-%04x-%d%03x-%04x-%012" G_GINT64_MODIFIER "x",
                          (guint) (high >> 28), (guint) (high >> 12) & 0xFFFF, version,
                          (guint) high & 0xFFF, 0x8000 | (guint) (low >> 50), low & 0xFFFFFFFFFFFF);
}

void
runn_fake_append_ulid (GString *out, GRand *random)
{
  static const char digits[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
  guint64 milliseconds = tick () / 1000000;
  for (int shift = 45; shift >= 0; shift -= 5)
    g_string_append_c (out, digits[(milliseconds >> shift) & 31]);
  for (int i = 0; i < 16; i++)
    runn_fake_append_one_of (out, random, digits);
}
