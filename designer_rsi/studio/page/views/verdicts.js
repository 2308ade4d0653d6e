// Every proposed change to the bank, and what became of it.

import { address, use } from "../data.js";
import { h } from "../dom.js";
import { sentence } from "../format.js";
import { badge, choices, command, empty, facts, heading, loaded, pager, when } from "../parts.js";
import { route, setting } from "../route.js";

const LIMIT = 30;
const FILTERS = [
  ["", "All"],
  ["undecided", "To decide"],
  ["shipped", "Shipped"],
  ["refused", "Refused"],
];
const STATUSES = {
  open: ["accent", "Undecided"],
  waiting: ["warning", "Waiting for evidence"],
  held: ["accent", "Held for you"],
  shipped: ["good", "Shipped"],
  refused: ["error", "Refused"],
  "rolled back": ["error", "Rolled back"],
};
export const KINDS = {
  widen: "New skill",
  edit: "Edit",
  describe: "New description",
  rewrite: "Rewrite",
  merge: "Merge",
  retire: "Retirement",
  suggestion: "Suggestion",
};

export const statusBadge = ({ status }) => badge(...STATUSES[status]);
export const subject = ({ skills, target }) => skills.join(", ") || target;

const row = (proposal) =>
  h(
    "li",
    { key: proposal.id },
    h(
      "a.entry",
      { href: `#/verdicts/${proposal.id}` },
      h("div", h("h2", subject(proposal)), statusBadge(proposal)),
      h("p.description", sentence(proposal.verdict || proposal.cause)),
      facts(
        `${KINDS[proposal.kind]} no. ${proposal.id}`,
        proposal.round > 0 && `Round ${proposal.round}`,
        when(proposal.created),
      ),
    ),
  );

export function verdictsView() {
  const [choice] = FILTERS.find(([value]) => value === route().query.choice) ?? FILTERS[0];
  const listed = use("verdicts", address("proposals", { choice, offset: setting("offset"), limit: LIMIT }), "learning");
  return h(
    "div.page",
    heading(
      "Verdicts",
      h("p.lede", "A change to a skill ships if blind judges prefer its designs or it repairs a failure, and it breaks no success. You can also approve one."),
      choices("Filter", "choice", choice, FILTERS, { offset: null }),
    ),
    loaded(listed, ({ items, total }) => {
      if (total) return [h("ul.rows", { "data-arrows": true }, items.map(row)), pager("verdicts", total, LIMIT)];
      if (choice) return empty("None of these", h("p", "Choose All to see the others."));
      return empty(
        "Nothing has been proposed yet",
        h("p", "Make some designs and give them a thumbs up or down. Then see what a round of learning would cost:"),
        command("designer-rsi evolve run --dry-run"),
      );
    }),
  );
}
