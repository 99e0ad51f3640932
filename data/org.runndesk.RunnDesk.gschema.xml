<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="runn-desk">
  <!-- The values are those of AdwColorScheme. -->
  <enum id="org.runndesk.RunnDesk.ColorScheme">
    <value nick="system" value="0"/>
    <value nick="light" value="1"/>
    <value nick="dark" value="4"/>
  </enum>
  <schema id="org.runndesk.RunnDesk" path="/org/runndesk/RunnDesk/">
    <key name="color-scheme" enum="org.runndesk.RunnDesk.ColorScheme">
      <default>'system'</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="window-size" type="(ii)">
      <default>(1280, 780)</default>
      <summary>Window size</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="editor-view" type="s">
      <choices>
        <choice value="text"/>
        <choice value="form"/>
      </choices>
      <default>'text'</default>
      <summary>Whether runbooks are edited as text or as forms</summary>
    </key>
    <key name="show-tree" type="b">
      <default>true</default>
      <summary>Whether the list of runbooks is shown</summary>
    </key>
    <key name="show-inspector" type="b">
      <default>true</default>
      <summary>Whether the inspector is shown</summary>
    </key>
    <key name="memory-budget" type="u">
      <range min="1" max="4095"/>
      <default>32</default>
      <summary>MiB of bodies that a run keeps in memory; the rest goes encrypted to disk</summary>
    </key>
    <key name="pause-on-failure" type="b">
      <default>true</default>
      <summary>Whether a run pauses at a step that fails</summary>
    </key>
    <key name="keep-history" type="b">
      <default>true</default>
      <summary>Whether each run is kept, masked, in its folder’s history</summary>
    </key>
    <key name="history-size" type="u">
      <range min="1" max="1048576"/>
      <default>200</default>
      <summary>MiB that a folder’s history may take; the latest run always stays</summary>
    </key>
    <key name="compare-ignores-ids" type="b">
      <default>true</default>
      <summary>Whether IDs and times are ignored when runs are compared</summary>
    </key>
    <key name="recent-folders" type="as">
      <default>[]</default>
      <summary>URIs of recently opened folders, newest first</summary>
    </key>
    <key name="folder-breakpoints" type="a{sa(ayays)}">
      <default>{}</default>
      <summary>For each folder URI, the file, step key and condition of its breakpoints</summary>
    </key>
    <key name="folder-watches" type="a{sas}">
      <default>{}</default>
      <summary>For each folder URI, the expressions that are watched</summary>
    </key>
    <key name="folder-scopes" type="a{sas}">
      <default>{}</default>
      <summary>For each folder URI, the scopes that its runbooks are allowed</summary>
    </key>
  </schema>
</schemalist>
