// A list of rules, in which they are confirmed, reworded and forgotten.

import { post } from "../data.js";
import { h, redraw } from "../dom.js";
import { sentence } from "../format.js";
import { icon } from "../icons.js";
import { attempt, confirmThen } from "../notices.js";
import { badge, facts } from "../parts.js";

const drafts = new Map(); // by form, so that typing lasts through live updates
let editing = null;

/** One line of text and its button. */
export function lineForm(key, label, verb, action, saved = "", ...more) {
  const value = drafts.get(key) ?? saved;
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(async () => {
      const said = await action(value);
      drafts.delete(key);
      redraw();
      return said;
    });
  };
  const oninput = (event) => {
    drafts.set(key, event.target.value);
    redraw();
  };
  return h(
    "form.line",
    { key, onsubmit },
    h("input", { "aria-label": label, placeholder: label, maxlength: 400, required: !saved, value, oninput }),
    h("button.button", verb),
    more,
  );
}

const inWords = (check) =>
  Object.entries(check)
    .map(([key, value]) => `${key.replaceAll("_", " ")}${value === true ? "" : `: ${[value].flat().join(", ")}`}`)
    .join("; ");

const decide = (rule, choice, said, comment) => post(`rules/${rule.id}`, { choice, comment }).then(() => said);

function edit(rule) {
  drafts.delete(editing?.id);
  editing = rule && { id: rule.id, keepsCheck: true };
  redraw();
  queueMicrotask(() => document.querySelector(".rule input")?.focus());
}

function editor(rule) {
  const save = async (text) => {
    await decide(rule, editing.keepsCheck ? "reword, same check" : "reword", "", text);
    editing = null;
    return "The rule is changed.";
  };
  const cancel = h("button.bare", { type: "button", onclick: () => edit(null) }, "Cancel");
  const onchange = (event) => Object.assign(editing, { keepsCheck: event.target.checked });
  return [
    lineForm(rule.id, "The rule", "Save", save, rule.text, cancel),
    inWords(rule.check) &&
      h("label.facts", h("input", { type: "checkbox", checked: true, onchange }), ` Go on checking ${inWords(rule.check)}`),
  ];
}

function buttons(rule) {
  const forget = () => decide(rule, "forget", "The rule is forgotten.");
  const confirm = () => attempt(() => decide(rule, "confirm", "The rule is in force."));
  return h(
    "div.actions",
    rule.waits && h("button.button.primary", { onclick: confirm }, "Yes, keep it"),
    rule.waits && h("button.button", { onclick: () => attempt(forget) }, "No"),
    h("button.bare", { onclick: () => edit(rule) }, "Edit"),
    !rule.waits &&
      h("button.bare", { onclick: () => confirmThen("Forget this rule?", rule.text, "Forget", forget) }, "Forget"),
  );
}

const shown = (rule) => [
  h(
    "div",
    rule.waits && h("p.why", `Is this your rule? It waits because ${rule.waits}.`),
    h("p.wording", { dir: "auto" }, rule.text),
    rule.replaces && h("p.facts", `It would replace “${rule.replaces}”`),
    inWords(rule.check) && h("p.facts", badge("good", icon("check"), "Checked"), " ", inWords(rule.check)),
    facts(sentence(rule.origin), rule.private && "Private: the sidecar never sends it"),
  ),
  buttons(rule),
];

export function rulesOf(name, rules) {
  const write = (comment) => post("rules", { name, comment }).then(() => "The rule is in force.");
  const row = (rule) =>
    h(
      "li.rule",
      { key: rule.id, class: rule.waits && "waits" },
      editing?.id === rule.id ? h("div", { key: "editor" }, editor(rule)) : shown(rule),
    );
  const ordered = rules.toSorted((one, other) => Boolean(other.waits) - Boolean(one.waits));
  return [
    rules.length > 0 ? h("ul.rows", ordered.map(row)) : h("p.muted", "No rules yet."),
    lineForm(`rule ${name}`, "A new rule, such as “Never centre headlines”", "Add", write),
  ];
}
