// Comments on the picture, and the field for a new one.

import { post, use } from "../data.js";
import { h, reveal } from "../dom.js";
import { attempt } from "../notices.js";
import { adjust, route } from "../route.js";
import { MIDDLE, pointOf, through } from "./geometry.js";
import { change, placedAt, selection, stage, surface } from "./state.js";

export const commentsOn = (doc) => use(`comments ${doc}`, `documents/${doc}/comments`, "documents");

export function startPin(spot, part) {
  const local = part && through(part.matrix.inverse(), spot);
  const within = [0, 1].map((axis) => (part && (local[axis] - part.box[axis]) / part.box[axis + 2]) || 0);
  const { revision, page } = stage.document;
  const where = { revision, page: page.number, spot, within: within.map((share) => Math.min(1, Math.max(0, share))) };
  change({ isPinning: false, hover: null, draft: { where, part, text: stage.draft?.text ?? "" } });
}

/** From the keyboard there is no spot to point at, so the comment goes on the selection or the middle of the page. */
export function pinByKey() {
  const [part] = selection(),
    { width, height } = stage.document.page;
  startPin(part ? pointOf(part, MIDDLE) : [width / 2, height / 2], part);
}

function closeDraft() {
  change({ draft: null });
  surface().focus();
}

function composer(draft) {
  const { where, part } = draft,
    { doc, page } = stage.document;
  const onsubmit = (event) => {
    event.preventDefault();
    if (draft.isSending) return;
    draft.isSending = true;
    attempt(async () => {
      const sent = post(`documents/${doc}/comments`, { ...where, layers: part?.id ?? "", comment: draft.text });
      await sent.finally(() => (draft.isSending = false));
      closeDraft();
      return "Pinned. The agent is told with its next step on this design.";
    });
  };
  const onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") closeDraft();
    else if (event.key === "Enter" && !event.shiftKey) onsubmit(event);
  };
  const after = (field) => {
    if (!draft.hasBegun) queueMicrotask(() => field.focus({ preventScroll: true }));
    draft.hasBegun = true;
  };
  const sides = `${where.spot[0] > page.width / 2 ? "leftward" : ""} ${where.spot[1] > page.height / 2 ? "upward" : ""}`;
  return [
    h("span.pin.new", placedAt(where.spot)),
    h(
      "form.composer",
      { ...placedAt(where.spot), class: sides, onsubmit },
      h("small.name", part ? `On ${part.name}` : "On this spot"),
      h("textarea", {
        "aria-label": "What should change here?",
        placeholder: "What should change here?",
        rows: 3,
        maxlength: 4000,
        value: draft.text,
        oninput: (event) => (draft.text = event.target.value),
        onkeydown,
        after,
      }),
      h(
        "div.actions",
        h("button.bare", { type: "button", onclick: closeDraft }, "Cancel"),
        h("button.button.primary", "Pin"),
      ),
    ),
  ];
}

/** A pin follows its layer. One that is done shows only while it is chosen in the list. */
export function pins() {
  const { doc, page } = stage.document,
    chosen = Number(route().query.comment);
  const pin = ({ number, text, layer, x, y, across, down, done }) => {
    const part = stage.parts.get(layer);
    const onclick = () => {
      adjust({ tab: "comments", comment: number });
      reveal(".comment.chosen");
    };
    const props = { key: number, title: text, class: done && "done", "aria-pressed": number === chosen, onclick };
    return h("button.pin", { ...props, ...placedAt(part ? pointOf(part, [across, down]) : [x, y]) }, number);
  };
  const shown = (commentsOn(doc).data?.items ?? []).filter((one) => !one.done || one.number === chosen);
  return h("div.pins", shown.filter((one) => one.page === page.id).map(pin), stage.draft && composer(stage.draft));
}
