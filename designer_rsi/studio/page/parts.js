// Pieces that several views share.

import { h } from "./dom.js";
import { ago, number, sentence } from "./format.js";
import { icon } from "./icons.js";
import { listAddress } from "./places.js";
import { adjust, linkWith, route, setting } from "./route.js";

export const badge = (tone, ...label) => h("span.badge", { class: tone }, label);
export const command = (line) => h("code.command", line);
export const facts = (...parts) =>
  h(
    "p.facts",
    parts.filter(Boolean).map((part) => h("span", part)),
  );
export const crumb = (href, label) => h("a.crumb", { href: listAddress(href) }, icon("left"), label);
export const empty = (title, ...advice) => h("div.empty", h("h2", title), advice);

export function when(moment) {
  const date = new Date(moment * 1000);
  return h("time", { datetime: date.toISOString(), title: date.toLocaleString() }, ago(moment));
}

export const heading = (title, about, ...controls) =>
  h("header.heading", h("div", h("h1", title), about), h("div.actions", controls));

/** Draws a slot's data, or its error, or a sign that it is on its way. */
export function loaded({ data, error }, draw) {
  if (error)
    return h("div.empty", { role: "alert", key: "error" }, h("h2", "This cannot be shown"), h("p", sentence(error)));
  return data ? draw(data) : h("p.loading", { key: "loading" }, "Loading…");
}

export const searchBox = (label, offset = "offset") =>
  h(
    "label.search",
    icon("search"),
    h("input", {
      type: "search",
      "aria-label": label,
      placeholder: label,
      value: route().query.search ?? "",
      oninput: (event) => adjust({ search: event.target.value, [offset]: null }),
    }),
  );

export const noMatch = () => empty("Nothing matches", h("p", `Nothing here has “${route().query.search}” in it.`));

/** Links that choose a setting: each choice is a value and its label. */
export const choices = (label, name, chosen, options, reset = {}) =>
  h(
    "nav.choices",
    { "aria-label": label, "data-arrows": true },
    options.map(([value, ...text]) =>
      h("a", { href: linkWith({ ...reset, [name]: value }), "aria-current": value === chosen }, text),
    ),
  );

/** Stays focusable at the end of its range, so that the keyboard does not lose its place. */
export const stepper = (label, name, isPossible, onclick) =>
  h(
    "button.bare",
    { "aria-label": label, title: label, "aria-disabled": !isPossible, onclick: isPossible ? onclick : null },
    icon(name),
  );

export function pager(noun, total, limit, name = "offset") {
  const offset = setting(name),
    last = Math.max(0, Math.ceil(total / limit) - 1) * limit;
  if (offset > last) queueMicrotask(() => adjust({ [name]: last || null }));
  const go = (to) => (event) => {
    event.currentTarget.closest(".pager").previousElementSibling.scrollIntoView({ block: "start" });
    adjust({ [name]: to || null });
  };
  return (
    total > limit &&
    h(
      "nav.pager",
      { "aria-label": `More ${noun}` },
      h("button.bare", { "aria-disabled": !offset, onclick: go(0) }, "First"),
      stepper(`Previous ${noun}`, "left", offset > 0, go(Math.max(0, offset - limit))),
      h("span", `${number(offset + 1)}–${number(Math.min(total, offset + limit))} of ${number(total)}`),
      stepper(`Next ${noun}`, "right", offset < last, go(offset + limit)),
      h("button.bare", { "aria-disabled": offset >= last, onclick: go(last) }, "Last"),
    )
  );
}
