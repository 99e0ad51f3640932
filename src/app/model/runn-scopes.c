#include "config.h"

#include "runn-scopes.h"

#include "runn-folder-settings.h"

#define KEY "folder-scopes"

static const struct
{
  RunnScopes scope;
  const char *name;
} known[] = {
  { RUNN_SCOPE_READ_PARENT, "read:parent" },
  { RUNN_SCOPE_READ_REMOTE, "read:remote" },
  { RUNN_SCOPE_RUN_EXEC, "run:exec" },
};

RunnScopes
runn_scopes_load (GSettings *settings, const char *directory)
{
  g_autoptr (GVariant) granted = runn_folder_setting_dup (settings, KEY, directory);
  g_autofree const char **names = g_variant_get_strv (granted, NULL);
  RunnScopes scopes = 0;
  for (const char **name = names; *name != NULL; name++)
    runn_scopes_apply (&scopes, *name, NULL);
  return scopes;
}

void
runn_scopes_store (GSettings *settings, const char *directory, RunnScopes scopes)
{
  const char *names[G_N_ELEMENTS (known) + 1] = { NULL };
  gsize count = 0;
  for (gsize i = 0; i < G_N_ELEMENTS (known); i++)
    if (scopes & known[i].scope)
      names[count++] = known[i].name;
  runn_folder_setting_set (settings, KEY, directory, g_variant_new_strv (names, -1));
}

RunnScopes
runn_scopes_find_in_text (const char *message)
{
  RunnScopes scopes = 0;
  for (gsize i = 0; i < G_N_ELEMENTS (known); i++)
    if (strstr (message, known[i].name) != NULL)
      scopes |= known[i].scope;
  return scopes;
}
