// One document: its page on the stage, with the other pages on one side and the inspector on the other.

import { address, use } from "../data.js";
import { h } from "../dom.js";
import { counted, number, pageSize } from "../format.js";
import { icon } from "../icons.js";
import { badge, crumb, facts, loaded, stepper, when } from "../parts.js";
import { sheet } from "../pictures.js";
import { listAddress } from "../places.js";
import { adjust, linkWith, route, setting } from "../route.js";
import { design, onStage, stageButtons } from "../stage/stage.js";
import { downloadMenu } from "./download.js";
import { feedback } from "./feedback.js";
import { inspect } from "./inspector.js";
import { player } from "./player.js";
import { properties } from "./properties.js";

const STRIP = 20;
const toPage = (page, id = null) => ({ page, id, layer: null, finding: null, from: null });

/**
 * Keeps the open page's id in the address, so that it stays open as others come and go, and its number up to date. An
 * earlier revision may lack the page, which is still wanted on the way back.
 */
function holdPage({ page, revision, head }) {
  const { id } = route().query,
    isMissing = id && id !== page.id;
  if (isMissing && revision !== head) return;
  if (isMissing) adjust(toPage(page.number, page.id));
  else if (!id || setting("page", 1) !== page.number) adjust({ page: page.number, id: page.id });
}

function strip(document) {
  const offset = Math.floor((document.page.number - 1) / STRIP) * STRIP,
    range = { offset, limit: STRIP };
  const base = `documents/${document.doc}/${document.revision}`;
  const { items: pages = [], revision } =
    use(`pages ${document.doc} ${offset}`, address(`${base}/pages`, range)).data ?? {};
  const tallies = use(`tallies ${document.doc}`, address(`${base}/tallies`, range)).data ?? {};
  const jump = (label, page) => h("li", { key: label }, h("a.more", { href: linkWith(toPage(page)) }, label));
  const thumbnail = (page) => {
    const { errors = 0, warnings = 0 } = tallies[page.number] ?? {},
      isCurrent = page.id === document.page.id,
      href = linkWith(toPage(page.number, page.id));
    return h(
      "li",
      { key: page.id },
      h(
        "a",
        { href, title: page.name, "aria-current": isCurrent, after: keepInView },
        h("div.mount", sheet({ doc: document.doc, revision }, page, 240)),
        h("span.name", h("b", page.number), " ", page.name !== `page ${page.number}` && page.name),
        errors + warnings > 0 &&
          h("span.count", { class: errors ? "error" : "warning" }, errors + warnings, h("span.unseen", " to look at")),
      ),
    );
  };
  return h(
    "nav.strip",
    { "aria-label": "Pages" },
    h(
      "ol",
      { "data-arrows": true },
      offset > 0 && jump("Earlier pages", offset),
      pages.map(thumbnail),
      offset + STRIP < document.pages && jump("Later pages", offset + STRIP + 1),
    ),
  );
}

const shownCurrent = new WeakSet();

/** Scrolls the strip once when a page becomes the current one, and leaves it to the user after that. */
function keepInView(link) {
  if (link.getAttribute("aria-current") !== "true") shownCurrent.delete(link);
  else if (!shownCurrent.has(link)) {
    shownCurrent.add(link);
    requestAnimationFrame(() => link.scrollIntoView({ block: "nearest", inline: "nearest" }));
  }
}

function turner({ page, pages }) {
  const wanted = Math.min(pages, setting("page", 1));
  const onchange = ({ target }) =>
    adjust(toPage(Math.min(pages, Math.max(1, Math.round(target.value) || page.number))));
  const after = (input) => input.matches(":focus") || (input.value = wanted);
  return [
    stepper("Previous page", "left", wanted > 1, () => adjust(toPage(wanted - 1))),
    h("input", { type: "number", min: 1, max: pages, "aria-label": "Page number", onchange, after }),
    h("span", `of ${number(pages)}`),
    stepper("Next page", "right", wanted < pages, () => adjust(toPage(wanted + 1))),
  ];
}

function stage(document, marks) {
  const isZoomed = Boolean(route().query.zoom),
    film = player(document);
  return h(
    "section.stage",
    { "aria-label": "The design" },
    document.revision !== document.head &&
      h(
        "p.earlier",
        `Revision ${number(document.revision)} of ${number(document.head)}`,
        h("a.link", { href: linkWith({ revision: null }) }, "Back to the latest"),
      ),
    design(isZoomed, [marks, film.frame]),
    h(
      "div.controls",
      stageButtons(),
      document.pages > 1 && turner(document),
      film.controls,
      h(
        "button.bare",
        { "aria-pressed": isZoomed, onclick: () => adjust({ zoom: isZoomed ? null : 1 }) },
        icon("zoom"),
        "Zoom",
      ),
    ),
  );
}

export function documentView(doc) {
  const asked = { revision: setting("revision") || null, page: setting("page", 1), page_id: route().query.id };
  const slot = use(`document ${doc}`, address(`documents/${doc}`, asked), "documents");
  if (!slot.data) return h("div.page", crumb("#/documents", "Documents"), loaded(slot));
  if (slot.answered === slot.url) holdPage(slot.data);
  const document = onStage(slot.data),
    { tabs, panel, marks } = inspect(document);
  return h(
    "div.desk",
    { class: document.pages > 1 && "paged" },
    h(
      "header",
      h(
        "a.bare",
        { href: listAddress("#/documents"), "aria-label": "All documents", title: "All documents" },
        icon("left"),
      ),
      h(
        "div",
        h("h1", document.title),
        facts(
          pageSize(document, document.page),
          document.pages > 1 && counted(document.pages, "page"),
          `Revision ${number(document.revision)}`,
          when(document.changed),
        ),
      ),
      document.private && badge("plain", icon("lock"), "Private"),
      downloadMenu(document),
    ),
    stage(document, marks),
    document.pages > 1 && strip(document),
    h("aside.inspector", { "aria-label": "About the design" }, tabs, panel, properties() ?? feedback(document)),
  );
}
