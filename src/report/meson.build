report_dep = declare_dependency(include_directories: '.', dependencies: [engine_dep])
report_resources = gnome.compile_resources(
  'runn-report-resources',
  'runn-report.gresource.xml',
  c_name: 'runn_report',
  extra_args: '--manual-register',
)
engine_parts += static_library(
  'runn-report',
  files(
    'runn-capture-steps.c',
    'runn-capture.c',
    'runn-cases.c',
    'runn-console.c',
    'runn-debug-log.c',
    'runn-excerpt.c',
    'runn-exchange.c',
    'runn-failure.c',
    'runn-plain.c',
    'runn-report-github.c',
    'runn-report-html.c',
    'runn-report-json.c',
    'runn-report-junit.c',
    'runn-report-markdown.c',
    'runn-report-profile.c',
    'runn-report-tap.c',
    'runn-results.c',
    'runn-table.c',
    'runn-terminal-report.c',
    'runn-verbose.c',
  ),
  report_resources,
  dependencies: [report_dep],
)
