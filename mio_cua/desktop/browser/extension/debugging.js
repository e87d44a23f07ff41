// The debugger, attached to a tab only while one agent works in it.
import { lent } from "./tabs.js";

const IDLE_MS = 30_000, ASKING_MS = 300_000, OPENING_MS = 1000;
const ALLOWED = /^(Accessibility|DOM|DOMSnapshot|Emulation|Input|Page|Runtime)\.|^Target\.setAutoAttach$/;
export const attached = new Map();  // by tab: the client, and what its input has left down

function renew(tabId, onIdle) {
  const work = attached.get(tabId);
  clearTimeout(work.timer);
  work.timer = setTimeout(onIdle, work.asking || work.press ? ASKING_MS : IDLE_MS);
}

export async function attach(client, tabId, tell) {
  if (!lent.has(tabId)) throw new Error("not lent");
  if (attached.has(tabId) && attached.get(tabId).client !== client) throw new Error("taken");
  if (attached.has(tabId)) await letGo(tabId);
  // A worker that was ended may have left it attached.
  await chrome.debugger.detach({ tabId }).catch(() => {});
  await chrome.debugger.attach({ tabId }, "1.3");
  const onIdle = () => letGo(tabId).then(() => tell({ client, event: "detached", tab: tabId, reason: "idle" }));
  attached.set(tabId, { client, keys: new Map(), onIdle });
  renew(tabId, onIdle);
}

export function command(client, { tab, session, method, params }) {
  const work = attached.get(tab);
  if (work?.client !== client) throw new Error("not attached");
  if (!ALLOWED.test(method)) throw new Error("not allowed");
  if (params?.type === "mousePressed") work.press = params;
  if (/mouseReleased|drop|dragCancel/.test(params?.type)) work.press = null;
  if (method === "DOM.setFileInputFiles" || params?.type === "mousePressed") work.asking = false;
  if (method === "Input.dispatchDragEvent") work.drag = /drop|dragCancel/.test(params.type) ? null : params;
  if (/keyDown/i.test(params?.type)) work.keys.set(params.key, params);
  if (params?.type === "keyUp") work.keys.delete(params.key);
  renew(tab, work.onIdle);
  return chrome.debugger.sendCommand({ tabId: tab, sessionId: session ?? undefined }, method, params);
}

export function noteEvent(tabId, method) {
  const work = attached.get(tabId);
  if (work && method === "Page.windowOpen") work.opensUntil = Date.now() + OPENING_MS;
  if (work && /^Page\.(javascriptDialog|fileChooser)/.test(method)) {
    work.asking = !method.endsWith("Closed");
    renew(tabId, work.onIdle);
  }
}

export function forget(tabId) {
  const work = attached.get(tabId);
  clearTimeout(work?.timer);
  attached.delete(tabId);
  return work;
}

// A button goes up where it went down, so that nothing is dropped on the way.
export async function release(tabId, { press, drag, keys }) {
  const send = (method, params) => chrome.debugger.sendCommand({ tabId }, `Input.dispatch${method}Event`, params);
  const releases = [...keys.values()].map(({ text, commands, ...key }) => send("Key", { ...key, type: "keyUp", modifiers: 0 }));
  if (drag) releases.push(send("Drag", { ...drag, type: "dragCancel" }));
  if (press) releases.push(send("Mouse", { ...press, type: "mouseMoved" }), send("Mouse", { ...press, type: "mouseReleased", buttons: 0 }));
  await Promise.race([Promise.allSettled(releases), new Promise(done => setTimeout(done, 1000))]);
}

export async function letGo(tabId) {
  const work = forget(tabId);
  if (!work) return;
  await release(tabId, work);
  await chrome.debugger.detach({ tabId }).catch(() => {});
}

export const letGoOfAll = client =>
  Promise.all([...attached].filter(([, work]) => client === undefined || work.client === client).map(([tab]) => letGo(tab)));
