/* Turns the faults that the schema finds into diagnostics. */

#include "config.h"

#include "runn-checker.h"

#include "runn-duration.h"

#define DURATION_FAULT "must be a time with a unit, such as 500ms, 30s or 1m30s"

/* A fault, and where its path leads in the text. */
typedef struct
{
  RunnChecker *checker;
  const RunnSchemaFault *fault;
  GHashTable *explained; /* nodes whose own faults would only repeat one that is told */
  GHashTable *last_indexes;
  const RunnYamlNode *step;
  const RunnYamlNode *owner_key; /* the key above @key */
  const RunnYamlNode *parent;
  guint index;             /* of @node in @parent */
  const RunnYamlNode *key; /* the nearest one above @node */
  const RunnYamlNode *node;
} Finding;

static gboolean
is_placeholder (RunnValue *value, gpointer unused)
{
  return runn_value_is (value, RUNN_VALUE_STRING) &&
         runn_text_has_placeholder (runn_value_get_string (value));
}

static char *
check_format (const char *format, RunnValue *string, gpointer unused)
{
  gboolean needs_unit = g_str_equal (format, "duration");
  gint64 nanoseconds;
  if ((!needs_unit && !g_str_equal (format, "seconds")) || runn_value_get_length (string) == 0 ||
      runn_duration_from_value (string,
                                needs_unit ? RUNN_DURATION_NEEDS_UNIT : RUNN_DURATION_BARE_SECONDS,
                                &nanoseconds, NULL))
    return NULL;
  return g_strdup (DURATION_FAULT);
}

/* Faults come mostly in the order of the text, so a search goes on from the last one in its map. */
static guint
find_index (const Finding *self, RunnValue *part)
{
  const RunnYamlNode *node = self->node;
  if (node->kind == RUNN_YAML_LIST)
    return (guint) runn_value_get_integer (part);
  guint last = GPOINTER_TO_UINT (g_hash_table_lookup (self->last_indexes, node));
  for (guint i = 0; i < node->length; i++)
    {
      guint index = (last + i) % node->length;
      if (!runn_value_equal (node->keys[index]->value, part))
        continue;
      g_hash_table_insert (self->last_indexes, (gpointer) node, GUINT_TO_POINTER (index));
      return index;
    }
  return node->length;
}

/* FALSE if the fault is within something that is explained. */
static gboolean
locate (Finding *self)
{
  gboolean is_core = self->step == NULL;
  for (gsize i = 0; i < runn_value_get_length (self->fault->path); i++)
    {
      guint index = find_index (self, runn_list_get (self->fault->path, i));
      if (index >= self->node->length)
        return FALSE;
      if (is_core && self->parent != NULL && self->parent->kind == RUNN_YAML_MAP &&
          g_str_equal (runn_node_get_text (self->key), "steps"))
        self->step = self->node->children[index];
      self->parent = self->node;
      self->index = index;
      self->node = self->parent->children[index];
      if (self->parent->kind == RUNN_YAML_MAP)
        {
          self->owner_key = self->key;
          self->key = self->parent->keys[index];
        }
      if (g_hash_table_contains (self->explained, self->node))
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_required (RunnValue *schema, const char *key)
{
  RunnValue *names = runn_map_get (schema, "required");
  for (gsize i = 0; names != NULL && i < runn_value_get_length (names); i++)
    if (g_strcmp0 (runn_value_get_string (runn_list_get (names, i)), key) == 0)
      return TRUE;
  return FALSE;
}

/* The key, not yet in @map, that its key @index is a slip for. */
static const char *
find_meant_key (RunnValue *schema, const RunnYamlNode *map, guint index)
{
  const char *meant =
      runn_suggest_key (runn_node_get_text (map->keys[index]), runn_map_get (schema, "properties"));
  return meant != NULL && runn_yaml_node_get (map, meant) == NULL ? meant : NULL;
}

static char *
list_keys (RunnValue *schema)
{
  static const gsize most_to_list = 8;
  RunnValue *properties = runn_map_get (schema, "properties");
  GString *list = g_string_new (NULL);
  gsize count = runn_value_get_length (properties);
  for (gsize i = 0; i < count && count <= most_to_list; i++)
    g_string_append_printf (list, "%s%s",
                            i == 0          ? "; it takes "
                            : i + 1 < count ? ", "
                                            : " and ",
                            runn_value_get_string (runn_map_get_key (properties, i)));
  return g_string_free (list, FALSE);
}

static void
report_unknown_key (const Finding *self)
{
  const char *key = runn_node_get_text (self->key);
  if (strstr (key, "{{") != NULL)
    return;
  if (self->step != NULL && runn_is_step_key (key))
    {
      runn_check_report_misplaced (self->checker, RUNN_SEVERITY_WARNING, self->step, self->parent,
                                   self->index);
      return;
    }

  const char *meant = find_meant_key (self->fault->schema, self->parent, self->index);
  gboolean is_fatal = is_required (self->fault->schema, meant) ||
                      runn_map_get (self->fault->schema, "maxProperties") != NULL;
  g_autofree char *keys = meant == NULL ? list_keys (self->fault->schema) : NULL;
  RunnDiagnostic *diagnostic = runn_checker_add (
      self->checker, is_fatal ? RUNN_SEVERITY_ERROR : RUNN_SEVERITY_WARNING, "unknown-key",
      self->key->span, "`%s` is %s in `%s`%s", key, is_fatal ? "unknown" : "ignored",
      runn_node_get_text (self->owner_key), keys != NULL ? keys : "");
  runn_checker_suggest (self->checker, diagnostic, key, meant, TRUE);
}

/* Of a map that takes one key, the first that could be it. */
static guint
find_main_key (const Finding *self)
{
  RunnValue *properties = runn_map_get (self->fault->schema, "properties");
  for (guint i = 0; i < self->node->length; i++)
    if (runn_map_lookup (properties, self->node->keys[i]->value) != NULL)
      return i;
  for (guint i = 0; i < self->node->length; i++)
    if (!runn_is_step_key (runn_node_get_text (self->node->keys[i])))
      return i;
  return 0;
}

static void
report_extra_keys (const Finding *self)
{
  guint main_key = find_main_key (self);
  for (guint i = 0; i < self->node->length; i++)
    {
      const RunnYamlNode *key = self->node->keys[i];
      if (i == main_key)
        continue;
      g_hash_table_add (self->explained, (gpointer) self->node->children[i]);
      if (self->step != NULL && runn_is_step_key (runn_node_get_text (key)))
        runn_check_report_misplaced (self->checker, RUNN_SEVERITY_ERROR, self->step, self->node, i);
      else
        runn_checker_add (self->checker, RUNN_SEVERITY_ERROR, "extra-key", key->span,
                          "`%s` takes one key, but has `%s` beside `%s`; check the indentation",
                          runn_node_get_text (self->key), runn_node_get_text (key),
                          runn_node_get_text (self->node->keys[main_key]));
    }
}

static gboolean
has_slip_for_required_key (const Finding *self)
{
  for (guint i = 0; i < self->node->length; i++)
    if (is_required (self->fault->schema, find_meant_key (self->fault->schema, self->node, i)))
      return TRUE;
  return FALSE;
}

/* A key with nothing after it counts as absent, unless something must stand there. */
static gboolean
may_be_empty (RunnValue *schema)
{
  const char *format = runn_map_get_string (schema, "format");
  return runn_map_get (schema, "required") == NULL &&
         runn_map_get (schema, "minProperties") == NULL && g_strcmp0 (format, "sql") != 0 &&
         g_strcmp0 (format, "shell") != 0;
}

static gboolean
takes_empty_map (RunnValue *schema)
{
  RunnValue *fewest = runn_map_get (schema, "minProperties");
  return fewest != NULL && runn_value_get_integer (fewest) == 0;
}

static void
offer_value (const Finding *self, RunnDiagnostic *diagnostic)
{
  static const char *const truths[] = { "true", "yes", "on", NULL };
  static const char *const untruths[] = { "false", "no", "off", NULL };
  RunnValue *schema = self->fault->schema;
  RunnSpan span = self->node->span;
  g_autofree char *word = g_ascii_strdown (runn_node_get_text (self->node), -1);
  const char *flag = g_strv_contains (truths, word)     ? "true"
                     : g_strv_contains (untruths, word) ? "false"
                                                        : NULL;
  if (self->node->is_alias)
    return;
  if (flag != NULL && g_strcmp0 (runn_map_get_string (schema, "type"), "boolean") == 0)
    runn_edit_replace (runn_diagnostic_offer (diagnostic, TRUE, "Change to `%s`", flag), span,
                       flag);
  else if (span.start == span.end && takes_empty_map (schema))
    runn_edit_replace (runn_diagnostic_offer (diagnostic, TRUE, "Add `{}`"), span, " {}");
  else if (runn_value_is_number (self->node->value) &&
           g_strcmp0 (runn_map_get_string (schema, "format"), "duration") == 0)
    runn_edit_replace (runn_diagnostic_offer (diagnostic, FALSE, "Count in seconds"),
                       (RunnSpan){ span.end, span.end }, "s");
}

static char *
describe_fault (const Finding *self)
{
  RunnValue *schema = self->fault->schema;
  const char *rule = self->fault->rule;
  const char *own_words = runn_map_get_string (schema, "patternErrorMessage");
  if (g_str_equal (rule, "pattern") && own_words != NULL)
    return g_strdup (own_words);
  if (runn_value_is_nothing (self->node->value) && takes_empty_map (schema))
    return g_strdup ("needs a map under it; write {} for an empty one");
  if (runn_value_is_nothing (self->node->value) || g_str_equal (rule, "minProperties"))
    return g_strdup ("is empty");
  if (g_strcmp0 (runn_map_get_string (schema, "format"), "duration") == 0)
    return g_strdup (DURATION_FAULT);
  /* The value may be a secret, and the span points at it anyway. */
  const char *message = self->fault->message;
  const char *value = strstr (message, ", not ");
  g_autofree char *demand =
      g_strndup (message, value != NULL ? (gsize) (value - message) : strlen (message));
  if (g_str_equal (rule, "type"))
    return g_strconcat (demand, ", not ", runn_value_describe_kind (self->node->value), NULL);
  return g_steal_pointer (&demand);
}

static void
report_value (const Finding *self)
{
  gboolean is_item = self->parent != NULL && self->parent->kind == RUNN_YAML_LIST;
  RunnSpan span = self->node->span;
  if (span.start == span.end && is_item)
    span.start = span.start > 0 ? span.start - 1 : 0;
  else if (!is_item && (span.start == span.end || g_str_equal (self->fault->rule, "required")))
    span = self->key->span;

  g_autofree char *fault = describe_fault (self);
  offer_value (self, runn_checker_add (self->checker, RUNN_SEVERITY_ERROR, "schema", span,
                                       "%s`%s` %s", is_item ? "this item of " : "",
                                       runn_node_get_text (self->key), fault));
}

static void
report (const Finding *self)
{
  const char *rule = self->fault->rule;
  if (self->fault->is_key && self->parent != NULL)
    {
      report_unknown_key (self);
      return;
    }
  if (runn_value_is_nothing (self->node->value) && may_be_empty (self->fault->schema))
    return;

  g_array_append_val (self->checker->broken, self->node->span);
  if (g_str_equal (rule, "maxProperties"))
    report_extra_keys (self);
  else if (!g_str_equal (rule, "required") || !has_slip_for_required_key (self))
    report_value (self);
}

void
runn_check_schema (RunnChecker *self,
                   const RunnSchema *schema,
                   const RunnYamlNode *key,
                   const RunnYamlNode *node,
                   const RunnYamlNode *step)
{
  static const RunnSchemaCheck check = { .is_exempt = is_placeholder,
                                         .check_format = check_format };
  g_autoptr (GPtrArray) faults = runn_schema_validate (schema, node->value, &check, NULL);
  if (faults == NULL || faults->len == 0)
    return;
  g_autoptr (GHashTable) explained = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) last_indexes = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < faults->len; i++)
    {
      Finding finding = { self, faults->pdata[i], explained,   last_indexes,
                          step, .key = key,       .node = node };
      if (locate (&finding))
        report (&finding);
    }
}
