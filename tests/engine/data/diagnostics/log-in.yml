steps:
  - test: "true"
