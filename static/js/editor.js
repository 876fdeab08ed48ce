// Keeps unsent drafts in the browser, and previews Markdown.

const DRAFT_FIELDS = ["title", "body", "category", "proposed", "tags", "based_on"];

// Storage may be full or forbidden. Writing must go on without it.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function keepDraft(form) {
  const key = `draft:${form.dataset.draft}`;
  const fields = DRAFT_FIELDS.map((name) => form.elements[name]).filter(Boolean);
  const values = () => JSON.stringify(Object.fromEntries(fields.map((field) => [field.name, field.value])));
  const hiddenDefaults = fields.filter((field) => field.type === "hidden").map((field) => [field, field.value]);
  const note = form.querySelector("[data-restored]");
  const forget = () => withStorage((storage) => storage.removeItem(key));
  const save = () => {
    const written = form.elements.body.value || form.elements.title?.value;
    written ? withStorage((storage) => storage.setItem(key, values())) : forget();
  };

  // A form that the server sent back holds the newest text already.
  const draft = "returned" in form.dataset ? null : withStorage((storage) => JSON.parse(storage.getItem(key)));
  if (draft && JSON.stringify(draft) !== values()) {
    for (const field of fields) field.value = draft[field.name] ?? field.value;
    if (note) note.hidden = false;
    form.closest("details")?.setAttribute("open", "");
  }

  form.addEventListener("input", save);
  form.addEventListener("reset", () => {
    for (const [field, value] of hiddenDefaults) field.value = value;
    note.hidden = true;
    forget();
  });
}

// A second click while the first is on its way would post twice.
function sendOnce(form) {
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < 5000) event.preventDefault();
    else sentAt = event.timeStamp;
  });
  addEventListener("pageshow", () => (sentAt = -Infinity));
}

function offerPreview(editor) {
  const text = editor.querySelector("textarea");
  const preview = editor.querySelector("[data-preview]");
  const buttons = editor.querySelectorAll("[data-show]");
  let request;

  async function show(mode) {
    request?.abort();
    for (const button of buttons) button.setAttribute("aria-pressed", button.dataset.show === mode);
    text.hidden = mode === "preview";
    preview.hidden = !text.hidden;
    if (preview.hidden) return text.focus();

    const { signal } = (request = new AbortController());
    preview.replaceChildren(Object.assign(document.createElement("span"), { className: "spinner" }));
    const body = new URLSearchParams({ body: text.value, csrfmiddlewaretoken: text.form.csrfmiddlewaretoken.value });
    try {
      const response = await fetch(editor.dataset.previewUrl, { method: "POST", body, signal, redirect: "error" });
      if (!response.ok) throw new Error(response.statusText);
      preview.innerHTML = await response.text();
    } catch {
      if (!signal.aborted) preview.textContent = editor.dataset.previewFailed;
    }
  }

  for (const button of buttons) button.addEventListener("click", () => show(button.dataset.show));
  text.addEventListener("invalid", () => show("write"));
}

for (const marker of document.querySelectorAll("[data-finished-draft]")) {
  withStorage((storage) => storage.removeItem(`draft:${marker.dataset.finishedDraft}`));
}
for (const form of document.querySelectorAll("form[data-draft]")) {
  keepDraft(form);
  sendOnce(form);
}
document.querySelectorAll(".editor").forEach(offerPreview);
