// Read and starred. The page changes at once; the server hears in order, and again if it could not be reached.
import { Failure, post, report, root } from "./server.js";
import { adjustCount, adjustUnread } from "./sidebar.js";

const RETRY_MS = 5000;
// Django takes 1,000 fields.
const BATCH = 500;
const VERBS = { read: ["unread", "read"], starred: ["unstar", "star"] };
// The last word on each mark of each entry, until it is sent: "read 12" → ["unread", 12].
const unsent = new Map();
let sending = null;
let failing = false;
let changes = 0;

/** Differs after any change, so that counts which were asked for before it can be known as stale. */
export const revision = () => changes;
export const hasUnsent = () => unsent.size > 0 || sending !== null;

/** `entry` is a row or an article, and `mark` is "read" or "starred". */
export function setMark(entry, mark, on) {
  if (entry.classList.contains(mark) === on) return;
  const { id, feed } = entry.dataset;
  for (const twin of [entry, ...document.querySelectorAll(`[data-id="${id}"]`)]) twin.classList.toggle(mark, on);
  if (mark === "read") adjustUnread(feed, on ? -1 : 1);
  else adjustCount("starred", on ? 1 : -1);
  unsent.set(`${mark} ${id}`, [VERBS[mark][Number(on)], id]);
  changes += 1;
  document.dispatchEvent(new Event("reader:marked"));
  queueMicrotask(sendMarks);
}

/** Resolves when nothing is left that can be sent now. */
export function sendMarks() {
  if (unsent.size) sending ??= drain().finally(() => (sending = null));
  return sending;
}

async function drain() {
  while (unsent.size) {
    const batch = [...unsent].slice(0, BATCH);
    try {
      await post(`${root}marks`, batch.map(([, field]) => field));
      failing = false;
    } catch (error) {
      if (!failing) report(error);
      failing = true;
      const mayPass = error instanceof Failure && !(error.status < 500);
      if (mayPass) return void setTimeout(sendMarks, RETRY_MS);
    }
    for (const [key, field] of batch) if (unsent.get(key) === field) unsent.delete(key);
  }
}

addEventListener("pagehide", () => {
  if (unsent.size) post(`${root}marks`, [...unsent.values()].slice(0, BATCH)).catch(() => {});
});
