test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'GIO_USE_VFS': 'local',
  'GSETTINGS_BACKEND': 'memory',
  'LC_ALL': 'C.UTF-8',
  'TZ': 'UTC',
})

subdir('cli')
subdir('engine')
subdir('convert')
subdir('embedding')
subdir('conformance')
if get_option('app')
  subdir('app')
  subdir('bench')
endif
