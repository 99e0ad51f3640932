#include "config.h"

#include "runn-field.h"

#include <glib/gi18n.h>

#include "runn-display.h"
#include "runn-format.h"

#define MAX_SHOWN_BYTES 400

struct _RunnField
{
  GObject parent_instance;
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

static GType
get_item_type (GListModel *model)
{
  return RUNN_TYPE_FIELD;
}

static guint
get_n_items (GListModel *model)
{
  RunnValue *value = RUNN_FIELD (model)->value;
  gboolean has_fields =
      runn_value_is (value, RUNN_VALUE_LIST) || runn_value_is (value, RUNN_VALUE_MAP);
  return has_fields ? runn_value_get_length (value) : 0;
}

static gpointer
get_item (GListModel *model, guint index)
{
  if (index >= get_n_items (model))
    return NULL;
  RunnValue *value = RUNN_FIELD (model)->value;
  if (runn_value_is (value, RUNN_VALUE_LIST))
    {
      RunnField *item = runn_field_new (runn_list_get (value, index));
      item->name = g_strdup_printf ("%u", index);
      return item;
    }
  RunnValue *child = runn_map_get_value (value, index);
  RunnField *entry = runn_field_new (runn_map_hides (value, child) ? runn_value_null () : child);
  entry->name = dup_short_string (runn_map_get_key (value, index));
  return entry;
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
  g_free (RUNN_FIELD (object)->name);
  runn_value_unref (RUNN_FIELD (object)->value);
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
}

RunnField *
runn_field_new (RunnValue *value)
{
  RunnField *self = g_object_new (RUNN_TYPE_FIELD, NULL);
  self->value = runn_value_ref (value);
  return self;
}

const char *
runn_field_get_name (RunnField *self)
{
  return self->name;
}

RunnValue *
runn_field_get_value (RunnField *self)
{
  return self->value;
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
