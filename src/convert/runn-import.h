#pragma once

#include <glib-object.h>

#include "runn-edit.h"

G_BEGIN_DECLS

/* Steps read from curl and grpcurl commands, access logs and other commands, ready to go into a
 * runbook. Nothing is run or sent. */
typedef struct _RunnImport RunnImport;

/* All zeros reads files from the working directory, for a runbook that lies there. */
typedef struct
{
  const char *directory;                  /* where the commands' file names start */
  const char *book_directory;             /* NULL for the same */
  GBytes *(*read_stdin) (GError **error); /* for `@-` with no pipe before it; nullable */
  RunnValue *grpc_options;                /* a map of options for a gRPC runner; nullable */
} RunnImportOptions;

/* Looks only at the start of @text, so it suits every paste. TRUE for grpcurl too. */
gboolean runn_import_looks_like_curl (const char *text);

/* Pasted text, in the quoting of bash or cmd. @options may be NULL. An error names its line. */
RunnImport *runn_import_new_from_text (const char *text,
                                       gssize length,
                                       const RunnImportOptions *options,
                                       GError **error);
/* One command that a shell has already split. */
RunnImport *runn_import_new_from_words (const char *const *words,
                                        const RunnImportOptions *options,
                                        GError **error);

#define RUNN_TYPE_IMPORT (runn_import_get_type ())
GType runn_import_get_type (void);
RunnImport *runn_import_ref (RunnImport *self);
void runn_import_unref (RunnImport *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnImport, runn_import_unref)

guint runn_import_get_step_count (RunnImport *self); /* at least 1 */
/* Gives a step its `test`, as it is to be written. */
void runn_import_set_test (RunnImport *self, guint step, const char *test);

/* A literal in the new steps that an earlier reply holds too. */
typedef struct
{
  char *literal;
  char *expression;       /* `steps.login.res.body.token` */
  char *place;            /* its first use: "header Authorization", "path" */
  gboolean is_credential; /* so do not show the literal */
  gboolean is_used;       /* the caller's to change; at first, whether chance is unlikely */
} RunnImportReference;

/* @steps is what expressions see as `steps`, unmasked: a list or map of the records of the steps
 * before the place of insertion. Lends the RunnImportReferences, until the next call. */
GPtrArray *runn_import_find_references (RunnImport *self, RunnValue *steps);
/* The same from a run. @events has the last RunnEvent, or NULL, of each of @steps before that
 * place. The references hold nothing but text of the new steps and expressions free of secrets. */
GPtrArray *
runn_import_find_references_in_run (RunnImport *self, const RunnYamlNode *steps, GPtrArray *events);

/* All zeros appends the steps as they were given. */
typedef struct
{
  gboolean has_position;
  guint position;             /* how many of the text's steps come before the new ones */
  const char *desc;           /* for a text that is still empty; nullable */
  gboolean replaces_desc;     /* and for any other text too */
  gboolean names_steps;       /* if the text has no steps yet */
  gboolean keys_by_program;   /* `curl3`, and not `post_orders` */
  gboolean adds_test;         /* a first one, to each step that has none */
  gboolean lifts_credentials; /* into ${NAME}, listed under `secrets` */
  /* A map; nullable. It tells where a runner such as ${BASE_URL} points, and which names are taken
   * or already hold a credential. No value from it is written. */
  RunnValue *environment;
} RunnInsertOptions;

typedef struct
{
  RunnEdit *edit;    /* of the given text */
  char *preview;     /* what it adds, as YAML */
  GStrv notes;       /* a line for each thing that was not carried over */
  RunnValue *lifted; /* a map of each variable that took a credential's place to that value */
  guint position;    /* the index of the first new step */
  GStrv keys;        /* of the new steps; NULL in a list */
} RunnInsertion;

/* Changes neither @self nor @text, so it can be called again with other options. Fails if @text is
 * no YAML map. */
RunnInsertion *runn_import_insert (RunnImport *self,
                                   RunnText *text,
                                   const RunnInsertOptions *options,
                                   GError **error);
void runn_insertion_free (RunnInsertion *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnInsertion, runn_insertion_free)

G_END_DECLS
