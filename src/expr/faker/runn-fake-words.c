#include "config.h"

#include "runn-fake.h"

/* Each list is words with a space after each. */
static const char first_names[] =
    "Aaliyah Abel Ada Adrian Aiko Aisha Alejandro Alice Amara Amir Ana Anders Andre Anika Anton "
    "Aria Arjun Astrid Aurora Beatriz Ben Bianca Boris Bruno Camila Carlos Carmen Cecil Chen "
    "Chiara Chidi Chloe Clara Connor Dalia Daniel Daria David Deepa Diego Dmitri Dora Edgar Elena "
    "Eli Elif Elsa Emeka Emil Emma Enzo Erin Esther Ethan Eva Farah Fatima Felix Finn Fiona Freya "
    "Gabriel Gemma George Grace Greta Gustav Hana Hannah Haruto Hassan Hazel Hector Helga Henry "
    "Hugo Ian Ida Igor Imani Ines Ingrid Iris Isaac Isla Ivan Jack Jade Jamal Jana Javier Jin "
    "Joao Jonas Julia Kai Kamal Karin Kate Keiko Kenji Kofi Lars Laura Layla Leo Liam Lina Lucas "
    "Lucia Luis Maja Malik Marco Maria Marta Mateo Maya Mei Mia Milan Mina Miriam Nadia Naomi "
    "Nia Nikhil Nina Noah Nora Olga Oliver Omar Oscar Otto Pablo Paula Pedro Petra Priya Quinn "
    "Rafael Rania Ravi Ren Rosa Ruby Ruth Sakura Sam Sana Sara Sean Simon Sofia Soren Stella Sven "
    "Tara Tariq Tess Theo Tomas Uma Vera Victor Wei Willa Xavier Yara Yuki Yusuf Zara Zoe ";

static const char last_names[] =
    "Abbott Acosta Adeyemi Ahmed Alvarez Andersen Archer Baker Banerjee Barnes Bauer Becker "
    "Bennett Berg Bianchi Bishop Blake Brooks Burke Campbell Carter Castillo Chandra Chang Chavez "
    "Choi Clarke Cohen Collins Conti Costa Cruz Dalton Das Davies Demir Diaz Dixon Doyle Dubois "
    "Duarte Dunn Edwards Ellis Eriksson Evans Farouk Ferrari Fischer Fleming Flores Foster Fraser "
    "Fujita Garcia Gibson Gomez Graham Grant Gupta Haddad Hall Hansen Harper Hayes Herrera Hoang "
    "Hoffman Holm Horvat Hughes Ibrahim Ito Ivanov Iyer Jansen Jensen Jimenez Johnson Jones Kaplan "
    "Kato Kaya Keller Kelly Khan Kim Klein Kovacs Kowalski Kumar Lambert Larsen Laurent Lee Lewis "
    "Lima Lindgren Liu Lopez Marino Marsh Martin Mehta Mendez Mensah Meyer Miller Molina Moreau "
    "Morgan Mori Murphy Mwangi Nakamura Navarro Nguyen Nielsen Novak Nowak Okafor Olsen Ortiz "
    "Owens Palmer Park Patel Pereira Perez Petrov Popescu Porter Price Quintero Rahman Ramos Reed "
    "Reyes Richter Rivera Romano Rossi Russo Santos Sato Schmidt Shah Silva Singh Smith Soto "
    "Stone Sullivan Suzuki Tanaka Taylor Torres Tran Turner Vargas Vega Virtanen Vogel Wagner "
    "Walsh Wang Ward Watanabe Weber Wilson Wong Wright Yamada Yang Yilmaz Young Zhang Ziegler ";

static const char qualities[] =
    "amber ample bold brave bright brisk calm clear clever cosmic crisp daring deep eager early "
    "fair fancy fleet fresh gentle glad golden grand happy hardy humble jolly keen kind lively "
    "lofty lucky lunar mellow merry mighty misty modern neat nimble noble open plain polar prime "
    "proud quick quiet rapid ready royal rustic sharp silent silver sleek smart snowy solar solid "
    "steady sunny swift tidy true urban vivid warm wild wise witty young ";

static const char things[] =
    "acorn anchor arrow atlas badger basket beacon birch bridge brook cabin canyon cedar circuit "
    "cloud comet compass coral crane delta ember engine falcon fern field forge garden glacier "
    "grove harbor heron island kettle lagoon lantern ledger maple market meadow mill orbit orchard "
    "otter parcel pebble pine pixel prairie quarry raven reef ridge river rocket sail signal "
    "sparrow spruce studio summit thistle tiger tower trail tulip valley voyage walnut willow ";

static const char endings[] = "com com net org io info biz dev app name ";

static const char colors[] =
    "Aqua Azure Beige Black Blue Brown Chocolate Coral Crimson Cyan DarkBlue DarkGreen DarkOrange "
    "DeepPink ForestGreen Fuchsia Gold Gray Green HotPink Indigo Ivory Khaki Lavender LightBlue "
    "Lime Linen Magenta Maroon MidnightBlue Navy Olive Orange Orchid Pink Plum Purple Red "
    "RoyalBlue Salmon SeaGreen Sienna Silver SkyBlue SlateGray Snow SteelBlue Tan Teal Tomato "
    "Turquoise Violet Wheat White Yellow ";

static const char statuses[] = "100 200 201 202 203 204 205 206 301 302 303 304 307 308 400 401 "
                               "403 404 405 406 409 410 415 416 422 429 500 501 502 503 504 ";

static int
between (GRand *random, int least, int most)
{
  return g_rand_int_range (random, least, most + 1);
}

static GString *
append_word (GString *out, GRand *random, const char *words)
{
  int count = 0;
  for (const char *at = words; (at = strchr (at, ' ')) != NULL; at++)
    count++;
  for (int skipped = between (random, 0, count - 1); skipped > 0; skipped--)
    words = strchr (words, ' ') + 1;
  return g_string_append_len (out, words, (gssize) strcspn (words, " "));
}

void
runn_fake_append_one_of (GString *out, GRand *random, const char *characters)
{
  g_string_append_c (out, characters[between (random, 0, (int) strlen (characters) - 1)]);
}

static void
append_domain (GString *out, GRand *random)
{
  append_word (append_word (out, random, qualities), random, things);
  append_word (g_string_append_c (out, '.'), random, endings);
}

static void
append_email (GString *out, GRand *random)
{
  gsize start = out->len;
  append_word (append_word (out, random, first_names), random, last_names);
  append_domain (g_string_append_c (out, '@'), random);
  for (gsize i = start; i < out->len; i++)
    out->str[i] = g_ascii_tolower (out->str[i]);
}

static void
append_url (GString *out, GRand *random)
{
  append_domain (append_word (out, random, "https://www. https:// http://www. "), random);
  for (int depth = between (random, 1, 3); depth > 0; depth--)
    append_word (g_string_append_c (out, '/'), random, depth == 1 ? things : qualities);
}

static void
append_user_agent (GString *out, GRand *random)
{
  static const char *const systems[] = {
    "Windows NT 10.0; Win64; x64", "Macintosh; Intel Mac OS X 10_15_7",
    "X11; Linux x86_64",           "X11; Linux aarch64",
    "Linux; Android 14",
  };
  const char *system = systems[between (random, 0, G_N_ELEMENTS (systems) - 1)];
  int version = between (random, 90, 140), build = between (random, 4000, 7000);
  if (g_rand_boolean (random))
    g_string_append_printf (out, "Mozilla/5.0 (%s; rv:%d.0) Gecko/20100101 Firefox/%d.0", system,
                            version, version);
  else
    g_string_append_printf (
        out,
        "Mozilla/5.0 (%s) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.%d.0 Safari/537.36",
        system, version, build);
}

static void
append_emoji (GString *out, GRand *random)
{
  /* Faces, animals, food and transport */
  static const int blocks[][2] = {
    { 0x1F600, 0x1F64F }, { 0x1F400, 0x1F43E }, { 0x1F337, 0x1F37C }, { 0x1F680, 0x1F6B2 }
  };
  const int *block = blocks[between (random, 0, G_N_ELEMENTS (blocks) - 1)];
  g_string_append_unichar (out, between (random, block[0], block[1]));
}

static void
append_address (GString *out, GRand *random, gboolean is_v6)
{
  for (int i = 0; i < (is_v6 ? 8 : 4); i++)
    g_string_append_printf (out, is_v6 ? "%x:" : "%d.",
                            between (random, i == 0, is_v6 ? 0xFFFF : 255));
  g_string_truncate (out, out->len - 1);
}

void
runn_fake_append (GString *out, GRand *random, RunnFakeKind kind)
{
  static const char *const lists[] = {
    [RUNN_FAKE_FIRST_NAME] = first_names,
    [RUNN_FAKE_LAST_NAME] = last_names,
    [RUNN_FAKE_COLOR] = colors,
    [RUNN_FAKE_HTTP_METHOD] = "GET HEAD POST PUT PATCH DELETE ",
    [RUNN_FAKE_HTTP_VERSION] = "HTTP/1.0 HTTP/1.1 HTTP/2.0 ",
    [RUNN_FAKE_HTTP_STATUS] = statuses,
  };
  switch (kind)
    {
    case RUNN_FAKE_NAME:
      append_word (g_string_append_c (append_word (out, random, first_names), ' '), random,
                   last_names);
      break;
    case RUNN_FAKE_EMAIL:
      append_email (out, random);
      break;
    case RUNN_FAKE_USERNAME:
      append_word (out, random, last_names);
      g_string_append_printf (out, "%04d", between (random, 0, 9999));
      break;
    case RUNN_FAKE_HEX_COLOR:
      g_string_append_printf (out, "#%06x", between (random, 0, 0xFFFFFF));
      break;
    case RUNN_FAKE_URL:
      append_url (out, random);
      break;
    case RUNN_FAKE_DOMAIN:
      append_domain (out, random);
      break;
    case RUNN_FAKE_IPV4:
    case RUNN_FAKE_IPV6:
      append_address (out, random, kind == RUNN_FAKE_IPV6);
      break;
    case RUNN_FAKE_USER_AGENT:
      append_user_agent (out, random);
      break;
    case RUNN_FAKE_EMOJI:
      append_emoji (out, random);
      break;
    case RUNN_FAKE_DIGIT:
    case RUNN_FAKE_LETTER:
      runn_fake_append_one_of (out, random, kind == RUNN_FAKE_DIGIT ? G_CSET_DIGITS : RUNN_LETTERS);
      break;
    default:
      append_word (out, random, lists[kind]);
    }
}
