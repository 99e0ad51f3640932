#include "config.h"

#include "runn-links.h"

#include "runn-credentials.h"
#include "runn-format.h"
#include "runn-json.h"

#define MAX_ITEMS 100 /* of each list */
#define MAX_VALUE_LENGTH 8192
#define SHORTEST_TOKEN 8
#define SHORTEST_OFFER 4

typedef struct
{
  char *expression;
  char *name; /* as an identifier */
  gboolean is_number;
  gboolean is_in_list;
  gboolean is_cookie;
} Source;

typedef struct
{
  RunnLinks *links;
  GHashTable *seen; /* the texts that this step has added; its first use of each wins */
  GString *path;
  gboolean is_in_list;
  gboolean is_cookie;
} Walk;

static void
source_free (gpointer data)
{
  Source *self = data;
  g_free (self->expression);
  g_free (self->name);
  g_free (self);
}

RunnLinks *
runn_links_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, source_free);
}

void
runn_append_member (GString *expression, const char *key)
{
  static const char *const operators[] = { "and", "contains", "else",       "endsWith", "false",
                                           "if",  "in",       "let",        "matches",  "nil",
                                           "not", "or",       "startsWith", "true",     NULL };
  if (g_ascii_isalpha (*key) && !g_strv_contains (operators, key) &&
      key[strspn (key, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")] == '\0')
    {
      g_string_append_printf (expression, ".%s", key);
      return;
    }
  g_autoptr (GString) literal = g_string_new (NULL);
  runn_json_write_string (literal, key, strlen (key), RUNN_JSON_COMPACT);
  g_string_replace (literal, "{", "\\u007b", 0);
  g_string_replace (literal, "}", "\\u007d", 0);
  g_string_append_printf (expression, "[%s]", literal->str);
}

static gboolean
is_id_name (const char *name)
{
  const char *last = strrchr (name, '_');
  return g_strv_contains ((const char *[]){ "id", "ids", "uuid", "slug", NULL },
                          last != NULL ? last + 1 : name);
}

static guint
rank (const Source *source)
{
  return !source->is_in_list * 2 + is_id_name (source->name);
}

static void
add_source (Walk *walk,
            const char *text,
            const char *expression,
            const char *name,
            gboolean is_number)
{
  if (*text == '\0' || strlen (text) > MAX_VALUE_LENGTH)
    return;
  Source *source = g_new (Source, 1);
  *source = (Source){ g_strdup (expression), runn_make_identifier (name), is_number,
                      walk->is_in_list, walk->is_cookie };
  const Source *rival = g_hash_table_lookup (walk->links, text);
  gboolean is_repeat = !g_hash_table_add (walk->seen, g_strdup (text));
  if (rival == NULL || rank (source) > rank (rival) ||
      (rank (source) == rank (rival) && !is_repeat && is_id_name (source->name)))
    g_hash_table_insert (walk->links, g_strdup (text), source);
  else
    source_free (source);
}

static void
add_tree (Walk *walk, const char *name, RunnValue *value)
{
  gsize length = walk->path->len;
  gboolean was_in_list = walk->is_in_list;
  if (runn_value_is (value, RUNN_VALUE_MAP))
    for (gsize i = 0; i < runn_value_get_length (value); i++)
      {
        const char *key = runn_value_get_string (runn_map_get_key (value, i));
        runn_append_member (g_string_truncate (walk->path, length), key);
        add_tree (walk, key, runn_map_get_value (value, i));
      }
  else if (runn_value_is (value, RUNN_VALUE_LIST))
    for (guint i = 0; i < MIN (runn_value_get_length (value), MAX_ITEMS); i++)
      {
        walk->is_in_list = was_in_list || runn_value_get_length (value) > 1;
        g_string_append_printf (g_string_truncate (walk->path, length), "[%u]", i);
        add_tree (walk, name, runn_list_get (value, i));
      }
  else if (value != NULL &&
           (runn_value_is (value, RUNN_VALUE_STRING) || runn_value_is_number (value)))
    {
      g_autoptr (RunnValue) text = runn_value_to_text (value);
      add_source (walk, runn_value_get_string (text), walk->path->str, name,
                  runn_value_is_number (value));
    }
  walk->is_in_list = was_in_list;
  g_string_truncate (walk->path, length);
}

static void
add_cookies (Walk *walk, const char *step, RunnValue *cookies)
{
  walk->is_cookie = TRUE;
  for (gsize i = 0; cookies != NULL && i < runn_value_get_length (cookies); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (cookies, i));
      g_string_printf (walk->path, "%s.res.cookies", step);
      runn_append_member (walk->path, name);
      g_string_append (walk->path, ".Value");
      add_tree (walk, name, runn_map_get (runn_map_get_value (cookies, i), "Value"));
    }
  walk->is_cookie = FALSE;
}

/* The ID that ends its path, and the values of its query. */
static void
add_location (Walk *walk, const char *location)
{
  g_autofree char *path = g_strndup (location, strcspn (location, "?#"));
  const char *slash = strrchr (path, '/');
  g_autofree char *last_segment = g_strdup_printf ("split(url(%s).Path, '/')[-1]", walk->path->str);
  if (slash != NULL && strpbrk (slash, G_CSET_DIGITS) != NULL && strchr (slash, '%') == NULL)
    add_source (walk, slash + 1, last_segment, "id", FALSE);
  if (location[strlen (path)] != '?')
    return;

  const char *query = location + strlen (path) + 1;
  GUriParamsIter iter;
  g_uri_params_iter_init (&iter, query, (gssize) strcspn (query, "#"), "&", G_URI_PARAMS_WWW_FORM);
  for (char *name, *value; g_uri_params_iter_next (&iter, &name, &value, NULL);)
    {
      g_autofree char *expression =
          g_strdup_printf ("url(%s).Query().Get('%s')", walk->path->str, name);
      if (name[strspn (name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-")] == '\0')
        add_source (walk, value, expression, name, FALSE);
      g_free (name);
      g_free (value);
    }
}

/* Only the headers that a client hands back. */
static void
add_headers (Walk *walk, const char *step, RunnValue *headers)
{
  for (gsize i = 0; headers != NULL && i < runn_value_get_length (headers); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (headers, i));
      const char *line = runn_value_get_string (runn_list_get (runn_map_get_value (headers, i), 0));
      g_string_printf (walk->path, "%s.res.headers", step);
      runn_append_member (walk->path, name);
      g_string_append (walk->path, "[0]");

      const char *space = strrchr (line, ' ');
      gboolean is_credential =
          runn_field_is_credential (&(RunnField){ RUNN_FIELD_HEADER, name, line, FALSE });
      g_autofree char *last_word = g_strdup_printf ("split(%s, ' ')[-1]", walk->path->str);
      if (g_str_equal (name, "Location"))
        add_location (walk, line);
      else if (is_credential && space != NULL)
        add_source (walk, space + 1, last_word, name, FALSE);
      else if (is_credential || g_str_equal (name, "Etag") || g_str_has_suffix (name, "-Id"))
        add_source (walk, line, walk->path->str, name, FALSE);
    }
}

/* A page hands out its token against forged requests in a hidden field or a <meta>. */
static void
add_page_fields (Walk *walk, const char *step, const char *page)
{
  g_autoptr (GRegex) field = g_regex_new (
      "(name=\"([\\w.:-]++)\"[ \\w=\"-]{0,80}? (?:value|content)=\")([\\w.:+/=-]{8,}+)\"",
      G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (field, page, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_auto (GStrv) groups = g_match_info_fetch_all (match);
      g_string_printf (walk->path, "split(split(%s.res.rawBody, '%s')[1], '\"')[0]", step,
                       groups[1]);
      if (g_str_is_ascii (groups[1]) && g_str_has_prefix (strstr (page, groups[1]), groups[0]))
        add_source (walk, groups[3], walk->path->str, groups[2], FALSE);
    }
}

static void
add_member (Walk *walk, const char *step, const char *path, RunnValue *value)
{
  g_string_printf (walk->path, "%s.%s", step, path);
  add_tree (walk, "", value);
}

void
runn_links_add_step (RunnLinks *self, const char *key, guint index, RunnValue *record)
{
  g_autoptr (GString) step = g_string_new ("steps");
  if (key != NULL)
    runn_append_member (step, key);
  else
    g_string_append_printf (step, "[%u]", index);

  g_autoptr (GString) path = g_string_new (NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Walk walk = { .links = self, .seen = seen, .path = path };
  RunnValue *reply = runn_map_get (record, "res");
  add_member (&walk, step->str, "res.body", runn_map_get (reply, "body"));
  add_member (&walk, step->str, "res.message", runn_map_get (reply, "message"));
  add_member (&walk, step->str, "rows", runn_map_get (record, "rows"));
  add_cookies (&walk, step->str, runn_map_get (reply, "cookies"));
  add_headers (&walk, step->str, runn_map_get (reply, "headers"));
  const char *page = runn_map_get_string (reply, "rawBody");
  if (page != NULL && page[strspn (page, " \t\r\n\ufeff")] == '<')
    add_page_fields (&walk, step->str, page);
}

/* Made by a program, and not a word, a date or an address. */
static gboolean
looks_generated (const char *text)
{
  gsize length = strlen (text);
  return length >= SHORTEST_TOKEN && strpbrk (text, G_CSET_DIGITS) != NULL &&
         strpbrk (text, " @") == NULL && strstr (text, "://") == NULL &&
         strspn (text, G_CSET_DIGITS "-+:.TZ") < length;
}

static gboolean
is_described (const char *header)
{
  g_autofree char *name = g_ascii_strdown (header, -1);
  return g_str_has_prefix (name, "accept") || g_str_has_prefix (name, "content-") ||
         g_strv_contains ((const char *[]){ "host", "origin", "referer", "user-agent", NULL },
                          name);
}

RunnLinkFit
runn_links_find (RunnLinks *self, const RunnField *field, const char **expression)
{
  const Source *source = g_hash_table_lookup (self, field->text);
  if (source == NULL ||
      (field->place == RUNN_FIELD_JSON && field->is_number != source->is_number) ||
      (field->place == RUNN_FIELD_HEADER && is_described (field->name)))
    return RUNN_LINK_NONE;
  *expression = source->expression;

  g_autofree char *name = runn_make_identifier (field->name);
  gboolean is_path = field->place == RUNN_FIELD_PATH;
  gboolean is_id = is_id_name (source->name) && (is_path || is_id_name (name));
  gboolean is_token = runn_field_is_credential (field) && strlen (field->text) >= SHORTEST_TOKEN;
  if (looks_generated (field->text) || is_token || (is_id && !source->is_in_list) ||
      (source->is_cookie && field->place == RUNN_FIELD_COOKIE && g_str_equal (name, source->name)))
    return RUNN_LINK_LIKELY;
  return is_id || (!is_path && strlen (field->text) >= SHORTEST_OFFER) ? RUNN_LINK_POSSIBLE
                                                                       : RUNN_LINK_NONE;
}
