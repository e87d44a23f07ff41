id: lookup
title: From a page's table into a text file
instruction: >-
  Open staff.html from the working folder in the browser, find the extension of the Kim in Finance, and add it to the end
  of call.txt with a text editor.
files:
  call.txt: "Extension: "
  staff.html: |
    <!doctype html><meta charset="utf-8"><title>Staff</title><body style="font: 17px sans-serif; margin: 30px">
    <table cellpadding=8><tr><th>Name<th>Team<th>Extension<tr><td>Kim<td>Sales<td>4417
    <tr><td>Ola<td>Legal<td>4471<tr><td>Kim<td>Finance<td>4147<tr><td>Raj<td>Support<td>4714</table>
steps:
  - open "staff.html"; read "Finance" as number
  - open "call.txt"; press ctrl+end; type "${number}"; press ctrl+s
  - expect file "call.txt" contains "${number}"
checks:
  - {type: file_contains, path: call.txt, contains: "4147"}
