name: http
title: HTTP
description: Sends requests to a web service.
order: 10
detect: {type: [string, object], pattern: "^https?://", required: [endpoint]}
definition:
  type: [string, object]
  additionalProperties: false
  properties:
    endpoint:
      title: Endpoint
      description: The base URL, to which each step adds its path.
      type: string
      pattern: "^[Hh][Tt][Tt][Pp][Ss]?://"
      patternErrorMessage: must start with http:// or https://
      examples: ["https://api.example.com"]
    timeout:
      $ref: "#/$defs/duration"
      title: Timeout
      description: The limit for a whole exchange, redirects included; 0s is none.
      default: 30s
    useCookie:
      title: Send cookies
      description: Sends the cookies that earlier responses have set.
      type: boolean
      default: false
    notFollowRedirect:
      title: Do not follow redirects
      description: Records a redirect as the response.
      type: boolean
      default: false
    trace: {$ref: "#/$defs/trace"}
    multipartBoundary:
      $ref: "#/$defs/text"
      title: Multipart boundary
      description: A fixed boundary for multipart bodies, in place of a random one.
    cacert: {$ref: "#/$defs/cacert"}
    cert: {$ref: "#/$defs/cert"}
    key: {$ref: "#/$defs/key"}
    skipVerify: {$ref: "#/$defs/skipVerify"}
    openapi3:
      $ref: "#/$defs/file"
      title: OpenAPI document
      description: The file or URL of the document that describes this service.
    skipValidateRequest:
      title: Skip request validation
      description: Does not check requests against the OpenAPI document.
      type: boolean
      default: false
    skipValidateResponse:
      title: Skip response validation
      description: Does not check responses against the OpenAPI document.
      type: boolean
      default: false
    skipCircularReferenceCheck:
      title: Allow circular references
      description: Accepts an OpenAPI document whose required properties form a cycle.
      type: boolean
      default: false
  examples: ["https://api.example.com"]
step:
  title: HTTP request
  description: One path, with one method under it.
  type: object
  minProperties: 1
  maxProperties: 1
  additionalProperties: {$ref: "#/$defs/http-path"}
  examples: [{/users: {get: {}}}]
resembles:
  type: object
  minProperties: 1
  propertyNames: {pattern: ^/}
  additionalProperties:
    type: object
    anyOf:
      - required: [get]
      - required: [post]
      - required: [put]
      - required: [patch]
      - required: [delete]
$defs:
  http-path:
    title: Path
    description: The path and query, added to the runner's endpoint.
    type: object
    minProperties: 1
    maxProperties: 1
    additionalProperties: {$ref: "#/$defs/http-request"}
    properties:
      get: {$ref: "#/$defs/http-request", title: GET, description: Reads a resource.}
      post: {$ref: "#/$defs/http-request", title: POST, description: Creates or submits something.}
      put: {$ref: "#/$defs/http-request", title: PUT, description: Replaces a resource.}
      patch: {$ref: "#/$defs/http-request", title: PATCH, description: Changes part of a resource.}
      delete: {$ref: "#/$defs/http-request", title: DELETE, description: Removes a resource.}
      head: {$ref: "#/$defs/http-request", title: HEAD, description: Reads only the headers.}
      options: {$ref: "#/$defs/http-request", title: OPTIONS, description: Asks what is allowed.}
  http-request:
    title: Request
    description: The headers and body to send with this method.
    type: object
    minProperties: 0 # so it must be written, if only as {}
    additionalProperties: false
    properties:
      headers:
        $ref: "#/$defs/headers"
        description: Request headers, which replace generated ones of the same name.
        examples: [{Authorization: "Bearer {{ token }}"}]
      body:
        title: Body
        description: One media type, with the content under it.
        type: object
        maxProperties: 1
        additionalProperties:
          title: Content
          description: Text, bytes, or a map whose one key, filename, names a file to send.
        properties:
          application/json:
            title: JSON
            description: Any value, sent as JSON.
          application/x-www-form-urlencoded:
            title: Form
            description: Fields, sent as a web form does.
            type: [object, string]
          multipart/form-data:
            title: Multipart form
            description: Fields and files; file:// names a file, and a map has text or file, type and filename.
            type: [object, array]
          text/plain:
            title: Text
            description: Text, sent as it is.
          application/octet-stream:
            title: Bytes
            description: Text, bytes, or a map whose one key, filename, names a file to send.
        examples: [{application/json: {name: alice}}]
      useCookie:
        title: Send cookies
        description: Whether this request sends cookies, whatever the runner says.
        type: boolean
      notFollowRedirect:
        title: Do not follow redirects
        description: Whether this request stops at a redirect, whatever the runner says.
        type: boolean
      trace:
        title: Trace
        description: Whether this request carries the ID of its step, whatever the runner says.
        type: boolean
