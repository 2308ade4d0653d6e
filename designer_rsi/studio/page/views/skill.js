// One skill: a version's text or its changes, the other versions, and what has been proposed for it.

import { address, post, use } from "../data.js";
import { h } from "../dom.js";
import { sentence } from "../format.js";
import { icon } from "../icons.js";
import { attempt, confirmThen } from "../notices.js";
import { badge, choices, crumb, empty, facts, heading, loaded, pager, when } from "../parts.js";
import { adjust, linkWith, route, setting } from "../route.js";
import { diff, prose } from "./prose.js";
import { AUTHORS, skillBadges } from "./skills.js";
import { KINDS, statusBadge } from "./verdicts.js";

const LIMIT = 10;

function controls({ name, pinned, head, shown, previous }) {
  const version = shown.number === head.number ? previous : shown.number;
  const label = version ? `Roll back to v${version}` : "Withdraw";
  const rollBack = () =>
    confirmThen(
      version ? `Roll ${name} back to version ${version}?` : `Withdraw ${name}?`,
      "Connected clients get the change at once. It is kept as a new version, so you can change your mind.",
      version ? "Roll back" : "Withdraw",
      async () => {
        const { kept } = await post(`skills/${name}/rollback`, { version });
        adjust({ version: null, offset: null });
        const done = version ? `${name} is back to version ${version}` : `${name} is withdrawn`;
        return kept.length ? `${done}. The broken file that it replaced is kept as ${kept[0]}` : done;
      },
    );
  const pin = () =>
    attempt(async () => {
      await post(`skills/${name}/pin`, { choice: pinned ? "off" : "on" });
      return pinned ? `${name} can change again` : `${name} is pinned: learning and upgrades will leave it alone`;
    });
  return [
    h("button.button", { onclick: pin }, icon("pin"), pinned ? "Unpin" : "Pin"),
    version !== null && h("button.button", { onclick: rollBack }, icon("back"), label),
  ];
}

function versions({ versions: { items, total }, head, shown }) {
  const row = (version) =>
    h(
      "li",
      { key: version.number },
      h(
        "a",
        {
          href: linkWith({ version: version === items[0] && version.number === head.number ? null : version.number }),
          "aria-current": version.number === shown.number,
        },
        h("b", `Version ${version.number}`),
        version.retired ? badge("plain", "Retired") : version.number === head.number && badge("good", "In service"),
        h("p", sentence(version.cause)),
        facts(AUTHORS[version.author], when(version.created)),
      ),
    );
  return h(
    "section",
    h("h2", "Versions"),
    h("ol.timeline", { "data-arrows": true }, items.map(row)),
    pager("versions", total, LIMIT),
  );
}

function proposals(listed) {
  const row = (proposal) =>
    h(
      "li",
      { key: proposal.id },
      h(
        "a",
        { href: `#/verdicts/${proposal.id}` },
        h("b", `${KINDS[proposal.kind]} no. ${proposal.id}`),
        statusBadge(proposal),
        h("p", sentence(proposal.verdict || proposal.cause)),
        facts(when(proposal.created)),
      ),
    );
  return (
    listed?.total > 0 &&
    h(
      "section",
      h("h2", "Proposals"),
      h("ol.timeline", { "data-arrows": true }, listed.items.map(row)),
      pager("proposals", listed.total, LIMIT, "from"),
    )
  );
}

function text(skill) {
  const tab = route().query.tab === "changes" ? "changes" : "text",
    { number, proposal } = skill.shown;
  const body = () =>
    skill.body === null
      ? empty("Retired in this version", h("p", "It is given to no brief. Roll back to put it in service again."))
      : prose(skill.prose);
  return h(
    "article",
    h(
      "div.actions.apart",
      choices("What to show", "tab", tab, [
        ["text", `Version ${number}`],
        ["changes", skill.before ? `Changes from v${skill.before}` : "Changes"],
      ]),
      proposal && h("a.link", { href: `#/verdicts/${proposal}` }, "See its verdict"),
    ),
    skill.broken && h("p.problem", `The file cannot be read, so its last good version is served: ${skill.broken}`),
    tab === "text" ? body() : diff(skill.diff),
  );
}

/** A folder whose file has never been readable has no versions. */
const unread = (skill) => [
  heading(skill.name, h("p.lede", "It is given to no brief until its file is mended."), skillBadges(skill)),
  h("p.problem", sentence(skill.broken)),
  h("p.footnote", "A skill and its folder have the same name, of lower-case letters, digits and hyphens."),
  h("p.footnote", "The file is ", h("code", skill.file), "."),
];

export function skillView(name) {
  const slot = use(
    `skill ${name}`,
    address(`skills/${name}`, { version: setting("version") || null, offset: setting("offset"), limit: LIMIT }),
    "learning",
  );
  const proposed = use(
    `proposals ${name}`,
    address("proposals", { name, offset: setting("from"), limit: LIMIT }),
    "learning",
  );
  const whole = (skill) => [
    heading(skill.name, h("p.lede", skill.description), skillBadges(skill), controls(skill)),
    h("div.columns", text(skill), h("aside", { "aria-label": "History" }, versions(skill), proposals(proposed.data))),
  ];
  return h(
    "div.page",
    crumb("#/skills", "Skills"),
    loaded(slot, (skill) => (skill.head ? whole(skill) : unread(skill))),
  );
}
