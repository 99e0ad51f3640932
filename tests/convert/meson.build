foreach name : ['import', 'recorder', 'step-curl']
  program = executable(
    'test-' + name,
    ['test-' + name + '.c', 'support.c'],
    dependencies: [runn_dep, soup_dep],
  )
  test(name, program, suite: 'convert', env: test_env, protocol: 'tap', depends: engine_modules)
endforeach
