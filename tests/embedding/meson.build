compiler = cc.cmd_array()
if get_option('b_sanitize') != 'none'
  compiler += '-fsanitize=' + get_option('b_sanitize')
endif
test(
  'embedding',
  find_program('check'),
  args: [meson.project_build_root(), compiler],
  suite: 'engine',
  env: test_env,
  depends: librunn,
)

# Gives editors and clang-tidy the flags for this file.
executable(
  'embed',
  'embed.c',
  include_directories: '../../src',
  dependencies: runn_dep,
  build_by_default: false,
)
