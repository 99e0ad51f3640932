vcs_dep = declare_dependency(include_directories: '.', dependencies: [book_dep, net_dep])
engine_parts += static_library(
  'runn-vcs',
  files(
    'runn-cache.c',
    'runn-changes.c',
    'runn-remote-source.c',
  ),
  dependencies: [vcs_dep],
)

git_dep = dependency('libgit2', version: '>= 1.5', required: get_option('git'))
if git_dep.found()
  module_recipes += {
    'git': {
      'sources': files('runn-git-changes.c', 'runn-git-export.c'),
      'dependencies': [vcs_dep, git_dep],
    },
  }
endif
