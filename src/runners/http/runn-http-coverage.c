#include "config.h"

#include "runn-http-coverage.h"

#include "runn-error.h"
#include "runn-format.h"
#include "runn-http-document.h"
#include "runn-http-runner.h"
#include "runn-http-url.h"
#include "runn-openapi-schema.h"
#include "runn-vars.h"

typedef struct
{
  RunnLoader *loader;
  GHashTable *pool;
  GTree *specs; /* from a key to a GTree, from an operation's name to its count */
  GRegex *templates;
} Counter;

static int
rank_method (const char *name)
{
  static const char methods[] = "GET HEAD POST PUT PATCH DELETE OPTIONS TRACE";
  return (int) ((const char *) memmem (methods, sizeof methods, name, strcspn (name, " ")) -
                methods);
}

static int
compare_operations (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return strcmp (strchr (a, ' '), strchr (b, ' ')) ?: rank_method (a) - rank_method (b);
}

static int
compare_keys (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return strcmp (a, b);
}

static void
add_count (GTree *counts, const RunnOpenapiOperation *operation, guint more)
{
  g_autofree char *method = g_ascii_strup (operation->method, -1);
  char *name = g_strconcat (method, " ", operation->path, NULL);
  guint *count = g_tree_lookup (counts, name);
  g_tree_insert (counts, name,
                 g_memdup2 (&(guint){ (count != NULL ? *count : 0) + more }, sizeof (guint)));
}

static GTree *
add_spec (Counter *self, RunnOpenapi *api)
{
  RunnValue *info = runn_map_get (runn_openapi_get_document (api), "info");
  g_autoptr (GString) key = g_string_new (NULL);
  runn_format_text (key, runn_map_get (info, "title") ?: runn_value_null ());
  runn_format_text (g_string_append_c (key, ':'),
                    runn_map_get (info, "version") ?: runn_value_null ());

  GTree *counts = g_tree_lookup (self->specs, key->str);
  if (counts == NULL)
    {
      counts = g_tree_new_full (compare_operations, NULL, g_free, g_free);
      g_tree_insert (self->specs, g_strdup (key->str), counts);
    }
  GArray *operations = runn_openapi_get_operations (api);
  for (guint i = 0; i < operations->len; i++)
    add_count (counts, &g_array_index (operations, RunnOpenapiOperation, i), 0);
  return counts;
}

static const RunnOpenapiOperation *
route_step (Counter *self, RunnOpenapi *api, const RunnHttpUrl *endpoint, const RunnStep *step)
{
  RunnValue *request = step->arguments.node->value;
  if (runn_openapi_count (request, RUNN_VALUE_MAP) != 1 ||
      runn_openapi_count (runn_map_get_value (request, 0), RUNN_VALUE_MAP) != 1)
    return NULL;
  /* A template becomes text that only a parameter of the path can match. */
  g_autofree char *key = g_regex_replace_literal (
      self->templates, runn_value_get_string (runn_map_get_key (request, 0)), -1, 0, "%7B%7D", 0,
      NULL);
  if (key == NULL)
    return NULL;
  g_autoptr (RunnHttpUrl) url = runn_http_url_join (endpoint, key, strlen (key));
  const char *method =
      runn_value_get_string (runn_map_get_key (runn_map_get_value (request, 0), 0));
  return runn_openapi_route (api, method, url->path, NULL, NULL);
}

/* Any host will do for an endpoint that only a run can tell. */
static RunnHttpUrl *
read_endpoint (RunnValue *definition)
{
  RunnValue *text = runn_map_get (definition, "endpoint") ?: definition;
  RunnHttpUrl *url = runn_value_is (text, RUNN_VALUE_STRING)
                         ? runn_http_url_parse (runn_value_get_string (text), NULL)
                         : NULL;
  return url ?: runn_http_url_parse ("http://localhost", NULL);
}

static RunnValue *
look_up (RunnValue *name, gpointer names)
{
  return runn_map_lookup (names, name);
}

static gboolean
count_runner (Counter *self,
              RunnBook *book,
              const RunnRunnerDefinition *runner,
              RunnValue *names,
              GError **error)
{
  static const RunnEvalHost host = { .look_up = look_up };
  if (runner->is_custom || (runner->kind != NULL && runner->kind != &runn_http_runner_kind))
    return TRUE;
  g_auto (RunnEval) eval = { .host = &host, .user_data = names };
  g_autoptr (RunnValue) definition =
      runn_tree_expand (&runner->tree, &eval, NULL) ?: runn_value_ref (runner->definition);
  if (!runn_http_runner_kind.detect (definition))
    return TRUE;

  RunnRunnerSetup setup = { runn_value_get_string (runner->name), self->loader, book,
                            runn_map_get (names, "vars"), self->pool };
  g_autoptr (RunnHttpDocument) document = NULL;
  if (!runn_http_document_find (definition, &setup, &document, error) ||
      (document != NULL && !runn_http_document_fetch (document, error)))
    {
      runn_error_place (error, runner->text, runner->span);
      return FALSE;
    }
  if (document == NULL)
    return TRUE;

  RunnOpenapi *api = runn_openapi_contract_get_api (runn_http_document_get_contract (document));
  GTree *counts = add_spec (self, api);
  g_autoptr (RunnHttpUrl) endpoint = read_endpoint (definition);
  for (guint i = 0; i < book->steps->len; i++)
    {
      const RunnStep *step = book->steps->pdata[i];
      const RunnOpenapiOperation *operation =
          step->kind == RUNN_STEP_RUNNER && g_str_equal (step->runner_key, setup.name)
              ? route_step (self, api, endpoint, step)
              : NULL;
      if (operation != NULL)
        add_count (counts, operation, 1);
    }
  return TRUE;
}

static gboolean
count_book (Counter *self, RunnBook *book, RunnValue *overrides, GError **error)
{
  RunnValue *vars = runn_value_ref (book->vars);
  for (gsize i = 0; i < runn_openapi_count (overrides, RUNN_VALUE_LIST); i++)
    {
      RunnValue *pair = runn_list_get (overrides, i);
      runn_value_replace (
          &vars, runn_vars_with_path (vars, runn_value_get_string (runn_list_get (pair, 0)),
                                      runn_list_get (pair, 1)));
    }
  g_autoptr (RunnValue) names =
      runn_map_new (RUNN_ROLE_NONE, "vars", vars, "env",
                    runn_value_ref (runn_loader_get_environment (self->loader)), NULL);
  for (guint i = 0; i < book->runners->len; i++)
    if (!count_runner (self, book, book->runners->pdata[i], names, error))
      return FALSE;
  return TRUE;
}

static gboolean
put_count (gpointer name, gpointer count, gpointer map)
{
  runn_builder_put (map, name, runn_value_new_integer (*(guint *) count));
  return FALSE;
}

static gboolean
list_spec (gpointer key, gpointer counts, gpointer list)
{
  g_auto (RunnBuilder) map = RUNN_BUILDER_INIT;
  g_tree_foreach (counts, put_count, &map);
  runn_builder_add (list, runn_map_new (RUNN_ROLE_NONE, "key", runn_value_new_string (key, -1),
                                        "coverages", runn_builder_end_map (&map), NULL));
  return FALSE;
}

RunnValue *
runn_http_coverage_measure (RunnLoader *loader,
                            const RunnPlan *plan,
                            RunnValue *vars,
                            GError **error)
{
  g_autoptr (GHashTable) pool =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
  g_autoptr (GTree) specs =
      g_tree_new_full (compare_keys, NULL, g_free, (GDestroyNotify) g_tree_unref);
  g_autoptr (GRegex) templates =
      g_regex_new ("\\{\\{.*?\\}\\}", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
  Counter counter = { loader, pool, specs, templates };
  for (guint i = 0; i < plan->entries->len; i++)
    if (!count_book (&counter, ((RunnPlanEntry *) plan->entries->pdata[i])->book, vars, error))
      return NULL;

  g_auto (RunnBuilder) list = RUNN_BUILDER_INIT;
  g_tree_foreach (specs, list_spec, &list);
  return runn_builder_end_list (&list);
}
