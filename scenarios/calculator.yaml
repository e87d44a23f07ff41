version: 1
name: calculator
source: run 20270101-070118-558eb6
task: |-
  open calculator
  type "123*456"
  press enter
  expect "56088"
variables:
  here: /tmp/smoke-ms7dxwtz/
folder: /tmp/smoke-ms7dxwtz
end: 4
screens:
- id: 1
  actions:
  - {do: open "calculator", to: 2, effect: confirmed}
- id: 2
  window: w1
  active_window: galculator
  app: Galculator
  bbox: [474, 236, 331, 343]
  elements:
  - {id: 1, role: menubar, text: '', bbox: [474, 236, 331, 25], source: tree}
  - {id: 2, role: menu, text: File, bbox: [474, 236, 39, 25], source: both, parent: 1}
  - {id: 3, role: menu, text: Edit, bbox: [513, 236, 41, 25], source: both, parent: 1}
  - {id: 4, role: menu, text: View, bbox: [554, 236, 48, 25], source: both, parent: 1}
  - {id: 5, role: menu, text: Calculator, bbox: [602, 236, 82, 25], source: both, parent: 1}
  - {id: 6, role: menu, text: Help, bbox: [684, 236, 46, 25], source: both, parent: 1}
  - {id: 7, role: display, text: '', value: '0', bbox: [481, 268, 317, 52], source: tree, states: [focused]}
  - {id: 8, role: toggle, text: C, bbox: [635, 333, 50, 34], source: both}
  - {id: 9, role: toggle, text: AC, bbox: [691, 333, 52, 34], source: both}
  - {id: 10, role: toggle, text: <-, bbox: [749, 333, 50, 34], source: both}
  - {id: 11, role: toggle, text: (, bbox: [480, 379, 59, 34], source: both}
  - {id: 12, role: toggle, text: ), bbox: [545, 379, 59, 34], source: both}
  - {id: 13, role: toggle, text: MS, bbox: [610, 379, 59, 34], source: both}
  - {id: 14, role: toggle, text: MR, bbox: [675, 379, 59, 34], source: both, states: [disabled]}
  - {id: 15, role: toggle, text: M+, bbox: [740, 379, 59, 34], source: both, states: [disabled]}
  - {id: 16, role: toggle, text: '7', bbox: [480, 419, 59, 34], source: both}
  - {id: 17, role: toggle, text: '8', bbox: [545, 419, 59, 34], source: both}
  - {id: 18, role: toggle, text: '9', bbox: [610, 419, 59, 34], source: both}
  - {id: 19, role: toggle, text: /, bbox: [675, 419, 59, 34], source: both}
  - {id: 20, role: toggle, text: sqrt, bbox: [740, 419, 59, 34], source: both}
  - {id: 21, role: toggle, text: '4', bbox: [480, 459, 59, 34], source: both}
  - {id: 22, role: toggle, text: '5', bbox: [545, 459, 59, 34], source: both}
  - {id: 23, role: toggle, text: '6', bbox: [610, 459, 59, 34], source: both}
  - {id: 24, role: toggle, text: '*', bbox: [675, 459, 59, 34], source: both}
  - {id: 25, role: toggle, text: '%', bbox: [740, 459, 59, 34], source: both}
  - {id: 26, role: toggle, text: '1', bbox: [480, 499, 59, 34], source: both}
  - {id: 27, role: toggle, text: '2', bbox: [545, 499, 59, 34], source: both}
  - {id: 28, role: toggle, text: '3', bbox: [610, 499, 59, 34], source: both}
  - {id: 29, role: toggle, text: '-', bbox: [675, 499, 59, 34], source: both}
  - {id: 30, role: toggle, text: '=', bbox: [740, 499, 59, 74], source: both}
  - {id: 31, role: toggle, text: '0', bbox: [480, 539, 59, 34], source: both}
  - {id: 32, role: toggle, text: ., bbox: [545, 539, 59, 34], source: both}
  - {id: 33, role: toggle, text: +/-, bbox: [610, 539, 59, 34], source: both}
  - {id: 34, role: toggle, text: +, bbox: [675, 539, 59, 34], source: both}
  image: calculator.images/2.png
  actions:
  - {do: type "123*456", to: 3}
- id: 3
  like: 2
  elements:
  - {id: 7, role: display, text: '', value: '456', bbox: [481, 268, 317, 52], source: both, states: [focused]}
  image: calculator.images/3.png
  actions:
  - {do: press enter, to: 4}
- id: 4
  like: 3
  elements:
  - {id: 7, role: display, text: '', value: '56088', bbox: [481, 268, 317, 52], source: both, states: [focused]}
  image: calculator.images/4.png
