// The comments that are pinned on a document, and what became of them.

import { post } from "../data.js";
import { h } from "../dom.js";
import { attempt } from "../notices.js";
import { empty, facts, loaded, stepper, when } from "../parts.js";
import { adjust, route } from "../route.js";
import { commentsOn } from "../stage/pins.js";

export function comments({ doc }) {
  const row = ({ number, text, page, place, at, told, done, reply }) => {
    const isChosen = route().query.comment === `${number}`;
    const decide = (choice) => () =>
      attempt(async () => void (await post(`documents/${doc}/comments/${number}`, { choice })));
    const state = done ? "Done" : told ? "The agent has it" : "Waiting for the agent";
    return h(
      "li.comment",
      { key: number, class: [done && "done", isChosen && "chosen"].filter(Boolean).join(" ") },
      h(
        "button.words",
        {
          "aria-pressed": isChosen,
          onclick: () => adjust(isChosen ? { comment: null } : { comment: number, id: page }),
        },
        h("span.pin", { class: done && "done" }, number),
        h("span", h("p", text), reply && h("p.reply", reply), facts(place.layer ?? place.page, state, when(at))),
      ),
      done
        ? stepper(`Reopen number ${number}`, "back", true, decide("open"))
        : stepper(`Mark number ${number} done`, "check", true, decide("done")),
      stepper(`Delete number ${number}`, "bin", true, decide("delete")),
    );
  };
  const advice = h(
    "p",
    "Choose Comment under the design, then click a layer or a spot. Ask your chat to go on, and the agent reads them.",
  );
  const list = ({ items }) =>
    items.length
      ? h("ol", items.toSorted((one, other) => one.done - other.done).map(row))
      : empty("No comments yet", advice);
  return { panel: loaded(commentsOn(doc), list) };
}
