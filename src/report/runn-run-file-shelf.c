#include "config.h"

#include "runn-run-file-shelf.h"

#include "runn-listing.h"

struct _RunnShelf
{
  RunnMask *mask;
  RunnValue *environment;
  GPtrArray *books;
  GPtrArray *texts;
  GHashTable *numbers; /* of both */
  GHashTable *loaded;  /* the texts that gave a runbook or a step */
  GPtrArray *masked;   /* RunnMaskedText, by the number of its text */
};

RunnShelf *
runn_shelf_new (RunnMask *mask, RunnValue *environment)
{
  RunnShelf *self = g_new (RunnShelf, 1);
  self->mask = runn_mask_ref (mask);
  self->environment = runn_value_ref (environment);
  self->books = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_book_unref);
  self->texts = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_text_unref);
  self->numbers = g_hash_table_new (NULL, NULL);
  self->loaded = g_hash_table_new (NULL, NULL);
  self->masked = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_masked_text_free);
  return self;
}

void
runn_shelf_free (RunnShelf *self)
{
  g_ptr_array_unref (self->masked);
  g_hash_table_unref (self->loaded);
  g_hash_table_unref (self->numbers);
  g_ptr_array_unref (self->texts);
  g_ptr_array_unref (self->books);
  runn_value_unref (self->environment);
  runn_mask_unref (self->mask);
  g_free (self);
}

static guint
get_number (RunnShelf *self, gconstpointer item)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, item));
}

static void
append (RunnShelf *self, GPtrArray *items, gpointer item_take)
{
  g_hash_table_insert (self->numbers, item_take, GUINT_TO_POINTER (items->len));
  g_ptr_array_add (items, item_take);
}

guint
runn_shelf_add_text (RunnShelf *self, RunnText *text)
{
  if (!g_hash_table_contains (self->numbers, text))
    append (self, self->texts, runn_text_ref (text));
  return get_number (self, text);
}

guint
runn_shelf_add_book (RunnShelf *self, RunnBook *book)
{
  if (g_hash_table_contains (self->numbers, book))
    return get_number (self, book);

  append (self, self->books, runn_book_ref (book));
  for (guint i = 0; i <= book->steps->len; i++)
    {
      RunnText *text = i == 0 ? book->text : ((RunnStep *) book->steps->pdata[i - 1])->text;
      runn_shelf_add_text (self, text);
      g_hash_table_add (self->loaded, text);
    }
  return get_number (self, book);
}

guint
runn_shelf_map (RunnShelf *self, guint text, guint offset)
{
  return runn_masked_text_map (self->masked->pdata[text], offset);
}

static RunnValue *
new_masked (RunnShelf *self, const char *text)
{
  char *masked = runn_mask_text (self->mask, text, RUNN_MASK_AS_DOTS);
  return masked == NULL ? NULL : runn_value_new_string_take (masked);
}

static RunnValue *
new_offset (RunnShelf *self, RunnText *text, guint offset)
{
  return runn_value_new_integer (runn_shelf_map (self, get_number (self, text), offset));
}

static RunnValue *
outline_step (RunnShelf *self, const RunnBook *book, const RunnStep *step)
{
  /* clang-format off */
  return runn_map_new (RUNN_ROLE_NONE,
                       "key", book->has_named_steps ? new_masked (self, runn_value_get_string (step->key)) : runn_value_ref (step->key),
                       "desc", new_masked (self, step->desc),
                       "text", runn_value_new_integer (get_number (self, step->text)),
                       "start", new_offset (self, step->text, step->span.start),
                       "end", new_offset (self, step->text, step->span.end),
                       "runner", step->runner_kind != NULL ? runn_cell_new_text (step->runner_kind->name) : NULL,
                       "loops", step->loop != NULL ? runn_value_bool (TRUE) : NULL,
                       NULL);
  /* clang-format on */
}

/* What the text alone does not tell: layers, `${…}`, and all if masking has made it invalid. */
static RunnValue *
outline_book (RunnShelf *self, const RunnBook *book)
{
  g_auto (RunnBuilder) steps = RUNN_BUILDER_INIT;
  for (guint i = 0; i < book->steps->len; i++)
    runn_builder_add (&steps, outline_step (self, book, book->steps->pdata[i]));

  /* clang-format off */
  return runn_map_new (RUNN_ROLE_NONE,
                       "desc", new_masked (self, book->desc),
                       "has_desc", runn_value_bool (book->has_desc),
                       "has_named_steps", runn_value_bool (book->has_named_steps),
                       "loops", runn_value_bool (book->loop != NULL),
                       "inline_at", book->is_inline ? new_offset (self, book->text, book->node->span.start) : NULL,
                       "steps", runn_builder_end_list (&steps),
                       NULL);
  /* clang-format on */
}

static void
write_text (RunnShelf *self, RunnText *text, RunnRunTables *tables)
{
  RunnMaskedText *masked = g_hash_table_contains (self->loaded, text)
                               ? runn_masked_text_new (self->mask, text, self->environment)
                               : runn_masked_text_new_blank (text);
  g_ptr_array_add (self->masked, masked);
  runn_run_tables_insert (tables, RUNN_TABLE_TEXTS,
                          RUNN_ROW (runn_value_new_integer (get_number (self, text)),
                                    new_masked (self, runn_text_get_path (text)),
                                    runn_cell_new_text (masked->content->str),
                                    runn_cell_new_encoded (runn_value_ref (masked->substitutes))));
}

void
runn_shelf_write (RunnShelf *self, RunnRunTables *tables)
{
  for (guint i = 0; i < self->books->len; i++)
    runn_listing_add_secrets (self->mask, self->books->pdata[i], self->environment);
  for (guint i = 0; i < self->texts->len; i++)
    runn_masked_text_learn (self->mask, self->texts->pdata[i], self->environment);

  for (guint i = 0; i < self->texts->len; i++)
    write_text (self, self->texts->pdata[i], tables);
  for (guint i = 0; i < self->books->len; i++)
    {
      const RunnBook *book = self->books->pdata[i];
      runn_run_tables_insert (tables, RUNN_TABLE_BOOKS,
                              RUNN_ROW (runn_value_new_integer (i),
                                        runn_value_new_integer (get_number (self, book->text)),
                                        new_masked (self, book->file),
                                        runn_cell_new_encoded (outline_book (self, book))));
    }
}
