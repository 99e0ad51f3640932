#include "config.h"

#include "runn-secret-entry.h"

#define DOT "•"

static GString *
get_secret (gpointer entry)
{
  return g_object_get_data (entry, "secret");
}

static gssize
find_byte (GString *secret, glong position)
{
  return g_utf8_offset_to_pointer (secret->str, position) - secret->str;
}

/* Stops the signal, since the accessibility bus hears it too. */
static void
insert_cb (GtkEditable *editable, const char *text, int length, int *position, GtkEntry *entry)
{
  GString *secret = get_secret (entry);
  glong present = g_utf8_strlen (secret->str, -1);
  g_autoptr (GString) dots = g_string_new (NULL);
  for (glong count = g_utf8_strlen (text, length); count > 0; count--)
    g_string_append (dots, DOT);
  if (*position < 0 || *position > present)
    *position = (int) present;
  g_string_insert_len (secret, find_byte (secret, *position), text, length);

  g_signal_handlers_block_by_func (editable, insert_cb, entry);
  gtk_editable_insert_text (editable, dots->str, (int) dots->len, position);
  g_signal_handlers_unblock_by_func (editable, insert_cb, entry);
  g_signal_stop_emission_by_name (editable, "insert-text");
}

static void
deleted_cb (GtkEntry *entry, guint position, guint count)
{
  GString *secret = get_secret (entry);
  gssize start = find_byte (secret, position);
  g_string_erase (secret, start, find_byte (secret, position + count) - start);
}

static void
secret_free (gpointer secret)
{
  g_string_free (secret, TRUE);
}

GtkWidget *
runn_secret_entry_new (void)
{
  GtkEntry *entry =
      g_object_new (GTK_TYPE_ENTRY, "visibility", FALSE, "enable-undo", FALSE, "input-purpose",
                    GTK_INPUT_PURPOSE_PASSWORD, "truncate-multiline", TRUE, NULL);
  g_object_set_data_full (G_OBJECT (entry), "secret", g_string_new (NULL), secret_free);
  g_signal_connect (gtk_editable_get_delegate (GTK_EDITABLE (entry)), "insert-text",
                    G_CALLBACK (insert_cb), entry);
  g_signal_connect_object (gtk_entry_get_buffer (entry), "deleted-text", G_CALLBACK (deleted_cb),
                           entry, G_CONNECT_SWAPPED);
  return GTK_WIDGET (entry);
}

const char *
runn_secret_entry_get_secret (GtkEntry *entry)
{
  return get_secret (entry)->str;
}
