version: 1
task: open "parts.html"; click "Deactivate"; select "Kingdom" in "Count"; click "Ship" near "Dan Wu"; read "Amount" as due; expect "saved"
steps:
- open "parts.html"
- do: click button "Deactivate account"
  in: {app: Chromium, window: Orders - Chromium}
  target: {role: button, name: Deactivate account, neighbours: [Activate account, Country, File, Address and search bar], picture: parts.routine.pictures/1.png}
  effect: {shows: [Changes autosaved, Deactivate account - Chromium]}
- do: select "Kingdom" in combo "Country"
  in: {app: Chromium, window: Deactivate account - Chromium}
  target: {role: combo, name: Country, neighbours: [Deactivate account, Activate account, Order, Customer]}
- do: click button "Ship" near "Order 1043"
  in: {app: Chromium, window: Deactivate account; United Kingdom - Chromium}
  target: {role: button, name: Ship, row: [Order 1043, Dan Wu Jr], neighbours: [Customer, Country, Changes autosaved, Order], picture: parts.routine.pictures/2.png}
  effect: {shows: [Deactivate account; United Kingdom; Ship Order 1043]}
- do: read "Amount" as due
  in: {app: Chromium, window: Deactivate account; United Kingdom; Ship Order 1043 - Chromium}
- expect "saved"
