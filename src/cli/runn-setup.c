#include "config.h"

#include "runn-setup.h"

#include "runn-duration.h"
#include "runn-env-file.h"
#include "runn-error.h"
#include "runn-json.h"
#include "runn-last-failed.h"
#include "runn-remote-source.h"
#include "runn-runner-kinds.h"

#define MAX_RANDOM_DRAWS 1000000

static const char *const *
get_strings (GPtrArray *list)
{
  return (const char *const *) list->pdata;
}

/* Puts the items of an environment variable ahead of those from options, and drops empty ones. */
static void
merge_variable (GPtrArray *list, const char *name)
{
  const char *value = runn_env_get (name);
  g_auto (GStrv) items = g_strsplit_set (value != NULL ? value : "", ",\n", -1);

  for (int i = 0; items[i] != NULL; i++)
    g_ptr_array_insert (list, i, g_strdup (items[i]));
  for (guint i = list->len; i > 0; i--)
    if (*g_strstrip (list->pdata[i - 1]) == '\0')
      g_ptr_array_remove_index (list, i - 1);
}

static gboolean
read_environment (RunnOptions *options, GError **error)
{
  if (options->env_file != NULL && *options->env_file != '\0' &&
      !runn_env_file_apply (options->env_file, error))
    return FALSE;

  merge_variable (options->scopes, "RUNN_SCOPES");
  merge_variable (options->ids, "RUNN_ID");
  merge_variable (options->labels, "RUNN_LABEL");
  if (options->run == NULL || *options->run == '\0')
    options->run = runn_env_get ("RUNN_RUN");
  options->debug = options->debug || runn_env_get ("RUNN_DEBUG") != NULL;
  return TRUE;
}

/* Only plain digits are a number: `0123` and `true` stay text. */
static RunnValue *
type_variable (const char *text)
{
  const char *digits = text + (*text == '-');
  gsize whole = strspn (digits, G_CSET_DIGITS);
  gboolean has_point = digits[whole] == '.';
  gsize fraction = has_point ? strspn (digits + whole + 1, G_CSET_DIGITS) : 0;

  if (whole + fraction == 0 || digits[whole + has_point + fraction] != '\0' ||
      (whole > 1 && *digits == '0'))
    return runn_value_new_string (text, -1);

  RunnValue *number = runn_json_read (text, strlen (text), NULL);
  if (number == NULL)
    return runn_value_new_double (g_ascii_strtod (text, NULL));
  return has_point ? number : runn_value_with_role (number, RUNN_ROLE_NONE);
}

static RunnValue *
new_pair (const char *item, const char *separator, RunnValue *second_take)
{
  RunnValue *pair[] = { runn_value_new_string (item, separator - item), second_take };
  return runn_list_new (pair, G_N_ELEMENTS (pair));
}

static gboolean
read_vars (RunnSuiteOptions *suite, GPtrArray *items, GError **error)
{
  g_auto (RunnBuilder) vars = RUNN_BUILDER_INIT;

  for (const char *const *item = get_strings (items); *item != NULL; item++)
    {
      const char *colon = strchr (*item, ':');
      if (colon == NULL || colon == *item)
        return runn_options_refuse (
            error, "var",
            "item %u is not KEY:VALUE, with a colon; for a value with a comma, write '\"KEY:a,b\"'",
            (guint) vars.length + 1);
      runn_builder_add (&vars, new_pair (*item, colon, type_variable (colon + 1)));
    }
  suite->vars = runn_builder_end_list (&vars);
  return TRUE;
}

static gboolean
read_runners (RunnSuiteOptions *suite, GPtrArray *items, GError **error)
{
  g_auto (RunnBuilder) runners = RUNN_BUILDER_INIT;

  for (const char *const *item = get_strings (items); *item != NULL; item++)
    {
      const char *colon = strchr (*item, ':');
      if (colon == NULL || colon == *item || g_str_has_prefix (colon, "://"))
        return runn_options_refuse (error, "runner",
                                    "expected NAME:DSN, such as req:https://example.com");

      g_autofree char *name = g_strndup (*item, colon - *item);
      runn_builder_put (&runners, name, runn_value_new_string (colon + 1, -1));
    }
  suite->runners = runn_builder_end_map (&runners);
  return TRUE;
}

static gboolean
read_host_rules (RunnSuiteOptions *suite, GPtrArray *items, GError **error)
{
  g_auto (RunnBuilder) rules = RUNN_BUILDER_INIT;

  for (guint i = 0; i < items->len; i++)
    {
      const char *item = g_strstrip (items->pdata[i]);
      const char *space = strchr (item, ' ');
      if (space == NULL || strchr (space + 1, ' ') != NULL)
        return runn_options_refuse (
            error, "host-rules", "\"%s\" is not a host and a target with one space between", item);
      runn_builder_add (&rules, new_pair (item, space, runn_value_new_string (space + 1, -1)));
    }
  suite->host_rules = runn_builder_end_list (&rules);
  return TRUE;
}

static gboolean
is_off (const char *value)
{
  return value == NULL || *value == '\0' || g_str_equal (value, "off");
}

static gboolean
read_concurrency (RunnSuiteOptions *suite, const char *value, GError **error)
{
  gint64 count = 0;

  if (is_off (value))
    count = 1;
  else if (g_str_equal (value, "on"))
    count = g_get_num_processors ();
  else if (!runn_options_parse_integer (value, &count) || count == 0)
    return runn_options_refuse (error, "concurrent",
                                "\"%s\" is not on, off or a number other than 0", value);
  suite->concurrency = count < 0 ? G_MAXINT : MIN (count, G_MAXINT);
  return TRUE;
}

static gboolean
read_suite_options (RunnSuiteOptions *suite, RunnOptions *options, GError **error)
{
  gint64 seed = 0;

  if (options->seed != NULL && !runn_options_parse_integer (options->seed, &seed))
    return runn_options_refuse (error, "seed", "\"%s\" is not a whole number", options->seed);
  if (options->wait_timeout != NULL &&
      !runn_duration_parse (options->wait_timeout, RUNN_DURATION_NEEDS_UNIT, &suite->cleanup_limit,
                            error))
    {
      g_prefix_error (error, "--wait-timeout: ");
      return FALSE;
    }

  suite->cleanup_limit = MAX (suite->cleanup_limit, 1); /* to the engine, 0 is its default */
  suite->has_seed = options->seed != NULL;
  suite->seed = (guint64) seed;
  suite->debug = options->debug;
  suite->skip_test = options->skip_test;
  suite->fail_fast = options->fail_fast;
  suite->strict = options->strict;
  return read_vars (suite, options->vars, error) && read_runners (suite, options->runners, error) &&
         read_host_rules (suite, options->host_rules, error) &&
         read_concurrency (suite, options->concurrent, error);
}

static gboolean
read_shuffle (RunnSelection *selection, const char *value, RunnConsole *console, GError **error)
{
  selection->shuffle = !is_off (value);
  if (!selection->shuffle || runn_options_parse_integer (value, &selection->shuffle_seed))
    return TRUE;
  if (!g_str_equal (value, "on"))
    return runn_options_refuse (error, "shuffle", "\"%s\" is not on, off or a whole number", value);
  if (selection->shard_count > 0)
    return runn_options_refuse (
        error, "shuffle",
        "shards must agree on the order; give them all one seed, such as --shuffle 7");

  selection->shuffle_seed = g_random_int ();
  g_autofree char *note = g_strdup_printf ("repeat this order with --shuffle %" G_GINT64_FORMAT,
                                           selection->shuffle_seed);
  runn_console_note (console, NULL, "note", note);
  return TRUE;
}

static gboolean
read_selection (RunnSelection *selection,
                RunnOptions *options,
                RunnConsole *console,
                GError **error)
{
  if (options->shard_n < 0)
    return runn_options_refuse (error, "shard-n", "it cannot be negative");
  if (options->shard_n > 0 && options->shard_index < 0)
    return runn_options_refuse (error, "shard-index", "it cannot be negative");
  if (options->random > MAX_RANDOM_DRAWS)
    return runn_options_refuse (error, "random", "the limit is %d", MAX_RANDOM_DRAWS);

  *selection = (RunnSelection){
    .path_regex = options->run,
    .ids = get_strings (options->ids),
    .labels = get_strings (options->labels),
    .skip_included = options->skip_included,
    .shard_count = MIN (options->shard_n, G_MAXINT),
    .shard_index = CLAMP (options->shard_index, 0, G_MAXINT),
    .sample = CLAMP (options->sample, 0, G_MAXINT),
    .random = MAX (options->random, 0),
  };
  return read_shuffle (selection, options->shuffle, console, error);
}

RunnLoader *
runn_setup_new_loader (RunnSetup *self, RunnOptions *options, GError **error)
{
  RunnLoaderOptions loading = {
    .source = self->source,
    .kinds = runn_runner_kinds_get (),
    .overlays = get_strings (options->overlays),
    .underlays = get_strings (options->underlays),
    .api_documents = get_strings (options->api_documents),
  };

  for (const char *const *scope = get_strings (options->scopes); *scope != NULL; scope++)
    if (!runn_scopes_apply (&loading.scopes, *scope, error))
      return NULL;
  return runn_loader_new (&loading);
}

static RunnLoader *
new_loader (RunnSetup *self, RunnOptions *options, RunnSource *files, GError **error)
{
  gboolean has_cache_dir = options->cache_dir != NULL && *options->cache_dir != '\0';
  self->source = runn_remote_source_new (files, has_cache_dir ? options->cache_dir : NULL,
                                         options->retain_cache_dir);
  return runn_setup_new_loader (self, options, error);
}

gboolean
runn_setup_init (RunnSetup *self, RunnOptions *options, RunnConsole *console, GError **error)
{
  g_autoptr (RunnSource) files = runn_file_source_new ();
  return runn_setup_init_with_files (self, options, files, console, error);
}

gboolean
runn_setup_init_with_files (RunnSetup *self,
                            RunnOptions *options,
                            RunnSource *files,
                            RunnConsole *console,
                            GError **error)
{
  RunnSelection selection = { 0 };

  *self = (RunnSetup){ 0 };
  if (!read_environment (options, error) || !read_suite_options (&self->suite, options, error) ||
      !read_selection (&selection, options, console, error))
    return FALSE;

  self->loader = new_loader (self, options, files, error);
  if (self->loader == NULL)
    return FALSE;

  g_autoptr (GPtrArray) paths =
      runn_loader_find (self->loader, get_strings (options->arguments), error);
  if (paths != NULL &&
      (!options->last_failed ||
       runn_last_failed_select (self->loader, paths, options->arguments->len > 0, console, error)))
    self->plan = runn_plan_new (self->loader, paths, &selection, error);
  return self->plan != NULL;
}

gboolean
runn_setup_init_for_text (RunnSetup *self, RunnOptions *options, RunnText *text, GError **error)
{
  g_autofree char *file = g_canonicalize_filename (runn_text_get_path (text), NULL);
  g_autoptr (GBytes) contents =
      g_bytes_new (runn_text_get_data (text), runn_text_get_length (text));
  g_autoptr (RunnSource) files = runn_file_source_new ();
  g_autoptr (GPtrArray) paths = g_ptr_array_new ();

  *self = (RunnSetup){ 0 };
  runn_file_source_replace (RUNN_FILE_SOURCE (files), file, contents);
  g_ptr_array_add (paths, (gpointer) runn_text_get_path (text));
  if (read_environment (options, error) && read_suite_options (&self->suite, options, error))
    self->loader = new_loader (self, options, files, error);
  if (self->loader != NULL)
    self->plan = runn_plan_new (self->loader, paths, NULL, error);
  return self->plan != NULL;
}

gboolean
runn_setup_require_runbooks (RunnSetup *self, RunnOptions *options, GError **error)
{
  guint left_out = self->plan->left_out->len;

  if (self->plan->selected > 0)
    return TRUE;

  g_autofree char *patterns = g_strjoinv (" ", (char **) options->arguments->pdata);
  if (left_out == 0)
    g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "no runbook matches %s", patterns);
  else
    g_set_error (
        error, RUNN_ERROR, RUNN_ERROR_INVALID,
        "no runbook is selected: %s matches %u, but none passes --run and --label (or RUNN_RUN and RUNN_LABEL)",
        patterns, left_out);
  return FALSE;
}

void
runn_setup_clear (RunnSetup *self)
{
  /* Freeing runbooks costs a third of reading them, so the last plan is left to the exit. */
  static RunnPlan *last_plan;
  g_clear_pointer (&last_plan, runn_plan_unref);
  last_plan = g_steal_pointer (&self->plan);
  g_clear_pointer (&self->loader, runn_loader_unref);
  g_clear_object (&self->source);
  runn_value_replace (&self->suite.vars, NULL);
  runn_value_replace (&self->suite.runners, NULL);
  runn_value_replace (&self->suite.host_rules, NULL);
}
