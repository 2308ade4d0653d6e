// One proposal: its change, each brief done before and after it, and the work that prompted it.

import { address, post, use } from "../data.js";
import { h } from "../dom.js";
import { dollars, number, sentence } from "../format.js";
import { icon } from "../icons.js";
import { confirmThen } from "../notices.js";
import { badge, crumb, facts, heading, loaded, pager, when } from "../parts.js";
import { picture } from "../pictures.js";
import { setting } from "../route.js";
import { diff } from "./prose.js";
import { weaknesses } from "./outlook.js";
import { KINDS, statusBadge, subject } from "./verdicts.js";

const LIMIT = 12;
const TONES = { won: "good", repaired: "good", lost: "error", broken: "error" };

function decisions(proposal) {
  const isUndecided = ["open", "waiting", "held"].includes(proposal.status);
  const decide = (choice, detail) => () =>
    confirmThen(`${sentence(choice)} this change to ${subject(proposal)}?`, detail, sentence(choice), async () => {
      const { status } = await post(`proposals/${proposal.id}/decision`, { choice });
      return `Proposal ${proposal.id} is ${status}`;
    });
  return [
    isUndecided &&
      h(
        "button.button",
        { onclick: decide("reject", "The skill stays as it is, and the proposal stays on record.") },
        icon("cross"),
        "Reject",
      ),
    isUndecided && proposal.pinned.map((name) => badge("warning", `Unpin ${name} to approve`)),
    (isUndecided || (proposal.status === "refused" && proposal.kind === "suggestion")) &&
      !proposal.pinned.length &&
      h(
        "button.button.primary",
        {
          onclick: decide(
            "approve",
            "It goes into service at once, with no further test. You can roll it back from the skill’s page.",
          ),
        },
        icon("check"),
        "Approve",
      ),
  ];
}

function pair(proposal, one) {
  const arm = (choice) =>
    h(
      "figure",
      h(
        "div.mount",
        one[choice].pictured
          ? picture(
              address(`api/proposals/${proposal.id}/picture`, { case: one.case, choice }),
              `The design ${choice} the change`,
            )
          : h("p.muted", "No design was made"),
      ),
      h(
        "figcaption",
        sentence(choice),
        h(
          "span",
          { class: one[choice].passed ? "passed" : "failed" },
          icon(one[choice].passed ? "check" : "cross"),
          one[choice].passed ? "Passed" : "Failed",
        ),
      ),
    );
  return h(
    "li.pair",
    { key: one.case },
    arm("before"),
    arm("after"),
    h(
      "div",
      h(
        "p",
        { title: one.brief },
        badge(TONES[one.result] ?? "plain", sentence(one.result)),
        " ",
        one.brief || "This brief is no longer logged.",
      ),
      one.reasons.map((reason) => h("blockquote.reason", reason)),
    ),
  );
}

function evidence(proposal) {
  const { counts, pairs, effort } = proposal;
  if (!pairs.total)
    return h("p.muted", "No brief has been replayed with and without this change, so there are no pictures.");
  const isDuelled = counts.won + counts.lost + counts.split > 0;
  const results = isDuelled
    ? [
        ["Won", `${counts.won} of ${pairs.total}`],
        ["Lost", number(counts.lost)],
        ["Split", number(counts.split)],
      ]
    : [
        ["Repaired", number(counts.repaired)],
        ["Broken", number(counts.broken)],
        ["Passed with the change", `${counts.passed} of ${counts.tried}`],
      ];
  const figures = [
    ...results,
    effort && ["Tokens for a design", `× ${number(effort, 1)}`],
    ["Rollouts", number(proposal.rollouts)],
    proposal.dollars > 0 ? ["Cost", dollars(proposal.dollars)] : ["Tokens", number(proposal.tokens)],
  ];
  return [
    h(
      "dl.figures",
      figures.filter(Boolean).map(([label, value]) => h("div", h("dt", label), h("dd", value))),
    ),
    h(
      "ul.pairs",
      pairs.items.map((one) => pair(proposal, one)),
    ),
    pager("pairs", pairs.total, LIMIT),
    h(
      "p.footnote",
      isDuelled
        ? "Two judges saw each pair blind, in opposite orders, and a win needs both. If only one design is sound, it wins."
        : "Each pair is a brief’s first run without and with the change. A past success that still passes is not run without it, so it has no pair.",
    ),
  ];
}

function source({ episode, doc, revision, brief, unmet, weaknesses: seen, feedback }) {
  const notes = [
    ...unmet.map((requirement) => `Unmet: ${requirement}`),
    ...feedback.filter(({ comment }) => comment).map(({ comment }) => `You said: ${comment}`),
    ...seen.map((weakness) => weakness.seen),
  ];
  return h(
    "li.source",
    { key: episode },
    h(
      "a.mount",
      { href: `#/documents/${doc}?revision=${revision}` },
      picture(`api/documents/${doc}/${revision}/pages/1/picture?size=480`, brief),
    ),
    h(
      "div",
      h("p", { title: brief }, brief),
      h(
        "ul",
        notes.map((note) => h("li", note)),
      ),
    ),
  );
}

const prompted = ({ noticed, prompted_by: work }) =>
  work.length > 0 &&
  h("section.part", h("h2", "The work that prompted it"), weaknesses(noticed), h("ul.sources", work.map(source)));

export function verdictView(id) {
  const slot = use(
    `verdict ${id}`,
    address(`proposals/${id}`, { offset: setting("offset"), limit: LIMIT }),
    "learning",
  );
  return h(
    "div.page",
    crumb("#/verdicts", "Verdicts"),
    loaded(slot, (proposal) => [
      heading(
        subject(proposal),
        [
          h("p.lede", statusBadge(proposal), " ", sentence(proposal.verdict)),
          facts(
            `${KINDS[proposal.kind]} no. ${proposal.id}`,
            proposal.round > 0 && `Round ${proposal.round}`,
            when(proposal.created),
          ),
        ],
        proposal.known.map((name) => h("a.button", { href: `#/skills/${name}` }, `Open ${name}`)),
        decisions(proposal),
      ),
      h("section.part", h("h2", "The change"), h("p.cause", sentence(proposal.cause)), proposal.diffs.map(diff)),
      h("section.part", h("h2", "Before and after"), evidence(proposal)),
      prompted(proposal),
    ]),
  );
}
