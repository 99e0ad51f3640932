#pragma once

#include "runn-console.h"

G_BEGIN_DECLS

/* What the command line said. Texts are lent, and NULL if there is neither a value nor a default;
 * lists are never NULL, and their pdata is NULL-terminated. */
typedef struct
{
  GPtrArray *arguments;
  gboolean help;
  gboolean version;

  GPtrArray *scopes;
  GPtrArray *vars;
  GPtrArray *runners;
  GPtrArray *overlays;
  GPtrArray *underlays;
  GPtrArray *api_documents;
  const char *env_file;
  const char *cache_dir;
  gboolean retain_cache_dir;

  const char *run;
  GPtrArray *ids;
  GPtrArray *labels;
  gboolean skip_included;
  gboolean last_failed;
  const char *shuffle;
  gint64 shard_n;
  gint64 shard_index;
  gint64 sample;
  gint64 random;

  const char *concurrent;
  gboolean skip_test;
  gboolean fail_fast;
  gboolean attach;
  gboolean watch;
  gboolean strict;
  gboolean fix;
  const char *seed;
  GPtrArray *host_rules;
  const char *wait_timeout;

  const char *format;
  GPtrArray *reports;
  gboolean verbose;
  gboolean debug;
  gboolean force_color;
  const char *capture;
  gboolean profile;
  const char *profile_out;
  gboolean coverage;
  const char *coverage_out;
  gboolean is_long;

  const char *desc;
  const char *out;
  gboolean and_run;
  gboolean grpc_no_tls;
  GPtrArray *grpc_protos;
  GPtrArray *grpc_import_paths;
  const char *listen;
  gboolean assets;
  gboolean insecure;

  gint64 depth;
  const char *unit;
  const char *sort;
} RunnOptions;

typedef enum
{
  RUNN_IN_RUN = 1 << 0,
  RUNN_IN_LIST = 1 << 1,
  RUNN_IN_RPROF = 1 << 2,
  RUNN_IN_COMPLETION = 1 << 3,
  RUNN_IN_HELP = 1 << 4,
  RUNN_IN_COVERAGE = 1 << 7,
  RUNN_IN_CHECK = 1 << 8,
  RUNN_IN_LSP = 1 << 9,
  RUNN_IN_NEW = 1 << 10,
  RUNN_IN_RECORD = 1 << 11,
  RUNN_IN_ALL = 0xffff,
} RunnCommandSet;

typedef enum
{
  RUNN_OPTION_SWITCH,   /* gboolean; takes a value only as --name=false */
  RUNN_OPTION_TEXT,     /* const char * */
  RUNN_OPTION_INTEGER,  /* gint64 */
  RUNN_OPTION_LIST,     /* GPtrArray *; repeats, and each value is a line of CSV */
  RUNN_OPTION_REPEATED, /* GPtrArray *; repeats */
} RunnOptionType;

typedef enum
{
  RUNN_OPTION_WORKS,
  RUNN_OPTION_IDLE, /* accepted, but there is nothing for it to act on; it has no field */
} RunnOptionSupport;

typedef struct
{
  const char *name;
  RunnCommandSet commands;
  RunnOptionType type;
  gsize field;          /* its offset in RunnOptions */
  const char *argument; /* as help shows it; FILE and DIR complete as such */
  const char *summary;
  const char *fallback;
  const char *choices; /* for completion, separated by spaces */
  char letter;
  RunnOptionSupport support;
} RunnOption;

typedef struct
{
  const char *name;
  RunnCommandSet flag;
  const char *arguments; /* as help shows them */
  const char *summary;
  /* Gives the exit status; with an error, 1 is as good as 0. */
  int (*main) (RunnOptions *options, RunnConsole *console, GError **error);
  guint fewest_arguments;
  guint most_arguments;
  const char *aliases; /* separated by spaces; nullable */
  const char *choices; /* for completion; NULL for files */
} RunnCommand;

typedef struct
{
  const char *name;
  const char *summary;
} RunnVariable;

/* Parsing, help, completion and the manual all come from these. Each ends with a NULL name. */
extern const RunnCommand runn_commands[];
extern const RunnOption runn_option_table[];
extern const RunnVariable runn_variables[];

const RunnCommand *runn_command_find (const char *name, GError **error);
/* Whether help and completion offer @option for @command. */
gboolean runn_command_offers (const RunnCommand *command, const RunnOption *option);

/* @words is NULL-terminated and lacks the program's name. *@command stays NULL if none is named.
 * @self must be cleared whatever the result. */
gboolean runn_options_parse (RunnOptions *self,
                             const char *const *words,
                             const RunnCommand **command,
                             GError **error);
void runn_options_clear (RunnOptions *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnOptions, runn_options_clear)

gboolean runn_options_parse_integer (const char *text, gint64 *number);
/* Sets `--name: …` as the error, and returns FALSE. */
gboolean runn_options_refuse (GError **error, const char *name, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

G_END_DECLS
