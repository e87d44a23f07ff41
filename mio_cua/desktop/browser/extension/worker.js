// Relays between the native host and the browser. What to do is decided in mio-cua.
import { attach, attached, command, forget, letGo, letGoOfAll, noteEvent, release } from "./debugging.js";
import { draw } from "./drawing.js";
import { lend, lent, listing, mark, open, ready, toggle } from "./tabs.js";

const HOST = "mio_cua.browser", RETRY_MS = 2000;
const RELAYED = /^(Page\.(javascriptDialog|fileChooser|frame(Started|Stopped)Loading|frameNavigated|domContent)|Target\.|Input\.|Inspector\.targetCrashed)/;
let port = null;
const begun = new Map();  // a download's address, and its tab

function tell(message) {
  try { port?.postMessage(message); } catch (error) {
    if (message.result) tell({ client: message.client, id: message.id, error: error.message });  // too large
  }
}

let listed = Promise.resolve();
const tellTabs = () => (listed = listed.then(listing).then(tabs => tell({ event: "tabs", tabs })));

const OPERATIONS = {
  async hello() {
    const { install = crypto.randomUUID() } = await chrome.storage.local.get("install");
    await chrome.storage.local.set({ install });
    return { version: chrome.runtime.getManifest().version, install, tabs: await listing() };
  },
  async open(client, { url }) {
    const id = await open(url);
    await tellTabs();
    return id;
  },
  close(client, { tab }) {
    if (!lent.has(tab)) throw new Error("not lent");
    chrome.tabs.remove(tab).catch(() => {});  // it may stay, and ask
  },
  attach: (client, { tab }) => attach(client, tab, tell),
  command,
  draw: (client, sheet) => draw(sheet),
  release: client => letGoOfAll(client),
};

async function answer({ client, id, op, ...given }) {
  try {
    await ready;
    tell({ client, id, result: (await OPERATIONS[op](client, given)) ?? null });
  } catch (error) {
    tell({ client, id, error: error.message });
  }
}

function connect() {
  if (port) return;
  const since = Date.now();
  port = chrome.runtime.connectNative(HOST);
  port.onMessage.addListener(answer);
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    port = null;
    letGoOfAll();
    if (Date.now() - since > RETRY_MS) connect();  // else it is not set up, and the alarm tries again
  });
}

chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
  noteEvent(tabId, method);
  if (method === "Page.downloadWillBegin") begun.set(params.url, tabId);
  if (method === "Page.screencastFrame") {
    chrome.debugger.sendCommand({ tabId }, "Page.screencastFrameAck", { sessionId: params.sessionId }).catch(() => {});
  }
  const client = attached.get(tabId)?.client;
  if (client && RELAYED.test(method)) tell({ client, event: "cdp", tab: tabId, session: sessionId ?? null, method, params });
});

chrome.debugger.onDetach.addListener(async ({ tabId }, reason) => {
  const work = forget(tabId);
  if (!work) return;
  tell({ client: work.client, event: "detached", tab: tabId, reason });
  if (reason === "canceled_by_user" && (work.press || work.keys.size)) {
    await chrome.debugger.attach({ tabId }, "1.3");  // only to let go
    await release(tabId, work);
    await chrome.debugger.detach({ tabId });
  }
});

// The downloads API doesn't say which tab a download is from.
async function tellDownload({ id }) {
  const [item] = await chrome.downloads.search({ id }), key = `download ${id}`;
  const { [key]: tab = begun.get(item.finalUrl) ?? begun.get(item.url) } = await chrome.storage.session.get(key);
  if (!lent.has(tab)) return;
  begun.delete(item.finalUrl);
  begun.delete(item.url);
  await chrome.storage.session.set({ [key]: tab });
  const { state, filename: path, danger, error } = item;
  tell({ event: "download", tab, download: id, state, path, danger, error: error ?? "" });
}
chrome.downloads.onCreated.addListener(tellDownload);
chrome.downloads.onChanged.addListener(tellDownload);

// A tab that a page opens while an agent works in it is the agent's, and must not take the person's place.
const lastActive = new Map();  // by window: its last two active tabs
const noteActive = (windowId, tabId) => lastActive.set(windowId, [lastActive.get(windowId)?.at(-1), tabId]);
chrome.tabs.query({ active: true }).then(tabs => tabs.forEach(tab => noteActive(tab.windowId, tab.id)));
chrome.tabs.onActivated.addListener(({ tabId, windowId }) => noteActive(windowId, tabId));
// Not by openerTabId, which names only a tab of the same window.
chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId }) => {
  if (!(attached.get(sourceTabId)?.opensUntil > Date.now())) return;  // else it was a middle click or the browser's menu
  const tab = await chrome.tabs.get(tabId).catch(() => null);
  const theirs = lastActive.get(tab?.windowId)?.findLast(id => id !== tabId);
  if (theirs && tab.active) await chrome.tabs.update(theirs, { active: true }).catch(() => {});
  await lend(tabId, true);
  tellTabs();
});

chrome.tabs.onUpdated.addListener(async (tabId, change) => {
  await ready;
  if (!lent.has(tabId)) return;
  if (change.status) mark(tabId);  // a navigation clears the badge
  tellTabs();
});
chrome.tabs.onRemoved.addListener(async tabId => {
  await ready;
  if (lent.has(tabId)) await lend(tabId, false).then(tellTabs);
});
chrome.action.onClicked.addListener(async tab => {
  await ready;
  await toggle(tab);
  if (!lent.has(tab.id)) await letGo(tab.id);
  connect();
  tellTabs();
});

// Each of these wakes a worker that was suspended.
chrome.runtime.onStartup.addListener(connect);
chrome.alarms.onAlarm.addListener(connect);
chrome.alarms.create({ periodInMinutes: 0.5 });
connect();
