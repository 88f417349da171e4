// The posts arrive after the load event, as they do in a real single-page app.
const DELAY_MS = 300;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function card({ title, url, date, summary }) {
  const day = new Date(date).toLocaleDateString("en-GB", { dateStyle: "long" });
  const heading = element("h2", {}, element("a", { href: url }, title));
  const time = element("time", { dateTime: date }, day);
  return element("li", { className: "log-entry" }, heading, time, element("p", {}, summary));
}

setTimeout(async () => {
  const { posts } = await (await fetch("/api/posts")).json();
  document.getElementById("root").append(
    element("header", {}, element("a", { className: "brand", href: "/" }, "Low Water")),
    element("main", {}, element("h1", {}, document.title), element("ul", { className: "log" }, ...posts.map(card))),
  );
}, DELAY_MS);
