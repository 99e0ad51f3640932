#include "config.h"

#include "runn-checker.h"

#include "runn-error.h"

/* A fix may bring another fault to light, as when a renamed key is then checked. */
#define MAX_FIX_ROUNDS 5

static void
diagnostic_free (RunnDiagnostic *self)
{
  g_free (self->message);
  g_free (self->fix_title);
  g_clear_pointer (&self->fix, runn_edit_free);
  g_free (self);
}

static RunnSpan
get_span (RunnChecker *self, const GError *error)
{
  RunnSpan span = { 0 };
  return runn_error_get_place (error, &span) == self->text ? span : (RunnSpan){ 0 };
}

static gboolean
overlaps (RunnSpan a, RunnSpan b)
{
  return a.start <= b.end && b.start <= a.end;
}

static gboolean
overlaps_any (GArray *spans, RunnSpan span)
{
  for (guint i = 0; i < spans->len; i++)
    if (overlaps (g_array_index (spans, RunnSpan, i), span))
      return TRUE;
  return FALSE;
}

/* Scopes and the environment belong to a run, not to the text. */
static gboolean
depends_on_the_run (RunnChecker *self, const GError *error)
{
  return g_error_matches (error, RUNN_ERROR, RUNN_ERROR_SCOPE) ||
         (!g_error_matches (error, RUNN_ERROR, RUNN_ERROR_SYNTAX) &&
          runn_checker_search (self, get_span (self, error), "${").end > 0);
}

/* The loader has the last word on what loads; it speaks where no other pass has. */
static void
check_loading (RunnChecker *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnBook) book = runn_loader_load_text (self->loader, self->text, &error);
  if (book == NULL && !depends_on_the_run (self, error) &&
      !overlaps_any (self->broken, get_span (self, error)))
    runn_checker_add (self, RUNN_SEVERITY_ERROR, "invalid", get_span (self, error), "%s",
                      error->message);

  /* The other passes say more of a slip under `secrets`. */
  const RunnYamlNode *secrets = runn_yaml_node_get (runn_yaml_get_root (self->yaml), "secrets");
  if (secrets != NULL)
    g_array_append_val (self->unsure, secrets->span);
  for (guint i = 0; book != NULL && i < book->warnings->len; i++)
    {
      const GError *warning = book->warnings->pdata[i];
      RunnSpan span = get_span (self, warning);
      if (!depends_on_the_run (self, warning) && !overlaps_any (self->unsure, span))
        runn_checker_add (self, RUNN_SEVERITY_WARNING, "doubtful", span, "%s", warning->message);
    }
}

static void
offer_quotes (RunnDiagnostic *diagnostic, gboolean is_safe, RunnSpan span, const char *quote)
{
  RunnEdit *fix = runn_diagnostic_offer (diagnostic, is_safe, "Put quotes around it");
  runn_edit_replace (fix, (RunnSpan){ span.start, span.start }, quote);
  runn_edit_replace (fix, (RunnSpan){ span.end, span.end }, quote);
}

static void
check_scalars (RunnChecker *self)
{
  GPtrArray *warnings = runn_yaml_get_warnings (self->yaml);
  for (guint i = 0; i < warnings->len; i++)
    {
      const GError *warning = warnings->pdata[i];
      if (warning->code == RUNN_ERROR_SYNTAX)
        continue;
      RunnDiagnostic *diagnostic = runn_checker_add (
          self, RUNN_SEVERITY_WARNING, "octal", get_span (self, warning), "%s", warning->message);
      offer_quotes (diagnostic, FALSE, diagnostic->span, "\"");
    }
}

/* YAML takes a value that starts with `{{` for a map, and one that starts with `!` for a tag. */
static void
report_syntax (RunnChecker *self, const GError *error)
{
  static GRegex *unquoted;
  if (g_once_init_enter (&unquoted))
    g_once_init_leave (&unquoted,
                       g_regex_new ("^[ -]*(?|(?:[\\w./+-]+: +)?(\\{\\{[^#]*\\}\\}[^#\\s,}\\]]*)|"
                                    "(?:if|test|until): +(![^!#][^#]*?)) *$",
                                    G_REGEX_RAW, 0, NULL));
  RunnDiagnostic *diagnostic = runn_checker_add (self, RUNN_SEVERITY_ERROR, "yaml",
                                                 get_span (self, error), "%s", error->message);
  guint number;
  runn_text_locate (self->text, diagnostic->span.start, &number, NULL);
  RunnSpan line = runn_text_get_line (self->text, number);
  if (diagnostic->span.end == diagnostic->span.start)
    diagnostic->span.end = MAX (diagnostic->span.start, line.end);
  g_autofree char *text =
      g_strndup (runn_text_get_data (self->text) + line.start, line.end - line.start);
  g_autoptr (GMatchInfo) match = NULL;
  int start;
  int end;
  if (!g_regex_match (unquoted, text, 0, &match) ||
      !g_match_info_fetch_pos (match, 1, &start, &end))
    return;
  RunnSpan value = { line.start + start, line.start + end };
  diagnostic->span = value;
  if (strpbrk (text + start, "\"\\") == NULL)
    offer_quotes (diagnostic, TRUE, value, "\"");
  else if (strchr (text + start, '\'') == NULL)
    offer_quotes (diagnostic, TRUE, value, "'");
}

static int
compare_diagnostics (gconstpointer a, gconstpointer b)
{
  const RunnDiagnostic *first = *(RunnDiagnostic **) a;
  const RunnDiagnostic *second = *(RunnDiagnostic **) b;
  if (first->span.start != second->span.start)
    return first->span.start < second->span.start ? -1 : 1;
  return (int) first->severity - (int) second->severity;
}

/* Aliases, and passes that overlap, tell one place twice. The gravest stays, or else the first. */
static GPtrArray *
take_distinct (GPtrArray *all)
{
  GPtrArray *distinct = g_ptr_array_new_with_free_func ((GDestroyNotify) diagnostic_free);
  const RunnDiagnostic *last = NULL;
  g_ptr_array_sort (all, compare_diagnostics);
  for (guint i = 0; i < all->len; i++)
    {
      RunnDiagnostic *diagnostic = all->pdata[i];
      if (last != NULL && last->span.start == diagnostic->span.start)
        diagnostic_free (diagnostic);
      else
        {
          g_ptr_array_add (distinct, diagnostic);
          last = diagnostic;
        }
    }
  return distinct;
}

static void
check_document (RunnChecker *self)
{
  const RunnYamlNode *root = runn_yaml_get_root (self->yaml);
  if (root->kind == RUNN_YAML_MAP)
    {
      check_scalars (self);
      runn_check_schema (self, runn_book_schema_get_core (), NULL, root, NULL);
      runn_check_expressions (self);
      runn_check_steps (self, root, NULL);
    }
  check_loading (self);
}

GPtrArray *
runn_diagnose (RunnText *text, RunnLoader *loader)
{
  g_autofree char *file =
      g_canonicalize_filename (runn_text_get_path (text), runn_loader_get_directory (loader));
  g_autofree char *directory = g_path_get_dirname (file);
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnYaml) yaml = runn_yaml_read (text, NULL, NULL, &error);
  g_autoptr (GPtrArray) diagnostics = g_ptr_array_new ();
  g_autoptr (GArray) broken = g_array_new (FALSE, FALSE, sizeof (RunnSpan));
  g_autoptr (GArray) unsure = g_array_new (FALSE, FALSE, sizeof (RunnSpan));
  g_autoptr (GHashTable) examined = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) readable = g_hash_table_new (g_str_hash, g_str_equal);
  RunnChecker checker = {
    .text = text,
    .loader = loader,
    .yaml = yaml,
    .home = { .path = (char *) runn_text_get_path (text), .file = file, .directory = directory },
    .diagnostics = diagnostics,
    .broken = broken,
    .unsure = unsure,
    .examined = examined,
    .readable = readable,
  };
  if (yaml == NULL)
    report_syntax (&checker, error);
  else
    check_document (&checker);
  return take_distinct (diagnostics);
}

/* The safe fixes that do not touch each other, as one edit. */
static RunnEdit *
merge_safe_fixes (GPtrArray *diagnostics, guint *count)
{
  RunnEdit *all = runn_edit_new ();
  guint free_from = 0;
  for (guint i = 0; i < diagnostics->len; i++)
    {
      const RunnDiagnostic *diagnostic = diagnostics->pdata[i];
      GArray *parts = diagnostic->is_fix_safe ? diagnostic->fix->replacements : NULL;
      if (parts == NULL || g_array_index (parts, RunnReplacement, 0).span.start < free_from)
        continue;
      for (guint j = 0; j < parts->len; j++)
        {
          const RunnReplacement *part = &g_array_index (parts, RunnReplacement, j);
          runn_edit_replace (all, part->span, part->text);
          free_from = part->span.end + 1;
        }
      ++*count;
    }
  return all;
}

static gboolean
breaks_yaml (RunnText *before, RunnText *after)
{
  g_autoptr (RunnYaml) fixed = runn_yaml_read (after, NULL, NULL, NULL);
  g_autoptr (RunnYaml) original = fixed == NULL ? runn_yaml_read (before, NULL, NULL, NULL) : NULL;
  return original != NULL;
}

GPtrArray *
runn_diagnostics_collect_fixes (RunnText *text, RunnLoader *loader, guint *fix_count)
{
  GPtrArray *edits = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_edit_free);
  g_autoptr (RunnText) current = runn_text_ref (text);
  *fix_count = 0;
  for (guint round = 0; round < MAX_FIX_ROUNDS;)
    {
      guint count = 0;
      g_autoptr (GPtrArray) diagnostics = runn_diagnose (current, loader);
      g_autoptr (RunnEdit) edit = merge_safe_fixes (diagnostics, &count);
      g_autoptr (RunnText) fixed = runn_edit_apply (edit, current);
      if (count == 0 || breaks_yaml (current, fixed))
        break;
      /* YAML faults come to light one at a time, and each fix of one moves on. */
      round += !g_str_equal (((RunnDiagnostic *) diagnostics->pdata[0])->code, "yaml");
      *fix_count += count;
      runn_text_unref (current);
      current = g_steal_pointer (&fixed);
      g_ptr_array_add (edits, g_steal_pointer (&edit));
    }
  return edits;
}

RunnText *
runn_diagnostics_fix_all (RunnText *text, RunnLoader *loader, guint *fix_count)
{
  g_autoptr (GPtrArray) edits = runn_diagnostics_collect_fixes (text, loader, fix_count);
  RunnText *current = runn_text_ref (text);
  for (guint i = 0; i < edits->len; i++)
    {
      g_autoptr (RunnText) before = current;
      current = runn_edit_apply (edits->pdata[i], before);
    }
  return current;
}

const char *
runn_severity_get_name (RunnSeverity severity)
{
  static const char *const names[] = { "error", "warning", "hint" };
  return names[severity];
}
