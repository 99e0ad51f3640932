# Each folder sees only the headers of the folders that it names, so a wrong include fails to build.
# A folder adds its static library to engine_parts; for a loadable module it adds
# {'name': {'sources': …, 'dependencies': …}} to module_recipes.
engine_parts = []
module_recipes = {}

subdir('value')
subdir('net')
subdir('openapi')
subdir('expr')
subdir('book')
subdir('engine')
subdir('runners')
subdir('assist')
subdir('convert')
subdir('report')
subdir('vcs')

edit_dep = dependency('libedit', required: get_option('attach'))
if edit_dep.found()
  module_recipes += {
    'editline': {
      'sources': files('cli/runn-line-editor-module.c'),
      'dependencies': [gio_dep, edit_dep],
    },
  }
endif

librunn = shared_library(
  'runn',
  link_whole: engine_parts,
  link_args: '-Wl,-Bsymbolic-functions',
  install: true,
  install_dir: moduledir,
)

# runn.h, and all that it includes.
install_headers(
  'runn.h',
  'book/runn-book.h',
  'book/runn-loader.h',
  'book/runn-runner-kind.h',
  'book/runn-source.h',
  'engine/runn-debugger.h',
  'engine/runn-event.h',
  'engine/runn-mask.h',
  'engine/runn-plan.h',
  'engine/runn-runner.h',
  'engine/runn-suite.h',
  'expr/runn-eval.h',
  'expr/runn-explanation.h',
  'expr/runn-expr.h',
  'expr/runn-template.h',
  'runners/runn-runner-kinds.h',
  'value/runn-error.h',
  'value/runn-json.h',
  'value/runn-text.h',
  'value/runn-value.h',
  'value/runn-yaml.h',
  subdir: 'runn',
)
import('pkgconfig').generate(
  name: 'runn',
  description: 'The engine of Runn Desk, which runs API test scenarios',
  subdirs: 'runn',
  requires: 'gio-2.0',
  variables: {'moduledir': '${libdir}' / meson.project_name()},
  libraries: ['-L${moduledir}', '-Wl,-rpath,${moduledir}', '-lrunn'],
)

# Declared here so that they lie beside the library, as they do once installed.
engine_modules = []
foreach name, recipe : module_recipes
  engine_modules += shared_module(
    'runn-' + name,
    kwargs: recipe,
    link_with: librunn,
    install: true,
    install_dir: moduledir,
    install_rpath: '$ORIGIN',
  )
endforeach

runn_dep = declare_dependency(
  link_with: librunn,
  dependencies: [assist_dep, convert_dep, report_dep, vcs_dep],
)

subdir('cli')
if get_option('app')
  subdir('app')
endif
