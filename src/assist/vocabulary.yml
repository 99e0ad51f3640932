# What completion and hover know beyond the schema of runbooks, mostly as JSON Schema.

# The names of an expression. x-methods names the receiver in the table of functions.
names:
  current:
    description: The record of this step, once its runner has run.
  previous:
    description: The record of the step before; in a loop's request, of the round before.
  steps:
    description: The records of the steps so far, by name or by index.
  vars:
    description: The runbook's variables.
  env:
    description: The environment variables; one that is not set is "".
    additionalProperties: {type: string, description: An environment variable.}
  i: {type: integer, description: "The round of the step's loop, from 0."}
  needs:
    description: The names that needed runbooks have bound.
  mocks:
    description: The mock servers, by the names of their runners.
    additionalProperties:
      properties:
        url: {type: string, description: Where the mock server listens.}
  parent:
    description: The names of the runbook that includes this one.
    properties:
      vars: {description: The caller's variables.}
      steps: {description: The records of the caller's steps so far.}
      params: {description: The params of the custom runner that this runbook is.}
      nodes: {description: What the calling step wrote under the custom runner's name.}
  included: {type: boolean, description: Whether another runbook includes this one.}
  cookies:
    description: The cookies so far, as `cookies[domain][name]`.
    additionalProperties:
      additionalProperties: &cookie
        x-methods: cookie
        description: A cookie.
        properties:
          Value: {type: string}
          Name: {type: string}
          Path: {type: string}
          Domain: {type: string}
          Expires: {type: time, x-methods: time}
          MaxAge: {type: integer}
          Secure: {type: boolean}
          HttpOnly: {type: boolean}
          SameSite: {type: integer}
  runn:
    description: What the program was given.
    properties:
      stdin: {description: "Standard input: a value if it is JSON, else text."}
  faker: {x-methods: faker, description: Makes up test data.}
  hash: {x-methods: hash, description: Computes digests.}
  jwt: {x-methods: jwt, description: Signs and reads JSON Web Tokens.}

# The fields of a step's record: those of any, then by the kind of its runner.
record:
  outcome: {type: string, description: "`success`, `failure` or `skipped`, once the step has finished."}
records:
  http:
    res:
      description: The response.
      properties:
        status: {type: integer, description: The status code.}
        body: {description: "The parsed body if its type is JSON, else null."}
        headers:
          x-methods: headers
          description: Lists of lines, by names spelled like `Content-Type`.
          additionalProperties: &lines {type: array, items: {type: string}}
        rawBody: {type: string, description: The body as text.}
        cookies:
          description: The cookies that this response set, by name.
          additionalProperties: *cookie
    error: {description: "Null, unless the body is malformed."}
  grpc:
    res:
      description: The response.
      properties:
        status: {type: integer, description: The status code; 0 is OK.}
        message: {description: "The last reply, or the text of a status that is not OK."}
        messages: {type: array, description: All the replies.}
        headers: {description: "Lists of values, by lower-case name.", additionalProperties: *lines}
        trailers: {description: "Lists of values, by lower-case name.", additionalProperties: *lines}
  db:
    rows: {type: array, description: "The rows of the last statement, each a map by column."}
    rows_affected: {type: integer, description: How many rows the last statement changed.}
    last_insert_id: {type: integer, description: The ID of the row that was added last.}
  ssh: &output
    stdout: {type: string, description: What the command wrote to standard output.}
    stderr: {type: string, description: What the command wrote to standard error.}
  exec:
    <<: *output
    exit_code: {type: integer, description: The exit status; -1 after a signal.}
  cdp:
    text: {type: string, description: What `text` or `textContent` read.}
    html: {type: string, description: "What `innerHTML`, `outerHTML` or `fullHTML` read."}
    value: {type: string, description: What `value` read.}
    attrs: {type: object, description: What `attributes` read.}
    title: {type: string, description: What `title` read.}
    url: {type: string, description: What `location` read.}
    png: {description: What `screenshot` took.}
    items: {type: object, description: What `localStorage` or `sessionStorage` read.}

headers:
  properties:
    Authorization:
      description: The credentials of the request.
      examples: ["Bearer {{ token }}"]
    Accept:
      description: The media types that the response may have.
      examples: &media-types
        - application/json
        - application/problem+json
        - application/x-www-form-urlencoded
        - application/xml
        - application/octet-stream
        - text/plain
        - text/html
        - text/csv
    Content-Type:
      description: The media type of the body, in place of the key under `body`.
      examples: *media-types
    Accept-Encoding: {description: The compressions that the response may have., examples: [gzip, identity]}
    Accept-Language: {description: The languages that are preferred., examples: [en]}
    Cache-Control: {description: How caches are to treat the request., examples: [no-cache, no-store]}
    Cookie: {description: "Cookies, as `name=value; name=value`."}
    Host: {description: "The host to ask for, in place of the endpoint's."}
    Idempotency-Key: {description: Lets the server notice that a request is a repeat.}
    If-Match: {description: Acts only if the resource still has this ETag.}
    If-Modified-Since: {description: Sends the resource only if it has changed since this date.}
    If-None-Match: {description: Acts only if the resource no longer has this ETag.}
    Origin: {description: The site that a browser's request would come from.}
    Range: {description: The part of the resource to send., examples: [bytes=0-99]}
    Referer: {description: The page that led to the request.}
    User-Agent: {description: The name of the client.}
    X-API-Key: {description: "A key to the API, where the server wants it here."}
    X-Request-ID: {description: An ID by which to find the request in logs.}

# What follows the colon of a key that takes a map, by the title of its schema.
snippets:
  HTTP request: "\n  /${1:path}:\n    ${2:get}: {}"
  GET: " {}"
  HEAD: " {}"
  OPTIONS: " {}"
  DELETE: " {}"
  POST: &with-body "\n  body:\n    application/json:\n      ${1:name}: ${2:value}"
  PUT: *with-body
  PATCH: *with-body
  JSON: "\n  "
  Runner call: "\n  "
  SQL query: "\n  query: ${1:SELECT 1}"
  Run a command: "\n  command: ${1:echo hello}"
  Browser actions: "\n  actions:\n    - navigate: ${1:https://example.com}"
  Loop: "\n  count: ${1:5}\n  interval: ${2:1s}\n  until: ${3:current.res.status == 200}"
  Bind: "\n  ${1:name}: ${2:current.res.body.id}"
