with_display = find_program('with-display')
desk_dep = declare_dependency(
  link_with: static_library(
    'desk',
    'shop.c',
    'support.c',
    c_args: '-DBUILD_ROOT="@0@"'.format(meson.project_build_root()),
    dependencies: [app_base_dep, soup_dep],
  ),
  dependencies: [app_dep, soup_dep],
)

foreach name : [
  'authoring',
  'changes',
  'console',
  'debugging',
  'drafts',
  'assisting',
  'editing',
  'files',
  'history',
  'inspecting',
  'inspector',
  'parity',
  'running',
  'searching',
  'shortcuts',
]
  test(
    'window-' + name,
    with_display,
    args: executable('test-' + name, 'test-' + name + '.c', dependencies: desk_dep),
    depends: [compiled_schemas, engine_modules, runn_cli, runn_desk],
    env: test_env,
    is_parallel: false, # two xvfb-runs can pick the same display
    protocol: 'tap',
    suite: 'app',
    timeout: 180,
  )
endforeach

executable('screenshots', 'screenshots.c', dependencies: desk_dep, build_by_default: false)
executable('typing-speed', 'typing-speed.c', dependencies: desk_dep, build_by_default: false)

source_root = meson.project_source_root()
foreach name, command : {
  'desktop-file': ['desktop-file-validate', [desktop_file]],
  'appstream': ['appstreamcli', ['validate', '--no-net', metainfo_file]],
  'schema': ['glib-compile-schemas', ['--strict', '--dry-run', source_root / 'data']],
  'help-pages': ['yelp-check', ['validate', source_root / 'help/C']],
  'help-links': ['yelp-check', ['links', source_root / 'help/C']],
  'translatable': ['check-translatable', [source_root]],
}
  program = find_program(command[0], required: false)
  if program.found()
    test(name, program, args: command[1], suite: 'app')
  endif
endforeach
