version: 1
name: files
source: run 20270101-070124-f6159f
task: |-
  open "Projects"
  press cmd+shift+n
  type "Drafts"
  press enter
  expect file "Projects/Drafts"
  click "Drafts"
  press f2
  type "Reports"
  press enter
  expect file "Projects/Reports"
variables:
  here: /tmp/smoke-loqjsiqf/
folder: /tmp/smoke-loqjsiqf
end: 9
screens:
- id: 1
  actions:
  - {do: open "Projects", to: 2, effect: confirmed}
- id: 2
  window: w1
  active_window: Projects - Thunar
  app: Thunar
  bbox: [320, 167, 640, 480]
  elements:
  - {id: 1, role: menubar, text: '', bbox: [320, 167, 640, 25], source: tree}
  - {id: 2, role: menu, text: File, bbox: [320, 167, 39, 25], source: both, parent: 1}
  - {id: 3, role: menu, text: Edit, bbox: [359, 167, 41, 25], source: both, parent: 1}
  - {id: 4, role: menu, text: View, bbox: [400, 167, 48, 25], source: both, parent: 1}
  - {id: 5, role: menu, text: Go, bbox: [448, 167, 34, 25], source: both, parent: 1}
  - {id: 6, role: menu, text: Bookmarks, bbox: [482, 167, 90, 25], source: both, parent: 1}
  - {id: 7, role: menu, text: Help, bbox: [572, 167, 46, 25], source: both, parent: 1}
  - {id: 8, role: menuitem, text: '', bbox: [944, 167, 16, 25], source: tree, states: [disabled], parent: 1}
  - {id: 9, role: toolbar, text: '', bbox: [320, 192, 640, 42], source: tree}
  - {id: 10, role: button, text: Back, bbox: [324, 196, 37, 35], source: tree, states: [disabled], parent: 9}
  - {id: 11, role: button, text: Forward, bbox: [361, 196, 37, 35], source: tree, states: [disabled], parent: 9}
  - {id: 12, role: button, text: Open Parent, bbox: [398, 196, 37, 35], source: tree, parent: 9}
  - {id: 13, role: button, text: Home, bbox: [435, 196, 37, 35], source: tree, parent: 9}
  - {id: 14, role: field, text: '', value: /tmp/smoke-loqjsiqf/Projects/, bbox: [472, 196, 448, 35], source: both, parent: 9}
  - {id: 15, role: toggle, text: Search for Files..., bbox: [920, 196, 37, 35], source: tree, parent: 9}
  - {id: 16, role: text, text: 'Warning: you are using the root account. You may harm your system.', bbox: [328, 242, 449, 17], source: both}
  - {id: 22, role: table, text: '', bbox: [320, 269, 170, 378], source: tree}
  - {id: 17, role: cell, text: Places, bbox: [362, 270, 128, 25], source: both, parent: 22}
  - {id: 18, role: cell, text: smoke-loqjsiqf, bbox: [362, 297, 128, 24], source: both, parent: 22}
  - {id: 19, role: cell, text: Devices, bbox: [362, 323, 128, 25], source: both, parent: 22}
  - {id: 21, role: cell, text: File System, bbox: [362, 350, 128, 24], source: both, parent: 22}
  - {id: 20, role: text, text: plan.txt, bbox: [507, 346, 49, 14], source: vision}
  - {id: 23, role: text, text: "1 file: 9 bytes  |  Free space: 63.1 GiB", bbox: [501, 622, 449, 25], source: both}
  image: files.images/2.png
  actions:
  - {do: press shift+cmd+n, to: 3}
- id: 3
  like: 2
  dialogs:
  - {id: w2, kind: dialog, title: Create New Folder, app: Thunar, modal: true, bbox: [491, 364, 300, 125]}
  elements:
  - {id: 24, role: text, text: 'Enter the name:', bbox: [565, 372, 218, 17], source: both, surface: w2}
  - {id: 25, role: field, text: '', value: New Folder, bbox: [567, 394, 214, 34], source: both, states: [focused], surface: w2, labelled_by: 24}
  - {id: 26, role: button, text: Cancel, bbox: [613, 453, 86, 34], source: both, surface: w2}
  - {id: 27, role: button, text: Create, bbox: [703, 453, 86, 34], source: both, surface: w2}
  image: files.images/3.png
  actions:
  - {do: type "Drafts", to: 4, effect: confirmed}
- id: 4
  like: 3
  elements:
  - {id: 25, role: field, text: '', value: Drafts, bbox: [567, 394, 214, 34], source: both, states: [focused], surface: w2, labelled_by: 24}
  image: files.images/4.png
  actions:
  - {do: press enter, to: 5, files: {Projects/Drafts: ''}}
- id: 5
  like: 2
  elements:
  - {id: 28, role: text, text: Drafts, bbox: [511, 344, 39, 17], source: vision}
  - {id: 20, role: text, text: plan.txt, bbox: [581, 346, 49, 14], source: vision}
  - {id: 23, role: text, text: '"Drafts"  |  folder', bbox: [501, 622, 449, 25], source: both}
  image: files.images/5.png
  actions:
  - {do: click "Drafts", to: 6, element: 28}
- id: 6
  like: 5
  elements:
  - {id: 28, role: text, text: Drafts, bbox: [512, 346, 37, 11], source: vision}
  image: files.images/6.png
  actions:
  - {do: press f2, to: 7}
- id: 7
  like: 6
  dialogs:
  - {id: w3, kind: dialog, title: Rename "Drafts", app: Thunar, modal: true, bbox: [491, 364, 300, 125]}
  elements:
  - {id: 29, role: text, text: 'Enter the new name:', bbox: [565, 372, 218, 17], source: both, surface: w3}
  - {id: 30, role: field, text: '', value: Drafts, bbox: [567, 394, 214, 34], source: both, states: [focused], surface: w3, labelled_by: 29}
  - {id: 31, role: button, text: Cancel, bbox: [593, 453, 96, 34], source: both, surface: w3}
  - {id: 32, role: button, text: Rename, bbox: [693, 453, 96, 34], source: both, surface: w3}
  image: files.images/7.png
  actions:
  - {do: type "Reports", to: 8, effect: confirmed}
- id: 8
  like: 7
  elements:
  - {id: 30, role: field, text: '', value: Reports, bbox: [567, 394, 214, 34], source: both, states: [focused], surface: w3, labelled_by: 29}
  image: files.images/8.png
  actions:
  - {do: press enter, to: 9, files: {Projects/Reports: ''}}
- id: 9
  like: 6
  elements:
  - {id: 28, role: text, text: Reports, bbox: [507, 348, 48, 12], source: vision}
  - {id: 23, role: text, text: '"Reports"  |  folder', bbox: [501, 622, 449, 25], source: both}
  image: files.images/9.png
