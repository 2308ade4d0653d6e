// What the server says. A view asks with `use` each time that it is drawn, and is drawn again when an answer comes.

import { redraw } from "./dom.js";

const RETRY_MS = 600,
  QUIET_MS = 250;
const nudges = new BroadcastChannel(`changes ${location.pathname}`);
const slots = new Map();
let versions = {};
/** `trouble` is "offline" or "locked". `visit` counts connections, so that what failed while away is asked again. */
export const connection = { trouble: null, visit: 0 };
/** How the studio was started: the commands that lead to its folders, and which files it takes for fonts. */
export const launch = {};

export function address(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw Object.assign(new Error("the studio cannot be reached"), { isOutage: true });
  });
  if (response.ok) return response;
  const { error } = await response
    .json()
    .catch(() => ({ error: `the studio failed (${response.status}); see its terminal` }));
  throw Object.assign(new Error(error), { status: response.status });
}

/**
 * `{data, error}` for a URL, asked again whenever `topic` changes. While a slot's URL moves on, as to a new revision,
 * it keeps its last answer and has one request open, so a busy agent causes neither flicker nor a queue. `answered` is
 * the URL that `data` is for.
 */
export function use(name, url, topic) {
  const slot = slots.get(name) ?? { stop: new AbortController() };
  slots.set(name, Object.assign(slot, { url, topic, isUsed: true }));
  return slot;
}

async function ask(slot) {
  const { url } = slot;
  slot.isBusy = true;
  try {
    const data = await (await request(`api/${url}`, { signal: slot.stop.signal })).json();
    Object.assign(slot, { data, answered: url, error: null });
  } catch (error) {
    if (error.status) Object.assign(slot, { data: null, error: error.message });
    else if (!slot.stop.signal.aborted) connection.trouble ??= "offline";
  }
  slot.isBusy = false;
  redraw();
}

let quiet = null;

/** Holds back other questions for a moment, so that an edit and its picture have the machine to themselves. */
export function hush(isOn) {
  clearTimeout(quiet);
  quiet = isOn && setTimeout(hush, QUIET_MS, false);
  redraw();
}

/** Asks for what the last drawing used and does not have, and gives up on the rest. */
export function refresh() {
  for (const [name, slot] of slots) {
    const wanted = `${slot.url} ${versions[slot.topic]} ${connection.visit}`;
    if (!slot.isUsed) {
      slot.stop.abort();
      slots.delete(name);
    } else if (slot.asked !== wanted && !slot.isBusy && !quiet) {
      slot.asked = wanted;
      ask(slot);
    }
    slot.isUsed = false;
  }
}

export async function post(url, body) {
  const answer = await (await request(`api/${url}`, { method: "POST", body: JSON.stringify(body) })).json();
  await takePulse();
  return answer;
}

async function takePulse() {
  const before = JSON.stringify([versions, connection]);
  try {
    if (connection.trouble || !launch.studio) Object.assign(launch, await (await request("api/launch")).json());
    versions = await (await request("api/pulse")).json();
    Object.assign(connection, { trouble: null, visit: connection.visit + Boolean(connection.trouble) });
  } catch (error) {
    connection.trouble = error.status === 401 ? "locked" : "offline";
  }
  if (JSON.stringify([versions, connection]) !== before) redraw();
}

let looks = Promise.resolve(),
  isLookDue = false;

/** One at a time, and a burst of changes costs one more. A hidden tab catches up when it is shown. */
function look() {
  if (isLookDue || document.hidden) return looks;
  isLookDue = true;
  return (looks = looks.then(() => {
    isLookDue = false;
    return takePulse();
  }));
}

/** Holds the event stream for all of this browser's tabs. When this tab closes, the lock passes to another. */
function listen() {
  const events = new EventSource("api/changes");
  const passOn = () => {
    nudges.postMessage("");
    look();
  };
  events.onmessage = passOn;
  events.onerror = () => {
    events.close();
    passOn();
    setTimeout(listen, RETRY_MS);
  };
}

export async function watch() {
  nudges.onmessage = look;
  document.addEventListener("visibilitychange", look);
  setInterval(() => connection.trouble && look(), RETRY_MS);
  navigator.locks.request(nudges.name, () => new Promise(listen));
  await look();
}
