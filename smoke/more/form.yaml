id: form
title: A long form, filled from a file
instruction: Fill in join.html in the browser with the details in member.txt (both in the working folder), accept the rules, and submit it.
files:
  member.txt: |
    Given name: Noor
    Family name: Haddad
    Street: 14 Mill Lane
    Town: Leeds
    Postcode: LS1 4AB
    Phone: 0113 496 0123
    Account: 00731
    Plan: Family
  join.html: |
    <!doctype html><meta charset="utf-8"><title>Join</title>
    <style>body { font: 16px sans-serif } label { display: block; margin: 70px 30px }</style>
    <form onsubmit="document.title = 'Joined: ' + [...new FormData(this).values()].join('|'); return false">
    <label>Given name <input name=a></label><label>Family name <input name=b></label><label>Street <input name=c></label>
    <label>Town <input name=d></label><label>Postcode <input name=e></label><label>Phone <input name=f></label>
    <label>Account <input name=g></label>
    <label>Plan <select name=h><option>Single<option>Couple<option>Family</select></label>
    <label><input type=checkbox name=i required> I accept the rules</label><button>Submit</button></form>
steps:
  - open "join.html"
  - 'read "Given name: {}" from file "member.txt" as v; type "${v}" into "Given name"'
  - 'read "Family name: {}" from file "member.txt" as v; type "${v}" into "Family name"'
  - 'read "Street: {}" from file "member.txt" as v; type "${v}" into "Street"'
  - 'read "Town: {}" from file "member.txt" as v; type "${v}" into "Town"'
  - 'read "Postcode: {}" from file "member.txt" as v; type "${v}" into "Postcode"'
  - 'read "Phone: {}" from file "member.txt" as v; type "${v}" into "Phone"'
  - 'read "Account: {}" from file "member.txt" as v; type "${v}" into "Account"'
  - 'read "Plan: {}" from file "member.txt" as v; select "${v}" in "Plan"'
  - check "I accept the rules"; click "Submit"; expect "Joined"
checks:
  - {type: active_window, contains: "Joined: Noor|Haddad|14 Mill Lane|Leeds|LS1 4AB|0113 496 0123|00731|Family|on"}
