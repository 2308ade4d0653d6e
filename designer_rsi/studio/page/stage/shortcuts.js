// The stage's keys. Undo works anywhere in the view; the rest need the focus on the design or in the layers.

import { nudge, remove, restack, rewind, scale, turn } from "./actions.js";
import { isWrapper, things } from "./picking.js";
import { pinByKey } from "./pins.js";
import { cancelDrag, isPressed } from "./pointer.js";
import { change, editable, isLatest, select, selection, siblingsOf, stage, surface } from "./state.js";
import { startTyping } from "./typing.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const GROWTH = 1.05;
const reachable = (parts) => parts.filter((part) => !part.hidden && !part.locked).reverse();

function goIn() {
  const [part] = selection();
  if (part?.type === "text") return isLatest() && startTyping(part);
  const [first] = reachable(part ? part.children : things());
  if (first) select([first]);
}

function goOut() {
  const outer = selection()[0]?.parent;
  if (stage.isPinning) change({ isPinning: false });
  else select(outer && !isWrapper(outer) ? [outer] : []);
}

/** Past the last one, Tab leaves the design as usual. */
function step(by) {
  const [part] = selection(),
    outermost = things();
  const row = part ? reachable(outermost.includes(part) ? outermost : siblingsOf(part)) : [];
  const next = row[row.indexOf(part) + by];
  if (next) select([next]);
  return Boolean(next);
}

const growing = (factor) => () => editable().length && scale(editable(), factor);
const turning = (degrees) => () => editable().forEach((part) => turn(part, degrees));
const KEYS = new Map([
  ["Delete", remove],
  ["Backspace", remove],
  ["Escape", goOut],
  ["]", () => restack("forward")],
  ["[", () => restack("backward")],
  ["}", () => restack("front")],
  ["{", () => restack("back")],
  ["+", growing(GROWTH)],
  ["=", growing(GROWTH)],
  ["-", growing(1 / GROWTH)],
  [".", turning(1)],
  [",", turning(-1)],
  [">", turning(15)],
  ["<", turning(-15)],
  ["c", pinByKey],
]);

/** False if the key is not the stage's. */
function act(event) {
  const { key, target, shiftKey } = event,
    isOnDesign = target === surface(),
    mayNudge = target.closest(".stage, .properties") && !target.closest("[data-arrows]");
  if (isPressed()) return key === "Escape" && cancelDrag();
  if (stage.typing) return key.length === 1 && !event.ctrlKey && !event.metaKey && (stage.typing.early += key);
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    const tool = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
    if (tool && isLatest()) rewind(tool);
    else if (key === "a" && isOnDesign) select(things());
    else return false;
  } else if (isOnDesign && key === "Tab") return step(shiftKey ? -1 : 1);
  else if (isOnDesign && key === "Enter") shiftKey ? select([selection()[0]?.parent].filter(Boolean)) : goIn();
  else if (mayNudge && key in ARROWS && editable().length) nudge(ARROWS[key].map((way) => way * (shiftKey ? 10 : 1)));
  else if (KEYS.has(key) && target.closest(".stage, .layers, .properties")) KEYS.get(key)();
  else return false;
  return true;
}

export function onStageKey(event) {
  const isWriting = event.target.matches("textarea, select, input:not([type=color], [type=file])");
  if (!surface() || isWriting || !act(event)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}
