name: cdp
title: Browser
description: Drives a Chrome or Chromium browser.
order: 50
detect:
  type: [string, object]
  pattern: ^(cdp|chrome)://
  anyOf: [{required: [addr]}, {required: [flags]}, {required: [timeout]}]
definition:
  type: [string, object]
  additionalProperties: false
  properties:
    addr:
      title: Address
      description: Which browser to use; chrome://new starts one.
      type: string
      default: chrome://new
    timeout:
      $ref: "#/$defs/duration"
      title: Timeout
      description: The limit for all the actions of one step.
      default: 60s
    flags:
      title: Flags
      description: Command-line switches of the browser; false removes a default one.
      type: object
  examples: ["chrome://new"]
step:
  title: Browser actions
  description: Things to do in the browser, in order.
  type: object
  required: [actions]
  additionalProperties: false
  properties:
    actions:
      title: Actions
      description: Each is a name, or a name with its arguments.
      type: array
      items: {$ref: "#/$defs/cdp-action"}
  examples: [{actions: [{navigate: "https://example.com"}, title]}]
$defs:
  cdp-action:
    title: Action
    description: One thing to do in the browser.
    type: [object, string]
    minProperties: 1
    maxProperties: 1
    additionalProperties: false
    examples: [title, location, fullHTML, screenshot]
    properties:
      navigate:
        $ref: "#/$defs/cdp-url"
        title: Navigate
        description: Opens a URL and waits until it has loaded.
      tabTo:
        $ref: "#/$defs/cdp-url"
        title: Switch tab
        description: Switches to the open page with exactly this URL.
      click:
        $ref: "#/$defs/cdp-element"
        title: Click
        description: Clicks an element once it is visible.
      doubleClick:
        $ref: "#/$defs/cdp-element"
        title: Double-click
        description: Double-clicks an element once it is visible.
      sendKeys:
        $ref: "#/$defs/cdp-keys"
        title: Type
        description: Types text into an element.
      submit:
        $ref: "#/$defs/cdp-element"
        title: Submit
        description: Submits the form that an element is in.
      scroll: &scroll
        $ref: "#/$defs/cdp-element"
        title: Scroll
        description: Scrolls an element into view.
      scrollIntoView: *scroll
      wait: &wait
        $ref: "#/$defs/cdp-time"
        title: Wait
        description: Waits for a fixed time.
      sleep: *wait
      waitReady:
        $ref: "#/$defs/cdp-element"
        title: Wait until present
        description: Waits until an element exists.
      waitVisible:
        $ref: "#/$defs/cdp-element"
        title: Wait until visible
        description: Waits until an element can be seen.
      setUserAgent: &setUserAgent
        $ref: "#/$defs/cdp-agent"
        title: Set the user agent
        description: Sets the User-Agent header of later requests.
      setUA: *setUserAgent
      ua: *setUserAgent
      userAgent: *setUserAgent
      setUploadFile: &setUploadFile
        $ref: "#/$defs/cdp-upload"
        title: Choose a file
        description: Puts a file into a file input.
      setUpload: *setUploadFile
      evaluate: &evaluate
        $ref: "#/$defs/cdp-script"
        title: Run JavaScript
        description: Runs a script in the page.
      eval: *evaluate
      text: &text
        $ref: "#/$defs/cdp-element"
        title: Read text
        description: Records the visible text of an element as text.
      getText: *text
      textContent: &textContent
        $ref: "#/$defs/cdp-element"
        title: Read all text
        description: Records the text of an element, hidden or not, as text.
      getTextContent: *textContent
      innerHTML: &innerHTML
        $ref: "#/$defs/cdp-element"
        title: Read inner HTML
        description: Records the markup within an element as html.
      getInnerHTML: *innerHTML
      outerHTML: &outerHTML
        $ref: "#/$defs/cdp-element"
        title: Read outer HTML
        description: Records the markup of an element as html.
      getOuterHTML: *outerHTML
      fullHTML: &fullHTML
        title: Read the page
        description: Records the markup of the whole page as html.
      getFullHTML: *fullHTML
      getHTML: *fullHTML
      html: *fullHTML
      value: &value
        $ref: "#/$defs/cdp-element"
        title: Read a value
        description: Records the value of a form field as value.
      getValue: *value
      attributes: &attributes
        $ref: "#/$defs/cdp-element"
        title: Read attributes
        description: Records the attributes of an element as attrs.
      getAttributes: *attributes
      attrs: *attributes
      getAttrs: *attributes
      title: &title
        title: Read the title
        description: Records the title of the page as title.
      getTitle: *title
      location: &location
        title: Read the URL
        description: Records the address of the page as url.
      getLocation: *location
      screenshot: &screenshot
        title: Take a screenshot
        description: Records a picture of the whole page as png.
      getScreenshot: *screenshot
      localStorage: &localStorage
        $ref: "#/$defs/cdp-origin"
        title: Read local storage
        description: Records the local storage of the page as items.
      getLocalStorage: *localStorage
      sessionStorage: &sessionStorage
        $ref: "#/$defs/cdp-origin"
        title: Read session storage
        description: Records the session storage of the page as items.
      getSessionStorage: *sessionStorage
  cdp-element:
    type: [string, object]
    required: [sel]
    additionalProperties: false
    properties:
      sel: &sel
        $ref: "#/$defs/text"
        title: Selector
        description: CSS, XPath or plain text that finds the element.
  cdp-url:
    type: [string, object]
    required: [url]
    additionalProperties: false
    properties:
      url:
        $ref: "#/$defs/text"
        title: URL
        description: The address of the page.
  cdp-keys:
    type: object
    required: [sel, value]
    additionalProperties: false
    properties:
      sel: *sel
      value:
        $ref: "#/$defs/text"
        title: Text
        description: The keys to type.
  cdp-time:
    type: [string, object]
    required: [time]
    additionalProperties: false
    properties:
      time:
        $ref: "#/$defs/duration"
        title: Time
        description: How long to wait, with a unit.
  cdp-agent:
    type: [string, object]
    required: [userAgent]
    additionalProperties: false
    properties:
      userAgent:
        $ref: "#/$defs/text"
        title: User agent
        description: The value of the header.
  cdp-upload:
    type: object
    required: [sel, path]
    additionalProperties: false
    properties:
      sel: *sel
      path:
        $ref: "#/$defs/file"
        title: File
        description: The file to upload, relative to the runbook.
  cdp-script:
    type: [string, object]
    required: [expr]
    additionalProperties: false
    properties:
      expr:
        $ref: "#/$defs/text"
        title: Script
        description: The JavaScript to run.
  cdp-origin:
    type: [string, object]
    required: [origin]
    additionalProperties: false
    properties:
      origin:
        $ref: "#/$defs/text"
        title: Origin
        description: The origin of the page.
