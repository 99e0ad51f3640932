#include "config.h"

#include "runn-mask-private.h"

#include "runn-json.h"

/* A part of a secret that is shorter than this would match by chance. */
#define SHORTEST_PART 6

typedef struct
{
  RunnSecretFormFunc add;
  gpointer user_data;
} Sink;

static void
add_replaced (const Sink *sink, const char *text, const char *from, const char *to)
{
  g_autoptr (GString) form = g_string_new (text);
  g_string_replace (form, from, to, 0);
  sink->add (form->str, form->len, FALSE, sink->user_data);
}

/* As servers write it that keep to ASCII. */
static char *
escape_non_ascii (const char *json)
{
  GString *out = g_string_new (NULL);
  glong length;
  g_autofree gunichar2 *units = g_utf8_to_utf16 (json, -1, NULL, &length, NULL);
  for (glong i = 0; units != NULL && i < length; i++)
    g_string_append_printf (out, units[i] < 0x80 ? "%c" : "\\u%04x", units[i]);
  return g_string_free (out, FALSE);
}

static void
add_json_forms (const Sink *sink, const char *secret, gsize length, RunnJsonStyle style)
{
  g_autoptr (GString) quoted = g_string_new (NULL);
  runn_json_write_string (quoted, secret, length, style);
  const char *json = g_string_truncate (quoted, quoted->len - 1)->str + 1;
  g_autofree char *ascii = escape_non_ascii (json);
  sink->add (json, strlen (json), FALSE, sink->user_data);
  sink->add (ascii, strlen (ascii), FALSE, sink->user_data);
  add_replaced (sink, ascii, "/", "\\/");

  /* JSON text inside a JSON string, such as a dumped rawBody. */
  g_autoptr (GString) twice = g_string_new (NULL);
  runn_json_write_string (twice, json, strlen (json), RUNN_JSON_ESCAPE_HTML);
  sink->add (twice->str + 1, twice->len - 2, FALSE, sink->user_data);
}

static void
add_url_forms (const Sink *sink, const char *secret, gsize length)
{
  /* What stays unescaped in a form, a browser's query, a user name, a path and a raw query. */
  static const char *const allowed[] = {
    "", "!*'()", "!$&'()*+,;=", "!$&'()*+,;=:@/", "!$&'()*+,;=:@/?", "!$&'()*+,;=:@/?%"
  };
  for (gsize i = 0; i < G_N_ELEMENTS (allowed); i++)
    {
      g_autofree char *escaped = g_uri_escape_bytes ((const guint8 *) secret, length, allowed[i]);
      sink->add (escaped, strlen (escaped), FALSE, sink->user_data);
      add_replaced (sink, escaped, "%20", "+");
    }
}

static void
add_base64_form (const Sink *sink, const char *text, gsize length)
{
  g_autofree char *form = g_strndup (text, length);
  g_autofree char *escaped = g_uri_escape_string (form, NULL, FALSE);
  sink->add (form, length, TRUE, sink->user_data);
  sink->add (escaped, strlen (escaped), TRUE, sink->user_data);
  sink->add (g_strdelimit (g_strdelimit (form, "+", '-'), "/", '_'), length, TRUE, sink->user_data);
}

/* Inside a longer text, such as `user:password`, a secret starts at one of three offsets, and the
 * characters at its ends depend on its neighbours. */
static void
add_base64_forms (const Sink *sink, const char *secret, gsize length)
{
  g_autofree guchar *padded = g_malloc0 (length + 2);
  memcpy (padded + 2, secret, length);
  for (gsize offset = 0; offset < 3; offset++)
    {
      g_autofree char *encoded = g_base64_encode (padded + 2 - offset, length + offset);
      gsize start = (offset * 8 + 5) / 6;
      gsize end = (offset + length) * 8 / 6;
      if (end >= start + SHORTEST_PART)
        add_base64_form (sink, encoded + start, end - start);
      if (end >= start + SHORTEST_PART || offset == 0)
        add_base64_form (sink, encoded + start, strlen (encoded + start));
    }
}

/* Outputs indent lines, and a token from a file or a command ends in a line break. */
static void
add_lines (const Sink *sink, const char *secret)
{
  g_auto (GStrv) lines = g_strsplit (secret, "\n", -1);
  for (GStrv line = lines; *line != NULL; line++)
    if (strlen (g_strstrip (*line)) >= SHORTEST_PART)
      sink->add (*line, strlen (*line), FALSE, sink->user_data);
}

void
runn_secret_for_each_form (const char *secret,
                           gsize length,
                           RunnSecretFormFunc add,
                           gpointer user_data)
{
  const Sink sink = { add, user_data };
  add (secret, length, FALSE, user_data);
  if (strspn (secret, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_.") < length)
    {
      add_json_forms (&sink, secret, length, RUNN_JSON_COMPACT);
      add_json_forms (&sink, secret, length, RUNN_JSON_ESCAPE_HTML);
      add_url_forms (&sink, secret, length);
      add_replaced (&sink, secret, "'", "''"); /* YAML and SQL */
      add_lines (&sink, secret);
    }
  add_base64_forms (&sink, secret, length);
}
