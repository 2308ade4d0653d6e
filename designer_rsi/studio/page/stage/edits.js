// Edits go to the engine one at a time, in the order in which they were made.

import { hush, request } from "../data.js";
import { sentence } from "../format.js";
import { attempt, tell } from "../notices.js";
import { change, stage } from "./state.js";

const waiting = [];
const made = new Map(); // by document, the revision that the last edit made
let shown = "";

export const isSettled = () => waiting.length === 0;
export const revisionMade = (doc) => made.get(doc) ?? 0;

/**
 * `calls` are pairs of a tool and its arguments. `holds` keep points of layers where they are. An edit that is still
 * waiting takes in the next that has its `series`, by `join`, so that a held key does not build up a queue.
 */
export function edit(calls, { holds = [], series, join } = {}) {
  const last = waiting.length > 1 && waiting.at(-1),
    { doc, revision } = stage.document;
  if (series && last.series === series) last.calls = join(last.calls);
  else if (waiting.push({ doc, revision, calls, holds, series, lifted: stage.lifted }) === 1) drain();
  hush(true);
}

async function drain() {
  while (waiting.length) {
    await attempt(() => send(waiting[0]));
    waiting.shift();
    land();
  }
}

async function send({ doc, revision, calls, holds, lifted }) {
  const seen = Math.max(revision, revisionMade(doc));
  const body = JSON.stringify({ calls: calls.map(([tool, args]) => ({ tool, args })), holds, seen });
  try {
    const answer = await (await request(`api/documents/${doc}/edits`, { method: "POST", body })).json();
    made.set(doc, answer.revision);
    if (answer.revision === seen) stage.scene = null;
    if (answer.notes.length) tell(sentence(answer.notes[0]));
  } catch (error) {
    stage.scene = null; // it is taken up afresh, without what was moved ahead of the engine
    throw error;
  } finally {
    if (lifted) lifted.until = revisionMade(doc);
  }
}

/** What was lifted stays on show until the picture beneath it has the edit. */
function land() {
  const revision = Number(shown.match(/\/(\d+)\/pages\//)?.[1]);
  change(stage.lifted?.until <= revision ? { lifted: null } : {});
}

function noticePicture({ target }) {
  if (!target.matches?.(".stage .sheet > img")) return;
  shown = target.src;
  if (isSettled()) hush(false);
  land();
}

for (const type of ["load", "error"]) document.addEventListener(type, noticePicture, { capture: true });
