// The address says all that is on show: the list, ?entry= the article, and #feeds the sidebar of a narrow screen.
import { adoptArticle, markOpenRead, openedId, showArticle, view } from "./article.js";
import { adoptList, listUrl, loadList, pane, rowOf, select, selectedRow } from "./list.js";
import { inTurn, reader } from "./server.js";

const SIDEBAR = "#feeds";
const searchBox = document.querySelector("#search input");
// Set while a step back that we took ourselves is under way.
let stepped = null;

function listOf(address) {
  const url = new URL(address, location);
  url.hash = "";
  url.searchParams.delete("entry");
  return url;
}

function withEntry(id) {
  const url = new URL(listUrl());
  if (id) url.searchParams.set("entry", id);
  return url;
}

/** Never from a field or a dialog, where the user may already be typing. */
export function focus(element) {
  if (!document.activeElement.matches("input, dialog *")) element?.focus({ preventScroll: true });
}

function showPane(url) {
  reader.dataset.pane = url.hash === SIDEBAR ? "sidebar" : url.searchParams.get("entry") ? "article" : "list";
}

async function show(url) {
  if (listOf(url).href !== listUrl().href) {
    await loadList(listOf(url));
    if (document.activeElement !== searchBox) searchBox.value = url.searchParams.get("q") ?? "";
  }
  const id = url.searchParams.get("entry") || null;
  if (id) select(rowOf(id));
  showArticle(id);
  showPane(url);
}

export async function goToList(address) {
  const url = listOf(address);
  if (url.href === listUrl().href) await loadList(url);
  await show(url);
  if (url.href !== location.href) history.pushState(null, "", url);
  if (!document.activeElement.checkVisibility({ visibilityProperty: true })) focus(pane);
}

/** The open article stays. */
export async function reloadList() {
  await loadList(listUrl());
  if (openedId()) select(rowOf(openedId()));
}

/** Reading on replaces the address, so that one Back returns to the list however many were read. */
export async function openRow(row, { readingOn = false } = {}) {
  const url = withEntry(row.dataset.id);
  const wasOpen = openedId();
  await show(url);
  await markOpenRead();
  focus(view);
  if (wasOpen && (readingOn || wasOpen === row.dataset.id)) history.replaceState(history.state, "", url);
  else history.pushState({ overList: !wasOpen }, "", url);
}

export async function closeArticle() {
  if (!openedId()) return;
  await show(withEntry(null));
  focus(selectedRow()?.firstElementChild ?? pane);
  if (!history.state?.overList) return history.replaceState(null, "", listUrl());
  // Going back is not instant, and the next command may add to the history.
  await new Promise((resolve) => {
    stepped = resolve;
    history.back();
  });
}

export function showSidebar() {
  if (document.getElementById("sidebar").checkVisibility({ visibilityProperty: true })) return;
  history.pushState(null, "", SIDEBAR);
  showPane(new URL(location));
  focus(document.querySelector("#sidebar [aria-current]"));
}

export function start() {
  adoptList(listOf(location));
  showPane(new URL(location));
  if (!openedId()) return void (reader.dataset.pane === "article" && forgetEntry());
  select(rowOf(openedId()));
  adoptArticle();
  focus(view);
  inTurn(markOpenRead);
}

function forgetEntry() {
  history.replaceState(null, "", listUrl());
  return show(listUrl());
}

addEventListener("popstate", () => {
  const url = new URL(location);
  if (stepped) stepped();
  else inTurn(() => show(url));
  stepped = null;
});
document.addEventListener("reader:failed", () => inTurn(forgetEntry));
