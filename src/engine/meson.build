engine_dep = declare_dependency(include_directories: '.', dependencies: [book_dep, net_dep])
engine_parts += static_library(
  'runn-engine',
  files(
    'runn-plan-labels.c',
    'runn-plan-select.c',
    'runn-plan.c',
  ),
  dependencies: [engine_dep, math_dep],
)
