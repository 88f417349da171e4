// The page as a reader sees it: shadow trees in place, slots filled. Rules are written against this tree.

const closedRoots = new WeakMap();
const shadowOf = (node) => node.shadowRoot ?? closedRoots.get(node);
const NOT_TEXT = new Set(["script", "style", "noscript", "template", "head"]);

function watchClosedRoots() {
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attach.call(this, options);
    closedRoots.set(this, root);
    return root;
  };
}

function childrenOf(node) {
  const slotted = node.localName === "slot" ? node.assignedNodes?.() : null;
  return slotted?.length ? slotted : (shadowOf(node) ?? node).childNodes;
}

// Each element and text node that could be shown, in document order.
function* contentOf(root) {
  const stack = root ? [root] : [];
  while (stack.length) {
    const node = stack.pop();
    if (node.nodeType === Node.COMMENT_NODE || NOT_TEXT.has(node.localName)) continue;
    yield node;
    const children = childrenOf(node);
    for (let i = children.length - 1; i >= 0; i--) stack.push(children[i]);
  }
}

const isText = (node) => node.nodeType === Node.TEXT_NODE;
const hrefOf = (node) => (node.localName === "a" ? node.getAttribute("href") : null);
const elementsOf = (root) => [...contentOf(root)].filter((node) => !isText(node));
const textOf = (root) => [...contentOf(root)].filter(isText).map((node) => node.data).join("").trim();
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
const isShown = (element) => element.getClientRects().length > 0 && getComputedStyle(element).visibility === "visible";

function closest(element, selector) {
  while (element && !element.matches(selector)) element = parentOf(element);
  return element;
}

// A copy in a document of its own, where nothing loads and no component wakes. `originals` leads back to the page.
function flatCopy(originals = new Map()) {
  const copy = document.implementation.createHTMLDocument();
  copy.documentElement.remove();
  const stack = document.documentElement ? [[document.documentElement, copy]] : [];
  while (stack.length) {
    const [node, parent] = stack.pop();
    if (node.nodeType === Node.COMMENT_NODE || node.localName === "noscript") continue;
    const twin = node.localName === "slot" ? parent : parent.appendChild(copy.importNode(node, false));
    if (twin !== parent) originals.set(twin, node);
    const children = childrenOf(node);
    for (let i = children.length - 1; i >= 0; i--) stack.push([children[i], twin]);
  }
  return copy;
}

function query(root, selector) {
  if (!selector.startsWith("xpath:")) return [...root.querySelectorAll(selector)];
  const found = root.evaluate(selector.slice("xpath:".length), root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i));
  return nodes.filter((node) => node.nodeType === Node.ELEMENT_NODE);
}

// Throws for a selector that the browser cannot evaluate.
function find(selector) {
  if (!elementsOf(document.documentElement).some(shadowOf)) return query(document, selector);
  const originals = new Map();
  return query(flatCopy(originals), selector).map((twin) => originals.get(twin));
}

function canEvaluate(selector) {
  try {
    query(document, selector);
    return true;
  } catch {
    return false;
  }
}
