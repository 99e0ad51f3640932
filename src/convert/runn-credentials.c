#include "config.h"

#include "runn-credentials.h"

#include "runn-hole.h"
#include "runn-json.h"

/* A cookie this long is taken for a credential whatever its name. */
#define LONG_COOKIE 16
/* A value this long is not the same as a credential by chance. */
#define DISTINCT_LENGTH 10

char *
runn_make_identifier (const char *words)
{
  GString *out = g_string_new (NULL);
  for (const char *at = words; *at != '\0'; at++)
    {
      if (!g_ascii_isalpha (*at) && (out->len == 0 || !g_ascii_isdigit (*at)))
        continue;
      if (out->len > 0 &&
          (!g_ascii_isalnum (at[-1]) || (g_ascii_isupper (*at) && g_ascii_islower (at[-1]))))
        g_string_append_c (out, '_');
      g_string_append_c (out, g_ascii_tolower (*at));
    }
  return g_string_free (out, FALSE);
}

static gboolean
is_credential_name (const char *name)
{
  static GRegex *pattern;
  if (g_once_init_enter (&pattern))
    g_once_init_leave (
        &pattern,
        g_regex_new (
            "passw(or)?d|passphrase|passcode|secret(?!ar)|credential|authorization$|[cx]srf"
            "|(api|access|private|auth|app|subscription|license|master)_?key$"
            "|(?<!page_|next_|cursor_|continuation_|sync_)token$|sess(ion)?_?(id)?$"
            "|(^|_)(pass|pwd?|auth|jwt|sid|sig|signature|otp|pin|cvv|cvc|assertion)$",
            0, 0, NULL));
  g_autofree char *words = runn_make_identifier (name);
  return g_regex_match (pattern, words, 0, NULL);
}

gboolean
runn_field_is_credential (const RunnField *field)
{
  g_autofree char *words = runn_make_identifier (field->name);
  switch (field->place)
    {
    case RUNN_FIELD_PATH:
      return FALSE;
    case RUNN_FIELD_PASSWORD:
      return TRUE;
    case RUNN_FIELD_COOKIE:
      return strlen (field->text) >= LONG_COOKIE || is_credential_name (words);
    case RUNN_FIELD_HEADER:
      return is_credential_name (words) ||
             (g_str_has_suffix (words, "key") && strstr (words, "idempotency") == NULL);
    case RUNN_FIELD_QUERY:
      return is_credential_name (words) ||
             (g_str_equal (words, "key") && strlen (field->text) >= DISTINCT_LENGTH);
    default:
      return is_credential_name (words);
    }
}

void
runn_secrets_add (GPtrArray *secrets, const char *expression)
{
  if (!g_ptr_array_find_with_equal_func (secrets, expression, g_str_equal, NULL))
    g_ptr_array_add (secrets, g_strdup (expression));
}

static const char *
find_holder (RunnValue *variables, const char *value, gboolean takes_any_name)
{
  for (gsize i = 0; variables != NULL && i < runn_value_get_length (variables); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (variables, i));
      if (g_strcmp0 (runn_map_get_string (variables, name), value) == 0 &&
          g_ascii_isalpha (*name) &&
          name[strspn (name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")] == '\0' &&
          (takes_any_name || (is_credential_name (name) && !g_str_has_suffix (name, "PWD"))))
        return name;
    }
  return NULL;
}

static gboolean
is_free_for (RunnLifter *self, const char *name, const char *value)
{
  const char *present = runn_map_get_string (self->environment, name);
  if (runn_map_get (self->lifted, name) != NULL)
    return FALSE;
  if (present != NULL)
    return g_str_equal (present, value);
  g_autofree char *mention = g_strdup_printf ("(\\$\\{|env\\.)%s\\b", name);
  return !g_regex_match_simple (mention, self->text, G_REGEX_RAW, 0);
}

static char *
choose_name (RunnLifter *self, const RunnField *field)
{
  const char *holder = find_holder (self->lifted, field->text, TRUE);
  holder = holder != NULL ? holder : find_holder (self->environment, field->text, FALSE);
  if (holder != NULL)
    return g_strdup (holder);

  g_autofree char *words = runn_make_identifier (field->name);
  const char *word = g_str_equal (words, "authorization")                           ? "api_token"
                     : *words == '\0'                                               ? "secret"
                     : g_str_has_prefix (words, "x_") && g_ascii_isalpha (words[2]) ? words + 2
                                                                                    : words;
  g_autofree char *lower =
      g_strconcat (word, field->place == RUNN_FIELD_COOKIE ? "_cookie" : "", NULL);
  g_autofree char *stem = g_ascii_strup (lower, -1);
  char *name = g_strdup (stem);
  for (guint n = 2; !is_free_for (self, name, field->text); n++)
    {
      g_free (name);
      name = g_strdup_printf ("%s_%u", stem, n);
    }
  return name;
}

static char *
lift_cb (const RunnField *field, gpointer user_data)
{
  RunnLifter *self = user_data;
  gboolean is_known = strlen (field->text) >= DISTINCT_LENGTH &&
                      (find_holder (self->lifted, field->text, TRUE) != NULL ||
                       find_holder (self->environment, field->text, FALSE) != NULL);
  if (!is_known && !runn_field_is_credential (field))
    return NULL;

  g_autofree char *name = choose_name (self, field);
  g_autofree char *expression = g_strconcat ("env.", name, NULL);
  runn_map_set (&self->lifted, name, runn_value_new_string (field->text, -1));
  runn_secrets_add (self->secrets, expression);
  if (field->is_number)
    {
      g_autofree char *number = g_strdup_printf ("fromJSON(%s)", expression);
      return runn_hole_new (RUNN_HOLE_EXPRESSION, number);
    }
  /* What ${NAME} brings in is searched for templates. */
  return strpbrk (field->text, "{}") != NULL ? runn_hole_new (RUNN_HOLE_EXPRESSION, expression)
                                             : runn_hole_new (RUNN_HOLE_VARIABLE, name);
}

/* A command's own $API_KEY needs no lifting, but is a secret all the same. */
static void
list_variables (RunnLifter *self, const char *text)
{
  g_auto (RunnHole) hole = { 0 };
  for (; runn_hole_find (text, &hole); text = hole.end)
    {
      g_autofree char *expression =
          g_strdup_printf ("env.%.*s", (int) strcspn (hole.source, ":"), hole.source);
      if (hole.kind == RUNN_HOLE_VARIABLE &&
          (is_credential_name (expression) || g_str_has_suffix (expression, "KEY")))
        runn_secrets_add (self->secrets, expression);
    }
}

void
runn_lifter_lift (RunnLifter *self, RunnSketch *sketch)
{
  g_autofree char *request = runn_json_to_string (sketch->request, RUNN_JSON_COMPACT);
  list_variables (self, sketch->target);
  list_variables (self, request);
  runn_sketch_rewrite_fields (sketch, lift_cb, self);
}
