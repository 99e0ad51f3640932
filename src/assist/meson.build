assist_dep = declare_dependency(include_directories: '.', dependencies: [runners_dep, openapi_dep])
engine_parts += static_library(
  'runn-assist',
  files(
  ),
  dependencies: [assist_dep],
)
