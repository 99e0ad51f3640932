vcs_dep = declare_dependency(include_directories: '.', dependencies: [book_dep, net_dep])
engine_parts += static_library(
  'runn-vcs',
  files(
  ),
  dependencies: [vcs_dep],
)
