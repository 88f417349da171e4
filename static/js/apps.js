// Copying tokens and addresses.
import { toast } from "./toast.js";

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copied]");
  if (!button) return;
  const value = button.previousElementSibling;
  getSelection().selectAllChildren(value);
  // The clipboard's own interface is missing over plain http, which is how a home server is often reached.
  if (document.execCommand("copy")) toast(button.dataset.copied);
});

// Reloading the answer to the form would make another token.
if (document.querySelector("#new-token")) history.replaceState(null, "", location.href);
