#include "config.h"

#include "runn-gzip.h"

GString *
runn_gzip_inflate (const GString *packed, gsize limit, GError **error)
{
  g_autoptr (GConverter) inflater =
      G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP));
  g_autoptr (GString) plain = g_string_new (NULL);
  char buffer[32 << 10];
  for (gsize used = 0; plain->len <= limit;)
    {
      gsize taken;
      gsize made;
      GConverterResult result =
          g_converter_convert (inflater, packed->str + used, packed->len - used, buffer,
                               sizeof buffer, G_CONVERTER_INPUT_AT_END, &taken, &made, error);
      if (result == G_CONVERTER_ERROR)
        return NULL;
      used += taken;
      g_string_append_len (plain, buffer, (gssize) made);
      if (result == G_CONVERTER_FINISHED && used == packed->len && plain->len <= limit)
        return g_steal_pointer (&plain);
      if (result == G_CONVERTER_FINISHED)
        g_converter_reset (inflater);
    }
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE, "too large once inflated");
  return NULL;
}
