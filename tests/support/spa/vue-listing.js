import { createApp, h, ref } from "vue";
import { getPosts, variant } from "./api.js";

const posts = ref([]);
const clock = ref(0);
const page = ref(0);
const consented = ref(false);

const load = async () => (posts.value = await getPosts());
const loadMore = async () => posts.value.push(...(await getPosts(`?page=${++page.value}`)));
const consent = () => (consented.value = true) && load();

const card = (post) =>
  h("article", { class: "post", key: post.slug }, [
    h("h2", h("a", { href: `/posts/${post.slug}` }, post.title)),
    h("time", { datetime: post.published }, post.published.slice(0, 10)),
  ]);

const overlay = () =>
  h("div", { style: "position: fixed; inset: 0; background: white" }, [
    h("p", "We would like to set cookies."),
    h("button", "Settings"),
    h("button", { onClick: consent }, "Accept all"),
  ]);

const VARIANTS = {
  vue: { start: load },
  polling: {
    start() {
      load();
      for (const path of ["/api/online", "/api/alerts", "/api/weather"]) {
        setInterval(() => fetch(`${path}?t=${Date.now()}`).then(() => clock.value++), 300);
      }
    },
    extra: () => h("p", `The garden was checked ${clock.value} times`),
  },
  more: { start: loadMore, extra: () => page.value < 4 && h("button", { class: "more", onClick: loadMore }, "Load more") },
  consent: { extra: () => !consented.value && overlay() },
};

VARIANTS[variant].start?.();
createApp({ render: () => [posts.value.map(card), VARIANTS[variant].extra?.()] }).mount("main");
