runners_dep = declare_dependency(include_directories: '.', dependencies: [engine_dep])
engine_parts += static_library(
  'runn-runners',
  files(
  ),
  dependencies: [runners_dep, gio_unix_dep, soup_dep, sqlite_dep],
)
