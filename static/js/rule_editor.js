// Tries the form's rules on a saved page as they are typed, and turns clicks on that page into rules.
import { Picker } from "./picker.js";
import { addBlankRule, readRules, writeRules } from "./rule_fields.js";

const TYPING_PAUSE = 250;
const POLL = 500;

const bench = document.getElementById("workbench");
const form = bench.closest("form");
const message = bench.querySelector("[data-message]");
const picker = new Picker(bench.querySelector("iframe"), (index) => tryRules({ index, field: form.elements.picking.value }));
const snapshots = form.querySelector("[data-snapshots]");
let tryUrl, typing, latest = 0;

function say(text) {
  message.textContent = text ?? "";
  message.hidden = !text;
}

async function ask(url, body) {
  body?.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  try {
    return await (await fetch(url, body && { method: "POST", body })).json();
  } catch {
    return { error: bench.dataset.failed };
  }
}

async function tryRules(click, { mayInfer = false } = {}) {
  const rules = readRules(form);
  if (!tryUrl || !(rules.length || click || mayInfer)) return;
  const turn = ++latest;
  const answer = await ask(tryUrl, new URLSearchParams({ rules: JSON.stringify(rules), ...click }));
  if (turn !== latest) return;
  say(answer.error);
  if (answer.error && click) return;
  if (answer.rules && (click || !rules.length)) writeRules(form, answer.rules);
  bench.querySelector("[data-items]").innerHTML = answer.html ?? "";
  picker.highlight(answer.matched ?? []);
}

function useSnapshot(snapshot, url) {
  tryUrl = url;
  bench.querySelector(".picker").hidden = false;
  picker.open(snapshot);
  tryRules(null, { mayInfer: true });
}

async function fetchPage() {
  say(bench.dataset.fetching);
  let status = await ask(bench.dataset.fetch, new FormData(form));
  while (status.again) {
    await new Promise((resolve) => setTimeout(resolve, POLL));
    status = await ask(status.again);
  }
  say(status.error);
  if (status.snapshot) useSnapshot(status.snapshot, status.try_rules);
  if (status.snapshot && snapshots) snapshots.value = "";
}

form.addEventListener("input", (event) => {
  if (!event.target.name.startsWith("listing_rules-")) return;
  latest++;
  clearTimeout(typing);
  typing = setTimeout(tryRules, TYPING_PAUSE);
});
snapshots?.addEventListener("change", () => useSnapshot(snapshots.value, snapshots.selectedOptions[0].dataset.try));
form.addEventListener("click", (event) => {
  if (event.target.closest("[data-fetch-page]")) fetchPage();
  if (event.target.closest("[data-add-rule]")) addBlankRule(form);
});

if (bench.dataset.snapshot) useSnapshot(bench.dataset.snapshot, bench.dataset.try);
else if (form.querySelector("[data-rules]")) fetchPage();
