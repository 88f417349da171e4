// Deciding that the page is ready. Network silence will not do: some pages poll for ever, and some start late.

const POLL_MS = 100;
const SLOWEST_FRAME_MS = 4000;
// How long nothing must happen, and how long to wait for that on a page that never rests.
const AFTER_POSTS = { quiet: 300, limit: 3000 };
const AFTER_ACTION = { quiet: 400, limit: 7000 };
const WITHOUT_RULES = { quiet: 1000, limit: 10000 };
// How long to hope for posts, or for content in a page that looks unfinished.
const PATIENCE_MS = 12000;
// Less new text than this is a clock or a counter.
const MIN_NEW_TEXT = 20;
// A finished page has, outside its frame, a few links that read like titles or some paragraphs of text.
const MIN_TITLE_LINKS = 3;
const MIN_TITLE_LENGTH = 10;
const MIN_ARTICLE_LENGTH = 600;
const FRAME = "nav, header:not(article *, li *), footer, aside";
const BUSY = '[aria-busy="true"], [role="progressbar"]:not([aria-valuenow]), [class*="spinner" i], [class*="skeleton" i]';
const LOADING_TEXT = /^(loading|please wait)\b.{0,30}$/i;

const now = () => performance.now();
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Until the page's own observers have been told what is in view, which on a busy machine lags far behind timers.
async function nextFrame() {
  let observer;
  const told = new Promise((resolve) => (observer = new IntersectionObserver(resolve)));
  observer.observe(document.documentElement);
  await Promise.race([told, sleep(document.hidden ? POLL_MS : SLOWEST_FRAME_MS)]);
  observer.disconnect();
}

let deadline = Infinity;
let isLeaving = false;
const hasTime = () => now() < deadline;

// The condition's first true value, or its last false one.
async function until(condition, ms) {
  const end = Math.min(now() + ms, deadline);
  for (;;) {
    const value = condition();
    if (value || now() >= end) return value;
    await sleep(POLL_MS);
  }
}

// Only what has never been seen counts as growth, so that a carousel comes to rest.
const seenContent = new Set();

function measureGrowth() {
  for (const node of contentOf(document.documentElement)) {
    const text = isText(node) && node.length >= MIN_NEW_TEXT ? node.data.replace(/\d+/g, "") : null;
    const content = text ?? hrefOf(node);
    if (content) seenContent.add(content);
  }
  return seenContent.size;
}

async function settle({ quiet, limit }) {
  let size = measureGrowth();
  let changedAt = now();
  await until(() => {
    if (measureGrowth() > size || awaitsAnswer() || isLeaving) changedAt = now();
    size = seenContent.size;
    return now() - Math.max(changedAt, lastAnswerAt) >= quiet;
  }, limit);
}

function looksFinished() {
  let titles = 0;
  let length = 0;
  for (const node of contentOf(document.body)) {
    if (isText(node)) {
      const text = node.data.trim();
      if (LOADING_TEXT.test(text) && isShown(parentOf(node))) return false;
      if (text && length < MIN_ARTICLE_LENGTH && !closest(parentOf(node), FRAME)) length += text.length;
    } else if (node.matches(BUSY) && isShown(node)) {
      return false;
    } else if (hrefOf(node) && titles < MIN_TITLE_LINKS && !closest(node, FRAME)) {
      titles += textOf(node).length >= MIN_TITLE_LENGTH;
    }
  }
  return titles >= MIN_TITLE_LINKS || length >= MIN_ARTICLE_LENGTH;
}

// A placeholder often has the classes of the card that will replace it.
function isFilled(post) {
  const text = textOf(post);
  return elementsOf(post).some(hrefOf) || (text !== "" && !LOADING_TEXT.test(text));
}

async function waitForContent(selectors) {
  const isThere = selectors.length ? () => selectors.some((selector) => find(selector).some(isFilled)) : looksFinished;
  const found = await until(isThere, PATIENCE_MS);
  await settle(found && selectors.length ? AFTER_POSTS : WITHOUT_RULES);
}
