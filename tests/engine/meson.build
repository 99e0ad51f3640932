glib_testing_dep = dependency('glib-testing-0')
workbench = static_library('workbench', 'workbench.c', dependencies: runn_dep)

# Each test-NAME.c is one program.
foreach name : [
  'book-schema',
  'changes',
  'diagnostics',
  'edit',
  'debugger',
  'events',
  'go-template',
  'refactor',
  'json',
  'net',
  'net-fetch',
  'plan',
  'remote',
  'runners',
  'schema',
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
    dependencies: [runn_dep, glib_testing_dep, soup_dep, math_dep],
  )
  test(name, program, suite: 'engine', env: test_env, protocol: 'tap', depends: engine_modules)
endforeach
