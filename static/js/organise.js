// Choosing feeds in the list, and the small courtesies of the pages beside it.
import { toast } from "./toast.js";

let lastTicked = null;

function showCount(form) {
  const { everything } = form.elements;
  const ticked = form.querySelectorAll('[name="id"]:checked').length;
  const count = form.querySelector("[data-total]");
  count.textContent = everything.checked ? count.dataset.total : ticked;
  everything.indeterminate = ticked > 0 && !everything.checked;
}

document.addEventListener("click", (event) => {
  const box = event.target;
  if (!box.matches('.choosing [type="checkbox"]')) return;
  const { everything } = box.form.elements;
  const boxes = [...box.form.querySelectorAll('[name="id"]')];
  let along = boxes;
  if (box !== everything) {
    const ends = [box, event.shiftKey && boxes.includes(lastTicked) ? lastTicked : box].map((end) => boxes.indexOf(end));
    along = boxes.slice(Math.min(...ends), Math.max(...ends) + 1);
    everything.checked = false;
    lastTicked = box;
  }
  for (const other of along) other.checked = box.checked;
  showCount(box.form);
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches(".upload")) return;
  if (event.target.ariaBusy) event.preventDefault();
  event.target.ariaBusy = "true";
});

// Back restores ticks and classes, but fires no event for them.
addEventListener("pageshow", () => {
  document.querySelectorAll(".choosing").forEach(showCount);
  for (const form of document.querySelectorAll(".upload")) form.ariaBusy = null;
});

document.querySelector(".bookmarklet")?.addEventListener("click", (event) => {
  event.preventDefault();
  toast(event.currentTarget.dataset.hint);
});
