#include "config.h"

#include "runn-form.h"
#include "runn-written-secrets.h"
#include "runn-refactor.h"

#define HTTP(request) "runners: {req: 'http://h'}\nsteps:\n  - req:\n" request
#define REQUEST "step/call/*/*"

static RunnYaml *
read_text (const char *source)
{
  g_autoptr (GBytes) bytes = g_bytes_new (source, strlen (source));
  g_autoptr (RunnText) text = runn_text_new ("book.yml", bytes);
  g_autoptr (GError) error = NULL;
  RunnYaml *yaml = runn_yaml_read (text, NULL, NULL, &error);
  g_assert_no_error (error);
  return yaml;
}

typedef struct
{
  const char *before;
  const char *row;
  const char *name;
  const char *text;
  const char *after; /* or the error */
} Case;

static const Case cases[] = {
  { HTTP ("      /a?q=1: # c\n        get: {}\n"), REQUEST "#request", "POST", "b",
    HTTP ("      /b?q=1: # c\n        post: {}\n") },
  { HTTP ("      /a: {get: {}}\n"), REQUEST "#request", "GET", "http://h/a",
    "give only the path, such as /users; the runner has the rest" },
  { HTTP ("      /a?x=%7E&y=1: {get: {}}\n"), "step/call/*#query#1", "y", "a b&{{ p ? 1 : 2 }}",
    HTTP ("      \"/a?x=%7E&y=a%20b%26{{ p ? 1 : 2 }}\": {get: {}}\n") },
  { HTTP ("      /a?x=1: {get: {}}\n"), "step/call/*#query#0", NULL, NULL,
    HTTP ("      /a: {get: {}}\n") },
  { HTTP ("      /a:\n        get:\n          headers:\n            A: b # c\n"),
    REQUEST "/headers#1", "N", "5",
    HTTP (
        "      /a:\n        get:\n          headers:\n            A: b # c\n            N: \"5\"\n") },
  { HTTP ("      /a:\n        get:\n          headers:\n            A: b\n"), REQUEST "/headers#0",
    NULL, NULL, HTTP ("      /a:\n        get: {}\n") },
  { HTTP ("      /a: {get: {headers: {A: b}}}\n"), REQUEST "/headers#1", "A", "",
    "another row has this name" },
  { HTTP ("      /a:\n        post:\n          body:\n            application/json:\n"
          "              # why\n              a: ${A} # a\n              b: 0x10 # b\n"),
    REQUEST "/body/*#json", "", "{\"a\": \"${A}\", \"n\": [1], \"b\": 16}",
    HTTP ("      /a:\n        post:\n          body:\n            application/json:\n"
          "              # why\n              a: ${A} # a\n              n:\n                - 1\n"
          "              b: 0x10 # b\n") },
  { HTTP ("      /a: {post: {body: {application/json: {a: 1}}}}\n"), REQUEST "/body#type",
    "multipart/form-data", "", HTTP ("      /a: {post: {body: {multipart/form-data: {a: 1}}}}\n") },
  { HTTP ("      /a: {post: {body: {application/json: {a: !!binary aGk=, b: .inf, c: 1}}}}\n"),
    REQUEST "/body/*#json", "", "{\"a\": \"aGk=\", \"b\": null, \"c\": 2}",
    HTTP ("      /a: {post: {body: {application/json: {a: !!binary aGk=, b: .inf, c: 2}}}}\n") },
  { "steps:\n  - test: |\n      a\n      && b\n", "step/test", "", "a\n&& c",
    "steps:\n  - test: |\n      a\n      && c\n" },
  { "steps:\n  - test: a\n    loop: 3\n", "step/loop/until", "", "b",
    "steps:\n  - test: a\n    loop:\n      count: 3\n      until: b\n" },
  { "steps:\n  - test: a\n    loop: 3\n", "step/loop/count", "", "", "steps:\n  - test: a\n" },
  { "steps:\n  - test: a\n", "step/dump/expr", "", "vars",
    "steps:\n  - test: a\n    dump: vars\n" },
  { "steps:\n  - test: a\n    defer: true\n", "step/defer", "", "false", "steps:\n  - test: a\n" },
  { "steps:\n  a: {test: x}\n  b: {test: steps.a.ok}\n", "step#name", "", "first",
    "steps:\n  first: {test: x}\n  b: {test: steps.first.ok}\n" },
  { "runners: {cc: 'chrome://new'}\nsteps:\n  - cc:\n      actions:\n        - title\n",
    "step/call/actions#1", "click", "a.next",
    "runners: {cc: 'chrome://new'}\nsteps:\n  - cc:\n      actions:\n        - title\n        - click: a.next\n" },
  { "runners: {g: 'grpc://h'}\nsteps:\n  - g: {a.B/C: {message: {id: 1}}}\n",
    "step/call/*/message#0", "id", "2",
    "runners: {g: 'grpc://h'}\nsteps:\n  - g: {a.B/C: {message: {id: 2}}}\n" },
  { "vars:\r\n  n: 1 # c\r\nif: vars.n > 0\r\n", "book/vars#0", "count", "\"2\"",
    "vars:\r\n  count: \"2\" # c\r\nif: vars.count > 0\r\n" },
  { "runners:\n  req: http://h\n", "book/runners/#0/useCookie", "", "true",
    "runners:\n  req:\n    endpoint: http://h\n    useCookie: true\n" },
  { "runners:\n  g: grpc://h:1\n", "book/runners/#0/tls", "No", "",
    "runners:\n  g:\n    addr: h:1\n    tls: false\n" },
  { "runners:\n  req: {endpoint: 'http://h', timeout: 1s}\n", "book/runners#0", "api", "http://i",
    "runners:\n  api: {endpoint: 'http://i', timeout: 1s}\n" },
  { "", "book/secrets#0", "", "vars.a", "secrets:\n  - vars.a\n" },
};

static void
test_change (gconstpointer data)
{
  const Case *example = data;
  g_autoptr (RunnYaml) yaml = read_text (example->before);
  g_autoptr (RunnForm) form =
      runn_form_new (yaml, g_str_has_prefix (example->row, "step") ? 0 : -1);
  const RunnFormRow *row = runn_form_find_row (form, example->row);
  g_assert_nonnull (row);
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnEdit) edit = runn_form_change (form, row, example->name, example->text, &error);
  g_autoptr (RunnText) text = edit ? runn_edit_apply (edit, runn_yaml_get_text (yaml)) : NULL;
  g_assert_cmpstr (text ? runn_text_get_data (text) : error->message, ==, example->after);
}

/* What is typed into a row is what the next form shows there. */
static void
check_rows_read_back (RunnYaml *yaml, int step)
{
  g_autoptr (RunnForm) form = runn_form_new (yaml, step);
  GPtrArray *rows = runn_form_get_rows (form);
  for (guint i = 0; i < rows->len; i++)
    {
      const RunnFormRow *row = rows->pdata[i];
      const char *name = row->kind == RUNN_FORM_PAIR ? "fresh" : "";
      const char *typed = g_str_equal (row->id, "step#name") ? "renamed" : "é: '{{ x }}' #";
      if (row->kind != RUNN_FORM_LINE && row->kind != RUNN_FORM_PAIR && row->kind != RUNN_FORM_ITEM)
        continue;
      g_autoptr (GError) error = NULL;
      g_autoptr (RunnEdit) edit = runn_form_change (form, row, name, typed, &error);
      g_assert_no_error (error);
      g_autoptr (RunnText) text = runn_edit_apply (edit, runn_yaml_get_text (yaml));
      g_autoptr (RunnYaml) changed = read_text (runn_text_get_data (text));
      g_autoptr (RunnForm) next = runn_form_new (changed, step);
      const RunnFormRow *same = runn_form_find_row (next, row->id);
      g_assert_cmpstr (same != NULL ? same->name : row->id, ==, name);
      g_assert_cmpstr (same != NULL ? same->text : NULL, ==, typed);
    }
}

static void
test_every_kind (void)
{
  for (RunnStarter starter = 0; starter <= RUNN_STARTER_REMOTE; starter++)
    {
      g_autoptr (RunnYaml) empty = read_text ("");
      g_autoptr (RunnEdit) edit = runn_refactor_add_starter (empty, NULL, -1, starter, NULL, NULL);
      g_autoptr (RunnText) text = runn_edit_apply (edit, runn_yaml_get_text (empty));
      g_autoptr (RunnYaml) yaml = read_text (runn_text_get_data (text));
      g_assert_null (runn_refactor_suggest_address (yaml, NULL, starter));
      check_rows_read_back (yaml, 0);
      check_rows_read_back (yaml, -1);
    }
}

static void
test_malformed (void)
{
  static const char *const values[] = { "", "1", "x", "[]", "[1, [2]]", "{}", "{a: {b: 1}, c: 2}" };
  static const char *const shapes[] = {
    "@",
    "steps: @",
    "steps: [@ ]",
    "runners: @",
    "runners: {a: @ }",
    "vars: @",
    "secrets: @",
    "steps: [{loop: @, bind: @, dump: @, exec: @ }]",
    "steps: [{include: @ }]",
    HTTP ("      @"),
    HTTP ("      /a: @"),
    HTTP ("      /a: {get: @ }"),
    HTTP ("      /a: {get: {headers: @, body: @ }}"),
  };
  for (gsize i = 0; i < G_N_ELEMENTS (shapes) * G_N_ELEMENTS (values); i++)
    {
      g_autoptr (GString) source = g_string_new (shapes[i / G_N_ELEMENTS (values)]);
      g_string_replace (source, "@", values[i % G_N_ELEMENTS (values)], 0);
      g_autoptr (RunnYaml) yaml = read_text (source->str);
      g_autoptr (RunnMask) mask = runn_written_secrets_new (yaml, runn_value_empty_map ());
      g_autoptr (RunnForm) form = runn_form_new (yaml, 0);
      GPtrArray *rows = runn_form_get_rows (form);
      for (guint j = 0; j < rows->len * 2; j++)
        {
          const RunnFormRow *row = rows->pdata[j / 2];
          g_autoptr (GError) error = NULL;
          if (row->change == NULL)
            continue;
          g_autoptr (RunnEdit) edit = runn_form_change (form, row, "n", j % 2 ? "1" : "", &error);
          g_assert_true ((edit == NULL) != (error == NULL));
        }
    }
}

static void
test_mask (void)
{
  g_autoptr (RunnYaml) yaml =
      read_text ("vars: {a: hunter2, b: '${B:-fallback}', c: '${C}'}\n"
                 "secrets: [vars.a, vars.b, vars.c]\n"
                 "steps:\n  - req: {/: {get: {headers: {Authorization: 'Bearer {{ a.token }}'}}}}\n"
                 "  - req: {/: {get: {headers: {Authorization: 'Bearer abcdefghijkl'}}}}\n");
  g_autoptr (RunnMask) mask = runn_written_secrets_new (yaml, runn_value_empty_map ());
  g_autofree char *text = runn_mask_text (
      mask, "hunter2 fallback ${C} Bearer {{ a.token }} Bearer abcdefghijkl", RUNN_MASK_AS_STARS);
  g_assert_cmpstr (text, ==, "***** ***** ${C} Bearer {{ a.token }} Bearer *****");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strdup_printf ("/form/change/%zu", i);
      g_test_add_data_func (path, &cases[i], test_change);
    }
  g_test_add_func ("/form/every-kind", test_every_kind);
  g_test_add_func ("/form/malformed", test_malformed);
  g_test_add_func ("/form/mask", test_mask);
  return g_test_run ();
}
