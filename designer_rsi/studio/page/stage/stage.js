// The page's picture with all that lies over it, and the buttons that are not about the selection.

import { address, use } from "../data.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { stepper } from "../parts.js";
import { picture } from "../pictures.js";
import { rewind } from "./actions.js";
import { isSettled, revisionMade } from "./edits.js";
import { overlay } from "./overlay.js";
import { pinByKey, pins } from "./pins.js";
import { pictureSize, plates } from "./plates.js";
import { isPressed, pointer } from "./pointer.js";
import { adopt, change, isLatest, open, pageAddress, selection, stage } from "./state.js";
import { typingField } from "./typing.js";

/** Call first. An edit's answer names its revision, so the picture need not wait to hear of it by the pulse. */
export function onStage(card) {
  const head = Math.max(card.head, revisionMade(card.doc));
  open({ ...card, head, revision: card.revision === card.head ? head : card.revision });
  keepSceneFresh();
  return stage.document;
}

/** A new scene waits for the end of a drag, and for edits that it does not have yet. */
function keepSceneFresh() {
  const { doc, page } = stage.document,
    slot = use(`scene ${doc} ${page.id}`, pageAddress("scene"));
  const isCurrent = !stage.scene || (slot.answered === slot.url && !isPressed());
  if (slot.data && slot.data !== stage.scene && isCurrent && isSettled()) adopt(slot.data);
}

export function design(isZoomed, marks) {
  const { title, page, revision } = stage.document;
  const url = address(`api/${pageAddress("stage")}`, { size: pictureSize() });
  const chosen = selection().map((part) => part.name);
  return h(
    "div.mount",
    {
      class: [isZoomed && "zoomed", stage.isPinning && "pinning"].filter(Boolean).join(" "),
      tabindex: 0,
      role: "application",
      "aria-label": page.name,
      "aria-description": "Enter selects a layer, Tab the next, and the arrows move it",
      "aria-busy": !isSettled() || stage.scene?.revision !== revision,
      ...pointer,
    },
    h(
      "div.sheet",
      { key: page.id, "--ratio": page.width / page.height },
      picture(url, `${title}, page ${page.number}, revision ${revision}`, true),
      plates(),
      overlay(),
      typingField(),
      pins(),
      marks,
    ),
    h("span.unseen", { "aria-live": "polite" }, chosen.length > 0 && `Selected: ${chosen.join(", ")}`),
  );
}

export function stageButtons() {
  const { can_undo, can_redo } = (isLatest() && stage.scene) || {};
  const onclick = (event) => (event.detail ? change({ isPinning: !stage.isPinning }) : pinByKey());
  return [
    stepper("Undo", "back", Boolean(can_undo), () => rewind("undo")),
    stepper("Redo", "ahead", Boolean(can_redo), () => rewind("redo")),
    h("button.bare", { "aria-pressed": stage.isPinning, title: "Pin a comment (C)", onclick }, icon("say"), "Comment"),
  ];
}
