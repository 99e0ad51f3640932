/* Types into a long runbook, and prints how long each key takes to reach a painted frame. */

#include "config.h"

#include "support.h"

#include "runn-actions.h"

#define STEP_COUNT 500 /* of ten lines */
#define KEY_INTERVAL_US 80000
#define PAUSE_US 1300000
#define TYPED " && len(steps.s1.res.body.items) > vars.limit"

static guint frame_count;
static gint64 frame_time;

static void
painted_cb (void)
{
  frame_count++;
  frame_time = g_get_monotonic_time ();
}

/* Gives the longest that the main loop was held up meanwhile, in its thread's processor time. */
static double
rest (gint64 duration)
{
  double longest = 0;
  for (gint64 end = g_get_monotonic_time () + duration; g_get_monotonic_time () < end;)
    {
      struct timespec before, after;
      clock_gettime (CLOCK_THREAD_CPUTIME_ID, &before);
      g_main_context_iteration (NULL, TRUE);
      clock_gettime (CLOCK_THREAD_CPUTIME_ID, &after);
      longest = MAX (longest, (double) (after.tv_sec - before.tv_sec) * 1e3 +
                                  (double) (after.tv_nsec - before.tv_nsec) / 1e6);
    }
  return longest;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
write_runbook (Desk *desk)
{
  g_autoptr (GString) text =
      g_string_new ("runners:\n  req: http://127.0.0.1\nvars:\n  limit: 3\nsteps:\n");
  for (guint i = 0; i < STEP_COUNT; i++)
    g_string_append_printf (
        text,
        "  s%u:\n    desc: Order %u\n    req:\n      /orders/{{ vars.limit }}:\n"
        "        post:\n          body:\n            application/json:\n"
        "              count: '{{ vars.limit + 1 }}'\n              name: tea\n"
        "    test: current.res.status == 201\n",
        i, i);
  desk_write (desk, "long.yml", text->str);
}

static void
measure (Desk *desk, gconstpointer unused)
{
  write_runbook (desk);
  desk_open (desk);
  desk_select (desk, "long.yml:Order 250");
  GtkTextBuffer *buffer = runn_document_get_buffer (desk_document (desk));
  GtkWidget *view = GTK_WIDGET (runn_editor_page_get_view (runn_actions_get_page (desk->window)));
  GtkTextIter at;
  gtk_text_buffer_get_iter_at_mark (buffer, &at, gtk_text_buffer_get_insert (buffer));
  gtk_text_iter_forward_search (&at, "== 201", 0, NULL, &at, NULL);
  gtk_text_buffer_place_cursor (buffer, &at);
  gtk_widget_grab_focus (view);
  rest ((gint64) 4 * PAUSE_US);
  g_signal_connect (gtk_widget_get_frame_clock (view), "after-paint", painted_cb, NULL);

  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (double));
  double longest = 0;
  for (const char *key = TYPED TYPED; *key != '\0'; key++)
    {
      gint64 start = g_get_monotonic_time ();
      frame_count = 0;
      gtk_text_buffer_insert_interactive_at_cursor (buffer, key, 1, TRUE);
      WAIT_UNTIL (frame_count > 0);
      double elapsed = (double) (frame_time - start) / 1000;
      g_array_append_val (times, elapsed);
      double held = rest (*key == '.' ? PAUSE_US : KEY_INTERVAL_US);
      longest = MAX (longest, held);
    }
  g_array_sort (times, compare_times);
  g_print ("key to frame: median %.1f ms, 95%% %.1f ms; longest work between keys %.1f ms\n",
           g_array_index (times, double, times->len / 2),
           g_array_index (times, double, times->len * 95 / 100), longest);
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  desk_add_test ("/typing-speed", measure);
  return desk_run_tests ();
}
