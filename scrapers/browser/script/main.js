// Waits, acts, and reports what the page then holds.

// For Chromium to fill in its error page.
const ERROR_PAGE_MS = 3000;

function navigationEntry() {
  return performance.getEntriesByType("navigation")[0] ?? {};
}

async function read(plan) {
  // Counted from the start of the navigation, so that a slow site has less time left and the whole stays bounded.
  deadline = plan.milliseconds;
  const status = navigationEntry().responseStatus ?? 0;
  // A load that failed leaves the blank page, which an error page may be about to replace.
  if (location.protocol === "chrome-error:" || location.href === "about:blank") {
    const code = await until(() => document.querySelector(".error-code")?.textContent, ERROR_PAGE_MS);
    return { url: location.protocol === "about:" ? "" : navigationEntry().name, status, error: code ?? "" };
  }
  await until(() => document.readyState !== "loading", PATIENCE_MS);
  let failures = [];
  if (status >= 400) {
    // Some hosts answer 404 with a script that goes on to the page.
    await settle(AFTER_ACTION);
  } else {
    plan.waitFor = plan.waitFor.filter(canEvaluate);
    // A button is often drawn before the code that listens to it has come.
    if (plan.actions.length) await settle(AFTER_POSTS);
    failures = await runActions(plan);
    await waitForContent(plan.waitFor);
    await readVirtualisedList();
  }
  const html = `<!DOCTYPE html>${keep().documentElement?.outerHTML ?? ""}`;
  return { url: location.href, status, html, requests: [...dataRequests.values()], failures };
}

// JSON with no ">" in it, so that it can also travel in a comment; or "" when it is too long.
async function report(plan) {
  const isHuge = () => document.getElementsByTagName("*").length > plan.maxElements;
  const outgrown = until(isHuge, Infinity).then((huge) => (huge ? "" : new Promise(() => {})));
  const text = await Promise.race([outgrown, read(plan).catch(() => null).then(JSON.stringify)]);
  return text.length > plan.maxLength ? "" : text.replaceAll(">", "\\u003e");
}

// For a renderer that gives back only the document. Puppeteer may ask twice, and a second report would be of the first.
let reporting;
const reportInDocument = (plan) => (reporting ??= replaceDocument(plan));

async function replaceDocument(plan) {
  const root = document.createElementNS("http://www.w3.org/1999/xhtml", "html");
  root.append(document.createComment(`slashfeed:${await report(plan)}`));
  window.stop();
  document.documentElement?.remove();
  document.append(root);
}

if (window === top) {
  watchClosedRoots();
  watchNetwork();
  watchNavigation();
  // A dialog would stop the page until someone answered it.
  window.alert = window.confirm = window.prompt = () => {};
}
return { report, reportInDocument };
