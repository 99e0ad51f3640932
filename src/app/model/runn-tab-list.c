#include "config.h"

#include "runn-tab-list.h"

#include "runn-state.h"

#define VERSION 1
#define MAX_TABS 20 /* the last ones, and the one in front */

static void
tab_clear (gpointer tab)
{
  g_free (((RunnTab *) tab)->path);
}

GArray *
runn_tab_list_new (void)
{
  GArray *tabs = g_array_new (FALSE, FALSE, sizeof (RunnTab));
  g_array_set_clear_func (tabs, tab_clear);
  return tabs;
}

static char *
build_path (const char *directory)
{
  g_autofree char *name = g_compute_checksum_for_string (G_CHECKSUM_SHA256, directory, -1);
  return runn_state_build_path ("tabs", name);
}

static void
store_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  GStrv directory_and_text = data;
  g_autofree char *path = build_path (directory_and_text[0]);
  g_task_return_boolean (task, runn_state_write (path, directory_and_text[1], NULL));
}

void
runn_tab_list_store (const char *directory, GArray *tabs)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(ayuub)"));
  for (guint i = 0; i < tabs->len; i++)
    {
      const RunnTab *tab = &g_array_index (tabs, RunnTab, i);
      if (tab->is_in_front || i + MAX_TABS >= tabs->len)
        g_variant_builder_add (&list, "(^ayuub)", tab->path, tab->line, tab->column,
                               tab->is_in_front);
    }
  g_autoptr (GVariant) stored = g_variant_ref_sink (g_variant_new ("(ua(ayuub))", VERSION, &list));
  g_autofree char *text = g_variant_print (stored, FALSE);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);
  g_task_set_task_data (task, g_strdupv ((char *[]){ (char *) directory, text, NULL }),
                        (GDestroyNotify) g_strfreev);
  runn_state_queue (task, store_in_thread);
}

static void
load_in_thread (GTask *task, gpointer object, gpointer directory, GCancellable *cancellable)
{
  g_autofree char *path = build_path (directory);
  g_autofree char *text = NULL;
  g_autoptr (GVariant) stored = NULL;
  if (g_file_get_contents (path, &text, NULL, NULL))
    stored = g_variant_parse (G_VARIANT_TYPE ("(ua(ayuub))"), text, NULL, NULL, NULL);
  guint version = 0;
  g_autoptr (GVariantIter) list = NULL;
  if (stored != NULL)
    g_variant_get (stored, "(ua(ayuub))", &version, &list);

  GArray *tabs = runn_tab_list_new ();
  RunnTab tab;
  while (version == VERSION && g_variant_iter_next (list, "(^ayuub)", &tab.path, &tab.line,
                                                    &tab.column, &tab.is_in_front))
    if (g_path_is_absolute (tab.path) && g_file_test (tab.path, G_FILE_TEST_IS_REGULAR))
      g_array_append_val (tabs, tab);
    else
      tab_clear (&tab);
  g_task_return_pointer (task, tabs, (GDestroyNotify) g_array_unref);
}

void
runn_tab_list_load_async (const char *directory, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, user_data);
  g_task_set_task_data (task, g_strdup (directory), g_free);
  runn_state_queue (task, load_in_thread);
}

GArray *
runn_tab_list_load_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
