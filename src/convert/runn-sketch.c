#include "config.h"

#include "runn-sketch.h"

#include "runn-hole.h"
#include "runn-vars.h"

RunnSketch *
runn_sketch_new (RunnSketchKind kind, const char *program)
{
  RunnSketch *self = g_new0 (RunnSketch, 1);
  self->kind = kind;
  self->program = g_strdup (program);
  self->runner_options = self->host_rules = self->request = runn_value_empty_map ();
  return self;
}

RunnSketch *
runn_sketch_copy (const RunnSketch *self)
{
  RunnSketch *copy = g_memdup2 (self, sizeof *self);
  char **texts[] = { &copy->program, &copy->origin,  &copy->target,
                     &copy->method,  &copy->timeout, &copy->test };
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    *texts[i] = g_strdup (*texts[i]);
  runn_value_ref (copy->runner_options);
  runn_value_ref (copy->host_rules);
  runn_value_ref (copy->request);
  return copy;
}

void
runn_sketch_free (RunnSketch *self)
{
  g_free (self->program);
  g_free (self->origin);
  g_free (self->target);
  g_free (self->method);
  g_free (self->timeout);
  g_free (self->test);
  runn_value_unref (self->runner_options);
  runn_value_unref (self->host_rules);
  runn_value_unref (self->request);
  g_free (self);
}

void
runn_map_set (RunnValue **map, const char *key, RunnValue *value_take)
{
  runn_value_replace (map, runn_map_with (*map, key, value_take));
}

void
runn_map_set_all (RunnValue **map, RunnValue *entries)
{
  if (entries != NULL)
    runn_value_replace (map, runn_vars_with_all (*map, entries));
}

void
runn_map_collect (RunnValue **map, const char *key, RunnValue *value_take)
{
  RunnValue *earlier = runn_map_get (*map, key);
  if (earlier == NULL)
    runn_map_set (map, key, value_take);
  else if (runn_value_is (earlier, RUNN_VALUE_LIST))
    runn_map_set (map, key, runn_list_with_appended (earlier, value_take));
  else
    runn_map_set (map, key,
                  runn_list_new ((RunnValue *[]){ runn_value_ref (earlier), value_take }, 2));
}

static RunnValue *
get_headers (const RunnSketch *self)
{
  RunnValue *headers = runn_map_get (self->request, "headers");
  return headers != NULL ? headers : runn_value_empty_map ();
}

/* The spelling that the sketch already has for @name, or else @name. */
static const char *
find_spelling (const RunnSketch *self, const char *name)
{
  RunnValue *headers = get_headers (self);
  for (gsize i = 0; i < runn_value_get_length (headers); i++)
    {
      const char *key = runn_value_get_string (runn_map_get_key (headers, i));
      if (g_ascii_strcasecmp (key, name) == 0)
        return key;
    }
  return name;
}

void
runn_sketch_add_header (RunnSketch *self, const char *name, const char *value)
{
  RunnValue *headers = runn_value_ref (get_headers (self));
  runn_map_collect (&headers, find_spelling (self, name), runn_value_new_string (value, -1));
  runn_map_set (&self->request, "headers", headers);
}

const char *
runn_sketch_get_header (const RunnSketch *self, const char *name)
{
  RunnValue *value = runn_map_get (get_headers (self), find_spelling (self, name));
  if (runn_value_is (value, RUNN_VALUE_LIST))
    value = runn_list_get (value, 0);
  return value == NULL ? NULL : runn_value_get_string (value);
}

static RunnValue *
new_map_without (RunnValue *map, const char *name)
{
  g_auto (RunnBuilder) rest = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < runn_value_get_length (map); i++)
    if (g_ascii_strcasecmp (runn_value_get_string (runn_map_get_key (map, i)), name) != 0)
      runn_builder_put_entry (&rest, runn_map_get_key (map, i),
                              runn_value_ref (runn_map_get_value (map, i)));
  return runn_builder_end_map (&rest);
}

void
runn_sketch_remove_header (RunnSketch *self, const char *name)
{
  g_autoptr (RunnValue) headers = new_map_without (get_headers (self), name);
  if (runn_value_get_length (headers) > 0)
    runn_map_set (&self->request, "headers", g_steal_pointer (&headers));
  else
    runn_value_replace (&self->request, new_map_without (self->request, "headers"));
}

char *
runn_sketch_new_basic_credentials (const char *pair)
{
  if (!runn_holes_exist (pair))
    {
      g_autofree char *encoded = g_base64_encode ((const guchar *) pair, strlen (pair));
      return g_strconcat ("Basic ", encoded, NULL);
    }
  g_autofree char *text = runn_holes_to_expression (pair);
  g_autofree char *call = g_strdup_printf ("toBase64(%s)", text);
  GString *credentials = g_string_new ("Basic ");
  runn_hole_append (credentials, RUNN_HOLE_EXPRESSION, call);
  return g_string_free (credentials, FALSE);
}
