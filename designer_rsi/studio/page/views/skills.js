// The bank.

import { address, use } from "../data.js";
import { h } from "../dom.js";
import { counted } from "../format.js";
import { icon } from "../icons.js";
import { badge, command, empty, facts, heading, loaded, noMatch, pager, searchBox, when } from "../parts.js";
import { route, setting } from "../route.js";

const LIMIT = 40;
export const AUTHORS = { seed: "Built in", person: "By a person", sidecar: "Learned" };

export const skillBadges = ({ head, pinned, broken }) => [
  pinned && badge("accent", icon("pin"), "Pinned"),
  head?.retired && badge("plain", "Retired"),
  broken && badge("error", "Broken file"),
];

const row = (skill) =>
  h(
    "li",
    { key: skill.name },
    h(
      "a.entry",
      { href: `#/skills/${encodeURIComponent(skill.name)}` },
      h("div", h("h2", skill.name), skillBadges(skill)),
      h("p.description", skill.broken ?? skill.description),
      skill.head && facts(`v${skill.head.number}`, AUTHORS[skill.head.author], when(skill.head.created)),
    ),
  );

export function skillsView() {
  const { search } = route().query;
  const listed = use("skills", address("skills", { search, offset: setting("offset"), limit: LIMIT }), "learning");
  const count = listed.data?.total ? `${counted(listed.data.total, "skill")}. ` : "";
  return h(
    "div.page",
    heading("Skills", h("p.lede", `${count}The agent is given those that fit each brief.`), searchBox("Search skills")),
    loaded(listed, ({ items, total }) => {
      if (total) return [h("ul.rows", { "data-arrows": true }, items.map(row)), pager("skills", total, LIMIT)];
      return search
        ? noMatch()
        : empty(
            "The bank is empty",
            h("p", "Skills are learned from your designs. You can also bring your own:"),
            command("designer-rsi skills import FOLDER"),
          );
    }),
  );
}
