# A runbook is a list of steps. Each one does something, then tests the result.
desc: Log in and reuse the token

runners:
  # A stand-in for the shop, so that this runs anywhere. The first route that matches answers.
  shop:
    mock: 127.0.0.1:0
    routes:
      - post: /sessions
        when: request.body.password == 'earl-grey-hot'
        status: 201
        body: {token: "{{ toBase64('session:' + request.body.email) }}", expires_in: 3600}
      - post: /sessions
        status: 401
        body: {error: wrong_password}
      - get: /me
        when: "'Authorization' in request.headers"
        body: {id: 17, name: Ada, email: ada@example.com}
      - get: /me
        status: 401
        body: {error: not_logged_in}
  # To test a real API, put its address here.
  req: "{{ mocks.shop.url }}"

vars:
  email: ada@example.com
  password: earl-grey-hot

# These values are masked in every output.
secrets:
  - vars.password
  - token

steps:
  stranger:
    desc: The profile is closed to strangers
    req:
      /me:
        get: {}
    test: current.res.status == 401

  login:
    desc: Log in
    req:
      /sessions:
        post:
          body:
            application/json:
              email: "{{ vars.email }}"
              password: "{{ vars.password }}"
    test: current.res.status == 201
    # Later steps can read what is bound here.
    bind:
      token: current.res.body.token

  profile:
    desc: The token opens the profile
    req:
      /me:
        get:
          headers:
            Authorization: Bearer {{ token }}
    test: |
      current.res.status == 200
      && current.res.body.email == vars.email
