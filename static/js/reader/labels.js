// The dialog that labels the open entry.
import { article, openedId } from "./article.js";
import { pulseIn } from "./pulse.js";
import { getText, inTurn, post, root } from "./server.js";

const dialog = document.getElementById("labels");
const choices = document.getElementById("label-choices");
const address = () => `${root}entry/${openedId()}/labels`;

/** At once, so that what is typed next goes into its field. */
export function askForLabels() {
  choices.replaceChildren();
  dialog.showModal();
}

export async function loadLabels() {
  if (await article()) show(await getText(address()));
  else dialog.close();
}

function show(html) {
  const focused = document.activeElement.id;
  choices.innerHTML = html;
  document.getElementById("entry-labels")?.replaceChildren(choices.querySelector("template").content);
  if (focused) document.getElementById(focused)?.focus();
}

function change(fields) {
  inTurn(async () => {
    if (!openedId()) return;
    show(await (await post(address(), fields)).text());
    pulseIn(0);
  });
}

choices.addEventListener("change", ({ target }) => change({ label: target.value, ...(target.checked && { on: 1 }) }));
document.getElementById("new-label").addEventListener("submit", (event) => {
  event.preventDefault();
  change(new FormData(event.target));
  event.target.reset();
});
