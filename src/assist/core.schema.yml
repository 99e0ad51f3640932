# What every runbook has. Each runner adds its own schema.yml; see runn-book-schema.h.
$schema: https://json-schema.org/draft/2020-12/schema
title: Runbook
description: A scenario of steps that call services and test what they answer.
type: object
x-scope: book
properties:
  desc:
    $ref: "#/$defs/text"
    title: Description
    description: What this runbook checks, as reports name it.
    examples: [A customer places an order]
  labels:
    title: Labels
    description: Words by which --label picks runbooks.
    type: [array, string]
    items:
      type: [string, number, boolean]
      pattern: '^[^ \r\n!+=|.*%^?><]*$'
      patternErrorMessage: must hold no space and none of ! + = | . * % ^ ? > <
    examples: [[smoke, users]]
  runners:
    $ref: "#/$defs/runners"
  vars:
    title: Variables
    description: Values that steps read as vars.name; json://, yaml:// and file:// read a file.
    type: object
    examples: [{user: alice}]
  steps:
    $ref: "#/$defs/steps"
  secrets:
    title: Secrets
    description: Expressions whose values are masked in every output.
    type: [array, string]
    items: {$ref: "#/$defs/expression"}
    examples: [[vars.password]]
  needs:
    title: Needs
    description: Runbooks that run first; their bound names are read as needs.key.name.
    type: object
    additionalProperties:
      title: Needed runbook
      description: The path of a runbook, relative to this one.
      type: string
      format: file
    examples: [{login: log-in.yml}]
  if:
    $ref: "#/$defs/expression"
    title: Condition
    description: The runbook is skipped unless this is true.
    examples: [included]
  loop:
    $ref: "#/$defs/loop"
    description: Runs the whole runbook several times, or until a condition holds.
  interval:
    $ref: "#/$defs/seconds"
    title: Interval
    description: A pause before each step but the first.
  force:
    title: Keep going
    description: Runs the remaining steps after one has failed.
    type: boolean
    default: false
  skipTest:
    title: Skip tests
    description: Runs the steps without evaluating any test.
    type: boolean
    default: false
  debug:
    title: Debug
    description: Prints every request and response.
    type: boolean
    default: false
  trace:
    title: Trace
    description: Marks each request and query with the ID of its step.
    type: boolean
    default: false
  concurrency:
    title: Concurrency keys
    description: Runbooks that share one of these keys never run at the same time.
    type: [string, number, array]
    items: {$ref: "#/$defs/text"}
    examples: [orders-database]
  hostRules:
    title: Host rules
    description: Sends the connections for a host, or a pattern with *, to another address.
    type: object
    additionalProperties:
      title: Target
      description: The host, or host:port, to connect to instead.
      type: string
    examples: [{api.example.com: "127.0.0.1:8080"}]

$defs:
  text:
    type: [string, number, boolean]
  expression:
    type: [string, number, boolean]
    format: expression
  file:
    type: string
    format: file
  duration:
    type: string
    format: duration
    examples: [30s, 1m30s]
  seconds:
    type: [string, number]
    format: seconds
    examples: [500ms, 2s]
  headers:
    title: Headers
    type: object
    additionalProperties:
      title: Header
      description: Its value, or a list for one line an item.
  trace:
    title: Trace
    description: Sends the ID of the step in a header.
    type: [boolean, object]
    additionalProperties: false
    properties:
      enable:
        title: Enable
        description: Whether the header is sent.
        type: boolean
      headerName:
        title: Header name
        description: The header that carries the ID.
        type: string
        default: X-Runn-Trace
  cacert:
    $ref: "#/$defs/file"
    title: CA certificate
    description: A PEM file of authorities to trust besides the system's.
  cert:
    $ref: "#/$defs/file"
    title: Client certificate
    description: A PEM file to present to the server; it needs key too.
  key:
    $ref: "#/$defs/file"
    title: Client key
    description: The PEM file with the private key of cert.
  skipVerify:
    title: Skip verification
    description: Accepts any certificate from the server.
    type: boolean
    default: false

  runners:
    title: Runners
    description: The services that steps talk to, each under a name of your choice.
    type: object
    x-scope: runners
    additionalProperties: {$ref: "#/$defs/runner"}
    examples: [{req: "https://api.example.com"}]
  runner:
    title: Runner
    description: An address, or a map of options.

  steps:
    title: Steps
    description: What to do, in order; a list, or a map that names each step.
    type: [array, object]
    items: {$ref: "#/$defs/step"}
    additionalProperties: {$ref: "#/$defs/step"}
  step:
    title: Step
    description: One call of a runner, and what to do with its result.
    type: object
    x-scope: step
    minProperties: 1
    additionalProperties: {$ref: "#/$defs/arguments"}
    properties:
      desc:
        $ref: "#/$defs/text"
        title: Description
        description: What this step does, as reports name it.
      if:
        title: Condition
        description: The step is skipped unless this is true.
        type: string
        format: expression
        examples: [previous.res.status == 200]
      test:
        title: Test
        description: The step fails unless this is true; current is its result.
        type: [string, boolean]
        format: expression
        examples: [current.res.status == 200]
      bind:
        title: Bind
        description: Gives names to values, for later steps.
        type: object
        additionalProperties:
          title: Bound value
          description: An expression, or a map or list of them; text needs inner quotes.
          format: expression
        examples: [{token: current.res.body.token}]
      dump:
        title: Dump
        description: Prints a value, or writes it to a file.
        type: [string, object]
        format: expression
        required: [expr]
        additionalProperties: false
        properties:
          expr:
            title: Expression
            description: The value to write.
            type: string
            format: expression
          out:
            $ref: "#/$defs/file"
            title: Output file
            description: The file to write, relative to the runbook, in place of standard output.
          disableTrailingNewline:
            title: No final newline
            description: Leaves out the line break after the value.
            type: boolean
            default: false
          disableMaskingSecrets:
            title: Show secrets
            description: Writes secrets as they are, unmasked.
            type: boolean
            default: false
        examples: [current.res.body]
      loop:
        $ref: "#/$defs/loop"
        description: Repeats the step, with i counting from 0, or retries it until a condition holds.
      timeout:
        title: Timeout
        description: The step fails if it takes longer than this.
        type: [string, object]
        format: duration
        examples: [5s]
      defer:
        title: Defer
        description: Runs the step at the very end, even after a failure, to clean up.
        type: boolean
        default: false
      force:
        title: Run after a failure
        description: Runs the step even if an earlier one has failed.
        type: boolean
        default: false
      include:
        $ref: "#/$defs/include"
      runner:
        $ref: "#/$defs/runners"
        title: Define a runner
        description: Adds one runner while the runbook runs, so that it can use earlier results.
        minProperties: 1
        maxProperties: 1
  arguments:
    title: Runner call
    description: What the runner of this name is to do.

  include:
    title: Include
    description: Runs another runbook, or steps written here, as one step.
    type: [string, object]
    format: file
    x-scope: book
    additionalProperties: false
    properties:
      path:
        $ref: "#/$defs/file"
        title: Path
        description: The runbook to run, relative to this one.
      vars:
        title: Variables
        description: Values that replace the included runbook's own vars.
        type: object
      skipTest:
        title: Skip tests
        description: Runs the included steps without evaluating any test.
        type: boolean
        default: false
      force:
        title: Keep going
        description: Runs the remaining included steps after one has failed.
        type: boolean
        default: false
      desc:
        $ref: "#/$defs/text"
        title: Description
        description: What the steps written here do.
      runners:
        $ref: "#/$defs/runners"
        description: Runners for the steps written here, besides the inherited ones.
      steps:
        $ref: "#/$defs/steps"
        description: Steps to run in place of a file's.
    examples: [log-in.yml]

  loop:
    title: Loop
    type: [object, number, string]
    format: expression
    additionalProperties: false
    properties:
      count:
        $ref: "#/$defs/expression"
        title: Count
        description: How many rounds to run, at most.
        default: 3
      until:
        $ref: "#/$defs/expression"
        title: Until
        description: Stops as soon as this is true, and fails if it never is.
        examples: [current.res.status == 200]
      interval:
        $ref: "#/$defs/seconds"
        title: Interval
        description: The time from the start of one round to the next.
      minInterval:
        $ref: "#/$defs/seconds"
        title: First interval
        description: The first delay, when the delays grow.
      maxInterval:
        $ref: "#/$defs/seconds"
        title: Longest interval
        description: The cap on the growing delays.
      multiplier:
        title: Multiplier
        description: How much each delay grows.
        type: number
        default: 1.5
      jitter:
        title: Jitter
        description: The share, between 0 and 1, by which a delay varies at random.
        type: number
        default: 0
    examples: [3]
