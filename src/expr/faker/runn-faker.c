#include "config.h"

#include "runn-call-private.h"

#include "runn-calendar.h"
#include "runn-fake.h"

#define FIRST_YEAR 1900
#define SHORTEST_PASSWORD 5
#define ULID 0

static GRand *
get_random (RunnCall *call)
{
  static GPrivate unseeded = G_PRIVATE_INIT ((GDestroyNotify) g_rand_free);
  RunnEval *eval = call->evaluator->eval;
  if (eval->host->get_random != NULL)
    return eval->host->get_random (eval->user_data);
  if (g_private_get (&unseeded) == NULL)
    g_private_set (&unseeded, g_rand_new ());
  return g_private_get (&unseeded);
}

/* Both ends are included. So many bits make the remainder's bias too small to see. */
static RunnInteger
between (RunnCall *call, RunnInteger least, RunnInteger most)
{
  RunnInteger high = runn_fake_bits (get_random (call)) >> 1;
  return least + (high << 64 | runn_fake_bits (get_random (call))) % (most - least + 1);
}

/* The variant is the RunnFakeKind. */
static RunnValue *
text (RunnCall *call)
{
  GString *out = g_string_new (NULL);
  runn_fake_append (out, get_random (call), call->variant);
  return runn_value_new_from_gstring (out);
}

static RunnValue *
status_code (RunnCall *call)
{
  g_autoptr (RunnValue) digits = text (call);
  return runn_value_new_integer (g_ascii_strtoll (runn_value_get_string (digits), NULL, 10));
}

/* The variant is the UUID's version, or ULID. */
static RunnValue *
identifier (RunnCall *call)
{
  GString *out = g_string_new (NULL);
  if (call->variant == ULID)
    runn_fake_append_ulid (out, get_random (call));
  else
    runn_fake_append_uuid (out, get_random (call), call->variant);
  return runn_value_new_from_gstring (out);
}

static RunnValue *
any_int (RunnCall *call)
{
  return runn_value_new_integer (between (call, 0, G_MAXINT64));
}

static RunnValue *
below_variant (RunnCall *call)
{
  return runn_value_new_integer (between (call, 0, call->variant - 1));
}

static RunnValue *
up_to_variant (RunnCall *call)
{
  return runn_value_new_integer (between (call, 1, call->variant));
}

static RunnValue *
int_range (RunnCall *call)
{
  RunnInteger a = 0, b = 0;
  runn_value_get_whole (call->arguments[0], &a);
  runn_value_get_whole (call->arguments[1], &b);
  return runn_value_new_integer (between (call, MIN (a, b), MAX (a, b)));
}

static RunnValue *
float_range (RunnCall *call)
{
  double a = call->n_arguments > 0 ? runn_value_get_double (call->arguments[0]) : 0;
  double b = call->n_arguments > 0 ? runn_value_get_double (call->arguments[1]) : 1;
  double share = g_rand_double (get_random (call)), real = a * (1 - share) + b * share;
  return runn_value_new_double (CLAMP (real, MIN (a, b), MAX (a, b)));
}

static RunnValue *
boolean (RunnCall *call)
{
  return runn_value_bool (g_rand_boolean (get_random (call)));
}

/* It ends with last year, so that a seed gives the same time all year. */
static RunnTime
past_time (RunnCall *call)
{
  RunnDate first = { .year = FIRST_YEAR, .month = 1, .day = 1 }, last = first;
  last.year = runn_date_from_time (runn_time_now ()).year;
  return runn_time_add (
      (RunnTime){ 0 },
      between (call, runn_time_get_epoch_nanoseconds (runn_date_to_time (first, NULL)),
               runn_time_get_epoch_nanoseconds (runn_date_to_time (last, NULL)) - 1));
}

static RunnValue *
date (RunnCall *call)
{
  return runn_value_new_time (past_time (call));
}

static RunnValue *
year (RunnCall *call)
{
  return runn_value_new_integer (runn_date_from_time (past_time (call)).year);
}

static RunnValue *
new_from_characters (RunnCall *call, const char *characters, gint64 length)
{
  if (!runn_evaluator_spend (call->evaluator, length))
    return NULL;
  GString *out = g_string_sized_new (length);
  while (length-- > 0)
    runn_fake_append_one_of (out, get_random (call), characters);
  return runn_value_new_from_gstring (out);
}

static const char *
get_characters (RunnCall *call)
{
  return call->variant == RUNN_FAKE_DIGIT ? G_CSET_DIGITS : RUNN_LETTERS;
}

static RunnValue *
several (RunnCall *call)
{
  gint64 length = runn_call_get_int (call, 0);
  return new_from_characters (call, get_characters (call), length < 0 ? 0 : MAX (length, 1));
}

static RunnValue *
fill_in (RunnCall *call)
{
  const char *pattern = runn_call_get_string (call, 0);
  gboolean is_number = call->variant == RUNN_FAKE_DIGIT;
  GString *out = g_string_new (NULL);
  for (gsize i = 0; i < runn_call_get_length (call, 0); i++)
    if (is_number && i == 0 && (pattern[i] == '#' || pattern[i] == '0'))
      runn_fake_append_one_of (out, get_random (call), "123456789");
    else if (pattern[i] == (is_number ? '#' : '?'))
      runn_fake_append_one_of (out, get_random (call), get_characters (call));
    else
      g_string_append_c (out, pattern[i]);
  return runn_value_new_from_gstring (out);
}

static RunnValue *
password (RunnCall *call)
{
  static const char *const classes[] = { G_CSET_a_2_z, G_CSET_A_2_Z, G_CSET_DIGITS, "!@#$%&*?-_.",
                                         " " };
  g_autoptr (GString) characters = g_string_new (NULL);
  for (guint i = 0; i < G_N_ELEMENTS (classes); i++)
    if (runn_value_is_true (call->arguments[i]))
      g_string_append (characters, classes[i]);
  gint64 length = runn_call_get_int (call, G_N_ELEMENTS (classes));
  return new_from_characters (call,
                              characters->len > 0 ? characters->str : RUNN_LETTERS G_CSET_DIGITS,
                              MAX (length, SHORTEST_PASSWORD));
}

static RunnValue *
matching (RunnCall *call)
{
  g_autoptr (GString) out = g_string_new (NULL);
  if (!runn_fake_append_matching (out, get_random (call), runn_call_get_string (call, 0),
                                  RUNN_MAX_BUILT))
    return runn_call_fail (
        call, "the pattern has a broken `[…]` or `{…}`, or asks for a million characters");
  return runn_value_new_from_gstring (g_steal_pointer (&out));
}

/* The variant is whether an empty list gives a number or a string. */
static RunnValue *
random_item (RunnCall *call)
{
  gsize length = runn_call_get_length (call, 0);
  if (length == 0)
    return call->variant ? runn_value_new_integer (0) : runn_value_new_string ("", 0);
  return runn_value_ref (runn_list_get (call->arguments[0], between (call, 0, length - 1)));
}

static const RunnFunctionRow rows[] = {
  { "faker.Name(): string", text, RUNN_FAKE_NAME, "A first and a last name." },
  { "faker.FirstName(): string", text, RUNN_FAKE_FIRST_NAME, "A first name." },
  { "faker.LastName(): string", text, RUNN_FAKE_LAST_NAME, "A last name." },
  { "faker.Email(): string", text, RUNN_FAKE_EMAIL, "An email address." },
  { "faker.Username(): string", text, RUNN_FAKE_USERNAME, "A last name and four digits." },
  { "faker.Password(lower: bool, upper: bool, digits: bool, special: bool, space: bool, length: int): string",
    password, 0,
    "At least five characters out of the chosen classes; letters and digits if none is chosen." },
  { "faker.Color(): string", text, RUNN_FAKE_COLOR, "The name of a colour." },
  { "faker.HexColor(): string", text, RUNN_FAKE_HEX_COLOR, "A colour like `#1a2b3c`." },
  { "faker.Emoji(): string", text, RUNN_FAKE_EMOJI, "An emoji." },
  { "faker.URL(): string", text, RUNN_FAKE_URL, "A web address with a path." },
  { "faker.Domain(): string", text, RUNN_FAKE_DOMAIN, "A domain name." },
  { "faker.IPv4(): string", text, RUNN_FAKE_IPV4, "An IPv4 address." },
  { "faker.IPv6(): string", text, RUNN_FAKE_IPV6, "An IPv6 address." },
  { "faker.HTTPMethod(): string", text, RUNN_FAKE_HTTP_METHOD, "An HTTP method." },
  { "faker.HTTPVersion(): string", text, RUNN_FAKE_HTTP_VERSION, "A version like `HTTP/1.1`." },
  { "faker.HTTPStatusCode(): int", status_code, RUNN_FAKE_HTTP_STATUS, "A common status code." },
  { "faker.UserAgent(): string", text, RUNN_FAKE_USER_AGENT, "A browser's `User-Agent`." },
  { "faker.UUID(): string", identifier, 4, "A random UUID." },
  { "faker.UUIDv4(): string", identifier, 4, "A random UUID." },
  { "faker.UUIDv6(): string", identifier, 6, "A version 6 UUID, which starts with the time." },
  { "faker.UUIDv7(): string", identifier, 7, "A version 7 UUID; each sorts after the last." },
  { "faker.ULID(): string", identifier, ULID, "A ULID, which starts with the time." },
  { "faker.Bool(): bool", boolean, 0, "True or false." },
  { "faker.Int(): int", any_int, 0, "A whole number of up to 63 bits." },
  { "faker.IntRange(least: int, most: int): int", int_range, 0,
    "A whole number in the range, both ends included." },
  { "faker.Float(): number", float_range, 0, "A number from 0 to 1." },
  { "faker.FloatRange(least: number, most: number): number", float_range, 0,
    "A number in the range." },
  { "faker.Date(): time", date, 0, "A time from 1900 to last year." },
  { "faker.Year(): int", year, 0, "A year from 1900 to last year." },
  { "faker.Month(): int", up_to_variant, 12, "1 to 12." },
  { "faker.Day(): int", up_to_variant, 31, "1 to 31." },
  { "faker.Hour(): int", below_variant, 24, "0 to 23." },
  { "faker.Minute(): int", below_variant, 60, "0 to 59." },
  { "faker.Second(): int", below_variant, 60, "0 to 59." },
  { "faker.NanoSecond(): int", below_variant, 1000000000, "0 to 999,999,999." },
  { "faker.Digit(): string", text, RUNN_FAKE_DIGIT, "One digit." },
  { "faker.DigitN(count: int): string", several, RUNN_FAKE_DIGIT,
    "That many digits; 0 gives one." },
  { "faker.Letter(): string", text, RUNN_FAKE_LETTER, "One letter." },
  { "faker.LetterN(count: int): string", several, RUNN_FAKE_LETTER,
    "That many letters; 0 gives one." },
  { "faker.Lexify(pattern: string): string", fill_in, RUNN_FAKE_LETTER,
    "Puts a letter for each `?`." },
  { "faker.Numerify(pattern: string): string", fill_in, RUNN_FAKE_DIGIT,
    "Puts a digit for each `#`, and another for a leading 0." },
  { "faker.Regex(pattern: string): string", matching, 0,
    "Text that fits characters, `.`, `[a-z]`, `\\d`, `\\w`, `\\s`, `?`, `*`, `+` and `{n,m}`. An open bound is 10; there are no groups or anchors." },
  { "faker.RandomInt(items: list): int", random_item, TRUE, "One of the items." },
  { "faker.RandomString(items: list): string", random_item, FALSE, "One of the items." },
};

RUNN_DEFINE_FUNCTIONS (faker, "Fake data", RUNN_TRAIT_IMPURE, rows);
