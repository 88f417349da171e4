// The page's requests for data: which were made, and whether one that matters is still under way.

const MAX_REQUESTS = 50;
const MAX_BODY_LENGTH = 65536;
// An answer that takes longer than this is a long poll or a stream.
const SLOWEST_ANSWER_MS = 6000;
// An address asked for more often than this, with nothing done to the page, is being polled.
const POLLING_REPEATS = 2;

const dataRequests = new Map();
const seenUrls = new Set();
const underWay = new Set();
const timesAsked = new Map();
let lastAnswerAt = 0;

function record(url, body) {
  if (dataRequests.size < MAX_REQUESTS) dataRequests.set(`${url} ${body}`, { url, body });
}

const isJson = (body) => typeof body === "string" && body.length <= MAX_BODY_LENGTH && /^\s*[[{]/.test(body);

// Returns what to call when the answer has come.
function noteRequest(method, address, body) {
  let url;
  try {
    url = new URL(address, document.baseURI);
  } catch {
    return () => {};
  }
  seenUrls.add(url.href);
  Promise.resolve(body).then((text) => {
    if (/^get$/i.test(method)) record(url.href, null);
    else if (/^post$/i.test(method) && isJson(text)) record(url.href, text);
  }, () => {});
  // Long numbers are times and cache busters. The body tells apart queries to one GraphQL address.
  const asked = `${url.href} ${typeof body === "string" ? body : ""}`.replace(/[\d.]{6,}/g, "");
  timesAsked.set(asked, (timesAsked.get(asked) ?? 0) + 1);
  if (timesAsked.get(asked) > POLLING_REPEATS) return () => {};
  const request = { startedAt: now() };
  underWay.add(request);
  return () => {
    underWay.delete(request);
    lastAnswerAt = now();
  };
}

const awaitsAnswer = () => [...underWay].some((request) => now() - request.startedAt < SLOWEST_ANSWER_MS);

function watchNetwork() {
  const send = window.fetch;
  window.fetch = function (input, options) {
    const request = input instanceof Request ? input : null;
    const body = options?.body ?? (request?.body && !request.bodyUsed ? request.clone().text() : null);
    const done = noteRequest(options?.method ?? request?.method ?? "GET", request?.url ?? input, body);
    const answer = send.call(window, input, options);
    answer.then(done, done);
    return answer;
  };

  const opened = new WeakMap();
  const { open, send: sendXhr } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (...args) {
    opened.set(this, args);
    return open.apply(this, args);
  };
  XMLHttpRequest.prototype.send = function (body) {
    const [method, url] = opened.get(this) ?? [];
    if (method) this.addEventListener("loadend", noteRequest(method, url, body), { once: true });
    return sendXhr.call(this, body);
  };

  // Requests made before this script came, of which only the address is known; and code that arrives late.
  new PerformanceObserver((list) => {
    for (const { name, initiatorType } of list.getEntries()) {
      if (initiatorType === "script") lastAnswerAt = now();
      if (["fetch", "xmlhttprequest"].includes(initiatorType) && !seenUrls.has(name)) record(name, null);
    }
  }).observe({ type: "resource", buffered: true });
}
