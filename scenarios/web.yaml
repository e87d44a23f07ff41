version: 1
name: web
source: run 20270101-070128-c015eb
task: |-
  open "booking.html"
  click "Garden table"
  type "Ada Lovelace" into "Guest name"
  click "Book now"
  expect "Booked"
variables:
  here: /tmp/smoke-csvv6fah/
folder: /tmp/smoke-csvv6fah
end: 5
screens:
- id: 1
  actions:
  - {do: open "booking.html", to: 2, effect: confirmed}
- id: 2
  window: w1
  active_window: Reservations - Chromium
  app: Chromium
  bbox: [0, 0, 1280, 800]
  elements:
  - {id: 1, role: button, text: '', bbox: [1, 6, 34, 29], source: vision}
  - {id: 2, role: text, text: Reservations, bbox: [73, 15, 83, 10], source: vision}
  - {id: 3, role: field, text: '', value: '', bbox: [173, 7, 98, 27], source: vision}
  - {id: 4, role: button, text: close, bbox: [252, 16, 8, 8], source: vision, states: [icon]}
  - {id: 5, role: text, text: +, bbox: [287, 15, 10, 10], source: vision}
  - {id: 6, role: button, text: '', bbox: [1224, 15, 10, 10], source: vision, states: [icon]}
  - {id: 7, role: button, text: close, bbox: [1257, 15, 10, 10], source: vision, states: [icon]}
  - {id: 8, role: button, text: minus, bbox: [1192, 23, 10, 2], source: vision, states: [icon]}
  - {id: 9, role: toolbar, text: '', bbox: [15, 44, 1246, 38], source: vision}
  - {id: 10, role: button, text: back, bbox: [17, 57, 12, 12], source: vision, states: [icon]}
  - {id: 11, role: button, text: forward, bbox: [53, 57, 12, 12], source: vision, states: [icon]}
  - {id: 12, role: button, text: refresh, bbox: [89, 57, 12, 12], source: vision, states: [icon]}
  - {id: 13, role: button, text: File, bbox: [125, 50, 58, 26], source: vision}
  - {id: 14, role: field, text: '', value: /tmp/smoke-csvv6fah/booking.html, bbox: [179, 46, 1014, 34], source: vision}
  - {id: 15, role: button, text: star, bbox: [1164, 56, 14, 14], source: vision, states: [icon]}
  - {id: 16, role: button, text: user, bbox: [1213, 55, 16, 16], source: vision, states: [icon]}
  - {id: 17, role: button, text: more, bbox: [1255, 57, 4, 12], source: vision, states: [icon]}
  - {id: 18, role: text, text: Choose where to sit, bbox: [42, 133, 401, 28], source: vision}
  - {id: 19, role: button, text: Window table, bbox: [40, 193, 170, 43], source: vision}
  - {id: 20, role: button, text: Garden table, bbox: [240, 193, 166, 44], source: vision}
  - {id: 21, role: button, text: Bar seat, bbox: [434, 193, 124, 44], source: vision}
  image: web.images/2.png
  actions:
  - {do: click "Garden table", to: 3, element: 20}
- id: 3
  like: 2
  elements:
  - {id: 22, role: field, text: Guest name, value: '', bbox: [40, 261, 274, 44], source: vision}
  - {id: 23, role: button, text: Book now, bbox: [342, 262, 136, 44], source: vision}
  - {id: 24, role: text, text: 'Chosen: garden', bbox: [41, 351, 140, 18], source: vision}
  image: web.images/3.png
  actions:
  - {do: type "Ada Lovelace" into "Guest name", to: 4, element: 22, effect: confirmed}
- id: 4
  like: 3
  elements:
  - {id: 19, role: button, text: Window table, bbox: [40, 193, 170, 44], source: vision}
  - {id: 22, role: field, text: '', value: Ada Lovelace, bbox: [40, 261, 274, 44], source: vision}
  image: web.images/4.png
  actions:
  - {do: click "Book now", to: 5, element: 23}
- id: 5
  like: 4
  active_window: 'Booked: garden for Ada Lovelace. - Chromium'
  gone: [1, 2, 3, 4, 6, 7, 24]
  elements:
  - {id: 25, role: toolbar, text: '', bbox: [0, 4, 1269, 33], source: vision}
  - {id: 26, role: button, text: '', bbox: [1, 6, 34, 29], source: vision}
  - {id: 27, role: text, text: 'Booked: garden for Ada L', bbox: [73, 14, 162, 14], source: vision}
  - {id: 28, role: button, text: close, bbox: [252, 16, 8, 8], source: vision, states: [icon]}
  - {id: 29, role: button, text: '', bbox: [1224, 15, 10, 10], source: vision, states: [icon]}
  - {id: 30, role: button, text: close, bbox: [1257, 15, 10, 10], source: vision, states: [icon]}
  - {id: 13, role: button, text: File, bbox: [125, 49, 58, 27], source: vision}
  - {id: 19, role: button, text: Window table, bbox: [40, 193, 170, 43], source: vision}
  - {id: 31, role: text, text: 'Booked: garden for Ada Lovelace.', bbox: [42, 351, 300, 18], source: vision}
  image: web.images/5.png
