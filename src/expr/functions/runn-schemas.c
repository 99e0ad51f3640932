#include "config.h"

#include "runn-call-private.h"

#include "runn-schema.h"
#include "runn-trace-private.h"

/* More than an explanation shows, so that it can tell when it leaves some out. */
#define MOST_FAULTS 50

static RunnValue *
describe_faults (GPtrArray *faults)
{
  GString *lines = g_string_new (NULL);
  for (guint i = 0; i < faults->len; i++)
    {
      g_autofree char *line = runn_schema_fault_describe (faults->pdata[i], "");
      g_string_append_printf (lines, "%s\n", line);
    }
  return runn_value_new_string_take (g_string_free (lines, FALSE));
}

static RunnValue *
conforms (RunnCall *call)
{
  RunnValue *document = call->arguments[1];
  if (!runn_value_is (document, RUNN_VALUE_MAP) && !runn_value_is (document, RUNN_VALUE_BOOL))
    return runn_call_fail_on_kind (call, "a schema", document);

  RunnTrace *trace = call->evaluator->trace;
  RunnSchemaCheck check = { .max_faults = trace != NULL ? MOST_FAULTS : 1 };
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnSchemaSet) set = runn_schema_set_new (document, &(RunnSchemaOptions){ 0 });
  const RunnSchema *schema = runn_schema_set_compile (set, "#", &error);
  g_autoptr (GPtrArray) faults =
      schema != NULL ? runn_schema_validate (schema, call->arguments[0], &check, &error) : NULL;
  if (faults == NULL)
    return runn_call_fail (call, "%s", error->message);
  if (trace != NULL && faults->len > 0)
    runn_trace_set_diff (trace, describe_faults (faults));
  return runn_value_bool (faults->len == 0);
}

static const RunnFunctionRow rows[] = {
  { "conforms(value: any, schema: any): bool", conforms, 0,
    "Whether the value fits a JSON Schema; a failed test names the path and rule of each fault." },
};

RUNN_DEFINE_FUNCTIONS (schema, "JSON Schema", RUNN_TRAIT_NONE, rows);
