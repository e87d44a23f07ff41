version: 1
task: open "parts.html"; click "${what}"; click "Ship" near "${order}"; wait for "autosave"
variables:
  what: Deactivate
  order: '1042'
steps:
- open "parts.html"
- do: click "${what}"
  in: {app: Chromium, window: Orders - Chromium}
  effect: {shows: [Changes autosaved, '${what} account - Chromium']}
- do: click "Ship" near "${order}"
  in: {app: Chromium, window: '${what} account - Chromium'}
  effect: {shows: ['${what} account; Ship Order ${order}', '${what} account; Ship Order ${order} - Chromium']}
- wait for "autosave"
