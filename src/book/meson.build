book_dep = declare_dependency(include_directories: '.', dependencies: [expr_dep])
engine_parts += static_library(
  'runn-book',
  files(
    'runn-bindings.c',
    'runn-book-parser.c',
    'runn-book.c',
    'runn-glob.c',
    'runn-interpolate.c',
    'runn-layers.c',
    'runn-loader.c',
    'runn-parser.c',
    'runn-runner-kind.c',
    'runn-scopes.c',
    'runn-source.c',
    'runn-step-parser.c',
    'runn-vars.c',
  ),
  dependencies: [book_dep, math_dep],
)
