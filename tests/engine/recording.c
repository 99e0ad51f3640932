#include "config.h"

#include "recording.h"

#include "runn-runner-kinds.h"

RunnRunWriter *
recording_start (Workbench *bench, const char *path)
{
  g_autoptr (GError) error = NULL;
  bench->options.wants_details = bench->options.explains_passes = TRUE;
  bench->options.keeps_stores = TRUE;
  workbench_prepare (bench, &error);
  g_assert_no_error (error);
  return runn_run_writer_new (bench->suite, "/shop", path);
}

RunnRunFile *
recording_finish (RunnRunWriter *writer_take, const char *path)
{
  g_autoptr (RunnRunWriter) writer = writer_take;
  g_autoptr (GError) error = NULL;
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
  runn_run_writer_finish (writer, &error);
  g_assert_no_error (error);

  RunnRunFile *file = runn_run_file_open (path, runn_runner_kinds_get (), &error);
  g_assert_no_error (error);
  return file;
}

RunnRunFile *
recording_make (Workbench *bench, const char *path)
{
  RunnRunWriter *writer = recording_start (bench, path);
  workbench_run (bench);
  return recording_finish (writer, path);
}
