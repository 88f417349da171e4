// What every page does.
import { complain } from "./toast.js";

document.addEventListener("htmx:sendError", () => complain());
document.addEventListener("htmx:responseError", (event) => complain(event.detail.xhr.status));

// A session that has ended is answered with the sign-in page, which must not land inside this one.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (new URL(event.detail.xhr.responseURL).pathname === document.body.dataset.login) {
    event.preventDefault();
    location.reload();
  }
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

// On a phone the navigation scrolls sideways, beneath its first link.
const here = document.querySelector(".page-nav [aria-current]");
here?.parentElement.scrollTo({ left: here.offsetLeft - here.parentElement.firstElementChild.offsetWidth - 4 });
