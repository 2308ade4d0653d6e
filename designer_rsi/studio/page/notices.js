// Passing messages, and the question before a change to the bank.

import { connection } from "./data.js";
import { h, redraw } from "./dom.js";
import { sentence } from "./format.js";
import { icon } from "./icons.js";

const SHOWN_MS = 5000;
let notice, question;

/** Trouble stays until it is dismissed. */
export function tell(text, isTrouble = false) {
  const told = (notice = { text, isTrouble });
  if (!isTrouble) setTimeout(() => notice === told && dismiss(), SHOWN_MS);
  redraw();
}

function dismiss() {
  notice = null;
  redraw();
}

/** Runs an action, and tells the user its result or its error. */
export async function attempt(action) {
  try {
    const result = await action();
    if (result) tell(result);
  } catch (error) {
    tell(sentence(error.message), true);
    notice.isOutage = error.isOutage || error.status === 401;
    if (notice.isOutage) connection.trouble ??= error.isOutage ? "offline" : "locked";
  }
}

export function confirmThen(title, detail, verb, action) {
  question = { title, detail, verb, action };
  redraw();
  queueMicrotask(() => document.querySelector("dialog").showModal());
}

/** A question or a menu is about the view that opened it. */
export function closeQuestions() {
  document.querySelector("dialog").close();
  document.querySelector(":popover-open")?.hidePopover();
}

export function notices() {
  if (notice?.isOutage && !connection.trouble) tell("The studio is back. Try that again.");
  const answer = (action) => (event) => {
    event.target.closest("dialog").close();
    if (action) attempt(action);
  };
  return [
    h(
      "div.notices",
      { role: "status" },
      notice &&
        h(
          "div.notice",
          { class: notice.isTrouble && "trouble" },
          h("p", notice.text),
          h("button.bare", { "aria-label": "Dismiss", onclick: dismiss }, icon("cross")),
        ),
    ),
    h(
      "dialog",
      { "aria-labelledby": "question", "aria-describedby": "consequence" },
      question && [
        h("h2", { id: "question" }, question.title),
        h("p", { id: "consequence" }, question.detail),
        h(
          "div.actions",
          h("button.button", { onclick: answer() }, "Cancel"),
          h("button.button.primary", { onclick: answer(question.action) }, question.verb),
        ),
      ],
    ),
  ];
}
