#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* Asks for the name of a file or folder that @folder does not have yet. */
typedef struct
{
  const char *heading;
  const char *verb;
  const char *folder;
  const char *suggestion;
  gboolean is_yaml; /* .yml is added to a name with no such ending */
} RunnNameQuestion;

void runn_ask_for_name_async (GtkWindow *parent,
                              const RunnNameQuestion *question,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
GFile *runn_ask_for_name_finish (GAsyncResult *result); /* NULL if cancelled */

G_END_DECLS
