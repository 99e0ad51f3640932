force: true
steps:
  - exec: {command: seq 100000}
  - desc: Input and output that are larger than a pipe
    exec: {command: cat, stdin: "{{ previous.stdout }}"}
    test: current.stdout == steps[0].stdout
  - desc: Input that nobody reads
    exec: {command: exit 7, stdin: "{{ previous.stdout }}"}
    test: current.exit_code == 7
  - exec: {command: ls exec.yml}
    test: current.exit_code == 0
  - exec: {command: sleep 600, background: true}
  - desc: "fails: time"
    timeout: 50ms
    exec: {command: sleep 600 & wait}
  - desc: "fails: {0}"
    exec: {command: echo, shell: zsh}
  - desc: "fails: must be a string"
    exec: {command: true}
