parameters:
  state: {name: state, in: query, schema: {$ref: "#/State"}}
State: {type: string, enum: [new, sold]}
Pet:
  allOf:
    - properties:
        id: {type: integer, readOnly: true, description: Its number.}
    - properties:
        name: {type: string, example: Rex, description: What it answers to.}
        state: {$ref: "#/State"}
        owner: {$ref: ../pets.openapi.yml#/components/schemas/Owner}
        mother: {$ref: "#/Pet"}
