// The inert copy of a page, in which a click names an element.
const MARKS = `
  * { cursor: pointer !important; }
  [data-matched] { outline: 2px solid #e2601c !important; outline-offset: 2px; }
  [data-pointed] { outline: 2px dashed #1c6fe2 !important; outline-offset: 1px; background-color: #1c6fe226 !important; }`;

export class Picker {
  #frame;
  #matched = [];

  constructor(frame, onPick) {
    this.#frame = frame;
    this.onPick = onPick;
  }

  open(url) {
    const before = this.#frame.contentDocument;
    this.#frame.src = url;
    // The load event would wait for every picture.
    const timer = setInterval(() => {
      const page = this.#frame.contentDocument;
      if (page === before || page.URL === "about:blank" || page.readyState === "loading") return;
      clearInterval(timer);
      this.#listen(page);
    }, 30);
  }

  highlight(indexes = this.#matched) {
    this.#matched = indexes;
    const wanted = new Set(indexes.map(String));
    for (const element of this.#frame.contentDocument?.querySelectorAll("[data-pick]") ?? []) {
      element.toggleAttribute("data-matched", wanted.has(element.dataset.pick));
    }
  }

  #listen(page) {
    page.documentElement.append(Object.assign(page.createElement("style"), { textContent: MARKS }));
    page.addEventListener("mouseover", (event) => event.target.setAttribute("data-pointed", ""));
    page.addEventListener("mouseout", (event) => event.target.removeAttribute("data-pointed"));
    page.addEventListener("click", (event) => {
      event.preventDefault();
      const element = event.target.closest("[data-pick]");
      if (element) this.onPick(element.dataset.pick);
    });
    this.highlight();
    this.#frame.dataset.ready = "";
  }
}
