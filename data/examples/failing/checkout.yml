# This runbook fails on purpose. Run it, select the step `pay`, and read the response to see why.
desc: Check out with an expired card

runners:
  shop:
    mock: 127.0.0.1:0
    routes:
      - post: /sessions
        status: 201
        body: {token: "{{ toBase64('session:' + request.body.email) }}", expires_in: 3600}
      - post: /carts
        status: 201
        body: {id: 381, lines: "{{ request.body.lines }}", cents: 1780}
      - post: /carts/{id}/payment
        when: request.body.card.year < 2025
        status: 402
        body: {error: card_expired, message: "The card expired in {{ request.body.card.year }}."}
      - post: /carts/{id}/payment
        status: 201
        body: {state: paid, receipt: R-2210}
      - get: /receipts/{number}
        body: {number: "{{ request.params.number }}", cents: 1780}
  req: "{{ mocks.shop.url }}"

vars:
  email: ada@example.com
  # Make the year 2040, and the runbook passes.
  card: {last4: "4242", month: 8, year: 2019}

secrets:
  - token

steps:
  login:
    desc: Log in
    req:
      /sessions:
        post:
          body:
            application/json:
              email: "{{ vars.email }}"
    test: current.res.status == 201
    bind:
      token: current.res.body.token

  cart:
    desc: Put tea in the cart
    req:
      /carts:
        post:
          headers:
            Authorization: Bearer {{ token }}
          body:
            application/json:
              lines:
                - {sku: sencha, quantity: 2}
    test: current.res.status == 201

  pay:
    desc: Pay by card
    req:
      /carts/{{ steps.cart.res.body.id }}/payment:
        post:
          headers:
            Authorization: Bearer {{ token }}
          body:
            application/json:
              card: "{{ vars.card }}"
    test: current.res.status == 201 && current.res.body.state == "paid"

  receipt:
    desc: The receipt shows the cart's total
    req:
      /receipts/{{ steps.pay.res.body.receipt }}:
        get:
          headers:
            Authorization: Bearer {{ token }}
    test: current.res.body.cents == steps.cart.res.body.cents
