#include "config.h"

#include "runn-reading.h"

#include "runn-hole.h"
#include "runn-json.h"

typedef struct
{
  RunnReading *reading;
  RunnSketch *sketch;
  gboolean is_plain;
  const char *data;
  GPtrArray *protos; /* as written */
  const char *import_path;
} Call;

static gboolean
takes_value (const char *name)
{
  static const char *const names[] = {
    "H",
    "alts-handshaker-service",
    "alts-target-service-account",
    "authority",
    "cacert",
    "cert",
    "connect-timeout",
    "d",
    "format",
    "import-path",
    "keepalive-time",
    "key",
    "max-msg-sz",
    "max-time",
    "proto",
    "proto-out-dir",
    "protoset",
    "protoset-out",
    "reflect-header",
    "rpc-header",
    "servername",
    "user-agent",
    NULL,
  };
  return g_strv_contains (names, name);
}

static void
add_path (Call *self, const char *key, const char *name, gboolean is_listed)
{
  char *path = runn_reading_refer_to (self->reading, name);
  if (path == NULL)
    return;
  RunnValue **options = &self->sketch->runner_options;
  if (is_listed && runn_map_get (*options, key) == NULL)
    runn_map_set (options, key, runn_value_empty_list ());
  (is_listed ? runn_map_collect : runn_map_set) (options, key, runn_value_new_string_take (path));
}

static void
add_header (Call *self, const char *line)
{
  g_auto (GStrv) parts = g_strsplit (line, ":", 2);
  if (*parts != NULL)
    runn_sketch_add_header (self->sketch, g_strstrip (parts[0]),
                            parts[1] != NULL ? g_strstrip (parts[1]) : "");
}

static void
apply_flag (Call *self, const char *name, const char *value)
{
  RunnSketch *sketch = self->sketch;
  if (g_str_equal (name, "d"))
    self->data = value;
  else if (g_str_equal (name, "H") || g_str_equal (name, "rpc-header"))
    add_header (self, value);
  else if (g_str_equal (name, "user-agent"))
    runn_sketch_add_header (sketch, name, value);
  else if (g_str_equal (name, "plaintext"))
    self->is_plain = !g_str_equal (value, "false");
  else if (g_str_equal (name, "insecure"))
    runn_map_set (&sketch->runner_options, "skipVerify",
                  runn_value_bool (!g_str_equal (value, "false")));
  else if (g_str_equal (name, "max-time"))
    runn_map_set (&sketch->request, "timeout", runn_value_new_printf ("%ss", value));
  else if (g_strv_contains ((const char *[]){ "cacert", "cert", "key", NULL }, name))
    add_path (self, name, value, FALSE);
  else if (g_str_equal (name, "proto"))
    g_ptr_array_add (self->protos, (gpointer) value);
  else if (g_str_equal (name, "import-path"))
    add_path (self, "importPaths", self->import_path = value, TRUE);
  else
    runn_note (self->reading->notes, "-%s has no counterpart in a step, and was left out", name);
}

static gboolean
read_flag (Call *self, const char *const **words, GError **error)
{
  const char *word = **words + strspn (**words, "-");
  g_autofree char *name = g_strndup (word, strcspn (word, "="));
  const char *attached = strchr (word, '=');
  const char *value = attached != NULL ? attached + 1 : takes_value (name) ? *++*words : "";
  if (value == NULL)
    return runn_refuse (error, "grpcurl's option -%s needs a value", name);
  apply_flag (self, name, value);
  return TRUE;
}

static gboolean
add_messages (Call *self, GError **error)
{
  g_autoptr (GString) text = g_strcmp0 (self->data, "@") == 0
                                 ? runn_reading_load (self->reading, "-", error)
                                 : g_string_new (self->data);
  if (text == NULL)
    return FALSE;
  g_auto (RunnBuilder) builder = RUNN_BUILDER_INIT;
  for (gsize at = strspn (text->str, " \t\r\n"), end = 0; at < text->len; at += end)
    {
      RunnValue *message = runn_json_read_first (text->str + at, text->len - at, &end, error);
      if (message == NULL)
        {
          g_prefix_error (error, "grpcurl's -d: ");
          return FALSE;
        }
      runn_builder_add (&builder, message);
    }

  g_autoptr (RunnValue) messages = runn_builder_end_list (&builder);
  gsize count = runn_value_get_length (messages);
  runn_map_set (&self->sketch->request, count > 1 ? "messages" : "message",
                count == 0 ? runn_value_empty_map ()
                           : runn_value_ref (count > 1 ? messages : runn_list_get (messages, 0)));
  return TRUE;
}

/* A step writes `pkg.Service/Method`, where grpcurl also takes a dot. */
static char *
new_method (const char *symbol)
{
  char *method = g_strdup (symbol);
  if (strchr (method, '/') == NULL && strchr (method, '.') != NULL)
    *strrchr (method, '.') = '/';
  return method;
}

static void
add_runner_options (Call *self)
{
  RunnSketch *sketch = self->sketch;
  /* The runner compiles every file under an import path by itself. */
  for (guint i = 0; i < self->protos->len && self->import_path == NULL; i++)
    add_path (self, "protos", self->protos->pdata[i], TRUE);
  if (self->is_plain != g_str_has_suffix (sketch->origin, ":80"))
    runn_map_set (&sketch->runner_options, "tls", runn_value_bool (!self->is_plain));
  runn_map_set_all (&sketch->runner_options, self->reading->options.grpc_options);
}

gboolean
runn_read_grpcurl (RunnReading *reading, const char *const *words, GError **error)
{
  g_autoptr (RunnSketch) sketch = runn_sketch_new (RUNN_SKETCH_GRPC, "grpcurl");
  g_autoptr (GPtrArray) protos = g_ptr_array_new ();
  Call self = { .reading = reading, .sketch = sketch, .protos = protos };
  for (; *words != NULL; words++)
    {
      if (g_str_equal (*words, "list") || g_str_equal (*words, "describe"))
        return runn_refuse (error, "`grpcurl %s` calls no method, so it makes no step", *words);
      if (**words == '-')
        {
          if (!read_flag (&self, &words, error))
            return FALSE;
        }
      else if (sketch->origin == NULL)
        sketch->origin = g_strdup (*words);
      else if (sketch->target == NULL)
        sketch->target = new_method (*words);
      else
        return runn_refuse (error, "grpcurl takes an address and a method, and no further word");
    }
  if (sketch->target == NULL)
    return runn_refuse (error, "the grpcurl command needs an address and a method");
  if (!add_messages (&self, error))
    return FALSE;
  add_runner_options (&self);
  g_ptr_array_add (reading->sketches, g_steal_pointer (&sketch));
  return TRUE;
}
