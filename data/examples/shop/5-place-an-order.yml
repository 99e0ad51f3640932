# `include` runs another runbook as one step, and json:// reads a value from a file.
desc: Place an order and check its total

runners:
  shop:
    mock: 127.0.0.1:0
    routes:
      - post: /orders
        status: 201
        body: {id: 1007, lines: "{{ request.body.lines }}", cents: 5180}
  req: "{{ mocks.shop.url }}"

vars:
  basket: json://data/basket.json

steps:
  order:
    desc: Order the basket
    req:
      /orders:
        post:
          body:
            application/json: "{{ vars.basket }}"
    test: current.res.status == 201

  total:
    desc: The total follows from the price list
    include:
      # A path outside this runbook's folder would need --scopes read:parent.
      path: 6-add-up-an-order.yml
      # These replace the included runbook's own vars.
      vars:
        order: "{{ steps.order.res.body }}"
        prices: json://data/prices.json
    # What the included runbook binds is in this step's result.
    test: current.expected == 5180
