// All that a key or a button can ask for. A button names its command in data-do, and is passed to it.
import { dismiss, toast } from "../toast.js";
import { article, fetchAhead, openedId, openEntry, scrollArticle, switchText } from "./article.js";
import { askForLabels, loadLabels } from "./labels.js";
import { about, neighbourRow, select, selectedRow } from "./list.js";
import { sendMarks, setMark } from "./marks.js";
import { pulseIn, refresh } from "./pulse.js";
import { closeArticle, focus, goToList, openRow, reloadList, showSidebar } from "./route.js";
import { inTurn, post, reader, root } from "./server.js";
import { neighbourLink, toggleFolders } from "./sidebar.js";

// Each "mark all read" that can still be undone, the latest last.
const markings = [];

/** A button belongs to the open article; a key, to the selected row. */
const subject = (button) => (button ? openEntry() : (selectedRow() ?? openEntry()));

async function readOn(step) {
  const row = await neighbourRow(step);
  if (row) await openRow(row, { readingOn: true });
}

async function moveSelection(step) {
  const row = await neighbourRow(step);
  if (!row) return;
  select(row);
  focus(row.firstElementChild);
  fetchAhead(row);
}

function toggle(entry, mark) {
  if (!entry) return;
  setMark(entry, mark, !entry.classList.contains(mark));
  // Scrolling past it must not undo the user's own choice.
  if (mark === "read") entry.dataset.kept = "";
}

async function openSelected() {
  const row = selectedRow();
  if (row && row.dataset.id !== openedId()) await openRow(row, { readingOn: true });
}

async function stepThroughFeeds(step) {
  const link = neighbourLink(step);
  if (link) await goToList(link.href);
}

async function relist() {
  await reloadList();
  pulseIn(0);
}

const queued = {
  next: () => readOn(1),
  previous: () => readOn(-1),
  selectNext: () => moveSelection(1),
  selectPrevious: () => moveSelection(-1),
  nextFeed: () => stepThroughFeeds(1),
  previousFeed: () => stepThroughFeeds(-1),
  open: openSelected,
  close: closeArticle,
  sidebar: showSidebar,
  toggleRead: (button) => toggle(subject(button), "read"),
  toggleStar: (button) => toggle(subject(button), "starred"),
  toggleFolders,
  relist,
  refresh,
  addFeed: () => document.getElementById("add-feed").click(),
  pageUp: () => scrollArticle(-1),

  async pageDown() {
    if (!(await article()) || !scrollArticle(1)) await readOn(1);
  },

  async switchText() {
    await openSelected();
    await switchText();
  },

  original(button) {
    const entry = subject(button);
    if (!entry?.dataset.url) return;
    open(entry.dataset.url, "_blank", "noopener,noreferrer");
    setMark(entry, "read", true);
  },

  async markAll(button) {
    await sendMarks();
    const { message, undo } = await (await post(about("mark-read"), { days: button?.value || 0 })).json();
    if (undo) markings.push(undo);
    toast(message, undo && { label: reader.dataset.undo, run: () => run("undo") });
    if (undo) await relist();
  },

  async undo() {
    if (!markings.length) return;
    await post(`${root}marks/undo`, { at: markings.at(-1) });
    markings.pop();
    dismiss();
    await relist();
  },

  async prefer(button) {
    await post(`${root}preferences/one`, { name: button.name, value: button.getAttribute("aria-pressed") !== "true" });
    await reloadList();
  },
};

// These move the focus to where the next keys belong, so they cannot wait.
const immediate = {
  help: () => document.getElementById("keys").showModal(),

  search() {
    showSidebar();
    document.querySelector("#search input").focus();
    document.querySelector("#search input").select();
  },

  label(button) {
    askForLabels();
    inTurn(async () => {
      if (!button) await openSelected();
      await loadLabels();
    });
  },
};

export function run(name, button) {
  if (name in immediate) immediate[name](button);
  else inTurn(() => queued[name](button));
}
