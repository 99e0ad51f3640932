#include "config.h"

#include "runn-import-private.h"

#include "runn-credentials.h"
#include "runn-hole.h"
#include "runn-reading.h"

G_DEFINE_BOXED_TYPE (RunnImport, runn_import, runn_import_ref, runn_import_unref)

static void
reference_free (gpointer data)
{
  RunnImportReference *self = data;
  g_free (self->literal);
  g_free (self->expression);
  g_free (self->place);
  g_free (self);
}

RunnImport *
runn_import_new (void)
{
  RunnImport *self = g_atomic_rc_box_new0 (RunnImport);
  self->sketches = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_sketch_free);
  self->notes = g_ptr_array_new_with_free_func (g_free);
  self->references = g_ptr_array_new_with_free_func (reference_free);
  return self;
}

RunnImport *
runn_import_ref (RunnImport *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
import_clear (gpointer data)
{
  RunnImport *self = data;
  g_ptr_array_unref (self->sketches);
  g_ptr_array_unref (self->notes);
  g_ptr_array_unref (self->references);
  g_clear_pointer (&self->links, g_hash_table_unref);
  runn_value_replace (&self->record, NULL);
}

void
runn_import_unref (RunnImport *self)
{
  g_atomic_rc_box_release_full (self, import_clear);
}

/* Reads @words, or with NULL @text. */
static RunnImport *
read_import (const char *const *words,
             const char *text,
             gsize length,
             RunnImportOptions options,
             GError **error)
{
  g_autoptr (RunnImport) self = runn_import_new ();
  g_autofree char *directory =
      g_canonicalize_filename (options.directory != NULL ? options.directory : ".", NULL);
  g_autofree char *book_directory = g_canonicalize_filename (
      options.book_directory != NULL ? options.book_directory : directory, NULL);
  options.directory = directory;
  options.book_directory = book_directory;

  RunnReading reading = { .options = options, .sketches = self->sketches, .notes = self->notes };
  g_autoptr (GError) fault = NULL;
  if (words != NULL ? runn_read_words (&reading, words, &fault)
                    : runn_read_text (&reading, text, length, &fault))
    {
      if (self->sketches->len > 0)
        return g_steal_pointer (&self);
      runn_refuse (&fault, "there is no command or request to make a step of");
    }
  g_autofree char *message = runn_holes_describe (fault->message);
  g_set_error_literal (error, fault->domain, fault->code, message);
  return NULL;
}

RunnImport *
runn_import_new_from_text (const char *text,
                           gssize length,
                           const RunnImportOptions *options,
                           GError **error)
{
  return read_import (NULL, text, length < 0 ? strlen (text) : (gsize) length,
                      options != NULL ? *options : (RunnImportOptions){ 0 }, error);
}

RunnImport *
runn_import_new_from_words (const char *const *words,
                            const RunnImportOptions *options,
                            GError **error)
{
  return read_import (words, NULL, 0, options != NULL ? *options : (RunnImportOptions){ 0 }, error);
}

guint
runn_import_get_step_count (RunnImport *self)
{
  return self->sketches->len;
}

void
runn_import_set_test (RunnImport *self, guint step, const char *test)
{
  g_return_if_fail (step < self->sketches->len);
  RunnSketch *sketch = self->sketches->pdata[step];
  g_free (sketch->test);
  sketch->test = g_strdup (test);
}

static RunnImportReference *
find_reference (RunnImport *self, const char *literal)
{
  for (guint i = 0; i < self->references->len; i++)
    if (g_str_equal (((RunnImportReference *) self->references->pdata[i])->literal, literal))
      return self->references->pdata[i];
  return NULL;
}

static char *
describe_place (const RunnField *field)
{
  static const char *const places[] = {
    [RUNN_FIELD_QUERY] = "query",    [RUNN_FIELD_HEADER] = "header", [RUNN_FIELD_COOKIE] = "cookie",
    [RUNN_FIELD_PASSWORD] = "Basic", [RUNN_FIELD_FORM] = "field",    [RUNN_FIELD_JSON] = "field",
  };
  if (field->place == RUNN_FIELD_PATH)
    return g_strdup ("path");
  g_autofree char *place = g_strjoin (" ", places[field->place], field->name, NULL);
  return runn_holes_describe (place);
}

static char *
offer_cb (const RunnField *field, gpointer user_data)
{
  RunnImport *self = user_data;
  const char *expression;
  RunnLinkFit fit = runn_links_find (self->links, field, &expression);
  if (fit == RUNN_LINK_NONE)
    return NULL;

  RunnImportReference *reference = find_reference (self, field->text);
  if (reference == NULL)
    {
      reference = g_new (RunnImportReference, 1);
      *reference = (RunnImportReference){ .literal = g_strdup (field->text),
                                          .expression = g_strdup (expression),
                                          .place = describe_place (field) };
      g_ptr_array_add (self->references, reference);
    }
  reference->is_credential |= runn_field_is_credential (field);
  reference->is_used |= fit == RUNN_LINK_LIKELY;
  return NULL;
}

void
runn_import_set_links (RunnImport *self, RunnLinks *links)
{
  g_clear_pointer (&self->links, g_hash_table_unref);
  self->links = g_hash_table_ref (links);
  g_ptr_array_set_size (self->references, 0);
  for (guint i = 0; i < self->sketches->len; i++)
    runn_sketch_rewrite_fields (self->sketches->pdata[i], offer_cb, self);
}

GPtrArray *
runn_import_find_references (RunnImport *self, RunnValue *steps)
{
  g_autoptr (GHashTable) links = runn_links_new ();
  for (guint i = 0; i < runn_value_get_length (steps); i++)
    if (runn_value_is (steps, RUNN_VALUE_MAP))
      runn_links_add_step (links, runn_value_get_string (runn_map_get_key (steps, i)), i,
                           runn_map_get_value (steps, i));
    else
      runn_links_add_step (links, NULL, i, runn_list_get (steps, i));
  runn_import_set_links (self, links);
  return self->references;
}

typedef struct
{
  RunnImport *import;
  GPtrArray *secrets;
} Linker;

static char *
link_cb (const RunnField *field, gpointer user_data)
{
  Linker *linker = user_data;
  const RunnImportReference *reference = find_reference (linker->import, field->text);
  const char *expression;
  if (reference == NULL || !reference->is_used ||
      runn_links_find (linker->import->links, field, &expression) == RUNN_LINK_NONE)
    return NULL;
  if (reference->is_credential)
    runn_secrets_add (linker->secrets, expression);
  return runn_hole_new (RUNN_HOLE_EXPRESSION, expression);
}

void
runn_import_apply_references (RunnImport *self, RunnSketch *sketch, GPtrArray *secrets)
{
  if (self->references->len > 0)
    runn_sketch_rewrite_fields (sketch, link_cb, &(Linker){ self, secrets });
}
