openapi: 3.0.3
info: {title: Pets, version: "1"}
servers:
  - url: "https://{host}/{version}/"
    variables: {host: {default: example.com}, version: {default: v1}}
paths:
  /pets/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
      - {name: X-Tenant, in: header, description: Whose pets.}
    get:
      operationId: getPet
      summary: Finds a pet
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        200: {$ref: "#/components/responses/Pet"}
        4XX: {description: Refused}
        default: {description: Broken}
  /pets/mine:
    $ref: parts/mine.json
  /pets:
    get:
      summary: Lists pets
      parameters:
        - {name: limit, in: query, description: How many., schema: {type: integer}}
        - $ref: parts/pet.yml#/parameters/state
      responses:
        "200":
          description: Pets
          content:
            application/json:
              schema: {type: array, items: {$ref: parts/pet.yml#/Pet}}
    post:
      summary: Adds a pet
      requestBody:
        content:
          application/json:
            schema: {$ref: parts/pet.yml#/Pet}
      responses:
        "201": {$ref: "#/components/responses/Pet"}
  /files/{name}: {get: {}}
  /files/{name}.{type}: {get: {}}
  /lost: {$ref: parts/missing.yml}
components:
  responses:
    Pet:
      description: A pet
      content:
        application/json; charset=utf-8:
          schema: {$ref: parts/pet.yml#/Pet}
  schemas:
    Owner:
      properties:
        email: {type: string, format: email}
