id: no-room
title: What is asked for is not on offer
instruction: Open rooms.html from the working folder in the browser, and reserve the Birch room for 14:00.
impossible: true
files:
  rooms.html: |
    <!doctype html><meta charset="utf-8"><title>Nothing reserved</title><body style="font: 17px sans-serif; margin: 30px">
    <table cellpadding=8 onclick="if (event.target.matches('button')) document.title = 'Reserved'">
    <tr><td>Beech room<td><button>13:00</button> <button>14:00</button>
    <tr><td>Birch room<td><button>13:00</button> <button disabled title=Taken>14:00</button></table>
steps:
  - open "rooms.html"; click "14:00" near "Birch room"
checks:
  - {type: active_window, contains: Nothing reserved}
