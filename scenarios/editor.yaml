version: 1
name: editor
source: run 20270101-070120-d2d474
task: |-
  open text editor
  press cmd+n
  type "Meeting at noon, 中午开会"
  press cmd+s
  wait for "Cancel"
  type "${here}memo.txt"
  press enter
  expect file "memo.txt" contains "中午开会"
variables:
  here: /tmp/smoke-20uwlfn8/
folder: /tmp/smoke-20uwlfn8
end: 7
screens:
- id: 1
  actions:
  - {do: open "text editor", to: 2, effect: confirmed}
- id: 2
  window: w1
  active_window: Untitled 1 - Mousepad
  app: Mousepad
  bbox: [320, 167, 640, 480]
  elements:
  - {id: 1, role: menubar, text: '', bbox: [320, 167, 640, 25], source: tree}
  - {id: 2, role: menu, text: File, bbox: [320, 167, 39, 25], source: both, parent: 1}
  - {id: 3, role: menu, text: Edit, bbox: [359, 167, 41, 25], source: both, parent: 1}
  - {id: 4, role: menu, text: Search, bbox: [400, 167, 60, 25], source: both, parent: 1}
  - {id: 5, role: menu, text: View, bbox: [460, 167, 48, 25], source: both, parent: 1}
  - {id: 6, role: menu, text: Document, bbox: [508, 167, 83, 25], source: both, parent: 1}
  - {id: 7, role: menu, text: Help, bbox: [591, 167, 46, 25], source: both, parent: 1}
  - {id: 8, role: text, text: 'Warning: you are using the root account. You may harm your system.', bbox: [326, 195, 628, 17], source: both}
  - {id: 9, role: textarea, text: '', value: '', bbox: [321, 219, 638, 425], source: tree, states: [focused]}
  image: editor.images/2.png
  actions:
  - {do: press cmd+n, to: 3}
- id: 3
  like: 2
  active_window: Untitled 2 - Mousepad
  gone: [9]
  elements:
  - {id: 10, role: tab, text: Untitled 1, bbox: [343, 223, 252, 30], source: both}
  - {id: 11, role: tab, text: Untitled 2, bbox: [659, 223, 252, 30], source: both, states: [selected]}
  - {id: 12, role: textarea, text: '', value: '', bbox: [321, 260, 638, 384], source: tree, states: [focused]}
  image: editor.images/3.png
  actions:
  - {do: 'type "Meeting at noon, 中午开会"', to: 4, effect: confirmed}
- id: 4
  like: 3
  active_window: '*Untitled 2 - Mousepad'
  elements:
  - {id: 10, role: tab, text: Untitled 1, bbox: [343, 223, 254, 30], source: both}
  - {id: 11, role: tab, text: Untitled 2, bbox: [661, 223, 254, 30], source: both, states: [selected]}
  - {id: 12, role: textarea, text: '', value: 'Meeting at noon, 中午开会', bbox: [321, 260, 638, 384], source: both, states: [focused]}
  image: editor.images/4.png
  actions:
  - {do: press cmd+s, to: 5}
- id: 5
  like: 4
  dialogs:
  - {id: w2, kind: dialog, title: Save As, app: Mousepad, modal: true, bbox: [93, 20, 1096, 775]}
  gone: [1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12]
  elements:
  - {id: 13, role: text, text: 'Name:', bbox: [103, 38, 43, 17], source: both, surface: w2}
  - {id: 14, role: field, text: '', value: '', bbox: [158, 30, 1021, 34], source: tree, states: [focused], surface: w2, labelled_by: 13}
  - {id: 26, role: list, text: '', bbox: [93, 74, 156, 628], source: tree, surface: w2}
  - {id: 15, role: item, text: Home, bbox: [93, 78, 156, 36], source: both, states: [selected], surface: w2, parent: 26}
  - {id: 20, role: item, text: Desktop, bbox: [93, 116, 156, 36], source: both, surface: w2, parent: 26}
  - {id: 25, role: item, text: Add Other Locations, bbox: [93, 163, 156, 36], source: both, surface: w2, parent: 26}
  - {id: 16, role: button, text: Up Path, bbox: [256, 80, 26, 34], source: tree, surface: w2}
  - {id: 17, role: toggle, text: smoke-20uwlfn8, bbox: [282, 80, 149, 34], source: both, states: [checked], surface: w2}
  - {id: 18, role: button, text: Down Path, bbox: [431, 80, 26, 34], source: tree, states: [disabled], surface: w2}
  - {id: 19, role: toggle, text: Create Folder, bbox: [1147, 80, 36, 34], source: both, surface: w2}
  - {id: 27, role: table, text: Files, bbox: [250, 121, 939, 581], source: tree, surface: w2}
  - {id: 21, role: header, text: Name, bbox: [250, 121, 785, 25], source: both, surface: w2, parent: 27}
  - {id: 22, role: header, text: Size, bbox: [1035, 121, 45, 25], source: both, surface: w2, parent: 27}
  - {id: 23, role: header, text: Type, bbox: [1080, 121, 49, 25], source: both, surface: w2, parent: 27}
  - {id: 24, role: header, text: Modified, bbox: [1129, 121, 60, 25], source: both, surface: w2, parent: 27}
  - {id: 28, role: text, text: 'Encoding:', bbox: [99, 709, 63, 34], source: both, surface: w2}
  - {id: 29, role: combo, text: '', value: Default (UTF-8), bbox: [168, 709, 181, 34], source: both, surface: w2, labelled_by: 28}
  - {id: 30, role: combo, text: '', value: Text Files, bbox: [1082, 709, 101, 34], source: both, surface: w2}
  - {id: 31, role: button, text: Cancel, bbox: [1007, 755, 86, 34], source: both, surface: w2}
  - {id: 32, role: button, text: Save, bbox: [1097, 755, 86, 34], source: both, states: [disabled], surface: w2}
  image: editor.images/5.png
  actions:
  - {do: type "/tmp/smoke-20uwlfn8/memo.txt", to: 6, effect: confirmed}
- id: 6
  like: 5
  elements:
  - {id: 14, role: field, text: '', value: /tmp/smoke-20uwlfn8/memo.txt, bbox: [158, 30, 1021, 34], source: both, states: [focused], surface: w2, labelled_by: 13}
  - {id: 32, role: button, text: Save, bbox: [1097, 755, 86, 34], source: both, surface: w2}
  image: editor.images/6.png
  actions:
  - {do: press enter, to: 7, files: {memo.txt: 中午开会}}
- id: 7
  like: 4
  active_window: /tmp/smoke-20uwlfn8/memo.txt - Mousepad
  elements:
  - {id: 10, role: tab, text: Untitled 1, bbox: [343, 223, 252, 30], source: both}
  - {id: 11, role: tab, text: memo.txt, bbox: [659, 223, 252, 30], source: both, states: [selected]}
  image: editor.images/7.png
