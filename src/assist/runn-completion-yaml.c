/* Keys, values and paths outside of expressions. */

#include "config.h"

#include "runn-proposals.h"

#include "runn-book-private.h"
#include "runn-format.h"
#include "runn-layout.h"
#include "runn-openapi-schema.h"
#include "runn-place.h"
#include "runn-yaml-writer.h"

/* Where a key is being typed. */
typedef struct
{
  const RunnSkimNode *map;
  const RunnSkimNode *typed; /* its own entry, if it has one */
  RunnYamlStyle style;
  gboolean needs_dash;
} KeySite;

static gboolean
has_type (RunnValue *schema, const char *type)
{
  return g_strcmp0 (runn_openapi_get_type (schema), type) == 0;
}

/* The snippet that follows a key's colon in a block. */
static const char *
choose_ending (RunnValue *schema)
{
  const char *title = runn_map_get_string (schema, "title") ?: "";
  const char *known = runn_map_get_string (runn_vocabulary_get ("snippets"), title);
  if (runn_map_get (schema, "x-snippet") != NULL)
    return runn_map_get_string (schema, "x-snippet") ?: " ";
  if (known != NULL && (has_type (schema, "object") || runn_openapi_get_type (schema) == NULL))
    return known;
  if (has_type (schema, "array"))
    return "\n  - ";
  return has_type (schema, "object") ? "\n  " : " ";
}

static void
append_key (GString *snippet, RunnValue *key, RunnValue *schema, const KeySite *site)
{
  const char *with_stops = runn_map_get_string (schema, "x-key");
  g_autoptr (GString) text = g_string_new (NULL);
  if (site->style == RUNN_YAML_PLAIN)
    runn_yaml_write_scalar (text, key);
  else
    g_string_append (text, runn_value_get_string (key));
  if (with_stops != NULL)
    g_string_append (snippet, with_stops);
  else
    runn_snippet_append_text (snippet, text->str, text->len);
}

static void
write_key (RunnProposals *self,
           RunnProposal *proposal,
           RunnValue *key,
           RunnValue *schema,
           const KeySite *site)
{
  const char *data = self->inquiry->data;
  g_autoptr (GString) snippet = g_string_new (site->needs_dash ? "- " : "");
  guint line = runn_layout_line_start (data, self->start);
  guint depth = self->start - runn_layout_skip_spaces (data, line) + snippet->len;
  append_key (snippet, key, schema, site);

  gboolean is_finished =
      site->style != RUNN_YAML_PLAIN || (site->typed != NULL && site->typed->has_colon);
  gboolean is_in_flow = site->typed != NULL && site->typed->is_in_flow;
  const char *ending = is_in_flow ? " " : choose_ending (schema);
  if (!is_finished)
    {
      g_autofree char *indented = g_strdup_printf ("\n%*s", (int) depth, "");
      g_string_replace (g_string_append (g_string_append_c (snippet, ':'), ending), "\n", indented,
                        0);
    }
  runn_proposal_set_snippet (proposal, snippet->str);
  proposal->continues = proposal->snippet == NULL && g_str_has_suffix (proposal->text, " ");
}

static gboolean
is_call (const KeySite *site, const char *key)
{
  return site->map->zone == RUNN_ZONE_STEP && !g_strv_contains (runn_step_keys, key);
}

static gboolean
is_full (RunnValue *schema, const KeySite *site)
{
  RunnValue *most = runn_map_get (schema, "maxProperties");
  RunnInteger count = 0;
  for (const RunnSkimNode *entry = site->map->first; entry != NULL; entry = entry->next)
    count += entry != site->typed;
  return runn_value_is (most, RUNN_VALUE_INTEGER) && count >= runn_value_get_integer (most);
}

static void
add_keys (RunnProposals *self, RunnValue *document, RunnValue *properties, const KeySite *site)
{
  const RunnSkimNode *call = runn_inquiry_find_call (self->inquiry, site->map);
  for (gsize i = 0; i < runn_count_parts (properties, RUNN_VALUE_MAP); i++)
    {
      RunnValue *key = runn_map_get_key (properties, i);
      const char *name = runn_value_get_string (key);
      if (!runn_proposals_wants (self, name) ||
          runn_skim_get (self->inquiry->skim, site->map, name) != NULL ||
          (is_call (site, name) && call != NULL && call != site->typed))
        continue;
      g_autoptr (RunnValue) schema =
          runn_openapi_flatten (document, runn_map_get_value (properties, i));
      if (runn_value_is_true (runn_map_get (schema, "readOnly")))
        continue;
      RunnProposalKind kind = is_call (site, name) ? RUNN_PROPOSAL_RUNNER : RUNN_PROPOSAL_KEY;
      write_key (self, runn_proposals_add (self, kind, name, schema), key, schema, site);
    }
}

static void
propose_keys (RunnProposals *self, KeySite site)
{
  RunnPlace place = runn_place_find (self->inquiry, site.map);
  gsize count = runn_value_get_length (place.schemas);
  if (count > 0 && has_type (runn_list_get (place.schemas, 0), "array") && !site.needs_dash &&
      (site.map->kind == RUNN_YAML_LIST || site.typed == NULL) && site.style == RUNN_YAML_PLAIN)
    {
      RunnSkimNode item = { .parent = (RunnSkimNode *) site.map,
                            .depth = site.map->depth + 1,
                            .zone = site.map->zone == RUNN_ZONE_STEPS ? RUNN_ZONE_STEP
                                                                      : site.map->zone };
      propose_keys (self, (KeySite){ .map = &item, .needs_dash = TRUE });
      return;
    }

  gsize full_count = 0;
  for (gsize i = 0; i < count; i++)
    full_count += is_full (runn_list_get (place.schemas, i), &site);
  for (gsize i = 0; i < count && full_count == 0; i++)
    {
      RunnValue *schema = runn_list_get (place.schemas, i);
      add_keys (self, place.document, runn_map_get (schema, "properties"), &site);
      if (runn_map_get (schema, "x-complete") != NULL)
        break;
    }
}

static void
add_value (RunnProposals *self, RunnValue *value, gboolean is_plain)
{
  if (runn_value_is_nothing (value) || runn_value_is (value, RUNN_VALUE_MAP) ||
      runn_value_is (value, RUNN_VALUE_LIST))
    return;
  g_autoptr (RunnValue) label = runn_value_to_text (value);
  RunnProposal *proposal =
      runn_proposals_add (self, RUNN_PROPOSAL_VALUE, runn_value_get_string (label), NULL);
  if (proposal == NULL || !is_plain)
    return;
  GString *text = g_string_new (NULL);
  runn_yaml_write_scalar (text, value);
  runn_proposal_set_text (proposal, g_string_free (text, FALSE));
}

static void
add_values (RunnProposals *self, RunnValue *schema, gboolean is_plain)
{
  RunnValue *listed = runn_map_get (schema, "enum") ?: runn_map_get (schema, "examples");
  if (has_type (schema, "boolean"))
    {
      add_value (self, runn_value_bool (TRUE), is_plain);
      add_value (self, runn_value_bool (FALSE), is_plain);
    }
  for (gsize i = 0; i < runn_count_parts (listed, RUNN_VALUE_LIST); i++)
    add_value (self, runn_list_get (listed, i), is_plain);
  add_value (self, runn_map_get (schema, "default"), is_plain);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static GPtrArray *
list_folder (RunnProposals *self, const char *folder)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  gboolean wants_hidden = self->inquiry->data[self->start] == '.';
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    if ((name[0] != '.' || wants_hidden) && runn_proposals_wants (self, name))
      g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_names);
  return names;
}

/* The path starts at self->start. @pattern is a regular expression for the names of files. */
static void
propose_files (RunnProposals *self, const char *pattern)
{
  g_autofree char *typed =
      g_strndup (self->inquiry->data + self->start, self->offset - self->start);
  char *name = strrchr (typed, '/') != NULL ? strrchr (typed, '/') + 1 : typed;
  self->start += name - typed;
  *name = '\0';
  g_autofree char *folder = runn_inquiry_resolve (self->inquiry, typed);
  if (folder == NULL)
    return;
  g_autoptr (GPtrArray) names = list_folder (self, folder);
  g_autoptr (GRegex) wanted = g_regex_new (pattern, G_REGEX_CASELESS, 0, NULL);
  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *path = g_build_filename (folder, names->pdata[i], NULL);
      g_autofree char *with_slash = g_strconcat (names->pdata[i], "/", NULL);
      RunnProposal *proposal = NULL;
      if (g_file_test (path, G_FILE_TEST_IS_DIR))
        proposal = runn_proposals_add (self, RUNN_PROPOSAL_FOLDER, with_slash, NULL);
      else if (g_regex_match (wanted, names->pdata[i], 0, NULL))
        runn_proposals_add (self, RUNN_PROPOSAL_FILE, names->pdata[i], NULL);
      if (proposal != NULL)
        proposal->continues = TRUE;
    }
}

#define YAML_FILES "\\.ya?ml(\\.template)?$"

static gboolean
propose_after_scheme (RunnProposals *self, const RunnSkimNode *node)
{
  static const char *const schemes[][2] = { { "json://", "\\.json(\\.template)?$" },
                                            { "yaml://", YAML_FILES },
                                            { "file://", "" } };
  gboolean is_var = runn_skim_has_key (self->inquiry->skim, node->parent, "vars");
  for (gsize i = 0; node->zone == RUNN_ZONE_TEMPLATE && i < G_N_ELEMENTS (schemes); i++)
    if (g_str_has_prefix (self->inquiry->data + self->start, schemes[i][0]))
      {
        self->start += strlen (schemes[i][0]);
        propose_files (self, schemes[i][1]);
        return TRUE;
      }
    else if (is_var && self->offset > self->start && !node->is_alone)
      {
        RunnProposal *proposal =
            runn_proposals_add (self, RUNN_PROPOSAL_VALUE, schemes[i][0], NULL);
        if (proposal != NULL)
          proposal->continues = TRUE;
      }
  return FALSE;
}

static void
propose_values (RunnProposals *self, const RunnSkimNode *node)
{
  const RunnSkim *skim = self->inquiry->skim;
  if (propose_after_scheme (self, node) || runn_skim_has_key (skim, node, "desc"))
    return;
  RunnPlace place = runn_place_find (self->inquiry, node);
  for (gsize i = 0; i < runn_value_get_length (place.schemas); i++)
    {
      RunnValue *schema = runn_list_get (place.schemas, i);
      if (g_strcmp0 (runn_map_get_string (schema, "format"), "file") != 0)
        {
          add_values (self, schema, node->scalar.style == RUNN_YAML_PLAIN);
          continue;
        }
      gboolean is_runbook = runn_skim_has_key (skim, node, "include") ||
                            runn_skim_has_key (skim, node, "path") ||
                            runn_skim_has_key (skim, node->parent, "needs");
      propose_files (self, is_runbook ? YAML_FILES : "");
      return;
    }
}

static void
propose_in_query (RunnProposals *self, RunnPlace place, RunnSpan pair)
{
  RunnValue *parameters = runn_map_get (runn_list_get (place.schemas, 0), "properties");
  const char *start = self->inquiry->data + pair.start;
  const char *equals = memchr (start, '=', self->offset - pair.start);
  self->start = equals != NULL ? pair.start + (equals - start) + 1 : pair.start;
  if (equals != NULL)
    {
      g_autofree char *name = g_strndup (start, equals - start);
      add_values (self, runn_map_get (parameters, name), FALSE);
      return;
    }
  for (gsize i = 0; i < runn_value_get_length (parameters); i++)
    {
      const char *name = runn_value_get_string (runn_map_get_key (parameters, i));
      RunnProposal *proposal =
          runn_proposals_add (self, RUNN_PROPOSAL_FIELD, name, runn_map_get_value (parameters, i));
      if (proposal == NULL || memchr (start, '=', pair.end - pair.start) != NULL)
        continue;
      runn_proposal_set_text (proposal, g_strconcat (name, "=", NULL));
      proposal->continues = TRUE;
    }
}

void
runn_propose_in_yaml (RunnProposals *self)
{
  gboolean is_key;
  const RunnSkimNode *node = runn_skim_find (self->inquiry->skim, self->offset, &is_key);
  if (node == NULL)
    return;
  RunnScalar scalar = is_key ? node->key : node->scalar;
  self->start = scalar.span.start;
  if (scalar.style == RUNN_YAML_LITERAL ||
      self->start < runn_layout_line_start (self->inquiry->data, self->offset))
    return;

  RunnSpan pair;
  RunnPlace query = runn_place_find_query (self->inquiry, node, self->offset, &pair);
  if (query.schemas != NULL)
    propose_in_query (self, query, pair);
  else if (is_key)
    propose_keys (self, (KeySite){ node->parent, node, .style = scalar.style });
  else if (node->is_alone)
    propose_keys (self, (KeySite){ node, .style = scalar.style });
  /* Below a key, a word is taken for another key; after a dash it may be either. */
  if (query.schemas == NULL && !is_key && (!node->is_alone || !node->has_key))
    propose_values (self, node);
}
