// The keyboard. templates/reader/keys.html lists these for the user.
import { run } from "./commands.js";
import { goToList } from "./route.js";
import { inTurn } from "./server.js";
import { streamLink } from "./sidebar.js";

const COMMANDS = {
  j: "next", k: "previous", n: "selectNext", p: "selectPrevious", o: "open", Enter: "open", Escape: "close",
  " ": "pageDown", m: "toggleRead", s: "toggleStar", l: "label", f: "switchText", v: "original",
  r: "refresh", A: "markAll", z: "undo", J: "nextFeed", K: "previousFeed", c: "toggleFolders",
  a: "addFeed", "/": "search", "?": "help",
};
// Holding one of these down is meant. Holding any other is not.
const REPEATS = new Set(["j", "k", "n", "p", " "]);
const PREFIX_MS = 2000;
let prefixUntil = 0;

/** Caps Lock must not turn "add a feed" into "mark all read", and other alphabets go by the key's place. */
function keyOf({ key, code, shiftKey }) {
  if (!/^\p{L}$/u.test(key)) return key;
  const letter = /^[a-z]$/i.test(key) || !code.startsWith("Key") ? key : code.slice(3);
  return shiftKey ? letter.toUpperCase() : letter.toLowerCase();
}

function isTheirs(target, key) {
  if (target.matches("input, textarea, select") || document.querySelector("dialog[open]")) return true;
  if (key === "Enter") return target.matches("a, button, summary, audio, video");
  // A button that was clicked keeps the focus, but Space then still means "read on".
  return key === " " && target.matches("audio, video, :is(button, summary):not([data-clicked])");
}

document.addEventListener("pointerdown", ({ target }) => target.closest("button")?.setAttribute("data-clicked", ""));
document.addEventListener("focusout", ({ target }) => target.removeAttribute("data-clicked"));

function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.key === "Shift") return;
  const key = keyOf(event);
  const menu = document.querySelector(".menu[open]");
  if (key === "Escape" && menu) {
    menu.open = false;
    return menu.firstElementChild.focus();
  }
  if (key === "Escape" && event.target.matches("#search input")) event.target.blur();
  if (isTheirs(event.target, key) || (event.repeat && !REPEATS.has(key))) return;

  const isPrefixed = event.timeStamp < prefixUntil;
  prefixUntil = key === "g" ? event.timeStamp + PREFIX_MS : 0;
  const stream = isPrefixed && streamLink(key);
  if (stream) inTurn(() => goToList(stream.href));
  else if (key === " " && event.shiftKey) run("pageUp");
  else if (key in COMMANDS) run(COMMANDS[key]);
  else return;
  event.preventDefault();
}

function type(field, { key, ctrlKey, metaKey }) {
  if (key === "Enter") field.form.requestSubmit();
  else if (key === "Backspace") field.value = field.value.slice(0, -1);
  else if (key.length === 1 && !ctrlKey && !metaKey) field.setRangeText(key, field.selectionStart, field.selectionEnd, "end");
}

/** Begins with the keys that early.js kept. Those after one that opens a field were meant for that field. */
export function listenToKeys() {
  const focused = document.activeElement;
  for (const event of window.takeEarlyKeys()) {
    if (document.activeElement !== focused && document.activeElement.matches("input")) type(document.activeElement, event);
    else press(event);
  }
  document.addEventListener("keydown", press);
}
