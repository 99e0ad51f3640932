# Press F5 to run this, and Ctrl+Space to see what can go where the cursor is.
desc: My first scenario

runners:
  # Put the address of your API here. Until then, the stand-in below answers.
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
