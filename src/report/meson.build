report_dep = declare_dependency(include_directories: '.', dependencies: [engine_dep])
engine_parts += static_library(
  'runn-report',
  files(
    'runn-console.c',
    'runn-debug-log.c',
    'runn-excerpt.c',
    'runn-exchange.c',
    'runn-failure.c',
    'runn-plain.c',
    'runn-report-json.c',
    'runn-report-profile.c',
    'runn-results.c',
    'runn-table.c',
    'runn-terminal-report.c',
    'runn-verbose.c',
  ),
  dependencies: [report_dep],
)
