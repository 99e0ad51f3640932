#include "config.h"

#include "runn-attach-commands.h"

#include "runn-error.h"
#include "runn-excerpt.h"
#include "runn-inspection.h"
#include "runn-json.h"
#include "runn-plain.h"
#include "runn-table.h"

#define SHORT_ID 7

typedef struct
{
  RunnBook *book;
  const RunnStep *step;
  char id[SHORT_ID + 1];
} Place;

typedef struct
{
  const char *name;
  const char *letter;
  const char *arguments;
  const char *summary;
  void (*answer) (RunnAttachState *self, const char *arguments, GString *out, GError **error);
  RunnDebugAction action; /* if there is no answer */
} Command;

static void
place_free (gpointer data)
{
  runn_book_unref (((Place *) data)->book);
  g_free (data);
}

void
runn_attach_state_init (RunnAttachState *self, RunnPlan *plan, RunnLoader *loader)
{
  *self = (RunnAttachState){ .plan = plan,
                             .loader = loader,
                             .breakpoints = g_ptr_array_new_with_free_func (place_free) };
}

void
runn_attach_state_clear (RunnAttachState *self)
{
  g_clear_pointer (&self->pause, runn_event_unref);
  g_ptr_array_unref (self->breakpoints);
}

static Place
get_current_place (RunnAttachState *self)
{
  const RunnTrail *trail = runn_event_get_trail (self->pause);
  Place place = { .book = trail->book, .step = trail->step };
  while (trail->parent != NULL)
    trail = trail->parent;
  g_strlcpy (place.id, trail->root_id, sizeof place.id);
  return place;
}

static char *
dup_shown (RunnAttachState *self, const char *text)
{
  g_autofree char *masked =
      runn_mask_text (runn_event_get_mask (self->pause), text, RUNN_MASK_AS_STARS);
  return runn_plain_dup (masked, RUNN_PLAIN_LINE);
}

char *
runn_attach_dup_prompt (RunnAttachState *self)
{
  Place place = get_current_place (self);
  g_autofree char *key = dup_shown (self, runn_value_get_string (place.step->key));
  return g_strdup_printf ("%s[%s]> ", place.id, key);
}

/* By file and key, so that a breakpoint outlasts the reloading of its runbook. */
gboolean
runn_attach_is_at_breakpoint (RunnAttachState *self)
{
  Place here = get_current_place (self);
  for (guint i = 0; i < self->breakpoints->len; i++)
    {
      const Place *place = self->breakpoints->pdata[i];
      if (g_str_equal (place->book->file, here.book->file) &&
          place->book->is_inline == here.book->is_inline &&
          runn_value_equal (place->step->key, here.step->key))
        return TRUE;
    }
  return FALSE;
}

static gboolean
refuse (GError **error, const char *fault, const char *subject)
{
  g_set_error (error, RUNN_ERROR, RUNN_ERROR_INVALID, "%s%s", fault, subject);
  return FALSE;
}

static gboolean
find_book (RunnAttachState *self, const char *prefix, Place *place, GError **error)
{
  const RunnPlanEntry *found = NULL;
  for (guint i = 0; i < self->plan->entries->len; i++)
    {
      const RunnPlanEntry *entry = self->plan->entries->pdata[i];
      if (!g_str_has_prefix (entry->id, prefix))
        continue;
      if (found != NULL && found->book != entry->book)
        return refuse (error, "unable to identify runbook: ", prefix);
      found = entry;
    }
  if (found == NULL)
    return refuse (error, "runbook not found: ", prefix);
  place->book = found->book;
  g_strlcpy (place->id, found->id, sizeof place->id);
  return TRUE;
}

/* Nothing, `id`, `id:step` or `:step`. */
static gboolean
find_place (RunnAttachState *self, const char *text, Place *place, GError **error)
{
  const char *colon = strchrnul (text, ':');
  const char *key = *colon != '\0' && colon[1] != '\0' ? colon + 1 : "0";
  g_autofree char *prefix = g_strndup (text, colon - text);
  guint64 index = G_MAXUINT64;

  *place = get_current_place (self);
  if (*text == '\0')
    return TRUE;
  if (*prefix != '\0' && !find_book (self, prefix, place, error))
    return FALSE;

  GPtrArray *steps = place->book->steps;
  g_ascii_string_to_unsigned (key, 10, 0, G_MAXUINT, &index, NULL);
  for (guint i = 0; i < steps->len; i++)
    if (g_str_equal (runn_value_get_string (((RunnStep *) steps->pdata[i])->key), key))
      index = i;
  if (index >= steps->len)
    return refuse (error, "step not found: ", key);
  place->step = steps->pdata[index];
  return TRUE;
}

static void
answer_break (RunnAttachState *self, const char *arguments, GString *out, GError **error)
{
  Place place;
  if (!find_place (self, arguments, &place, error))
    return;
  runn_book_ref (place.book);
  g_ptr_array_add (self->breakpoints, g_memdup2 (&place, sizeof place));
}

static void
answer_list (RunnAttachState *self, const char *arguments, GString *out, GError **error)
{
  Place place;
  if (find_place (self, arguments, &place, error))
    runn_excerpt_append (out, "", place.step->text, place.step->span, place.step->span.start,
                         runn_event_get_mask (self->pause), FALSE);
}

static void
answer_print (RunnAttachState *self, const char *arguments, GString *out, GError **error)
{
  g_autoptr (RunnEvaluation) result =
      runn_event_evaluate (self->pause, arguments, self->loader, RUNN_MASK_AS_STARS);
  if (result->value == NULL)
    refuse (error, result->error, "");
  else
    runn_json_write (out, result->value, RUNN_JSON_INDENT, NULL);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static GPtrArray *
list_names (RunnAttachState *self)
{
  static const char *const others[] = { "current", "env", "included", "previous", "runn", "steps" };
  g_autoptr (RunnValue) variables = runn_event_dup_variables (self->pause, RUNN_MASK_AS_STARS);
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  for (gsize i = 0; i < runn_value_get_length (variables); i++)
    g_ptr_array_add (names, g_strdup (runn_value_get_string (runn_map_get_key (variables, i))));
  for (gsize i = runn_event_get_pause (self->pause) != RUNN_PAUSE_FAILURE;
       i < G_N_ELEMENTS (others); i++)
    g_ptr_array_add (names, g_strdup (others[i]));
  g_ptr_array_sort (names, compare_names);
  return names;
}

static void
append_breakpoints (RunnAttachState *self, GString *out)
{
  g_autoptr (RunnTable) table = runn_table_new ("rll");
  runn_table_add_row (table, (const char *[]){ "Num", "ID", "Step" });
  for (guint i = 0; i < self->breakpoints->len; i++)
    {
      const Place *place = self->breakpoints->pdata[i];
      g_autofree char *number = g_strdup_printf ("%u", i + 1);
      g_autofree char *key = dup_shown (self, runn_value_get_string (place->step->key));
      runn_table_add_row (table, (const char *[]){ number, place->id, key });
    }
  runn_table_append (table, out, TRUE);
}

static void
answer_info (RunnAttachState *self, const char *arguments, GString *out, GError **error)
{
  g_autoptr (GPtrArray) names = list_names (self);
  if (g_str_has_prefix ("breakpoints", arguments))
    append_breakpoints (self, out);
  else if (g_str_has_prefix ("variables", arguments))
    for (guint i = 0; i < names->len; i++)
      g_string_append_printf (out, "%s\n", (char *) names->pdata[i]);
  else
    refuse (error, "unknown args ", arguments);
}

static void
answer_help (RunnAttachState *self, const char *arguments, GString *out, GError **error);

/* clang-format off */
static const Command commands[] = {
  { "next", "n", "", "Run this step and stop at the next, also inside an include", NULL, RUNN_DEBUG_STEP_NEXT },
  { "continue", "c", "", "Run to a breakpoint or a failure", NULL, RUNN_DEBUG_CONTINUE },
  { "retry", "r", "", "Run the failed step again, with the files as they are now saved", NULL, RUNN_DEBUG_RETRY },
  { "skip", "s", "", "Count this step as skipped, and stop at the next", NULL, RUNN_DEBUG_SKIP },
  { "quit", "q", "", "Skip all that is left, but for deferred steps", NULL, RUNN_DEBUG_QUIT },
  { "print", "p", "EXPRESSION", "Show a value, with secrets masked", answer_print, 0 },
  { "break", "b", "ID|ID:STEP|:STEP", "Stop before that step", answer_break, 0 },
  { "list", "l", "[ID|ID:STEP|:STEP]", "Show the text of this or that step", answer_list, 0 },
  { "info", "i", "breakpoints|variables", "List them", answer_info, 0 },
  { "help", "h", "", "Show this", answer_help, 0 },
};
/* clang-format on */

static void
answer_help (RunnAttachState *self, const char *arguments, GString *out, GError **error)
{
  g_autoptr (RunnTable) table = runn_table_new ("ll");
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *usage = g_strdup_printf ("%s, %s %s", commands[i].letter, commands[i].name,
                                                commands[i].arguments);
      runn_table_add_row (table, (const char *[]){ usage, commands[i].summary });
    }
  runn_table_append (table, out, FALSE);
}

gboolean
runn_attach_obey (RunnAttachState *self,
                  const char *line,
                  RunnDebugAction *action,
                  GString *out,
                  GError **error)
{
  g_autofree char *name = g_strndup (line, strcspn (line, " \t"));
  const char *arguments = line + strlen (name) + strspn (line + strlen (name), " \t");
  const Command *command = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (name, commands[i].name) || g_str_equal (name, commands[i].letter))
      command = &commands[i];
  if (command == NULL)
    return refuse (error, "unknown command ", line);
  if (*arguments == '\0' && *command->arguments != '\0' && *command->arguments != '[')
    return refuse (error, "args required", "");
  if (*arguments != '\0' && *command->arguments == '\0')
    return refuse (error, "unknown args ", arguments);

  *action = command->action;
  if (command->answer != NULL)
    command->answer (self, arguments, out, error);
  return command->answer == NULL;
}

static void
offer (RunnAttachState *self,
       GStrvBuilder *lines,
       const Command *command,
       const char *start,
       const char *rest)
{
  g_autofree char *shown = dup_shown (self, rest);
  g_autofree char *in_full = g_strconcat (command->name, " ", start, shown, NULL);
  g_autofree char *in_short = g_strconcat (command->letter, " ", start, shown, NULL);
  g_strv_builder_add_many (lines, in_full, in_short, NULL);
}

static void
offer_expressions (RunnAttachState *self, GStrvBuilder *lines, const Command *command)
{
  g_autoptr (GPtrArray) names = list_names (self);
  g_autoptr (RunnValue) variables = runn_event_dup_variables (self->pause, RUNN_MASK_AS_STARS);
  RunnValue *vars = runn_map_get (variables, "vars");

  for (guint i = 0; i < names->len; i++)
    offer (self, lines, command, "", names->pdata[i]);
  for (gsize i = 0; runn_value_is (vars, RUNN_VALUE_MAP) && i < runn_value_get_length (vars); i++)
    offer (self, lines, command, "vars.", runn_value_get_string (runn_map_get_key (vars, i)));
}

GStrv
runn_attach_dup_completions (RunnAttachState *self)
{
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();
  const RunnBook *book = get_current_place (self).book;

  for (const Command *command = commands; command < commands + G_N_ELEMENTS (commands); command++)
    {
      g_autofree char *word =
          g_strconcat (command->name, *command->arguments != '\0' ? " " : "", NULL);
      gboolean takes_step = command->answer == answer_break || command->answer == answer_list;
      gboolean takes_name = command->answer == answer_print;

      g_strv_builder_add (lines, word);
      if (takes_name)
        offer_expressions (self, lines, command);
      for (guint i = 0;
           (takes_step || (takes_name && book->has_named_steps)) && i < book->steps->len; i++)
        offer (self, lines, command, takes_step ? ":" : "steps.",
               runn_value_get_string (((RunnStep *) book->steps->pdata[i])->key));
      if (command->answer != answer_info)
        continue;
      offer (self, lines, command, "", "breakpoints");
      offer (self, lines, command, "", "variables");
    }
  return g_strv_builder_end (lines);
}
