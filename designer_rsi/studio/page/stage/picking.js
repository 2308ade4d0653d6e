// What a click means: the outermost thing under the pointer that is not just a wrapper for the whole design.

import { boundsOf, cornersOf, holds, through } from "./geometry.js";
import { chainOf, selection, stage, zoom } from "./state.js";

const SLACK = 4; // screen pixels, so that a hairline can be hit
const WRAPPER = 0.6,
  BACKDROP = 0.8; // shares of the page
const probe = new OffscreenCanvas(1, 1).getContext("2d");

function pageShare(part) {
  const [x, y, width, height] = boundsOf(part),
    { page } = stage.document;
  const overlap = (start, length, whole) => Math.max(0, Math.min(whole, start + length) - Math.max(0, start)) / whole;
  return overlap(x, width, page.width) * overlap(y, height, page.height);
}

export const isWrapper = (part) => part.children.length > 0 && pageShare(part) >= WRAPPER;
export const isBackdrop = (part) => pageShare(part) >= BACKDROP;

function outlineOf(part) {
  const [x, y, width, height] = part.box,
    outline = new Path2D(part.path);
  if (part.round) outline.ellipse(x + width / 2, y + height / 2, width / 2, height / 2, 0, 0, 2 * Math.PI);
  else if (!part.path) outline.rect(x, y, width, height);
  return outline;
}

function touches(part, local, slack) {
  if (!(part.filled || part.stroke) || !holds(part.box, local, slack + (part.stroke ?? 0))) return false;
  part.outline ??= outlineOf(part);
  probe.lineWidth = (part.stroke ?? 0) + 2 * slack || 1e-6;
  const isInside = part.filled && probe.isPointInPath(part.outline, ...local, part.even_odd ? "evenodd" : "nonzero");
  return isInside || probe.isPointInStroke(part.outline, ...local);
}

/** Top first, and a frame after what it holds. */
function* under(parts, point, slack) {
  for (const part of parts.toReversed()) {
    if (part.hidden || part.locked) continue;
    const local = through(part.matrix.inverse(), point);
    if (part.clips?.some((clip) => !probe.isPointInPath(new Path2D(clip), ...local))) continue;
    if (!part.crops || holds(part.box, local)) yield* under(part.children, point, slack);
    if (touches(part, local, slack / Math.hypot(part.matrix.a, part.matrix.b))) yield part;
  }
}

/** Grain, glows and vignettes lie over much of the page, and yield to what shows through them. */
export function leafAt(point) {
  const { width, height } = stage.document.page,
    isVeil = (part) => chainOf(part).some((one) => one.sheer && pageShare(one) > 0.25);
  const isOnPage = holds([0, 0, width, height], point);
  const [exact, near] = [0, SLACK / zoom()].map((slack) => (isOnPage ? [...under(stage.top, point, slack)] : []));
  const isSlight = (part) => !part.filled || Math.min(...boundsOf(part).slice(2)) * zoom() < 2 * SLACK;
  const hits = near.filter((part) => exact.includes(part) || isSlight(part));
  return hits.find((part) => !isVeil(part)) ?? hits[0];
}

/** From the outermost thing to the leaf. A group of one is the same thing as its child. */
function levelsOf(leaf) {
  const chain = chainOf(leaf).filter((part) => part === leaf || !isWrapper(part));
  return chain.filter((part, at) => !(chain[at - 1]?.type === "group" && chain[at - 1].children.length === 1));
}

/** Once inside a group, a click stays at that depth. */
export function pick(leaf) {
  const entered = selection().flatMap((part) => chainOf(part.parent));
  return levelsOf(leaf).find((part) => !entered.includes(part)) ?? leaf;
}

export const deeper = (part, leaf) =>
  levelsOf(leaf).find((one) => one !== part && chainOf(one).includes(part)) ??
  (chainOf(leaf).includes(part) ? leaf : part);

/** The things that a click can choose without going into any. */
export const things = (parts = stage.top) =>
  parts.flatMap((part) => (part.hidden || part.locked ? [] : isWrapper(part) ? things(part.children) : part));

export const inside = (box) => things().filter((part) => cornersOf(part).every((corner) => holds(box, corner)));
