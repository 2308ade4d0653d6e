// What the critics keep noticing, and what the next round would do or waits for.

import { use } from "../data.js";
import { h } from "../dom.js";
import { counted, sentence } from "../format.js";

const SHOWN = 5;

export const weaknesses = (noticed) =>
  noticed.length > 0 &&
  h(
    "ul.noticed",
    noticed
      .slice(0, SHOWN)
      .map(({ weakness, designs }) => h("li", h("b", counted(designs, "design")), sentence(weakness))),
  );

export function outlook() {
  const { noticed, due, waits } = use("outlook", "outlook", "learning").data ?? {};
  if (!noticed) return null;
  const next = [
    ...due.slice(0, SHOWN).map((one) => `A change to ${one.target} is due, from ${counted(one.designs, "design")}.`),
    ...waits.map((wait) => `${sentence(wait)}.`),
  ];
  return h(
    "div.outlook",
    noticed.length > 0 && h("section", h("h2", "Noticed in work with today’s skills"), weaknesses(noticed)),
    h(
      "section",
      h("h2", "What comes next"),
      next.map((line) => h("p", line)),
    ),
  );
}
