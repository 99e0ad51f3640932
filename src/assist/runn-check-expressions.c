/* The syntax of expressions, and the functions that they call. */

#include "config.h"

#include "runn-check-expressions.h"

#include "runn-bindings.h"

RunnDiagnostic *
runn_site_check_add (const RunnSiteCheck *self,
                     RunnSeverity severity,
                     const char *code,
                     RunnSpan part,
                     const char *format,
                     ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return runn_checker_add (self->checker, severity, code, runn_site_to_file (self->site, part),
                           "%s", message);
}

static gboolean
report_needless_braces (const RunnSiteCheck *self)
{
  const char *source = runn_expr_get_source (self->site->expr);
  const char *open = strstr (source, "{{");
  const char *close = open != NULL ? strstr (open, "}}") : NULL;
  if (close == NULL || self->site->role >= RUNN_SITE_ARGUMENT)
    return FALSE;
  RunnSpan whole = { open - source, close + 2 - source };
  RunnSpan inner = { whole.start + 2 + strspn (open + 2, " "), close - source };
  while (inner.end > inner.start && source[inner.end - 1] == ' ')
    inner.end--;

  RunnDiagnostic *diagnostic =
      runn_site_check_add (self, RUNN_SEVERITY_ERROR, "expression", whole,
                           "this is an expression already, so it takes no {{ }}");
  gboolean is_alone = whole.start == 0 && close[2] == '\0';
  RunnEdit *fix = runn_diagnostic_offer (diagnostic, is_alone, "Remove the braces");
  runn_edit_replace (fix, runn_site_to_file (self->site, (RunnSpan){ whole.start, inner.start }),
                     "");
  runn_edit_replace (fix, runn_site_to_file (self->site, (RunnSpan){ inner.end, whole.end }), "");
  return TRUE;
}

static void
report_syntax (const RunnSiteCheck *self, RunnSpan where, const GError *error)
{
  if (report_needless_braces (self))
    return;
  RunnDiagnostic *diagnostic =
      runn_site_check_add (self, RUNN_SEVERITY_ERROR, "expression", where, "%s", error->message);
  if (g_str_has_prefix (error->message, "`=` "))
    runn_edit_replace (runn_diagnostic_offer (diagnostic, FALSE, "Change to `==`"),
                       diagnostic->span, "==");
}

static void
report_unknown_call (const RunnSiteCheck *self,
                     const RunnNode *node,
                     RunnSeverity severity,
                     const RunnFunction *meant)
{
  const char *name = runn_value_get_string (node->name);
  RunnDiagnostic *diagnostic = runn_site_check_add (
      self, severity, "unknown-function", node->name_span, "there is no %s `%s`",
      node->kind == RUNN_NODE_METHOD ? "method" : "function", name);
  /* A name that starts otherwise may be meant as another function altogether. */
  runn_checker_suggest (self->checker, diagnostic, name, meant != NULL ? meant->name : NULL,
                        severity == RUNN_SEVERITY_ERROR && meant != NULL &&
                            g_ascii_strncasecmp (name, meant->name, 3) == 0);
}

/* The kind of the object is not known, so any method or function of this name will do. */
static void
check_method (const RunnSiteCheck *self, const RunnNode *node)
{
  const char *name = runn_value_get_string (node->name);
  const RunnNode *object = node->children[0];
  RunnReceiver space = object->kind == RUNN_NODE_NAME && !runn_site_check_binds (self, object->name)
                           ? runn_receiver_find_namespace (runn_value_get_string (object->name))
                           : RUNN_RECEIVER_NONE;
  if (space != RUNN_RECEIVER_NONE)
    {
      if (runn_function_find (space, name) == NULL)
        report_unknown_call (self, node, RUNN_SEVERITY_ERROR, runn_function_suggest (space, name));
      return;
    }

  for (RunnReceiver receiver = 0; receiver < RUNN_N_RECEIVERS; receiver++)
    if (runn_function_find (receiver, name) != NULL)
      return;
  const RunnFunction *meant = NULL;
  for (RunnReceiver receiver = RUNN_N_RECEIVERS - 1; receiver > 0 && meant == NULL; receiver--)
    meant = runn_function_suggest (receiver, name);
  report_unknown_call (self, node, RUNN_SEVERITY_WARNING, meant);
}

static void
check_call (const RunnSiteCheck *self, const RunnNode *node)
{
  if (node->function == NULL && node->declaration == NULL &&
      !runn_site_check_binds (self, node->name))
    report_unknown_call (
        self, node, RUNN_SEVERITY_ERROR,
        runn_function_suggest (RUNN_RECEIVER_NONE, runn_value_get_string (node->name)));
}

static gboolean
visit (const RunnNode *node, gpointer user_data)
{
  RunnSiteCheck *self = user_data;
  gboolean is_variable = self->site->has_variables && node->name != NULL &&
                         strstr (runn_value_get_string (node->name), RUNN_BLANKED_VARIABLE) != NULL;
  if (is_variable)
    return TRUE;
  if (node->kind == RUNN_NODE_CALL)
    check_call (self, node);
  else if (node->kind == RUNN_NODE_METHOD)
    check_method (self, node);
  /* Elsewhere the names are those of a parent, or of a mock. */
  return self->site->role == RUNN_SITE_SETUP || runn_check_references (self, node);
}

/* Only what stands in its brackets is an expression: the name may be any word, such as `in`. */
static gboolean
check_target (const RunnSiteCheck *self)
{
  const char *target = runn_expr_get_source (self->site->expr);
  RunnSpan span = { 0, strcspn (target, ".[") };
  g_autofree char *name = g_strndup (target, span.end);
  if (runn_name_is_reserved (name))
    runn_site_check_add (self, RUNN_SEVERITY_ERROR, "bind-target", span,
                         "`%s` is reserved, and cannot be bound", name);
  else if (!runn_name_is_bindable (name))
    runn_site_check_add (self, RUNN_SEVERITY_ERROR, "bind-target", span,
                         "a bound name holds only letters, digits and _");
  else
    return runn_expr_check (self->site->expr, NULL, NULL);
  return FALSE;
}

/* Run directly, a runbook keeps the {{ }} of its own `vars` as text; a child's see only `parent`.
 */
static gboolean
check_var_template (const RunnSiteCheck *self)
{
  static const char *const store_reads[] = { "vars.", "env.", "faker.", "steps.", "steps[" };
  const RunnSite *site = self->site;
  const RunnYamlNode *vars = runn_yaml_node_get (site->book->node, "vars");
  const char *source = runn_expr_get_source (site->expr);
  if (vars == NULL || site->book->parent != NULL || site->span.start < vars->span.start ||
      site->span.end > vars->span.end || strstr (source, "parent") != NULL)
    return TRUE;
  guint start = strspn (source, " ");
  for (gsize i = 0; i < G_N_ELEMENTS (store_reads); i++)
    if (g_str_has_prefix (source + start, store_reads[i]))
      runn_site_check_add (self, RUNN_SEVERITY_WARNING, "unexpanded",
                           (RunnSpan){ start, start + strlen (store_reads[i]) - 1 },
                           "this {{ }} is not worked out in `vars`; use `bind` in a step");
  return FALSE;
}

static void
check_site (RunnSiteCheck *self)
{
  if ((self->site->role == RUNN_SITE_BIND_TARGET && !check_target (self)) ||
      (self->site->role == RUNN_SITE_SETUP && !check_var_template (self)))
    return;
  RunnSpan where;
  g_autoptr (GError) error = NULL;
  if (runn_expr_check (self->site->expr, &where, &error))
    runn_node_walk (runn_expr_get_root (self->site->expr), visit, self);
  else if (!self->site->has_variables)
    report_syntax (self, where, error);
}

/* From each RunnOutlineBook to a map whose keys are the names that it binds. */
static GHashTable *
collect_bound_names (const RunnOutline *outline)
{
  GHashTable *names = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) runn_value_unref);
  for (guint i = 0; i < outline->sites->len; i++)
    {
      const RunnSite *site = &g_array_index (outline->sites, RunnSite, i);
      if (site->role != RUNN_SITE_BIND_TARGET)
        continue;
      const char *target = runn_expr_get_source (site->expr);
      g_autofree char *name = g_strndup (target, strcspn (target, ".["));
      RunnValue *known = g_hash_table_lookup (names, site->book);
      g_hash_table_insert (names, (gpointer) site->book,
                           runn_map_with (known != NULL ? known : runn_value_empty_map (), name,
                                          runn_value_null ()));
    }
  return names;
}

static RunnValue *
index_steps (const RunnOutlineBook *book)
{
  const RunnYamlNode *steps = book->steps;
  g_auto (RunnBuilder) indexes = RUNN_BUILDER_INIT;
  for (guint i = 0; steps != NULL && steps->kind == RUNN_YAML_MAP && i < steps->length; i++)
    runn_builder_put_entry (&indexes, steps->keys[i]->value, runn_value_new_integer (i));
  return runn_builder_end_map (&indexes);
}

void
runn_check_expressions (RunnChecker *self)
{
  g_autoptr (RunnOutline) outline = runn_outline_new (self->yaml);
  g_autoptr (GHashTable) bound = collect_bound_names (outline);
  g_autoptr (GHashTable) indexes =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) runn_value_unref);
  for (guint i = 0; i < outline->books->len; i++)
    g_hash_table_insert (indexes, outline->books->pdata[i], index_steps (outline->books->pdata[i]));

  for (guint i = 0; i < outline->sites->len; i++)
    {
      const RunnSite *site = &g_array_index (outline->sites, RunnSite, i);
      check_site (&(RunnSiteCheck){ .checker = self,
                                    .site = site,
                                    .bound = g_hash_table_lookup (bound, site->book),
                                    .step_indexes = g_hash_table_lookup (indexes, site->book) });
    }
}
