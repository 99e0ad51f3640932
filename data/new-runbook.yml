# Press F5 to run this.
# Ctrl+Space shows what fits here.
desc: My first scenario

runners:
  # Put your API's address here.
  # Until then, the demo answers.
  req: "{{ mocks.demo.url }}"
  demo:
    mock: 127.0.0.1:0
    routes:
      - get: /health
        body: {status: ok}

steps:
  health:
    desc: The API is up
    req:
      /health:
        get: {}
    test: |
      current.res.status == 200
      && current.res.body.status == 'ok'
