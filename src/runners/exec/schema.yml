name: exec
title: Command
description: Runs a command on this computer.
order: 60
stepKey: exec
step:
  title: Run a command
  description: Runs a command on this computer; it needs the scope run:exec.
  type: object
  required: [command]
  additionalProperties: false
  properties:
    command:
      title: Command
      description: The shell script to run, in the working directory.
      type: string
      format: shell
      examples: [echo hello]
    shell:
      title: Shell
      description: bash, sh, or a command line in which {0} stands for the script.
      type: string
      pattern: ^(bash|sh|)$|\{0\}
      patternErrorMessage: must be bash, sh, or a command line with {0} for the script
      examples: [bash, sh, "python3 -c {0}"]
    stdin:
      $ref: "#/$defs/text"
      title: Standard input
      description: Text for the command to read.
    env:
      title: Environment
      description: Variables to add to the command's environment.
      type: object
    background:
      title: In the background
      description: Goes on at once, and ends the command when the runbook ends.
      type: boolean
      default: false
    liveOutput:
      title: Live output
      description: Shows the output while the command runs.
      type: boolean
      default: false
  examples: [{command: echo hello}]
