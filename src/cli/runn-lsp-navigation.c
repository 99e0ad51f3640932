/* Definitions, references, renaming and symbols. */

#include "config.h"

#include "runn-lsp.h"

#include "runn-definition.h"
#include "runn-refactor.h"
#include "runn-references.h"
#include "runn-skim.h"

#define SYMBOL_MODULE 2
#define SYMBOL_FUNCTION 12
#define SYMBOL_VARIABLE 13
#define SYMBOL_KEY 20

static RunnOutline *
read_outline (const RunnLspRequest *request, GError **error)
{
  g_autoptr (RunnYaml) yaml = runn_yaml_read (request->document->text, NULL, NULL, error);
  return yaml != NULL ? runn_outline_new (yaml) : NULL;
}

static RunnValue *
write_location (RunnLspDocument *document, const char *uri, RunnSpan span)
{
  return runn_lsp_object ("uri", runn_lsp_string (uri), "range",
                          runn_lsp_write_range (document, span));
}

RunnValue *
runn_lsp_find_definition (const RunnLspRequest *request, GError **error)
{
  g_autoptr (RunnOutline) outline = read_outline (request, NULL);
  g_autoptr (RunnDefinition) found =
      outline != NULL ? runn_definition_find (outline, request->offset) : NULL;
  if (found == NULL)
    return NULL;
  g_autofree char *uri = found->path != NULL ? g_filename_to_uri (found->path, NULL, NULL) : NULL;
  return write_location (request->document, uri ?: request->document->uri, found->span);
}

RunnValue *
runn_lsp_find_references (const RunnLspRequest *request, GError **error)
{
  g_autoptr (RunnOutline) outline = read_outline (request, NULL);
  if (outline == NULL)
    return NULL;
  gboolean wants_definitions = runn_value_is_true (
      runn_map_get (runn_map_get (request->parameters, "context"), "includeDeclaration"));
  g_autoptr (GArray) references = runn_references_find (outline, request->offset);
  g_auto (RunnBuilder) locations = RUNN_BUILDER_INIT;
  for (guint i = 0; i < references->len; i++)
    {
      const RunnReference *reference = &g_array_index (references, RunnReference, i);
      if (wants_definitions || reference->form != RUNN_REFERENCE_DEFINITION)
        runn_builder_add (&locations, write_location (request->document, request->document->uri,
                                                      reference->span));
    }
  return runn_builder_end_list (&locations);
}

RunnValue *
runn_lsp_prepare_rename (const RunnLspRequest *request, GError **error)
{
  g_autoptr (RunnOutline) outline = read_outline (request, error);
  if (outline == NULL)
    return NULL;
  g_autoptr (GArray) references = runn_references_collect (outline);
  const RunnReference *found = runn_references_find_at (references, request->offset);
  if (found == NULL || found->name == NULL || found->form > RUNN_REFERENCE_NAME)
    return NULL;
  return runn_lsp_object ("range", runn_lsp_write_range (request->document, found->span),
                          "placeholder", runn_lsp_string (found->name));
}

RunnValue *
runn_lsp_rename (const RunnLspRequest *request, GError **error)
{
  g_autoptr (RunnYaml) yaml = runn_yaml_read (request->document->text, NULL, NULL, error);
  const char *name = runn_map_get_string (request->parameters, "newName") ?: "";
  g_autoptr (RunnEdit) edit =
      yaml != NULL ? runn_refactor_rename (yaml, request->offset, name, error) : NULL;
  return edit != NULL ? runn_lsp_write_edit (request->document, edit) : NULL;
}

/* From the first to the last key or scalar of @node and all within it; empty if there is none. */
static RunnSpan
measure (const RunnSkimNode *node)
{
  RunnSpan whole = node->has_key ? node->key.span : node->scalar.span;
  whole.end = MAX (whole.end, node->scalar.span.end);
  for (const RunnSkimNode *inner = node->first; inner != NULL; inner = inner->next)
    {
      RunnSpan part = measure (inner);
      whole = (RunnSpan){ whole.end > 0 ? whole.start : part.start, MAX (whole.end, part.end) };
    }
  return whole;
}

static RunnValue *list_symbols (RunnLspDocument *document,
                                const RunnSkim *skim,
                                const RunnSkimNode *parent,
                                int kind);

static RunnValue *
list_inner_symbols (RunnLspDocument *document, const RunnSkim *skim, const RunnSkimNode *node)
{
  if (node->zone == RUNN_ZONE_STEP)
    {
      const RunnSkimNode *steps =
          runn_skim_get (skim, runn_skim_get (skim, node, "include"), "steps");
      /* What an alias or a merge brings in stands elsewhere. */
      return steps != NULL && steps->parent->parent == node
                 ? list_symbols (document, skim, steps, SYMBOL_FUNCTION)
                 : NULL;
    }
  if (node->depth != 1)
    return NULL;
  if (node->zone == RUNN_ZONE_STEPS)
    return list_symbols (document, skim, node, SYMBOL_FUNCTION);
  if (runn_skim_has_key (skim, node, "vars"))
    return list_symbols (document, skim, node, SYMBOL_VARIABLE);
  return runn_skim_has_key (skim, node, "runners") || runn_skim_has_key (skim, node, "needs")
             ? list_symbols (document, skim, node, SYMBOL_MODULE)
             : NULL;
}

static RunnValue *
list_symbols (RunnLspDocument *document, const RunnSkim *skim, const RunnSkimNode *parent, int kind)
{
  g_auto (RunnBuilder) symbols = RUNN_BUILDER_INIT;
  for (const RunnSkimNode *node = parent->first; node != NULL; node = node->next)
    {
      RunnSpan whole = measure (node);
      g_autofree char *name = node->has_key ? runn_skim_dup_text (skim, node->key, NULL)
                                            : g_strdup_printf ("[%u]", node->index);
      if (whole.end == 0 || *g_strstrip (name) == '\0')
        continue;
      const RunnSkimNode *desc =
          node->zone == RUNN_ZONE_STEP ? runn_skim_get (skim, node, "desc") : NULL;
      g_autofree char *detail = desc != NULL ? runn_skim_dup_text (skim, desc->scalar, NULL) : NULL;
      RunnSpan own = node->has_key ? node->key.span : (RunnSpan){ whole.start, whole.start };
      runn_builder_add (&symbols,
                        runn_lsp_object ("name", runn_lsp_string (name), "detail",
                                         runn_lsp_string (detail), "kind",
                                         runn_value_new_integer (kind), "range",
                                         runn_lsp_write_range (document, whole), "selectionRange",
                                         runn_lsp_write_range (document, own), "children",
                                         list_inner_symbols (document, skim, node)));
    }
  return runn_builder_end_list (&symbols);
}

RunnValue *
runn_lsp_list_symbols (const RunnLspRequest *request, GError **error)
{
  g_autoptr (RunnSkim) skim = runn_skim_new (runn_text_get_data (request->document->text));
  return list_symbols (request->document, skim, skim->root, SYMBOL_KEY);
}
