#include "config.h"

#include "runn-commands.h"

#define SWITCH(field) RUNN_OPTION_SWITCH, G_STRUCT_OFFSET (RunnOptions, field), NULL
#define TEXT(field, argument) RUNN_OPTION_TEXT, G_STRUCT_OFFSET (RunnOptions, field), argument
#define INTEGER(field) RUNN_OPTION_INTEGER, G_STRUCT_OFFSET (RunnOptions, field), "N"
#define LIST(field, argument) RUNN_OPTION_LIST, G_STRUCT_OFFSET (RunnOptions, field), argument
#define REPEATED(field, argument)                                                                  \
  RUNN_OPTION_REPEATED, G_STRUCT_OFFSET (RunnOptions, field), argument
#define IDLE(type) type, .support = RUNN_OPTION_IDLE
#define REFUSED(type) type, .support = RUNN_OPTION_REFUSED

#define RUNNING RUNN_IN_RUN
#define LOADING (RUNNING | RUNN_IN_LIST)

/* clang-format off */
const RunnCommand runn_commands[] = {
  { "run", RUNN_IN_RUN, "PATTERN...", "Run runbooks",
    runn_command_run, .fewest_arguments = 1, .most_arguments = G_MAXUINT },
  { "list", RUNN_IN_LIST, "PATTERN...", "List the runbooks that would run, in their order",
    runn_command_list, .fewest_arguments = 1, .most_arguments = G_MAXUINT, .aliases = "ls" },
  { "check", RUNN_IN_CHECK, "PATH...", "Find the faults in runbooks without running them",
    runn_command_check, .fewest_arguments = 1, .most_arguments = G_MAXUINT },
  { "rprof", RUNN_IN_RPROF, "FILE", "Show where the time of a profiled run went",
    runn_command_rprof, .fewest_arguments = 1, .most_arguments = 1,
    .aliases = "prof rrprof rrrprof" },
  { "completion", RUNN_IN_COMPLETION, "bash|zsh|fish", "Print the completion script for a shell",
    runn_command_completion, .fewest_arguments = 1, .most_arguments = 1,
    .choices = "bash zsh fish" },
  { "help", RUNN_IN_HELP, "[COMMAND]", "Show the commands, or the options of one",
    runn_command_help, .most_arguments = 1, .choices = "" },
  { NULL },
};

const RunnOption runn_option_table[] = {
  { "run", LOADING, TEXT (run, "REGEX"),
    .summary = "Take only runbooks whose path matches" },
  { "label", LOADING, LIST (labels, "CONDITION"),
    .summary = "Take only runbooks whose labels fit, as in 'api and not slow'" },
  { "id", LOADING, LIST (ids, "PREFIX"),
    .summary = "Take only runbooks whose ID starts so, in the order given" },
  { "skip-included", LOADING, SWITCH (skip_included),
    .summary = "Leave out runbooks that a selected one includes" },
  { "shuffle", LOADING, TEXT (shuffle, "on|off|SEED"),
    .summary = "Shuffle the order; on prints its seed", .fallback = "off", .choices = "on off" },
  { "shard-n", LOADING, INTEGER (shard_n),
    .summary = "Deal the runbooks into N shards" },
  { "shard-index", LOADING, INTEGER (shard_index),
    .summary = "Take shard N, counting from 0" },
  { "sample", LOADING, INTEGER (sample),
    .summary = "Take N different runbooks at random" },
  { "random", LOADING, INTEGER (random),
    .summary = "Draw N runbooks at random, repeats allowed" },

  { "var", LOADING, LIST (vars, "KEY:VALUE"),
    .summary = "Set a variable; a.b sets a nested one, and json://FILE is read" },
  { "runner", LOADING, LIST (runners, "NAME:DSN"),
    .summary = "Add or replace a runner" },
  { "env-file", LOADING, TEXT (env_file, "FILE"),
    .summary = "Read NAME=value lines, which override the environment" },
  { "overlay", LOADING, LIST (overlays, "FILE"),
    .summary = "Lay a runbook over each one: its keys win, its steps go last" },
  { "underlay", LOADING, LIST (underlays, "FILE"),
    .summary = "Lay a runbook under each one: its keys yield, its steps go first" },
  { "scopes", LOADING | RUNN_IN_CHECK, LIST (scopes, "SCOPE"),
    .summary = "Allow read:parent, read:remote or run:exec; a leading ! revokes",
    .choices = "read:parent read:remote run:exec" },
  { "scopes", RUNN_IN_ALL & ~(LOADING | RUNN_IN_CHECK), IDLE (RUNN_OPTION_LIST) },
  { "cache-dir", LOADING, TEXT (cache_dir, "DIR"),
    .summary = "Put remote runbooks here instead of in a temporary folder" },
  { "retain-cache-dir", LOADING, SWITCH (retain_cache_dir),
    .summary = "Keep the fetched runbooks on exit" },

  { "concurrent", RUNNING, TEXT (concurrent, "on|off|N"),
    .summary = "Run N runbooks at once; on is one for each CPU, and -1 is all",
    .fallback = "off", .choices = "on off" },
  { "fail-fast", RUNNING, SWITCH (fail_fast),
    .summary = "Stop at the first runbook that fails" },
  { "skip-test", RUNNING, SWITCH (skip_test),
    .summary = "Send everything, but evaluate no test" },
  { "strict", RUNNING | RUNN_IN_CHECK, SWITCH (strict),
    .summary = "Fail on warnings" },
  { "seed", RUNNING, TEXT (seed, "N"),
    .summary = "Make faker give the same values on every run" },
  { "host-rules", RUNNING, LIST (host_rules, "'HOST TARGET'"),
    .summary = "Connect to TARGET in place of HOST, which may hold a *" },
  { "wait-timeout", RUNNING, TEXT (wait_timeout, "DURATION"),
    .summary = "Wait this long for runners to close", .fallback = "10sec" },

  { "format", RUNN_IN_RUN, TEXT (format, "json|none"),
    .summary = "Print the results as JSON, or not at all", .choices = "json none" },
  { "format", RUNN_IN_LIST, TEXT (format, "json"),
    .summary = "Print the list as JSON", .choices = "json" },
  { "long", RUNN_IN_LIST, SWITCH (is_long),
    .summary = "Show whole IDs and paths", .letter = 'l' },
  { "report", RUNN_IN_RUN, REPEATED (reports, "KIND:FILE"),
    .summary = "Also write a junit, html, markdown, tap or json report; github needs no file",
    .choices = "junit: html: markdown: tap: json: github" },
  { "verbose", RUNN_IN_RUN, SWITCH (verbose),
    .summary = "Print a line for each step" },
  { "debug", RUNNING, SWITCH (debug),
    .summary = "Print all that is sent and received to standard error" },
  { "force-color", RUNN_IN_RUN, SWITCH (force_color),
    .summary = "Use colour even without a terminal" },
  { "capture", RUNNING, TEXT (capture, "DIR"),
    .summary = "Write each run as a runbook that expects the same answers" },
  { "profile", RUNN_IN_RUN, SWITCH (profile),
    .summary = "Record the time of each step, for rprof" },
  { "profile-out", RUNN_IN_RUN, TEXT (profile_out, "FILE"),
    .summary = "Where --profile writes", .fallback = "runn.prof" },

  { "format", RUNN_IN_CHECK, TEXT (format, "json"),
    .summary = "Print the faults as JSON", .choices = "json" },
  { "fix", RUNN_IN_CHECK, SWITCH (fix),
    .summary = "Make the fixes that leave no doubt, and report what remains" },

  { "depth", RUNN_IN_RPROF, INTEGER (depth),
    .summary = "Show levels down to N; runbooks are at 0", .fallback = "4" },
  { "unit", RUNN_IN_RPROF, TEXT (unit, "ns|us|ms|s|m"),
    .summary = "The unit of the times", .fallback = "ms", .choices = "ns us ms s m" },
  { "sort", RUNN_IN_RPROF, TEXT (sort, "KEY"),
    .summary = "Sort all rows by elapsed, started-at or stopped-at",
    .choices = "elapsed started-at stopped-at" },

  { "format", RUNN_IN_HELP, TEXT (format, "man|markdown"),
    .summary = "Print the reference of all commands", .choices = "man markdown" },
  { "help", RUNN_IN_ALL, SWITCH (help),
    .summary = "Show this help", .letter = 'h' },
  { "version", RUNN_IN_HELP, SWITCH (version),
    .summary = "Show the version", .letter = 'v' },

  { "grpc-no-tls", RUNNING, IDLE (RUNN_OPTION_SWITCH) },
  { "grpc-proto", RUNNING, IDLE (RUNN_OPTION_LIST) },
  { "grpc-import-path", RUNNING, IDLE (RUNN_OPTION_LIST) },
  { "grpc-buf-dir", RUNNING, IDLE (RUNN_OPTION_LIST) },
  { "grpc-buf-lock", RUNNING, IDLE (RUNN_OPTION_LIST) },
  { "grpc-buf-config", RUNNING, IDLE (RUNN_OPTION_LIST) },
  { "grpc-buf-module", RUNNING, IDLE (RUNN_OPTION_LIST) },
  { "coverage-out", RUNN_IN_RUN, IDLE (RUNN_OPTION_TEXT) },
  { "coverage", RUNN_IN_RUN, REFUSED (RUNN_OPTION_SWITCH),
    .summary = "measure coverage" },
  { "http-openapi3", RUNNING, REFUSED (RUNN_OPTION_LIST),
    .summary = "validate against an OpenAPI document" },
  { "attach", RUNN_IN_RUN, REFUSED (RUNN_OPTION_SWITCH),
    .summary = "step through a run in the terminal" },
  { NULL },
};

const RunnVariable runn_variables[] = {
  { "RUNN_RUN", "Like --run, which replaces it" },
  { "RUNN_LABEL", "Conditions for --label, which adds to them; split at commas and line ends" },
  { "RUNN_ID", "Prefixes for --id, which adds to them; split at commas and line ends" },
  { "RUNN_SCOPES", "Scopes, split at commas, that apply before --scopes" },
  { "RUNN_DEBUG", "If not empty, like --debug" },
  { "RUNN_DISABLE_DEPRECATION_WARNING", "If not empty, deprecated syntax is not warned of" },
  { "GO_PROMPTER_USE_DEFAULT", "If not empty, input() and secret() never ask" },
  { "GO_PROMPTER_USE_PIPE", "If not empty, prompts read standard input even without a terminal" },
  { "NO_COLOR", "If not empty, there is no colour" },
  { NULL },
};
/* clang-format on */
