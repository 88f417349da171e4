// Scrolling, in a viewport so tall that many pages have nothing to scroll.

// One scroll goes this many screens at most, each overlapping the last so that no row is skipped.
const SCREENS_A_SCROLL = 5;
const SCREEN_SHARE = 0.9;
// A virtualised list is read this far unasked. New posts are at its top.
const UNASKED_SCROLLS = 4;

const isAtEnd = (box) => box.scrollTop + box.clientHeight >= box.scrollHeight - 1;
const scrollsItself = (element) => /auto|scroll/.test(getComputedStyle(element).overflowY);
const linksIn = (box) => elementsOf(box).filter(hrefOf);

// The box with a scroll bar of its own that holds the most links, unless it is a menu.
function innerList() {
  const boxes = elementsOf(document.body).filter((box) => box.scrollHeight > box.clientHeight + 1);
  const counted = boxes.filter(scrollsItself).map((box) => [linksIn(box).length, box]);
  const [count, box] = counted.sort((a, b) => b[0] - a[0])[0] ?? [0];
  return count >= MIN_TITLE_LINKS && !closest(box, FRAME) ? box : null;
}

// Room is reserved for rows that are not there.
function isVirtualised(box) {
  const bottom = Math.max(...linksIn(box).slice(-MIN_TITLE_LINKS).map((link) => link.getBoundingClientRect().bottom));
  return box.scrollHeight - (bottom - box.getBoundingClientRect().top + box.scrollTop) > box.clientHeight / 2;
}

// A marker at the end of a list asks for more only when it comes into view, so it must first leave.
async function leaveEnd() {
  document.documentElement.style.paddingTop = `${innerHeight}px`;
  document.scrollingElement.scrollTo({ top: 0, behavior: "instant" });
  await nextFrame();
}

// Whether the page moved on, or showed anything new.
async function scrollOnce(box) {
  const [size, top] = [measureGrowth(), box.scrollTop];
  timesAsked.clear();
  if (box === document.scrollingElement && isAtEnd(box) && box.scrollHeight <= 2 * innerHeight) await leaveEnd();
  for (let screen = 0; screen < SCREENS_A_SCROLL && !isAtEnd(box) && hasTime(); screen++) {
    keep();
    box.scrollBy({ top: box.clientHeight * SCREEN_SHARE, behavior: "instant" });
    await nextFrame();
    await settle({ quiet: POLL_MS, limit: AFTER_POSTS.limit });
  }
  box.dispatchEvent(new Event("scroll"));
  await settle(AFTER_ACTION);
  return measureGrowth() > size || (box.scrollTop > top && !isAtEnd(box));
}

async function scroll(box, times) {
  for (let done = 0; done < times && hasTime(); done++) if (!(await scrollOnce(box))) break;
}

async function readVirtualisedList() {
  const box = innerList();
  if (box && isVirtualised(box)) await scroll(box, UNASKED_SCROLLS);
}
