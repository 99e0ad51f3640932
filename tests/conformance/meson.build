check_conformance = find_program('check')
case_files = run_command('ls', meson.current_source_dir() / 'cases', check: true).stdout().split()
foreach name : case_files
  test(
    name,
    check_conformance,
    args: ['--tap', '-j', '2', '--cli', runn_cli, files('cases' / name)],
    suite: 'conformance',
    protocol: 'tap',
    depends: engine_modules,
    timeout: 300,
  )
endforeach
