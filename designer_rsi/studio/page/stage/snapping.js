// Edges and middles snap to those of the page, its margins and the other things on it.

import { boundsOf } from "./geometry.js";
import { things } from "./picking.js";
import { chainOf, siblingsOf, stage, zoom } from "./state.js";

const REACH = 6, // screen pixels
  SMALLEST = 14,
  MOST = 40; // with more targets than this, everything would snap

/** The boxes that moving parts may snap to: the page first, then text, then the largest. */
export function targetsFor(moving) {
  const { width, height } = stage.document.page,
    rank = ({ part, box }) => (part.type === "text" ? 1e12 : 0) + box[2] * box[3];
  const others = [...new Set([...things(), ...moving.flatMap(siblingsOf), ...chainOf(moving[0].parent)])]
    .filter((part) => !part.hidden && !moving.includes(part))
    .filter((part) => part.type !== "group" || !moving.some((one) => chainOf(one).includes(part)))
    .map((part) => ({ part, box: boundsOf(part) }))
    .filter(({ box }) => Math.max(box[2], box[3]) * zoom() >= SMALLEST)
    .sort((one, other) => rank(other) - rank(one));
  return [[0, 0, width, height], stage.scene.margins, ...others.slice(0, MOST).map(({ box }) => box)];
}

const linesOf = (box, axis) => [0, 0.5, 1].map((share) => box[axis] + box[axis + 2] * share);

/** The least `step` along an axis that puts an edge of the box on an edge, or its middle on a middle. */
export function snap(box, targets, axis) {
  let best = null;
  for (const target of targets)
    linesOf(target, axis).forEach((at, which) =>
      linesOf(box, axis).forEach((own, ownWhich) => {
        const step = at - own,
          isLike = (which === 1) === (ownWhich === 1) || !box[axis + 2];
        if (isLike && Math.abs(step) < (best ? Math.abs(best.step) - 1e-6 : REACH / zoom()))
          best = { step, at, axis, target };
      }),
    );
  return best;
}

/** The line that shows a snap, from the moved box to its target. */
export function guide({ at, axis, target }, box) {
  const ends = [...linesOf(box, 1 - axis), ...linesOf(target, 1 - axis)];
  return [Math.min(...ends), Math.max(...ends)].map((along) => (axis ? [along, at] : [at, along]));
}
