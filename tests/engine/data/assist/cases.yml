# ‸ is the cursor in `text`, which follows `head`, or in a lone `expression`.
#   offers: all the labels, in order      has, lacks: some of them
#   details: by label                     accept: a label, which turns the last lines into `gives`
#   hover: the heading, description and value, or null
# In the last run, a step named `ran` has a record.

heads:
  http: &http |
    runners:
      req: https://example.com
      db: sqlite://shop.db
    vars:
      user: json://parts/user.json
      shop: {name: Corner, pin: 4711, "opening hours": all day}
      keys: [{id: first, text: opens-1}, {id: second, text: opens-2}]
      copy: the pin is 4711
    secrets:
      - vars.shop.pin
      - vars.user.password
      - map(vars.keys, .text)
    needs: {login: parts/log-in.yml}
    steps:
      ran:
        desc: Logs in
        req: {/login: {post: {}}}
        bind: {account: current.res.body.account}
      rows:
        db: {query: SELECT 1}
      now:
  api: &api |
    runners:
      pets: {endpoint: "http://localhost:8080", openapi3: pets.openapi.yml}
      based: {endpoint: "${URL:-http://localhost/v1}", openapi3: "file://pets.openapi.yml"}
    steps:

cases:
  empty-file: {text: "‸", has: [desc, runners, steps]}
  top-key: {text: "desc: a\nru‸\nsteps: []", offers: [runners, hostRules], accept: runners, gives: "runners:\n  \nsteps: []"}
  present-keys: {text: "desc: a\n‸\nsteps: []", has: [vars], lacks: [desc, steps]}
  key-with-colon: {text: "ste‸: []", accept: steps, gives: "steps: []"}
  first-key-of-map: {text: "steps:\n  - exec:\n      s‸\n      command: ls", offers: [shell, stdin]}
  comment: {text: "desc: a # ru‸", offers: []}
  boolean: {text: "force: ‸", offers: ["true", "false"]}
  crlf: {text: "steps:\r\n- exec:\r\n    command: ls\r\n  te‸\r\n", offers: [test]}
  runner-options: {text: "runners:\n  a:\n    endpoint: http://a\n    ‸", has: [openapi3], lacks: [dsn, endpoint]}
  step-keys: {head: *http, text: "    ‸", has: [req, db, exec, include, test, loop]}
  one-runner: {head: *http, text: "    db: {query: a}\n    ‸", has: [test], lacks: [req, db, exec]}
  request-snippet:
    text: "runners: {req: 'http://a'}\nsteps:\n  - re‸"
    accept: req
    gives: "  - req:\n      /path:\n        get: {}"
  missing-dash: {text: "steps:\n  - test: a\n  lo‸", accept: loop, gives: "  - loop:\n      count: 5\n      interval: 1s\n      until: current.res.status == 200"}
  loop-keys: {head: *http, text: "    loop:\n      un‸", offers: [until, count]}
  methods: {head: *http, text: "    req:\n      /a:\n        p‸", offers: [post, put, patch]}
  one-method: {head: *http, text: "    req:\n      /a:\n        get: {}\n        ‸", offers: []}
  open-flow: {head: *http, text: "    req: {/a: {get: {hea‸\n    test: a", accept: headers, gives: "{headers: \n    test: a"}
  database-keys: {head: *http, text: "    db:\n      ‸", offers: [query, params, trace]}
  header-names: {head: *http, text: "    req:\n      /a:\n        get:\n          headers:\n            auth‸", offers: [Authorization]}
  header-values: {head: *http, text: "    req: {/a: {get: {headers: {Accept: text/‸}}}}", offers: [text/plain, text/html, text/csv]}
  media-types: {head: *http, text: "    req:\n      /a:\n        put:\n          body:\n            json‸", offers: [application/json]}
  include-path: {text: "steps:\n  - include: parts/‸", offers: [log-in.yml, pet.yml]}
  folder: {text: "needs:\n  a: pa‸", accept: parts/, gives: "a: parts/"}
  json-path: {text: "vars:\n  a: json://parts/‸", offers: [mine.json, user.json]}

  vars: {head: *http, text: "    test: vars.‸", offers: [user, shop, keys, copy]}
  vars-in-file: {head: *http, text: "    if: len(vars.user.roles[0].‸", details: {title: '"admin"'}}
  vars-by-alias: {text: "a: &a {b: 1}\nvars:\n  <<: *a\n  c: *a\nif: vars.c.‸", offers: [b]}
  odd-key: {head: *http, text: '    test: "vars.shop.op‸"', accept: opening hours, gives: "vars.shop['opening hours']\""}
  quoted-key: {head: *http, text: '    test: "vars[\"sh‸\"]"', offers: [shop]}
  open-template: {head: *http, text: "    db:\n      query: \"a {{ vars.s‸\n    test: b", offers: [shop]}
  template-in-key: {head: *http, text: "    req:\n      /a/{{ vars.u‸ }}:\n        get: {}", offers: [user]}
  past-template: {head: *http, text: "    db:\n      query: a {{ 1 }} vars.‸", offers: []}
  block-scalar: {head: *http, text: "    test: |\n      # vars\n      a == 1 &&\n      vars.co‸\n", offers: [copy]}
  in-string: {head: *http, text: "    test: a == 'vars.‸'", offers: []}
  earlier-steps: {head: *http, text: "    test: steps.‸\n  later: {test: a}", offers: [ran, rows], details: {ran: Logs in}}
  deferred: {head: *http, text: "    defer: true\n    test: steps.‸\n  later: {test: a}", offers: [ran, rows, later]}
  step-indexes: {text: "steps:\n- test: a\n- test: b\n- test: steps.‸", offers: ["0", "1"], accept: "1", gives: "steps[1]"}
  step-by-index: {text: "steps:\n- exec: {command: a}\n- test: steps[0].std‸", offers: [stdout, stderr]}
  names: {head: *http, text: "    test: let mine = 1; ‸", has: [mine, current, account, len, faker], lacks: [i]}
  no-result-yet: {head: *http, text: "    if: ‸\n    bind: {own: a}", has: [previous, account], lacks: [current, own]}
  setup-names: {text: "vars:\n  a: '{{ ‸ }}'", has: [parent], lacks: [steps, vars]}
  inline-parent: {head: *http, text: "    include:\n      steps:\n        - test: parent.vars.sh‸", offers: [shop]}
  operators: {head: *http, text: "    test: vars.copy con‸", offers: [contains]}
  function: {head: *http, text: "    test: toJS‸", accept: toJSON, gives: "toJSON()"}
  method: {head: *http, text: "    test: now().Yea‸", has: [Year], lacks: [len]}
  response: {head: *http, text: "    req: {/a: {get: {}}}\n    test: current.res.‸", has: [status, body, headers, rawBody]}
  previous: {head: *http, text: "    test: previous.‸", has: [rows], lacks: [res]}
  last-run: {head: *http, text: "    test: steps.ran.res.body.‸", offers: [account, items]}
  bound-value: {head: *http, text: "    test: account.‸", details: {id: "7"}}
  predicate: {head: *http, text: "    test: all(steps.ran.res.body.items, .‸", offers: [sku]}
  piped-predicate: {head: *http, text: "    test: vars.keys | any({#.i‸", offers: [id]}
  needed-names: {head: *http, text: "    test: needs.login.‸", offers: [session, ids]}
  included-names: {text: "steps:\n- include: parts/log-in.yml\n  test: current.se‸", offers: [session]}
  environment: {head: *http, text: "    test: env.ASSIST_‸", details: {ASSIST_TOKEN: string}}
  secret-details: {head: *http, text: "    test: vars.shop.‸", details: {name: '"Corner"', pin: '"*****"'}}

  api-paths: {head: *api, text: "  - pets:\n      /v1/pets/‸", offers: ["/v1/pets/{id}", /v1/pets/mine]}
  api-paths-in-base: {head: *api, text: "  - based:\n      /pets/m‸", accept: /pets/mine, gives: "      /pets/mine:\n        "}
  api-methods:
    head: *api
    text: "  - based:\n      /pets:\n        ‸"
    offers: [get, post]
    accept: post
    gives: |2-
              post:
                body:
                  application/json:
                    name: Rex
                    state: new
                    owner:
                      email: user@example.com
  api-query: {head: *api, text: "  - based:\n      /pets?limit=1&s‸", accept: state, gives: "&state="}
  api-query-value: {head: *api, text: "  - based:\n      /pets?state=‸:\n        get: {}", offers: [new, sold]}
  api-header: {head: *api, text: "  - based: {'/pets/{{ a ? 1 : 2 }}': {get: {headers: {X-T‸}}}}", offers: [X-Tenant]}
  api-body: {head: *api, text: "  - based: {/pets: {post: {body: {application/json: {name: a, ‸}}}}}", offers: [state, owner, mother]}
  api-enum: {head: *api, text: "  - based: {/pets: {post: {body: {application/json: {mother: {state: ‸}}}}}}", offers: [new, sold]}
  api-response: {head: *api, text: "  - pets: {/v1/pets: {get: {}}}\n    test: current.res.body[0].owner.‸", offers: [email]}

  hover-key: {text: "fo‸rce: true", hover: ["force: Keep going", "Runs the remaining steps after one has failed.\n\nDefault: `false`", null]}
  hover-nothing: {text: "desc: a‸b", hover: null}
  hover-var: {head: *http, text: "    test: vars.user.na‸me", hover: [vars.user.name, null, '"Åsa"']}
  hover-field: {head: *http, text: "    test: steps.ran.res.sta‸tus", hover: ["steps.ran.res.status: integer", The status code., "201"]}
  hover-secret: {head: *http, text: "    test: vars.user.pass‸word", hover: [vars.user.password, null, '"*****"']}
  hover-secret-within: {head: *http, text: "    test: vars.co‸py", hover: [vars.copy, null, '"the pin is *****"']}
  hover-computed-secret: {head: *http, text: "    test: vars.keys[1].te‸xt", hover: ["vars.keys[1].text", null, '"*****"']}
  hover-bound-secret:
    text: "vars: {a: hidden}\nsecrets: b\nsteps:\n- bind: {b: vars.a}\n- test: ‸b"
    hover: [b, "Bound by `steps[0]`.", '"*****"']
  secrets-through-bindings:
    text: "vars: {a: one, b: two, c: three}\nsecrets: [x]\nsteps:\n- bind: {x: {k: vars.a}}\n- bind:\n    x[]: vars.b ?? 1\n- test: vars.‸"
    details: {a: '"*****"', b: '"*****"', c: '"three"'}
  hover-environment: {head: *http, text: "    test: env.ASSIST_‸TOKEN", hover: ["env.ASSIST_TOKEN: string", An environment variable., null]}
  hover-api-method: {head: *api, text: "  - based: {/pets/3: {g‸et: {}}}", hover: ["get: GET /pets/{id}", Finds a pet, null]}
  hover-api-query: {head: *api, text: "  - based:\n      /pets?li‸mit=1: {get: {}}", hover: ["limit: integer", How many., null]}
  hover-api-field: {head: *api, text: "  - based: {/pets/3: {get: {}}}\n    test: current.res.body.i‸d", hover: ["current.res.body.id: integer", Its number., null]}

  lone-names: {expression: "1 + ‸", has: [token, steps, len]}
  lone-fields: {expression: "steps[0].res.‸", details: {status: "200"}}
  lone-environment: {expression: "env.‸", details: {KEY: string}}
  lone-hover: {expression: "to‸ken", hover: [token, null, '"abc"']}
  lone-hover-environment: {expression: "parent.env.K‸EY", hover: null}
