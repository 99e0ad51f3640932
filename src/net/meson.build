net_dep = declare_dependency(include_directories: '.', dependencies: [value_dep])
engine_parts += static_library(
  'runn-net',
  files(
    'runn-cookie-jar.c',
    'runn-cookie.c',
    'runn-download.c',
    'runn-gzip.c',
    'runn-http-fetch.c',
    'runn-http-headers.c',
    'runn-http-transport.c',
    'runn-http-url.c',
    'runn-route.c',
    'runn-routed-address.c',
    'runn-soup-exchange.c',
    'runn-soup-listener.c',
    'runn-soup-sockets.c',
  'runn-soup-transport.c',
  ),
  dependencies: [net_dep, soup_dep],
)
