// For each task type, the right moves, known from the page. A move names elements; reach.py must find their nodes.
const nextMove = (() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)], one = selector => all(selector)[0];
  const textOf = element => element.textContent.replace(/\s+/g, " ").trim();
  const named = (selector, text) => all(selector).find(element => textOf(element) === text);
  const said = pattern => core.getUtterance().match(pattern).slice(1), quoted = () => said(/"(.*)"/)[0];
  const isShown = element => element.checkVisibility({ visibilityProperty: true });

  function place(element) {
    const left = screenX + (outerWidth - innerWidth) / 2, top = screenY + outerHeight - innerHeight;
    const labels = /checkbox|radio/.test(element.type) ? element.labels : [];
    const boxes = [element, ...labels].flatMap(part => [...part.getClientRects()]);
    return { text: textOf(element), boxes: boxes.map(box => [box.x + left, box.y + top, box.width, box.height].map(Math.round)) };
  }

  function* move(tool, element, more = {}) {
    for (let around = element.parentElement; around !== document.body; around = around.parentElement) {
      const scrolls = /auto|scroll/.test(getComputedStyle(around).overflowY) || around.tagName === "SELECT";
      for (let tries = 0; scrolls && tries < 20; tries++) {
        const own = element.getBoundingClientRect(), view = around.getBoundingClientRect(), middle = own.y + own.height / 2;
        if (view.top + 3 < middle && middle < view.bottom - 3) break;
        yield { tool: "scroll", on: place(around), direction: middle < view.top + 3 ? "up" : "down", amount: 1 };
      }
    }
    yield { tool, on: place(element), ...more };
  }
  const click = (element, more) => move("click", element, more), type = (selector, text) => move("type", one(selector), { text });
  const drag = (from, to) => move("drag", from, { to: place(to) });
  const submit = () => click(all("button").findLast(button => /Submit|Login/.test(textOf(button))));
  const clicks = find => function* () { for (const element of [find()].flat()) yield* click(element); };
  const submitted = solver => function* () { yield* solver(); yield* submit(); };
  const fills = values => submitted(function* () { for (const entry of Object.entries(values())) yield* type(...entry); });
  const cellAfter = key => textOf(named("td", key).nextElementSibling);
  const ticks = submitted(clicks(() => said(/Select (.*) and/)[0].split(", ").flatMap(name => named("label", name)?.control ?? [])));
  const byCaption = clicks(() => named("#area button", quoted()));
  const behind = opener => function* () {
    const link = named(".alink", quoted());
    if (!isShown(link)) yield* click(opener(link));
    yield* click(link);
  };
  const inMail = action => clicks(() => named(".email-sender", said(/by (\S+) and/)[0]).closest(".email-thread").querySelector(action));
  function* inMenu(item) {
    const above = item.parentElement.closest("li");
    if (above) yield* inMenu(above);
    yield* move(item.querySelector("ul") ? "move_mouse" : "click", item.firstElementChild);
    if (item.querySelector("ul")) yield { tool: "wait", seconds: 0.4 };
  }

  const SOLVERS = {
    "click-test": clicks(() => one("#subbtn")),
    "click-test-2": clicks(() => one("#subbtn")),
    "click-button": byCaption,
    "unicode-test": byCaption,
    "click-widget": clicks(() => one(`[data-type=${quoted()}]`)),
    "odd-or-even": submitted(clicks(() => all(".row").map(row => row.querySelector(textOf(row.querySelector(".middle")) % 2 ? ".odd" : ".even")))),
    "click-link": clicks(() => named(".alink", quoted())),
    "click-checkboxes": ticks,
    "click-checkboxes-transfer": ticks,
    "click-option": ticks,
    "focus-text": clicks(() => one("#tt")),
    "focus-text-2": clicks(() => one(`#tt${said(/(\d)/)}`)),
    "enter-text": fills(() => ({ "#tt": quoted() })),
    "enter-text-dynamic": fills(() => ({ "#tt": quoted() })),
    "enter-text-2": fills(() => ({ "#tt": said(/all (\w+)/)[0] === "upper" ? quoted().toUpperCase() : quoted().toLowerCase() })),
    "enter-password": fills(() => ({ "#password": quoted(), "#verify": quoted() })),
    "login-user": fills(() => ({ "#username": said(/name "(.*?)"/)[0], "#password": said(/word "(.*?)"/)[0] })),
    "copy-paste": fills(() => ({ "#answer-input": one("#to-copy").value })),
    "simple-arithmetic": fills(() => ({ "#math-answer": String(eval(textOf(one("#math-problem")).replace("x", "*").replace("=", ""))) })),
    "read-table": fills(() => ({ "#tt": cellAfter(said(/of (.*) into/)[0]) })),
    "enter-date": submitted(function* () {
      yield { tool: "type", on: { ...place(one("#tt")), first: true }, text: said(/(\d+)\/(\d+)\/(\d+)/).join("") };
    }),
    "scroll-text-2": submitted(() => move("scroll", one("textarea"), { direction: said(/the (top|bottom)/)[0] === "top" ? "up" : "down", amount: 10 })),
    "choose-list": submitted(() => move("select", one("select"), { option: said(/Select (.*) from/)[0] })),
    "click-scroll-list": submitted(function* () {
      for (const option of all("option").filter(option => `, ${said(/Select (.*) from/)}, `.includes(`, ${textOf(option)}, `))) {
        yield* click(option, { modifiers: "ctrl" });
      }
    }),
    "click-dialog": clicks(() => one(".ui-dialog-titlebar button")),
    "click-dialog-2": clicks(() => named(".ui-dialog button", quoted()) ?? one(".ui-dialog-titlebar button")),
    "click-tab": clicks(() => named("#area a", said(/on (.*)\./)[0])),
    "click-tab-2": behind(link => one(`a[href="#${link.closest("div").id}"]`)),
    "click-collapsible": submitted(clicks(() => one("h3"))),
    "click-collapsible-2": behind(link => link.closest("div").previousElementSibling),
    "click-menu": () => inMenu(named("#menu div", said(/([^ >]+)$/)[0]).parentElement),
    *"click-menu-2"() {
      const icon = one("#query .ui-icon")?.classList[1];
      yield* click(one("#open-menu"));
      yield* inMenu((icon ? one(`#menu .${icon}`) : named("#menu div", said(/labeled "(.*)"/)[0])).closest("li"));
    },
    *"navigate-tree"() {
      const path = [];
      for (let item = named("#tree span", quoted()).parentElement; item; item = item.parentElement.closest("li")) path.unshift(item);
      for (const item of path) yield* click(item.querySelector(":scope > span"));
    },
    "use-autocomplete": submitted(function* () {
      const [start, end = ""] = all("#query .bold").map(part => part.textContent);
      yield* type("#tags", start);
      yield { tool: "wait", seconds: 0.5 };
      yield* click(all(".ui-menu-item").find(item => item.textContent.startsWith(start) && item.textContent.endsWith(end)));
    }),
    "use-spinner": submitted(function* () {
      const wanted = Number(said(/Select (\S+)/));
      for (let count = 0; count < Math.abs(wanted); count++) yield* click(one(wanted > 0 ? ".ui-spinner-up" : ".ui-spinner-down"));
    }),
    "use-slider": submitted(function* () {
      yield* click(one("#slider"));
      const steps = said(/Select (\S+)/) - textOf(one("#val"));
      for (let left = Math.abs(steps); left > 0; left--) yield { tool: "key", keys: steps > 0 ? "right" : "left" };
    }),
    "choose-date-easy": submitted(function* () {
      yield* click(one("#datepicker"));
      yield* click(named(".ui-datepicker td a", String(Number(said(/\/(\d+)\//)))));
    }),
    "click-color": clicks(() => one(`#area [data-color=${said(/the (\w+) col/)}]`)),
    "click-shades": submitted(clicks(() => all(`#area [data-color=${said(/of (\w+)/)}]`))),
    "grid-coordinate": clicks(() => document.getElementById(said(/(\(.*\))/))),
    "drag-box": submitted(() => drag(one("#draggableSmall"), one("#draggableLarge"))),
    *"drag-items"() {
      const items = all("#sortable li"), [name, where] = said(/Drag (\S+) (.*)/), from = items.findIndex(item => textOf(item) === name);
      const to = { top: 0, bottom: 4, down: from + 1, up: from - 1 }[where.match(/top|bottom|down|up/)] ?? where.match(/\d/) - 1;
      yield* drag(items[from], items[to]);
    },
    "email-inbox-delete": inMail(".trash"),
    "email-inbox-important": inMail(".star"),
    *"social-media"() {
      const [user, action] = all("#query .bold").map(textOf), post = named(".username", user).closest(".media");
      const control = post.querySelector(`.${Object.keys(ACTIONS).find(key => ACTIONS[key] === action)}`);
      if (!isShown(control)) yield* click(post.querySelector(".more"));
      yield* click(control);
    },
    *"search-engine"() {
      const [words, rank] = all("#query .bold").map(textOf), index = parseInt(rank) - 1;
      yield* type("#search-text", words);
      yield* click(one("#search"));
      if (index > 2) yield* click(named("#pagination a", String(Math.floor(index / 3) + 1)));
      yield* click(one(`[data-result="${index}"]`));
    },
  };

  let moves;
  const next = () => WOB_DONE_GLOBAL ? null : (moves ??= SOLVERS[location.pathname.match(/([^/]+)\.html/)[1]]()).next().value;
  return Object.assign(next, { types: Object.keys(SOLVERS) });
})();
