// The list of entries: loading it, its further pages, and which row is selected.
import { sendMarks, setMark } from "./marks.js";
import { getText, overlook, reader } from "./server.js";
import { highlight } from "./sidebar.js";

export const pane = document.getElementById("list");
const RETRY_MS = 5000;
let shown;
let loadingMore = null;
let observer;

export const scroller = () => pane.querySelector(".scroller");
export const facts = () => pane.querySelector(".bar").dataset;
export const listUrl = () => shown;
export const rowOf = (id) => pane.querySelector(`.row[data-id="${CSS.escape(id)}"]`);
export const selectedRow = () => pane.querySelector(".row > [aria-current]")?.parentElement;

/** The address of something that concerns this list, exactly as it was loaded. */
export const about = (part) => `${shown.pathname}${part}?${facts().parameters}`;

export async function loadList(url) {
  pane.setAttribute("aria-busy", "true");
  try {
    await sendMarks();
    const html = await getText(`${url.pathname}list${url.search}`);
    const hadFocus = pane.contains(document.activeElement);
    pane.innerHTML = html;
    if (hadFocus) pane.focus();
    adoptList(url);
  } finally {
    pane.removeAttribute("aria-busy");
  }
}

export function adoptList(url) {
  shown = url;
  loadingMore = null;
  highlight(url);
  observer?.disconnect();
  const nearEnd = (seen) => seen.some((one) => one.isIntersecting) && loadMore().catch(tryLater);
  observer = new IntersectionObserver(nearEnd, { root: scroller(), rootMargin: "150% 0px" });
  watchEnd();
  if ("readOnScroll" in reader.dataset && facts().kind !== "search") {
    scroller().addEventListener("scroll", markPassed, { passive: true });
  }
  document.dispatchEvent(new Event("reader:listed"));
}

function watchEnd() {
  observer.disconnect();
  const end = pane.querySelector(".more");
  if (end) observer.observe(end);
}

function tryLater(error) {
  overlook(error);
  setTimeout(watchEnd, RETRY_MS);
}

function loadMore() {
  const end = pane.querySelector(".more");
  if (!end) return Promise.resolve();
  loadingMore ??= appendPage(end).finally(() => (loadingMore = null));
  return loadingMore;
}

async function appendPage(end) {
  const page = document.createElement("template");
  page.innerHTML = await getText(`${about("rows")}&cursor=${encodeURIComponent(end.dataset.cursor)}`);
  if (!end.isConnected) return;
  // An entry whose date was corrected meanwhile can come a second time.
  for (const row of page.content.querySelectorAll(".row")) if (rowOf(row.dataset.id)) row.remove();
  end.replaceWith(page.content);
  watchEnd();
}

function markPassed({ target }) {
  const top = target.getBoundingClientRect().top;
  for (const row of pane.querySelectorAll(".row:not(.read, [data-kept])")) {
    if (row.getBoundingClientRect().bottom > top + 1) break;
    setMark(row, "read", true);
  }
}

export function select(row) {
  selectedRow()?.firstElementChild.removeAttribute("aria-current");
  row?.firstElementChild.setAttribute("aria-current", "true");
  row?.scrollIntoView({ block: "nearest" });
}

/** The row after (1) or before (-1) the selected one, from the next page if need be. */
export async function neighbourRow(step) {
  const from = selectedRow();
  if (!from) return pane.querySelector(".row");
  if (step < 0) return from.previousElementSibling;
  while (from.isConnected && from.nextElementSibling?.matches(".more")) await loadMore();
  return from.nextElementSibling;
}
