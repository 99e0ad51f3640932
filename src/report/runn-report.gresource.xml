<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/runn/report">
    <file>runn-report.css</file>
  </gresource>
</gresources>
