#include "config.h"

#include "runn-reading.h"

#include "runn-http-headers.h"

/* A log does not tell where its server is. */
#define LOG_ORIGIN "https://dummy.example.com"
#define QUOTED "\"((?:[^\"\\\\]++|\\\\.)*+)\""

/* Servers write \" and \xE3 in a field. */
static char *
unescape_field (const char *field, gboolean is_url)
{
  GString *out = g_string_new (NULL);
  for (const char *at = field; *at != '\0'; at++)
    {
      gboolean is_byte =
          g_str_has_prefix (at, "\\x") && g_ascii_isxdigit (at[2]) && g_ascii_isxdigit (at[3]);
      guchar c = is_byte ? g_ascii_xdigit_value (at[2]) * 16 + g_ascii_xdigit_value (at[3])
                         : at[*at == '\\' && at[1] != '\0'];
      at += is_byte ? 3 : *at == '\\' && at[1] != '\0';
      g_string_append_printf (out, (is_byte && is_url) || c < ' ' ? "%%%02X" : "%c", c);
    }
  return g_string_free (out, FALSE);
}

static void
add_request (RunnReading *reading, const char *method, const char *uri, const char *agent)
{
  const char *authority = uri != NULL && *uri != '/' ? strstr (uri, "://") : NULL;
  const char *target = authority != NULL ? strchr (authority + 3, '/') : uri;
  if (method == NULL || target == NULL || *target != '/' ||
      !runn_http_is_token (method, strlen (method)))
    {
      runn_note (reading->notes, "log lines that hold no request for a path were left out");
      return;
    }

  RunnSketch *sketch = runn_sketch_new (RUNN_SKETCH_HTTP, "request");
  sketch->origin = g_strdup (LOG_ORIGIN);
  sketch->method = g_ascii_strup (method, -1);
  sketch->target = unescape_field (target + strspn (target, "/") - 1, TRUE);
  g_autofree char *name = agent == NULL ? NULL : unescape_field (agent, FALSE);
  if (name != NULL && *name != '\0' && !g_str_equal (name, "-"))
    runn_sketch_add_header (sketch, "User-Agent", name);
  g_ptr_array_add (reading->sketches, sketch);
  runn_note (reading->notes, "a log names no server: put its address in the place of " LOG_ORIGIN);
}

static void
add_request_line (RunnReading *reading, const char *line, const char *agent)
{
  g_auto (GStrv) words = g_strsplit (line, " ", 3);
  add_request (reading, words[0], words[0] != NULL ? words[1] : NULL, agent);
}

static const char *
find_label (GStrv fields, const char *label)
{
  for (; *fields != NULL; fields++)
    if (g_str_has_prefix (*fields, label))
      return *fields + strlen (label);
  return NULL;
}

static gboolean
read_ltsv (RunnReading *reading, const char *line)
{
  g_auto (GStrv) fields = g_strsplit (line, "\t", -1);
  if (g_strv_length (fields) < 2 || line[strcspn (line, ": \t")] != ':' ||
      (find_label (fields, "host:") == NULL && find_label (fields, "time:") == NULL))
    return FALSE;
  const char *request = find_label (fields, "req:");
  const char *agent = find_label (fields, "ua:");
  if (request != NULL)
    add_request_line (reading, request, agent);
  else
    add_request (reading, find_label (fields, "method:"), find_label (fields, "uri:"), agent);
  return TRUE;
}

/* The common and combined formats, with or without a virtual host in front. */
static GRegex *
get_common_format (void)
{
  static GRegex *format;
  if (g_once_init_enter (&format))
    g_once_init_leave (&format, g_regex_new ("^(?:[^\\s'\"]++ ){3,4}\\[\\d[^]]++\\] " QUOTED
                                             " \\d{3} \\S++(?: " QUOTED " " QUOTED ")?",
                                             G_REGEX_RAW, 0, NULL));
  return format;
}

gboolean
runn_read_access_log (RunnReading *reading, const char *line)
{
  g_autoptr (GMatchInfo) match = NULL;
  if (!g_regex_match (get_common_format (), line, 0, &match))
    return read_ltsv (reading, line);
  g_autofree char *request = g_match_info_fetch (match, 1);
  g_autofree char *agent = g_match_info_fetch (match, 3);
  add_request_line (reading, request, agent);
  return TRUE;
}
