test(
  'reference',
  executable('test-reference', 'test-reference.c', dependencies: glib_dep),
  args: [runn_cli, files('../../help/commands.md')],
  suite: 'cli',
  env: test_env,
  protocol: 'tap',
)
test(
  'lsp',
  find_program('python3'),
  args: [files('test-lsp.py'), runn_cli],
  suite: 'cli',
  env: test_env,
)
foreach name : ['attach', 'rerun', 'secrets']
  test(
    name,
    find_program('python3'),
    args: [files('test-' + name + '.py'), runn_cli],
    suite: 'cli',
    env: test_env,
    depends: engine_modules,
  )
endforeach
