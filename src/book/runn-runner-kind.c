#include "config.h"

#include "runn-runner-kind.h"

#include "runn-book-private.h"
#include "runn-error.h"
#include "runn-spelling.h"

void
runn_notes_add (RunnNotes *self, RunnSpan span, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  GError *warning = g_error_new_valist (RUNN_ERROR, RUNN_ERROR_INVALID, format, arguments);
  va_end (arguments);
  runn_error_place (&warning, self->text, span);
  g_ptr_array_add (self->warnings, warning);
}

void
runn_notes_check_keys (RunnNotes *self,
                       const RunnYamlNode *map,
                       const char *const *known,
                       const char *owner)
{
  for (guint i = 0; map != NULL && map->kind == RUNN_YAML_MAP && i < map->length; i++)
    {
      const char *key = runn_value_get_string (map->keys[i]->value);
      if (g_strv_contains (known, key) || strstr (key, "{{") != NULL)
        continue;

      const char *meant = runn_spelling_suggest (key, known);
      g_autofree char *advice = NULL;
      if (g_strv_contains (runn_step_keys, key))
        advice = g_strdup ("it belongs to the step, so indent it less");
      else if (meant != NULL)
        advice = g_strdup_printf ("did you mean `%s`?", meant);
      else
        {
          g_autofree char *keys = g_strjoinv (", ", (GStrv) known);
          advice = g_strconcat ("the keys are ", keys, NULL);
        }
      runn_notes_add (self, map->keys[i]->span, "`%s` is ignored in %s; %s", key, owner, advice);
    }
}

const RunnRunnerKind *
runn_runner_kind_detect (const RunnRunnerKind *const *kinds, RunnValue *definition)
{
  while (*kinds != NULL && ((*kinds)->detect == NULL || !(*kinds)->detect (definition)))
    kinds++;
  return *kinds;
}

const RunnRunnerKind *
runn_runner_kind_for_step_key (const RunnRunnerKind *const *kinds, const char *key)
{
  while (*kinds != NULL && g_strcmp0 ((*kinds)->step_key, key) != 0)
    kinds++;
  return *kinds;
}

const RunnRunnerKind *
runn_runner_kind_guess (const RunnRunnerKind *const *kinds, RunnValue *arguments)
{
  while (*kinds != NULL && ((*kinds)->recognizes == NULL || !(*kinds)->recognizes (arguments)))
    kinds++;
  return *kinds;
}
