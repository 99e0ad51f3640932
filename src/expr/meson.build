expr_dep = declare_dependency(include_directories: '.', dependencies: [value_dep])
engine_parts += static_library(
  'runn-expr',
  files(
  ),
  dependencies: [expr_dep, math_dep],
)
