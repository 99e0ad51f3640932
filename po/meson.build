# Forms, hovers and completion show what the schemas say.
configure_file(
  input: files(
    '../src/assist/core.schema.yml',
    '../src/assist/custom.schema.yml',
    '../src/assist/vocabulary.yml',
    '../src/runners/cdp/schema.yml',
    '../src/runners/db/schema.yml',
    '../src/runners/exec/schema.yml',
    '../src/runners/grpc/schema.yml',
    '../src/runners/http/schema.yml',
    '../src/runners/mock/schema.yml',
    '../src/runners/ssh/schema.yml',
  ),
  output: 'schema-texts.h',
  command: [find_program('schema-texts'), '@INPUT@'],
  capture: true,
)

i18n.gettext(
  meson.project_name(),
  preset: 'glib',
  args: ['--no-location', meson.current_build_dir() / 'schema-texts.h'],
)
