/* The rows of an HTTP request, whose method, path, query and media type are keys. */

#include "config.h"

#include "runn-form-private.h"

#include <glib/gi18n.h>

#include "runn-json.h"

#define NO_BODY _("None")

/* Past the {{ }} or ${ } that starts at @text; else @text. */
static const char *
skip_template (const char *text)
{
  const char *closer = g_str_has_prefix (text, "{{")   ? "}}"
                       : g_str_has_prefix (text, "${") ? "}"
                                                       : NULL;
  const char *end = closer != NULL ? strstr (text, closer) : NULL;
  return end != NULL ? end + strlen (closer) : text;
}

/* The first @mark outside templates, or the end. */
static const char *
find_mark (const char *text, char mark)
{
  while (*text != '\0' && *text != mark)
    text = MAX (skip_template (text), text + 1);
  return text;
}

static const char *
get_target (const RunnFormPlace *path)
{
  return runn_form_get_key (path->parent->node, 0);
}

/* The `name=value` parts, as they are written. */
static GPtrArray *
split_query (const char *target)
{
  GPtrArray *parts = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  for (const char *at = find_mark (target, '?'); at[0] != '\0' && at[1] != '\0';)
    {
      const char *end = find_mark (++at, '&');
      g_ptr_array_add (parts, g_strndup (at, end - at));
      at = end;
    }
  return parts;
}

static char *
encode (const char *text)
{
  return g_uri_escape_string (text, "/:@,!$'()*[]", TRUE);
}

/* Text that would not come back as it was stays as it is written. */
static char *
decode (const char *text)
{
  g_autofree char *spaced = g_strdelimit (g_strdup (text), "+", ' ');
  g_autofree char *plain = g_uri_unescape_string (spaced, "{");
  return plain != NULL && g_utf8_validate (plain, -1, NULL) ? g_steal_pointer (&plain)
                                                            : g_strdup (text);
}

static char *
convert_outside_templates (const char *text, char *(*convert) (const char *) )
{
  GString *out = g_string_new (NULL);
  while (*text != '\0')
    {
      const char *start = text;
      while (*text != '\0' && skip_template (text) == text)
        text++;
      g_autofree char *plain = g_strndup (start, text - start);
      g_autofree char *converted = convert (plain);
      g_string_append (out, converted);
      g_string_append_len (out, text, skip_template (text) - text);
      text = skip_template (text);
    }
  return g_string_free (out, FALSE);
}

static char *
write_parameter (const RunnFormRow *row, const char *old, const char *name, const char *text)
{
  const char *equals = find_mark (old, '=');
  g_autofree char *left = g_str_equal (name, row->name) ? g_strndup (old, equals - old)
                                                        : convert_outside_templates (name, encode);
  g_autofree char *right = convert_outside_templates (text, encode);
  return row->is_set && g_str_equal (text, row->text) ? g_strconcat (left, equals, NULL)
                                                      : g_strconcat (left, "=", right, NULL);
}

static gboolean
change_parameter (const RunnFormRow *row,
                  RunnEditChain *chain,
                  const char *name,
                  const char *text,
                  GError **error)
{
  const char *target = get_target (row->place);
  g_autoptr (GPtrArray) parts = split_query (target);
  if (text != NULL && !runn_form_require_name (name, error))
    return FALSE;
  g_autofree char *old = row->is_set ? g_ptr_array_steal_index (parts, row->index) : g_strdup ("");
  if (text != NULL)
    g_ptr_array_insert (parts, (int) row->index, write_parameter (row, old, name, text));

  g_autofree char *query = g_strjoinv ("&", (GStrv) parts->pdata);
  g_autofree char *key = g_strdup_printf ("%.*s%s%s", (int) (find_mark (target, '?') - target),
                                          target, parts->len > 0 ? "?" : "", query);
  return runn_form_rename (chain, row->place, key, error);
}

static void
add_query (RunnForm *self, const RunnFormPlace *path)
{
  RunnFormRow *heading = runn_form_add_row (self, RUNN_FORM_HEADING, path, "#query");
  heading->title = _("Query");
  heading->help = _("The parameters after the ? of the path.");

  g_autoptr (GPtrArray) parts = split_query (get_target (path));
  for (guint i = 0; i <= parts->len; i++)
    {
      g_autofree char *suffix = g_strdup_printf ("#query#%u", i);
      RunnFormRow *row = runn_form_add_row (self, RUNN_FORM_PAIR, path, suffix);
      row->title = heading->title;
      row->change = change_parameter;
      row->index = i;
      row->is_set = i < parts->len;
      const char *part = row->is_set ? parts->pdata[i] : "";
      const char *equals = find_mark (part, '=');
      g_autofree char *name = g_strndup (part, equals - part);
      runn_form_row_fill (row, convert_outside_templates (name, decode),
                          convert_outside_templates (equals + (*equals != '\0'), decode));
    }
}

static gboolean
change_request (const RunnFormRow *row,
                RunnEditChain *chain,
                const char *method,
                const char *text,
                GError **error)
{
  const RunnFormPlace *path = row->place->parent;
  if (strstr (text, "://") != NULL && strstr (text, "://") == strchr (text, '/') - 1)
    {
      g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                           _("give only the path, such as /users; the runner has the rest"));
      return FALSE;
    }
  const char *query = find_mark (get_target (path), '?');
  const char *joint = *query == '\0' ? "" : *find_mark (text, '?') == '\0' ? "?" : "&";
  gboolean needs_slash =
      *text != '/' && skip_template (text) == text && !g_str_equal (text, row->text);
  g_autofree char *target =
      g_strconcat (needs_slash ? "/" : "", text, joint, query + (*query != '\0'), NULL);
  g_autofree char *key = g_ascii_strdown (method, -1);
  return (g_str_equal (method, row->name) || runn_form_rename (chain, row->place, key, error)) &&
         runn_form_rename (chain, path, target, error);
}

static gboolean
has_fields (const char *type)
{
  return g_str_has_prefix (type, "application/x-www-form-urlencoded") ||
         g_str_has_prefix (type, "multipart/");
}

static gboolean
is_json (const char *type)
{
  return strstr (type, "json") != NULL;
}

static RunnValue *
convert_content (RunnValue *old, const char *type)
{
  gboolean wants_text = !has_fields (type) && !is_json (type);
  if (runn_value_is_nothing (old) || runn_value_equal (old, runn_value_empty_map ()) ||
      (runn_value_is (old, RUNN_VALUE_STRING) && runn_value_get_length (old) == 0))
    return wants_text ? runn_value_new_string ("", 0) : runn_value_empty_map ();
  if (wants_text == runn_value_is (old, RUNN_VALUE_STRING))
    return runn_value_ref (old);
  return wants_text ? runn_value_new_string_take (runn_json_to_string (old, RUNN_JSON_COMPACT))
                    : runn_form_read_text (runn_value_get_string (old), NULL, NULL);
}

static gboolean
change_media_type (const RunnFormRow *row,
                   RunnEditChain *chain,
                   const char *type,
                   const char *text,
                   GError **error)
{
  const RunnYamlNode *old = runn_yaml_node_get (row->place->node, row->name);
  g_autoptr (RunnValue) body =
      g_str_equal (type, NO_BODY)
          ? NULL
          : runn_map_new (RUNN_ROLE_NONE, type, convert_content (old ? old->value : NULL, type),
                          NULL);
  return runn_form_set (chain, row->place, body, error);
}

static void
add_body (RunnForm *self, const RunnFormPlace *body)
{
  RunnFormPlace *content = runn_form_enter_only (self, body);
  if (content == NULL && body->node != NULL && !runn_value_is_nothing (body->node->value) &&
      !runn_value_equal (body->node->value, runn_value_empty_map ()))
    {
      runn_form_add_json (self, body);
      return;
    }

  const char *type = content != NULL ? runn_form_get_key (body->node, 0) : NO_BODY;
  RunnFormRow *row = runn_form_add_row (self, RUNN_FORM_CHOICE, body, "#type");
  row->help = _("The media type of what is sent.");
  row->change = change_media_type;
  runn_form_row_fill (row, g_strdup (type), NULL);
  runn_form_row_offer (row, NO_BODY, runn_map_get (body->schema, "properties"), type);
  if (content == NULL)
    return;

  if (has_fields (type) && content->node->kind == RUNN_YAML_MAP)
    runn_form_add_table (self, content);
  else if (is_json (type) || content->node->kind != RUNN_YAML_SCALAR)
    runn_form_add_json (self, content);
  else
    runn_form_add_scalar (self, RUNN_FORM_TEXT, content);
}

const RunnFormPlace *
runn_form_add_request (RunnForm *self, const RunnFormPlace *call)
{
  const RunnFormPlace *path = runn_form_enter_only (self, call);
  const RunnFormPlace *request = path != NULL ? runn_form_enter_only (self, path) : NULL;
  if (request == NULL || runn_form_is (request->node, RUNN_YAML_SCALAR))
    return NULL;

  const char *target = get_target (path);
  g_autofree char *method = g_ascii_strdown (runn_form_get_key (path->node, 0), -1);
  RunnFormRow *row = runn_form_add_row (self, RUNN_FORM_REQUEST, request, "#request");
  row->title = _("Request");
  row->help = _("The method, and the path that is added to the runner's base URL.");
  row->example = g_strdup ("/users/{{ id }}");
  row->change = change_request;
  runn_form_row_fill (row, g_ascii_strup (method, -1),
                      g_strndup (target, find_mark (target, '?') - target));
  runn_form_row_offer (row, NULL, runn_map_get (path->schema, "properties"), method);
  for (char **choice = row->choices; *choice != NULL; choice++)
    for (char *at = *choice; *at != '\0'; at++)
      *at = g_ascii_toupper (*at);

  add_query (self, path);
  runn_form_add_value (self, runn_form_enter (self, request, "headers"));
  add_body (self, runn_form_enter (self, request, "body"));
  return request;
}
