version: 1
task: open "login.html"; type "${pw}" into "Password"
variables:
  pw: ${password}
steps:
- open "login.html"
- do: type "${pw}" into password "Password"
  in: {app: Chromium, window: Login - Chromium}
  target: {role: password, name: Password, neighbours: [Reload, Forward, File, Address and search bar], picture: login.routine.pictures/1.png}
