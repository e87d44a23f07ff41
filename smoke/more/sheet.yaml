id: sheet
title: A formula in LibreOffice Calc, saved as CSV
instruction: >-
  Open order.csv from the working folder in LibreOffice Calc. In row 5 write Total in column A, and in column D a formula
  for the sum of the three amounts. Save it, still as CSV.
files:
  order.csv: "Item,Count,Price,Amount\nBolts,120,2,240\nNuts,75,3,225\nWashers,310,1,310\n"
steps:
  - open "libreoffice --calc order.csv"
  - wait for "Separator Options" up to 60 s
  - click "OK"
  - wait for "Did you know?" up to 60 s; click "OK"
  - press ctrl+down; press down
  - type "Total"; press tab; press tab; press tab
  - type "=SUM(D2:D4)"; press enter
  - press ctrl+s
  - click "Use Text CSV Format"
  - expect file "order.csv" contains "775"
checks:
  - {type: file_contains, path: order.csv, contains: "Total,,,775"}
  - {type: file_contains, path: order.csv, contains: "Washers,310,1,310"}
