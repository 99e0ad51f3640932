#pragma once

#include "runn-import.h"
#include "runn-links.h"

G_BEGIN_DECLS

struct _RunnImport
{
  GPtrArray *sketches;
  GPtrArray *notes;
  GPtrArray *references;
  RunnLinks *links;  /* where the references were found; nullable */
  RunnValue *record; /* of a recorded step, its reply as a run would record it */
};

RunnImport *runn_import_new (void);
void runn_import_set_links (RunnImport *self, RunnLinks *links);
/* Puts in the references that are used, and adds those that are credentials to @secrets. */
void runn_import_apply_references (RunnImport *self, RunnSketch *sketch, GPtrArray *secrets);

/* The runner of a step, among a runbook's @runners as they are written. */
typedef struct
{
  char *name;
  RunnValue *definition; /* to be added; NULL if it is there */
  gsize base_length;     /* how much of the step's path its endpoint holds */
  gboolean stops_at_redirects;
} RunnRunnerChoice;

RunnRunnerChoice
runn_choose_runner (const RunnSketch *sketch, RunnValue *runners, RunnValue *environment);
void runn_runner_choice_clear (RunnRunnerChoice *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RunnRunnerChoice, runn_runner_choice_clear)

/* @stem, or else the first of @stem, @separator and a number from 2 that @map lacks. */
char *runn_choose_key (RunnValue *map, const char *stem, const char *separator);

G_END_DECLS
