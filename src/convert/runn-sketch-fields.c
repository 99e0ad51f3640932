#include "config.h"

#include "runn-sketch.h"

#include "runn-format.h"
#include "runn-hole.h"

typedef struct
{
  RunnFieldFunc func;
  gpointer user_data;
} Visitor;

static char *
offer (const Visitor *visitor, RunnField field)
{
  if (field.text == NULL || *field.text == '\0' || runn_holes_exist (field.text))
    return NULL;
  return visitor->func (&field, visitor->user_data);
}

static void
replace (char **text, char *with_take)
{
  if (with_take == NULL)
    return;
  g_free (*text);
  *text = with_take;
}

/* Of a query, a form's text or a Cookie header; only the last has no escapes. */
static char *
rewrite_pairs (const Visitor *visitor, RunnFieldPlace place, const char *text)
{
  gboolean is_cookie = place == RUNN_FIELD_COOKIE;
  const char *separator = is_cookie ? ";" : "&";
  g_auto (GStrv) pairs = g_strsplit (text, separator, -1);
  for (GStrv pair = pairs; *pair != NULL; pair++)
    {
      const char *equals = strchr (*pair, '=');
      if (equals == NULL)
        continue;
      g_autofree char *name = g_strndup (*pair, equals - *pair);
      g_autofree char *value =
          is_cookie ? g_strdup (equals + 1) : runn_holes_unescape (equals + 1, -1);
      g_autofree char *hole =
          offer (visitor, (RunnField){ place, name + strspn (name, " "), value, FALSE });
      if (hole != NULL && !is_cookie)
        replace (&hole, runn_holes_escape (hole, strlen (hole)));
      if (hole != NULL)
        replace (pair, g_strconcat (name, "=", hole, NULL));
    }
  return g_strjoinv (separator, pairs);
}

static char *
rewrite_target (const Visitor *visitor, const char *target)
{
  g_autofree char *path = g_strndup (target, strcspn (target, "?"));
  g_auto (GStrv) segments = g_strsplit (path, "/", -1);
  for (GStrv segment = segments; *segment != NULL; segment++)
    replace (segment,
             offer (visitor, (RunnField){ RUNN_FIELD_PATH, segment > segments ? segment[-1] : "",
                                          *segment, FALSE }));
  g_autofree char *joined = g_strjoinv ("/", segments);
  const char *mark = target + strlen (path);
  g_autofree char *query =
      *mark == '?' ? rewrite_pairs (visitor, RUNN_FIELD_QUERY, mark + 1) : NULL;
  return g_strconcat (joined, query != NULL ? "?" : NULL, query, NULL);
}

/* NULL also if @encoded is no `user:password`. */
static char *
rewrite_basic (const Visitor *visitor, const char *encoded)
{
  gsize length;
  g_autofree char *bytes = (char *) g_base64_decode (encoded, &length);
  g_autofree char *pair = g_strndup (bytes, length);
  char *colon = g_utf8_validate_len (bytes, length, NULL) ? strchr (pair, ':') : NULL;
  if (colon == NULL)
    return NULL;
  *colon = '\0';
  gboolean is_key = colon[1] == '\0';
  g_autofree char *hole =
      offer (visitor, (RunnField){ RUNN_FIELD_PASSWORD, is_key ? "api_key" : "password",
                                   is_key ? pair : colon + 1, FALSE });
  if (hole == NULL)
    return NULL;
  g_autofree char *with_hole = g_strconcat (is_key ? hole : pair, ":", is_key ? "" : hole, NULL);
  return runn_sketch_new_basic_credentials (with_hole);
}

static char *
rewrite_header (const Visitor *visitor, const char *name, const char *text)
{
  if (g_ascii_strcasecmp (name, "Cookie") == 0)
    return rewrite_pairs (visitor, RUNN_FIELD_COOKIE, text);

  const char *space = strchr (text, ' ');
  g_autofree char *lower = g_ascii_strdown (name, -1);
  gsize scheme = space != NULL && g_str_has_suffix (lower, "authorization") ? space + 1 - text : 0;
  char *basic =
      scheme > 0 && g_ascii_strncasecmp (text, "Basic ", scheme) == 0 && !runn_holes_exist (text)
          ? rewrite_basic (visitor, text + scheme)
          : NULL;
  if (basic != NULL)
    return basic;
  g_autofree char *hole =
      offer (visitor, (RunnField){ RUNN_FIELD_HEADER, name, text + scheme, FALSE });
  return hole == NULL ? NULL : g_strdup_printf ("%.*s%s", (int) scheme, text, hole);
}

static gboolean
rewrite_member_cb (const GMatchInfo *match, GString *out, gpointer visitor)
{
  g_auto (GStrv) groups = g_match_info_fetch_all (match);
  g_autofree char *hole =
      offer (visitor, (RunnField){ RUNN_FIELD_FORM, groups[2], groups[3], FALSE });
  g_string_append (g_string_append (out, groups[1]), hole != NULL ? hole : groups[3]);
  return FALSE;
}

/* A body that stayed text may still be JSON or a form. Members keep their escapes. */
static char *
rewrite_text (const Visitor *visitor, const char *text)
{
  if (strpbrk (text, " \"\n") == NULL)
    return rewrite_pairs (visitor, RUNN_FIELD_FORM, text);
  g_autoptr (GRegex) member =
      g_regex_new ("(\"([\\w-]++)\"\\s*+:\\s*+\")((?:[^\"\\\\]++|\\\\.)*+)(?=\")", 0, 0, NULL);
  return g_regex_replace_eval (member, text, -1, 0, 0, rewrite_member_cb, (gpointer) visitor, NULL);
}

static RunnValue *
rewrite_scalar (const Visitor *visitor, RunnFieldPlace place, const char *name, RunnValue *value)
{
  gboolean is_number = runn_value_is_number (value);
  if (!is_number && !runn_value_is (value, RUNN_VALUE_STRING))
    return runn_value_ref (value);
  g_autoptr (RunnValue) string = runn_value_to_text (value);
  const char *text = runn_value_get_string (string);
  char *rewritten = place == RUNN_FIELD_HEADER
                        ? rewrite_header (visitor, name, text)
                        : offer (visitor, (RunnField){ place, name, text, is_number });
  return rewritten != NULL ? runn_value_new_string_take (rewritten) : runn_value_ref (value);
}

static RunnValue *
rewrite_tree (const Visitor *visitor, RunnFieldPlace place, const char *name, RunnValue *tree)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  if (runn_value_is (tree, RUNN_VALUE_LIST))
    {
      for (gsize i = 0; i < runn_value_get_length (tree); i++)
        runn_builder_add (&builder, rewrite_tree (visitor, place, name, runn_list_get (tree, i)));
      return runn_builder_end_list (&builder);
    }
  if (!runn_value_is (tree, RUNN_VALUE_MAP))
    return rewrite_scalar (visitor, place, name, tree);

  /* In a form, a map under a name is a part, and only its text is a field. */
  gboolean is_part = place == RUNN_FIELD_FORM && *name != '\0';
  for (gsize i = 0; i < runn_value_get_length (tree); i++)
    {
      const char *key = runn_value_get_string (runn_map_get_key (tree, i));
      RunnValue *value = runn_map_get_value (tree, i);
      runn_builder_put_entry (&builder, runn_map_get_key (tree, i),
                              is_part && !g_str_equal (key, "text")
                                  ? runn_value_ref (value)
                                  : rewrite_tree (visitor, place, is_part ? name : key, value));
    }
  return runn_builder_end_map (&builder);
}

static RunnValue *
rewrite_body (const Visitor *visitor, RunnValue *body)
{
  const char *type = runn_value_get_string (runn_map_get_key (body, 0));
  RunnValue *value = runn_map_get_value (body, 0);
  if (g_str_equal (type, "application/json"))
    return runn_map_with (body, type, rewrite_tree (visitor, RUNN_FIELD_JSON, "", value));
  if (!runn_value_is (value, RUNN_VALUE_STRING))
    return runn_map_with (body, type, rewrite_tree (visitor, RUNN_FIELD_FORM, "", value));
  char *text = rewrite_text (visitor, runn_value_get_string (value));
  return text == NULL ? runn_value_ref (body)
                      : runn_map_with (body, type, runn_value_new_string_take (text));
}

void
runn_sketch_rewrite_fields (RunnSketch *self, RunnFieldFunc func, gpointer user_data)
{
  const Visitor visitor = { func, user_data };
  if (self->kind == RUNN_SKETCH_HTTP)
    replace (&self->target, rewrite_target (&visitor, self->target));

  g_autoptr (RunnValue) request = runn_value_ref (self->request);
  for (gsize i = 0; i < runn_value_get_length (request); i++)
    {
      const char *key = runn_value_get_string (runn_map_get_key (request, i));
      RunnValue *value = runn_map_get_value (request, i);
      RunnFieldPlace place = g_str_equal (key, "headers") ? RUNN_FIELD_HEADER : RUNN_FIELD_JSON;
      runn_map_set (&self->request, key,
                    g_str_equal (key, "body") ? rewrite_body (&visitor, value)
                                              : rewrite_tree (&visitor, place, "", value));
    }
}
