// Tabs, pagers and virtualised lists throw away what they showed before. This puts it back, where it stood.

// Shorter text is a label or a date, whose going loses nothing.
const MIN_KEPT_TEXT = 12;
const ITEMS = "a, article, li, tr, [role=listitem], [role=tabpanel]";

let kept = null;

const factOf = (node) => (isText(node) && node.data.trim().length >= MIN_KEPT_TEXT ? node.data.trim() : hrefOf(node));
const factsOf = (root) => [...contentOf(root)].map(factOf).filter(Boolean);
const shapeOf = (element) => `${element.localName} ${element.classList[0] ?? ""}`;

// What tells an item from its siblings: the link with the most text, since tags and authors are shared.
function nameOf(item) {
  const longest = (values, size) => values.reduce((best, next) => (size(next) > size(best) ? next : best), values[0]);
  const link = longest(elementsOf(item).filter(hrefOf), (element) => element.textContent.length);
  return link ? hrefOf(link) : longest(factsOf(item), (fact) => fact.length);
}

function byShape(parent) {
  const groups = new Map();
  for (const child of parent.children) {
    if (!groups.has(shapeOf(child))) groups.set(shapeOf(child), []);
    groups.get(shapeOf(child)).push(child);
  }
  return groups;
}

// Moves into `fresh` the parts of `old` that hold something lost. A part that stands alone in both is entered.
function restore(old, fresh, isLost) {
  const [oldGroups, freshGroups] = [byShape(old), byShape(fresh)];
  const freshByName = new Map([...fresh.children].map((child) => [`${shapeOf(child)} ${nameOf(child)}`, child]));
  let previous = null;
  for (const part of [...old.children]) {
    const alike = freshGroups.get(shapeOf(part)) ?? [];
    const standsAlone = alike.length === 1 && oldGroups.get(shapeOf(part)).length === 1 && !part.matches(ITEMS);
    const twin = standsAlone ? alike[0] : freshByName.get(`${shapeOf(part)} ${nameOf(part)}`);
    if (!factsOf(part).some(isLost)) {
      previous = twin ?? previous;
    } else if (twin && ![...part.childNodes].filter(isText).map(factOf).some(isLost)) {
      restore(part, twin, isLost);
      previous = twin;
    } else {
      fresh.insertBefore(part, previous ? previous.nextSibling : fresh.firstChild);
      previous = part;
    }
  }
}

// A copy of the page as it is now, with all that earlier copies held.
function keep() {
  const copy = flatCopy();
  if (kept?.body && copy.body) {
    const present = new Set(factsOf(copy.body));
    restore(kept.body, copy.body, (fact) => Boolean(fact) && !present.has(fact));
    for (const panel of copy.querySelectorAll("[role=tabpanel][hidden]")) panel.removeAttribute("hidden");
  }
  return (kept = copy);
}
