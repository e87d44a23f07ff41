version: 1
name: parts.scenario
source: run 20270102-113333-42ee21
task: open "parts.html"; click "Deactivate"; select "Kingdom" in "Count"; click "Ship" near "Dan Wu"; read "Amount" as due; expect "saved"
end: 5
screens:
- id: 1
  actions:
  - {do: open "parts.html", to: 2, effect: confirmed}
- id: 2
  window: w1
  active_window: Orders - Chromium
  app: Chromium
  bbox: [0, 0, 1280, 800]
  elements:
  - {id: 1, role: button, text: Tab search, bbox: [6, 6, 28, 28], source: tree}
  - {id: 2, role: tab, text: Orders, bbox: [28, 0, 256, 41], source: both, states: [selected]}
  - {id: 3, role: button, text: Close, bbox: [242, 6, 28, 28], source: tree}
  - {id: 4, role: button, text: New Tab, bbox: [278, 0, 28, 41], source: both, shown_as: +}
  - {id: 5, role: button, text: Minimize, bbox: [1181, 0, 32, 40], source: tree}
  - {id: 6, role: button, text: Restore, bbox: [1213, 0, 32, 40], source: tree}
  - {id: 7, role: button, text: Close, bbox: [1245, 0, 35, 40], source: tree}
  - {id: 8, role: toolbar, text: '', bbox: [0, 40, 1280, 46], source: tree}
  - {id: 9, role: button, text: Back, bbox: [0, 46, 40, 34], source: tree, states: [disabled], parent: 8}
  - {id: 10, role: button, text: Forward, bbox: [42, 46, 34, 34], source: tree, states: [disabled], parent: 8}
  - {id: 11, role: button, text: Reload, bbox: [78, 46, 34, 34], source: tree, parent: 8}
  - {id: 12, role: button, text: File, bbox: [126, 51, 55, 24], source: both, parent: 8}
  - {id: 13, role: field, text: Address and search bar, value: /home/user/parts.html, bbox: [189, 51, 962, 24], source: both, parent: 8}
  - {id: 14, role: button, text: Bookmark this tab, bbox: [1159, 51, 24, 24], source: tree, parent: 8}
  - {id: 15, role: button, text: You, bbox: [1204, 46, 34, 34], source: tree, parent: 8}
  - {id: 16, role: button, text: Chromium, bbox: [1240, 46, 40, 34], source: tree, parent: 8}
  - {id: 34, role: document, text: Orders, bbox: [0, 87, 1280, 713], source: tree, states: [focused]}
  - {id: 17, role: button, text: Activate account, bbox: [8, 103, 128, 21], source: both, parent: 34}
  - {id: 18, role: button, text: Deactivate account, bbox: [141, 103, 146, 21], source: both, parent: 34}
  - {id: 19, role: text, text: Country, bbox: [8, 140, 69, 19], source: both, parent: 34}
  - {id: 20, role: combo, text: Country, value: Romania, bbox: [76, 141, 130, 19], source: both, parent: 34, labelled_by: 19}
  - {id: 26, role: table, text: '', bbox: [8, 176, 288, 140], source: tree, parent: 34}
  - {id: 21, role: header, text: Order, bbox: [10, 178, 114, 31], source: both, parent: 26}
  - {id: 22, role: header, text: Customer, bbox: [125, 178, 109, 31], source: both, parent: 26}
  - {id: 23, role: cell, text: Order 1042, bbox: [10, 211, 114, 33], source: both, parent: 26}
  - {id: 24, role: cell, text: Ann Lee, bbox: [125, 211, 109, 33], source: both, parent: 26}
  - {id: 25, role: button, text: Ship, bbox: [241, 217, 47, 21], source: both, parent: 26}
  - {id: 27, role: cell, text: Order 1043, bbox: [10, 246, 114, 33], source: both, parent: 26}
  - {id: 28, role: cell, text: Dan Wu Jr, bbox: [125, 246, 109, 33], source: both, parent: 26}
  - {id: 29, role: button, text: Ship, bbox: [241, 252, 47, 21], source: both, parent: 26}
  - {id: 30, role: cell, text: Order 10440, bbox: [10, 281, 114, 33], source: both, parent: 26}
  - {id: 31, role: cell, text: Joann Leeds, bbox: [125, 281, 109, 33], source: both, parent: 26}
  - {id: 32, role: button, text: Ship, bbox: [241, 287, 47, 21], source: both, parent: 26}
  - {id: 33, role: text, text: 'Amount due: 310', bbox: [8, 332, 140, 19], source: both, parent: 34}
  actions:
  - {do: click button "Deactivate account", to: 3, element: 18}
- id: 3
  like: 2
  active_window: Deactivate account - Chromium
  elements:
  - {id: 2, role: tab, text: Deactivate account, bbox: [28, 0, 256, 41], source: both, states: [selected]}
  - {id: 4, role: button, text: New Tab, bbox: [278, 0, 28, 41], source: both}
  - {id: 34, role: document, text: Deactivate account, bbox: [0, 87, 1280, 713], source: tree}
  - {id: 18, role: button, text: Deactivate account, bbox: [141, 103, 146, 21], source: both, states: [focused], parent: 34}
  - {id: 35, role: text, text: Changes autosaved, bbox: [8, 367, 159, 19], source: both, parent: 34}
  actions:
  - {do: select "Kingdom" in combo "Country", to: 4, element: 20, effect: confirmed}
- id: 4
  like: 2
  active_window: Deactivate account; United Kingdom - Chromium
  elements:
  - {id: 2, role: tab, text: Deactivate account; United Kingdom - Memory usage - 24.1 MB, bbox: [28, 0, 256, 41], source: both, states: [selected]}
  - {id: 34, role: document, text: Deactivate account; United Kingdom, bbox: [0, 87, 1280, 713], source: tree}
  - {id: 20, role: combo, text: Country, value: United Kingdom, bbox: [76, 141, 130, 19], source: both, states: [focused], parent: 34, labelled_by: 19}
  - {id: 35, role: text, text: Changes autosaved, bbox: [8, 367, 159, 19], source: both, parent: 34}
  actions:
  - {do: click button "Ship", to: 5, element: 29}
- id: 5
  like: 4
  active_window: Deactivate account; United Kingdom; Ship Order 1043 - Chromium
  elements:
  - {id: 34, role: document, text: Deactivate account; United Kingdom; Ship Order 1043, bbox: [0, 87, 1280, 713], source: tree}
  - {id: 20, role: combo, text: Country, value: United Kingdom, bbox: [76, 141, 130, 19], source: both, parent: 34, labelled_by: 19}
  - {id: 29, role: button, text: Ship, bbox: [241, 252, 47, 21], source: both, states: [focused], parent: 26}
