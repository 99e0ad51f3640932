#include "config.h"

#include "runn-inquiry.h"

#include "runn-book-private.h"
#include "runn-openapi.h"

RunnInquiry
runn_inquiry_begin_alone (const char *source, const RunnNames *names)
{
  return (RunnInquiry){
    .data = source,
    .names = names,
    .values = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_value_unref),
    .apis = g_ptr_array_new_with_free_func ((GDestroyNotify) runn_openapi_unref),
  };
}

RunnInquiry
runn_inquiry_begin (const char *data, const char *path, const RunnLastRun *last_run)
{
  RunnInquiry self = runn_inquiry_begin_alone (data, NULL);
  g_autofree char *directory = g_path_get_dirname (path ?: "");
  self.directory = g_canonicalize_filename (directory, NULL);
  self.skim = runn_skim_new (data);
  self.last_run = last_run;
  return self;
}

void
runn_inquiry_clear (RunnInquiry *self)
{
  g_clear_pointer (&self->skim, runn_skim_free);
  g_clear_pointer (&self->mask, runn_mask_unref);
  g_free (self->directory);
  g_ptr_array_unref (self->values);
  g_ptr_array_unref (self->apis);
}

RunnValue *
runn_inquiry_keep (RunnInquiry *self, RunnValue *value_take)
{
  if (value_take != NULL)
    g_ptr_array_add (self->values, value_take);
  return value_take;
}

RunnValue *
runn_inquiry_get_text (RunnInquiry *self, RunnScalar scalar)
{
  return runn_inquiry_keep (
      self, runn_value_new_string_take (runn_skim_dup_text (self->skim, scalar, NULL)));
}

char *
runn_inquiry_resolve (RunnInquiry *self, const char *reference)
{
  if (reference != NULL && g_str_has_prefix (reference, "file://"))
    reference += strlen ("file://");
  return reference != NULL && strstr (reference, "://") == NULL
             ? g_canonicalize_filename (reference, self->directory)
             : NULL;
}

static gboolean
is_book (RunnInquiry *self, const RunnSkimNode *node)
{
  return node->parent == NULL ||
         (node->zone == RUNN_ZONE_BOOK && runn_skim_get (self->skim, node, "steps") != NULL);
}

RunnPosition
runn_inquiry_locate (RunnInquiry *self, const RunnSkimNode *node)
{
  const RunnSkimNode *inner = NULL;
  for (; node->parent != NULL; inner = node, node = node->parent)
    if (node->parent->zone == RUNN_ZONE_STEPS)
      return (RunnPosition){ node->parent->parent, node, inner };
    else if (is_book (self, node->parent))
      return (RunnPosition){ node->parent, NULL, node };
  return (RunnPosition){ node, NULL, NULL };
}

const RunnSkimNode *
runn_inquiry_find_call (RunnInquiry *self, const RunnSkimNode *step)
{
  for (const RunnSkimNode *node = runn_skim_get_first (step); node != NULL; node = node->next)
    {
      g_autofree char *key = runn_skim_dup_text (self->skim, node->key, NULL);
      if (node->has_colon && !g_strv_contains (runn_step_keys, key) && !g_str_equal (key, "<<"))
        return node;
    }
  return NULL;
}

RunnValue *
runn_inquiry_get_runners (RunnInquiry *self, const RunnSkimNode *book)
{
  RunnValue *outer = book->parent != NULL
                         ? runn_inquiry_get_runners (self, runn_inquiry_locate (self, book).book)
                         : NULL;
  g_autoptr (RunnValue) value = runn_skim_dup_value (self->skim, book, book);
  return runn_inquiry_keep (self, runn_book_schema_collect_runners (value, outer));
}

static void
cut_phrase (RunnPhrase *self, RunnSpan part, RunnExprSyntax syntax)
{
  gsize length = part.end - part.start;
  memmove (self->source, self->source + part.start, length);
  self->source[length] = '\0';
  if (self->offsets != NULL)
    memmove (self->offsets, self->offsets + part.start, (length + 1) * sizeof *self->offsets);
  self->tokens = runn_tokenize (self->source, length, syntax);
}

static RunnPhrase
read_scalar (RunnInquiry *inquiry, const RunnSkimNode *node, RunnScalar scalar)
{
  RunnPhrase self = { runn_inquiry_locate (inquiry, node), scalar.style, .index = -1 };
  self.source = runn_skim_dup_text (inquiry->skim, scalar, &self.offsets);
  return self;
}

RunnPhrase
runn_phrase_new (RunnInquiry *inquiry, const RunnSkimNode *expression)
{
  RunnPhrase self = read_scalar (inquiry, expression, (expression->alias ?: expression)->scalar);
  cut_phrase (&self, (RunnSpan){ 0, strlen (self.source) }, RUNN_EXPR_BARE);
  return self;
}

static void
find_in_runbook (RunnInquiry *inquiry, guint offset, RunnPhrase *self)
{
  gboolean is_key;
  const RunnSkimNode *node = runn_skim_find (inquiry->skim, offset, &is_key);
  if (node == NULL)
    return;
  if (!is_key && node->zone > RUNN_ZONE_TEMPLATE)
    {
      /* A word on the line below these is the start of a key. */
      if (!node->is_alone ||
          (node->zone == RUNN_ZONE_EXPRESSION && !runn_skim_has_key (inquiry->skim, node, "bind")))
        *self = runn_phrase_new (inquiry, node);
      return;
    }
  if ((is_key ? node->parent : node)->zone != RUNN_ZONE_TEMPLATE)
    return;
  *self = read_scalar (inquiry, node, is_key ? node->key : node->scalar);
  for (RunnSpan inside = { 0 };
       self->tokens == NULL && runn_skim_find_template (self->source, inside.end, &inside);)
    if (self->offsets[inside.start] <= offset && offset < self->offsets[inside.end])
      cut_phrase (self, inside, RUNN_EXPR_IN_TEMPLATE);
}

gboolean
runn_phrase_find (RunnInquiry *inquiry, guint offset, RunnPhrase *self)
{
  *self = (RunnPhrase){ .index = -1 };
  if (inquiry->skim != NULL)
    find_in_runbook (inquiry, offset, self);
  else
    {
      self->source = g_strdup (inquiry->data);
      cut_phrase (self, (RunnSpan){ 0, strlen (self->source) }, RUNN_EXPR_BARE);
    }
  for (int i = 0; self->tokens != NULL && i < (int) self->tokens->len; i++)
    if (runn_phrase_locate (self, i).start <= offset && offset < runn_phrase_locate (self, i).end)
      self->index = i;
  return self->tokens != NULL;
}

void
runn_phrase_clear (RunnPhrase *self)
{
  g_free (self->source);
  g_free (self->offsets);
  g_clear_pointer (&self->tokens, g_array_unref);
}

RunnToken
runn_phrase_get_token (const RunnPhrase *self, int index)
{
  return index >= 0 && index < (int) self->tokens->len
             ? g_array_index (self->tokens, RunnToken, index)
             : (RunnToken){ .kind = RUNN_TOKEN_INVALID };
}

gboolean
runn_phrase_has_dot (const RunnPhrase *self, int index)
{
  RunnSymbol symbol = runn_phrase_get_token (self, index).symbol;
  return symbol == RUNN_SYMBOL_DOT || symbol == RUNN_SYMBOL_OPTIONAL_DOT;
}

gboolean
runn_phrase_ends_operand (const RunnPhrase *self, int index)
{
  RunnToken token = runn_phrase_get_token (self, index);
  return token.kind <= RUNN_TOKEN_NAME || token.kind == RUNN_TOKEN_ELEMENT ||
         (token.symbol >= RUNN_SYMBOL_CLOSE_PAREN && token.symbol <= RUNN_SYMBOL_CLOSE_BRACE) ||
         token.symbol >= RUNN_SYMBOL_TRUE;
}

char *
runn_phrase_dup_spelling (const RunnPhrase *self, int index)
{
  RunnSpan span = runn_phrase_get_token (self, index).span;
  return g_strndup (self->source + span.start, span.end - span.start);
}

RunnSpan
runn_phrase_locate (const RunnPhrase *self, int index)
{
  RunnSpan span = runn_phrase_get_token (self, index).span;
  return self->offsets != NULL ? (RunnSpan){ self->offsets[span.start], self->offsets[span.end] }
                               : span;
}

static gpointer
read_vocabulary (gpointer unused)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes =
      g_resources_lookup_data ("/runn/schema/vocabulary.yml", G_RESOURCE_LOOKUP_FLAGS_NONE, &error);
  g_assert_no_error (error);
  g_autoptr (RunnText) text = runn_text_new ("vocabulary.yml", bytes);
  g_autoptr (RunnYaml) yaml = runn_yaml_read (text, NULL, NULL, &error);
  g_assert_no_error (error);
  return runn_value_ref (runn_yaml_get_root (yaml)->value);
}

RunnValue *
runn_vocabulary_get (const char *section)
{
  static GOnce once = G_ONCE_INIT;
  return runn_map_get (g_once (&once, read_vocabulary, NULL), section);
}

gsize
runn_count_parts (RunnValue *value, RunnValueKind kind)
{
  return runn_value_is (value, kind) ? runn_value_get_length (value) : 0;
}
