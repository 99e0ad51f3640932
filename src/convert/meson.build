convert_dep = declare_dependency(include_directories: '.', dependencies: [runners_dep])
engine_parts += static_library(
  'runn-convert',
  files(
  ),
  dependencies: [convert_dep],
)
