#include "config.h"

#include "runn-notice.h"

#include "runn-error.h"

G_DEFINE_FINAL_TYPE (RunnNotice, runn_notice, G_TYPE_OBJECT)

static void
runn_notice_finalize (GObject *object)
{
  RunnNotice *self = RUNN_NOTICE (object);
  g_free (self->message);
  g_free (self->path);
  g_free (self->fix_title);
  g_clear_pointer (&self->text, runn_text_unref);
  g_clear_pointer (&self->fix, runn_edit_free);
  G_OBJECT_CLASS (runn_notice_parent_class)->finalize (object);
}

static void
runn_notice_class_init (RunnNoticeClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_notice_finalize;
}

static void
runn_notice_init (RunnNotice *self)
{
}

RunnNotice *
runn_notice_new (RunnNoticeKind kind,
                 const char *message,
                 const char *directory,
                 RunnText *text,
                 RunnSpan span)
{
  RunnNotice *self = g_object_new (RUNN_TYPE_NOTICE, NULL);
  self->kind = kind;
  self->message = g_utf8_make_valid (message, -1);
  if (text != NULL)
    {
      self->path = g_canonicalize_filename (runn_text_get_path (text), directory);
      self->text = runn_text_ref (text);
      self->span = span;
      runn_text_locate (text, span.start, &self->line, &self->column);
    }
  return self;
}

RunnNotice *
runn_notice_new_for_error (RunnNoticeKind kind,
                           const GError *error,
                           const char *directory,
                           const char *path)
{
  RunnSpan span = { 0 };
  RunnText *text = runn_error_get_place (error, &span);
  RunnNotice *self = runn_notice_new (kind, error->message, directory, text, span);
  if (text == NULL)
    self->path = g_strdup (path);
  return self;
}

RunnNotice *
runn_notice_new_for_diagnostic (RunnDiagnostic *diagnostic, RunnText *text)
{
  static const RunnNoticeKind kinds[] = {
    [RUNN_SEVERITY_ERROR] = RUNN_NOTICE_ERROR,
    [RUNN_SEVERITY_WARNING] = RUNN_NOTICE_WARNING,
    [RUNN_SEVERITY_HINT] = RUNN_NOTICE_HINT,
  };
  RunnNotice *self = runn_notice_new (kinds[diagnostic->severity], diagnostic->message, NULL, text,
                                      diagnostic->span);
  self->fix_title = g_steal_pointer (&diagnostic->fix_title);
  self->fix = g_steal_pointer (&diagnostic->fix);
  return self;
}

gboolean
runn_notice_equal (gconstpointer a, gconstpointer b)
{
  const RunnNotice *first = a;
  const RunnNotice *second = b;
  return first->line == second->line && first->column == second->column &&
         g_strcmp0 (first->path, second->path) == 0 &&
         g_str_equal (first->message, second->message);
}
