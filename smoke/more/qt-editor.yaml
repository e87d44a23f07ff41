id: qt-editor
title: Add a line in a Qt editor
instruction: In FeatherPad, add the line "Olive oil" at the end of shopping.txt (in the working folder), and save it.
files:
  shopping.txt: "Bread\nTomatoes\n"
steps:
  - open "featherpad shopping.txt"; wait for "Tomatoes"
  - press ctrl+end; type "Olive oil"; press ctrl+s
  - expect file "shopping.txt" contains "Olive oil"
checks:
  - {type: file_contains, path: shopping.txt, contains: "Bread\nTomatoes\nOlive oil"}
