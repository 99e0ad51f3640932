steps:
  - bind: {session: "1", "ids[]": "2"}
