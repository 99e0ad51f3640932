name: custom
title: Custom runner
description: A runbook that serves as a runner.
order: 90
detect: {type: object, required: [path]}
definition:
  type: object
  additionalProperties: false
  properties:
    path:
      $ref: "#/$defs/file"
      title: Path
      description: The runbook that each step of this runner runs.
    params:
      title: Parameters
      description: Values that the runbook reads as parent.params.
      type: object
  examples: [{path: my-runner.yml}]
step:
  description: Values that the runner's runbook reads as parent.nodes.
