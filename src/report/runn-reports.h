#pragma once

#include "runn-results.h"

G_BEGIN_DECLS

/* Writes a whole report of a finished run. */
typedef void (*RunnReportWriter) (RunnResults *results, GString *out);

void runn_report_write_github (RunnResults *results, GString *out);
void runn_report_write_github_error (const GError *error, GString *out); /* for no run */
void runn_report_write_html (RunnResults *results, GString *out);        /* RUNN_RESULTS_PAYLOADS */
void runn_report_write_json (RunnResults *results, GString *out);
void runn_report_write_junit (RunnResults *results, GString *out);
void runn_report_write_markdown (RunnResults *results, GString *out);
void runn_report_write_profile (RunnResults *results, GString *out); /* RUNN_RESULTS_PROFILE */
void runn_report_write_tap (RunnResults *results, GString *out);

G_END_DECLS
