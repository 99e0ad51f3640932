#pragma once

#include "runn-setup.h"

G_BEGIN_DECLS

int runn_command_check (RunnOptions *options, RunnConsole *console, GError **error);
int runn_command_completion (RunnOptions *options, RunnConsole *console, GError **error);
int runn_command_coverage (RunnOptions *options, RunnConsole *console, GError **error);
int runn_command_help (RunnOptions *options, RunnConsole *console, GError **error);
int runn_command_list (RunnOptions *options, RunnConsole *console, GError **error);
int runn_command_lsp (RunnOptions *options, RunnConsole *console, GError **error);
int runn_command_new (RunnOptions *options, RunnConsole *console, GError **error);
int runn_command_record (RunnOptions *options, RunnConsole *console, GError **error);
int runn_command_rprof (RunnOptions *options, RunnConsole *console, GError **error);
int runn_command_run (RunnOptions *options, RunnConsole *console, GError **error);

/* For `run --coverage`. */
gboolean runn_coverage_save (RunnSetup *setup, const char *path, GError **error);
/* The help of @command, or with NULL of the program. */
void runn_help_append (GString *out, const RunnCommand *command);
/* `books/auth/login.yml` as `b/a/login.yml` */
char *runn_shorten_path (const char *path);

G_END_DECLS
