#include "config.h"

#include "runn-call-private.h"

#include "runn-number.h"
#include "runn-time-text.h"

static RunnValue *
header_values (RunnCall *call)
{
  const char *name = runn_call_get_string (call, 0);
  for (gsize i = 0; i < runn_value_get_length (call->receiver); i++)
    if (g_ascii_strcasecmp (runn_value_get_string (runn_map_get_key (call->receiver, i)), name) ==
        0)
      return runn_value_ref (runn_map_get_value (call->receiver, i));
  runn_evaluator_warn_of_near_miss (call->evaluator, call->node, call->receiver);

  /* Like rows, no values equal null and have length 0. */
  return runn_value_with_role (runn_value_empty_list (), RUNN_ROLE_ROWS);
}

static RunnValue *
header_get (RunnCall *call)
{
  g_autoptr (RunnValue) values = header_values (call);
  return runn_value_is (values, RUNN_VALUE_LIST) && runn_value_get_length (values) > 0
             ? runn_value_ref (runn_list_get (values, 0))
             : runn_value_new_string ("", 0);
}

static const char *
get_text (RunnValue *cookie, const char *field)
{
  const char *text = runn_map_get_string (cookie, field);
  return text != NULL ? text : "";
}

static gint64
get_number (RunnValue *cookie, const char *field)
{
  RunnValue *number = runn_map_get (cookie, field);
  return runn_value_is_number (number) ? runn_number_truncate (number) : 0;
}

static void
append_flag (GString *out, RunnValue *cookie, const char *field)
{
  if (runn_value_is_true (runn_map_get (cookie, field)))
    g_string_append_printf (out, "; %s", field);
}

static void
append_lifetime (GString *out, RunnValue *cookie)
{
  RunnValue *expires = runn_map_get (cookie, "Expires");
  RunnTime time =
      runn_value_is (expires, RUNN_VALUE_TIME) ? runn_value_get_time (expires) : RUNN_ZERO_TIME;
  time.zone = NULL;
  if (time.seconds > RUNN_ZERO_TIME.seconds)
    runn_time_format (out, time, "; Expires=Mon, 02 Jan 2006 15:04:05 GMT");
  gint64 max_age = get_number (cookie, "MaxAge");
  if (max_age != 0)
    g_string_append_printf (out, "; Max-Age=%" G_GINT64_FORMAT, MAX (max_age, 0));
}

static RunnValue *
cookie_to_string (RunnCall *call)
{
  static const char *const same_site[] = { [2] = "Lax", [3] = "Strict", [4] = "None" };
  RunnValue *cookie = call->receiver;
  const char *value = get_text (cookie, "Value"), *domain = get_text (cookie, "Domain");
  const char *quote =
      strpbrk (value, " ,") != NULL || runn_value_is_true (runn_map_get (cookie, "Quoted")) ? "\""
                                                                                            : "";

  GString *text = g_string_new (get_text (cookie, "Name"));
  if (text->len > 0)
    g_string_append_printf (text, "=%s%s%s", quote, value, quote);
  if (*get_text (cookie, "Path") != '\0')
    g_string_append_printf (text, "; Path=%s", get_text (cookie, "Path"));
  if (*domain != '\0' && strchr (domain, ':') == NULL)
    g_string_append_printf (text, "; Domain=%s", domain + (*domain == '.'));
  append_lifetime (text, cookie);
  append_flag (text, cookie, "HttpOnly");
  append_flag (text, cookie, "Secure");
  gint64 mode = get_number (cookie, "SameSite");
  if (mode >= 2 && mode <= 4)
    g_string_append_printf (text, "; SameSite=%s", same_site[mode]);
  append_flag (text, cookie, "Partitioned");
  return runn_value_new_from_gstring (text);
}

static const RunnFunctionRow rows[] = {
  { "headers.Get(name: string): string", header_get, 0,
    "A header's first value, or `\"\"`. The name's case does not matter." },
  { "headers.Values(name: string): list", header_values, 0,
    "All of a header's values. The name's case does not matter." },
  { "cookie.String(): string", cookie_to_string, 0,
    "The cookie as a `Set-Cookie` value. Its fields are `Name`, `Value`, `Quoted`, `Path`, `Domain`, `Expires`, `RawExpires`, `MaxAge`, `Secure`, `HttpOnly`, `SameSite`, `Partitioned`, `Raw` and `Unparsed`." },
};

RUNN_DEFINE_FUNCTIONS (http, "URLs, headers and cookies", RUNN_TRAIT_NONE, rows);
