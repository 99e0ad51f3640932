expr_dep = declare_dependency(include_directories: '.', dependencies: [value_dep])
engine_parts += static_library(
  'runn-expr',
  files(
    'runn-go-functions.c',
    'runn-go-literal.c',
    'runn-go-parser.c',
    'runn-go-print.c',
    'runn-go-template.c',
    'runn-template.c',
  ),
  dependencies: [expr_dep, math_dep],
)
