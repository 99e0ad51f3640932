value_dep = declare_dependency(include_directories: '.', dependencies: [gio_dep])
engine_parts += static_library(
  'runn-value',
  files(
    'runn-arena.c',
    'runn-compare.c',
    'runn-duration.c',
    'runn-error.c',
    'runn-format.c',
    'runn-json-reader.c',
    'runn-json-writer.c',
    'runn-list.c',
    'runn-map.c',
    'runn-module.c',
    'runn-spelling.c',
    'runn-text.c',
    'runn-value.c',
    'runn-yaml-node.c',
    'runn-yaml-scalar.c',
    'runn-yaml.c',
  ),
  dependencies: [value_dep, gmodule_dep, math_dep, yaml_dep],
)
