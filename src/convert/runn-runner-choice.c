#include "config.h"

#include "runn-import-private.h"

#include "runn-hole.h"
#include "runn-http-url.h"
#include "runn-interpolate.h"

#define NO_FIT (-1)

char *
runn_choose_key (RunnValue *map, const char *stem, const char *separator)
{
  char *key = g_strdup (stem);
  for (guint n = 2; runn_map_get (map, key) != NULL; n++)
    {
      g_free (key);
      key = g_strdup_printf ("%s%s%u", stem, separator, n);
    }
  return key;
}

void
runn_runner_choice_clear (RunnRunnerChoice *self)
{
  g_free (self->name);
  runn_value_replace (&self->definition, NULL);
}

static gssize
fit_base_path (const char *base, const char *target)
{
  gsize length = strlen (base) - g_str_has_suffix (base, "/");
  return length == 0 || (strncmp (base, target, length) == 0 && target[length] == '/')
             ? (gssize) length
             : NO_FIT;
}

/* An endpoint with a query or a password would add to the request. */
static gssize
fit_url (const char *endpoint, const RunnSketch *sketch)
{
  g_autoptr (RunnHttpUrl) have = runn_http_url_parse (endpoint, NULL);
  g_autoptr (RunnHttpUrl) want = runn_http_url_parse (sketch->origin, NULL);
  if (have == NULL || want == NULL || have->is_secure != want->is_secure ||
      have->port != want->port || !g_str_equal (have->host, want->host) || have->query != NULL ||
      have->user != NULL)
    return NO_FIT;
  return fit_base_path (have->path, sketch->target);
}

static gssize
fit_address (const char *address, const RunnSketch *sketch)
{
  g_autofree char *origin = runn_holes_describe (sketch->origin);
  if (sketch->kind == RUNN_SKETCH_GRPC)
    return g_str_equal (address + (g_str_has_prefix (address, "grpc://") ? 7 : 0), origin) ? 0
                                                                                           : NO_FIT;
  if (!runn_holes_exist (sketch->origin))
    return fit_url (address, sketch);
  const char *path = g_str_has_prefix (address, origin) ? address + strlen (origin) : "?";
  return *path == '\0' || *path == '/' ? fit_base_path (path, sketch->target) : NO_FIT;
}

static gssize
fit_interpolated (const char *address, RunnValue *environment, const RunnSketch *sketch)
{
  g_autoptr (RunnValue) text =
      runn_interpolate (address, RUNN_YAML_DOUBLE_QUOTED, environment, NULL);
  return text == NULL ? NO_FIT : fit_address (runn_value_get_string (text), sketch);
}

static gboolean
has_options (RunnValue *definition, RunnValue *wanted)
{
  for (gsize i = 0; i < runn_value_get_length (wanted); i++)
    {
      RunnValue *option = runn_map_lookup (definition, runn_map_get_key (wanted, i));
      if (option == NULL || !runn_value_equal (option, runn_map_get_value (wanted, i)))
        return FALSE;
    }
  return (runn_map_get (definition, "tls") == NULL) == (runn_map_get (wanted, "tls") == NULL);
}

/* The length of the base path that the runner adds. Its address may fit as it is written, with the
 * variables of @environment, or with their defaults. */
static gssize
fit_runner (RunnValue *definition, const RunnSketch *sketch, RunnValue *environment)
{
  const char *address =
      runn_value_is (definition, RUNN_VALUE_STRING)
          ? runn_value_get_string (definition)
          : runn_map_get_string (definition,
                                 sketch->kind == RUNN_SKETCH_HTTP ? "endpoint" : "addr");
  g_autoptr (RunnValue) options = runn_holes_spell (sketch->runner_options);
  if (address == NULL || !has_options (definition, options))
    return NO_FIT;
  gssize fit = fit_address (address, sketch);
  if (fit == NO_FIT && environment != NULL)
    fit = fit_interpolated (address, environment, sketch);
  return fit != NO_FIT ? fit : fit_interpolated (address, runn_value_empty_map (), sketch);
}

static RunnValue *
new_definition (const RunnSketch *sketch)
{
  gboolean is_http = sketch->kind == RUNN_SKETCH_HTTP;
  RunnValue *options = sketch->runner_options;
  if (runn_value_get_length (options) == 0 && !sketch->stops_at_redirects)
    return runn_value_new_printf ("%s%s", is_http ? "" : "grpc://", sketch->origin);

  RunnValue *definition = runn_map_new (
      RUNN_ROLE_NONE, is_http ? "endpoint" : "addr", runn_value_new_string (sketch->origin, -1),
      "notFollowRedirect", sketch->stops_at_redirects ? runn_value_bool (TRUE) : NULL, NULL);
  runn_map_set_all (&definition, options);
  return definition;
}

RunnRunnerChoice
runn_choose_runner (const RunnSketch *sketch, RunnValue *runners, RunnValue *environment)
{
  gssize best_fit = NO_FIT;
  gsize best = 0;
  for (gsize i = 0; i < runn_value_get_length (runners); i++)
    {
      gssize fit = fit_runner (runn_map_get_value (runners, i), sketch, environment);
      best = fit > best_fit ? i : best;
      best_fit = MAX (fit, best_fit);
    }
  if (best_fit != NO_FIT)
    {
      RunnValue *stops = runn_map_get (runn_map_get_value (runners, best), "notFollowRedirect");
      return (RunnRunnerChoice){
        .name = g_strdup (runn_value_get_string (runn_map_get_key (runners, best))),
        .base_length = best_fit,
        .stops_at_redirects = stops != NULL && runn_value_is_true (stops),
      };
    }

  g_autoptr (RunnValue) definition = new_definition (sketch);
  return (RunnRunnerChoice){
    .name = runn_choose_key (runners, sketch->kind == RUNN_SKETCH_HTTP ? "req" : "greq", ""),
    .definition = runn_holes_spell (definition),
    .stops_at_redirects = sketch->stops_at_redirects,
  };
}
