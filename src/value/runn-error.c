#include "config.h"

#include "runn-error.h"

typedef struct
{
  RunnText *text;
  RunnSpan span;
} RunnErrorPrivate;

static void
runn_error_private_init (RunnErrorPrivate *place)
{
  *place = (RunnErrorPrivate){ 0 };
}

static void
runn_error_private_copy (const RunnErrorPrivate *from, RunnErrorPrivate *to)
{
  to->text = from->text == NULL ? NULL : runn_text_ref (from->text);
  to->span = from->span;
}

static void
runn_error_private_clear (RunnErrorPrivate *place)
{
  g_clear_pointer (&place->text, runn_text_unref);
}

G_DEFINE_EXTENDED_ERROR (RunnError, runn_error)

GError *
runn_error_new_at (RunnErrorCode code, RunnText *text, RunnSpan span, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  GError *error = g_error_new_valist (RUNN_ERROR, code, format, arguments);
  va_end (arguments);
  runn_error_place (&error, text, span);
  return error;
}

gboolean
runn_set_error_at (GError **error,
                   RunnErrorCode code,
                   RunnText *text,
                   RunnSpan span,
                   const char *format,
                   ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (RUNN_ERROR, code, format, arguments));
  va_end (arguments);
  runn_error_place (error, text, span);
  return FALSE;
}

void
runn_error_place (GError **error, RunnText *text, RunnSpan span)
{
  if (error == NULL || *error == NULL || text == NULL)
    return;
  if ((*error)->domain != RUNN_ERROR)
    {
      g_autoptr (GError) foreign = *error;
      *error = g_error_new_literal (RUNN_ERROR, RUNN_ERROR_FAILED, foreign->message);
    }
  RunnErrorPrivate *place = runn_error_get_private (*error);
  if (place->text == NULL)
    *place = (RunnErrorPrivate){ runn_text_ref (text), span };
}

RunnText *
runn_error_get_place (const GError *error, RunnSpan *span)
{
  if (error->domain != RUNN_ERROR)
    return NULL;
  const RunnErrorPrivate *place = runn_error_get_private (error);
  if (span != NULL)
    *span = place->span;
  return place->text;
}

char *
runn_error_describe (const GError *error)
{
  RunnSpan span;
  RunnText *text = runn_error_get_place (error, &span);
  if (text == NULL)
    return g_strdup (error->message);
  guint line, column;
  runn_text_locate (text, span.start, &line, &column);
  return g_strdup_printf ("%s:%u:%u: %s", runn_text_get_path (text), line, column, error->message);
}
