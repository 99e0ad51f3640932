#include "config.h"

#include "runn-http-body.h"

#define SNIFFED_LENGTH 512
#define SIGNATURE(bytes, type)                                                                     \
  {                                                                                                \
    bytes, sizeof (bytes) - 1, type                                                                \
  }

/* A ? stands for any byte. */
static const struct
{
  const char *bytes;
  gsize length;
  const char *type;
} signatures[] = {
  SIGNATURE ("%PDF-", "application/pdf"),
  SIGNATURE ("%!PS-Adobe-", "application/postscript"),
  SIGNATURE ("\xfe\xff", "text/plain; charset=utf-16be"),
  SIGNATURE ("\xff\xfe", "text/plain; charset=utf-16le"),
  SIGNATURE ("\xef\xbb\xbf", "text/plain; charset=utf-8"),
  SIGNATURE ("\0\0\1\0", "image/x-icon"),
  SIGNATURE ("\0\0\2\0", "image/x-icon"),
  SIGNATURE ("BM", "image/bmp"),
  SIGNATURE ("GIF87a", "image/gif"),
  SIGNATURE ("GIF89a", "image/gif"),
  SIGNATURE ("RIFF????WEBPVP", "image/webp"),
  SIGNATURE ("\x89PNG\r\n\x1a\n", "image/png"),
  SIGNATURE ("\xff\xd8\xff", "image/jpeg"),
  SIGNATURE ("FORM????AIFF", "audio/aiff"),
  SIGNATURE ("ID3", "audio/mpeg"),
  SIGNATURE ("OggS\0", "application/ogg"),
  SIGNATURE ("MThd\0\0\0\6", "audio/midi"),
  SIGNATURE ("RIFF????AVI ", "video/avi"),
  SIGNATURE ("RIFF????WAVE", "audio/wave"),
  SIGNATURE ("\x1a\x45\xdf\xa3", "video/webm"),
  SIGNATURE ("\0\1\0\0", "font/ttf"),
  SIGNATURE ("OTTO", "font/otf"),
  SIGNATURE ("ttcf", "font/collection"),
  SIGNATURE ("wOFF", "font/woff"),
  SIGNATURE ("wOF2", "font/woff2"),
  SIGNATURE ("\x1f\x8b\x08", "application/x-gzip"),
  SIGNATURE ("PK\3\4", "application/zip"),
  SIGNATURE ("Rar!\x1a\7", "application/x-rar-compressed"),
  SIGNATURE ("\0asm", "application/wasm"),
};

static gboolean
has_signature (const char *data, gsize length, const char *bytes, gsize size)
{
  for (gsize i = 0; i < size; i++)
    if (i >= length || (bytes[i] != '?' && bytes[i] != data[i]))
      return FALSE;
  return TRUE;
}

static const char *
sniff_markup (const char *data, gsize length)
{
  static const char *const tags[] = {
    "<!DOCTYPE HTML", "<HTML", "<HEAD",  "<SCRIPT", "<IFRAME", "<H1",   "<DIV", "<FONT",
    "<TABLE",         "<A",    "<STYLE", "<TITLE",  "<B",      "<BODY", "<BR",  "<P",
    "<!--",
  };
  g_autofree char *start = g_strchug (g_strndup (data, length));
  for (gsize i = 0; i < G_N_ELEMENTS (tags); i++)
    {
      gsize size = strlen (tags[i]);
      if (g_ascii_strncasecmp (start, tags[i], size) == 0 &&
          (start[size] == ' ' || start[size] == '>'))
        return "text/html; charset=utf-8";
    }
  return g_str_has_prefix (start, "<?xml") ? "text/xml; charset=utf-8" : NULL;
}

static gboolean
is_mp4 (const char *data, gsize length)
{
  if (!has_signature (data, length, "\0\0??ftyp", 8))
    return FALSE;
  gsize box_size = (gsize) (guchar) data[2] << 8 | (guchar) data[3];
  for (gsize brand = 8; brand + 4 <= MIN (box_size, length); brand += 4)
    if (memcmp (data + brand, "mp4", 3) == 0)
      return TRUE;
  return FALSE;
}

const char *
runn_sniff_media_type (const char *data, gsize length)
{
  length = MIN (length, SNIFFED_LENGTH);
  const char *markup = length == 0 ? NULL : sniff_markup (data, length);
  if (markup != NULL)
    return markup;
  for (gsize i = 0; i < G_N_ELEMENTS (signatures); i++)
    if (has_signature (data, length, signatures[i].bytes, signatures[i].length))
      return signatures[i].type;
  if (is_mp4 (data, length))
    return "video/mp4";

  for (gsize i = 0; i < length; i++)
    if ((guchar) data[i] < ' ' && (data[i] == '\0' || strchr ("\t\n\f\r\x1b", data[i]) == NULL))
      return "application/octet-stream";
  return "text/plain; charset=utf-8";
}
