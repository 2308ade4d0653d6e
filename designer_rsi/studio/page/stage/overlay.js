// Outlines, handles and guides over the picture.

import { h } from "../dom.js";
import { CORNERS, MIDDLE, boundsOf, cornersOf, inBox, minus, plus, pointOf, sizeOf } from "./geometry.js";
import { isWrapper } from "./picking.js";
import { editable, placedAt, selection, stage, zoom } from "./state.js";

const ROOMY = 28, // screen pixels that a side needs for a handle in its middle
  STALK = 26;
const CURSORS = ["ew", "nwse", "ns", "nesw"];
const SIDES = { x: [0, 1].map((share) => [share, 0.5]), y: [0, 1].map((share) => [0.5, share]) };

const polygon = (kind, points) => h("polygon", { class: kind, points: points.join(" ") });

/** A group only scales, and the height of text follows from its words. */
function handlesOf(part) {
  const [wide, tall] = sizeOf(part).map((length) => length * zoom());
  if (!wide || !tall) return part.type === "group" ? [] : wide ? SIDES.x : SIDES.y;
  if (Math.max(wide, tall) < ROOMY) return [[1, 1]];
  if (part.type === "group") return CORNERS;
  if (part.type === "text")
    return tall < ROOMY
      ? [
          [0, 0],
          [0, 1],
          [1, 0.5],
        ]
      : [...CORNERS, ...SIDES.x];
  if (tall < ROOMY / 2) return SIDES.x;
  if (wide < ROOMY / 2) return SIDES.y;
  return [...CORNERS, ...(tall >= ROOMY ? SIDES.x : []), ...(wide >= ROOMY ? SIDES.y : [])];
}

function handles(part) {
  const { a, b, c, d } = part.matrix,
    down = [c, d].map((length) => length / Math.hypot(c, d));
  const across = [a, b].map((length) => length / Math.hypot(a, b));
  const handle = (unit) => {
    const [u, v] = minus(unit, MIDDLE),
      eighth = Math.round(Math.atan2(across[1] * u + down[1] * v, across[0] * u + down[0] * v) / (Math.PI / 4));
    return h("div.handle", {
      ...placedAt(pointOf(part, unit)),
      class: !u ? "wide" : !v && "tall",
      "data-handle": JSON.stringify(unit),
      "--cursor": `${CURSORS[(eighth + 8) % 4]}-resize`,
      "--angle": `${Math.atan2(b, a)}rad`,
    });
  };
  const stalk = down.map((length) => (-length * STALK) / zoom());
  return [
    handlesOf(part).map(handle),
    h("div.handle.turn", { ...placedAt(plus(pointOf(part, [0.5, 0]), stalk)), "data-handle": "turn", title: "Rotate" }),
  ];
}

export function overlay() {
  const { gesture, hover, typing, draft, isPinning, document } = stage,
    { width, height } = document.page;
  const asDragged = (part) => ({ ...part, matrix: gesture?.matrix?.multiply(part.matrix) ?? part.matrix });
  const chosen = typing ? [] : selection(),
    shown = chosen.map(asDragged);
  const outer = chosen[0]?.parent,
    hasHandles = chosen.length === 1 && editable().length === 1 && !gesture && !isPinning && !draft;
  const lit = draft?.part ?? hover;
  return h(
    "div.overlay",
    { "aria-hidden": true },
    h(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none" },
      outer && !gesture && !isWrapper(outer) && polygon("outer", cornersOf(outer)),
      lit && !chosen.includes(lit) && polygon("hover", cornersOf(lit)),
      shown.map((part) => [polygon("halo", cornersOf(part)), polygon("chosen", cornersOf(part))]),
      gesture?.guides?.map((ends) => polygon("guide", ends)),
      gesture?.lasso &&
        polygon(
          "lasso",
          CORNERS.map((unit) => inBox(gesture.lasso, unit)),
        ),
    ),
    hasHandles && handles(chosen[0]),
    gesture?.label && shown[0] && h("span.measure", placedAt(inBox(boundsOf(...shown), [0.5, 1])), gesture.label),
  );
}
