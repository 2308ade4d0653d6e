// A document's brief, layers, findings and history, and the marks that they put on the picture.

import { address, use } from "../data.js";
import { h } from "../dom.js";
import { counted, number, sentence } from "../format.js";
import { icon } from "../icons.js";
import { badge, choices, empty, facts, loaded, noMatch, pager, searchBox, when } from "../parts.js";
import { adjust, linkWith, route, setting } from "../route.js";

const LIMIT = 50;
const NOT_EVIDENCE = {
  underspecified: "the brief says too little",
  abandoned: "the work was abandoned",
  conversion: "it is only a conversion",
};

const spoken = (name) => sentence(name.replace(/[-_]/g, " "));
const toggle = (name, value) => ({
  "aria-pressed": route().query[name] === value,
  onclick: () => adjust({ [name]: route().query[name] === value ? null : value }),
});
const pageUrl = ({ doc, revision, page }, what, query) =>
  address(`documents/${doc}/${revision}/pages/${page.number}/${what}`, { ...query, limit: LIMIT });

/** An outline over a box of the page. What lies off the page is marked at the nearest edge. */
function mark(page, [x, y, width, height], props, label) {
  const share = (value, whole) => `${Math.min(100, Math.max(0, (value / whole) * 100))}%`;
  const sides = {
    "--left": share(x, page.width),
    "--top": share(y, page.height),
    "--right": share(page.width - x - width, page.width),
    "--bottom": share(page.height - y - height, page.height),
  };
  return h("div.mark", { ...sides, ...props, "aria-hidden": true }, label);
}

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

function brief({ episode }) {
  if (!episode)
    return {
      panel: empty(
        "No brief is logged",
        h("p", "Ask your chat client for a change to this design, and that request becomes its brief."),
      ),
    };
  const said = (one) =>
    h(
      "li",
      icon(one.kind),
      h(
        "div",
        h("p", one.comment || (one.kind === "good" ? "Good" : "Not good enough")),
        facts(
          one.source === "studio" ? "You" : "Relayed by the chat",
          one.comment && (one.kind === "good" ? "Thumbs up" : "Thumbs down"),
          when(one.at),
        ),
      ),
    );
  const panel = h(
    "div.about",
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
    episode.feedback.length > 0 && [h("h2", "Feedback"), h("ul.said", episode.feedback.map(said))],
  );
  return { panel };
}

function layers(document) {
  const { search, layer: chosen } = route().query;
  const slot = use(
    `layers ${document.doc} ${document.page.number}`,
    pageUrl(document, "layers", { search, offset: setting("from") }),
  );
  const row = (layer) => {
    const [x, y, width, height] = layer.box.map(Math.round);
    return h(
      "li",
      { key: layer.id, "--depth": search ? 0 : Math.min(layer.depth, 8) },
      h(
        "button.row",
        { ...toggle("layer", layer.id), class: layer.hidden && "muted" },
        icon(layer.type),
        h("span.name", layer.name || spoken(layer.type)),
        h("span.unseen", `, ${layer.type}, level ${layer.depth + 1}`),
        h("small", [layer.hidden && "hidden", layer.locked && "locked", layer.role].filter(Boolean).join(", ")),
      ),
      layer.id === chosen &&
        h("div.detail", layer.text && h("p", layer.text), facts(`${width} × ${height} at ${x}, ${y}`, layer.font)),
    );
  };
  const list = ({ items, total }) => {
    if (!total)
      return search ? noMatch() : empty("This page is empty", h("p", "Layers appear here as they are added."));
    return [h("ul.layers", { "data-arrows": true }, items.map(row)), pager("layers", total, LIMIT, "from")];
  };
  const marks = slot.data?.items
    .filter(({ id }) => id === chosen)
    .map(({ box }) => mark(document.page, box, { class: "chosen" }));
  return { panel: [searchBox("Find a layer", "from"), loaded(slot, list)], marks };
}

function findings({ page }, slot) {
  const keyOf = ({ rule, layer }) => `${rule} ${layer?.id}`,
    chosen = route().query.finding;
  const row = (finding) =>
    h(
      "li",
      { key: finding.number },
      h(
        "button.finding",
        toggle("finding", keyOf(finding)),
        h("span.count", { class: finding.severity }, finding.number),
        h(
          "span",
          h("b", spoken(finding.rule)),
          h("small", finding.severity),
          h("span.message", sentence(finding.message)),
          h("span.layer", icon(finding.layer?.type ?? "file"), h("span.name", finding.layer?.name ?? "The whole page")),
        ),
      ),
    );
  const list = ({ items, total, errors }) => {
    if (!total)
      return empty(
        "Nothing to mend",
        h("p", "The checks find no unreadable, overflowing or colliding text, or other fault, on this page."),
      );
    return [
      h("p.summary", `${counted(errors, "error")} and ${counted(total - errors, "warning")} on this page`),
      h("ol.findings", { "data-arrows": true }, items.map(row)),
      pager("findings", total, LIMIT, "from"),
    ];
  };
  // One outline for each layer, carrying the numbers of all its findings.
  const byLayer = Map.groupBy(slot.data?.items.filter(({ layer }) => layer) ?? [], ({ layer }) => layer.id);
  const marks = [...byLayer].map(([key, found]) =>
    mark(
      page,
      found[0].layer.box,
      { key, class: `${found[0].severity} ${found.some((one) => keyOf(one) === chosen) ? "chosen" : ""}` },
      h(
        "span",
        found.map((one) =>
          h("span.count", { class: one.severity, onclick: toggle("finding", keyOf(one)).onclick }, one.number),
        ),
      ),
    ),
  );
  return { panel: loaded(slot, list), marks };
}

function revisions(document) {
  const slot = use(
    `history ${document.doc}`,
    address(`documents/${document.doc}/history`, { offset: setting("from"), limit: LIMIT }),
    "documents",
  );
  const row = ({ revision, tool, at, checkpoint }) =>
    h(
      "li",
      { key: revision },
      h(
        "a.row",
        {
          href: linkWith({ revision: revision === document.head ? null : revision }),
          "aria-current": revision === document.revision,
        },
        h("span.number", revision),
        h("span.name", tool === "batch" ? "Several edits" : spoken(tool)),
        checkpoint && badge("accent", checkpoint),
        h("small", when(at)),
      ),
    );
  return {
    panel: loaded(slot, ({ items, total }) => [
      h("ol.revisions", { "data-arrows": true }, items.map(row)),
      pager("revisions", total, LIMIT, "from"),
    ]),
  };
}

const PANELS = new Map([
  ["brief", brief],
  ["layers", layers],
  ["findings", findings],
  ["history", revisions],
]);

export function inspect(document) {
  const tab = PANELS.has(route().query.tab) ? route().query.tab : "brief";
  const checked = use(
    `findings ${document.doc} ${document.page.number}`,
    pageUrl(document, "findings", { offset: tab === "findings" ? setting("from") : 0 }),
  );
  const count =
    checked.data?.total > 0 &&
    h("span.count", { class: checked.data.errors ? "error" : "warning" }, number(checked.data.total));
  const { panel, marks } = PANELS.get(tab)(document, checked);
  return {
    tabs: choices(
      "Inspector",
      "tab",
      tab,
      [...PANELS.keys()].map((name) => [name, sentence(name), name === "findings" && count]),
      { from: null, search: null },
    ),
    panel: h("div.panel", { key: tab }, panel),
    marks,
  };
}
