net_dep = declare_dependency(include_directories: '.', dependencies: [value_dep])
engine_parts += static_library(
  'runn-net',
  files(
  ),
  dependencies: [net_dep, soup_dep],
)
