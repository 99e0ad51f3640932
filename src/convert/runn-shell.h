#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A simple command. Its words and input have a hole for each $NAME. */
typedef struct
{
  GPtrArray *words;
  const char *start; /* its text, up to the operator after it */
  const char *end;
  gboolean is_piped; /* a `|` comes before it */
  char *input;       /* a here-document or here-string; nullable */
  char *input_file;  /* after `<`; nullable */
  GPtrArray *unread; /* the expansions that only a shell can do, which stay as they are written */
} RunnCommand;

RunnCommand *runn_command_new (const char *start);
void runn_command_free (RunnCommand *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnCommand, runn_command_free)

/* Reads text with LF line ends, and runs none of it. */
typedef struct
{
  const char *at;
  GHashTable *variables; /* lent: what the text itself has assigned so far */
  gboolean has_prompt;   /* so a `> ` starts each further line of a command */
} RunnShell;

/* The RunnCommands of the next line, with its continuations and here-documents. */
GPtrArray *runn_shell_read_line (RunnShell *self, GError **error);
/* The same for cmd.exe, and whether the next line is quoted for it. */
GPtrArray *runn_shell_read_cmd_line (RunnShell *self, GError **error);
gboolean runn_shell_is_at_cmd (const RunnShell *self);

/* The length of the variable's name that @text starts with, or 0. */
gsize runn_shell_measure_name (const char *text);
/* Adds @text to @out as one word for bash, with "$NAME" for each variable's hole. */
void runn_shell_quote (GString *out, const char *text);

G_END_DECLS
