// The feed's page actions. Each throws the end of a sentence when it fails.

// How long an element may take to appear. An overlay is often not shown at all.
const APPEAR_MS = 6000;
const OVERLAY_MS = 3000;
const BUTTONS = "button, a, [role=button], input[type=button], input[type=submit]";
const OVERLAYS = `dialog, [role=dialog], [role=alertdialog], [aria-modal=true], ${["cookie", "consent", "gdpr", "overlay", "modal"]
  .map((word) => `[id*="${word}" i]:not(html, body), [class*="${word}" i]:not(html, body)`)
  .join(", ")}`;
// Best first. Agreeing is the choice that always shows the page, and its cookies end with the render.
const DISMISSALS = [
  /^(i )?(accept|agree|allow|consent)|akzeptieren|zustimmen|accepter|j.accepte|aceptar|accett|aceitar|accepteren|akkoord|godkänn|akceptuj|принять|同意|동의/i,
  /^(ok(ay)?|got it|i understand|understood|continue|yes)\b/i,
  /^(close|dismiss|no,? thanks|not now|reject|decline|schließen|fermer|cerrar|chiudi|[×✕✖x]$)/i,
];

let mustStay = false;

function watchNavigation() {
  window.navigation?.addEventListener?.("navigate", (event) => {
    if (event.destination.sameDocument || event.downloadRequest !== null) return;
    if (mustStay) event.preventDefault();
    else isLeaving = true;
  });
}

const isUsable = (element) => isShown(element) && !element.matches(":disabled, [aria-disabled=true]");

async function waitForAll(selector, accepts, ms = APPEAR_MS) {
  const matches = () => find(selector).filter(accepts);
  if (!(await until(() => matches().length, ms))) throw new Error("found nothing that matches");
  return matches();
}

// Some widgets act on the press and not on the click.
function press(element) {
  timesAsked.clear();
  const options = { bubbles: true, cancelable: true, composed: true, view: window, pointerType: "mouse" };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    element.dispatchEvent(new PointerEvent(type, options));
  }
}

// Leaving the document would lose all that was gathered.
async function pressAndKeep(element, wait = AFTER_ACTION) {
  keep();
  mustStay = true;
  press(element);
  await settle(wait);
  mustStay = false;
}

function dismissalIn(root, isInOverlay) {
  const buttons = elementsOf(root).filter((element) => element.matches(BUTTONS) && isUsable(element) && isInOverlay(element));
  const labels = (button) => [textOf(button), button.getAttribute("aria-label") ?? "", button.getAttribute("value") ?? ""];
  return DISMISSALS.flatMap((words) => buttons.filter((button) => labels(button).some((label) => words.test(label))))[0];
}

function floats(element) {
  while (element && getComputedStyle(element).position !== "fixed") element = parentOf(element);
  return Boolean(element);
}

// page_script.py makes ACTIONS from these and the operator's.
const BUILT_IN = {
  async wait({ selector }) {
    await waitForAll(selector, () => true, PATIENCE_MS);
  },

  async click({ selector }) {
    press((await waitForAll(selector, isUsable))[0]);
    await settle(AFTER_ACTION);
  },

  async click_all({ selector, limit }) {
    for (const element of (await waitForAll(selector, isUsable)).slice(0, limit)) {
      if (hasTime()) await pressAndKeep(element, { quiet: POLL_MS, limit: AFTER_POSTS.limit });
    }
    await settle(AFTER_ACTION);
  },

  async click_repeatedly({ selector, limit }) {
    let [button] = await waitForAll(selector, isUsable);
    for (let done = 0; button && done < limit && hasTime(); done++) {
      const size = measureGrowth();
      await pressAndKeep(button);
      if (!(await until(() => measureGrowth() > size, AFTER_POSTS.limit))) {
        if (!done) throw new Error("brought nothing new");
        break;
      }
      button = await until(() => find(selector).find(isUsable), WITHOUT_RULES.quiet);
    }
  },

  async scroll({ selector, limit }, plan) {
    await waitForContent(plan.waitFor);
    const box = selector ? (await waitForAll(selector, isShown))[0] : innerList();
    await scroll(box && scrollsItself(box) ? box : document.scrollingElement, limit);
  },

  async dismiss({ selector }) {
    const [target] = selector ? await waitForAll(selector, isShown) : [];
    const isInOverlay = (button) => closest(button, OVERLAYS) || floats(button);
    const button = target
      ? (dismissalIn(target, () => true) ?? target)
      : await until(() => dismissalIn(document.body, isInOverlay), OVERLAY_MS);
    if (!button) throw new Error("found no overlay");
    press(button);
    await settle(AFTER_ACTION);
    if (target && !target.matches(BUTTONS) && isShown(target)) target.remove();
  },

  async expand_tabs({ selector, limit }) {
    const tabs = selector || "[role=tab]";
    const count = Math.min((await waitForAll(tabs, isUsable)).length, limit);
    await settle(AFTER_ACTION);
    for (let index = 0; index < count && hasTime(); index++) {
      // Found anew each time, since a click may redraw the tabs themselves.
      const tab = find(tabs).filter(isUsable)[index];
      if (tab) await pressAndKeep(tab);
    }
  },
};

// A click may load another document, where this script starts again and must not repeat what is done.
function progress(update) {
  try {
    if (update) sessionStorage.setItem("slashfeed", JSON.stringify(update));
    return JSON.parse(sessionStorage.getItem("slashfeed"));
  } catch {
    return null;
  }
}

// Returns the index and the reason of each action that failed.
async function runActions(plan) {
  const { started = 0, failures = [] } = progress() ?? {};
  for (const [index, action] of plan.actions.entries()) {
    if (index < started) continue;
    progress({ started: index + 1, failures });
    try {
      if (!hasTime()) throw new Error("was skipped, as time ran out");
      if (action.selector && !canEvaluate(action.selector)) throw new Error("has a selector that the browser rejects");
      await ACTIONS[action.kind](action, plan);
    } catch (error) {
      failures.push([index, String(error.message)]);
    }
  }
  return failures;
}
