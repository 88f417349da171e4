import { useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { getPosts, variant } from "./api.js";

const ROW = 200;

function Card({ post, style }) {
  return (
    <article className="post" style={style}>
      <h2><a href={`/posts/${post.slug}`}>{post.title}</a></h2>
      <time dateTime={post.published}>{post.published.slice(0, 10)}</time>
      <a href="/tags/garden">garden</a>
    </article>
  );
}

const cards = (posts) => posts.map((post) => <Card key={post.slug} post={post} />);

function usePosts(query) {
  const [posts, setPosts] = useState([]);
  useEffect(() => void getPosts(query).then(setPosts), [query]);
  return posts;
}

function Plain() {
  return cards(usePosts(""));
}

// Nothing but the request itself says that more is coming.
function Late() {
  const posts = usePosts("?slow");
  return <><p>{"A journal of what grows here, and of what does not. ".repeat(15)}</p>{cards(posts)}</>;
}

function Virtualised({ height }) {
  const posts = usePosts("");
  const [top, setTop] = useState(0);
  const first = Math.floor(top / ROW);
  return (
    <div style={{ height, overflowY: "auto" }} onScroll={(event) => setTop(event.currentTarget.scrollTop)}>
      <div style={{ height: posts.length * ROW, position: "relative" }}>
        {posts.slice(first, first + Math.ceil(height / ROW) + 1).map((post, slot) => (
          <Card key={slot} post={post} style={{ position: "absolute", top: (first + slot) * ROW }} />
        ))}
      </div>
    </div>
  );
}

function Infinite() {
  const [posts, setPosts] = useState([]);
  const end = useRef();
  useEffect(() => {
    let page = 0;
    const more = () => getPosts(`?page=${++page}`).then((next) => setPosts((shown) => [...shown, ...next]));
    new IntersectionObserver(([entry]) => entry.isIntersecting && more()).observe(end.current);
  }, []);
  return <>{cards(posts)}<div ref={end} style={{ height: 1 }} /></>;
}

function Tabs() {
  const [page, setPage] = useState(1);
  return (
    <>
      {[1, 2, 3, 4].map((tab) => <button key={tab} role="tab" onClick={() => setPage(tab)}>Part {tab}</button>)}
      <section>{cards(usePosts(`?page=${page}`))}</section>
    </>
  );
}

createRoot(document.querySelector("main")).render(
  {
    react: <Plain />,
    late: <Late />,
    virtualised: <Virtualised height={innerHeight} />,
    boxed: <Virtualised height={800} />,
    infinite: <Infinite />,
    tabs: <Tabs />,
  }[variant],
);
