foreach folder : ['shop', 'failing']
  install_subdir(folder, install_dir: pkgdatadir / 'examples')
endforeach
