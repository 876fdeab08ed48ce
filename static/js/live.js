// Keeps the parts of a page that are marked data-live up to date, by fetching the page again.
// The element marked data-poll says how many seconds to wait; when it is gone, nothing more will change.
const drawn = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));

function redraw(fresh) {
  for (const [id, html] of drawn) {
    const part = document.getElementById(id);
    const replacement = fresh.getElementById(id);
    // Forms differ in every reply by their CSRF token alone, and redrawing one would take the focus from it.
    if (replacement && withoutTokens(replacement.innerHTML) !== withoutTokens(html)) {
      drawn.set(id, replacement.innerHTML);
      part.replaceChildren(...replacement.childNodes);
    }
  }
}

function withoutTokens(html) {
  return html.replaceAll(/name="csrfmiddlewaretoken" value="[^"]*"/g, "");
}

function pollLater() {
  const settings = document.querySelector("[data-poll]")?.dataset;
  if (settings) setTimeout(() => poll(settings.pollUrl), 1000 * settings.poll);
}

async function poll(url) {
  try {
    const response = document.hidden ? null : await fetch(url, { redirect: "manual" });
    if (response?.type === "opaqueredirect") return; // Logged out.
    if (response?.ok) redraw(new DOMParser().parseFromString(await response.text(), "text/html"));
  } catch {
    // The server is restarting; the next poll will find it.
  }
  pollLater();
}

pollLater();
