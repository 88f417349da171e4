// Shows a theme, font or size as soon as it is chosen.
const SHOWN_AS = { theme: "theme", font: "font", text_size: "size" };

document.getElementById("preferences").addEventListener("change", ({ target }) => {
  if (target.name in SHOWN_AS) document.documentElement.dataset[SHOWN_AS[target.name]] = target.value;
});
