// The sidebar: its counts, its folders, and which of its links is the list on show.
import { getText, post, root } from "./server.js";

const sidebar = document.getElementById("sidebar");
let steppedTo;

const counters = (name) => document.querySelectorAll(`[data-count="${name}"]`);
const countOf = (name) => Number(sidebar.querySelector(`[data-count="${name}"]`)?.textContent ?? 0);

function write(counter, count) {
  const text = count > 0 ? String(count) : "";
  if (counter.textContent !== text) counter.textContent = text;
}

function entitle() {
  const unread = countOf("unread");
  document.title = `${unread ? `(${unread}) ` : ""}${document.querySelector("#list h1").textContent} · SlashFeed`;
}

export function setCounts(counts) {
  for (const counter of document.querySelectorAll("[data-count]")) write(counter, counts[counter.dataset.count]);
  entitle();
}

export function adjustCount(name, by) {
  const count = countOf(name) + by;
  for (const counter of counters(name)) write(counter, count);
}

/** Ahead of the server, whose next word corrects Today and the labels too. */
export function adjustUnread(feed, by) {
  const names = new Set(["unread", `feed-${feed}`]);
  for (const counter of sidebar.querySelectorAll(`.folder:has([data-count="feed-${feed}"]) > a [data-count]`)) {
    names.add(counter.dataset.count);
  }
  for (const name of names) adjustCount(name, by);
  entitle();
}

/** `url` is that of the list on show. */
export function highlight(url) {
  const query = url.searchParams.get("q");
  for (const link of sidebar.querySelectorAll("[aria-current]")) link.removeAttribute("aria-current");
  for (const link of sidebar.querySelectorAll(`li > a[href^="${url.pathname}"]`)) {
    if (link.pathname === url.pathname && new URLSearchParams(link.search).get("q") === query) {
      link.setAttribute("aria-current", "page");
    }
  }
  const total = document.querySelector("#list [data-count]");
  write(total, countOf(total.dataset.count));
  entitle();
}

export const streamLink = (key) => sidebar.querySelector(`[data-key="${CSS.escape(key)}"]`);

/** The visible link after (1) or before (-1) the current one. */
export function neighbourLink(step) {
  const links = [...sidebar.querySelectorAll("li > a:not([data-leaves])")].filter((link) => link.offsetParent);
  // A feed can be in several folders, so the link last stepped to tells which is meant.
  const current = links.filter((link) => link.hasAttribute("aria-current"));
  const from = current.includes(steppedTo) ? steppedTo : current[0];
  const link = links[links.indexOf(from) + step];
  steppedTo = link ?? from;
  link?.scrollIntoView({ block: "nearest" });
  return link;
}

export async function renewSidebar(version) {
  if (version === sidebar.firstElementChild.dataset.version) return false;
  const html = await getText(`${root}sidebar`);
  const focused = sidebar.contains(document.activeElement) && document.activeElement.getAttribute("href");
  sidebar.innerHTML = html;
  if (focused) sidebar.querySelector(`[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  return true;
}

export function toggleFolder(button) {
  const collapsed = button.getAttribute("aria-expanded") === "true";
  button.setAttribute("aria-expanded", !collapsed);
  return post(button.dataset.collapse, { collapsed });
}

/** Closes every folder or, if all that can be seen are closed, opens them. */
export function toggleFolders() {
  const collapsed = Boolean(sidebar.querySelector('.tree > .folder > [aria-expanded="true"]'));
  for (const button of sidebar.querySelectorAll("[data-collapse]")) button.setAttribute("aria-expanded", !collapsed);
  return post(`${root}folders/collapse`, { collapsed });
}
