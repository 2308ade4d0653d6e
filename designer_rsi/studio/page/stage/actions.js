// What can be done to the selection, by mouse, key or field alike.

import { tell } from "../notices.js";
import { edit } from "./edits.js";
import { MIDDLE, boundsOf, holds, inBox, isMirrored, minus, shift } from "./geometry.js";
import { carry, editable, idsOf, isStacked, select, siblingsOf } from "./state.js";

const each = (parts, tool, args) => parts.map((part) => [tool, { layer: part.id, ...args }]);
const holding = (parts, at) => ({ holds: parts.map((part) => ({ layer: part.id, at })) });

export function move(parts, [dx, dy], series) {
  const join = (calls) => calls.map(([tool, args]) => [tool, { ...args, dx: args.dx + dx, dy: args.dy + dy }]);
  carry(parts, shift([dx, dy]));
  edit(each(parts, "move_layer", { dx, dy }), { series, join });
}

/** In a stack or a grid, a part can only change places. */
export function nudge(step) {
  const parts = editable();
  if (parts.some(isStacked)) restack(step[0] + step[1] > 0 ? "forward" : "backward");
  else if (parts.length) move(parts, step, `nudge ${idsOf(parts)}`);
}

/** Takes the place of the sibling that is nearest to a point. False if that is its own place. */
export function swapPlaces(part, point) {
  const row = siblingsOf(part).filter(isStacked),
    distance = (one) => Math.hypot(...minus(inBox(boundsOf(one), MIDDLE), point));
  const [nearest] = row.toSorted((one, other) => distance(one) - distance(other));
  if (nearest === part || holds(boundsOf(part), point))
    return tell("Its stack keeps it there. Drag it past a neighbour, or free it from the stack.");
  edit(each([part], "reorder_layer", { [row.indexOf(nearest) > row.indexOf(part) ? "above" : "below"]: nearest.id }));
  return true;
}

export const scale = (parts, factor, still = MIDDLE) =>
  edit(each(parts, "scale_layer", { factor }), holding(parts, still));
export const resize = (part, sides, still) => edit(each([part], "resize_layer", sides), holding([part], still));

/** By degrees clockwise as it is seen, which is the other way inside something mirrored. */
export function turn(part, degrees) {
  const angle = part.parent && isMirrored(part.parent.matrix) ? -degrees : degrees;
  edit(each([part], "rotate_layer", { angle, relative: true }), holding([part], MIDDLE));
}

/** Several keep their order among themselves. */
export function restack(to) {
  const parts = editable().sort((one, other) => siblingsOf(one).indexOf(one) - siblingsOf(other).indexOf(other));
  if (parts.length) edit(each(to === "forward" || to === "back" ? parts.reverse() : parts, "reorder_layer", { to }));
}

export function remove() {
  const layers = idsOf(editable());
  if (!layers.length) return;
  edit([["delete_layers", { layers }]]);
  select([]);
}

export const apply = (tool, args) => edit(each(editable(), tool, args));
export const recolor = (old, next) => edit([["replace_color", { old, new: next, layers: idsOf(editable()) }]]);
export const rewind = (tool) => edit([[tool, {}]]);
