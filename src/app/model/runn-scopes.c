#include "config.h"

#include "runn-scopes.h"

#define KEY "folder-scopes"

static const struct
{
  RunnScopes scope;
  const char *name;
} known[] = {
  { RUNN_SCOPE_READ_PARENT, "read:parent" },
  { RUNN_SCOPE_RUN_EXEC, "run:exec" },
};

RunnScopes
runn_scopes_load (GSettings *settings, const char *directory)
{
  g_autoptr (GVariant) folders = g_settings_get_value (settings, KEY);
  g_autofree char *uri = g_filename_to_uri (directory, NULL, NULL);
  g_auto (GStrv) names = NULL;
  RunnScopes scopes = 0;
  if (g_variant_lookup (folders, uri, "^as", &names))
    for (char **name = names; *name != NULL; name++)
      runn_scopes_apply (&scopes, *name, NULL);
  return scopes;
}

void
runn_scopes_store (GSettings *settings, const char *directory, RunnScopes scopes)
{
  g_autofree char *uri = g_filename_to_uri (directory, NULL, NULL);
  g_autoptr (GVariant) old = g_settings_get_value (settings, KEY);
  GVariantBuilder folders = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a{sas}"));
  for (gsize i = 0; i < g_variant_n_children (old); i++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (old, i);
      const char *other;
      g_variant_get_child (entry, 0, "&s", &other);
      if (!g_str_equal (other, uri))
        g_variant_builder_add_value (&folders, entry);
    }

  const char *names[G_N_ELEMENTS (known) + 1] = { NULL };
  gsize count = 0;
  for (gsize i = 0; i < G_N_ELEMENTS (known); i++)
    if (scopes & known[i].scope)
      names[count++] = known[i].name;
  if (count > 0)
    g_variant_builder_add (&folders, "{s^as}", uri, names);
  g_settings_set_value (settings, KEY, g_variant_builder_end (&folders));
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
