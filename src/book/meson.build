book_dep = declare_dependency(include_directories: '.', dependencies: [expr_dep])
engine_parts += static_library(
  'runn-book',
  files(
  ),
  dependencies: [book_dep],
)
