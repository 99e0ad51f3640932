#include "config.h"

#include "support.h"

#include "runn-change-gutter.h"

#define RUNBOOK "steps:\n  one:\n    test: true\n  two:\n    test: true\n"
#define GIT "git -c user.name=test -c user.email=test@example.com -c init.defaultBranch=main "

static void
open_repository (Desk *desk, const char *contents)
{
  desk_write (desk, "sub/a.yml", contents);
  desk_sh (desk, GIT "init -q; git add .; " GIT "commit -qm first");
  desk_open (desk);
  desk_select (desk, "sub/a.yml");
  WAIT_UNTIL (g_action_group_get_action_enabled (G_ACTION_GROUP (desk->window), "show-changes"));
}

/* As the gutter draws them: "old line,count>new line,count" for each. */
static gboolean
has_marks (Desk *desk, const char *expected)
{
  const RunnHeadDiff *diff = runn_change_gutter_get_diff (desk_widget ("RunnChangeGutter"));
  if (diff == NULL || diff->text != runn_document_get_text (desk_document (desk)))
    return FALSE;
  g_autoptr (GString) marks = g_string_new (NULL);
  for (guint i = 0; i < diff->hunks->len; i++)
    {
      const RunnHunk *hunk = &g_array_index (diff->hunks, RunnHunk, i);
      g_string_append_printf (marks, "%s%u,%u>%u,%u", i > 0 ? " " : "", hunk->old_line,
                              hunk->old_count, hunk->new_line, hunk->new_count);
    }
  return g_str_equal (marks->str, expected);
}

static void
test_follows_git (Desk *desk, gconstpointer unused)
{
  open_repository (desk, RUNBOOK);
  desk_type (desk, "one:", " # mine");
  WAIT_UNTIL (has_marks (desk, "2,1>2,1"));
  g_assert_false (desk_holds ("Modified"));
  desk_activate (desk, "save");
  WAIT_UNTIL (desk_holds ("Modified") && desk_holds ("Holds changes"));
  desk_write (desk, "new.yml", RUNBOOK);
  WAIT_UNTIL (desk_holds ("Untracked"));
  desk_sh (desk, "git add .");
  WAIT_UNTIL (desk_holds ("Added"));

  desk_sh (desk, GIT "commit -qm second");
  WAIT_UNTIL (has_marks (desk, "") && !desk_holds ("Modified") && !desk_holds ("Holds changes"));
  desk_sh (desk, "git branch second; git reset -q --soft HEAD~");
  WAIT_UNTIL (has_marks (desk, "2,1>2,1") && desk_holds ("Modified"));
  desk_sh (desk, "git checkout -qf main");
  WAIT_UNTIL (desk_has_text (desk_document (desk), RUNBOOK) && has_marks (desk, ""));

  desk_type (desk, "two:", " # unsaved");
  desk_sh (desk, "git checkout -q second");
  WAIT_UNTIL (runn_document_get_state (desk_document (desk)) == RUNN_DOCUMENT_CONFLICT);
  WAIT_UNTIL (has_marks (desk, "2,1>2,1 4,1>4,1"));
}

static void
test_reverts_a_hunk (Desk *desk, gconstpointer unused)
{
  open_repository (desk, "# a\r\n# b\r\n# c\r\n# d\r\n");
  const char *edited = "# a\r\n# new\r\n# b\r\n# d\r\n";
  desk_write (desk, "sub/a.yml", edited);
  RunnDocument *document = desk_document (desk);
  WAIT_UNTIL (has_marks (desk, "2,0>2,1 3,1>4,0"));
  runn_project_show_place (desk_project (desk), runn_document_get_path (document), 1, 1);
  desk_activate (desk, "revert-change");
  WAIT_UNTIL (desk_shows ("on a changed line"));

  runn_project_show_place (desk_project (desk), runn_document_get_path (document), 4, 1);
  desk_activate (desk, "revert-change");
  WAIT_UNTIL (desk_has_text (document, "# a\r\n# new\r\n# b\r\n# c\r\n# d\r\n"));
  gtk_text_buffer_undo (runn_document_get_buffer (document));
  g_assert_true (desk_has_text (document, edited));
}

static void
test_shows_a_masked_diff (Desk *desk, gconstpointer unused)
{
  open_repository (desk, "vars:\n  key: old-sesame\nsecrets: [vars.key]\n" RUNBOOK);
  desk_type (desk, "old-", "new-");
  desk_type (desk, "one:", " # mine");
  desk_activate (desk, "show-changes");
  WAIT_UNTIL (desk_shows ("-  one:\n+  one: # mine\n"));
  g_assert_true (desk_shows ("-  key: •") && desk_shows ("+  key: •"));
  g_assert_false (desk_holds ("sesame"));
}

static void
test_masks_a_broken_side (Desk *desk, gconstpointer unused)
{
  open_repository (desk, "vars:\n  key: old-sesame\nsecrets: [vars.key]\n" RUNBOOK);
  desk_type (desk, "old-", "new-");
  desk_type (desk, "[vars.key]", "]");
  desk_activate (desk, "show-changes");
  WAIT_UNTIL (desk_shows ("+  key: "));
  g_assert_false (desk_holds ("sesame"));
}

/* Git quotes the start of an earlier line in a hunk's heading. */
static void
test_masks_secrets_from_afar (Desk *desk, gconstpointer unused)
{
  g_autofree char *text = g_strdup_printf (
      "secrets: [vars.key]\nvars: {key: sesame%0100d}\n\n\n\n# far-sesame\n" RUNBOOK, 0);
  desk_write (desk, "far.yml", "vars:\n  key: far-sesame\nsecrets: [vars.key]\n" RUNBOOK);
  open_repository (desk, text);
  desk_type (desk, "one:", " # mine");
  desk_activate (desk, "show-changes");
  WAIT_UNTIL (desk_shows ("+  one: # mine\n"));
  g_assert_false (desk_holds ("sesame"));
}

static void
test_is_silent_until_there_is_a_repository (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml", RUNBOOK);
  desk_open (desk);
  desk_select (desk, "a.yml");
  desk_type (desk, "one:", " # mine");
  desk_run (desk, "run");
  g_assert_false (
      g_action_group_get_action_enabled (G_ACTION_GROUP (desk->window), "show-changes"));
  g_assert_false (desk_holds ("Untracked"));

  desk_sh (desk, GIT "init -q");
  WAIT_UNTIL (desk_holds ("Untracked"));
  desk_activate (desk, "show-changes");
  WAIT_UNTIL (desk_shows ("not in the last commit"));
  desk_sh (desk, "rm -rf .git");
  WAIT_UNTIL (!desk_holds ("Untracked"));
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  desk_add_test ("/changes/follows-git", test_follows_git);
  desk_add_test ("/changes/reverts-a-hunk", test_reverts_a_hunk);
  desk_add_test ("/changes/shows-a-masked-diff", test_shows_a_masked_diff);
  desk_add_test ("/changes/masks-a-broken-side", test_masks_a_broken_side);
  desk_add_test ("/changes/masks-secrets-from-afar", test_masks_secrets_from_afar);
  desk_add_test ("/changes/is-silent-until-there-is-a-repository",
                 test_is_silent_until_there_is_a_repository);
  return desk_run_tests ();
}
