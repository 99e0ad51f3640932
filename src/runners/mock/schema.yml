name: mock
title: Mock
description: A small HTTP server that stands in for a service while the runbook runs.
order: 70
detect: {type: object, required: [mock], not: {required: [path]}}
definition:
  type: object
  additionalProperties: false
  properties:
    mock:
      title: Address
      description: A loopback address and a port, or 0 for a free one; its URL is mocks.name.url.
      type: string
      examples: ["127.0.0.1:0"]
    routes:
      title: Routes
      description: The answers; the first route that fits a request gives its own.
      type: array
      items: {$ref: "#/$defs/mock-route"}
  examples: [{mock: "127.0.0.1:0", routes: [{get: /ping, body: {ok: true}}]}]
$defs:
  mock-path:
    description: The path that this route answers; {name} stands for any one segment.
    type: string
    pattern: ^/[^?]*$
    patternErrorMessage: must be a path that starts with / and has no query
  mock-route:
    title: Route
    description: One method with its path, and the answer to it.
    type: object
    additionalProperties: false
    properties:
      get: {$ref: "#/$defs/mock-path", title: GET}
      post: {$ref: "#/$defs/mock-path", title: POST}
      put: {$ref: "#/$defs/mock-path", title: PUT}
      patch: {$ref: "#/$defs/mock-path", title: PATCH}
      delete: {$ref: "#/$defs/mock-path", title: DELETE}
      head: {$ref: "#/$defs/mock-path", title: HEAD}
      options: {$ref: "#/$defs/mock-path", title: OPTIONS}
      any: {$ref: "#/$defs/mock-path", title: Any method}
      when:
        $ref: "#/$defs/expression"
        title: Condition
        description: The route fits only if this is true of request.
        examples: [request.params.id == '1']
      status:
        title: Status
        description: The status of the answer.
        type: [integer, string]
        pattern: "^[2-5][0-9][0-9]$"
        patternErrorMessage: must be a number from 200 to 599
        minimum: 200
        maximum: 599
        default: 200
      headers:
        $ref: "#/$defs/headers"
        description: The headers of the answer.
      body:
        title: Body
        description: Text, sent as it is, or any other value, sent as JSON.
      delay:
        $ref: "#/$defs/duration"
        title: Delay
        description: How long to wait before answering.
