// Not a module, so that it runs before the page shows. It keeps the keys that are pressed until keys.js can act on them.
{
  const [pressed, waiting] = [[], new AbortController()];
  const keep = (event) => event.target.matches("input, textarea, select") || pressed.push(event);
  document.addEventListener("keydown", keep, { signal: waiting.signal });
  window.takeEarlyKeys = () => {
    waiting.abort();
    return pressed;
  };
}
