<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/runndesk/RunnDesk">
    <file>new-runbook.yml</file>
    <file alias="style.css">ui/style.css</file>
    <file alias="style-dark.css">ui/style-dark.css</file>
    <file alias="gtk/help-overlay.ui">ui/runn-shortcuts.ui</file>
    <file>ui/runn-condition-popover.ui</file>
    <file>ui/runn-console-page.ui</file>
    <file>ui/runn-editor-page.ui</file>
    <file>ui/runn-editor-pane.ui</file>
    <file>ui/runn-field-menu.ui</file>
    <file>ui/runn-find-bar.ui</file>
    <file>ui/runn-inspector.ui</file>
    <file>ui/runn-quick-open.ui</file>
    <file>ui/runn-value-row.ui</file>
    <file>ui/runn-viewer.ui</file>
    <file>ui/runn-rename-popover.ui</file>
    <file>ui/runn-search-page.ui</file>
    <file>ui/runn-pause-bar.ui</file>
    <file>ui/runn-status-bar.ui</file>
    <file>ui/runn-tree-menus.ui</file>
    <file>ui/runn-form-view.ui</file>
    <file>ui/runn-add-step.ui</file>
    <file>ui/runn-paste-dialog.ui</file>
    <file>ui/runn-record-bar.ui</file>
    <file>ui/runn-compare-window.ui</file>
    <file>ui/runn-history-page.ui</file>
    <file>ui/runn-past-run-bar.ui</file>
    <file>ui/runn-tree-pane.ui</file>
    <file>ui/runn-tree-row.ui</file>
    <file>ui/runn-welcome.ui</file>
    <file>ui/runn-window.ui</file>
    <file>ui/runn-workbench.ui</file>
  </gresource>
  <gresource prefix="/org/runndesk/RunnDesk/icons/scalable/actions">
    <file alias="org.runndesk.RunnDesk-symbolic.svg">icons/org.runndesk.RunnDesk-symbolic.svg</file>
    <file alias="org.runndesk.RunnDesk.svg">icons/org.runndesk.RunnDesk.svg</file>
    <file alias="runn-breakpoint-conditional-symbolic.svg">icons/runn-breakpoint-conditional-symbolic.svg</file>
    <file alias="runn-breakpoint-symbolic.svg">icons/runn-breakpoint-symbolic.svg</file>
    <file alias="runn-failed-symbolic.svg">icons/runn-failed-symbolic.svg</file>
    <file alias="runn-here-symbolic.svg">icons/runn-here-symbolic.svg</file>
    <file alias="runn-passed-symbolic.svg">icons/runn-passed-symbolic.svg</file>
    <file alias="runn-paused-symbolic.svg">icons/runn-paused-symbolic.svg</file>
    <file alias="runn-pending-symbolic.svg">icons/runn-pending-symbolic.svg</file>
    <file alias="runn-runbook-symbolic.svg">icons/runn-runbook-symbolic.svg</file>
    <file alias="runn-running-symbolic.svg">icons/runn-running-symbolic.svg</file>
    <file alias="runn-skipped-symbolic.svg">icons/runn-skipped-symbolic.svg</file>
    <file alias="runn-step-into-symbolic.svg">icons/runn-step-into-symbolic.svg</file>
    <file alias="runn-step-out-symbolic.svg">icons/runn-step-out-symbolic.svg</file>
    <file alias="runn-step-over-symbolic.svg">icons/runn-step-over-symbolic.svg</file>
    <file alias="runn-stopped-symbolic.svg">icons/runn-stopped-symbolic.svg</file>
  </gresource>
</gresources>
