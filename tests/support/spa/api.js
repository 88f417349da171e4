// The page's <body data-variant> picks the behaviour.
export const variant = document.body.dataset.variant;

export const getPosts = (query = "") => fetch(`/api/posts${query}`).then((answer) => answer.json()).then((data) => data.posts);
