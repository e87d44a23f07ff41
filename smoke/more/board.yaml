id: board
title: Drag a card to another column
instruction: Open board.html from the working folder in the browser, and move the card "Fix the login" to the column Done.
files:
  board.html: |
    <!doctype html><meta charset="utf-8"><title>Board</title>
    <style>body { font: 17px sans-serif; display: flex } section { width: 220px; height: 260px; margin: 12px; background: #eee }
    p { margin: 10px; padding: 12px; background: white } h2 { margin: 10px }</style>
    <body ondragstart="card = event.target" ondragover="return false" ondrop="const to = event.target.closest('section');
      to.append(card); document.title = `${card.textContent} is in ${to.firstChild.textContent}.`">
    <section><h2>To do</h2><p draggable=true>Fix the logo</p><p draggable=true>Fix the login</p></section>
    <section><h2>Doing</h2></section><section><h2>Done</h2></section>
steps:
  - open "board.html"; drag "Fix the login" to "Done"
checks:
  - {type: active_window, contains: Fix the login is in Done.}
