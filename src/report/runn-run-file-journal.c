#include "config.h"

#include "runn-run-file-journal.h"

#include "runn-run-file-codec.h"
#include "runn-vault.h"

#define CHUNK_SIZE ((gsize) 240 * 1024)
#define MEMORY_BUDGET ((gsize) 4 * 1024 * 1024)

struct _RunnJournal
{
  RunnVault *vault;
  GPtrArray *tickets;
  GString *chunk;
};

RunnJournal *
runn_journal_new (void)
{
  RunnJournal *self = g_new (RunnJournal, 1);
  self->vault = runn_vault_new (MEMORY_BUDGET);
  self->tickets = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_value_unref);
  self->chunk = g_string_new (NULL);
  return self;
}

void
runn_journal_free (RunnJournal *self)
{
  g_string_free (self->chunk, TRUE);
  g_ptr_array_unref (self->tickets);
  runn_vault_unref (self->vault);
  g_free (self);
}

static void
end_chunk (RunnJournal *self)
{
  g_autoptr (RunnValue) chunk = runn_value_new_from_gstring (self->chunk);
  self->chunk = g_string_new (NULL);
  g_ptr_array_add (self->tickets, runn_vault_put (self->vault, chunk));
}

void
runn_journal_add (RunnJournal *self, RunnRunTable table, RunnValue *row_take)
{
  g_string_append_c (self->chunk, (char) table);
  runn_codec_write (self->chunk, row_take);
  runn_value_unref (row_take);
  if (self->chunk->len >= CHUNK_SIZE)
    end_chunk (self);
}

gboolean
runn_journal_replay (RunnJournal *self,
                     void (*take) (RunnRunTable table, RunnValue *row, gpointer user_data),
                     gpointer user_data)
{
  end_chunk (self);
  for (guint i = 0; i < self->tickets->len; i++)
    {
      g_autoptr (RunnValue) chunk = runn_vault_get (self->vault, self->tickets->pdata[i], 0);
      if (runn_value_is_nothing (chunk))
        return FALSE;
      for (RunnDecoder decoder = runn_decoder_for (chunk); decoder.at < decoder.end;)
        {
          RunnRunTable table = *decoder.at++;
          g_autoptr (RunnValue) row = runn_decoder_read (&decoder);
          take (table, row, user_data);
        }
    }
  return TRUE;
}
