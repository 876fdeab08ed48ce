// A header checkbox that ticks a list, a count of what is ticked, and Shift for a range.
const boxesNamed = (name) => [...document.querySelectorAll(`input[type=checkbox][name="${name}"]`)];
let lastTicked;

function showSelection() {
  for (const all of document.querySelectorAll("[data-select-all]")) {
    const boxes = boxesNamed(all.dataset.selectAll);
    const ticked = boxes.filter((box) => box.checked).length;
    all.checked = ticked > 0 && ticked === boxes.length;
    all.indeterminate = ticked > 0 && ticked < boxes.length;
    const count = document.querySelector(`[data-selected="${all.dataset.selectAll}"]`);
    if (count) count.textContent = ticked;
  }
}

document.addEventListener("click", ({ target, shiftKey }) => {
  if (target.type !== "checkbox") return;
  let boxes = boxesNamed(target.dataset.selectAll ?? target.name);
  if (!target.dataset.selectAll) {
    const ends = [target, shiftKey && boxes.includes(lastTicked) ? lastTicked : target].map((box) => boxes.indexOf(box));
    boxes = boxes.slice(Math.min(...ends), Math.max(...ends) + 1);
    lastTicked = target;
  }
  for (const box of boxes) box.checked = target.checked;
  showSelection();
});

showSelection();
// Unlike autofocus, this leaves the top of the list in view.
document.querySelector("[data-focus]")?.focus({ preventScroll: true });
