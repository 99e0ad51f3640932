name: grpc
title: gRPC
description: Calls the methods of a gRPC service.
order: 20
detect:
  type: [string, object]
  pattern: ^grpc://
  required: [addr]
  properties: {addr: {not: {type: string, pattern: "^(cdp|chrome)://"}}}
definition:
  type: [string, object]
  additionalProperties: false
  properties:
    addr:
      title: Address
      description: The host and port of the server.
      type: string
      examples: ["localhost:50051"]
    tls:
      title: TLS
      description: Whether to connect with TLS; it is on unless the port is 80.
      type: boolean
    cacert: {$ref: "#/$defs/cacert"}
    cert: {$ref: "#/$defs/cert"}
    key: {$ref: "#/$defs/key"}
    skipVerify: {$ref: "#/$defs/skipVerify"}
    protos:
      $ref: "#/$defs/grpc-paths"
      title: Proto files
      description: Files or globs that describe the service; without any, the server is asked.
    importPaths:
      $ref: "#/$defs/grpc-paths"
      title: Import paths
      description: Folders in which .proto files and their imports are found.
    bufDirs:
      $ref: "#/$defs/grpc-paths"
      title: Buf folders
      description: Folders that hold a buf.yaml, buf.lock or buf.work.yaml.
    bufConfigs:
      $ref: "#/$defs/grpc-paths"
      title: Buf configurations
      description: buf.yaml files whose dependencies are used.
    bufLocks:
      $ref: "#/$defs/grpc-paths"
      title: Buf lock files
      description: buf.lock files whose dependencies are used.
    bufModules:
      title: Buf modules
      description: Modules to fetch, each as buf.build/owner/name.
      type: array
      items: {type: string}
    trace: {$ref: "#/$defs/trace"}
  examples: ["grpc://localhost:50051"]
step:
  title: gRPC call
  description: One method, written as package.Service/Method.
  type: object
  minProperties: 1
  maxProperties: 1
  additionalProperties:
    title: Method
    description: What to send to this method.
    type: object
    additionalProperties: false
    properties:
      headers:
        $ref: "#/$defs/headers"
        description: Metadata to send with the call.
      message:
        title: Message
        description: The one request, with its fields as in JSON.
        type: object
      messages:
        title: Messages
        description: The requests of a stream, with receive and close where it goes both ways.
        type: array
        items:
          type: [object, string]
          pattern: ^(receive|close)$
          patternErrorMessage: must be a message, receive or close
      timeout:
        $ref: "#/$defs/duration"
        title: Deadline
        description: The call ends with status 4 after this time.
      trace:
        title: Trace
        description: Whether this call carries the ID of its step, whatever the runner says.
        type: boolean
  examples: [{shop.v1.Shop/GetItem: {message: {id: 1}}}]
$defs:
  grpc-paths:
    type: array
    items: {$ref: "#/$defs/file"}
