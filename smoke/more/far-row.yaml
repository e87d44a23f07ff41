id: far-row
title: A row far down a list of 2,000
instruction: Open parcels.html from the working folder in the browser, and mark parcel P-1873 as arrived.
files:
  parcels.html: |
    <!doctype html><meta charset="utf-8"><title>Parcels</title><body style="font: 16px sans-serif"><table id=list></table>
    <script>
      const marked = [], mark = name => { marked.push(name); document.title = `Arrived: ${marked}.` };
      list.innerHTML = Array.from({length: 2000}, (_, n) => `P-${1000 + n * 7 % 2000}`).map(
        name => `<tr><td>${name}<td><button onclick="mark('${name}')">Arrived</button>`).join("");
    </script>
steps:
  - open "parcels.html"; wait for "P-1000"
  - press ctrl+f; type "P-1873"; press esc
  - click "Arrived" near "P-1873"
checks:
  - {type: active_window, contains: "Arrived: P-1873."}
