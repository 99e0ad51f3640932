#include "config.h"

#include "runn-book-schema-private.h"

#include "runn-error.h"

#include <glib/gi18n.h>
#include <gio/gio.h>

#define CORE_RESOURCE "/runn/schema/core.yml"
#define KIND_RESOURCES "/runn/schema/kinds/"

typedef struct
{
  RunnValue *document;
  RunnValue *root;
  RunnSchemaSet *set;
  const RunnSchema *core;
  GPtrArray *fragments;
  GPtrArray *kinds;
} BookSchema;

/* The references that are being replaced, innermost first. */
typedef struct _Inlining Inlining;
struct _Inlining
{
  const char *reference;
  const Inlining *outer;
};

static RunnValue *
read_resource (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, &error);
  g_assert_no_error (error);
  g_autoptr (RunnText) text = runn_text_new (path, bytes);
  g_autoptr (RunnYaml) yaml = runn_yaml_read (text, NULL, NULL, &error);
  if (yaml == NULL)
    g_error ("%s", runn_error_describe (error));
  return runn_value_ref (runn_yaml_get_root (yaml)->value);
}

static int
compare_fragments (gconstpointer a, gconstpointer b)
{
  return runn_value_compare_numbers (runn_map_get (*(RunnValue **) a, "order"),
                                     runn_map_get (*(RunnValue **) b, "order"));
}

static GPtrArray *
read_fragments (void)
{
  GPtrArray *fragments = g_ptr_array_new ();
  g_auto (GStrv) names =
      g_resources_enumerate_children (KIND_RESOURCES, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  for (GStrv name = names; *name != NULL; name++)
    {
      g_autofree char *path = g_strconcat (KIND_RESOURCES, *name, NULL);
      g_ptr_array_add (fragments, read_resource (path));
    }
  g_ptr_array_sort (fragments, compare_fragments);
  return fragments;
}

static void
put_all (RunnBuilder *builder, RunnValue *map)
{
  for (gsize i = 0; map != NULL && i < runn_value_get_length (map); i++)
    runn_builder_put_entry (builder, runn_map_get_key (map, i),
                            runn_value_ref (runn_map_get_value (map, i)));
}

static void
put_fragment (RunnBuilder *definitions, RunnValue *fragment)
{
  static const char *const parts[] = { "definition", "step", "detect", "resembles" };
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      RunnValue *part = runn_map_get (fragment, parts[i]);
      if (part == NULL)
        continue;
      g_auto (RunnBuilder) titled = RUNN_BUILDER_INIT;
      runn_builder_put (&titled, "title", runn_value_ref (runn_map_get (fragment, "title")));
      runn_builder_put (&titled, "description",
                        runn_value_ref (runn_map_get (fragment, "description")));
      put_all (&titled, part);
      g_autofree char *name =
          g_strconcat (runn_map_get_string (fragment, "name"), "-", parts[i], NULL);
      runn_builder_put (definitions, name, runn_builder_end_map (&titled));
    }
  put_all (definitions, runn_map_get (fragment, "$defs"));
}

static RunnValue *
assemble (GPtrArray *fragments)
{
  g_autoptr (RunnValue) core = read_resource (CORE_RESOURCE);
  g_auto (RunnBuilder) definitions = RUNN_BUILDER_INIT;
  put_all (&definitions, runn_map_get (core, "$defs"));
  for (guint i = 0; i < fragments->len; i++)
    put_fragment (&definitions, fragments->pdata[i]);
  return runn_map_with (core, "$defs", runn_builder_end_map (&definitions));
}

static gboolean
is_being_inlined (const Inlining *chain, const char *reference)
{
  while (chain != NULL && !g_str_equal (chain->reference, reference))
    chain = chain->outer;
  return chain != NULL;
}

static RunnValue *
inline_references (RunnValue *document, RunnValue *value, const Inlining *chain)
{
  if (!runn_value_is (value, RUNN_VALUE_MAP))
    return runn_value_ref (value);

  g_auto (RunnBuilder) result = RUNN_BUILDER_INIT;
  const char *reference = runn_map_get_string (value, "$ref");
  RunnValue *target = reference != NULL ? runn_json_pointer_get (document, reference + 1) : NULL;
  gboolean is_circular = target != NULL && is_being_inlined (chain, reference);
  if (is_circular)
    runn_builder_put (&result, "title", runn_value_ref (runn_map_get (target, "title")));
  else if (target != NULL)
    {
      g_autoptr (RunnValue) inlined =
          inline_references (document, target, &(Inlining){ reference, chain });
      put_all (&result, inlined);
    }

  for (gsize i = 0; i < runn_value_get_length (value); i++)
    {
      RunnValue *key = runn_map_get_key (value, i);
      if (is_circular || *runn_value_get_string (key) != '$')
        runn_builder_put_entry (&result, key,
                                inline_references (document, runn_map_get_value (value, i), chain));
    }
  return runn_builder_end_map (&result);
}

static const RunnSchema *
compile (BookSchema *self, const char *reference)
{
  g_autoptr (GError) error = NULL;
  const RunnSchema *schema = runn_schema_set_compile (self->set, reference, &error);
  g_assert_no_error (error);
  return schema;
}

static const RunnSchema *
compile_part (BookSchema *self, const char *kind, const char *part, RunnValue **inlined)
{
  g_autofree char *reference = g_strdup_printf ("#/$defs/%s-%s", kind, part);
  RunnValue *written = runn_json_pointer_get (self->document, reference + 1);
  if (written == NULL)
    return NULL;
  if (inlined != NULL)
    *inlined = inline_references (self->document, written, NULL);
  return compile (self, reference);
}

static RunnKindSchema *
make_kind (BookSchema *self, RunnValue *fragment)
{
  RunnKindSchema *kind = g_new0 (RunnKindSchema, 1);
  kind->name = runn_map_get_string (fragment, "name");
  kind->title = runn_map_get_string (fragment, "title");
  kind->description = runn_map_get_string (fragment, "description");
  kind->step_key = runn_map_get_string (fragment, "stepKey");
  kind->compiled_definition = compile_part (self, kind->name, "definition", &kind->definition);
  kind->compiled_step = compile_part (self, kind->name, "step", &kind->step);
  kind->detect = compile_part (self, kind->name, "detect", NULL);
  kind->resembles = compile_part (self, kind->name, "resembles", NULL);
  return kind;
}

static gpointer
load (gpointer unused)
{
  BookSchema *self = g_new0 (BookSchema, 1);
  self->fragments = read_fragments ();
  self->document = assemble (self->fragments);
  self->root = inline_references (self->document, self->document, NULL);
  self->set = runn_schema_set_new (self->document, NULL);
  self->core = compile (self, "#");
  self->kinds = g_ptr_array_new_null_terminated (self->fragments->len, NULL, TRUE);
  for (guint i = 0; i < self->fragments->len; i++)
    g_ptr_array_add (self->kinds, make_kind (self, self->fragments->pdata[i]));
  return self;
}

static const BookSchema *
get_book_schema (void)
{
  static GOnce once = G_ONCE_INIT;
  return g_once (&once, load, NULL);
}

RunnValue *
runn_book_schema_get_document (void)
{
  return get_book_schema ()->document;
}

RunnValue *
runn_book_schema_get_root (void)
{
  return get_book_schema ()->root;
}

RunnValue *
runn_book_schema_inline (RunnValue *schema)
{
  return inline_references (get_book_schema ()->document, schema, NULL);
}

const RunnSchema *
runn_book_schema_get_core (void)
{
  return get_book_schema ()->core;
}

const RunnKindSchema *const *
runn_book_schema_get_kinds (void)
{
  return (const RunnKindSchema *const *) get_book_schema ()->kinds->pdata;
}

const RunnKindSchema *
runn_book_schema_get_kind (const RunnRunnerKind *kind)
{
  const RunnKindSchema *const *schema = runn_book_schema_get_kinds ();
  while (*schema != NULL && !g_str_equal ((*schema)->name, kind->name))
    schema++;
  return *schema;
}

const char *
runn_book_schema_translate (RunnValue *schema, const char *key)
{
  const char *text = runn_map_get_string (schema, key);
  return text != NULL && *text != '\0' ? _(text) : text;
}
