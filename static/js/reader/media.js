// What is inside an article: players, pictures and footnotes.
import { view } from "./article.js";
import { overlook, post, root } from "./server.js";

const SAVE_EVERY_SECONDS = 10;
// The proxy turns pictures away while it is crowded.
const PICTURE_RETRIES_MS = [2000, 8000];
const retries = new WeakMap();

function savePosition(player) {
  const entry = player.closest(".article");
  if (!entry || !player.matches(".attachment > *") || !player.played.length) return;
  const seconds = player.ended ? 0 : Math.floor(player.currentTime);
  if (seconds === Number(entry.dataset.played)) return;
  entry.dataset.played = seconds;
  post(`${root}entry/${entry.dataset.id}/played`, { seconds }).catch(overlook);
}

const saveAll = () => view.querySelectorAll("audio, video").forEach(savePosition);
// These events do not bubble.
const on = (type, handle) => view.addEventListener(type, ({ target }) => handle(target), true);
const savedPosition = (player) => Number(player.closest(".article")?.dataset.played ?? 0);

on("loadedmetadata", (player) => {
  if (player.matches(".attachment > *")) player.currentTime = savedPosition(player);
});
on("timeupdate", (player) => {
  if (Math.abs(player.currentTime - savedPosition(player)) >= SAVE_EVERY_SECONDS) savePosition(player);
});
on("pause", savePosition);
document.addEventListener("reader:leaving", saveAll);
addEventListener("pagehide", saveAll);

on("error", (picture) => {
  if (!picture.matches("img")) return;
  picture.classList.add("missing");
  const tried = retries.get(picture) ?? 0;
  retries.set(picture, tried + 1);
  if (tried >= PICTURE_RETRIES_MS.length) return;
  setTimeout(() => {
    // A hidden picture that is lazy would never be asked for.
    if (picture.isConnected) Object.assign(picture, { loading: "eager", src: picture.src });
  }, PICTURE_RETRIES_MS[tried]);
});
on("load", (picture) => picture.classList.remove("missing"));

view.addEventListener("click", (event) => {
  const embed = event.target.closest(".embed");
  const footnote = event.target.closest('.prose a[href^="#"]');
  if (embed || footnote) event.preventDefault();
  embed?.replaceChildren(embed.querySelector("template").content);
  embed?.firstElementChild.focus();
  if (footnote) {
    const name = footnote.getAttribute("href").slice(1);
    (document.getElementById(name) ?? document.getElementById(decodeURIComponent(name)))?.scrollIntoView();
  }
});
