// The tabs that an agent may see: those that it opened, and those that the person shared.
const OWN_PAGES = /^https:\/\/(chromewebstore\.google\.com|chrome\.google\.com\/webstore|microsoftedge\.microsoft\.com\/addons)/;

export const isWebPage = url => /^(https?:|file:|blob:|about:blank$)/.test(url) && !OWN_PAGES.test(url);
const urlOf = tab => tab.url || tab.pendingUrl || "about:blank";

// Kept for as long as the browser runs, since this worker may be suspended.
export const lent = new Set();
export const ready = chrome.storage.session.get({ lent: [] }).then(kept => kept.lent.forEach(id => lent.add(id)));

export async function lend(tabId, isLent) {
  if (isLent) lent.add(tabId); else lent.delete(tabId);
  await chrome.storage.session.set({ lent: [...lent] });
  await mark(tabId);
}

export async function mark(tabId) {
  const title = chrome.i18n.getMessage(lent.has(tabId) ? "shared" : "share");
  await Promise.allSettled([
    chrome.action.setBadgeText({ tabId, text: lent.has(tabId) ? "ON" : "" }), chrome.action.setTitle({ tabId, title })]);
}

export async function toggle(tab) {
  if (lent.has(tab.id) || isWebPage(urlOf(tab))) return lend(tab.id, !lent.has(tab.id));
  await chrome.action.setTitle({ tabId: tab.id, title: chrome.i18n.getMessage("refused") });
}

export async function listing() {
  const tabs = await Promise.all([...lent].map(id => chrome.tabs.get(id).catch(() => null)));
  return tabs.filter(tab => tab && isWebPage(urlOf(tab))).map(tab => ({ id: tab.id, title: tab.title ?? "", url: urlOf(tab) }));
}

export async function open(url) {
  if (!isWebPage(url)) throw new Error("own page");
  const [window] = (await chrome.windows.getAll({ windowTypes: ["normal"] })).sort((a, b) => b.focused - a.focused);
  const tab = window ? await chrome.tabs.create({ url, active: false, windowId: window.id })
    : (await chrome.windows.create({ url, focused: false })).tabs[0];
  await chrome.tabs.update(tab.id, { autoDiscardable: false });
  await lend(tab.id, true);
  return tab.id;
}
