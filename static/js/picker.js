// Finds an original as you type. A link or a number is left for the server to look up.
(() => {
  const PAUSE_MS = 150;
  const LINK_OR_NUMBER = /^(#?\d+$|https?:|\/)/;
  let timer, request;

  const wordsIn = (picker) => picker.querySelector("input").value.trim();

  function drawResult(picker, result) {
    const button = Object.assign(document.createElement("button"), { type: "button", value: result.id, dir: "auto" });
    const title = Object.assign(document.createElement("strong"), { textContent: result.title });
    const about = [result.answered && picker.dataset.answered, result.excerpt].filter(Boolean).join(" · ");
    button.append(title, Object.assign(document.createElement("span"), { textContent: about }));
    return button;
  }

  async function search(picker) {
    clearTimeout(timer);
    request?.abort();
    const { signal } = (request = new AbortController());
    const words = wordsIn(picker);
    let results = [];
    let note = "";
    if (!LINK_OR_NUMBER.test(words)) {
      try {
        const response = await fetch(picker.dataset.picker, {
          method: "POST",
          headers: { "Content-Type": "application/json", "X-CSRFToken": picker.dataset.csrf },
          body: JSON.stringify({ title: (words || picker.dataset.seed).slice(0, 300), limit: 6 }),
          signal,
        });
        results = (await response.json()).results.filter((result) => String(result.id) !== picker.dataset.exclude);
        if (words && !results.length) note = picker.dataset.none;
      } catch {
        note = picker.dataset.down;
      }
    }
    if (signal.aborted) return;
    picker.dataset.searched = words;
    picker.querySelector(".picker-note").textContent = note;
    picker.querySelector(".picker-results").replaceChildren(...results.map((result) => drawResult(picker, result)));
  }

  document.addEventListener("input", ({ target }) => {
    const picker = target.closest("[data-picker]");
    if (!picker) return;
    clearTimeout(timer);
    timer = setTimeout(() => search(picker), PAUSE_MS);
  });

  function seed() {
    const picker = document.activeElement.closest("[data-picker]");
    if (picker && picker.dataset.searched === undefined) search(picker);
  }
  document.addEventListener("focusin", seed);
  seed();

  document.addEventListener("click", ({ target }) => {
    const result = target.closest(".picker-results button");
    if (!result) return;
    result.form.elements.original.value = result.value;
    result.form.requestSubmit();
  });

  // Sending words means "search": move to the best result, so that Enter once more chooses it.
  document.addEventListener(
    "submit",
    async (event) => {
      const picker = event.target.querySelector("[data-picker]");
      if (!picker || LINK_OR_NUMBER.test(wordsIn(picker))) return;
      event.preventDefault();
      event.stopPropagation();
      await search(picker);
      picker.querySelector(".picker-results button")?.focus();
    },
    { capture: true },
  );

  document.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const picker = event.target.closest("[data-picker]");
    if (!step || !picker) return;
    event.preventDefault();
    const stops = [...picker.querySelectorAll("input, .picker-results button")];
    stops[stops.indexOf(event.target) + step]?.focus();
  });
})();
