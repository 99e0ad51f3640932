#pragma once

#include "runn-soup-listener.h"
#include "runn-suite.h"

/* A loopback server that logs each request, less what clients add by themselves. */
typedef struct
{
  SoupServer *server;
  GSource *listening;
  char *url;
  GString *log;
  void (*answer) (SoupServerMessage *message, const char *path); /* NULL answers 204 */
} Server;

void server_start (Server *self);
char *server_take_log (Server *self);
void server_clear (Server *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Server, server_clear)

RunnText *text_new (const char *contents);
/* Options for a loader that finds @book as book.yml beside the tests' data. Unref the source. */
RunnLoaderOptions loader_options_new (const char *book, const char *const *environment);
/* Runs @book, which must pass, and gives the events of its finished steps. */
GPtrArray *run_book (const char *book, const char *const *environment);
/* Runs @script in bash while the servers go on answering, and gives what it printed. */
char *run_shell (const char *script, const char *const *environment);
