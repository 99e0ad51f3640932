#include "config.h"

#include "runn-refactor-private.h"

#include <glib/gi18n.h>

#include "runn-book-schema.h"
#include "runn-interpolate.h"
#include "runn-json.h"
#include "runn-runner-kinds.h"

typedef struct
{
  const char *name;
  const char *json; /* where there is a runner, without its key */
  const char *kind;
  const char *runner;
  const char *definition;
} Starter;

static const Starter starters[] = {
  [RUNN_STARTER_REQUEST] = { "request", "{\"/\": {\"get\": {}}}", "http", "req",
                             "http://localhost:8080" },
  [RUNN_STARTER_QUERY] = { "query", "{\"query\": \"SELECT 1 AS one\"}", "db", "db",
                           "sqlite://:memory:" },
  [RUNN_STARTER_COMMAND] = { .name = "command",
                             .json = "{\"exec\": {\"command\": \"echo hello\"}}" },
  [RUNN_STARTER_TEST] = { .name = "check", .json = "{\"test\": \"1 + 1 == 2\"}" },
  [RUNN_STARTER_BIND] = { .name = "keep", .json = "{\"bind\": {\"started\": \"now()\"}}" },
  [RUNN_STARTER_INCLUDE] = { .name = "part", .json = "{\"include\": {\"path\": \"other.yml\"}}" },
  [RUNN_STARTER_DUMP] = { .name = "show", .json = "{\"dump\": \"vars\"}" },
  [RUNN_STARTER_CALL] = { "call", "{\"grpc.health.v1.Health/Check\": {\"message\": {}}}", "grpc",
                          "greq", "grpc://localhost:50051" },
  [RUNN_STARTER_BROWSE] = { "browse",
                            "{\"actions\": [{\"navigate\": \"http://localhost:8080\"}, \"title\"]}",
                            "cdp", "cc", "chrome://new" },
  [RUNN_STARTER_REMOTE] = { "remote", "{\"command\": \"hostname\"}", "ssh", "sc",
                            "ssh://user@localhost" },
};

static const char *const starter_tests[G_N_ELEMENTS (starters)] = {
  [RUNN_STARTER_REQUEST] = "current.res.status == 200",
  [RUNN_STARTER_QUERY] = "len(current.rows) == 1",
  [RUNN_STARTER_COMMAND] = "current.exit_code == 0",
  [RUNN_STARTER_CALL] = "current.res.status == 0",
  [RUNN_STARTER_BROWSE] = "current.title != ''",
  [RUNN_STARTER_REMOTE] = "current.stdout != ''",
};

static const char *
guess_kind_from_use (const RunnYamlNode *steps, const char *name)
{
  for (guint i = 0; steps != NULL && i < steps->length; i++)
    {
      const RunnYamlNode *arguments = runn_yaml_node_get (steps->children[i], name);
      const RunnRunnerKind *kind =
          arguments == NULL ? NULL
                            : runn_runner_kind_guess (runn_runner_kinds_get (), arguments->value);
      if (kind != NULL)
        return kind->name;
    }
  return NULL;
}

/* A definition that comes from `${NAME}` or `{{ }}` does not show its kind, but its use may. */
static gboolean
suits (const Starter *starter, const RunnOutlineBook *book, const char *name, RunnValue *definition)
{
  const char *used_as = guess_kind_from_use (book->steps, name);
  if (used_as != NULL)
    return g_str_equal (used_as, starter->kind);

  g_autoptr (RunnValue) resolved = runn_value_ref (definition);
  if (runn_value_is (definition, RUNN_VALUE_STRING))
    {
      const char *text = runn_value_get_string (definition);
      runn_value_replace (&resolved, runn_interpolate (text, RUNN_YAML_SINGLE_QUOTED,
                                                       runn_value_empty_map (), NULL));
      if (resolved == NULL || strstr (runn_value_get_string (resolved), ":") == NULL)
        return g_str_equal (starter->kind, strstr (name, "db") != NULL ? "db" : "http");
    }
  const RunnRunnerKind *kind = runn_runner_kind_detect (runn_runner_kinds_get (), resolved);
  return kind != NULL && g_str_equal (kind->name, starter->kind);
}

static char *
find_runner (const Starter *starter, const RunnOutlineBook *book)
{
  for (; book != NULL; book = book->parent)
    {
      const RunnYamlNode *runners = runn_yaml_node_get (book->node, "runners");
      for (guint i = 0; runners != NULL && runners->kind == RUNN_YAML_MAP && i < runners->length;
           i++)
        {
          const char *name = runn_value_get_string (runners->keys[i]->value);
          if (suits (starter, book, name, runners->children[i]->value))
            return g_strdup (name);
        }
      /* A runbook that is meant to be included uses a runner that it does not define. */
      if (g_strcmp0 (guess_kind_from_use (book->steps, starter->runner), starter->kind) == 0)
        return g_strdup (starter->runner);
    }
  return NULL;
}

static char *
add_runner (RunnEditChain *chain,
            const Starter *starter,
            const RunnOutlineBook *book,
            const char *address,
            GError **error)
{
  g_autoptr (RunnValue) definition =
      runn_value_new_string (address != NULL ? address : starter->definition, -1);
  const RunnKindSchema *kind = runn_book_schema_detect (definition);
  if ((kind == NULL || !g_str_equal (kind->name, starter->kind)) &&
      !g_str_has_prefix (address, "${"))
    {
      g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID,
                   _("the address must be one like %s"), starter->definition);
      return NULL;
    }
  g_autofree char *name =
      runn_refactor_find_free_key (runn_yaml_node_get (book->node, "runners"), starter->runner);
  g_autoptr (RunnValue) path = runn_edit_path_with_key (book->path, "runners");
  return runn_edit_chain_add (
             chain, runn_edit_insert (chain->yaml, path, -1, name, definition, error), error)
             ? g_steal_pointer (&name)
             : NULL;
}

const char *
runn_refactor_suggest_address (RunnYaml *yaml, RunnValue *book_path, RunnStarter kind)
{
  g_return_val_if_fail (kind < G_N_ELEMENTS (starters), NULL);
  g_autoptr (RunnOutline) outline = runn_outline_new (yaml);
  const RunnOutlineBook *book = runn_refactor_find_book (outline, book_path, NULL);
  g_autofree char *runner =
      starters[kind].kind != NULL ? find_runner (&starters[kind], book) : NULL;
  return runner == NULL ? starters[kind].definition : NULL;
}

RunnEdit *
runn_refactor_add_starter (RunnYaml *yaml,
                           RunnValue *book_path,
                           int position,
                           RunnStarter kind,
                           const char *address,
                           GError **error)
{
  g_return_val_if_fail (kind < G_N_ELEMENTS (starters), NULL);
  const Starter *starter = &starters[kind];
  g_autoptr (RunnOutline) outline = runn_outline_new (yaml);
  const RunnOutlineBook *book = runn_refactor_find_book (outline, book_path, error);
  if (book == NULL)
    return NULL;

  g_autofree char *runner = starter->kind != NULL ? find_runner (starter, book) : NULL;
  g_auto (RunnEditChain) chain = runn_edit_chain_begin (yaml);
  if (starter->kind != NULL && runner == NULL &&
      (runner = add_runner (&chain, starter, book, address, error)) == NULL)
    return NULL;

  g_autoptr (RunnValue) step = runn_json_read (starter->json, strlen (starter->json), NULL);
  if (runner != NULL)
    step = runn_map_new (RUNN_ROLE_NONE, runner, step, NULL);
  if (starter_tests[kind] != NULL)
    runn_value_replace (
        &step, runn_map_with (step, "test", runn_value_new_string (starter_tests[kind], -1)));
  /* A first step gets a name, which is easier to refer to than a number. */
  g_autoptr (RunnValue) steps = runn_edit_path_with_key (book->path, "steps");
  RunnEdit *edit =
      book->steps == NULL
          ? runn_edit_insert (chain.yaml, steps, 0, starter->name, step, error)
          : runn_refactor_add_step (chain.yaml, book_path, position, starter->name, step, error);
  return runn_edit_chain_add (&chain, edit, error) ? runn_edit_chain_end (&chain) : NULL;
}
