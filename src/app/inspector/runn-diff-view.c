#include "config.h"

#include "runn-pages.h"

#include <glib/gi18n.h>

#include "runn-sections.h"

#define MAX_DIFFERENCES 100

/* Where the path of `.a["b: c"]: 1` ends; 0 if the line is only a value. */
static gsize
measure_path (const char *line)
{
  gboolean is_quoted = FALSE;
  for (gsize i = 0; *line == '.' && line[i] != '\0'; i++)
    {
      if (is_quoted && line[i] == '\\' && line[i + 1] != '\0')
        i++;
      else if (line[i] == '"')
        is_quoted = !is_quoted;
      else if (!is_quoted && line[i] == ':')
        return i;
    }
  return 0;
}

static void
add_side (GtkGrid *grid, int column, int row, const char *text)
{
  GtkWidget *label = runn_text_label_new (text ? text : _("absent"), "code");
  gtk_widget_add_css_class (label, text == NULL ? "dim-label" : column == 0 ? "left" : "right");
  gtk_grid_attach (grid, label, column, row, 1, 1);
}

/* Takes `- PATH: VALUE` or `+ PATH: VALUE` from *@lines, if the next is that. */
static const char *
take_side (char ***lines, char sign, const char *path)
{
  const char *line = **lines;
  gsize length = strlen (path);
  if (line == NULL || *line != sign || measure_path (line + 2) != length ||
      !g_str_has_prefix (line + 2, path))
    return NULL;
  ++*lines;
  return line + 2 + (length > 0 ? length + strlen (": ") : 0);
}

GtkGrid *
runn_diff_grid_new (const char *left_title, const char *right_title)
{
  GtkGrid *grid =
      g_object_new (GTK_TYPE_GRID, "column-homogeneous", TRUE, "column-spacing", 6, "row-spacing",
                    3, "css-classes", (const char *[]){ "diff", NULL }, NULL);
  gtk_grid_attach (grid, runn_heading_new (left_title), 0, 0, 1, 1);
  gtk_grid_attach (grid, runn_heading_new (right_title), 1, 0, 1, 1);
  return grid;
}

void
runn_diff_grid_add (GtkGrid *grid, int index, const char *path, const char *left, const char *right)
{
  int row = 1 + 2 * index;
  if (*path != '\0')
    gtk_grid_attach (grid, runn_text_label_new (path, "code"), 0, row, 2, 1);
  add_side (grid, 0, row + 1, left);
  add_side (grid, 1, row + 1, right);
}

GtkWidget *
runn_diff_view_new (const char *differences)
{
  GtkGrid *grid = runn_diff_grid_new (_("First Value"), _("Second Value"));
  g_auto (GStrv) all = g_strsplit (differences, "\n", -1);
  char **lines = all;
  for (int i = 0; i < MAX_DIFFERENCES && *lines != NULL && strnlen (*lines, 3) == 3; i++)
    {
      g_autofree char *path = g_strndup (*lines + 2, measure_path (*lines + 2));
      const char *left = take_side (&lines, '-', path);
      runn_diff_grid_add (grid, i, path, left, take_side (&lines, '+', path));
    }
  return GTK_WIDGET (grid);
}
