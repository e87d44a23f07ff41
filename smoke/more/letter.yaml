id: letter
title: Find and replace in LibreOffice Writer
instruction: In letter.fodt in the working folder, replace every "Northwind" with "Contoso", using LibreOffice Writer, and save it.
files:
  letter.fodt: |
    <?xml version="1.0" encoding="UTF-8"?>
    <office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
      xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" office:version="1.3"
      office:mimetype="application/vnd.oasis.opendocument.text"><office:body><office:text>
    <text:p>Dear customer of Northwind,</text:p>
    <text:p>From May, Northwind opens at nine. Your Northwind card stays valid.</text:p>
    </office:text></office:body></office:document>
steps:
  - open "libreoffice --writer letter.fodt"
  - wait for "Did you know?" up to 60 s; click "OK"
  - press ctrl+h
  - type "Northwind" into "Find"
  - type "Contoso" into "Replace"
  - click "Replace All"
  - click "Close"
  - press ctrl+s
  - expect file "letter.fodt" contains "Contoso"
checks:
  - {type: file_contains, path: letter.fodt, contains: Contoso}
  - {type: file_lacks, path: letter.fodt, contains: Northwind}
