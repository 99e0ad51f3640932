cli_dep = declare_dependency(
  sources: files(
    'main.c',
    'runn-attach-commands.c',
    'runn-attach.c',
    'runn-book-file.c',
    'runn-command-check.c',
    'runn-command-completion.c',
    'runn-command-coverage.c',
    'runn-command-help.c',
    'runn-command-list.c',
    'runn-command-lsp.c',
    'runn-command-new.c',
    'runn-command-record.c',
    'runn-command-rprof.c',
    'runn-command-run.c',
    'runn-env-file.c',
    'runn-input.c',
    'runn-last-failed.c',
    'runn-lsp-diagnostics.c',
    'runn-lsp-document.c',
    'runn-lsp-navigation.c',
    'runn-lsp-typing.c',
    'runn-lsp-wire.c',
    'runn-option-table.c',
    'runn-options.c',
    'runn-outputs.c',
    'runn-setup.c',
    'runn-signals.c',
    'runn-watch.c',
  ),
  dependencies: [runn_dep, gio_unix_dep],
)

# What runn-cli prints from its option table: the file, its arguments and where it is installed.
datadir = get_option('datadir')
cli_documents = [
  ['runn-cli.1', ['help', '--format', 'man'], get_option('mandir') / 'man1'],
  ['runn-cli.bash', ['completion', 'bash'], datadir / 'bash-completion' / 'completions'],
  ['_runn-cli', ['completion', 'zsh'], datadir / 'zsh' / 'site-functions'],
  ['runn-cli.fish', ['completion', 'fish'], datadir / 'fish' / 'vendor_completions.d'],
]
