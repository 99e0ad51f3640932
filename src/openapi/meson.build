openapi_dep = declare_dependency(include_directories: '.', dependencies: [value_dep])
engine_parts += static_library(
  'runn-openapi',
  files(
  ),
  dependencies: [openapi_dep],
)
