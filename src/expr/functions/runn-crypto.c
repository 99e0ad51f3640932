#include "config.h"

#include "runn-call-private.h"

#include "runn-duration.h"
#include "runn-encoding.h"
#include "runn-json.h"
#include "runn-stringify.h"
#include "runn-time-text.h"

#define LONGEST_DIGEST 64

typedef struct
{
  const char *algorithm;
  GChecksumType checksum;
  RunnValue *secret;
} Key;

/* The variant is the GChecksumType. */
static RunnValue *
hash (RunnCall *call)
{
  RunnValue *value = call->arguments[0];
  g_autoptr (RunnValue) data =
      runn_value_is (value, RUNN_VALUE_BYTES) ? runn_value_ref (value) : runn_stringify (value);
  return runn_value_new_string_take (g_compute_checksum_for_data (
      call->variant, (const guchar *) runn_value_get_string (data), runn_value_get_length (data)));
}

/* Lends the option; NULL if it is unset, or of another kind, which is an error. */
static RunnValue *
get_option (RunnCall *call, const char *name, RunnValueKind kind)
{
  RunnValue *value = runn_map_get (call->arguments[call->n_arguments - 1], name);
  if (runn_value_is_nothing (value) || call->evaluator->error != NULL)
    return NULL;
  if (!runn_value_is (value, kind))
    return runn_call_fail (call, "`%s` must be %s, not %s", name,
                           kind == RUNN_VALUE_STRING ? "a string"
                           : kind == RUNN_VALUE_LIST ? "a list"
                                                     : "a map",
                           runn_value_describe_kind (value));
  return runn_value_get_length (value) > 0 ? value : NULL;
}

static gboolean
read_key (RunnCall *call, Key *key)
{
  static const Key algorithms[] = {
    { "HS256", G_CHECKSUM_SHA256, NULL },
    { "HS384", G_CHECKSUM_SHA384, NULL },
    { "HS512", G_CHECKSUM_SHA512, NULL },
  };
  RunnValue *algorithm = get_option (call, "algorithm", RUNN_VALUE_STRING);
  RunnValue *secret = get_option (call, "secret", RUNN_VALUE_STRING);
  if (call->evaluator->error != NULL)
    return FALSE;
  for (gsize i = 0; secret != NULL && i < G_N_ELEMENTS (algorithms); i++)
    if (algorithm == NULL ||
        strcmp (runn_value_get_string (algorithm), algorithms[i].algorithm) == 0)
      {
        *key = (Key){ algorithms[i].algorithm, algorithms[i].checksum, secret };
        return TRUE;
      }
  runn_call_fail (call, secret == NULL ? "`secret` is missing or empty"
                                       : "`algorithm` must be HS256, HS384 or HS512");
  return FALSE;
}

static void
append_signature (GString *token, const Key *key)
{
  g_autoptr (GHmac) hmac =
      g_hmac_new (key->checksum, (const guchar *) runn_value_get_string (key->secret),
                  runn_value_get_length (key->secret));
  guint8 digest[LONGEST_DIGEST];
  gsize length = sizeof digest;
  g_hmac_update (hmac, (const guchar *) token->str, (gssize) token->len);
  g_hmac_get_digest (hmac, digest, &length);
  runn_base64_encode (g_string_append_c (token, '.'), digest, length, RUNN_BASE64_URL);
}

static void
copy_claim (RunnCall *call,
            RunnBuilder *claims,
            const char *option,
            const char *claim,
            RunnValueKind kind)
{
  RunnValue *value = get_option (call, option, kind);
  if (value != NULL)
    runn_builder_put (claims, claim, runn_value_ref (value));
}

static void
add_time_claim (RunnCall *call, RunnBuilder *claims, const char *option, const char *claim)
{
  RunnValue *offset = runn_map_get (call->arguments[0], option);
  gint64 nanoseconds;
  if (runn_value_is_nothing (offset))
    return;
  g_autoptr (RunnValue) text = runn_stringify (offset);
  if (runn_duration_parse_strictly (runn_value_get_string (text), &nanoseconds))
    runn_builder_put (
        claims, claim,
        runn_value_new_integer (runn_time_add (runn_time_now (), nanoseconds).seconds));
  else if (runn_value_get_length (text) > 0)
    runn_evaluator_warn (call->evaluator, call->node,
                         "jwt.Sign() ignores `%s`: write a duration like \"1h30m\"", option);
}

static RunnValue *
new_claims (RunnCall *call)
{
  g_auto (RunnBuilder) claims = RUNN_BUILDER_INIT;
  copy_claim (call, &claims, "subject", "sub", RUNN_VALUE_STRING);
  copy_claim (call, &claims, "issuer", "iss", RUNN_VALUE_STRING);
  copy_claim (call, &claims, "id", "jti", RUNN_VALUE_STRING);
  copy_claim (call, &claims, "audience", "aud", RUNN_VALUE_LIST);
  add_time_claim (call, &claims, "expires_in", "exp");
  add_time_claim (call, &claims, "not_before", "nbf");
  RunnValue *others = get_option (call, "private_claims", RUNN_VALUE_MAP);
  for (gsize i = 0; others != NULL && i < runn_value_get_length (others); i++)
    runn_builder_put_entry (&claims, runn_map_get_key (others, i),
                            runn_value_ref (runn_map_get_value (others, i)));
  return call->evaluator->error == NULL ? runn_builder_end_map (&claims) : NULL;
}

static RunnValue *
sign (RunnCall *call)
{
  Key key;
  g_autoptr (RunnValue) claims = read_key (call, &key) ? new_claims (call) : NULL;
  if (claims == NULL)
    return NULL;
  g_autofree char *header = g_strdup_printf ("{\"alg\":\"%s\",\"typ\":\"JWT\"}", key.algorithm);
  g_autofree char *payload = runn_json_to_string (claims, RUNN_JSON_CANONICAL);

  GString *token = g_string_new (NULL);
  runn_base64_encode (token, header, strlen (header), RUNN_BASE64_URL);
  runn_base64_encode (g_string_append_c (token, '.'), payload, strlen (payload), RUNN_BASE64_URL);
  append_signature (token, &key);
  return runn_value_new_from_gstring (token);
}

static RunnValue *
decode_part (const char *part)
{
  g_autoptr (GString) json = runn_base64_decode (part, strlen (part), RUNN_BASE64_URL);
  g_autoptr (RunnValue) value = json != NULL ? runn_json_read (json->str, json->len, NULL) : NULL;
  return runn_value_is (value, RUNN_VALUE_MAP) ? g_steal_pointer (&value) : NULL;
}

static const char *
check_times (RunnValue *claims)
{
  static const struct
  {
    const char *claim;
    gboolean must_be_future;
    const char *problem;
  } rules[] = {
    { "exp", TRUE, "the token has expired" },
    { "nbf", FALSE, "the token is not valid yet" },
    { "iat", FALSE, "the token was issued in the future" },
  };
  double now = (double) runn_time_now ().seconds;
  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      RunnValue *time = runn_map_get (claims, rules[i].claim);
      if (time != NULL && !runn_value_is_number (time))
        return "a time in the token is not a number";
      if (time != NULL && (runn_value_get_double (time) >= now + 1) != rules[i].must_be_future)
        return rules[i].problem;
    }
  return NULL;
}

static RunnValue *
parse (RunnCall *call)
{
  Key key;
  if (!read_key (call, &key))
    return NULL;
  g_auto (GStrv) parts = g_strsplit (runn_call_get_string (call, 0), ".", 4);
  g_autoptr (RunnValue) header = g_strv_length (parts) == 3 ? decode_part (parts[0]) : NULL;
  g_autoptr (RunnValue) claims = header != NULL ? decode_part (parts[1]) : NULL;
  if (claims == NULL)
    return runn_call_fail (call, "this is not a JSON Web Token");
  if (g_strcmp0 (runn_map_get_string (header, "alg"), key.algorithm) != 0)
    return runn_call_fail (call, "the token is not signed with %s", key.algorithm);

  g_autoptr (GString) expected = g_string_new (NULL);
  g_string_printf (expected, "%s.%s", parts[0], parts[1]);
  append_signature (expected, &key);
  if (expected->len != runn_call_get_length (call, 0) ||
      strcmp (expected->str, runn_call_get_string (call, 0)) != 0)
    return runn_call_fail (call, "the signature does not match the secret");
  const char *problem = check_times (claims);
  if (problem != NULL)
    return runn_call_fail (call, "%s", problem);

  RunnValue *audience = runn_map_get (claims, "aud");
  if (!runn_value_is (audience, RUNN_VALUE_STRING))
    return g_steal_pointer (&claims);
  return runn_map_with (claims, "aud",
                        runn_list_new ((RunnValue *[]){ runn_value_ref (audience) }, 1));
}

static const RunnFunctionRow hash_rows[] = {
  { "hash.Sha256(value: any): string", hash, G_CHECKSUM_SHA256,
    "SHA-256 in hex, of a string, bytes, or else `string(value)`." },
  { "hash.Sha512(value: any): string", hash, G_CHECKSUM_SHA512,
    "SHA-512 in hex, of a string, bytes, or else `string(value)`." },
};

static const RunnFunctionRow token_rows[] = {
  { "jwt.Sign(options: map): string", sign, 0,
    "A JSON Web Token. Options: `secret`, `algorithm` (HS256, HS384, HS512), `subject`, `issuer`, `id`, `audience` (a list), `expires_in`, `not_before` (durations from now), `private_claims`." },
  { "jwt.Parse(token: string, options: map): map", parse, 0,
    "A token's claims, after checking its times and its signature by `secret` and `algorithm`." },
};

RUNN_DEFINE_FUNCTIONS (crypto, "Hashes and tokens", RUNN_TRAIT_NONE, hash_rows);
RUNN_DEFINE_FUNCTIONS (token, "Hashes and tokens", RUNN_TRAIT_IMPURE, token_rows);
