executable(
  'bench-inspector',
  'bench-inspector.c',
  include_directories: '../app',
  dependencies: desk_dep,
  build_by_default: false,
)
