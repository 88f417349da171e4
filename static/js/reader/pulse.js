// Keeps the page true while it stays open: counts, the sidebar, a feed's notice, and entries that have arrived.
import { toast } from "../toast.js";
import { about, facts, listUrl, pane, scroller, selectedRow } from "./list.js";
import { hasUnsent, revision, sendMarks } from "./marks.js";
import { reloadList } from "./route.js";
import { getJson, inTurn, overlook, post, reader } from "./server.js";
import { highlight, renewSidebar, setCounts } from "./sidebar.js";

const IDLE_MS = 30_000;
const FETCHING_MS = 1000;
// A run of keys costs one request.
const SETTLE_MS = 500;
// With no worker running, a fetch never ends.
const MAX_WAIT_MS = 120_000;
let timer;
// Set while the user waits for a fetch: the list, where they were in it, and whether anything has come.
let wait = null;
let notice = null;

const whereabouts = () => `${selectedRow()?.dataset.id} ${scroller().scrollTop}`;

export function pulseIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(() => pulse().catch(overlook), milliseconds);
}

function setWait(value) {
  wait = value && { list: listUrl().href, until: Date.now() + MAX_WAIT_MS, at: whereabouts(), ...value };
  pane.toggleAttribute("data-fetching", Boolean(wait));
}

export async function refresh() {
  if (facts().kind !== "search") await post(about("fetch"));
  const before = facts().parameters;
  await reloadList();
  // A quick worker may have been done before the list came.
  if (facts().kind !== "search") setWait({ asked: before === facts().parameters });
}

async function pulse() {
  pulseIn(IDLE_MS);
  if (document.hidden) return;
  await sendMarks();
  const [asked, before, waited] = [facts(), revision(), wait];
  const news = await getJson(about("pulse") + (wait ? "&waiting" : ""));
  if (await renewSidebar(news.sidebar)) highlight(listUrl());
  if (asked !== facts()) return;
  if (news.title) pane.querySelector("h1").textContent = news.title;
  if (before === revision() && !hasUnsent()) setCounts(news.counts);
  if (news.notice !== notice) document.getElementById("notice").innerHTML = notice = news.notice;
  if (news.arrived) offer(news);
  if (wait && wait === waited) keepWaiting(news);
}

/** Entries are put on the list only where that moves nothing from under the user. */
function offer({ arrived, fetching }) {
  // Of a long fetch, only the first arrivals and the last: a list that changes each second cannot be clicked.
  const isExpected = wait?.at === whereabouts() && !(wait.arrived && fetching);
  if (wait) wait.arrived = true;
  if (isExpected || !pane.querySelector(".row")) return inTurn(reloadList);
  const button = pane.querySelector(".arrivals button");
  button.lastElementChild.textContent = arrived;
  button.hidden = false;
}

function keepWaiting(news) {
  if (news.fetching && Date.now() < wait.until) return pulseIn(FETCHING_MS);
  if (!news.fetching && !wait.arrived) {
    if ("awaited" in facts()) inTurn(reloadList);
    else if (wait.asked && !news.notice) toast(reader.dataset.nothingNew);
  }
  setWait(null);
}

document.addEventListener("reader:listed", () => {
  notice = null;
  if (wait?.list !== listUrl().href) setWait("awaited" in facts() ? {} : null);
  pulseIn(SETTLE_MS);
});
document.addEventListener("reader:marked", () => pulseIn(SETTLE_MS));
document.addEventListener("visibilitychange", () => pulseIn(0));
