// One short message at a time, at the foot of the window.
const SECONDS = 5;
const SECONDS_WITH_ACTION = 15;
let timer;

export function dismiss() {
  document.getElementById("toast").replaceChildren();
}

/** `action` is { label, run }. */
export function toast(message, action) {
  const box = document.createElement("div");
  box.append(message);
  if (action) {
    const button = box.appendChild(document.createElement("button"));
    button.textContent = action.label;
    button.addEventListener("click", action.run);
  }
  document.getElementById("toast").replaceChildren(box);
  clearTimeout(timer);
  timer = setTimeout(dismiss, 1000 * (action ? SECONDS_WITH_ACTION : SECONDS));
}

/** Say why a request failed. No status means that it got no answer. */
export function complain(status) {
  const { offline, failed, gone } = document.getElementById("toast").dataset;
  toast(!status ? offline : status === 404 ? gone : failed);
}
