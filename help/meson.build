gnome.yelp(
  meson.project_name(),
  sources: [
    'index.page',
    'edit.page',
    'inspect.page',
    'open.page',
    'permissions.page',
    'run.page',
  ],
)
