/* Completion, hover and semantic tokens. */

#include "config.h"

#include "runn-lsp.h"

#include "runn-highlight.h"
#include "runn-hover.h"
#include "runn-schema.h"

#define FORMAT_PLAIN 1
#define FORMAT_SNIPPET 2

static RunnValue *
get_capability (const RunnLspRequest *request, const char *pointer)
{
  return request->capabilities != NULL ? runn_json_pointer_get (request->capabilities, pointer)
                                       : NULL;
}

/* Clients indent the lines of a snippet, but not those of plain text. */
static RunnValue *
write_insertion (const RunnProposal *proposal, gboolean is_snippet)
{
  if (!is_snippet)
    return runn_value_new_string (proposal->text, (gssize) strcspn (proposal->text, "\n"));
  if (proposal->snippet != NULL)
    return runn_lsp_string (proposal->snippet);
  GString *snippet = g_string_new (proposal->text);
  g_string_replace (snippet, "\\", "\\\\", 0);
  g_string_replace (snippet, "$", "\\$", 0);
  return runn_value_new_from_gstring (snippet);
}

static RunnValue *
describe_proposal (RunnLspDocument *document,
                   const RunnProposal *proposal,
                   guint rank,
                   gboolean takes_snippets)
{
  static const int kinds[] = {
    [RUNN_PROPOSAL_KEY] = 10,  [RUNN_PROPOSAL_VALUE] = 12,   [RUNN_PROPOSAL_RUNNER] = 9,
    [RUNN_PROPOSAL_FILE] = 17, [RUNN_PROPOSAL_FOLDER] = 19,  [RUNN_PROPOSAL_VARIABLE] = 6,
    [RUNN_PROPOSAL_FIELD] = 5, [RUNN_PROPOSAL_FUNCTION] = 3, [RUNN_PROPOSAL_KEYWORD] = 14,
  };
  gboolean is_snippet =
      takes_snippets && (proposal->snippet != NULL || strchr (proposal->text, '\n') != NULL);
  gboolean replaces_dot = proposal->kind == RUNN_PROPOSAL_FIELD &&
                          runn_text_get_data (document->text)[proposal->span.start] == '.';
  return runn_lsp_object (
      "label", runn_lsp_string (proposal->label), "kind",
      runn_value_new_integer (kinds[proposal->kind]), "detail", runn_lsp_string (proposal->detail),
      "documentation", runn_lsp_string (proposal->description), "sortText",
      runn_value_new_printf ("%04u", rank), "filterText",
      replaces_dot ? runn_value_new_printf (".%s", proposal->label) : NULL, "insertTextFormat",
      runn_value_new_integer (is_snippet ? FORMAT_SNIPPET : FORMAT_PLAIN), "textEdit",
      runn_lsp_object ("range", runn_lsp_write_range (document, proposal->span), "newText",
                       write_insertion (proposal, is_snippet)));
}

RunnValue *
runn_lsp_complete (const RunnLspRequest *request, GError **error)
{
  gboolean takes_snippets = runn_value_is_true (
      get_capability (request, "/textDocument/completion/completionItem/snippetSupport"));
  g_autoptr (GPtrArray) proposals = runn_complete (request->document->text, request->offset, NULL);
  g_auto (RunnBuilder) items = RUNN_BUILDER_INIT;
  for (guint i = 0; i < proposals->len; i++)
    runn_builder_add (
        &items, describe_proposal (request->document, proposals->pdata[i], i, takes_snippets));
  return runn_lsp_object ("isIncomplete", runn_value_bool (TRUE), "items",
                          runn_builder_end_list (&items));
}

static void
append_code (GString *out, const char *language, const char *code, gboolean is_markdown)
{
  if (is_markdown)
    g_string_append_printf (out, "````%s\n%s\n````", language, code);
  else
    g_string_append (out, code);
}

static void
append_prose (GString *out, const char *text, gboolean is_markdown)
{
  gboolean is_in_code = FALSE;
  for (const char *at = text; *at != '\0'; at++)
    {
      if (*at == '`')
        is_in_code = !is_in_code && strchr (at + 1, '`') != NULL;
      if (is_markdown && !is_in_code && strchr ("\\*_[<#", *at) != NULL)
        g_string_append_c (out, '\\');
      g_string_append_c (out, *at);
    }
}

static gboolean
takes_markdown (const RunnLspRequest *request)
{
  g_autoptr (RunnValue) markdown = runn_lsp_string ("markdown");
  RunnValue *preferred = get_capability (request, "/textDocument/hover/contentFormat/0");
  return preferred != NULL && runn_value_equal (preferred, markdown);
}

RunnValue *
runn_lsp_hover (const RunnLspRequest *request, GError **error)
{
  g_autoptr (RunnHover) hover = runn_hover_find (request->document->text, request->offset, NULL);
  if (hover == NULL)
    return NULL;
  gboolean is_markdown = takes_markdown (request);
  GString *text = g_string_new (NULL);
  append_code (text, "text", hover->heading, is_markdown);
  if (hover->description != NULL)
    append_prose (g_string_append (text, "\n\n"), hover->description, is_markdown);
  if (hover->value != NULL)
    append_code (g_string_append (text, "\n\n"), "json", hover->value, is_markdown);
  return runn_lsp_object (
      "range", runn_lsp_write_range (request->document, hover->span), "contents",
      runn_lsp_object ("kind", runn_lsp_string (is_markdown ? "markdown" : "plaintext"), "value",
                       runn_value_new_from_gstring (text)));
}

RunnValue *
runn_lsp_describe_tokens (void)
{
  static const char *const types[RUNN_N_HIGHLIGHTS] = {
    [RUNN_HIGHLIGHT_DELIMITER] = "macro",     [RUNN_HIGHLIGHT_KEYWORD] = "keyword",
    [RUNN_HIGHLIGHT_CONSTANT] = "enumMember", [RUNN_HIGHLIGHT_NUMBER] = "number",
    [RUNN_HIGHLIGHT_STRING] = "string",       [RUNN_HIGHLIGHT_OPERATOR] = "operator",
    [RUNN_HIGHLIGHT_FUNCTION] = "function",   [RUNN_HIGHLIGHT_BUILTIN] = "namespace",
    [RUNN_HIGHLIGHT_VARIABLE] = "variable",   [RUNN_HIGHLIGHT_PROPERTY] = "property",
    [RUNN_HIGHLIGHT_COMMENT] = "comment",
  };
  g_auto (RunnBuilder) names = RUNN_BUILDER_INIT;
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    runn_builder_add (&names, runn_lsp_string (types[i]));
  return runn_lsp_object ("tokenTypes", runn_builder_end_list (&names), "tokenModifiers",
                          runn_value_empty_list ());
}

RunnValue *
runn_lsp_list_tokens (const RunnLspRequest *request, GError **error)
{
  RunnLspDocument *document = request->document;
  RunnValue *range = runn_map_get (request->parameters, "range");
  g_autoptr (GArray) highlights =
      runn_highlight (document->text, range != NULL ? runn_lsp_read_range (document, range)
                                                    : (RunnSpan){ 0, G_MAXUINT });
  g_auto (RunnBuilder) data = RUNN_BUILDER_INIT;
  for (guint i = 0, last_line = 0; i < highlights->len; i++)
    {
      const RunnHighlight *token = &g_array_index (highlights, RunnHighlight, i);
      guint line;
      guint advance;
      runn_text_locate (document->text, token->span.start, &line, NULL);
      if (i > 0 && --line == last_line)
        advance =
            runn_lsp_count_units (document, (RunnSpan){ token[-1].span.start, token->span.start });
      else
        runn_lsp_locate (document, token->span.start, &line, &advance);
      guint numbers[] = { line - last_line, advance, runn_lsp_count_units (document, token->span),
                          token->class, 0 };
      for (gsize j = 0; j < G_N_ELEMENTS (numbers); j++)
        runn_builder_add (&data, runn_value_new_integer (numbers[j]));
      last_line = line;
    }
  return runn_lsp_object ("data", runn_builder_end_list (&data));
}
