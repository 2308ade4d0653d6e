// Directions side by side, the pick among them, and how often the judge agrees with this user's picks.

import { address, post, use } from "../data.js";
import { h, redraw } from "../dom.js";
import { counted, number } from "../format.js";
import { icon } from "../icons.js";
import { attempt } from "../notices.js";
import { badge, crumb, empty, facts, heading, loaded, pager, when } from "../parts.js";
import { sheet } from "../pictures.js";
import { setting } from "../route.js";
import { saveFrom } from "./download.js";

const LIMIT = 12,
  ENOUGH_PAIRS = 20;
const OUTCOMES = { agreed: "agreed", split: "could not decide", disagreed: "disagreed" };
const reasons = new Map(); // by document, so that half a comment lasts through a look elsewhere
let isPicking = false;

const privacy = (set) => set.private && badge("plain", icon("lock"), "Private");
const narrowest = (set) => Math.min(...set.directions.map((one) => one.width / one.height));

function agreement(counts) {
  const judged = counts.agreed + counts.split + counts.disagreed;
  const waiting = counts.waiting > 0 && `${counted(counts.waiting, "pair")} will be judged in the next round.`;
  if (!judged && !waiting) return null;
  const kinds = Object.keys(OUTCOMES);
  return h(
    "section.agreement",
    { "aria-label": "The judge and your picks" },
    h(
      "div",
      h(
        "h2",
        judged
          ? `The judge agreed with you on ${number(counts.agreed)} of ${counted(judged, "pair")}`
          : "The judge has not seen your picks yet",
      ),
      h(
        "p.muted",
        "It decides which changes to skills are kept. Each round shows it your pick beside each design that you passed over, blind and in both orders. ",
        judged > 0 && judged < ENOUGH_PAIRS && "So few pairs say little. ",
        waiting,
      ),
    ),
    judged > 0 &&
      h(
        "div",
        h(
          "div.shares",
          kinds.filter((kind) => counts[kind]).map((kind) => h("span", { class: kind, "--share": counts[kind] })),
        ),
        h(
          "ul.key",
          kinds.map((kind) => h("li", { class: kind }, `${number(counts[kind])} ${OUTCOMES[kind]}`)),
        ),
      ),
  );
}

const card = (set) =>
  h(
    "li",
    { key: set.doc },
    h(
      "a.card",
      { href: `#/options/${set.doc}` },
      h(
        "div.lineup",
        set.directions.map((one) => h("div.mount", { key: one.id }, sheet(set, one, 520))),
      ),
      h("h2", set.title),
      facts(
        counted(set.directions.length, "direction"),
        set.pick ? `Picked ${set.pick.label}` : "No pick yet",
        when(set.changed),
      ),
      h("div.flags", privacy(set)),
    ),
  );

export function optionsView() {
  const listed = use("options", address("options", { offset: setting("offset"), limit: LIMIT }), "documents");
  const counts = use("agreement", "agreement", "learning").data;
  return h(
    "div.page",
    heading("Options", h("p.lede", "Unlike directions for one brief, side by side")),
    counts && agreement(counts),
    loaded(listed, ({ items, total }) =>
      total
        ? [h("ul.cards.sets", { "data-arrows": true }, items.map(card)), pager("options", total, LIMIT)]
        : empty("No options yet", h("p", "Ask your agent for some: “Three logo concepts for our bakery, Night Oven.”")),
    ),
  );
}

async function pick(set, one) {
  if (isPicking) return;
  isPicking = true;
  await attempt(async () => {
    const comment = reasons.get(set.doc) ?? "";
    await post(`options/${set.doc}/pick`, { page_id: one.id, revision: set.revision, comment });
    reasons.delete(set.doc);
    return `${one.name} goes on as a document of its own.`;
  });
  isPicking = false;
}

function direction(set, one, seen) {
  const isPicked = set.pick?.page === one.id;
  return h(
    "li.direction",
    { key: one.id, class: isPicked && "picked" },
    h(
      "a.mount",
      { href: `#/documents/${set.doc}?page=${one.number}`, "aria-label": `Look closer at ${one.name}` },
      sheet(set, one, 1280, { isUrgent: true }),
    ),
    h("h2", h("span.muted", one.letter), h("span.name", one.name), isPicked && badge("accent", "Your pick")),
    h("p", one.idea),
    h(
      "div.makeup",
      seen?.colors.map((color) => h("span.chip", { title: color, "--chip": color })),
      h("small", seen?.fonts.join(" · ")),
    ),
    isPicked
      ? h("a.button.primary", { href: `#/documents/${set.pick.doc}` }, "Go on with it")
      : h("button.button", { onclick: () => pick(set, one) }, `Pick ${one.letter}${set.pick ? " instead" : ""}`),
  );
}

function sheetButton(set, format) {
  const asked = { format, choice: "directions", name: `${[...set.title].slice(0, 80).join("")} directions` };
  const onclick = () => attempt(() => saveFrom(address(`api/documents/${set.doc}/${set.revision}/download`, asked)));
  return h("button.button", { onclick }, icon("download"), `Sheet as ${format.toUpperCase()}`);
}

function comparison(set) {
  const likeness = use("likeness", `options/${set.doc}/${set.revision}/likeness`).data;
  const count = set.directions.length,
    ratio = narrowest(set);
  const oninput = (event) => {
    reasons.set(set.doc, event.target.value);
    redraw();
  };
  return [
    heading(
      set.title,
      facts(counted(count, "direction"), when(set.changed), privacy(set)),
      sheetButton(set, "pdf"),
      sheetButton(set, "png"),
    ),
    h(
      "ul.directions",
      { "--columns": ratio > 3 ? 1 : count === 4 && ratio > 1.15 ? 2 : count, "--shape": ratio },
      set.directions.map((one) => direction(set, one, likeness?.pages[one.id])),
    ),
    h(
      "div.afterword",
      h(
        "label",
        h("b", "What decides it?"),
        h("textarea", {
          placeholder: "Optional. Write it before you pick, and it goes with your pick.",
          rows: 2,
          maxlength: 4000,
          value: reasons.get(set.doc) ?? "",
          oninput,
        }),
        set.pick?.comment && h("span.muted", `You said: “${set.pick.comment}”`),
      ),
      likeness &&
        h(
          "section",
          h("h2", "How far apart they are"),
          likeness.too_alike.length
            ? likeness.too_alike.map((line) => h("p.muted", `${line}.`))
            : h("p.muted", "No two measure as too alike, and none repeats your recent work."),
        ),
    ),
  ];
}

export function directionsView(doc) {
  return h(
    "div.page",
    crumb("#/options", "Options"),
    loaded(use(`options/${doc}`, `options/${doc}`, "documents"), (set) =>
      set.directions.length ? comparison(set) : empty("This document has no directions"),
    ),
  );
}
