name: db
title: Database
description: Runs SQL on SQLite, PostgreSQL, MySQL or Spanner.
order: 30
detect:
  type: [string, object]
  pattern: "^(sq|sqlite3?|modernc?sqlite|mq|postgres(ql)?|pg(sql)?|cockroach(db)?|crdb|cdb|cr|redshift|rs|mysql|my|maria(db)?|percona|aurora|tidb|memsql|vitess|vt|spanner|sp)(\\+\\w+)?:"
  required: [dsn]
definition:
  type: [string, object]
  additionalProperties: false
  properties:
    dsn:
      title: Data source
      description: The URL of the database.
      type: string
      examples: ["sqlite://shop.db", "postgres://user:${PASSWORD}@localhost/shop"]
    trace:
      title: Trace
      description: Adds the ID of the step to each statement, as a comment.
      type: boolean
  examples: ["sqlite://shop.db"]
step:
  title: SQL query
  description: Statements to run in one transaction.
  type: object
  required: [query]
  additionalProperties: false
  properties:
    query:
      title: Query
      description: One or more SQL statements; the result of the last one is recorded.
      type: string
      format: sql
      examples: [SELECT * FROM users]
    params:
      title: Parameters
      description: Values for the placeholders of one statement, which are $1 in PostgreSQL and ? elsewhere.
      type: array
    trace:
      title: Trace
      description: Whether these statements carry the ID of their step, whatever the runner says.
      type: boolean
  examples: [{query: SELECT 1}]
