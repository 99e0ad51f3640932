#include "config.h"

#include "runn-curl.h"

typedef struct
{
  const char *name;
  char letter;
  enum
  {
    FLAG,
    VALUE
  } form;
  RunnCurlMeaning meaning;
} Option;

/* Every option of curl, so that no option's value is taken for a URL. */
static const Option options[] = {
  { "abstract-unix-socket", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "alt-svc", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "anyauth", 0, FLAG, RUNN_CURL_OTHER_AUTH },
  { "append", 'a', FLAG, RUNN_CURL_UNSUPPORTED },
  { "aws-sigv4", 0, VALUE, RUNN_CURL_OTHER_AUTH },
  { "basic", 0, FLAG, RUNN_CURL_IMPLIED },
  { "ca-native", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "cacert", 0, VALUE, RUNN_CURL_CACERT },
  { "capath", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "cert", 'E', VALUE, RUNN_CURL_CERT },
  { "cert-status", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "cert-type", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "ciphers", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "compressed", 0, FLAG, RUNN_CURL_IMPLIED },
  { "compressed-ssh", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "config", 'K', VALUE, RUNN_CURL_UNSUPPORTED },
  { "connect-timeout", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "connect-to", 0, VALUE, RUNN_CURL_CONNECT_TO },
  { "continue-at", 'C', VALUE, RUNN_CURL_UNSUPPORTED },
  { "cookie", 'b', VALUE, RUNN_CURL_COOKIE },
  { "cookie-jar", 'c', VALUE, RUNN_CURL_COOKIE_JAR },
  { "create-dirs", 0, FLAG, RUNN_CURL_OUTPUT },
  { "create-file-mode", 0, VALUE, RUNN_CURL_OUTPUT },
  { "crlf", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "crlfile", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "curves", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "data", 'd', VALUE, RUNN_CURL_DATA },
  { "data-ascii", 0, VALUE, RUNN_CURL_DATA },
  { "data-binary", 0, VALUE, RUNN_CURL_DATA_BINARY },
  { "data-raw", 0, VALUE, RUNN_CURL_DATA_RAW },
  { "data-urlencode", 0, VALUE, RUNN_CURL_DATA_URLENCODE },
  { "delegation", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "digest", 0, FLAG, RUNN_CURL_OTHER_AUTH },
  { "disable", 'q', FLAG, RUNN_CURL_IMPLIED },
  { "disable-eprt", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "disable-epsv", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "disallow-username-in-url", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "dns-interface", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "dns-ipv4-addr", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "dns-ipv6-addr", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "dns-servers", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "doh-cert-status", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "doh-insecure", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "doh-url", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "dump-ca-embed", 0, FLAG, RUNN_CURL_OUTPUT },
  { "dump-header", 'D', VALUE, RUNN_CURL_OUTPUT },
  { "ech", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "egd-file", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "engine", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "etag-compare", 0, VALUE, RUNN_CURL_ETAG },
  { "etag-save", 0, VALUE, RUNN_CURL_OUTPUT },
  { "expect100-timeout", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "fail", 'f', FLAG, RUNN_CURL_OUTPUT },
  { "fail-early", 0, FLAG, RUNN_CURL_OUTPUT },
  { "fail-with-body", 0, FLAG, RUNN_CURL_OUTPUT },
  { "false-start", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "follow", 0, FLAG, RUNN_CURL_LOCATION },
  { "form", 'F', VALUE, RUNN_CURL_FORM },
  { "form-escape", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "form-string", 0, VALUE, RUNN_CURL_FORM_STRING },
  { "ftp-account", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "ftp-alternative-to-user", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "ftp-create-dirs", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "ftp-method", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "ftp-pasv", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "ftp-port", 'P', VALUE, RUNN_CURL_UNSUPPORTED },
  { "ftp-pret", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "ftp-skip-pasv-ip", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "ftp-ssl-ccc", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "ftp-ssl-ccc-mode", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "ftp-ssl-control", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "get", 'G', FLAG, RUNN_CURL_GET },
  { "globoff", 'g', FLAG, RUNN_CURL_GLOB_OFF },
  { "happy-eyeballs-timeout-ms", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "haproxy-clientip", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "haproxy-protocol", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "head", 'I', FLAG, RUNN_CURL_HEAD },
  { "header", 'H', VALUE, RUNN_CURL_HEADER },
  { "help", 'h', FLAG, RUNN_CURL_OUTPUT },
  { "hostpubmd5", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "hostpubsha256", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "hsts", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "http0.9", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "http1.0", '0', FLAG, RUNN_CURL_UNSUPPORTED },
  { "http1.1", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "http2", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "http2-prior-knowledge", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "http3", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "http3-only", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "ignore-content-length", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "include", 'i', FLAG, RUNN_CURL_OUTPUT },
  { "insecure", 'k', FLAG, RUNN_CURL_INSECURE },
  { "interface", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "ip-tos", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "ipfs-gateway", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "ipv4", '4', FLAG, RUNN_CURL_UNSUPPORTED },
  { "ipv6", '6', FLAG, RUNN_CURL_UNSUPPORTED },
  { "json", 0, VALUE, RUNN_CURL_JSON },
  { "junk-session-cookies", 'j', FLAG, RUNN_CURL_UNSUPPORTED },
  { "keepalive-cnt", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "keepalive-time", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "key", 0, VALUE, RUNN_CURL_KEY },
  { "key-type", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "knownhosts", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "krb", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "libcurl", 0, VALUE, RUNN_CURL_OUTPUT },
  { "limit-rate", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "list-only", 'l', FLAG, RUNN_CURL_UNSUPPORTED },
  { "local-port", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "location", 'L', FLAG, RUNN_CURL_LOCATION },
  { "location-trusted", 0, FLAG, RUNN_CURL_LOCATION },
  { "login-options", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "mail-auth", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "mail-from", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "mail-rcpt", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "mail-rcpt-allowfails", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "manual", 'M', FLAG, RUNN_CURL_OUTPUT },
  { "max-filesize", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "max-redirs", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "max-time", 'm', VALUE, RUNN_CURL_MAX_TIME },
  { "metalink", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "mptcp", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "negotiate", 0, FLAG, RUNN_CURL_OTHER_AUTH },
  { "netrc", 'n', FLAG, RUNN_CURL_UNSUPPORTED },
  { "netrc-file", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "netrc-optional", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "next", ':', FLAG, RUNN_CURL_NEXT },
  { "no-alpn", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "no-buffer", 'N', FLAG, RUNN_CURL_OUTPUT },
  { "no-clobber", 0, FLAG, RUNN_CURL_OUTPUT },
  { "no-keepalive", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "no-npn", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "no-progress-meter", 0, FLAG, RUNN_CURL_OUTPUT },
  { "no-sessionid", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "noproxy", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "ntlm", 0, FLAG, RUNN_CURL_OTHER_AUTH },
  { "ntlm-wb", 0, FLAG, RUNN_CURL_OTHER_AUTH },
  { "oauth2-bearer", 0, VALUE, RUNN_CURL_BEARER },
  { "out-null", 0, FLAG, RUNN_CURL_OUTPUT },
  { "output", 'o', VALUE, RUNN_CURL_OUTPUT },
  { "output-dir", 0, VALUE, RUNN_CURL_OUTPUT },
  { "parallel", 'Z', FLAG, RUNN_CURL_UNSUPPORTED },
  { "parallel-immediate", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "parallel-max", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "parallel-max-host", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "pass", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "path-as-is", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "pinnedpubkey", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "post301", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "post302", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "post303", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "preproxy", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "progress-bar", '#', FLAG, RUNN_CURL_OUTPUT },
  { "proto", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proto-default", 0, VALUE, RUNN_CURL_SCHEME },
  { "proto-redir", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy", 'x', VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-anyauth", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "proxy-basic", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "proxy-ca-native", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "proxy-cacert", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-capath", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-cert", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-cert-type", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-ciphers", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-crlfile", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-digest", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "proxy-header", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-http2", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "proxy-insecure", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "proxy-key", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-key-type", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-negotiate", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "proxy-ntlm", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "proxy-pass", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-pinnedpubkey", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-service-name", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-ssl-allow-beast", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "proxy-ssl-auto-client-cert", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "proxy-tls13-ciphers", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-tlsauthtype", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-tlspassword", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-tlsuser", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy-tlsv1", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "proxy-user", 'U', VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxy1.0", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "proxytunnel", 'p', FLAG, RUNN_CURL_UNSUPPORTED },
  { "pubkey", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "quote", 'Q', VALUE, RUNN_CURL_UNSUPPORTED },
  { "random-file", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "range", 'r', VALUE, RUNN_CURL_RANGE },
  { "rate", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "raw", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "referer", 'e', VALUE, RUNN_CURL_REFERER },
  { "remote-header-name", 'J', FLAG, RUNN_CURL_OUTPUT },
  { "remote-name", 'O', FLAG, RUNN_CURL_OUTPUT },
  { "remote-name-all", 0, FLAG, RUNN_CURL_OUTPUT },
  { "remote-time", 'R', FLAG, RUNN_CURL_OUTPUT },
  { "remove-on-error", 0, FLAG, RUNN_CURL_OUTPUT },
  { "request", 'X', VALUE, RUNN_CURL_METHOD },
  { "request-target", 0, VALUE, RUNN_CURL_TARGET },
  { "resolve", 0, VALUE, RUNN_CURL_RESOLVE },
  { "retry", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "retry-all-errors", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "retry-connrefused", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "retry-delay", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "retry-max-time", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "sasl-authzid", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "sasl-ir", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "service-name", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "show-error", 'S', FLAG, RUNN_CURL_OUTPUT },
  { "show-headers", 0, FLAG, RUNN_CURL_OUTPUT },
  { "sigalgs", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "silent", 's', FLAG, RUNN_CURL_OUTPUT },
  { "skip-existing", 0, FLAG, RUNN_CURL_OUTPUT },
  { "socks4", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "socks4a", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "socks5", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "socks5-basic", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "socks5-gssapi", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "socks5-gssapi-nec", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "socks5-gssapi-service", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "socks5-hostname", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "speed-limit", 'Y', VALUE, RUNN_CURL_UNSUPPORTED },
  { "speed-time", 'y', VALUE, RUNN_CURL_UNSUPPORTED },
  { "ssl", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "ssl-allow-beast", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "ssl-auto-client-cert", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "ssl-no-revoke", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "ssl-reqd", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "ssl-revoke-best-effort", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "ssl-sessions", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "sslv2", '2', FLAG, RUNN_CURL_UNSUPPORTED },
  { "sslv3", '3', FLAG, RUNN_CURL_UNSUPPORTED },
  { "stderr", 0, VALUE, RUNN_CURL_OUTPUT },
  { "styled-output", 0, FLAG, RUNN_CURL_OUTPUT },
  { "suppress-connect-headers", 0, FLAG, RUNN_CURL_OUTPUT },
  { "tcp-fastopen", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "tcp-nodelay", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "telnet-option", 't', VALUE, RUNN_CURL_UNSUPPORTED },
  { "tftp-blksize", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "tftp-no-options", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "time-cond", 'z', VALUE, RUNN_CURL_TIME_CONDITION },
  { "tls-earlydata", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "tls-max", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "tls13-ciphers", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "tlsauthtype", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "tlspassword", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "tlsuser", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "tlsv1", '1', FLAG, RUNN_CURL_UNSUPPORTED },
  { "tlsv1.0", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "tlsv1.1", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "tlsv1.2", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "tlsv1.3", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "tr-encoding", 0, FLAG, RUNN_CURL_UNSUPPORTED },
  { "trace", 0, VALUE, RUNN_CURL_OUTPUT },
  { "trace-ascii", 0, VALUE, RUNN_CURL_OUTPUT },
  { "trace-config", 0, VALUE, RUNN_CURL_OUTPUT },
  { "trace-ids", 0, FLAG, RUNN_CURL_OUTPUT },
  { "trace-time", 0, FLAG, RUNN_CURL_OUTPUT },
  { "unix-socket", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "upload-file", 'T', VALUE, RUNN_CURL_UPLOAD },
  { "upload-flags", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "url", 0, VALUE, RUNN_CURL_URL },
  { "url-query", 0, VALUE, RUNN_CURL_QUERY },
  { "use-ascii", 'B', FLAG, RUNN_CURL_UNSUPPORTED },
  { "user", 'u', VALUE, RUNN_CURL_USER },
  { "user-agent", 'A', VALUE, RUNN_CURL_AGENT },
  { "variable", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "verbose", 'v', FLAG, RUNN_CURL_OUTPUT },
  { "version", 'V', FLAG, RUNN_CURL_OUTPUT },
  { "vlan-priority", 0, VALUE, RUNN_CURL_UNSUPPORTED },
  { "write-out", 'w', VALUE, RUNN_CURL_OUTPUT },
  { "xattr", 0, FLAG, RUNN_CURL_OUTPUT },
};

typedef struct
{
  const char *const *words; /* those not yet read */
  GArray *settings;
  GPtrArray *notes;
  GString *output_options;
} Parser;

static const Option *
find_letter (char letter)
{
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    if (options[i].letter == letter)
      return &options[i];
  return NULL;
}

/* A name may be cut short while it fits only one option. */
static const Option *
find_name (const char *name)
{
  const Option *found = NULL;
  guint fitting = 0;
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    {
      if (g_str_equal (options[i].name, name))
        return &options[i];
      if (g_str_has_prefix (options[i].name, name) && fitting++ == 0)
        found = &options[i];
    }
  return fitting == 1 ? found : NULL;
}

static void
add_setting (Parser *self, RunnCurlMeaning meaning, const char *value)
{
  g_array_append_vals (self->settings, &(RunnCurlSetting){ meaning, value }, 1);
}

static void
skip_unknown (Parser *self, const char *spelling, gboolean may_have_value)
{
  const char *next = *self->words;
  gboolean has_value =
      may_have_value && next != NULL && *next != '-' && strstr (next, "://") == NULL;
  self->words += has_value;
  runn_note (self->notes, "%s is not a known option of curl, and was left out%s", spelling,
             has_value ? " with the word after it" : "");
}

/* @attached is a value within the option's own word, or NULL. */
static gboolean
take_option (Parser *self,
             const Option *option,
             const char *spelling,
             const char *attached,
             GError **error)
{
  const char *value = option->form == FLAG ? "" : attached != NULL ? attached : *self->words++;
  if (value == NULL)
    return runn_refuse (error, "curl's option %s needs a value", spelling);

  if (option->meaning == RUNN_CURL_OUTPUT)
    g_string_append_printf (self->output_options, " %s", spelling);
  else if (option->meaning == RUNN_CURL_UNSUPPORTED)
    runn_note (self->notes, "%s has no counterpart in a step, and was left out", spelling);
  else if (option->meaning == RUNN_CURL_OTHER_AUTH)
    runn_note (self->notes,
               "%s has no counterpart in a step, and was left out with its user and "
               "password",
               spelling);
  add_setting (self, option->meaning, value);
  return TRUE;
}

static gboolean
read_long_option (Parser *self, const char *word, GError **error)
{
  g_autofree char *spelling = g_strndup (word, strcspn (word, "="));
  const char *attached = word[strlen (spelling)] == '=' ? word + strlen (spelling) + 1 : NULL;
  const Option *option = find_name (spelling + 2);
  if (option != NULL)
    return take_option (self, option, spelling, attached, error);

  const Option *negated = g_str_has_prefix (spelling, "--no-") ? find_name (spelling + 5) : NULL;
  const Option *expanded =
      g_str_has_prefix (spelling, "--expand-") ? find_name (spelling + 9) : NULL;
  if (negated != NULL && negated->form == FLAG)
    add_setting (self, negated->meaning, NULL);
  else if (expanded == NULL)
    skip_unknown (self, spelling, attached == NULL);
  else
    {
      runn_note (self->notes, "the variables in %s were not filled in", spelling);
      return take_option (self, expanded, spelling, attached, error);
    }
  return TRUE;
}

static gboolean
read_letters (Parser *self, const char *letters, GError **error)
{
  for (const char *at = letters; *at != '\0'; at++)
    {
      const Option *option = find_letter (*at);
      const char spelling[] = { '-', *at, '\0' };
      if (option == NULL)
        skip_unknown (self, spelling, FALSE);
      else if (!take_option (self, option, spelling, at[1] != '\0' ? at + 1 : NULL, error))
        return FALSE;
      else if (option->form == VALUE)
        break;
    }
  return TRUE;
}

GArray *
runn_curl_read_options (const char *const *words, GPtrArray *notes, GError **error)
{
  g_autoptr (GArray) settings = g_array_new (FALSE, FALSE, sizeof (RunnCurlSetting));
  g_autoptr (GString) output_options = g_string_new (NULL);
  Parser self = { words, settings, notes, output_options };
  gboolean takes_options = TRUE;
  while (*self.words != NULL)
    {
      const char *word = *self.words++;
      if (!takes_options || *word != '-')
        add_setting (&self, RUNN_CURL_URL, word);
      else if (g_str_equal (word, "--"))
        takes_options = FALSE;
      else if (word[1] == '-' ? !read_long_option (&self, word, error)
                              : !read_letters (&self, word + 1, error))
        return NULL;
    }
  if (output_options->len > 0)
    runn_note (notes, "options for curl's own output were left out:%s", output_options->str);
  return g_steal_pointer (&settings);
}
