gnome.yelp(
  meson.project_name(),
  sources: [
    'index.page',
    'changes.page',
    'edit.page',
    'files.page',
    'find.page',
    'inspect.page',
    'open.page',
    'permissions.page',
    'recover.page',
    'run.page',
  ],
)
