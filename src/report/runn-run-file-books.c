#include "config.h"

#include "runn-run-file-books.h"

#include "runn-book-private.h"
#include "runn-run-file-tables.h"

/* Stands in where masking has left a text that is no valid runbook. */
#define STAND_IN "loop: 1\nsteps: [{test: '…', loop: 1}]\n"

typedef struct
{
  RunnText *text;
  RunnBook *book;    /* NULL if it does not load */
  GHashTable *steps; /* by the start of their spans, those of inline includes too */
  GHashTable *inline_books;
} Source;

struct _RunnStoredBooks
{
  RunnLoader *loader; /* only ever parses */
  RunnBook *stand_in;
  GPtrArray *sources;
  GPtrArray *books;
};

static void
source_free (gpointer data)
{
  Source *source = data;
  g_hash_table_unref (source->steps);
  g_hash_table_unref (source->inline_books);
  g_clear_pointer (&source->book, runn_book_unref);
  runn_text_unref (source->text);
  g_free (source);
}

static RunnText *
new_text (const char *path, const char *content)
{
  g_autoptr (GBytes) bytes = g_bytes_new (content, strlen (content));
  return runn_text_new (path, bytes);
}

RunnStoredBooks *
runn_stored_books_new (const RunnRunnerKind *const *kinds)
{
  RunnStoredBooks *self = g_new (RunnStoredBooks, 1);
  g_autoptr (RunnSource) source = runn_file_source_new ();
  g_autoptr (RunnText) text = new_text ("", STAND_IN);

  self->loader = runn_loader_new (&(RunnLoaderOptions){ .source = source,
                                                        .kinds = kinds,
                                                        .directory = "/",
                                                        .environment = (const char *[]){ NULL },
                                                        .scopes = RUNN_SCOPE_READ_PARENT });
  self->stand_in = runn_loader_parse (self->loader, text, "/", NULL);
  self->sources = g_ptr_array_new_with_free_func (source_free);
  self->books = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_book_unref);
  return self;
}

void
runn_stored_books_free (RunnStoredBooks *self)
{
  g_ptr_array_unref (self->books);
  g_ptr_array_unref (self->sources);
  runn_book_unref (self->stand_in);
  runn_loader_unref (self->loader);
  g_free (self);
}

static RunnValue *
substitute (const char *text, RunnYamlStyle style, gpointer substitutes, GError **error)
{
  RunnValue *value = runn_map_get (substitutes, text);
  return value != NULL ? runn_value_ref (value) : runn_value_new_string (text, -1);
}

static void
index_steps (Source *source, const RunnBook *book)
{
  for (guint i = 0; i < book->steps->len; i++)
    {
      RunnStep *step = book->steps->pdata[i];
      RunnBook *included = step->include != NULL ? step->include->book : NULL;
      g_hash_table_insert (source->steps, GUINT_TO_POINTER (step->span.start), step);
      if (included == NULL)
        continue;
      g_hash_table_insert (source->inline_books, GUINT_TO_POINTER (included->node->span.start),
                           included);
      index_steps (source, included);
    }
}

gboolean
runn_stored_books_take_text (RunnValue *row, gpointer user_data)
{
  RunnStoredBooks *self = user_data;
  const char *path = runn_row_get_text (row, RUNN_TEXTS_PATH);
  const char *content = runn_row_get_text (row, RUNN_TEXTS_CONTENT);
  if (path == NULL || content == NULL)
    return FALSE;

  Source *source = g_new0 (Source, 1);
  source->text = new_text (path, content);
  source->steps = g_hash_table_new (NULL, NULL);
  source->inline_books = g_hash_table_new (NULL, NULL);
  g_ptr_array_add (self->sources, source);

  g_autoptr (RunnValue) substitutes = runn_row_dup_decoded (row, RUNN_TEXTS_SUBSTITUTES);
  g_autoptr (RunnYaml) yaml = runn_yaml_read (source->text, substitute, substitutes, NULL);
  g_autofree char *file = g_canonicalize_filename (path, "/");
  source->book = yaml == NULL ? NULL : runn_loader_parse_yaml (self->loader, yaml, file, NULL);
  if (source->book != NULL)
    index_steps (source, source->book);
  return TRUE;
}

static Source *
get_source (RunnStoredBooks *self, gint64 number)
{
  return number >= 0 && number < self->sources->len ? self->sources->pdata[number] : NULL;
}

RunnText *
runn_stored_books_get_text (RunnStoredBooks *self, gint64 number)
{
  Source *source = get_source (self, number);
  return source == NULL ? NULL : source->text;
}

RunnBook *
runn_stored_books_get_book (RunnStoredBooks *self, gint64 number)
{
  return number >= 0 && number < self->books->len ? self->books->pdata[number] : NULL;
}

static gint64
get_number (RunnValue *outline, const char *key)
{
  RunnValue *value = runn_map_get (outline, key);
  return runn_value_is (value, RUNN_VALUE_INTEGER) ? (gint64) runn_value_get_integer (value) : -1;
}

static gboolean
is_set (RunnValue *outline, const char *key)
{
  return runn_map_get (outline, key) == runn_value_bool (TRUE);
}

static void
keep_source (RunnBook *book, const Source *source)
{
  runn_book_keep (book, runn_text_ref (source->text), (GDestroyNotify) runn_text_unref);
  if (source->book != NULL)
    runn_book_keep (book, runn_book_ref (source->book), (GDestroyNotify) runn_book_unref);
}

static const RunnRunnerKind *
find_kind (RunnStoredBooks *self, const char *name)
{
  const RunnRunnerKind *const *kind = runn_loader_get_kinds (self->loader);
  while (*kind != NULL && g_strcmp0 ((*kind)->name, name) != 0)
    kind++;
  return *kind;
}

static gboolean
add_step (RunnStoredBooks *self, RunnBook *book, RunnValue *outline)
{
  const Source *source = get_source (self, get_number (outline, "text"));
  gint64 start = get_number (outline, "start");
  gint64 end = get_number (outline, "end");
  if (source == NULL || runn_map_get_string (outline, "key") == NULL || start < 0 || end < start ||
      (gsize) end > runn_text_get_length (source->text))
    return FALSE;

  const RunnStep *stand_in = self->stand_in->steps->pdata[0];
  const RunnStep *parsed = g_hash_table_lookup (source->steps, GUINT_TO_POINTER (start));
  RunnStep *step = runn_book_keep_new (book, RunnStep);
  *step = parsed != NULL ? *parsed : *stand_in;
  step->index = book->steps->len;
  step->key = runn_map_get (outline, "key");
  step->desc = (char *) runn_map_get_string (outline, "desc");
  step->text = source->text;
  step->span = (RunnSpan){ start, end };
  step->loop = !is_set (outline, "loops") ? NULL : step->loop != NULL ? step->loop : stand_in->loop;
  if (step->kind == RUNN_STEP_RUNNER)
    step->runner_kind = find_kind (self, runn_map_get_string (outline, "runner"));
  if (source->text != book->text)
    keep_source (book, source);
  g_ptr_array_add (book->steps, step);
  return TRUE;
}

/* A copy of what the text loads as, which the outline then corrects. */
static RunnBook *
copy_parsed (RunnStoredBooks *self, const Source *source, gint64 inline_at)
{
  const RunnBook *parsed =
      inline_at < 0 ? source->book
                    : g_hash_table_lookup (source->inline_books, GUINT_TO_POINTER (inline_at));
  RunnBook *book = runn_book_new ();
  GArray *owned = book->owned;

  *book = parsed != NULL ? *parsed : *self->stand_in;
  book->owned = owned;
  runn_book_keep (book, runn_book_ref (self->stand_in), (GDestroyNotify) runn_book_unref);
  keep_source (book, source);
  book->text = source->text;
  book->path = (char *) runn_text_get_path (source->text);
  book->is_inline = inline_at >= 0;
  return book;
}

gboolean
runn_stored_books_take_book (RunnValue *row, gpointer user_data)
{
  RunnStoredBooks *self = user_data;
  const Source *source = get_source (self, runn_row_get_number (row, RUNN_BOOKS_TEXT));
  const char *file = runn_row_get_text (row, RUNN_BOOKS_FILE);
  g_autoptr (RunnValue) outline = runn_row_dup_decoded (row, RUNN_BOOKS_OUTLINE);
  RunnValue *steps = runn_map_get (outline, "steps");
  if (source == NULL || file == NULL || runn_map_get_string (outline, "desc") == NULL ||
      !runn_value_is (steps, RUNN_VALUE_LIST))
    return FALSE;

  RunnBook *book = copy_parsed (self, source, get_number (outline, "inline_at"));
  g_ptr_array_add (self->books, book);
  runn_book_keep_value (book, runn_value_ref (outline));
  book->file = runn_book_keep (book, g_strdup (file), g_free);
  book->directory = runn_book_keep (book, g_path_get_dirname (file), g_free);
  book->desc = (char *) runn_map_get_string (outline, "desc");
  book->has_desc = is_set (outline, "has_desc");
  book->has_named_steps = is_set (outline, "has_named_steps");
  book->loop = !is_set (outline, "loops") ? NULL
               : book->loop != NULL       ? book->loop
                                          : self->stand_in->loop;
  book->steps = runn_book_keep_array (book);
  for (gsize i = 0; i < runn_value_get_length (steps); i++)
    if (!add_step (self, book, runn_list_get (steps, i)))
      return FALSE;
  return TRUE;
}
