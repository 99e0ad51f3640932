#include "config.h"

#include "runn-console-line.h"
#include "runn-folder-settings.h"
#include "shop.h"

#define CONSOLE "Expression, step or assignment"
#define WATCH "Add a watch"

static void
enter (const char *placeholder, const char *line)
{
  gtk_editable_set_text (desk_entry (placeholder), line);
  g_signal_emit_by_name (desk_entry (placeholder), "activate");
}

static void
press (GtkEditable *entry, guint key)
{
  g_autoptr (GListModel) controllers =
      gtk_widget_observe_controllers (gtk_widget_get_parent (GTK_WIDGET (entry)));
  gboolean is_handled = FALSE;
  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);
      if (GTK_IS_EVENT_CONTROLLER_KEY (controller))
        g_signal_emit_by_name (controller, "key-pressed", key, 0, 0, &is_handled);
    }
  g_assert_true (is_handled);
}

static Shop *
pause_before_last (Desk *desk)
{
  Shop *shop = shop_new ();
  shop_write (shop, desk, "a.yml",
              "vars: {way: first}\n"
              "steps:\n"
              "  one: {req: {/one: {get: {}}}, bind: {total: 1000 + 1}}\n"
              "  two: {req: {/two: {get: {}}}, bind: {total: total + 1000}}\n"
              "  last: {req: {'/{{ vars.way }}': {get: {}}}}\n");
  desk_open (desk);
  desk_select (desk, "a.yml:last");
  desk_activate (desk, "run-to-here");
  desk_await_pause (desk, "a.yml:last");
  desk_activate (desk, "bottom-page::console");
  return shop;
}

static void
test_lines (void)
{
  static const struct
  {
    const char *line;
    RunnLineKind kind;
  } cases[] = {
    { "a == 1", RUNN_LINE_EXPRESSION },        { "a != 1", RUNN_LINE_EXPRESSION },
    { "a ? b : c", RUNN_LINE_EXPRESSION },     { "{a: 1}", RUNN_LINE_EXPRESSION },
    { "let a = 1; a", RUNN_LINE_EXPRESSION },  { "db: {query: x = 1}", RUNN_LINE_STEP },
    { "vars.é=a == 1", RUNN_LINE_ASSIGNMENT },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = NULL;
      g_autofree char *expression = NULL;
      g_assert_cmpint (runn_console_line_read (cases[i].line, &name, &expression), ==,
                       cases[i].kind);
    }
}

static void
test_evaluates_at_the_selection (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = pause_before_last (desk);
  enter (CONSOLE, "total * 2");
  WAIT_UNTIL (desk_shows ("4002") && desk_shows ("at the pause"));
  desk_select (desk, "a.yml:one");
  enter (CONSOLE, "{sum: total * 3}");
  WAIT_UNTIL (desk_shows ("3003") && desk_shows ("after one"));
  desk_click ("JSON");
  WAIT_UNTIL (desk_shows ("\"sum\": 3003"));

  press (desk_entry (CONSOLE), GDK_KEY_Up);
  press (desk_entry (CONSOLE), GDK_KEY_Up);
  g_assert_cmpstr (gtk_editable_get_text (desk_entry (CONSOLE)), ==, "total * 2");
}

static void
test_step_and_assignment (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = pause_before_last (desk);
  enter (CONSOLE, "req: {'/at{{ total }}': {get: {}}}");
  desk_await_pause (desk, "a.yml:last");
  assert_status (desk, "a.yml:Console", PASSED);
  enter (CONSOLE, "steps = 1");
  WAIT_UNTIL (desk_shows ("only a bound name"));
  enter (CONSOLE, "vars.way = 'sec' + 'ond'");
  WAIT_UNTIL (desk_shows ("\"second\""));
  desk_activate (desk, "continue");
  desk_await_pause (desk, "");
  g_assert_cmpstr (shop_get_log (shop), ==, "/one /two /at2001 /second ");

  desk_activate (desk, "clean-up");
  desk_await_end (desk);
  assert_status (desk, "a.yml", PASSED);
  enter (CONSOLE, "vars.way = 1");
  WAIT_UNTIL (desk_shows ("needs a paused run"));
}

static void
test_watches (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = pause_before_last (desk);
  enter (WATCH, "total * 4");
  WAIT_UNTIL (desk_shows ("8004"));
  desk_select (desk, "a.yml:one");
  WAIT_UNTIL (desk_shows ("4004") && !desk_shows ("8004"));
  g_autoptr (GVariant) kept = runn_folder_setting_dup (runn_window_get_settings (desk->window),
                                                       "folder-watches", desk->directory);
  g_assert_cmpuint (g_variant_n_children (kept), ==, 1);
}

static void
test_completion (Desk *desk, gconstpointer unused)
{
  g_autoptr (Shop) shop = pause_before_last (desk);
  GtkEditable *entry = desk_entry (CONSOLE);
  gtk_editable_set_text (entry, "'é' + steps.one.res.body.c");
  gtk_editable_insert_text (entry, "o", -1, &(int){ 26 });
  WAIT_UNTIL (desk_shows ("count"));
  press (entry, GDK_KEY_Tab);
  g_assert_cmpstr (gtk_editable_get_text (entry), ==, "'é' + steps.one.res.body.count");
}

static void
test_later_secrets (Desk *desk, gconstpointer unused)
{
  desk_write (desk, "a.yml",
              "secrets: [token]\n"
              "steps:\n"
              "  make: {bind: {word: \"'open-' + 'sesame'\"}}\n"
              "  name: {bind: {token: word}}\n");
  desk_open (desk);
  desk_select (desk, "a.yml:name");
  desk_activate (desk, "run-to-here");
  desk_await_pause (desk, "a.yml:name");
  desk_activate (desk, "bottom-page::console");
  enter (CONSOLE, "word");
  WAIT_UNTIL (desk_shows ("open-sesame"));
  desk_activate (desk, "step-over");
  WAIT_UNTIL (!desk_holds ("open-sesame"));
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  g_test_add_func ("/console/lines", test_lines);
  desk_add_test ("/console/evaluates-at-the-selection", test_evaluates_at_the_selection);
  desk_add_test ("/console/step-and-assignment", test_step_and_assignment);
  desk_add_test ("/console/watches", test_watches);
  desk_add_test ("/console/completion", test_completion);
  desk_add_test ("/console/later-secrets", test_later_secrets);
  return desk_run_tests ();
}
