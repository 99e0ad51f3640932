assist_dep = declare_dependency(include_directories: '.', dependencies: [runners_dep, openapi_dep])
engine_parts += static_library(
  'runn-assist',
  gnome.compile_resources('runn-schema-resources', 'schema.gresource.xml', source_dir: '..', c_name: 'runn_schema'),
  files(
    'runn-book-schema-export.c',
    'runn-book-schema-find.c',
    'runn-book-schema.c',
    'runn-check-differences.c',
    'runn-check-files.c',
    'runn-check-misplaced.c',
    'runn-check-schema.c',
    'runn-check-steps.c',
    'runn-checker.c',
    'runn-diagnostics.c',
    'runn-outline.c',
  ),
  dependencies: [assist_dep],
)
