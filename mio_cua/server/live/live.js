"use strict";
const POLL_MS = 200, MOST_LINES = 200;
const $ = id => document.getElementById(id);
const words = document.body.dataset;
const seen = { line: 0, scene: -1, frame: null, node: null };

// Out of the address bar, where a screenshot or a bookmark would keep it.
function takeToken() {
  if (location.hash.length < 2) return;
  sessionStorage.token = decodeURIComponent(location.hash.slice(1).replace(/^token=/, ""));
  history.replaceState(null, "", "/");
}

const ask = (path, method = "GET") => fetch(path, { method, headers: { Authorization: `Bearer ${sessionStorage.token}` } });

function made(tag, attributes, ...children) {
  const inPicture = ["g", "rect", "text", "title"].includes(tag);
  const element = inPicture ? document.createElementNS($("picture").namespaceURI, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function showStatus(kind, name, summary) {
  $("status").className = `chip ${kind}`;
  if ($("status").textContent !== name) $("status").textContent = name;
  $("summary").textContent = $("summary").title = summary;
  $("stop").disabled = kind !== "RUNNING";
}

function showLog(lines) {
  const log = $("log"), atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  if (!seen.line && lines.length) log.replaceChildren();
  for (const line of lines) {
    const effect = line.effect === "note" ? [] : [made("b", {}, line.effect), " "];
    log.append(made("li", { class: line.effect },
      made("span", { class: "faint" }, line.number), made("span", {}, line.action),
      made("span", { class: "faint" }, line.seconds === undefined ? "" : `${line.seconds.toFixed(1)} s`),
      made("span", { class: "told" }, ...effect, line.told)));
    seen.line = line.number;
    seen.node = line.node;
  }
  while (log.children.length > MOST_LINES) log.firstChild.remove();
  if (lines.length && atEnd) log.scrollTop = log.scrollHeight;
}

function showNodes(nodes) {
  $("nodes").replaceChildren(...nodes.map(({ id, box: [x, y, width, height], source, name }) =>
    made("g", { class: `node ${source}` }, made("title", {}, name),
      made("rect", { x, y, width, height, class: id === seen.node ? "target" : "" }),
      made("text", { x: x + 1, y: y + 8 }, id))));
}

async function showFrame(frame) {
  if (frame && frame.number !== seen.frame) {
    const reply = await ask("/live/frame");
    if (reply.status !== 200) return;
    const image = Object.assign(new Image(), { src: URL.createObjectURL(await reply.blob()) });
    await image.decode();
    const old = $("frame").getAttribute("href"), [x, y, width, height] = frame.box;
    for (const [name, value] of Object.entries({ x, y, width, height, href: image.src })) $("frame").setAttribute(name, value);
    $("picture").setAttribute("viewBox", frame.box.join(" "));
    $("picture").style.maxWidth = `${width}px`;
    if (old) URL.revokeObjectURL(old);
    seen.frame = frame.number;
  }
  $("picture").toggleAttribute("hidden", !frame);
  $("waiting").hidden = Boolean(frame);
}

async function poll() {
  let delay = POLL_MS;
  try {
    const reply = sessionStorage.token ? await ask(`/live/state?after=${seen.line}&scene=${seen.scene}`) : null;
    if (!reply?.ok) {
      showStatus("FAIL", words.offline, words.noToken);
      delay *= 10;
    } else {
      const state = await reply.json();
      if (state.ended) showStatus(state.status, state.status, state.summary);
      else if (state.status === "STOPPED") showStatus("ABORTED", words.stopped, `${state.summary} ${words.unlock}`);
      else showStatus("RUNNING", words.live, "");
      $("window").textContent = state.window || "mio-cua";
      showLog(state.log);
      if (state.nodes) showNodes(state.nodes);
      seen.scene = state.scene;
      await showFrame(state.frame).catch(() => {});
      if (state.ended) return;
    }
  } catch {
    showStatus("FAIL", words.offline, "");
    Object.assign(seen, { line: 0, scene: -1 });  // it may come back as another server
    delay *= 10;
  }
  setTimeout(poll, delay);
}

$("stop").onclick = () => ask("/live/stop", "POST");
$("overlay").onclick = () => $("overlay").setAttribute("aria-pressed", !document.body.classList.toggle("plain"));
addEventListener("hashchange", takeToken);
takeToken();
poll();
