id: replace
title: Replace a word throughout a text file
instruction: In Mousepad, replace every "colour" in style.txt (in the working folder) with "color", and save it.
files:
  style.txt: "Pick a colour.\nThe colour of links is blue.\nNo other colour is used.\n"
steps:
  - open "mousepad style.txt"; press ctrl+r
  - type "colour" into "Search for"; type "color" into "Replace with"
  - check "Replace all in"; click "Replace All"; click "Close"
  - press ctrl+s; expect file "style.txt" contains "color"
checks:
  - {type: file_contains, path: style.txt, contains: No other color is used.}
  - {type: file_lacks, path: style.txt, contains: colour}
