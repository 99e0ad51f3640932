#include "config.h"

#include "runn-display.h"

#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>

static const struct
{
  const char *icon_name;
  const char *style;
  const char *word;
} statuses[] = {
  [RUNN_STATUS_NONE] = { "runn-pending-symbolic", "faint", N_ ("not run") },
  [RUNN_STATUS_SKIPPED] = { "runn-skipped-symbolic", "dim-label", N_ ("skipped") },
  [RUNN_STATUS_PASSED] = { "runn-passed-symbolic", "success", N_ ("passed") },
  [RUNN_STATUS_STOPPED] = { "runn-stopped-symbolic", "warning", N_ ("stopped") },
  [RUNN_STATUS_FAILED] = { "runn-failed-symbolic", "error", N_ ("failed") },
  [RUNN_STATUS_RUNNING] = { "runn-running-symbolic", "accent", N_ ("running") },
};

const char *
runn_status_get_icon_name (RunnStatus status)
{
  return statuses[status].icon_name;
}

const char *
runn_status_get_word (RunnStatus status)
{
  return _(statuses[status].word);
}

void
runn_image_show (GtkImage *image, const char *icon_name, const char *style)
{
  if (g_strcmp0 (gtk_image_get_icon_name (image), icon_name) != 0)
    gtk_image_set_from_icon_name (image, icon_name);
  gtk_widget_set_css_classes (GTK_WIDGET (image), (const char *[]){ style, NULL });
}

void
runn_image_show_status (GtkImage *image, RunnStatus status)
{
  runn_image_show (image, statuses[status].icon_name, statuses[status].style);
  runn_widget_set_accessible_label (image, runn_status_get_word (status));
}

void
runn_image_show_notice (GtkImage *image, RunnNoticeKind kind)
{
  const char *const looks[][3] = {
    [RUNN_NOTICE_ERROR] = {
        "runn-failed-symbolic", "error", _("Error") },
        [RUNN_NOTICE_WARNING] = { "dialog-warning-symbolic", "warning", _("Warning") },
                                  [RUNN_NOTICE_HINT] = { "dialog-information-symbolic", "dim-label",
                                                         _("Hint") },
                                  };
  runn_image_show (image, looks[kind][0], looks[kind][1]);
  runn_widget_set_accessible_label (image, looks[kind][2]);
}

void
runn_label_show_prose (GtkLabel *label, const char *text)
{
  g_autoptr (GString) plain = g_string_new (NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  for (const char *open, *close; (open = strchr (text, '`')) && (close = strchr (open + 1, '`'));
       text = close + 1)
    {
      PangoAttribute *code = pango_attr_family_new ("monospace");
      code->start_index = g_string_append_len (plain, text, open - text)->len;
      code->end_index = g_string_append_len (plain, open + 1, close - open - 1)->len;
      pango_attr_list_insert (attributes, code);
    }
  gtk_label_set_text (label, g_string_append (plain, text)->str);
  gtk_label_set_attributes (label, attributes);
}

void
runn_image_show_paused (GtkImage *image)
{
  runn_image_show (image, "runn-paused-symbolic", "accent");
  runn_widget_set_accessible_label (image, _("paused"));
}

GdkRGBA
runn_widget_get_named_color (GtkWidget *widget, const char *name)
{
  GtkStyleContext *context = gtk_widget_get_style_context (widget);
  GdkRGBA color;
  if (name == NULL || !gtk_style_context_lookup_color (context, name, &color))
    gtk_style_context_get_color (context, &color);
  return color;
}

void
runn_snapshot_icon (GtkSnapshot *snapshot,
                    GtkWidget *widget,
                    const char *icon_name,
                    const char *color_name,
                    const GdkRectangle *area)
{
  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      gtk_icon_theme_get_for_display (gtk_widget_get_display (widget)), icon_name, NULL,
      area->width, gtk_widget_get_scale_factor (widget), GTK_TEXT_DIR_NONE, 0);
  GdkRGBA color = runn_widget_get_named_color (widget, color_name);
  GdkRGBA colors[] = { color, color, color, color };
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (area->x, area->y));
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), snapshot, area->width,
                                            area->height, colors, G_N_ELEMENTS (colors));
  gtk_snapshot_restore (snapshot);
}

void
runn_label_show_optional (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL && text[0] != '\0');
}

void
runn_label_show_badge (GtkLabel *label, const char *badge)
{
  static const char *const styles[][2] = {
    { "GET", "reads" },     { "HEAD", "reads" },     { "POST", "creates" }, { "PUT", "changes" },
    { "PATCH", "changes" }, { "DELETE", "removes" }, { "SQL", "queries" },
  };
  const char *classes[] = { "badge", NULL, NULL };
  for (gsize i = 0; i < G_N_ELEMENTS (styles); i++)
    if (g_strcmp0 (badge, styles[i][0]) == 0)
      classes[1] = styles[i][1];
  gtk_widget_set_css_classes (GTK_WIDGET (label), classes);
  runn_label_show_optional (label, badge);
}

void
runn_widget_set_accessible_label (gpointer widget, const char *label)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
}

void
runn_row_set_accessible_label (GtkWidget *child, const char *label)
{
  GtkWidget *row = gtk_widget_get_parent (child);
  if (row != NULL)
    runn_widget_set_accessible_label (row, label);
}

void
runn_shortcuts_add (GtkEventController *controller, const char *keys, const char *action)
{
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (controller),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys), gtk_named_action_new (action)));
}

GtkListItemFactory *
runn_list_factory_new (GCallback setup_cb, GCallback bind_cb, gpointer user_data)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_signal_connect (factory, "setup", setup_cb, user_data);
  g_signal_connect (factory, "bind", bind_cb, user_data);
  return factory;
}

void
runn_add_part (GString *text, char *part_take)
{
  g_autofree char *part = part_take;
  g_string_append_printf (text, "%s%s", text->len > 0 && *part != '\0' ? " · " : "", part);
}

char *
runn_format_counts (guint failed, guint passed, guint skipped)
{
  GString *text = g_string_new (NULL);
  if (failed > 0)
    runn_add_part (text, g_strdup_printf (ngettext ("%u failed", "%u failed", failed), failed));
  if (passed > 0)
    runn_add_part (text, g_strdup_printf (ngettext ("%u passed", "%u passed", passed), passed));
  if (skipped > 0)
    runn_add_part (text, g_strdup_printf (ngettext ("%u skipped", "%u skipped", skipped), skipped));
  return g_string_free (text, FALSE);
}

char *
runn_format_elapsed (gint64 nanoseconds)
{
  double milliseconds = (double) nanoseconds / 1e6;
  if (milliseconds < 1)
    return g_strdup (_("<1 ms"));
  if (milliseconds < 999.5)
    return g_strdup_printf (_("%.0f ms"), milliseconds);
  if (milliseconds < 120000)
    return g_strdup_printf (_("%.1f s"), milliseconds / 1000);
  return g_strdup_printf (_("%.0f min"), milliseconds / 60000);
}

char *
runn_dup_shortened (const char *data, gsize length, gsize limit)
{
  if (length <= limit)
    return g_utf8_make_valid (data, (gssize) length);
  const char *end = g_utf8_find_prev_char (data, data + limit + 1);
  g_autofree char *start = g_utf8_make_valid (data, end ? end - data : 0);
  return g_strconcat (start, "…", NULL);
}

static void
update_style_scheme (GtkSourceBuffer *buffer)
{
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  GtkSourceStyleSchemeManager *schemes = gtk_source_style_scheme_manager_get_default ();
  gtk_source_buffer_set_style_scheme (buffer, gtk_source_style_scheme_manager_get_scheme (
                                                  schemes, is_dark ? "Adwaita-dark" : "Adwaita"));
}

void
runn_buffer_follow_style (GtkTextBuffer *buffer)
{
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (update_style_scheme), buffer, G_CONNECT_SWAPPED);
  update_style_scheme (GTK_SOURCE_BUFFER (buffer));
}
