/* On valid YAML the skim must agree with the parser. The conformance cases supply the runbooks. */

#include "config.h"

#include "runn-highlight.h"
#include "runn-outline.h"
#include "runn-skim.h"

static gboolean
is_same (const RunnSkim *skim, const RunnSkimNode *node, const RunnYamlNode *parsed)
{
  if (node->alias != NULL || runn_skim_get (skim, node, "<<") != NULL)
    {
      g_autoptr (RunnValue) value = runn_skim_dup_value (skim, node, NULL);
      return runn_value_get_kind (value) == runn_value_get_kind (parsed->value) &&
             (parsed->kind == RUNN_YAML_SCALAR || runn_value_get_length (value) == parsed->length);
    }
  if (node->kind == RUNN_YAML_SCALAR && parsed->kind == RUNN_YAML_SCALAR)
    {
      g_autofree char *text = runn_skim_dup_text (skim, node->scalar, NULL);
      g_autoptr (RunnValue) value = runn_skim_dup_value (skim, node, NULL);
      gboolean is_approximate = strpbrk (text, "\n\\") != NULL ||
                                node->scalar.style == RUNN_YAML_LITERAL ||
                                skim->data[parsed->span.start] == '!';
      return is_approximate || runn_value_equal (value, parsed->value);
    }
  guint count = 0;
  for (const RunnSkimNode *inner = node->first; inner != NULL; inner = inner->next, count++)
    if (count == parsed->length || !is_same (skim, inner, parsed->children[count]))
      return FALSE;
  return node->kind == parsed->kind && count == parsed->length;
}

static gboolean
is_highlighted (GArray *highlights, RunnSpan span)
{
  for (guint i = 0; i < highlights->len; i++)
    if (g_array_index (highlights, RunnHighlight, i).span.start < span.end &&
        g_array_index (highlights, RunnHighlight, i).span.end > span.start)
      return TRUE;
  return FALSE;
}

static gboolean
check_runbook (const GString *source)
{
  g_autoptr (GBytes) bytes = g_bytes_new (source->str, source->len);
  g_autoptr (RunnText) text = runn_text_new ("book.yml", bytes);
  g_autoptr (RunnYaml) yaml = runn_yaml_read (text, NULL, NULL, NULL);
  if (yaml == NULL)
    return FALSE;
  g_autoptr (RunnSkim) skim = runn_skim_new (runn_text_get_data (text));
  if (!is_same (skim, skim->root, runn_yaml_get_root (yaml)))
    g_test_fail_printf ("the skim differs on: %s", source->str);

  g_autoptr (RunnOutline) outline = runn_outline_new (yaml);
  g_autoptr (GArray) highlights = runn_highlight (text, (RunnSpan){ 0, G_MAXUINT });
  for (guint i = 0; i < outline->sites->len; i++)
    {
      const RunnSite *site = &g_array_index (outline->sites, RunnSite, i);
      if (site->role != RUNN_SITE_BIND_TARGET && runn_expr_check (site->expr, NULL, NULL) &&
          !is_highlighted (highlights, site->span))
        g_test_fail_printf ("`%s` is not highlighted in: %s", runn_expr_get_source (site->expr),
                            source->str);
    }
  return TRUE;
}

static void
test_agrees (void)
{
  const char *folder = g_test_get_filename (G_TEST_DIST, "conformance", "cases", NULL);
  g_autoptr (GRegex) file = g_regex_new ("^--- \\S+\\.yml\\n(.*?)(?=^(--- |--> |=== )|\\z)",
                                         G_REGEX_MULTILINE | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  guint count = 0;
  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *cases = NULL;
      g_autoptr (GMatchInfo) match = NULL;
      if (!g_file_get_contents (path, &cases, NULL, NULL))
        continue;
      for (g_regex_match (file, cases, 0, &match); g_match_info_matches (match);
           g_match_info_next (match, NULL))
        {
          g_autofree char *runbook = g_match_info_fetch (match, 1);
          g_autoptr (GString) source = g_string_new (runbook);
          count += check_runbook (source);
          g_string_replace (g_string_prepend (source, "\xef\xbb\xbf"), "\n", "\r\n", 0);
          count += check_runbook (source);
        }
    }
  g_assert_cmpuint (count, >, 100);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/skim/agrees-with-the-parser", test_agrees);
  return g_test_run ();
}
