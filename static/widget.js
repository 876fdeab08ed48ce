// Live suggestions under another site's title field. docs/integrating.md lists the options.
(() => {
  "use strict";

  const script = document.currentScript;
  const options = {
    field: "input[name=title], input#title",
    endpoint: new URL("/api/v1/suggestions/", script.src).href,
    limit: "5",
    heading: "These questions may already have your answer",
    answered: "Answered",
    closed: "Closed",
    ...script.dataset,
  };
  const endpoint = new URL(options.endpoint, location.href);
  const PAUSE_MS = 250;
  const MAX_TITLE = 300;
  const MAX_BODY = 5000;

  // :where() has no specificity, so any rule of the host's wins. An adopted sheet passes a strict CSP.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :where(.cqa-panel) { margin: .5em 0; padding: .6em .9em; border: 1px solid #8886; border-radius: 6px; }
    :where(.cqa-heading) { margin: 0; font-weight: 600; }
    :where(.cqa-list) { margin: 0; padding: 0; list-style: none; }
    :where(.cqa-item) { margin-top: .5em; overflow-wrap: anywhere; }
    :where(.cqa-badge) {
      margin-inline-start: .5em; padding: 0 .5em; border: 1px solid #8888; border-radius: 1em;
      font-size: .8em; white-space: nowrap;
    }
    :where(.cqa-excerpt) {
      display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 1; overflow: hidden;
      font-size: .9em; opacity: .8;
    }
  `);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];

  function element(tag, className, text = "") {
    return Object.assign(document.createElement(tag), { className, textContent: text });
  }

  function item(result) {
    const link = element("a", "cqa-link", result.title);
    link.href = /^https?:\/\//i.test(result.source_url) ? result.source_url : new URL(result.url, script.src).href;
    // A new tab keeps the draft.
    link.target = "_blank";
    link.rel = "noopener";
    const row = element("li", "cqa-item");
    row.dir = "auto";
    row.append(link);
    if (result.answered) row.append(element("span", "cqa-badge", options.answered));
    if (result.closed) row.append(element("span", "cqa-badge", options.closed));
    if (result.excerpt) row.append(element("span", "cqa-excerpt", result.excerpt));
    return row;
  }

  const region = element("div", "cqa-suggestions");
  region.setAttribute("aria-live", "polite");
  let shown = "";

  function show(results) {
    // Redrawing the same list would flicker, and would take the focus off its links.
    const ids = results.map((result) => result.id).join();
    if (ids === shown) return;
    shown = ids;
    if (!results.length) return region.replaceChildren();
    const list = element("ul", "cqa-list");
    list.append(...results.map(item));
    const panel = element("div", "cqa-panel");
    panel.append(element("p", "cqa-heading", options.heading), list);
    region.replaceChildren(panel);
  }

  // By code points, so that an emoji is never cut in half.
  const clip = (text, length) => [...text.slice(0, 2 * length)].slice(0, length).join("");

  async function suggest(field, signal) {
    const title = clip(field.value.trim(), MAX_TITLE);
    if (!title) return show([]);
    const body = clip((options.body && document.querySelector(options.body)?.value) || "", MAX_BODY);
    try {
      const reply = await fetch(endpoint, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ title, body, limit: Number(options.limit) }),
        // Cookies go only to a proxy of the host's own.
        credentials: script.dataset.endpoint ? "same-origin" : "omit",
        signal,
      });
      const { results, error } = await reply.json();
      if (!reply.ok) throw new Error(error.message);
      if (!signal.aborted) show(results.filter((result) => !options.source || result.source === options.source));
    } catch (error) {
      if (signal.aborted) return;
      show([]);
      console.warn(`No suggestions from ${endpoint} (is ${location.origin} allowed there?): ${error.message}`);
    }
  }

  let timer;
  let request;

  // Listening on the document also covers a form that the host page draws later.
  document.addEventListener("input", ({ target }) => {
    const inBody = options.body && target.matches(options.body);
    const field = inBody ? document.querySelector(options.field) : target;
    if (!field?.matches(options.field)) return;
    const container = options.into && document.querySelector(options.into);
    if (container) {
      if (region.parentNode !== container) container.append(region);
    } else {
      const anchor = field.closest("label") ?? field;
      if (anchor.nextSibling !== region) anchor.after(region);
    }
    clearTimeout(timer);
    request?.abort();
    request = new AbortController();
    timer = setTimeout(suggest, PAUSE_MS, field, request.signal);
  }, true);
})();
