// Starts the reader, and gives clicks their meaning.
import "./media.js";
import { run } from "./commands.js";
import { listenToKeys } from "./keys.js";
import { goToList, openRow, start } from "./route.js";
import { inTurn, overlook, post, reader, report, root } from "./server.js";
import { toggleFolder } from "./sidebar.js";

const LIST_LINKS = "#sidebar a:not([data-leaves]), a[data-list]";

document.addEventListener("click", (event) => {
  const { target } = event;
  const button = target.closest("[data-do]");
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (button && menu.contains(button)) menu.firstElementChild.focus();
    if (button || !menu.contains(target)) menu.open = false;
  }
  if (button) return run(button.dataset.do, button);
  if (target.matches("dialog") && isOutside(event, target)) return target.close();
  if (target.closest("[data-collapse]")) return toggleFolder(target.closest("[data-collapse]")).catch(report);

  // With a modifier, a link opens in a new tab or window as any other would.
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const [row, link] = [target.closest(".row, .related a"), target.closest(LIST_LINKS)];
  if (row) inTurn(() => openRow(row));
  else if (link) inTurn(() => goToList(link.href));
  if (row || link) event.preventDefault();
});

function isOutside({ clientX: x, clientY: y }, element) {
  const box = element.getBoundingClientRect();
  return x < box.left || x > box.right || y < box.top || y > box.bottom;
}

document.getElementById("search").addEventListener("submit", (event) => {
  event.preventDefault();
  const address = `${event.target.action}?${new URLSearchParams(new FormData(event.target))}`;
  document.activeElement.blur();
  inTurn(() => goToList(address));
});

// The page that a browser keeps for Back would show marks and feeds as they once were.
addEventListener("pageshow", ({ persisted }) => persisted && run("relist"));

if ("needsTimeZone" in reader.dataset) {
  const value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  post(`${root}preferences/one`, { name: "time_zone", value }).catch(overlook);
}

start();
listenToKeys();
document.querySelector("#sidebar [aria-current]")?.scrollIntoView({ block: "nearest" });
