# 5-place-an-order.yml includes this one with vars of its own. With those below it also runs alone.
desc: Add up an order

vars:
  prices: {assam: 650}
  order:
    lines:
      - {sku: assam, quantity: 2}
    cents: 1300

steps:
  add:
    desc: Price each line
    bind:
      expected: sum(map(vars.order.lines, .quantity * vars.prices[.sku]))

  compare:
    desc: The order charges that much
    test: vars.order.cents == expected
