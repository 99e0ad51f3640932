/* Compares with the real replies of a run, which do not leave this file: a token is masked once a
 * request has used it, and that is just when it matters. */

#include "config.h"

#include "runn-import-private.h"

#include "runn-event-private.h"

static gboolean
names_secret (const RunnImportReference *reference, GPtrArray *events)
{
  for (guint i = 0; i < events->len; i++)
    {
      const RunnEvent *event = events->pdata[i];
      g_autofree char *masked =
          event ? runn_mask_text (event->mask, reference->expression, RUNN_MASK_AS_STARS) : NULL;
      if (masked != NULL && !g_str_equal (masked, reference->expression))
        return TRUE;
    }
  return FALSE;
}

GPtrArray *
runn_import_find_references_in_run (RunnImport *self, const RunnYamlNode *steps, GPtrArray *events)
{
  g_autoptr (GHashTable) links = runn_links_new ();
  for (guint i = 0; i < events->len; i++)
    {
      const RunnEvent *event = events->pdata[i];
      g_autoptr (RunnValue) record =
          event ? runn_vault_get (event->vault, event->exchange.record, 1) : NULL;
      const char *key =
          steps->kind == RUNN_YAML_MAP ? runn_value_get_string (steps->keys[i]->value) : NULL;
      if (record != NULL)
        runn_links_add_step (links, key, i, record);
    }
  runn_import_set_links (self, links);

  /* A reply may have a secret for a key. */
  for (guint i = self->references->len; i > 0; i--)
    if (names_secret (self->references->pdata[i - 1], events))
      g_ptr_array_remove_index (self->references, i - 1);
  return self->references;
}
