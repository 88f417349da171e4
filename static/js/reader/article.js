// The open entry. Its neighbours are fetched ahead, which marks nothing.
import { pane, rowOf } from "./list.js";
import { setMark } from "./marks.js";
import { getText, overlook, report, root } from "./server.js";

export const view = document.getElementById("article");
const tools = document.getElementById("tools");
// Entry id → the promise of its HTML. Each is shown once, so none outlives a change to its text or labels.
const ahead = new Map();
const MAX_AHEAD = 8;
let openId = view.firstElementChild?.dataset.id ?? null;
let arriving = Promise.resolve();

export const openedId = () => openId;

/** Resolves to the open article once it is on the page. */
export async function article() {
  await arriving;
  return view.firstElementChild;
}

/** What holds the open entry's marks: its row, which is there before the article is. */
export const openEntry = () => openId && (rowOf(openId) ?? view.querySelector(`article[data-id="${CSS.escape(openId)}"]`));

export function fetchAhead(row) {
  const id = row?.dataset.id;
  if (!id || id === openId || ahead.has(id)) return;
  const html = getText(`${root}entry/${id}/`);
  ahead.set(id, html);
  html.catch((error) => (ahead.delete(id), overlook(error)));
  if (ahead.size > MAX_AHEAD) ahead.delete(ahead.keys().next().value);
}

/** With null, none. It returns at once, so that the next key need not wait. */
export function showArticle(id) {
  if (id === openId) return;
  document.dispatchEvent(new Event("reader:leaving"));
  openId = id;
  if (id) {
    view.setAttribute("aria-busy", "true");
    arriving = place(id, ahead.get(id) ?? getText(`${root}entry/${encodeURIComponent(id)}/`));
    ahead.delete(id);
  } else {
    view.removeAttribute("aria-busy");
    view.replaceChildren();
  }
  paintTools();
}

async function place(id, request) {
  const html = await request.catch((error) => report(error));
  if (id !== openId) return;
  view.removeAttribute("aria-busy");
  view.innerHTML = html ?? "";
  view.scrollTop = 0;
  if (!html) return void document.dispatchEvent(new Event("reader:failed"));
  htmx.process(view);
  adoptArticle();
}

export function adoptArticle() {
  const row = rowOf(openId);
  if (row) {
    for (const mark of ["read", "starred"]) view.firstElementChild.classList.toggle(mark, row.classList.contains(mark));
    fetchAhead(row.nextElementSibling);
    fetchAhead(row.previousElementSibling);
  }
  paintTools();
}

export async function markOpenRead() {
  const entry = openEntry() ?? (await article());
  if (entry) setMark(entry, "read", true);
}

function paintTools() {
  const entry = openEntry();
  if (!entry) return;
  tools.querySelector("[data-do=toggleRead]").setAttribute("aria-pressed", !entry.classList.contains("read"));
  tools.querySelector("[data-do=toggleStar]").setAttribute("aria-pressed", entry.classList.contains("starred"));
  tools.querySelector("[data-do=original]").disabled = !entry.dataset.url;
}

export async function switchText() {
  const text = (await article())?.querySelector(".text");
  const values = { text: text?.dataset.other };
  if (text) await htmx.ajax("POST", `${root}entry/${openId}/text`, { source: text, values }).catch(() => {});
}

/** Whether there was any left to scroll. */
export function scrollArticle(direction) {
  const room = direction > 0 ? view.scrollHeight - view.clientHeight - view.scrollTop : view.scrollTop;
  view.scrollBy({ top: direction * view.clientHeight * 0.85 });
  return room > 2;
}

document.addEventListener("reader:marked", paintTools);
document.addEventListener("reader:listed", () => {
  ahead.clear();
  fetchAhead(pane.querySelector(".row"));
  paintTools();
});

let hover;
pane.addEventListener("pointerover", ({ target }) => {
  clearTimeout(hover);
  // Long enough to pass over the rows that the pointer only crosses.
  hover = setTimeout(() => fetchAhead(target.closest(".row")), 60);
});
