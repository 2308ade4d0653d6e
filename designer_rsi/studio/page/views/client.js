// One client: its rules, kit, other names and approved designs.

import { post, use } from "../data.js";
import { h } from "../dom.js";
import { counted } from "../format.js";
import { confirmThen } from "../notices.js";
import { crumb, heading, loaded } from "../parts.js";
import { sheet } from "../pictures.js";
import { lineForm, rulesOf } from "./rules.js";

const LOGOS = { color: "colour", reversed: "reversed", mono: "mono" };

const kitOf = ({ colors, fonts, logos }) => [
  h(
    "ul.swatches",
    colors.map(({ name, hex }) => h("li", h("i", { "--color": hex }), name, h("small.muted", hex))),
  ),
  fonts.length > 0 && h("p", h("span.muted", "Type: "), fonts.join(" and ")),
  logos.length > 0 && h("p", h("span.muted", "Logo: "), logos.map((version) => LOGOS[version]).join(", ")),
];

const design = (one) =>
  h(
    "li",
    { key: one.doc },
    h("a", { href: `#/documents/${one.doc}?revision=${one.revision}` }, sheet(one, one.page, 480, { alt: one.title })),
  );

function removal({ name, kit, rules }) {
  const remove = async () => {
    await post("client/remove", { name });
    location.hash = "#/clients";
    return `${name} is forgotten.`;
  };
  const detail = `Its ${counted(rules.length, "rule")} will go. Its documents${kit ? " and brand kit" : ""} stay.`;
  return h("button.button", { onclick: () => confirmThen(`Forget ${name}?`, detail, "Forget", remove) }, "Forget client");
}

function about(client) {
  const { name, aliases, kit, rules, approved } = client;
  const rename = (comment) => post("client/aliases", { name, comment }).then(() => "Saved.");
  return [
    heading(name, h("p.lede", "These rules come with every brief for this client, and with no other."), removal(client)),
    h(
      "div.memory",
      h("section", h("h2", "Rules"), rulesOf(name, rules)),
      h(
        "aside",
        h("h2", "Brand kit"),
        kit ? kitOf(kit) : h("p.muted", "None yet. Ask your agent to save one under this name."),
        h("h2", "Also known as"),
        lineForm(`aliases ${name}`, "Other names, with commas", "Save", rename, aliases.join(", ")),
        h("h2", "Approved designs"),
        approved.length > 0
          ? h("ul.approved", approved.map(design))
          : h("p.muted", "Give a design a thumbs up, and later briefs are shown it."),
      ),
    ),
  ];
}

export const clientView = (name) =>
  h("div.page", crumb("#/clients", "Clients"), loaded(use("client", `client?name=${name}`, "clients"), about));
