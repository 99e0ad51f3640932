#include "config.h"

#include "runn-mask-private.h"

#include "runn-format.h"

#define SHORTEST_LOOSE_CREDENTIAL 10

typedef struct
{
  RunnValue *text;
  char *before;
  char *after;
  char *source;
  gboolean is_listed;
  char *variable; /* chosen on first need */
} Secret;

/* A text to look for, of which all but the first @before and last @after bytes is hidden. */
typedef struct
{
  Secret *secret;
  gboolean is_base64;
  gsize before;
  gsize after;
  gsize length;
  char text[];
} Pattern;

/* Adding only notes a secret, so a run that shows nothing pays next to nothing; a reader first
 * turns the new ones into patterns. They have separate locks, so that a run never waits for a
 * reader. */
struct _RunnMask
{
  GMutex secrets_mutex;
  GHashTable *secrets;
  GPtrArray *fresh;
  gint count;

  GRWLock patterns_lock; /* so that a label never waits for a large reply to be masked */
  GPtrArray *patterns;   /* sorted */
  guint8 first_pairs[65536 / 8];
  GHashTable *variables;
  RunnValue *environment;
};

static guint
hash_secret (gconstpointer data)
{
  return g_str_hash (runn_value_get_string (((const Secret *) data)->text));
}

static gboolean
secrets_equal (gconstpointer a, gconstpointer b)
{
  const Secret *x = a;
  const Secret *y = b;
  return x->is_listed == y->is_listed && runn_value_equal (x->text, y->text) &&
         g_str_equal (x->before, y->before) && g_str_equal (x->after, y->after);
}

static void
secret_free (gpointer data)
{
  Secret *secret = data;
  runn_value_unref (secret->text);
  g_free (secret->before);
  g_free (secret->after);
  g_free (secret->source);
  g_free (secret->variable);
  g_free (secret);
}

RunnMask *
runn_mask_new (void)
{
  RunnMask *self = g_atomic_rc_box_new0 (RunnMask);
  g_mutex_init (&self->secrets_mutex);
  g_rw_lock_init (&self->patterns_lock);
  self->secrets = g_hash_table_new_full (hash_secret, secrets_equal, secret_free, NULL);
  self->fresh = g_ptr_array_new ();
  self->patterns = g_ptr_array_new_with_free_func (g_free);
  self->variables = g_hash_table_new (g_str_hash, g_str_equal);
  self->environment = runn_value_empty_map ();
  return self;
}

RunnMask *
runn_mask_ref (RunnMask *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
runn_mask_clear (gpointer data)
{
  RunnMask *self = data;
  g_hash_table_unref (self->variables);
  g_ptr_array_unref (self->patterns);
  g_ptr_array_unref (self->fresh);
  g_hash_table_unref (self->secrets);
  runn_value_unref (self->environment);
  g_mutex_clear (&self->secrets_mutex);
  g_rw_lock_clear (&self->patterns_lock);
}

void
runn_mask_unref (RunnMask *self)
{
  g_atomic_rc_box_release_full (self, runn_mask_clear);
}

void
runn_mask_set_environment (RunnMask *self, RunnValue *environment)
{
  runn_value_replace (&self->environment, runn_value_ref (environment));
}

gboolean
runn_mask_is_empty (RunnMask *self)
{
  return g_atomic_int_get (&self->count) == 0;
}

guint
runn_mask_get_count (RunnMask *self)
{
  return g_atomic_int_get (&self->count);
}

static void
note (RunnMask *self, Secret draft)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->secrets_mutex);
  if (runn_value_get_length (draft.text) == 0 || g_hash_table_contains (self->secrets, &draft))
    return;

  /* A copy, lest a token keep its whole reply alive. */
  Secret *secret = g_new (Secret, 1);
  *secret = (Secret){ .text = runn_value_new_string (runn_value_get_string (draft.text),
                                                     (gssize) runn_value_get_length (draft.text)),
                      .before = g_strdup (draft.before),
                      .after = g_strdup (draft.after),
                      .source = g_strdup (draft.source),
                      .is_listed = draft.is_listed };
  g_hash_table_add (self->secrets, secret);
  g_ptr_array_add (self->fresh, secret);
  g_atomic_int_inc (&self->count);
}

static void
add_strings (RunnMask *self, RunnValue *value, const char *source, guint depth)
{
  gboolean is_map = runn_value_is (value, RUNN_VALUE_MAP);
  if (is_map || runn_value_is (value, RUNN_VALUE_LIST))
    {
      for (gsize i = 0; i < runn_value_get_length (value) && depth < 2 * RUNN_MAX_DEPTH; i++)
        {
          RunnValue *item = is_map ? runn_map_get_value (value, i) : runn_list_get (value, i);
          if (!is_map || !runn_map_hides (value, item))
            add_strings (self, item, source, depth + 1);
        }
    }
  else if (depth == 0 || runn_value_is (value, RUNN_VALUE_STRING))
    {
      g_autoptr (RunnValue) text = runn_value_to_text (value);
      note (self, (Secret){ .text = text,
                            .before = "",
                            .after = "",
                            .source = (char *) source,
                            .is_listed = TRUE });
    }
}

void
runn_mask_add (RunnMask *self, RunnValue *secret, const char *source)
{
  /* An unbound `url` or `hash` evaluates to the built-in of that name. */
  if (!runn_value_is (secret, RUNN_VALUE_FUNCTION) &&
      runn_value_get_role (secret) != RUNN_ROLE_NAMESPACE)
    add_strings (self, secret, source, 0);
}

void
runn_mask_add_credential (RunnMask *self,
                          const char *before,
                          const char *secret,
                          const char *after,
                          const char *source)
{
  g_autoptr (RunnValue) text = runn_value_new_string (secret, -1);
  note (self, (Secret){ .text = text,
                        .before = (char *) before,
                        .after = (char *) after,
                        .source = (char *) source });
}

static int
compare_patterns (const Pattern *a, const Pattern *b)
{
  int order = memcmp (a->text, b->text, MIN (a->length, b->length));
  return order != 0 ? order : (a->length > b->length) - (a->length < b->length);
}

static void
insert_pattern (RunnMask *self, Pattern *pattern)
{
  guint low = 0;
  for (guint high = self->patterns->len; low < high;)
    {
      guint middle = low + (high - low) / 2;
      if (compare_patterns (self->patterns->pdata[middle], pattern) < 0)
        low = middle + 1;
      else
        high = middle;
    }

  Pattern *same = low < self->patterns->len ? self->patterns->pdata[low] : NULL;
  if (same != NULL && compare_patterns (same, pattern) == 0)
    {
      if (pattern->secret->is_listed && !same->secret->is_listed)
        memcpy (same, pattern, sizeof (Pattern));
      g_free (pattern);
      return;
    }

  g_ptr_array_insert (self->patterns, (int) low, pattern);
  for (guint second = 0; second < 256; second++)
    if (pattern->length == 1 || second == (guchar) pattern->text[1])
      self->first_pairs[(guchar) pattern->text[0] * 32 + second / 8] |= 1 << second % 8;
}

typedef struct
{
  RunnMask *mask;
  Secret *secret;
  const char *before;
  const char *after;
} Setting;

static void
add_form (const char *form, gsize length, gboolean is_base64, gpointer user_data)
{
  const Setting *setting = user_data;
  gsize before = strlen (setting->before);
  gsize after = strlen (setting->after);
  if (length == 0)
    return;
  Pattern *pattern = g_malloc (sizeof (Pattern) + before + length + after);
  *pattern = (Pattern){ setting->secret, is_base64, before, after, before + length + after };
  memcpy (mempcpy (mempcpy (pattern->text, setting->before, before), form, length), setting->after,
          after);
  insert_pattern (setting->mask, pattern);
}

static void
compile_fresh_secrets (RunnMask *self)
{
  g_mutex_lock (&self->secrets_mutex);
  gsize count = self->fresh->len;
  g_mutex_unlock (&self->secrets_mutex);
  if (count == 0)
    return;

  g_autoptr (GRWLockWriterLocker) writer = g_rw_lock_writer_locker_new (&self->patterns_lock);
  g_mutex_lock (&self->secrets_mutex);
  g_autofree Secret **fresh = (Secret **) g_ptr_array_steal (self->fresh, &count);
  g_mutex_unlock (&self->secrets_mutex);

  for (gsize i = 0; i < count; i++)
    {
      Secret *secret = fresh[i];
      const char *text = runn_value_get_string (secret->text);
      gsize length = runn_value_get_length (secret->text);
      if (secret->is_listed || length >= SHORTEST_LOOSE_CREDENTIAL)
        runn_secret_for_each_form (text, length, add_form, &(Setting){ self, secret, "", "" });
      else if (*secret->before != '\0')
        add_form (text, length, FALSE, &(Setting){ self, secret, secret->before, secret->after });
    }
}

/* The first pattern in [low, high) whose byte at @depth is at least @byte. */
static guint
find_bound (Pattern *const *patterns, guint low, guint high, gsize depth, guint byte)
{
  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      if ((guchar) patterns[middle]->text[depth] < byte)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* The longest pattern that @text starts with. *@is_cut tells that a longer one might still match.
 */
static const Pattern *
match (RunnMask *self, const char *text, gsize length, RunnMaskStyle style, gboolean *is_cut)
{
  Pattern *const *patterns = (Pattern **) self->patterns->pdata;
  const Pattern *longest = NULL;
  guint low = 0;
  guint high = self->patterns->len;
  for (gsize depth = 0; depth < length && low < high; depth++)
    {
      low = find_bound (patterns, low, high, depth, (guchar) text[depth]);
      high = find_bound (patterns, low, high, depth, (guchar) text[depth] + 1);
      if (low == high || patterns[low]->length > depth + 1)
        continue;
      if (style != RUNN_MASK_LISTED_AS_STARS || patterns[low]->secret->is_listed)
        longest = patterns[low];
      low++;
    }
  *is_cut = low < high;
  return longest;
}

static char *
derive_variable (RunnMask *self, const Secret *secret)
{
  for (gsize i = 0; i < runn_value_get_length (self->environment); i++)
    if (runn_value_equal (runn_map_get_value (self->environment, i), secret->text))
      return g_strdup (runn_value_get_string (runn_map_get_key (self->environment, i)));

  /* The last word of `steps.login.res.body.token` or `headers["X-Key"][0]`. */
  g_autofree char *words = g_strdelimit (g_ascii_strup (secret->source, -1), "-", '_');
  g_auto (GStrv) parts =
      g_strsplit (g_strcanon (words, G_CSET_A_2_Z G_CSET_DIGITS "_", ' '), " ", -1);
  const char *stem = "SECRET";
  for (GStrv part = parts; *part != NULL; part++)
    if (g_ascii_isalpha (**part))
      stem = *part;

  g_autofree char *name = g_strdup (stem);
  for (guint n = 2; g_hash_table_contains (self->variables, name) ||
                    runn_map_get (self->environment, name) != NULL;
       n++)
    {
      g_free (name);
      name = g_strdup_printf ("%s_%u", stem, n);
    }
  return g_steal_pointer (&name);
}

const char *
runn_mask_get_stand_in (RunnMaskStyle style)
{
  return style == RUNN_MASK_AS_DOTS ? RUNN_MASK_DOTS : RUNN_MASK_STARS;
}

static void
append_stand_in (RunnMask *self,
                 GString *out,
                 const Pattern *pattern,
                 RunnMaskStyle style,
                 gboolean is_key)
{
  if (style != RUNN_MASK_AS_VARIABLES)
    {
      g_string_append (out, runn_mask_get_stand_in (style));
      return;
    }
  Secret *secret = pattern->secret;
  if (secret->variable == NULL)
    g_hash_table_add (self->variables, secret->variable = derive_variable (self, secret));
  g_string_append_printf (out, is_key ? "{{ env.%s%s }}" : "${%s%s}", secret->variable,
                          pattern->is_base64 ? "_BASE64" : "");
}

static const Pattern *
match_at (RunnMask *self,
          const char *text,
          gsize length,
          gsize at,
          RunnMaskStyle style,
          gboolean *is_cut)
{
  guint second = at + 1 < length ? (guchar) text[at + 1] : 0;
  *is_cut = FALSE;
  if (at + 1 < length &&
      !(self->first_pairs[(guchar) text[at] * 32 + second / 8] & 1 << second % 8))
    return NULL;
  return match (self, text + at, length - at, style, is_cut);
}

static GString *
replace (RunnMask *self, const char *text, gsize length, RunnMaskStyle style, gboolean is_key)
{
  GString *out = NULL;
  gsize done = 0;
  for (gsize at = 0; at < length; at++)
    {
      gboolean is_cut;
      const Pattern *pattern = match_at (self, text, length, at, style, &is_cut);
      if (pattern == NULL || at + pattern->length - pattern->after <= done)
        continue;

      /* Secrets that overlap are hidden as one. */
      if (out == NULL)
        out = g_string_sized_new (length);
      if (at + pattern->before >= done)
        append_stand_in (
            self, g_string_append_len (out, text + done, (gssize) (at + pattern->before - done)),
            pattern, style, is_key);
      done = at + pattern->length - pattern->after;
    }
  return out == NULL ? NULL : g_string_append_len (out, text + done, (gssize) (length - done));
}

/* How much of @text more text cannot change: up to a secret that may go on, or one it overlaps. */
static gsize
measure_settled (RunnMask *self, const char *text, gsize length)
{
  gsize settled = 0;
  gsize covered = 0;
  for (gsize at = 0; at < length; at++)
    {
      gboolean is_cut;
      const Pattern *pattern = match_at (self, text, length, at, RUNN_MASK_AS_STARS, &is_cut);
      if (at >= covered)
        settled = at;
      if (is_cut)
        return settled;
      if (pattern != NULL)
        covered = MAX (covered, at + pattern->length);
    }
  return length;
}

GString *
runn_mask_replace (RunnMask *self,
                   const char *text,
                   gsize length,
                   RunnMaskStyle style,
                   gboolean is_key)
{
  if (runn_mask_is_empty (self))
    return NULL;
  compile_fresh_secrets (self);
  if (style == RUNN_MASK_AS_VARIABLES) /* it gives names to secrets */
    {
      g_autoptr (GRWLockWriterLocker) writer = g_rw_lock_writer_locker_new (&self->patterns_lock);
      return replace (self, text, length, style, is_key);
    }
  g_autoptr (GRWLockReaderLocker) reader = g_rw_lock_reader_locker_new (&self->patterns_lock);
  return replace (self, text, length, style, is_key);
}

char *
runn_mask_text (RunnMask *self, const char *text, RunnMaskStyle style)
{
  GString *masked =
      text == NULL ? NULL : runn_mask_replace (self, text, strlen (text), style, FALSE);
  return masked != NULL ? g_string_free (masked, FALSE) : g_strdup (text);
}

void
runn_mask_drain (RunnMask *self,
                 GString *pending,
                 GString *out,
                 RunnMaskStyle style,
                 gboolean is_last)
{
  compile_fresh_secrets (self);
  g_autoptr (GRWLockReaderLocker) reader = g_rw_lock_reader_locker_new (&self->patterns_lock);
  gssize used =
      (gssize) (is_last ? pending->len : measure_settled (self, pending->str, pending->len));
  g_autoptr (GString) masked = replace (self, pending->str, used, style, FALSE);
  g_string_append_len (out, masked != NULL ? masked->str : pending->str,
                       masked != NULL ? (gssize) masked->len : used);
  g_string_erase (pending, 0, used);
}
