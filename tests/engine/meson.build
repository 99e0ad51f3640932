glib_testing_dep = dependency('glib-testing-0')
workbench = static_library('workbench', 'workbench.c', 'recording.c', dependencies: runn_dep)

# Each test-NAME.c is one program.
foreach name : [
  'book-schema',
  'changes',
  'completion',
  'diagnostics',
  'edit',
  'history',
  'debugger',
  'debugger-edits',
  'events',
  'expr',
  'form',
  'go-template',
  'refactor',
  'json',
  'net',
  'net-fetch',
  'openapi',
  'plan',
  'remote',
  'run-file',
  'runners',
  'schema',
  'typing',
  'skim',
  'value',
  'yaml',
  'yaml-writer',
  'loader',
  'mask',
]
  program = executable(
    'test-' + name,
    'test-' + name + '.c',
    link_with: workbench,
    dependencies: [runn_dep, glib_testing_dep, soup_dep, sqlite_dep, math_dep],
  )
  test(name, program, suite: 'engine', env: test_env, protocol: 'tap', depends: engine_modules)
endforeach

test(
  'function-reference',
  executable('function-reference', 'function-reference.c', dependencies: runn_dep),
  args: meson.project_source_root() / 'help/functions.md',
  suite: 'engine',
)
