runners_dep = declare_dependency(include_directories: '.', dependencies: [engine_dep, openapi_dep])
engine_parts += static_library(
  'runn-runners',
  files(
    'common/runn-option.c',
    'common/runn-sql-driver.c',
    'common/runn-sql-dsn.c',
    'common/runn-sql-rows.c',
    'common/runn-sql-time.c',
    'common/runn-sql.c',
    'db/runn-server-runner.c',
    'exec/runn-exec-runner.c',
    'exec/runn-process.c',
    'http/runn-http-body.c',
    'http/runn-http-coverage.c',
    'http/runn-http-document.c',
    'http/runn-http-form.c',
    'http/runn-http-multipart.c',
    'http/runn-http-runner.c',
    'http/runn-http-settings.c',
    'http/runn-sniff.c',
    'mock/runn-mock-route.c',
    'mock/runn-mock-runner.c',
    'runn-runner-kinds.c',
    'runn-unsupported-runner.c',
    'sqlite/runn-sqlite-database.c',
    'sqlite/runn-sqlite-params.c',
    'sqlite/runn-sqlite-rows.c',
    'sqlite/runn-sqlite-runner.c',
  ),
  dependencies: [runners_dep, gio_unix_dep, soup_dep, sqlite_dep],
)

postgres_dep = dependency('libpq', required: get_option('postgres'))
if postgres_dep.found()
  module_recipes += {
    'postgres': {
      'sources': files(
        'postgres/runn-postgres-driver.c',
        'postgres/runn-postgres-settings.c',
        'postgres/runn-postgres-types.c',
      ),
      'dependencies': [runners_dep, postgres_dep],
    },
  }
endif

mysql_dep = dependency('libmariadb', version: '>= 3.3', required: get_option('mysql'))
if mysql_dep.found()
  module_recipes += {
    'mysql': {
      'sources': files(
        'mysql/runn-mysql-driver.c',
        'mysql/runn-mysql-outline.c',
        'mysql/runn-mysql-settings.c',
        'mysql/runn-mysql-types.c',
      ),
      'dependencies': [runners_dep, math_dep, mysql_dep],
    },
  }
endif
