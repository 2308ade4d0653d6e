// The clients, and the user's own rules for all work.

import { address, post, use } from "../data.js";
import { h } from "../dom.js";
import { counted } from "../format.js";
import { badge, facts, heading, loaded, noMatch, pager, searchBox } from "../parts.js";
import { route, setting } from "../route.js";
import { lineForm, rulesOf } from "./rules.js";

const LIMIT = 40;
const addressOf = (name) => `#/clients/${encodeURIComponent(name)}`;

export function rulesWaiting() {
  const count = use("rules waiting", "clients?limit=1", "clients").data?.waiting;
  return count > 0 && h("span.count.accent", count, h("span.unseen", " to confirm"));
}

const row = ({ name, aliases, kit, rules, waiting }) =>
  h(
    "li",
    { key: name },
    h(
      "a.client",
      { href: addressOf(name) },
      h(
        "span.palette",
        kit?.colors.slice(0, 5).map(({ hex }) => h("i", { "--color": hex })),
      ),
      h("div", h("h3", name), facts(counted(rules, "rule"), kit && "Brand kit", aliases.length > 0 && aliases.join(", "))),
      waiting > 0 && badge("accent", `${waiting} to confirm`),
    ),
  );

export function clientsView() {
  const { search } = route().query;
  const listed = use("clients", address("clients", { search, offset: setting("offset"), limit: LIMIT }), "clients");
  const add = async (name) => {
    location.hash = addressOf((await post("client/aliases", { name, choice: "add" })).name);
  };
  const list = ({ items, total }) => {
    if (total) return [h("ul.rows", { "data-arrows": true }, items.map(row)), pager("clients", total, LIMIT)];
    return search ? noMatch() : h("p.muted", "None yet. Tell your agent what a client always wants, or add one here.");
  };
  return h(
    "div.page",
    heading(
      "Clients",
      h("p.lede", "A brief that names a client brings its rules, its kit and its approved work."),
      searchBox("Search clients"),
    ),
    h(
      "div.memory",
      h("section", h("h2", "Your clients"), loaded(listed, list), lineForm("client", "A new client’s name", "Add", add)),
      h(
        "section",
        h("h2", "Rules for all your work"),
        loaded(use("own rules", "client", "clients"), ({ rules }) => rulesOf("", rules)),
      ),
    ),
  );
}
