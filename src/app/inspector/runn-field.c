#include "config.h"

#include "runn-field.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-format.h"
#include "runn-json.h"
#include "runn-refactor.h"

#define MAX_SHOWN_BYTES 200

struct _RunnField
{
  GObject parent_instance;
  RunnEvent *event; /* NULL if computed */
  RunnEventPart part;
  RunnField *text; /* of a parsed field: where @path starts */
  char *root;      /* the expression where @path starts; nullable */
  RunnValue *path;
  char *name;
  RunnValue *value;
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (RunnField,
                               runn_field,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static char *
dup_short_string (RunnValue *value)
{
  g_autofree char *start = runn_dup_shortened (runn_value_get_string (value),
                                               runn_value_get_length (value), MAX_SHOWN_BYTES);
  GString *text = g_string_new (start);
  g_string_replace (text, "\n", "\\n", 0);
  g_string_replace (text, "\r", "\\r", 0);
  return g_string_free (text, FALSE);
}

guint
runn_value_count_fields (RunnValue *value)
{
  gboolean has_fields =
      runn_value_is (value, RUNN_VALUE_LIST) || runn_value_is (value, RUNN_VALUE_MAP);
  return has_fields ? runn_value_get_length (value) : 0;
}

RunnValue *
runn_value_get_field (RunnValue *value, guint index)
{
  if (runn_value_is (value, RUNN_VALUE_LIST))
    return runn_list_get (value, index);
  RunnValue *child = runn_map_get_value (value, index);
  return runn_map_hides (value, child) ? runn_value_null () : child;
}

static GType
get_item_type (GListModel *model)
{
  return RUNN_TYPE_FIELD;
}

static guint
get_n_items (GListModel *model)
{
  return runn_value_count_fields (RUNN_FIELD (model)->value);
}

static gpointer
get_item (GListModel *model, guint index)
{
  return index < get_n_items (model) ? runn_field_dup_child (RUNN_FIELD (model), index) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
runn_field_finalize (GObject *object)
{
  RunnField *self = RUNN_FIELD (object);
  g_clear_pointer (&self->event, runn_event_unref);
  g_clear_object (&self->text);
  g_free (self->root);
  g_free (self->name);
  runn_value_unref (self->path);
  runn_value_unref (self->value);
  G_OBJECT_CLASS (runn_field_parent_class)->finalize (object);
}

static void
runn_field_class_init (RunnFieldClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = runn_field_finalize;
}

static void
runn_field_init (RunnField *self)
{
  self->path = runn_value_empty_list ();
}

RunnField *
runn_field_new_computed (const char *expression, RunnValue *value)
{
  RunnField *self = g_object_new (RUNN_TYPE_FIELD, NULL);
  self->root = g_strdup (expression);
  self->value = runn_value_ref (value);
  return self;
}

RunnField *
runn_field_new (RunnEvent *event, RunnEventPart part, RunnValue *value)
{
  static const char *const roots[] = { [RUNN_PART_RECORD] = "current", [RUNN_PART_VARIABLES] = "" };
  if (value == NULL)
    return NULL;
  RunnField *self = runn_field_new_computed (roots[part], value);
  self->event = runn_event_ref (event);
  self->part = part;
  return self;
}

RunnField *
runn_field_new_parsed (RunnField *text, RunnValue *value)
{
  g_autofree char *source = runn_field_dup_expression (text);
  g_autofree char *root = source ? g_strdup_printf ("fromJSON(%s)", source) : NULL;
  RunnField *self = runn_field_new_computed (root, value);
  self->event = runn_event_ref (text->event);
  self->text = g_object_ref (text);
  return self;
}

static RunnField *
descend (RunnField *self, RunnValue *member, RunnValue *value)
{
  g_autoptr (RunnValue) name = runn_value_to_text (member);
  RunnField *child = runn_field_new_computed (self->root, value);
  child->event = self->event ? runn_event_ref (self->event) : NULL;
  child->part = self->part;
  g_set_object (&child->text, self->text);
  child->path = runn_list_with_appended (self->path, runn_value_ref (member));
  child->name = dup_short_string (name);
  return child;
}

RunnField *
runn_field_dup_child (RunnField *self, guint index)
{
  g_autoptr (RunnValue) member = runn_value_is (self->value, RUNN_VALUE_LIST)
                                     ? runn_value_new_integer (index)
                                     : runn_value_ref (runn_map_get_key (self->value, index));
  return descend (self, member, runn_value_get_field (self->value, index));
}

RunnField *
runn_field_dup_member (RunnField *self, const char *key)
{
  g_autoptr (RunnValue) member = runn_value_new_string (key, -1);
  RunnValue *value = runn_map_lookup (runn_field_get_value (self), member);
  return value ? descend (self, member, value) : NULL;
}

const char *
runn_field_get_name (RunnField *self)
{
  return self->name;
}

RunnValue *
runn_field_get_value (RunnField *self)
{
  return self ? self->value : NULL;
}

char *
runn_field_dup_expression (RunnField *self)
{
  g_autofree char *source = self->root ? runn_refactor_write_path (self->root, self->path) : NULL;
  return source && *source && !strstr (source, RUNN_MASK_DOTS) ? g_steal_pointer (&source) : NULL;
}

gboolean
runn_field_can_reveal (RunnField *self)
{
  return self->event != NULL && !runn_event_is_recorded (self->event) &&
         runn_value_is (self->value, RUNN_VALUE_STRING) &&
         g_strstr_len (runn_value_get_string (self->value), RUNN_MAX_LABEL_BYTES, RUNN_MASK_DOTS);
}

RunnValue *
runn_field_reveal (RunnField *self)
{
  if (self->text == NULL)
    return runn_event_reveal (self->event, self->part, self->path);

  g_autoptr (RunnValue) text = runn_field_reveal (self->text);
  g_autoptr (GError) error = NULL;
  g_autoptr (RunnValue) parsed =
      text ? runn_json_read (runn_value_get_string (text), runn_value_get_length (text), &error)
           : NULL;
  RunnValue *value = parsed;
  for (gsize i = 0; i < runn_value_get_length (self->path); i++)
    {
      RunnValue *member = runn_list_get (self->path, i);
      value = runn_value_is (value, RUNN_VALUE_LIST)
                  ? runn_list_get (value, (gsize) runn_value_get_integer (member))
              : runn_value_is (member, RUNN_VALUE_STRING) ? runn_map_lookup (value, member)
                                                          : NULL;
    }
  return runn_value_ref_if_set (value);
}

void
runn_widget_set_field (gpointer widget, RunnField *field)
{
  g_object_set_data_full (widget, "runn-field", field ? g_object_ref (field) : NULL,
                          field ? g_object_unref : NULL);
}

RunnField *
runn_widget_get_field (gpointer widget)
{
  return g_object_get_data (widget, "runn-field");
}

static char *
describe (RunnValue *value, const char **style)
{
  *style = "dim-label";
  switch (runn_value_get_kind (value))
    {
    case RUNN_VALUE_NULL:
      return g_strdup ("null");
    case RUNN_VALUE_BYTES:
      return g_format_size (runn_value_get_length (value));
    case RUNN_VALUE_LIST:
      return g_strdup_printf (ngettext ("[%u item]", "[%u items]", runn_value_get_length (value)),
                              (guint) runn_value_get_length (value));
    case RUNN_VALUE_MAP:
      return g_strdup_printf (ngettext ("{%u field}", "{%u fields}", runn_value_get_length (value)),
                              (guint) runn_value_get_length (value));
    case RUNN_VALUE_STRING:
      {
        g_autofree char *text = dup_short_string (value);
        *style = "string";
        return g_strconcat ("\"", text, "\"", NULL);
      }
    default:
      {
        g_autoptr (RunnValue) text = runn_value_to_text (value);
        *style = "literal";
        return dup_short_string (text);
      }
    }
}

void
runn_label_show_value (GtkLabel *label, RunnValue *value)
{
  const char *style;
  g_autofree char *text = describe (value, &style);
  gtk_label_set_text (label, text);
  gtk_widget_set_css_classes (GTK_WIDGET (label), (const char *[]){ "code", style, NULL });
}
