// Thumbs up or down. A thumb counts at once, and a comment can come with it or after it.
// Pressing the thumb again takes it back.

import { post } from "../data.js";
import { h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { attempt, tell } from "../notices.js";

const drafts = new Map(); // by document, so that half a comment lasts through a look elsewhere

export function feedback({ doc, episode, revision, head }) {
  if (!episode) return null;
  if (revision !== head)
    return h("p.feedback.muted", "Feedback is about the latest revision. Go back to it to give some.");
  const comment = drafts.get(doc) ?? "";
  const send = (choice) =>
    attempt(async () => {
      await post(`episodes/${episode.id}/feedback`, { choice, comment });
      if (drafts.get(doc) === comment) drafts.delete(doc);
      if (choice === "withdrawn") return "Your thumb is taken back.";
      return episode.private ? "Noted. Private work is not learned from." : "Noted. The next round will learn from it.";
    });
  const thumb = (choice, label) =>
    h(
      "button.button.thumb",
      {
        type: "button",
        class: choice,
        "aria-label": label,
        title: episode.own === choice && !comment.trim() ? "Take it back" : label,
        "aria-pressed": episode.own === choice,
        onclick: () => send(comment.trim() || episode.own !== choice ? choice : "withdrawn"),
      },
      icon(choice),
    );
  const onsubmit = (event) => {
    event.preventDefault();
    if (episode.own) send(episode.own);
    else tell("Choose thumbs up or down, and your comment goes with it.");
  };
  const oninput = (event) => {
    drafts.set(doc, event.target.value);
    redraw();
  };
  return h(
    "form.feedback",
    { "aria-label": "Feedback", onsubmit },
    h("h2", "How did it turn out?"),
    thumb("good", "Thumbs up"),
    thumb("bad", "Thumbs down"),
    episode.judged !== doc &&
      h(
        "p.facts",
        "It counts for the whole brief, which was last worked on in ",
        h("a.link", { href: `#/documents/${episode.judged}` }, "another document"),
        ".",
      ),
    h("textarea", {
      "aria-label": "Comment",
      placeholder: "Say what works, or what should change",
      rows: 2,
      maxlength: 4000,
      value: comment,
      oninput,
    }),
    comment.trim() && h("button.button.primary", "Send the comment"),
  );
}
