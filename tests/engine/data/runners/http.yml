force: true
runners:
  echo:
    mock: 127.0.0.1:0
    routes:
      - {post: /, body: {body: "{{ request.body }}", headers: "{{ request.headers }}"}}
      - {get: /file, body: {filename: http.yml}}
      - {get: /broken, headers: {Content-Type: application/json}, body: '{"a":'}
      - {get: /not-gzip, headers: {Content-Encoding: gzip}, body: plain words}
      - {get: /login, headers: {Set-Cookie: 'sid="a"; HttpOnly; SameSite=Lax; Odd=1'}}
      - {get: /logout, headers: {Set-Cookie: sid=; Max-Age=0}}
      - {get: /large, body: "{{ replace(repeat('a', 9000), 'a', repeat('b', 1000)) }}"}
      - {get: /slow, delay: 1m}
  req: "{{ mocks.echo.url }}"
  hasty: {endpoint: "{{ mocks.echo.url }}", timeout: 20ms}
  named: {endpoint: "{{ mocks.echo.url }}", trace: {enable: true, headerName: x-id}}
steps:
  - req: {/: {post: {body: {application/x-www-form-urlencoded: {a: [{n: 1}], b: null, c: []}}}}}
    test: 'current.res.body.body == {"a.0.n": "1", b: "", c: ""}'
  - req: {/: {post: {body: {"multipart/form-data; boundary=X": {"a\"\r\n": 1.5}}}}}
    test: current.res.body.body contains '--X\r\nContent-Disposition' && current.res.body.body contains '"a\\"%0D%0A"\r\n\r\n1.5\r\n--X--'
  - req: {/file: {get: {}}}
  - req: {/: {post: {body: {application/vnd.api+json: "{{ previous.res.body }}"}}}}
    test: 'current.res.body.body == {filename: "http.yml"}'
  - req: {/: {post: {body: {multipart/form-data: "{{ previous.res.body.body }}"}}}}
    test: not (current.res.body.body contains "runners:")
  - req: {/broken: {get: {}}}
    test: current.error != null && current.res.body == null
  - req: {/not-gzip: {get: {}}}
    test: current.error != null && current.res.rawBody == "plain words"
  - req: {/login: {get: {}}}
    test: let c = current.res.cookies.sid; c.Value == "a" && c.Quoted && c.SameSite == 2 && c.Unparsed == ["Odd=1"]
  - req: {/logout: {get: {}}}
    test: len(values(cookies)[0]) == 0
  - named: {/: {post: {headers: {X-Id: mine, Content-Length: 99}}}}
    test: current.res.body.headers["X-Id"][0] contains "?step=9" && len(current.res.body.headers["X-Id"]) == 1
  - req: {/large: {get: {}}}
    test: len(current.res.rawBody) == 9000000
  - desc: "fails: timed out after 20ms"
    hasty: {/slow: {get: {}}}
  - desc: "fails: line break"
    req: {/: {post: {headers: {X-A: "1\r\nX-B: 2"}}}}
  - desc: "fails: cannot be the name of a header"
    req: {/: {post: {headers: {"X A": "1"}}}}
  - desc: "fails: one word"
    req: {/: {"GET / HTTP/1.1": {}}}
  - desc: "fails: write `get: {}`"
    req: {/: {get: null}}
  - desc: "fails: one media type"
    req: {/: {post: {body: text}}}
