report_dep = declare_dependency(include_directories: '.', dependencies: [engine_dep])
engine_parts += static_library(
  'runn-report',
  files(
  ),
  dependencies: [report_dep],
)
