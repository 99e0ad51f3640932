desc: My first scenario

runners:
  # The address of your API.
  req: http://localhost:8080

steps:
  health:
    req:
      /health:
        get: {}
    test: current.res.status == 200
