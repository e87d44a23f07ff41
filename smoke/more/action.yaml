id: action
title: A setting three dialogs deep
instruction: >-
  In the file manager's custom actions, add one called "Count words" with the command "wc -w %f", and give it the icon
  edit-find.
files:
  Work/plan.txt: "Ship it.\n"
steps:
  - open "Work"
  - click "Edit"; click "Configure custom actions"
  - click "Add"
  - type "Count words" into "Name"; type "wc -w %f" into "Command"
  - click "No icon"
  - select "Action Icons" in "Select icon from"
  - type "edit-find" into "Search icon"
  - click "edit-find"; click "OK"
  - click "OK"; click "Close"
  - expect file ".config/Thunar/uca.xml" contains "Count words"
checks:
  - {type: file_contains, path: .config/Thunar/uca.xml, contains: "<icon>edit-find</icon>"}
  - {type: file_contains, path: .config/Thunar/uca.xml, contains: "<command>wc -w %f</command>"}
