// Keys and clicks that work the same in every view.
// Arrow keys, Home and End move through any list marked data-arrows, and / goes to the search box.

const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity };

export function onKey(event) {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || target.matches("input, textarea")) return;
  const next = key === "/" ? document.querySelector("input[type=search]") : key in STEPS && neighbour(target, key);
  if (next) {
    event.preventDefault();
    next.focus();
  }
}

/** A double click acts once: by its second click, the button may mean the opposite, or another may be in its place. */
export function onClick(event) {
  if (event.detail > 1 && event.target.closest(".button")) {
    event.preventDefault();
    event.stopPropagation();
  }
}

function neighbour(target, key) {
  const items = [...(target.closest("[data-arrows]")?.querySelectorAll("a, button") ?? [])];
  const top = (item) => item.getBoundingClientRect().top;
  const columns = items.filter((item) => top(item) === top(items[0])).length;
  const step = STEPS[key] * (key === "ArrowUp" || key === "ArrowDown" ? columns : 1);
  return items[Math.max(0, Math.min(items.length - 1, items.indexOf(target) + step))];
}
