#include "config.h"

#include "runn-result.h"

#include "runn-json.h"

#define MAX_IMAGE_BYTES (20 << 20)

static void
body_clear (RunnBody *self)
{
  g_clear_object (&self->text);
  g_clear_object (&self->parsed);
  g_clear_object (&self->image);
  g_free (self->checksum);
}

void
runn_result_free (RunnResult *self)
{
  g_clear_object (&self->arguments);
  g_clear_object (&self->details);
  g_clear_object (&self->record);
  g_clear_object (&self->variables);
  g_strfreev (self->changed_names);
  body_clear (&self->request_body);
  body_clear (&self->response_body);
  g_clear_pointer (&self->problem, runn_problem_free);
  g_clear_pointer (&self->explanation, runn_explanation_free);
  runn_event_unref (self->event);
  g_free (self);
}

/* @parsed_take is what the engine made of it, and is nullable. */
static void
read_body (RunnBody *self, RunnField *text_take, RunnField *parsed_take)
{
  g_autoptr (RunnField) text = text_take;
  g_autoptr (RunnField) parsed = parsed_take;
  RunnValue *value = runn_field_get_value (text);
  if ((!runn_value_is (value, RUNN_VALUE_STRING) && !runn_value_is (value, RUNN_VALUE_BYTES)) ||
      runn_value_get_length (value) == 0)
    return;

  const char *data = runn_value_get_string (value);
  gsize length = runn_value_get_length (value);
  g_autoptr (GBytes) bytes = runn_value_dup_bytes (value);
  self->text = g_object_ref (text);
  self->checksum = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, bytes);
  self->is_binary = !g_utf8_validate_len (data, length, NULL);
  self->is_masked = memmem (data, length, RUNN_MASK_DOTS, strlen (RUNN_MASK_DOTS)) != NULL;
  if (self->is_binary && length <= MAX_IMAGE_BYTES)
    self->image = gdk_texture_new_from_bytes (bytes, NULL);

  if (runn_value_count_fields (runn_field_get_value (parsed)) > 0)
    self->parsed = g_steal_pointer (&parsed);
  else if (!self->is_binary)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (RunnValue) json = runn_json_read (data, length, &error);
      if (runn_value_count_fields (json) > 0)
        self->parsed = runn_field_new_parsed (text, json);
    }
}

static RunnField *
find_bytes (RunnField *record)
{
  RunnValue *value = runn_field_get_value (record);
  for (guint i = 0; i < runn_value_count_fields (value); i++)
    if (runn_value_is (runn_value_get_field (value, i), RUNN_VALUE_BYTES))
      return runn_field_dup_child (record, i);
  return NULL;
}

static RunnField *
read_part (RunnEvent *event, RunnEventPart part, RunnValue *(*dup) (RunnEvent *, RunnMaskStyle))
{
  g_autoptr (RunnValue) value = dup (event, RUNN_MASK_AS_DOTS);
  return runn_field_new (event, part, value);
}

RunnResult *
runn_result_read (RunnEvent *event)
{
  RunnResult *self = g_new0 (RunnResult, 1);
  self->event = runn_event_ref (event);
  self->arguments = read_part (event, RUNN_PART_ARGUMENTS, runn_event_dup_arguments);
  self->details = read_part (event, RUNN_PART_DETAILS, runn_event_dup_details);
  self->record = read_part (event, RUNN_PART_RECORD, runn_event_dup_record);
  self->problem = runn_event_dup_problem (event, RUNN_MASK_AS_DOTS);
  self->explanation = runn_event_dup_explanation (event, RUNN_MASK_AS_DOTS);
  if (runn_event_has_store (event))
    {
      self->variables = read_part (event, RUNN_PART_VARIABLES, runn_event_dup_variables);
      self->changed_names = runn_event_dup_changed_names (event);
    }

  g_autoptr (RunnField) response = runn_field_dup_member (self->record, "res");
  read_body (&self->request_body, runn_field_dup_member (self->details, "body"), NULL);
  if (response != NULL)
    read_body (&self->response_body, runn_field_dup_member (response, "rawBody"),
               runn_field_dup_member (response, "body"));
  else
    read_body (&self->response_body, find_bytes (self->record), NULL);
  return self;
}
