project(
  'runn-desk',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

app_id = 'org.runndesk.RunnDesk'
prefix = get_option('prefix')
pkgdatadir = prefix / get_option('datadir') / meson.project_name()
moduledir = prefix / get_option('libdir') / meson.project_name()

config = configuration_data()
config.set_quoted('APP_ID', app_id)
config.set_quoted('PACKAGE_VERSION', meson.project_version())
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('LOCALEDIR', prefix / get_option('localedir'))
config.set_quoted('PKGDATADIR', pkgdatadir)
config.set('_GNU_SOURCE', 1)
foreach library, version : {
  'GLIB': 'GLIB_VERSION_2_74',
  'SOUP': 'SOUP_VERSION_3_2',
  'GDK': 'GDK_VERSION_4_8',
  'ADW': 'ADW_VERSION_1_2',
  'GTK_SOURCE': 'GTK_SOURCE_VERSION_5_6',
}
  config.set(library + '_VERSION_MIN_REQUIRED', version)
  config.set(library + '_VERSION_MAX_ALLOWED', version)
endforeach
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-I' + meson.project_build_root(),
  '-DG_LOG_DOMAIN="runn"',
  cc.get_supported_arguments(
    '-Wno-unused-parameter', # callbacks have fixed signatures
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-fno-semantic-interposition',
  ),
  language: 'c',
)
if get_option('buildtype') == 'release'
  add_project_arguments('-DG_DISABLE_CAST_CHECKS', language: 'c')
endif

glib_dep = dependency('glib-2.0', version: '>= 2.74')
gio_dep = dependency('gio-2.0')
gio_unix_dep = dependency('gio-unix-2.0')
gmodule_dep = dependency('gmodule-no-export-2.0')
math_dep = cc.find_library('m')
soup_dep = dependency('libsoup-3.0', version: '>= 3.2')
sqlite_dep = dependency('sqlite3')
yaml_dep = dependency('yaml-0.1')

subdir('src')

runn_cli = executable('runn-cli', dependencies: cli_dep, install: true, install_rpath: moduledir)
foreach document : cli_documents
  custom_target(
    output: document[0],
    command: [runn_cli, document[1]],
    capture: true,
    install: true,
    install_dir: document[2],
  )
endforeach

subdir('data/examples')
install_data('data/runbook.schema.json', install_dir: pkgdatadir)
if get_option('app')
  subdir('data')
  subdir('help')
  subdir('po')
  runn_desk = executable(
    'runn-desk',
    app_main,
    dependencies: app_dep,
    install: true,
    install_rpath: moduledir,
  )
  configure_file(
    input: 'data/uninstalled.ini.in',
    output: 'uninstalled.ini',
    configuration: {'BUILD': meson.project_build_root(), 'SOURCE': meson.project_source_root()},
  )
endif
if get_option('tests')
  subdir('tests')
endif
