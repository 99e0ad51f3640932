#include "config.h"

#include "runn-definition.h"

#include "runn-layout.h"
#include "runn-references.h"

void
runn_definition_free (RunnDefinition *self)
{
  g_free (self->path);
  g_free (self);
}

static RunnDefinition *
definition_new (char *path_take, RunnSpan span)
{
  return g_memdup2 (&(RunnDefinition){ path_take, span }, sizeof (RunnDefinition));
}

/* A name can be bound many times: the last time before @offset counts, or else the first. */
static RunnDefinition *
find_name (const RunnOutline *outline, guint offset)
{
  g_autoptr (GArray) references = runn_references_find (outline, offset);
  const RunnReference *found = NULL;
  for (guint i = 0; i < references->len; i++)
    {
      const RunnReference *reference = &g_array_index (references, RunnReference, i);
      if (reference->form == RUNN_REFERENCE_DEFINITION &&
          (found == NULL || reference->span.start <= offset))
        found = reference;
    }
  return found != NULL ? definition_new (NULL, found->span) : NULL;
}

static gboolean
holds (const RunnYamlNode *node, guint offset)
{
  return node != NULL && node->span.start <= offset && offset <= node->span.end;
}

/* The string at @offset, and the list or map that has it. */
static const RunnYamlNode *
find_string (const RunnYamlNode *node, guint offset, const RunnYamlNode **parent)
{
  for (guint i = 0; !node->is_alias && i < node->length; i++)
    if (holds (node->children[i], offset))
      {
        *parent = node;
        return find_string (node->children[i], offset, parent);
      }
  return !node->is_alias && runn_value_is (node->value, RUNN_VALUE_STRING) ? node : NULL;
}

static void
find_last_anchor (const char *data, const RunnYamlNode *node, RunnSpan alias, RunnSpan *found)
{
  if (node->is_alias || node->span.start > alias.start)
    return;
  RunnSpan anchor = runn_layout_get_properties (data, node).anchor;
  if (anchor.end - anchor.start == alias.end - alias.start && anchor.start >= found->start &&
      memcmp (data + anchor.start + 1, data + alias.start + 1, alias.end - alias.start - 1) == 0)
    *found = anchor;
  for (guint i = 0; i < node->length; i++)
    if (runn_layout_is_written (data, node, i))
      find_last_anchor (data, node->children[i], alias, found);
}

/* The aliases after `<<` are no nodes, so an alias is looked for in the text. */
static RunnDefinition *
find_anchor (RunnYaml *yaml, guint offset)
{
  static const char delimiters[] = " \t\r\n,[]{}";
  const char *data = runn_text_get_data (runn_yaml_get_text (yaml));
  while (offset > 0 && strchr (delimiters, data[offset - 1]) == NULL)
    offset--;
  RunnSpan anchor = { 0 };
  if (data[offset] == '*')
    find_last_anchor (data, runn_yaml_get_root (yaml),
                      (RunnSpan){ offset, offset + strcspn (data + offset, delimiters) }, &anchor);
  return anchor.end > 0 ? definition_new (NULL, anchor) : NULL;
}

static gboolean
is_runner_path (const RunnYamlNode *runners, const RunnYamlNode *string)
{
  for (guint i = 0; runners != NULL && i < runners->length; i++)
    if (runn_yaml_node_get (runners->children[i], "path") == string)
      return TRUE;
  return FALSE;
}

static RunnDefinition *
find_file (const RunnOutline *outline, const RunnYamlNode *string, const RunnYamlNode *parent)
{
  int step;
  const RunnOutlineBook *book = runn_outline_find_book (outline, string->span.start, &step);
  const RunnYamlNode *include =
      step >= 0 ? runn_yaml_node_get (book->steps->children[step], "include") : NULL;
  const RunnYamlNode *included = runn_yaml_node_get (include, "path");
  const char *path = runn_value_get_string (string->value);
  if (g_str_has_prefix (path, "json://") || g_str_has_prefix (path, "yaml://") ||
      g_str_has_prefix (path, "file://"))
    path += strlen ("json://");
  else if (string != include && string != included &&
           parent != runn_yaml_node_get (book->node, "needs") &&
           !is_runner_path (runn_yaml_node_get (book->node, "runners"), string))
    return NULL;
  if (strstr (path, "://") != NULL || strpbrk (path, "*{") != NULL)
    return NULL;

  const char *own_path = runn_text_get_path (runn_yaml_get_text (outline->yaml));
  g_autofree char *absolute =
      g_canonicalize_filename (own_path != NULL ? own_path : "untitled", NULL);
  g_autofree char *folder = g_path_get_dirname (absolute);
  /* The files of an include's `vars` lie beside the included runbook. */
  if (included != NULL && parent == runn_yaml_node_get (include, "vars") &&
      runn_value_is (included->value, RUNN_VALUE_STRING))
    {
      g_autofree char *child =
          g_canonicalize_filename (runn_value_get_string (included->value), folder);
      g_free (folder);
      folder = g_path_get_dirname (child);
    }
  return definition_new (g_canonicalize_filename (path, folder), (RunnSpan){ 0 });
}

RunnDefinition *
runn_definition_find (const RunnOutline *outline, guint offset)
{
  offset = MIN (offset, runn_text_get_length (runn_yaml_get_text (outline->yaml)));
  RunnDefinition *name = find_name (outline, offset);
  if (name != NULL)
    return name;
  const RunnYamlNode *parent = NULL;
  const RunnYamlNode *string = find_string (runn_yaml_get_root (outline->yaml), offset, &parent);
  return string != NULL && parent != NULL ? find_file (outline, string, parent)
                                          : find_anchor (outline->yaml, offset);
}
