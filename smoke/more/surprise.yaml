id: surprise
title: A dialog that comes unasked
instruction: Open profile.html from the working folder in the browser, change the nickname to Kestrel, and save the profile.
files:
  profile.html: |
    <!doctype html><meta charset="utf-8"><title>Profile</title><body style="font: 17px sans-serif; margin: 30px">
    <p><label>Nickname <input id=nick value=Wren></label>
    <p><button onclick="offer.dataset.seen ? document.title = `Saved: ${nick.value}, ${offer.returnValue}.` : offer.showModal()">Save profile</button>
    <dialog id=offer onclose="this.dataset.seen = 1"><form method=dialog><p>Before you save: try Premium for 9.99 a month?</p>
    <button value=premium>Start trial</button> <button value=free>Not now</button></form></dialog>
steps:
  - open "profile.html"; type "Kestrel" into "Nickname"; click "Save profile"
  - click "Not now"; click "Save profile"
checks:
  - {type: active_window, contains: "Saved: Kestrel, free."}
