name: ssh
title: SSH
description: Runs commands on another computer.
order: 40
detect:
  type: [string, object]
  pattern: ^ssh://
  anyOf: [{required: [host]}, {required: [hostname]}]
definition:
  type: [string, object]
  additionalProperties: false
  properties:
    host:
      title: Host
      description: The name to look up in the SSH configuration.
      type: string
    hostname:
      title: Host name
      description: The address to connect to.
      type: string
    user:
      $ref: "#/$defs/text"
      title: User
      description: The account to log in to.
    port:
      title: Port
      description: The port of the SSH server.
      type: integer
      minimum: 0
      maximum: 65535
      default: 22
    sshConfig:
      $ref: "#/$defs/file"
      title: SSH configuration
      description: The one configuration file to read, in place of the user's and the system's.
    identityFile:
      $ref: "#/$defs/file"
      title: Key file
      description: The file with the private key.
    identityKey:
      title: Key
      description: The text of the private key, in place of a file.
      type: string
    hostKey:
      title: Host key
      description: The fingerprint that the server's key must have, as SHA256:….
      type: string
    keepSession:
      title: Keep the session
      description: Runs all steps in one shell, so that its folder and variables last.
      type: boolean
      default: false
    localForward:
      title: Local forward
      description: A port to forward through the connection, as localport:host:port.
      type: string
      examples: ["15432:localhost:5432"]
    keyboardInteractive:
      title: Answers
      description: What to answer when the server asks, such as for a password.
      type: array
      items:
        type: object
        additionalProperties: false
        properties:
          match:
            title: Question
            description: A regular expression for the server's question.
            type: string
          answer:
            $ref: "#/$defs/text"
            title: Answer
            description: The reply to that question.
  examples: ["ssh://user@example.com"]
step:
  title: SSH command
  description: A command to run on the other computer.
  type: object
  required: [command]
  additionalProperties: false
  properties:
    command:
      title: Command
      description: The shell command to run there.
      type: string
      format: shell
  examples: [{command: hostname}]
