#include "config.h"

#include "runn-capture-steps.h"

#include "runn-json.h"

#define COMPARED_ROWS 3
#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

typedef struct
{
  RunnBuilder *steps;
  const char *name;
  const RunnBook *book;
  GHashTable *variables;
  GString *data; /* the exchange with stars for secrets, so a `${X}` in here is the user's own */
} Recorder;

typedef RunnValue *(*EventField) (RunnEvent *event, RunnMaskStyle style);

static GString *
collect_data (RunnEvent *event)
{
  static const EventField fields[] = { runn_event_dup_arguments, runn_event_dup_record,
                                       runn_event_dup_details };
  GString *data = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      g_autoptr (RunnValue) value = fields[i](event, RUNN_MASK_AS_STARS);
      if (value != NULL)
        runn_json_write (data, value, RUNN_JSON_COMPACT, NULL);
    }
  return data;
}

/* The length of the mask's stand-in at @at, whose name is noted; else 0. */
static gsize
take_variable (const Recorder *self, const char *at, const char *open, const char *close)
{
  if (!g_str_has_prefix (at, open))
    return 0;

  const char *name = at + strlen (open);
  gsize length = strspn (name, NAME_CHARACTERS);
  g_autofree char *whole = g_strndup (at, strlen (open) + length + strlen (close));
  if (length == 0 || !g_str_has_prefix (name + length, close) ||
      strstr (self->data->str, whole) != NULL)
    return 0;
  g_hash_table_add (self->variables, g_strndup (name, length));
  return strlen (whole);
}

typedef enum
{
  PLACE_KEY,       /* expands {{ }} */
  PLACE_VALUE,     /* expands both */
  PLACE_CONDITION, /* expands ${ }, which can only be inside a string */
} Place;

/* Keeps data that looks like a variable or a template from being expanded on replay. */
static RunnValue *
protect_text (const Recorder *self, const char *text, gsize length, Place place)
{
  GString *out = g_string_sized_new (length);

  for (const char *at = text; at < text + length;)
    {
      gsize variable = place == PLACE_KEY ? take_variable (self, at, "{{ env.", " }}")
                                          : take_variable (self, at, "${", "}");

      if (variable > 0)
        g_string_append_len (out, at, (gssize) variable);
      else if (place != PLACE_KEY && at[0] == '$' && at[1] == '{')
        g_string_append (out, place == PLACE_VALUE ? "{{ '$' }}" : "\\u0024");
      else if (place != PLACE_CONDITION && at[0] == '{' && at[1] == '{')
        g_string_append (out, "{{ '{' }}");
      else
        g_string_append_c (out, *at);
      at += MAX (variable, 1);
    }
  return runn_value_new_from_gstring (out);
}

static RunnValue *
protect (const Recorder *self, RunnValue *value, Place place)
{
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;

  switch (runn_value_get_kind (value))
    {
    case RUNN_VALUE_STRING:
      return protect_text (self, runn_value_get_string (value), runn_value_get_length (value),
                           place);
    case RUNN_VALUE_LIST:
      for (gsize i = 0; i < runn_value_get_length (value); i++)
        runn_builder_add (&builder, protect (self, runn_list_get (value, i), PLACE_VALUE));
      return runn_builder_end_list (&builder);
    case RUNN_VALUE_MAP:
      for (gsize i = 0; i < runn_value_get_length (value); i++)
        {
          g_autoptr (RunnValue) key = protect (self, runn_map_get_key (value, i), PLACE_KEY);
          runn_builder_put_entry (&builder, key,
                                  protect (self, runn_map_get_value (value, i), PLACE_VALUE));
        }
      return runn_builder_end_map (&builder);
    default:
      return runn_value_ref (value);
    }
}

static void
add_step (const Recorder *self, RunnValue *arguments, const GString *test)
{
  runn_builder_add (
      self->steps,
      runn_map_new (
          RUNN_ROLE_NONE, self->name, protect (self, arguments, PLACE_VALUE), "test",
          test->len > 0 ? protect_text (self, test->str, test->len, PLACE_CONDITION) : NULL, NULL));
}

static void add_condition (GString *test, const char *format, ...) G_GNUC_PRINTF (2, 3);

static void
add_condition (GString *test, const char *format, ...)
{
  va_list arguments;

  if (test->len > 0)
    g_string_append (test, "&& ");
  va_start (arguments, format);
  g_string_append_vprintf (test, format, arguments);
  va_end (arguments);
  g_string_append_c (test, '\n');
}

/* A string in an expression cannot hold bytes that are not UTF-8. */
static void
expect_text (GString *test, const char *subject, RunnValue *text)
{
  const char *data = runn_value_get_string (text);
  gsize length = runn_value_get_length (text);
  gboolean is_text = g_utf8_validate_len (data, length, NULL);
  g_autofree char *literal = is_text ? runn_json_to_string (text, RUNN_JSON_COMPACT)
                                     : g_base64_encode ((const guchar *) data, length);

  if (is_text)
    add_condition (test, "%s == %s", subject, literal);
  else
    add_condition (test, "toBase64(%s) == \"%s\"", subject, literal);
}

static void
expect_data (GString *test, const char *subject, RunnValue *value)
{
  g_autoptr (GString) json = g_string_new (NULL);

  runn_json_write (json, value, RUNN_JSON_SORT_KEYS, NULL);
  add_condition (test, "compare(%s, %s)", subject, json->str);
}

static void
expect_headers (GString *test, RunnValue *headers)
{
  g_autofree guint *order = runn_map_dup_sorted_order (headers);

  for (gsize i = 0; i < runn_value_get_length (headers); i++)
    {
      RunnValue *lines = runn_map_get_value (headers, order[i]);
      g_autofree char *name =
          runn_json_to_string (runn_map_get_key (headers, order[i]), RUNN_JSON_COMPACT);
      gboolean is_date = g_str_equal (name, "\"Date\"");

      if (is_date)
        add_condition (test, "%s in current.res.headers", name);
      for (gsize j = 0; j < runn_value_get_length (lines) && !is_date; j++)
        {
          g_autofree char *subject =
              g_strdup_printf ("current.res.headers[%s][%" G_GSIZE_FORMAT "]", name, j);
          expect_text (test, subject, runn_list_get (lines, j));
        }
    }
}

static void
expect_response (GString *test, RunnValue *response)
{
  RunnValue *body = runn_map_get (response, "body");
  g_autofree char *status =
      runn_json_to_string (runn_map_get (response, "status"), RUNN_JSON_COMPACT);

  add_condition (test, "current.res.status == %s", status);
  expect_headers (test, runn_map_get (response, "headers"));
  if (!runn_value_is_nothing (body))
    expect_data (test, "current.res.body", body);
  else if (runn_map_get_string (response, "rawBody") != NULL)
    expect_text (test, "current.res.rawBody", runn_map_get (response, "rawBody"));
}

/* The capture lies in another folder, so a file that was uploaded gets its whole path. */
static RunnValue *
anchor_files (const Recorder *self, RunnValue *value, gboolean names_files)
{
  g_autoptr (RunnValue) anchored = runn_value_ref (value);
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);

  if ((runn_value_get_origin (value) & RUNN_ORIGIN_RESULT) != 0)
    return g_steal_pointer (&anchored);
  if (names_files && runn_value_is (value, RUNN_VALUE_STRING))
    {
      const char *text = runn_value_get_string (value);
      const char *path = g_str_has_prefix (text, "file://") ? text + strlen ("file://") : text;
      g_autofree char *file = g_canonicalize_filename (path, self->book->directory);
      if (g_file_test (file, G_FILE_TEST_IS_REGULAR))
        return runn_value_new_printf ("file://%s", file);
    }

  for (gsize i = 0; is_map && i < runn_value_get_length (value); i++)
    {
      RunnValue *key = runn_map_get_key (value, i);
      const char *name = runn_value_get_string (key);
      gboolean holds_files = names_files || g_str_has_prefix (name, "multipart/form-data") ||
                             (g_str_equal (name, "filename") && runn_value_get_length (value) == 1);
      if (!g_str_equal (name, "application/json"))
        runn_value_replace (
            &anchored,
            runn_map_with_entry (anchored, key,
                                 anchor_files (self, runn_map_get_value (value, i), holds_files)));
    }
  for (gsize i = 0; runn_value_is (value, RUNN_VALUE_LIST) && i < runn_value_get_length (value);
       i++)
    runn_value_replace (
        &anchored, runn_list_with_item (
                       anchored, i, anchor_files (self, runn_list_get (value, i), names_files)));
  return g_steal_pointer (&anchored);
}

static void
add_http_step (const Recorder *self, RunnValue *arguments, RunnValue *details, RunnValue *record)
{
  g_autoptr (GString) test = g_string_new (NULL);
  g_autoptr (RunnValue) request = anchor_files (self, arguments, FALSE);
  RunnValue *response = runn_map_get (record, "res");

  if (response != NULL)
    expect_response (test, response);
  add_step (self, request, test);
}

static void
add_db_steps (const Recorder *self, RunnValue *arguments, RunnValue *details, RunnValue *record)
{
  RunnValue *statements = runn_map_get (details, "statements");

  for (gsize i = 0; statements != NULL && i < runn_value_get_length (statements); i++)
    {
      RunnValue *statement = runn_list_get (statements, i);
      RunnValue *rows = runn_map_get (statement, "rows");
      gsize count = runn_value_is (rows, RUNN_VALUE_LIST) ? runn_value_get_length (rows) : 0;
      g_autoptr (RunnValue) query =
          runn_map_new (RUNN_ROLE_NONE, "query", runn_value_ref (runn_map_get (statement, "query")),
                        "params", runn_value_ref_if_set (runn_map_get (statement, "params")), NULL);
      g_autoptr (GString) test = g_string_new (NULL);

      if (rows != NULL)
        add_condition (test, "len(current.rows) == %" G_GSIZE_FORMAT, count);
      for (gsize row = 0; count <= COMPARED_ROWS && row < count; row++)
        {
          g_autofree char *subject = g_strdup_printf ("current.rows[%" G_GSIZE_FORMAT "]", row);
          expect_data (test, subject, runn_list_get (rows, row));
        }
      add_step (self, query, test);
    }
}

static void
add_exec_step (const Recorder *self, RunnValue *arguments, RunnValue *details, RunnValue *record)
{
  g_autoptr (GString) test = g_string_new (NULL);

  if (runn_map_get (details, "shell") == NULL)
    return;

  g_autoptr (RunnValue) command =
      runn_map_with (arguments, "shell", runn_value_ref (runn_map_get (details, "shell")));
  if (runn_map_get_string (record, "stdout") != NULL &&
      !runn_value_is_true (runn_map_get (details, "background")))
    {
      expect_text (test, "current.stdout", runn_map_get (record, "stdout"));
      expect_text (test, "current.stderr", runn_map_get (record, "stderr"));
    }
  add_step (self, command, test);
}

/* The details and the record may be NULL. */
typedef void (*AddSteps) (const Recorder *self,
                          RunnValue *arguments,
                          RunnValue *details,
                          RunnValue *record);

static AddSteps
find_kind (const char *runner_type)
{
  static const struct
  {
    const char *runner_type;
    AddSteps add;
  } kinds[] = { { "http", add_http_step }, { "db", add_db_steps }, { "exec", add_exec_step } };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_strcmp0 (kinds[i].runner_type, runner_type) == 0)
      return kinds[i].add;
  return NULL;
}

gboolean
runn_capture_knows (const char *runner_type)
{
  return find_kind (runner_type) != NULL;
}

void
runn_capture_add_steps (RunnBuilder *steps,
                        RunnEvent *event,
                        const char *name,
                        GHashTable *variables)
{
  g_autoptr (GString) data = collect_data (event);
  g_autoptr (RunnValue) arguments = runn_event_dup_arguments (event, RUNN_MASK_AS_VARIABLES);
  g_autoptr (RunnValue) details = runn_event_dup_details (event, RUNN_MASK_AS_VARIABLES);
  g_autoptr (RunnValue) record = runn_event_dup_record (event, RUNN_MASK_AS_VARIABLES);
  const Recorder self = { steps, name, runn_event_get_trail (event)->book, variables, data };

  if (arguments != NULL)
    find_kind (runn_event_get_runner_type (event)) (&self, arguments, details, record);
}

RunnValue *
runn_capture_dup_definition (RunnEvent *event, GHashTable *variables)
{
  g_autoptr (RunnValue) starred = runn_event_dup_definition (event, RUNN_MASK_AS_STARS);

  if (runn_value_is_nothing (starred))
    return NULL;

  g_autoptr (RunnValue) definition = runn_event_dup_definition (event, RUNN_MASK_AS_VARIABLES);
  g_autoptr (GString) data = g_string_new (NULL);
  runn_json_write (data, starred, RUNN_JSON_COMPACT, NULL);
  return protect (&(Recorder){ .variables = variables, .data = data }, definition, PLACE_VALUE);
}
