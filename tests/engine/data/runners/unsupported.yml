force: true
runners:
  greq: {addr: "localhost:1", timeout: 1s}
  cloud: {dsn: "spanner://a/b/shop"}
  box: ssh://localhost
  page: {addr: "chrome://new"}
  helper: {agent: any}
steps:
  - {desc: "fails: gRPC", greq: {a.B/C: {}}}
  - {desc: "fails: Cloud Spanner", cloud: {query: SELECT 1}}
  - {desc: "fails: SSH", box: {command: ls}}
  - {desc: "fails: browser", page: {actions: []}}
  - {desc: "fails: agent runner", helper: {prompt: hello}}
