# One runbook can mix protocols: here, HTTP and SQL.
desc: The stock that the API reports matches the database

runners:
  shop:
    mock: 127.0.0.1:0
    routes:
      - get: /stock/sencha
        body: {sku: sencha, available: 9}
  req: "{{ mocks.shop.url }}"
  # A database that lasts as long as the run. For a file, write sqlite://shop.db.
  db: "sqlite://:memory:"

steps:
  seed:
    desc: Fill the tables
    db:
      query: |
        CREATE TABLE stock (sku TEXT PRIMARY KEY, on_shelf INTEGER NOT NULL);
        CREATE TABLE reservations (sku TEXT NOT NULL, quantity INTEGER NOT NULL);
        INSERT INTO stock VALUES ('sencha', 12), ('assam', 4);
        INSERT INTO reservations VALUES ('sencha', 2), ('sencha', 1), ('assam', 4);
    # A step records the result of its last statement.
    test: current.rows_affected == 3

  ask:
    desc: Ask the API
    req:
      /stock/sencha:
        get: {}
    test: current.res.status == 200

  count:
    desc: What is available is what is on the shelf, less reservations
    db:
      query: |
        SELECT on_shelf - SUM(quantity) AS available
        FROM stock JOIN reservations USING (sku)
        WHERE sku = '{{ steps.ask.res.body.sku }}'
    test: current.rows[0].available == steps.ask.res.body.available
