id: copy
title: Copy one of several like-named files
instruction: In the file manager, copy report-final.txt from the folder Reports (in the working folder) into its folder Sent.
files:
  Reports/report-draft.txt: "draft\n"
  Reports/report-final.txt: "final\n"
  Reports/report-final-old.txt: "old\n"
  Reports/Sent/cover.txt: "cover\n"
steps:
  - open "Reports"; press ctrl+2
  - click "report-final.txt"; press ctrl+c
  - double-click "Sent"; wait for "cover.txt"; press ctrl+v
  - expect file "Reports/Sent/report-final.txt"
checks:
  - {type: file_contains, path: Reports/Sent/report-final.txt, contains: final}
  - {type: file_count, path: "Reports/Sent/*", count: 2}
  - {type: file_count, path: "Reports/*", count: 3}
