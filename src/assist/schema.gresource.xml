<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/runn/schema">
    <file alias="core.yml">assist/core.schema.yml</file>
    <file alias="vocabulary.yml">assist/vocabulary.yml</file>
    <file alias="kinds/custom.yml">assist/custom.schema.yml</file>
    <file alias="kinds/cdp.yml">runners/cdp/schema.yml</file>
    <file alias="kinds/db.yml">runners/db/schema.yml</file>
    <file alias="kinds/exec.yml">runners/exec/schema.yml</file>
    <file alias="kinds/grpc.yml">runners/grpc/schema.yml</file>
    <file alias="kinds/http.yml">runners/http/schema.yml</file>
    <file alias="kinds/mock.yml">runners/mock/schema.yml</file>
    <file alias="kinds/ssh.yml">runners/ssh/schema.yml</file>
  </gresource>
</gresources>
