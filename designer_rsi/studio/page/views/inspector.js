// A document's brief, layers, findings, comments and history, and the marks that they put on the picture.

import { address, use } from "../data.js";
import { h, reveal } from "../dom.js";
import { counted, number, sentence } from "../format.js";
import { icon } from "../icons.js";
import { badge, choices, empty, facts, loaded, noMatch, pager, searchBox, when } from "../parts.js";
import { adjust, linkWith, route, setting } from "../route.js";
import { commentsOn } from "../stage/pins.js";
import { stage } from "../stage/state.js";
import { briefs } from "./briefs.js";
import { comments } from "./comments.js";
import { mark } from "./marks.js";

const LIMIT = 50;

const spoken = (name) => sentence(name.replace(/[-_]/g, " "));
/** A button that chooses something in the list and on the picture, and scrolls to its `counterparts` in the other. */
const toggle = (name, value, ...counterparts) => ({
  "aria-pressed": route().query[name] === value,
  onclick: () => {
    adjust({ [name]: route().query[name] === value ? null : value });
    if (route().query[name]) reveal(...counterparts);
  },
});
const pageUrl = ({ doc, revision, page }, what, query) =>
  address(`documents/${doc}/${revision}/pages/${page.number}/${what}`, { ...query, limit: LIMIT });

let followed;

/** Turns to a newly chosen layer's row once, and leaves the list to the user after that. */
function follow(chosen, at) {
  if (chosen === followed || at == null) return void (followed = chosen);
  const from = at - (at % LIMIT);
  if (from !== setting("from")) return adjust({ from: from || null });
  followed = chosen;
  reveal(".layers [aria-pressed=true]");
}

function layers(document) {
  const { search, layer: chosen } = route().query;
  const slot = use(
    `layers ${document.doc} ${document.page.id}`,
    pageUrl(document, "layers", { search, offset: setting("from"), layers: chosen }),
  );
  if (slot.answered === slot.url) follow(chosen, slot.data?.chosen_at);
  const row = (layer) => {
    const [x, y, width, height] = layer.box.map(Math.round);
    return h(
      "li",
      { key: layer.id, "--depth": search ? 0 : Math.min(layer.depth, 8) },
      h(
        "button.row",
        { ...toggle("layer", layer.id, ".zoomed .handle"), class: layer.hidden && "muted" },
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
    .filter(({ id }) => id === chosen && stage.scene && !stage.parts.has(id))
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
        {
          ...toggle("finding", keyOf(finding), ".mark.chosen", `.mark [data-number="${finding.number}"]`),
          "data-number": finding.number,
        },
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
  const numbered = (finding) => {
    const { onclick } = toggle("finding", keyOf(finding), `.finding[data-number="${finding.number}"]`);
    return h("span.count", { class: finding.severity, "data-number": finding.number, onclick }, finding.number);
  };
  // One outline for each layer, carrying the numbers of all its findings.
  const byLayer = Map.groupBy(slot.data?.items.filter(({ layer }) => layer) ?? [], ({ layer }) => layer.id);
  const marks = [...byLayer].map(([key, found]) =>
    mark(
      page,
      found[0].layer.box,
      { key, class: `${found[0].severity} ${found.some((one) => keyOf(one) === chosen) ? "chosen" : ""}` },
      found.map(numbered),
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
  ["brief", briefs],
  ["layers", layers],
  ["findings", findings],
  ["comments", comments],
  ["history", revisions],
]);

export function inspect(document) {
  const tab = PANELS.has(route().query.tab) ? route().query.tab : "brief";
  const checked = use(
    `findings ${document.doc} ${document.page.id}`,
    pageUrl(document, "findings", { offset: tab === "findings" ? setting("from") : 0 }),
  );
  const count =
    checked.data?.total > 0 &&
    h("span.count", { class: checked.data.errors ? "error" : "warning" }, number(checked.data.total));
  const open = commentsOn(document.doc).data?.items.filter((one) => !one.done).length;
  const counts = { findings: count, comments: open > 0 && h("span.count.accent", number(open)) };
  const { panel, marks } = PANELS.get(tab)(document, checked);
  return {
    tabs: choices(
      "Inspector",
      "tab",
      tab,
      [...PANELS.keys()].map((name) => [name, sentence(name), counts[name]]),
      { from: null, search: null },
    ),
    panel: h("div.panel", { key: tab }, panel),
    marks,
  };
}
