# Any step can read an earlier one's result as steps.NAME.
desc: Create a product and read it back

runners:
  shop:
    mock: 127.0.0.1:0
    routes:
      - post: /products
        when: request.body.cents <= 0
        status: 422
        body: {error: invalid_price}
      - post: /products
        status: 201
        body: {id: 42, name: "{{ request.body.name }}", cents: "{{ request.body.cents }}"}
      - get: /products/42
        body: {id: 42, name: Cast-iron teapot, cents: 3400}
  req: "{{ mocks.shop.url }}"

vars:
  product:
    name: Cast-iron teapot
    cents: 3400

steps:
  create:
    desc: Create the product
    req:
      /products:
        post:
          body:
            # A value that is one {{ }} keeps its type, so this sends the whole map.
            application/json: "{{ vars.product }}"
    test: current.res.status == 201 && current.res.body.name == vars.product.name

  read:
    desc: Read it back by its new ID
    req:
      /products/{{ steps.create.res.body.id }}:
        get: {}
    test: current.res.status == 200 && current.res.body == steps.create.res.body

  refuse:
    desc: A product cannot be free
    req:
      /products:
        post:
          body:
            application/json: {name: Sample, cents: 0}
    # An error status does not fail a step. Only the test decides.
    test: current.res.status == 422 && current.res.body.error == "invalid_price"
