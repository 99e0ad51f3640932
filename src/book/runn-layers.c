#include "config.h"

#include "runn-book-private.h"

#include "runn-vars.h"

static gboolean
add_steps (RunnBook *book, const RunnBook *from, GHashTable *keys, GError **error)
{
  for (guint i = 0; i < from->steps->len; i++)
    {
      RunnStep *step =
          runn_book_keep (book, g_memdup2 (from->steps->pdata[i], sizeof (RunnStep)), g_free);
      step->index = book->steps->len;
      if (!book->has_named_steps)
        step->key = runn_book_keep_value (book, runn_value_new_printf ("%u", step->index));
      if (from->has_named_steps != book->has_named_steps)
        return runn_set_error_at (error, RUNN_ERROR_INVALID, step->text, step->span,
                                  "these steps must be a %s, as in %s",
                                  book->has_named_steps ? "map" : "list", book->path);
      if (!g_hash_table_add (keys, (char *) runn_value_get_string (step->key)))
        return runn_set_error_at (error, RUNN_ERROR_INVALID, step->text, step->span,
                                  "a layer and %s both have a step `%s`", book->path,
                                  runn_value_get_string (step->key));
      g_ptr_array_add (book->steps, step);
    }
  return TRUE;
}

static void
add_runners (RunnBook *book, const RunnBook *from)
{
  for (guint i = 0; i < from->runners->len; i++)
    {
      RunnRunnerDefinition *runner = from->runners->pdata[i];
      if (runn_book_find_runner (book, runn_value_get_string (runner->name)) == NULL)
        g_ptr_array_add (book->runners, runner);
    }
}

static gboolean
holds (const RunnBook *book, const char *key)
{
  return runn_parser_find (book->node, key) != NULL;
}

static void
overlay_settings (RunnBook *book, const RunnBook *layer)
{
  if (layer->has_desc)
    {
      book->desc = layer->desc;
      book->has_desc = TRUE;
    }
  if (holds (layer, "debug"))
    book->debug = layer->debug;
  if (holds (layer, "skipTest"))
    book->skip_test = layer->skip_test;
  if (holds (layer, "loop"))
    book->loop = layer->loop;
  if (holds (layer, "concurrency"))
    book->concurrency = layer->concurrency;
}

RunnBook *
runn_book_add_layer (RunnBook *base, RunnBook *layer, gboolean is_overlay, GError **error)
{
  g_autoptr (RunnBook) book = runn_book_new ();
  GArray *owned = book->owned;
  *book = *base;
  book->owned = owned;
  runn_book_keep (book, runn_book_ref (base), (GDestroyNotify) runn_book_unref);
  runn_book_keep (book, runn_book_ref (layer), (GDestroyNotify) runn_book_unref);

  const RunnBook *upper = is_overlay ? layer : base;
  const RunnBook *lower = is_overlay ? base : layer;
  book->vars = runn_book_keep_value (book, runn_vars_with_all (lower->vars, upper->vars));
  book->condition = upper->condition.expr != NULL ? upper->condition : lower->condition;
  book->interval =
      upper->interval != 0 || holds (upper, "interval") ? upper->interval : lower->interval;
  book->reads_stdin |= layer->reads_stdin;
  if (is_overlay)
    overlay_settings (book, layer);

  book->runners = runn_book_keep_array (book);
  add_runners (book, upper);
  add_runners (book, lower);
  /* A layer's vars must not lose their mask. */
  book->secrets = runn_book_keep_array (book);
  g_ptr_array_extend (book->secrets, base->secrets, NULL, NULL);
  g_ptr_array_extend (book->secrets, layer->secrets, NULL, NULL);
  book->warnings = runn_book_keep_array (book);
  g_ptr_array_extend (book->warnings, base->warnings, NULL, NULL);
  g_ptr_array_extend (book->warnings, layer->warnings, NULL, NULL);

  g_autoptr (GHashTable) keys = g_hash_table_new (g_str_hash, g_str_equal);
  book->steps = runn_book_keep_array (book);
  if (base->steps->len == 0)
    book->has_named_steps = layer->has_named_steps;
  if (!add_steps (book, lower, keys, error) || !add_steps (book, upper, keys, error))
    return NULL;
  return g_steal_pointer (&book);
}
