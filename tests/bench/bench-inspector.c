/* Frame times while the inspector opens, scrolls and searches very large replies:
 *
 *   ninja -C build tests/bench/bench-inspector
 *   tests/app/with-display build/tests/bench/bench-inspector -q
 *
 * A frame counts with all that the main thread has done since the one before it. */

#include "config.h"

#include "support.h"

#include <libsoup/soup.h>
#include <time.h>

#include "runn-rows.h"
#include "runn-session.h"

#define SCROLL_FRAMES 100

static struct
{
  GArray *busy;   /* milliseconds of the main thread's CPU time for each frame */
  double longest; /* milliseconds on the clock from one frame to the next */
  double last_busy;
  double last_time;
  double start_time;
} frames;

static GBytes *reply;
static guint port;

static double
read_clock (clockid_t clock)
{
  struct timespec now;
  clock_gettime (clock, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static gboolean
tick_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  double busy = read_clock (CLOCK_THREAD_CPUTIME_ID) - frames.last_busy;
  double now = read_clock (CLOCK_MONOTONIC);
  g_array_append_val (frames.busy, busy);
  frames.longest = MAX (frames.longest, now - frames.last_time);
  frames.last_busy += busy;
  frames.last_time = now;
  return G_SOURCE_CONTINUE;
}

static void
wait_for_frames (guint count)
{
  guint wanted = frames.busy->len + count;
  WAIT_UNTIL (frames.busy->len >= wanted);
}

static void
begin (void)
{
  g_array_set_size (frames.busy, 0);
  frames.longest = 0;
  frames.last_busy = read_clock (CLOCK_THREAD_CPUTIME_ID);
  frames.start_time = frames.last_time = read_clock (CLOCK_MONOTONIC);
}

static int
compare_doubles (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
report (const char *name)
{
  wait_for_frames (2);
  g_array_sort (frames.busy, compare_doubles);
  g_print ("%-16s %6.0f ms %4u frames   busy: median %5.1f, most %5.1f ms   longest gap %5.0f ms\n",
           name, frames.last_time - frames.start_time, frames.busy->len,
           g_array_index (frames.busy, double, frames.busy->len / 2),
           g_array_index (frames.busy, double, frames.busy->len - 1), frames.longest);
  begin ();
}

static GtkWidget *
find (GtkWidget *widget, GType type)
{
  if (!gtk_widget_get_mapped (widget))
    return NULL;
  GtkWidget *found = g_type_is_a (G_OBJECT_TYPE (widget), type) ? widget : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find (child, type);
  return found;
}

static void
searched_cb (gboolean *is_done, guint count)
{
  g_assert_cmpuint (count, ==, 1);
  *is_done = TRUE;
}

/* Each frame shows rows that the one before did not. */
static void
scroll_through (GtkWidget *rows)
{
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (rows));
  for (int i = SCROLL_FRAMES; i >= 0; i--)
    {
      gtk_adjustment_set_value (scroll, gtk_adjustment_get_upper (scroll) * i / SCROLL_FRAMES);
      wait_for_frames (1);
    }
}

static void
measure_view (GtkWidget *viewer, const char *name)
{
  g_autofree char *opening = g_strconcat (name, " open", NULL);
  g_autofree char *scrolling = g_strconcat (name, " scroll", NULL);
  g_autofree char *searching = g_strconcat (name, " search", NULL);
  GtkWidget *rows;
  WAIT_UNTIL ((rows = find (viewer, RUNN_TYPE_ROWS)) != NULL &&
              find (rows, GTK_TYPE_LABEL) != NULL);
  report (opening);

  scroll_through (rows);
  report (scrolling);

  gboolean is_done = FALSE;
  gulong handler = g_signal_connect_swapped (rows, "searched", G_CALLBACK (searched_cb), &is_done);
  runn_rows_search (RUNN_ROWS (rows), "the very end", 0);
  WAIT_UNTIL (is_done);
  g_signal_handler_disconnect (rows, handler);
  report (searching);
}

static void
run (Desk *desk, const char *runbook)
{
  desk_write (desk, "a.yml", runbook);
  desk_open (desk);
  desk_select (desk, "a.yml:get");
  desk_document (desk);
  gtk_widget_add_tick_callback (GTK_WIDGET (desk->window), tick_cb, NULL, NULL);
  wait_for_frames (30);

  begin ();
  desk_run (desk, "run");
}

static void
measure (Desk *desk, GString *body_take, const char *const *views)
{
  g_autofree char *runbook = g_strdup_printf (
      "runners: {req: 'http://127.0.0.1:%u'}\nvars: {key: item-number-7}\nsecrets: [vars.key]\n"
      "steps:\n  get: {req: {/: {get: {}}}}\n",
      port);
  g_print ("%.0f MB\n", (double) body_take->len / 1e6);
  g_clear_pointer (&reply, g_bytes_unref);
  reply = g_string_free_to_bytes (body_take);
  run (desk, runbook);
  WAIT_UNTIL (desk_shows ("SHA-256"));
  GtkWidget *viewer = find (GTK_WIDGET (desk->window), g_type_from_name ("RunnViewer"));
  g_autoptr (GtkSelectionModel) pages =
      gtk_stack_get_pages (GTK_STACK (find (viewer, GTK_TYPE_STACK)));
  for (guint i = 0; views[i] != NULL; i++)
    {
      gtk_selection_model_select_item (pages, i, TRUE);
      measure_view (viewer, views[i]);
    }
}

static void
measure_json (Desk *desk, gconstpointer unused)
{
  GString *body = g_string_new ("[");
  for (guint i = 0; body->len < 50000000; i++)
    g_string_append_printf (
        body, "{\"id\":%u,\"name\":\"item-number-%u\",\"tags\":[\"a\",\"b\"],\"price\":9.5},", i,
        i);
  measure (desk, g_string_append (body, "{\"name\":\"the very end\"}]"),
           (const char *[]){ "tree", "text", "raw", NULL });
}

static void
measure_line (Desk *desk, gconstpointer unused)
{
  GString *body = g_string_new ("\"");
  for (guint i = 0; body->len < 5000000; i++)
    g_string_append_printf (body, "word%u-é", i);
  measure (desk, g_string_append (body, "the very end\""), (const char *[]){ "raw", NULL });
}

static void
measure_rounds (Desk *desk, gconstpointer unused)
{
  run (desk, "steps:\n  get: {loop: 10000, bind: {n: i}}\n");
  desk_activate (desk, "bottom-page::timeline");
  desk_activate (desk, "inspect::rounds");
  WAIT_UNTIL (desk_shows ("Rounds"));
  report ("10,000 rounds");
  scroll_through (find (desk_widget ("RunnInspector"), RUNN_TYPE_ROWS));
  report ("rounds scroll");
}

static void
measure_pause (Desk *desk, gconstpointer unused)
{
  run (desk, "steps:\n  get: {loop: 10000, bind: {n: i}}\n");
  RunnProject *project = desk_project (desk);
  runn_breakpoints_set (runn_session_get_breakpoints (runn_project_get_session (project)),
                        desk_selected (desk), "i == 9000");
  wait_for_frames (10);
  begin ();
  desk_activate (desk, "run");
  WAIT_UNTIL (runn_run_model_takes_commands (runn_project_get_run (project)));
  wait_for_frames (30);
  report ("pause at 9,000");
}

static void
measure_table (Desk *desk, gconstpointer unused)
{
  run (
      desk,
      "runners: {db: 'sqlite://:memory:'}\nsteps:\n  get:\n    db:\n      query: >\n"
      "        WITH RECURSIVE n(a) AS (SELECT 1 UNION ALL SELECT a + 1 FROM n LIMIT 10000)\n"
      "        SELECT a, a * 2 b, a * 3 c, 'x' || a d, 'y' || a e, 'z' || a f, -a g, 0 h FROM n\n");
  WAIT_UNTIL (desk_shows ("10000 rows"));
  report ("table open");
  scroll_through (desk_widget ("RunnValueTable"));
  report ("table scroll");
}

static void
answer_cb (SoupServer *server,
           SoupServerMessage *message,
           const char *path,
           GHashTable *query,
           gpointer user_data)
{
  soup_server_message_set_status (message, SOUP_STATUS_OK, NULL);
  soup_message_headers_set_content_type (soup_server_message_get_response_headers (message),
                                         "application/json", NULL);
  soup_message_body_append_bytes (soup_server_message_get_response_body (message), reply);
}

int
main (int argc, char **argv)
{
  desk_init (&argc, &argv);
  frames.busy = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (SoupServer) server = soup_server_new (NULL, NULL);
  soup_server_add_handler (server, NULL, answer_cb, NULL, NULL);
  g_assert_true (soup_server_listen_local (server, 0, SOUP_SERVER_LISTEN_IPV4_ONLY, NULL));
  GSList *uris = soup_server_get_uris (server);
  port = g_uri_get_port (uris->data);
  g_slist_free_full (uris, (GDestroyNotify) g_uri_unref);
  desk_add_test ("/json", measure_json);
  desk_add_test ("/line", measure_line);
  desk_add_test ("/rounds", measure_rounds);
  desk_add_test ("/pause", measure_pause);
  desk_add_test ("/table", measure_table);
  return desk_run_tests ();
}
