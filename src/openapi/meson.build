openapi_dep = declare_dependency(include_directories: '.', dependencies: [value_dep])
engine_parts += static_library(
  'runn-openapi',
  files(
    'runn-openapi-bundle.c',
    'runn-openapi-contract.c',
    'runn-openapi-exchange.c',
    'runn-openapi-parameters.c',
    'runn-openapi-paths.c',
    'runn-openapi-schema.c',
    'runn-openapi-swagger.c',
    'runn-openapi.c',
  ),
  dependencies: [openapi_dep, math_dep],
)
