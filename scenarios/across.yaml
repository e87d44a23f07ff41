version: 1
name: across
source: run 20270101-070111-6c9f3a
task: |-
  open "stock.txt"
  read "Apples" as apples; read "Pears" as pears; read "Plums" as plums
  open calculator
  type "${apples}+${pears}+${plums}"
  press enter
  press cmd+c
  focus "stock.txt"
  press cmd+n
  press cmd+v
  press cmd+s
  wait for "Cancel"
  type "${here}total.txt"
  press enter
  expect file "total.txt"
variables:
  here: /tmp/smoke-ipe_n4ro/
folder: /tmp/smoke-ipe_n4ro
end: 12
screens:
- id: 1
  actions:
  - {do: open "stock.txt", to: 2, effect: confirmed}
- id: 2
  window: w1
  active_window: /tmp/smoke-ipe_n4ro/stock.txt - Mousepad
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
  - {id: 9, role: textarea, text: '', value: "Apples: 1284\nPears: 3479\nPlums: 596\n", bbox: [321, 219, 638, 425], source: both, states: [focused]}
  image: across.images/2.png
  actions:
  - {do: open "calculator", to: 3, effect: confirmed}
- id: 3
  window: w2
  active_window: galculator
  app: Galculator
  bbox: [1, 452, 331, 343]
  others:
  - {id: w1, kind: window, title: /tmp/smoke-ipe_n4ro/stock.txt - Mousepad, app: Mousepad, bbox: [320, 167, 640, 480]}
  elements:
  - {id: 10, role: menubar, text: '', bbox: [1, 452, 331, 25], source: tree}
  - {id: 11, role: menu, text: File, bbox: [1, 452, 39, 25], source: both, parent: 10}
  - {id: 12, role: menu, text: Edit, bbox: [40, 452, 41, 25], source: both, parent: 10}
  - {id: 13, role: menu, text: View, bbox: [81, 452, 48, 25], source: both, parent: 10}
  - {id: 14, role: menu, text: Calculator, bbox: [129, 452, 82, 25], source: both, parent: 10}
  - {id: 15, role: menu, text: Help, bbox: [211, 452, 46, 25], source: both, parent: 10}
  - {id: 16, role: display, text: '', value: '0', bbox: [8, 484, 317, 52], source: tree, states: [focused]}
  - {id: 17, role: toggle, text: C, bbox: [162, 549, 50, 34], source: both}
  - {id: 18, role: toggle, text: AC, bbox: [218, 549, 52, 34], source: both}
  - {id: 19, role: toggle, text: <-, bbox: [276, 549, 50, 34], source: both}
  - {id: 20, role: toggle, text: (, bbox: [7, 595, 59, 34], source: both}
  - {id: 21, role: toggle, text: ), bbox: [72, 595, 59, 34], source: both}
  - {id: 22, role: toggle, text: MS, bbox: [137, 595, 59, 34], source: both}
  - {id: 23, role: toggle, text: MR, bbox: [202, 595, 59, 34], source: both, states: [disabled]}
  - {id: 24, role: toggle, text: M+, bbox: [267, 595, 59, 34], source: both, states: [disabled]}
  - {id: 25, role: toggle, text: '7', bbox: [7, 635, 59, 34], source: both}
  - {id: 26, role: toggle, text: '8', bbox: [72, 635, 59, 34], source: both}
  - {id: 27, role: toggle, text: '9', bbox: [137, 635, 59, 34], source: both}
  - {id: 28, role: toggle, text: /, bbox: [202, 635, 59, 34], source: both}
  - {id: 29, role: toggle, text: sqrt, bbox: [267, 635, 59, 34], source: both}
  - {id: 30, role: toggle, text: '4', bbox: [7, 675, 59, 34], source: both}
  - {id: 31, role: toggle, text: '5', bbox: [72, 675, 59, 34], source: both}
  - {id: 32, role: toggle, text: '6', bbox: [137, 675, 59, 34], source: both}
  - {id: 33, role: toggle, text: '*', bbox: [202, 675, 59, 34], source: both}
  - {id: 34, role: toggle, text: '%', bbox: [267, 675, 59, 34], source: both}
  - {id: 35, role: toggle, text: '1', bbox: [7, 715, 59, 34], source: both}
  - {id: 36, role: toggle, text: '2', bbox: [72, 715, 59, 34], source: both}
  - {id: 37, role: toggle, text: '3', bbox: [137, 715, 59, 34], source: both}
  - {id: 38, role: toggle, text: '-', bbox: [202, 715, 59, 34], source: both}
  - {id: 39, role: toggle, text: '=', bbox: [267, 715, 59, 74], source: both}
  - {id: 40, role: toggle, text: '0', bbox: [7, 755, 59, 34], source: both}
  - {id: 41, role: toggle, text: ., bbox: [72, 755, 59, 34], source: both}
  - {id: 42, role: toggle, text: +/-, bbox: [137, 755, 59, 34], source: both}
  - {id: 43, role: toggle, text: +, bbox: [202, 755, 59, 34], source: both}
  image: across.images/3.png
  actions:
  - {do: type "1284+3479+596", to: 4}
- id: 4
  like: 3
  elements:
  - {id: 16, role: display, text: '', value: '596', bbox: [8, 484, 317, 52], source: both, states: [focused]}
  image: across.images/4.png
  actions:
  - {do: press enter, to: 5}
- id: 5
  like: 4
  elements:
  - {id: 16, role: display, text: '', value: '5359', bbox: [8, 484, 317, 52], source: both, states: [focused]}
  image: across.images/5.png
  actions:
  - {do: press cmd+c, to: 6}
- id: 6
  like: 5
  image: across.images/6.png
  actions:
  - {do: focus "stock.txt", to: 7, effect: confirmed}
- id: 7
  like: 2
  others:
  - {id: w2, kind: window, title: galculator, app: Galculator, bbox: [1, 452, 331, 343]}
  image: across.images/7.png
  actions:
  - {do: press cmd+n, to: 8}
- id: 8
  like: 7
  active_window: Untitled 1 - Mousepad
  gone: [9]
  elements:
  - {id: 44, role: tab, text: stock.txt, bbox: [343, 223, 252, 30], source: both}
  - {id: 45, role: tab, text: Untitled 1, bbox: [659, 223, 252, 30], source: both, states: [selected]}
  - {id: 46, role: textarea, text: '', value: '', bbox: [321, 260, 638, 384], source: tree, states: [focused]}
  image: across.images/8.png
  actions:
  - {do: press cmd+v, to: 9}
- id: 9
  like: 8
  active_window: '*Untitled 1 - Mousepad'
  elements:
  - {id: 44, role: tab, text: stock.txt, bbox: [343, 223, 254, 30], source: both}
  - {id: 45, role: tab, text: Untitled 1, bbox: [661, 223, 254, 30], source: both, states: [selected]}
  - {id: 46, role: textarea, text: '', value: '5359', bbox: [321, 260, 638, 384], source: both, states: [focused]}
  image: across.images/9.png
  actions:
  - {do: press cmd+s, to: 10}
- id: 10
  like: 9
  dialogs:
  - {id: w3, kind: dialog, title: Save As, app: Mousepad, modal: true, bbox: [93, 20, 1096, 775]}
  gone: [1, 2, 3, 4, 5, 6, 7, 8, 44, 45, 46]
  elements:
  - {id: 47, role: text, text: 'Name:', bbox: [103, 38, 43, 17], source: both, surface: w3}
  - {id: 48, role: field, text: '', value: '', bbox: [158, 30, 1021, 34], source: tree, states: [focused], surface: w3, labelled_by: 47}
  - {id: 64, role: list, text: '', bbox: [93, 74, 156, 628], source: tree, surface: w3}
  - {id: 49, role: item, text: Home, bbox: [93, 78, 156, 36], source: both, states: [selected], surface: w3, parent: 64}
  - {id: 54, role: item, text: Desktop, bbox: [93, 116, 156, 36], source: both, surface: w3, parent: 64}
  - {id: 63, role: item, text: Add Other Locations, bbox: [93, 163, 156, 36], source: both, surface: w3, parent: 64}
  - {id: 50, role: button, text: Up Path, bbox: [256, 80, 26, 34], source: tree, surface: w3}
  - {id: 51, role: toggle, text: smoke-ipe_n4ro, bbox: [282, 80, 145, 34], source: both, states: [checked], surface: w3}
  - {id: 52, role: button, text: Down Path, bbox: [427, 80, 26, 34], source: tree, states: [disabled], surface: w3}
  - {id: 53, role: toggle, text: Create Folder, bbox: [1147, 80, 36, 34], source: both, surface: w3}
  - {id: 65, role: table, text: Files, bbox: [250, 121, 939, 581], source: tree, surface: w3}
  - {id: 55, role: header, text: Name, bbox: [250, 121, 740, 25], source: both, surface: w3, parent: 65}
  - {id: 56, role: header, text: Size, bbox: [990, 121, 72, 25], source: both, surface: w3, parent: 65}
  - {id: 57, role: header, text: Type, bbox: [1062, 121, 49, 25], source: both, surface: w3, parent: 65}
  - {id: 58, role: header, text: Modified, bbox: [1111, 121, 78, 25], source: both, surface: w3, parent: 65}
  - {id: 59, role: cell, text: stock.txt, bbox: [280, 147, 712, 21], source: both, surface: w3, parent: 65}
  - {id: 60, role: cell, text: 36 bytes, bbox: [992, 147, 68, 21], source: both, surface: w3, parent: 65}
  - {id: 61, role: cell, text: Text, bbox: [1064, 147, 45, 21], source: both, surface: w3, parent: 65}
  - {id: 62, role: cell, text: 07∶01, bbox: [1113, 147, 76, 21], source: both, surface: w3, parent: 65}
  - {id: 66, role: text, text: 'Encoding:', bbox: [99, 709, 63, 34], source: both, surface: w3}
  - {id: 67, role: combo, text: '', value: Default (UTF-8), bbox: [168, 709, 181, 34], source: both, surface: w3, labelled_by: 66}
  - {id: 68, role: combo, text: '', value: Text Files, bbox: [1082, 709, 101, 34], source: both, surface: w3}
  - {id: 69, role: button, text: Cancel, bbox: [1007, 755, 86, 34], source: both, surface: w3}
  - {id: 70, role: button, text: Save, bbox: [1097, 755, 86, 34], source: both, states: [disabled], surface: w3}
  image: across.images/10.png
  actions:
  - {do: type "/tmp/smoke-ipe_n4ro/total.txt", to: 11, effect: confirmed}
- id: 11
  like: 10
  elements:
  - {id: 48, role: field, text: '', value: /tmp/smoke-ipe_n4ro/total.txt, bbox: [158, 30, 1021, 34], source: both, states: [focused], surface: w3, labelled_by: 47}
  - {id: 70, role: button, text: Save, bbox: [1097, 755, 86, 34], source: both, surface: w3}
  image: across.images/11.png
  actions:
  - {do: press enter, to: 12, files: {total.txt: ''}}
- id: 12
  like: 9
  active_window: /tmp/smoke-ipe_n4ro/total.txt - Mousepad
  elements:
  - {id: 44, role: tab, text: stock.txt, bbox: [343, 223, 252, 30], source: both}
  - {id: 45, role: tab, text: total.txt, bbox: [659, 223, 252, 30], source: both, states: [selected]}
  image: across.images/12.png
