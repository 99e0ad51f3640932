force: true
runners:
  greq: {addr: "localhost:1", timeout: 1s}
  pg: {dsn: "postgres://localhost/shop"}
  box: ssh://localhost
  page: {addr: "chrome://new"}
  helper: {agent: any}
steps:
  - {desc: "fails: gRPC", greq: {a.B/C: {}}}
  - {desc: "fails: PostgreSQL", pg: {query: SELECT 1}}
  - {desc: "fails: SSH", box: {command: ls}}
  - {desc: "fails: browser", page: {actions: []}}
  - {desc: "fails: agent runner", helper: {prompt: hello}}
