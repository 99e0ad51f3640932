#include "config.h"

#include "runn-call-private.h"

#include "runn-error.h"
#include "runn-spelling.h"

#define LIST_GROUP(name) &runn_##name##_functions,
static const RunnFunctionGroup *const groups[] = { RUNN_FUNCTION_GROUPS (LIST_GROUP) };

/* As signatures spell them, in the order of their enums. */
static const char *const receiver_names[] = { "",         "faker", "hash",    "jwt",     "time",
                                              "duration", "month", "weekday", "zone",    "url",
                                              "user",     "query", "cookie",  "headers", NULL };
static const char *const type_names[] = { "any", "bool", "int",      "number", "string",    "list",
                                          "map", "time", "duration", "zone",   "predicate", NULL };

typedef struct
{
  RunnFunction *all;
  gsize count;
  GHashTable *by_name[RUNN_N_RECEIVERS];
} Table;

static guint
find_word (const char *const *words, const char *word, gsize length)
{
  for (guint i = 0; words[i] != NULL; i++)
    if (strncmp (words[i], word, length) == 0 && words[i][length] == '\0')
      return i;
  g_error ("a signature has the unknown word %s", word);
}

static void
read_signature (RunnFunction *self)
{
  const char *at = strchr (self->signature, '(');
  self->full_name = g_strndup (self->signature, at - self->signature);
  const char *dot = strchr (self->full_name, '.');
  self->name = dot != NULL ? dot + 1 : self->full_name;
  if (dot != NULL)
    self->receiver = find_word (receiver_names, self->full_name, dot - self->full_name);

  while (*(at += strcspn (at, ":)")) == ':')
    {
      self->is_variadic = at[-1] == '.';
      self->n_required += at[-1] != '?' && !self->is_variadic;
      at += strlen (": ");
      self->parameters[self->n_parameters++] = find_word (type_names, at, strcspn (at, ",)"));
    }
}

static Table *
table_new (void)
{
  Table *self = g_new0 (Table, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    self->count += groups[i]->n_rows;
  for (gsize i = 0; i < RUNN_N_RECEIVERS; i++)
    self->by_name[i] = g_hash_table_new (g_str_hash, g_str_equal);

  RunnFunction *function = self->all = g_new0 (RunnFunction, self->count);
  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    for (gsize j = 0; j < groups[i]->n_rows; j++, function++)
      {
        function->row = &groups[i]->rows[j];
        function->signature = function->row->signature;
        function->summary = function->row->summary;
        function->section = groups[i]->section;
        function->traits = groups[i]->traits;
        read_signature (function);
        g_hash_table_insert (self->by_name[function->receiver], (char *) function->name, function);
      }
  return self;
}

static const Table *
get_table (void)
{
  static Table *table;
  if (g_once_init_enter (&table))
    g_once_init_leave (&table, table_new ());
  return table;
}

const RunnFunction *
runn_functions_get_all (gsize *count)
{
  *count = get_table ()->count;
  return get_table ()->all;
}

const RunnFunction *
runn_function_find (RunnReceiver receiver, const char *name)
{
  return g_hash_table_lookup (get_table ()->by_name[receiver], name);
}

const RunnFunction *
runn_function_suggest (RunnReceiver receiver, const char *name)
{
  g_autofree const char **names =
      (const char **) g_hash_table_get_keys_as_array (get_table ()->by_name[receiver], NULL);
  const char *likeliest = runn_spelling_suggest (name, names);
  return likeliest != NULL ? runn_function_find (receiver, likeliest) : NULL;
}

gboolean
runn_function_takes_predicate (const RunnFunction *self, guint argument)
{
  return self != NULL && argument < self->n_parameters &&
         self->parameters[argument] == RUNN_PARAMETER_PREDICATE;
}

gboolean
runn_function_check_count (const RunnFunction *self, guint n_arguments, GError **error)
{
  if (n_arguments >= self->n_required && (self->is_variadic || n_arguments <= self->n_parameters))
    return TRUE;
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_EVAL, "too %s arguments for `%s`",
               n_arguments < self->n_required ? "few" : "many", self->signature);
  return FALSE;
}

RunnReceiver
runn_receiver_find_namespace (const char *name)
{
  for (RunnReceiver receiver = RUNN_RECEIVER_FAKER; receiver <= RUNN_RECEIVER_JWT; receiver++)
    if (strcmp (receiver_names[receiver], name) == 0)
      return receiver;
  return RUNN_RECEIVER_NONE;
}

RunnReceiver
runn_receiver_of (RunnValue *value)
{
  switch (runn_value_get_role (value))
    {
    case RUNN_ROLE_MONTH:
      return RUNN_RECEIVER_MONTH;
    case RUNN_ROLE_WEEKDAY:
      return RUNN_RECEIVER_WEEKDAY;
    case RUNN_ROLE_ZONE:
      return RUNN_RECEIVER_ZONE;
    case RUNN_ROLE_URL:
      return RUNN_RECEIVER_URL;
    case RUNN_ROLE_URL_USER:
      return RUNN_RECEIVER_USER;
    case RUNN_ROLE_QUERY:
      return RUNN_RECEIVER_QUERY;
    case RUNN_ROLE_COOKIE:
      return RUNN_RECEIVER_COOKIE;
    case RUNN_ROLE_HEADERS:
      return RUNN_RECEIVER_HEADERS;
    case RUNN_ROLE_NAMESPACE:
      return runn_function_from_value (runn_map_get_value (value, 0))->receiver;
    default:
      return runn_value_is (value, RUNN_VALUE_TIME)       ? RUNN_RECEIVER_TIME
             : runn_value_is (value, RUNN_VALUE_DURATION) ? RUNN_RECEIVER_DURATION
                                                          : RUNN_RECEIVER_NONE;
    }
}

const RunnFunction *
runn_function_from_value (RunnValue *value)
{
  const Table *table = get_table ();
  for (gsize i = 0; runn_value_is (value, RUNN_VALUE_FUNCTION) && i < table->count; i++)
    if (strcmp (table->all[i].full_name, runn_value_get_string (value)) == 0)
      return &table->all[i];
  return NULL;
}

static void
put_function_values (RunnBuilder *builder, RunnReceiver receiver)
{
  const Table *table = get_table ();
  for (const RunnFunction *function = table->all; function < table->all + table->count; function++)
    if (function->receiver == receiver && !(function->traits & RUNN_TRAIT_CORE))
      runn_builder_put (builder, function->name, runn_value_new_function (function->full_name));
}

static RunnValue *
new_top_level_values (void)
{
  g_auto (RunnBuilder) names = RUNN_BUILDER_INIT;
  put_function_values (&names, RUNN_RECEIVER_NONE);
  for (RunnReceiver receiver = RUNN_RECEIVER_FAKER; receiver <= RUNN_RECEIVER_JWT; receiver++)
    {
      g_auto (RunnBuilder) members = RUNN_BUILDER_INIT;
      put_function_values (&members, receiver);
      runn_builder_put (
          &names, receiver_names[receiver],
          runn_value_with_role (runn_builder_end_map (&members), RUNN_ROLE_NAMESPACE));
    }
  return runn_builder_end_map (&names);
}

RunnValue *
runn_functions_look_up (const char *name)
{
  static RunnValue *values;
  if (g_once_init_enter (&values))
    g_once_init_leave (&values, new_top_level_values ());
  return runn_map_get (values, name);
}
