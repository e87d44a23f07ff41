id: web
title: Click and type on a page, from pixels alone
instruction: Open booking.html from the working folder in the browser, and book the garden table for Ada Lovelace.
tree: false
files:
  booking.html: |
    <!doctype html>
    <meta charset="utf-8">
    <title>Reservations</title>
    <style>
      body { font: 18px sans-serif; margin: 40px }
      button, input { font: inherit; padding: 10px 22px; margin: 0 24px 24px 0 }
    </style>
    <h1>Choose where to sit</h1>
    <button onclick="choose('window')">Window table</button>
    <button onclick="choose('garden')">Garden table</button>
    <button onclick="choose('bar')">Bar seat</button>
    <form hidden onsubmit="book(); return false">
      <input id="guest" placeholder="Guest name" autocomplete="off" required>
      <button>Book now</button>
    </form>
    <p id="status"></p>
    <script>
      let place;
      const show = text => document.getElementById("status").textContent = text;
      function choose(name) { place = name; document.forms[0].hidden = false; show(`Chosen: ${name}`) }
      function book() { show(document.title = `Booked: ${place} for ${guest.value}.`) }
    </script>
steps:
  - open "booking.html"
  - click "Garden table"
  - type "Ada Lovelace" into "Guest name"
  - click "Book now"
  - expect "Booked"
checks:
  - {type: active_window, contains: "Booked: garden for Ada Lovelace."}
