#include "config.h"

#include "runn-table.h"

#include "runn-plain.h"

struct _RunnTable
{
  char *alignments;
  guint columns;
  gsize *widths;
  GPtrArray *cells; /* row after row */
};

RunnTable *
runn_table_new (const char *alignments)
{
  RunnTable *self = g_new (RunnTable, 1);

  self->alignments = g_strdup (alignments);
  self->columns = strlen (alignments);
  self->widths = g_new0 (gsize, self->columns);
  self->cells = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
runn_table_free (RunnTable *self)
{
  g_free (self->alignments);
  g_free (self->widths);
  g_ptr_array_unref (self->cells);
  g_free (self);
}

void
runn_table_add_row (RunnTable *self, const char *const *cells)
{
  for (guint i = 0; i < self->columns; i++)
    {
      char *cell = runn_plain_dup (cells[i], RUNN_PLAIN_LINE);
      gsize width = runn_plain_measure (cell);

      self->widths[i] = MAX (self->widths[i], width);
      g_ptr_array_add (self->cells, cell);
    }
}

static void
append_repeated (GString *out, char c, gsize count)
{
  for (gsize i = 0; i < count; i++)
    g_string_append_c (out, c);
}

/* An @alignment of `l`, `c` or `r` overrides the columns' own. */
static void
append_row (RunnTable *self, GString *out, guint first_cell, char alignment, const char *border)
{
  for (guint i = 0; i < self->columns; i++)
    {
      const char *cell = self->cells->pdata[first_cell + i];
      gsize room = self->widths[i] - runn_plain_measure (cell);
      int how = alignment != '\0' ? alignment : self->alignments[i];
      gsize before = how == 'r' ? room : how == 'c' ? room / 2 : 0;

      g_string_append (out, border);
      append_repeated (out, ' ', before + 1);
      g_string_append (out, cell);
      append_repeated (out, ' ', room - before + 1);
    }
  g_string_append (out, border);
  g_string_append_c (out, '\n');
}

static void
append_rule (RunnTable *self, GString *out, const char *joint)
{
  for (guint i = 0; i < self->columns; i++)
    {
      g_string_append (out, joint);
      append_repeated (out, '-', self->widths[i] + 2);
    }
  g_string_append (out, joint);
  g_string_append_c (out, '\n');
}

void
runn_table_append (RunnTable *self, GString *out, gboolean has_header)
{
  if (has_header)
    {
      append_row (self, out, 0, 'l', "");
      append_rule (self, out, "");
    }
  for (guint cell = has_header ? self->columns : 0; cell < self->cells->len; cell += self->columns)
    append_row (self, out, cell, '\0', "");
}

void
runn_table_append_grid (RunnTable *self, GString *out)
{
  append_rule (self, out, "+");
  append_row (self, out, 0, 'c', "|");
  append_rule (self, out, "+");
  for (guint cell = self->columns; cell < self->cells->len; cell += self->columns)
    append_row (self, out, cell, '\0', "|");
  if (self->cells->len > self->columns)
    append_rule (self, out, "+");
}
