// Outlines over a page's picture, and the numbers that go with them.

import { h } from "../dom.js";

const GAP = 4,
  REACH = 12; // how many places away a number may go, in each direction
const STEPS = Array.from({ length: 2 * REACH + 1 }, (_, index) => index - REACH);
/** Nearest first, and of equals, down before up and away from the outline before onto it. */
const MOVES = STEPS.flatMap((across) => STEPS.map((down) => [across, -down])).sort(
  (one, other) => Math.hypot(1.5 * one[0], one[1]) - Math.hypot(1.5 * other[0], other[1]),
);

/** An outline over a box of the page. What lies off the page is marked at the nearest edge. */
export function mark(page, [x, y, width, height], props, numbers) {
  const share = (value, whole) => `${Math.min(100, Math.max(0, (value / whole) * 100))}%`;
  const sides = {
    "--left": share(x, page.width),
    "--top": share(y, page.height),
    "--right": share(page.width - x - width, page.width),
    "--bottom": share(page.height - y - height, page.height),
  };
  return h("div.mark", { ...sides, ...props, "aria-hidden": true, after: spreadSoon }, numbers);
}

const resizes = new ResizeObserver(() => spread());
let sheet;

/** Observing anew reports the size once more, after layout and before the page is painted. */
function spreadSoon(element) {
  queueMicrotask(() => {
    resizes.disconnect();
    if ((sheet = element.parentElement)) resizes.observe(sheet);
  });
}

/** Moves each number to the nearest free place on the stage. */
function spread() {
  const numbers = [...sheet.querySelectorAll(".mark .count")];
  if (!numbers.length) return;
  for (const number of numbers) number.style.translate = "";
  const boxes = numbers.map((number) => number.getBoundingClientRect());
  const stage = sheet.parentElement,
    { x, y } = stage.getBoundingClientRect();
  const room = new DOMRect(x - stage.scrollLeft, y - stage.scrollTop, stage.scrollWidth, stage.scrollHeight);
  const taken = [];
  numbers.forEach((number, index) => {
    const box = boxes[index];
    const moved = ([across, down]) =>
      new DOMRect(box.x + across * (box.width + GAP), box.y + down * (box.height + GAP), box.width, box.height);
    const isFree = (place) => holds(room, place) && !taken.some((other) => touches(place, other));
    const place = moved(MOVES.find((move) => isFree(moved(move))) ?? [0, 0]);
    taken.push(place);
    number.style.translate = `${place.x - box.x}px ${place.y - box.y}px`;
  });
}

const holds = (room, box) =>
  box.left >= room.left && box.right <= room.right && box.top >= room.top && box.bottom <= room.bottom;
const touches = (one, other) =>
  one.left < other.right + GAP / 2 &&
  other.left < one.right + GAP / 2 &&
  one.top < other.bottom + GAP / 2 &&
  other.top < one.bottom + GAP / 2;
