import { html, LitElement } from "lit";
import { getPosts } from "./api.js";

class PostCard extends LitElement {
  static properties = { post: {} };

  render() {
    return html`<article class="post">
      <h2><a href="/posts/${this.post.slug}"><slot></slot></a></h2>
      <time datetime=${this.post.published}>${this.post.published.slice(0, 10)}</time>
    </article>`;
  }
}

class PostList extends LitElement {
  static properties = { posts: {} };

  async firstUpdated() {
    this.posts = await getPosts();
  }

  render() {
    return this.posts?.map((post) => html`<post-card .post=${post}>${post.title}</post-card>`);
  }
}

customElements.define("post-card", PostCard);
customElements.define("post-list", PostList);
document.querySelector("main").append(new PostList());
