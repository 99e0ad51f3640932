force: true
vars: {key: k1, stock: [3, 4]}
runners:
  shop:
    mock: localhost:0
    routes:
      - {get: "/items/{id}", when: request.query.gone == "1", status: 410, delay: 1ms}
      - {get: "/items/{id}", headers: {X-Id: "{{ request.params.id }}"}, body: found}
      - {get: /stock, when: request.query.key == vars.key, body: "{{ vars.stock }}"}
      - {any: /echo, body: "{{ request.method }} {{ request.body.n }}"}
      - {get: /faulty, status: "{{ request.path }}"}
  req: "{{ mocks.shop.url }}"
steps:
  - req: {/items/a%2Fb: {get: {}}}
    test: current.res.headers["X-Id"] == ["a/b"] && current.res.rawBody == "found"
  - req: {"/items/1?gone=1": {get: {}}}
    test: current.res.status == 410
  - req: {/items/: {get: {}}}
    test: current.res.status == 404
  - req: {/items/1: {head: {}}}
    test: current.res.status == 200 && current.res.rawBody == ""
  - req: {/echo: {put: {body: {application/json: {n: 4}}}}}
    test: current.res.rawBody == "PUT 4"
  - req: {/faulty: {get: {}}}
    test: current.res.status == 500 && current.res.rawBody contains "route 5"
  - req: {"/stock?key=k1": {get: {}}}
    test: current.res.body == [3, 4]
  - desc: "fails: takes no steps"
    shop: {recv: {}}
