// The drags. Each takes the pointer's place and keys, and gives the `matrix` to show and what to do on letting go.

import { number } from "../format.js";
import { move, resize, scale, swapPlaces, turn } from "./actions.js";
import { MIDDLE, about, around, boundsOf, inBox, isUpright, minus, plus, pointOf } from "./geometry.js";
import { shift, sizeOf, through } from "./geometry.js";
import { inside } from "./picking.js";
import { guide, snap, targetsFor } from "./snapping.js";
import { carry, isStacked, select, selection } from "./state.js";

const LEAST = 2; // the shortest side, in the page's units
const isFree = (keys) => keys.ctrlKey || keys.metaKey;

export function moving(parts, start) {
  const bounds = boundsOf(...parts),
    targets = targetsFor(parts);
  return (point, keys) => {
    const step = minus(point, start).map(Math.round);
    const stacked = parts.find(isStacked);
    if (stacked)
      return { matrix: shift(step), finish: () => swapPlaces(stacked, plus(pointOf(stacked, MIDDLE), step)) };
    const axes = keys.shiftKey ? [Math.abs(step[0]) >= Math.abs(step[1]) ? 0 : 1] : [0, 1];
    if (keys.shiftKey) step[1 - axes[0]] = 0;
    const box = () => [...plus(bounds, step), bounds[2], bounds[3]];
    const snaps = isFree(keys) ? [] : axes.flatMap((axis) => snap(box(), targets, axis) ?? []);
    for (const one of snaps) step[one.axis] += one.step;
    return {
      matrix: shift(step),
      guides: snaps.map((one) => guide(one, box())),
      label: `${number(box()[0])}, ${number(box()[1])}`,
      finish: () => step.some((length) => Math.abs(length) > 1e-6) && (move(parts, step), true),
    };
  };
}

/** A corner scales the part with its type and strokes. A side changes its box, so text rewraps and a picture recrops. */
export function resizing(part, handle, start) {
  const still = handle.map((share) => 1 - share),
    size = sizeOf(part),
    targets = targetsFor([part]);
  const axes = [0, 1].filter((axis) => handle[axis] !== 0.5),
    origin = inBox(part.box, still),
    arm = minus(inBox(part.box, handle), origin);
  return (point, keys) => {
    const reached = plus(pointOf(part, handle), minus(point, start));
    const mayStick = isUpright(part.matrix) && !isFree(keys);
    const isEven = axes.length === 2 && !(keys.shiftKey && !["group", "text"].includes(part.type));
    const found = mayStick ? axes.flatMap((axis) => snap([...reached, 0, 0], targets, axis) ?? []) : [];
    const snaps = isEven ? found.slice(0, 1) : found;
    for (const one of snaps) reached[one.axis] += one.step;
    const pulled = minus(through(part.matrix.inverse(), reached), origin);
    const along = (axis) => Math.max(LEAST / size[axis], pulled[axis] / arm[axis]);
    const diagonal = (pulled[0] * arm[0] + pulled[1] * arm[1]) / (arm[0] ** 2 + arm[1] ** 2);
    const even = snaps.length ? along(snaps[0].axis) : Math.max(LEAST / Math.min(...size), diagonal);
    const factors = [0, 1].map((axis) => (isEven ? even : axes.includes(axis) ? along(axis) : 1));
    const stretch = about(origin, new DOMMatrix().scale(...factors));
    const matrix = part.matrix.multiply(stretch).multiply(part.matrix.inverse());
    const sides = Object.fromEntries(axes.map((axis) => [["width", "height"][axis], size[axis] * factors[axis]]));
    const box = boundsOf({ box: part.box, matrix: part.matrix.multiply(stretch) });
    return {
      matrix,
      isOutline: !isEven && part.type !== "shape",
      guides: snaps.map((one) => guide(one, box)),
      label: size.map((length, axis) => number(length * factors[axis])).join(" × "),
      finish: () => {
        carry([part], matrix);
        if (isEven) scale([part], even, still);
        else resize(part, sides, still);
        return true;
      },
    };
  };
}

/** It sticks at each eighth of a turn, and with Shift goes in steps of 15°. */
export function turning(part, start) {
  const middle = pointOf(part, MIDDLE),
    degrees = ([x, y]) => (Math.atan2(y, x) * 180) / Math.PI;
  const was = degrees([part.matrix.a, part.matrix.b]);
  return (point, keys) => {
    const free = was + degrees(minus(point, middle)) - degrees(minus(start, middle));
    const nearest = (step) => Math.round(free / step) * step;
    const angle = nearest(keys.shiftKey ? 15 : !isFree(keys) && Math.abs(nearest(45) - free) < 3 ? 45 : 1);
    const matrix = about(middle, new DOMMatrix().rotate(angle - was));
    const finish = () => {
      carry([part], matrix);
      turn(part, angle - was);
      return true;
    };
    return { matrix, label: `${((angle + 540) % 360) - 180}°`, finish };
  };
}

export function lassoing(start) {
  return (point, keys) => {
    const lasso = around([start, point]);
    return { lasso, finish: () => select([...new Set([...(keys.shiftKey ? selection() : []), ...inside(lasso)])]) };
  };
}
