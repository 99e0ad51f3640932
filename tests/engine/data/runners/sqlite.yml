force: true
runners:
  db: "sqlite://:memory:"
steps:
  - db: {query: "CREATE TABLE t (n, at DATETIME, raw BLOB); INSERT INTO t (n) VALUES (0)"}
  - db: {query: CREATE TABLE other (n)}
    test: current.rows_affected == 0
  - desc: Work that moves to a thread is done once
    db:
      query: |
        INSERT INTO t (n) VALUES (1);
        WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 100000)
        SELECT count(*) AS steps, (SELECT count(*) FROM t) AS kept FROM up
    test: 'current.rows == [{steps: 100000, kept: 2}]'
  - db: {query: "INSERT INTO t (n) VALUES (2); COMMIT; SELECT count(*) AS kept FROM t"}
    test: current.rows[0].kept == 3
  - db:
      query: |
        DELETE FROM t;
        INSERT INTO t VALUES (1, '2024-03-09 08:07:06.25 +0900 JST', x'00ff'), (2, '2024-02-30', x'');
        SELECT * FROM t
    test: |
      fromJSON(toJSON(current.rows)) == [
        {n: 1, at: "2024-03-09T08:07:06.25+09:00", raw: "AP8="}, {n: 2, at: "2024-02-30", raw: ""}]
  - db: {query: SELECT * FROM other}
    test: current.rows == null && null == current.rows && !(current.rows != null) && map(current.rows, .n) == []
  - desc: "fails: no such table: absent"
    db: {query: "DELETE FROM t; SELECT * FROM absent"}
  - db: {query: SELECT n FROM t}
    test: len(current.rows) == 2
  - desc: "fails: needs a `query`"
    db: {query: " "}
