// The pointer on the stage: hovering, choosing, and starting and ending drags.

import { lassoing, moving, resizing, turning } from "./gestures.js";
import { holds, through } from "./geometry.js";
import { deeper, isBackdrop, leafAt, pick } from "./picking.js";
import { startPin } from "./pins.js";
import { lift } from "./plates.js";
import { chainOf, change, editable, isLatest, onPage, select, selection, stage } from "./state.js";
import { finishTyping, startTyping } from "./typing.js";

const DRAG_PIXELS = 3;
const OWN_CONTROLS = ".count, .pin, .composer, textarea";
let press = null;

const wantsLeaf = (event) => event.ctrlKey || event.metaKey;

/** The selected part that a press would drag. A sparse group can be taken by its gaps. */
function grabbed(leaf, point) {
  const isGap = (part) => (!leaf || isBackdrop(leaf)) && holds(part.box, through(part.matrix.inverse(), point));
  return selection().find((part) => chainOf(leaf).includes(part) || isGap(part));
}

/** What a press does if it turns into a drag, and what if it stays a click. */
function meaning(event, point) {
  const handle = event.target.dataset.handle,
    [only] = editable();
  if (handle) return { drag: handle === "turn" ? turning(only, point) : resizing(only, JSON.parse(handle), point) };
  const leaf = leafAt(point),
    held = grabbed(leaf, point);
  const wanted = leaf && (wantsLeaf(event) ? leaf : pick(leaf));
  const drag = () => editable().length > 0 && moving(editable(), point);
  if (held) {
    const others = selection().filter((part) => part !== held),
      isOnIt = chainOf(leaf).includes(held);
    const next = !isOnIt || wantsLeaf(event) ? wanted : others.length ? held : deeper(held, leaf);
    return { drag: drag(), click: () => select(event.shiftKey ? others : next ? [next] : []) };
  }
  const choose = () => select([...(event.shiftKey ? selection() : []), ...(wanted ? [wanted] : [])]);
  if (!wanted || isBackdrop(wanted)) return { drag: lassoing(point), isLasso: true, click: choose };
  choose();
  return { drag: drag() };
}

function onpointerdown(event) {
  const { target, currentTarget: mount } = event;
  const isOnScrollbar = target === mount && (event.offsetX > mount.clientWidth || event.offsetY > mount.clientHeight);
  if (event.button || !event.isPrimary || isOnScrollbar || target.closest(OWN_CONTROLS) || !stage.scene) return;
  document.activeElement.blur(); // a field that is being filled in applies to the selection as it was
  finishTyping();
  const point = onPage(event);
  if (stage.isPinning) {
    const leaf = leafAt(point),
      part = leaf && (grabbed(leaf, point) ?? pick(leaf));
    event.preventDefault(); // or the stage would take the focus from the comment's field
    return startPin(point, part && !isBackdrop(part) ? part : null);
  }
  press = { ...meaning(event, point), x: event.clientX, y: event.clientY };
  if (press.drag && !press.isLasso && !stage.lifted) press.lifted = lift(editable()); // ready by the time it moves
  mount.setPointerCapture(event.pointerId);
}

function onpointermove(event) {
  if (!press) {
    const isOnDesign = stage.scene && !stage.typing && !event.target.closest(`${OWN_CONTROLS}, .handle`);
    const leaf = isOnDesign && leafAt(onPage(event)),
      part = leaf && (wantsLeaf(event) ? leaf : pick(leaf));
    const hover = part && !isBackdrop(part) ? part : null;
    return hover !== stage.hover && change({ hover });
  }
  if (!press.drag || (!stage.gesture && Math.hypot(event.clientX - press.x, event.clientY - press.y) < DRAG_PIXELS))
    return;
  const gesture = press.drag(onPage(event), event);
  if (gesture.matrix) {
    press.lifted ??= lift(editable());
    press.lifted.matrix = gesture.isOutline ? null : gesture.matrix;
  }
  change({ gesture, hover: null });
}

function onpointerup() {
  if (!press) return;
  const { click, lifted } = press,
    { gesture } = stage;
  press = stage.gesture = null;
  const isEdit = gesture ? gesture.finish() === true : (click?.(), false);
  change(isEdit || stage.lifted !== lifted ? {} : { lifted: null });
}

export function cancelDrag() {
  const wasPressed = Boolean(press);
  if (press) change({ gesture: null, lifted: null });
  press = null;
  return wasPressed;
}

function ondblclick(event) {
  const leaf = stage.scene && !event.target.closest(OWN_CONTROLS) && leafAt(onPage(event));
  if (leaf?.type !== "text" || !isLatest()) return;
  select([leaf]);
  startTyping(leaf);
}

export const isPressed = () => Boolean(press);
export const pointer = {
  onpointerdown,
  onpointermove,
  onpointerup,
  ondblclick,
  onpointercancel: cancelDrag,
  onpointerleave: () => stage.hover && change({ hover: null }),
};
