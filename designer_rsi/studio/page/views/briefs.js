// What a document was asked to be, now and earlier, and what was said of the results.

import { address, use } from "../data.js";
import { h } from "../dom.js";
import { number, sentence } from "../format.js";
import { icon } from "../icons.js";
import { badge, empty, facts, pager, when } from "../parts.js";
import { setting } from "../route.js";

const LIMIT = 10;
const NOT_EVIDENCE = {
  underspecified: "the brief says too little",
  abandoned: "the work was abandoned",
  conversion: "it is only a conversion",
};

function grade({ grade, private: isPrivate }) {
  if (isPrivate) return h("p.muted", "Private work is never sent out or graded.");
  if (!grade) return h("p.muted", "Not graded yet. The next round of learning will do that.");
  if (grade.kind !== "replayable") return h("p.muted", `Not learned from: ${NOT_EVIDENCE[grade.kind]}.`);
  return [
    h(
      "p",
      badge(grade.passed ? "good" : "error", grade.passed ? "Passed" : "Failed"),
      grade.by === "user" ? " by your word" : ` with a score of ${number(grade.score, 2)}`,
    ),
    h(
      "ul.unmet",
      grade.shortfalls.map(({ requirement }) => h("li", sentence(requirement))),
    ),
  ];
}

function said({ kind, comment, source, at, withdrawn }) {
  const thumb = withdrawn ? "Thumb taken back" : comment && (kind === "good" ? "Thumbs up" : "Thumbs down");
  return h(
    "li",
    icon(withdrawn ? "back" : kind),
    h(
      "div",
      h("p", comment || (kind === "good" ? "Good" : "Not good enough")),
      facts(source === "studio" ? "You" : "Relayed by the chat", thumb, when(at)),
    ),
  );
}

const comments = ({ feedback }) => feedback.length > 0 && h("ul.said", feedback.map(said));

const current = (episode) => [
  h("blockquote", episode.brief),
  h("h2", "Skills given"),
  episode.skills.length
    ? h(
        "ul.chips",
        episode.skills.map((name) => h("li", h("a", { href: `#/skills/${name}` }, name))),
      )
    : h("p.muted", "None fitted this brief."),
  h("h2", "Grade"),
  h("div", grade(episode)),
  episode.feedback.length > 0 && h("h2", "Feedback"),
  comments(episode),
];

const earlier = (episode) =>
  h("li", { key: episode.id }, h("blockquote", episode.brief), facts(when(episode.started)), comments(episode));

export function briefs({ doc, episode }) {
  const url = address(`documents/${doc}/briefs`, { offset: setting("from"), limit: LIMIT });
  const { items, total } = use(`briefs ${doc}`, url, "documents").data ?? {};
  const advice = h("p", "Ask your chat client for a change to this design, and that request becomes its brief.");
  const panel = h(
    "div.about",
    h("div", episode ? current(episode) : empty("No brief is logged", advice)),
    total > 0 && [
      h("h2", "Earlier briefs"),
      h("ol.briefs", items.map(earlier)),
      pager("briefs", total, LIMIT, "from"),
    ],
  );
  return { panel };
}
