# model/ holds no widgets. Each pane has a folder, knows the project, and knows no other pane.
app_sources = files(
  'actions/runn-actions.c',
  'actions/runn-file-actions.c',
  'actions/runn-folder-actions.c',
  'actions/runn-run-actions.c',
  'actions/runn-tree-actions.c',
  'actions/runn-view-actions.c',
  'bottom/runn-output-page.c',
  'bottom/runn-problems-page.c',
  'bottom/runn-status-bar.c',
  'editor/runn-editor-page.c',
  'editor/runn-editor-pane.c',
  'editor/runn-file-bar.c',
  'editor/runn-notice-marks.c',
  'editor/runn-status-gutter.c',
  'inspector/runn-field.c',
  'inspector/runn-inspector.c',
  'inspector/runn-request-page.c',
  'inspector/runn-response-page.c',
  'inspector/runn-result.c',
  'inspector/runn-sections.c',
  'inspector/runn-test-page.c',
  'inspector/runn-value-views.c',
  'model/runn-disk.c',
  'model/runn-document.c',
  'model/runn-draft.c',
  'model/runn-examples.c',
  'model/runn-folder-watch.c',
  'model/runn-installation.c',
  'model/runn-item-selection.c',
  'model/runn-item.c',
  'model/runn-notice.c',
  'model/runn-digest.c',
  'model/runn-project.c',
  'model/runn-run-model.c',
  'model/runn-run-thread.c',
  'model/runn-scan.c',
  'model/runn-scopes.c',
  'model/runn-state.c',
  'model/runn-tab-list.c',
  'runn-application.c',
  'runn-welcome.c',
  'runn-window.c',
  'runn-workbench.c',
  'tree/runn-tree-menu.c',
  'tree/runn-tree-model.c',
  'tree/runn-tree-pane.c',
  'tree/runn-tree-row.c',
  'widgets/runn-display.c',
  'widgets/runn-name-dialog.c',
  'widgets/runn-save-dialog.c',
)

app_base_dep = declare_dependency(
  include_directories: ['.', 'actions', 'bottom', 'editor', 'inspector', 'model', 'tree', 'widgets'],
  compile_args: [
    '-DRESOURCE_PATH="/@0@"'.format(app_id.replace('.', '/')),
    '-DSCHEMADIR="@0@"'.format(prefix / get_option('datadir') / 'glib-2.0' / 'schemas'),
  ],
  dependencies: [
    runn_dep,
    dependency('gtk4', version: '>= 4.8', include_type: 'system'),
    dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
    dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system'),
  ],
)

app_resources = gnome.compile_resources(
  'runn-resources',
  meson.project_source_root() / 'data' / 'runn-desk.gresource.xml',
  source_dir: [meson.project_source_root() / 'data', meson.project_source_root()],
  c_name: 'runn',
)

# The program and the window's tests both link this.
app_dep = declare_dependency(
  link_whole: static_library('runn-app', app_sources, app_resources, dependencies: app_base_dep),
  dependencies: app_base_dep,
)
app_main = files('main.c')
